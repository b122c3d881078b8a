//! One folder of configuration, read as an engine reads it.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;
use tfconform_base::{Context, Error, Result};

use super::{
    Place, bare_source,
    syntax::{EXTENSIONS, Entry, File},
};

#[derive(Debug)]
pub struct Folder {
    /// Where it is, as messages name it.
    pub path: PathBuf,
    /// Override files come last.
    pub files: Vec<File>,
    /// For `var.a`, `local.a`, `output.a`, `module.a` and each resource's address: the positions of the file and of
    /// the entries that lead to each definition. There are several where an override file adds to it.
    index: IndexMap<String, Vec<(usize, usize, Option<usize>)>>,
    /// By local name.
    sources: IndexMap<String, String>,
}

/// A block or an argument, and the position of its file in the folder.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub file: usize,
    pub entry: &'a Entry,
}

impl<'a> Definition<'a> {
    pub fn children(self) -> impl Iterator<Item = Definition<'a>> {
        self.entry.children.iter().map(move |entry| Self { file: self.file, entry })
    }
}

/// The names in a folder, sorted.
pub fn names(path: &Path) -> Result<BTreeSet<String>> {
    let entries = fs::read_dir(path).usage(format!("cannot read {}", path.display()))?;
    Ok(entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
}

impl Folder {
    pub fn read(path: &Path, is_tofu: bool) -> Result<Self> {
        let (mut all, inside) = (names(path)?, path.strip_prefix(".").unwrap_or(path));
        all.retain(|name| !path.join(name).is_dir());
        Self::of(path, &all, is_tofu, |name| File::read(&inside.join(name)))
    }

    /// `all` are the names of its files. OpenTofu reads `a.tofu` in place of `a.tf`. Terraform does not read it.
    pub fn of(path: &Path, all: &BTreeSet<String>, is_tofu: bool, read: impl Fn(&str) -> Result<File>) -> Result<Self> {
        let is_loaded = |name: &&String| {
            let (stem, json) = name.strip_suffix(".json").map_or((name.as_str(), ""), |stem| (stem, ".json"));
            let is_wanted = match stem.strip_suffix(".tf") {
                Some(stem) => !(is_tofu && all.contains(&format!("{stem}.tofu{json}"))),
                None => is_tofu && stem.ends_with(".tofu"),
            };
            is_wanted && !name.starts_with('.')
        };
        let mut loaded: Vec<&String> = all.iter().filter(is_loaded).collect();
        loaded.sort_by_key(|name| {
            let stem = EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name);
            stem == "override" || stem.ends_with("_override")
        });
        let files = loaded.into_iter().map(|name| read(name)).collect::<Result<Vec<_>>>()?;

        let (mut index, mut sources) = (IndexMap::<_, Vec<_>>::new(), IndexMap::new());
        for (number, file) in files.iter().enumerate() {
            for (position, entry) in file.entries.iter().enumerate() {
                if let Some(address) = address(entry).map_err(|why| wrong(file, entry, why))? {
                    index.entry(address).or_default().push((number, position, None));
                }
                for (inner, child) in entry.children.iter().enumerate() {
                    if entry.name == "locals" {
                        index.entry(format!("local.{}", child.name)).or_default().push((number, position, Some(inner)));
                    } else if entry.name == "terraform" && child.name == "required_providers" {
                        let named = |provider: &Entry| {
                            Some((provider.name.clone(), bare_source(provider.value["source"].as_str()?)))
                        };
                        sources.extend(child.children.iter().filter_map(named));
                    }
                }
            }
        }
        Ok(Self { path: path.to_owned(), files, index, sources })
    }

    pub fn top_level(&self) -> impl Iterator<Item = Definition<'_>> {
        let files = self.files.iter().enumerate();
        files.flat_map(|(file, text)| text.entries.iter().map(move |entry| Definition { file, entry }))
    }

    /// Whether the address is that of a `resource` block.
    pub fn is_managed(&self, address: &str) -> bool {
        self.definitions(address)
            .next()
            .is_some_and(|block| block.entry.name == "resource" && block.entry.labels.len() == 2)
    }

    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        self.index.keys().map(String::as_str)
    }

    /// The names of its variables, outputs or module calls, for the prefix `var.`, `output.` or `module.`.
    pub fn named<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.addresses().filter_map(move |address| address.strip_prefix(prefix))
    }

    pub fn has(&self, address: &str) -> bool {
        self.index.contains_key(address)
    }

    pub fn definitions<'a>(&'a self, address: &str) -> impl Iterator<Item = Definition<'a>> + use<'a> {
        self.index.get(address).into_iter().flatten().map(|&(file, position, inner)| {
            let entry = &self.files[file].entries[position];
            Definition { file, entry: inner.map_or(entry, |inner| &entry.children[inner]) }
        })
    }

    /// An argument of a block, after overrides.
    pub fn argument(&self, address: &str, name: &str) -> Option<Definition<'_>> {
        let within = self.definitions(address);
        within.filter_map(|block| Some(Definition { file: block.file, entry: block.entry.child(name)? })).last()
    }

    /// The `count` or `for_each` of a block.
    pub fn repetition(&self, address: &str) -> Option<Definition<'_>> {
        self.argument(address, "count").or_else(|| self.argument(address, "for_each"))
    }

    /// The `enabled` in a block's `lifecycle`, which OpenTofu has from 1.11.
    pub fn enabled(&self, address: &str) -> Option<Definition<'_>> {
        self.argument(address, "lifecycle")?.children().find(|child| child.entry.name == "enabled")
    }

    /// What decides how many instances a block has.
    pub fn instances(&self, address: &str) -> Option<Definition<'_>> {
        self.repetition(address).or_else(|| self.enabled(address))
    }

    pub fn place(&self, definition: Definition<'_>) -> Place {
        self.files[definition.file].place(definition.entry.span.start)
    }

    /// Where an address of this folder is first defined.
    pub fn place_of(&self, address: &str) -> Place {
        self.place(self.definitions(address).next().expect("an address of this folder"))
    }

    /// The source of the provider with this local name.
    pub fn source(&self, local_name: &str) -> String {
        self.sources.get(local_name).cloned().unwrap_or_else(|| bare_source(local_name))
    }

    /// The type of the resource or data source at an address, and its provider's local name.
    pub fn resource(&self, address: &str) -> Option<(&str, &str)> {
        let block = self.definitions(address).next()?.entry;
        let kind = (block.labels.len() == 2).then(|| block.label(0))?;
        let named = self.argument(address, "provider").and_then(|provider| provider.entry.value.as_str());
        let local_name = named.map_or_else(|| kind.split('_').next(), |named| named.split(['.', '[']).next());
        Some((kind, local_name?.trim()))
    }
}

fn address(block: &Entry) -> Result<Option<String>, String> {
    let (prefix, labels) = match block.name.as_str() {
        "resource" => ("", 2),
        "data" => ("data.", 2),
        "ephemeral" => ("ephemeral.", 2),
        "variable" => ("var.", 1),
        "output" => ("output.", 1),
        "module" => ("module.", 1),
        _ => return Ok(None),
    };
    if block.labels.len() != labels {
        return Err(format!("a {} block needs {}", block.name, ["a name", "a type and a name"][labels - 1]));
    }
    // Names become parts of file names and of expressions in the copy.
    if let Some(bad) = block.labels.iter().find(|label| hcl_edit::Ident::try_new(label.as_str()).is_err()) {
        return Err(format!("\"{bad}\" is not a name; start with a letter, and use letters, digits, _ and -"));
    }
    if prefix.is_empty() && ["var", "local", "output", "module"].contains(&block.label(0)) {
        return Err(format!("\"{}\" is not a resource type", block.label(0)));
    }
    Ok(Some(format!("{prefix}{}", block.labels.join("."))))
}

fn wrong(file: &File, entry: &Entry, why: String) -> Error {
    Error::Usage(format!("{}: {why}", file.place(entry.span.start)))
}
