//! Sets of the records that are evaluated together.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

/// How many records a chunk has at most. They are evaluated together.
pub const CHUNK: usize = u64::BITS as usize;

/// One for each record of a chunk, by its place there.
pub type Each<T> = [T; CHUNK];

/// Some of a chunk's records. It iterates over their places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection(u64);

impl Selection {
    pub const NONE: Self = Self(0);

    pub fn first(count: usize) -> Self {
        Self(u64::MAX.unbounded_shr((CHUNK - count) as u32))
    }

    #[inline(always)]
    pub fn only(place: usize) -> Self {
        Self::only_if(place, true)
    }

    /// It takes no branch, which the processor could not predict.
    #[inline(always)]
    pub fn only_if(place: usize, holds: bool) -> Self {
        Self(u64::from(holds) << (place % CHUNK))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.count_ones().into()
    }

    #[inline(always)]
    pub fn contains(self, place: usize) -> bool {
        self.0 >> (place % CHUNK) & 1 != 0
    }

    #[inline(always)]
    pub fn filter(self, mut keeps: impl FnMut(usize) -> bool) -> Self {
        let mut kept = Self::NONE;
        for place in self {
            kept |= Self::only_if(place, keeps(place));
        }
        kept
    }
}

impl Selection {
    /// Whether [`Self::map`] will take many places at a time.
    #[inline(always)]
    pub fn is_worth_vectors(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return crate::cpu::Avx512::detect().is_some() && self.count() >= CHUNK as u64 / 4;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Puts what `work` gives for each of its places in `results`. What comes to other places is arbitrary.
    ///
    /// `work` should take no branch. Where the processor has wide vectors, it then runs for many places at a time.
    #[inline(always)]
    pub fn map<T>(self, results: &mut Each<T>, work: impl Fn(usize) -> T) {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = crate::cpu::Avx512::detect().filter(|_| self.is_worth_vectors()) {
            return cpu.fill(results, work);
        }
        self.into_iter().for_each(|place| results[place] = work(place));
    }
}

pub struct Places(u64);

impl Iterator for Places {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(place as usize)
    }
}

impl IntoIterator for Selection {
    type Item = usize;
    type IntoIter = Places;

    #[inline(always)]
    fn into_iter(self) -> Places {
        Places(self.0)
    }
}

impl BitAnd for Selection {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Selection {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Selection {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for Selection {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for Selection {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
