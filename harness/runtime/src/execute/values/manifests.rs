//! Holds the manifests in an attribute against the objects that a create has made of them.

use serde_json::Value;
use tfconform_base::{
    Result,
    json::{self, Difference, FieldPath},
};
use tfconform_format::{object::ObjectRef, yaml};
use tfconform_judge::{
    judge::fields,
    trace::{Claim, Discrepancy, Object},
};

use crate::{
    cluster::{Api, Patch},
    execute::dry_runs::{OWN_MANAGER, side_by_side},
};

/// `value` is a manifest, or a YAML text with any number of them. `made` are the resource's objects.
pub async fn compare(
    api: &Api,
    address: &str,
    name: &str,
    value: &Value,
    made: &[&Object],
) -> Result<Vec<Discrepancy>> {
    let manifests = value.as_str().map_or_else(|| vec![value.clone()], |text| yaml::values(text).unwrap_or_default());
    let home = made.iter().find_map(|object| object.location.namespace.as_deref()).unwrap_or("default");
    let mut found = Vec::new();
    for mut manifest in manifests.iter().map(json::without_nulls) {
        let wanted = ObjectRef::of(&manifest);
        // The resource may put its object into another namespace than the manifest names.
        let own = made.iter().find(|it| it.content["kind"] == *wanted.kind && it.location.name == wanted.name);
        let wanted =
            ObjectRef { namespace: own.map_or(wanted.namespace, |it| it.location.namespace.clone()), ..wanted };
        let location = if wanted.name.is_empty() { None } else { api.locate(&wanted, home).await? };
        let Some(location) = location else { continue };
        let describe = |Difference { path, left, right }| {
            let attribute = FieldPath::default().key(name);
            Discrepancy::new(Claim::Set, address, (attribute, right), (&location, path, left.as_ref()))
        };
        if own.is_none() && api.get(&location).await?.is_none() {
            found.push(describe(Difference { path: FieldPath::default(), left: None, right: None }));
            continue;
        }
        manifest["metadata"]["namespace"] = location.namespace.clone().into();
        let (manifest, apply) = (json::without_nulls(&manifest), Patch::Apply { force: true });
        if let Ok((live, plain)) = side_by_side(api, &location, apply, &manifest, OWN_MANAGER).await? {
            // What the server adds to a dry run, such as a default, is not the manifest's.
            let is_declared = |it: &Difference| it.right.is_some() && manifest.pointer(&it.path.pointer()).is_some();
            found.extend(fields::differences(&live, &plain).into_iter().filter(is_declared).map(describe));
        }
    }
    Ok(found)
}
