//! `cargo xtask bench`: each command against a peer or a baseline, side by side in one run.

mod commands;
mod peer;
mod runs;
#[path = "../tests/cli/support.rs"]
mod support;
mod usage;

use std::{num::NonZeroUsize, process::Stdio, time::Instant};

use clap::Parser;
use peer::Peer;
use support::Project;

#[derive(Parser)]
struct Args {
    /// How often the two sides take turns
    #[arg(long, default_value = "1")]
    rounds: NonZeroUsize,
    /// Only the rows with this in their name, such as typed or explore
    #[arg(long)]
    only: Option<String>,
    /// Also say where each row's CPU time goes, from one more run
    #[arg(long)]
    profile: bool,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Readies the project for one run, and gives tfconform's arguments. The input is ten times as large with `true`.
type Arguments = dyn Fn(&Project, bool) -> String;
/// Does the work in the other way, and gives its seconds.
type Timing = dyn Fn(&Project, &Peer) -> f64;

/// One row of the table.
struct Comparison {
    name: &'static str,
    peer_name: &'static str,
    ours: Box<Arguments>,
    /// Whether the peer gets the large input, or the small one.
    is_compared_large: bool,
    peer: Box<Timing>,
}

fn main() {
    let (args, peer) = (Args::parse(), Peer::start());
    println!("{} cores; rounds: {}\n", tfconform_base::platform::cores(), args.rounds);
    println!("| Command | Against | Its time | Our time | Ratio | Growth |\n|---|---|---|---|---|---|");
    let all = runs::comparisons().into_iter().chain(commands::comparisons());
    for it in all.filter(|it| args.only.as_ref().is_none_or(|only| it.name.contains(only))) {
        let ours = |is_large| {
            let project = Project::new();
            seconds_of(&project, &(it.ours)(&project, is_large))
        };
        // This run fetches the programs, and is not counted.
        ours(false);
        let round = |_| {
            let (by_peer, [small, large]) = ((it.peer)(&Project::new(), &peer), [false, true].map(ours));
            let by_us = if it.is_compared_large { large } else { small };
            [by_peer, by_us, by_peer / by_us, large / small]
        };
        let rounds: Vec<_> = (0..args.rounds.get()).map(round).collect();
        let [by_peer, by_us, ratio, growth] = [0, 1, 2, 3].map(|at| median(rounds.iter().map(|it| it[at]).collect()));
        println!("| {} | {} | {by_peer:.1} s | {by_us:.1} s | {ratio:.1} | {growth:.1} |", it.name, it.peer_name);
        if args.profile {
            let project = Project::new();
            let mut command = project.command(&(it.ours)(&project, it.is_compared_large));
            println!("{}", usage::follow(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()));
        }
    }
}

/// How long tfconform takes. It may find a bug, but must not break.
fn seconds_of(project: &Project, arguments: &str) -> f64 {
    seconds(|| {
        let finished = project.tfconform(arguments);
        let may_fail = ["explore", "bisect"].iter().any(|command| arguments.starts_with(command));
        assert!(finished.code == Some(0) || (may_fail && finished.code == Some(1)), "{arguments}: {}", finished.text);
    })
}

fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}
