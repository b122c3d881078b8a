//! The choice of a cluster.

use std::{ffi::OsStr, fmt, path::PathBuf};

use clap::{ValueEnum, builder::NonEmptyStringValueParser as NonEmpty};

use super::{Cluster, Start, container, existing, kind, kind_config::KindConfig, local};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Kind {
    /// etcd and an API server as processes on this machine
    #[default]
    Local,
    /// A kind cluster, on Docker or podman
    #[expect(clippy::enum_variant_names, reason = "it is the program's name")]
    Kind,
    /// etcd and an API server as containers
    Container,
    /// The cluster that --kubeconfig and --context name
    Existing,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("none is skipped").get_name())
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
#[group(id = "cluster-options")]
#[command(next_help_heading = "Cluster")]
pub struct Options {
    /// The kind of cluster to run on
    #[arg(long = "cluster", value_enum, default_value_t, value_name = "KIND")]
    pub kind: Kind,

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

    /// For `existing`: the kubeconfig. Neither KUBECONFIG nor ~/.kube/config is a default
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,

    /// For `existing`: the context in that kubeconfig. The current one is not a default
    #[arg(long, value_name = "NAME", value_parser = NonEmpty::new())]
    pub context: Option<String>,
}

impl Options {
    /// Refuses flags that do not go together, before anything starts.
    pub fn validate(&self) -> Result<()> {
        if let Some((flag, kind, _)) = self.given().find(|(_, kind, _)| *kind != self.kind) {
            return Err(Error::Usage(format!(
                "{flag} has no effect on a `{}` cluster; drop it, or choose --cluster {kind}",
                self.kind
            )));
        }
        match self.kind {
            Kind::Existing => existing::chosen(self).map(drop),
            Kind::Kind => KindConfig::read(self).map(drop),
            Kind::Local | Kind::Container => Ok(()),
        }
    }

    /// The flags that choose this cluster again, for a command that repeats a run.
    pub fn arguments(&self) -> Vec<String> {
        let kind = (self.kind != Kind::Local).then(|| ["--cluster".into(), self.kind.to_string()]);
        let flags = self.given().map(|(flag, _, value)| [flag.into(), value.display().to_string()]);
        kind.into_iter().chain(flags).flatten().collect()
    }

    /// Each flag that was given, the kind of cluster that it is for, and its value.
    fn given(&self) -> impl Iterator<Item = (&'static str, Kind, &OsStr)> {
        fn value(flag: &Option<impl AsRef<OsStr>>) -> Option<&OsStr> {
            flag.as_ref().map(AsRef::as_ref)
        }
        let all = [
            ("--node-image", Kind::Kind, value(&self.node_image)),
            ("--kind-config", Kind::Kind, value(&self.kind_config)),
            ("--etcd-image", Kind::Container, value(&self.etcd_image)),
            ("--apiserver-image", Kind::Container, value(&self.apiserver_image)),
            ("--controller-manager-image", Kind::Container, value(&self.controller_manager_image)),
            ("--kubeconfig", Kind::Existing, value(&self.kubeconfig)),
            ("--context", Kind::Existing, value(&self.context)),
        ];
        all.into_iter().filter_map(|(flag, kind, value)| Some((flag, kind, value?)))
    }
}

impl Start<'_> {
    /// Dropping the future removes whatever has started.
    pub async fn cluster(&self) -> Result<Cluster> {
        let cluster = match self.options.kind {
            Kind::Local => local::start(self).await,
            Kind::Kind => kind::start(self).await,
            Kind::Container => container::start(self).await,
            Kind::Existing => existing::start(self).await,
        }?;
        match self.kubernetes {
            Some(wanted) if !wanted.contains(&cluster.version) => Err(Error::Usage(format!(
                "--kubernetes asks for {wanted}, but the `{}` cluster runs {}; drop the flag, or name an image or a \
                 context with that release",
                self.options.kind, cluster.version
            ))),
            _ => Ok(cluster),
        }
    }
}
