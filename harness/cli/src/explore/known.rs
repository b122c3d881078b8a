//! Whether the suite already has a scenario for a finding.

use std::{
    collections::HashSet,
    sync::{Arc, LazyLock},
};

use regex::Regex;
use tfconform_format::{
    hcl::words,
    object::{is_version, kind_in},
    scenario::{Check, KnownBug, Scenario},
};
use tfconform_judge::judge::holds;
use tfconform_runtime::session::ProviderChoice;

static RESOURCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"resource "(\w+)""#).expect("valid"));

/// What a finding is about.
#[derive(Clone, Copy)]
pub enum About<'a> {
    Manifest,
    Resource(Resource<'a>),
}

#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub resource_type: &'a str,
    pub attribute: &'a [String],
    /// The resource before and after its change.
    pub hcl: &'a str,
}

/// The id of a scenario with a known bug of this release that fails the same check, with the same message if it names
/// one. Of several scenarios for a typed resource, it is the one with the most similar configuration.
pub fn scenario(
    suite: &[Arc<Scenario>],
    provider: &ProviderChoice,
    about: About,
    check: Check,
    message: &str,
) -> Option<String> {
    let is_same = |bug: &&KnownBug| {
        provider.profile.is(&bug.provider)
            && bug.version.includes(&provider.counts_as())
            && bug.check == check
            && bug.message.as_ref().is_none_or(|texts| texts.iter().any(|text| holds(message, text)))
    };
    let bugs =
        suite.iter().flat_map(|scenario| scenario.known_bugs.iter().filter(is_same).map(move |bug| (scenario, bug)));
    let candidates = bugs.filter_map(|(scenario, bug)| {
        let has_message = bug.message.is_some();
        let distance = match about {
            About::Manifest => (has_message && !scenario.manifests.is_empty()).then_some(0),
            About::Resource(resource) => {
                resource.distance(scenario.hcl.as_ref()?, &format!("{:?}", scenario.steps), has_message)
            }
        };
        Some((distance?, &scenario.id))
    });
    candidates.min_by_key(|(distance, _)| *distance).map(|(_, id)| id.clone())
}

impl Resource<'_> {
    /// How many words only one of the two configurations has. `None` if the scenario lacks the type, the attribute or
    /// the block around it.
    ///
    /// A finding can come from leaving an attribute out. If the messages agree, the blocks around that are enough.
    fn distance(&self, hcl: &str, steps: &str, messages_agree: bool) -> Option<usize> {
        if !RESOURCE.captures_iter(hcl).any(|found| is_alias(&found[1], self.resource_type)) {
            return None;
        }
        let [own, written, edited] = [self.hcl, hcl, steps].map(|text| words(text).collect::<HashSet<_>>());
        let names = self.attribute.iter().rev().map(String::as_str);
        let mut needed = names.filter(|name| own.contains(name) || !messages_agree).take(2);
        needed
            .all(|name| written.contains(name) || edited.contains(name))
            .then(|| own.symmetric_difference(&written).count())
    }
}

/// A type with no version in its name counts as that of version 1.
fn is_alias(one: &str, other: &str) -> bool {
    let version = |name: &str| name.rsplit('_').find(|word| is_version(word)).unwrap_or("v1").to_owned();
    kind_in(one) == kind_in(other) && version(one) == version(other)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const JOB: &str = r#"resource "kubernetes_job_v1" "a" { rule { on_exit_codes { values = [2] } } }"#;

    fn distance(resource_type: &str, attribute: &str, hcl: &str, scenario: &str, agree: bool) -> Option<usize> {
        let attribute = Vec::from_iter(attribute.split('.').map(String::from));
        Resource { resource_type, attribute: &attribute, hcl }.distance(scenario, "", agree)
    }

    #[rstest]
    #[case::the_attribute("kubernetes_job_v1", "rule.on_exit_codes.values", false, true)]
    #[case::an_alias("kubernetes_job", "rule.on_exit_codes.values", false, true)]
    #[case::another_version("kubernetes_job_v2", "rule.on_exit_codes.values", true, false)]
    #[case::another_kind("kubernetes_pod_v1", "rule.on_exit_codes.values", true, false)]
    #[case::left_out_with_the_same_message("kubernetes_job_v1", "rule.on_exit_codes.container_name", true, true)]
    #[case::left_out_with_no_message("kubernetes_job_v1", "rule.on_exit_codes.container_name", false, false)]
    #[case::part_of_a_word("kubernetes_job_v1", "rule.exit_codes", false, false)]
    fn a_scenario_needs_the_type_and_the_attribute(
        #[case] resource_type: &str,
        #[case] attribute: &str,
        #[case] messages_agree: bool,
        #[case] is_about: bool,
    ) {
        assert_eq!(distance(resource_type, attribute, JOB, JOB, messages_agree).is_some(), is_about);
    }

    #[test]
    fn a_scenario_with_more_in_it_is_further_away() {
        let plain = r#"resource "kubernetes_pod_v1" "a" { spec { volume {} } }"#;
        let fuller = r#"resource "kubernetes_pod_v1" "a" { spec { volume { config_map { items {} } } } }"#;
        let from = |scenario| distance("kubernetes_pod_v1", "spec.volume", plain, scenario, true);
        assert_eq!((from(plain), from(fuller)), (Some(0), Some(2)));
    }
}
