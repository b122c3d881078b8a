//! Scenarios with their right answers, under both engines. Each file in `harness/tests/cases` starts with a
//! `# verdict:` line, and may have `# says:` lines with text of its message, its notes or its transcript.

use std::fs;

use rstest::rstest;
use serde_json::Value;

use crate::support::{Project, REPOSITORY};

/// Each sensitive value in the cases holds one of these, which are also given as base64 has them.
const SENSITIVE: [&str; 4] = ["LEAK", "TEVBS", "98761616", "walnut-lantern"];

#[rstest]
#[case("verdicts", "--engine tofu --engine terraform")]
#[case("resources", "--engine tofu --engine terraform")]
#[case("leaks", "--engine tofu --engine terraform")]
#[case("large", "--timeout 10m")]
fn each_case_gets_its_right_answer(#[case] folder: &str, #[case] flags: &str) {
    let (project, folder) = (Project::new(), format!("{REPOSITORY}/harness/tests/cases/{folder}"));
    let outputs = "--verbose --html page.html --junit junit.xml --markdown summary.md";
    let (finished, results) =
        project.run(&format!("'{folder}' {flags} {outputs} --fresh-provider --snapshots snapshots --update"));
    assert_eq!(results.0.len(), fs::read_dir(&folder).unwrap().count() * flags.matches("--engine").count().max(1));
    let wrong: Vec<String> = results.0.iter().filter_map(|result| mistake(&folder, result)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));

    let files = walkdir::WalkDir::new(project.path("")).into_iter().flatten();
    for shown in files.filter_map(|file| fs::read_to_string(file.path()).ok()).chain([finished.text]) {
        let leak = shown.lines().find(|line| SENSITIVE.iter().any(|value| line.contains(value)));
        assert_eq!(leak, None);
    }
}

fn mistake(folder: &str, result: &Value) -> Option<String> {
    let text = |key: &str| result[key].as_str().unwrap_or_default();
    let file = fs::read_to_string(format!("{folder}/{}.yaml", text("scenario"))).unwrap();
    let header = |key: &'static str| file.lines().filter_map(move |line| line.strip_prefix(key));
    let outcome = match text("check") {
        "" => text("verdict").to_owned(),
        check => format!("{} {} {check}", text("verdict"), result["step"]),
    };
    let said = format!("{}\n{}\n{}", text("message"), result["notes"], text("transcript"));
    let is_right = header("# verdict: ").flat_map(|line| line.split(" or ")).any(|right| right == outcome)
        && header("# says: ").all(|part| said.contains(part));
    (!is_right).then(|| format!("{} on {}: {outcome}\n{said}", text("scenario"), result["engine"]["name"]))
}

#[test]
fn a_scenario_in_which_the_tested_provider_never_runs_is_invalid() {
    let project = Project::new();
    project.scenario("other", &format!("{}steps: [{{use: 2.24.0}}, apply]", crate::support::CONFIG_MAP));
    project.tfconform("run --provider /bin/true").exits(2).says("the provider under test never runs");
}
