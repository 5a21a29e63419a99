//! The pieces that written dates are made of.

use jiff::tz::Offset;

/// The text that is still to be read. A method that finds nothing leaves it as it was.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a str) -> Self {
        Self { rest }
    }

    pub fn is_empty(self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    /// Keeps what `read` consumed only if it succeeds.
    #[inline]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    #[inline]
    pub fn at_digit(self) -> bool {
        self.rest.as_bytes().first().is_some_and(u8::is_ascii_digit)
    }

    /// One of these ASCII characters.
    #[inline]
    pub fn one_of(&mut self, choices: &[u8]) -> Option<u8> {
        self.rest.bytes().next().filter(|byte| choices.contains(byte)).inspect(|_| _ = self.take(1))
    }

    #[inline]
    pub fn exactly(&mut self, text: &str) -> Option<()> {
        // Most are one character, for which a call to compare them would take the longest.
        let mut next = self.rest.bytes();
        text.bytes().all(|byte| next.next() == Some(byte)).then(|| _ = self.take(text.len()))
    }

    /// The index of the first of `words` that comes next, in any case.
    pub fn any_of<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) -> Option<usize> {
        words.into_iter().position(|word| {
            let found = self.rest.get(..word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word));
            if found {
                self.take(word.len());
            }
            found
        })
    }

    pub fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    pub fn letters(&mut self) -> &'a str {
        self.take(self.rest.find(|next: char| !next.is_alphabetic()).unwrap_or(self.rest.len()))
    }

    #[inline]
    pub fn digits(&mut self) -> &'a str {
        self.take(self.rest.bytes().take_while(u8::is_ascii_digit).count())
    }

    /// As many digits as there are, from `least` to `most`, which is at most 9.
    #[inline]
    pub fn number(&mut self, least: usize, most: usize) -> Option<i32> {
        let digits = self.rest.bytes().take(most).take_while(u8::is_ascii_digit);
        let (count, value) =
            digits.fold((0, 0), |(count, value), digit| (count + 1, value * 10 + i32::from(digit - b'0')));
        (count >= least).then(|| {
            self.take(count);
            value
        })
    }

    /// A point or comma and a fraction of a second, as nanoseconds.
    pub fn fraction(&mut self) -> Option<i32> {
        self.attempt(|cursor| {
            cursor.one_of(b".,")?;
            let digits = cursor.digits();
            Some(Self::new(digits).number(1, 9)? * 10_i32.pow(9 - digits.len().min(9) as u32))
        })
    }

    /// `Z`, `±hh:mm` or `±hhmm`.
    pub fn offset(&mut self) -> Option<Offset> {
        self.one_of(b"Zz").map(|_| Offset::UTC).or_else(|| {
            self.attempt(|cursor| {
                let (sign, hours) = (cursor.one_of(b"+-")?, cursor.number(2, 2)?);
                cursor.one_of(b":");
                signed_offset(sign, hours, cursor.number(2, 2)?)
            })
        })
    }

    /// An offset as it may follow a time: also after a space, as `UTC` or `GMT+2`, or without minutes.
    pub fn loose_offset(&mut self) -> Option<Offset> {
        self.attempt(|cursor| {
            cursor.skip_spaces();
            let named = cursor.any_of(["UTC", "GMT"]).map(|_| Offset::UTC);
            let offset = cursor.offset().or_else(|| {
                cursor.attempt(|cursor| {
                    let (sign, hours) = (cursor.one_of(b"+-")?, cursor.number(1, 2)?);
                    signed_offset(sign, hours, cursor.one_of(b":").map_or(Some(0), |_| cursor.number(2, 2))?)
                })
            });
            let goes_on = |next: char| next.is_alphanumeric() || matches!(next, '/' | '-' | '+');
            offset.or(named).filter(|_| !cursor.rest.starts_with(goes_on))
        })
    }
}

fn signed_offset(sign: u8, hours: i32, minutes: i32) -> Option<Offset> {
    let seconds = (hours < 24 && minutes < 60).then_some((hours * 60 + minutes) * 60)?;
    Offset::from_seconds(if sign == b'-' { -seconds } else { seconds }).ok()
}

/// The year that two digits stand for.
pub fn full_year(short: i32) -> i32 {
    short + if short < 70 { 2000 } else { 1900 }
}
