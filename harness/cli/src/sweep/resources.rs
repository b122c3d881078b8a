//! The resource types that a scenario uses, so that readers can look up the bugs of the types that they use.

use std::collections::BTreeSet;

use regex::regex;
use tfconform_format::{hcl::Outline, program::compile, provider::Profile, scenario::Scenario};

/// The provider's types in any of the scenario's configurations. A data source has `data.` in front.
pub fn used_by(scenario: &Scenario, provider: &Profile) -> BTreeSet<String> {
    let Ok(program) = compile(scenario) else { return BTreeSet::new() };
    let manifest = provider.manifest.as_ref().filter(|_| program.manifests().next().is_some());
    let written = program.sources().flat_map(|source| in_hcl(&source.outline, provider.local_name()));
    written.chain(manifest.map(|manifest| manifest.resource.clone())).collect()
}

/// The name under which a type is listed. `block` is `resource`, `data` or `ephemeral`.
pub fn listed_as(block: &str, kind: &str) -> String {
    // `kubernetes_secret` and `kubernetes_secret_v1` are one resource under two names, so they are listed as one.
    let api_version = regex!(r"_v\d+(?:beta\d+)?(_|$)");
    let kind = api_version.replace(kind, "$1");
    if block == "resource" { kind.into() } else { format!("{block}.{kind}") }
}

fn in_hcl(outline: &Outline, provider_name: &str) -> Vec<String> {
    let own = outline.headers().filter_map(|header| match header {
        [block, kind, _] if kind.split('_').next() == Some(provider_name) => Some(listed_as(block, kind)),
        _ => None,
    });
    own.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_providers_types_count_and_an_api_version_does_not() {
        let hcl = r#"
            resource "kubernetes_config_map_v1_data" "a" {}
            resource "terraform_data" "b" {}
            data "kubernetes_secret_v1" "c" {}
            output "kubernetes_name" {}
        "#;
        assert_eq!(
            super::in_hcl(&super::Outline::parse(hcl).unwrap(), "kubernetes"),
            ["kubernetes_config_map_data", "data.kubernetes_secret"]
        );
    }
}
