//! Numbers as people read them.

/// A count, with commas between thousands.
pub fn count(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// A length, area or volume, to six digits: all that a file's single-precision coordinates hold.
pub fn measure(value: f64) -> String {
    measure_beside(value, value.abs())
}

/// `value` to the decimal place of the sixth digit of `scale`, so that a large number's rounding error does not
/// pass for a small number. Whole digits are always kept.
pub fn measure_beside(value: f64, scale: f64) -> String {
    let decimals = if scale > 0.0 { (5.0 - scale.log10().floor()).max(0.0) as usize } else { 6 };
    // Adding zero turns the −0 of a tiny negative value into 0.
    let value = format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0;
    if value == 0.0 || (1e-6..1e15).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_that_matter_at_the_model_s_size() {
        assert_eq!(measure_beside(f64::from(0.1_f32), 1.0), "0.1");
        assert_eq!(measure_beside(5_400_000.125, 20.0), "5400000.125");
        assert_eq!(measure_beside(-1e-9, 20.0), "0");
        assert_eq!(measure_beside(1.234_567_8e-9, 2e-9), "1.23457e-9");
    }
}
