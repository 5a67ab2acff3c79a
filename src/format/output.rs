//! The buffer that all the writers fill.

use std::fmt::Display;
use std::io::Write;

use crate::{Control, Metadata, Result};

const CHUNK: usize = 1 << 16;

pub(super) struct Output<'a> {
    sink: &'a mut dyn Write,
    pub control: &'a Control,
    buffer: Vec<u8>,
}

impl<'a> Output<'a> {
    pub fn new(sink: &'a mut dyn Write, control: &'a Control) -> Self {
        Self { sink, control, buffer: Vec::new() }
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.buffer.push(byte);
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// Writes the first `length` bytes. A copy of a fixed size is quicker than one of any size.
    #[inline]
    pub fn prefix<const N: usize>(&mut self, bytes: [u8; N], length: usize) {
        self.buffer.extend_from_slice(&bytes);
        self.buffer.truncate(self.buffer.len() - (N - length));
    }

    #[inline]
    pub fn number(&mut self, mut value: u64) {
        let mut digits = [0; 20];
        let length = value.checked_ilog10().unwrap_or(0) as usize + 1;
        for digit in digits[..length].iter_mut().rev() {
            (*digit, value) = (b'0' + (value % 10) as u8, value / 10);
        }
        self.prefix(digits, length);
    }

    pub fn repeat(&mut self, byte: u8, mut count: u64) -> Result<()> {
        while count > 0 {
            let part = count.min(CHUNK as u64);
            self.buffer.resize(self.buffer.len() + part as usize, byte);
            self.drain_if_full()?;
            count -= part;
        }
        Ok(())
    }

    pub fn line(&mut self, text: impl Display) -> Result<()> {
        write!(self.buffer, "{text}")?;
        self.end_line()
    }

    #[inline]
    pub fn end_line(&mut self) -> Result<()> {
        self.byte(b'\n');
        self.drain_if_full()
    }

    /// Writes the name, the author and the comments, each line after its tag.
    pub fn metadata(
        &mut self,
        metadata: &Metadata,
        [name, author, comment]: [&str; 3],
    ) -> Result<()> {
        for (tag, field) in [(name, &metadata.name), (author, &metadata.author)] {
            if let Some(text) = field {
                self.line(format_args!("{tag}{}", text.replace(['\r', '\n'], " ")))?;
            }
        }
        for text in &metadata.comments {
            for line in text.replace("\r\n", "\n").split(['\r', '\n']) {
                let tag = if line.is_empty() { comment.trim_end() } else { comment };
                self.line(format_args!("{tag}{line}"))?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.drain()?;
        Ok(self.sink.flush()?)
    }

    #[inline]
    fn drain_if_full(&mut self) -> Result<()> {
        if self.buffer.len() >= CHUNK { self.drain() } else { Ok(()) }
    }

    fn drain(&mut self) -> Result<()> {
        self.control.check()?;
        self.sink.write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }
}
