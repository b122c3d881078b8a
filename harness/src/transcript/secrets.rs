//! The values that must never be shown, in each form in which they could turn up.

use std::collections::BTreeSet;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use crate::{
    json,
    scenario::{HclFacts, Object, Scenario, Step, namespace},
};

/// Where a Secret, or a typed resource for one, holds its values.
const VALUE_FIELDS: [&str; 5] = ["data", "stringData", "binary_data", "data_wo", "binary_data_wo"];

#[derive(Debug, Clone, Default)]
pub struct Secrets {
    pub(super) forms: BTreeSet<String>,
}

impl Secrets {
    /// Those that a scenario spells out, which an error may quote before any plan or request has shown them.
    pub fn of_scenario(scenario: &Scenario, own_namespace: &str) -> Self {
        let (mut known, mut names) = (Vec::new(), BTreeSet::new());
        for stage in scenario.configurations() {
            for (name, manifest) in stage.manifests.into_iter().filter(|(_, manifest)| manifest["kind"] == "Secret") {
                names.insert(name);
                known.push(manifest);
            }
            known.extend(stage.hcl.and_then(|hcl| HclFacts::parse(&hcl).ok()).iter().flat_map(HclFacts::secrets));
        }
        let is_secret = |object: &Object| match object {
            Object::Manifest(name) => names.contains(name),
            Object::Other(other) => other.kind == "Secret",
        };
        for step in scenario.all_steps() {
            match (step, step.object().is_some_and(is_secret)) {
                (Step::Create(create), _) if create.object["kind"] == "Secret" => known.push(create.object.clone()),
                (Step::Patch(patch), true) => known.extend([patch.merge.clone().into(), patch.apply.clone().into()]),
                (Step::Assert(assert), true) => {
                    known.extend([assert.has.clone().into(), assert.contains.clone().into()])
                }
                _ => {}
            }
        }
        let mut secrets = Self::default();
        secrets.of_secret(&namespace::fill_value(&known.into(), own_namespace));
        secrets
    }

    /// One value, which may be plain or in base64.
    pub fn text(&mut self, value: &str) {
        let decoded = BASE64_STANDARD.decode(value).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        self.forms.insert(BASE64_STANDARD.encode(value));
        for plain in [Some(value), decoded.as_deref()].into_iter().flatten() {
            // Errors quote a value as it is, as a string in Go or JSON, wrapped anew, or only in part.
            let quote = |text: &str| {
                Value::from(text).to_string().split_at(1).1.strip_suffix('"').unwrap_or_default().to_owned()
            };
            let for_html = quote(plain).replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
            let unwrapped = plain.split_whitespace().collect::<Vec<_>>().join(" ");
            self.forms.extend([plain.trim().to_owned(), quote(plain), quote(&quote(plain)), for_html, unwrapped]);
            self.forms.extend(plain.lines().map(str::trim).filter(|line| line.len() >= 8).map(str::to_owned));
        }
        self.forms.retain(|form| !form.trim().is_empty());
    }

    /// Every string in a value.
    pub fn all(&mut self, value: &Value) {
        json::descendants(value).filter_map(Value::as_str).for_each(|text| self.text(text));
    }

    /// The values of something that is known to be a Secret, a part of one, or a list of them.
    pub fn of_secret(&mut self, secret: &Value) {
        for part in json::descendants(secret).filter(|part| part.is_object()) {
            for values in VALUE_FIELDS.map(|field| &part[field]) {
                self.all(values);
                // A PIN without its quotes is refused by the server, in an error that repeats it.
                json::descendants(values)
                    .filter(|value| value.is_number())
                    .for_each(|number| self.text(&number.to_string()));
            }
        }
    }

    /// The values of the Secrets that stand anywhere in `value`.
    pub fn within(&mut self, value: &Value) {
        json::descendants(value).filter(|part| part["kind"] == "Secret").for_each(|secret| self.of_secret(secret));
    }

    /// The same for a resource's values, since a typed resource says that it is a Secret only by its type.
    pub fn of_resource(&mut self, resource_type: &str, values: &Value) {
        if resource_type.contains("secret") { self.of_secret(values) } else { self.within(values) }
    }
}
