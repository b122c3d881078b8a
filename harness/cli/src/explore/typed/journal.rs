//! What earlier runs into the same folder have learnt: the answer to each case, and valid values.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Write,
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tfconform_base::error::{Context, Result};

use super::batch::Answer;
use crate::explore::Folder;

/// One line of the file.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Entry {
    Answer(String, Answer),
    Values(String, Vec<Value>),
}

pub struct Journal {
    path: PathBuf,
    file: File,
    /// All that an answer depends on, beside its case.
    setting: String,
    answers: HashMap<String, Answer>,
    /// By attribute. They are only tried first, so they serve any release.
    values: HashMap<String, Vec<Value>>,
}

impl Journal {
    /// A line that cannot be read, such as the last of a killed run, only means that its case runs again.
    pub fn open(folder: &Folder, setting: String) -> Result<Self> {
        let (path, mut file) = folder.journal()?;
        let what = format!("cannot use {}", path.display());
        let text = String::from_utf8_lossy(&fs::read(&path).usage(&what)?).into_owned();
        if !text.is_empty() && !text.ends_with('\n') {
            file.write_all(b"\n").usage(&what)?;
        }
        let mut journal = Self { path, file, setting, answers: HashMap::new(), values: HashMap::new() };
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).for_each(|entry| journal.note(entry));
        Ok(journal)
    }

    fn digest(&self, case: &str) -> String {
        hex::encode(&Sha256::digest(format!("{}\n{case}", self.setting))[..12])
    }

    pub fn answer(&self, case: &str) -> Option<&Answer> {
        self.answers.get(&self.digest(case))
    }

    /// A case that broke is tried again by the next run.
    pub fn add_answer(&mut self, case: &str, answer: Answer) -> Result<()> {
        let (is_final, entry) = (!matches!(answer, Answer::Broken(_)), Entry::Answer(self.digest(case), answer));
        if is_final {
            self.write(&entry)?;
        }
        self.note(entry);
        Ok(())
    }

    pub fn values(&self, attribute: &str) -> &[Value] {
        self.values.get(attribute).map_or(&[], Vec::as_slice)
    }

    pub fn add_values(&mut self, attribute: &str, values: &[Value]) -> Result<()> {
        if !self.values(attribute).starts_with(values) {
            let entry = Entry::Values(attribute.to_owned(), values.to_vec());
            self.write(&entry)?;
            self.note(entry);
        }
        Ok(())
    }

    fn write(&mut self, entry: &Entry) -> Result<()> {
        let line = serde_json::to_string(entry).expect("plain data") + "\n";
        self.file.write_all(line.as_bytes()).context(format!("cannot write {}", self.path.display()))
    }

    fn note(&mut self, entry: Entry) {
        match entry {
            Entry::Answer(digest, answer) => drop(self.answers.insert(digest, answer)),
            Entry::Values(attribute, values) => drop(self.values.insert(attribute, values)),
        }
    }
}
