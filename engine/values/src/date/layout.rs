//! The quick path for formats in which every digit has a fixed place, as in `DD.MM.YYYY hh:mm`.

use bumpalo::Bump;
use jiff::civil::{Date, DateTime, Time};

use super::calendar::{pairs, two_digits};
use super::format::{Field, Part, Token};

const WORD: usize = size_of::<u64>();
const LONGEST: usize = 3 * WORD;
/// The place of a pair of digits that the format lacks.
const ABSENT: u8 = LONGEST as u8;
/// Stands in for what a format leaves out.
const UNSTATED: DateTime = jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0);

#[derive(Clone, Debug)]
pub struct Layout {
    /// The literal text, which is ASCII, with zeros for the digits.
    template: [u8; LONGEST + WORD],
    length: usize,
    /// Words that cover the text: an offset, the template's bytes there, and what to add to a byte's
    /// difference from them for its top bit to show a misfit.
    words: [(usize, u64, u64); 3],
    /// The offset of each of the [`pairs`] of digits.
    places: [u8; 7],
}

fn word(bytes: &[u8], at: usize) -> Option<u64> {
    bytes.get(at..)?.first_chunk().copied().map(u64::from_le_bytes)
}

impl Layout {
    pub(super) fn of(tokens: &[Token]) -> Option<Self> {
        let (mut text, mut slack, mut places) = (Vec::new(), Vec::new(), [ABSENT; 7]);
        for token in tokens {
            let slots = match token {
                Token::Literal(literal) if literal.is_ascii() => {
                    text.extend(literal.bytes());
                    slack.resize(text.len(), 0x7F);
                    continue;
                }
                Token::Field(Field::Digits(Part::Year, ..)) => 0..2,
                Token::Field(Field::Digits(Part::Month, 2, _)) => 2..3,
                Token::Field(Field::Digits(Part::Day, 2, _)) => 3..4,
                Token::Field(Field::Digits(Part::Hour, 2, _)) => 4..5,
                Token::Field(Field::Digits(Part::Minute, 2, _)) => 5..6,
                Token::Field(Field::Digits(Part::Second, 2, _)) => 6..7,
                _ => return None,
            };
            for place in &mut places[slots] {
                if std::mem::replace(place, u8::try_from(text.len()).ok()?) != ABSENT {
                    return None;
                }
                text.extend(b"00");
                slack.resize(text.len(), 0x7F - 9);
            }
        }
        let (mut template, last) = ([0; LONGEST + WORD], text.len().checked_sub(WORD)?);
        template[..LONGEST].get_mut(..text.len())?.copy_from_slice(&text);
        let covering = |at: usize| Some((at, word(&text, at)?, word(&slack, at)?));
        let words = [covering(0)?, covering(WORD.min(last))?, covering(last)?];
        Some(Self { template, length: text.len(), words, places })
    }

    /// The start of the text, if it has this layout's literals and digits, and the text after that.
    #[inline(always)]
    fn split<'a>(&self, text: &'a str) -> Option<(&'a [u8], &'a str)> {
        let (text, rest) = text.split_at_checked(self.length)?;
        let mut misfits = 0;
        for &(at, expected, slack) in &self.words {
            let difference = word(text.as_bytes(), at)? ^ expected;
            misfits |= difference.wrapping_add(slack) | difference;
        }
        (misfits & u64::from_le_bytes([0x80; WORD]) == 0).then_some((text.as_bytes(), rest))
    }

    /// The date, and the text after it.
    #[inline(always)]
    pub fn read<'a>(&self, text: &'a str) -> Option<(DateTime, &'a str)> {
        let (text, rest) = self.split(text)?;
        let unstated = pairs(UNSTATED.year(), UNSTATED);
        let pair = |slot: usize| {
            let at = usize::from(self.places[slot]);
            match text.get(at..at + 2) {
                Some(&[tens, ones]) => ((tens & 0xF) * 10 + (ones & 0xF)) as i8,
                _ => unstated[slot],
            }
        };
        let year = i16::from(pair(0)) * 100 + i16::from(pair(1));
        let time = if self.places[4..] != [ABSENT; 3] {
            Time::new(pair(4), pair(5), pair(6), 0).ok()?
        } else {
            Time::MIN
        };
        Some((Date::new(year, pair(2), pair(3)).ok()?.to_datetime(time), rest))
    }

    #[inline(always)]
    pub fn print<'a>(&self, time: DateTime, arena: &'a Bump) -> &'a str {
        let text = arena.alloc(self.template);
        for (place, pair) in self.places.into_iter().zip(pairs(time.year(), time)) {
            // What is absent lands beyond the text.
            let at = usize::from(place.min(ABSENT));
            text[at..at + 2].copy_from_slice(&two_digits(pair));
        }
        as_text(&text[..self.length])
    }
}

#[inline(always)]
#[expect(unsafe_code, reason = "validating what was just stored byte by byte stalls the processor")]
pub(super) fn as_text(printed: &[u8]) -> &str {
    debug_assert!(printed.is_ascii());
    // SAFETY: a template is ASCII, and only digits are stored in it.
    unsafe { str::from_utf8_unchecked(printed) }
}
