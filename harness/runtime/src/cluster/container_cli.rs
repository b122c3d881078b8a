//! The `docker` or `podman` command, through which kind works.

use std::{path::Path, time::Duration};

use tfconform_base::{Context, Error, Result, platform::Platform};
use tokio::process::Command;

use crate::process::{self, Output};

/// kind's own variable for choosing between them.
pub const CHOICE: &str = "KIND_EXPERIMENTAL_PROVIDER";
pub const ANSWER_LIMIT: Duration = Duration::from_secs(15);

/// What decides which engine a command or a client reaches.
const ENGINE_VARIABLES: [&str; 8] = [
    "DOCKER_HOST",
    "DOCKER_CONTEXT",
    "DOCKER_CONFIG",
    "CONTAINER_HOST",
    "CONTAINER_CONNECTION",
    "CONTAINERS_CONF",
    "CONTAINERS_STORAGE_CONF",
    "XDG_RUNTIME_DIR",
];

pub struct ContainerCli {
    pub name: &'static str,
    pub version: String,
}

impl ContainerCli {
    /// The first that works. Left to itself, kind takes the first that is installed.
    pub async fn find() -> Result<Self> {
        let choice = std::env::var(CHOICE).unwrap_or_default();
        let mut problems = Vec::new();
        for name in ["docker", "podman"].into_iter().filter(|name| choice.is_empty() || choice == *name) {
            match Self::probe(name).await {
                Ok(cli) => return Ok(cli),
                Err(problem) => problems.push(problem.to_string()),
            }
        }
        if !choice.is_empty() {
            problems.push(format!("{CHOICE}={choice} rules out any other"));
        }
        Err(Error::Environment(format!(
            "kind needs Docker or podman, but {}. Install and start one, or {}",
            problems.join(", and "),
            without_containers(Platform::CURRENT)
        )))
    }

    async fn probe(name: &'static str) -> Result<Self> {
        let unfit = |why: &str| Err(Error::Environment(format!("{name} {why}")));
        if which::which(name).is_err() {
            return unfit("is not installed");
        }
        // Where `docker` is a link to podman it lacks this field, and podman is then found under its own name.
        let field = if name == "docker" { "{{.ServerVersion}}" } else { "{{.Version.Version}}" };
        let answer = tokio::time::timeout(ANSWER_LIMIT, run(name, &["info", "--format", field])).await;
        let answer = answer.context(format!("{name} did not answer"))??;
        let version = answer.stdout.trim().to_owned();
        if !answer.status.success() || version.is_empty() {
            return unfit(&format!("is not running or not open to this user ({})", last_line(&answer)));
        }
        if name == "docker" {
            refuse_remote_engine()?;
        } else if cfg!(target_os = "linux") && !Path::new("/lib/modules").exists() {
            return unfit("cannot give a node the missing folder /lib/modules (an empty one will do)");
        }
        Ok(Self { name, version })
    }

    /// Pulls an image unless it is there. kind would do so too, but retries a hopeless pull for half a minute.
    pub async fn ensure_image(&self, image: &str) -> Result<()> {
        let image = &if self.name == "podman" { qualified(image) } else { image.to_owned() };
        if run(self.name, &["image", "inspect", "--", image]).await?.status.success() {
            return Ok(());
        }
        let pull = run(self.name, &["pull", "--quiet", "--", image]).await?;
        if pull.status.success() {
            return Ok(());
        }
        Err(Error::Environment(format!(
            "{} lacks the image {image} and cannot pull it: {}. Check its name and the network, or name another with \
             --node-image",
            self.name,
            last_line(&pull)
        )))
    }
}

/// The advice for a user who has no container engine.
pub fn without_containers(platform: Platform) -> &'static str {
    if platform.conda_etcd().is_some() {
        "use --cluster local"
    } else {
        "set KUBEBUILDER_ASSETS and use --cluster local"
    }
}

/// An `env` prefix that makes a command reach the same container engine from a later run, or from another shell.
pub fn engine_environment() -> Vec<String> {
    let unset = ENGINE_VARIABLES.iter().filter(|name| std::env::var_os(name).is_none()).flat_map(|name| ["-u", name]);
    let set = ENGINE_VARIABLES.iter().filter_map(|name| Some(format!("{name}={}", std::env::var(name).ok()?)));
    ["env"].into_iter().chain(unset).map(str::to_owned).chain(set).collect()
}

/// A cluster's port is published on the engine's loopback address, which only that machine can reach.
pub fn refuse_remote_engine() -> Result<()> {
    let address = std::env::var("DOCKER_HOST").unwrap_or_default();
    match address.parse::<http::Uri>() {
        Ok(uri) if matches!(uri.scheme_str(), Some("tcp" | "http" | "https" | "ssh")) && !is_loopback(&uri) => {
            Err(Error::Environment(format!(
                "DOCKER_HOST={address} is another machine, whose loopback ports are out of reach (use an engine on this one)"
            )))
        }
        _ => Ok(()),
    }
}

pub fn is_loopback(uri: &http::Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// Adds Docker Hub to a name that has no registry, as kind does. podman would ask the user to choose one.
fn qualified(image: &str) -> String {
    match image.split_once('/') {
        Some((host, _)) if host == "localhost" || host.contains(['.', ':']) => image.to_owned(),
        Some(_) => format!("docker.io/{image}"),
        None => format!("docker.io/library/{image}"),
    }
}

async fn run(program: &str, arguments: &[&str]) -> Result<Output> {
    process::run(Command::new(program).args(arguments)).await
}

fn last_line(output: &Output) -> &str {
    output.stderr.trim().lines().last().unwrap_or("it gave no reason").trim_end_matches('.')
}
