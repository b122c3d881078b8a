//! The known bugs that show in every scenario with such a resource. The suite names each of them once.

use std::path::Path;

use include_dir::Dir;
use tfconform_format::scenario::{self, KnownBug};
use walkdir::WalkDir;

use super::select::BUILT_IN;

/// Those of the built-in suite, and of the suite in `root` if there is one. A file with a mistake has none.
pub fn everywhere(root: Option<&Path>) -> Vec<KnownBug> {
    let files = root.into_iter().flat_map(|root| WalkDir::new(root.join("scenarios")).follow_links(true)).flatten();
    let files = files.filter(|file| super::select::is_yaml(file.path()));
    let own = Vec::from_iter(files.filter_map(|file| tfconform_format::yaml::read(file.path()).ok()));
    let texts = own.iter().map(String::as_str).chain(texts(&BUILT_IN[0].1));
    let bugs = texts.filter(|text| text.contains("everywhere")).flat_map(scenario::known_bugs);
    bugs.filter(|bug| bug.everywhere).collect()
}

fn texts<'a>(folder: &'a Dir<'a>) -> Vec<&'a str> {
    folder.files().filter_map(|file| file.contents_utf8()).chain(folder.dirs().flat_map(texts)).collect()
}
