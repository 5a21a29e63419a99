//! Text in a workbook: its runs, its escapes, and the table that cells share.

use std::borrow::Cow;
use std::io;

use bxp_values::limits;
use quick_xml::events::BytesStart;

use super::grid::push_field;
use super::xml::{Handler, Xml, too_long};

/// Collects the text of a cell or a shared string from its runs.
#[derive(Default)]
pub struct Runs {
    pub text: String,
    in_text: bool,
    in_phonetic: bool,
}

impl Runs {
    pub fn tag(&mut self, name: &str, is_start: bool) {
        match name {
            "t" | "v" => self.in_text = is_start,
            "rPh" => self.in_phonetic = is_start,
            // An inline string replaces a value that some writers put before it.
            "is" if is_start => self.text.clear(),
            _ => {}
        }
    }

    pub fn push(&mut self, text: &str) -> io::Result<()> {
        if self.in_text && !self.in_phonetic {
            self.text.push_str(text);
        }
        if self.text.len() > limits::RECORD_BYTES { Err(too_long()) } else { Ok(()) }
    }
}

/// Takes `<t>text</t>` off the start of `xml`, if the text needs no decoding.
#[inline]
pub fn split_plain_text(xml: &str) -> Option<(&str, &str)> {
    let inner = xml.strip_prefix("<t>").or_else(|| xml.strip_prefix("<t xml:space=\"preserve\">"))?;
    let (text, rest) = inner.split_at(memchr::memchr3(b'<', b'&', b'\r', inner.as_bytes())?);
    Some((text, rest.strip_prefix("</t>")?))
}

/// Decodes `_x000D_`, Office's way to write a UTF-16 unit that XML cannot hold.
#[inline]
pub fn unescape_characters(text: &str) -> Cow<'_, str> {
    fn unit(text: &str) -> Option<u16> {
        let digits = text.get(..7)?.strip_prefix("_x")?.strip_suffix('_')?;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    }
    let next_escape =
        |text: &str| memchr::memchr_iter(b'_', text.as_bytes()).find(|at| unit(&text[*at..]).is_some());
    let (mut decoded, mut rest) = (String::new(), text);
    while let Some(start) = next_escape(rest) {
        decoded.push_str(&rest[..start]);
        rest = &rest[start..];
        let units = std::iter::from_fn(|| unit(rest).inspect(|_| rest = &rest[7..]));
        decoded.extend(char::decode_utf16(units).map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)));
    }
    if decoded.is_empty() { text.into() } else { (decoded + rest).into() }
}

/// All shared strings in one buffer, each already a CSV field.
pub struct SharedStrings {
    fields: Vec<u8>,
    /// Where each starts, and the last ends.
    bounds: Vec<u32>,
    current: Runs,
}

impl Default for SharedStrings {
    fn default() -> Self {
        Self { fields: Vec::new(), bounds: vec![0], current: Runs::default() }
    }
}

impl SharedStrings {
    pub fn read(xml: Xml) -> io::Result<Self> {
        let mut strings = Self::default();
        xml.feed_all(&mut strings)?;
        Ok(strings)
    }

    #[inline]
    pub fn field(&self, index: usize) -> Option<&[u8]> {
        let [start, end] = *self.bounds.get(index..)?.first_chunk()?;
        Some(&self.fields[start as usize..end as usize])
    }

    fn add(&mut self, text: &str) -> io::Result<()> {
        push_field(&mut self.fields, &unescape_characters(text));
        if self.fields.len() + size_of_val(&*self.bounds) > limits::SHARED_STRING_BYTES {
            let limit = limits::SHARED_STRING_BYTES >> 30;
            return Err(io::Error::other(format!("its distinct texts take more than {limit} GiB")));
        }
        self.bounds.push(self.fields.len() as u32);
        Ok(())
    }
}

impl Handler for SharedStrings {
    fn open(&mut self, name: &str, _: &BytesStart<'_>) -> io::Result<()> {
        self.current.tag(name, true);
        Ok(())
    }

    fn close(&mut self, name: &str) -> io::Result<()> {
        self.current.tag(name, false);
        if name == "si" {
            let mut text = std::mem::take(&mut self.current.text);
            self.add(&text)?;
            text.clear();
            self.current.text = text;
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> io::Result<()> {
        self.current.push(text)
    }

    fn shortcut<'a>(&mut self, mut xml: &'a str) -> io::Result<&'a str> {
        while let Some((text, rest)) = xml.strip_prefix("<si>").and_then(split_plain_text)
            && let Some(rest) = rest.strip_prefix("</si>")
        {
            self.add(text)?;
            xml = rest;
        }
        Ok(xml)
    }
}
