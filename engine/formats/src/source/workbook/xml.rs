//! Streams one XML part of a workbook to a handler.

use std::io::{self, Read};
use std::sync::mpsc;
use std::thread;

use bxp_values::limits;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const RUN_BYTES: usize = 1 << 17;
/// A smaller part is unpacked sooner than a thread would pay off.
const THREAD_FROM_BYTES: u64 = 1 << 20;

/// Names come without their namespace prefix. An empty element is opened and closed.
pub trait Handler {
    fn open(&mut self, name: &str, tag: &BytesStart<'_>) -> io::Result<()>;

    fn close(&mut self, _name: &str) -> io::Result<()> {
        Ok(())
    }

    fn text(&mut self, _text: &str) -> io::Result<()> {
        Ok(())
    }

    /// May take whole elements off the start of `xml` without the parser. Gives what is left.
    fn shortcut<'a>(&mut self, xml: &'a str) -> io::Result<&'a str> {
        Ok(xml)
    }

    /// Asks for a pause after the current tag.
    fn is_full(&self) -> bool {
        false
    }
}

type Run = io::Result<String>;

pub struct Xml {
    runs: Box<dyn Iterator<Item = Run> + Send>,
    run: String,
    /// How much of `run` has been handled.
    handled: usize,
    depth: isize,
}

impl Xml {
    pub fn new(part: Box<dyn Read + Send>, size: u64) -> io::Result<Self> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(part);
        let mut unread = Runs { part: Some(decoded), rest: Vec::new() };
        let runs: Box<dyn Iterator<Item = Run> + Send> = if size < THREAD_FROM_BYTES {
            Box::new(unread)
        } else {
            let (sender, receiver) = mpsc::sync_channel(8);
            thread::Builder::new().spawn(move || unread.try_for_each(|run| sender.send(run)))?;
            Box::new(receiver.into_iter())
        };
        Ok(Self { runs, run: String::new(), handled: 0, depth: 0 })
    }

    pub fn feed_all(mut self, handler: &mut impl Handler) -> io::Result<()> {
        while self.feed(handler)? {}
        Ok(())
    }

    /// For parts in which only start tags matter.
    pub fn for_each_tag(self, visit: impl FnMut(&str, &BytesStart<'_>)) -> io::Result<()> {
        struct Tags<F>(F);
        impl<F: FnMut(&str, &BytesStart<'_>)> Handler for Tags<F> {
            fn open(&mut self, name: &str, tag: &BytesStart<'_>) -> io::Result<()> {
                self.0(name, tag);
                Ok(())
            }
        }
        self.feed_all(&mut Tags(visit))
    }

    /// Hands on some more of the part. False once there is no more.
    pub fn feed(&mut self, handler: &mut impl Handler) -> io::Result<bool> {
        if self.handled == self.run.len() {
            match self.runs.next() {
                Some(run) => (self.run, self.handled) = (run?, 0),
                None if self.depth == 0 => return Ok(false),
                None => return Err(malformed("it is cut off")),
            }
        }
        let mut reader = Reader::from_str(handler.shortcut(&self.run[self.handled..])?);
        reader.config_mut().allow_unmatched_ends = true;
        loop {
            let event = reader.read_event().map_err(malformed)?;
            match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let name = tag.local_name().into_inner();
                    handler.open(name, tag)?;
                    if matches!(event, Event::Empty(_)) {
                        handler.close(name)?;
                    } else {
                        self.depth += 1;
                    }
                }
                Event::End(tag) => {
                    self.depth -= 1;
                    handler.close(tag.local_name().into_inner())?;
                }
                Event::Text(text) => handler.text(&text.xml10_content())?,
                Event::CData(text) => handler.text(&text.xml10_content())?,
                Event::GeneralRef(reference) => handler.text(resolve(reference, &mut [0; 4])?)?,
                _ => {}
            }
            self.handled = self.run.len() - reader.get_ref().len();
            if matches!(event, Event::Start(_) | Event::Empty(_) | Event::End(_)) {
                if handler.is_full() {
                    return Ok(true);
                }
                *reader.get_mut() = handler.shortcut(&self.run[self.handled..])?.as_bytes();
            } else if event == Event::Eof {
                return Ok(true);
            }
        }
    }
}

fn resolve<'a>(reference: &BytesRef<'_>, buffer: &'a mut [u8; 4]) -> io::Result<&'a str> {
    match reference.resolve_char_ref().map_err(malformed)? {
        Some(character) => Ok(character.encode_utf8(buffer)),
        None => resolve_xml_entity(reference).ok_or_else(|| malformed("it has an unknown entity")),
    }
}

fn malformed(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("its XML is malformed ({cause})"))
}

/// Calls `visit` with the name and the still escaped value of each attribute. It allocates nothing.
pub fn for_each_attribute(tag: &BytesStart<'_>, mut visit: impl FnMut(&str, &str)) -> io::Result<()> {
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(malformed)?;
        visit(attribute.key.into_inner(), &attribute.value);
    }
    Ok(())
}

/// The unescaped value of the attribute with that local name.
pub fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|it| it.key.local_name().into_inner() == name)?;
    Some(found.normalized_value(XmlVersion::Explicit1_0).ok()?.into_owned())
}

/// Cuts a part into pieces that end before a tag, so that each can be parsed in place.
struct Runs<R> {
    /// `None` once it has ended.
    part: Option<R>,
    /// What was read beyond the last cut.
    rest: Vec<u8>,
}

impl<R: Read> Runs<R> {
    fn read_run(&mut self, mut part: R) -> Run {
        let mut run = std::mem::take(&mut self.rest);
        loop {
            let wanted = RUN_BYTES.max(run.len());
            run.reserve(wanted);
            if part.by_ref().take(wanted as u64).read_to_end(&mut run)? < wanted {
                break;
            }
            if let Some(cut) = last_tag(&run).filter(|cut| *cut > 0) {
                (self.rest, self.part) = (run.split_off(cut), Some(part));
                break;
            }
            if run.len() > limits::RECORD_BYTES {
                return Err(too_long());
            }
        }
        String::from_utf8(run).map_err(|_| malformed("it is not valid UTF-8"))
    }
}

impl<R: Read> Iterator for Runs<R> {
    type Item = Run;

    fn next(&mut self) -> Option<Run> {
        let part = self.part.take()?;
        Some(self.read_run(part))
    }
}

pub fn too_long() -> io::Error {
    io::Error::other(format!("a cell or row is longer than {} MiB", limits::RECORD_BYTES >> 20))
}

/// The last `<` that is not text within a comment or a CDATA section.
fn last_tag(xml: &[u8]) -> Option<usize> {
    let (mut from, declarations) = (0, memmem::Finder::new("<!"));
    while let Some(start) = declarations.find(&xml[from..]).map(|found| from + found) {
        let closing = match xml.get(start + 2) {
            Some(b'-') => "-->",
            Some(b'[') => "]]>",
            _ => ">",
        };
        match memmem::find(&xml[start..], closing.as_bytes()) {
            Some(length) if xml[start + length..].contains(&b'<') => from = start + length,
            _ => return Some(start),
        }
    }
    memchr::memrchr(b'<', xml)
}
