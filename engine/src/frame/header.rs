//! Finds the header of a CSV text, and with it the delimiter.

use std::io::Read;

use indexmap::IndexSet;

use super::Columns;
use super::csv::{self, Dialect};
use super::feed::record_too_long;
use super::rows::{End, Rows, count_lines};
use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::limits;
use crate::source::{Reader, Text, unreadable};

pub const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
const SEARCHED_LINES: usize = 100;

/// The start of a text, read as far as it is asked about.
pub struct Head<'a> {
    source: &'a Text,
    /// `None` once it has ended.
    reader: Option<Reader>,
    /// Whole lines, and what was read beyond them.
    text: String,
    rest: Vec<u8>,
    /// The line with the first bytes that do not decode, which is where `text` stops.
    undecodable: Option<u64>,
    /// Where each non-empty line starts.
    lines: Vec<usize>,
}

pub struct Header {
    pub columns: Columns,
    pub dialect: Dialect,
    /// Where it starts and ends in the text.
    start: usize,
    pub end: usize,
}

impl<'a> Head<'a> {
    pub fn new(source: &'a Text) -> Fallible<Self> {
        let reader = Some(source.read_from(0)?);
        Ok(Self {
            source,
            reader,
            text: String::new(),
            rest: Vec::new(),
            undecodable: None,
            lines: Vec::new(),
        })
    }

    /// False at the end of the text.
    fn read_more(&mut self) -> Fallible<bool> {
        if let Some(line) = self.undecodable {
            return Err(self.source.undecodable().on_line(line).into());
        }
        let Some(reader) = &mut self.reader else { return Ok(false) };
        let known = self.text.len();
        if known + self.rest.len() > limits::RECORD_BYTES {
            return Err(record_too_long().on_line(self.line_at(known)).into());
        }
        let wanted = (known + self.rest.len()).max(1 << 12);
        self.rest.reserve(wanted);
        let ended = reader.take(wanted as u64).read_to_end(&mut self.rest).map_err(unreadable)? < wanted;
        let mut length = if ended { self.rest.len() } else { csv::cut(&self.rest).unwrap_or(0) };
        if let Err(at) = self.source.validate(&self.rest[..length]) {
            self.undecodable = Some(self.line_at(known) + u64::from(count_lines(&self.rest[..at])));
            length = csv::cut(&self.rest[..=at]).unwrap_or(0);
        } else if ended {
            self.reader = None;
        }
        self.text.push_str(&String::from_utf8_lossy(&self.rest[..length]));
        self.rest.drain(..length);
        let bytes = self.text.as_bytes();
        let starts = [known]
            .into_iter()
            .chain(memchr::memchr2_iter(b'\n', b'\r', &bytes[known..]).map(|at| known + at + 1));
        self.lines.extend(starts.filter(|&at| !matches!(bytes.get(at), None | Some(b'\n' | b'\r'))));
        Ok(true)
    }

    pub(super) fn line_at(&self, offset: usize) -> u64 {
        if self.source.is_sheet {
            let mut rows = Rows::default();
            Dialect::SHEET.index(&self.text[..offset], End::Open, &mut rows);
            return 1 + u64::from(rows.lines);
        }
        1 + u64::from(count_lines(&self.text.as_bytes()[..offset]))
    }

    /// The cells of the row that starts on the non-empty line `index`, and its place in the text.
    pub fn row(
        &mut self,
        index: usize,
        dialect: Dialect,
    ) -> Fallible<Option<(Vec<String>, std::ops::Range<usize>)>> {
        loop {
            if let Some(&start) = self.lines.get(index) {
                let is_whole =
                    self.reader.is_none() || self.undecodable.is_some() || self.text.len() - start > 1 << 20;
                if let Some((cells, length)) = dialect.first_row(&self.text[start..], is_whole) {
                    return Ok(Some((cells, start..start + length)));
                }
            }
            if !self.read_more()? {
                return Ok(None);
            }
        }
    }

    /// The delimiter that a first line such as `sep=;` announces, and the end of that line.
    pub fn announced_delimiter(&mut self) -> Fallible<Option<(u8, usize)>> {
        let Some((cells, place)) = self.row(0, Dialect::new(b'\0', Some(b'"')))? else { return Ok(None) };
        Ok(match cells[0].to_ascii_lowercase().as_bytes() {
            [b's', b'e', b'p', b'=', delimiter, padding @ ..]
                if DELIMITERS.contains(delimiter) && padding.iter().all(|byte| DELIMITERS.contains(byte)) =>
            {
                Some((*delimiter, place.end))
            }
            _ => None,
        })
    }

    /// The rows above the header, one to a line, with a tab between cells.
    pub(super) fn preamble(&self, header: &Header) -> String {
        let rows = header.dialect.read_all(&self.text[..header.start]);
        rows.iter().map(|cells| cells.join("\t").trim_end().to_owned() + "\n").collect()
    }

    pub(super) fn find_header(
        &mut self,
        template: &Template,
        named: &IndexSet<String>,
        notes: &mut Vec<Diagnostic>,
    ) -> Fallible<Header> {
        let is_sheet = self.source.is_sheet;
        let mut dialect = if is_sheet {
            Dialect::SHEET
        } else {
            Dialect::new(template.input.delimiter, template.input.quote)
        };
        let announced = if is_sheet { None } else { self.announced_delimiter()? };
        dialect.delimiter = announced.map_or(dialect.delimiter, |(delimiter, _)| delimiter);
        let mut search =
            Search { head: self, template, named, dialect, first: usize::from(announced.is_some()) };
        let stated_line = match template.input.header_line.checked_sub(1) {
            Some(line) => (line as usize).max(search.first),
            None => return Ok(search.header(Vec::new(), dialect, 0..announced.map_or(0, |(_, end)| end))),
        };
        if search.head.row(search.first, dialect)?.is_none() {
            return Ok(search.header(Vec::new(), dialect, 0..search.head.text.len()));
        }
        if template.columns.values().any(|alias| !alias.optional) {
            return search.with_required_columns();
        }
        let stated = match search.at(stated_line, dialect)? {
            Some(header) => header,
            None => search.header(Vec::new(), dialect, 0..search.head.text.len()),
        };
        if stated.columns.found() * 2 >= named.len() {
            return Ok(stated);
        }
        let best = search.best(SEARCHED_LINES, |columns| columns.found(), named.len())?;
        let Some(best) = best else {
            return if stated.columns.found() > 0 {
                Ok(stated)
            } else {
                Err(search.no_header(named.iter()).into())
            };
        };
        if stated.columns.found() * 2 >= best.columns.found() {
            return Ok(stated);
        }
        let (delimiter, line) = (best.dialect.delimiter, self.line_at(best.start));
        let note = if delimiter == dialect.delimiter {
            Diagnostic::note(
                Code::InputHeaderMoved,
                "this line was taken as the header, since it holds the template's columns",
            )
            .with_hint("set csv_header_line, which counts non-empty lines, to say so")
        } else {
            let delimiter = quoted(char::from(delimiter).encode_utf8(&mut [0; 4])).to_string();
            Diagnostic::note(
                Code::InputOtherDelimiter,
                format!("this line was taken as the header, with {delimiter} as the delimiter"),
            )
            .with_hint("set csv_delimiter_in and csv_decimal_separator_in to say so")
        };
        notes.push(note.on_line(line));
        Ok(best)
    }
}

struct Search<'a, 'b> {
    head: &'a mut Head<'b>,
    template: &'a Template,
    named: &'a IndexSet<String>,
    dialect: Dialect,
    /// The first line that may be the header.
    first: usize,
}

impl Search<'_, '_> {
    fn header(&self, cells: Vec<String>, dialect: Dialect, place: std::ops::Range<usize>) -> Header {
        let columns = Columns::find(cells, self.named, &self.template.columns);
        Header { columns, dialect, start: place.start, end: place.end }
    }

    fn at(&mut self, line: usize, dialect: Dialect) -> Fallible<Option<Header>> {
        Ok(self.head.row(line, dialect)?.map(|(cells, place)| self.header(cells, dialect, place)))
    }

    /// The line with the highest score above 0. Ties go to the template's delimiter, then the earliest line.
    fn best(
        &mut self,
        lines: usize,
        score: impl Fn(&Columns) -> usize,
        perfect: usize,
    ) -> Fallible<Option<Header>> {
        let own = self.dialect.delimiter;
        let others =
            DELIMITERS.into_iter().filter(|delimiter| *delimiter != own && !self.head.source.is_sheet);
        let delimiters: Vec<_> = [own].into_iter().chain(others).collect();
        let mut best: Option<((usize, bool), Header)> = None;
        for line in self.first..lines {
            for &delimiter in &delimiters {
                let header = match self.at(line, Dialect { delimiter, ..self.dialect }) {
                    Ok(Some(header)) => header,
                    Err(fault) if best.is_none() => return Err(fault),
                    // A fault further down is reported when the records are read.
                    _ => return Ok(best.map(|(_, header)| header)),
                };
                let rank = (score(&header.columns), delimiter == own);
                if rank.0 == perfect && (rank.1 || line >= SEARCHED_LINES || perfect > 2) {
                    return Ok(Some(header));
                }
                if rank.0 > 0 && best.as_ref().is_none_or(|(best, _)| rank > *best) {
                    best = Some((rank, header));
                }
            }
        }
        Ok(best.map(|(_, header)| header))
    }

    fn with_required_columns(&mut self) -> Fallible<Header> {
        let template = self.template;
        let required = || template.columns.iter().filter(|(_, alias)| !alias.optional).map(|(name, _)| name);
        let found = |columns: &Columns| required().filter(|name| columns.index(name).is_some()).count();
        match self.best(limits::LINES_ABOVE_HEADER, found, required().count())? {
            Some(header) if found(&header.columns) == required().count() => Ok(header),
            Some(nearest) => {
                let missing = list(required().filter(|name| nearest.columns.index(name).is_none()));
                Err(Diagnostic::error(
                    Code::InputMissingColumn,
                    format!("the header lacks the required {missing}"),
                )
                .with_hint("add the header's spelling under `columns`, or mark the column optional")
                .at_path(template.path("columns"))
                .on_line(self.head.line_at(nearest.start))
                .into())
            }
            None => Err(self.no_header(required()).into()),
        }
    }

    fn no_header<'n>(&self, wanted: impl Iterator<Item = &'n String>) -> Diagnostic {
        let first_line = self.head.text[self.head.lines[self.first]..].lines().next().unwrap_or("");
        let hint = if first_line.contains('\0') {
            "if the file is UTF-16, set csv_input_encoding to \"utf-16le\"".to_owned()
        } else {
            format!("the file starts with {}; check that this template is meant for it", quoted(first_line))
        };
        Diagnostic::error(Code::InputNoHeader, format!("found no header with the {}", list(wanted)))
            .with_hint(hint)
    }
}

pub(super) fn list<'a>(names: impl Iterator<Item = &'a String>) -> String {
    const SHOWN: usize = 8;
    let names: Vec<_> = names.map(|name| format!("[{name}]")).collect();
    let more = if names.len() > SHOWN { ", …" } else { "" };
    format!(
        "column{} {}{more}",
        if names.len() == 1 { "" } else { "s" },
        names[..names.len().min(SHOWN)].join(", ")
    )
}
