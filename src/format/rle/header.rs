//! The line `x = 3, y = 3, rule = B3/S23`.

use crate::format::number::quoted;
use crate::format::text::after;

pub(in crate::format) struct Header<'a> {
    /// Sizes past 64 bits are saturated.
    pub size: (u64, u64),
    pub rule: Option<&'a str>,
    /// Where the cells begin, if pasting has joined them to this line.
    pub cells_at: Option<usize>,
}

/// The key of a `key =` at the start of `text`, and what follows it.
fn field(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let value = rest.trim_start().strip_prefix('=')?.trim_start();
    (!key.is_empty()).then_some((key, value))
}

const SEPARATORS: [char; 3] = [' ', ',', ';'];

impl<'a> Header<'a> {
    /// Whether a line in ASCII is meant as a header, even a broken one.
    pub fn begins(line: &str) -> bool {
        field(line).is_some_and(|(key, value)| match key {
            "x" | "X" => value.starts_with(|c: char| c.is_ascii_digit()) || value.contains('='),
            _ => {
                ["y", "rule"].iter().any(|known| key.eq_ignore_ascii_case(known))
                    && Header::parse(line).is_ok()
            }
        })
    }

    /// The rule of a line that holds only `rule = ...`.
    pub fn wrapped_rule(line: &str) -> Option<&str> {
        Some(after(line, "rule")?.trim_start().strip_prefix('=')?.trim())
    }

    pub fn parse(line: &'a str) -> Result<Self, String> {
        let (mut width, mut height, mut rule) = (None, None, None);
        let mut rest = line;
        while let Some((key, value)) = field(rest) {
            let key = key.to_ascii_lowercase();
            let end = match key.as_str() {
                "rule" => rule_end(value),
                _ => value.find(SEPARATORS).unwrap_or(value.len()),
            };
            let word = value[..end].trim_end_matches(SEPARATORS);
            match key.as_str() {
                "x" => width = Some(size(word)?),
                "y" => height = Some(size(word)?),
                "rule" => rule = Some(word.trim_matches('\'')).filter(|rule| !rule.is_empty()),
                // LifeViewer adds the offset of its view.
                "h" | "v" => {}
                _ => return Err(format!("the header has an unknown field {}", quoted(&key))),
            }
            rest = value[end..].trim_start_matches(SEPARATORS);
        }
        let is_comment = rest.is_empty() || rest.starts_with('#');
        let size = width.zip(height).filter(|_| is_comment || is_cells(rest));
        let size = size.ok_or("the header is not of the form x = 3, y = 3, rule = B3/S23")?;
        Ok(Self { size, rule, cells_at: (!is_comment).then_some(line.len() - rest.len()) })
    }
}

fn size(word: &str) -> Result<u64, String> {
    if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("the header's size {} is not a number", quoted(word)));
    }
    Ok(word.parse().unwrap_or(u64::MAX))
}

/// A rule may hold commas and spaces. It ends at the next field, a comment or the cells.
fn rule_end(value: &str) -> usize {
    let ends = |&at: &usize| {
        let rest = &value[at + 1..];
        let after_space = value[at..].starts_with(' ');
        field(rest).is_some() || after_space && (rest.starts_with('#') || is_cells(rest))
    };
    let starts_word = |&at: &usize| !value[at + 1..].starts_with(SEPARATORS);
    let separators = value.match_indices(SEPARATORS).map(|(at, _)| at);
    separators.filter(starts_word).find(ends).unwrap_or(value.len())
}

/// Whether the first word of `text` can only be cells.
fn is_cells(text: &str) -> bool {
    let word = text.split(' ').next().unwrap_or_default();
    let long = word.len() >= 20 && word.bytes().all(|byte| b"0123456789bo".contains(&byte));
    long || word.contains(['$', '!'])
}
