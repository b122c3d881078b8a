//! A JSON Patch on a manifest, held to the limits of a scenario file.

use itertools::Itertools;
use json_patch::PatchOperation;
use serde_json::Value;
use tfconform_base::json;

use crate::yaml::{MAX_DEPTH, MAX_VALUES};

/// Each edit keeps a copy of its manifest, so the sum of those is limited too.
const MOST_COPIED: usize = 20 * MAX_VALUES;

#[derive(Debug, thiserror::Error)]
pub enum PatchError {
    #[error("cannot edit \"{name}\" at {path}: {cause}")]
    Refused { name: String, operation: usize, path: String, cause: String },
    #[error("makes \"{0}\" larger or deeper than the limits of a file; make it smaller")]
    TooLarge(String),
    #[error("edits too much: all edits together may copy {MOST_COPIED} values; use fewer steps or smaller manifests")]
    TooMany,
}

/// `copied` counts the values that all of a scenario's edits have copied.
pub fn patched(
    name: &str,
    manifest: &Value,
    patch: &[PatchOperation],
    copied: &mut usize,
) -> Result<Value, PatchError> {
    let mut copy = |value: &Value| {
        let size = if *copied > MOST_COPIED { 0 } else { weight(value) };
        *copied += size;
        if *copied > MOST_COPIED { Err(PatchError::TooMany) } else { Ok(size) }
    };
    let (mut size, mut manifest) = (copy(manifest)?, manifest.clone());
    for (index, operation) in patch.iter().enumerate() {
        let incoming = match operation {
            PatchOperation::Add(add) => Some(&add.value),
            PatchOperation::Replace(replace) => Some(&replace.value),
            PatchOperation::Copy(copy) => manifest.pointer(copy.from.as_str()),
            PatchOperation::Move(moved) => manifest.pointer(moved.from.as_str()),
            PatchOperation::Remove(_) | PatchOperation::Test(_) => None,
        };
        if let Some(value) = incoming {
            let added = copy(value)?;
            size += if matches!(operation, PatchOperation::Add(_) | PatchOperation::Copy(_)) { added } else { 0 };
            if size > MAX_VALUES || operation.path().count() + depth(value) > MAX_DEPTH {
                return Err(PatchError::TooLarge(name.into()));
            }
        }
        if let Err(error) = json_patch::patch_unsafe(&mut manifest, std::slice::from_ref(operation)) {
            let cause = format!("{}{}", error.kind, existing(&manifest, &error.path));
            let path = error.path.to_string();
            return Err(PatchError::Refused { name: name.into(), operation: index, path, cause });
        }
    }
    Ok(manifest)
}

/// The paths at the last level that a path does reach.
fn existing(manifest: &Value, path: &json_patch::jsonptr::Pointer) -> String {
    let mut parents = std::iter::successors(path.parent(), |path| path.parent());
    let Some((parent, value)) = parents.find_map(|parent| Some((parent, manifest.pointer(parent.as_str())?))) else {
        return String::new();
    };
    let keys = value.as_object().into_iter().flat_map(|map| map.keys().cloned());
    let names = keys.chain((0..json::items(value).len()).map(|index| index.to_string())).take(20);
    match names.map(|name| parent.with_trailing_token(name).to_string()).join(", ") {
        paths if paths.is_empty() => String::new(),
        paths => format!("; what exists there: {paths}"),
    }
}

/// Counted as the reader of a file counts: a long text weighs more than one value.
fn weight(value: &Value) -> usize {
    let keys = |value: &Value| value.as_object().into_iter().flat_map(|map| map.keys()).map(String::len).sum::<usize>();
    json::descendants(value).map(|value| 1 + (value.as_str().map_or(0, str::len) + keys(value)) / 32).sum()
}

fn depth(value: &Value) -> usize {
    json::children(value).map(|child| depth(child) + 1).max().unwrap_or(0)
}
