//! Remembers what short texts were read as. A large file has each of its dates many times.

use std::cell::{Cell, OnceCell};

use crate::Evaluated;

const SLOTS: usize = 256;

/// A text's length, and its first and last eight bytes.
type Key = (usize, u64, u64);
type Slots<T> = [Cell<Option<(Key, T)>>; SLOTS];

pub struct Memo<T> {
    /// `None` if it remembers nothing.
    slots: Option<OnceCell<Box<Slots<T>>>>,
}

impl<T: Copy> Memo<T> {
    /// It remembers only if nothing but the text decides what that is read as.
    pub fn new(text_decides: bool) -> Self {
        Self { slots: text_decides.then(OnceCell::new) }
    }

    /// What `read` gives for the text, or gave for it lately. Nothing and failures are not remembered.
    #[inline(always)]
    pub fn get<'a>(
        &self,
        text: &str,
        read: impl FnOnce() -> Evaluated<'a, Option<T>>,
    ) -> Evaluated<'a, Option<T>> {
        let place = self.slots.as_ref().zip(key(text.as_bytes())).map(|(slots, key)| {
            let hash = (key.1 ^ key.2.rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let slots = slots.get_or_init(|| Box::new([const { Cell::new(None) }; SLOTS]));
            (key, &slots[(hash >> (u64::BITS - SLOTS.ilog2())) as usize])
        });
        if let Some((key, slot)) = place
            && let Some((known, result)) = slot.get()
            && known == key
        {
            return Ok(Some(result));
        }
        let result = read()?;
        place.inspect(|(key, slot)| slot.set(result.map(|result| (*key, result))));
        Ok(result)
    }
}

#[inline(always)]
fn key(text: &[u8]) -> Option<Key> {
    let (first, last) = (*text.first_chunk()?, *text.last_chunk()?);
    (text.len() <= 16).then_some((text.len(), u64::from_le_bytes(first), u64::from_le_bytes(last)))
}
