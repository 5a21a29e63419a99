//! Reads the form that nearly all numeric cells have, `-123.45`, within one register.
//! A loop over the digits would mispredict its end on most cells.

use super::Decimal;
use super::decimal::POWERS_OF_TEN;

const fn repeated(byte: u8) -> u128 {
    u128::from_le_bytes([byte; 16])
}

/// Up to 16 bytes, the last in the top byte, with zeros below the first.
#[inline(always)]
fn load(bytes: &[u8]) -> u128 {
    let length = bytes.len();
    if length < 4 {
        return bytes.iter().fold(0, |loaded, &byte| loaded >> 8 | u128::from(byte) << 120);
    }
    // The four bytes that end so many before the end; those before the start are shifted in as zeros.
    let word = |back: usize| {
        let start = length.saturating_sub(back + 4);
        let word = bytes[start..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word));
        u64::from(word) << (8 * (start + back + 4 - length).min(4)) & 0xFFFF_FFFF
    };
    u128::from(word(0) << 32 | word(4)) << 64 | u128::from(word(8) << 32 | word(12))
}

/// The number that eight digit values spell, the first in the lowest byte.
#[inline(always)]
fn spelt(digits: u64) -> u64 {
    let twos = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000).wrapping_add(fours >> 32) & 0xFFFF_FFFF
}

/// `None` for any other form, which may still be a number.
#[inline(always)]
pub fn read_short(text: &[u8]) -> Option<Decimal> {
    let negative = *text.first()? == b'-';
    let text = &text[usize::from(negative)..];
    if !(1..=16).contains(&text.len()) {
        return None;
    }
    let mut digits = load(text) ^ repeated(b'0') << (8 * (16 - text.len()));
    let others = (digits.wrapping_add(repeated(0x76)) | digits) & repeated(0x80);
    let mut places = 0;
    if others != 0 {
        places = others.leading_zeros() as usize / 8;
        if others & (others - 1) != 0
            || text.len() == 1
            || text.get((text.len() - 1).wrapping_sub(places)) != Some(&b'.')
        {
            return None;
        }
        let whole = (others >> 7) - 1;
        digits = (digits & whole) << 8 | digits & !(whole << 8 | 0xFF);
    }
    let magnitude = (spelt(digits as u64) * 100_000_000 + spelt((digits >> 64) as u64)) as i64;
    let scale = POWERS_OF_TEN[(Decimal::PLACES as usize).checked_sub(places)?] as i64;
    Some(Decimal::from_units(i128::from(if negative { -magnitude } else { magnitude }) * i128::from(scale)))
}
