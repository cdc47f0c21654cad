//! Which vector instructions to use.

use std::fmt;
use std::str::FromStr;

use fearless_simd::{Level, Simd, SimdBase, dispatch};

/// A set of vector instructions that this processor has. The default is the best one.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    name: &'static str,
    level: Level,
}

impl InstructionSet {
    /// Every set that this processor can run, the best first.
    pub fn available() -> Vec<Self> {
        #[allow(unused_variables, reason = "other architectures have only the portable code")]
        let best = Level::new();
        let candidates = [
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", best.as_avx512().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse2", best.as_sse2().map(Simd::level)),
            #[cfg(target_arch = "aarch64")]
            ("neon", best.as_neon().map(Simd::level)),
            ("portable", Some(Level::fallback())),
        ];
        candidates.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    pub(crate) fn level(self) -> Level {
        self.level
    }

    pub(crate) fn has_ternary_logic(self) -> bool {
        self.name == "avx512"
    }

    /// The width of a vector.
    pub(crate) fn bits(self) -> u32 {
        fn bits<S: Simd>(_: S) -> u32 {
            S::u8s::LEN as u32 * 8
        }
        dispatch!(self.level, simd => bits(simd))
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self::available()[0]
    }
}

impl FromStr for InstructionSet {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let available = Self::available();
        available.iter().find(|set| set.name.eq_ignore_ascii_case(name)).copied().ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|set| set.name).collect();
            format!("this processor has {}", names.join(", "))
        })
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
