//! Numbers as people read them.

use softview::glam::DVec3;

/// A count, with commas between thousands.
pub fn count(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// A length, area or volume, to six significant digits: all that a file's single-precision coordinates hold.
pub fn measure(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded == 0.0 {
        "0".into()
    } else if (1e-4..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// A value to six significant digits of `scale`, so that a large number's rounding error does not pass for a small
/// number.
pub fn measure_beside(value: f64, scale: f64) -> String {
    let unit = 10_f64.powf(scale.log10().floor() - 5.0);
    measure(if unit > 0.0 { (value / unit).round() * unit } else { value })
}

/// A vector's x, y and z, each measured beside the largest.
pub fn components(vector: DVec3) -> [String; 3] {
    vector.to_array().map(|value| measure_beside(value, vector.abs().max_element()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_keep_six_digits_at_any_scale() {
        let values = [19.999_999_7, 0.123_456_78, -0.0, 1_234_567.0, 2.5e-9, 6.4e13];
        assert_eq!(values.map(measure), ["20", "0.123457", "0", "1234570", "2.5e-9", "6.4e13"]);
        assert_eq!(components(DVec3::new(1e-9, 1.234_567_8, 20.0)), ["0", "1.2346", "20"]);
    }
}
