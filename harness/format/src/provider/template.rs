//! The templates in a profile.

use minijinja::{Environment, UndefinedBehavior};
use tfconform_base::{Context, Result};

pub fn render(template: &str, variables: minijinja::Value) -> Result<String> {
    render_as(UndefinedBehavior::Strict, template, variables)
}

/// For a template whose variables are a resource's attributes, which differ between releases.
pub fn render_attributes(template: &str, attributes: &serde_json::Value) -> Result<String> {
    let all = attributes.as_object().into_iter().flatten();
    let texts = all.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())));
    render_as(UndefinedBehavior::Chainable, template, std::collections::BTreeMap::from_iter(texts).into())
}

fn render_as(undefined: UndefinedBehavior, template: &str, variables: minijinja::Value) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(undefined);
    templates.render_str(template, variables).usage("a template of the profile is wrong")
}
