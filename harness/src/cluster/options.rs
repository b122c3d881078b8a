//! The choice of a cluster.

use std::fmt;

use clap::ValueEnum;

use super::{Cluster, Start, container, existing, kind, local};
use crate::error::Result;

#[derive(Debug, Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Kind {
    /// etcd and an API server as processes on this machine
    #[default]
    Local,
    /// A kind cluster, on Docker or podman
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
}

impl Options {
    /// Refuses flags that do not go together, before anything starts.
    pub fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// The flags that choose this cluster again, for a command that repeats a run.
    pub fn arguments(&self) -> Vec<String> {
        if self.kind == Kind::Local { Vec::new() } else { vec!["--cluster".into(), self.kind.to_string()] }
    }
}

impl Start<'_> {
    /// Dropping the future removes whatever has started.
    pub async fn cluster(&self) -> Result<Cluster> {
        match self.options.kind {
            Kind::Local => local::start(self).await,
            Kind::Kind => kind::start(self).await,
            Kind::Container => container::start(self).await,
            Kind::Existing => existing::start(self).await,
        }
    }
}
