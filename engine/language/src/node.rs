//! A bound expression, ready to run on a chunk of records.

use bumpalo::Bump;
use bxp_values::Record;
use bxp_values::diagnostic::Span;

use crate::argument::Argument;
use crate::results::{Compiled, Compute, NO_VALUES, Results};
use crate::{Chunk, ErrorKind, Evaluated, Failure, Failures, Scope, Scopes, Selection, Value, stack};

/// A function of one record, which runs once its arguments are known for all the wanted ones.
struct Function<A, F>(A, F);

impl<A: Argument, F> Compute for Function<A, F>
where
    F: for<'a> Fn(A::Item<'a>, Scope<'a>) -> Evaluated<'a, Value<'a>> + 'static,
{
    #[inline(always)]
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let Self(arguments, function) = self;
        let mut known = arguments.room();
        let failures = arguments.evaluate(chunk, wanted, &mut known);
        let own = out.put_each(
            chunk,
            wanted - failures.records,
            #[inline(always)]
            |scope| function(arguments.get(&known, scope.place), scope),
        );
        failures.and(own, chunk.arena)
    }
}

/// What answers a question, and so deals with any blank in what it examines.
pub trait Test: 'static {
    /// The records for which it holds, and those on which it fails.
    fn test<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection) -> (Selection, Failures<'a>);
}

impl<A: Argument, F> Test for Function<A, F>
where
    F: for<'a> Fn(A::Item<'a>, Scope<'a>) -> Evaluated<'a, bool> + 'static,
{
    fn test<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection) -> (Selection, Failures<'a>) {
        let Self(arguments, holds) = self;
        let (mut known, mut holding) = (arguments.room(), Selection::NONE);
        let failures = arguments.evaluate(chunk, wanted, &mut known);
        let own = holding.put_each(chunk, wanted - failures.records, |scope| {
            holds(arguments.get(&known, scope.place), scope).map(Value::Bool)
        });
        (holding, failures.and(own, chunk.arena))
    }
}

impl Compute for Box<dyn Test> {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let ((holding, failures), _) = chunk.isolate(|| self.test(chunk, wanted));
        failures.and(out.put_truths(chunk, wanted - failures.records, holding), chunk.arena)
    }
}

#[derive(Clone)]
struct Constant {
    text: String,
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

impl Compute for Constant {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let value = self.get();
        let left = out.put_easy(wanted, |_| Some(value));
        out.put_each(chunk, left, |_| Ok(value))
    }
}

/// Each thread binds its own nodes, so they may keep caches in cells.
pub struct Node {
    code: Box<dyn Compiled>,
    constant: Option<Constant>,
    /// The field that it reads, if it is just a column that the file has.
    pub(super) field: Option<usize>,
    /// The same, if the column has no type.
    pub(super) column: Option<usize>,
    pub(super) span: Span,
}

impl Node {
    /// A node that runs `function` on each record for which none of the arguments fails.
    pub(crate) fn new<A: Argument>(
        arguments: A,
        function: impl for<'a> Fn(A::Item<'a>, Scope<'a>) -> Evaluated<'a, Value<'a>> + 'static,
    ) -> Self {
        Self::of(Function(arguments, function))
    }

    /// Like [`Self::new`], for a [`Test`].
    pub(crate) fn test<A: Argument>(
        arguments: A,
        holds: impl for<'a> Fn(A::Item<'a>, Scope<'a>) -> Evaluated<'a, bool> + 'static,
    ) -> Self {
        Self::of_test(Function(arguments, holds))
    }

    /// For what decides itself which of its operands are evaluated, and on which records.
    pub(crate) fn of(code: impl Compute) -> Self {
        Self { code: Box::new(code), constant: None, field: None, column: None, span: Span::default() }
    }

    pub(crate) fn of_test(test: impl Test) -> Self {
        Self::of(Box::new(test) as Box<dyn Test>)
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
        let constant = Constant { text: value.to_text(&Bump::new()).to_owned(), shape };
        Self { constant: Some(constant.clone()), ..Self::of(constant) }
    }

    /// A node that fails whenever it is reached.
    pub(crate) fn failing(kind: ErrorKind, detail: String) -> Self {
        Self::new((), move |(), scope| Err(scope.fail(kind, &detail)))
    }

    /// Computes a node whose inputs are all constant, once. Failures are left for when it is reached.
    pub(super) fn folded(self, scopes: Scopes) -> Self {
        let arena = Bump::new();
        let scope = scopes.lone(Record::EMPTY, &arena).scope(0);
        // Longer text is left to each record, whose limit covers all of its expressions together.
        scope.text_allowance.set(4096);
        let constant = match self.value(scope) {
            (Ok(value), None) => Some(Self::constant(value)),
            _ => None,
        };
        constant.unwrap_or(self)
    }

    /// Its value, if that is the same for every record.
    pub fn as_constant(&self) -> Option<Value<'_>> {
        self.constant.as_ref().map(Constant::get)
    }

    pub(crate) fn constant_text(&self) -> Option<&str> {
        self.constant.as_ref().map(|constant| constant.text.as_str())
    }

    /// Puts a result in `out` for each wanted record that does not fail.
    #[inline]
    pub fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let locate =
            |failure: Failure<'a>| failure.span.is_empty().then_some(Failure { span: self.span, ..failure });
        self.unlocated(chunk, wanted, out).amended(chunk.arena, locate)
    }

    /// The same, but a failure of this node itself is not yet given its place.
    #[inline(never)]
    pub(crate) fn unlocated<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        if wanted.is_empty() {
            Failures::NONE
        } else {
            stack::with_room(|| out.ask(&*self.code, chunk, wanted))
        }
    }

    /// As a condition: the wanted records for which it holds.
    #[inline]
    pub fn holds<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection) -> (Selection, Failures<'a>) {
        let mut holding = Selection::NONE;
        let failures = self.evaluate(chunk, wanted, &mut holding);
        (holding - failures.records, failures)
    }

    /// On one record, with the failure behind any blank in the value.
    pub fn value<'a>(&'a self, scope: Scope<'a>) -> (Evaluated<'a, Value<'a>>, Option<&'a Failure<'a>>) {
        let (Scope { chunk, place }, mut values) = (scope, NO_VALUES);
        let (failures, blanks) = chunk.isolate(|| self.evaluate(chunk, Selection::only(place), &mut values));
        (failures.get(place).map_or(Ok(values[place]), Err), blanks.get(place))
    }
}
