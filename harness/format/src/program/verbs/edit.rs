//! `edit`: a JSON Patch on a manifest, or on a resource in `hcl` or in a `.tf` file.

use indexmap::IndexMap;
use itertools::Itertools;
use json_patch::{Patch, PatchOperation};
use tfconform_base::json::FieldPath;

use super::{
    configure::{set_file, set_hcl, set_manifest},
    table::Compiled,
};
use crate::{
    hcl::{self, Address, EditError},
    program::{
        Operation, Revision,
        context::Context,
        edit::{PatchError, patched},
    },
};

pub fn edit(context: &mut Context, patches: &IndexMap<String, Patch>, at: &FieldPath) -> Compiled {
    let mut changes = Vec::new();
    for (name, patch) in patches {
        let edit = if name.contains('.') { resource } else { manifest };
        changes.extend(edit(context, name, patch, &at.key(name)));
    }
    Compiled::new(patches.keys().map(String::as_str).join(", "), Operation::Configure(changes))
}

fn manifest(context: &mut Context, name: &str, patch: &[PatchOperation], at: &FieldPath) -> Option<Revision> {
    let Some(manifest) = context.configuration.manifests.get(name) else {
        context.reject(at, format!("edits {}", context.no_such_manifest(name)));
        return None;
    };
    match patched(name, manifest, patch, &mut context.copied) {
        Ok(manifest) => return Some(set_manifest(context, name, manifest, at)),
        Err(error @ PatchError::Refused { operation, .. }) => context.reject(&at.index(operation), error.to_string()),
        Err(error) => context.reject(at, error.to_string()),
    }
    None
}

fn resource(context: &mut Context, address: &str, patch: &[PatchOperation], at: &FieldPath) -> Option<Revision> {
    let header = Address::parse(address).filter(Address::is_plain).and_then(|it| it.header()).unwrap_or_default();
    let configuration = context.configuration.clone();
    let files = configuration.files.iter().filter(|(path, _)| path.ends_with(".tf") && !path.contains('/'));
    let hcl = configuration.hcl.iter().map(|source| (None, source));
    for (path, source) in hcl.chain(files.map(|(path, source)| (Some(path), source))) {
        match (edited(&source.text, header, patch), path) {
            (None, _) => continue,
            (Some(Ok(text)), None) => return Some(set_hcl(context, text, at)),
            (Some(Ok(text)), Some(path)) => return Some(set_file(context, path, text, at)),
            (Some(Err((index, error))), _) => {
                context.reject(&at.index(index), format!("cannot edit {address} at {}: {error}", patch[index].path()));
                return None;
            }
        }
    }
    let resources = configuration.sources().flat_map(|source| source.outline.resources());
    let existing = match resources.map(|(kind, name, _)| format!("{kind}.{name}")).join(", ") {
        none if none.is_empty() => none,
        addresses => format!("; there are: {addresses}"),
    };
    context.reject(at, format!("edits {address}, but there is no such resource{existing}"));
    None
}

/// `None` if the text lacks the block. An error comes with the index of its operation.
fn edited(text: &str, header: [&str; 3], patch: &[PatchOperation]) -> Option<Result<String, (usize, EditError)>> {
    let mut text = text.to_owned();
    for (index, operation) in patch.iter().enumerate() {
        match hcl::edit(&text, header, operation)? {
            Ok(edited) => text = edited,
            Err(error) => return Some(Err((index, error))),
        }
    }
    Some(Ok(text))
}
