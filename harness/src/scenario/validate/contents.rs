//! The problems of a configuration: its manifests, its `hcl` and its files.

use std::path::{Component, Path};

use serde_json::Value;

use super::Findings;
use crate::{
    json::{self, FieldPath},
    object::ObjectRef,
    scenario::{Configuration, HclFacts},
};

impl Findings {
    /// Checks the configuration as it stands, after the change at `at`.
    pub(super) fn contents(&mut self, at: &FieldPath) {
        let Configuration { manifests, hcl, files } = self.configuration.clone();
        let lead = if self.prefix.is_empty() { "" } else { "is wrong: " };
        for (name, manifest) in &manifests {
            let at = at.key("manifests").key(name);
            let fine = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
            self.require(
                fine,
                &at,
                format!(
                    "{lead}\"{name}\" cannot name a resource; use letters, digits, _ and -, and start with a letter"
                ),
            );
            self.whole_object(manifest, &at, &format!("{lead}the manifest \"{name}\""));
            if is_denormalised(manifest) {
                self.add(&at, format!("{lead}the manifest \"{name}\" holds text that is not in Unicode's composed form (NFC), so the engine would change it; compose it"));
            }
            self.known.insert(name.clone());
        }
        match hcl.as_deref().map(HclFacts::parse) {
            Some(Err(cause)) => self.add(&at.key("hcl"), format!("{lead}`hcl` {cause}")),
            Some(Ok(facts)) => {
                facts.clash().into_iter().for_each(|clash| self.add(&at.key("hcl"), format!("{lead}`hcl` {clash}")))
            }
            None => {}
        }
        for path in files.keys() {
            let at = at.key("files").key(path);
            let parts: Vec<_> = Path::new(path).components().filter(|part| *part != Component::CurDir).collect();
            let inside = !parts.is_empty()
                && !path.contains('\0')
                && parts.iter().all(|part| matches!(part, Component::Normal(_)));
            self.require(
                inside,
                &at,
                format!("{lead}the file \"{path}\" is not inside the run's folder; use a relative path without .."),
            );
            let first = parts.first().map(|part| part.as_os_str().to_string_lossy()).unwrap_or_default();
            let reserved = ["main.tf", "tfconform.tf"].contains(&&*first)
                || first.starts_with(".terraform")
                || first.starts_with("terraform.");
            self.require(
                !reserved,
                &at,
                format!("{lead}the harness or the engine writes \"{first}\" itself; choose another name"),
            );
        }
    }

    pub(super) fn whole_object(&mut self, object: &Value, at: &FieldPath, what: &str) {
        let ObjectRef { api_version, kind, name, namespace } = ObjectRef::of(object);
        let fine = ![api_version, kind, name].contains(&String::new())
            && (namespace.is_some() || object["metadata"]["namespace"].is_null());
        self.require(fine, at, format!("{what} needs apiVersion, kind and metadata.name, all as text"));
    }
}

/// Engines normalise every string, and the provider would be blamed for the difference.
fn is_denormalised(manifest: &Value) -> bool {
    let keys = json::descendants(manifest).filter_map(Value::as_object).flat_map(|map| map.keys().map(String::as_str));
    json::descendants(manifest).filter_map(Value::as_str).chain(keys).any(|text| !unicode_normalization::is_nfc(text))
}
