//! Turns the bytes of a file into text. A wrong guess at the encoding would garble it, so none is made.

use super::{Answer, Choice, Question, ReadError};
use crate::table::wording::shortened;
use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

const CODE_PAGES: [(&Encoding, &str); 11] = [
    (encoding_rs::WINDOWS_1252, "Western European"),
    (encoding_rs::WINDOWS_1250, "Central European"),
    (encoding_rs::WINDOWS_1251, "Cyrillic"),
    (encoding_rs::WINDOWS_1253, "Greek"),
    (encoding_rs::WINDOWS_1254, "Turkish"),
    (encoding_rs::WINDOWS_1257, "Baltic"),
    (encoding_rs::MACINTOSH, "Mac Roman"),
    (encoding_rs::SHIFT_JIS, "Japanese"),
    (encoding_rs::GBK, "Simplified Chinese"),
    (encoding_rs::BIG5, "Traditional Chinese"),
    (encoding_rs::EUC_KR, "Korean"),
];

pub fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<Cow<'a, str>, ReadError> {
    let named =
        |label: &str| Encoding::for_label(label.as_bytes()).ok_or(ReadError::UnknownEncoding(label.into()));
    let (text, encoding, is_garbled) = label.map_or(Ok(UTF_8), named)?.decode(bytes);
    if is_garbled {
        super::check_format(&text)?;
        return Err(ReadError::Ambiguous(question(bytes, encoding)));
    }
    Ok(if has_loose_accents(text.as_bytes()) { text.nfc().collect() } else { text })
}

/// Whether UTF-8 text may have accents as characters of their own, as macOS writes them.
pub fn has_loose_accents(text: &[u8]) -> bool {
    memchr::memchr2(0xcc, 0xcd, text).is_some()
}

/// Shows the first line that isn't ASCII in each code page, for the user to recognize.
fn question(bytes: &[u8], tried: &'static Encoding) -> Question {
    let at = Encoding::ascii_valid_up_to(bytes);
    let is_break = |byte: &u8| b"\n\r\t,;\"".contains(byte);
    let start = bytes[..at].iter().rposition(is_break).map_or(0, |end| end + 1).max(at.saturating_sub(20));
    let sample = bytes[start..].split(is_break).next().unwrap_or_default();
    let line = 1 + memchr::memchr_iter(b'\n', &bytes[..at]).count();
    let choice = |(encoding, script): (&'static Encoding, &str)| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(sample)?;
        let answer = Answer::Encoding(encoding.name().into());
        Some(Choice { label: format!("{} ({script})", shortened(&text)), answer })
    };
    let text = format!(
        "The file's encoding isn't {}, so the text on line {line} can't be read. It may be in a Windows code \
         page: say which, or save the file as \"CSV UTF-8\".",
        tried.name()
    );
    Question { text, choices: CODE_PAGES.into_iter().filter_map(choice).collect() }
}
