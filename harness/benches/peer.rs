//! The harness against `terraform test` and `tofu test`, which do the same steps on a cluster that is already up.

use std::{
    path::Path,
    process::{Command, Stdio},
    sync::atomic::{AtomicUsize, Ordering},
};

use crate::{
    spread,
    support::{Finished, KeptCluster, Project, REPOSITORY},
    timed,
};

const RUNS: usize = 48;
/// Each engine as `--engine` takes it, and its package.
const ENGINES: [(&str, &str); 2] = [("terraform", "terraform@1.15.5"), ("tofu", "opentofu@1.11.5")];

pub fn compare(project: &Project, cluster: &KeptCluster, rounds: usize) {
    let jobs = std::thread::available_parallelism().unwrap().get() + 1;
    let plugins = project.provider("3.1.0").parent().unwrap().to_owned();
    let overrides = format!("dev_overrides {{ \"hashicorp/kubernetes\" = {plugins:?} }}");
    let settings = project.write("peer.tfrc", format!("provider_installation {{\n{overrides}\n}}\n"));
    for (engine, package) in ENGINES {
        println!("\ntyped against `{engine} test`: {RUNS} runs, {jobs} at a time");
        let binary = project.package(package).join("bin").join(engine);
        let test = |number: usize| {
            let mut command = Command::new(&binary);
            command.arg("test").arg(format!("-var=name=worker-{number}")).env_clear().stdin(Stdio::null());
            command.current_dir(Path::new(REPOSITORY).join("harness/benches/peer")).env("HOME", project.path(""));
            command.env("TF_CLI_CONFIG_FILE", &settings).env("CHECKPOINT_DISABLE", "1");
            Finished::of(command.env("KUBE_CONFIG_PATH", cluster.kubeconfig())).exits(0);
        };
        let round = |round| {
            let next = AtomicUsize::new(0);
            let work = || {
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                    .take_while(|it| *it < RUNS)
                    .for_each(test)
            };
            let (by_peer, ()) = timed(|| std::thread::scope(|scope| (0..jobs).for_each(|_| drop(scope.spawn(work)))));
            let flags = format!("--no-snapshots --engine {engine} --repeat {RUNS} --jobs {jobs}");
            let run = format!("run '{REPOSITORY}/harness/benches/typed.yaml' {flags}");
            let (by_harness, _) = timed(|| project.tfconform(&run).exits(0).code);
            println!("  round {round}: {engine} test {by_peer:.1} s, harness {by_harness:.1} s");
            by_peer / by_harness
        };
        println!("  ratio {}", spread((1..=rounds).map(round).collect()));
    }
}
