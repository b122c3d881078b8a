//! What a copy adds to a module. It goes in files of its own, so that no line of the user's files moves.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::syntax::Entry;

/// An engine applies override files in the order of their names.
const OVERRIDES: &str = "zz_tfconform_override";

#[derive(Debug, Default)]
pub struct Additions {
    /// Arguments for blocks that the module has, in the JSON syntax.
    overrides: Value,
    /// The same for `provider` blocks, from a profile's HCL.
    providers: String,
    /// Whole files, by name.
    files: IndexMap<String, String>,
}

impl Additions {
    /// Sets an argument of a block. A string is a template.
    pub fn set(&mut self, block: &Entry, name: &str, value: Value) {
        let body = block.labels.iter().fold(&mut self.overrides[&block.name], |outer, label| &mut outer[label]);
        body[name] = value;
    }

    pub fn configure(&mut self, provider: &str, alias: Option<&str>, hcl: &str) {
        if !hcl.trim().is_empty() {
            let alias = alias.map(|alias| format!("alias = {}\n", json!(alias))).unwrap_or_default();
            self.providers += &format!("provider {} {{\n{alias}{}\n}}\n", json!(provider), hcl.trim_end());
        }
    }

    pub fn file(&mut self, name: String, document: &Value) {
        self.files.insert(name, format!("{document:#}\n"));
    }

    pub fn text(&mut self, name: &str, text: String) {
        self.files.insert(name.to_owned(), text);
    }

    pub fn into_files(mut self) -> IndexMap<String, String> {
        if !self.overrides.is_null() {
            let overrides = self.overrides.take();
            self.file(format!("{OVERRIDES}.tf.json"), &overrides);
        }
        if !self.providers.is_empty() {
            self.files.insert(format!("{OVERRIDES}.tf"), self.providers);
        }
        self.files
    }
}
