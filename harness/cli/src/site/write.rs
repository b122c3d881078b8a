//! Writes the site's pages into a folder.

use std::{path::Path, sync::Arc};

use tfconform_base::{
    error::Result,
    output::{Access, Folder},
};
use tfconform_format::scenario::Scenario;

use super::{bug_page::BugPage, home_page, symptom::SymptomText};
use crate::{
    report::text::one_line,
    sweep::{self, History},
};

pub struct Written {
    pub bugs: usize,
    /// For each bug that has no transcript: the command that reproduces it.
    pub without_transcript: Vec<String>,
}

/// `scenarios` are those that `history` was opened with. The pages of an earlier site in `out` are removed.
pub fn write(history: &History, scenarios: &[Arc<Scenario>], snapshots: &Path, out: &Path) -> Result<Written> {
    let providers = sweep::compatibility(history);
    let mut pages = Vec::new();
    for provider in &providers {
        for bug in &provider.bugs {
            let texts = bug.symptoms.iter().map(|symptom| SymptomText::new(provider.source, bug, symptom, snapshots));
            pages.push(BugPage { source: provider.source, bug, symptoms: texts.collect::<Result<_>>()? });
        }
    }
    let is_measured =
        |id: &str| history.series().any(|(key, series)| key.scenario == id && series.measured().next().is_some());
    let unmeasured = scenarios.iter().filter(|scenario| !is_measured(&scenario.id));
    let unmeasured: Vec<String> = unmeasured.map(|scenario| one_line(&scenario.id)).collect();
    let mut files = vec![("index.html".to_owned(), home_page::render(&providers, &pages, &unmeasured)?)];
    for page in &pages {
        files.push((page.path(), page.render()?));
    }
    let mut folder = Folder::open(out, "site", Access::Shared)?;
    files.iter().try_for_each(|(path, _)| folder.check(path))?;
    folder.clear()?;
    files.iter().try_for_each(|(path, text)| folder.write(path, text))?;

    let lacking = pages.iter().filter(|page| page.bug.scenario.snapshot && page.symptoms[0].transcript.is_empty());
    Ok(Written {
        bugs: pages.len(),
        without_transcript: lacking.map(|page| page.symptoms[0].command.clone()).collect(),
    })
}
