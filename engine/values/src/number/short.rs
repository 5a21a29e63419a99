//! Reads the form that nearly all numeric cells have, `-123.45`, within one register.
//! A loop over the digits would mispredict its end on most cells.

use super::Decimal;
use super::decimal::POWERS_OF_TEN;

pub(super) const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The digit values of one to eight bytes, the last in the top byte, with zeros below the first.
/// A byte that is no digit comes out as 10 or more.
#[inline(always)]
fn load(bytes: &[u8]) -> u64 {
    let unused_bits = 64 - 8 * bytes.len();
    let loaded = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(last)) => {
            u64::from(u32::from_le_bytes(*first)) << unused_bits | u64::from(u32::from_le_bytes(*last)) << 32
        }
        _ => bytes.iter().fold(0, |loaded, &byte| loaded >> 8 | u64::from(byte) << 56),
    };
    loaded ^ repeated(b'0') << unused_bits
}

/// The number that eight digit values spell, the first in the lowest byte.
#[inline(always)]
pub(super) fn spelt(digits: u64) -> u64 {
    let twos = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The number that [loaded](load) bytes spell without their point, and how many digits follow one.
#[inline(always)]
fn read_word(digits: u64) -> Option<(u64, Option<usize>)> {
    let others = (digits.wrapping_add(repeated(0x76)) | digits) & repeated(0x80);
    if others == 0 {
        return Some((spelt(digits), None));
    }
    let point = others >> 7;
    if others & (others - 1) != 0 || digits & (point * 0xFF) != point * u64::from(b'.' ^ b'0') {
        return None;
    }
    let whole = point - 1;
    Some((
        spelt((digits & whole) << 8 | digits & !(whole << 8 | 0xFF)),
        Some(others.leading_zeros() as usize / 8),
    ))
}

/// `None` for any other form, which may still be a number.
#[inline(always)]
pub fn read_short(text: &[u8]) -> Option<Decimal> {
    let negative = *text.first()? == b'-';
    let text = &text[usize::from(negative)..];
    let (magnitude, places) = match text.len() {
        1..=8 if text != b"." => read_word(load(text))?,
        length @ 9..=16 => {
            match (read_word(load(&text[..length - 8]))?, read_word(load(&text[length - 8..]))?) {
                ((high, places), (low, None)) => (high * 100_000_000 + low, places.map(|places| places + 8)),
                ((high, None), (low, places)) => (high * 10_000_000 + low, places),
                _ => return None,
            }
        }
        _ => return None,
    };
    scaled(negative, magnitude, places)
}

#[inline(always)]
fn scaled(negative: bool, magnitude: u64, places: Option<usize>) -> Option<Decimal> {
    let scale = POWERS_OF_TEN[(Decimal::PLACES as usize).checked_sub(places.unwrap_or(0))?] as i64;
    let signed = if negative { -(magnitude as i64) } else { magnitude as i64 };
    Some(Decimal::from_units(i128::from(signed) * i128::from(scale)))
}
