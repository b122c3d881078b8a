//! The Helm charts that a scenario's `charts` names.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use serde_json::Value;
use tfconform_base::output;

use super::Configuration;
use crate::yaml;

const MANIFEST: &str = "Chart.yaml";
const LARGEST: u64 = 16 << 20;

/// Each file's path inside the chart, and its bytes.
pub type ChartFiles = BTreeMap<String, Vec<u8>>;

#[derive(Debug, Clone)]
pub enum ChartSource {
    /// The folder of that name in `files`, as it is at each step.
    InFiles(String),
    /// A folder beside the scenario, as it was read.
    Folder(Arc<ChartFiles>),
}

pub struct Chart {
    pub name: String,
    pub version: String,
    /// What `Chart.yaml` says.
    pub metadata: Value,
    pub files: ChartFiles,
}

impl ChartSource {
    pub fn in_files(path: &str, configuration: &Configuration) -> Option<Self> {
        Some(Self::InFiles(plain(path).to_owned()))
            .filter(|it| it.files(configuration, str::to_owned).contains_key(MANIFEST))
    }

    /// Each error here continues "the chart".
    pub fn folder(folder: &Path) -> Result<Self, String> {
        if !folder.join(MANIFEST).is_file() {
            return Err(format!("has no {MANIFEST}, either in `files` or beside the scenario"));
        }
        let (mut files, mut size) = (ChartFiles::new(), 0);
        let walk = walkdir::WalkDir::new(folder).follow_links(true).into_iter();
        for entry in walk.filter_entry(|it| it.file_name() != ".git") {
            let entry = entry.map_err(unreadable)?;
            let Some(about) = entry.metadata().ok().filter(|about| about.is_file()) else { continue };
            size += about.len();
            if size > LARGEST {
                return Err(format!("is larger than {} MiB", LARGEST >> 20));
            }
            output::reading(entry.path()).map_err(unreadable)?;
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
            files.insert(name.into_owned(), std::fs::read(entry.path()).map_err(unreadable)?);
        }
        Ok(Self::Folder(files.into()))
    }

    fn files(&self, configuration: &Configuration, fill: impl Fn(&str) -> String) -> ChartFiles {
        match self {
            Self::Folder(files) => ChartFiles::clone(files),
            Self::InFiles(folder) => {
                let inside = |path: &'_ String| Some(plain(path).strip_prefix(folder)?.strip_prefix('/')?.to_owned());
                let files = configuration.files.iter();
                files.filter_map(|(path, file)| Some((inside(path)?, fill(&file.text).into_bytes()))).collect()
            }
        }
    }

    /// The chart at one point of the scenario. `fill` puts the run's namespace into a text of `files`.
    pub fn read(&self, configuration: &Configuration, fill: impl Fn(&str) -> String) -> Result<Chart, String> {
        let files = self.files(configuration, fill);
        let text = String::from_utf8_lossy(files.get(MANIFEST).ok_or(format!("has no {MANIFEST}"))?);
        let metadata = yaml::document(text.trim_start_matches('\u{feff}')).and_then(|mut document| {
            ["name", "version", "appVersion"].into_iter().for_each(|key| document.keep_text(&[key]));
            document.to_json()
        });
        let metadata = metadata.map_err(|problem| unreadable(problem.in_file(Path::new(MANIFEST))))?;
        let word = |key: &str| {
            let is_word =
                |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+".contains(c));
            let word = metadata[key].as_str().filter(is_word);
            word.map(str::to_owned).ok_or(format!("needs a `{key}` in its {MANIFEST}"))
        };
        Ok(Chart { name: word("name")?, version: word("version")?, metadata, files })
    }
}

fn unreadable(cause: impl std::fmt::Display) -> String {
    format!("cannot be read: {cause}")
}

fn plain(path: &str) -> &str {
    path.trim_start_matches("./").trim_end_matches('/')
}
