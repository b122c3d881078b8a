//! What `local` and `container` have in common: the programs' flags, and the cluster's first objects.

use k8s_openapi::api::rbac::v1::ClusterRole;
use kube::api::PostParams;
use tfconform_base::{Context, Result, version::Version};

use super::{Api, Setup, egress};
use crate::node::{Duties, SimulatedNode};

/// For a lone etcd whose data need not survive. The flags suit etcd 3.4 and later.
pub fn etcd(data: &str, client_url: &str, peer_url: &str) -> Vec<String> {
    vec![
        format!("--data-dir={data}"),
        format!("--listen-client-urls={client_url}"),
        format!("--advertise-client-urls={client_url}"),
        format!("--listen-peer-urls={peer_url}"),
        format!("--initial-advertise-peer-urls={peer_url}"),
        format!("--initial-cluster=default={peer_url}"),
        "--unsafe-no-fsync".into(),
        "--heartbeat-interval=20".into(),
        "--election-timeout=100".into(),
    ]
}

/// `folder` has the files of [`super::credentials`] and of [`egress`].
pub fn api_server(folder: &str, setup: Setup) -> Vec<String> {
    let files = [
        ("tls-cert-file", "serving.crt"),
        ("tls-private-key-file", "serving.key"),
        ("service-account-signing-key-file", "signing.key"),
        ("service-account-key-file", "signing.pub"),
        ("token-auth-file", "tokens.csv"),
        ("egress-selector-config-file", egress::CONFIG_FILE),
    ];
    let plain = [
        "--anonymous-auth=false",
        "--authorization-mode=RBAC",
        "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--allow-privileged=true",
        // The reconciler refuses a loopback address.
        "--endpoint-reconciler-type=none",
        "--advertise-address=127.0.0.1",
        "--enable-priority-and-fairness=false",
        "--profiling=false",
    ];
    let turned_off = [
        // It would refuse every Pod, since no controller makes the `default` account.
        (!setup.has_controllers, "ServiceAccount"),
        (!setup.calls_webhooks, "MutatingAdmissionWebhook"),
        // The harness's own webhook is of the other type, so only a module's could be called, and it has no server.
        (setup.is_for_module, "ValidatingAdmissionWebhook"),
    ];
    let turned_off =
        turned_off.iter().filter(|(is_off, _)| *is_off).map(|(_, it)| format!("--disable-admission-plugins={it}"));
    with_files(folder, &files, &plain).chain(turned_off).collect()
}

pub fn controller_manager(folder: &str, setup: Setup, version: &Version) -> Vec<String> {
    let mut flags = component(folder, version);
    if !setup.has_controllers {
        // These only clear Kubernetes' own finalizers, and empty deleted namespaces.
        flags.push("--controllers=garbagecollector,namespace,pvc-protection,pv-protection".into());
        return flags;
    }
    let files = [
        ("service-account-private-key-file", "signing.key"),
        ("root-ca-file", "serving.crt"),
        ("cluster-signing-cert-file", "authority.crt"),
        ("cluster-signing-key-file", "authority.key"),
        ("flex-volume-plugin-dir", "plugins"),
    ];
    let plain = [
        // The simulated node sends no heartbeat, and has no disk to attach a volume to.
        "--controllers=*,-nodelifecycle,-attachdetach",
        // Each controller then has only its own rights, which `keep_volume_plugins_idle` relies on.
        "--use-service-account-credentials",
        "--pvclaimbinder-sync-period=1s",
    ];
    flags.extend(with_files(folder, &files, &plain));
    flags
}

/// The flags of the scheduler, which the controller manager has too. Neither opens a port.
pub fn component(folder: &str, version: &Version) -> Vec<String> {
    let plain = ["--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500"];
    let old_port = (*version < Version::new(1, 23, 0)).then(|| "--port=0".to_owned());
    with_files(folder, &[("kubeconfig", "kubeconfig")], &plain).chain(old_port).collect()
}

fn with_files(folder: &str, files: &[(&str, &str)], plain: &[&str]) -> impl Iterator<Item = String> {
    let files = files.iter().map(move |(flag, file)| format!("--{flag}={folder}/{file}"));
    files.chain(plain.iter().map(|flag| (*flag).to_owned()))
}

/// The part of a program's log that says why it ended. Old releases print all their flags after that.
pub fn last_words(log: &str) -> String {
    let lines: Vec<&str> = log.trim_end().lines().collect();
    match lines.iter().find(|line| line.starts_with("Error: ")) {
        Some(line) if line.contains("unknown flag") => {
            format!("{line}\nThe oldest Kubernetes that can be started is 1.18.")
        }
        Some(line) => (*line).to_owned(),
        None => lines[lines.len().saturating_sub(3)..].join("\n"),
    }
}

/// To be called when the API server is ready, and before the controller manager starts.
pub async fn add_node(api: &Api, setup: Setup) -> Result<Option<SimulatedNode>> {
    if !setup.has_controllers {
        return Ok(None);
    }
    keep_volume_plugins_idle(api).await.context("cannot limit the rights of the volume controller")?;
    let duties = if setup.is_for_module { Duties::Lenient } else { Duties::LikeKind };
    SimulatedNode::start(api.client(), duties).await.map(Some)
}

/// The controller manager has volume plugins that act on this machine: one deletes the folder of a released `hostPath`
/// volume, and others call the server that a StorageClass names. The controller gets the volume by name before it calls
/// any plugin, and gives up if it may not. Binding needs only lists and watches.
async fn keep_volume_plugins_idle(api: &Api) -> kube::Result<()> {
    let (roles, name) = (kube::Api::<ClusterRole>::all(api.client()), "system:controller:persistent-volume-binder");
    let mut role = roles.get(name).await?;
    let rules = role.rules.iter_mut().flatten();
    for rule in rules.filter(|rule| rule.resources.iter().flatten().any(|resource| resource == "persistentvolumes")) {
        rule.verbs.retain(|verb| verb != "get");
    }
    roles.replace(name, &PostParams::default(), &role).await.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_servers_refusal_is_found_before_its_list_of_flags() {
        let log = "starting\nError: unrecognized service name \"controlplane\"\nUsage:\n--a\n--b\n--c\n";
        assert!(last_words(log).contains(egress::OLD_SERVER));
    }
}
