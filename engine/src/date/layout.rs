//! The quick path for formats in which every digit has a fixed place, as in `DD.MM.YYYY hh:mm`.

use jiff::civil::DateTime;

use super::calendar::{pairs, two_digits};
use super::format::{Field, Part, Token};

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The literal text, with zeros for the digits.
    pub template: Vec<u8>,
    /// The offset of each literal byte, and the byte.
    literals: Vec<(usize, u8)>,
    /// The offset of each two digits, and which of [`pairs`] they are.
    digits: Vec<(usize, usize)>,
}

impl Layout {
    pub fn of(tokens: &[Token]) -> Option<Self> {
        let mut layout = Self::default();
        for token in tokens {
            let slots = match token {
                Token::Literal(text) => {
                    layout.literals.extend((layout.template.len()..).zip(text.bytes()));
                    layout.template.extend(text.bytes());
                    continue;
                }
                Token::Field(Field::Digits(Part::Year, ..)) => 0..2,
                Token::Field(Field::Digits(Part::Month, 2, _)) => 2..3,
                Token::Field(Field::Digits(Part::Day, 2, _)) => 3..4,
                Token::Field(Field::Digits(Part::Hour, 2, _)) => 4..5,
                Token::Field(Field::Digits(Part::Minute, 2, _)) => 5..6,
                Token::Field(Field::Digits(Part::Second, 2, _)) => 6..7,
                Token::Field(_) => return None,
            };
            for slot in slots {
                layout.digits.push((layout.template.len(), slot));
                layout.template.extend(b"00");
            }
        }
        Some(layout)
    }

    /// The date, and the text after it.
    #[inline]
    pub fn read<'a>(&self, text: &'a str) -> Option<(DateTime, &'a str)> {
        let (text, rest) = text.split_at_checked(self.template.len())?;
        let text = text.as_bytes();
        if self.literals.iter().any(|&(at, byte)| text[at] != byte) {
            return None;
        }
        let mut read = [19, 70, 1, 1, 0, 0, 0];
        for &(at, slot) in &self.digits {
            read[slot] = super::iso::two_digits(&text[at..])?;
        }
        let [century, year, month, day, hour, minute, second] = read;
        let year = i16::from(century) * 100 + i16::from(year);
        Some((DateTime::new(year, month, day, hour, minute, second, 0).ok()?, rest))
    }

    /// Writes the digits into a copy of the template.
    #[inline]
    pub fn fill(&self, time: DateTime, copy: &mut [u8]) {
        let pairs = pairs(time.year(), time);
        for &(at, slot) in &self.digits {
            copy[at..at + 2].copy_from_slice(&two_digits(pairs[slot]));
        }
    }
}
