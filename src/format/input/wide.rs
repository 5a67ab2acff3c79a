//! UTF-16 and UTF-32, as Windows editors and shells write them.

use std::io::{self, BufRead, Read};

use super::refusal;

#[derive(Clone, Copy)]
pub(super) struct Encoding {
    width: usize,
    big_endian: bool,
}

impl Encoding {
    /// Goes by the byte order mark or, without one, by the zeros around ASCII.
    pub fn detect(head: &[u8]) -> Option<Self> {
        let (width, big_endian) = match head {
            [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, 1..=0x7f, 0, ..] => (4, false),
            [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, 0, 0, ..] => (4, true),
            [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => (2, false),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => (2, true),
            _ => return None,
        };
        Some(Self { width, big_endian })
    }
}

/// Wide text, read as UTF-8.
pub(super) struct Narrowed<R> {
    input: R,
    encoding: Encoding,
    /// The code unit so far, and how many of its bytes have come.
    unit: u32,
    unit_bytes: usize,
    high_surrogate: Option<u16>,
}

impl<R> Narrowed<R> {
    pub fn new(input: R, encoding: Encoding) -> Self {
        Self { input, encoding, unit: 0, unit_bytes: 0, high_surrogate: None }
    }

    fn push(&mut self, byte: u8) -> Option<char> {
        let Encoding { width, big_endian } = self.encoding;
        let place = if big_endian { width - 1 - self.unit_bytes } else { self.unit_bytes };
        self.unit |= u32::from(byte) << (8 * place);
        self.unit_bytes = (self.unit_bytes + 1) % width;
        if self.unit_bytes > 0 {
            return None;
        }
        let character = match (self.high_surrogate.take(), std::mem::take(&mut self.unit)) {
            (_, high @ 0xd800..0xdc00) => {
                self.high_surrogate = Some(high as u16);
                return None;
            }
            (Some(high), low @ 0xdc00..0xe000) => {
                char::decode_utf16([high, low as u16]).next()?.ok()
            }
            (_, unit) => char::from_u32(unit),
        };
        Some(character.unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

impl<R: BufRead> Read for Narrowed<R> {
    /// `into` must have room for any one character.
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let mut wide = [0; 1024];
        let mut written = 0;
        while written == 0 {
            let room = wide.len().min(into.len() / char::MAX.len_utf8());
            let length = self.input.read(&mut wide[..room])?;
            if length == 0 {
                // A tool that knows only bytes may have added a last line feed.
                let added = self.unit_bytes == 1 && matches!(self.unit, 0x0a | 0x0a00);
                if self.unit_bytes == 0 || added {
                    break;
                }
                return Err(io::Error::other(refusal("the file is cut off within a character")));
            }
            for character in wide[..length].iter().filter_map(|&byte| self.push(byte)) {
                written += character.encode_utf8(&mut into[written..]).len();
            }
        }
        Ok(written)
    }
}
