//! Whether this machine can run each kind of cluster, found out without starting or downloading anything.

use tfconform_base::{Result, platform::Platform};

use super::{ClusterKind, ContainerApi, container_cli::ContainerCli, images::KIND_VERSION, local};

/// What a cluster of this kind would run on. The error says what is missing, and what to do about it.
pub async fn diagnose(kind: ClusterKind) -> Result<String> {
    match kind {
        ClusterKind::Local => match local::assets()? {
            Some(folder) => Ok(format!("etcd and kube-apiserver from KUBEBUILDER_ASSETS={}", folder.display())),
            None => local::conda_etcd(Platform::CURRENT).map(|_| "etcd and kube-apiserver from conda-forge".into()),
        },
        ClusterKind::Kind => {
            ContainerCli::find().await.map(|cli| format!("kind {KIND_VERSION} on {} {}", cli.name, cli.version))
        }
        ClusterKind::Container => ContainerApi::connect().await.map(|engine| format!("on {}", engine.about)),
        ClusterKind::Existing => Ok("needs only --kubeconfig FILE and --context NAME".into()),
    }
}
