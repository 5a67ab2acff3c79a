//! Inflating gzip, in the reader's thread or ahead of it.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use flate2::bufread::MultiGzDecoder;

use super::{CHUNK, read_buffered, refusal};

/// The compressed size from which a second thread saves more than it costs.
pub(super) const WORTH_A_THREAD: u64 = 100_000;

const CHUNKS_AHEAD: usize = 8;

pub(super) fn begins(head: &[u8]) -> bool {
    head.starts_with(&[0x1f, 0x8b])
}

pub(super) fn inflate(input: impl BufRead) -> impl BufRead {
    BufReader::with_capacity(CHUNK / 4, Inflated(MultiGzDecoder::new(input)))
}

/// Inflates on a new thread, which ends with the input or when the result is dropped.
pub(super) fn inflate_ahead(input: impl BufRead + Send + 'static) -> io::Result<impl BufRead> {
    let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
    let mut inflated = Inflated(MultiGzDecoder::new(input));
    thread::Builder::new().name("inflate".into()).spawn(move || {
        loop {
            let mut chunk = vec![0; CHUNK];
            let result = inflated.read(&mut chunk).map(|length| {
                chunk.truncate(length);
                chunk
            });
            let more = result.as_ref().is_ok_and(|chunk| !chunk.is_empty());
            if sender.send(result).is_err() || !more {
                break;
            }
        }
    })?;
    Ok(Ahead { chunks, chunk: Vec::new(), cursor: 0, ended: false })
}

/// A decoder whose failures say what happened to the file.
struct Inflated<R>(MultiGzDecoder<R>);

impl<R: BufRead> Read for Inflated<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(into).map_err(|error| {
            io::Error::other(refusal(match error.kind() {
                ErrorKind::UnexpectedEof => "the gzip data ends early: the file is cut off".into(),
                ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                    format!("the gzip data is damaged ({error})")
                }
                _ => return error,
            }))
        })
    }
}

struct Ahead {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Vec<u8>,
    cursor: usize,
    ended: bool,
}

impl Read for Ahead {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}

impl BufRead for Ahead {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.cursor == self.chunk.len() && !self.ended {
            self.chunk = self.chunks.recv().map_err(io::Error::other)??;
            (self.cursor, self.ended) = (0, self.chunk.is_empty());
        }
        Ok(&self.chunk[self.cursor..])
    }

    fn consume(&mut self, bytes: usize) {
        self.cursor += bytes;
    }
}
