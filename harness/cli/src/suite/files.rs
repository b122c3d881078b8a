//! The files that a scenario reads beside its own, such as those of a module.

use std::path::{Path, PathBuf};

use regex::regex;
use tfconform_format::{hcl::syntax::is_configuration, program, scenario::Scenario, yaml};
use walkdir::WalkDir;

/// The files and folders that the scenario names, and those that the Terraform in them names with `../`.
pub fn paths_read_by(scenario: &Scenario) -> Vec<PathBuf> {
    let (mut open, mut found) = (program::named_paths(scenario), Vec::new());
    // A path that leaves a module's folder, up to the end of its string or to the first part that is computed.
    let upward = regex!(r#"(?:\.\./)+[^"$*.][^"$*\n]*"#);
    while let Some(path) = open.pop() {
        let Some(path) = path.canonicalize().ok().filter(|path| !found.contains(path)) else { continue };
        for file in files_in(&path, &[]).iter().filter(|file| is_configuration(&file.to_string_lossy())) {
            let text = yaml::read(file).unwrap_or_default();
            for named in upward.find_iter(&text).map(|named| named.as_str()) {
                // The last name may be only the start of one.
                let folder = named.rsplit_once('/').map(|(folder, _)| folder).filter(|it| !it.ends_with(".."));
                let paths = [named].into_iter().chain(folder).map(|path| file.with_file_name(path));
                open.extend(paths.into_iter().find(|path| path.exists()));
            }
        }
        found.push(path);
    }
    found
}

/// A file itself, or the files in a folder in the order of their names. It leaves out what git, an engine or tfconform
/// keeps there, and `outputs`.
pub fn files_in(path: &Path, outputs: &[PathBuf]) -> Vec<PathBuf> {
    let outputs: Vec<PathBuf> = outputs.iter().flat_map(|output| output.canonicalize()).collect();
    let is_input = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_kept =
            [".git", ".terraform"].contains(&&*name) || [".tfstate", ".snap"].iter().any(|it| name.contains(it));
        entry.depth() == 0 || !(is_kept || outputs.iter().any(|output| output == entry.path()))
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_input);
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}
