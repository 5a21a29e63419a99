//! Fills the model from a template's node. What the schema check refuses is read as absent.

use std::sync::Arc;

use bxp_formats::encoding;
use indexmap::IndexMap;
use regex::RegexBuilder;

use super::findings::{Findings, in_expression};
use super::model::*;
use super::names::{FIELD_LISTS, blocks};
use super::{
    ColumnAlias, ColumnSource, FileType, Formula, Formulas, InputFormat, OutputFormat, Quoting, ZipInput,
};
use super::{DEFAULT_PRE_PASS, TEMPLATES, group_order, kinds, target};
use crate::date::{Format, Order};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::document::{Node, Value};
use crate::expression::{ColumnType, ExprError, Expression, lint};
use crate::ledger::{NumberFormat, Target};
use crate::number::DecimalMark;
use crate::table::GROUP_FIELDS;

/// Each distinct source with its findings, since templates repeat themselves and one another.
pub type Parsed<'a> = foldhash::HashMap<&'a str, (Option<Arc<Expression>>, Vec<ExprError>)>;

pub struct Reader<'a, 'b> {
    pub parsed: &'b mut Parsed<'a>,
    pub findings: &'b mut Findings,
    /// A path, and the expression to read there in place of the document's.
    pub candidate: Option<(&'a [String], &'a str)>,
    /// The sources that did not parse. The model has empty expressions for them.
    pub broken: Vec<&'a str>,
}

/// The expression, if it is well formed, and its findings.
pub fn parse(source: &str) -> (Option<Arc<Expression>>, Vec<ExprError>) {
    match Expression::parse(source) {
        Ok(expression) => {
            let findings = lint::findings(&expression);
            (Some(Arc::new(expression)), findings)
        }
        Err(error) => (None, vec![error]),
    }
}

/// The `maps` of the root or of a template.
pub fn maps(owner: &Node) -> impl Iterator<Item = (String, MapSource)> {
    owner.entries_of("maps").iter().map(|map| {
        let source = match map.as_str() {
            Some(file) => MapSource::File(file.to_owned()),
            None => MapSource::Inline(Arc::new(texts(map.entries()).collect())),
        };
        (map.name().to_owned(), source)
    })
}

fn texts(entries: &[Node]) -> impl Iterator<Item = (String, String)> {
    entries.iter().map(|entry| (entry.name().to_owned(), entry.as_str().unwrap_or_default().to_owned()))
}

fn text(node: &Node, key: &str) -> String {
    node.text_of(key).unwrap_or_default().to_owned()
}

fn flag(node: &Node, key: &str) -> bool {
    node.get(key).and_then(Node::as_bool).unwrap_or_default()
}

fn integer(node: &Node, key: &str) -> Option<u32> {
    node.get(key)?.as_integer()?.try_into().ok()
}

fn character(node: &Node, key: &str) -> Option<u8> {
    if let [byte] = node.text_of(key)?.as_bytes() { Some(*byte) } else { None }
}

fn file_type(node: &Node, key: &str) -> FileType {
    node.text_of(key).and_then(FileType::named).unwrap_or_default()
}

fn quoting(node: &Node, key: &str) -> Quoting {
    match node.text_of(key) {
        Some("none") => Quoting::None,
        Some("single") => Quoting::Single,
        _ => Quoting::Double,
    }
}

fn input_format(node: &Node) -> InputFormat {
    let default = InputFormat::default();
    InputFormat {
        file_type: file_type(node, "file_type_in"),
        json_records: node.text_of("json_records").map(str::to_owned),
        records: (node.get("records").iter().flat_map(|paths| paths.children()))
            .filter_map(|path| Some(path.as_str()?.to_owned()))
            .collect(),
        header_line: integer(node, "csv_header_line").unwrap_or(default.header_line),
        delimiter: character(node, "csv_delimiter_in").unwrap_or(default.delimiter),
        decimal_mark: character(node, "csv_decimal_separator_in").map_or(default.decimal_mark, DecimalMark),
        quote: quoting(node, "csv_text_quote_in").quote().bytes().next(),
        encoding: node.text_of("csv_input_encoding").and_then(encoding::named).unwrap_or(default.encoding),
    }
}

fn output_format(node: &Node) -> OutputFormat {
    let default = OutputFormat::default();
    OutputFormat {
        file_type: file_type(node, "file_type_out"),
        delimiter: character(node, "csv_delimiter_out").unwrap_or(default.delimiter),
        decimal_mark: character(node, "csv_decimal_separator_out").map_or(default.decimal_mark, DecimalMark),
        quoting: quoting(node, "csv_text_quote_out"),
        quote_token: node
            .text_of("csv_text_quote_out")
            .map_or("", |_| quoting(node, "csv_text_quote_out").quote()),
        encoding: node.text_of("csv_output_encoding").and_then(encoding::named).unwrap_or(default.encoding),
    }
}

fn xlsx_sheet(node: &Node) -> XlsxSheet {
    XlsxSheet {
        name: text(node, "name"),
        header_row: integer(node, "header_row").unwrap_or_default(),
        output_suffix: text(node, "output_suffix"),
    }
}

fn zip_input(node: &Node) -> ZipInput {
    ZipInput {
        entry_pattern: node.text_of("entry_pattern").unwrap_or(".csv").to_owned(),
        path_separator: (node.text_of("dir_mode") == Some("keep_path"))
            .then(|| node.text_of("path_separator").unwrap_or("_").to_owned()),
    }
}

fn below(path: &[String], segment: impl ToString) -> Vec<String> {
    path.iter().cloned().chain([segment.to_string()]).collect()
}

impl<'a> Reader<'a, '_> {
    pub fn template(&mut self, node: &'a Node, shared_maps: &IndexMap<String, MapSource>) -> Template {
        let path = &[TEMPLATES.to_owned(), node.name().to_owned()];
        let mut template = Template {
            id: node.name().to_owned(),
            extends: None,
            built_in: None,
            kinds: Arc::default(),
            description: text(node, "description"),
            data_dir: text(node, "data_dir"),
            output_dir: node.text_of("output_dir").map(str::to_owned),
            file_pattern_in: text(node, "file_pattern_in"),
            file_pattern_out: text(node, "file_pattern_out"),
            input: input_format(node),
            date_order: node.text_of("date_order").and_then(Order::from_name),
            output: output_format(node),
            maps: shared_maps.clone().into_iter().chain(maps(node)).collect(),
            date_filter_from_filename: flag(node, "date_filter_from_filename"),
            combined_output: flag(node, "combined_output"),
            xlsx_sheet: node.get("xlsx_sheet").map(xlsx_sheet),
            zip_input: node.get("zip_input").map(zip_input),
            columns: (node.entries_of("columns").iter())
                .map(|alias| (alias.name().to_owned(), self.alias(alias, &below(path, "columns"))))
                .collect(),
            layout: Layout {
                header_when: self.optional(node, path, "header_when"),
                footer_when: self.optional(node, path, "footer_when"),
                continuation_when: self.optional(node, path, "continuation_when"),
            },
            pre_passes: (blocks(node).into_iter())
                .map(|(name, block)| self.pre_pass(name, block, &below(path, "pre_pass")))
                .collect(),
            groups: (node.entries_of("groups").iter())
                .map(|group| self.group(group, &below(path, "groups")))
                .collect(),
            variables: self.formulas(node.entries_of("input_schema"), &below(path, "input_schema")),
            rules: (node.get("row_rules").iter().flat_map(|rules| rules.elements()).enumerate())
                .map(|(index, rule)| self.rule(rule, &below(&below(path, "row_rules"), index)))
                .collect(),
            row_rules_debug_missing: flag(node, "row_rules_debug_missing"),
            accepts_unmatched: node.get("row_rules_debug_missing").and_then(Node::as_bool) == Some(false),
            target: node.text_of("target").and_then(Target::from_name),
            number_format: node.text_of("number_format").and_then(NumberFormat::from_name),
            account: text(node, "account"),
            account_currency: text(node, "account_currency"),
            guesses: (node.get("guesses").iter().flat_map(|guesses| guesses.elements()))
                .filter_map(|guess| Some(guess.as_str()?.to_owned()))
                .collect(),
            output_schema: texts(node.entries_of("output_schema")).collect(),
        };
        group_order::apply(&mut template);
        kinds::apply(&mut template, node, self.findings);
        target::apply(&mut template, node, self.findings);
        template
    }

    fn formula(&mut self, node: Option<&'a Node>, path: Vec<String>) -> Formula {
        let source = match self.candidate {
            Some((at, source)) if at == path => source,
            _ => node.and_then(Node::as_str).unwrap_or_default(),
        };
        let (expression, errors) = self.parsed.entry(source).or_insert_with(|| parse(source));
        errors.iter().for_each(|error| self.findings.push(in_expression(error, &path)));
        let expression = expression.clone().unwrap_or_else(|| {
            self.broken.push(source);
            Arc::new(Expression::parse("").expect("the empty expression is valid"))
        });
        Formula { path, expression }
    }

    fn required(&mut self, parent: &'a Node, path: &[String], key: &str) -> Formula {
        self.formula(parent.get(key), below(path, key))
    }

    fn optional(&mut self, parent: &'a Node, path: &[String], key: &str) -> Option<Formula> {
        parent.get(key).map(|_| self.required(parent, path, key))
    }

    fn formulas(&mut self, entries: &'a [Node], path: &[String]) -> Formulas {
        (entries.iter())
            .map(|entry| (entry.name().to_owned(), self.formula(Some(entry), below(path, entry.name()))))
            .collect()
    }

    fn pre_pass(&mut self, name: Option<&str>, node: &'a Node, parent: &[String]) -> PrePass {
        let path = &name.map_or_else(|| parent.to_vec(), |name| below(parent, name));
        let (when, key) = (self.required(node, path, "when"), self.required(node, path, "key"));
        let mut fields = Vec::new();
        for (list, keep) in FIELD_LISTS {
            let formulas = self.formulas(node.entries_of(list), &below(path, list));
            fields.extend(formulas.into_iter().map(|(name, formula)| PrePassField { name, keep, formula }));
        }
        PrePass { name: name.unwrap_or(DEFAULT_PRE_PASS).to_owned(), when, key, fields }
    }

    fn group(&mut self, node: &'a Node, parent: &[String]) -> Group {
        let (block, path) = (self.pre_pass(Some(node.name()), node, parent), &below(parent, node.name()));
        for field in block.fields.iter().filter(|field| GROUP_FIELDS.iter().any(|(it, _)| *it == field.name))
        {
            let message = format!("every group has a field {} already", quoted(&field.name));
            let error =
                Diagnostic::error(Code::ConfigConflict, message).with_hint("rename or remove this one");
            self.findings.push(error.at_path(&field.formula.path));
        }
        for (key, other) in [("within", "time"), ("time", "lead")] {
            if node.get(key).is_some() && node.get(other).is_none() {
                let message = format!("a group's `{key}` needs `{other}`");
                let error = Diagnostic::error(Code::ConfigConflict, message)
                    .with_hint(format!("add `{other}`, or remove `{key}`"));
                self.findings.push(error.at_path(below(path, key)));
            }
        }
        Group {
            block,
            time: self.optional(node, path, "time"),
            within: integer(node, "within"),
            lead: self.optional(node, path, "lead"),
            previous: self.formulas(node.entries_of("previous"), &below(path, "previous")),
            cash: self.optional(node, path, "cash"),
            newest_first: flag(node, "newest_first"),
        }
    }

    fn rule(&mut self, node: &'a Node, path: &[String]) -> Rule {
        if node.get("rows").is_some() && node.get("skip").is_some() {
            let error =
                Diagnostic::error(Code::ConfigConflict, "a rule cannot both skip a record and write rows");
            self.findings.push(error.with_hint("remove `skip` or `rows`").at_path(below(path, "skip")));
        }
        if node.get("merge_into").is_some() && node.get("rows").or(node.get("skip")).is_some() {
            let error = Diagnostic::error(Code::ConfigConflict, "a rule that merges has no `rows` or `skip`")
                .with_hint("let a later rule write the group's lead");
            self.findings.push(error.at_path(below(path, "merge_into")));
        }
        Rule {
            when: self.required(node, path, "when"),
            rows: (node.get("rows").iter().flat_map(|rows| rows.elements()).enumerate())
                .map(|(index, row)| self.formulas(row.entries(), &below(&below(path, "rows"), index)))
                .collect(),
            skip_reason: node.text_of("skip").map(str::to_owned),
            warn: self.optional(node, path, "warn"),
            merge_into: node.text_of("merge_into").map(str::to_owned),
            kind: None,
        }
    }

    fn alias(&mut self, node: &Node, parent: &[String]) -> ColumnAlias {
        let mut sources = Vec::new();
        self.sources(node, &below(parent, node.name()), &mut sources);
        if sources.is_empty() {
            sources.push(ColumnSource::Name(node.name().to_owned()));
        }
        let formats =
            node.get("date_format").into_iter().flat_map(|one| [one].into_iter().chain(one.elements()));
        let date_formats = formats.filter_map(Node::as_str).map(Format::new).collect();
        let kind = node.text_of("type").and_then(ColumnType::from_name).unwrap_or_default();
        ColumnAlias { sources, optional: flag(node, "optional"), kind, date_formats }
    }

    fn sources(&mut self, node: &Node, path: &[String], sources: &mut Vec<ColumnSource>) {
        match &node.value {
            Value::Text(pattern) if node.name() == "pattern" && path.len() > 4 => {
                match RegexBuilder::new(pattern).case_insensitive(true).build() {
                    Ok(pattern) => sources.push(ColumnSource::Pattern(pattern)),
                    Err(error) => {
                        let error = error.to_string();
                        let reason =
                            error.lines().next_back().unwrap_or_default().trim_start_matches("error: ");
                        let message = format!("invalid regex pattern {}: {reason}", quoted(pattern));
                        let hint = r"to match a character such as ( itself, write \\( in the config";
                        self.findings.push(
                            Diagnostic::error(Code::ConfigInvalidValue, message)
                                .with_hint(hint)
                                .at_path(path),
                        );
                    }
                }
            }
            Value::Text(header) => sources.push(ColumnSource::Name(header.clone())),
            Value::Number(_) => {
                sources.extend(node.as_integer().and_then(|n| n.try_into().ok()).map(ColumnSource::Position));
            }
            _ => {
                for (index, child) in node.children().iter().enumerate() {
                    if node.is_array() || matches!(child.name(), "from" | "pattern") {
                        self.sources(child, &below(path, child.segment(index)), sources);
                    }
                }
            }
        }
    }
}
