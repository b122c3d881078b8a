//! `run` against `terraform test` and `tofu test`. Both create, change and destroy, and plan after each apply.

use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
};

use crate::{
    Comparison,
    peer::Peer,
    seconds,
    support::{Project, REPOSITORY},
};

#[derive(Clone, Copy)]
struct Workload {
    /// In `scenarios/`.
    scenario: &'static str,
    /// In `peer/`.
    folder: &'static str,
    engine: &'static str,
    provider: &'static str,
    /// The numbers of runs for the small input and for the large one.
    runs: [usize; 2],
    /// How many runs the peer does at a time, beyond one for each core.
    more_jobs: usize,
}

const TYPED: Workload = Workload {
    scenario: "typed",
    folder: "typed",
    engine: "terraform",
    provider: "kubernetes@3.1.0",
    runs: [5, 48],
    more_jobs: 1,
};
const MANIFEST: Workload = Workload { scenario: "manifest", folder: "manifest", ..TYPED };

pub fn comparisons() -> Vec<Comparison> {
    let workloads = [
        ("`run`, typed, 48 runs", TYPED),
        ("`run`, typed on OpenTofu, 48 runs", Workload { engine: "tofu", ..TYPED }),
        ("`run`, manifest, 48 runs", MANIFEST),
        ("`run`, Helm, 48 runs", Workload { scenario: "helm", folder: "helm", provider: "helm@3.1.2", ..TYPED }),
        ("`run`, module, 48 runs", Workload { scenario: "module", ..TYPED }),
        // This release waits a lot, so the peer gets as many jobs as the harness may take.
        ("`run`, manifest on 2.36.0, 48 runs", Workload { provider: "kubernetes@2.36.0", more_jobs: 13, ..MANIFEST }),
        ("`run`, one scenario", Workload { runs: [1, 10], ..TYPED }),
    ];
    workloads.map(|(name, workload)| workload.comparison(name)).into()
}

impl Workload {
    fn comparison(self, name: &'static str) -> Comparison {
        let Self { scenario, engine, provider, runs, .. } = self;
        let is_compared_large = runs[0] > 1;
        let ours = move |_: &Project, is_large: bool| {
            let (file, runs) =
                (format!("{REPOSITORY}/harness/benches/scenarios/{scenario}.yaml"), runs[usize::from(is_large)]);
            format!("run '{file}' --no-snapshots --engine {engine} --provider hashicorp/{provider} --repeat {runs}")
        };
        Comparison {
            name,
            peer_name: if engine == "tofu" { "`tofu test`" } else { "`terraform test`" },
            ours: Box::new(ours),
            is_compared_large,
            peer: Box::new(move |project, peer| self.test(project, peer, runs[usize::from(is_compared_large)])),
        }
    }

    fn test(self, project: &Project, peer: &Peer, runs: usize) -> f64 {
        let source = Path::new(REPOSITORY).join("harness/benches/peer");
        project.copy(&source.join(self.folder), "test");
        project.write("test/steps.tftest.hcl", fs::read(source.join("steps.tftest.hcl")).unwrap());
        let (engine, next) = (peer.engine(project, self.engine, self.provider), AtomicUsize::new(0));
        let work = || {
            for number in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|it| *it < runs) {
                engine.run(&project.path("test"), &format!("test -var=name=worker-{number}"));
            }
        };
        let jobs = tfconform_base::platform::cores() + self.more_jobs;
        seconds(|| std::thread::scope(|scope| (0..jobs).for_each(|_| drop(scope.spawn(work)))))
    }
}
