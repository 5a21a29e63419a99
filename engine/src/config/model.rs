//! What a config says, once it is loaded.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{ColumnAlias, Formula, Formulas, InputFormat, Keep, OutputFormat, ZipInput};
use crate::date::Order;
use crate::expression::catalog::Needs;
use crate::expression::{Call, Kinds};
use crate::ledger::{NumberFormat, Target};
use crate::map::Map;

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// In run order.
    pub templates: Vec<Arc<Template>>,
}

impl Config {
    pub fn template(&self, id: &str) -> Option<&Arc<Template>> {
        self.templates.iter().find(|template| template.id == id)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Template {
    pub id: String,
    /// The id that it names under `extends`. All that it inherits is in the other fields.
    pub extends: Option<String>,
    /// The id of the built-in source's template that it extends, directly or through others.
    pub built_in: Option<String>,
    pub description: String,
    /// As written: relative to the config's folder, or absolute. Empty is that folder.
    pub data_dir: String,
    /// Where outputs go, likewise. `None` is `data_dir`.
    pub output_dir: Option<String>,
    pub file_pattern_in: String,
    pub file_pattern_out: String,
    pub input: InputFormat,
    /// How the inputs write dates in digits. It wins over the order that an expression gives.
    pub date_order: Option<Order>,
    pub output: OutputFormat,
    /// The top-level maps, overlaid with the template's own.
    pub maps: IndexMap<String, MapSource>,
    pub date_filter_from_filename: bool,
    pub combined_output: bool,
    pub xlsx_sheet: Option<XlsxSheet>,
    pub zip_input: Option<ZipInput>,
    pub columns: IndexMap<String, ColumnAlias>,
    pub layout: Layout,
    pub kinds: Arc<Kinds>,
    pub pre_passes: Vec<PrePass>,
    /// Each after those that it reads.
    pub groups: Vec<Group>,
    /// `input_schema`. Names include their `$`.
    pub variables: Formulas,
    /// Its own `row_rules`, then those that it inherits, then those of its `kinds`.
    pub rules: Vec<Rule>,
    /// Whether `--debug` prints the records that no rule takes.
    pub row_rules_debug_missing: bool,
    /// `row_rules_debug_missing: false`: such records are only a note.
    pub accepts_unmatched: bool,
    /// The tracker whose format is written, in place of an `output_schema`.
    pub target: Option<Target>,
    pub number_format: Option<NumberFormat>,
    /// For the activities that set no `$account`, and no `$currency`.
    pub account: String,
    pub account_currency: String,
    /// What it assumes without proof.
    pub guesses: Vec<String>,
    /// Output header to `$variable`. With a target, the variables that make up an activity.
    pub output_schema: IndexMap<String, String>,
}

impl Template {
    /// The config path of one of the template's keys.
    pub fn path(&self, key: &str) -> [String; 3] {
        [super::TEMPLATES.to_owned(), self.id.clone(), key.to_owned()]
    }

    /// Every expression in the template.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let Layout { header_when, footer_when, continuation_when } = &self.layout;
        let groups = self.groups.iter().flat_map(|group| group.forming().chain(&group.cash));
        let rules = self.rules.iter().flat_map(|rule| {
            [&rule.when].into_iter().chain(&rule.warn).chain(rule.rows.iter().flat_map(Formulas::values))
        });
        (header_when.iter().chain(footer_when).chain(continuation_when))
            .chain(self.pre_passes.iter().flat_map(PrePass::formulas))
            .chain(groups)
            .chain(self.variables.values())
            .chain(rules)
    }

    /// Its pre-passes, and then those of its groups.
    pub fn tables(&self) -> impl Iterator<Item = &PrePass> {
        self.pre_passes.iter().chain(self.groups.iter().map(|group| &group.block))
    }

    /// The pre-pass that a two-argument `LOOKUP` reads.
    pub fn default_table(&self) -> Option<&str> {
        super::names::default_table(self.pre_passes.iter().map(|block| block.name.as_str()))
    }

    /// The calls that read a table, in the formula and in the variables that it needs. Each has its formula.
    pub fn table_calls<'t>(&'t self, formula: &'t Formula) -> Vec<(&'t Formula, &'t Call)> {
        let (mut pending, mut met, mut found) = (vec![formula], foldhash::HashSet::default(), Vec::new());
        while let Some(formula) = pending.pop() {
            let calls = formula.expression.calls().filter(|(call, _)| call.builtin.needs == Needs::PrePass);
            found.extend(calls.map(|(call, _)| (formula, call)));
            let read = formula.expression.variables().filter(|(name, _)| met.insert(*name));
            pending.extend(read.filter_map(|(name, _)| self.variables.get(name)));
        }
        found
    }

    /// The names that its expressions write as `[Name]`.
    pub fn named_columns(&self) -> IndexSet<String> {
        self.formulas()
            .flat_map(|formula| formula.expression.columns())
            .map(|(name, _)| name.to_owned())
            .collect()
    }

    pub fn calls(&self, function: &str) -> bool {
        self.formulas()
            .any(|formula| formula.expression.calls().any(|(call, _)| call.builtin.name == function))
    }

    /// The columns that stand in a formula which calculates.
    pub fn calculated_columns(&self) -> impl Iterator<Item = &str> {
        let expressions = self.formulas().map(|formula| &formula.expression);
        expressions.filter(|it| it.calculates()).flat_map(|it| it.columns()).map(|(name, _)| name)
    }

    /// Whether `reader` may take its outputs as inputs. `locate` says where a folder of the config is.
    pub fn feeds(&self, reader: &Self, locate: impl Fn(&str) -> PathBuf) -> bool {
        let (written, read) = (&self.file_pattern_out, &reader.file_pattern_in);
        (written.ends_with(read) || read.ends_with(written))
            && locate(self.output_dir.as_ref().unwrap_or(&self.data_dir)) == locate(&reader.data_dir)
    }
}

#[derive(Clone, Debug)]
pub enum MapSource {
    Inline(Arc<Map>),
    /// A CSV file of keys and values, relative to the config's folder.
    File(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct XlsxSheet {
    pub name: String,
    pub header_row: u32,
    pub output_suffix: String,
}

/// Conditions that tell a file's structure from its data.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The row is the header of a new section.
    pub header_when: Option<Formula>,
    /// The row, and all up to the next header, is no data.
    pub footer_when: Option<Formula>,
    /// The row's cells are joined to those of the record before.
    pub continuation_when: Option<Formula>,
}

#[derive(Clone, Debug)]
pub struct PrePass {
    /// `_default` for a single unnamed block.
    pub name: String,
    pub when: Formula,
    pub key: Formula,
    pub fields: Vec<PrePassField>,
}

impl PrePass {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        [&self.when, &self.key].into_iter().chain(self.fields.iter().map(|field| &field.formula))
    }

    /// Its config path.
    pub fn path(&self) -> &[String] {
        &self.when.path[..self.when.path.len() - 1]
    }
}

/// Records that share a key, and form one event.
#[derive(Clone, Debug)]
pub struct Group {
    /// Which records those are, and what is kept of them.
    pub block: PrePass,
    /// Which records may lead their event. `None` is any.
    pub lead: Option<Formula>,
    /// When a record happened, if a key's records are divided into events by that.
    pub time: Option<Formula>,
    /// How many seconds a record may be from its lead.
    pub within: Option<u32>,
    /// What each record hands to the next of its key.
    pub previous: Formulas,
    /// A record's own change of cash, where that is not its `$amount`.
    pub cash: Option<Formula>,
    /// First, last, lead and previous count from the file's end.
    pub newest_first: bool,
}

impl Group {
    /// The expressions that are evaluated while it is formed.
    pub fn forming(&self) -> impl Iterator<Item = &Formula> {
        self.block.formulas().chain(&self.lead).chain(&self.time).chain(self.previous.values())
    }
}

#[derive(Clone, Debug)]
pub struct PrePassField {
    pub name: String,
    pub keep: Keep,
    pub formula: Formula,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub when: Formula,
    /// The overrides of each row to write. Empty skips the record.
    pub rows: Vec<Formulas>,
    /// `skip`: why the record is left out.
    pub skip_reason: Option<String>,
    /// `warn`: the text of a warning about the record. An empty result is no warning.
    pub warn: Option<Formula>,
    /// The group into whose lead the record is merged.
    pub merge_into: Option<String>,
    /// The entry of `kinds` that it stands for, if it is not one of `row_rules`.
    pub kind: Option<String>,
}

impl Rule {
    /// What messages call the rule at this index: `rule [2]`, or `kind 'deposit'`.
    pub fn label(&self, index: usize) -> String {
        self.kind.as_ref().map_or_else(|| format!("rule [{index}]"), |kind| format!("kind '{kind}'"))
    }
}
