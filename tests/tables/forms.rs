//! Tables as people save them.

use crate::{outline, read, read_with};
use slopewise::table::{BadCell, Column, Kind, Placement, ReadError, ReadOptions};

fn check(cases: &[(&str, &str)]) {
    let wrong: Vec<_> = (cases.iter())
        .map(|(text, expected)| (text, expected, read(text).map(|reading| outline(&reading.table))))
        .filter(|(_, expected, found)| found.as_deref() != Ok(expected))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const CLEAN: &str = "x: 1234.5 -2 0.25 | kind: 'red' 'blue' 'red'";

#[test]
fn every_way_of_saving_a_table_reads_as_the_clean_one() {
    let forms = [
        "x,kind\n1234.5,red\n-2,blue\n0.25,red\n",
        "x,kind\r\n1234.5,red\r\n-2,blue\r\n0.25,red",
        "x,kind\r1234.5,red\r-2,blue\n0.25,red\r\n\n\n",
        "\u{feff}x\tkind\n1234.5\tred\n-2\tblue\n0.25\tred\n",
        "x;kind\n1234,5;red\n-2;blue\n0,25;red\n",
        "x;kind\n1.234,5;red\n−2;blue\n0,25;red\n",
        "x;kind\n1\u{202f}234,5;red\n-2,0;blue\n0,250;red\n",
        "x,kind\n\"1,234.5\",red\n(2),blue\n.25,red\n",
        "x,kind\n\"$1,234.50\",red\n-$2.00,blue\n$0.25,red\n",
        "x,kind\n123450%,red\n-200%,blue\n25 %,red\n",
        "x,kind\n1234.5 kg,red\n-2 kg,blue\n0.25kg,red\n",
        "sep=;\nx;kind\n1234.5;red\n-2;blue\n0.25;red\n",
        "      x  kind\n 1234.5  red\n     -2\tblue \n   0.25  red\n",
        " x , kind \n 1234.5 , \"red\" \n-2,\u{a0}blue\n0.25, red\n",
        "\"x\",\"kind\"\n\"1234.5\",\"red\"\n\"-2\",\"blue\"\n\"0.25\",\"red\"\n",
        "My results of 2026\n\nx,kind\n1234.5,red\n-2,blue\n0.25,red\n",
        "Results,\n,\nx,kind\n1234.5,red\n,\n-2,blue\n   \n0.25,red\n,\n",
        "Author:,Someone\nExported:,2026-01-31\nx,kind\n1234.5,red\n-2,blue\n0.25,red\n",
        "Device,K-9\nRows,3\n\nx,kind\n1234.5,red\n-2,blue\n0.25,red\n",
        "# made by a script, today\n#more\nx,kind\n1234.5,red\n# a pause\n-2,blue\n0.25,red\n",
        "# x kind\n1234.5 red\n-2 blue\n0.25 red\n",
        "x,kind\nkg,\n1234.5,red\n-2,blue\n0.25,red\n",
        "x,kind\n-,\n1234.5,red\n-2,blue\n0.25,red\n",
        "Report\nDate,2026-01-31\nRun,7\nx,kind,\n1234.5,red,\n-2,blue,\n0.25,red,\n",
        "Run,7\nRoom,20\nx,kind\n1234.5,red\n-2,blue\n0.25,red\n",
        "Measurements, taken in March\nx,kind\n1234.5,red\n-2,blue\n0.25,red\n",
        "Sample,Sample\nx,kind\n1234.5,red\n-2,blue\n0.25,red\n",
        ",x,,kind,\n,1234.5,,red,\n,-2,,blue,\n,0.25,,red,\n",
        ",x,kind\n0,1234.5,red\n1,-2,blue\n2,0.25,red\n",
        "Unnamed: 0,x,kind\n0,1234.5,red\n1,-2,blue\n2,0.25,red\n",
        "\"x\" \"kind\"\n\"1\" 1234.5 \"red\"\n\"2\" -2 \"blue\"\n\"3\" 0.25 \"red\"\n",
        "x,kind\n1234.5,red\nx,kind\n-2,blue\n0.25,red\n",
        "x,kind\n1234.5,red\n-2,blue\n0.25,RED.\nTotal,\n\nSource: a survey\n",
        ",x,kind\n,1234.5,red\n,-2,blue\n,0.25,red\n,Mean,\n,* gauge replaced,\n",
        "```\n| x | kind |\n|---|:---|\n| 1234.5 | red |\n| -2 | blue |\n| 0.25 | Red |\n```\n",
    ];
    check(&forms.map(|form| (form, CLEAN)));
}

#[test]
fn a_table_below_the_first_is_left_out() {
    let rows = |count: usize, row: fn(usize) -> String| (0..count).map(row).collect::<String>();
    let second = format!("site,wind,rain\n{}", rows(40, |row| format!("s{row},{row},7\n")));
    for (count, gap) in [(12, "\n"), (12, "\nWeather\n"), (12, "Weather\n"), (5000, "\n")] {
        let first = format!("mass,period,angle\n{}", rows(count, |row| format!("{row}.5,2,{row}\n")));
        let reading = read(format!("{first}{gap}{second}")).unwrap();
        assert_eq!(reading.table, read(first).unwrap().table);
        assert!(reading.remarks.notes.iter().any(|note| note.contains("41 lines of another table")));
    }
    check(&[("x,y\n1,2\n3,4\n\nlost,lost\n5,6\n7,8", "x: 1 3 _ 5 7 | y: 2 4 _ 6 8")]);
}

#[test]
fn headers_are_told_from_data() {
    check(&[
        ("1,2\n3,4", "column1: 1 3 | column2: 2 4"),
        ("5.1,setosa\n4.9,setosa\n7,other", "column1: 5.1 4.9 7 | column2: 'setosa' 'setosa' 'other'"),
        ("1,a\n2,b\noops,a\n4,b\n5,a", "column1: 1 2 _ 4 5 | column2: 'a' 'b' 'a' 'b' 'a'"),
        ("name,x\nAna,oops\nBo,2\nCy,3", "name: 'Ana' 'Bo' 'Cy' | x: _ 2 3"),
        ("name,x,y\nAna,<LOD,<LOD\nBo,1,2\nCy,2,3", "name: 'Ana' 'Bo' 'Cy' | x: _ 1 2 | y: _ 2 3"),
        ("Report\nDate,2026-01-31\nRun,7\na,b,c\n1,2,3\n4,5,6", "a: 1 4 | b: 2 5 | c: 3 6"),
        ("Run,7\nRoom,20\na,b\n1,2\n4,5\n3,3", "a: 1 4 3 | b: 2 5 3"),
        ("body mass index,age\nkg/m2,years\n21,30\n25,40", "body mass index: 21 25 | age: 30 40"),
        ("0,1,2\n3,1,1", "column1: 0 3 | column2: 1 1 | column3: 2 1"),
        ("x,y\n1,2", "x: 1 | y: 2"),
        ("color,size\nred,big\nblue,big", "color: 'red' 'blue' | size: 'big' 'big'"),
        ("land,2019,2020\nPeru,5,3\nChad,4,8", "land: 'Peru' 'Chad' | 2019: 5 4 | 2020: 3 8"),
        ("0,1,2\n0.5,4,1\n0.7,2,3", "0: 0.5 0.7 | 1: 4 2 | 2: 1 3"),
        ("#,x\n1,5\n2,6", "#: 1 2 | x: 5 6"),
        ("Na,nan,NA\n1,5,1\n2,6,0", "Na: 1 2 | nan: 5 6 | NA: 1 0"),
        ("x,x,x_2,,x\n1,2,3,4,5", "x: 1 | x_3: 2 | x_2: 3 | column4: 4 | x_4: 5"),
        (",x\nAna,1\nBo,2", "index: 'Ana' 'Bo' | x: 1 2"),
        ("\"mass\n(kg)\",y\n1,2", "mass (kg): 1 | y: 2"),
        ("x,empty\n1,\n2,", "x: 1 2 | empty: _ _"),
        ("a,b,c,d\n1,,,\n2,,,\n3,,,", "a: 1 2 3 | b: _ _ _ | c: _ _ _ | d: _ _ _"),
        ("a,b,c\n1,2\n3,4,5", "a: 1 3 | b: 2 4 | c: _ 5"),
    ]);
}

#[test]
fn separators_are_told_from_text() {
    check(&[
        ("weight\n1,5\n2,25", "weight: 1.5 2.25"),
        ("home town\nNew York\nSan Jose", "home town: 'New York' 'San Jose'"),
        ("1,5;2,5\n3,5;4,5", "column1: 1.5 3.5 | column2: 2.5 4.5"),
        ("x y\n1,5 2,5\n3,5 4,5", "x: 1.5 3.5 | y: 2.5 4.5"),
        ("tags,n\na;b,1\nc;d,2", "tags: 'a;b' 'c;d' | n: 1 2"),
        ("who, n\n\"Smith, J\", 1\n\"5\"\" \"\"tall\"\"\", 2", "who: 'Smith, J' '5\" \"tall\"' | n: 1 2"),
        ("x\ty\tz\n1\t\t3\n4\t5\t6", "x: 1 4 | y: _ 5 | z: 3 6"),
        ("x,y\n1,2\n2,3\n3,5\n4,1\n5,2\n6,1\nMean,2.3\nn,6", "x: 1 2 3 4 5 6 | y: 2 3 5 1 2 1"),
        ("color,n\n#ff0000,1\n#N/A,2", "color: '#ff0000' _ | n: 1 2"),
    ]);
}

#[test]
fn cells_are_read_by_what_their_column_holds() {
    check(&[
        ("x,y\n1,a\nNA,NA\n-,n/a\nnull,?\n#DIV/0!,\n.,none", "x: 1 _ _ _ _ _ | y: 'a' _ _ _ _ 'none'"),
        ("x,sign\n1,+\n2,-", "x: 1 2 | sign: '+' '-'"),
        ("x,ok\n1,TRUE\n2,False", "x: 1 2 | ok: 'true' 'false'"),
        ("x,genes\n1,AA\n2,Aa\n3,aa", "x: 1 2 3 | genes: 'AA' 'Aa' 'aa'"),
        ("x,who\n1,Zo\u{eb}\n2,Zoe\u{308}", "x: 1 2 | who: 'Zoë' 'Zoë'"),
        ("x,town\n1,New\u{a0}York\n2,Rome", "x: 1 2 | town: 'New York' 'Rome'"),
        ("kids\n0\n1\n3+\n0\n3+\n1\n0", "kids: '0' '1' '3+' '0' '3+' '1' '0'"),
        ("class\n1st\n2nd\n3rd", "class: '1st' '2nd' '3rd'"),
        ("m\n1 kg\n2 kg\n500 g\n3", "m: 1 2 _ 3"),
        ("x,y\n1.234,2\n5.678,3", "x: 1.234 5.678 | y: 2 3"),
        ("x,y\n\"1,234\",2.5\n950,3", "x: 1234 950 | y: 2.5 3"),
        ("x;y\n1.234;2,5\n950;3", "x: 1234 950 | y: 2.5 3"),
        ("x;y\n1,234;1\n0,5;3", "x: 1.234 0.5 | y: 1 3"),
        ("day,y\n03/04/2026,1\n13/04/2026,2", "day: 46115 46125 | y: 1 2"),
        ("day,y\n04/03/2026,1\n04/13/2026,2", "day: 46115 46125 | y: 1 2"),
        ("average,rank\n1,good\n2,average", "average: 1 2 | rank: 'good' 'average'"),
        ("rank,n\ngood,1\naverage,2", "rank: 'good' 'average' | n: 1 2"),
    ]);
}

#[test]
fn late_cells_overturn_what_the_first_ones_suggested() {
    let early = "1,234\t01/02/2026\t7\tlater\n".repeat(10_000);
    let late: String = (0..12_000).map(|row| format!("0,5\t01/13/2026\tkind {}\t{row}\n", row % 3)).collect();
    let table = read(format!("a\tb\tc\td\n{early}{late}")).unwrap().table;
    assert_eq!(
        outline(&table.take(&[0, 10_001])),
        "a: 1.234 0.5 | b: 46024 46035 | c: '7' 'kind 1' | d: _ 1"
    );
}

#[test]
fn labels_are_found_again_among_very_many() {
    let name = |row: usize| if row == 59_999 { "N/A".into() } else { format!("name {}", row * 7 % 50_000) };
    let rows: String = (0..60_000).map(|row| format!("{},1\n", name(row))).collect();
    let reading = read(format!("who,x\n{rows}")).unwrap();
    let names: Vec<_> = (0..59_999).map(name).collect();
    let expected = Column::category("who", names.iter().map(|name| Some(name.as_str())).chain([None]));
    assert!(reading.table.columns()[0] == expected);
    assert_eq!(reading.remarks.notes, ["In column \"who\", \"N/A\" counted as missing."]);
}

#[test]
fn the_table_is_placed_in_its_file() {
    let remarks = read("Title\n\n,,x,,y\n,0,1,,2\n,1,3,,4").unwrap().remarks;
    assert_eq!(remarks.placement, Some(Placement { line: 4, columns: vec![2, 4] }));
}

#[test]
fn text_in_other_encodings_is_never_garbled() {
    let text = "größe\tx\r\né\t1\r\nü\t2\r\n";
    let expected = "größe: 'é' 'ü' | x: 1 2";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
        assert_eq!(outline(&read(bytes).unwrap().table), expected);
    }
    let western: Vec<_> = text.chars().map(|character| character as u8).collect();
    let Err(ReadError::Ambiguous(question)) = read(&western) else { panic!("the encoding was guessed") };
    assert_eq!(question.choices[0].label, "größe (Western European)");
    let mut options = ReadOptions::default();
    options.accept(question.choices[0].answer.clone());
    assert_eq!(outline(&read_with(western, &options).unwrap().table), expected);
}

#[test]
fn each_answer_to_a_question_settles_it() {
    let cases = [
        ("x\ty\n1,234\t1\n12,500\t2", "\"1,234\" on line 2", ["x: 1234 12500", "x: 1.234 12.5"]),
        ("x\ty\n1.200\t1\n950\t2", "\"1.200\" on line 2", ["x: 1.2 950", "x: 1200 950"]),
        ("x;y\n1.234;1\n950;2", "\"1.234\" on line 2", ["x: 1.234 950", "x: 1234 950"]),
        ("x,y\n03/04/2026,1\n5/5/2026,2", "\"03/04/2026\" on line 2", ["x: 46115 46147", "x: 46085 46147"]),
    ];
    for (text, cause, readings) in cases {
        let Err(ReadError::Ambiguous(question)) = read(text) else { panic!("{text} was guessed") };
        assert!(question.text.contains(cause), "{}", question.text);
        for (choice, expected) in question.choices.into_iter().zip(readings) {
            let mut options = ReadOptions::default();
            options.accept(choice.answer);
            assert_eq!(outline(&read_with(text, &options).unwrap().table), format!("{expected} | y: 1 2"));
        }
    }
}

#[test]
fn options_override_what_the_file_suggests() {
    let plain = ReadOptions::default;
    let cases = [
        (ReadOptions { header: Some(true), ..plain() }, "5,3\n1,2", "5: 1 | 3: 2"),
        (ReadOptions { header: Some(false), ..plain() }, "a\nb", "column1: 'a' 'b'"),
        (ReadOptions { separator: Some(':'), ..plain() }, "a:b\n1:2", "a: 1 | b: 2"),
        (
            ReadOptions { missing: Some(vec!["-999".into()]), ..plain() },
            "a,b\n-999,NA\n1,EU",
            "a: _ 1 | b: 'NA' 'EU'",
        ),
        (ReadOptions { match_case: true, ..plain() }, "a\nyes\nYes", "a: 'yes' 'Yes'"),
        (
            ReadOptions { kinds: [("zip".into(), Kind::Category)].into(), ..plain() },
            "zip\n02134",
            "zip: '02134'",
        ),
    ];
    for (options, text, expected) in cases {
        assert_eq!(outline(&read_with(text, &options).unwrap().table), expected);
    }
}

#[test]
fn a_bad_cell_is_pointed_at() {
    let remarks =
        read("Title\r\n\r\nx,note\r\n1,\"two\r\nlines\"\r\n2,a\r\nabout 3,b\r\n4,a").unwrap().remarks;
    assert_eq!(remarks.bad_cells, [BadCell { column: "x".into(), row: 2, line: 7, text: "about 3".into() }]);
    assert!(remarks.notes.iter().any(|note| note.contains("\"about 3\" on line 7")), "{remarks:?}");
}

#[test]
fn every_line_left_out_is_counted_with_its_reason() {
    let reading = read("Title\nx,y\n1,2\n# note\n3,4,5\nx,y\n6,7\n8,9\nTotal,18").unwrap();
    assert_eq!(outline(&reading.table), "x: 1 6 8 | y: 2 7 9");
    let expected = [
        "Skipped 1 line above the table (\"Title\").",
        "Skipped 1 line of comments or ruling (line 4).",
        "Skipped 1 line repeating the header (line 6).",
        "Left out 1 line whose cells don't fit the 2 columns (line 5).",
        "Left out 1 line of totals or notes below the table (line 9).",
    ];
    assert_eq!(reading.remarks.notes, expected);
}

#[test]
fn identifiers_and_constants_are_not_inputs_by_default() {
    let rows: String = (0..30).map(|row| format!("{row},name {row},{},7,,{}\n", row % 4, row % 3)).collect();
    let table = read(format!("id,name,x,same,blank,y\n{rows}")).unwrap().table;
    assert_eq!(table.roles("y", None).unwrap().inputs, [2]);
    assert_eq!(table.roles("y", Some(&["id".into()])).unwrap().inputs, [0]);
}
