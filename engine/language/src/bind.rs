//! Settles column indexes, constants, patterns and maps once, before the first record.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use bumpalo::Bump;
use bxp_values::Record;
use bxp_values::diagnostic::Span;
use bxp_values::map::Maps;
use bxp_values::number::DecimalMark;

use super::catalog::{Arguments, Needs};
use super::column::column;
use super::syntax::{Call, Expr, ExprKind, Expression};
use super::{CallValue, ErrorKind, Failure, Node, Scope, operators, stack};
use crate::table::Table;
use crate::{Columns, Formula, Formulas};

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
    /// The value of `'''`.
    pub output_quote: &'static str,
    pub maps: Maps,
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
            output_quote: "",
            maps: Maps::default(),
            tables: Vec::new(),
            default_table: None,
            file_stem: String::new(),
            sheet_name: String::new(),
            preamble: String::new(),
            clock: Clock::default(),
        }
    }
}

/// Binds the expressions that will share a [`Scope`].
pub struct Binder<'a> {
    environment: &'a Environment,
    columns: &'a Columns,
    definitions: &'a Formulas,
    /// Each variable bound so far, with its slot in the scope.
    variables: HashMap<&'a str, (usize, Rc<Node>)>,
    traced: bool,
}

/// The expression that is being bound.
#[derive(Clone, Copy)]
struct Site<'a> {
    source: &'a str,
    path: &'a [String],
}

/// Makes the scope for each record, once binding is over.
#[derive(Clone, Copy)]
pub struct Scopes {
    decimal_mark: DecimalMark,
    variables: usize,
}

impl Scopes {
    #[inline]
    pub fn scope<'a>(&self, record: Record<'a>, arena: &'a Bump) -> Scope<'a> {
        Scope::new(record, arena, self.decimal_mark, self.variables)
    }
}

impl<'a> Binder<'a> {
    /// `definitions` must hold no cycle.
    pub fn new(environment: &'a Environment, columns: &'a Columns, definitions: &'a Formulas) -> Self {
        Self { environment, columns, definitions, variables: HashMap::new(), traced: false }
    }

    pub fn finish(self) -> Scopes {
        Scopes { decimal_mark: self.environment.decimal_mark, variables: self.variables.len() }
    }

    pub fn formula(&mut self, formula: &Formula) -> Node {
        self.bind(&formula.expression.root, Site { source: &formula.expression.source, path: &formula.path })
    }

    /// Like [`Self::formula`], and each call reports its value to a [tracing](Scope::tracing) scope.
    pub fn traced(&mut self, expression: &Expression, path: &[String]) -> Node {
        let outer = std::mem::replace(&mut self.traced, true);
        let node = self.bind(&expression.root, Site { source: &expression.source, path });
        self.traced = outer;
        node
    }

    /// A node that computes the variable at most once for each record.
    pub fn variable(&mut self, name: &str, span: Span) -> Node {
        let Some((name, formula)) = self.definitions.get_key_value(name) else {
            return Node::failing(ErrorKind::UnexpectedChar, format!("there is no variable {name}"));
        };
        if !self.variables.contains_key(name.as_str()) {
            // Its calls lie in another source text, so they are not part of this trace.
            let outer = std::mem::replace(&mut self.traced, false);
            let definition = Rc::new(self.formula(formula));
            self.traced = outer;
            self.variables.insert(name, (self.variables.len(), definition));
        }
        let (slot, definition) = self.variables[name.as_str()].clone();
        if let Some(value) = definition.as_constant() {
            return Node::constant(value);
        }
        let (column, height) = (definition.column, definition.height);
        let mut node = Node::new(definition, move |definition, scope| {
            let &(outcome, blank) = scope.variables[slot].get().unwrap_or_else(|| {
                let remembered = &*scope.arena.alloc(scope.isolate(|| definition.value(scope)));
                scope.variables[slot].set(Some(remembered));
                remembered
            });
            scope.pass_on(blank);
            outcome.map_err(|failure| {
                if span.is_empty() { failure } else { scope.arena.alloc(Failure { span, ..*failure }) }
            })
        });
        node.column = column;
        node.above(height)
    }

    fn bind(&mut self, expr: &Expr, site: Site<'_>) -> Node {
        stack::with_room(|| self.bind_here(expr, site))
    }

    fn bind_here(&mut self, expr: &Expr, site: Site<'_>) -> Node {
        let mark = self.environment.decimal_mark;
        let (mut constant, mut height) = (true, 0);
        let mut operand = |expr: &Expr| {
            let node = self.bind(expr, site);
            constant &= node.as_constant().is_some();
            height = height.max(node.height);
            node
        };
        let mut node = match &expr.kind {
            ExprKind::Parenthesized(inner) => return self.bind(inner, site),
            ExprKind::Negate(inner) => operators::negate(operand(inner)),
            ExprKind::Not(inner) => operators::not(operand(inner)),
            ExprKind::Arithmetic(first, rest) => operators::arithmetic(
                operand(first),
                rest.iter().map(|(operator, expr)| (*operator, operand(expr))).collect(),
            ),
            ExprKind::Concat(parts) => {
                operators::concat(parts.iter().map(operand).collect(), parts[0].literal() == Some(""))
            }
            ExprKind::Compare(comparison, sides) => {
                operators::compare(*comparison, sides.each_ref().map(operand), mark)
            }
            ExprKind::Logic(logic, sides) => operators::logic(*logic, sides.iter().map(operand).collect()),
            ExprKind::Call(call) => {
                let nodes = call.args.iter().map(operand).collect();
                constant &= call.builtin.needs == Needs::Nothing && !self.traced;
                self.call(call, nodes, expr.span, site)
            }
            leaf => {
                constant = false;
                self.leaf(leaf, expr.span)
            }
        };
        if constant {
            node = node.folded(mark);
        }
        let height = height.max(node.height);
        node = node.above(height);
        node.span = expr.span;
        node
    }

    fn leaf(&mut self, leaf: &ExprKind, span: Span) -> Node {
        match leaf {
            ExprKind::Text(text) => Node::constant(text.as_str()),
            ExprKind::OutputQuote => Node::constant(self.environment.output_quote),
            ExprKind::Number(number) => Node::constant(*number),
            ExprKind::Variable(name) => self.variable(name, span),
            ExprKind::Column(name) => match self.columns.index(name) {
                Some(index) => column(index),
                None => Node::constant(""),
            },
            _ => unreachable!("operators and calls are bound with their operands"),
        }
    }

    fn call(&self, call: &Call, nodes: Vec<Node>, span: Span, site: Site<'_>) -> Node {
        let mut hasher = DefaultHasher::new();
        if call.builtin.needs == Needs::Chance {
            (self.environment.clock.seed, &self.environment.file_stem, site.path, span).hash(&mut hasher);
        }
        let arguments =
            Arguments { nodes, environment: self.environment, columns: self.columns, seed: hasher.finish() };
        let node = (call.builtin.bind)(arguments);
        if !self.traced {
            return node;
        }
        Node::new((node, site.source[call.name.range()].to_owned()), move |(node, name), scope| {
            let value = node.value(scope)?;
            if let Some(calls) = scope.calls {
                let value = value.to_text(scope.arena).to_owned();
                calls.borrow_mut().push(CallValue { name: name.clone(), span, value });
            }
            Ok(value)
        })
    }
}
