//! From failed cases to one small, confirmed scenario for each cause.

use std::{collections::HashMap, fs, path::PathBuf};

use serde_json::{Value, json};
use tfconform_base::error::Result;
use tfconform_format::yaml;
use tfconform_judge::judge::{self, Ending};

use super::{
    batch::{Answer, Failure},
    case::{ALONE, Case, document},
    configuration,
    schema::{Names, Node, child_of},
    trials::Trials,
};
use crate::explore::{
    case::Lifecycle,
    files::{Folder, file_word},
    finding::heading,
};

/// Starts the line of a finding's file by which a later run knows it.
const CAUSE: &str = "# Cause: ";

/// The cases that fail for one cause, and the simplest of them.
pub struct Group<'a> {
    pub case: Case<'a>,
    pub failure: Failure,
    pub numbers: Vec<usize>,
    pub shrunk: bool,
}

impl<'a> Group<'a> {
    pub fn add(&mut self, case: Case<'a>, failure: Failure) {
        if (case.path, case.size()) < (self.case.path, self.case.size()) {
            (self.case, self.failure) = (case, failure);
        }
    }

    /// Tries each simpler case, then all the cuts that kept the failure at once. At most `most` cases run.
    pub async fn shrink(&mut self, trials: &Trials<'_>, most: usize) -> Result<()> {
        if matches!(self.case.path, Lifecycle::ImportBlock | Lifecycle::Upgrade) && self.case.before != self.case.after
        {
            let unchanged = Case { after: self.case.before.clone(), ..self.case.clone() };
            self.attempt(trials, vec![Case { path: Lifecycle::Update, ..self.case.clone() }, unchanged]).await?;
        }
        let (start, mut cuts) = (self.case.clone(), Vec::new());
        let seeded = start.subject.as_seeded().reaching(&start.names[..start.names.len().saturating_sub(1)]);
        find_cuts(&start, &seeded, start.subject.schema, &[], &mut cuts);
        self.shrunk = cuts.len() <= most;
        cuts.truncate(most);

        let without = |cuts: &[&Names]| {
            let cut = |end: &Value| cuts.iter().fold(end.clone(), |end, cut| configuration::with(&end, cut, None));
            Case { before: cut(&start.before), after: cut(&start.after), ..start.clone() }
        };
        let kept = self.attempt(trials, cuts.iter().map(|cut| without(&[cut])).collect()).await?;
        let harmless: Vec<&Names> = cuts.iter().zip(kept).filter_map(|(cut, kept)| kept.then_some(cut)).collect();
        if harmless.len() > 1 {
            self.shrunk &= self.attempt(trials, vec![without(&harmless)]).await?[0];
        }
        Ok(())
    }

    /// Says of each case whether it is valid and fails for this cause.
    async fn attempt(&mut self, trials: &Trials<'_>, cases: Vec<Case<'a>>) -> Result<Vec<bool>> {
        let ends = trials.answers(&Vec::from_iter(cases.iter().flat_map(Case::ends))).await?;
        let is_valid = |index: &usize| {
            cases[*index].path == Lifecycle::Create || ends[2 * index..][..2].iter().all(Answer::is_valid)
        };
        let valid: Vec<usize> = (0..cases.len()).filter(is_valid).collect();
        let answers = trials.answers(&Vec::from_iter(valid.iter().map(|index| cases[*index].clone()))).await?;
        let mut kept = vec![false; cases.len()];
        for (index, answer) in valid.into_iter().zip(answers) {
            if let Answer::Failed(failure) = answer
                && failure.cause == self.failure.cause
            {
                self.add(cases[index].clone(), failure);
                kept[index] = true;
            }
        }
        Ok(kept)
    }

    /// The case as a scenario of its own.
    pub fn document(&self, trials: &Trials) -> Value {
        let written = |edit| {
            let mut document = document(&[(ALONE.to_owned(), &self.case)], &trials.frame, edit);
            if self.failure.is_crash && self.case.path == Lifecycle::Create {
                // Nothing has shown that the configuration is valid, so a mended provider may refuse it.
                document["steps"][0]["apply"]["may_fail"] = true.into();
            }
            let assertion = self.failure.assertion.iter().map(|assertion| json!({"assert": assertion}));
            document["steps"].as_array_mut().expect("a list").extend(assertion);
            document
        };
        Some(written(self.case.as_edit()))
            .filter(|short| trials.drafts.load(short).is_ok())
            .unwrap_or_else(|| written(None))
    }

    /// The failure of the scenario alone with a fresh provider, if it is the same and the baseline passes.
    pub async fn confirm(&self, trials: &Trials<'_>) -> Result<Option<judge::Failure>> {
        let document = self.document(trials);
        let Ending::Failed(failure) = trials.alone(&document, &trials.cell.provider).await?.ending else {
            return Ok(None);
        };
        let is_new = match trials.baseline {
            Some(baseline) => trials.alone(&document, baseline).await?.ending == Ending::Passed,
            None => true,
        };
        Ok((is_new && failure.check == self.failure.check).then_some(failure))
    }

    pub fn save(&self, trials: &Trials, out: &Folder) -> Result<PathBuf> {
        let (case, Failure { check, cause, .. }) = (&self.case, &self.failure);
        let attribute = &case.names[case.names.len().saturating_sub(2)..];
        let stem =
            file_word(&[std::slice::from_ref(&case.subject.kind), attribute, &[check.to_string()]].concat().join("-"));
        let heading = heading(trials.cell, *check, trials.baseline);
        out.add(&stem, &format!("# {heading}\n{CAUSE}{cause}\n{}", yaml::write(&self.document(trials))))
            .map(|file| file.path)
    }
}

/// Each optional place that is the same on both sides, and that the seeds do not need. What is inside a place that
/// could be cut is listed too, since the failure may need only a part of it.
fn find_cuts(case: &Case, seeded: &Value, node: &Node, names: &[String], cuts: &mut Vec<Names>) {
    for (name, child) in &node.children {
        let place = child_of(names, name);
        let [before, after, seed] = [&case.before, &case.after, seeded].map(|whole| configuration::get(whole, &place));
        if before.or(after).is_none() {
            continue;
        }
        if !child.required && before == after && seed.is_none() && !case.names.starts_with(&place) {
            cuts.push(place.clone());
        }
        find_cuts(case, seeded, child, &place, cuts);
    }
}

/// The files of earlier runs, by cause.
pub fn written_before(out: &Folder) -> HashMap<String, PathBuf> {
    let with_cause = |path: PathBuf| {
        let text = fs::read_to_string(&path).ok()?;
        Some((text.lines().find_map(|line| line.strip_prefix(CAUSE))?.to_owned(), path))
    };
    let files = fs::read_dir(out.path()).into_iter().flatten().flatten().map(|entry| entry.path());
    files
        .filter(|path| path.is_file() && path.extension().is_some_and(|end| end == "yaml"))
        .filter_map(with_cause)
        .collect()
}
