//! Hands out a text in blocks that end where a row probably does.

use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::rows::End;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::limits;
use crate::source::{Content, Reader, Text, unreadable};

/// The length of some bytes up to the last place where a row probably starts.
pub type Cut = fn(&[u8]) -> Option<usize>;

pub fn record_too_long() -> Diagnostic {
    let message = format!("a record is longer than {} MiB", limits::RECORD_BYTES >> 20);
    Diagnostic::error(Code::InputRecordTooLong, message).with_hint("check that this is a CSV or JSON file")
}

/// A worker's memory for blocks. It stays initialised, so that reading into it costs no zeroing.
#[derive(Default)]
pub struct Buffer(Vec<u8>);

impl Buffer {
    /// Reads `wanted` bytes to `at`, or as many as there are.
    fn fill(&mut self, at: usize, wanted: usize, mut reader: impl Read) -> Fallible<usize> {
        let mut end = at;
        while end < at + wanted {
            if end == self.0.len() {
                self.0.resize((end * 4).max(1 << 14).min(at + wanted), 0);
            }
            let limit = self.0.len().min(at + wanted);
            match reader.read(&mut self.0[end..limit]) {
                Ok(0) => break,
                Ok(count) => end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(unreadable(error)),
            }
        }
        Ok(end)
    }
}

pub type Block<'a> = Fallible<(&'a [u8], End)>;

pub struct Feed {
    source: Source,
    cut: Cut,
    block_bytes: usize,
    /// How many blocks there are at most.
    blocks: usize,
}

enum Source {
    /// All workers read at once, each from a little before its share to find where the last block ended.
    Seekable {
        content: Content,
        start: u64,
        size: u64,
        next: AtomicUsize,
    },
    Stream(Mutex<Stream>),
}

struct Stream {
    /// `None` once it has ended.
    reader: Option<Reader>,
    /// What was read beyond the last cut.
    rest: Vec<u8>,
    next: usize,
}

impl Feed {
    /// With a `sample`, it stops after about that many bytes.
    pub fn new(
        text: &Text,
        offset: u64,
        cut: Cut,
        block_bytes: usize,
        sample: Option<usize>,
    ) -> Fallible<Self> {
        let block_bytes = sample.map_or(block_bytes, |sample| sample.clamp(1, block_bytes));
        let mut blocks = sample.map_or(usize::MAX, |sample| sample.div_ceil(block_bytes).max(1));
        let source = match text.seekable()? {
            Some((content, skipped)) => {
                let start = skipped + offset;
                let size = content.size().map_err(unreadable)?.saturating_sub(start);
                blocks = blocks.min(size.div_ceil(block_bytes as u64).max(1) as usize);
                Source::Seekable { content, start, size, next: AtomicUsize::new(0) }
            }
            None => Source::Stream(Mutex::new(Stream {
                reader: Some(text.read_from(offset)?),
                rest: Vec::new(),
                next: 0,
            })),
        };
        Ok(Self { source, cut, block_bytes, blocks })
    }

    /// The next block and its number. Blocks may be empty.
    pub fn next<'a>(&self, buffer: &'a mut Buffer) -> Option<(usize, Block<'a>)> {
        match &self.source {
            Source::Seekable { content, start, size, next } => {
                let number =
                    Some(next.fetch_add(1, Ordering::Relaxed)).filter(|number| *number < self.blocks)?;
                Some((number, self.read_share(content, *start, *size, number, buffer)))
            }
            Source::Stream(stream) => {
                let mut stream = stream.lock();
                let mut reader = stream.reader.take().filter(|_| stream.next < self.blocks)?;
                let block = self.read_on(&mut reader, &mut stream.rest, buffer);
                if matches!(block, Ok((_, End::Open))) {
                    stream.reader = Some(reader);
                }
                stream.next += 1;
                Some((stream.next - 1, block))
            }
        }
    }

    pub fn has_more(&self) -> bool {
        match &self.source {
            Source::Seekable { next, .. } => next.load(Ordering::Relaxed) < self.blocks,
            Source::Stream(stream) => {
                Some(stream.lock()).is_some_and(|it| it.reader.is_some() && it.next < self.blocks)
            }
        }
    }

    /// A block ends at the last cut within the final bytes of its share; both neighbours look there.
    fn read_share<'a>(
        &self,
        content: &Content,
        start: u64,
        size: u64,
        number: usize,
        buffer: &'a mut Buffer,
    ) -> Block<'a> {
        let overlap = self.block_bytes.min(1 << 13);
        let share = number as u64 * self.block_bytes as u64;
        let before = if number == 0 { 0 } else { overlap };
        let wanted = before + (size - share).min(self.block_bytes as u64) as usize;
        let length = buffer.fill(0, wanted, content.cursor(start + share - before as u64))?;
        let bytes = &buffer.0[..length];
        if length < wanted {
            return Err(unreadable(io::Error::other("it has changed, and become shorter")));
        }
        let first = self.cut_anyhow(&bytes[..before]);
        if share + self.block_bytes as u64 >= size {
            return Ok((&bytes[first..], End::File));
        }
        Ok((&bytes[first..length - overlap + self.cut_anyhow(&bytes[length - overlap..])], End::Open))
    }

    fn read_on<'a>(&self, reader: &mut Reader, rest: &mut Vec<u8>, buffer: &'a mut Buffer) -> Block<'a> {
        let kept = buffer.fill(0, rest.len(), &rest[..])?;
        let length = buffer.fill(kept, self.block_bytes, reader)?;
        let bytes = &buffer.0[..length];
        if length < kept + self.block_bytes {
            return Ok((bytes, End::File));
        }
        let (block, beyond) = bytes.split_at(self.cut_anyhow(bytes));
        beyond.clone_into(rest);
        Ok((block, End::Open))
    }

    /// Within a long row, cuts between two characters: the row is then finished with the next block.
    fn cut_anyhow(&self, bytes: &[u8]) -> usize {
        (self.cut)(bytes).unwrap_or_else(|| {
            let at = bytes.iter().rposition(|byte| !matches!(byte, 0x80..=0xBF)).unwrap_or(0);
            at - usize::from(at > 0 && bytes[at - 1] == b'\r')
        })
    }
}
