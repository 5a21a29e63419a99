//! Many small values, side by side in a few buffers.

use bxp_values::cpu::prefetch;
use bxp_values::number::Decimal;

use crate::Value;

/// What is stored for one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept<'a> {
    /// Its expression failed, or has not been evaluated.
    Absent,
    /// The records differ on a `shared` field.
    Disputed,
    Text(&'a str),
    Number(Decimal),
}

impl<'a> Kept<'a> {
    #[inline(always)]
    pub fn value(self) -> Value<'a> {
        match self {
            Self::Absent | Self::Disputed => Value::EMPTY,
            Self::Text(text) => Value::Text(text),
            Self::Number(number) => Value::Number(number),
        }
    }
}

/// Where a value is: its start in the high bits, and a text's length or one of the marks below in the low ones.
#[derive(Clone, Copy, Debug)]
struct Handle(u64);

impl Handle {
    const LENGTH_BITS: u32 = 28;
    const ABSENT: usize = (1 << Self::LENGTH_BITS) - 1;
    const DISPUTED: usize = Self::ABSENT - 1;
    const NUMBER: usize = Self::ABSENT - 2;

    #[inline(always)]
    fn new(start: usize, length: usize) -> Self {
        Self((start as u64) << Self::LENGTH_BITS | length as u64)
    }

    #[inline(always)]
    fn parts(self) -> (usize, usize) {
        ((self.0 >> Self::LENGTH_BITS) as usize, self.0 as usize & Self::ABSENT)
    }
}

// No expression gives a text whose length could be taken for a mark.
const _: () = assert!(bxp_values::limits::BUILT_TEXT_BYTES < Handle::NUMBER);

#[derive(Clone, Debug, Default)]
pub struct Store {
    handles: Vec<Handle>,
    text: String,
    numbers: Vec<Decimal>,
    /// The bytes of values that newer ones have replaced.
    garbage: usize,
}

impl Store {
    pub fn len(&self) -> usize {
        self.handles.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.handles[..]) + self.text.len() + size_of_val(&self.numbers[..])
    }

    pub fn clear(&mut self) {
        self.handles.clear();
        self.text.clear();
        self.numbers.clear();
        self.garbage = 0;
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Kept<'_> {
        match self.handles[index].parts() {
            (_, Handle::ABSENT) => Kept::Absent,
            (_, Handle::DISPUTED) => Kept::Disputed,
            (start, Handle::NUMBER) => Kept::Number(self.numbers[start]),
            (start, length) => Kept::Text(&self.text[start..start + length]),
        }
    }

    /// For a value that is known to be text.
    #[inline(always)]
    pub fn text(&self, index: usize) -> &str {
        let (start, length) = self.handles[index].parts();
        &self.text[start..start + length]
    }

    #[inline(always)]
    pub fn prefetch_handle(&self, index: usize) {
        let start = index.wrapping_mul(size_of::<Handle>());
        [start, start.wrapping_add(32)].into_iter().for_each(|at| prefetch(&self.handles, at));
    }

    #[inline(always)]
    pub fn prefetch_text(&self, index: usize) {
        let start = self.handles.get(index).map_or(0, |handle| handle.parts().0);
        // The row's fields follow its key.
        [start, start + 64].into_iter().for_each(|at| prefetch(self.text.as_bytes(), at));
    }

    #[inline(always)]
    pub fn push(&mut self, value: Kept<'_>) {
        let handle = self.keep(value);
        self.handles.push(handle);
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, value: Kept<'_>) {
        self.garbage += match (self.handles[index].parts(), value) {
            ((start, Handle::NUMBER), Kept::Number(number)) => return self.numbers[start] = number,
            ((_, Handle::NUMBER), _) => size_of::<Decimal>(),
            ((_, Handle::ABSENT | Handle::DISPUTED), _) => 0,
            ((_, length), _) => length,
        };
        self.handles[index] = self.keep(value);
    }

    #[inline(always)]
    fn keep(&mut self, value: Kept<'_>) -> Handle {
        match value {
            Kept::Absent => Handle::new(0, Handle::ABSENT),
            Kept::Disputed => Handle::new(0, Handle::DISPUTED),
            Kept::Text(text) => {
                self.text.push_str(text);
                Handle::new(self.text.len() - text.len(), text.len())
            }
            Kept::Number(number) => {
                self.numbers.push(number);
                Handle::new(self.numbers.len() - 1, Handle::NUMBER)
            }
        }
    }

    /// Frees what has been replaced, if that is much.
    pub fn compact(&mut self) {
        if self.garbage > (self.bytes() / 2).max(1 << 16) {
            let mut compact = Self::default();
            (0..self.len()).for_each(|index| compact.push(self.get(index)));
            *self = compact;
        }
    }
}
