//! YAML for people to read and for this harness to read back.

use serde_json::Value;
use tfconform_base::json;

use super::scalar;

/// A private-use character, which marks a string for quoting.
const MARK: &str = "\u{e000}: ";

/// serde_yaml quotes by YAML 1.2, and would write the texts `on` and `1_000` bare. So each such text gets a mark in
/// front that forces quotes, and the marks are taken out of the result.
pub fn write(value: &Value) -> String {
    let guard = |text: &str| {
        let is_misread = !text.is_empty() && scalar::resolve(text).ok().is_none_or(|read| !read.is_string());
        if is_misread || text == "<<" { format!("{MARK}{text}") } else { text.to_owned() }
    };
    serde_yaml::to_string(&json::map_strings(value, &guard)).expect("JSON is YAML").replace(&format!("'{MARK}"), "'")
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_is_written_reads_back() {
        let value =
            serde_json::json!({"<<": ["on", "n", "1_000", "0755", "1e3", "", "null", 1, true, "two\nlines", "a: b"]});
        assert_eq!(crate::yaml::document(&super::write(&value)).unwrap().to_json().unwrap(), value);
    }
}
