//! Proof that this processor has some vector instructions, and a way to have code compiled with them.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// Only what is inlined into `work` gains.
    #[inline(always)]
    pub fn run(self, work: impl FnOnce()) {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn compiled(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `self` proves that the features are there.
        unsafe { compiled(work) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    #[inline]
    pub fn detect() -> Option<Self> {
        static PRESENT: LazyLock<bool> = LazyLock::new(|| {
            Avx2::detect().is_some()
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512cd")
                && is_x86_feature_detected!("avx512dq")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512vbmi2")
        });
        PRESENT.then_some(Self(()))
    }

    /// Only what is inlined into `work` gains.
    #[inline(always)]
    pub fn run(self, work: impl FnOnce()) {
        #[target_feature(enable = "avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
        fn compiled(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `self` proves that the features are there.
        unsafe { compiled(work) }
    }

    /// Like [`Self::run`], for a loop that the compiler should turn into vector instructions.
    #[inline(always)]
    pub fn fill<T, const N: usize>(self, results: &mut [T; N], work: impl Fn(usize) -> T) {
        // Only as a parameter is it known that `work` reads nothing from `results`.
        #[target_feature(enable = "avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
        fn compiled<T, const N: usize>(results: &mut [T; N], work: impl Fn(usize) -> T) {
            for (index, result) in results.iter_mut().enumerate() {
                *result = work(index);
            }
        }
        // SAFETY: `self` proves that the features are there.
        unsafe { compiled(results, work) }
    }
}
