//! The choice of a cluster.

use std::{ffi::OsStr, path::PathBuf};

use clap::{ValueEnum, builder::NonEmptyStringValueParser as NonEmpty};
use parse_display::Display;
use tfconform_base::{Error, Result, platform::Platform, terminal};

use super::{
    Cluster, Start, container,
    egress::{self, Dialect},
    existing, kind,
    kind_config::KindConfig,
    local,
};

#[derive(Debug, Clone, Copy, PartialEq, Display, ValueEnum)]
#[display(style = "lowercase")]
pub enum ClusterKind {
    /// A control plane as processes on this machine, and a simulated node
    Local,
    /// A kind cluster, on Docker or podman
    Kind,
    /// The same as `local`, in containers
    Container,
    /// The cluster that --kubeconfig and --context name
    Existing,
}

impl ClusterKind {
    /// A rehearsal applies the user's real configuration, so its cluster must start no container and hold nothing else.
    pub fn for_rehearsal(self) -> Result<()> {
        let harm = match self {
            Self::Local | Self::Container => return Ok(()),
            Self::Kind => "start your jobs and operators with your real secrets",
            Self::Existing => "write into that cluster's real namespaces",
        };
        Err(Error::Usage(format!(
            "rehearse does not run on `{self}`: it would {harm}; use --cluster local or container"
        )))
    }

    /// `local` wherever its programs can be had. `has_assets` says whether `KUBEBUILDER_ASSETS` is set.
    fn default_on(platform: Platform, has_assets: bool) -> Self {
        if has_assets || platform.conda_etcd().is_some() { Self::Local } else { Self::Container }
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
#[group(id = "cluster-options")]
#[command(next_help_heading = "Cluster")]
pub struct Options {
    /// The kind of cluster to run on [default: local, or container where conda-forge has no API server]
    #[arg(long = "cluster", value_enum, value_name = "KIND")]
    pub named_kind: Option<ClusterKind>,

    /// For `kind`: the node image. In any image, {version} and {minor} stand for the Kubernetes release
    #[arg(long, value_name = "IMAGE", value_parser = NonEmpty::new())]
    pub node_image: Option<String>,

    /// For `kind`: a kind configuration file
    #[arg(long, value_name = "FILE")]
    pub kind_config: Option<PathBuf>,

    /// For `container`: the image of etcd
    #[arg(long, value_name = "IMAGE", value_parser = NonEmpty::new())]
    pub etcd_image: Option<String>,

    /// For `container`: the image of the API server
    #[arg(long, value_name = "IMAGE", value_parser = NonEmpty::new())]
    pub apiserver_image: Option<String>,

    /// For `container`: the image of the controller manager
    #[arg(long, value_name = "IMAGE", value_parser = NonEmpty::new())]
    pub controller_manager_image: Option<String>,

    /// For `container`: the image of the scheduler
    #[arg(long, value_name = "IMAGE", value_parser = NonEmpty::new())]
    pub scheduler_image: Option<String>,

    /// For `existing`: the kubeconfig. Neither KUBECONFIG nor ~/.kube/config is a default
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,

    /// For `existing`: the context in that kubeconfig. The current one is not a default
    #[arg(long, value_name = "NAME", value_parser = NonEmpty::new())]
    pub context: Option<String>,
}

impl Options {
    pub fn kind(&self) -> ClusterKind {
        self.named_kind.unwrap_or_else(|| ClusterKind::default_on(Platform::CURRENT, local::named_assets().is_some()))
    }

    /// Refuses flags that do not go together, before anything starts.
    pub fn validate(&self) -> Result<()> {
        if let Some((flag, kind, _)) = self.given().find(|(_, kind, _)| *kind != self.kind()) {
            return Err(Error::Usage(format!(
                "{flag} has no effect on a `{}` cluster; drop it, or choose --cluster {kind}",
                self.kind()
            )));
        }
        match self.kind() {
            ClusterKind::Existing => existing::chosen(self).map(drop),
            ClusterKind::Kind => KindConfig::read(self).map(drop),
            ClusterKind::Local | ClusterKind::Container => Ok(()),
        }
    }

    /// The flags that choose this cluster again, for a command that repeats a run.
    pub fn arguments(&self) -> Vec<String> {
        let kind = (self.kind() != ClusterKind::Local).then(|| ["--cluster".into(), self.kind().to_string()]);
        let flags = self.given().map(|(flag, _, value)| [flag.into(), value.display().to_string()]);
        kind.into_iter().chain(flags).flatten().collect()
    }

    /// Each flag that was given, the kind of cluster that it is for, and its value.
    fn given(&self) -> impl Iterator<Item = (&'static str, ClusterKind, &OsStr)> {
        fn value(flag: &Option<impl AsRef<OsStr>>) -> Option<&OsStr> {
            flag.as_ref().map(AsRef::as_ref)
        }
        let all = [
            ("--node-image", ClusterKind::Kind, value(&self.node_image)),
            ("--kind-config", ClusterKind::Kind, value(&self.kind_config)),
            ("--etcd-image", ClusterKind::Container, value(&self.etcd_image)),
            ("--apiserver-image", ClusterKind::Container, value(&self.apiserver_image)),
            ("--controller-manager-image", ClusterKind::Container, value(&self.controller_manager_image)),
            ("--scheduler-image", ClusterKind::Container, value(&self.scheduler_image)),
            ("--kubeconfig", ClusterKind::Existing, value(&self.kubeconfig)),
            ("--context", ClusterKind::Existing, value(&self.context)),
        ];
        all.into_iter().filter_map(|(flag, kind, value)| Some((flag, kind, value?)))
    }
}

/// Dropping the future removes whatever has started.
pub async fn start(request: &Start<'_>) -> Result<Cluster> {
    if request.options.named_kind.is_none() && request.options.kind() != ClusterKind::Local {
        let (platform, kind) = (Platform::CURRENT, request.options.kind());
        terminal::remark(format_args!("using --cluster {kind}: conda-forge has no API server for {platform}"));
    }
    let attempt = async |dialect| match request.options.kind() {
        ClusterKind::Local => local::start(request, dialect).await,
        ClusterKind::Kind => kind::start(request).await,
        ClusterKind::Container => container::start(request, dialect).await,
        ClusterKind::Existing => existing::start(request).await,
    };
    // The release in a folder or an image that the user names is not known until its server runs.
    let cluster = match attempt(Dialect::Current).await {
        Err(error) if error.to_string().contains(egress::OLD_SERVER) => attempt(Dialect::Before1_20).await,
        other => other,
    }?;
    match request.kubernetes {
        Some(wanted) if !wanted.contains(&cluster.version) => Err(Error::Usage(format!(
            "--kubernetes asks for {wanted}, but the `{}` cluster runs {}; drop the flag, or name an image, a \
                 context or KUBEBUILDER_ASSETS with that release",
            request.options.kind(),
            cluster.version
        ))),
        _ => Ok(cluster),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("linux", "x86_64", ClusterKind::Local)]
    #[case("macos", "aarch64", ClusterKind::Local)]
    #[case("macos", "x86_64", ClusterKind::Container)]
    #[case("linux", "aarch64", ClusterKind::Container)]
    #[case("freebsd", "x86_64", ClusterKind::Container)]
    fn the_default_is_a_kind_that_the_platform_can_run(
        #[case] os: &'static str,
        #[case] arch: &'static str,
        #[case] kind: ClusterKind,
    ) {
        let platform = Platform { os, arch };
        assert_eq!(ClusterKind::default_on(platform, false), kind);
        assert_eq!(ClusterKind::default_on(platform, true), ClusterKind::Local);
        let advice = local::conda_etcd(platform).err().map(|error| error.to_string());
        assert_eq!(advice.is_some(), kind == ClusterKind::Container);
        assert!(advice.is_none_or(|text| text.contains(&platform.to_string()) && text.contains("--cluster container")));
    }
}
