//! Whether the suite already has a scenario for a finding.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::{
    judge::holds,
    object::kind_in,
    scenario::{Check, KnownBug, Scenario},
    session::ProviderChoice,
};

static RESOURCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"resource "(\w+)""#).expect("valid"));

/// What a finding is about.
#[derive(Clone, Copy)]
pub enum About<'a> {
    Manifest,
    Resource { kind: &'a str, attribute: &'a [String] },
}

/// The id of a scenario with a known bug of this release that fails the same check with the same message. For a typed
/// resource, the scenario must have its kind, its attribute and the block around that too.
pub fn scenario(
    suite: &[Arc<Scenario>],
    provider: &ProviderChoice,
    about: About,
    check: Check,
    message: &str,
) -> Option<String> {
    let is_about = |scenario: &Scenario| match (about, &scenario.hcl) {
        (About::Manifest, _) => !scenario.manifests.is_empty(),
        (About::Resource { kind, attribute }, Some(hcl)) => {
            RESOURCE.captures_iter(hcl).any(|found| kind_in(&found[1]) == kind)
                && attribute
                    .iter()
                    .rev()
                    .take(2)
                    .all(|name| hcl.contains(name) || format!("{:?}", scenario.steps).contains(name))
        }
        (About::Resource { .. }, None) => false,
    };
    let is_same = |bug: &KnownBug| {
        provider.profile.is(&bug.provider)
            && bug.version.includes(&provider.counts_as())
            && bug.check == check
            && bug.message.as_ref().is_some_and(|texts| texts.iter().any(|text| holds(message, text)))
    };
    suite
        .iter()
        .find(|scenario| scenario.known_bugs.iter().any(is_same) && is_about(scenario))
        .map(|scenario| scenario.id.clone())
}
