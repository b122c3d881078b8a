//! `tfconform doctor`.

use std::{
    env::consts::{ARCH, OS},
    fs,
};

use clap::ValueEnum;

use crate::{
    cluster::{ContainerApi, Kind},
    error::{Context, Error, Result},
    exit::Exit,
    terminal::{self, BAD, GOOD},
    toolchain::Cache,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Exit with 3 unless this kind of cluster can run. Without it, any that the harness can start will do
    #[arg(long, value_enum, value_name = "KIND")]
    cluster: Option<Kind>,

    /// Remove the containers of a `container` cluster that was kept, and do nothing else
    #[arg(long, value_name = "NAME", conflicts_with = "cluster")]
    remove_containers: Option<String>,
}

pub async fn run(args: Args) -> Result<Exit> {
    if let Some(name) = &args.remove_containers {
        ContainerApi::connect().await?.remove(name).await?;
        return Ok(Exit::Clean);
    }
    // Elsewhere a run still works, with the programs that the user brings.
    show("platform", &platform());
    let has_cache = show("cache", &cache());
    let kinds = Kind::value_variants();
    let findings = futures::future::join_all(kinds.iter().map(|kind| kind.diagnose())).await;
    let mut has_cluster = false;
    for (kind, finding) in kinds.iter().zip(findings) {
        let wanted = args.cluster.map_or(*kind != Kind::Existing, |wanted| wanted == *kind);
        has_cluster |= show(&format!("--cluster {kind}"), &finding) && wanted;
    }
    Ok(if has_cache && has_cluster { Exit::Clean } else { Exit::Error })
}

/// Prints one line, and says whether it is a good one.
fn show(subject: &str, finding: &Result<String>) -> bool {
    let (style, word, text) = match finding {
        Ok(text) => (GOOD, "ok", text.clone()),
        Err(problem) => (BAD, "no", problem.to_string()),
    };
    terminal::say(format_args!("{style}{word}{style:#}  {subject:<20} {}", terminal::printable(&text)));
    finding.is_ok()
}

fn platform() -> Result<String> {
    if ARCH == "x86_64" {
        return Ok(format!("{OS} on {ARCH}"));
    }
    Err(Error::Environment(format!(
        "conda-forge has no provider for {OS} on {ARCH}. Give --provider the path of a binary"
    )))
}

fn cache() -> Result<String> {
    let cache = Cache::of_user()?;
    let root = cache.root();
    let probe = fs::create_dir_all(root).and_then(|()| tempfile::tempfile_in(root));
    probe.context(format!("cannot write to {} (TFCONFORM_CACHE names another place)", root.display()))?;
    let entries = cache.entries();
    let megabytes = entries.iter().map(|(_, _, bytes)| bytes).sum::<u64>() / 1_000_000;
    Ok(format!("{} (packages: {}, {megabytes} MB)", root.display(), entries.len()))
}
