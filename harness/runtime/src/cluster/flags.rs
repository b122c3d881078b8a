//! The flags that `local` and `container` have in common. They suit etcd 3.4 and later.

/// For a lone etcd whose data need not survive.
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

/// For a controller manager that only clears Kubernetes' own finalizers and empties deleted namespaces.
pub fn clean_up_controllers(kubeconfig: &str) -> Vec<String> {
    vec![
        format!("--kubeconfig={kubeconfig}"),
        "--controllers=garbagecollector,namespace,pvc-protection,pv-protection".into(),
        "--leader-elect=false".into(),
        "--secure-port=0".into(),
        "--kube-api-qps=200".into(),
    ]
}
