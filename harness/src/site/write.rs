//! Writes the site's pages into a folder.

use std::{path::Path, sync::Arc};

use super::{bug_page::BugPage, home_page, symptom::SymptomText};
use crate::{
    error::Result,
    report::text::one_line,
    scenario::Scenario,
    scratch,
    sweep::{self, History},
};

pub struct Written {
    pub bugs: usize,
    /// For each bug that has no transcript: the command that reproduces it.
    pub without_transcript: Vec<String>,
}

/// `scenarios` are those that `history` was opened with. Other files in `out` are left alone.
pub fn write(history: &History, scenarios: &[Arc<Scenario>], snapshots: &Path, out: &Path) -> Result<Written> {
    let providers = sweep::compatibility(history);
    let mut pages = Vec::new();
    for provider in &providers {
        for bug in &provider.bugs {
            let texts = bug.symptoms.iter().map(|symptom| SymptomText::new(provider.source, bug, symptom, snapshots));
            pages.push(BugPage { source: provider.source, bug, symptoms: texts.collect::<Result<_>>()? });
        }
    }
    for page in &pages {
        scratch::publish(&out.join(page.path()), page.render()?)?;
    }
    let is_measured =
        |id: &str| history.series().any(|(key, series)| key.scenario == id && series.measured().next().is_some());
    let unmeasured = scenarios.iter().filter(|scenario| !is_measured(&scenario.id));
    let unmeasured: Vec<String> = unmeasured.map(|scenario| one_line(&scenario.id)).collect();
    scratch::publish(&out.join("index.html"), home_page::render(&providers, &pages, &unmeasured)?)?;

    let lacking = pages.iter().filter(|page| page.bug.scenario.snapshot && page.symptoms[0].transcript.is_empty());
    Ok(Written {
        bugs: pages.len(),
        without_transcript: lacking.map(|page| page.symptoms[0].command.clone()).collect(),
    })
}
