//! Scenarios with their right answers. Each file in `harness/tests/cases` starts with a `# verdict:` line. `# says:`
//! lines have text of its message, its notes or its transcript. An `# unchecked:` line has text of what could not be
//! checked, and without one all must have been.

use std::{
    fs,
    path::PathBuf,
    sync::{LazyLock, OnceLock},
};

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, REPOSITORY};

/// Each sensitive value in the cases holds one of these, which are also given as base64 has them.
const SENSITIVE: [&str; 4] = ["LEAK", "TEVBS", "98761616", "walnut-lantern"];
const BOTH_ENGINES: &str = "--engine tofu --engine terraform";

/// The cases of one folder run together, on one cluster, when the first of them is wanted.
struct Folder {
    name: &'static str,
    flags: &'static str,
    run: OnceLock<Run>,
}

struct Run {
    results: Vec<Value>,
    /// The terminal's text, each report and each snapshot.
    shown: Vec<String>,
}

static FOLDERS: LazyLock<Vec<Folder>> = LazyLock::new(|| {
    let folders = [
        ("verdicts", BOTH_ENGINES),
        ("resources", ""),
        ("leaks", BOTH_ENGINES),
        ("values", BOTH_ENGINES),
        ("old-release", "--provider 2.9.0"),
        ("node", "--jobs 8"),
        ("access", "--jobs 4"),
        ("large", "--timeout 10m"),
    ];
    folders.map(|(name, flags)| Folder { name, flags, run: OnceLock::new() }).into()
});

impl Folder {
    fn run(&self) -> &Run {
        self.run.get_or_init(|| {
            let (project, Self { name, flags, .. }) = (Project::new(), self);
            let outputs = "--verbose --html page.html --junit junit.xml --markdown summary.md --snapshots own --update";
            let (finished, results) =
                project.run(&format!("'{REPOSITORY}/harness/tests/cases/{name}' {flags} {outputs} --fresh-provider"));
            let files = walkdir::WalkDir::new(project.path("")).into_iter().flatten();
            let shown = files.filter_map(|file| fs::read_to_string(file.path()).ok()).chain([finished.text]);
            Run { results: results.0, shown: shown.collect() }
        })
    }
}

#[rstest]
fn gets_its_right_answer(
    #[base_dir = "harness/tests/cases"]
    #[files("*/*.yaml")]
    path: PathBuf,
) {
    let folder = FOLDERS.iter().find(|folder| path.parent().unwrap().ends_with(folder.name)).unwrap();
    let (file, id) = (fs::read_to_string(&path).unwrap(), path.file_stem().unwrap().to_str().unwrap());
    let header = |key: &'static str| file.lines().filter_map(move |line| line.strip_prefix(key));
    let results = Vec::from_iter(folder.run().results.iter().filter(|result| result["scenario"] == id));
    assert_eq!(results.len(), folder.flags.matches("--engine").count().max(1));
    for result in results {
        let text = |key: &str| result[key].as_str().unwrap_or_default();
        let outcome = match text("check") {
            "" => text("verdict").to_owned(),
            check => format!("{} {} {check}", text("verdict"), result["step"]),
        };
        let said = format!("{}\n{}\n{}", text("message"), result["notes"], text("transcript"));
        let is_unchecked = result["concerns"].as_array().is_some_and(|concerns| concerns.contains(&json!("unchecked")));
        let is_right = header("# verdict: ").flat_map(|line| line.split(" or ")).any(|right| right == outcome)
            && header("# says: ").chain(header("# unchecked: ")).all(|part| said.contains(part))
            && is_unchecked == header("# unchecked: ").next().is_some();
        assert!(is_right, "on {}: {outcome}\n{said}", result["engine"]["name"]);
    }
}

#[test]
fn no_case_shows_a_sensitive_value() {
    let mut lines = FOLDERS.iter().flat_map(|folder| &folder.run().shown).flat_map(|shown| shown.lines());
    assert_eq!(lines.find(|line| SENSITIVE.iter().any(|value| line.contains(value))), None);
}

#[test]
fn a_scenario_in_which_the_tested_provider_never_runs_is_invalid() {
    let project = Project::new();
    project.scenario("other", &format!("{}steps: [{{use: 2.24.0}}, apply]", crate::support::CONFIG_MAP));
    project.tfconform("run --provider /bin/true").exits(2).says("the provider under test never runs");
}
