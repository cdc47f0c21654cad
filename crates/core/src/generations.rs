//! A number of generations, as people type it.

use num_bigint::BigUint;
use num_traits::Pow;

/// About 10^10000.
const MAX_GENERATION_BITS: u64 = 33_300;

/// `1000`, `1,000`, `1e9`, `2.5e6` or `2^70`.
pub fn parse_generations(text: &str) -> Result<BigUint, String> {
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
    // The limit itself takes microseconds to work out.
    if count.bits() > 30_000 && count > BigUint::from(10u32).pow(10_000u32) {
        Err(too_many.into())
    } else {
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::parse_generations as generations;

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
}
