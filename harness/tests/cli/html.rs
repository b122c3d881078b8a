//! The HTML report in Chromium, at the width of a desktop and of a phone. The results here are made-up input.

use rstest::rstest;
use serde_json::{Value, json};

use crate::{
    browser::{DESKTOP, PHONE, Page},
    reports::{CONTROLS_SPELLED, MARKUP, hostile, project, result, with},
    support::Project,
};

fn report(results: &[Value], width: u32) -> Page {
    let project = project(results);
    project.tfconform("report in.json --html report.html");
    Page::open(project, "report.html", width)
}

fn small_matrix() -> Page {
    let failure = json!({"step": 2, "check": "live", "transcript": "2. apply", "diff": " same\n-old\n+new\n"});
    report(
        &[
            with(result("istio/route", "2.8.0", "pass"), json!({"tags": ["istio"]})),
            with(result("istio/route", "3.1.0", "known-bug"), json!({"tags": ["istio"]})),
            result("lone", "2.8.0", "pass"),
            with(result("secret", "2.8.0", "fail"), failure),
            with(result("secret", "3.1.0", "pass"), json!({"transcript": "1. plan"})),
        ],
        DESKTOP,
    )
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn the_keyboard_reaches_every_cell_and_opens_its_transcript() {
    let mut page = small_matrix();
    assert_eq!(page.seen("td button"), ["pass", "known", "pass", "FAIL", "pass"]);
    assert!(page.seen("dialog").is_empty());

    // The failure, the two releases to compare, three verdicts, the switch, the tag and the search come before the grid.
    assert_eq!(page.press("Tab Tab Tab Tab Tab Tab Tab Tab Tab Tab ArrowRight").seen(":focus"), ["known"]);
    assert_eq!(page.press("ArrowDown Enter").seen("dialog h2"), ["lone"]);
    page.press("Escape ArrowDown Enter");
    assert_eq!(page.seen("dialog strong"), ["fail: step 2 fails the `live` check"]);
    assert_eq!(page.seen("dialog pre"), [" same\n-old\n+new\n", "2. apply"]);
    assert_eq!(page.seen("del, ins"), ["-old\n", "+new\n"]);
    assert_eq!(page.press("Escape").seen(":focus"), ["FAIL"]);
    assert_eq!(page.press("End Space").seen("dialog h3, dialog pre"), ["Transcript", "1. plan"]);
    page.asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn filters_narrow_the_grid_by_verdict_tag_and_name() {
    let mut page = small_matrix();
    assert_eq!(
        page.focus("[value=pass]").press("Space").seen("tbody th, td button"),
        ["istio/route", "known", "secret", "FAIL"]
    );
    assert_eq!(page.press("Tab Tab Tab Tab ArrowDown").seen("output, td button"), ["1 of 5 shown", "known"]);
    assert_eq!(page.press("ArrowUp Tab s e Enter").seen("tbody th"), ["secret"]);
    assert_eq!(page.press("Tab Tab").seen(":focus"), ["FAIL"]);
    assert_eq!(page.click("#clear").seen("output, #clear"), ["5 of 5 shown"]);
    assert_eq!(page.click("[name=only]").seen("output, td button"), ["1 of 5 shown", "FAIL"]);
    page.asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn markup_in_a_result_stays_text() {
    let mut page = report(&[hostile("1.0.0")], PHONE);
    page.press("Tab Enter").fits_the_screen("report-markup");
    let text = format!("{MARKUP}{CONTROLS_SPELLED}");
    for selector in [
        "#failures a",
        "#notes li",
        "tbody th",
        "th[scope=col]:not(.corner)",
        "dialog h2",
        "[data-text=description]",
        "dialog pre",
    ] {
        let seen = page.seen(selector);
        assert!(!seen.is_empty() && seen.iter().all(|seen| seen.contains(&text)), "{selector}: {seen:?}");
    }
    let facts = page.eval("[document.title, document.scripts.length, document.querySelectorAll('a:not([href^=\"#\"])').length, filters.tag[1].value]");
    assert_eq!(facts, json!(["tfconform failed: 1 result: 1 fail", 2, 0, text]));
    page.asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn five_thousand_cells_cost_two_elements_each() {
    let cell = |number: usize| {
        let verdict = if number == 4999 { "fail" } else { "pass" };
        let result = result(&format!("s{}", number / 50), &format!("2.{}.0", number % 50), verdict);
        with(result, json!({"transcript": format!("a line of cell {number}\n").repeat(60)}))
    };
    let mut page = report(&(0..5000).map(cell).collect::<Vec<_>>(), DESKTOP);
    assert_eq!(page.seen("output"), ["5000 of 5000 shown"]);
    assert!(page.eval("document.querySelectorAll('*').length").as_u64().unwrap() < 10_700);
    assert!(
        page.focus("[value=pass]").press("Space Tab Tab Tab Tab Tab Tab Enter").seen("dialog pre")[0]
            .starts_with("a line of cell 4999\n")
    );
    page.asked_for_nothing_and_raised_no_error();
}

const REPEAT: &str = "tfconform run secret/string-data --provider hashicorp/kubernetes@3.1.0 --engine tofu@1.11.5";
const UPSTREAM: &str = "https://github.com/hashicorp/terraform-provider-kubernetes/issues/2745";

/// From 2.8.0 to 3.1.0, one scenario is fixed, one breaks, one keeps failing and one gets no verdict.
fn two_releases(width: u32) -> Page {
    let known = json!({"step": 1, "check": "in-place", "message": "it is replaced"});
    let failure = json!({
        "step": 2, "check": "live", "message": "settings: data.colour is missing", "repeat": REPEAT,
        "description": "A Secret keeps its data.", "links": [UPSTREAM, "file:///report"], "tags": ["secret"],
        "transcript": "1. apply\n2. apply\n  sent: apply secrets/a\n  FAILED live\n    settings: data.colour is missing\n",
    });
    let results = [
        with(result("serviceaccount/import", "2.8.0", "known-bug"), known.clone()),
        with(result("serviceaccount/import", "3.1.0", "pass"), json!({"notes": ["spec.a was not cleared"]})),
        with(result("secret/string-data", "2.8.0", "pass"), json!({"tags": ["secret"]})),
        with(result("secret/string-data", "3.1.0", "fail"), failure),
        with(result("deployment/import-reorder-env-control", "2.8.0", "known-bug"), known.clone()),
        with(result("deployment/import-reorder-env-control", "3.1.0", "known-bug"), known.clone()),
        with(result("wait", "2.8.0", "known-bug"), known),
        result("wait", "3.1.0", "unsupported"),
    ];
    report(&results, width)
}

#[rstest]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn the_top_leads_to_the_failure_and_a_link_opens_on_it(#[values(DESKTOP, PHONE)] width: u32) {
    let mut page = two_releases(width);
    assert_eq!(page.fits_the_screen("report").seen("h1"), ["tfconform failed"]);
    let mentions = [
        "secret/string-data on 3.1.0: Step 2 (apply) fails the `live` check: settings: data.colour is missing\
        sent: apply secrets/a",
        "serviceaccount/import on 3.1.0: spec.a was not cleared",
    ];
    assert_eq!(page.seen("header li"), mentions);

    page.click("[value=pass]").click("[name=scenario]").press("s e c").click("#failures a");
    assert_eq!(page.fits_the_screen("report-result").seen("dialog a, dialog mark"), [UPSTREAM, "  FAILED live\n"]);
    assert_eq!(page.copy_from("dialog"), REPEAT);
    assert_eq!(page.seen("[data-text=sent]"), ["sent: apply secrets/a"]);
    let address = page.eval("location.hash");
    assert_eq!(address, "#hide=pass&scenario=sec&cell=secret%2Fstring-data&on=3.1.0");

    assert_eq!(page.back().seen("dialog, output"), ["1 of 8 shown"]);
    assert_eq!(page.back().seen("dialog, output"), ["6 of 8 shown"], "three letters are one step");
    assert_eq!(page.back().fits_the_screen("report-grid").seen("dialog, output"), ["8 of 8 shown"]);

    page.visit(&format!("report.html{}", address.as_str().unwrap()));
    assert_eq!(page.seen("output, dialog h2"), ["1 of 8 shown", "secret/string-data"]);
    assert_eq!(page.click("dialog form button").seen("dialog, :focus"), ["FAIL"]);
    assert_eq!(page.back().seen("dialog h2"), ["secret/string-data"]);
    assert_eq!(page.visit("report.html#cell=gone&on=%&tag=gone&from=1").seen("dialog, output"), ["8 of 8 shown"]);
    assert_eq!(page.seen("[role=alert]"), ["This report has no result for gone on %."]);
    page.asked_for_nothing_and_raised_no_error();
}

#[rstest]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn two_releases_are_compared(#[values(DESKTOP, PHONE)] width: u32) {
    let mut page = two_releases(width);
    page.focus("[name=from]").press("ArrowDown Tab End").fits_the_screen("report-comparison");
    assert_eq!(page.eval("location.hash"), "#from=2.8.0&to=3.1.0");
    assert_eq!(
        page.seen("#changes p"),
        ["Moving from 2.8.0 to 3.1.0 stops 1 scenario from running. It fixes 1 scenario and breaks 1."]
    );
    assert_eq!(
        page.seen("#stops summary, #no-result, #stays summary"),
        ["Runs on 2.8.0, and cannot run on 3.1.0 (1)", "Fails on both (1)"]
    );
    assert_eq!(page.seen("#breaks li"), ["secret/string-data: pass → fail: step 2 fails the `live` check"]);
    assert_eq!(page.seen("#fixes li"), ["serviceaccount/import: known-bug: step 1 fails the `in-place` check → pass"]);
    assert_eq!(page.click("#fixes a:last-child").seen("[data-text=notes]"), ["spec.a was not cleared"]);
    assert_eq!(page.press("Escape").seen("#fixes :focus"), ["pass"]);

    page.visit("report.html#from=3.1.0&to=2.8.0");
    assert_eq!(page.seen("#fixes li"), ["secret/string-data: fail: step 2 fails the `live` check → pass"]);
    page.asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn a_comparison_does_not_blame_a_release_for_an_error() {
    let mut page = report(&[result("a", "1.0.0", "pass"), result("a", "2.0.0", "error")], DESKTOP);
    assert_eq!(
        page.visit("report.html#from=1.0.0&to=2.0.0").seen("#changes p, #changes summary"),
        [
            "Moving from 1.0.0 to 2.0.0 fixes 0 scenarios and breaks 0. For 1, there is no result on 2.0.0.",
            "Has no result on 2.0.0 (1)"
        ]
    );
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn a_known_bug_shows_its_own_report_and_its_command_gives_the_same_verdict() {
    let project = Project::new();
    project.tfconform("run istio/import-change --provider 2.11.0 --html report.html").exits(0);
    let mut page = Page::open(project, "report.html#cell=istio/import-change&on=2.11.0", DESKTOP);
    assert_eq!(page.seen("dialog a"), ["https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712"]);
    assert_eq!(page.seen("dialog strong"), ["known-bug: step 5 fails the `in-place` check"]);
    let command = page.fits_the_screen("report-known-bug").copy_from("dialog");
    page.project
        .run(command.strip_prefix("tfconform run ").unwrap())
        .1
        .is("istio/import-change", "known-bug 5 in-place");
}
