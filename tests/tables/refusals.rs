//! Files that can't be read get a message that names the cause.

use crate::{read, read_with};
use slopewise::table::limits::{MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_size};
use slopewise::table::{Kind, ReadOptions};

#[test]
fn refusals_name_their_cause() {
    let too_wide = "1,".repeat(MAX_COLUMNS) + "1";
    let cases: [(&[u8], &str); 14] = [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n,,\n", "empty"),
        (b"x,y\n", "no rows"),
        (b"x,y\n1,\"a\n2,b\n3,c\n", "line 2 is never closed"),
        (b"x,y\n1,\"5 inch\n2,b\n3,\"6 inch\n4,c", "line 2 is never closed"),
        (b"x,y\n1,5,2,5\n3,5,4,5\n", "Line 2 has 4 cells"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "isn't text"),
        (b"x\0,\0y\0\n\x001\0,\x002\0", "encoding"),
        (b"%PDF-1.7\n%\xe2\xe3", "PDF"),
        (b"[\n  {\"x\": 1}\n]", "JSON"),
        (b"<!DOCTYPE html><p>Not found", "web page"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "xls"),
        (b"PK\x03\x04 cut short", "workbook"),
        (too_wide.as_bytes(), "10,000 columns"),
    ];
    for (file, cause) in cases {
        let message = read(file).map(drop).expect_err(cause).to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn bad_options_are_named() {
    let plain = ReadOptions::default;
    let cases = [
        (ReadOptions { separator: Some('¦'), ..plain() }, "separator"),
        (ReadOptions { encoding: Some("runes".into()), ..plain() }, "\"runes\""),
        (ReadOptions { kinds: [("z".into(), Kind::Number)].into(), ..plain() }, "\"z\""),
    ];
    for (options, cause) in cases {
        assert!(read_with("x,y\n1,2", &options).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn the_limits_hold_at_their_edges() {
    assert!(check_size(MAX_ROWS, 10).is_ok() && check_size(MAX_CELLS / MAX_COLUMNS, MAX_COLUMNS).is_ok());
    assert!(check_size(MAX_ROWS, 11).unwrap_err().to_string().contains("50,000,000 cells"));
    assert!(read("1\n".repeat(MAX_ROWS + 1)).unwrap_err().to_string().contains("5,000,000 rows"));
}
