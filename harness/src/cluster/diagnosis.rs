//! Whether this machine can run each kind of cluster, found out without starting or downloading anything.

use std::path::PathBuf;

use super::{ContainerApi, Kind, container_cli::ContainerCli, images::KIND_VERSION};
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
    let Some(assets) = std::env::var_os("KUBEBUILDER_ASSETS").filter(|folder| !folder.is_empty()).map(PathBuf::from)
    else {
        if cfg!(target_arch = "x86_64") {
            return Ok("etcd and kube-apiserver from conda-forge".into());
        }
        return Err(Error::Environment(
            "conda-forge has no etcd for this processor. Set KUBEBUILDER_ASSETS to the folder that \
             `setup-envtest use -p path` prints, or use --cluster container"
                .into(),
        ));
    };
    match ["etcd", "kube-apiserver"].into_iter().find(|program| !assets.join(program).is_file()) {
        None => Ok(format!("etcd and kube-apiserver from KUBEBUILDER_ASSETS={}", assets.display())),
        Some(missing) => Err(Error::Environment(format!(
            "KUBEBUILDER_ASSETS={} holds no {missing}. Unset it, or name a folder with etcd and kube-apiserver",
            assets.display()
        ))),
    }
}
