//! `tfconform site`: on the suite's own results, and on a small sweep whose results are made-up input.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use regex::Regex;
use rstest::rstest;
use serde_json::{Value, json};

use crate::{
    browser::{DESKTOP, PHONE, Page},
    reports::{MARKUP, result, with},
    support::{CONFIG_MAP, Finished, Project, REPOSITORY},
};

pub fn built_in_site() -> Project {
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

#[test]
fn each_page_of_the_suite_has_its_configuration_a_report_and_a_proof_of_its_workaround() {
    let project = built_in_site();
    let pages = walkdir::WalkDir::new(project.path("site/bugs")).into_iter().flatten();
    let mut workarounds = 0;
    for page in pages.filter(|file| file.path().is_file()) {
        let (html, name) = (fs::read_to_string(page.path()).unwrap(), page.path().display());
        assert!(
            html.contains(r#"class="configuration""#)
                || html.contains(r#"class="diff""#)
                || html.contains("the module in"),
            "{name}"
        );
        assert_eq!(html.contains("There is one to paste below"), html.contains(r#"<pre class="report""#), "{name}");
        assert!(!html.contains("No stored run shows that this works"), "sweep the workaround of {name}");
        let id = page.path().strip_prefix(project.path("site/bugs")).unwrap().iter().skip(2).collect::<PathBuf>();
        let scenario = fs::read_to_string(Path::new(REPOSITORY).join("scenarios").join(id.with_extension("yaml")));
        assert!(!html.contains("No transcript") || scenario.unwrap().contains("snapshot: false"), "{name}");
        workarounds += usize::from(html.contains("shows that this works on"));
    }
    assert!(workarounds >= 20, "{workarounds}");
    for id in [
        "istio/import-change",
        "deployment/import-reorder-env",
        "argocd/crd-upgrade",
        "gateway/annotate",
        "serviceaccount/import",
    ] {
        assert!(
            project.read(&format!("site/bugs/hashicorp/kubernetes/{id}.html")).contains("shows that this works on")
        );
    }
}

#[test]
fn a_page_names_the_rights_that_trigger_its_bug_and_no_made_up_kind() {
    let project = built_in_site();
    let page = |id: &str| project.read(&format!("site/bugs/hashicorp/kubernetes/{id}.html"));
    assert!(page("rbac/manifest-in-own-namespace").contains("The provider has only these RBAC rights"));
    assert!(page("found/drift-loses-label").contains("<h2>The custom resource is left without metadata.labels.team"));
}

fn lists(page: &mut Page, group: &str, id: &str) -> bool {
    page.seen(&format!("{group} .id")).iter().any(|seen| seen == id)
}

#[rstest]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn a_release_has_its_worst_bug_first_and_a_bug_leads_back_to_the_question(#[values(DESKTOP, PHONE)] width: u32) {
    let mut page = Page::open(built_in_site(), "site/index.html#release=2.31.0", width);
    // The three questions and the provider come before the release.
    page.fits_the_screen("site").press("Tab Tab Tab Tab Tab ArrowDown Tab Enter Tab").paste("Deployment");
    assert_eq!(page.seen("#resource-boxes label"), [" kubernetes_deployment"]);
    page.press("Tab Space").focus("#type-search").paste("").press("Tab ArrowRight").fits_the_screen("site-types");
    assert!(page.seen("#resource-boxes label").len() > 40);
    assert_eq!(page.eval("(box => box.scrollHeight - box.clientHeight)(document.querySelector('#resource-boxes'))"), 0);

    page.click("[value=kubernetes_manifest]").press("Tab Tab").fits_the_screen("site-release");
    let worst = "An apply erases data.colour from the ConfigMap, and reports success";
    assert_eq!(page.seen(":focus"), [worst], "the answer is two Tabs from the open list");
    assert!(page.seen("#answer h2")[0].starts_with("Loses or changes data in silence"));
    assert!(page.seen(".card")[0].contains("gateway/annotate") && !lists(&mut page, "#answer", "gateway/annotate"));
    let (total, cards) = (page.seen("#answer > p")[0].clone(), page.seen(".card").len());
    assert!(total.starts_with(&format!("hashicorp/kubernetes 2.30.0 has {cards} known bugs")), "{total}");

    page.click("[value=crashes]");
    assert!(page.seen(".card .harm").iter().all(|harm| harm == "Crashes") && page.seen(".card").len() < cards);
    let question = page.back().eval("location.hash");
    page.click(".card a").until("document.querySelector('.releases')").fits_the_screen("site-bug");
    assert_eq!(page.seen("#symptom-1 h2"), [worst]);
    assert!(page.seen(".configuration")[0].contains(r#"resource "kubernetes_manifest" "settings""#));
    assert!(page.seen(".diff ins").concat().contains(r#"+resource "kubernetes_annotations" "owner""#));
    page.focus(".failing").eval("document.querySelector('.failing').scrollIntoView({block: 'end'})");
    page.fits_the_screen("site-steps")
        .click(".related")
        .until("location.pathname.includes('beside') || location.pathname.includes('gateway')");
    assert_eq!(page.click("#back").until("document.querySelector('.card')").eval("location.hash"), question);
    page.asked_for_nothing_and_raised_no_error();
}

#[rstest]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn an_upgrade_says_what_it_fixes_breaks_and_stops(#[values(DESKTOP, PHONE)] width: u32) {
    let mut page = Page::open(built_in_site(), "site/index.html#release=2.29.0", width);
    page.click("[data-ask=upgrade]").until("document.querySelector('#fixes')").fits_the_screen("site-upgrade");
    assert!(lists(&mut page, "#fixes", "datasource/list-uneven-managers"));
    assert!(lists(&mut page, "#breaks", "identity/after-failed-create"));

    // These releases replace every imported object, which hides the older bug and does not fix it.
    page.visit("site/index.html#ask=upgrade&release=2.8.0&to=2.11.0");
    assert!(lists(&mut page, "#breaks", "serviceaccount/import") && !lists(&mut page, "#fixes", "istio/import-change"));

    let warning = "On 2.25.0, kubernetes_manifest does not work with tofu at all. ";
    page.visit("site/index.html#ask=upgrade&release=2.24.0&to=2.25.0").fits_the_screen("site-broken-release");
    assert!(page.seen("#answer .problem")[0].starts_with(&format!("{warning}Moving from 2.24.0 to 2.25.0 stops ")));
    assert!(page.visit("site/index.html#release=2.25.0").seen("#answer .problem")[0].starts_with(warning));
    page.asked_for_nothing_and_raised_no_error();
}

/// `ALL_PAGES=N` runs the commands of every page, N at a time. Those that differ only in their scenario share a cluster.
#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn a_command_that_is_copied_from_a_page_gives_the_verdict_that_it_shows() {
    let all_pages = std::env::var("ALL_PAGES").ok();
    let mut page = Page::open(built_in_site(), "site/index.html", DESKTOP);
    let mut addresses: Vec<String> = serde_json::from_value(
        page.eval("[...document.querySelectorAll('footer a')].map(a => a.getAttribute('href'))"),
    )
    .unwrap();
    let some = ["serviceaccount/import.html", "helm/template-edit.html", "found/pod-generated-name.html"];
    addresses.retain(|address| all_pages.is_some() || some.iter().any(|end| address.ends_with(end)));
    assert!(addresses.len() >= some.len());
    let mut by_flags: BTreeMap<String, BTreeMap<String, Value>> = BTreeMap::new();
    for address in addresses {
        let verdicts = page.visit(&format!("site/{address}")).eval(
            "document.querySelectorAll('details').forEach(it => it.open = true);
             [...document.querySelectorAll('[data-verdict]')].map((it, number) => {
                 it.parentElement.id = `command-${number}`;
                 return it.dataset.verdict;
             })",
        );
        for (number, shown) in verdicts.as_array().unwrap().iter().enumerate() {
            let command = page.copy_from(&format!("#command-{number}"));
            let (id, flags) = command.strip_prefix("tfconform run ").unwrap().split_once(' ').unwrap();
            by_flags.entry(flags.into()).or_default().insert(id.into(), shown.clone());
        }
    }
    let jobs = all_pages.map(|jobs| format!("--jobs {jobs}")).unwrap_or_default();
    let mut wrong = Vec::new();
    for (flags, shown) in by_flags {
        let ids = Vec::from_iter(shown.keys().cloned()).join(" ");
        let (finished, results) = page.project.run(&format!("{ids} {flags} {jobs}"));
        let given = results.0.iter().map(|it| (it["scenario"].as_str().unwrap().to_owned(), it["verdict"].clone()));
        println!("{flags}: {} commands", shown.len());
        if finished.code != Some(0) || BTreeMap::from_iter(given) != shown {
            println!("{}", finished.text);
            wrong.push(flags);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    let report = page.visit("site/bugs/hashicorp/kubernetes/found/pod-generated-name.html").copy_from(".long");
    insta::assert_snapshot!("report-to-paste", report);
    page.fits_the_screen("site-report-to-paste").asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn a_partial_sweep_claims_only_what_was_run_and_markup_stays_text() {
    const ID: &str = "a <b> #1?";
    let project = partial_sweep(ID);
    project.tfconform("site --out site").exits(0);
    let mut page = Page::open(project, "site/index.html#release=1.3.0", PHONE);
    assert!(page.seen("#answer li")[0].contains("not run on 1.3.0, but likely from other runs"));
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
    assert_eq!([&page.seen("#expected")[0], &page.seen(".error")[0]], [MARKUP; 2]);
    assert!(page.seen(".problem")[0].contains("may not be the provider's fault"));
    page.asked_for_nothing_and_raised_no_error();
}
