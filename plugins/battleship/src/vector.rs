//! The choice between vector instructions and portable code, made once at run time.
#![allow(unsafe_code)]

/// Proof that this processor has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return Some(Self(()));
        }
        None
    }
}

/// Runs `work`, with whatever is inlined into it compiled for AVX2 if the processor has that.
///
/// Rust neither fuses nor reorders floating-point operations, so both ways give the same bits.
#[inline(always)]
pub(crate) fn with_avx2<R>(avx2: Option<Avx2>, work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn wide<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    match avx2 {
        // SAFETY: only a processor that has all of these gives out an `Avx2`.
        #[cfg(target_arch = "x86_64")]
        Some(_) => unsafe { wide(work) },
        _ => work(),
    }
}
