//! A number that a file gives as text.

use alloc::format;

use serde_json::Value;

/// What `str::parse` gives, if that is finite.
///
/// It goes through the JSON reader, because a second float parser and its tables add 14 KB to the gzipped WASM file.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    let (sign, text) = match text.strip_prefix('-') {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let power = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    if whole.len() + fraction.len() == 0 || ![whole, fraction, power].into_iter().all(is_digits) {
        return None;
    }
    // JSON wants a digit on both sides of the point, and no zero in front.
    let whole = Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
    serde_json::from_str::<Value>(&format!("{sign}{whole}.{fraction}0e{exponent}")).ok()?.as_f64()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]

        #[test]
        fn it_agrees_with_the_standard_parser(
            text in "[-+0159.eE x]{0,7}|[-+]?[0-9]{0,25}\\.?[0-9]{0,25}([eE][-+]?[0-9]{1,3})?",
        ) {
            let wanted = text.parse::<f64>().ok().filter(|number| number.is_finite());
            prop_assert_eq!(super::decimal(&text).map(f64::to_bits), wanted.map(f64::to_bits));
        }
    }
}
