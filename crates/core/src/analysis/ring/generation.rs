//! Generations too far to type in full.

use num_bigint::{BigInt, BigUint};

use crate::error::{Error, Result};

const MAX_DIGITS: usize = 100_000;

/// Reads `1000`, `1_000`, `10^100`, `3e8` or `2.5e+06`, any of them with a minus sign.
pub fn parse_generation(text: &str) -> Result<BigInt> {
    let too_long = || Error::input(format!("a generation can have at most about {MAX_DIGITS} digits"));
    let not_whole = || Error::input("a generation is a whole number, like 500, 10^100 or 3e8");
    let number = |digits: &str| {
        if digits.len() > MAX_DIGITS {
            return Err(too_long());
        }
        // As the status bar writes it: `1,000,000`. Any other comma may be a decimal one.
        let is_grouped = digits.split(',').skip(1).all(|group| group.len() == 3) && !digits.starts_with(',');
        let number = digits
            .replace(',', "")
            .parse::<BigUint>()
            .ok()
            .filter(|_| is_grouped && !digits.starts_with('+'));
        number.ok_or_else(not_whole)
    };
    let power = |base: BigUint, exponent: &str| {
        let exponent = u32::try_from(number(exponent)?).map_err(|_| too_long())?;
        // A decimal digit is at most four binary ones.
        let is_short = base.bits() * u64::from(exponent) <= 4 * MAX_DIGITS as u64;
        is_short.then(|| base.pow(exponent)).ok_or_else(too_long)
    };
    let (sign, text) = text
        .trim()
        .strip_prefix('-')
        .map_or((1, text.trim()), |rest| (-1, rest));
    let magnitude = match (text.split_once('^'), text.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => power(number(base)?, exponent)?,
        (_, Some((factor, exponent))) => {
            let (whole, fraction) = factor.split_once('.').unwrap_or((factor, ""));
            let scale = power(10_u8.into(), exponent.strip_prefix('+').unwrap_or(exponent))?;
            let scaled = number(&format!("{whole}{fraction}"))? * scale;
            let divisor = BigUint::from(10_u8).pow(fraction.len() as u32);
            if &scaled % &divisor != BigUint::ZERO || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(not_whole());
            }
            scaled / divisor
        }
        _ => number(text)?,
    };
    Ok(BigInt::from(magnitude) * sign)
}
