//! Writes the site's pages into a folder.

use std::{collections::HashSet, path::Path, sync::Arc};

use tfconform_base::{
    Result,
    output::{Access, Folder},
};
use tfconform_format::scenario::Scenario;

use super::{bug_page::BugPage, home_page};
use crate::{
    report::text::one_line,
    sweep::{self, History},
};

pub struct Written {
    pub bugs: usize,
    /// For each symptom that has no transcript: the command that reproduces it.
    pub without_transcript: Vec<String>,
}

/// `scenarios` are those that `history` was opened with. The pages of an earlier site in `out` are removed.
pub fn write(history: &History, scenarios: &[Arc<Scenario>], snapshots: &Path, out: &Path) -> Result<Written> {
    let compatibility = sweep::compatibility(history);
    let (mut providers, mut files, mut without_transcript) = (Vec::new(), Vec::new(), Vec::new());
    for provider in &compatibility {
        let pages = provider.scenarios.iter().map(|results| BugPage::new(results, snapshots));
        let pages = pages.collect::<Result<Vec<_>>>()?;
        for (position, page) in pages.iter().enumerate().filter(|(_, page)| !page.symptoms.is_empty()) {
            files.push((page.path(), page.render(provider, &pages, position)?));
            let lacking = page.symptoms.iter().filter(|it| page.results.scenario.snapshot && it.transcript.is_none());
            without_transcript.extend(lacking.map(|symptom| symptom.command.clone()));
        }
        providers.push((provider, pages));
    }
    let measured = history.series.values().filter(|it| it.measured().next().is_some());
    let measured: HashSet<&String> = measured.map(|it| &it.scenario.id).collect();
    let unmeasured = scenarios.iter().filter(|scenario| !measured.contains(&scenario.id));
    let unmeasured: Vec<String> = unmeasured.map(|scenario| one_line(&scenario.id)).collect();
    files.push(("index.html".to_owned(), home_page::render(&providers, &unmeasured)?));

    let mut folder = Folder::open(out, "site", Access::Shared)?;
    files.iter().try_for_each(|(path, _)| folder.check(path))?;
    folder.clear()?;
    files.iter().try_for_each(|(path, text)| folder.write(path, text))?;
    Ok(Written { bugs: compatibility.iter().map(|provider| provider.bugs.len()).sum(), without_transcript })
}
