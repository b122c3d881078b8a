//! `live` for manifests, which the API server's dry runs judge, and for objects that an apply should have deleted.
//! Every other object is held to its twin, in [`crate::judge::twin`].

use serde_json::Value;
use tfconform_base::json::{self, Difference, FieldPath};
use tfconform_format::scenario::Check;

use super::destroys::survivors;
use crate::{
    judge::{Fault, Finding},
    trace::{DryRun, StepKind, StepTrace},
};

/// The server's own bookkeeping, which any write changes.
const BOOKKEEPING: [&str; 3] = ["managedFields", "resourceVersion", "generation"];
/// The server rewrites this for a manager called `kubectl`, from the very bytes that were sent.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub fn findings(_: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let is_deleted =
        |owner: Option<&str>| owner.and_then(|owner| step.plan()?.change(owner)).is_some_and(|change| change.deletes());
    let survivors = if step.kind == StepKind::Apply { survivors(step, Check::Live, is_deleted) } else { Vec::new() };
    step.dry_runs.iter().flat_map(of_manifest).chain(survivors).map(Finding::Fault).collect()
}

fn of_manifest(DryRun { name, address, objects, leftovers, computed_fields }: &DryRun) -> Vec<Fault> {
    let fault = |text: String| Fault::of_resource(Check::Live, address, format!("{name}: {text}"));
    let Some((live, plain)) = objects else { return vec![fault("its object does not exist".into())] };
    let is_computed = |path: &FieldPath| {
        let path = path.to_string();
        computed_fields
            .iter()
            .filter_map(|field| path.strip_prefix(field))
            .any(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let describe = |Difference { path, left, right }| {
        let text = match (left, right) {
            (Some(live), Some(plain)) => format!("{path} is {live}, but a plain client would make it {plain}"),
            (Some(live), None) => format!("{path} is {live}, but a plain client would not have it"),
            (None, plain) => format!("{path} is missing; a plain client would make it {}", plain.unwrap_or_default()),
        };
        fault(text).with([path])
    };
    let differences = json::differences(&content(live), &content(plain)).into_iter().flat_map(Difference::leaves);
    let leftovers = leftovers.iter().map(|(path, value)| {
        fault(format!("{path} is still {value}, but the manifest no longer declares it")).with([path])
    });
    differences.filter(|difference| !is_computed(&difference.path)).map(describe).chain(leftovers).collect()
}

fn content(object: &Value) -> Value {
    let mut object = object.clone();
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
        if let Some(annotations) =
            metadata.entry("annotations").or_insert(Value::Object(Default::default())).as_object_mut()
        {
            annotations.shift_remove(LAST_APPLIED);
        }
    }
    object
}
