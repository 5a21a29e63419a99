//! Date formats such as `DD.MM.YYYY`, split into tokens.

use serde::Serialize;

use super::Order;
use super::layout::Layout;

/// A run of literal text counts as one.
pub const MAX_TOKENS: usize = 64;

/// A part of a date that is written in digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Year,
    ShortYear,
    Month,
    Day,
    Hour,
    TwelveHour,
    Minute,
    Second,
    Fraction,
    WeekYear,
    Week,
    Weekday,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    /// With the least and the most digits that it reads. It prints at least the least.
    Digits(Part, usize, usize),
    MonthName {
        short: bool,
    },
    DayName {
        short: bool,
    },
    Meridiem {
        upper: bool,
    },
    Offset,
    Wildcard,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Field(Field),
    Literal(String),
}

/// One word of the format vocabulary. Examples show 2024-03-05 14:07:09.123456789 +01:00.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TokenInfo {
    pub token: &'static str,
    pub meaning: &'static str,
    pub example: &'static str,
    #[serde(skip)]
    field: Option<Field>,
}

const fn word(token: &'static str, field: Field, meaning: &'static str, example: &'static str) -> TokenInfo {
    TokenInfo { token, meaning, example, field: Some(field) }
}

/// A token stands before any that is its own beginning.
pub const TOKENS: &[TokenInfo] = {
    use Field::*;
    use Part::*;
    &[
        word("YYYY", Digits(Year, 4, 4), "Year, 4 digits", "2024"),
        word("YY", Digits(ShortYear, 2, 2), "Year, 2 digits: 00–69 are 20xx and 70–99 are 19xx", "24"),
        word("MMMM", MonthName { short: false }, "Month name; major languages are read too", "March"),
        word("MMM", MonthName { short: true }, "Short month name; major languages are read too", "Mar"),
        word("MM", Digits(Month, 2, 2), "Month, 2 digits", "03"),
        word("M", Digits(Month, 1, 2), "Month, 1 or 2 digits", "3"),
        word("DD", Digits(Day, 2, 2), "Day, 2 digits", "05"),
        word("D", Digits(Day, 1, 2), "Day, 1 or 2 digits", "5"),
        word("hh", Digits(Hour, 2, 2), "Hour of 24, 2 digits", "14"),
        word("h", Digits(Hour, 1, 2), "Hour of 24, 1 or 2 digits", "14"),
        word("ii", Digits(TwelveHour, 2, 2), "Hour of 12, 2 digits", "02"),
        word("i", Digits(TwelveHour, 1, 2), "Hour of 12, 1 or 2 digits", "2"),
        word("mm", Digits(Minute, 2, 2), "Minute, 2 digits", "07"),
        word("m", Digits(Minute, 1, 2), "Minute, 1 or 2 digits", "7"),
        word("ss", Digits(Second, 2, 2), "Second, 2 digits", "09"),
        word("s", Digits(Second, 1, 2), "Second, 1 or 2 digits", "9"),
        word("SSSSSSSSS", Digits(Fraction, 9, 9), "Fraction of a second, 9 digits", "123456789"),
        word("SSSSSS", Digits(Fraction, 6, 6), "Fraction of a second, 6 digits", "123456"),
        word("SSS", Digits(Fraction, 3, 3), "Fraction of a second, 3 digits", "123"),
        word("A", Meridiem { upper: true }, "AM or PM", "PM"),
        word("a", Meridiem { upper: false }, "am or pm", "pm"),
        word("ZZ", Offset, "Offset from UTC; reads Z, ±hh:mm and ±hhmm", "+01:00"),
        word("EEEE", DayName { short: false }, "Day name; not checked against the date", "Tuesday"),
        word("EEE", DayName { short: true }, "Short day name; not checked against the date", "Tue"),
        word("EE", DayName { short: true }, "The same as EEE", "Tue"),
        word("E", DayName { short: true }, "The same as EEE", "Tue"),
        word("e", Digits(Weekday, 1, 1), "Weekday, from Monday 1 to Sunday 7", "2"),
        word("GGGG", Digits(WeekYear, 4, 4), "Year of the ISO week", "2024"),
        word("WW", Digits(Week, 2, 2), "ISO week, 2 digits", "10"),
        word("W", Digits(Week, 1, 2), "ISO week, 1 or 2 digits", "10"),
        word("[*]", Wildcard, "Skips to where the next token fits, or to the end; prints nothing", ""),
        TokenInfo { token: "[text]", meaning: "Exactly that text", example: "text", field: None },
    ]
};

#[derive(Clone, Debug)]
pub struct Format {
    source: String,
    pub(super) tokens: Vec<Token>,
    pub(super) layout: Option<Layout>,
    /// That of all tokens but a final `ZZ`.
    pub(super) layout_before_offset: Option<Layout>,
    iso_shows_time: Option<bool>,
    stray_letter: Option<(usize, char)>,
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Format {}

impl Format {
    /// Whatever is not a token is literal, so any text is a format.
    pub fn new(source: &str) -> Self {
        let (mut tokens, mut stray_letter, mut in_run) = (Vec::new(), None, false);
        let mut rest = source;
        while let Some(next) = rest.chars().next().filter(|_| tokens.len() <= MAX_TOKENS) {
            if let Some((token, after)) = first_token(rest) {
                tokens.push(token);
                (rest, in_run) = (after, false);
                continue;
            }
            if next.is_ascii_alphabetic() && next != 'T' {
                stray_letter.get_or_insert((source.len() - rest.len(), next));
            }
            match tokens.last_mut() {
                Some(Token::Literal(run)) if in_run => run.push(next),
                _ => tokens.push(Token::Literal(next.into())),
            }
            (rest, in_run) = (&rest[next.len_utf8()..], true);
        }
        let layout = Layout::of(&tokens).filter(|_| tokens.len() <= MAX_TOKENS);
        let before_offset =
            tokens.strip_suffix(&[Token::Field(Field::Offset)]).filter(|_| tokens.len() <= MAX_TOKENS);
        let layout_before_offset = before_offset.and_then(Layout::of);
        let iso_shows_time =
            matches!(source, "YYYY-MM-DD" | "YYYY-MM-DD hh:mm:ss").then(|| source.contains(':'));
        Self { source: source.to_owned(), tokens, layout, layout_before_offset, iso_shows_time, stray_letter }
    }

    /// If it prints as a [`DateValue`](super::DateValue) does, whether that shows the time.
    #[inline]
    pub fn iso_shows_time(&self) -> Option<bool> {
        self.iso_shows_time
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The order in which it has day, month and year. A leading four-digit year says nothing about how its
    /// source would write any other date.
    pub fn order(&self) -> Option<Order> {
        self.tokens.iter().find_map(|token| match token {
            Token::Field(Field::Digits(Part::Day, ..)) => Some(Some(Order::DayFirst)),
            Token::Field(Field::Digits(Part::Month, ..)) => Some(Some(Order::MonthFirst)),
            Token::Field(Field::Digits(Part::ShortYear, ..)) => Some(Some(Order::YearFirst)),
            Token::Field(Field::Digits(Part::Year, ..) | Field::MonthName { .. }) => Some(None),
            _ => None,
        })?
    }

    /// Such a format reads nothing and must not be printed.
    pub fn is_too_long(&self) -> bool {
        self.tokens.len() > MAX_TOKENS
    }

    /// The first letter, other than `T`, that is in no token and not in brackets, with its byte offset.
    pub fn stray_letter(&self) -> Option<(usize, char)> {
        self.stray_letter
    }
}

fn first_token(text: &str) -> Option<(Token, &str)> {
    let field =
        TOKENS.iter().find_map(|info| Some((Token::Field(info.field?), text.strip_prefix(info.token)?)));
    field.or_else(|| {
        let inside = text.strip_prefix('[')?;
        let (literal, rest) = inside.split_once(']').unwrap_or((inside, ""));
        (!literal.is_empty()).then(|| (Token::Literal(literal.to_owned()), rest))
    })
}
