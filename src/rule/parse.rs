//! Tells the families of rules apart, and reads the small ones: MAP strings and Wolfram's numbers.

use base64::Engine;

use super::{Definition, Grid, Layered, Neighbourhood, Table, counts, names};

/// Far longer than any rule. It bounds the work done on text that is not one.
const MAX_BYTES: usize = 1000;

/// Reads a rule, or says what is wrong with it.
pub(super) fn rule(text: &str) -> Result<(Definition, Option<Layered>), String> {
    if text.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    if text.split_once(':').is_some_and(|(_, grid)| has_spaced_digits(grid)) {
        return Err("a comma must separate a grid's width and height, as in :T30,20".into());
    }
    let text: String = text.split_whitespace().collect();
    let (body, suffix) = text.split_once(':').unwrap_or((&text, ""));
    let (body, layered) = without_layer(body);
    let (spelling, table) = transitions(body)?;
    Ok((Definition { spelling, table, grid: Grid::parse(suffix)? }, layered))
}

/// Whether dropping the spaces would join two numbers.
fn has_spaced_digits(text: &str) -> bool {
    let is_digit = |symbol: char| symbol.is_ascii_digit();
    let mut pairs = text.split_whitespace().zip(text.split_whitespace().skip(1));
    pairs.any(|(left, right)| left.ends_with(is_digit) && right.starts_with(is_digit))
}

fn without_layer(text: &str) -> (&str, Option<Layered>) {
    let lower = text.to_ascii_lowercase();
    for (ending, layered) in [("history", Layered::History), ("super", Layered::Super)] {
        // The last letters of a MAP string may spell anything.
        if let Some(rest) = lower.strip_suffix(ending).filter(|rest| !rest.is_empty())
            && !(lower.starts_with("map") && map(&text[3..]).is_ok())
        {
            return (&text[..rest.len()], Some(layered));
        }
    }
    (text, None)
}

fn transitions(text: &str) -> Result<(String, Table), String> {
    let lower = text.to_ascii_lowercase();
    if lower.is_empty() {
        return Err("it is empty; Life is B3/S23".into());
    }
    if let Some(spelling) = names::two_state(&lower) {
        return counts::parse(&spelling.to_ascii_lowercase());
    }
    if let Some(family) = names::other_family(&lower) {
        return Err(unsupported(family));
    }
    if lower.starts_with("map") {
        return map(&text[3..]);
    }
    if let Some(number) = lower.strip_prefix('w').filter(|number| is_number(number)) {
        return wolfram(number);
    }
    if let Some((rest, states)) = generations(&lower) {
        return if states == "2" {
            counts::parse(&rest)
        } else {
            Err(unsupported(names::GENERATIONS))
        };
    }
    if is_larger_than_life(&lower) {
        return Err(unsupported(names::LARGER_THAN_LIFE));
    }
    if is_word(&lower) {
        return Err(names::unknown(&lower));
    }
    counts::parse(&lower)
}

fn unsupported(family: &str) -> String {
    format!("this is {family}; only two-state rules on the 3x3 neighbourhood are supported")
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it begins like a name, as opposed to `b3`, `s/b2`, `bs23`, `bsh` or `/3`.
fn is_word(text: &str) -> bool {
    let letters = text.find(|symbol: char| !symbol.is_alphabetic()).unwrap_or(text.len());
    let labels = text[..letters].trim_end_matches(['h', 'v']);
    letters > 0 && !matches!(labels, "b" | "s" | "bs" | "sb")
}

/// Splits `345/2/4`, `b2/s345/c4h` or `g4b2s345` into the rest of the rule and the number of states.
fn generations(text: &str) -> Option<(String, &str)> {
    if let Some(rest) = text.strip_prefix('g') {
        let (states, rest) = rest.split_at(rest.find(['b', '/'])?);
        return is_number(states).then(|| (rest.trim_start_matches('/').to_owned(), states));
    }
    let (rest, last) =
        text.rsplit_once(['/', '_']).filter(|(rest, _)| rest.contains(['/', '_']))?;
    let last = last.strip_prefix(['c', 'g']).unwrap_or(last);
    let (states, neighbourhood) = last.split_at(last.trim_end_matches(['h', 'v']).len());
    is_number(states).then(|| (format!("{rest}{neighbourhood}"), states))
}

/// `r5,c0,m1,s34..58,b34..45,nm`, `r5b34t45s33t57` or `5,34,45,34,58`.
fn is_larger_than_life(text: &str) -> bool {
    let range = text.strip_prefix('r').and_then(|rest| rest.split_once([',', 'b']));
    range.is_some_and(|(range, _)| is_number(range))
        || (text.split(',').count() == 5 && text.split(',').all(is_number))
}

fn wolfram(number: &str) -> Result<(String, Table), String> {
    let number: u8 = number.parse().map_err(|_| "Wolfram rules go from W0 to W254")?;
    if number % 2 == 1 {
        return Err("a Wolfram rule must be even: an odd one fills an infinite row at once".into());
    }
    // Each row is made from the one above, and stays.
    let next = |cells: u16| cells & Table::CENTRE != 0 || number >> (cells >> 6) & 1 == 1;
    Ok((format!("W{number}"), Table::from_fn(next)))
}

fn map(digits: &str) -> Result<(String, Table), String> {
    if digits.rsplit_once('/').is_some_and(|(map, states)| {
        is_number(states) && map_neighbourhood(digits).is_none() && map_neighbourhood(map).is_some()
    }) {
        return Err(unsupported(names::GENERATIONS));
    }
    let digits = digits.trim_end_matches('=');
    let neighbourhood = map_neighbourhood(digits).ok_or_else(|| {
        let found = digits.chars().count();
        format!("MAP takes 86, 22 (hexagonal) or 6 (von Neumann) base64 characters, not {found}")
    })?;
    // Filling up the last group lets its unused bits be anything, as they may in Golly.
    let bytes = base64::engine::general_purpose::STANDARD
        .decode(format!("{digits}AA"))
        .map_err(|_| "MAP takes only the base64 characters A-Z, a-z, 0-9, + and /")?;
    let next = |cells| {
        let index = neighbourhood.map_index(cells);
        bytes[index / 8] << (index % 8) & 0x80 != 0
    };
    Ok((format!("MAP{digits}"), Table::from_fn(next)))
}

fn map_neighbourhood(digits: &str) -> Option<Neighbourhood> {
    let length = digits.trim_end_matches('=').len();
    Neighbourhood::ALL
        .into_iter()
        .find(|candidate| (2usize << candidate.size()).div_ceil(6) == length)
}
