//! `run --attach`: the tested provider is a process that the user started, most often under a debugger.
//!
//! The harness did not choose that process's environment and cannot restart it. So it refuses a process whose
//! variables could name another cluster, and one that still holds the connection of an earlier run.

use std::{collections::HashMap, fs, io::Write, os::unix::net::UnixStream, path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};
use tfconform_base::{Context, Error, Result, terminal, version::Version};
use tfconform_format::{
    provider::{Profile, Profiles},
    scenario::Scenario,
};
use tfconform_runtime::{
    runner::Cell,
    session::{Build, ProviderChoice},
    toolchain::Cache,
};

use super::setting::implied_source;
use crate::report::{Record, Verdict};

const HOW_TO_START: &str = "Start the provider with an empty environment, so that no KUBE_* variable can send it to \
    another cluster:\n    env -i ./terraform-provider-NAME -debug";

/// One entry of `TF_REATTACH_PROVIDERS`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Process {
    protocol: Option<String>,
    protocol_version: Option<u32>,
    pid: u32,
    addr: Address,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Address {
    network: String,
    string: PathBuf,
}

#[derive(Debug, Clone)]
pub struct Attached {
    /// As the provider calls itself, such as `registry.terraform.io/hashicorp/kubernetes`.
    name: String,
    process: Process,
}

impl Attached {
    /// Takes the JSON alone, or the whole line that the provider printed.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let json = text.split_once("TF_REATTACH_PROVIDERS=").map_or(text, |(_, value)| value).trim_matches('\'');
        let wrong = |cause: &dyn std::fmt::Display| {
            Error::Usage(format!(
                "--attach: {cause}; give the value of TF_REATTACH_PROVIDERS that the provider prints. {HOW_TO_START}"
            ))
        };
        let entries: HashMap<String, Process> = serde_json::from_str(json).map_err(|error| wrong(&error))?;
        let [(name, process)] =
            Vec::from_iter(entries).try_into().map_err(|_| wrong(&"it must name exactly one provider"))?;
        if process.addr.network != "unix" {
            return Err(wrong(&"the provider must listen on a Unix socket"));
        }
        Ok(Self { name, process })
    }

    pub fn provider(
        &self,
        profiles: &Profiles,
        scenarios: &[Arc<Scenario>],
        version: Option<Version>,
    ) -> Result<ProviderChoice> {
        // A provider that was not told its address calls itself "provider".
        let profile =
            profiles.get(&if self.name.contains('/') { self.name.clone() } else { implied_source(scenarios) })?;
        if profile.attach.is_none() {
            return Err(Error::Usage(format!(
                "--attach: the profile of {} has no `attach`, so the provider cannot be told the run's cluster",
                profile.source
            )));
        }
        Ok(ProviderChoice { profile, build: Build::Attached { pid: self.process.pid, version } })
    }

    /// `TF_REATTACH_PROVIDERS` for either engine. The short source leaves each its own registry, and `Test` tells it
    /// to leave the process running.
    pub fn for_engine(&self, profile: &Profile) -> String {
        let mut entry = serde_json::json!(self.process);
        entry["Test"] = true.into();
        serde_json::json!({&profile.source: entry}).to_string()
    }

    /// Checks that the process can do these runs, and notes in the cache that it has been used.
    pub fn claim(&self, cells: &[Cell], cache: &Cache) -> Result<()> {
        let Process { pid, addr: Address { string: socket, .. }, .. } = &self.process;
        if cells.len() != 1 {
            return Err(Error::Usage(format!(
                "--attach does one run, but {} are selected; name one scenario, engine and Kubernetes version",
                cells.len()
            )));
        }
        if let Err(cause) = UnixStream::connect(socket) {
            return Err(Error::Usage(format!(
                "--attach: no provider listens on {}: {cause}. {HOW_TO_START}",
                socket.display()
            )));
        }
        match fs::read(format!("/proc/{pid}/environ")).map(|environment| cluster_variables(&environment)) {
            Ok(names) if names.is_empty() => {}
            Ok(names) => {
                return Err(Error::Usage(format!(
                    "--attach: the provider has {} set. {HOW_TO_START}",
                    names.join(", ")
                )));
            }
            Err(_) => terminal::remark(format_args!(
                "warning: the provider's environment cannot be checked on this machine. {HOW_TO_START}"
            )),
        }

        let (list, line) = (cache.root().join("attached"), format!("{pid} {}\n", socket.display()));
        if fs::read_to_string(&list).is_ok_and(|used| used.split_inclusive('\n').any(|other| other == line)) {
            return Err(Error::Usage(
                "--attach: this provider has done a run, and may still call that run's cluster; start it again".into(),
            ));
        }
        let appended = fs::create_dir_all(cache.root())
            .and_then(|()| fs::File::options().create(true).append(true).open(&list)?.write_all(line.as_bytes()));
        appended.context(format!("cannot write {}", list.display()))
    }

    /// Adds what the reader must know about a result from this process.
    pub fn annotate(&self, record: &mut Record) {
        if UnixStream::connect(&self.process.addr.string).is_err() {
            record.notes.push("the attached provider has ended; if it crashed, its own terminal has the panic".into());
        }
        if matches!(record.verdict, Verdict::Fail | Verdict::Fixed) {
            record.notes.push("this was not confirmed with a fresh provider; for that, run without --attach".into());
        }
    }
}

/// The names of the variables that could choose a cluster. Some providers let them win over the provider block.
fn cluster_variables(environment: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(environment);
    let set = text.split('\0').filter_map(|entry| entry.split_once('=')).filter(|(_, value)| !value.is_empty());
    set.map(|(name, _)| name).filter(|name| name.contains("KUBE")).map(str::to_owned).collect()
}
