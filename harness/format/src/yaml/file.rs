//! Users' YAML files: one document, or any number of Kubernetes objects.

use std::{fs::File, io::Read, path::Path};

use serde_json::Value;
use tfconform_base::{Context, Error, Result, json, output};

use super::{
    node::{Node, Position, Problem},
    parse::{self, MAX_BYTES},
};
use crate::object;

/// A user's text file, without a byte order mark.
pub fn read(path: &Path) -> Result<String> {
    output::reading(path)?;
    let what = format!("cannot read {}", path.display());
    let mut bytes = Vec::new();
    File::open(path).usage(&what)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).usage(&what)?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::Usage(format!("{what}: it is larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let text = String::from_utf8(bytes).usage(format!("{what}: save it as UTF-8"))?;
    // The parser takes a NUL for the end of the file, and would drop the rest in silence.
    if text.contains('\0') {
        return Err(Error::Usage(format!("{what}: it holds a NUL byte; save it as UTF-8")));
    }
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// The one document that a text holds.
pub fn document(text: &str) -> Result<Node, Problem> {
    let mut documents = parse::documents(text)?.into_iter();
    match (documents.next(), documents.next()) {
        (Some(only), None) => Ok(only),
        (_, Some(second)) => Err(Problem::new(second.at, "a second document starts here; give it a file of its own")),
        (None, _) => Err(Problem::new(Position(1, 1), "the file is empty")),
    }
}

/// The one document that a file holds.
pub fn value(path: &Path) -> Result<Value> {
    document(&read(path)?).and_then(|document| document.to_json()).map_err(|problem| problem.in_file(path))
}

/// Each document of a text.
pub fn values(text: &str) -> Result<Vec<Value>, Problem> {
    parse::documents(text)?.iter().map(Node::to_json).collect()
}

/// The Kubernetes objects in a file, with each `List` opened and the server's own fields taken out.
pub fn objects(path: &Path) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    for document in parse::documents(&read(path)?).map_err(|problem| problem.in_file(path))? {
        let value = document.to_json().map_err(|problem| problem.in_file(path))?;
        let is_list = value["kind"].as_str().is_some_and(|kind| kind.ends_with("List")) && value["items"].is_array();
        for mut object in if is_list { json::items(&value["items"]).to_vec() } else { vec![value] } {
            if !object["apiVersion"].is_string() || !object["kind"].is_string() {
                return Err(
                    Problem::new(document.at, "not a Kubernetes object: it needs apiVersion and kind").in_file(path)
                );
            }
            object::strip_server_fields(&mut object);
            objects.push(object);
        }
    }
    Ok(objects)
}
