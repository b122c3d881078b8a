//! However a run ends, its containers and volumes go.

use nix::sys::signal::Signal;
use rstest::rstest;

use crate::{
    kept::{Running, WAIT_FOR_EVER},
    podman::{assert_nothing_is_left, running, start_afresh},
    support::{CONFIG_MAP, Project},
};

/// A run whose cluster is half-way up: it has a container whose name ends in `part`.
fn half_started(project: &Project, cluster: &str, part: &str) -> Running {
    start_afresh();
    project.scenario("wait", &format!("{CONFIG_MAP}{WAIT_FOR_EVER}"));
    Running::until(project, &format!("--cluster {cluster}"), || running().contains(part))
}

#[rstest]
#[case::kind("kind", "-control-plane")]
#[case::container("container", "-etcd")]
#[case::whole_container("container", "-kube-controller-manager")]
#[ignore = "needs podman: cargo xtask test-containers"]
fn after_ctrl_c(#[case] cluster: &str, #[case] part: &str) {
    let project = Project::new();
    assert_eq!(half_started(&project, cluster, part).stop(Signal::SIGINT), Some(130));
    assert_nothing_is_left();
    assert_eq!(project.temporary().read_dir().unwrap().count(), 0);
}

#[rstest]
#[case::kind("kind", "-control-plane")]
#[case::container("container", "-kube-controller-manager")]
#[ignore = "needs podman: cargo xtask test-containers"]
fn after_a_kill_the_next_run_does_it(#[case] cluster: &str, #[case] part: &str) {
    let project = Project::new();
    assert_eq!(half_started(&project, cluster, part).stop(Signal::SIGKILL), None);
    assert!(running().contains(part));

    project.scenario("next", &format!("{CONFIG_MAP}steps: [{{create: settings}}]"));
    project.tfconform("run next").exits(0);
    assert_nothing_is_left();
    assert_eq!(project.temporary().read_dir().unwrap().count(), 0);
}

#[rstest]
#[ignore = "needs podman: cargo xtask test-containers"]
fn after_a_failure_and_without_a_look_at_the_users_kubeconfig(#[values("kind", "container")] cluster: &str) {
    start_afresh();
    let project = Project::new();
    project.scenario("a", &format!("{CONFIG_MAP}steps: [{{apply: {{expect: delete}}}}]"));
    // Whatever read this would stop at it.
    let users = project.write(".kube/config", "not: [a kubeconfig");
    let cache = project.package("etcd@3.4.16").ancestors().nth(3).unwrap().to_owned();
    let (finished, results) = project.run_with(&format!("--cluster {cluster}"), |command| {
        command.env("HOME", project.path("")).env("KUBECONFIG", &users).env("TFCONFORM_CACHE", cache);
    });
    finished.exits(1);
    results.is("a", "fail 1 expectation");
    assert_eq!(project.read(".kube/config"), "not: [a kubeconfig");
    assert_eq!(project.path(".kube").read_dir().unwrap().count(), 1);
    assert_nothing_is_left();
}
