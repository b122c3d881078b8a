//! Which finding decides a run, and whether a known bug excuses it.

use std::{cmp::Reverse, collections::BTreeSet};

use tfconform_format::scenario::{Check, KnownBug, Scenario, namespace};

use super::{Ending, Failure, Fault, Finding, Known, Subject, checks::stopped_by_cluster, findings, known_bugs, why};
use crate::trace::{StepTrace, Trace};

/// The judge's word on a run. Its texts are not redacted yet.
#[derive(Debug)]
pub struct Judgement {
    /// For each step of the trace.
    pub findings: Vec<Vec<Finding>>,
    decisive: Option<Finding>,
    /// If the run failed: the faults of the check that is reported.
    pub faults: Vec<Fault>,
    pub why: Vec<String>,
    pub known: Known,
    /// The number of the step that has those faults. `None` is the final destroy.
    pub step: Option<usize>,
}

/// The precedence. The highest finding of a step decides it.
fn rank(finding: &Finding) -> (u8, Option<Reverse<Check>>) {
    match finding {
        Finding::Broken(_) => (4, None),
        Finding::Fault(fault) => (3, Some(Reverse(fault.check))),
        Finding::Unsupported(_) | Finding::Unloadable(_) => (2, None),
        Finding::Accepted => (1, None),
        Finding::Advice(_) | Finding::Note(_) | Finding::Unchecked(_) => (0, None),
    }
}

fn decisive(findings: &[Finding]) -> Option<&Finding> {
    findings.iter().filter(|finding| finding.stops()).min_by_key(|finding| Reverse(rank(finding)))
}

/// `bugs` are the scenario's known bugs that apply to this run.
pub fn judge(trace: &Trace, scenario: &Scenario, bugs: &[&KnownBug]) -> Judgement {
    let findings: Vec<Vec<Finding>> = (0..trace.steps.len()).map(|index| findings(trace, index)).collect();
    let mut decisive = findings.last().and_then(|last| decisive(last)).cloned();
    let evidence = |fault: &Fault| {
        let named = |text: &String| [text.replace(&trace.namespace, namespace::PLACEHOLDER), text.clone()];
        Vec::from_iter(fault.evidence.iter().flat_map(named))
    };
    let is_known_at = |step: Option<usize>, fault: &Fault| {
        bugs.iter().any(|bug| known_bugs::describes(bug, scenario, step, fault.check, &evidence(fault)))
    };
    let steps = || trace.steps.iter().zip(&findings);
    let stopped = steps().last().and_then(|(step, findings)| {
        FailedStep::of(step, &faults(findings, true), |fault| is_known_at(step.number, fault))
    });
    // A fault that stops no run may show again in each later step, or be the cause of the known bug that does.
    let effects = stopped.iter().filter(|failure| failure.is_known).flat_map(|failure| &failure.faults);
    let is_cause = |fault: &Fault| {
        let is_named = || bugs.iter().any(|bug| bug.message.is_some() && known_bugs::is_seen(bug, &evidence(fault)));
        effects.clone().any(|effect| effect.subject == fault.subject || is_named())
    };
    let others = Vec::from_iter(steps().filter_map(|(step, findings)| {
        let so_far = 1..=step.number.unwrap_or(0);
        let is_known = |fault: &Fault| is_cause(fault) || so_far.clone().any(|step| is_known_at(Some(step), fault));
        FailedStep::of(step, &faults(findings, false), is_known)
    }));
    // A known bug hides no new one.
    let reported = stopped.into_iter().chain(others).min_by_key(|failure| failure.is_known);
    let reported = reported.filter(|_| !matches!(decisive, Some(Finding::Broken(_))));
    // An entry for an advisory check says nothing of a run in which that check does not count.
    let counts = |bug: &&KnownBug| !bug.check.is_advisory() || trace.counted_checks.contains(&bug.check);
    let known = match &reported {
        Some(failure) if failure.is_known => Known::Seen,
        _ if bugs.iter().any(counts) => Known::Missed,
        _ => Known::NoBug,
    };
    let (step, faults, why) = match reported {
        Some(FailedStep { step, faults, .. }) => (step.number, faults.clone(), why::lines(step, &faults)),
        None => Default::default(),
    };
    decisive = faults.first().cloned().map(Finding::Fault).or(decisive);
    // Such a run has not come to the place of the bug.
    let stopped = trace.steps.iter().find_map(stopped_by_cluster).filter(|_| known == Known::Missed);
    let decisive = decisive.or(stopped.map(|cause| {
        Finding::Unsupported(format!("nothing shows that the known bug is fixed, since the cluster refused {cause}"))
    }));
    Judgement { findings, decisive, faults, why, known, step }
}

/// Those of the checks that stop a run, or of the others.
fn faults(findings: &[Finding], stopping: bool) -> Vec<&Fault> {
    let all =
        findings.iter().filter_map(|finding| if let Finding::Fault(fault) = finding { Some(fault) } else { None });
    all.filter(|fault| fault.check.stops_a_run() == stopping).collect()
}

/// A step's faults of the check that is reported for it.
struct FailedStep<'a> {
    step: &'a StepTrace,
    faults: Vec<Fault>,
    is_known: bool,
}

impl<'a> FailedStep<'a> {
    fn of(step: &'a StepTrace, all: &[&Fault], is_known: impl Fn(&Fault) -> bool) -> Option<Self> {
        let unexcused = unexcused(all, is_known);
        let check = if unexcused.is_empty() { all } else { &unexcused }.iter().map(|fault| fault.check).min()?;
        let faults = all.iter().filter(|fault| fault.check == check).map(|fault| (*fault).clone()).collect();
        Some(Self { step, faults, is_known: unexcused.is_empty() })
    }
}

/// A known bug must match a fault of the first check that failed. It then excuses the resource of that fault, in later
/// checks too, since those are its consequences. For `live`, `sends` and `reads`, each field needs a match of its own.
fn unexcused<'a>(faults: &[&'a Fault], is_known: impl Fn(&Fault) -> bool) -> Vec<&'a Fault> {
    let first = faults.iter().map(|fault| fault.check).min();
    let known = faults.iter().filter(|fault| Some(fault.check) == first && is_known(fault));
    let known: Vec<&Subject> = known.map(|fault| &fault.subject).collect();
    let could_be_any = known.iter().any(|subject| !matches!(subject, Subject::Resource(_)));
    let is_excused = |fault: &Fault| match (Some(fault.check) == first, &fault.subject) {
        _ if known.is_empty() => false,
        _ if is_known(fault) => true,
        _ if !fault.check.stops_a_run() => false,
        (true, _) if fault.check == Check::Live => false,
        (_, Subject::Step) => true,
        (is_first, subject) => known.contains(&subject) || (!is_first && could_be_any),
    };
    faults.iter().copied().filter(|fault| !is_excused(fault)).collect()
}

impl Judgement {
    pub fn is_unloadable(&self) -> bool {
        matches!(self.decisive, Some(Finding::Unloadable(_)))
    }

    /// What could not be checked.
    pub fn unchecked(&self) -> impl Iterator<Item = &String> {
        self.findings.iter().flatten().filter_map(|it| if let Finding::Unchecked(gap) = it { Some(gap) } else { None })
    }

    /// Remarks that do not change the verdict.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.findings.iter().flatten().filter_map(|finding| match finding {
            Finding::Advice(fault) => Some(format!("{} (advisory): {}", fault.check, fault.text)),
            Finding::Note(note) => Some(note.clone()),
            Finding::Unchecked(gap) => Some(format!("unchecked: {gap}")),
            _ => None,
        })
    }

    pub fn ending(&self, redact: impl Fn(&str) -> String) -> Ending {
        let tidy = |texts: Vec<String>| Vec::from_iter(texts.iter().map(|text| redact(text)).collect::<BTreeSet<_>>());
        match &self.decisive {
            Some(Finding::Broken(cause)) => Ending::Error(redact(cause)),
            Some(Finding::Unsupported(reason) | Finding::Unloadable(reason)) => {
                Ending::Unsupported { reason: redact(reason), foreseen: false }
            }
            Some(Finding::Fault(_)) => {
                let whole = |fault: &Fault| format!("{}{}", fault.text, fault.detail.as_deref().unwrap_or_default());
                Ending::Failed(Failure {
                    step: self.step,
                    check: self.faults[0].check,
                    message: tidy(self.faults.iter().map(whole).collect()).join("\n"),
                    evidence: tidy(self.faults.iter().flat_map(|fault| fault.evidence.clone()).collect()),
                })
            }
            None | Some(Finding::Accepted | Finding::Advice(_) | Finding::Note(_) | Finding::Unchecked(_)) => {
                Ending::Passed
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHECKS: [Check; 7] = [
        Check::Succeeds,
        Check::InPlace,
        Check::Expectation,
        Check::Live,
        Check::Converges,
        Check::Destroys,
        Check::Clears,
    ];

    fn fault(check: Check, resource: &str, evidence: &str) -> Fault {
        Fault::new(check, Subject::Resource(resource.into()), "").with([evidence])
    }

    #[test]
    fn adding_a_finding_never_gives_a_milder_verdict() {
        let severity = |findings: &[Finding]| match decisive(findings) {
            Some(Finding::Broken(_)) => 3,
            Some(Finding::Fault(_)) => 2,
            Some(Finding::Unsupported(_) | Finding::Unloadable(_)) => 1,
            _ => 0,
        };
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut findings = Vec::new();
            for _ in 0..6 {
                let (before, fault) = (severity(&findings), fault(CHECKS[random.usize(..CHECKS.len())], "t.a", ""));
                let kinds = [
                    Finding::Broken(String::new()),
                    Finding::Fault(fault.clone()),
                    Finding::Unsupported(String::new()),
                    Finding::Unloadable(String::new()),
                    Finding::Accepted,
                    Finding::Advice(fault),
                    Finding::Unchecked(String::new()),
                ];
                findings.insert(random.usize(..=findings.len()), random.choice(kinds).unwrap());
                assert!(severity(&findings) >= before, "{findings:?}");
            }
        }
    }

    #[test]
    fn a_fault_of_another_resource_is_never_excused() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let mut draw = |resource, evidence| fault(CHECKS[random.usize(..CHECKS.len())], resource, evidence);
            let faults = [draw("t.a", "known"), draw("t.a", "new"), draw("t.b", "new")];
            let left = unexcused(&faults.each_ref(), |fault| fault.evidence == ["known"]);
            assert!(left.contains(&&faults[2]), "{faults:?}");
        }
    }

    #[test]
    fn a_known_bug_excuses_its_consequences_but_no_second_field() {
        let left = |faults: [Fault; 2]| unexcused(&faults.each_ref(), |fault| fault.evidence == ["known"]).len();
        assert_eq!(left([fault(Check::InPlace, "t.a", "known"), fault(Check::Expectation, "t.a", "new")]), 0);
        assert_eq!(left([fault(Check::Live, "t.a", "known"), fault(Check::Live, "t.a", "new")]), 1);
        assert_eq!(
            left([fault(Check::Succeeds, "t.a", "known"), Fault::new(Check::Succeeds, Subject::Process, "panic")]),
            1
        );
    }
}
