//! The values of options, as people type them.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use bytesize::ByteSize;
use lifeloom::{BigUint, Memory};
use num_traits::Pow;

/// About 10^10000.
const MAX_GENERATION_BITS: u64 = 33_300;
const MAX_THREADS: usize = 1024;
const MIN_MEMORY: u64 = 1 << 20;

/// `1000`, `1,000`, `1e9`, `2.5e6` or `2^70`.
pub fn generations(text: &str) -> Result<BigUint, String> {
    let wrong = "a number of generations is whole and not negative, such as 1000, 1e9 or 2^70";
    let too_many = "the limit is 10^10000 generations";
    let digits = |text: &str| BigUint::parse_bytes(text.as_bytes(), 10).ok_or(wrong);
    let power = |base: BigUint, exponent: &str| match u32::try_from(digits(exponent)?) {
        Ok(exponent) if base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_GENERATION_BITS => {
            Ok(base.pow(exponent))
        }
        _ => Err(too_many),
    };
    // A comma is a decimal point to some, so it is taken only between thousands.
    if !text.split(',').skip(1).all(|group| group.len() == 3 && digits(group).is_ok()) {
        return Err(wrong.into());
    }
    let text = text.trim().replace(',', "");
    let count = if let Some((base, exponent)) = text.split_once('^') {
        power(digits(base)?, exponent)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let scaled = digits(&[whole, fraction].concat())? * power(10u32.into(), exponent)?;
        let divisor = BigUint::from(10u32).pow(fraction.len());
        (&scaled % &divisor == BigUint::ZERO).then(|| scaled / divisor).ok_or(wrong)?
    } else {
        digits(&text)?
    };
    if count > BigUint::from(10u32).pow(10_000u32) { Err(too_many.into()) } else { Ok(count) }
}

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
    fn generations_in_each_notation() {
        for (text, expected) in [
            ("0", "0"),
            ("1,000", "1000"),
            ("1_000", "1000"),
            ("1e9", "1000000000"),
            ("2.5E3", "2500"),
            ("2^70", "1180591620717411303424"),
        ] {
            assert_eq!(generations(text).unwrap().to_string(), expected);
        }
        for text in ["", "-5", "1.5", "1,5", "1.25e1", "1e-3", "2^", "ten", "1e10001", "9^9999999999"] {
            assert!(generations(text).is_err(), "{text}");
        }
        assert_eq!(generations("1e10000").unwrap().to_string().len(), 10_001);
    }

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
