//! Settles how one input is read: its format, header and decimal mark.

use std::collections::HashSet;
use std::io::{BufReader, Read};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::csv::Dialect;
use super::header::{Head, list};
use super::json::{self, Keys, Shape};
use super::{Batch, Checkpoint, Columns, Pace, json_list, loosely};
use crate::config::{FileType, Template};
use crate::diagnostic::{Code, Diagnostic, Fallible, closest, quoted};
use crate::expression::Environment;
use crate::limits;
use crate::source::{Text, unreadable};

#[derive(Clone, Debug)]
pub(super) enum Format {
    Csv(Dialect),
    Json(Shape),
    /// The records of a tree, written out as standard CSV.
    Tree,
}

/// One input, as one template reads it.
#[derive(Clone)]
pub struct Frame {
    pub text: Text,
    pub template: Arc<Template>,
    /// With the file's decimal mark and preamble.
    pub environment: Environment,
    pub(super) format: Format,
    /// Just past the header.
    pub(super) start: Checkpoint,
    /// Whether the template calls `FIELDS`, and so may read any column.
    pub(super) reads_by_position: bool,
    pub(super) named: IndexSet<String>,
}

impl Frame {
    /// `every_column` asks for all keys of JSON input, and not only for those that the template names.
    pub fn open(
        text: Text,
        template: Arc<Template>,
        environment: Environment,
        every_column: bool,
        pace: &Pace,
        findings: &mut Vec<Diagnostic>,
    ) -> Fallible<Self> {
        let start = Checkpoint {
            offset: 0,
            line: 1,
            records: 0,
            section: Arc::default(),
            in_footer: false,
            other_header: None,
        };
        let (named, reads_by_position) = (template.named_columns(), template.calls("FIELDS"));
        let environment = Environment {
            // A template without a target may be upstream's, and must write the same bytes.
            matches_any_space: template.target.is_some(),
            has_sections: template.layout.header_when.is_some(),
            ..environment
        };
        let format = Format::Csv(Dialect::STANDARD);
        let mut frame = Self { text, template, environment, format, start, reads_by_position, named };
        match frame.template.input.file_type {
            _ if frame.text.is_sheet => frame.open_csv(pace, findings),
            FileType::Tree(format) => frame.open_tree(format, every_column),
            FileType::Json => frame.open_json(every_column, pace),
            FileType::Csv if frame.template.input.json_records.is_some() && frame.text.looks_like_json() => {
                frame.open_json(every_column, pace)
            }
            FileType::Csv => frame.open_csv(pace, findings),
        }
        .map_err(|fault| frame.blame_format(fault))?;
        frame.check_columns(findings)?;
        Ok(frame)
    }

    /// The same input, from a block of an earlier pass on.
    pub fn resumed_at(&self, start: Checkpoint) -> Self {
        Self { start, ..self.clone() }
    }

    /// Those of the first header.
    pub fn columns(&self) -> &Arc<Columns> {
        &self.start.section
    }

    pub fn is_empty_sheet(&self) -> bool {
        self.text.is_sheet && self.columns().headers.is_empty() && self.template.input.header_line > 0
    }

    /// Whether a row's fields are expected to line up with the header.
    pub fn is_tabular(&self) -> bool {
        matches!(self.format, Format::Csv(_)) && !self.columns().headers.is_empty() && !self.reads_by_position
    }

    /// A file of another format than the template's fails in ways that hide that cause.
    fn blame_format(&self, fault: Box<Diagnostic>) -> Box<Diagnostic> {
        if let Err(foreign) = self.text.refuse_foreign() {
            return foreign;
        }
        match (self.text.file_type(), self.template.input.file_type) {
            (FileType::Tree(found), FileType::Csv | FileType::Json) => Diagnostic::error(
                Code::InputOtherFormat,
                format!("this is {}, which the template does not read", found.title),
            )
            .with_hint(format!("a template reads it with file_type_in: \"{}\"", found.name))
            .into(),
            _ => fault,
        }
    }

    pub(super) fn find_columns(&self, headers: Vec<String>) -> Columns {
        Columns::find(headers, &self.named, &self.template.columns)
    }

    fn open_csv(&mut self, pace: &Pace, findings: &mut Vec<Diagnostic>) -> Fallible<()> {
        let mut head = Head::new(&self.text)?;
        let header = head.find_header(&self.template, &self.named, findings)?;
        self.environment.preamble = head.preamble(&header);
        (self.start.offset, self.start.line) = (header.end as u64, head.line_at(header.end));
        (self.format, self.start.section) = (Format::Csv(header.dialect), Arc::new(header.columns));
        let mark = if self.text.is_sheet {
            None
        } else if header.dialect.delimiter != self.template.input.delimiter {
            self.certain_decimal_mark(pace)?
        } else if self.takes_evident_mark() {
            unless_undecodable(self.evident_decimal_mark(pace))?
        } else {
            findings.extend(unless_undecodable(self.doubt_decimal_mark(pace))?);
            None
        };
        self.environment.decimal_mark = mark.unwrap_or(self.environment.decimal_mark);
        unless_undecodable(self.check_date_spelling(pace, findings))
    }

    /// Moves the start to the first record, and tells whether the records are in an array.
    fn find_json_records(&mut self) -> Fallible<bool> {
        if let Some(key) = &self.template.input.json_records {
            let start = json_list::find(self.text.read_from(0)?, key)?;
            (self.start.offset, self.start.line) = (start.bytes, 1 + start.line_ends);
            return Ok(true);
        }
        let mut is_array = false;
        for byte in BufReader::new(self.text.read_from(0)?).bytes() {
            let byte = byte.map_err(unreadable)?;
            is_array = byte == b'[';
            if is_array || byte.is_ascii_whitespace() {
                self.start.offset += 1;
                self.start.line += u64::from(byte == b'\n');
            }
            if !byte.is_ascii_whitespace() {
                break;
            }
        }
        Ok(is_array)
    }

    fn open_json(&mut self, every_column: bool, pace: &Pace) -> Fallible<()> {
        let (is_array, is_member) = (self.find_json_records()?, self.template.input.json_records.is_some());
        let wanted =
            || self.named.iter().chain(self.template.columns.values().flat_map(|alias| alias.names()));
        let depth =
            wanted().map(|name| name.matches('.').count()).max().unwrap_or(0).min(limits::JSON_PATH_DEPTH);
        let wanted: HashSet<_> = wanted().map(|name| loosely(name)).collect();
        let decimal_mark = self.environment.decimal_mark;
        let mut shape = Shape {
            is_array,
            is_member,
            keys: None,
            depth,
            read: Vec::new(),
            keeps_unread: every_column || self.reads_by_position,
            decimal_mark,
        };
        self.format = Format::Json(shape.clone());

        // The first records nearly always have every key that matters, which saves a pass.
        let (mut keys, is_whole) =
            self.json_keys(&Pace { sample: Some(1 << 14), ..pace.clone() }, &wanted)?;
        let suffices = !shape.keeps_unread && self.named.iter().all(|name| keys.contains(name));
        if !(is_whole || suffices && self.template.columns.is_empty()) {
            (keys, _) = self.json_keys(pace, &wanted)?;
        }
        let columns = self.find_keys(keys.iter().cloned().collect())?;
        shape.read = (0..keys.len()).map(|index| columns.is_read(index)).collect();
        shape.keys = Some(keys);
        (self.format, self.start.section) = (Format::Json(shape), Arc::new(columns));
        Ok(())
    }

    /// The template's columns among `keys`, which are those of all records. There are none without records.
    pub(super) fn find_keys(&self, keys: Vec<String>) -> Fallible<Columns> {
        let columns = self.find_columns(keys);
        let keys = &columns.headers;
        if columns.found() == 0 && !self.named.is_empty() && !keys.is_empty() {
            let first = keys.iter().find(|key| *key != bxp_formats::tree::KIND).unwrap_or(&keys[0]);
            let hint =
                format!("its first key is {}; check that this template is meant for it", quoted(first));
            let message = format!("no record has the {}", list(self.named.iter()));
            return Err(Diagnostic::error(Code::InputNoHeader, message).with_hint(hint).into());
        }
        let required =
            self.template.columns.iter().filter(|(_, alias)| !alias.optional).map(|(name, _)| name);
        let missing: Vec<_> =
            required.filter(|name| !keys.is_empty() && columns.index(name).is_none()).collect();
        if !missing.is_empty() {
            let message = format!("no record has the required {}", list(missing.into_iter()));
            return Err(Diagnostic::error(Code::InputMissingColumn, message)
                .at_path(self.template.path("columns"))
                .into());
        }
        Ok(columns)
    }

    /// The records' keys in order of first appearance, then the nested ones that are `wanted`.
    fn json_keys(&self, pace: &Pace, wanted: &HashSet<String>) -> Fallible<(Keys, bool)> {
        let collect = |batch: &Batch<'_>, keys: &mut Keys| {
            for record in (0..batch.len()).map(|index| batch.record(index)) {
                for key in (0..record.width()).map(|index| record.raw(index)) {
                    if !keys.contains(key)
                        && key.strip_prefix(json::NESTED).is_none_or(|path| wanted.contains(&loosely(path)))
                    {
                        keys.insert(key.to_owned());
                    }
                }
            }
            Ok(())
        };
        let plain = Template { layout: Default::default(), ..Template::default() };
        let mut all = Keys::default();
        let swept = Self { template: Arc::new(plain), ..self.clone() }.sweep(
            pace,
            || collect,
            |keys: &mut Keys| {
                all.extend(keys.drain(..));
                if all.len() > limits::COLUMNS { Err(too_many_columns().into()) } else { Ok(()) }
            },
        )?;
        let (nested, mut keys): (Keys, Keys) = all.into_iter().partition(|key| key.starts_with(json::NESTED));
        keys.extend(nested.iter().map(|path| path[json::NESTED.len()..].to_owned()));
        Ok((keys, swept.is_whole))
    }

    fn check_columns(&self, findings: &mut Vec<Diagnostic>) -> Fallible<()> {
        let (columns, template) = (self.columns(), &self.template);
        if columns.headers.len() > limits::COLUMNS {
            return Err(too_many_columns().into());
        }
        if columns.headers.is_empty() && template.input.header_line > 0 {
            return Ok(());
        }
        let mut positions = IndexMap::<&str, Vec<String>>::new();
        for (position, header) in (1_usize..).zip(&columns.headers).filter(|(_, header)| !header.is_empty()) {
            positions.entry(header).or_default().push(position.to_string());
        }
        // A template that declares its columns has said which ones matter.
        let matters =
            |header: &str| template.columns.is_empty() || columns.finds_by_name(header, &template.columns);
        for (header, positions) in
            positions.iter().filter(|(header, positions)| positions.len() > 1 && matters(header))
        {
            let message = format!(
                "the header {} is repeated, in columns {}; the last is read",
                quoted(header),
                positions.join(", ")
            );
            findings.push(
                Diagnostic::warning(Code::InputRepeatedHeader, message)
                    .with_hint("read the others by position, with FIELDS(n) or `columns`"),
            );
        }
        if template.layout.header_when.is_some() {
            return Ok(());
        }
        let unnamed =
            || columns.headers.iter().filter(|header| !self.named.contains(*header)).map(String::as_str);
        let mut reported = HashSet::new();
        for formula in template.formulas() {
            for (name, span) in formula.expression.columns() {
                if columns.index(name).is_some()
                    || template.columns.contains_key(name)
                    || !reported.insert(name)
                {
                    continue;
                }
                let message = format!("there is no column [{name}], so it reads as empty");
                let finding = match closest(name, unnamed()) {
                    Some(near) => Diagnostic::warning(Code::InputUnknownColumn, message)
                        .with_hint(format!("did you mean [{near}]?")),
                    None => Diagnostic::note(Code::InputMissingColumn, message),
                };
                findings.push(finding.at_path(&formula.path).at_token(span));
            }
        }
        Ok(())
    }
}

/// Bytes that do not decode stop the conversion when it comes to them, and it then has the rows above to show.
fn unless_undecodable<T: Default>(look: Fallible<T>) -> Fallible<T> {
    look.or_else(|fault| if fault.code == Code::InputEncoding { Ok(T::default()) } else { Err(fault) })
}

fn too_many_columns() -> Diagnostic {
    Diagnostic::error(Code::InputTooManyColumns, format!("there are more than {} columns", limits::COLUMNS))
}
