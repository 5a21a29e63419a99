//! A built-in function's entry.

use bxp_engine::expression::catalog::{Builtin, Needs, ParamKind};
use schemars::JsonSchema;
use serde::Serialize;

const UNBOUNDED: usize = 255;

#[derive(Serialize, JsonSchema)]
pub struct Function {
    name: &'static str,
    signature: &'static str,
    description: &'static str,
    example: &'static str,
    /// What it reads beyond its arguments: none, fields, source or prepass.
    needs: &'static str,
    args: Vec<Argument>,
    min_args: usize,
    /// 255 is no bound.
    max_args: usize,
    /// Expressions and their results.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    examples: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Argument {
    name: &'static str,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<i64>,
}

impl Function {
    pub fn of(builtin: &Builtin) -> Self {
        let (min_args, max_args) = builtin.arity.bounds();
        Self {
            name: builtin.name,
            signature: builtin.signature,
            description: builtin.summary,
            example: builtin.examples.first().map_or("", |(source, _)| source),
            needs: match builtin.needs {
                Needs::Nothing | Needs::Chance => "none",
                Needs::Fields => "fields",
                Needs::Source => "source",
                Needs::PrePass => "prepass",
            },
            args: builtin.params.iter().map(|&(name, kind)| Argument::of(name, kind)).collect(),
            min_args,
            max_args: max_args.unwrap_or(UNBOUNDED),
            examples: Vec::new(),
        }
    }

    pub fn with_examples(builtin: &Builtin) -> Self {
        let examples = builtin.examples.iter().map(|(source, result)| format!("{source} gives '{result}'"));
        Self { examples: examples.collect(), ..Self::of(builtin) }
    }
}

impl Argument {
    fn of(name: &'static str, kind: ParamKind) -> Self {
        use ParamKind::*;
        let (min, max) = if let Bounded(min, max) = kind { (Some(min), Some(max)) } else { (None, None) };
        let kind = match kind {
            Any => "expr",
            Text | Date | Zone | ZoneOrOffset | Pattern | Choice(_) => "string",
            Number => "number",
            Integer => "finite_number",
            Bounded(..) => "integer_in_range",
            Position => "positive_integer",
            DateFormat => "date_format",
            MapName => "map_name",
            TableName => "pre_pass_name",
            TableField => "literal_string",
        };
        Self { name, kind, min, max }
    }
}
