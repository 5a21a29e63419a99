//! Each built-in function is declared once. Checks, completion, `bxp_docs` and the manual all read this.

use std::fmt;

use bxp_values::diagnostic::quoted;

use super::{Environment, ErrorKind, Node, Value, functions};
use crate::Columns;
use crate::argument::{AsInteger, AsNumber, AsText, AsValue};

pub struct Builtin {
    pub name: &'static str,
    pub signature: &'static str,
    pub summary: &'static str,
    /// The last one also describes any further arguments.
    pub params: &'static [(&'static str, ParamKind)],
    pub arity: Arity,
    pub needs: Needs,
    /// Expressions with their stand-alone results, on [`EXAMPLE_ROW`]. A test runs them all.
    pub examples: &'static [(&'static str, &'static str)],
    pub(super) bind: fn(Arguments<'_>) -> Node,
}

/// The row that the catalog's examples read.
pub const EXAMPLE_ROW: [(&str, &str); 4] =
    [("Date", "2024-03-15"), ("Ticker", "ACME"), ("Amount", "-1250.50"), ("Note", "")];

pub struct Family {
    pub name: &'static str,
    pub functions: &'static [Builtin],
}

pub fn families() -> &'static [Family] {
    functions::FAMILIES
}

pub fn functions() -> impl Iterator<Item = &'static Builtin> {
    families().iter().flat_map(|family| family.functions)
}

/// Names ignore case.
pub fn function(name: &str) -> Option<&'static Builtin> {
    functions().find(|builtin| builtin.name.eq_ignore_ascii_case(name))
}

impl Builtin {
    /// What the argument at `index` is for, in a call with `count` arguments.
    pub(crate) fn param_kind(&self, index: usize, count: usize) -> ParamKind {
        // A table name is the one parameter that is left out at the front.
        let left_out = matches!(self.params, [(_, ParamKind::TableName), ..]) && count < self.params.len();
        match self.params.get(index + usize::from(left_out)).or(self.params.last()) {
            Some((_, ParamKind::MapName)) if count > 2 => ParamKind::Text,
            Some((_, kind)) => *kind,
            None => ParamKind::Any,
        }
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    Any,
    Text,
    Number,
    Integer,
    /// An integer that is held within these bounds.
    Bounded(i64, i64),
    /// Counts from 1.
    Position,
    /// Text in ISO form.
    Date,
    DateFormat,
    /// An IANA name.
    Zone,
    /// An IANA name or an offset such as `+02:00`.
    ZoneOrOffset,
    Pattern,
    /// One of these words, in any case.
    Choice(&'static [&'static str]),
    MapName,
    TableName,
    TableField,
}

pub(super) const DATE_UNITS: &[&str] = &["day", "week", "month", "quarter", "year"];

/// The index of `word` among the words of a [`ParamKind::Choice`], or what is wrong with it.
pub(super) fn choose(words: &[&str], word: &str) -> Result<usize, (ErrorKind, String)> {
    words.iter().position(|choice| choice.eq_ignore_ascii_case(word)).ok_or_else(|| {
        let kind = if words == DATE_UNITS { ErrorKind::BadDateUnit } else { ErrorKind::BadChoice };
        (kind, format!("{} is not one of '{}'", quoted(word), words.join("', '")))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    Exactly(usize),
    Between(usize, usize),
    AtLeast(usize),
    /// A text, and then a map's name or pairs.
    MapOrPairs,
}

impl Arity {
    /// The least and the most arguments, if there is a most.
    pub fn bounds(self) -> (usize, Option<usize>) {
        match self {
            Self::Exactly(count) => (count, Some(count)),
            Self::Between(least, most) => (least, Some(most)),
            Self::AtLeast(least) => (least, None),
            Self::MapOrPairs => (2, None),
        }
    }

    pub fn accepts(self, count: usize) -> bool {
        let (least, most) = self.bounds();
        let unpaired = self == Self::MapOrPairs && count > 2 && count.is_multiple_of(2);
        count >= least && most.is_none_or(|most| count <= most) && !unpaired
    }
}

impl fmt::Display for Arity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(1) => write!(f, "1 argument"),
            Self::Exactly(count) => write!(f, "{count} arguments"),
            Self::Between(least, most) => write!(f, "{least} to {most} arguments"),
            Self::AtLeast(least) => write!(f, "{least} or more arguments"),
            Self::MapOrPairs => write!(f, "2 arguments or an odd number from 3"),
        }
    }
}

/// What a function reads beyond its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// The record's cells.
    Fields,
    /// The file's name, sheet, header or position.
    Source,
    PrePass,
    /// The run's clock or random numbers.
    Chance,
}

/// A call's bound arguments, whose count the parser has checked.
pub(super) struct Arguments<'a> {
    pub nodes: Vec<Node>,
    pub environment: &'a Environment,
    pub columns: &'a Columns,
    /// For [`Needs::Chance`]: differs for each run, file and place in the config.
    pub seed: u64,
}

impl Arguments<'_> {
    /// The next argument.
    pub fn node(&mut self) -> Node {
        self.nodes.remove(0)
    }

    pub fn value(&mut self) -> AsValue {
        AsValue(self.node())
    }

    pub fn text(&mut self) -> AsText {
        AsText(self.node())
    }

    pub fn number(&mut self) -> AsNumber {
        AsNumber::argument(self.node())
    }

    pub fn integer(&mut self) -> AsInteger {
        AsInteger(self.number())
    }

    /// All that are left.
    pub fn rest<A>(&mut self, taken_as: impl Fn(Node) -> A) -> Vec<A> {
        self.nodes.drain(..).map(taken_as).collect()
    }

    /// All that are left, in twos. An odd one stays.
    pub fn pairs(&mut self) -> Vec<(Node, Node)> {
        let mut paired = self.nodes.drain(..self.nodes.len() / 2 * 2);
        std::iter::from_fn(|| paired.next().zip(paired.next())).collect()
    }

    /// The optional argument that is left after the others, or else `default`.
    pub fn optional<'v>(&mut self, default: impl Into<Value<'v>>) -> Node {
        self.nodes.pop().unwrap_or_else(|| Node::constant(default))
    }
}
