//! The Python literals in a header, in the spellings of Python 2 and 3.

use anyhow::{Context, Result, ensure};

const NOT_A_DICTIONARY: &str = "the header is damaged: it is not a Python dictionary";

/// Each key, and the text of its value.
pub fn dictionary(text: &str) -> Result<Vec<(&str, &str)>> {
    fn entry(text: &str) -> Option<(&str, &str)> {
        text.split_once(':').and_then(|(key, value)| Some((string(key)?, value.trim())))
    }
    let entries = items(enclosed(text, '{', '}').context(NOT_A_DICTIONARY)?)?;
    entries.into_iter().map(|text| entry(text).context(NOT_A_DICTIONARY)).collect()
}

/// What commas separate in `text`, leaving aside those in brackets and in strings.
pub fn items(text: &str) -> Result<Vec<&str>> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    let (mut quote, mut is_escaped) = (None, false);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = (character != open).then_some(open),
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth -= 1,
            (None, ',') if depth == 0 => {
                items.push(text[start..at].trim());
                start = at + 1;
            }
            (None, _) => {}
        }
    }
    ensure!(depth == 0, "the header is damaged: a bracket is not closed");
    items.extend(Some(text[start..].trim()).filter(|last| !last.is_empty()));
    Ok(items)
}

/// Such as `'<f8'` or `u'<f8'`.
pub fn string(text: &str) -> Option<&str> {
    let text = text.trim().trim_start_matches('u');
    enclosed(text, '\'', '\'').or(enclosed(text, '"', '"'))
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "True" => Some(true),
        "False" => Some(false),
        _ => None,
    }
}

/// A tuple, such as `()`, `(2,)` or `(2L, 3L)`.
pub fn integers(text: &str) -> Option<Vec<i128>> {
    let items = enclosed(text, '(', ')')?.trim();
    // Without a comma, Python takes the brackets for those of arithmetic.
    let is_tuple = items.is_empty() || items.contains(',');
    let integer = |item: &str| item.trim().trim_end_matches('L').parse().ok();
    is_tuple.then(|| items.split_terminator(',').map(integer).collect())?
}

pub fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    text.trim().strip_prefix(open)?.strip_suffix(close)
}
