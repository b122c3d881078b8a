//! From the groups of failing cases to findings that are small and confirmed.

use std::{cell::RefCell, collections::HashMap};

use futures::future::try_join_all;
use tfconform_base::{
    error::{Error, Result},
    terminal,
};
use tfconform_judge::judge::{Ending, Failure};
use tfconform_runtime::session::Mode;

use super::{
    case::Case,
    case_runner::CaseRunner,
    files::Folder,
    finding::{self, Finding},
    shrink::{Judge, Shrinker},
    subject::Subject,
    symptom::Symptom,
};

struct Trial<'a> {
    runner: &'a CaseRunner<'a>,
    subject: &'a Subject,
    symptom: Symptom,
    failures: RefCell<HashMap<Case, Failure>>,
}

impl Judge for &Trial<'_> {
    async fn is_valid(&self, case: &Case) -> Result<bool> {
        Ok(self.runner.refusal(self.subject, case).await?.is_none())
    }

    async fn fails_alike(&self, case: &Case) -> Result<bool> {
        let outcome = self.runner.run(self.subject, case, self.runner.pool.options.mode).await?;
        let alike = outcome.failure().filter(|failure| Symptom::of(failure, case.kind()) == self.symptom);
        self.failures.borrow_mut().extend(alike.map(|failure| (case.clone(), failure.clone())));
        Ok(alike.is_some() && self.runner.is_news(self.subject, case).await?)
    }
}

/// Shrinks each finding with at most `runs` runs of the provider, and confirms it. A file stands for each at every
/// moment. Returns the messages of those that a fresh provider did not repeat, which are taken out.
pub async fn reduce(
    runner: &CaseRunner<'_>,
    findings: &mut Vec<Finding>,
    runs: usize,
    out: &Folder,
) -> Result<Vec<String>> {
    let progress = terminal::progress(2 * findings.len());
    progress.set_message("shrinking");
    let shrinking = findings.iter_mut().map(|finding| async {
        let first = finding.case.clone();
        shrink(runner, finding, runs, out).await.inspect(|()| progress.inc(1)).map(|()| first)
    });
    let firsts = try_join_all(shrinking).await?;

    progress.set_message("confirming with a fresh provider");
    let mut by_subject: HashMap<usize, Vec<_>> = HashMap::new();
    for (finding, first) in findings.iter_mut().zip(firsts) {
        by_subject.entry(finding.subject).or_default().push((finding, first));
    }
    // Two copies of one object may want the same node port, and the loser would be blamed. So they take turns.
    let confirming = by_subject.into_values().map(|own| async {
        for (finding, first) in own {
            confirm(runner, finding, first, out).await?;
            progress.inc(1);
        }
        Ok::<_, Error>(())
    });
    try_join_all(confirming).await?;

    let mut unconfirmed = Vec::new();
    for mut finding in std::mem::take(findings) {
        if finding.confirmed {
            // Two silent faults may have shrunk to the same path.
            finding::file_under(findings, finding, runner, out)?;
        } else {
            finding.discard()?;
            unconfirmed.push(finding.failure.message);
        }
    }
    Ok(unconfirmed)
}

async fn shrink(runner: &CaseRunner<'_>, finding: &mut Finding, runs: usize, out: &Folder) -> Result<()> {
    let failures = RefCell::new([(finding.case.clone(), finding.failure.clone())].into());
    let trial = Trial { runner, subject: &runner.subjects[finding.subject], symptom: finding.symptom(), failures };
    let mut shrinker = Shrinker::new(&trial, finding.case.clone(), runs);
    shrinker.path().await?;
    shrinker.objects().await?;
    finding.failure = trial.failures.borrow()[&shrinker.best].clone();
    (finding.case, finding.shrunk) = (shrinker.best, !shrinker.cut_short);
    finding.save(runner, out)
}

/// Falls back on the case as it was before shrinking.
async fn confirm(runner: &CaseRunner<'_>, finding: &mut Finding, first: Case, out: &Folder) -> Result<()> {
    let mut cases = vec![finding.case.clone(), first];
    cases.dedup();
    for case in cases {
        match runner.run(&runner.subjects[finding.subject], &case, Mode::Fresh).await?.ending {
            Ending::Failed(failure) if failure.check == finding.failure.check => {
                finding.shrunk &= case == finding.case;
                (finding.case, finding.failure, finding.confirmed) = (case, failure, true);
                return finding.save(runner, out);
            }
            Ending::Error(cause) => return Err(Error::Environment(format!("cannot confirm a finding: {cause}"))),
            _ => {}
        }
    }
    Ok(())
}
