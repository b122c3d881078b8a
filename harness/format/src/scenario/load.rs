//! From a file's text to a scenario, with the position of each mistake.

use std::path::Path;

use itertools::Itertools;
use serde_json::Value;
use tfconform_base::{Error, Result, json::FieldPath};

use super::{CrdFolders, Scenario, Step, shorthand};
use crate::{
    object,
    yaml::{self, Node, Problem},
};

const FORMAT: u64 = 1;

/// Places that hold text, however much it looks like a number or a boolean.
const TEXTS: &[&str] = &[
    "description",
    "tags",
    "files *",
    "providers *",
    "requires version",
    "requires engine_version",
    "requires kubernetes",
    "known_bugs version",
    "known_bugs engine_version",
    "known_bugs kubernetes",
    "known_bugs message",
    "known_bugs step",
    "steps use",
    "steps configure files *",
    "steps import id",
    "steps * name",
    "steps * error",
    "steps * may_error",
    "steps * warning",
    "steps simulate *",
    "steps webhook deny",
    "steps * after",
    "steps * within",
    "steps * retry_after",
];

/// `path` is named in messages, and CRDs that start with `./` are found beside it. `mistakes` finds what is wrong
/// beyond the syntax. The error lists every problem.
pub fn parse(
    text: &str,
    id: &str,
    path: &Path,
    crds: &CrdFolders,
    mistakes: impl FnOnce(&Scenario) -> Vec<(FieldPath, String)>,
) -> Result<Scenario> {
    let mut document = yaml::document(text).map_err(|problem| problem.in_file(path))?;
    let mut scenario = typed(&mut document).map_err(|problem| problem.in_file(path))?;
    (scenario.id, scenario.path) = (id.to_owned(), path.to_owned());

    let mut problems = mistakes(&scenario);
    for (place, named) in crd_paths(&scenario) {
        match crds.load(&named, path) {
            Ok(loaded) => drop(scenario.crd_files.insert(named, loaded)),
            Err(error) => problems.push((place, error.to_string())),
        }
    }
    if problems.is_empty() {
        return Ok(scenario);
    }
    let line = |(place, message)| Problem::new(document.position(&place), message).in_file(path).to_string();
    Err(Error::Usage(problems.into_iter().map(line).join("\n")))
}

/// The known bugs of a scenario whose syntax is right.
pub fn known_bugs(text: &str) -> Vec<super::KnownBug> {
    let scenario = yaml::document(text).and_then(|mut document| typed(&mut document));
    scenario.map(|scenario| scenario.known_bugs).unwrap_or_default()
}

fn typed(document: &mut Node) -> Result<Scenario, Problem> {
    let at = |document: &Node, path: FieldPath| document.position(&path);
    // Before anything else, since a newer format may have keys that this one would call unknown.
    if let Some(format) = document.get("format").map(Node::to_json).transpose()?.filter(|format| *format != FORMAT) {
        let message = match format.as_u64() {
            Some(2..) => {
                format!("format {format} is newer than this tfconform, which reads format {FORMAT}; upgrade tfconform")
            }
            _ => format!("{format} is not a format; write {FORMAT}, or leave the key out"),
        };
        return Err(Problem::new(at(document, FieldPath::default().key("format")), message));
    }
    for pattern in TEXTS {
        document.keep_text(&pattern.split(' ').collect::<Vec<_>>());
    }
    let mut value = document.to_json()?;
    let Some(keys) = value.as_object_mut() else {
        return Err(Problem::new(
            at(document, FieldPath::default()),
            "a scenario is a map with `description` and `steps`",
        ));
    };
    // A key whose entries are all commented out is as good as left out.
    keys.retain(|_, value| !value.is_null());
    let written = value.clone().into();
    shorthand::expand(value.get_mut("steps"));
    for (index, step) in tfconform_base::json::items(&value["steps"]).iter().enumerate() {
        if step.as_object().is_none_or(|verbs| verbs.len() != 1) {
            let message = format!(
                "step {} must be one verb; indent its options under it, as in `apply: {{name: first}}`",
                index + 1
            );
            return Err(Problem::new(at(document, FieldPath::default().key("steps").index(index)), message));
        }
    }
    let mut scenario: Scenario = document.deserialize(value)?;
    scenario.document = written;
    objects(&mut scenario).for_each(object::strip_server_fields);
    Ok(scenario)
}

fn objects(scenario: &mut Scenario) -> impl Iterator<Item = &mut Value> {
    let in_steps = scenario.steps.iter_mut().flat_map(|step| match step {
        Step::Configure(change) => change.manifests.values_mut().collect(),
        Step::Create(create) => vec![&mut create.object],
        _ => Vec::new(),
    });
    scenario.manifests.values_mut().chain(in_steps)
}

fn crd_paths(scenario: &Scenario) -> Vec<(FieldPath, String)> {
    let root = FieldPath::default();
    let mut paths: Vec<_> =
        scenario.crds.iter().enumerate().map(|(index, path)| (root.key("crds").index(index), path.clone())).collect();
    for (index, step) in scenario.steps.iter().enumerate() {
        for step in std::iter::once(step).chain(step.meanwhile()) {
            if let Step::Crds(named) = step {
                paths.extend(named.iter().map(|path| (root.key("steps").index(index), path.clone())));
            }
        }
    }
    paths
}
