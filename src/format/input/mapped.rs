//! A mapped file that gives its pages back as it is read, since they count against the memory cap.

use std::fs::File;
use std::io::{self, BufRead, Read};

use memmap2::{Mmap, MmapOptions};

use super::read_buffered;

/// How much of the file is mapped at once. A multiple of every system's page size.
const SPAN: u64 = 1 << 20;

/// One `read` call is quicker than a mapping for anything smaller.
const WORTH_MAPPING: u64 = 1 << 16;

pub(super) struct Mapped {
    file: File,
    length: u64,
    span: Mmap,
    /// Where `span` starts in the file.
    offset: u64,
    cursor: usize,
}

impl Mapped {
    /// None for what is better read, or cannot be mapped: small files, pipes and devices.
    pub fn new(file: &File) -> Option<Self> {
        let length = file.metadata().ok().filter(|metadata| metadata.is_file())?.len();
        if length < WORTH_MAPPING {
            return None;
        }
        let span = map(file, 0, length).ok()?;
        Some(Self { file: file.try_clone().ok()?, length, span, offset: 0, cursor: 0 })
    }

    pub fn len(&self) -> u64 {
        self.length
    }
}

fn map(file: &File, offset: u64, length: u64) -> io::Result<Mmap> {
    if file.metadata()?.len() < length {
        return Err(io::Error::other("the file shrank while it was being read"));
    }
    let mut options = MmapOptions::new();
    options.offset(offset).len(SPAN.min(length - offset) as usize).populate();
    // SAFETY: the mapping is read-only, lies within the file, and is only copied or inflated
    // from; nothing is parsed in place. As with any mapping, another process must not truncate
    // the file during the moment for which this span is in use.
    unsafe { options.map(file) }
}

impl Read for Mapped {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}

impl BufRead for Mapped {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let next = self.offset + SPAN;
        if self.cursor == self.span.len() && next < self.length {
            self.span = map(&self.file, next, self.length)?;
            (self.offset, self.cursor) = (next, 0);
        }
        Ok(&self.span[self.cursor..])
    }

    fn consume(&mut self, bytes: usize) {
        self.cursor += bytes;
    }
}
