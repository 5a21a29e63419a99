//! Kinds of record that a source does not know, and the rules that a person's answers become.

use std::cmp::Ordering;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::Table;
use crate::diagnostic::Fallible;
use crate::expression::{Expression, lexer};
use crate::ledger::{Field, Kind};
use crate::library::{Layout, side_by_side};
use crate::run::{RowDetail, Unmatched, UnmatchedGroup};

const SHOWN_ROWS: usize = 3;

/// What a row may be, in a person's words.
pub struct Meaning {
    pub id: &'static str,
    pub label: &'static str,
    /// `None` skips the row.
    kind: Option<Kind>,
    /// Which way the cash goes: `Greater` is into the account.
    pub flow: Ordering,
}

pub const MEANINGS: &[Meaning] = {
    use Ordering::{Equal, Greater, Less};
    const fn is(id: &'static str, label: &'static str, kind: Kind, flow: Ordering) -> Meaning {
        Meaning { id, label, kind: Some(kind), flow }
    }
    &[
        is("deposit", "A deposit", Kind::Deposit, Greater),
        is("withdrawal", "A withdrawal or a payment", Kind::Withdrawal, Less),
        is("interest", "Interest received", Kind::Interest, Greater),
        is("interest_paid", "Interest paid", Kind::Interest, Less),
        is("dividend", "A dividend", Kind::Dividend, Greater),
        is("gain", "A bonus or another gain", Kind::Adjustment, Greater),
        is("loss", "Another loss", Kind::Adjustment, Less),
        is("fee", "A fee", Kind::Fee, Less),
        is("fee_refund", "A fee paid back", Kind::Fee, Greater),
        is("tax", "A tax", Kind::Tax, Less),
        is("tax_refund", "A tax paid back", Kind::Tax, Greater),
        is("buy", "A purchase", Kind::Buy, Less),
        is("sell", "A sale", Kind::Sell, Greater),
        is("reward", "Free shares or coins", Kind::Reward, Equal),
        is("transfer_in", "Shares or coins moved in", Kind::TransferIn, Equal),
        is("transfer_out", "Shares or coins moved out", Kind::TransferOut, Equal),
        Meaning { id: "skip", label: "Nothing: skip such records", kind: None, flow: Equal },
    ]
};

/// Rows that no rule takes, and that are alike in what the rules test.
pub struct UnknownKind {
    pub layout: Layout,
    /// It takes these rows, and tells this kind from the layout's others.
    pub condition: String,
    /// The cells that the rules test, without the empty ones.
    pub phrases: Vec<String>,
    /// In all tables.
    pub count: u64,
    /// The label of the first table that has it, and some of its records there.
    pub table: String,
    pub rows: Vec<RowDetail>,
    /// The cash of the first row, without its sign. Empty if the source finds none.
    pub amount: String,
    sign: Ordering,
    tested: Unmatched,
    group: UnmatchedGroup,
}

/// In the order in which they first occur.
pub fn unknown_kinds(tables: &[Table<'_>]) -> Vec<UnknownKind> {
    let is_concerned = |table: &&Table<'_>| {
        table.file.counts.unmatched > 0
            && table.file.layout.as_ref().is_some_and(|layout| !layout.template.accepts_unmatched)
    };
    let concerned: Vec<_> = tables.iter().filter(is_concerned).collect();
    let mut kinds = IndexMap::<_, UnknownKind>::new();
    // A table that cannot be read again has its findings all the same.
    for kind in side_by_side(&concerned, |_, table| kinds_of(table)).into_iter().flatten().flatten() {
        let key = (kind.layout.template.id.clone(), kind.condition.clone());
        kinds.entry(key).and_modify(|first| first.count += kind.count).or_insert(kind);
    }
    kinds.into_values().collect()
}

fn kinds_of(table: &Table<'_>) -> Fallible<Vec<UnknownKind>> {
    let rows = table.rows()?;
    let tested = Unmatched { subjects: rows.unmatched.subjects.clone(), groups: Vec::new() };
    let kind = |group: &UnmatchedGroup| {
        let shown =
            group.lines.first.iter().take(SHOWN_ROWS).filter_map(|&line| rows.on_line(line).transpose());
        let shown = shown.collect::<Fallible<Vec<_>>>()?;
        let value = |source: &str| {
            let first = shown.first().map(|row| row.number as usize - 1);
            let values = rows.replay.evaluate(&Expression::parse(source).ok()?, &[], first).ok()?;
            values.into_iter().next()?.evaluation.result.ok()
        };
        let sign = match value("IF($amount < 0, 'out', IF($amount > 0, 'in', ''))").as_deref() {
            Some("out") => Ordering::Less,
            Some("in") => Ordering::Greater,
            _ => Ordering::Equal,
        };
        Ok(UnknownKind {
            layout: rows.layout.clone(),
            condition: tested.condition(group),
            phrases: group.values.iter().filter(|value| !value.is_empty()).cloned().collect(),
            count: group.lines.count,
            table: table.file.label.clone(),
            amount: value("ABS($amount)").filter(|_| sign.is_ne()).unwrap_or_default(),
            sign,
            rows: shown,
            tested: tested.clone(),
            group: group.clone(),
        })
    };
    rows.unmatched.groups.iter().map(kind).collect()
}

impl UnknownKind {
    /// The longest of its phrases, which may hold a date or a reference that is different each time.
    pub fn wording(&self) -> &str {
        self.phrases.iter().max_by_key(|phrase| phrase.len()).map_or("", String::as_str)
    }

    /// The entry of `row_rules` that gives it this meaning. A `part` of its wording makes that hold for all
    /// rows which have that part. It takes no row of `tables` that another rule has.
    pub fn rule(&self, meaning: &Meaning, part: Option<&str>, tables: &[Table<'_>]) -> Fallible<Value> {
        let mut when = part.map_or_else(|| self.condition.clone(), |part| self.containing(part));
        for other in self.overlapping_rules(&when, tables)? {
            when += &format!(" AND NOT ({other})");
        }
        let Some(kind) = meaning.kind else {
            let reason =
                if self.wording().is_empty() { "not needed" } else { part.unwrap_or(self.wording()) };
            return Ok(json!({ "when": when, "skip": reason }));
        };
        let mut row = json!({ Field::Type.name(): lexer::literal(kind.name()) });
        // Many files write their sums without a sign.
        if self.sign.is_ne() && self.sign == meaning.flow.reverse() {
            row[Field::Amount.name()] = "IF($amount = '', '', -$amount)".into();
        }
        Ok(json!({ "when": when, "rows": [row] }))
    }

    fn containing(&self, part: &str) -> String {
        let (mut others, mut group) = (self.tested.clone(), self.group.clone());
        let Some(place) = group.values.iter().position(|value| value == self.wording()) else {
            return self.condition.clone();
        };
        group.values.remove(place);
        let test = format!("CONTAINS({}, {})", others.subjects.remove(place), lexer::literal(part));
        if others.subjects.is_empty() { test } else { format!("{test} AND {}", others.condition(&group)) }
    }

    /// A taught rule is tried first, so it has to spare the rows of these.
    fn overlapping_rules(&self, when: &str, tables: &[Table<'_>]) -> Fallible<IndexSet<String>> {
        let template = &self.layout.template;
        let Ok(when) = Expression::parse(when) else { return Ok(IndexSet::new()) };
        let is_alike =
            |table: &&Table<'_>| table.file.layout.as_ref().is_some_and(|it| it.template.id == template.id);
        let alike: Vec<_> = tables.iter().filter(is_alike).collect();
        let taken = side_by_side(&alike, |_, table| -> Fallible<IndexSet<usize>> {
            let Ok(rows) = table.rows() else { return Ok(IndexSet::new()) };
            let values = rows.replay.evaluate(&when, &[], 0..)?;
            Ok(values.iter().filter(|it| it.evaluation.truthy).filter_map(|it| it.matched_rule).collect())
        });
        let rules = taken.into_iter().collect::<Fallible<Vec<_>>>()?.into_iter().flatten();
        Ok(rules.map(|rule| template.rules[rule].when.expression.source.clone()).collect())
    }
}
