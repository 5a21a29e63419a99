//! How a function takes its arguments. Each is evaluated for a whole chunk, and the function then runs on each record.

use bxp_values::diagnostic::Span;
use bxp_values::number::Decimal;

use crate::results::NO_VALUES;
use crate::{CHUNK, Chunk, Each, ErrorKind, Failure, Failures, Node, Selection, Value};

/// A tuple or a list of arguments is one too. A record on which one fails is left out of the later ones.
pub trait Argument: 'static {
    /// What the function gets for one record.
    type Item<'a>;
    /// The same for a whole chunk.
    type Known<'a>;

    /// A constant fills it beforehand.
    fn room(&self) -> Self::Known<'_>;
    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Self::Known<'a>,
    ) -> Failures<'a>;
    fn get<'a>(&'a self, known: &Self::Known<'a>, place: usize) -> Self::Item<'a>;
}

/// A value of any type.
pub struct AsValue(pub Node);

impl Argument for AsValue {
    type Item<'a> = Value<'a>;
    type Known<'a> = Each<Value<'a>>;

    #[inline(always)]
    fn room(&self) -> Self::Known<'_> {
        NO_VALUES
    }

    #[inline(always)]
    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Self::Known<'a>,
    ) -> Failures<'a> {
        self.0.evaluate(chunk, wanted, known)
    }

    #[inline(always)]
    fn get<'a>(&'a self, known: &Self::Known<'a>, place: usize) -> Value<'a> {
        known[place]
    }
}

pub struct AsText(pub Node);

impl Argument for AsText {
    type Item<'a> = &'a str;
    type Known<'a> = Each<&'a str>;

    #[inline(always)]
    fn room(&self) -> Self::Known<'_> {
        [self.0.constant_text().unwrap_or_default(); CHUNK]
    }

    #[inline(always)]
    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Self::Known<'a>,
    ) -> Failures<'a> {
        if self.0.constant_text().is_some() { Failures::NONE } else { self.0.evaluate(chunk, wanted, known) }
    }

    #[inline(always)]
    fn get<'a>(&'a self, known: &Self::Known<'a>, place: usize) -> &'a str {
        known[place]
    }
}

pub struct AsNumber {
    node: Node,
    /// For a function's numeric argument, text that is out of range is no number.
    is_argument: bool,
}

impl AsNumber {
    pub fn argument(node: Node) -> Self {
        Self { node, is_argument: true }
    }

    /// As arithmetic reads it.
    pub fn operand(node: Node) -> Self {
        Self { node, is_argument: false }
    }

    fn constant(&self) -> Option<Decimal> {
        if let Some(Value::Number(number)) = self.node.as_constant() { Some(number) } else { None }
    }
}

/// For a failure of the argument at `span` itself.
pub fn as_argument_failure(failure: Failure<'_>, span: Span) -> Failure<'_> {
    let kind = if failure.kind == ErrorKind::NumberOutOfRange { ErrorKind::NotANumber } else { failure.kind };
    Failure { kind, span, ..failure }
}

impl Argument for AsNumber {
    type Item<'a> = Decimal;
    type Known<'a> = Each<Decimal>;

    #[inline(always)]
    fn room(&self) -> Each<Decimal> {
        [self.constant().unwrap_or_default(); CHUNK]
    }

    #[inline(always)]
    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Each<Decimal>,
    ) -> Failures<'a> {
        match self {
            _ if self.constant().is_some() => Failures::NONE,
            Self { node, is_argument: false } => node.evaluate(chunk, wanted, known),
            Self { node, is_argument: true } => {
                node.unlocated(chunk, wanted, known).amended(chunk.arena, |failure| {
                    failure.span.is_empty().then(|| as_argument_failure(failure, node.span))
                })
            }
        }
    }

    #[inline(always)]
    fn get(&self, known: &Each<Decimal>, place: usize) -> Decimal {
        known[place]
    }
}

/// A numeric argument, cut toward zero and held within `i64`.
pub struct AsInteger(pub AsNumber);

impl Argument for AsInteger {
    type Item<'a> = i64;
    type Known<'a> = Each<i64>;

    #[inline(always)]
    fn room(&self) -> Each<i64> {
        [self.0.constant().map_or(0, Decimal::to_integer); CHUNK]
    }

    #[inline(never)]
    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Each<i64>,
    ) -> Failures<'a> {
        if self.0.constant().is_some() {
            return Failures::NONE;
        }
        let mut exact = [Decimal::ZERO; CHUNK];
        let failures = self.0.evaluate(chunk, wanted, &mut exact);
        wanted.into_iter().for_each(|place| known[place] = exact[place].to_integer());
        failures
    }

    #[inline(always)]
    fn get(&self, known: &Each<i64>, place: usize) -> i64 {
        known[place]
    }
}

/// A position from 1, as an index from 0. `None` below 1.
#[inline(always)]
pub fn index(position: i64) -> Option<usize> {
    usize::try_from(position).ok()?.checked_sub(1)
}

/// What was settled while binding, for a function whose result may borrow from it.
pub struct Settled<T>(pub T);

impl<T: 'static> Argument for Settled<T> {
    type Item<'a> = &'a T;
    type Known<'a> = ();

    fn room(&self) {}

    #[inline(always)]
    fn evaluate<'a>(&'a self, _: &'a Chunk<'a>, _: Selection, (): &mut ()) -> Failures<'a> {
        Failures::NONE
    }

    #[inline(always)]
    fn get<'a>(&'a self, (): &(), _: usize) -> &'a T {
        &self.0
    }
}

/// It comes with the failure behind any blank in it, which the function may pass on.
pub struct Apart<A>(pub A);

impl<A: Argument> Argument for Apart<A> {
    type Item<'a> = (A::Item<'a>, Option<&'a Failure<'a>>);
    type Known<'a> = (A::Known<'a>, Failures<'a>);

    #[inline(always)]
    fn room(&self) -> Self::Known<'_> {
        (self.0.room(), Failures::NONE)
    }

    #[inline(always)]
    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Self::Known<'a>,
    ) -> Failures<'a> {
        let failures;
        (failures, known.1) = chunk.isolate(|| self.0.evaluate(chunk, wanted, &mut known.0));
        failures
    }

    #[inline(always)]
    fn get<'a>(&'a self, known: &Self::Known<'a>, place: usize) -> Self::Item<'a> {
        (self.0.get(&known.0, place), known.1.get(place))
    }
}

/// The items of a list of arguments, on one record.
pub struct Items<'a, A: Argument> {
    arguments: &'a [A],
    known: &'a [A::Known<'a>],
    place: usize,
}

impl<'a, A: Argument> Items<'a, A> {
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = A::Item<'a>> + Clone + use<'a, A> {
        let place = self.place;
        self.arguments.iter().zip(self.known).map(move |(argument, known)| argument.get(known, place))
    }
}

impl<A: Argument> Argument for Vec<A> {
    type Item<'a> = Items<'a, A>;
    type Known<'a> = &'a [A::Known<'a>];

    fn room(&self) -> Self::Known<'_> {
        &[]
    }

    #[inline(never)]
    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Self::Known<'a>,
    ) -> Failures<'a> {
        let (rooms, mut failures) =
            (chunk.arena.alloc_slice_fill_iter(self.iter().map(A::room)), Failures::NONE);
        for (argument, room) in self.iter().zip(&mut *rooms) {
            failures = failures.and(argument.evaluate(chunk, wanted - failures.records, room), chunk.arena);
        }
        *known = rooms;
        failures
    }

    #[inline(always)]
    fn get<'a>(&'a self, known: &Self::Known<'a>, place: usize) -> Items<'a, A> {
        Items { arguments: self, known, place }
    }
}

impl Argument for () {
    type Item<'a> = ();
    type Known<'a> = ();

    fn room(&self) {}

    fn evaluate<'a>(&'a self, _: &'a Chunk<'a>, _: Selection, (): &mut ()) -> Failures<'a> {
        Failures::NONE
    }

    fn get(&self, (): &(), _: usize) {}
}

macro_rules! tuple {
    ($($name:ident $at:tt),+) => {
        impl<$($name: Argument),+> Argument for ($($name),+) {
            type Item<'a> = ($($name::Item<'a>),+);
            type Known<'a> = ($($name::Known<'a>),+);

            #[inline(always)]
            fn room(&self) -> Self::Known<'_> {
                ($(self.$at.room()),+)
            }

            #[inline(always)]
            fn evaluate<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection, known: &mut Self::Known<'a>) -> Failures<'a> {
                let failures = Failures::NONE;
                $(let failures = failures.and(self.$at.evaluate(chunk, wanted - failures.records, &mut known.$at), chunk.arena);)+
                failures
            }

            #[inline(always)]
            fn get<'a>(&'a self, known: &Self::Known<'a>, place: usize) -> Self::Item<'a> {
                ($(self.$at.get(&known.$at, place)),+)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
