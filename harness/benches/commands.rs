//! The commands other than `run`, each against the plain way to get its answer.

use std::{fs, path::Path, sync::LazyLock};

use serde_json::Value;

use crate::{
    Comparison, seconds, seconds_of,
    support::{CONFIG_MAP, Project, REPOSITORY},
};

/// It fails up to 2.16.0, and passes from the next release on.
const WITH_A_FLIP: &str = "scenarios/configmap/typed-destroy-already-gone.yaml";
const RELEASES: &str = "--provider 2.11.0..3.1.0";

/// A run fetches its provider also if the scenario then turns out to be unsupported.
static RELEASES_ARE_FETCHED: LazyLock<()> = LazyLock::new(|| {
    let project = Project::new();
    project.scenario("never", &format!("{CONFIG_MAP}requires: {{kubernetes: 1.0.0}}\nsteps: [plan]"));
    project.tfconform(&format!("run {RELEASES}"));
});

pub fn comparisons() -> [Comparison; 5] {
    let baseline = |arguments: fn(&Project) -> String| {
        Box::new(move |project: &Project, _: &_| seconds_of(project, &arguments(project)))
    };
    [
        Comparison {
            name: "`rehearse`, 200 resources",
            peer_name: "`apply`, then `plan`, `apply` and `plan` on the new release",
            ours: Box::new(rehearse),
            is_compared_large: true,
            peer: Box::new(|project, peer| {
                rehearse(project, true);
                let [old, new] =
                    ["2.38.0", "3.1.0"].map(|it| peer.engine(project, "tofu", &format!("kubernetes@{it}")));
                let (folder, apply) = (project.path("infra"), "apply -auto-approve");
                let commands = [(&old, apply), (&new, "plan"), (&new, apply), (&new, "plan")];
                let seconds = seconds(|| commands.iter().for_each(|(engine, command)| engine.run(&folder, command)));
                new.run(&folder, "destroy -auto-approve");
                seconds
            }),
        },
        Comparison {
            name: "`explore`, a Service, 10 cases",
            peer_name: "`--batch 1 --fresh-provider`",
            ours: Box::new(explore),
            is_compared_large: false,
            peer: baseline(|project| explore(project, false) + " --batch 1 --fresh-provider"),
        },
        Comparison {
            name: "`bisect`, 40 releases",
            peer_name: "`--all`",
            ours: Box::new(bisect),
            is_compared_large: true,
            peer: baseline(|project| bisect(project, true) + " --all"),
        },
        Comparison {
            name: "`sweep --flips-only`, one scenario on 40 releases",
            peer_name: "`run` on each",
            ours: Box::new(sweep),
            is_compared_large: false,
            peer: baseline(|project| {
                sweep(project, false);
                format!("run --no-snapshots {RELEASES}")
            }),
        },
        Comparison {
            name: "`site`, the suite",
            peer_name: "`lint`, which only reads it",
            ours: Box::new(site),
            is_compared_large: false,
            peer: baseline(|_| format!("lint --suite '{REPOSITORY}'")),
        },
    ]
}

fn rehearse(project: &Project, is_large: bool) -> String {
    let resource =
        |n| format!("resource \"kubernetes_config_map_v1\" \"n{n}\" {{\n  metadata {{ name = \"n{n}\" }}\n}}\n");
    project.write("infra/main.tf", (0..if is_large { 200 } else { 20 }).map(resource).collect::<String>());
    "rehearse infra --from 2.38.0 --to 3.1.0".into()
}

fn explore(_: &Project, is_large: bool) -> String {
    let cases = if is_large { 100 } else { 10 };
    format!("explore --resource kubernetes_service_v1 --cases {cases} --seed 1 --shrink-runs 0 --out found")
}

fn bisect(_: &Project, is_large: bool) -> String {
    LazyLock::force(&RELEASES_ARE_FETCHED);
    format!(
        "bisect '{REPOSITORY}/{WITH_A_FLIP}' {}",
        if is_large { "--from 2.11.0 --to 3.1.0" } else { "--from 2.15.0 --to 2.17.0" }
    )
}

fn sweep(project: &Project, is_large: bool) -> String {
    LazyLock::force(&RELEASES_ARE_FETCHED);
    let text = fs::read_to_string(Path::new(REPOSITORY).join(WITH_A_FLIP)).unwrap();
    // A sweep objects to a range that reaches beyond its releases.
    let text = text.replace("2.7.0..", "2.11.0..");
    (0..if is_large { 10 } else { 1 }).for_each(|copy| drop(project.write(&format!("scenarios/{copy}.yaml"), &text)));
    format!("sweep --flips-only {RELEASES}")
}

/// The large input has each folder of the suite ten times.
fn site(project: &Project, is_large: bool) -> String {
    let (root, mut results) = (Path::new(REPOSITORY), String::new());
    project.copy(&root.join("crds"), "crds");
    for copy in 0..if is_large { 10 } else { 1 } {
        let suffix = "x".repeat(copy);
        for part in ["scenarios", "snapshots"] {
            for folder in fs::read_dir(root.join(part)).unwrap().flatten().filter(|it| it.path().is_dir()) {
                project.copy(&folder.path(), &format!("{part}/{}{suffix}", folder.file_name().display()));
            }
        }
        for line in fs::read_to_string(root.join("snapshots/sweep.jsonl")).unwrap().lines() {
            let mut line: Value = serde_json::from_str(line).unwrap();
            match line["scenario"].as_str() {
                Some(id) => line["scenario"] = id.replacen('/', &format!("{suffix}/"), 1).into(),
                None if copy > 0 => continue,
                None => {}
            }
            results += &format!("{line}\n");
        }
    }
    project.write("snapshots/sweep.jsonl", results);
    "site --out site".into()
}
