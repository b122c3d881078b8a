//! How each case has ended, in this run and in earlier runs into the same folder.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Write,
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use tfconform_base::{Context, Result};
use tfconform_judge::judge::batch::{Assessment, Ruling};

use super::files::ScenarioFolder;

#[derive(Serialize, Deserialize)]
struct Line {
    /// The digest of a case, and how it ended.
    answer: (String, Assessment),
}

pub struct CaseJournal {
    path: PathBuf,
    file: File,
    /// By digest. The flag says whether an earlier run gave it.
    known: HashMap<String, (Assessment, bool)>,
}

impl CaseJournal {
    /// A line that cannot be read, such as the last of a killed run, only means that its case runs again.
    pub fn open(folder: &ScenarioFolder) -> Result<Self> {
        let (path, mut file) = folder.journal()?;
        let what = format!("cannot use {}", path.display());
        let text = String::from_utf8_lossy(&fs::read(&path).usage(&what)?).into_owned();
        if !text.is_empty() && !text.ends_with('\n') {
            file.write_all(b"\n").usage(&what)?;
        }
        let lines = text.lines().filter_map(|line| serde_json::from_str(line).ok());
        Ok(Self { path, file, known: lines.map(|Line { answer }| (answer.0, (answer.1, true))).collect() })
    }

    pub fn get(&self, digest: &str) -> Option<&(Assessment, bool)> {
        self.known.get(digest)
    }

    /// A case that broke is not written, so the next run tries it again.
    pub fn add(&mut self, digest: &str, assessment: Assessment) -> Result<()> {
        let line = Line { answer: (digest.to_owned(), Assessment { objects: Vec::new(), ..assessment }) };
        if !matches!(line.answer.1.ruling, Ruling::Broken(_)) {
            let text = serde_json::to_string(&line).expect("plain data") + "\n";
            self.file.write_all(text.as_bytes()).context(format!("cannot write {}", self.path.display()))?;
        }
        self.known.insert(line.answer.0, (line.answer.1, false));
        Ok(())
    }
}
