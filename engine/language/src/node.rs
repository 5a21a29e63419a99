//! A bound expression, ready to run on records.

use bumpalo::Bump;
use bxp_values::Record;
use bxp_values::diagnostic::Span;
use bxp_values::number::Decimal;

use super::operators::same;
use super::{ErrorKind, Evaluated, Failure, Output, Scope, Scopes, Value, column, stack};

/// A node is written once, as `value`. The other entry points are compiled from it for each kind of
/// node, so a caller that wants text or a number pays for no [`Value`] in between.
/// They leave a failure in the scope, so that their results come back in registers.
trait Evaluate {
    fn value<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, Value<'a>>;

    fn text<'a>(&'a self, scope: &Scope<'a>) -> Option<&'a str> {
        Some(set_aside(self.value(scope), scope)?.to_text(scope.arena))
    }

    fn output<'a>(&'a self, scope: &Scope<'a>, tidies: bool) -> Output<'a> {
        set_aside(self.value(scope), scope)
            .map_or(Output::EMPTY, |value| value.to_output(tidies, scope.arena))
    }

    fn number<'a>(&'a self, scope: &Scope<'a>) -> Decimal {
        set_aside(self.value(scope), scope).map_or(Decimal::ZERO, |value| number_or_failure(value, scope))
    }

    fn truth<'a>(&'a self, scope: &Scope<'a>) -> Option<bool> {
        scope.isolate(|| Some(set_aside(self.value(scope), scope)?.is_truthy())).0
    }
}

#[inline(always)]
fn set_aside<'a, T>(outcome: Evaluated<'a, T>, scope: &Scope<'a>) -> Option<T> {
    outcome.map_err(|failure| scope.failure.set(Some(failure))).ok()
}

#[inline(always)]
pub(super) fn number_or_failure<'a>(value: Value<'a>, scope: &Scope<'a>) -> Decimal {
    set_aside(scope.number(value), scope).unwrap_or(Decimal::ZERO)
}

struct Computed<D, F>(D, F);

impl<D, F> Evaluate for Computed<D, F>
where
    F: for<'a> Fn(&'a D, &Scope<'a>) -> Evaluated<'a, Value<'a>>,
{
    #[inline(always)]
    fn value<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, Value<'a>> {
        (self.1)(&self.0, scope)
    }
}

/// A node whose text can be had more quickly than by printing its value.
struct Printing<D, F, P>(Computed<D, F>, P);

impl<D, F, P> Evaluate for Printing<D, F, P>
where
    F: for<'a> Fn(&'a D, &Scope<'a>) -> Evaluated<'a, Value<'a>>,
    P: for<'a> Fn(&'a D, &Scope<'a>) -> Evaluated<'a, &'a str>,
{
    fn value<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, Value<'a>> {
        self.0.value(scope)
    }

    #[inline(always)]
    fn text<'a>(&'a self, scope: &Scope<'a>) -> Option<&'a str> {
        set_aside((self.1)(&self.0.0, scope), scope)
    }

    fn output<'a>(&'a self, scope: &Scope<'a>, tidies: bool) -> Output<'a> {
        // Whoever does not tidy takes values as they are.
        if tidies { Output::Text(self.text(scope).unwrap_or_default()) } else { self.0.output(scope, false) }
    }
}

#[derive(Clone)]
struct Constant {
    text: String,
    final_text: String,
    /// The value, but for its text.
    shape: Value<'static>,
}

impl Constant {
    #[inline]
    fn get(&self) -> Value<'_> {
        match self.shape {
            Value::Text(_) => Value::Text(&self.text),
            Value::Verbatim(_) => Value::Verbatim(&self.text),
            other => other,
        }
    }
}

impl Evaluate for Constant {
    #[inline]
    fn value<'a>(&'a self, _: &Scope<'a>) -> Evaluated<'a, Value<'a>> {
        Ok(self.get())
    }

    fn text<'a>(&'a self, _: &Scope<'a>) -> Option<&'a str> {
        Some(&self.text)
    }

    fn output<'a>(&'a self, _: &Scope<'a>, tidies: bool) -> Output<'a> {
        Output::Text(if tidies { &self.final_text } else { &self.text })
    }
}

/// Each thread binds its own nodes, so they may keep caches in cells.
pub struct Node {
    evaluate: Box<dyn Evaluate>,
    constant: Option<Constant>,
    /// The field that it reads, if it is just a column that the file has.
    pub(super) field: Option<usize>,
    /// The same, if the column has no type. Such a node is read without a call.
    pub(super) column: Option<usize>,
    /// Where the scope remembers its value, if it is a variable or a typed column. Only the first reading is a call.
    pub(super) slot: Option<usize>,
    pub(super) span: Span,
    /// How many levels of nodes it may call before one checks for room on the stack.
    pub(super) height: usize,
}

impl Node {
    /// A node that runs `compute` on what was settled at bind time, usually the arguments' nodes.
    pub(crate) fn new<D: 'static>(
        settled: D,
        compute: impl for<'a> Fn(&'a D, &Scope<'a>) -> Evaluated<'a, Value<'a>> + 'static,
    ) -> Self {
        Self::of(Computed(settled, compute))
    }

    /// Like [`Self::new`]. `print` gives the value's text, which is never tidied.
    pub(super) fn printing<D: 'static>(
        settled: D,
        compute: impl for<'a> Fn(&'a D, &Scope<'a>) -> Evaluated<'a, Value<'a>> + 'static,
        print: impl for<'a> Fn(&'a D, &Scope<'a>) -> Evaluated<'a, &'a str> + 'static,
    ) -> Self {
        Self::of(Printing(Computed(settled, compute), print))
    }

    fn of(evaluate: impl Evaluate + 'static) -> Self {
        Self {
            evaluate: Box::new(evaluate),
            constant: None,
            field: None,
            column: None,
            slot: None,
            span: Span::default(),
            height: 0,
        }
    }

    /// A node that answers a question, and so deals with any blank in what it examines.
    pub(crate) fn test<D: 'static>(
        settled: D,
        holds: impl for<'a> Fn(&'a D, &Scope<'a>) -> Evaluated<'a, bool> + 'static,
    ) -> Self {
        Self::new(
            settled,
            #[inline(always)]
            move |settled, scope| scope.isolate(|| holds(settled, scope)).0.map(Value::Bool),
        )
    }

    /// A node that tests whether the subject's text is one of the words.
    pub(crate) fn one_of(subject: Self, words: Vec<String>) -> Self {
        Self::test(
            (subject, words),
            #[inline(always)]
            |(subject, words), scope| {
                Ok(scope.finds_in(subject.text(scope)?, |text| words.iter().any(|word| same(word, text))))
            },
        )
    }

    pub fn constant<'a>(value: impl Into<Value<'a>>) -> Self {
        let value = value.into();
        let shape = match value {
            Value::Text(_) | Value::Numeral(_) => Value::Text(""),
            Value::Verbatim(_) => Value::Verbatim(""),
            Value::Number(number) => Value::Number(number),
            Value::Date(date) => Value::Date(date),
            Value::Bool(truth) => Value::Bool(truth),
        };
        let arena = Bump::new();
        let (text, final_text) = (value.to_text(&arena).to_owned(), value.to_final_text(&arena).to_owned());
        let constant = Constant { text, final_text, shape };
        Self { constant: Some(constant.clone()), ..Self::of(constant) }
    }

    /// A node that fails whenever it is reached.
    pub(crate) fn failing(kind: ErrorKind, detail: String) -> Self {
        Self::new(detail, move |detail, scope| Err(scope.fail(kind, detail)))
    }

    /// Computes a node whose inputs are all constant, once. Failures are left for when it is reached.
    pub(super) fn folded(self, scopes: Scopes) -> Self {
        let arena = Bump::new();
        let scope = scopes.scope(Record::EMPTY, &arena);
        // Longer text is left to each record, whose limit covers all of its expressions together.
        scope.text_allowance.set(4096);
        let constant = match scope.isolate(|| self.value(&scope)) {
            (Ok(value), None) => Some(Self::constant(value)),
            _ => None,
        };
        constant.unwrap_or(self)
    }

    /// Places it above operands of that height. Only a deeply nested expression pays for checks.
    pub(super) fn above(mut self, height: usize) -> Self {
        if height < stack::UNCHECKED_LEVELS {
            self.height = height + 1;
            return self;
        }
        let (field, column) = (self.field, self.column);
        Self { field, column, ..Self::new(self, |node, scope| stack::with_room(|| node.value(scope))) }
    }

    /// Its value, if that is the same for every record.
    pub(crate) fn as_constant(&self) -> Option<Value<'_>> {
        self.constant.as_ref().map(Constant::get)
    }

    pub(crate) fn constant_text(&self) -> Option<&str> {
        self.constant.as_ref().map(|constant| constant.text.as_str())
    }

    #[inline(always)]
    pub fn value<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, Value<'a>> {
        if let Some(index) = self.column {
            return Ok(column::value(index, scope));
        }
        if let Some(value) = self.remembered(scope) {
            return Ok(*value);
        }
        self.evaluate.value(scope).map_err(|failure| scope.locate(failure, self.span))
    }

    #[inline(always)]
    fn remembered<'a>(&self, scope: &Scope<'a>) -> Option<&'a Value<'a>> {
        match scope.variables.get(self.slot?)?.get()? {
            (Ok(value), None) => Some(value),
            _ => None,
        }
    }

    #[cold]
    fn failure<'a>(&self, scope: &Scope<'a>) -> &'a Failure<'a> {
        scope.locate(scope.failure.take().expect("a node without a result leaves its failure"), self.span)
    }

    /// A number or boolean is converted.
    #[inline(always)]
    pub fn text<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, &'a str> {
        if let Some(index) = self.column {
            return Ok(column::text(index, scope));
        }
        self.evaluate.text(scope).ok_or_else(|| self.failure(scope))
    }

    /// As the result of a whole expression. If it `tidies`, text that is a number loses its trailing zeros.
    #[inline(always)]
    pub fn output<'a>(&'a self, scope: &Scope<'a>, tidies: bool) -> Evaluated<'a, Output<'a>> {
        if let Some(index) = self.column {
            return Ok(Value::Text(column::text(index, scope)).to_output(tidies, scope.arena));
        }
        let output = self.evaluate.output(scope, tidies);
        if scope.failure.get().is_none() { Ok(output) } else { Err(self.failure(scope)) }
    }

    #[inline(always)]
    pub fn final_text<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, &'a str> {
        Ok(self.output(scope, true)?.to_text(scope.arena))
    }

    #[inline(always)]
    fn number_or_failure<'a>(&'a self, scope: &Scope<'a>) -> Decimal {
        if let Some(index) = self.column {
            return column::number(index, scope);
        }
        match self.constant.as_ref().map(|constant| &constant.shape).or_else(|| self.remembered(scope)) {
            Some(Value::Number(number)) => *number,
            _ => self.evaluate.number(scope),
        }
    }

    /// As an operand of arithmetic.
    #[inline(always)]
    pub fn operand<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, Decimal> {
        let number = self.number_or_failure(scope);
        if scope.failure.get().is_none() { Ok(number) } else { Err(self.failure(scope)) }
    }

    /// As a function's numeric argument, for which text that is out of range is no number.
    #[inline(always)]
    pub(crate) fn number<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, Decimal> {
        let number = self.number_or_failure(scope);
        if scope.failure.get().is_none() { Ok(number) } else { Err(self.argument_failure(scope)) }
    }

    #[cold]
    fn argument_failure<'a>(&self, scope: &Scope<'a>) -> &'a Failure<'a> {
        let failure = scope.failure.take().expect("a node without a result leaves its failure");
        if failure.kind == ErrorKind::NumberOutOfRange && failure.span.is_empty() {
            scope.arena.alloc(Failure { kind: ErrorKind::NotANumber, span: self.span, ..*failure })
        } else {
            scope.locate(failure, self.span)
        }
    }

    /// A numeric argument, cut toward zero and held within `i64`.
    #[inline]
    pub(crate) fn integer<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, i64> {
        Ok(self.number(scope)?.to_integer())
    }

    /// A position from 1, as an index from 0. `None` below 1.
    #[inline]
    pub(crate) fn index<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, Option<usize>> {
        Ok(usize::try_from(self.integer(scope)?).ok().and_then(|position| position.checked_sub(1)))
    }

    /// As a condition, which deals with any blank in it.
    #[inline]
    pub fn truth<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, bool> {
        self.evaluate.truth(scope).ok_or_else(|| self.failure(scope))
    }
}
