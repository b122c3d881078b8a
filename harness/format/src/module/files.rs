//! The other files that a module reads: templates, charts and the like. They are copied, so that a provider can write
//! beside them. For a rehearsal, what stands around them is linked, so that a computed path finds it too.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use itertools::Itertools;
use tfconform_base::{Error, Result};
use walkdir::WalkDir;

use super::{address, folder, terragrunt};

/// The name of a folder above the root module, where the copy does not take the real one.
const PADDING: &str = "tfconform-module";
const MOST_FILES: usize = 50_000;
const MOST_BYTES: u64 = 1 << 30;

/// The user's files, by path in the copy.
#[derive(Default)]
pub struct DataFiles {
    pub files: BTreeMap<String, PathBuf>,
    bytes: u64,
}

impl DataFiles {
    /// A module's folder, with all that is in it.
    pub fn add_folder(&mut self, path: &str, real: &Path) -> Result<()> {
        self.add(path, real, usize::MAX)
    }

    /// What a string names, if it is a path that leaves the folder: `../files/a.yaml`, or the `/../files/` of
    /// `"${path.module}/../files/${var.name}"`.
    pub fn add_named(&mut self, path: &str, real: &Path, text: &str) -> Result<()> {
        let text = text.trim_start_matches('/').trim_start_matches("./");
        if text != ".." && !text.starts_with("../") {
            return Ok(());
        }
        // The last name may be the start of a longer one, or a pattern.
        let named =
            if real.join(text).exists() { text } else { text.rsplit_once('/').map_or(text, |(folder, _)| folder) };
        let is_only_upward = named.split('/').all(|part| part == ".." || part.is_empty());
        self.add(&address::join(path, named), &real.join(named), if is_only_upward { 1 } else { usize::MAX })
    }

    fn add(&mut self, path: &str, real: &Path, depth: usize) -> Result<()> {
        let walk = WalkDir::new(real).follow_links(true).max_depth(depth).into_iter();
        let wanted =
            walk.filter_entry(|entry| entry.depth() == 0 || !is_left_out(&entry.file_name().to_string_lossy()));
        // A link that leads nowhere, or in a circle, is an error only if the module reads it.
        for file in wanted.flatten().filter(|entry| entry.file_type().is_file()) {
            let inside = file.path().strip_prefix(real).unwrap_or(Path::new("")).to_string_lossy();
            let path = address::join(path, &inside);
            if is_left_out(path.rsplit('/').next().unwrap_or_default()) || self.files.contains_key(&path) {
                continue;
            }
            self.bytes += file.metadata().map_or(0, |about| about.len());
            self.files.insert(path, file.into_path());
            if self.files.len() > MOST_FILES || self.bytes > MOST_BYTES {
                return Err(Error::Usage(format!(
                    "{} is too large to copy: the limits are {MOST_FILES} files and {} GiB",
                    real.display(),
                    MOST_BYTES >> 30
                )));
            }
        }
        Ok(())
    }
}

/// Where a copy is to be written, and what stands there beside its texts. Paths are from the root module's folder.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layout {
    /// The names of the folders that lead to the root module's, and its own. No path leads above them.
    pub place: Vec<String>,
    /// The user's files that are to be copied as they are.
    pub data: BTreeMap<String, PathBuf>,
    /// The files and folders around them, which are only read.
    pub links: BTreeMap<String, PathBuf>,
}

impl Layout {
    /// `place` is the folder whose name and place the copy of `root` is to have, if it has any.
    pub(super) fn new<'a>(
        mut data: BTreeMap<String, PathBuf>,
        texts: impl Iterator<Item = &'a String>,
        root: &Path,
        place: Option<&Path>,
    ) -> Self {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let names = place.map(real).unwrap_or_default();
        let names: Vec<String> =
            names.iter().filter(|name| *name != "/").map(|name| name.to_string_lossy().into()).collect();
        // A path that goes up, and down again into the root module's folder. That folder has its own files.
        let way_back = |height: usize, down: usize| {
            format!(
                "{}{}",
                "../".repeat(height),
                names[names.len().saturating_sub(height)..].iter().take(down).cloned().join("/")
            )
        };
        data.retain(|path, _| {
            let height = address::height(path);
            height == 0 || height > names.len() || !path.starts_with(&format!("{}/", way_back(height, height)))
        });
        let mut paths: BTreeSet<String> = texts.cloned().chain(data.keys().cloned()).collect();
        let height = paths.iter().map(|path| address::height(path)).max().unwrap_or(0);

        let (root, mut links) = (real(root), BTreeMap::new());
        if place.is_some() {
            let top = root.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(1);
            let levels = 1..=top.max(height).min(names.len());
            let parents = |path: &String| Vec::from_iter(path.match_indices('/').map(|(at, _)| path[..at].to_owned()));
            let mut folders: BTreeSet<String> =
                paths.iter().filter(|it| it.starts_with("../")).flat_map(parents).collect();
            folders.extend(levels.clone().map(|height| vec![".."; height].join("/")));
            paths.extend(folders.iter().cloned().chain(levels.map(|height| way_back(height, 1))));
            for folder in &folders {
                let names =
                    folder::names(&root.join(folder)).unwrap_or_default().into_iter().filter(|name| !is_left_out(name));
                let beside = names.map(|name| format!("{folder}/{name}")).filter(|path| !paths.contains(path));
                links.extend(beside.map(|path| (path.clone(), root.join(path))));
            }
        }
        let padding = std::iter::repeat_n(PADDING.to_owned(), height.saturating_sub(names.len()));
        Self { place: padding.chain(names).collect(), data, links }
    }
}

/// What an engine would act on. A copy has its own version of these, or none.
fn is_left_out(name: &str) -> bool {
    [".git", terragrunt::CACHE, "terraform.d", "terraform.tfvars", "terraform.tfvars.json"].contains(&name)
        || name.starts_with(".terraform")
        || name.contains(".tfstate")
        || name.contains(".auto.tfvars")
        || super::syntax::is_configuration(name)
}
