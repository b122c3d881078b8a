//! `tfconform site`: on the suite's own results, and on a small sweep whose results are made-up input.

use std::{fs, process::Command};

use regex::Regex;
use rstest::rstest;
use serde_json::json;

use crate::{
    browser::{DESKTOP, PHONE, Page},
    reports::{MARKUP, result, with},
    support::{CONFIG_MAP, Finished, Project, REPOSITORY},
};

/// As OpenTofu prints it, for an object that no scenario has.
const PASTED_ERROR: &str = "╷
│ Error: Failed to save resource state
│
│   with data.kubernetes_resources.our_nodes,
│   on nodes.tf line 12, in data \"kubernetes_resources\" \"our_nodes\":
│
│ AttributeName(\"status\").AttributeName(\"images\"): [AttributeName(\"status\")] incompatible tuple
│ types
╵";

fn built_in_site() -> Project {
    let project = Project::new();
    project.tfconform("site --out site").exits(0).says("Open site/index.html");
    project
}

/// One scenario, which passes on 1.0.0 and 1.6.0 and fails on 1.2.0 and 1.4.0. The releases between were not run.
fn partial_sweep(id: &str) -> Project {
    let project = Project::new();
    let scenario = format!("description: {}\nlinks: ['javascript:go', 'https://example.com/1']\n", json!(MARKUP));
    project.write(&format!("scenarios/{id}.yaml"), format!("{scenario}{CONFIG_MAP}steps: [apply]"));
    project.scenario("never-run", &format!("{CONFIG_MAP}requires: {{version: 9.0.0}}\nsteps: [apply]"));
    let failure = json!({"step": 1, "check": "succeeds", "evidence": [MARKUP]});
    let results = [
        result(id, "1.0.0", "pass"),
        with(result(id, "1.2.0", "fail"), failure.clone()),
        with(result(id, "1.4.0", "fail"), failure),
        result(id, "1.6.0", "pass"),
    ];
    // An `error` is no measurement, so its release stays pending.
    let pending = ["1.1.0", "1.3.0", "1.5.0"].map(|release| result(id, release, "error"));
    project.write("in.json", json!({"format": 1, "results": ([&results[..], &pending].concat())}).to_string());
    project.tfconform("sweep --no-run --adopt in.json").says("4 measured, 3 pending");
    project
}

#[test]
fn every_link_between_the_pages_leads_to_a_file() {
    let project = built_in_site();
    let link = Regex::new(r##"<a href="([^"#:]+)["#]"##).unwrap();
    let mut links = 0;
    for page in walkdir::WalkDir::new(project.path("site")).into_iter().flatten().filter(|file| file.path().is_file()) {
        for found in link.captures_iter(&fs::read_to_string(page.path()).unwrap().replace("&#x2f;", "/")) {
            assert!(page.path().with_file_name(&found[1]).is_file(), "{}: {}", page.path().display(), &found[1]);
            links += 1;
        }
    }
    assert!(links > 100, "{links}");
}

#[test]
fn a_page_shows_only_a_snapshot_that_has_its_failure() {
    let project = partial_sweep("a");
    let snapshot = |release: &str, text: &str| {
        let name = format!("snapshots/a/hashicorp-kubernetes-{release}_tofu-1.11.5_k8s-1.34.snap");
        project.write(&name, format!("---\nsource: a\n---\n{text}\n"));
    };
    let command = "tfconform run a --provider hashicorp/kubernetes@1.4.0 --engine tofu@1.11.5 --update";
    snapshot("1.4.0", "1. apply");
    project.tfconform("site --out site").exits(0).says(command);
    assert!(project.read("site/bugs/hashicorp/kubernetes/a.html").contains("No transcript of this failure"));

    snapshot("1.2.0", "1. apply\n  FAILED succeeds");
    assert!(!project.tfconform("site --out site").exits(0).text.contains(command));
    assert!(project.read("site/bugs/hashicorp/kubernetes/a.html").contains("Transcript of 1.2.0 with tofu 1.11.5"));
}

#[rstest]
#[case::no_results("--out site --results none.jsonl", 2, "none.jsonl does not exist; run the scenarios first")]
#[case::not_results("--out site --results in.json", 2, "in.json:1 is not a sweep's result")]
#[case::not_a_folder("--out in.json", 2, "in.json is in the way")]
fn bad_input_is_named(#[case] arguments: &str, #[case] code: i32, #[case] cause: &str) {
    let project = partial_sweep("a");
    project.tfconform(&format!("site {arguments}")).exits(code).says(cause);
    assert!(!project.path("site").exists());
}

#[test]
fn actionlint_accepts_the_workflow_that_publishes_it() {
    let actionlint = Project::new().package("actionlint@1.7.12").join("bin/actionlint");
    Finished::of(Command::new(actionlint).arg(format!("{REPOSITORY}/.github/workflows/site.yml"))).exits(0);
}

#[rstest]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn it_answers_the_three_questions(#[values(DESKTOP, PHONE)] width: u32) {
    const BUG: &str = "datasource/list-uneven-managers";
    let mut page = Page::open(built_in_site(), "site/index.html", width);
    let lists =
        |page: &mut Page, group: &str, id: &str| page.seen(&format!("{group} h3")).iter().any(|seen| seen == id);
    assert!(lists(&mut page, "#answer", "istio/import-change") && !lists(&mut page, "#answer", BUG));

    // The three questions and the provider come before the release.
    page.fits_the_screen("site").press("Tab Tab Tab Tab Tab 2 . 2 9");
    page.click("[value='data.kubernetes_resources']").fits_the_screen("site-release");
    assert!(page.seen("#answer > p")[0].starts_with("hashicorp/kubernetes 2.29.0 has "));
    assert!(lists(&mut page, "#answer", BUG) && !lists(&mut page, "#answer", "istio/import-change"));
    assert!(lists(page.back(), "#answer", "istio/import-change"));

    page.click("[data-ask=upgrade]").until("document.querySelector('#fixes')").fits_the_screen("site-upgrade");
    assert!(lists(&mut page, "#fixes", BUG) && lists(&mut page, "#breaks", "identity/after-failed-create"));

    page.focus("[data-ask=error]").press("Enter").until("!document.querySelector('#fixes')");
    page.press("Tab").paste(PASTED_ERROR).fits_the_screen("site-error");
    assert_eq!(page.seen("#answer h3")[0], BUG);
    assert_eq!(page.seen(".outlook")[0], "Fails on 2.19.0 to 2.29.0. Fixed in 2.30.0.");

    page.press("Tab Enter").until("document.querySelector('.releases')").fits_the_screen("site-bug");
    assert_eq!(page.seen("h1"), [BUG]);
    assert_eq!(page.seen("dd a"), ["https://github.com/hashicorp/terraform-provider-kubernetes/issues/2215"]);
    assert_eq!(page.seen(".releases .fails").last().unwrap(), "2.29.0 ✗");
    let command = format!("tfconform run {BUG} --provider hashicorp/kubernetes@2.29.0 --engine tofu@1.11.5");
    assert_eq!(page.copy_command(), command);

    page.visit("site/bugs/hashicorp/kubernetes/istio/import-change.html#symptom-1").fits_the_screen("site-transcript");
    assert!(page.seen("mark").iter().any(|line| line.contains("why: sent spec.http[1].match[0].uri.exact")));
    page.visit("site/index.html#ask=error").focus("textarea").paste("Error: the printer is out of paper");
    assert_eq!(page.seen("#answer > p, #answer li"), ["No known bug has this error."]);
    assert!(page.paste("Error: Plugin did not respond").seen("#answer > p")[0].starts_with("This error is in "));
    assert!(lists(page.paste("Error: secrets \"db-password\" not found"), "#answer", "datasource/absent-secret"));
    page.asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn a_partial_sweep_claims_only_what_was_run_and_markup_stays_text() {
    const ID: &str = "a <b> #1?";
    let project = partial_sweep(ID);
    project.tfconform("site --out site").exits(0);
    let mut page = Page::open(project, "site/index.html#release=1.3.0", PHONE);
    assert!(page.seen("#answer li")[0].contains("not run on 1.3.0, but the runs before and after it agree"));
    assert_eq!(page.seen(".outlook"), ["Fails on 1.2.0 to 1.4.0. Fixed in 1.6.0 or earlier."]);
    let footer = page.seen("footer").concat();
    assert!(footer.contains("4 of 7 planned runs") && footer.contains("no stored result (1)"), "{footer}");

    page.visit("site/index.html#release=1.5.0");
    assert!(page.seen("#answer .problem")[0].starts_with("On 1.5.0, there is no result for 1 of 1 scenario."));
    assert_eq!(page.seen("#answer summary"), ["Bugs that were not tested on this release (1)"]);
    page.visit("site/index.html#ask=upgrade&release=1.4.0&to=1.5.0");
    assert_eq!(page.seen("#answer summary"), ["Has no result on 1.5.0 (1)"]);
    assert_eq!(
        page.visit("site/index.html#release=8.0.0").seen("#answer p"),
        ["hashicorp/kubernetes 8.0.0 was not tested."]
    );

    page.visit("site/index.html#release=1.2.0").click("#answer a").until("document.querySelector('.releases')");
    assert_eq!(page.fits_the_screen("site-partial").seen("h1, dd a"), [ID, "https://example.com/1"]);
    assert_eq!(page.seen(".releases b"), ["✓", "?", "✗", "(✗)", "✗", "?", "✓"]);
    assert_eq!([&page.seen("dd")[0], &page.seen("pre")[1]], [MARKUP; 2]);
    assert!(page.seen(".problem")[0].contains("may not be the provider's fault"));
    page.asked_for_nothing_and_raised_no_error();
}
