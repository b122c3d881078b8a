//! The type of an unquoted scalar: what kubectl would send, or a refusal where that is likely a surprise.

use regex::regex;
use serde_json::Value;

pub fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

pub fn resolve(text: &str) -> Result<Value, String> {
    let ambiguous = |meaning| {
        Err(format!(
            "`{text}` is {meaning} to kubectl and text to other programs; write {meaning}, or \"{text}\" in quotes"
        ))
    };
    match text {
        _ if is_null(text) => Ok(Value::Null),
        "true" | "True" | "TRUE" => Ok(true.into()),
        "false" | "False" | "FALSE" => Ok(false.into()),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => ambiguous(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => ambiguous(false),
        _ if matches!(text.trim_start_matches(['+', '-']), ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN") => {
            Err(format!("`{text}` is a number that JSON cannot hold; put it in quotes if it is text"))
        }
        _ if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => number(text),
        _ => Ok(text.into()),
    }
}

fn number(text: &str) -> Result<Value, String> {
    let float_pattern = regex!(r"^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$");
    let integer_pattern = regex!("^([-+]?)(0[xX]|0[oO]|0[bB]|0|)([0-9a-fA-F]+)$");
    let bare = text.replace('_', "");
    if let Some((_, [sign, prefix, digits])) = integer_pattern.captures(&bare).map(|parts| parts.extract()) {
        let radix = match prefix {
            "" => 10,
            "0x" | "0X" => 16,
            "0b" | "0B" => 2,
            _ => 8,
        };
        if digits.chars().all(|digit| digit.is_digit(radix)) {
            return i64::from_str_radix(&format!("{sign}{digits}"), radix).map(Value::from).map_err(|_| {
                format!(
                    "`{text}` is too large for a 64-bit integer and would be rounded; put it in quotes if it is text"
                )
            });
        }
    }
    match bare.parse::<f64>() {
        // Go writes a whole float without its fraction, so the server gets 1000 for 1e3.
        Ok(float) if float_pattern.is_match(&bare) && float.fract() == 0.0 && float.abs() < 2f64.powi(53) => {
            Ok((float as i64).into())
        }
        Ok(float) if float_pattern.is_match(&bare) && float.is_finite() => Ok(float.into()),
        _ => Ok(text.into()),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case("0755", json!(493))]
    #[case("0o17", json!(15))]
    #[case("-0x1F", json!(-31))]
    #[case("0", json!(0))]
    #[case("089", json!(89))]
    #[case("1_000", json!(1000))]
    #[case("1e3", json!(1000))]
    #[case("1.30", json!(1.3))]
    #[case("9223372036854775807", json!(i64::MAX))]
    #[case("1.2.3", json!("1.2.3"))]
    #[case("500m", json!("500m"))]
    #[case("12ab", json!("12ab"))]
    #[case("-inf", json!("-inf"))]
    #[case("2026-01-01", json!("2026-01-01"))]
    fn a_scalar_is_what_kubectl_would_send(#[case] text: &str, #[case] expected: Value) {
        assert_eq!(resolve(text), Ok(expected));
    }

    #[rstest]
    fn a_surprise_is_refused(#[values("yes", "Off", "n", ".inf", "9223372036854775808")] text: &str) {
        assert!(resolve(text).unwrap_err().contains("quotes"));
    }
}
