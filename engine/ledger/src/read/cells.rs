//! The typed reading of one row's variables.

use std::borrow::Cow;

use bumpalo::Bump;
use bxp_values::Value;
use bxp_values::diagnostic::{Code, Diagnostic, Remedy, Severity, quoted};
use bxp_values::number::{self, DecimalMark};

use crate::activity::Security;
use crate::currency::Unit;
use crate::findings::Topic;
use crate::text::composed;
use crate::{Field, Figure, Instrument, Kind, Moment};

/// One row that a template yields.
pub struct YieldedRow<'a> {
    /// The value of each [`Field`], or `None` where its expression failed.
    pub cells: [Option<&'a Value<'a>>; Field::COUNT],
    pub arena: &'a Bump,
    /// Equal for the rows of one record, and rising through the file.
    pub record: u64,
    pub line: u64,
}

/// What a template or its user says about all of a file's rows.
#[derive(Clone, Copy, Debug)]
pub struct Defaults<'a> {
    pub account: &'a str,
    pub currency: &'a str,
    pub decimal_mark: DecimalMark,
}

/// Why a row is no activity.
pub(super) struct Refusal {
    pub topic: Topic,
    pub severity: Severity,
    pub cause: String,
    pub hint: String,
    pub remedy: Option<Remedy>,
}

pub(super) type Reading<T> = Result<T, Box<Refusal>>;

impl Refusal {
    #[cold]
    pub fn new(topic: Topic, cause: impl Into<String>, hint: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            topic,
            severity: Severity::Warning,
            cause: cause.into(),
            hint: hint.into(),
            remedy: None,
        })
    }

    pub fn missing(kind: Kind, what: &'static str) -> Box<Self> {
        let hint = "check the record in the file, and what the template takes from it";
        Self::new((Code::ActivityIncomplete, what), format!("this {kind} has no {what}"), hint)
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        let outcome = if self.severity == Severity::Error { "" } else { "left out: " };
        let finding = Diagnostic::new(self.severity, self.topic.0, format!("{outcome}{}", self.cause));
        Diagnostic { remedy: self.remedy, ..finding.with_hint(self.hint) }
    }
}

pub(super) struct Cells<'a> {
    pub row: &'a YieldedRow<'a>,
    pub defaults: &'a Defaults<'a>,
}

impl<'a> Cells<'a> {
    pub fn text(&self, field: Field) -> Reading<&'a str> {
        self.computed(field).ok_or_else(|| {
            let hint = "the warning about its expression gives the cause";
            Refusal::new((Code::ActivityFailed, field.name()), format!("{field} could not be computed"), hint)
        })
    }

    /// Text that the activity can do without.
    pub fn remark(&self, field: Field) -> &'a str {
        self.computed(field).unwrap_or_default()
    }

    #[inline]
    fn computed(&self, field: Field) -> Option<&'a str> {
        Some(match composed(self.row.cells[field as usize]?.to_text(self.row.arena).trim_ascii()) {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.row.arena.alloc_str(&text),
        })
    }

    pub fn text_or(&self, field: Field, default: &'a str) -> Reading<&'a str> {
        self.text(field).map(|text| if text.is_empty() { default } else { text })
    }

    #[cold]
    fn unreadable(&self, field: Field, expected: &str, hint: impl Into<String>) -> Box<Refusal> {
        let cause = format!("{field} is {}, which is not {expected}", quoted(self.remark(field)));
        Refusal::new((Code::ActivityUnreadable, field.name()), cause, hint)
    }

    pub fn kind(&self) -> Reading<Kind> {
        Kind::from_name(self.text(Field::Type)?).ok_or_else(|| {
            self.unreadable(Field::Type, "an activity type", format!("use one of {}", Kind::NAMES.join(", ")))
        })
    }

    pub fn moment(&self) -> Reading<Moment> {
        let moment = match self.row.cells[Field::Date as usize] {
            Some(Value::Date(date)) => Moment::of(*date),
            _ => Moment::read(self.text(Field::Date)?),
        };
        moment.ok_or_else(|| {
            let hint = "have PARSE_DATE or DATE_CONVERT give YYYY-MM-DD, with or without a time";
            self.unreadable(Field::Date, "an ISO date after 1970", hint)
        })
    }

    pub fn number(&self, field: Field) -> Reading<Option<Figure>> {
        let read = match self.row.cells[field as usize] {
            Some(Value::Number(number)) => Ok(*number),
            _ => match self.text(field)? {
                "" => return Ok(None),
                text => number::read(text, self.defaults.decimal_mark),
            },
        };
        match read.map(Figure) {
            Ok(figure) if figure.is_in_range() => Ok(Some(figure)),
            Ok(_) => Err(self.unreadable(field, "below 10^17", "check that the right column is read")),
            Err(_) => Err(self.unreadable(field, "a number", "MONEY reads sums as people write them")),
        }
    }

    pub fn magnitude(&self, field: Field) -> Reading<Figure> {
        Ok(self.number(field)?.unwrap_or_default().abs())
    }

    pub fn unit(&self, field: Field, default: &'a str, coins_expected: bool) -> Reading<Unit<'a>> {
        let code = self.text_or(field, default)?;
        Unit::read(code, coins_expected).ok_or_else(|| {
            let cause = format!("{field} is {}, which is not a currency", quoted(code));
            let hint = "give an ISO code such as EUR; a coin needs $instrument to be 'crypto'";
            Refusal::new((Code::ActivityUnreadable, field.name()), cause, hint)
        })
    }

    pub fn security(&self) -> Reading<Security<&'a str>> {
        let instrument = match self.text(Field::Instrument)? {
            "" => None,
            name => Some(Instrument::from_name(name).ok_or_else(|| {
                let hint = format!("use one of {}", Instrument::NAMES.join(", "));
                self.unreadable(Field::Instrument, "a kind of instrument", hint)
            })?),
        };
        // Some exports have one column for both.
        let (symbol, isin) = match (self.text(Field::Symbol)?, self.text(Field::Isin)?) {
            (symbol, isin) if is_isin(isin) => (if symbol == isin { "" } else { symbol }, isin),
            // An option's symbol can have the same shape.
            (symbol, _) if is_isin(symbol) && instrument != Some(Instrument::Option) => ("", symbol),
            ("", other) => (other, ""),
            (symbol, _) => (symbol, ""),
        };
        Ok(Security { symbol, isin, name: self.remark(Field::Name), instrument })
    }
}

fn is_isin(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', body @ .., b'0'..=b'9']
        if body.len() == 9 && body.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9')))
}
