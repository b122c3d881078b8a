//! `configure`, and the scenario's first configuration, which has the same parts.

use std::{
    path::{Component, Path},
    sync::Arc,
};

use itertools::Itertools;
use serde_json::Value;
use tfconform_base::json::{self, FieldPath};

use super::{module, table::Compiled};
use crate::{
    hcl::Outline,
    program::{ChartSource, Operation, Revision, Source, context::Context},
    scenario::{Configure, Scenario},
};

pub fn first_configuration(context: &mut Context, at: &FieldPath) {
    let Scenario { manifests, hcl, files, charts, module, variables, var_files, stand_ins, user, .. } =
        context.scenario.clone();
    let (hcl, files) = (hcl.map(Some), files.into_iter().map(|(path, text)| (path, Some(text))).collect());
    let all =
        Configure { name: None, manifests, hcl, files, charts: Some(charts), module, variables, var_files, stand_ins };
    configure(context, &all, at);
    if let Some(user) = &user {
        super::access::user(context, user, &at.key("user"));
    }
}

pub fn configure(context: &mut Context, options: &Configure, at: &FieldPath) -> Compiled {
    let mut changes = Vec::from_iter(module::set_module(context, options, at));
    for (name, manifest) in &options.manifests {
        if !manifest.is_null() || context.step.is_none() {
            changes.push(set_manifest(context, name, manifest.clone(), &at.key("manifests").key(name)));
        } else if context.configuration.manifests.contains_key(name) {
            changes.push(context.change(Revision::Manifest(name.clone(), None)));
        } else {
            context.reject(at, format!("removes {}", context.no_such_manifest(name)));
        }
    }
    changes.extend(options.hcl.clone().map(|text| match text {
        Some(text) => set_hcl(context, text, &at.key("hcl")),
        None => context.change(Revision::Hcl(None)),
    }));
    for (path, text) in &options.files {
        match text {
            Some(text) => changes.push(set_file(context, path, text.clone(), &at.key("files").key(path))),
            None if context.configuration.files.contains_key(path) => {
                changes.push(context.change(Revision::File(path.clone(), None)));
            }
            None => context.reject(at, format!("removes \"{path}\", which is not in `files`")),
        }
    }
    changes.extend(options.charts.as_ref().map(|paths| set_charts(context, paths, &at.key("charts"))));
    check_charts(context, &at.key("charts"));
    let hcl = options.hcl.as_ref().map(|_| "hcl");
    let parts = options.manifests.keys().map(String::as_str).chain(hcl).chain(options.files.keys().map(String::as_str));
    let mut parts = parts.chain(options.charts.as_ref().map(|_| "charts")).chain(module::given(options));
    Compiled::new(parts.join(", "), Operation::Configure(changes))
}

/// The words that join "step N" to a sentence about one part of the configuration.
fn lead(context: &Context) -> &'static str {
    if context.step.is_some() { "is wrong: " } else { "" }
}

pub fn set_manifest(context: &mut Context, name: &str, manifest: Value, at: &FieldPath) -> Revision {
    let lead = lead(context);
    if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    {
        let advice = "use letters, digits, _ and -, and start with a letter";
        context.reject(at, format!("{lead}\"{name}\" cannot name a resource; {advice}"));
    }
    context.whole_object(&manifest, at, &format!("{lead}the manifest \"{name}\""));
    if is_denormalised(&manifest) {
        let cause = "holds text that is not in Unicode's composed form (NFC), so the engine would change it";
        context.reject(at, format!("{lead}the manifest \"{name}\" {cause}; compose it"));
    }
    context.change(Revision::Manifest(name.to_owned(), Some(Arc::new(manifest))))
}

pub fn set_hcl(context: &mut Context, text: String, at: &FieldPath) -> Revision {
    let outline = Outline::parse(&text);
    if let Some(cause) = outline.as_ref().map_or_else(|cause| Some(cause.as_str()), |outline| outline.clash()) {
        context.reject(at, format!("{}`hcl` {cause}", lead(context)));
    }
    context.change(Revision::Hcl(Some(Arc::new(Source { text, outline: outline.unwrap_or_default() }))))
}

pub fn set_file(context: &mut Context, path: &str, text: String, at: &FieldPath) -> Revision {
    let lead = lead(context);
    let parts: Vec<_> = Path::new(path).components().filter(|part| *part != Component::CurDir).collect();
    if parts.is_empty() || path.contains('\0') || !parts.iter().all(|part| matches!(part, Component::Normal(_))) {
        let advice = "use a relative path without ..";
        context.reject(at, format!("{lead}the file \"{path}\" is not inside the run's folder; {advice}"));
    }
    let first = parts.first().map(|part| part.as_os_str().to_string_lossy()).unwrap_or_default();
    if ["main.tf", "tfconform.tf"].contains(&&*first)
        || first.starts_with(".terraform")
        || first.starts_with("terraform.")
    {
        context.reject(at, format!("{lead}the harness or the engine writes \"{first}\" itself; choose another name"));
    }
    context.change(Revision::File(path.to_owned(), Some(Source::file(path, text))))
}

fn set_charts(context: &mut Context, paths: &[String], at: &FieldPath) -> Revision {
    let mut charts = indexmap::IndexMap::new();
    for (index, path) in paths.iter().enumerate() {
        let in_files = ChartSource::in_files(path, &context.configuration);
        match in_files.map_or_else(|| ChartSource::folder(&context.beside(Path::new(path))), Ok) {
            Ok(source) => drop(charts.insert(path.clone(), source)),
            Err(cause) => context.reject(&at.index(index), format!("{}the chart \"{path}\" {cause}", lead(context))),
        }
    }
    context.change(Revision::Charts(charts))
}

/// A change to `files` may have broken a chart that is served from there.
fn check_charts(context: &mut Context, at: &FieldPath) {
    let (configuration, mut seen) = (context.configuration.clone(), std::collections::HashSet::new());
    for (path, source) in &configuration.charts {
        let cause = match source.read(&configuration, str::to_owned) {
            Ok(chart) if seen.insert((chart.name.clone(), chart.version.clone())) => continue,
            Ok(_) => "has the name and the version of another in `charts`".into(),
            Err(cause) => cause,
        };
        context.reject(at, format!("{}the chart \"{path}\" {cause}", lead(context)));
    }
}

/// Engines normalise every string, and the provider would be blamed for the difference.
fn is_denormalised(manifest: &Value) -> bool {
    let keys = json::descendants(manifest).filter_map(Value::as_object).flat_map(|map| map.keys().map(String::as_str));
    json::descendants(manifest).filter_map(Value::as_str).chain(keys).any(|text| !unicode_normalization::is_nfc(text))
}
