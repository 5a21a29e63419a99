//! Finds the records of a JSON text that keeps them under a key of its outer object.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::loosely;
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::source::unreadable;

/// How much of a text has been read.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub bytes: u64,
    pub line_ends: u64,
}

/// The parser takes one byte at a time, so this knows where it is.
struct Counting<'a, R>(BufReader<R>, &'a Cell<Progress>);

impl<R: Read> Read for Counting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let Progress { bytes, line_ends } = self.1.get();
        let more = memchr::memchr_iter(b'\n', &buffer[..count]).count();
        self.1.set(Progress { bytes: bytes + count as u64, line_ends: line_ends + more as u64 });
        Ok(count)
    }
}

/// Passes over the outer object's members up to the key, and stops within its array.
#[derive(Clone, Copy)]
struct Search<'a> {
    key: &'a str,
    progress: &'a Cell<Progress>,
    found: &'a Cell<Option<Progress>>,
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with an array under that key")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if loosely(&key) == loosely(self.key) {
                return map.next_value_seed(self);
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        self.found.set(Some(self.progress.get()));
        Err(A::Error::custom("the records are read block by block"))
    }
}

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

/// The place just past the opening bracket of the array under `key`.
pub fn find(text: impl Read, key: &str) -> Fallible<Progress> {
    let (progress, found) = (Cell::default(), Cell::default());
    let mut parser = serde_json::Deserializer::from_reader(Counting(BufReader::new(text), &progress));
    let outcome = parser.deserialize_map(Search { key, progress: &progress, found: &found });
    let cause = match (found.get(), outcome) {
        (Some(start), _) => return Ok(start),
        (None, Err(error)) if error.is_io() => return Err(unreadable(error.into())),
        (None, Err(error)) => error.to_string(),
        (None, Ok(())) => "its outer object has no such key".to_owned(),
    };
    Err(Diagnostic::error(Code::InputNoRecords, format!("found no array under {}: {cause}", quoted(key)))
        .with_hint("set json_records to the key whose array holds the records, or remove it")
        .into())
}

/// Whether the text after that array is the rest of the outer object, and nothing more.
pub fn closes_object(after: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(&format!("{{\"\":0 {after}")).is_ok()
}
