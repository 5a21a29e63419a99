//! Tells section headers, footers and continuation lines from records.

use std::collections::VecDeque;
use std::sync::Arc;

use bumpalo::Bump;
use bxp_values::Records;

use super::pasted::Pasted;
use super::rows::{Doubt, End, Irregularity, Oddity, RowSpan, Rows};
use super::{Checkpoint, Columns, Frame, PerSection};
use crate::config::{Formula, Formulas, Layout};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expression::{Binder, Cuts, Failure, Node, Scopes};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Header,
    Footer,
    Continuation,
    Data,
}

struct Conditions {
    /// In the order in which they are tried.
    tests: Vec<(Role, Formula, Node)>,
    scopes: Scopes,
}

impl Conditions {
    fn bind(frame: &Frame, columns: &Columns) -> Self {
        let Layout { header_when, footer_when, continuation_when } = &frame.template.layout;
        let no_variables = Formulas::new();
        // These rows may be headers and footers, whose cells are not of their columns' types.
        let columns = columns.untyped();
        let mut binder = Binder::new(&frame.environment, &columns, &no_variables);
        let tests = [
            (Role::Header, header_when),
            (Role::Footer, footer_when),
            (Role::Continuation, continuation_when),
        ]
        .into_iter()
        .filter_map(|(role, formula)| {
            formula.as_ref().map(|formula| (role, formula.clone(), binder.formula(formula)))
        })
        .collect();
        Self { tests, scopes: binder.finish() }
    }

    /// Adds the roles of the first few rows.
    fn roles(&self, rows: Records<'_>, arena: &mut Bump, roles: &mut VecDeque<Fallible<Role>>) {
        let mut cuts = Cuts::new(0..rows.count());
        while let Some(cut) = cuts.next().filter(|_| roles.is_empty()) {
            arena.reset();
            let chunk = self.scopes.chunk(rows.part(cut), arena);
            let mut open = chunk.all();
            roles.extend(open.into_iter().map(|_| Ok(Role::Data)));
            for (role, formula, test) in &self.tests {
                let (holding, failures) = test.holds(chunk, open);
                holding.into_iter().for_each(|place| roles[place] = Ok(*role));
                for (place, failure) in failures.iter() {
                    roles[place] = Err(undecided(formula, failure).on_line(chunk.records.line(place)).into());
                }
                open -= holding | failures.records;
            }
            if cuts.takes_back(chunk) {
                roles.clear();
            }
        }
    }
}

fn undecided(formula: &Formula, failure: &Failure<'_>) -> Diagnostic {
    Diagnostic::error(
        Code::Expr(failure.kind),
        format!("cannot tell whether the record is data: {}", failure.detail),
    )
    .with_hint("make the condition work on every record, with IFERROR for example")
    .at_path(&formula.path)
    .at_token(failure.span)
}

/// A worker's memory for applying a layout.
#[derive(Default)]
pub struct Arranger {
    /// The headers in the last block, each with the index of the first record below it.
    pub sections: Vec<(usize, Arc<Columns>)>,
    conditions: PerSection<Conditions>,
    arena: Bump,
    joined: Rows,
}

impl Arranger {
    /// Leaves only records in `rows`, and the section and footer state after them in `place`.
    pub fn arrange(
        &mut self,
        frame: &Frame,
        text: &str,
        end: End,
        rows: &mut Rows,
        place: &mut Checkpoint,
    ) -> Fallible<()> {
        let layout = &frame.template.layout;
        let has_layout = layout.header_when.is_some()
            || layout.footer_when.is_some()
            || layout.continuation_when.is_some();
        self.sections.clear();
        if !has_layout && rows.header_like.is_empty() && place.other_header.is_none() {
            return Ok(());
        }
        // Each record's first row in `kept`, which holds its continuation lines too.
        let (mut kept, mut starts, mut can_continue) = (Vec::new(), Vec::new(), false);
        let (mut irregularities, mut doubts) = (Vec::new(), Vec::new());
        // Those of the next rows, as the present header's columns give them.
        let (mut roles, all) = (VecDeque::new(), rows.records(text, place.line));
        for (index, &span) in rows.spans.iter().enumerate() {
            if roles.is_empty() {
                let conditions =
                    self.conditions.get(&place.section, |columns| Conditions::bind(frame, columns));
                conditions.roles(all.part(index..all.count()), &mut self.arena, &mut roles);
            }
            let record = all.get(index);
            let headers = &place.section.headers;
            // Exports that were pasted together repeat their header.
            let repeats_header =
                has_layout && record.width() == headers.len() && record.fields(&self.arena).eq(headers);
            let mut role = match roles.pop_front().expect("there is one for this row") {
                _ if repeats_header => Role::Header,
                Err(_) if place.in_footer => Role::Footer,
                role => role?,
            };
            if role == Role::Data && !place.in_footer && rows.header_like.binary_search(&span.offset).is_ok()
            {
                match frame.judge_header_like(record, &place.section) {
                    Pasted::Header => role = Role::Header,
                    Pasted::Harmless => place.other_header = None,
                    Pasted::Other(header) => place.other_header = Some(header),
                }
            }
            if role == Role::Header && layout.header_when.is_none() {
                let has_target = frame.template.target.is_some();
                let kind = if has_target { Irregularity::SecondHeader } else { Irregularity::FurtherHeader };
                irregularities.push(Oddity { kind, line: span.line, offset: span.offset });
            }
            if role == Role::Header {
                place.section = Arc::new(frame.header_in(record));
                self.sections.push((starts.len(), Arc::clone(&place.section)));
                (place.in_footer, place.other_header, can_continue) = (false, None, false);
                roles.clear();
            } else if role == Role::Footer || place.in_footer {
                let filled = record.fields(&self.arena).filter(|field| !field.is_empty()).count();
                let like_data = role == Role::Data
                    && record.width() == headers.len()
                    && filled > (headers.len() / 2).max(2);
                let kind = if like_data { Irregularity::DataBelowFooter } else { Irregularity::Footer };
                irregularities.push(Oddity { kind, line: span.line, offset: span.offset });
                (place.in_footer, can_continue) = (true, false);
            } else {
                if role == Role::Data || !can_continue {
                    starts.push(kept.len());
                }
                kept.push(span);
                doubts.extend(place.other_header.map(|header| (span.offset, Doubt::Below(header))));
                can_continue = true;
            }
        }
        // Prose in a footer need not be well-formed CSV.
        rows.irregularities.retain(|oddity| {
            irregularities.binary_search_by_key(&oddity.offset, |footer| footer.offset).is_err()
        });
        rows.irregularities.append(&mut irregularities);
        rows.doubts.append(&mut doubts);
        rows.unterminated &= can_continue;
        if layout.continuation_when.is_none() {
            rows.spans = kept;
            return Ok(());
        }
        // The next block may continue the last record.
        if let Some(last) = starts.pop_if(|_| end == End::Open && can_continue) {
            rows.give_back(kept[last]);
            kept.truncate(last);
        }
        starts.push(kept.len());
        self.join(text, rows, starts.windows(2).map(|pair| &kept[pair[0]..pair[1]]));
        Ok(())
    }

    fn join<'a>(&mut self, text: &str, rows: &mut Rows, records: impl Iterator<Item = &'a [RowSpan]>) {
        let joined = &mut self.joined;
        joined.start_building();
        for spans in records {
            self.arena.reset();
            let lines = || spans.iter().map(|&span| rows.record(text, span));
            for index in 0..lines().map(|line| line.width()).max().unwrap_or(0) {
                let cells =
                    lines().map(|line| line.field(index, &self.arena)).filter(|cell| !cell.is_empty());
                for (position, cell) in cells.enumerate() {
                    joined.field_text().extend([if position == 0 { "" } else { " " }, cell]);
                }
                joined.end_field();
            }
            joined.end_row(spans[0].line, spans[0].offset);
        }
        (joined.consumed, joined.lines, joined.unterminated) = (rows.consumed, rows.lines, rows.unterminated);
        joined.irregularities.append(&mut rows.irregularities);
        joined.doubts.append(&mut rows.doubts);
        std::mem::swap(joined, rows);
    }
}
