//! A folder of scenarios, CRDs and snapshots, and the choice of scenarios from it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use super::load::from_file;
use crate::{
    error::{Context, Error, Result},
    scenario::{CrdFolders, Scenario},
    scratch::Scratch,
    yaml,
};

static BUILT_IN: [(&str, Dir<'_>); 3] = [
    ("scenarios", include_dir!("$CARGO_MANIFEST_DIR/scenarios")),
    ("crds", include_dir!("$CARGO_MANIFEST_DIR/crds")),
    ("snapshots", include_dir!("$CARGO_MANIFEST_DIR/snapshots")),
];

#[derive(Debug)]
pub struct Suite {
    pub root: PathBuf,
    /// Then `root` is a copy, and what is written there is lost.
    pub built_in: bool,
    pub crds: CrdFolders,
}

/// A scenario file that has not been read yet.
#[derive(Clone)]
struct Entry {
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

    /// The scenarios that files, folders or parts of ids choose (none choose all), and that have one of `tags`, if
    /// any are given. The error lists the problems of every invalid one.
    pub fn select(&self, selectors: &[String], tags: &[String]) -> Result<Vec<Arc<Scenario>>> {
        let own = self.scan(&self.root.join("scenarios"))?;
        let mut entries = if selectors.is_empty() { own.clone() } else { Vec::new() };
        for selector in selectors {
            entries.extend(self.choose(selector, &own)?);
        }
        let mut seen: HashMap<String, PathBuf> = HashMap::new();
        let (mut scenarios, mut problems) = (Vec::new(), Vec::new());
        for Entry { id, path, in_suite } in entries {
            match seen.insert(id.clone(), path.clone()) {
                Some(first) if first.canonicalize().ok() == path.canonicalize().ok() => {}
                Some(first) => problems.push(format!(
                    "{} and {} both have the id {id}; rename one",
                    first.display(),
                    path.display()
                )),
                None => match from_file(&id, &path, &self.crds) {
                    Ok(scenario) => scenarios.push(Arc::new(Scenario { in_suite, ..scenario })),
                    Err(error) => problems.push(error.to_string()),
                },
            }
        }
        if !problems.is_empty() {
            return Err(Error::Usage(problems.join("\n")));
        }
        scenarios.retain(|scenario| tags.is_empty() || tags.iter().any(|tag| scenario.tags.contains(tag)));
        match (scenarios.is_empty(), tags.is_empty()) {
            (false, _) => Ok(scenarios),
            (true, true) => {
                Err(Error::Usage("nothing is selected: there are no scenario files; `tfconform new` writes one".into()))
            }
            (true, false) => Err(Error::Usage(format!(
                "nothing is selected: none has the tag {}; `tfconform list` shows the tags",
                tags.join(" or ")
            ))),
        }
    }

    /// The one scenario that `selector` means. A whole id wins over the longer ones that hold it.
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

    fn choose(&self, selector: &str, own: &[Entry]) -> Result<Vec<Entry>> {
        let path = Path::new(selector);
        let mut chosen = Vec::new();
        if path.is_dir() {
            let nested = path.join("scenarios");
            chosen = self.scan(if nested.is_dir() { &nested } else { path })?;
        } else if path.exists() && (is_yaml(path) || selector.contains('/')) {
            chosen = vec![self.entry(path, path.parent().unwrap_or(path))];
        }
        // A provider's repository may well have a folder called `helm` or `istio`, with no scenario in it.
        if chosen.is_empty() {
            let whole = own.iter().any(|entry| entry.id == selector);
            chosen = own
                .iter()
                .filter(|entry| if whole { entry.id == selector } else { entry.id.contains(selector) })
                .cloned()
                .collect();
        }
        if chosen.is_empty() {
            return Err(Error::Usage(format!(
                "nothing is selected: \"{selector}\" is not a scenario file, a folder of them or part of an id; `tfconform list` shows the ids"
            )));
        }
        Ok(chosen)
    }

    /// The scenario files under a folder. Kubernetes objects that stand beside them, as CRDs do, are not.
    fn scan(&self, folder: &Path) -> Result<Vec<Entry>> {
        let visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let mut entries = Vec::new();
        for file in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible) {
            let path = file.usage(format!("cannot list {}", folder.display()))?.into_path();
            if is_yaml(&path) && path.is_file() && !holds_objects(&path) {
                entries.push(self.entry(&path, folder));
            }
        }
        Ok(entries)
    }

    /// A file of the suite has the same id however it is named. Another's is its path under `base`.
    fn entry(&self, path: &Path, base: &Path) -> Entry {
        let scenarios = self.root.join("scenarios");
        let real = || Some(path.canonicalize().ok()?.strip_prefix(scenarios.canonicalize().ok()?).ok()?.to_owned());
        let own =
            path.strip_prefix(&scenarios).ok().filter(|rest| !rest.starts_with("..")).map(Path::to_owned).or_else(real);
        let relative = own.as_deref().or(path.strip_prefix(base).ok()).unwrap_or(path);
        Entry {
            id: relative.with_extension("").to_string_lossy().into_owned(),
            path: path.to_owned(),
            in_suite: own.is_some(),
        }
    }
}

fn is_yaml(path: &Path) -> bool {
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
