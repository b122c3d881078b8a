//! The interface between the runner and every kind of cluster.

use std::path::{Path, PathBuf};

use tfconform_base::{
    Result,
    scratch::Scratch,
    version::{Range, Version},
};

use super::{Api, Options, kept};
use crate::{node::SimulatedNode, toolchain::Toolchain, webhook::WebhookServer};

pub const DEFAULT_VERSION: Version = Version::new(1, 34, 3);

/// How a `local` or `container` cluster is put together. Scenarios that need different setups get different clusters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Setup {
    /// Whether it has the workload controllers, the scheduler and the simulated node.
    pub has_controllers: bool,
    /// A user's module was written for another cluster. See [`crate::node::Duties::Lenient`].
    pub is_for_module: bool,
    /// Without this, every admission webhook lets every request through.
    pub calls_webhooks: bool,
}

/// What makes a cluster's pods ready.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Nodes {
    /// Nothing does, and no workload controller runs.
    None,
    Simulated,
    /// Kubelets, which run containers.
    Real,
}

/// What it takes to start a cluster.
pub struct Start<'a> {
    pub options: &'a Options,
    /// What `--kubernetes` asked for, if anything.
    pub kubernetes: Option<&'a Range>,
    pub setup: Setup,
    pub scratch: &'a Scratch,
    pub toolchain: &'a Toolchain,
}

impl Start<'_> {
    /// The Kubernetes release to fetch. It is the pinned one if the flag allows that, so that `1.34` does not change
    /// when a new patch release comes out.
    pub fn wanted(&self) -> Range {
        match self.kubernetes {
            Some(range) if !range.contains(&DEFAULT_VERSION) => range.clone(),
            _ => Range::exactly(&DEFAULT_VERSION),
        }
    }
}

/// A cluster that is ready for use.
pub struct Cluster {
    pub api: Api,
    /// A file in the scratch folder that reaches the cluster, for a person who goes on by hand.
    pub kubeconfig: PathBuf,
    pub version: Version,
    pub nodes: Nodes,
    /// Whether something is known to clear Kubernetes' own finalizers and empty deleted namespaces.
    pub cleans_up: bool,
    /// Whether it is the user's. Then nothing that the harness did not create may be changed.
    pub foreign: bool,
    /// On kind it only gives out addresses. On a cluster that was kept, it is at work in another process.
    pub simulator: Option<SimulatedNode>,
    /// If the API server's egress socket reaches the harness.
    pub webhooks: Option<WebhookServer>,
    pub(super) backend: Box<dyn Backend>,
}

impl Cluster {
    /// If a part of the cluster has ended: which, and its last words.
    pub fn post_mortem(&self) -> Option<String> {
        self.backend.post_mortem().or_else(|| self.simulator.as_ref()?.post_mortem())
    }

    /// Whether a volume controller may run as a process of this machine.
    pub fn sees_our_files(&self) -> bool {
        self.nodes == Nodes::Simulated && self.backend.may_see_our_files()
    }

    /// See [`Backend::keep`].
    pub fn keep(self, scratch: &Path) -> Result<Option<String>> {
        self.simulator.map(|_| kept::hand_node_over(&self.kubeconfig, scratch)).transpose()?;
        Ok(self.backend.keep(scratch))
    }
}

/// What keeps a cluster running. Dropping it removes the cluster.
pub trait Backend: Send + Sync {
    /// Leaves the cluster running for `--keep`. Returns the shell command that ends it, unless the removal of
    /// `scratch` is enough.
    fn keep(self: Box<Self>, scratch: &Path) -> Option<String>;

    fn may_see_our_files(&self) -> bool {
        false
    }

    /// If a program of the cluster has ended: its name, its exit status and the end of its log.
    fn post_mortem(&self) -> Option<String> {
        None
    }
}
