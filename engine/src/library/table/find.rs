//! Finds the delimiter and the header by where the dates and amounts are.

use super::{READ_ROWS, Row, SAMPLED_ROWS, Table, is_date, number_in, read};
use crate::diagnostic::Fallible;
use crate::frame::DELIMITERS;
use crate::frame::csv::Dialect;
use crate::limits;
use crate::number::DecimalMark;
use crate::source::Text;

/// Those that have any text.
fn rows(source: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut end = 0;
    let next = move || {
        let start = source.len() - source[end..].trim_start_matches(['\r', '\n']).len();
        let rest = Some(&source[start..]).filter(|rest| !rest.is_empty())?;
        let (cells, length) = Dialect { delimiter, ..Dialect::STANDARD }.first_row(rest, true)?;
        end = start + length;
        // Some banks pad their cells with tabs.
        let cells = cells.iter().map(|cell| cell.trim().to_owned()).collect();
        Some(Row { cells, span: start..end })
    };
    std::iter::from_fn(next).filter(|row| row.filled().next().is_some())
}

/// Which cells of a row are what.
struct Pattern {
    dates: Vec<usize>,
    numbers: Vec<usize>,
    filled: Vec<usize>,
    width: usize,
}

impl Pattern {
    fn of(row: &Row) -> Self {
        let mut pattern = Self { dates: vec![], numbers: vec![], filled: vec![], width: row.cells.len() };
        for (column, cell) in row.filled().take(limits::COLUMNS) {
            pattern.filled.push(column);
            if is_date(cell) {
                pattern.dates.push(column);
            } else if number_in(cell, DecimalMark::POINT).is_some() {
                pattern.numbers.push(column);
            }
        }
        pattern
    }

    fn is_data(&self) -> bool {
        !self.dates.is_empty() && !self.numbers.is_empty()
    }

    fn is_words(&self) -> bool {
        self.filled.len() >= 2 && self.dates.is_empty() && self.numbers.is_empty()
    }

    /// Whether it has a name above one of the row's dates, and above half of its cells.
    fn heads(&self, data: &Self) -> bool {
        let named =
            |columns: &[usize]| columns.iter().filter(|it| self.filled.binary_search(it).is_ok()).count();
        self.is_words() && named(&data.dates) > 0 && named(&data.filled) * 2 >= data.filled.len()
    }
}

/// A header, or none, and how many cells of data stand below it.
#[derive(Clone, Copy, Default)]
struct Section {
    header: Option<usize>,
    cells: usize,
}

/// A preamble may hold small tables of its own, so the section with the most data wins.
fn fullest_section(source: &str, delimiter: u8) -> Section {
    let (mut sections, mut above) = (vec![Section::default()], Vec::<(usize, Row, Pattern)>::new());
    let (mut header, mut data_rows) = (Row::default(), 0);
    for (index, row) in rows(source, delimiter).take(limits::LINES_ABOVE_HEADER + SAMPLED_ROWS).enumerate() {
        let pattern = Pattern::of(&row);
        if !pattern.is_data() {
            above.push((index, row, pattern));
            continue;
        }
        // A subtitle may stand between the header and its data, and a title above both.
        let fitting = above.drain(..).filter(|(.., words)| words.heads(&pattern));
        let best =
            fitting.max_by_key(|(.., words)| words.filled.iter().filter(|it| **it < pattern.width).count());
        if let Some((at, row, _)) = best.filter(|(_, row, _)| row.cells != header.cells) {
            header = row;
            sections.push(Section { header: Some(at), cells: 0 });
        }
        let last = sections.len() - 1;
        sections[last].cells += pattern.filled.len();
        data_rows += 1;
        if data_rows > SAMPLED_ROWS {
            break;
        }
    }
    sections.into_iter().max_by_key(|section| section.cells).unwrap_or_default()
}

/// For a table without dates or amounts: the first row of words that is as full as the usual row.
fn first_section(source: &str, delimiter: u8) -> Option<Section> {
    let patterns: Vec<_> = rows(source, delimiter).take(SAMPLED_ROWS).map(|row| Pattern::of(&row)).collect();
    let mut counts: Vec<_> = patterns.iter().map(|pattern| pattern.filled.len()).collect();
    counts.sort_unstable();
    let usual = *counts.get(counts.len() / 2)?;
    let header = patterns.iter().position(|pattern| pattern.is_words() && pattern.filled.len() >= usual)?;
    let width = patterns[header].width;
    let cells = patterns[header..].iter().filter(|pattern| pattern.width == width).count() * width;
    Some(Section { header: Some(header), cells })
}

/// The commonest number of cells in a row of data. Of two that are as common, it is the smaller.
fn usual_width(rows: &[Row]) -> Option<usize> {
    let patterns = rows.iter().take(SAMPLED_ROWS).map(Pattern::of).filter(Pattern::is_data);
    let mut widths: Vec<_> = patterns.map(|pattern| pattern.width).collect();
    widths.sort_unstable();
    widths
        .chunk_by(usize::eq)
        .rev()
        .max_by_key(|alike| alike.len())
        .map(|alike| alike[0].min(limits::COLUMNS))
}

impl Table {
    pub fn delimited(text: &Text, label: &str) -> Fallible<Option<Self>> {
        let (source, is_whole) = read(text)?;
        let delimiters =
            || DELIMITERS.into_iter().filter(|delimiter| !text.is_sheet || *delimiter == b',').rev();
        let best = |section: &dyn Fn(u8) -> Option<Section>| {
            let found = delimiters().filter_map(|delimiter| Some((delimiter, section(delimiter)?)));
            found.filter(|(_, section)| section.cells > 0).max_by_key(|(_, section)| section.cells)
        };
        let found = best(&|delimiter| Some(fullest_section(&source, delimiter)))
            .or_else(|| best(&|delimiter| first_section(&source, delimiter)));
        let Some((delimiter, Section { header, .. })) = found else { return Ok(None) };

        let mut head: Vec<_> = rows(&source, delimiter).take(READ_ROWS).collect();
        let is_whole = is_whole && head.len() < READ_ROWS;
        let rows = head.split_off(header.map_or(0, |header| header + 1));
        let filled = rows.iter().filter_map(|row| row.filled().last()).map(|(last, _)| last + 1).max();
        let usual_width = usual_width(&rows).filter(|_| header.is_none() && !text.is_sheet);
        let width = filled.map(|filled| usual_width.map_or(filled, |usual| usual.min(filled)));
        let mut headers = head
            .last()
            .map_or_else(|| vec![String::new(); width.unwrap_or(0)], |header| header.cells.clone());
        headers.truncate(limits::COLUMNS);
        let (label, is_sheet, has_header) = (label.to_owned(), text.is_sheet, header.is_some());
        let ends_in_figure = usual_width.is_some_and(|usual| {
            let mut usual_rows = rows.iter().take(SAMPLED_ROWS).filter(|row| row.cells.len() == usual);
            usual_rows.all(|row| number_in(row.cell(usual - 1), DecimalMark::POINT).is_some())
        });
        Ok(Some(Self {
            label,
            source,
            is_whole,
            is_sheet,
            delimiter,
            head,
            has_header,
            headers,
            usual_width,
            ends_in_figure,
            rows,
        }))
    }
}
