//! The clusters other than `local`, as far as they can be tested with no container engine.

use std::{net::TcpListener, process::Command};

use nix::sys::signal::Signal;
use rstest::rstest;
use serde_json::{Value, json};

use self::kept::{Kept, Running, WAIT_FOR_EVER};
use crate::support::{CONFIG_MAP, Finished, Project};

#[path = "../containers/kept.rs"]
#[expect(dead_code, reason = "a local cluster needs no removing")]
mod kept;

const WIDGETS: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
";

/// With a CRD and a cluster-scoped object, neither of which goes with the run's namespace.
fn sprawling(steps: &str) -> String {
    let role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'r-${var.namespace}'}}";
    format!("crds: [widgets.yaml]\n{CONFIG_MAP}  role: {role}\n{steps}")
}

fn project() -> Project {
    let project = Project::new();
    project.write("crds/widgets.yaml", WIDGETS);
    project.scenario("plain", &format!("{CONFIG_MAP}steps: [apply]"));
    project
}

/// A kubeconfig whose current context, `mine`, has this cluster and user.
fn kubeconfig(cluster: &Value, user: &Value) -> String {
    let config = json!({
        "clusters": [{"name": "c", "cluster": cluster}],
        "users": [{"name": "u", "user": user}],
        "contexts": [{"name": "mine", "context": {"cluster": "c", "user": "u"}}],
        "current-context": "mine",
    });
    config.to_string()
}

#[rstest]
#[case("--cluster existing", "needs both --kubeconfig FILE and --context NAME")]
#[case("--cluster existing --kubeconfig config", "the current context is never used")]
#[case("--cluster existing --context mine", "needs both")]
#[case("--cluster existing --kubeconfig config --context yours", "has no context \"yours\"; it has: mine")]
#[case("--cluster existing --kubeconfig absent --context mine", "cannot read the kubeconfig absent")]
#[case("--kubeconfig config --context mine", "choose --cluster existing")]
#[case("--cluster container --node-image x", "choose --cluster kind")]
#[case("--cluster kind --kind-config config", "config is not a kind configuration")]
fn flags_that_name_no_cluster_are_refused_before_any_is_touched(#[case] flags: &str, #[case] message: &str) {
    let (project, server) = (project(), TcpListener::bind("127.0.0.1:0").unwrap());
    let cluster = json!({"server": format!("http://{}", server.local_addr().unwrap())});
    let config = project.write("config", kubeconfig(&cluster, &json!({})));
    Finished::of(project.command(&format!("run {flags}")).env("KUBECONFIG", config)).exits(2).says(message);
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err(), "the cluster was contacted");
}

#[test]
fn a_cluster_that_hangs_up_is_an_error() {
    let (project, server) = (project(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("https://{}", server.local_addr().unwrap());
    std::thread::spawn(move || server.incoming().for_each(drop));
    project.write("config", kubeconfig(&json!({"server": url}), &json!({})));
    let finished = project.tfconform("run --cluster existing --kubeconfig config --context mine");
    finished.exits(3).says(&url).says("name another --context");
}

/// As on a machine whose only engine, if any, is in the project's `bin`.
fn without_an_engine(project: &Project, arguments: &str) -> Command {
    let mut command = project.command(arguments);
    command
        .env("PATH", project.path("bin"))
        .env("DOCKER_HOST", format!("unix://{}", project.path("none.sock").display()));
    command.env_remove("KIND_EXPERIMENTAL_PROVIDER");
    command
}

#[test]
fn no_container_engine_is_an_error_with_a_way_out() {
    let project = project();
    let run = |cluster: &str| Finished::of(&mut without_an_engine(&project, &format!("run --cluster {cluster}")));
    run("kind").exits(3).says("docker is not installed, and podman is not installed").says("use --cluster local");
    run("container").exits(3).says("no container engine answers at").says("none.sock").says("Start Docker");

    project.script("bin/docker", "echo 'Is the docker daemon running?' >&2; exit 1");
    run("kind").exits(3).says("docker is not running").says("Is the docker daemon running?");
}

#[test]
fn doctor_says_what_runs_and_how_to_mend_the_rest() {
    let project = Project::new();
    let doctor = |flags: &str, variable: &str, value: &str| {
        Finished::of(without_an_engine(&project, &format!("doctor {flags}")).env(variable, project.path(value)))
    };
    let finished = doctor("", "TFCONFORM_CACHE", "cache");
    finished
        .exits(0)
        .says("packages: 0")
        .says("ok  --cluster local")
        .says("no  --cluster kind")
        .says("Install and start one");
    doctor("--cluster container", "TFCONFORM_CACHE", "cache").exits(3).says("no  --cluster container");
    doctor("", "KUBEBUILDER_ASSETS", "cache").exits(3).says("holds no etcd");
    project.write("file", "");
    doctor("", "TFCONFORM_CACHE", "file/cache").exits(3).says("no  cache");
}

#[test]
fn an_existing_cluster_holds_what_it_held_after_a_pass_a_failure_and_ctrl_c() {
    let (project, kept) = (project(), Kept::start("local"));
    let before = kept.inventory();
    // A forgotten object is out of the final destroy's reach.
    project.scenario("ends/well", &sprawling("steps: [apply, {forget: role}]"));
    project.scenario("ends/badly", &sprawling("steps: [{create: role}, {apply: {expect: delete}}]"));
    let (_, results) = project.run(&format!("ends/ {}", kept.flags()));
    assert_eq!(results.is("ends/well", "pass")["kubernetes"], "1.34.3");
    assert_eq!(results.of("ends/badly")["verdict"], "fail");
    assert_eq!(kept.inventory(), before);

    project.scenario("waits", &sprawling(WAIT_FOR_EVER));
    let labelled =
        || kept.kubectl("get crds,namespaces --selector app.kubernetes.io/managed-by=tfconform --output name");
    let run = Running::until(&project, &format!("waits {}", kept.flags()), || {
        kept.kubectl("get clusterroles --output name").contains("/r-")
    });
    assert!(labelled().contains("widgets.example.com") && labelled().contains("namespace/"), "{}", labelled());
    assert_eq!(run.stop(Signal::SIGINT), Some(130));
    assert_eq!(kept.inventory(), before);
}

#[test]
fn what_the_harness_did_not_create_is_refused_by_name() {
    let (project, kept) = (project(), Kept::start("local"));
    kept.kubectl(&format!("create --filename {}", project.path("crds/widgets.yaml").display()));
    kept.kubectl("wait --for condition=Established crd/widgets.example.com");
    kept.kubectl("create configmap precious --from-literal colour=red");
    let before = kept.inventory();

    project.write("crds/widgets.yaml", WIDGETS.replace("{type: object}", "{type: object, description: changed}"));
    project.scenario("foreign/crd", &sprawling("steps: [apply]"));
    let precious = CONFIG_MAP.replace("{name: settings}", "{name: precious, namespace: default}");
    let attempts = [
        ("delete", "[{delete: settings}]"),
        ("patch", "[{patch: {object: settings, merge: {data: {colour: blue}}}}]"),
        ("apply", "[{import: settings}, apply]"),
        ("destroy", "[{import: settings}]"),
        ("create", "[apply]"),
    ];
    for (id, steps) in attempts {
        project.scenario(&format!("foreign/{id}"), &format!("{precious}steps: {steps}"));
    }
    let (finished, results) = project.run(&format!("foreign/ {}", kept.flags()));
    finished.exits(3);
    for (id, name) in attempts.map(|(id, _)| (id, "precious")).into_iter().chain([("crd", "widgets.example.com")]) {
        let message = results.is(&format!("foreign/{id}"), "error")["message"].as_str().unwrap();
        assert!(message.contains(name), "{id}: {message}");
    }
    assert_eq!(kept.inventory(), before);
}

#[test]
fn credentials_may_come_from_a_plugin_and_must_allow_namespaces() {
    let (project, kept) = (project(), Kept::start("local"));
    let original: Value = serde_json::from_str(&kept.kubectl("config view --raw --output json")).unwrap();
    let run = |user: Value| {
        project.write("kube/config", kubeconfig(&original["clusters"][0]["cluster"], &user));
        project.tfconform("run --cluster existing --kubeconfig kube/config --context mine")
    };
    let version = "client.authentication.k8s.io/v1";
    let answer = json!({"apiVersion": version, "kind": "ExecCredential", "status": original["users"][0]["user"]});
    project.script("kube/login", &format!("echo '{answer}'"));
    run(json!({"exec": {"apiVersion": version, "command": "./login", "interactiveMode": "Never"}})).exits(0);

    run(json!({"token": "wrong"})).exits(3).says("does not accept the credentials");
    kept.kubectl("create serviceaccount guest");
    run(json!({"token": kept.kubectl("create token guest")})).exits(3).says("may not create namespaces");

    // With these rights the run begins, and the provider is the first to be refused.
    kept.kubectl("create clusterrole spaces --verb get,create,delete --resource namespaces");
    kept.kubectl("create clusterrole reader --verb get,list --resource '*.*'");
    for role in ["spaces", "reader"] {
        kept.kubectl(&format!("create clusterrolebinding {role} --clusterrole {role} --serviceaccount default:guest"));
    }
    run(json!({"token": kept.kubectl("create token guest")})).exits(3).says("the cluster's own rules refused");
}

#[test]
fn kubebuilder_assets_supplies_the_local_cluster() {
    let project = project();
    std::fs::create_dir(project.path("assets")).unwrap();
    for (package, program) in [("etcd@3.4.16", "etcd"), ("kubernetes-server@1.31.4", "kube-apiserver")] {
        let binary = project.package(package).join("bin").join(program);
        std::os::unix::fs::symlink(binary, project.path("assets").join(program)).unwrap();
    }
    let (_, results) = project.run_with("", |command| {
        command.env("KUBEBUILDER_ASSETS", "assets");
    });
    assert_eq!(results.is("plain", "pass")["kubernetes"], "1.31.4");
}

#[test]
fn the_fresh_create_makes_no_second_job_or_volume() {
    let (project, kept) = (Project::new(), Kept::start("local"));
    let hcl = r#"hcl: |
  resource "kubernetes_job_v1" "migrate" {
    metadata {
      name      = "migrate"
      namespace = var.namespace
    }
    wait_for_completion = false
    spec {
      template {
        metadata {}
        spec {
          container {
            name  = "main"
            image = "example.invalid/migrate"
          }
        }
      }
    }
  }
  resource "kubernetes_manifest" "disk" {
    manifest = {
      apiVersion = "v1"
      kind       = "PersistentVolume"
      metadata   = { name = var.namespace }
      spec = {
        accessModes                   = ["ReadWriteOnce"]
        capacity                      = { storage = "1Gi" }
        persistentVolumeReclaimPolicy = "Delete"
        csi                           = { driver = "disks.example.com", volumeHandle = "precious" }
      }
    }
  }
"#;
    let change = "{kubernetes_job_v1.migrate: [{op: add, path: /metadata/labels, value: {tier: back}}]}";
    project.scenario("acts", &format!("{hcl}steps: [apply, {{edit: {change}}}, apply]"));
    let (_, results) = project.run(&kept.flags());
    assert_eq!(results.is("acts", "pass")["notes"], Value::Null);

    let metrics = kept.kubectl("get --raw /metrics");
    for resource in ["jobs", "persistentvolumes"] {
        let creates = |dry_run: &str| -> u32 {
            let start = format!(r#"apiserver_request_total{{code="201",component="apiserver",dry_run="{dry_run}","#);
            let lines = metrics.lines().filter(|line| line.starts_with(&start));
            let own = lines.filter(|line| line.contains(&format!(r#",resource="{resource}","#)));
            own.map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap()).sum()
        };
        assert_eq!((creates(""), creates("All") > 0), (1, true), "{resource}");
    }
}
