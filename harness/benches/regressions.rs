//! `cargo xtask regressions`: how many of the regressions that the suite knows of `explore` finds by itself.
//!
//! A regression is a scenario that passes on one release and fails on the next. `explore` is told only the scenario's
//! resource types or, if it has manifests, those and their newest CRDs.

#[path = "../tests/cli/support.rs"]
mod support;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
    path::Path,
};

use clap::Parser;
use serde_json::Value;
use support::{Finished, Project, REPOSITORY};
use tfconform_base::{json::items, version::Version};
use tfconform_format::{
    hcl::syntax::File,
    program::{self, Operation, compile},
    scenario::{self, CrdFolders, Scenario},
};
use tfconform_judge::judge::holds;

#[derive(Parser)]
struct Args {
    /// Only the scenarios with one of these in their id
    select: Vec<String>,
    /// The budget for each run of `explore`
    #[arg(long, default_value = "1m")]
    time: String,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

struct Regression {
    scenario: Scenario,
    provider: String,
    engine: String,
    good: Version,
    bad: Version,
}

/// From the suite's stored sweep.
fn regressions() -> Vec<Regression> {
    let (root, mut found) = (Path::new(REPOSITORY), Vec::new());
    let crds = CrdFolders::new(vec![root.join("crds")]);
    for line in fs::read_to_string(root.join("snapshots/sweep.jsonl")).unwrap().lines() {
        let series: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| series[key].as_str().unwrap().to_owned();
        let mut outcomes = BTreeMap::<Version, _>::new();
        for group in items(&series["measured"]).iter().chain(items(&series["earlier"])) {
            for release in items(&group["releases"]) {
                outcomes.entry(release.as_str().unwrap().parse().unwrap()).or_insert(&group["outcome"]);
            }
        }
        for ((good, was), (bad, now)) in outcomes.iter().zip(outcomes.iter().skip(1)) {
            if **was == "pass" && **now == "fail" {
                let path = root.join(format!("scenarios/{}.yaml", text("scenario")));
                let file = fs::read_to_string(&path).unwrap();
                let scenario = scenario::parse(&file, &text("scenario"), &path, &crds, program::mistakes).unwrap();
                let (provider, engine) = (text("provider"), text("engine"));
                found.push(Regression { scenario, provider, engine, good: good.clone(), bad: bad.clone() });
            }
        }
    }
    found
}

impl Regression {
    /// The flags for `explore`, and the text of the file of manifests that they name.
    fn input(&self) -> (String, String) {
        let Self { provider, engine, good, bad, .. } = self;
        let (program, prefix) = (compile(&self.scenario).unwrap(), provider.rsplit('/').next().unwrap());
        let files = program.sources().filter_map(|source| File::parse(Path::new(""), source.text.clone(), true).ok());
        let blocks = files.flat_map(|file| file.entries).filter(|block| block.label(0).starts_with(prefix));
        let types = BTreeSet::from_iter(blocks.map(|block| block.label(0).to_owned()));
        let crds =
            BTreeMap::from_iter(program.crds.iter().chain(program.later_crds()).map(|crd| (&crd.name, &crd.object)));
        let mut manifests = Vec::from_iter(program.first.manifests.values().map(|object| Value::clone(object)));
        if manifests.is_empty() && types.iter().all(|name| name.ends_with("_manifest")) {
            let in_hcl = program.first.sources().flat_map(|source| source.outline.objects());
            manifests.extend(in_hcl.filter(|object| object["metadata"].is_object()).map(without_tolist));
        }
        let objects = manifests.iter().chain(crds.into_values());
        let what = match manifests.is_empty() {
            true => String::from_iter(types.iter().map(|name| format!("--resource {name} "))),
            false => "objects.yaml ".into(),
        };
        let flags = format!("{what}--provider {provider}@{bad} --baseline {good} --engine {engine}");
        (flags, String::from_iter(objects.map(|object| format!("---\n{object}\n"))))
    }

    /// The paths of `explore` that do what the scenario does.
    fn paths(&self) -> &'static [&'static str] {
        let program = compile(&self.scenario).unwrap();
        let special = program.operations().find_map(|operation| match operation {
            Operation::Use(_) => Some(&["upgrade", "upgrade-oldest"][..]),
            Operation::Import(_) | Operation::ImportBlock(_) => Some(&["import-command", "import-block", "adopt"]),
            Operation::Fault(_) => Some(&["outage"]),
            _ => None,
        });
        special.unwrap_or(&["create", "update"])
    }

    /// Whether a finding fails the check of the scenario's known bug, with its message or else on its path.
    fn is(&self, finding: &Value) -> bool {
        self.scenario.known_bugs.iter().filter(|bug| bug.version.includes(&self.bad)).any(|bug| {
            let message = finding["message"].as_str().unwrap();
            let is_telling = |text: &str| unnamed(text).split(' ').count() > 3;
            let says =
                |text: &String| holds(message, text) || (is_telling(text) && holds(&unnamed(message), &unnamed(text)));
            let is_on_path = || self.paths().iter().any(|path| finding["path"] == *path);
            finding["check"] == bug.check.to_string()
                && bug.message.as_ref().map_or_else(is_on_path, |texts| texts.iter().any(says))
        })
    }
}

/// A manifest from `hcl` as plain data, so that it gives no hint of its lists' types.
fn without_tolist(value: &Value) -> Value {
    match value {
        Value::Object(map) if map.contains_key("tolist()") => without_tolist(&map["tolist()"]),
        Value::Object(map) => map.iter().map(|(key, value)| (key, without_tolist(value))).collect(),
        Value::Array(list) => list.iter().map(without_tolist).collect(),
        scalar => scalar.clone(),
    }
}

/// A message without what it quotes, such as an object's name.
fn unnamed(message: &str) -> String {
    Vec::from_iter(message.split('"').step_by(2)).join("\"\"")
}

fn main() {
    let (args, mut runs, mut counts) = (Args::parse(), HashMap::new(), [0; 3]);
    let is_selected =
        |own: &Regression| args.select.is_empty() || args.select.iter().any(|part| own.scenario.id.contains(part));
    for regression in regressions().into_iter().filter(is_selected) {
        let findings: &Vec<Value> = runs.entry(regression.input()).or_insert_with_key(|(flags, objects)| {
            let project = Project::new();
            project.write("objects.yaml", objects);
            let command = format!("explore {flags} --time {} --seed 1 --out found --json report.json", args.time);
            let finished = Finished::of(&mut project.command(&command));
            // With 2 there was nothing to explore, which is a miss. A broken run is no measurement.
            assert!(matches!(finished.code, Some(0..=2)), "{command}:\n{}", finished.text);
            if project.path("report.json").exists() {
                items(&project.json("report.json")["findings"]).to_vec()
            } else {
                Vec::new()
            }
        });
        let result = if findings.iter().any(|finding| regression.is(finding)) {
            0
        } else {
            1 + usize::from(findings.is_empty())
        };
        counts[result] += 1;
        let Regression { scenario, good, bad, .. } = regression;
        println!("{:<7}{:<42}{good} → {bad}", ["found", "other", "missed"][result], scenario.id);
    }
    let [found, other, missed] = counts;
    println!(
        "\n{found} of {} found. For {other} there were only other findings, and for {missed} none.",
        found + other + missed
    );
}
