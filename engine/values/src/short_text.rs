//! Quick ways with the short texts that cells are. They take a few pieces that overlap as the length requires, where
//! the standard library makes a call or loops over the last bytes.

use bumpalo::Bump;
use wide::{bytemuck, u8x16};

#[inline(always)]
fn ends<const N: usize>(text: &[u8]) -> Option<[[u8; N]; 2]> {
    Some([*text.first_chunk()?, *text.last_chunk()?])
}

/// The same as `==`, which for empty texts may load from where there is no memory, and is then very slow.
#[inline(always)]
pub fn same(left: &str, right: &str) -> bool {
    #[inline(always)]
    fn by_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        ends::<N>(left)
            .zip(ends::<N>(right))
            .is_some_and(|(left, right)| (left[0] == right[0]) & (left[1] == right[1]))
    }
    let (left, right) = (left.as_bytes(), right.as_bytes());
    left.len() == right.len()
        && match right.len() {
            0 => true,
            1 => left[0] == right[0],
            2..4 => by_ends::<2>(left, right),
            4..8 => by_ends::<4>(left, right),
            8..=16 => by_ends::<8>(left, right),
            _ => left == right,
        }
}

/// The parts, one after another. `length` is the sum of theirs.
#[inline(always)]
#[expect(unsafe_code, reason = "validating the copy would take longer than making it")]
pub fn joined<'a, 'p>(parts: impl Iterator<Item = &'p str>, length: usize, arena: &'a Bump) -> &'a str {
    #[inline(always)]
    fn by_ends<const N: usize>(from: &[u8], to: &mut [u8]) {
        to[..N].copy_from_slice(&from[..N]);
        to[from.len() - N..].copy_from_slice(&from[from.len() - N..]);
    }
    let (all, mut used) = (room(length, arena), 0);
    for part in parts.map(str::as_bytes) {
        let to = &mut all[used..][..part.len()];
        match part.len() {
            0 => {}
            1 => to[0] = part[0],
            2..4 => by_ends::<2>(part, to),
            4..8 => by_ends::<4>(part, to),
            8..=16 => by_ends::<8>(part, to),
            _ => to.copy_from_slice(part),
        }
        used += part.len();
    }
    // SAFETY: whole texts have been copied there, one after another.
    unsafe { str::from_utf8_unchecked(&all[..used]) }
}

/// A fixed size is cleared without a call.
#[inline(always)]
fn room(length: usize, arena: &Bump) -> &mut [u8] {
    if length <= 64 { &mut arena.alloc([0; 64])[..length] } else { arena.alloc_slice_fill_copy(length, 0) }
}

#[derive(Clone, Copy)]
pub enum Case {
    Upper,
    Lower,
}

/// A copy in that case, if `other_case` gives a character of the same length for each that is not ASCII.
#[inline(always)]
#[expect(unsafe_code, reason = "validating the copy would take longer than making it")]
pub fn in_case<'a>(
    whole: &str,
    case: Case,
    other_case: impl Fn(char) -> Option<char>,
    arena: &'a Bump,
) -> Option<&'a str> {
    let (text, mut all) = (whole.as_bytes(), u8x16::splat(0));
    let other_a = match case {
        Case::Upper => b'a',
        Case::Lower => b'A',
    };
    let mut change = |piece: [u8; 16]| {
        let (piece, letters) = (u8x16::from_array(piece), u8x16::from_array(piece) - u8x16::splat(other_a));
        all |= piece;
        (piece ^ letters.min(u8x16::splat(25)).simd_eq(letters) & u8x16::splat(0x20)).to_array()
    };
    let copy = room(text.len(), arena);
    if let Some(last) = text.last_chunk() {
        copy.as_chunks_mut().0.iter_mut().zip(text.as_chunks().0).for_each(|(to, from)| *to = change(*from));
        *copy.last_chunk_mut()? = change(*last);
    } else if let Some(halves) = ends::<8>(text) {
        let [first, last] = bytemuck::cast(change(bytemuck::cast(halves)));
        *copy.first_chunk_mut::<8>()? = first;
        *copy.last_chunk_mut()? = last;
    } else if let Some(halves) = ends::<4>(text) {
        let [first, last, ..]: [_; 4] = bytemuck::cast(change(bytemuck::cast([halves; 2])));
        *copy.first_chunk_mut::<4>()? = first;
        *copy.last_chunk_mut()? = last;
    } else {
        copy.iter_mut().zip(text).for_each(|(to, from)| *to = change([*from; 16])[0]);
    }
    let mut at = if all.to_bitmask() == 0 { text.len() } else { 0 };
    while let Some(skipped) = text[at..].iter().position(|byte| !byte.is_ascii()) {
        let character = whole[at + skipped..].chars().next()?;
        let other = other_case(character).filter(|other| other.len_utf8() == character.len_utf8())?;
        at += skipped + other.encode_utf8(&mut copy[at + skipped..]).len();
    }
    // SAFETY: it is a copy of the text, in which characters are replaced by others of the same length.
    Some(unsafe { str::from_utf8_unchecked(copy) })
}

/// Whether an ASCII text has no control character, and no space but single ones between words.
#[inline(always)]
pub fn has_only_single_spaces(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_odd = |piece: &[u8; 17]| {
        let [these, next] =
            [piece.first_chunk(), piece.last_chunk()].map(|it| u8x16::from_array(*it.unwrap_or(&[0; 16])));
        let is_control = |bytes: u8x16| bytes.min(u8x16::splat(b' ' - 1)).simd_eq(bytes);
        let is_space = |bytes: u8x16| bytes.simd_eq(u8x16::splat(b' '));
        (is_control(these) | is_control(next) | is_space(these) & is_space(next)).to_bitmask() != 0
    };
    let any_odd = match bytes.last_chunk() {
        Some(last) => (0..bytes.len())
            .step_by(16)
            .filter_map(|at| bytes[at..].first_chunk())
            .fold(is_odd(last), |odd, it| odd | is_odd(it)),
        None => bytes.iter().any(|byte| *byte < b' ') || bytes.windows(2).any(|pair| pair == b"  "),
    };
    !(any_odd || text.starts_with(' ') || text.ends_with(' '))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(3_000))]

        #[test]
        fn each_agrees_with_the_standard_library(text in "[@-\\[`-{ ]{0,70}[é\t]?[a-z ]{0,3}", at in 0..80_usize) {
            let arena = Bump::new();
            let (upper, lower) = (text.to_uppercase(), text.to_lowercase());
            prop_assert_eq!(in_case(&text, Case::Upper, |it| it.to_uppercase().next(), &arena), Some(upper.as_str()));
            prop_assert_eq!(in_case(&text, Case::Lower, |_| None, &arena), text.is_ascii().then_some(lower.as_str()));
            prop_assert_eq!(has_only_single_spaces(&text), text.split_whitespace().collect::<Vec<_>>().join(" ") == text);
            let parts = text.split_inclusive([' ', 'A', 'b', 'C']);
            prop_assert_eq!(joined(parts, text.len(), &arena), &text);
            let other: String = text.char_indices().map(|(place, it)| if place == at { '_' } else { it }).collect();
            prop_assert_eq!(same(&text, &other), text == other);
        }
    }
}
