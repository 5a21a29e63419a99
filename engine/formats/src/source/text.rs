//! An input as UTF-8 text that can be read from any offset, any number of times.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use bxp_values::diagnostic::{Code, Diagnostic, Fallible, Remedy};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Container, Content, foreign};
use crate::FileType;
use crate::tree::TreeFormat;

pub type Reader = Box<dyn Read + Send>;

pub fn unreadable(error: io::Error) -> Box<Diagnostic> {
    Diagnostic::error(Code::InputUnreadable, format!("cannot be read: {error}")).into()
}

/// A file as it was when first seen. It is opened anew for each use, so that many can be remembered.
#[derive(Clone, Debug)]
pub struct Snapshot {
    path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

impl Snapshot {
    pub fn take(path: PathBuf) -> Fallible<Self> {
        let metadata = path.metadata().map_err(unreadable)?;
        Ok(Self { path, size: metadata.len(), modified: metadata.modified().ok() })
    }

    fn verify(&self) -> Fallible<()> {
        if self
            .path
            .metadata()
            .is_ok_and(|now| now.len() == self.size && now.modified().ok() == self.modified)
        {
            return Ok(());
        }
        let changed =
            Diagnostic::error(Code::InputChanged, "the file has changed since the run began to read it");
        Err(changed.with_hint("run again").into())
    }
}

/// Bytes in any encoding.
#[derive(Clone)]
pub enum Bytes {
    File(Snapshot),
    Content(Content),
    /// What has to be unpacked from its start each time.
    Stream(Arc<dyn Fn() -> Fallible<Reader> + Send + Sync>),
}

impl Bytes {
    pub fn read_from(&self, offset: u64) -> Fallible<Reader> {
        let Self::Stream(open) = self else {
            return Ok(Box::new(self.content(Spill::ToMemory)?.cursor(offset)));
        };
        let mut reader = open()?;
        io::copy(&mut reader.by_ref().take(offset), &mut io::sink()).map_err(unreadable)?;
        Ok(reader)
    }

    /// A stream is unpacked for this.
    pub fn content(&self, spill: Spill) -> Fallible<Content> {
        const KEPT_IN_MEMORY: u64 = 1 << 18;
        match self {
            Self::File(snapshot) => {
                let file = File::open(&snapshot.path).map_err(unreadable)?;
                snapshot.verify().map(|()| file.into())
            }
            Self::Content(content) => Ok(content.clone()),
            Self::Stream(open) => {
                let (mut reader, mut start) = (open()?, Vec::new());
                let limit = if spill == Spill::ToMemory { u64::MAX } else { KEPT_IN_MEMORY };
                if (reader.by_ref().take(limit).read_to_end(&mut start).map_err(unreadable)? as u64) < limit {
                    return Ok(start.into());
                }
                Content::spill(start.chain(reader)).map_err(unreadable)
            }
        }
    }

    pub fn size(&self) -> Option<u64> {
        match self {
            Self::File(snapshot) => Some(snapshot.size),
            Self::Content(content) => content.size().ok(),
            Self::Stream(_) => None,
        }
    }

    /// Whether it starts as an archive or a workbook does.
    pub fn is_container(&self) -> Fallible<bool> {
        Ok(Container::of(&self.start(Container::SIGNATURE_BYTES)?).is_some())
    }

    /// At most `length` bytes from the start.
    pub fn start(&self, length: usize) -> Fallible<Vec<u8>> {
        let mut start = Vec::with_capacity(length.min(1 << 20));
        self.read_from(0)?.take(length as u64).read_to_end(&mut start).map_err(unreadable)?;
        Ok(start)
    }
}

/// Where what cannot be read twice is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spill {
    ToMemory,
    ToTemporaryFile,
}

/// Where a record that was written out as a row of text came from.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub in_text: u64,
    /// In the file, from 1.
    pub line: u32,
    pub in_file: u64,
}

#[derive(Clone)]
pub struct Text {
    bytes: Bytes,
    /// The file that `bytes` are, or are decoded from.
    file: Option<Snapshot>,
    /// The length of a byte-order mark that is still in `bytes`.
    skipped: u64,
    /// What it was decoded from.
    pub encoding: &'static Encoding,
    /// It is a worksheet written as standard CSV, whose line numbers are row numbers.
    pub is_sheet: bool,
    /// One for each row, if the rows are the records of a tree.
    places: Arc<[Place]>,
}

impl Text {
    /// A byte-order mark wins over `encoding`.
    pub fn decode(bytes: Bytes, encoding: &'static Encoding) -> Fallible<Self> {
        let (encoding, skipped) = Encoding::for_bom(&bytes.start(3)?).unwrap_or((encoding, 0));
        let file = if let Bytes::File(snapshot) = &bytes { Some(snapshot.clone()) } else { None };
        if encoding == UTF_8 {
            return Ok(Self { file, skipped: skipped as u64, ..Self::plain(bytes) });
        }
        let decoded = move || -> Fallible<Reader> {
            let (reader, buffer) = (bytes.read_from(skipped as u64)?, vec![0; 1 << 16]);
            let decoder =
                DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build_with_buffer(reader, buffer);
            Ok(Box::new(decoder.map_err(unreadable)?))
        };
        Ok(Self { file, encoding, ..Self::plain(Bytes::Stream(Arc::new(decoded))) })
    }

    pub fn sheet(open: impl Fn() -> Fallible<Reader> + Send + Sync + 'static) -> Self {
        Self { is_sheet: true, ..Self::plain(Bytes::Stream(Arc::new(open))) }
    }

    pub(crate) fn of_records(rows: Vec<u8>, places: Vec<Place>) -> Self {
        Self { places: places.into(), ..Self::plain(Bytes::Content(rows.into())) }
    }

    fn plain(bytes: Bytes) -> Self {
        Self { bytes, file: None, skipped: 0, encoding: UTF_8, is_sheet: false, places: Arc::default() }
    }

    /// The places of the records from `offset` on.
    pub fn places_from(&self, offset: u64) -> &[Place] {
        &self.places[self.places.partition_point(|place| place.in_text < offset)..]
    }

    pub fn read_from(&self, offset: u64) -> Fallible<Reader> {
        self.bytes.read_from(self.skipped + offset)
    }

    /// The text as bytes that can be read at any offset without going through those before,
    /// and the offset at which it starts in them.
    pub fn seekable(&self) -> Fallible<Option<(Content, u64)>> {
        match self.bytes {
            Bytes::Stream(_) => Ok(None),
            _ => Ok(Some((self.bytes.content(Spill::ToMemory)?, self.skipped))),
        }
    }

    /// Unpacks a stream once, for reading it again and out of order.
    pub fn make_seekable(&mut self, spill: Spill) -> Fallible<()> {
        if matches!(self.bytes, Bytes::Stream(_)) {
            self.bytes = Bytes::Content(self.bytes.content(spill)?);
            // The copy stays as it is, whatever becomes of the file.
            self.file.take().as_ref().map_or(Ok(()), Snapshot::verify)?;
        }
        Ok(())
    }

    /// Whether it starts with an array or an object.
    pub fn looks_like_json(&self) -> bool {
        let bytes = self.read_from(0).into_iter().flat_map(|reader| BufReader::new(reader).bytes());
        let first = bytes.map_while(Result::ok).find(|byte| !byte.is_ascii_whitespace());
        !self.is_sheet && matches!(first, Some(b'[' | b'{'))
    }

    /// The format that it starts as, whatever its name. CSV is any other text.
    pub fn file_type(&self) -> FileType {
        match TreeFormat::of(&self.start()) {
            Some(format) => FileType::Tree(format),
            None if self.looks_like_json() => FileType::Json,
            None => FileType::Csv,
        }
    }

    /// Says what it is, if it is a text in which no format finds records, such as a web page.
    pub fn refuse_foreign(&self) -> Fallible<()> {
        let Some(what) = foreign::text_kind(&self.start()) else { return Ok(()) };
        let hint =
            "export the transactions as CSV, or open the file in a spreadsheet program and save it as .xlsx";
        Err(foreign::refusal(what).with_hint(hint).into())
    }

    /// Enough of a file to tell its format by.
    fn start(&self) -> String {
        let start = if self.is_sheet { None } else { self.bytes.start(1 << 12).ok() }.unwrap_or_default();
        String::from_utf8_lossy(start.get(self.skipped as usize..).unwrap_or_default()).into_owned()
    }

    pub fn size(&self) -> Option<u64> {
        self.bytes.size()
    }

    /// The offset in the file of the text's byte at `offset`.
    pub fn file_offset(&self, offset: u64) -> u64 {
        self.places_from(offset).first().map_or(self.skipped + offset, |place| place.in_file)
    }

    pub fn verify_unchanged(&self) -> Fallible<()> {
        self.file.as_ref().map_or(Ok(()), Snapshot::verify)
    }

    /// Checks a piece of the text. An error gives the offset of the first bytes that did not decode.
    #[inline]
    pub fn validate<'a>(&self, piece: &'a [u8]) -> Result<&'a str, usize> {
        let text = simdutf8::compat::from_utf8(piece).map_err(|error| error.valid_up_to())?;
        if self.encoding == UTF_8 {
            return Ok(text);
        }
        // The decoder has put this character for bad bytes.
        memchr::memmem::find(piece, "\u{FFFD}".as_bytes()).map_or(Ok(text), Err)
    }

    pub fn undecodable(&self) -> Diagnostic {
        Diagnostic::error(Code::InputEncoding, format!("these bytes are not valid {}", self.encoding.name()))
            .with_remedy(Remedy::GiveEncoding)
    }
}
