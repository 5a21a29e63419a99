//! Settles column indexes, constants, patterns and maps once, before the first record.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use bxp_values::date::Order;
use bxp_values::diagnostic::Span;
use bxp_values::map::Maps;
use bxp_values::number::DecimalMark;

use super::argument::AsValue;
use super::catalog::{Arguments, Needs, ParamKind};
use super::syntax::{Call, Comparison, Expr, ExprKind, Expression};
use super::typed_column::typed_column;
use super::usage::{Usage, tests_for_blank, writes_point};
use super::{CallValue, ErrorKind, MissingColumn, Node, Scopes, Value, column, operators, stack};
use crate::shared::Reader;
use crate::table::Table;
use crate::{Columns, Formula, Formulas, Kinds};

/// A run's time and randomness. Keeping it lets a row be replayed with the same result.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub now: jiff::Timestamp,
    pub seed: u64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { now: jiff::Timestamp::now(), seed: fastrand::u64(..) }
    }
}

/// All that an expression sees beside the record and its header.
#[derive(Clone, Debug)]
pub struct Environment {
    pub decimal_mark: DecimalMark,
    /// How the file writes dates such as `03/06/2024`. It wins over what a call or a column says.
    pub date_order: Option<Order>,
    /// Whether a space that is searched for also finds a no-break space.
    pub matches_any_space: bool,
    /// Whether the file has sections, in each of which some columns are missing as a matter of course.
    pub has_sections: bool,
    /// The value of `'''`.
    pub output_quote: &'static str,
    pub maps: Maps,
    pub kinds: Arc<Kinds>,
    pub tables: Vec<Arc<Table>>,
    /// The table that a two-argument `LOOKUP` reads.
    pub default_table: Option<String>,
    pub file_stem: String,
    pub sheet_name: String,
    /// The text above the header.
    pub preamble: String,
    pub clock: Clock,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            decimal_mark: DecimalMark::POINT,
            date_order: None,
            matches_any_space: false,
            has_sections: false,
            output_quote: "",
            maps: Maps::default(),
            kinds: Arc::default(),
            tables: Vec::new(),
            default_table: None,
            file_stem: String::new(),
            sheet_name: String::new(),
            preamble: String::new(),
            clock: Clock::default(),
        }
    }
}

/// Binds the expressions that will share a [`Chunk`](crate::Chunk).
pub struct Binder<'a> {
    environment: &'a Environment,
    columns: &'a Columns,
    definitions: &'a Formulas,
    /// What is computed at most once for each record, with its slot in the chunk.
    shared: HashMap<Shared<'a>, (usize, Rc<Node>)>,
    traced: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Shared<'a> {
    Variable(&'a str, Usage),
    TypedColumn(String),
    /// The column with this index, which has no type.
    Column(usize),
    /// The same, as a number.
    Number(usize),
}

/// The expression that is being bound.
#[derive(Clone, Copy)]
struct Site<'a> {
    expression: &'a Expression,
    path: &'a [String],
    usage: Usage,
}

impl<'a> Binder<'a> {
    /// `definitions` must hold no cycle.
    pub fn new(environment: &'a Environment, columns: &'a Columns, definitions: &'a Formulas) -> Self {
        Self { environment, columns, definitions, shared: HashMap::new(), traced: false }
    }

    pub fn finish(self) -> Scopes {
        self.scopes(self.shared.len())
    }

    fn scopes(&self, shared: usize) -> Scopes {
        let Environment { decimal_mark, matches_any_space, .. } = *self.environment;
        Scopes { decimal_mark, matches_any_space, shared }
    }

    pub fn formula(&mut self, formula: &Formula) -> Node {
        self.whole(&formula.expression, &formula.path, Usage::default())
    }

    fn whole(&mut self, expression: &Expression, path: &[String], usage: Usage) -> Node {
        self.bind(&expression.root, Site { expression, path, usage })
    }

    /// A part of a formula, to stand for the same text in others too. `None` if its place matters: random digits
    /// depend on it, and a missing column is reported there.
    pub(super) fn common_part(&mut self, formula: &Formula, part: &Expr) -> Option<Node> {
        let depends_on_place = part.parts().any(|part| match &part.kind {
            ExprKind::Column(name) => self.columns.index(name).is_none(),
            ExprKind::Call(call) => call.builtin.needs == Needs::Chance,
            _ => false,
        });
        let site = Site { expression: &formula.expression, path: &formula.path, usage: Usage::default() };
        (!depends_on_place).then(|| self.bind(part, site))
    }

    pub(super) fn decimal_mark(&self) -> DecimalMark {
        self.environment.decimal_mark
    }

    /// Like [`Self::formula`], and each call reports its value to a [tracing](crate::Chunk::tracing) scope.
    pub fn traced(&mut self, expression: &Expression, path: &[String]) -> Node {
        let outer = std::mem::replace(&mut self.traced, true);
        let node = self.whole(expression, path, Usage::default());
        self.traced = outer;
        node
    }

    /// A node that computes the variable at most once for each record.
    pub fn variable(&mut self, name: &str, span: Span) -> Node {
        self.variable_for(name, span, Usage::default())
    }

    fn variable_for(&mut self, name: &str, span: Span, usage: Usage) -> Node {
        let Some((name, formula)) = self.definitions.get_key_value(name) else {
            return Node::failing(ErrorKind::UnexpectedChar, format!("there is no variable {name}"));
        };
        self.shared(Shared::Variable(name, usage), span, |binder| {
            // Its calls lie in another source text, so they are not part of this trace.
            let outer = std::mem::replace(&mut binder.traced, false);
            let definition = binder.whole(&formula.expression, &formula.path, usage);
            binder.traced = outer;
            definition
        })
    }

    fn shared(&mut self, key: Shared<'a>, span: Span, define: impl FnOnce(&mut Self) -> Node) -> Node {
        let (slot, definition) = self.shared.get(&key).cloned().unwrap_or_else(|| {
            let definition = Rc::new(define(self));
            let slot = self.shared.len();
            self.shared.entry(key).or_insert((slot, definition)).clone()
        });
        if let Some(value) = definition.as_constant() {
            return Node::constant(value);
        }
        let (field, column) = (definition.field, definition.column);
        let mut node = Node::of(Reader { definition, slot, span });
        (node.field, node.column) = (field, column);
        node
    }

    /// For a part whose number is all that matters. If it is a column, its digits are read once for all such parts.
    fn numeric(&mut self, part: Node) -> Node {
        let Some(index) = part.column else { return part };
        let mut node = self.shared(Shared::Number(index), Span::default(), |_| column::for_arithmetic(index));
        node.span = part.span;
        node
    }

    fn bind(&mut self, expr: &Expr, site: Site<'_>) -> Node {
        stack::with_room(|| self.bind_here(expr, site))
    }

    fn bind_here(&mut self, expr: &Expr, site: Site<'_>) -> Node {
        let mark = self.environment.decimal_mark;
        let usages = match &expr.kind {
            ExprKind::Call(call) => self.usages(call, site.usage),
            _ => Vec::new(),
        };
        let mut constant = true;
        let mut part = |binder: &mut Self, expr: &Expr, usage| {
            let node = binder.bind(expr, Site { usage, ..site });
            constant &= node.as_constant().is_some();
            node
        };
        let mut operand = |binder: &mut Self, expr: &Expr| part(binder, expr, Usage::default());
        let mut number = |binder: &mut Self, expr: &Expr| {
            let node = operand(binder, expr);
            binder.numeric(node)
        };
        let mut node = match &expr.kind {
            ExprKind::Parenthesized(inner) => return self.bind(inner, site),
            ExprKind::Negate(inner) => operators::negate(number(self, inner)),
            ExprKind::Not(inner) => operators::not(operand(self, inner)),
            ExprKind::Arithmetic(first, rest) => operators::arithmetic(
                number(self, first),
                rest.iter().map(|(operator, expr)| (*operator, number(self, expr))).collect(),
            ),
            ExprKind::Concat(parts) => operators::concat(
                parts.iter().map(|expr| site.usage.spell(part(self, expr, site.usage))).collect(),
                parts[0].literal() == Some(""),
            ),
            ExprKind::Compare(comparison, sides) => {
                let [left, right] = sides.each_ref().map(|side| operand(self, side));
                let is_with_number = matches!(right.as_constant(), Some(Value::Number(_)));
                let mut nodes = [if is_with_number { self.numeric(left) } else { left }, right];
                // The number 0 equals `''`, but giving a column a type must not make `0.00` an empty cell.
                for (at, other) in [(0, 1), (1, 0)] {
                    if matches!(sides[at].kind, ExprKind::Column(_))
                        && sides[other].literal() == Some("")
                        && matches!(comparison, Comparison::Equal | Comparison::NotEqual)
                        && let Some(index) = nodes[at].field
                    {
                        nodes[at] = self.plain_column(index);
                    }
                }
                operators::compare(*comparison, nodes, mark)
            }
            ExprKind::Logic(logic, sides) => {
                operators::logic(*logic, sides.iter().map(|side| operand(self, side)).collect())
            }
            ExprKind::Call(call) => {
                let nodes =
                    call.args.iter().zip(&usages).map(|(expr, usage)| part(self, expr, *usage)).collect();
                constant &= call.builtin.needs == Needs::Nothing && !self.traced;
                self.call(call, nodes, &usages, expr.span, site)
            }
            leaf => {
                constant = false;
                self.leaf(leaf, expr.span, site)
            }
        };
        if constant {
            node = node.folded(self.scopes(0));
        }
        node.span = expr.span;
        node
    }

    /// That of each argument.
    fn usages(&self, call: &Call, outer: Usage) -> Vec<Usage> {
        let mut usages: Vec<_> = (0..call.args.len()).map(|index| outer.of_argument(call, index)).collect();
        let missing = self.columns.missing();
        let is_missing = |expr: &Expr| matches!(&expr.kind, ExprKind::Column(name) if missing.contains(name));
        match call.builtin.name {
            "MONEY" => usages[0].amount_mark = self.amount_mark(call),
            // Without a missing column it makes no difference, and variables need not be bound twice.
            _ if missing.is_empty() => {}
            "COALESCE" if call.args.iter().all(is_missing) => {}
            "COALESCE" | "ISEMPTY" => usages.iter_mut().for_each(|usage| usage.expects_blank = true),
            _ => {}
        }
        usages
    }

    /// The mark by which a call of `MONEY` reads cells as they are written. `None` where its text has a point
    /// anyway.
    fn amount_mark(&self, call: &Call) -> Option<DecimalMark> {
        let of_file = self.environment.decimal_mark;
        let mark = match call.args.get(1).map(Expr::literal) {
            Some(Some(".")) => DecimalMark::POINT,
            Some(Some(",")) => DecimalMark::COMMA,
            None if of_file == DecimalMark::COMMA && writes_point(&call.args[0], self.definitions) => {
                return None;
            }
            _ => of_file,
        };
        [of_file, mark].contains(&DecimalMark::COMMA).then_some(mark)
    }

    fn leaf(&mut self, leaf: &ExprKind, span: Span, site: Site<'_>) -> Node {
        match leaf {
            ExprKind::Text(text) => Node::constant(text.as_str()),
            ExprKind::OutputQuote => Node::constant(self.environment.output_quote),
            ExprKind::Number(number) => Node::constant(*number),
            ExprKind::Variable(name) => self.variable_for(name, span, site.usage),
            ExprKind::Column(name) => self.column(name, span, site),
            _ => unreachable!("operators and calls are bound with their operands"),
        }
    }

    fn plain_column(&mut self, index: usize) -> Node {
        let mark = self.environment.decimal_mark;
        self.shared(Shared::Column(index), Span::default(), |_| column::column(index, mark))
    }

    fn column(&mut self, name: &str, span: Span, site: Site<'_>) -> Node {
        let Some(index) = self.columns.index(name) else {
            let is_provided_for = !self.columns.missing().contains(name)
                || self.environment.has_sections
                || site.usage.expects_blank
                || tests_for_blank(&site.expression.root, name);
            if is_provided_for {
                return Node::constant("");
            }
            let missing = MissingColumn { name: name.to_owned(), path: site.path.to_vec(), span };
            return Node::of(missing);
        };
        let Some((kind, formats)) = self.columns.type_of(name) else {
            return if site.usage.amount_mark.is_some() {
                column::as_written(index)
            } else {
                self.plain_column(index)
            };
        };
        let environment = self.environment;
        let node = self.shared(Shared::TypedColumn(name.to_owned()), span, |_| {
            typed_column(index, kind, formats, environment)
        });
        let mut node = self.reported(node, || format!("[{name}] as {}", kind.name()), span);
        node.field = Some(index);
        node
    }

    fn call(&mut self, call: &Call, nodes: Vec<Node>, usages: &[Usage], span: Span, site: Site<'_>) -> Node {
        let mut nodes: Vec<_> = (nodes.into_iter().zip(usages).enumerate())
            .map(|(index, (node, usage))| match call.builtin.param_kind(index, usages.len()) {
                ParamKind::Text if call.builtin.name != "MONEY" => usage.spell(node),
                ParamKind::Number | ParamKind::Integer | ParamKind::Bounded(..) | ParamKind::Position => {
                    self.numeric(node)
                }
                _ => node,
            })
            .collect();
        if call.builtin.name == "MONEY" && nodes.len() == 1 && usages[0].amount_mark.is_none() {
            nodes.push(Node::constant("."));
        }
        let mut hasher = DefaultHasher::new();
        if call.builtin.needs == Needs::Chance {
            (self.environment.clock.seed, &self.environment.file_stem, site.path, span).hash(&mut hasher);
        }
        let arguments =
            Arguments { nodes, environment: self.environment, columns: self.columns, seed: hasher.finish() };
        let name = || site.expression.source[call.name.range()].to_owned();
        site.usage.unspell(call, self.reported((call.builtin.bind)(arguments), name, span))
    }

    /// In a trace, the node also reports its value.
    fn reported(&self, node: Node, name: impl FnOnce() -> String, span: Span) -> Node {
        if !self.traced {
            return node;
        }
        let name = name();
        Node::new(AsValue(node), move |value, scope| {
            if let Some(calls) = scope.calls.get() {
                let value = value.to_text(scope.arena).to_owned();
                calls.borrow_mut().push((scope.place, CallValue { name: name.clone(), span, value }));
            }
            Ok(value)
        })
    }
}
