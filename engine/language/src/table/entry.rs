//! A key and its values, side by side in one buffer.

use bxp_values::number::Decimal;

use super::{Clash, Keep};

pub const WORD: usize = size_of::<u32>();
/// Set in a part's end when the value failed, so that nothing was stored.
const ABSENT: u32 = 1 << 31;
/// Comes before the units of a number that is no sum. No text has this byte, or the next.
pub const NUMBER: u8 = 0xFF;
/// The whole of a `shared` field on which the records differ.
pub const DISPUTED: u8 = 0xFE;

/// A key and one part for each field: first where each part ends, then the parts. A sum is its units.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub bytes: &'a [u8],
    pub parts: usize,
}

impl<'a> Entry<'a> {
    #[inline]
    fn end(self, part: usize) -> u32 {
        self.bytes[part * WORD..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word))
    }

    #[inline]
    pub fn part(self, part: usize) -> Option<&'a [u8]> {
        let start =
            part.checked_sub(1).map_or(self.parts * WORD, |before| (self.end(before) & !ABSENT) as usize);
        Some(self.end(part)).filter(|end| end & ABSENT == 0).map(|end| &self.bytes[start..end as usize])
    }

    #[inline]
    pub fn whole(self) -> &'a [u8] {
        &self.bytes[..((self.end(self.parts - 1) & !ABSENT) as usize).next_multiple_of(WORD)]
    }
}

#[inline]
pub fn write_entry<P: AsRef<[u8]>>(
    out: &mut Vec<u8>,
    parts: usize,
    key: &[u8],
    values: impl Iterator<Item = Option<P>>,
) {
    let start = out.len();
    out.resize(start + parts * WORD, 0);
    let mut write_part = |part: usize, bytes: Option<&[u8]>| {
        out.extend_from_slice(bytes.unwrap_or_default());
        let end = (out.len() - start) as u32 | if bytes.is_some() { 0 } else { ABSENT };
        out[start + part * WORD..][..WORD].copy_from_slice(&end.to_le_bytes());
    };
    write_part(0, Some(key));
    values.enumerate().for_each(|(field, value)| write_part(field + 1, value.as_ref().map(AsRef::as_ref)));
    out.resize(out.len().next_multiple_of(WORD), 0);
}

/// One value's bytes.
pub enum Part<'a> {
    Text(&'a [u8]),
    Sum([u8; 16]),
    Number([u8; 17]),
}

impl Part<'_> {
    pub fn number(number: Decimal) -> Self {
        let mut bytes = [NUMBER; 17];
        bytes[1..].copy_from_slice(&number.units().to_le_bytes());
        Self::Number(bytes)
    }
}

impl From<Decimal> for Part<'_> {
    fn from(sum: Decimal) -> Self {
        Self::Sum(sum.units().to_le_bytes())
    }
}

impl AsRef<[u8]> for Part<'_> {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Text(text) => text,
            Self::Sum(units) => units,
            Self::Number(bytes) => bytes,
        }
    }
}

pub fn sum_of(part: &[u8]) -> Decimal {
    Decimal::from_units(part.first_chunk().map_or(0, |units| i128::from_le_bytes(*units)))
}

pub fn merge(old: Entry<'_>, new: Entry<'_>, fields: &[(String, Keep)], out: &mut Vec<u8>) -> Option<Clash> {
    let mut clash = None;
    let values =
        fields.iter().zip(1..).map(|((_, keep), part)| match (old.part(part), new.part(part), keep) {
            (Some(old), Some(new), Keep::Sum) => {
                let sum = sum_of(old).checked_add(sum_of(new));
                clash = sum.map_or(Some(Clash::SumOverflow), |_| clash);
                sum.map(Part::from)
            }
            (Some(old), _, Keep::First) if !old.is_empty() => Some(Part::Text(old)),
            (Some(old), Some([]), Keep::LastFilled | Keep::Shared) => Some(Part::Text(old)),
            (Some(old), Some(new), Keep::Shared) if !old.is_empty() && old != new => {
                Some(Part::Text(&[DISPUTED]))
            }
            (old, new, keep) => {
                if *keep == Keep::Last && old.zip(new).is_some_and(|(old, new)| old != new) {
                    clash.get_or_insert(Clash::Replaced);
                }
                new.or(old).map(Part::Text)
            }
        });
    write_entry(out, old.parts, old.part(0).unwrap_or_default(), values);
    clash
}
