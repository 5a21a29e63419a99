//! Reads the objects of a JSON array, or of JSON Lines, as rows.

mod members;

use std::fmt::{self, Write};

use indexmap::IndexSet;
use serde::de::Deserialize;
use serde_json::value::RawValue;

use self::members::{After, Spelling, visit_expecting, visit_object};
use super::json_list;
use super::rows::{Doubt, End, Irregularity, Rows, count_lines};
use crate::diagnostic::{Code, Diagnostic};
use crate::number::{DecimalMark, Plain};

pub type Keys = IndexSet<String, foldhash::fast::RandomState>;

#[derive(Clone, Debug)]
pub struct Shape {
    /// The opening bracket is not part of any block.
    pub is_array: bool,
    /// The array is a member of an object, which goes on after it.
    pub is_member: bool,
    /// `None` asks what keys there are: each row then holds its object's keys instead of values.
    pub keys: Option<Keys>,
    /// How many levels of objects and arrays below a record are looked into.
    pub depth: usize,
    /// The keys whose values the template reads.
    pub read: Vec<bool>,
    /// The other keys' values are wanted too: to be shown, or to be read by position.
    pub keeps_unread: bool,
    /// Numbers are written with it, so that the template's rewriting of cells restores them.
    pub decimal_mark: DecimalMark,
}

/// Starts the field for a key within a nested object, when asking what keys there are.
pub const NESTED: &str = "\u{1}";

/// The length of `bytes` up to the last comma after an object.
pub fn cut_array(bytes: &[u8]) -> Option<usize> {
    memchr::memmem::rfind(bytes, b"},").map(|at| at + 2)
}

/// Visits what `value` holds, under dotted keys. An array's elements are numbered from 1.
fn visit_nested<'a>(path: &str, value: &'a str, depth: usize, visit: &mut dyn FnMut(&str, &'a str)) {
    if depth == 0 {
        return;
    }
    let mut descend = |key: &dyn fmt::Display, value: &'a str| {
        let path = format!("{path}.{key}");
        visit(&path, value);
        visit_nested(&path, value, depth - 1, visit);
    };
    // It was parsed as part of its record, so it cannot fail now.
    if value.starts_with('{') {
        _ = visit_object(value, |key, value| descend(&key, value));
    } else if value.starts_with('[') {
        let elements: Vec<&RawValue> = serde_json::from_str(value).unwrap_or_default();
        elements.into_iter().zip(1_usize..).for_each(|(element, number)| descend(&number, element.get()));
    }
}

impl Shape {
    pub fn index(&self, text: &str, end: End, rows: &mut Rows) -> Result<(), (Box<Diagnostic>, u32)> {
        rows.start_building();
        let mut values = vec![""; self.keys.as_ref().map_or(0, Keys::len)];
        let spellings: Vec<_> = self.keys.iter().flatten().map(|key| Spelling::of(key)).collect();
        let mut keys_met = Vec::new();
        let mut rest = text;
        loop {
            let element = rest.trim_ascii_start();
            let offset = text.len() - element.len();
            if element.is_empty() && (end == End::Open || end == End::Block || !self.is_array) {
                advance(rows, text, offset);
                return Ok(());
            }
            if let Some(after) = element.strip_prefix(']').filter(|_| self.is_array) {
                if end != End::Open {
                    advance(rows, text, text.len() - after.trim_ascii_start().len());
                    if rows.consumed < text.len() && !(self.is_member && json_list::closes_object(after)) {
                        rows.note_next(Irregularity::TextAfterArray);
                    }
                    advance(rows, text, text.len());
                }
                return Ok(());
            }
            let is_object = element.starts_with('{');
            let after = match &self.keys {
                _ if !is_object => <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(element))
                    .map(|value| After { text: &element[value.get().len()..], was_one_line: false }),
                Some(keys) => self.gather_values((keys, &spellings), element, &mut values),
                None => self.gather_keys(element, &mut keys_met),
            };
            let fault = |at: &str, lines: usize, cause: &str| {
                let message = format!("this is not valid JSON: {cause}");
                let hint = "the file must hold one array of objects, or one object on each line";
                let before = count_lines(&text.as_bytes()[..text.len() - at.len()]);
                Err((
                    Diagnostic::error(Code::InputMalformedJson, message).with_hint(hint).into(),
                    before + lines as u32,
                ))
            };
            let without_line_end =
                after.as_ref().ok().filter(|it| it.was_one_line).map(|it| text.len() - it.text.len());
            rest = match after.map(|after| after.text) {
                Ok(after) if end == End::Open && !is_object && after.is_empty() => return Ok(()),
                Ok(after) if !self.is_array => after,
                Ok(after) => match (after.trim_ascii_start().split_at_checked(1), end) {
                    (Some((",", after)), _) => after,
                    (Some(("]", _)), End::File | End::Block) => after,
                    (Some(("]", _)), End::Open) => return Ok(()),
                    (_, End::Open) if after.trim_ascii_start().is_empty() => return Ok(()),
                    _ => return fault(after, 0, "expected `,` or `]`"),
                },
                Err(error) if end == End::Open && may_be_cut(&error, element) => return Ok(()),
                Err(error) => {
                    let cause = error.to_string();
                    let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
                    return fault(element, error.line().saturating_sub(1), cause);
                }
            };
            advance(rows, text, offset);
            if is_object {
                self.write_row(rows, &values, &keys_met, offset);
            } else {
                rows.note_next(Irregularity::NotAnObject);
            }
            rows.consumed = without_line_end.unwrap_or(offset);
            advance(rows, text, text.len() - rest.len());
        }
    }

    fn gather_values<'a>(
        &self,
        (keys, spellings): (&Keys, &[Option<Spelling>]),
        object: &'a str,
        values: &mut [&'a str],
    ) -> serde_json::Result<After<'a>> {
        values.fill("");
        let mut next = 0;
        // Objects nearly always list their keys in the same order.
        visit_expecting(
            object,
            spellings,
            #[inline(always)]
            |key, expected, value| {
                if let Some(index) = expected.or_else(|| keys.get_index_of(key)) {
                    if values[index].is_empty() || !value.starts_with(['n', '{', '[']) {
                        values[index] = value;
                    }
                    next = index + 1;
                }
                if self.depth > 0 {
                    visit_nested(key, value, self.depth, &mut |path, value| {
                        if let Some(slot) = keys
                            .get_index_of(path)
                            .map(|index| &mut values[index])
                            .filter(|slot| slot.is_empty())
                        {
                            *slot = value;
                        }
                    });
                }
                next
            },
        )
    }

    fn gather_keys<'a>(&self, object: &'a str, keys: &mut Vec<String>) -> serde_json::Result<After<'a>> {
        let mut count = 0;
        let mut note = |parts: [&str; 2]| {
            keys.resize_with(keys.len().max(count + 1), String::new);
            keys[count].clear();
            keys[count].extend(parts);
            count += 1;
        };
        let after = visit_object(object, |key, value| {
            note(["", key]);
            visit_nested(key, value, self.depth, &mut |path, _| note([NESTED, path]));
        });
        keys.truncate(count);
        after
    }

    fn write_row(&self, rows: &mut Rows, values: &[&str], keys_met: &[String], offset: usize) {
        for key in keys_met {
            rows.field_text().push_str(key);
            rows.end_field();
        }
        for (column, (value, &read)) in values.iter().zip(&self.read).enumerate() {
            let field = rows.field_text();
            match value.as_bytes().first() {
                _ if !read && !self.keeps_unread => {}
                None | Some(b'n') => {}
                Some(b'{' | b'[') if read => {
                    rows.note_next(Irregularity::NestedValue);
                    let is_filled = !value[1..value.len() - 1].trim_ascii().is_empty();
                    rows.doubts.extend(is_filled.then_some((offset as u32, Doubt::Nested(column))));
                }
                Some(b'{' | b'[') => {}
                Some(b't' | b'f') => field.push_str(value),
                Some(b'"') if !value.contains('\\') => field.push_str(&value[1..value.len() - 1]),
                // Half a surrogate pair is no text: such a string keeps its escapes.
                Some(b'"') => field.push_str(
                    serde_json::from_str::<String>(value).as_deref().unwrap_or(&value[1..value.len() - 1]),
                ),
                Some(_) => self.write_number(field, value),
            }
            rows.end_field();
        }
        rows.end_row(rows.lines, offset as u32);
    }

    fn write_number(&self, field: &mut String, number: &str) {
        let start = field.len();
        match Some(number).filter(|number| may_be_untidy(number)).and_then(Plain::split) {
            Some(plain @ Plain { exponent: Some(_), .. }) => match plain.value() {
                Some(value) => write!(field, "{value}").expect("writing to a string cannot fail"),
                None => field.push_str(number),
            },
            plain => {
                let has_fraction = plain.is_some_and(|plain| plain.fraction.is_some());
                let trimmed =
                    if has_fraction { number.trim_end_matches('0').trim_end_matches('.') } else { number };
                field.push_str(if trimmed == "-0" { "0" } else { trimmed });
            }
        }
        if self.decimal_mark != DecimalMark::POINT
            && let Some(point) = field[start..].find('.')
        {
            field.replace_range(
                start + point..=start + point,
                char::from(self.decimal_mark.0).encode_utf8(&mut [0; 4]),
            );
        }
    }
}

fn may_be_untidy(number: &str) -> bool {
    number.ends_with('0') || number.bytes().fold(false, |found, byte| found | (byte > b'9'))
}

/// Whether the error may come only from the block's ending within the element.
fn may_be_cut(error: &serde_json::Error, element: &str) -> bool {
    let last_line = element.rsplit('\n').next().unwrap_or("");
    error.is_eof() || (error.line() == element.matches('\n').count() + 1 && error.column() >= last_line.len())
}

fn advance(rows: &mut Rows, text: &str, to: usize) {
    rows.lines += match text.as_bytes()[rows.consumed..to] {
        [] | [b','] => 0,
        [b'\n'] => 1,
        ref passed => memchr::memchr_iter(b'\n', passed).count() as u32,
    };
    rows.consumed = to;
}
