//! The resources in a user's `.tf` file, as configurations to start from. Nothing else in the file is ever run.

use std::path::{Path, PathBuf};

use hcl_edit::{
    expr::{Expression, ObjectKey},
    structure::Body,
};
use serde_json::{Map, Value, json};
use tfconform_base::error::{Context, Error, Result};
use tfconform_format::{hcl, yaml};

/// These belong to the engine, and not to the resource's type.
const META_ARGUMENTS: [&str; 7] =
    ["count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"];

pub struct UserResource {
    pub resource_type: String,
    /// The file and the address.
    pub label: String,
    /// Each block is a list of its items.
    pub configuration: Value,
    /// The attributes and `dynamic` blocks that are left out, since they are not written as plain values.
    pub computed: Vec<String>,
}

impl UserResource {
    /// A folder stands for its `.tf` files.
    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for path in paths {
            let inside = walkdir::WalkDir::new(path).max_depth(1).follow_links(true).sort_by_file_name();
            let files =
                inside.into_iter().collect::<Result<Vec<_>, _>>().usage(format!("cannot read {}", path.display()))?;
            let files = files
                .iter()
                .map(|file| file.path())
                .filter(|file| file.is_file() && file.extension().is_some_and(|end| end == "tf"));
            let own = files.map(Self::read).collect::<Result<Vec<_>>>()?;
            if own.iter().all(Vec::is_empty) {
                return Err(Error::Usage(format!(
                    "there is nothing to explore: {} has no `resource` block",
                    path.display()
                )));
            }
            all.extend(own.into_iter().flatten());
        }
        Ok(all)
    }

    fn read(file: &Path) -> Result<Vec<Self>> {
        let resources = |body: Body| {
            let resource = |block: &hcl_edit::structure::Block| {
                let [resource_type, name] = block.labels.as_slice() else { return None };
                let (resource_type, mut computed) = (resource_type.as_str().to_owned(), Vec::new());
                let label = format!("{}: {resource_type}.{}", file.display(), name.as_str());
                Some(Self { resource_type, label, configuration: of_body(&block.body, "", &mut computed), computed })
            };
            body.get_blocks("resource").filter_map(resource).collect()
        };
        hcl::read(&yaml::read(file)?, resources).map_err(|cause| Error::Usage(format!("{} {cause}", file.display())))
    }
}

fn of_body(body: &Body, at: &str, computed: &mut Vec<String>) -> Value {
    let is_own = |name: &str| !at.is_empty() || !META_ARGUMENTS.contains(&name);
    let mut map = Map::new();
    for attribute in body.attributes().filter(|attribute| is_own(&attribute.key)) {
        match literal(&attribute.value) {
            Some(value) => drop(map.insert(attribute.key.to_string(), value)),
            None => computed.push(format!("{at}{}", attribute.key.as_str())),
        }
    }
    for block in body.blocks().filter(|block| is_own(&block.ident)) {
        let name = block.ident.as_str();
        if let Some(label) = block.labels.first() {
            computed.push(format!("{at}{}", label.as_str()));
        } else if let Some(items) = map.entry(name).or_insert(json!([])).as_array_mut() {
            items.push(of_body(&block.body, &format!("{at}{name}."), computed));
        }
    }
    map.into()
}

fn literal(expression: &Expression) -> Option<Value> {
    Some(match expression {
        Expression::Null(_) => Value::Null,
        Expression::Bool(flag) => json!(flag.value()),
        Expression::Number(number) => number.as_i64().map_or(json!(number.as_f64()), Value::from),
        Expression::String(text) => json!(text.value()),
        Expression::Array(list) => list.iter().map(literal).collect::<Option<_>>()?,
        Expression::Object(entries) => {
            let key = |key: &ObjectKey| match key {
                ObjectKey::Ident(name) => Some(name.as_str().to_owned()),
                ObjectKey::Expression(name) => name.as_str().map(str::to_owned),
            };
            entries.iter().map(|(name, value)| key(name).zip(literal(value.expr()))).collect::<Option<_>>()?
        }
        _ => return None,
    })
}
