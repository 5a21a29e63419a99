//! Proof that this processor has some vector instructions, and a way to have code compiled with them.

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
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi2");
        Avx2::detect().filter(|_| present).map(|_| Self(()))
    }

    /// Only what is inlined into `work` gains.
    #[inline(always)]
    pub fn run(self, work: impl FnOnce()) {
        #[target_feature(enable = "avx512bw,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
        fn compiled(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `self` proves that the features are there.
        unsafe { compiled(work) }
    }
}
