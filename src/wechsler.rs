//! The extended Wechsler format: the part of an apgcode after the underscore.
//!
//! The pattern is cut into strips five cells high, separated by `z`. Each column of a strip is one
//! base-32 digit, whose lowest bit is the top cell. `w` and `x` stand for two and three empty
//! columns, and `y0` to `yz` for 4 to 39.

use crate::{Error, Result};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP: i64 = 5;

/// The code of these cells as they are oriented, wherever they lie. No cells give `0`.
pub(crate) fn encode(cells: &[(i64, i64)]) -> String {
    let Some(left) = cells.iter().map(|cell| cell.0).min() else { return "0".into() };
    let top = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
    let mut bits: Vec<(i64, i64, usize)> = cells
        .iter()
        .map(|&(x, y)| ((y - top) / STRIP, x - left, 1 << ((y - top) % STRIP)))
        .collect();
    bits.sort_unstable();

    let mut code = String::new();
    let (mut strip, mut column) = (0, 0);
    for group in bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (next_strip, next_column, _) = group[0];
        while strip < next_strip {
            code.push('z');
            (strip, column) = (strip + 1, 0);
        }
        push_gap(&mut code, next_column - column);
        code.push(DIGITS[group.iter().fold(0, |digit, cell| digit | cell.2)].into());
        column = next_column + 1;
    }
    code
}

fn push_gap(code: &mut String, mut columns: i64) {
    while columns >= 4 {
        let taken = columns.min(39);
        code.extend(['y', DIGITS[taken as usize - 4].into()]);
        columns -= taken;
    }
    code.push_str(["", "0", "w", "x"][columns as usize]);
}

/// The cells of a code, with the first strip's corner at (0, 0).
pub(crate) fn decode(code: &str) -> Result<Vec<(i64, i64)>> {
    let digit = |symbol: char| {
        let fault = || Error::Invalid(format!("{symbol:?} cannot occur in an apgcode"));
        symbol.to_digit(36).map(i64::from).ok_or_else(fault)
    };
    let mut cells = Vec::new();
    let (mut x, mut top) = (0, 0);
    let mut symbols = code.chars();
    while let Some(symbol) = symbols.next() {
        match symbol.to_ascii_lowercase() {
            'w' => x += 2,
            'x' => x += 3,
            'y' => {
                let cut_off = || Error::Invalid("an apgcode cannot end with 'y'".into());
                x += 4 + digit(symbols.next().ok_or_else(cut_off)?)?;
            }
            'z' => (x, top) = (0, top + STRIP),
            _ => {
                let column = digit(symbol)?;
                cells.extend((0..STRIP).filter(|y| column >> y & 1 == 1).map(|y| (x, top + y)));
                x += 1;
            }
        }
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glider_is_153() {
        let glider = [(0, 0), (1, 0), (1, 2), (2, 0), (2, 1)];
        assert_eq!(decode("153").unwrap(), glider);
        assert_eq!(encode(&glider.map(|(x, y)| (x - 7, y + 9))), "153");
    }

    #[test]
    fn gaps_take_their_shortest_form() {
        for (gap, code) in [(1, "101"), (2, "1w1"), (3, "1x1"), (39, "1yz1"), (44, "1yzy11")] {
            let cells = [(0, 0), (gap + 1, 0)];
            assert_eq!(encode(&cells), code);
            assert_eq!(decode(code).unwrap(), cells);
        }
    }

    #[test]
    fn codes_of_several_strips_round_trip() {
        for code in ["co9nas0san9oczgoldlo0oldlogz1047210127401", "1zzw1", "0"] {
            assert_eq!(encode(&decode(code).unwrap()), code);
        }
        assert!(decode("33y").is_err() && decode("3-3").is_err());
    }
}
