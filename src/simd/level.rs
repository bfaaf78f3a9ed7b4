//! Chooses the vector instructions to run on.

use fearless_simd::{Level, Simd};

use crate::Error;

/// A level of vector instructions that this CPU has.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel {
    name: &'static str,
    pub(crate) level: Level,
}

/// Every level's name, from the best to the least.
#[cfg(target_arch = "x86_64")]
const NAMES: &[&str] = &["avx512", "avx2", "sse4.2", "sse2"];
#[cfg(not(target_arch = "x86_64"))]
const NAMES: &[&str] = &[if cfg!(target_arch = "aarch64") { "neon" } else { "portable" }];

impl SimdLevel {
    /// Every level that this CPU has, from the best to the least. There is always one.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let levels = [
            best.as_avx512().map(Simd::level),
            best.as_avx2().map(Simd::level),
            best.as_sse4_2().map(Simd::level),
            best.as_sse2().map(Simd::level),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let levels = [Some(fearless_simd::dispatch!(best, simd => simd.level()))];
        NAMES.iter().zip(levels).filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// The best level that this CPU has, and that is not above the one named in `SOFTVIEW_SIMD`.
    ///
    /// # Errors
    /// If that variable names no level.
    pub fn detect() -> Result<Self, Error> {
        let cap = std::env::var_os("SOFTVIEW_SIMD").filter(|cap| !cap.is_empty()).unwrap_or(NAMES[0].into());
        let allowed = &NAMES[NAMES.iter().position(|name| cap.eq_ignore_ascii_case(name)).unwrap_or(NAMES.len())..];
        Self::available().into_iter().find(|level| allowed.contains(&level.name)).ok_or(Error::SimdLevel(NAMES))
    }

    /// Its name: `avx512`, `avx2`, `sse4.2`, `sse2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        self.name
    }
}
