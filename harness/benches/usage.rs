//! The CPU time and memory of a process tree, sampled from /proc.

use std::{
    collections::{BTreeMap, HashMap},
    fmt, fs,
    process::Child,
    time::Duration,
};

/// Linux counts CPU time in hundredths of a second.
const TICKS: f64 = 100.0;

pub struct Usage {
    /// Seconds, by the part that each process plays.
    cpu: BTreeMap<&'static str, f64>,
    /// The root process's peak, in MB.
    memory: f64,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = self.cpu.iter().map(|(part, seconds)| format!("{part} {seconds:.1}")).collect();
        write!(f, "    CPU seconds: {}. The harness's memory: {:.0} MB.", parts.join(", "), self.memory)
    }
}

/// Follows a child to its end. A process loses what it uses after its last sample: at most 10 ms.
pub fn follow(mut child: Child) -> Usage {
    let (mut seen, mut memory) = (HashMap::new(), 0.0);
    loop {
        let mut pending = vec![child.id()];
        while let Some(id) = pending.pop() {
            seen.extend(stat(id).map(|(name, seconds)| (id, (part(&name, id == child.id()), seconds))));
            for task in fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
                let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
                pending.extend(children.split_whitespace().filter_map(|id| id.parse::<u32>().ok()));
            }
        }
        memory = peak(child.id()).unwrap_or(memory);
        if child.try_wait().unwrap().is_some() {
            let mut cpu = BTreeMap::new();
            seen.into_values().for_each(|(part, seconds)| *cpu.entry(part).or_default() += seconds);
            return Usage { cpu, memory };
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn stat(id: u32) -> Option<(String, f64)> {
    let text = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let (name, fields) = text.split_once('(')?.1.rsplit_once(')')?;
    let user_and_system = fields.split_whitespace().skip(11).take(2).filter_map(|ticks| ticks.parse::<f64>().ok());
    Some((name.to_owned(), user_and_system.sum::<f64>() / TICKS))
}

fn peak(id: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1000.0)
}

fn part(name: &str, is_root: bool) -> &'static str {
    match name {
        _ if is_root => "harness",
        "tofu" | "terraform" => "engine",
        _ if name.starts_with("terraform-prov") => "provider",
        _ => "cluster",
    }
}
