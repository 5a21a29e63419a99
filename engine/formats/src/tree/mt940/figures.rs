//! The fields whose parts are told apart by position: balances, and the first line of an entry.

use jiff::civil::Date;

pub struct Balance<'a> {
    pub date: Date,
    pub currency: &'a str,
    /// With its sign, and a decimal point.
    pub amount: String,
}

impl<'a> Balance<'a> {
    /// `C240131EUR1234,56`
    pub fn read(text: &'a str) -> Option<Self> {
        let mut rest = Rest(text.trim());
        let is_debit = rest.one_of(&["C", "D"])? == "D";
        let (date, currency) = (rest.date()?, rest.take_while(3, |it| it.is_ascii_uppercase()));
        let amount = rest.amount(is_debit)?;
        rest.0.trim_start_matches(['-', '}', ' ']).is_empty().then_some(Self { date, currency, amount })
    }
}

pub struct Line<'a> {
    /// The day on which it was booked, or else its value date.
    pub date: Date,
    pub value_date: Date,
    pub mark: &'a str,
    pub amount: String,
    pub kind: &'a str,
    pub reference: &'a str,
    pub bank_reference: &'a str,
}

impl<'a> Line<'a> {
    /// `2401310201DR12,50NTRFREFERENCE//BANK`, in which `0201` and the currency's last letter are optional.
    pub fn read(text: &'a str) -> Option<Self> {
        let mut rest = Rest(text.trim());
        let value_date = rest.date()?;
        let date = match rest.take_while(4, |it| it.is_ascii_digit() || it == ' ').trim() {
            "" | "0000" => value_date,
            digits => {
                let (month, day) = (digits.get(..2)?.parse().ok()?, digits.get(2..4)?.parse().ok()?);
                // It has no year, and the two dates may lie on either side of New Year.
                let in_year = |offset| day_of(value_date.year() + offset, month, day);
                [0, -1, 1]
                    .into_iter()
                    .filter_map(in_year)
                    .min_by_key(|it| it.duration_since(value_date).abs())?
            }
        };
        // `RC` reverses a credit, and so takes money out.
        let mark = rest.one_of(&["RC", "RD", "EC", "ED", "C", "D"])?;
        rest.take_while(1, |it| it.is_ascii_uppercase());
        let amount = rest.amount(matches!(mark, "D" | "ED" | "RC"))?;
        let kind = Some(rest.take_while(4, |it| it.is_ascii() && it != '/'))
            .filter(|kind| kind.is_empty() || kind.starts_with(char::is_alphabetic))?;
        let (reference, bank_reference) = rest.0.split_once("//").unwrap_or((rest.0, ""));
        Some(Self { date, value_date, mark, amount, kind, reference, bank_reference })
    }
}

/// Banks that count 30 days to each month write 30 February for its last day.
fn day_of(year: i16, month: i8, day: i8) -> Option<Date> {
    let last = Date::new(year, month, 1).ok()?.days_in_month();
    Date::new(year, month, if day <= 30 { day.min(last) } else { day }).ok()
}

struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    fn take_while(&mut self, most: usize, fits: impl Fn(char) -> bool) -> &'a str {
        let length = self.0.chars().take(most).take_while(|it| fits(*it)).map(char::len_utf8).sum();
        let taken;
        (taken, self.0) = self.0.split_at(length);
        taken
    }

    fn one_of(&mut self, words: &[&'static str]) -> Option<&'static str> {
        let word = words.iter().find(|word| self.0.starts_with(**word))?;
        self.0 = &self.0[word.len()..];
        Some(word)
    }

    /// `YYMMDD`
    fn date(&mut self) -> Option<Date> {
        let digits = self.take_while(6, |it| it.is_ascii_digit());
        let pair = |at: usize| digits.get(at..at + 2)?.parse::<i8>().ok();
        let year = i16::from(pair(0)?);
        day_of(year + if year < 80 { 2000 } else { 1900 }, pair(2)?, pair(4)?)
    }

    fn amount(&mut self, is_debit: bool) -> Option<String> {
        let whole =
            Some(self.take_while(usize::MAX, |it| it.is_ascii_digit())).filter(|it| !it.is_empty())?;
        self.one_of(&[",", "."]);
        let fraction = self.take_while(usize::MAX, |it| it.is_ascii_digit());
        let whole = &whole[whole.bytes().take_while(|it| *it == b'0').count().min(whole.len() - 1)..];
        let is_zero = whole == "0" && fraction.bytes().all(|it| it == b'0');
        let (sign, point) =
            (if is_debit && !is_zero { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
        Some([sign, whole, point, fraction].concat())
    }
}
