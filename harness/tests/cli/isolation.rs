//! Nothing of the user's reaches a run, nothing of a run is open to others, and no secret reaches a report.

use std::{
    fs,
    io::ErrorKind,
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
};

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::support::{CONFIG_MAP, Finished, Project, waits_in_apply};

#[test]
fn the_users_environment_reaches_nothing() {
    let project = Project::new();
    project.scenario("applies", &format!("{CONFIG_MAP}steps: [apply]"));
    let cache = project.warm_cache();
    let decoy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", decoy.local_addr().unwrap());
    let kubeconfig = project.write(
        "home/.kube/config",
        format!("apiVersion: v1\nkind: Config\ncurrent-context: d\nclusters: [{{name: d, cluster: {{server: '{address}'}}}}]\ncontexts: [{{name: d, context: {{cluster: d}}}}]"),
    );
    project.write("home/.terraformrc", "this is not HCL");
    project.write("home/.tofurc", "this is not HCL");
    let (finished, results) = project.run_with("", |command| {
        let addresses = [
            "KUBE_HOST",
            "KUBE_PROXY_URL",
            "HTTP_PROXY",
            "HTTPS_PROXY",
            "ALL_PROXY",
            "http_proxy",
            "https_proxy",
            "TFCONFORM_CHANNEL",
        ];
        command.envs(addresses.map(|name| (name, &address))).env_remove("NO_PROXY").env_remove("no_proxy");
        command.envs(["KUBECONFIG", "KUBE_CONFIG_PATH", "KUBE_CONFIG_PATHS"].map(|name| (name, &kubeconfig)));
        command.env("HOME", project.path("home")).env("TFCONFORM_CACHE", &cache);
        command.env("TF_CLI_ARGS", "-no-such-flag").env("TF_WORKSPACE", "other").env("TF_VAR_namespace", "default");
    });
    finished.exits(0);
    results.is("applies", "pass");
    decoy.set_nonblocking(true).unwrap();
    assert_eq!(decoy.accept().unwrap_err().kind(), ErrorKind::WouldBlock, "the decoy got a connection");
}

#[test]
fn every_listener_is_on_loopback_and_wants_credentials() {
    let project = Project::new();
    project.scenario("waits", &waits_in_apply(&project));
    let mut harness = project.command("run").stdout(Stdio::null()).spawn().unwrap();
    project.until("the apply has begun", || project.path("applying").exists());

    let descriptors = project
        .processes()
        .into_iter()
        .flat_map(|(id, _)| fs::read_dir(format!("/proc/{id}/fd")).into_iter().flatten().flatten());
    let sockets: Vec<String> =
        descriptors.filter_map(|entry| Some(fs::read_link(entry.path()).ok()?.display().to_string())).collect();
    let tables =
        ["tcp", "tcp6"].map(|name| fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default()).concat();
    let rows = tables.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    let listeners: Vec<_> = rows
        .filter(|row| row[3] == "0A" && sockets.contains(&format!("socket:[{}]", row[9])))
        .map(|row| row[1])
        .collect();
    assert_eq!(listeners.len(), 2, "the API server and the recorder, and etcd only on a socket: {listeners:?}");
    let kubectl = project.package("kubernetes-client@1.34.3").join("bin/kubectl");
    for listener in listeners {
        let port = u16::from_str_radix(listener.strip_prefix("0100007F:").expect("loopback"), 16).unwrap();
        let mut stranger = Command::new(&kubectl);
        stranger.env_clear().env("HOME", project.path("")).arg(format!("--server=https://127.0.0.1:{port}"));
        Finished::of(stranger.args(["--insecure-skip-tls-verify", "--token=wrong", "get", "--raw=/version"]))
            .exits(1)
            .says("must be logged in");
    }

    let files: Vec<_> = walkdir::WalkDir::new(project.temporary()).min_depth(1).into_iter().flatten().collect();
    let is_private = |file: &&walkdir::DirEntry| {
        file.depth() == 1
            || ["kubeconfig", ".key", "tokens.csv"].iter().any(|end| file.path().to_string_lossy().ends_with(end))
    };
    let modes: Vec<u32> =
        files.iter().filter(is_private).map(|file| file.metadata().unwrap().permissions().mode() & 0o077).collect();
    assert_eq!(modes, [0; 7]);
    harness.kill().unwrap();
    harness.wait().unwrap();
}

#[test]
fn no_secret_reaches_a_report_even_when_an_error_quotes_it() {
    let project = Project::new();
    let secret = |data: &str| {
        format!("manifests:\n  login: {{apiVersion: v1, kind: Secret, metadata: {{name: login}}, {data}}}\n")
    };
    project.scenario("quoted", &format!("{}steps: [apply]", secret("stringData: {word: first-hush}")));
    let encoded = BASE64_STANDARD.encode("second-hush");
    project.scenario(
        "asserted",
        &format!(
            "{}steps: [apply, {{assert: {{object: login, has: {{data: {{word: third-hush}}}}}}}}]",
            secret(&format!("data: {{word: {encoded}}}"))
        ),
    );
    project.scenario(
        "typed",
        "hcl: |
  resource \"kubernetes_secret_v1\" \"login\" {
    metadata {
      name      = \"login\"
      namespace = var.namespace
    }
    data = { word = join(\"-\", [\"fourth\", \"hush\"]) }
  }
steps: [apply, {assert: {state: kubernetes_secret_v1.login, has: {data: {word: fifth-hush}}}}]",
    );
    let (finished, results) = project.run("--junit r.xml --markdown r.md --html r.html");
    assert!(results.is("quoted", "fail 1 succeeds")["message"].as_str().unwrap().contains("<secret>"));
    results.is("asserted", "fail 2 expectation");
    results.is("typed", "fail 2 expectation");
    let everything =
        finished.text + &["report.json", "r.xml", "r.md", "r.html"].map(|file| project.read(file)).concat();
    for value in ["first", "second", "third", "fourth", "fifth"].map(|word| format!("{word}-hush")) {
        assert!(
            !everything.contains(&value) && !everything.contains(&BASE64_STANDARD.encode(&value)),
            "{value} is in:\n{everything}"
        );
    }
}
