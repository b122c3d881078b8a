//! The other files that a module reads: templates, charts and the like. They are copied and never linked, so that
//! nothing can write to the user's folder.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use tfconform_base::error::{Error, Result};
use walkdir::WalkDir;

use super::address;

/// The name of each folder that stands between the root module and the files above it.
pub const PADDING: &str = "tfconform-module";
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

/// What an engine would act on. A copy has its own version of these, or none.
fn is_left_out(name: &str) -> bool {
    [".git", "terraform.d", "terraform.tfvars", "terraform.tfvars.json"].contains(&name)
        || name.starts_with(".terraform")
        || name.contains(".tfstate")
        || name.contains(".auto.tfvars")
        || super::syntax::is_configuration(name)
}
