//! The table's hash index. It is our own because library maps cannot be asked to fetch a key's memory
//! ahead of time, and that wait is most of a large join.

use bxp_values::cpu::prefetch;

const EMPTY: (u32, u32) = (0, u32::MAX);

/// Hashes and rows, by linear probing. At most half are taken.
#[derive(Clone, Debug)]
pub struct Slots {
    slots: Vec<(u32, u32)>,
    taken: usize,
}

impl Default for Slots {
    fn default() -> Self {
        Self { slots: vec![EMPTY; 8], taken: 0 }
    }
}

impl Slots {
    pub fn len(&self) -> usize {
        self.taken
    }

    /// By the high bits, so that growing moves through memory in order.
    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline]
    pub fn prefetch(&self, hash: u32) {
        prefetch(&self.slots, self.home(hash) * size_of_val(&EMPTY));
    }

    /// Nearly always the row with that hash, if there is one. It takes no branch that waits for memory.
    #[inline]
    pub fn likely_row(&self, hash: u32) -> u32 {
        let near = self.slots[self.home(hash)..].first_chunk().unwrap_or(&[EMPTY; 3]);
        near.iter().fold(0, |likely, slot| std::hint::select_unpredictable(slot.0 == hash, slot.1, likely))
    }

    /// The slot with the wanted row, or else the free one for it.
    #[inline]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(u32) -> bool) -> (usize, Option<u32>) {
        let mut slot = self.home(hash);
        loop {
            match self.slots[slot] {
                EMPTY => return (slot, None),
                (other, row) if other == hash && is_wanted(row) => return (slot, Some(row)),
                _ => slot = (slot + 1) & (self.slots.len() - 1),
            }
        }
    }

    #[inline]
    pub fn set(&mut self, slot: usize, hash: u32, row: u32) {
        self.taken += usize::from(self.slots[slot] == EMPTY);
        self.slots[slot] = (hash, row);
    }

    pub fn reserve(&mut self, more: usize) {
        let needed = (self.taken + more) * 2;
        if needed > self.slots.len() {
            let old = std::mem::replace(&mut self.slots, vec![EMPTY; needed.next_power_of_two()]);
            for (hash, row) in old.into_iter().filter(|slot| *slot != EMPTY) {
                let (slot, _) = self.find(hash, |_| false);
                self.slots[slot] = (hash, row);
            }
        }
    }
}
