//! What a stored result depends on. If that changes, the result is measured again.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use sha2::{Digest, Sha256};
use tfconform_base::{Context, Result};
use tfconform_format::{
    provider::Profile,
    scenario::{Check, Scenario},
    yaml,
};

use crate::suite;

/// The keys that change nothing in a run. Every other key counts, so that a new one cannot be forgotten.
const DESCRIPTIVE: [&str; 6] = ["format", "description", "links", "tags", "known_bugs", "snapshot"];
/// The first format had no such prefix.
const PREFIX: &str = "2-";

/// Of the scenario's keys, its CRDs and the files that it reads. Comments and layout in its own file do not count.
pub fn of_scenario(scenario: &Scenario, results: &Path) -> Result<String> {
    let mut keys = scenario.document.as_object().cloned().unwrap_or_default();
    keys.retain(|key, _| !DESCRIPTIVE.contains(&key.as_str()));
    // It chooses the releases, and changes no result.
    let requires = keys.entry("requires").or_insert(serde_json::json!({})).as_object_mut();
    requires.map(|requires| requires.shift_remove("version"));
    keys.sort_keys();

    let mut digest = Sha256::new_with_prefix(serde_json::Value::from(keys).to_string());
    scenario.crd_files.values().flat_map(|crds| crds.iter()).for_each(|crd| digest.update(crd.object.to_string()));
    for path in suite::paths_read_by(scenario) {
        for file in suite::files_in(&path, &[results.to_owned(), scenario.path.clone()]) {
            let bytes = std::fs::read(&file).usage(format!("cannot read {}", file.display()))?;
            digest.update(format!("{}\0", file.strip_prefix(&path).unwrap_or(&file).display()));
            digest.update(Sha256::digest(String::from_utf8(bytes).map_or_else(|it| it.into_bytes(), with_newlines)));
        }
    }
    Ok(format!("{PREFIX}{}", short(digest)))
}

/// So that a checkout with CRLF has the same digest.
fn with_newlines(text: String) -> Vec<u8> {
    text.replace("\r\n", "\n").into_bytes()
}

/// The flags that change how a provider is judged: `--check`, and a `--profile` for a provider that the scenario uses.
pub fn of_flags(scenario: &Scenario, provider: &Profile, checks: &[Check], profiles: &[PathBuf]) -> Result<String> {
    let mut flags: Vec<String> = checks.iter().map(|check| format!("--check={check}")).collect();
    for path in profiles {
        let profile = yaml::value(path)?;
        let source = profile["source"].as_str().unwrap_or_default();
        if provider.is(source) || scenario.module.is_some() || scenario.providers.contains_key(source) {
            flags.push(format!("--profile={}", short(Sha256::new_with_prefix(profile.to_string()))));
        }
    }
    Ok(flags.iter().sorted().dedup().join(" "))
}

/// Whether `stored` is this scenario's digest in the first format. That one covered only these keys and no files, so it
/// proves nothing for a scenario that reads any.
pub fn is_of_first_format(stored: &str, scenario: &Scenario) -> Result<bool> {
    const KEYS: [&str; 8] =
        ["crds", "field_manager", "manifests", "hcl", "files", "provider_config", "skip_checks", "steps"];
    if stored.starts_with(PREFIX) || !suite::paths_read_by(scenario).is_empty() {
        return Ok(false);
    }
    let text = yaml::read(&scenario.path)?;
    let document = yaml::document(&text).map_err(|problem| problem.in_file(&scenario.path))?;
    let mut digest = Sha256::new();
    for (key, node) in KEYS.iter().filter_map(|key| Some((key, document.get(key)?))) {
        // A bare `yes` where the format wants text is valid, yet has no type of its own.
        digest.update(format!("{key}{}", node.to_json().unwrap_or_else(|_| text.as_str().into())));
    }
    scenario.crd_files.values().flat_map(|crds| crds.iter()).for_each(|crd| digest.update(crd.object.to_string()));
    Ok(short(digest) == stored)
}

fn short(digest: Sha256) -> String {
    hex::encode(&digest.finalize()[..8])
}
