//! Whether this machine can run each kind of cluster, found out without starting or downloading anything.

use super::{ContainerApi, Kind, container_cli::ContainerCli, images::KIND_VERSION, local};
use crate::error::{Error, Result};

impl Kind {
    /// What it would run on. The error says what is missing, and how to mend that.
    pub async fn diagnose(self) -> Result<String> {
        match self {
            Self::Local => local(),
            Self::Kind => {
                ContainerCli::find().await.map(|cli| format!("kind {KIND_VERSION} on {} {}", cli.name, cli.version))
            }
            Self::Container => ContainerApi::connect().await.map(|engine| format!("on {}", engine.about)),
            Self::Existing => Ok("needs only --kubeconfig FILE and --context NAME".into()),
        }
    }
}

fn local() -> Result<String> {
    match local::assets()? {
        Some(folder) => Ok(format!("etcd and kube-apiserver from KUBEBUILDER_ASSETS={}", folder.display())),
        None if cfg!(target_arch = "x86_64") => Ok("etcd and kube-apiserver from conda-forge".into()),
        None => Err(Error::Environment(
            "conda-forge has no etcd for this processor. Set KUBEBUILDER_ASSETS to the folder that \
             `setup-envtest use -p path` prints, or use --cluster container"
                .into(),
        )),
    }
}
