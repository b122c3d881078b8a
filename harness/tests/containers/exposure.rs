//! Who can reach a cluster.

use std::process::Command;

use serde_json::Value;

use crate::{
    decoys::calls_to,
    kept::Kept,
    podman::{assert_nothing_is_left, podman, running, start_afresh},
    support::{Finished, Project},
};

/// The one port that is published is on loopback, and wants credentials.
pub fn assert_is_private(kept: &Kept) {
    let containers: Vec<Value> = serde_json::from_str(&podman("ps --format json")).unwrap();
    let ports = containers.iter().filter_map(|container| container["Ports"].as_array()).flatten();
    let ports: Vec<&Value> = ports.collect();
    assert!(!ports.is_empty());
    for port in &ports {
        assert_eq!((&port["host_ip"], &port["container_port"]), (&"127.0.0.1".into(), &6443.into()));
    }
    let stranger = format!("--kubeconfig /dev/null --server https://127.0.0.1:{} --token wrong", ports[0]["host_port"]);
    kept.try_kubectl(&format!("{stranger} --insecure-skip-tls-verify get --raw /api/v1/secrets"))
        .exits(1)
        .says("Unauthorized");
}

#[test]
#[ignore = "needs podman: cargo xtask test-containers"]
fn a_container_cluster_is_private_down_to_etcd() {
    start_afresh();
    let kept = Kept::start("container");
    assert_is_private(&kept);

    // Even from inside the containers' network, etcd answers only to its certificate.
    let names = running();
    let etcd = names.lines().find(|name| name.ends_with("-etcd")).unwrap();
    let root = format!("/proc/{}", podman(&format!("inspect --format {{{{.State.Pid}}}} {etcd}")));
    let ask = |credentials: &[String]| {
        let mut command = Command::new("nsenter");
        command.arg(format!("--net={root}/ns/net")).args([
            "curl",
            "-sSk",
            "--noproxy",
            "*",
            "https://127.0.0.1:2379/version",
        ]);
        Finished::of(command.args(credentials))
    };
    let file = |name: &str| format!("{root}/root/tfconform/etcd.{name}");
    ask(&["--cert".into(), file("crt"), "--key".into(), file("key")]).exits(0).says("etcdserver");
    assert_ne!(ask(&[]).code, Some(0));

    kept.remove();
    assert_nothing_is_left();
}

#[test]
#[ignore = "needs podman: cargo xtask test-containers"]
fn the_api_server_of_a_container_cluster_dials_nothing() {
    start_afresh();
    let project = Project::new();
    // This is etcd's port in the containers' network. A call that got there would fail with another error.
    project.scenario("calls", &calls_to(2379));
    project.run("--cluster container").1.is("calls", "pass");
}
