//! The forms in which a node's results can be asked for: values, texts, numbers, or the records for which it holds.
//!
//! A node is written once. Its code is compiled for each form, so whoever wants numbers pays for no [`Value`] between.

use bxp_values::number::Decimal;

use crate::{CHUNK, Chunk, Each, Evaluated, Failures, Scope, Selection, Value};

/// Room for values. Its bytes are all zero, which is quickest to write.
pub const NO_VALUES: Each<Value<'static>> = [Value::Number(Decimal::ZERO); CHUNK];

/// Where a node puts its results. Only the places of the wanted records change.
pub trait Results<'a> {
    fn put(&mut self, value: Value<'a>, scope: Scope<'a>) -> Evaluated<'a, ()>;

    /// Does nothing, and gives false, if the value would have to be printed or read.
    fn put_as_it_is(&mut self, value: Value<'a>, place: usize) -> bool;

    /// Calls the node's code for this form.
    fn ask(&mut self, node: &'a dyn Compiled, chunk: &'a Chunk<'a>, wanted: Selection) -> Failures<'a>;

    #[inline(always)]
    fn put_each(
        &mut self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        mut value: impl FnMut(Scope<'a>) -> Evaluated<'a, Value<'a>>,
    ) -> Failures<'a> {
        chunk.each(
            wanted,
            #[inline(always)]
            |scope| self.put(value(scope)?, scope),
        )
    }

    /// For a first loop that makes no call, and so can keep everything in registers. Gives the records that are left
    /// for a second, which are those for which `value` gives nothing or something that is not of this form.
    #[inline(always)]
    fn put_easy(
        &mut self,
        wanted: Selection,
        mut value: impl FnMut(usize) -> Option<Value<'a>>,
    ) -> Selection {
        let mut left = Selection::NONE;
        for place in wanted {
            match value(place) {
                Some(value) if self.put_as_it_is(value, place) => {}
                _ => {
                    std::hint::cold_path();
                    left |= Selection::only(place);
                }
            }
        }
        left
    }

    #[inline(never)]
    fn put_all(&mut self, chunk: &'a Chunk<'a>, wanted: Selection, values: &Each<Value<'a>>) -> Failures<'a> {
        let left = self.put_easy(wanted, |place| Some(values[place]));
        self.put_each(chunk, left, |scope| Ok(values[scope.place]))
    }

    #[inline(always)]
    fn put_truths(&mut self, chunk: &'a Chunk<'a>, wanted: Selection, holding: Selection) -> Failures<'a> {
        self.put_each(chunk, wanted, |scope| Ok(Value::Bool(holding.contains(scope.place))))
    }
}

/// What a node computes.
pub trait Compute: 'static {
    /// The records that fail have no result.
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a>;
}

/// [`Compute`], in each form.
pub trait Compiled {
    fn values<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut Each<Value<'a>>,
    ) -> Failures<'a>;
    fn texts<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection, out: &mut Each<&'a str>) -> Failures<'a>;
    fn numbers<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut Each<Decimal>,
    ) -> Failures<'a>;
    fn truths<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection, out: &mut Selection) -> Failures<'a>;
}

impl<C: Compute> Compiled for C {
    fn values<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut Each<Value<'a>>,
    ) -> Failures<'a> {
        self.compute(chunk, wanted, out)
    }

    fn texts<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection, out: &mut Each<&'a str>) -> Failures<'a> {
        self.compute(chunk, wanted, out)
    }

    fn numbers<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut Each<Decimal>,
    ) -> Failures<'a> {
        self.compute(chunk, wanted, out)
    }

    fn truths<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection, out: &mut Selection) -> Failures<'a> {
        let mut holding = Selection::NONE;
        let failures = self.compute(chunk, wanted, &mut holding);
        *out |= holding;
        failures
    }
}

impl<'a> Results<'a> for Each<Value<'a>> {
    #[inline(always)]
    fn put_as_it_is(&mut self, value: Value<'a>, place: usize) -> bool {
        self[place] = value;
        true
    }

    #[inline(always)]
    fn put(&mut self, value: Value<'a>, scope: Scope<'a>) -> Evaluated<'a, ()> {
        self.put_as_it_is(value, scope.place);
        Ok(())
    }

    #[inline(always)]
    fn ask(&mut self, node: &'a dyn Compiled, chunk: &'a Chunk<'a>, wanted: Selection) -> Failures<'a> {
        node.values(chunk, wanted, self)
    }
}

/// A number, a date or a boolean is printed.
impl<'a> Results<'a> for Each<&'a str> {
    #[inline(always)]
    fn put_as_it_is(&mut self, value: Value<'a>, place: usize) -> bool {
        value.as_text().map(|text| self[place] = text).is_some()
    }

    #[inline(always)]
    fn put(&mut self, value: Value<'a>, scope: Scope<'a>) -> Evaluated<'a, ()> {
        self[scope.place] = scope.text(value);
        Ok(())
    }

    #[inline(always)]
    fn ask(&mut self, node: &'a dyn Compiled, chunk: &'a Chunk<'a>, wanted: Selection) -> Failures<'a> {
        node.texts(chunk, wanted, self)
    }
}

/// As operands of arithmetic.
impl<'a> Results<'a> for Each<Decimal> {
    #[inline(always)]
    fn put_as_it_is(&mut self, value: Value<'a>, place: usize) -> bool {
        let Value::Number(number) = value else { return false };
        self[place] = number;
        true
    }

    #[inline(always)]
    fn put(&mut self, value: Value<'a>, scope: Scope<'a>) -> Evaluated<'a, ()> {
        self[scope.place] = scope.number(value)?;
        Ok(())
    }

    #[inline(always)]
    fn ask(&mut self, node: &'a dyn Compiled, chunk: &'a Chunk<'a>, wanted: Selection) -> Failures<'a> {
        node.numbers(chunk, wanted, self)
    }
}

/// As a condition, which deals with any blank in it. The records for which it holds are added.
impl<'a> Results<'a> for Selection {
    #[inline(always)]
    fn put_as_it_is(&mut self, value: Value<'a>, place: usize) -> bool {
        *self |= Self::only_if(place, value.is_truthy());
        true
    }

    #[inline(always)]
    fn put(&mut self, value: Value<'a>, scope: Scope<'a>) -> Evaluated<'a, ()> {
        self.put_as_it_is(value, scope.place);
        Ok(())
    }

    #[inline(always)]
    fn ask(&mut self, node: &'a dyn Compiled, chunk: &'a Chunk<'a>, wanted: Selection) -> Failures<'a> {
        chunk.isolate(|| node.truths(chunk, wanted, self)).0
    }

    #[inline(always)]
    fn put_truths(&mut self, _: &'a Chunk<'a>, wanted: Selection, holding: Selection) -> Failures<'a> {
        *self |= holding & wanted;
        Failures::NONE
    }
}
