//! The few operations of the CSV index that gain from vector instructions, chosen at run time.

use super::{Dialect, Scanner};

/// A bit for each of 64 bytes.
pub struct Masks {
    pub delimiters: u64,
    pub line_ends: u64,
    pub quotes: u64,
}

impl Masks {
    fn within(self, length: usize) -> Self {
        let kept = (1 << length) - 1;
        Self {
            delimiters: self.delimiters & kept,
            line_ends: self.line_ends & kept,
            quotes: self.quotes & kept,
        }
    }
}

pub trait Kernel: Copy {
    /// A bit for each byte that equals `wanted`.
    fn equal(self, block: &[u8; 64], wanted: u8) -> u64;

    #[inline(always)]
    fn masks(self, block: &[u8; 64], dialect: Dialect) -> Masks {
        Masks {
            delimiters: self.equal(block, dialect.delimiter),
            line_ends: self.equal(block, b'\n') | self.equal(block, b'\r'),
            quotes: self.equal(block, dialect.quote),
        }
    }

    /// Of the first 64 bytes, or of as many as there are.
    #[inline(always)]
    fn masks_from(self, bytes: &[u8], dialect: Dialect) -> Masks {
        #[cold]
        #[inline(never)]
        fn of_last(bytes: &[u8], dialect: Dialect) -> Masks {
            let mut block = [0; 64];
            block[..bytes.len()].copy_from_slice(bytes);
            Portable.masks(&block, dialect).within(bytes.len())
        }
        match bytes.first_chunk() {
            Some(block) => self.masks(block, dialect),
            None => of_last(bytes, dialect),
        }
    }

    /// Each bit becomes the parity of itself and all lower ones.
    #[inline(always)]
    fn prefix_xor(self, bits: u64) -> u64 {
        [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
    }

    /// Writes `base` plus the position of each set bit. What follows them in `out` is arbitrary.
    #[inline(always)]
    fn write_offsets(self, mut bits: u64, base: u32, out: &mut [u32; 64]) {
        // Whole groups are written, since a branch for each bit would be mispredicted.
        for group in out.chunks_mut(12) {
            for offset in group {
                *offset = base + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn equal(self, block: &[u8; 64], wanted: u8) -> u64 {
        let flags = block.map(|byte| u8::from(byte == wanted));
        // The multiplication gathers the low bit of each of eight bytes in the top byte.
        let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags.as_chunks().0.iter().rev().fold(0, |mask, flags| mask << 8 | gather(flags))
    }
}

pub fn run(scanner: &mut Scanner<'_>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = bxp_values::cpu::Avx512::detect() {
        return cpu.run(
            #[inline(always)]
            || scanner.index_regular_rows(cpu),
        );
    } else if let Some(cpu) = bxp_values::cpu::Avx2::detect() {
        return cpu.run(
            #[inline(always)]
            || scanner.index_regular_rows(cpu),
        );
    }
    scanner.index_regular_rows(Portable);
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "vector instructions, behind proof that the processor has them")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Kernel;
    use bxp_values::cpu::{Avx2, Avx512};

    impl Kernel for Avx2 {
        #[inline(always)]
        fn equal(self, block: &[u8; 64], wanted: u8) -> u64 {
            // SAFETY: `self` proves that AVX2 is there, and both loads lie within the block.
            unsafe {
                let wanted = _mm256_set1_epi8(wanted as i8);
                let low = _mm256_cmpeq_epi8(_mm256_loadu_si256(block.as_ptr().cast()), wanted);
                let high = _mm256_cmpeq_epi8(_mm256_loadu_si256(block[32..].as_ptr().cast()), wanted);
                u64::from(_mm256_movemask_epi8(low) as u32)
                    | u64::from(_mm256_movemask_epi8(high) as u32) << 32
            }
        }
    }

    impl Kernel for Avx512 {
        #[inline(always)]
        fn equal(self, block: &[u8; 64], wanted: u8) -> u64 {
            // SAFETY: `self` proves that AVX-512 is there, and the load is the block.
            unsafe {
                _mm512_cmpeq_epi8_mask(
                    _mm512_loadu_si512(block.as_ptr().cast()),
                    _mm512_set1_epi8(wanted as i8),
                )
            }
        }

        #[inline(always)]
        fn write_offsets(self, bits: u64, base: u32, out: &mut [u32; 64]) {
            const POSITIONS: [u8; 64] = {
                let (mut positions, mut at) = ([0; 64], 0);
                while at < 64 {
                    positions[at] = at as u8;
                    at += 1;
                }
                positions
            };
            // SAFETY: `self` proves that AVX-512 is there; the load is `POSITIONS`, and each store one group.
            unsafe {
                let mut packed =
                    _mm512_maskz_compress_epi8(bits, _mm512_loadu_si512(POSITIONS.as_ptr().cast()));
                for (group, written) in out.as_chunks_mut::<16>().0.iter_mut().zip([16, 32, 48, 64]) {
                    let positions = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
                    let offsets = _mm512_add_epi32(positions, _mm512_set1_epi32(base as i32));
                    _mm512_storeu_si512(group.as_mut_ptr().cast(), offsets);
                    if bits.count_ones() <= written {
                        break;
                    }
                    packed = _mm512_alignr_epi32::<4>(packed, packed);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn check(kernel: impl Kernel, block: &[u8; 64]) {
        let expected: Vec<u32> =
            (100..).zip(block).filter(|(_, byte)| **byte == 1).map(|(at, _)| at).collect();
        let (bits, mut offsets) = (kernel.equal(block, 1), [0; 64]);
        kernel.write_offsets(bits, 100, &mut offsets);
        assert_eq!(offsets[..bits.count_ones() as usize], expected);
    }

    proptest! {
        #[test]
        fn every_kernel_finds_the_same_bytes(bytes in (2..9_u8).prop_flat_map(|kinds| prop::collection::vec(1..kinds, 64))) {
            let block = bytes.try_into().unwrap();
            check(Portable, &block);
            #[cfg(target_arch = "x86_64")]
            {
                bxp_values::cpu::Avx2::detect().inspect(|kernel| check(*kernel, &block));
                bxp_values::cpu::Avx512::detect().inspect(|kernel| check(*kernel, &block));
            }
        }
    }
}
