//! A suite is a folder of scenarios, CRDs and snapshots. This opens one, and loads the scenarios that the command line
//! selects by file, folder, id or tag.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use include_dir::{Dir, include_dir};
use tfconform_base::{Context, Error, Result, scratch::Scratch, suggestion, terminal};
use tfconform_format::{
    scenario::{CrdFolders, Scenario},
    yaml,
};
use walkdir::WalkDir;

use super::from_text;

pub(super) static BUILT_IN: [(&str, Dir<'_>); 3] = [
    ("scenarios", include_dir!("$CARGO_MANIFEST_DIR/scenarios")),
    ("crds", include_dir!("$CARGO_MANIFEST_DIR/crds")),
    ("snapshots", include_dir!("$CARGO_MANIFEST_DIR/snapshots")),
];

#[derive(Debug)]
pub struct Suite {
    pub root: PathBuf,
    /// Whether this is the suite inside the binary. Its `root` is a temporary copy, so what is written there is lost.
    pub built_in: bool,
    pub crds: CrdFolders,
}

/// A scenario file that has not been read yet.
#[derive(Clone)]
struct ScenarioFile {
    id: String,
    path: PathBuf,
    in_suite: bool,
}

impl Suite {
    /// Opens the named suite, or else the current folder if it is one, or else the built-in one.
    pub fn open(named: Option<&Path>, crd_overlay: Option<&Path>, scratch: &Scratch) -> Result<Self> {
        let is_suite = |root: &Path| root.join("scenarios").is_dir();
        let (root, built_in) = match named {
            Some(root) if is_suite(root) => (root.to_owned(), false),
            Some(root) => {
                return Err(Error::Usage(format!("{} is not a suite: it has no scenarios/ folder", root.display())));
            }
            None if is_suite(Path::new("")) => (PathBuf::new(), false),
            None => (unpack(scratch)?, true),
        };
        if let Some(overlay) = crd_overlay.filter(|overlay| !overlay.is_dir()) {
            return Err(Error::Usage(format!("--crds {}: no such folder", overlay.display())));
        }
        let crds = CrdFolders::new(crd_overlay.map(Path::to_owned).into_iter().chain([root.join("crds")]).collect());
        Ok(Self { root, built_in, crds })
    }

    /// The one inside the binary, whatever the current folder is.
    pub fn built_in(scratch: &Scratch) -> Result<Self> {
        Ok(Self { built_in: true, ..Self::open(Some(&unpack(scratch)?), None, scratch)? })
    }

    /// Loads the selected scenarios. A selector is a file, a folder or part of an id, and no selector means all. With
    /// `tags`, a scenario must have one of them. The error lists the problems of every invalid scenario.
    pub fn select(&self, selectors: &[String], tags: &[String]) -> Result<Vec<Arc<Scenario>>> {
        let own = self.scan(&self.root.join("scenarios"))?;
        let mut entries = if selectors.is_empty() { own.clone() } else { Vec::new() };
        for selector in selectors {
            entries.extend(self.choose(selector, &own)?);
        }
        let mut seen: HashMap<String, PathBuf> = HashMap::new();
        let (mut scenarios, mut problems) = (Vec::new(), Vec::new());
        for ScenarioFile { id, path, in_suite } in entries {
            match seen.insert(id.clone(), path.clone()) {
                Some(first) if first.canonicalize().ok() == path.canonicalize().ok() => {}
                Some(first) => problems.push(format!(
                    "{} and {} both have the id {id}; rename one",
                    first.display(),
                    path.display()
                )),
                None => match yaml::read(&path).and_then(|text| from_text(&text, &id, &path, &self.crds)) {
                    Ok(scenario) => scenarios.push(Arc::new(Scenario { in_suite, ..scenario })),
                    Err(error) => problems.push(error.to_string()),
                },
            }
        }
        if !problems.is_empty() {
            return Err(Error::Usage(problems.join("\n")));
        }
        let unknown_tags = unknown_tags(tags, &scenarios);
        scenarios.retain(|scenario| tags.is_empty() || tags.iter().any(|tag| scenario.tags.contains(tag)));
        if scenarios.is_empty() {
            let cause = match unknown_tags.join(" or ") {
                _ if tags.is_empty() => "there are no scenario files; `tfconform new` writes one".to_owned(),
                tags => format!("no scenario has the tag {tags}; `tfconform list` shows the tags"),
            };
            return Err(Error::Usage(format!("nothing is selected: {cause}")));
        }
        for tag in unknown_tags {
            terminal::remark(terminal::printable(&format!("warning: no selected scenario has the tag {tag}")));
        }
        Ok(scenarios)
    }

    /// The one scenario that `selector` means. An exact id is preferred to longer ids that contain it.
    pub fn select_one(&self, selector: &str) -> Result<Arc<Scenario>> {
        let found = self.select(&[selector.to_owned()], &[])?;
        match (found.as_slice(), found.iter().find(|scenario| scenario.id == selector)) {
            ([only], _) | (_, Some(only)) => Ok(only.clone()),
            _ => {
                let ids: Vec<&str> = found.iter().map(|scenario| scenario.id.as_str()).collect();
                Err(Error::Usage(format!("\"{selector}\" selects several scenarios; name one of: {}", ids.join(", "))))
            }
        }
    }

    fn choose(&self, selector: &str, own: &[ScenarioFile]) -> Result<Vec<ScenarioFile>> {
        let path = Path::new(selector);
        let mut chosen = Vec::new();
        if path.is_dir() {
            let nested = path.join("scenarios");
            chosen = self.scan(if nested.is_dir() { &nested } else { path })?;
        } else if path.exists() && (is_yaml(path) || selector.contains('/')) {
            chosen = vec![self.file(path, path.parent().unwrap_or(path))];
        }
        // A provider's repository may well have a folder called `helm` or `istio`, with no scenario in it.
        if chosen.is_empty() {
            let whole = own.iter().any(|entry| entry.id == selector);
            let is_meant =
                |entry: &&ScenarioFile| if whole { entry.id == selector } else { entry.id.contains(selector) };
            chosen = own.iter().filter(is_meant).cloned().collect();
        }
        if chosen.is_empty() {
            return Err(Error::Usage(format!(
                "nothing is selected: \"{selector}\" is not a scenario file, a folder of them or part of an id{}; `tfconform list` shows the ids",
                nearest_selector(selector, own)
            )));
        }
        Ok(chosen)
    }

    /// The scenario files under a folder. Files of Kubernetes objects, such as CRDs, are skipped.
    fn scan(&self, folder: &Path) -> Result<Vec<ScenarioFile>> {
        let visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let mut entries = Vec::new();
        for file in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible) {
            let path = file.usage(format!("cannot list {}", folder.display()))?.into_path();
            if is_yaml(&path) && path.is_file() && !holds_objects(&path) {
                entries.push(self.file(&path, folder));
            }
        }
        Ok(entries)
    }

    /// The id is the path under the suite's `scenarios/`. For a file outside the suite, it is the path under `base`.
    fn file(&self, path: &Path, base: &Path) -> ScenarioFile {
        let scenarios = self.root.join("scenarios");
        let real = || Some(path.canonicalize().ok()?.strip_prefix(scenarios.canonicalize().ok()?).ok()?.to_owned());
        let own =
            path.strip_prefix(&scenarios).ok().filter(|rest| !rest.starts_with("..")).map(Path::to_owned).or_else(real);
        let relative = own.as_deref().or(path.strip_prefix(base).ok()).unwrap_or(path);
        let id = relative.with_extension("").to_string_lossy().into_owned();
        ScenarioFile { id, path: path.to_owned(), in_suite: own.is_some() }
    }
}

/// The tags that no scenario has, each with a suggestion.
fn unknown_tags(tags: &[String], scenarios: &[Arc<Scenario>]) -> Vec<String> {
    let known = || scenarios.iter().flat_map(|scenario| &scenario.tags).map(String::as_str);
    let unknown = tags.iter().filter(|tag| !known().any(|known| known == *tag));
    unknown.map(|tag| format!("{tag}{}", suggestion::for_name(tag, known()))).collect()
}

/// Suggests an id, one of the names that an id is made of, or a YAML file in the folder that the selector names.
fn nearest_selector(selector: &str, suite_files: &[ScenarioFile]) -> String {
    let folder = Path::new(selector).parent().unwrap_or(Path::new(""));
    let listing = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let files = listing.map(|file| folder.join(file.file_name())).filter(|path| is_yaml(path));
    let paths: Vec<PathBuf> = files.chain(suite_files.iter().map(|file| file.path.clone())).collect();
    let ids = suite_files.iter().flat_map(|file| file.id.split('/').chain([file.id.as_str()]));
    suggestion::for_name(selector, ids.chain(paths.iter().filter_map(|path| path.to_str())))
}

pub fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml"))
}

fn holds_objects(path: &Path) -> bool {
    let starts_a_line = |text: &str, key| text.lines().any(|line| line.starts_with(key));
    yaml::read(path).is_ok_and(|text| {
        !starts_a_line(&text, "steps:") && yaml::objects(path).is_ok_and(|objects| !objects.is_empty())
    })
}

fn unpack(scratch: &Scratch) -> Result<PathBuf> {
    let root = scratch.path().join("suite");
    for (name, files) in &BUILT_IN {
        let folder = root.join(name);
        std::fs::create_dir_all(&folder)
            .and_then(|()| files.extract(&folder))
            .context("cannot unpack the built-in suite")?;
    }
    Ok(root)
}
