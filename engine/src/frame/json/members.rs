//! Visits the members of a JSON object, as their raw text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use wide::u8x16;

/// Visits the keys and raw values of the object with which `text` starts, and gives the text after it.
#[inline]
pub fn visit_object<'a>(text: &'a str, mut visit: impl FnMut(&str, &'a str)) -> serde_json::Result<&'a str> {
    let mut visited = 0;
    let after = scan(text, |key, value| {
        visited += 1;
        visit(key, value);
    });
    after.map_or_else(|| parse(text, visited, &mut visit), Ok)
}

/// The quick way, which leaves to `serde_json` every value but plain strings and short numbers.
/// It gives up at a key with escapes, and at any fault.
#[inline(always)]
fn scan<'a>(text: &'a str, mut visit: impl FnMut(&'a str, &'a str)) -> Option<&'a str> {
    let bytes = text.as_bytes();
    let mut at = skip_spaces(bytes, 1);
    loop {
        let key_end = plain_string_end(bytes, at)?;
        let colon = skip_spaces(bytes, key_end);
        let start = skip_spaces(bytes, Some(colon + 1).filter(|_| bytes.get(colon) == Some(&b':'))?);
        let end = match bytes.get(start)? {
            b'"' => plain_string_end(bytes, start),
            b'n' if bytes[start..].starts_with(b"null") => Some(start + 4),
            _ => short_number_end(bytes, start),
        };
        let end = end.or_else(|| any_value_end(text, start))?;
        visit(text.get(at + 1..key_end - 1)?, text.get(start..end)?);
        at = skip_spaces(bytes, end);
        match bytes.get(at)? {
            b',' => at = skip_spaces(bytes, at + 1),
            b'}' => return text.get(at + 1..),
            _ => return None,
        }
    }
}

#[inline(always)]
fn skip_spaces(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|&byte| byte <= b' ' && matches!(byte, b' ' | b'\t' | b'\n' | b'\r')) {
        at += 1;
    }
    at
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
        let member = (r#" ?"[a-c]{0,18}(\\n){0,1}"[ \n]?(:|:|:|: |:|;)"#, VALUE, "[ \r\x0c]?|||");
        let members =
            prop::collection::vec(member.prop_map(|(key, value, space)| key + &value + &space), 0..4);
        (members, r"\}|\}|\}|,\}|", "\n {0,30}")
            .prop_map(|(members, end, after)| format!("{{{}{end}{after}", members.join(",")))
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(3_000))]

        #[test]
        fn the_quick_way_agrees_with_serde_json(text in object()) {
            let (mut quick, mut careful) = (Vec::new(), Vec::new());
            let after = visit_object(&text, |key, value| quick.push((key.to_owned(), value)));
            let expected = parse(&text, 0, &mut |key, value| careful.push((key.to_owned(), value)));
            prop_assert_eq!(after.as_ref().ok(), expected.as_ref().ok());
            prop_assert!(after.is_err() || quick == careful);
        }
    }
}
