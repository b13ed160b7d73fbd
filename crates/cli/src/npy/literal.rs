//! The Python literals in the header of an array of numbers, in the spellings of Python 2 and 3.

use anyhow::{Context, Result, ensure};

const NOT_A_DICTIONARY: &str = "the header is damaged: it is not a Python dictionary";

/// Each key, and the text of its value.
pub fn dictionary(text: &str) -> Result<Vec<(&str, &str)>> {
    let mut rest = enclosed(text, '{', '}').context(NOT_A_DICTIONARY)?;
    let mut entries = Vec::new();
    while !rest.trim().is_empty() {
        let (key, after_key) = rest.split_once(':').context(NOT_A_DICTIONARY)?;
        let (key, after_key) = (string(key).context(NOT_A_DICTIONARY)?, after_key.trim_start());
        ensure!(
            !(key == "descr" && after_key.starts_with('[')),
            "it holds a structured array; save one numeric field, as in array['name']"
        );
        // The commas of a tuple do not end the value.
        let tuple_len = if after_key.starts_with('(') { after_key.find(')') } else { Some(0) };
        let tuple_len = tuple_len.context("the header is damaged: a bracket is not closed")?;
        let comma = after_key[tuple_len..].find(',').map(|at| tuple_len + at);
        let (value, after_value) = after_key.split_at(comma.unwrap_or(after_key.len()));
        entries.push((key, value.trim()));
        rest = after_value.strip_prefix(',').unwrap_or_default();
    }
    Ok(entries)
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

fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    text.trim().strip_prefix(open)?.strip_suffix(close)
}
