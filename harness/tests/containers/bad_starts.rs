//! A cluster that cannot start is an `error` with a cause, and leaves nothing.

use rstest::rstest;

use crate::{
    podman::{assert_nothing_is_left, start_afresh},
    support::{CONFIG_MAP, Project},
};

/// kind makes this node's volume, and then podman refuses the node.
const MISSING_MOUNT: &str = "kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
  - role: control-plane
    extraMounts: [{hostPath: /no/such/folder, containerPath: /mnt}]
";

#[rstest]
#[case::no_node_image("kind --node-image localhost/absent:1", "lacks the image localhost/absent:1")]
#[case::node_is_refused("kind --kind-config kind.yaml", "/no/such/folder")]
#[case::no_server_image("container --apiserver-image localhost/absent:1", "name another with --apiserver-image")]
#[case::image_lacks_the_server("container --apiserver-image localhost/tfconform/etcd:debian", "kube-apiserver")]
#[ignore = "needs podman: cargo xtask test-containers"]
fn a_failed_start_blames_no_provider(#[case] cluster: &str, #[case] cause: &str) {
    start_afresh();
    let project = Project::new();
    project.scenario("a", &format!("{CONFIG_MAP}steps: [apply]"));
    project.write("kind.yaml", MISSING_MOUNT);
    project.tfconform(&format!("run --cluster {cluster}")).exits(3).says(cause);
    assert_nothing_is_left();
}

#[test]
#[ignore = "needs podman: cargo xtask test-containers"]
fn an_image_of_another_release_is_refused() {
    start_afresh();
    let project = Project::new();
    project.scenario("a", &format!("{CONFIG_MAP}steps: [apply]"));
    let run = "run --cluster container --kubernetes 1.31 --apiserver-image localhost/tfconform/kubernetes:v1.34";
    project.tfconform(run).says("--kubernetes asks for 1.31").says("runs 1.34.3").exits(2);
    assert_nothing_is_left();
}

#[test]
#[ignore = "needs podman: cargo xtask test-containers"]
fn doctor_finds_the_engine() {
    start_afresh();
    let project = Project::new();
    project.tfconform("doctor --cluster kind").exits(0).says("on podman");
    project.tfconform("doctor --cluster container").exits(0).says("on Podman Engine");
}
