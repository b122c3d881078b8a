//! No command removes or replaces a file that it did not write, whatever the file is called.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use rstest::rstest;

use crate::support::{CONFIG_MAP, Project, REPOSITORY};

const RUN: &str = "plans/kubernetes-3.1.0_tofu-1.11.5_1.34.3";
const SNAPSHOT: &str = "plans/hashicorp-kubernetes-3.1.0_tofu-1.11.5_k8s-1.34.snap";
const REHEARSE: &str = "rehearse infra --from 2.38.0 --to 3.1.0";

fn project() -> Project {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    let namespace = "resource \"kubernetes_namespace_v1\" \"a\" {\n  metadata { name = file(\"name.json\") }\n}\n";
    project.write("infra/main.tf", namespace);
    project.write("infra/name.json", "a");
    project.write("infra/terraform.tfstate", "{}");
    project
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let all = walkdir::WalkDir::new(folder).into_iter().flatten();
    all.filter_map(|file| Some((file.path().to_owned(), fs::read(file.path()).ok()?))).collect()
}

#[track_caller]
fn assert_private(folder: &Path) {
    for file in walkdir::WalkDir::new(folder).into_iter().flatten() {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", file.path().display());
    }
}

#[rstest]
#[case::trace("run --trace mine", "transcript.txt")]
#[case::snapshots("run --snapshots mine --update", SNAPSHOT)]
#[case::rehearsal_trace(&format!("{REHEARSE} --trace mine"), "transcript.txt")]
#[case::rehearsal_out(&format!("{REHEARSE} --out mine"), "scenario.yaml")]
#[case::site(&format!("site --suite '{REPOSITORY}' --out mine"), "index.html")]
#[case::export("export plans --out mine", "mine is not empty")]
#[case::explore("explore --resource kubernetes_config_map_v1 --out mine", "explored.jsonl")]
#[case::new("new mine/scenario.yaml", "scenario.yaml")]
#[case::sweep("sweep --provider 3.1.0 --results mine/sweep.jsonl", "sweep.jsonl")]
fn a_folder_full_of_our_names_is_refused_and_unchanged(#[case] command: &str, #[case] named: &str) {
    let project = project();
    let of_traces = ["transcript.txt", "trace.json", "01-plan/1-plan/engine.log"];
    let others = ["scenario.yaml", "crds.yaml", "stand-ins.yaml", "index.html", "reproduce.sh", "explored.jsonl"];
    let deeper = of_traces.map(|name| format!("{RUN}/{name}"));
    let names = of_traces.into_iter().chain(others).chain(deeper.iter().map(String::as_str));
    for name in names.chain(["sweep.jsonl", SNAPSHOT, ".git/HEAD"]) {
        project.write(&format!("mine/{name}"), "mine\n");
    }
    let before = files(&project.path(""));
    for _ in 0..2 {
        project.tfconform(command).exits(2).says(named);
        assert_eq!(files(&project.path("")), before);
    }
}

#[rstest]
#[case::scenario("run --json scenarios/plans.yaml")]
#[case::through_a_link("run --html link")]
#[case::bisection("bisect plans --from 2.38.0 --to 3.1.0 --json scenarios/plans.yaml")]
#[case::another_argument("report report.json --json ./report.json")]
#[case::binary("run --provider hashicorp/kubernetes@./report.json --junit report.json")]
#[case::configuration(&format!("{REHEARSE} --markdown infra/main.tf"))]
#[case::state(&format!("{REHEARSE} --json infra/terraform.tfstate"))]
#[case::data_file(&format!("{REHEARSE} --json infra/name.json"))]
fn a_report_never_replaces_an_input(#[case] command: &str) {
    let project = project();
    project.write("report.json", fs::read(format!("{REPOSITORY}/harness/tests/stored/format-1/report.json")).unwrap());
    symlink("scenarios/plans.yaml", project.path("link")).unwrap();
    let before = files(&project.path(""));
    project.tfconform(command).exits(2).says("is one of this command's inputs");
    assert_eq!(files(&project.path("")), before);
}

#[test]
fn a_rehearsal_into_the_current_folder_replaces_only_its_own_files() {
    let project = project();
    project.write("crds.yaml", fs::read(format!("{REPOSITORY}/crds/lab/sign.yaml")).unwrap());
    project.write("01-network/main.tf", "# mine");
    let before = files(&project.path(""));
    let command = format!("{REHEARSE} --crd crds.yaml --trace . --out . --json infra/answer.json");
    for _ in 0..2 {
        project.tfconform(&command).exits(0);
        let after = files(&project.path(""));
        assert!(before.iter().all(|(path, bytes)| after.get(path) == Some(bytes)));
    }
    assert!(project.read("scenario.yaml").contains("./crds-2.yaml"));
    ["scenario.yaml", "trace.json"].iter().for_each(|name| assert_private(&project.path(name)));

    project.write("scenario.yaml", project.read("scenario.yaml") + "# edited\n");
    project.tfconform(&command).exits(2).says("scenario.yaml is in the way");
}

#[test]
fn a_trace_and_a_pending_snapshot_leave_the_users_files_beside_them() {
    let project = project();
    let pending = project.write(&format!("snapshots/{SNAPSHOT}.new"), "mine");
    project.tfconform("run --trace trace --update").exits(0);
    assert_private(&project.path("trace"));
    let notes = project.write(&format!("trace/{RUN}/01-plan/notes.txt"), "mine");
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [apply]"));
    project.tfconform("run --trace trace").exits(1).says(".snap.new is in the way");
    assert!(!project.path(&format!("trace/{RUN}/01-plan/1-plan")).exists());
    assert_eq!([pending, notes].map(|path| fs::read_to_string(path).unwrap()), ["mine"; 2]);
}

#[test]
fn a_site_replaces_the_last_one_until_a_page_is_edited() {
    let (project, site) = (Project::new(), "site --out .");
    project.write("CNAME", "mine");
    project.tfconform(site).exits(0);
    project.tfconform(site).exits(0);
    project.write("index.html", project.read("index.html") + "<p>Mine.");
    let before = files(&project.path(""));
    project.tfconform(site).exits(2).says("index.html is in the way");
    assert_eq!((files(&project.path("")), project.read("CNAME")), (before, "mine".into()));
}

#[test]
fn only_the_owner_can_read_an_export_or_an_exploration() {
    let project = project();
    project.tfconform("export plans --out exported").exits(0);
    project.tfconform("explore --resource kubernetes_config_map_v1 --cases 1 --out found --json found/report.json");
    assert!(project.path("found/explored.jsonl").exists());
    ["exported", "found"].iter().for_each(|folder| assert_private(&project.path(folder)));
}

#[test]
fn a_folder_that_is_named_like_a_dead_runs_stays() {
    let project = project();
    let lock = project.temporary().join("tfconform-notes/lock");
    fs::create_dir(lock.parent().unwrap()).and(fs::write(&lock, "")).unwrap();
    project.tfconform("export plans --out exported").exits(0);
    assert!(lock.exists());
}
