//! The files that stand beside a module's safe copy: the scenario's own `hcl` and manifests, and the declarations that
//! those need and the module lacks.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use tfconform_base::{Result, version::Version};

use super::{ImportBlock, Profile, Rendering};
use crate::{hcl, module::SafeCopy, program::Configuration};

/// An override file adds to a module's `required_providers`, where a second such block would be an error.
const REQUIREMENTS: &str = "tfconform_override.tf.json";

/// The file that tells the engine where these providers come from.
pub fn requirements<'a>(profiles: impl Iterator<Item = &'a Profile>) -> (String, String) {
    let required: Map<String, Value> =
        profiles.map(|profile| (profile.local_name().into(), json!({"source": profile.source}))).collect();
    (REQUIREMENTS.into(), json!({"terraform": {"required_providers": required}}).to_string())
}

/// `providers` has each provider at work, with the body that its `provider` block needs.
pub fn beside_module(
    rendering: Rendering<'_>,
    configuration: &Configuration,
    imports: &[ImportBlock],
    copy: &SafeCopy,
    providers: &[(&Profile, String)],
    kubeconfig: &Path,
) -> Result<IndexMap<String, String>> {
    // The module may have a `var.namespace` of its own, so the manifests get theirs spelled out.
    let mut own = configuration.clone();
    for manifest in own.manifests.values_mut() {
        *manifest = rendering.value(&rendering.scopes.place(manifest)).into();
    }
    let mut files = rendering.files(&own, imports, &Version::new(0, 0, 0))?;
    let main = files.shift_remove("main.tf").unwrap_or_default();
    files.insert("tfconform-main.tf".into(), main);

    let mut preamble = String::new();
    for (name, value) in [("namespace", rendering.namespace), ("kubeconfig", &kubeconfig.to_string_lossy())] {
        if !copy.variables.contains(name) {
            preamble += &format!("variable \"{name}\" {{\n  default = {}\n}}\n", hcl::text(value));
        }
    }
    for (profile, body) in providers {
        if !body.is_empty() && !copy.configured.contains(&profile.source) {
            preamble += &format!("provider \"{}\" {{\n{body}}}\n", profile.local_name());
        }
    }
    files.insert(Rendering::PREAMBLE.into(), preamble);
    let undeclared = providers.iter().map(|(profile, _)| *profile).filter(|it| !copy.declared.contains(&it.source));
    files.extend([requirements(undeclared)]);
    Ok(files)
}
