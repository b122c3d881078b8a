//! `cargo xtask bench`: the harness against `terraform test` and against its own exported scripts, side by side in one run.

mod commands;
mod peer;
#[path = "../tests/cli/support.rs"]
mod support;
mod usage;

use std::{
    path::PathBuf,
    process::{Command, Stdio},
    time::Instant,
};

use clap::Parser;
use support::{Finished, KeptCluster, Project, REPOSITORY};

const RUNS: usize = 12;
const FOUNDING: [&str; 6] = [
    "istio/import-change",
    "deployment/import-reorder-env",
    "argocd/crd-upgrade",
    "gateway/annotate",
    "configmap/annotate",
    "serviceaccount/import",
];

#[derive(Parser)]
struct Args {
    /// How often the two sides take turns
    #[arg(long, default_value = "3")]
    rounds: std::num::NonZeroUsize,
    /// Only the workload with this name: peer, founding, deployment, typed, explore or rehearse
    #[arg(long)]
    only: Option<String>,
    /// Also try ten times the input, and ten times the runs
    #[arg(long)]
    scale: bool,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

struct Workload {
    name: &'static str,
    scenarios: Vec<String>,
}

impl Workload {
    fn harness(&self, project: &Project, factor: usize) -> Command {
        let repeat = factor * RUNS / self.scenarios.len();
        let mut command = project.command(&format!("run --no-snapshots --json report.json --repeat {repeat}"));
        command.args(["--suite", REPOSITORY]).args(&self.scenarios).stdout(Stdio::null());
        command
    }
}

fn main() {
    let (args, project) = (Args::parse(), Project::new());
    let workloads = [
        Workload {
            name: "founding",
            scenarios: FOUNDING.iter().flat_map(|id| [id.to_string(), format!("{id}-control")]).collect(),
        },
        Workload { name: "deployment", scenarios: vec![format!("{REPOSITORY}/harness/benches/deployment.yaml")] },
        Workload { name: "typed", scenarios: vec![format!("{REPOSITORY}/harness/benches/typed.yaml")] },
    ];
    if args.scale {
        reading(&project);
    }
    let is_wanted = |name: &str| args.only.as_deref().is_none_or(|only| only == name);
    if is_wanted("explore") {
        commands::explore(&project);
    }
    if is_wanted("rehearse") {
        commands::rehearse(&project);
    }
    let cluster = KeptCluster::start();
    println!("{} cores; rounds: {}", std::thread::available_parallelism().unwrap(), args.rounds);
    if is_wanted("peer") {
        peer::compare(&project, &cluster, args.rounds.get());
    }
    for workload in workloads.iter().filter(|workload| is_wanted(workload.name)) {
        println!("\n{}: {RUNS} runs", workload.name);
        // Sampling takes CPU time of its own, so this run is not timed. It also warms the caches.
        let usage = usage::follow(workload.harness(&project, 1).spawn().unwrap());
        compare(workload, &project, &cluster, args.rounds.get());
        let total: f64 = usage.cpu.values().sum();
        usage.cpu.iter().for_each(|(part, seconds)| {
            println!("  CPU of {part:18} {seconds:5.1} s  {:4.1}%", 100.0 * seconds / total)
        });
        println!("  the harness's peak memory {:5.0} MB", usage.memory);
        if workload.name == "typed" {
            cost_of_live(workload, &project, args.rounds.get());
        }
        if args.scale {
            let [once, tenfold] = [1, 10]
                .map(|factor| timed(|| usage::follow(workload.harness(&project, factor).spawn().unwrap()).memory));
            println!(
                "  ten times the runs: {:.1} times the time, and {:.0} MB against {:.0} MB",
                tenfold.0 / once.0,
                tenfold.1,
                once.1
            );
        }
    }
}

fn compare(workload: &Workload, project: &Project, cluster: &KeptCluster, rounds: usize) {
    let results = project.json("report.json")["results"].as_array().unwrap().clone();
    let export = |(index, scenario): (usize, &String)| {
        let out = format!("{}-{index}", workload.name);
        Finished::of(project.command("export").args([scenario, "--suite", REPOSITORY, "--out", &out])).exits(0);
        (project.path(&out), results[index]["verdict"] == "pass")
    };
    let scripts: Vec<(PathBuf, bool)> = workload.scenarios.iter().enumerate().map(export).collect();
    let mut commands: Vec<_> = scripts
        .iter()
        .cycle()
        .take(RUNS)
        .map(|(folder, passes)| (cluster.reproduction(folder, "3.1.0"), *passes))
        .collect();

    let mut ratios = Vec::new();
    for round in 1..=rounds {
        let (by_script, ()) = timed(|| {
            for (command, passes) in &mut commands {
                let finished = Finished::of(command.env("ENGINE_ONLY", "1"));
                assert!(!*passes || finished.code == Some(0), "{}", finished.text);
            }
        });
        let (by_harness, status) = timed(|| workload.harness(project, 1).status().unwrap());
        assert!(status.success(), "the harness ended with {status}");
        println!(
            "  round {round}: scripts {by_script:.1} s, harness {by_harness:.1} s, ratio {:.2}",
            by_script / by_harness
        );
        ratios.push(by_script / by_harness);
    }
    println!("  ratio {}", spread(ratios));
}

/// Times a workload of one scenario against the same with `live` skipped.
fn cost_of_live(workload: &Workload, project: &Project, rounds: usize) {
    let text = std::fs::read_to_string(&workload.scenarios[0]).unwrap() + "skip_checks: [live]\n";
    let skipped = Workload { scenarios: vec![project.write("skipped.yaml", text).display().to_string()], ..*workload };
    let seconds = |workload: &Workload| timed(|| assert!(workload.harness(project, 1).status().unwrap().success())).0;
    let ratios = (0..rounds).map(|_| seconds(workload) / seconds(&skipped));
    println!("  with `live` against without it {}", spread(ratios.collect()));
}

/// The median, and the range.
fn spread(mut ratios: Vec<f64>) -> String {
    ratios.sort_by(f64::total_cmp);
    let (count, last) = (ratios.len(), ratios.len() - 1);
    format!("{:.2} (from {:.2} to {:.2})", f64::midpoint(ratios[last / 2], ratios[count / 2]), ratios[0], ratios[last])
}

/// Lints a scenario of about 1 MB, which is what the largest real CRDs have, and one of ten times that.
fn reading(project: &Project) {
    let [once, tenfold] = [20_000, 200_000].map(|keys| {
        let data: String =
            (0..keys).map(|key| format!("      key-{key}: a value of some thirty characters\n")).collect();
        let manifest = format!(
            "  large:\n    apiVersion: v1\n    kind: ConfigMap\n    metadata: {{name: large}}\n    data:\n{data}"
        );
        project.write("large.yaml", format!("description: Large.\nsteps: [apply]\nmanifests:\n{manifest}"));
        timed(|| usage::follow(project.command("lint large.yaml").stdout(Stdio::null()).spawn().unwrap()).memory)
    });
    println!(
        "ten times the input: {:.1} times the time, {:.1} times the memory",
        tenfold.0 / once.0,
        tenfold.1 / once.1
    );
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = Instant::now();
    let result = work();
    (began.elapsed().as_secs_f64(), result)
}
