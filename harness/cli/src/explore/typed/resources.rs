//! The resources in a user's `.tf` file, as configurations to start from. Nothing else in the file is ever run.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use tfconform_base::{Context, Error, Result};
use tfconform_format::{
    hcl::syntax::{Entry, File},
    module::META_ARGUMENTS,
};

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
        let resource = |block: &Entry| {
            let ([resource_type, name], mut computed) = (<&[String; 2]>::try_from(&block.labels[..]).ok()?, Vec::new());
            let (label, configuration) =
                (format!("{}: {resource_type}.{name}", file.display()), of_block(block, "", &mut computed));
            Some(Self { resource_type: resource_type.clone(), label, configuration, computed })
        };
        Ok(File::read(file)?.entries.iter().filter(|entry| entry.name == "resource").filter_map(resource).collect())
    }
}

fn of_block(block: &Entry, at: &str, computed: &mut Vec<String>) -> Value {
    let mut map = Map::new();
    for entry in block.children.iter().filter(|entry| !at.is_empty() || !META_ARGUMENTS.contains(&entry.name.as_str()))
    {
        let name = entry.gives();
        if entry.expression.is_some() && entry.is_literal {
            map.insert(name.to_owned(), entry.value.clone());
        } else if entry.expression.is_some() || !entry.labels.is_empty() {
            computed.push(format!("{at}{name}"));
        } else if let Some(items) = map.entry(name).or_insert(json!([])).as_array_mut() {
            items.push(of_block(entry, &format!("{at}{name}."), computed));
        }
    }
    map.into()
}
