//! The `kind` cluster: a whole Kubernetes in a container, with controllers and a kubelet.

use std::{path::Path, time::Duration};

use k8s_openapi::api::core::v1::Node;
use kube::api::ListParams;
use regex::Regex;
use tempfile::TempDir;
use tfconform_base::{
    Context, Error, Result,
    scratch::{self, Undo},
    version::Range,
};
use tokio::process::Command;

use super::{
    Api, Cluster, Nodes, Start,
    container_cli::{self, CHOICE, ContainerCli},
    handle::Backend,
    images::{self, KIND_VERSION},
    kind_config::KindConfig,
};
use crate::{
    node::{Duties, SimulatedNode},
    process, tls,
};

const CREATE_LIMIT: Duration = Duration::from_secs(600);
const READY_LIMIT: Duration = Duration::from_secs(180);

/// Takes kind, the cluster's name and its kubeconfig. On podman kind makes a node's volume before the node, and finds
/// it again only through the node.
const REMOVE: &str = r#"
"$1" delete cluster --name "$2" --kubeconfig "$3" || exit
[ "$KIND_EXPERIMENTAL_PROVIDER" = podman ] || exit 0
podman volume ls --format '{{.Name}} {{.Labels}}' | while read -r volume labels; do
    case $labels in *"$2"-*) podman volume rm --force "$volume" || exit ;; esac
done"#;

/// The fields drop in this order: kind needs the folder to delete the cluster.
struct Containers {
    removal: Undo,
    folder: TempDir,
    /// What a person types to delete it.
    by_hand: String,
}

pub async fn start(start: &Start<'_>) -> Result<Cluster> {
    let mut config = KindConfig::read(start.options)?;
    let named = images::from_environment("--node-image");
    let images = config.choose_images(start.options.node_image.as_deref(), named.as_deref(), &start.wanted())?;
    let cli = ContainerCli::find().await?;
    for image in &images {
        cli.ensure_image(image).await?;
    }
    let kind = start.toolchain.bin("kubernetes-kind", &Range::exactly(&KIND_VERSION)).await?.join("kind");

    let name = format!("tfconform-{}", &tls::token()[..10]);
    let folder = start.scratch.folder("cluster-")?;
    let (kubeconfig, config_file) = (folder.path().join("kubeconfig"), folder.path().join("kind.json"));
    scratch::write(&config_file, config.text())?;

    let (program, file) = (kind.display().to_string(), kubeconfig.display().to_string());
    let choice = format!("{CHOICE}={}", cli.name);
    let mut removal = container_cli::engine_environment();
    removal.extend([&choice, "/bin/sh", "-c", REMOVE, "sh", &program, &name, &file].map(str::to_owned));
    let by_hand = format!(
        "{choice} {} delete cluster --name {name} --kubeconfig {}",
        process::quote(&kind),
        process::quote(&kubeconfig)
    );
    let containers = Containers { removal: start.scratch.undo(&removal)?, folder, by_hand };

    let mut create = Command::new(&kind);
    create
        .args(["create", "cluster", "--name", &name, "--kubeconfig"])
        .arg(&kubeconfig)
        .arg("--config")
        .arg(&config_file);
    let created = tokio::time::timeout(CREATE_LIMIT, process::run(create.env(CHOICE, cli.name))).await;
    let created = created.context(format!("kind did not create a cluster in {} s", CREATE_LIMIT.as_secs()))??;
    if !created.status.success() {
        return Err(Error::Environment(format!(
            "kind could not create a cluster from {} on {}: {}\nCheck that it is a node image for kind \
             {KIND_VERSION}, and any --kind-config; `--cluster local` needs neither",
            images.join(" and "),
            cli.name,
            shortened_error(&created.stderr)
        )));
    }

    let api = Api::on_loopback(&kubeconfig).await?;
    Api::wait(READY_LIMIT, "the kind cluster's nodes and controllers were not ready", || is_usable(&api)).await?;
    let version = api.version().await?;
    let simulator = Some(SimulatedNode::start(api.client(), Duties::Addresses).await?);
    let backend = Box::new(containers);
    let nodes = Nodes::Real;
    Ok(Cluster { api, kubeconfig, version, nodes, cleans_up: true, foreign: false, simulator, webhooks: None, backend })
}

/// kind returns once the API server answers, some seconds before a controller works or a pod can be placed.
async fn is_usable(api: &Api) -> Result<bool> {
    let takes_pods = |node: &Node| {
        let mut conditions = node.status.iter().flat_map(|status| status.conditions.iter().flatten());
        let mut taints = node.spec.iter().flat_map(|spec| spec.taints.iter().flatten());
        conditions.any(|condition| condition.type_ == "Ready" && condition.status == "True")
            && !taints.any(|taint| taint.key == "node.kubernetes.io/not-ready")
    };
    let nodes = kube::Api::all(api.client()).list(&ListParams::default()).await.context("cannot list the nodes")?.items;
    Ok(!nodes.is_empty() && nodes.iter().all(takes_pods) && super::existing::controllers_run(api).await?)
}

/// kind's error without its progress lines, and with a failed command and its output cut short.
fn shortened_error(stderr: &str) -> String {
    let error = stderr.split_once("ERROR: ").map_or(stderr, |(_, error)| error);
    let long_command = Regex::new(r#"command "(\S+ \S+) [^"]{200,}""#).expect("a valid pattern");
    let error = long_command.replace(error, r#"command "$1 …""#);
    let mut lines: Vec<&str> = error.lines().filter(|line| !line.trim().is_empty()).collect();
    if lines.len() > 16 {
        lines.splice(2..lines.len() - 12, ["…"]);
    }
    lines.join("\n")
}

impl Backend for Containers {
    fn keep(self: Box<Self>, _: &Path) -> Option<String> {
        self.removal.cancel();
        let _ = self.folder.keep();
        Some(self.by_hand)
    }
}
