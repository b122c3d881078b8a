//! `tfconform bisect`, over real releases and over commits whose build puts one in place.

use std::process::Command;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{CONFIG_MAP, Finished, Project, REPOSITORY};

/// Releases 2.9.0 to 2.11.0 plan to replace the account.
const IMPORT: &str = "manifests:
  account: {apiVersion: v1, kind: ServiceAccount, metadata: {name: builder}, secrets: [{name: token}]}
steps: [create: account, import: account, plan: {name: adopt}]
";

fn project(scenario: &str) -> Project {
    let project = Project::new();
    project.scenario("case", scenario);
    project
}

fn bisect(project: &Project, arguments: &str) -> (Finished, Value) {
    let finished = project.tfconform(&format!("bisect case --json answer.json {arguments}"));
    let answer = if project.path("answer.json").exists() { project.json("answer.json") } else { Value::Null };
    (finished, answer)
}

fn flip(before: &str, after: &str, now: &str, skipped: &[&str]) -> Value {
    let was = if now == "pass" { "fail" } else { "pass" };
    json!({"before": before, "after": after, "was": was, "now": now, "skipped": skipped})
}

/// The entries that an answer offers.
fn entries(finished: &Finished) -> &str {
    finished.stdout.split("\n\n").find(|paragraph| paragraph.starts_with("known_bugs:")).expect(&finished.text)
}

fn git(project: &Project, arguments: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(shlex::split(arguments).unwrap());
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(project.path("repository"));
    Finished::of(&mut git).exits(0).stdout.trim().to_owned()
}

/// Makes a repository with a commit for each build script, and returns their ids.
fn commits(project: &Project, builds: &[String]) -> Vec<String> {
    project.write("repository/.gitignore", "provider\n");
    git(project, "init --initial-branch main");
    let commit = |(number, build): (usize, &String)| {
        project.write("repository/build", build);
        git(project, "add --all");
        git(project, &format!("commit --allow-empty --message 'Change {number}'"));
        git(project, "rev-parse HEAD")
    };
    builds.iter().enumerate().map(commit).collect()
}

fn builds(project: &Project, release: &str) -> String {
    format!("ln -s {:?} provider", project.provider(release))
}

const GIT: &str = "--git repository --build 'sh build' --binary provider";

#[test]
fn between_ends_that_agree_it_finds_the_break_and_the_fix() {
    // Entries that are wrong, and must make no difference.
    let known = "known_bugs: [{provider: hashicorp/kubernetes, version: <2.11.0, step: adopt, check: in-place}]";
    let project = project(&format!("{IMPORT}{known}"));
    let (finished, answer) = bisect(&project, "--from 2.8.0 --to 2.12.0");
    finished.exits(0).says("broken: 2.8.0 → 2.9.0").says("fixed: 2.11.0 → 2.12.0");
    finished.says("--- 2.8.0\n    +++ 2.9.0\n").says("+  plan: replace kubernetes_manifest.account");
    assert_eq!(answer["flips"], json!([flip("2.8.0", "2.9.0", "fail", &[]), flip("2.11.0", "2.12.0", "pass", &[])]));
    assert_eq!((&answer["format"], &answer["runs"]), (&json!(1), &json!(5 + 4)));
    assert!(entries(&finished).contains("version: 2.9.0..2.11.0\n    step: adopt\n    check: in-place"));
}

#[test]
fn a_release_that_cannot_be_judged_is_skipped_and_no_flip() {
    let project = project(&format!("{CONFIG_MAP}steps: [plan]"));
    let (finished, answer) = bisect(&project, "--from 2.24.0 --to 2.25.1 --all");
    finished.exits(0).says("no flip: it passes on all 2 releases").says("Skipped: 2.25.0.");
    assert_eq!((&answer["flips"], &answer["skipped"], &answer["runs"]), (&json!([]), &json!(["2.25.0"]), &json!(3)));

    project.scenario("case", &format!("requires: {{engine: terraform}}\n{CONFIG_MAP}steps: [plan]"));
    project.tfconform("bisect case --from 2.24.0 --to 2.25.0").exits(2).says("there is nothing to compare");
}

#[test]
fn a_failure_that_changes_its_kind_gets_entries_that_match_when_pasted() {
    let source = std::fs::read_to_string(format!("{REPOSITORY}/scenarios/istio/import-change.yaml")).unwrap();
    let scenario = source.split("known_bugs:").next().unwrap();
    let (project, crds) = (Project::new(), format!("--crds {REPOSITORY}/crds"));
    project.write("scenarios/case.yaml", scenario);
    let (finished, _) = bisect(&project, &format!("--from 2.11.0 --to 2.12.0 {crds}"));
    finished.exits(0).says("no flip: it fails").says("The failure changes its kind between 2.11.0 and 2.12.0");

    project.write("scenarios/case.yaml", format!("{scenario}{}\n", entries(&finished)));
    project.tfconform(&format!("run --provider 2.11.0..2.12.0 {crds}")).exits(0).says("2 known-bug");
}

#[test]
fn over_commits_it_skips_what_does_not_build_and_leaves_the_checkout_alone() {
    let project = project(IMPORT);
    let (good, bad) = (builds(&project, "2.8.0"), builds(&project, "2.9.0"));
    // The build that makes nothing must not be judged by the binary of the one before.
    let ids = commits(&project, &[good, "echo 'syntax error' >&2; exit 1".into(), "true".into(), bad]);
    project.write("repository/build", "work in progress");
    let files = || {
        let files = walkdir::WalkDir::new(project.path("repository")).sort_by_file_name().into_iter().flatten();
        files.map(|file| (file.metadata().unwrap().modified().unwrap(), file.into_path())).collect::<Vec<_>>()
    };
    let before = files();

    let (finished, answer) = bisect(&project, &format!("--from HEAD~3 --to main {GIT}"));
    finished.exits(0).says("syntax error").says("the build made no provider").says(&format!("{} Change 3", ids[3]));
    assert_eq!(answer["flips"], json!([flip(&ids[0], &ids[3], "fail", &[&ids[1], &ids[2]])]));
    assert_eq!(files(), before);
    assert_eq!(std::fs::read_dir(project.temporary()).unwrap().count(), 0);
}

#[test]
fn a_flip_that_does_not_hold_names_nothing() {
    let project = project(IMPORT);
    let (good, bad) = (builds(&project, "2.8.0"), builds(&project, "2.9.0"));
    let ids =
        commits(&project, &[good.clone(), format!("if mkdir {:?}; then {bad}; else {good}; fi", project.path("once"))]);
    let (finished, answer) = bisect(&project, &format!("--from HEAD~ --to HEAD {GIT}"));
    finished.exits(1).says("unstable");
    assert!(!finished.stdout.contains(&ids[1][..7]) && !finished.stdout.contains("known_bugs"), "{}", finished.stdout);
    assert_eq!((&answer["flips"], &answer["unstable"]), (&json!([]), &json!(true)));
}

#[test]
fn an_error_is_no_answer() {
    let project = project(IMPORT);
    commits(&project, &[builds(&project, "2.8.0"), builds(&project, "2.9.0")]);
    let mut command = project.command(&format!("bisect case --from HEAD~ --to HEAD --json answer.json {GIT}"));
    command.env("TFCONFORM_CACHE", project.write("not a folder", ""));
    Finished::of(&mut command).exits(3).says("which is no answer");
    assert!(!project.path("answer.json").exists());
}

#[test]
fn a_merged_branch_is_one_step_unless_the_search_starts_on_it() {
    let project = project(IMPORT);
    commits(&project, &["exit 1".into()]);
    for step in ["checkout -b side", "commit --allow-empty -m one", "commit --allow-empty -m two", "checkout main"] {
        git(&project, step);
    }
    git(&project, "merge --no-ff side -m merge");
    bisect(&project, &format!("--from main~ --to main {GIT}")).0.exits(2).says("over 2 commits");
    bisect(&project, &format!("--from side~ --to main {GIT}")).0.exits(2).says("over 3 commits");
}

#[rstest]
#[case("--from 2.9.0 --to 2.8.0", "--from 2.9.0 is not older than --to 2.8.0")]
#[case("--from 2.8 --to 2.9.0", "--from: \"2.8\" is not a release")]
#[case("--from 2.8.0 --to 2.9.5", "--to 2.9.5: no such release of hashicorp/kubernetes")]
#[case("--from hashicorp/helm@2.8.0 --to alekc/kubectl@2.9.0", "is not a release of hashicorp/helm")]
#[case("--from 2.8.0 --to 2.9.0 --engine tofu --engine terraform", "give --engine once")]
#[case("--from HEAD~ --to HEAD --git repository", "--build")]
#[case("--from HEAD --to HEAD~ GIT", "--from HEAD is not an ancestor of --to HEAD~")]
#[case("--from v9 --to HEAD GIT", "--from v9: repository has no such commit")]
#[case("--from HEAD~ --to HEAD --git nowhere --build true --binary p", "--git nowhere: ")]
#[case("--from HEAD~ --to HEAD --git repository --build true --binary ../p", "is outside the checkout")]
fn bad_usage_is_named(#[case] arguments: &str, #[case] message: &str) {
    let project = project(IMPORT);
    commits(&project, &["true".into(), "true".into()]);
    bisect(&project, &arguments.replace("GIT", GIT)).0.exits(2).says(message);
}
