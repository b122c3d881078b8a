//! Where the API server's own connections go: those to webhooks, to APIServices, to kubelets and to pods.
//!
//! All of them go to one Unix socket, as `CONNECT host:port`. The server neither resolves the name nor dials the
//! address. [`crate::webhook`] listens there, and the call fails unless it is for that.

use serde_json::json;

/// The socket, from the folder of the cluster's files.
pub const SOCKET: &str = "egress/egress.sock";
/// The folder of the socket, which holds nothing else.
pub const FOLDER: &str = "egress";
pub const CONFIG_FILE: &str = "egress.json";
/// How Kubernetes before 1.20 refuses [`Dialect::Current`].
pub const OLD_SERVER: &str = "unrecognized service name";

/// Kubernetes 1.20 renamed one kind of traffic. A server refuses the name that it does not know.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    Current,
    Before1_20,
}

/// The text of [`CONFIG_FILE`], for a server that has its files in `folder`.
pub fn config(folder: &str, dialect: Dialect) -> String {
    let to_urls = if dialect == Dialect::Current { "controlplane" } else { "master" };
    let connection =
        json!({"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": format!("{folder}/{SOCKET}")}}});
    let selections = ["cluster", to_urls].map(|name| json!({"name": name, "connection": connection}));
    json!({"apiVersion": "apiserver.k8s.io/v1beta1", "kind": "EgressSelectorConfiguration", "egressSelections": selections})
        .to_string()
}
