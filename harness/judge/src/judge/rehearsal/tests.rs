//! Answers from stored traces, with no cluster. `harness/tests/rehearsals/README.md` says how to record one.

use std::path::PathBuf;

use rstest::rstest;
use serde_json::Value;

use super::*;
use crate::{judge::Finding, trace::Trace};

#[rstest]
fn a_stored_trace_gives_the_answer_of_its_case(#[files("../tests/rehearsals/*/trace.json")] path: PathBuf) {
    let trace: Trace = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let case: Value = serde_yaml::from_slice(&std::fs::read(path.with_file_name("case.yaml")).unwrap()).unwrap();
    let rehearsal = assess(&trace);
    let report = serde_json::to_value(&rehearsal).unwrap();
    assert_eq!(report["answer"], case["answer"], "{report:#}");
    let risks: Vec<_> = rehearsal.risks.iter().map(|risk| serde_json::to_value(risk.kind).unwrap()).collect();
    assert_eq!(risks, tfconform_base::json::items(&case["risks"]), "{report:#}");

    // `run` and `bisect` fail just where a provider is at fault.
    let fails = findings(&trace).iter().any(|finding| matches!(finding, Finding::Fault(_)));
    assert_eq!(fails, rehearsal.risks.iter().any(|risk| risk.kind != RiskKind::RuledOut));

    // A rehearsal that was cut off is never safe.
    let last_needed = evidence::position(&trace, tfconform_format::program::Phase::NewPlan).unwrap_or(0);
    for length in 0..=last_needed {
        let cut = Trace { steps: trace.steps[..length].to_vec(), ..trace.clone() };
        assert!(![Answer::Safe, Answer::Review].contains(&assess(&cut).answer), "after {length} steps");
    }
}
