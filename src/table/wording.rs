//! Counts and users' text, as they appear in messages.

/// `1234567` as "1,234,567".
pub fn grouped(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// "1 row" or "1,200 rows".
#[inline(never)]
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The start of a text that may be of any length.
#[inline(never)]
pub fn shortened(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The first `most` of some texts, each in quotation marks.
pub fn quoted<'a>(texts: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    quoted_of(&mut texts.into_iter(), most)
}

fn quoted_of(texts: &mut dyn Iterator<Item = &str>, most: usize) -> String {
    let shown: Vec<_> = texts.take(most).map(|text| format!("\"{}\"", shortened(text))).collect();
    match texts.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more)),
    }
}

/// "a, b and c", if `before_last` is " and ".
pub fn listed(items: &[String], before_last: &str) -> String {
    match items {
        [earlier @ .., last] if !earlier.is_empty() => format!("{}{before_last}{last}", earlier.join(", ")),
        _ => items.concat(),
    }
}
