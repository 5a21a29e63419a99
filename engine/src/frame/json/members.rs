//! Visits the members of a JSON object, as their raw text.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use wide::{u8x16, u8x32};

/// A key as it is usually written, with its quotes and the colon.
pub struct Spelling {
    bytes: u8x32,
    /// A bit for each of them.
    mask: u32,
    length: usize,
}

impl Spelling {
    /// `None` if the key is long, or needs escapes.
    pub fn of(key: &str) -> Option<Self> {
        let (spelt, mut bytes) = (format!("\"{key}\":"), [0; 32]);
        bytes[..31].get_mut(..spelt.len())?.copy_from_slice(spelt.as_bytes());
        let needs_escapes = key.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\'));
        (!needs_escapes).then(|| Self {
            bytes: u8x32::from_array(bytes),
            mask: (1 << spelt.len()) - 1,
            length: spelt.len(),
        })
    }

    #[inline(always)]
    fn stands_at(&self, bytes: &[u8], at: usize) -> bool {
        let piece = bytes.get(at..).and_then(|rest| rest.first_chunk());
        piece
            .is_some_and(|piece| !u8x32::from_array(*piece).simd_eq(self.bytes).to_bitmask() & self.mask == 0)
    }
}

/// The text after an object.
pub struct After<'a> {
    pub text: &'a str,
    /// Whether the object is known to hold no line end.
    pub was_one_line: bool,
}

/// Visits the keys and raw values of the object with which `text` starts, and gives the text after it.
pub fn visit_object<'a>(
    text: &'a str,
    mut visit: impl FnMut(&str, &'a str),
) -> serde_json::Result<After<'a>> {
    visit_expecting(text, &[], |key, _, value| {
        visit(key, value);
        0
    })
}

/// The same, for an object that probably has the `expected` keys. `visit` also gets the key's index among them if it
/// is the one that was expected, and gives the index of the one to expect next.
#[inline]
pub fn visit_expecting<'a>(
    text: &'a str,
    expected: &[Option<Spelling>],
    mut visit: impl FnMut(&str, Option<usize>, &'a str) -> usize,
) -> serde_json::Result<After<'a>> {
    let mut visited = 0;
    let after = scan(
        text,
        expected,
        #[inline(always)]
        |key, index, value| {
            visited += 1;
            visit(key, index, value)
        },
    );
    if let Some(after) = after {
        return Ok(after);
    }
    Ok(After {
        text: parse(text, visited, &mut |key, value| _ = visit(key, None, value))?,
        was_one_line: false,
    })
}

/// The quick way, which leaves to `serde_json` every value but plain strings and short numbers.
/// It gives up at a key with escapes, and at any fault.
#[inline(always)]
fn scan<'a>(
    text: &'a str,
    expected: &[Option<Spelling>],
    mut visit: impl FnMut(&'a str, Option<usize>, &'a str) -> usize,
) -> Option<After<'a>> {
    let (bytes, was_one_line) = (text.as_bytes(), Cell::new(true));
    let skip_spaces = |mut at: usize| {
        while let Some(&byte @ (b' ' | b'\t' | b'\n' | b'\r')) = bytes.get(at).filter(|byte| **byte <= b' ') {
            was_one_line.set(was_one_line.get() & (byte != b'\n'));
            at += 1;
        }
        at
    };
    let (mut at, mut next) = (skip_spaces(1), 0);
    loop {
        let (index, key_end, colon) = match expected.get(next) {
            Some(Some(key)) if key.stands_at(bytes, at) => {
                (Some(next), at + key.length - 1, at + key.length - 1)
            }
            _ => {
                let key_end = plain_string_end(bytes, at)?;
                (None, key_end, Some(skip_spaces(key_end)).filter(|colon| bytes.get(*colon) == Some(&b':'))?)
            }
        };
        let start = skip_spaces(colon + 1);
        let end = match bytes.get(start)? {
            b'"' => plain_string_end(bytes, start),
            b'n' if bytes[start..].starts_with(b"null") => Some(start + 4),
            _ => short_number_end(bytes, start),
        };
        let end = end.or_else(|| {
            was_one_line.set(false);
            any_value_end(text, start)
        })?;
        next = visit(text.get(at + 1..key_end - 1)?, index, text.get(start..end)?);
        at = skip_spaces(end);
        match bytes.get(at)? {
            b',' => at = skip_spaces(at + 1),
            b'}' => return Some(After { text: text.get(at + 1..)?, was_one_line: was_one_line.get() }),
            _ => return None,
        }
    }
}

#[inline(always)]
fn vector(bytes: &[u8], at: usize) -> Option<u8x16> {
    Some(u8x16::from_array(*bytes.get(at..)?.first_chunk()?))
}

/// Just past the closing quote of a string without escapes.
#[inline(always)]
fn plain_string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = Some(start + 1).filter(|_| bytes.get(start) == Some(&b'"'))?;
    loop {
        let piece = vector(bytes, at)?;
        let is = |byte| piece.simd_eq(u8x16::splat(byte));
        let stops = (piece.min(u8x16::splat(b' ' - 1)).simd_eq(piece) | is(b'"') | is(b'\\')).to_bitmask();
        if stops != 0 {
            at += stops.trailing_zeros() as usize;
            return (bytes[at] == b'"').then_some(at + 1);
        }
        at += 16;
    }
}

/// The end of a number such as `-12.5`.
#[inline(always)]
fn short_number_end(bytes: &[u8], start: usize) -> Option<usize> {
    let start = start + usize::from(bytes[start] == b'-');
    let values = vector(bytes, start)? - u8x16::splat(b'0');
    let digits = values.min(u8x16::splat(9)).simd_eq(values).to_bitmask();
    let whole = digits.trailing_ones() as usize;
    let has_point = *bytes.get(start + whole)? == b'.';
    let places = (digits >> (whole + 1)).trailing_ones() as usize;
    let length = if has_point { whole + 1 + places } else { whole };
    let is_sound = (whole == 1) | (whole > 1) & (bytes[start] != b'0');
    let is_whole = length < 16 && bytes[start + length] | 0x20 != b'e';
    (is_sound & is_whole & (!has_point | (places > 0))).then_some(start + length)
}

#[inline(never)]
fn any_value_end(text: &str, start: usize) -> Option<usize> {
    let value = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(text.get(start..)?)).ok()?;
    Some(start + value.get().len())
}

/// Borrows the key unless it has escapes.
#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Members<'v, 'a> {
    /// How many have been visited already.
    skipped: usize,
    visit: &'v mut dyn FnMut(&str, &'a str),
}

impl<'a> Visitor<'a> for Members<'_, 'a> {
    /// The last value.
    type Value = Option<&'a str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut last = None;
        while let Some((Key(key), value)) = map.next_entry::<Key<'a>, &'a RawValue>()? {
            match self.skipped.checked_sub(1) {
                Some(fewer) => self.skipped = fewer,
                None => (self.visit)(&key, value.get()),
            }
            last = Some(value.get());
        }
        Ok(last)
    }
}

fn parse<'a>(
    text: &'a str,
    skipped: usize,
    visit: &mut dyn FnMut(&str, &'a str),
) -> serde_json::Result<&'a str> {
    let last = serde_json::Deserializer::from_str(text).deserialize_map(Members { skipped, visit })?;
    let before_brace = last.map_or(1, |value| value.as_ptr().addr() - text.as_ptr().addr() + value.len());
    Ok(&text[before_brace..].trim_ascii_start()[1..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const VALUE: &str = r#""[a-cé ]{0,20}(\\n|\\|\t|\\u00e9)?"|-?[0-9]{0,3}(\.[0-9]{0,15})?([eE][-+]?[0-9]?)?|null|nul|nulll|true|\[1, ?2\]|\{"a":1\}|[0-9]{15,18}"#;

    fn object() -> impl Strategy<Value = String> {
        let member = (r#" ?"([ab]?|[a-c]{0,18})(\\n){0,1}"[ \n]?(:|:|:|: |:|;)"#, VALUE, "[ \r\x0c]?|||");
        let members =
            prop::collection::vec(member.prop_map(|(key, value, space)| key + &value + &space), 0..4);
        (members, r"\}|\}|\}|,\}|", "\n {0,60}")
            .prop_map(|(members, end, after)| format!("{{{}{end}{after}", members.join(",")))
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(3_000))]

        #[test]
        fn the_quick_way_agrees_with_serde_json(text in object()) {
            let (mut quick, mut careful) = (Vec::new(), Vec::new());
            let keys = ["a", "b", "", "a\n"];
            let after = visit_expecting(&text, &keys.map(Spelling::of), |key, index, value| {
                assert!(index.is_none_or(|index| keys[index] == key));
                quick.push((key.to_owned(), value));
                quick.len()
            });
            if let Ok(After { text: rest, was_one_line: true }) = after {
                prop_assert!(!text[..text.len() - rest.len()].contains('\n'));
            }
            let after = after.map(|after| after.text);
            let expected = parse(&text, 0, &mut |key, value| careful.push((key.to_owned(), value)));
            prop_assert_eq!(after.as_ref().ok(), expected.as_ref().ok());
            prop_assert!(after.is_err() || quick == careful);
        }
    }
}
