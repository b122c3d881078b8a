//! The `existing` cluster: the user's own, and only ever the one that they name.

use std::{path::Path, time::Duration};

use k8s_openapi::api::core::v1::Node;
use kube::config::{KubeConfigOptions, Kubeconfig};
use serde_json::json;
use tempfile::TempDir;
use tfconform_base::{Context, Error, Result, scratch, version::Version};
use tfconform_format::object::{Location, Refusal};

use super::{Api, Cluster, Nodes, Options, Start, ask, container_cli::is_loopback, handle::Backend};
use crate::node;

const ANSWER_LIMIT: Duration = Duration::from_secs(15);

/// Nothing keeps the cluster running. This only holds our copy of its kubeconfig.
struct Borrowed(TempDir);

pub async fn start(start: &Start<'_>) -> Result<Cluster> {
    let file = chosen(start.options)?;
    let context = file.current_context.clone().unwrap_or_default();
    let folder = start.scratch.folder("cluster-")?;
    let kubeconfig = folder.path().join("kubeconfig");
    scratch::write(&kubeconfig, serde_yaml::to_string(&file).context("cannot copy the kubeconfig")?)?;

    let names_a_proxy =
        file.clusters.iter().flat_map(|named| &named.cluster).any(|cluster| cluster.proxy_url.is_some());
    let config = kube::Config::from_custom_kubeconfig(file, &KubeConfigOptions::default()).await;
    let mut config = config.usage(format!("cannot use the context {context}"))?;
    // As in kubectl, the environment's proxy is not for this machine.
    if is_loopback(&config.cluster_url) && !names_a_proxy {
        config.proxy_url = None;
    }
    let url = config.cluster_url.clone();
    let unusable = |why: Error| {
        Error::Environment(format!(
            "the cluster of the context {context}, at {url}, cannot be used: {why}. Mend that, or name another --context"
        ))
    };
    // This runs any exec plugin, which may wait for a person to log in.
    let api = tokio::task::spawn_blocking(|| Api::new(config)).await.context("the login broke");
    let api = api.flatten().map_err(unusable)?;
    let facts = tokio::time::timeout(ANSWER_LIMIT, examine(&api)).await;
    let (version, nodes) = facts.context("it did not answer").flatten().map_err(unusable)?;
    let (cleans_up, backend) = (nodes != Nodes::None, Box::new(Borrowed(folder)));
    Ok(Cluster { api, kubeconfig, version, nodes, cleans_up, foreign: true, simulator: None, webhooks: None, backend })
}

/// The user's kubeconfig, cut down to the context that they named, which is its current one.
pub fn chosen(options: &Options) -> Result<Kubeconfig> {
    let (Some(path), Some(name)) = (&options.kubeconfig, &options.context) else {
        return Err(Error::Usage(
            "--cluster existing needs both --kubeconfig FILE and --context NAME; the current context is never used"
                .into(),
        ));
    };
    // The paths in the file are read relative to it, and must hold from our copy too.
    let unreadable = format!("cannot read the kubeconfig {}", path.display());
    let mut file = Kubeconfig::read_from(std::path::absolute(path).usage(&unreadable)?).usage(&unreadable)?;
    let Some(context) = file.contexts.iter().find(|context| context.name == *name).cloned() else {
        let names: Vec<&str> = file.contexts.iter().map(|context| context.name.as_str()).collect();
        let others = if names.is_empty() { "it has none".into() } else { format!("it has: {}", names.join(", ")) };
        return Err(Error::Usage(format!("{} has no context \"{name}\"; {others}", path.display())));
    };
    let parts = context.context.clone().unwrap_or_default();
    file.clusters.retain(|cluster| cluster.name == parts.cluster);
    file.auth_infos.retain(|user| Some(&user.name) == parts.user.as_ref());
    Ok(Kubeconfig { current_context: Some(name.clone()), contexts: vec![context], ..file })
}

/// The cluster's version and its nodes, once it is sure that a run can begin and be undone.
async fn examine(api: &Api) -> Result<(Version, Nodes)> {
    let reviews = Location::cluster_scoped("authorization.k8s.io", "selfsubjectaccessreviews", "");
    for verb in ["create", "delete"] {
        let review = json!({"spec": {"resourceAttributes": {"verb": verb, "resource": "namespaces"}}});
        let why = match api.create(&reviews, &review, "tfconform").await? {
            Ok(answer) if answer["status"]["allowed"] == true => continue,
            Ok(_) => format!("its user may not {verb} namespaces, and each run has one of its own"),
            Err(Refusal { code: 401 | 403, message, .. }) => format!("it does not accept the credentials ({message})"),
            Err(refusal) => format!("it does not answer as Kubernetes does (HTTP {})", refusal.code),
        };
        return Err(Error::Environment(why));
    }
    // Only a cluster that `--keep` has left has this node. The user may have no right to ask.
    let is_simulated = ask("GET of a node", kube::Api::<Node>::all(api.client()).get(node::NAME)).await?.is_ok();
    let nodes = match controllers_run(api).await? {
        true if is_simulated => Nodes::Simulated,
        true => Nodes::Real,
        false => Nodes::None,
    };
    Ok((api.version().await?, nodes))
}

/// Controllers put these two into every namespace. The account alone is no proof: people make it by hand.
pub(super) async fn controllers_run(api: &Api) -> Result<bool> {
    for object in ["serviceaccounts/default", "configmaps/kube-root-ca.crt"] {
        if api.read(&format!("/api/v1/namespaces/default/{object}")).await?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Backend for Borrowed {
    fn keep(self: Box<Self>, _: &Path) -> Option<String> {
        let _ = self.0.keep();
        None
    }

    /// It may be a `local` cluster that was kept.
    fn may_see_our_files(&self) -> bool {
        true
    }
}
