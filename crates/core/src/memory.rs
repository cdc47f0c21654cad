//! Memory limits. Whatever can grow with the pattern asks before it allocates.

use std::fmt;

use bytesize::ByteSize;

/// How many bytes a job may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    bytes: u64,
    /// The limit that the user set, of which `bytes` may be a part. It is the one that errors name.
    whole: u64,
}

impl Memory {
    /// No limit.
    pub const UNLIMITED: Self = Self::new(u64::MAX);

    /// A limit of this many bytes.
    pub const fn new(bytes: u64) -> Self {
        Self { bytes, whole: bytes }
    }

    /// The limit in bytes.
    pub fn bytes(self) -> u64 {
        self.bytes
    }

    /// A part of this limit, for one of several things that have to fit at the same time.
    pub fn share(self, percent: u64) -> Self {
        Self { bytes: self.bytes / 100 * percent, ..self }
    }

    /// Fails unless `count` items of `size` bytes fit.
    #[inline]
    pub fn admit(self, count: u64, size: u64) -> Result<(), OutOfMemory> {
        if count.saturating_mul(size) <= self.bytes { Ok(()) } else { Err(OutOfMemory { limit: self.whole }) }
    }
}

/// A pattern needs more memory than it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct OutOfMemory {
    /// The limit, in bytes.
    pub limit: u64,
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the pattern is too large for the memory limit of {}", ByteSize(self.limit))
    }
}
