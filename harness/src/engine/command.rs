//! The engine's commands, run in one working folder from an empty environment.

use std::{
    ffi::OsString,
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{Engine, Plan, Reply, State};
use crate::{
    error::{Context, Error, Result},
    process,
};

/// How an engine exits after a panic of its own.
const PANIC_CODE: i32 = 11;

/// What the harness asks of an engine.
#[derive(Debug, Clone, Copy)]
pub enum Command<'a> {
    Plan {
        out: &'a str,
        refresh: bool,
        destroy: bool,
    },
    Apply {
        plan: &'a str,
    },
    Destroy,
    Import {
        address: &'a str,
        id: &'a str,
    },
    Forget {
        address: &'a str,
    },
    /// A saved plan, or with `None` the state.
    Show {
        plan: Option<&'a str>,
    },
}

impl Command<'_> {
    /// With `json` false these are the words that a person would type.
    pub fn arguments(&self, json: bool) -> Vec<String> {
        let format = if json { "-json" } else { "-no-color" };
        let out;
        let words = match *self {
            Self::Plan { out: file, refresh, destroy } => {
                out = format!("-out={file}");
                let options = [(!refresh, "-refresh=false"), (destroy, "-destroy")];
                ["plan", format, "-input=false", &out]
                    .into_iter()
                    .chain(options.into_iter().filter_map(|(on, flag)| on.then_some(flag)))
                    .collect()
            }
            Self::Apply { plan } => vec!["apply", format, "-input=false", plan],
            Self::Destroy => vec!["destroy", format, "-input=false", "-auto-approve"],
            Self::Import { address, id } => vec!["import", "-no-color", "-input=false", address, id],
            Self::Forget { address } => vec!["state", "rm", "-no-color", address],
            Self::Show { plan } => ["show", "-no-color", "-json"].into_iter().chain(plan).collect(),
        };
        words.into_iter().map(str::to_owned).collect()
    }

    pub fn writes_state(&self) -> bool {
        matches!(self, Self::Apply { .. } | Self::Destroy | Self::Import { .. })
    }
}

/// An engine, and the folder that holds its configuration and state.
pub struct Workspace {
    pub engine: Engine,
    pub folder: PathBuf,
}

impl Workspace {
    /// Runs a command with just `environment`. A command that fails is a [`Reply`]. An engine that breaks is an error.
    pub async fn run(&self, command: Command<'_>, environment: &[(String, OsString)]) -> Result<Reply> {
        let mut child = tokio::process::Command::new(&self.engine.binary);
        let arguments = command.arguments(true);
        child
            .args(&arguments)
            .current_dir(&self.folder)
            .env_clear()
            .envs(environment.iter().map(|(name, value)| (name, value)));
        let output = process::run(&mut child).await?;
        let reply = match command {
            Command::Plan { .. } | Command::Apply { .. } | Command::Destroy => {
                Reply::from_events(&output.stdout, &output.stderr)
            }
            Command::Import { .. } | Command::Forget { .. } => Reply::from_text(&output.stdout, &output.stderr),
            Command::Show { .. } => Reply { document: output.stdout, ..Reply::from_text("", &output.stderr) },
        };
        let panicked = output.status.code() == Some(PANIC_CODE);
        if let Some(reply) = panicked.then(|| Reply::from_engine_panic(&output.stderr)).flatten() {
            return Ok(reply);
        }
        if panicked || output.status.signal().is_some() || (!output.status.success() && reply.errors.is_empty()) {
            let said: String = output.stderr.trim().chars().take(2000).collect();
            return Err(Error::Environment(format!(
                "`{} {}` ended ({}) with no diagnostic: {said}",
                self.engine.name, arguments[0], output.status
            )));
        }
        Ok(reply)
    }

    /// The managed resources in the root module of the state. Read from its file, which saves a command.
    pub fn addresses(&self) -> Result<Vec<String>> {
        let text = match std::fs::read(self.folder.join("terraform.tfstate")) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            read => read.context("cannot read the state")?,
        };
        let state: Value = if text.is_empty() {
            Value::Null
        } else {
            serde_json::from_slice(&text).context("cannot read the state")?
        };
        let managed = crate::json::items(&state["resources"]).iter().filter(|resource| resource["mode"] == "managed");
        Ok(managed
            .filter_map(|resource| Some(format!("{}.{}", resource["type"].as_str()?, resource["name"].as_str()?)))
            .collect())
    }

    /// The CLI configuration that makes an engine take a provider from `folder`, with no `init`.
    pub fn override_file(source: &str, folder: &Path) -> String {
        let (source, folder) = (crate::hcl::text(source), Value::from(folder.to_string_lossy()));
        format!("provider_installation {{\n  dev_overrides {{\n    {source} = {folder}\n  }}\n}}\n")
    }
}

impl Reply {
    pub fn plan(&self) -> Result<Plan> {
        serde_json::from_str(&self.document).context("cannot read the plan that `show -json` gave")
    }

    pub fn state(&self) -> Result<State> {
        serde_json::from_str(&self.document).context("cannot read the state that `show -json` gave")
    }
}
