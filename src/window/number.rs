//! Numbers as people read them.

use softview::glam::DVec3;

/// A count, with commas between thousands.
pub fn count(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// A length, area or volume, to six significant digits: all that a file's single-precision coordinates hold.
pub fn measure(value: f64) -> String {
    measure_beside(value, value.abs())
}

/// A value to the place of the sixth digit of `scale`. Beside a model's size, a rounding error then reads as 0, and a
/// coordinate far from the origin keeps its detail.
pub fn measure_beside(value: f64, scale: f64) -> String {
    let decimals = 5.0 + value.abs().log10().floor() - scale.log10().floor();
    if value == 0.0 || decimals < 0.0 {
        return "0".into();
    }
    let rounded: f64 = format!("{value:.*e}", decimals.min(14.0) as usize).parse().unwrap_or(value);
    if (1e-4..1e9).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// A vector's x, y and z, each measured beside the longest side of `extent`.
pub fn components(vector: DVec3, extent: DVec3) -> [String; 3] {
    vector.to_array().map(|value| measure_beside(value, extent.max_element()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_keep_six_digits_at_any_scale() {
        let values = [19.999_999_7, 0.123_456_78, -0.0, 1_234_567.0, 2.5e-9, 6.4e13];
        assert_eq!(values.map(measure), ["20", "0.123457", "0", "1234570", "2.5e-9", "6.4e13"]);
        let point = DVec3::new(1e-9, 1.234_567_8, 5_432_100.123_456);
        assert_eq!(components(point, DVec3::splat(20.0)), ["0", "1.2346", "5432100.1235"]);
    }
}
