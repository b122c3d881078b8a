//! `tfconform doctor`: what this machine can run, and what to do about the rest. It starts and downloads nothing.

use std::fs;

use clap::ValueEnum;
use tfconform_base::{
    Context, Error, Exit, Result,
    platform::{self, Platform},
    terminal::{self, BAD, GOOD},
};
use tfconform_runtime::{
    cluster::{self, ClusterKind, ContainerApi},
    session::Origin,
    toolchain::Cache,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Exit with 3 unless this kind of cluster can run. Without it, any that the harness can start will do
    #[arg(long, value_enum, value_name = "KIND")]
    cluster: Option<ClusterKind>,

    /// Remove the containers of a `container` cluster that was kept, and do nothing else
    #[arg(long, value_name = "NAME", conflicts_with = "cluster")]
    remove_containers: Option<String>,

    /// Play the node of the cluster with this kubeconfig. `--keep` starts this
    #[arg(long, hide = true, value_name = "FILE")]
    simulate_node: Option<std::path::PathBuf>,
}

pub async fn run(args: Args) -> Result<Exit> {
    if let Some(name) = &args.remove_containers {
        ContainerApi::connect().await?.remove(name).await?;
        return Ok(Exit::Clean);
    }
    if let Some(kubeconfig) = &args.simulate_node {
        return cluster::simulate_node(kubeconfig).await.map(|()| Exit::Clean);
    }
    // This does not decide the exit code: on any platform, a run works with programs that the user brings.
    show("platform", &describe(Platform::CURRENT, cluster::Options::default().kind()));
    let open_files = platform::raise_open_file_limit();
    show("open files", &Ok(format!("{open_files}, enough for --jobs {}", platform::jobs_within(open_files))));
    let has_cache = show("cache", &cache());
    let kinds = ClusterKind::value_variants();
    let findings = futures::future::join_all(kinds.iter().map(|kind| cluster::diagnose(*kind))).await;
    let mut has_cluster = false;
    for (kind, finding) in kinds.iter().zip(findings) {
        let wanted = args.cluster.map_or(*kind != ClusterKind::Existing, |wanted| wanted == *kind);
        has_cluster |= show(&format!("--cluster {kind}"), &finding) && wanted;
    }
    Ok(if has_cache && has_cluster { Exit::Clean } else { Exit::Error })
}

/// Prints one line, and returns whether it is `ok`.
fn show(subject: &str, finding: &Result<String>) -> bool {
    let (style, word, text) = match finding {
        Ok(text) => (GOOD, "ok", text.clone()),
        Err(problem) => (BAD, "no", problem.to_string()),
    };
    terminal::say(format_args!("{style}{word}{style:#}  {subject:<20} {}", terminal::printable(&text)));
    finding.is_ok()
}

/// The platform, and the defaults that follow from it.
fn describe(platform: Platform, cluster: ClusterKind) -> Result<String> {
    if platform.conda_folder().is_none() {
        return Err(Error::Environment(format!(
            "conda-forge has no builds for {platform}. Give --engine the path of OpenTofu or Terraform"
        )));
    }
    let origin = match Origin::default_on(platform) {
        Origin::CondaForge => "--origin conda-forge",
        Origin::Registry => "--origin registry, since conda-forge has no providers for it",
    };
    Ok(format!("{platform}; the defaults are --cluster {cluster} and {origin}"))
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

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("linux", "x86_64", "--origin conda-forge")]
    #[case("macos", "x86_64", "--origin conda-forge")]
    #[case("macos", "aarch64", "--origin registry")]
    #[case("linux", "aarch64", "--origin registry")]
    #[case("freebsd", "x86_64", "Give --engine the path")]
    fn the_advice_fits_the_platform(#[case] os: &'static str, #[case] arch: &'static str, #[case] advice: &str) {
        let line = describe(Platform { os, arch }, ClusterKind::Local).unwrap_or_else(|error| error.to_string());
        assert!(line.contains(advice), "{line}");
    }
}
