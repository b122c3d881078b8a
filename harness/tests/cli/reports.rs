//! `tfconform report`: merging, and the formats that it shares with `run`. The results here are made-up input.

use std::process::Command;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Finished, Project};

/// Ends or starts markup in one format or another.
pub const MARKUP: &str = "</script><script>document.title='run'</script><!-- ]]> a|b `c` ``` *d* [e](f) &amp; \"g\"";
/// What a terminal obeys, and XML cannot hold.
pub const CONTROLS: &str = "\u{0}\u{1b}[2J\r\u{ffff}";
pub const CONTROLS_SPELLED: &str = r"\u{0}\u{1b}[2J\r\u{ffff}";

pub fn result(scenario: &str, release: &str, verdict: &str) -> Value {
    json!({
        "scenario": scenario,
        "provider": {"source": "hashicorp/kubernetes", "version": release, "sha256": "00ff"},
        "engine": {"name": "tofu", "version": "1.11.5"},
        "kubernetes": "1.34.3",
        "cluster": "local",
        "verdict": verdict,
        "snapshot": "none",
        "seconds": 1.5,
    })
}

pub fn with(mut value: Value, changes: Value) -> Value {
    json_patch::merge(&mut value, &changes);
    value
}

/// A failure with markup and control characters wherever a user's or a provider's text can stand.
pub fn hostile(release: &str) -> Value {
    let text = format!("{MARKUP}{CONTROLS}");
    let lines = format!("{text}\n```\n</details>\n\n# {text}");
    let changes = json!({
        "description": lines, "tags": [text], "links": [text, "javascript:document.title='run'"], "step": 1,
        "check": "succeeds", "message": lines, "transcript": lines, "diff": lines, "notes": [lines], "repeat": lines,
        "provider": {"path": format!("{release}{text}")},
    });
    with(result(&text, release, "fail"), changes)
}

pub fn project(results: &[Value]) -> Project {
    let project = Project::new();
    project.write("in.json", json!({"format": 1, "results": results}).to_string());
    project
}

fn every_verdict() -> Vec<Value> {
    vec![
        result("a/import", "2.8.0", "pass"),
        with(result("a/import", "2.9.0", "known-bug"), json!({"step": 3, "check": "in-place"})),
        result("a/import", "2.12.0", "fixed"),
        with(result("b", "2.8.0", "fail"), json!({"step": 2, "check": "live", "message": "data.x is gone"})),
        result("b", "2.9.0", "unsupported"),
        with(result("b", "2.12.0", "error"), json!({"message": "etcd died"})),
        with(result("c", "2.9.0", "pass"), json!({"concerns": ["snapshot-differs"], "diff": "-old\n+new\n"})),
    ]
}

/// Writes `1.json` and its kin, which share these results as `--shard` does.
fn shards(results: &[Value], count: usize) -> Project {
    let project = project(results);
    for index in 1..=count {
        let shard = json!({"index": index, "count": count, "cells": results.len(), "matrix": "m"});
        let own: Vec<_> = results.iter().skip(index - 1).step_by(count).collect();
        project.write(&format!("{index}.json"), json!({"format": 1, "shard": shard, "results": own}).to_string());
    }
    project
}

fn passes(count: usize) -> Vec<Value> {
    (0..count).map(|number| result(&format!("s{number}"), "3.1.0", "pass")).collect()
}

#[test]
fn each_format_words_every_verdict() {
    let project = project(&every_verdict());
    insta::assert_snapshot!("terminal", project.tfconform("report in.json --markdown m --junit x").exits(3).text);
    insta::assert_snapshot!("markdown", project.read("m"));
    insta::assert_snapshot!("junit", project.read("x"));
}

#[test]
fn on_one_release_the_columns_are_engines() {
    let terraform = json!({"engine": {"name": "terraform", "version": "1.15.5"}, "kubernetes": "1.34"});
    let results = [result("a", "3.1.0", "pass"), with(result("a", "3.1.0", "unsupported"), terraform)];
    insta::assert_snapshot!("engines", project(&results).tfconform("report in.json").exits(0).text);
}

#[test]
fn a_wide_grid_wraps_and_no_result_hides_another() {
    let mut results: Vec<_> = (0..40).map(|minor| result("a", &format!("2.{minor}.0"), "pass")).collect();
    results.push(result("a", "2.0.0", "fixed"));
    let shown = project(&results).tfconform("report in.json");
    let rows: String = shown.stdout.lines().filter(|line| line.starts_with("a ")).collect();
    assert_eq!((rows.matches("pass").count(), rows.matches("fixed").count()), (40, 1));
    assert!(shown.stdout.lines().all(|line| line.len() <= 120), "{}", shown.stdout);
}

#[rstest]
fn shards_merge_into_the_whole_run_in_any_order(#[values(2, 3, 9)] count: usize) {
    let project = shards(&every_verdict(), count);
    let files: Vec<String> = (1..=count).rev().map(|index| format!("{index}.json")).collect();
    let outputs = |to: &str| format!("--json {to}/json --junit {to}/junit --markdown {to}/markdown --html {to}/html");
    let whole = project.tfconform(&format!("report in.json {}", outputs("whole")));
    let merged = project.tfconform(&format!("report {} {}", files.join(" "), outputs("merged")));
    assert_eq!(merged.exits(3).text.replace("merged/", "whole/"), whole.text);
    for format in ["json", "junit", "markdown", "html"] {
        assert_eq!(project.read(&format!("merged/{format}")), project.read(&format!("whole/{format}")));
    }
}

#[test]
fn a_missing_shard_is_never_green() {
    let project = shards(&passes(5), 3);
    project.tfconform("report 1.json 2.json 3.json").exits(0);
    let partial = project.tfconform("report 1.json 3.json --json part.json --junit x --markdown m --html h");
    partial.exits(2).says("shard 2/3 is missing");
    for file in ["x", "m", "h"] {
        assert!(project.read(file).contains("is missing"), "{file}");
    }
    assert!(project.read("x").contains(r#"errors="1""#));
    project.tfconform("report part.json").exits(2).says("shard 2/3 is missing");
}

#[rstest]
#[case::of_another_matrix(json!({"shard": {"matrix": "other"}}), 2, "shard 2/2 of the matrix in 1.json is missing")]
#[case::twice(json!({"shard": {"index": 1}}), 2, "1.json and 2.json both hold shard 1/2")]
#[case::cut_short(json!({"results": []}), 2, "has 2 results, but the file holds 0")]
#[case::interrupted(json!({"results": [], "interrupted": true}), 130, "the run was interrupted")]
#[case::out_of_range(json!({"shard": {"count": 0}}), 2, "there is no shard 2/0")]
#[case::newer(json!({"format": 2, "results": "other"}), 2, "2.json is a report of format 2")]
#[case::of_a_bisection(json!({"results": null, "flips": []}), 2, "2.json is not a report of `tfconform run --json`")]
fn a_shard_that_does_not_fit_is_named(#[case] changes: Value, #[case] code: i32, #[case] message: &str) {
    let project = shards(&passes(4), 2);
    project.write("2.json", with(project.json("2.json"), changes).to_string());
    project.tfconform("report 1.json 2.json").exits(code).says(message);
}

#[rstest]
#[case(["unsupported", "pass"], "", 0)]
#[case(["unsupported", "unsupported"], "", 2)]
#[case(["known-bug", "fixed"], "", 0)]
#[case(["known-bug", "fixed"], "--strict", 1)]
#[case(["fail", "pass"], "", 1)]
fn the_whole_decides_the_exit_code(#[case] verdicts: [&str; 2], #[case] flags: &str, #[case] code: i32) {
    let project = shards(&verdicts.map(|verdict| result("a", "3.1.0", verdict)), 2);
    project.tfconform(&format!("report 1.json 2.json {flags}")).exits(code);
}

#[rstest]
#[case(["fail", "error"], "failed")]
#[case(["pass", "error"], "incomplete")]
fn a_run_with_a_failure_says_failed_whatever_else_it_has(#[case] verdicts: [&str; 2], #[case] status: &str) {
    let project = project(&verdicts.map(|verdict| result(verdict, "3.1.0", verdict)));
    project.tfconform("report in.json --markdown m --html h").exits(3);
    ["m", "h"].iter().for_each(|file| assert!(project.read(file).contains(&format!("tfconform {status}"))));
}

#[test]
fn a_report_that_cannot_be_written_does_not_cost_the_others() {
    let project = project(&passes(1));
    project.tfconform("report in.json --junit in.json/x --html h").exits(3).says("cannot write in.json/x");
    assert!(project.read("h").contains("tfconform passed"));
}

#[rstest]
fn a_note_is_in_every_report(#[values("pass", "known-bug", "fail")] verdict: &str) {
    let project = project(&[with(result("a", "3.1.0", verdict), json!({"notes": ["replicas was not cleared"]}))]);
    let shown = project.tfconform("report in.json --json j --junit x --markdown m --html h");
    shown.says("note: replicas was not cleared");
    for file in ["j", "x", "m", "h"] {
        assert!(project.read(file).contains("replicas was not cleared"), "{file}");
    }
}

#[test]
fn a_fixed_bug_is_red_in_junit_when_it_fails_the_run() {
    let project = project(&every_verdict());
    project.tfconform("report in.json --strict --junit x");
    assert!(project.read("x").contains(r#"tests="7" failures="3" errors="1""#));
}

#[test]
fn markdown_fits_a_comment_however_much_failed() {
    let failure = |number| with(result(&format!("f{number}"), "3.1.0", "fail"), json!({"message": "é".repeat(9000)}));
    let noted = passes(4900).into_iter().map(|pass| with(pass, json!({"notes": ["a note"]})));
    let project = project(&[noted.collect::<Vec<_>>(), (0..100).map(failure).collect()].concat());
    project.tfconform("report in.json --markdown m").exits(1);
    let markdown = project.read("m");
    assert!(markdown.len() < 65_536);
    assert_eq!(markdown.matches("| **FAIL** |").count(), 100);
    let shown = markdown.matches("### f").count();
    assert!(shown > 1 && markdown.contains(&format!("{} more need attention", 100 - shown)));
}

#[test]
fn no_control_character_reaches_a_report_or_the_terminal() {
    let project = project(&[hostile("1.0.0"), hostile("2.0.0")]);
    let shown = project.tfconform("report in.json --junit x --markdown m --html h");
    for text in [&shown.exits(1).text, &project.read("x"), &project.read("m"), &project.read("h")] {
        assert!(text.contains("u{1b}") && !text.contains(['\0', '\u{1b}', '\r']), "{text}");
    }
    assert!(!project.read("x").contains("<script>") && !project.read("h").contains("<script>"));
}

#[test]
#[ignore = "needs xmllint, and Jenkins' schema at $JUNIT_SCHEMA; .ci/reports runs it"]
fn junit_is_valid_and_its_text_stays_text() {
    let project = shards(&[every_verdict(), vec![hostile("1.0.0")]].concat(), 9);
    let schema = std::env::var("JUNIT_SCHEMA").expect("JUNIT_SCHEMA");
    let xmllint = |arguments: [&str; 2]| Finished::of(Command::new("xmllint").args(arguments).arg(project.path("x")));
    for files in ["9.json", "1.json 2.json", "in.json"] {
        project.tfconform(&format!("report {files} --junit x"));
        xmllint(["--schema", &schema]).exits(0);
    }
    for node in ["@name", "failure", "failure/@message", "system-out"] {
        let path = format!("string(//testsuite[last()]/testcase/{node})");
        xmllint(["--xpath", &path]).exits(0).says(&format!("{MARKUP}{CONTROLS_SPELLED}"));
    }
}

#[test]
#[ignore = "needs cmark-gfm, GitHub's renderer; .ci/reports runs it"]
fn markdown_text_stays_text() {
    let render = |result: Value| {
        let project = project(&[result]);
        project.tfconform("report in.json --markdown m").exits(1);
        let flags = ["--unsafe", "--extension", "table", "--extension", "strikethrough"];
        Finished::of(Command::new("cmark-gfm").args(flags).arg(project.path("m"))).exits(0).stdout.clone()
    };
    let tags = |html: &str| -> Vec<String> {
        html.split('<').filter_map(|rest| Some(rest.split_once('>')?.0.to_owned())).collect()
    };
    let texts =
        json!({"description": "x", "message": "x", "transcript": "x", "diff": "x", "notes": ["x"], "repeat": "x"});
    let (harmless, html) = (render(with(result("x", "1.0.0", "fail"), texts)), render(hostile("1.0.0")));
    assert_eq!(tags(&html), tags(&harmless), "{html}");
    let escaped = MARKUP.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    assert!(html.contains(&format!("<td>{escaped}{CONTROLS_SPELLED}</td>")), "{html}");
}
