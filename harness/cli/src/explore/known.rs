//! Whether the suite already has a scenario for a finding.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::Value;
use tfconform_base::json;
use tfconform_format::{
    object::{is_version, kind_in},
    program::{Operation, Write, compile},
    scenario::{Check, KnownBug, Scenario},
};
use tfconform_judge::judge::holds;
use tfconform_runtime::session::ProviderChoice;

pub struct Found<'a> {
    pub scenario: &'a Scenario,
    /// The names that lead to the attribute of a typed resource that it is about.
    pub attribute: &'a [String],
    pub check: Check,
    pub message: &'a str,
}

/// What a scenario is made of.
#[derive(Default)]
struct Facts {
    /// Each resource type, with an alias counted as its `_v1` name.
    types: BTreeSet<(String, String)>,
    has_manifests: bool,
    /// The names of all attributes, blocks and fields, in each form that the configuration takes.
    names: BTreeSet<String>,
    /// What happens besides applies.
    events: BTreeSet<&'static str>,
}

impl Facts {
    fn of(scenario: &Scenario) -> Option<Self> {
        let program = compile(scenario).ok()?;
        let resources = || program.sources().flat_map(|source| source.outline.resources());
        let version = |name: &str| name.rsplit('_').find(|word| is_version(word)).unwrap_or("v1").to_owned();
        let bodies = resources().map(|(.., body)| body).chain(program.manifests());
        let maps = bodies.flat_map(json::descendants).filter_map(Value::as_object);
        let event = |operation: &Operation| match operation {
            Operation::Import(_) | Operation::ImportBlock(_) => Some("import"),
            Operation::Use(_) => Some("upgrade"),
            Operation::Write(Write::Patch { .. }) => Some("drift"),
            Operation::Write(Write::Delete(_)) => Some("deletion"),
            Operation::Write(Write::Crds(_)) => Some("new CRD"),
            _ => None,
        };
        Some(Self {
            types: resources().map(|(name, ..)| (kind_in(name), version(name))).collect(),
            has_manifests: program.manifests().next().is_some(),
            names: maps.flat_map(|map| map.keys().cloned()).collect(),
            events: program.operations().filter_map(event).collect(),
        })
    }

    /// How many names only one of the two has. `None` if the other does something else, or lacks the attribute or the
    /// block around it. A finding can come from leaving an attribute out: if the messages agree, its blocks are enough.
    fn distance(&self, other: &Self, attribute: &[String], messages_agree: bool) -> Option<usize> {
        let mut needed = attribute.iter().rev().filter(|name| self.names.contains(*name) || !messages_agree).take(2);
        let is_about_the_same = match self.has_manifests {
            true => other.has_manifests && messages_agree && self.types == other.types,
            false => self.types.is_subset(&other.types) && needed.all(|name| other.names.contains(name)),
        };
        (is_about_the_same && self.events == other.events)
            .then(|| self.names.symmetric_difference(&other.names).count())
    }
}

/// The id of the most similar scenario with a known bug of this release that fails the same check, with the same
/// message if it names one.
pub fn scenario(suite: &[Arc<Scenario>], provider: &ProviderChoice, found: &Found) -> Option<String> {
    let is_same = |bug: &&KnownBug| {
        provider.profile.is(&bug.provider)
            && bug.version.includes(&provider.counts_as())
            && bug.check == found.check
            && bug.message.as_ref().is_none_or(|texts| texts.iter().any(|text| holds(found.message, text)))
    };
    let own = Facts::of(found.scenario)?;
    let candidates = suite.iter().filter_map(|scenario| {
        let has_message = scenario.known_bugs.iter().filter(is_same).map(|bug| bug.message.is_some()).max()?;
        Some((own.distance(&Facts::of(scenario)?, found.attribute, has_message)?, &scenario.id))
    });
    candidates.min().map(|(_, id)| id.clone())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    fn facts(resource_type: &str, comment: &str) -> Facts {
        let hcl = format!(
            "# {comment}\nresource \"{resource_type}\" \"a\" {{\nrule {{\non_exit_codes {{\nvalues = [2]\n}}\n}}\n}}"
        );
        let text = json!({"description": "A test.", "hcl": hcl, "steps": ["apply"]}).to_string();
        Facts::of(&crate::suite::from_text(&text, "a", "a.yaml".as_ref(), &Default::default()).unwrap()).unwrap()
    }

    #[rstest]
    #[case::the_attribute("kubernetes_job_v1", "rule.on_exit_codes.values", false, true)]
    #[case::an_alias("kubernetes_job", "rule.on_exit_codes.values", false, true)]
    #[case::another_version("kubernetes_job_v2", "rule.on_exit_codes.values", true, false)]
    #[case::another_kind("kubernetes_pod_v1", "rule.on_exit_codes.values", true, false)]
    #[case::left_out_with_the_same_message("kubernetes_job_v1", "rule.on_exit_codes.container_name", true, true)]
    #[case::only_in_a_comment("kubernetes_job_v1", "rule.on_exit_codes.container_name", false, false)]
    fn a_scenario_needs_the_type_and_the_attribute(
        #[case] resource_type: &str,
        #[case] attribute: &str,
        #[case] messages_agree: bool,
        #[case] is_about: bool,
    ) {
        let (attribute, known) =
            (Vec::from_iter(attribute.split('.').map(String::from)), facts("kubernetes_job_v1", "container_name"));
        assert_eq!(facts(resource_type, "").distance(&known, &attribute, messages_agree).is_some(), is_about);
    }
}
