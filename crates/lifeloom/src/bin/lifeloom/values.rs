//! The values of options, as people type them.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use bytesize::ByteSize;
use lifeloom::Memory;
pub use lifeloom::parse_generations as generations;

const MAX_THREADS: usize = 1024;
const MIN_MEMORY: u64 = 1 << 20;

/// The same notations, for a count that has to fit in a JSON number.
pub fn few_generations(text: &str) -> Result<u64, String> {
    u64::try_from(generations(text)?)
        .ok()
        .filter(|&count| count < 1 << 53)
        .ok_or_else(|| "that is too many".into())
}

/// `4`, or a range such as `0-4`.
pub fn span(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    let span = few_generations(first)?..=few_generations(last)?;
    if span.is_empty() { Err("a range goes from the smaller number to the larger".into()) } else { Ok(span) }
}

/// `200x100`, or `200` for a square.
pub fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |cells: &str| cells.trim().parse().ok().filter(|&cells: &u32| cells > 0);
    side(width).zip(side(height)).ok_or_else(|| "write a width and a height, such as 200x100".into())
}

/// `0.3` or `30%`.
pub fn density(text: &str) -> Result<f64, String> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| "write 0 to 1, or 0% to 100%".into())
}

pub fn threads(text: &str) -> Result<NonZeroUsize, String> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MAX_THREADS);
    count.ok_or_else(|| format!("write a number from 1 to {MAX_THREADS}"))
}

/// `32M` or `4G`, which count in powers of 1024, or a size with its unit spelt out, such as `500MB`.
pub fn memory(text: &str) -> Result<Memory, String> {
    let binary = text.ends_with(['k', 'K', 'm', 'M', 'g', 'G', 't', 'T']);
    let bytes = format!("{text}{}", if binary { "iB" } else { "" }).parse::<ByteSize>().ok();
    let enough = bytes.map(|size| size.0).filter(|&bytes| bytes >= MIN_MEMORY);
    enough.map(Memory::new).ok_or_else(|| "write a size of at least 1M, such as 500M or 4G".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_shares() {
        assert_eq!(memory("32M"), Ok(Memory::new(32 << 20)));
        assert_eq!(memory("1.5g"), Ok(Memory::new(3 << 29)));
        assert_eq!(memory("500MB"), Ok(Memory::new(500_000_000)));
        assert!(memory("32").is_err());
        assert_eq!((size("3x4"), size("5")), (Ok((3, 4)), Ok((5, 5))));
        assert!(size("0x4").is_err());
        assert_eq!((density("0.25"), density("25%")), (Ok(0.25), Ok(0.25)));
        assert!(density("25").is_err() && density("NaN").is_err());
    }
}
