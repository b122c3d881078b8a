//! `tfconform explore`, with the real provider, engine and API server.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    process::Stdio,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, REPOSITORY};

const CONFIG_MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: green}}\n";

/// The seed's first case on this manifest swaps the two rules after an import, so that each `uri` switches its `oneOf`.
fn istio(project: &Project) -> &'static str {
    for (from, to) in [("examples/manifests", "route.yaml"), ("crds/istio", "crd.yaml")] {
        project.write(to, fs::read(format!("{REPOSITORY}/{from}/virtualservice.yaml")).unwrap());
    }
    "explore route.yaml --crd crd.yaml --seed 1 --jobs 1 --out found --json explore.json"
}

#[test]
fn a_finding_is_shrunk_and_confirmed_and_runs_from_anywhere() {
    let project = Project::new();
    project.tfconform(&format!("{} --cases 1", istio(&project))).exits(1).says("1 finding");
    let report = project.json("explore.json");
    let [finding] = report["findings"].as_array().unwrap().as_slice() else { panic!("{report:#}") };
    assert_eq!((&finding["shrunk"], &finding["confirmed"]), (&json!(true), &json!(true)));
    let text = project.read(finding["file"].as_str().unwrap());
    assert!(text.contains("uri:") && !text.contains("hosts") && !text.contains("destination"), "{text}");

    // The creations are not counted. The finding has the user's own CRD.
    let paths = Vec::from_iter(report["cases"].as_array().unwrap().iter().map(|case| &case["path"]));
    assert_eq!(paths[1..], ["create", "typed-lists"]);
    let [crd] = &walk(&project.path("found/crds"))[..] else { panic!("one CRD") };
    let crd: Value = serde_yaml::from_str(&fs::read_to_string(crd.path()).unwrap()).unwrap();
    assert!(crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"].is_object());

    let elsewhere = Project::new();
    fs::rename(project.path("found"), elsewhere.path("moved")).unwrap();
    let (finished, results) = elsewhere.run("moved");
    finished.exits(1).says("must validate one and only one schema");
    assert_eq!((results.0.len(), &results.0[0]["step"]), (1, &finding["step"]));
}

#[test]
fn an_interrupt_keeps_the_findings_so_far() {
    let project = Project::new();
    let mut child = project.command(&format!("{} --cases 1", istio(&project))).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    assert!(output.by_ref().lines().any(|line| line.unwrap().contains(" fail ")));
    kill(Pid::from_raw(child.id().try_into().unwrap()), Signal::SIGINT).unwrap();
    let rest = std::io::read_to_string(output).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130), "{rest}");

    let report = project.json("explore.json");
    assert_eq!((&report["interrupted"], &report["findings"][0]["confirmed"]), (&json!(true), &json!(false)));
    assert!(project.read(report["findings"][0]["file"].as_str().unwrap()).contains("Not yet confirmed"));
    project.tfconform("lint found").exits(0);
    assert_eq!(fs::read_dir(project.temporary()).unwrap().flat_map(|entry| walk(&entry.unwrap().path())).count(), 0);
}

fn walk(folder: &std::path::Path) -> Vec<walkdir::DirEntry> {
    walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()).collect()
}

#[test]
fn what_the_server_refuses_to_any_client_is_neither_run_nor_counted() {
    let project = Project::new();
    // All that a binding's `roleRef` holds is immutable. It is cluster-scoped, and the second object is invalid.
    let binding = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: readers}, \
                   roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}";
    project.write("all.yaml", format!("{binding}\n---\n{}", CONFIG_MAP.replace("colour", "not a key")));
    let command = "explore all.yaml --provider alekc/kubectl --cases 3 --seed 1 --out found --json explore.json";
    project.tfconform(command).exits(0).says("ConfigMap settings is refused by the server as it stands");
    let report = project.json("explore.json");
    let verdicts: Vec<&Value> = report["cases"].as_array().unwrap().iter().map(|case| &case["verdict"]).collect();
    assert_eq!(verdicts, ["pass"; 4], "three cases, and the creation");
    assert!(report["settings"][0]["dropped"].as_u64().unwrap() > 0, "{report:#}");
    assert_eq!(fs::read_dir(project.path("found")).unwrap().count(), 1, "only the journal");

    // A second run carries on where the first has stopped.
    project
        .tfconform(&command.replace("--cases 3", "--cases 1"))
        .exits(0)
        .says("5 cases")
        .says("4 answered by an earlier run");
}

#[test]
fn an_object_that_every_namespace_has_is_explored_as_a_copy() {
    let project = Project::new();
    project.write("account.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}");
    let finished = project.tfconform("explore account.yaml --provider alekc/kubectl --cases 1 --seed 1 --out found");
    finished.exits(0).says("ServiceAccount default-copy");
}

#[test]
fn a_finding_holds_no_value_of_the_users_secret() {
    let project = Project::new();
    // The provider fails on the empty map, and nothing is shrunk.
    let secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: aHVudGVyMg==}, stringData: {}}";
    project.write("secret.yaml", secret);
    let finished = project.tfconform("explore secret.yaml --cases 1 --seed 1 --shrink-runs 0 --out found");
    let written =
        String::from_iter(walk(&project.path("found")).iter().map(|file| fs::read_to_string(file.path()).unwrap()));
    assert!(written.contains("password") && !(written + &finished.exits(1).text).contains("aHVudGVyMg"));
}

#[rstest]
#[case::no_object("", "", "there is nothing to explore")]
#[case::no_name("{apiVersion: v1, kind: Pod, metadata: {generateName: a-}}", "", "a Pod has no metadata.name")]
#[case::no_crd("{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}", "", "name its CRD with --crd")]
#[case::webhook(
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}}",
    "",
    "would change how the server treats the other cases"
)]
#[case::no_manifest_resource(CONFIG_MAP, "--provider hashicorp/helm", "has no resource that takes a manifest")]
#[case::not_older(CONFIG_MAP, "--upgrade-from 3.1.0", "is not older than")]
#[case::no_time(CONFIG_MAP, "--time 0s", "no case was judged")]
fn what_cannot_be_explored_is_bad_usage(#[case] manifest: &str, #[case] flags: &str, #[case] message: &str) {
    let project = Project::new();
    project.write("objects.yaml", manifest);
    project.tfconform(&format!("explore objects.yaml --out found {flags}")).exits(2).says(message);
}

#[rstest]
#[case::crd_gains_a_field(
    "argocd/crd-upgrade",
    "app",
    "--crd crds/argocd/application-2.8.yaml --cases 12",
    "crd-gains"
)]
#[case::second_writer("gateway/annotate", "gateway", "--crd crds/gateway/gateway.yaml --cases 8", "second-writer")]
#[case::baseline("serviceaccount/import", "account", "--provider 2.9.0 --baseline 2.8.0 --cases 4", "import")]
fn a_founding_bug_is_found_from_its_manifest(
    #[case] id: &str,
    #[case] name: &str,
    #[case] flags: &str,
    #[case] path: &str,
) {
    let project = Project::new();
    let scenario = fs::read_to_string(format!("{REPOSITORY}/scenarios/{id}.yaml")).unwrap();
    project.write("object.yaml", serde_yaml::from_str::<Value>(&scenario).unwrap()["manifests"][name].to_string());
    std::os::unix::fs::symlink(format!("{REPOSITORY}/crds"), project.path("crds")).unwrap();
    project
        .tfconform(&format!("explore object.yaml {flags} --seed 1 --shrink-runs 2 --out found --json explore.json"))
        .exits(1);
    let findings = &project.json("explore.json")["findings"];
    let is_it = |finding: &Value| finding["path"].as_str().unwrap().contains(path) && finding["confirmed"] == true;
    assert!(findings.as_array().unwrap().iter().any(is_it), "{findings:#}");
}

#[test]
fn a_fault_of_typed_lists_shows_with_a_stand_in_for_the_crd_and_no_result_names_that() {
    let project = Project::new();
    let mut crd: Value =
        serde_yaml::from_slice(&fs::read(format!("{REPOSITORY}/crds/lab/tram.yaml")).unwrap()).unwrap();
    let fields = crd.pointer_mut("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties").unwrap();
    (0..60).for_each(|number| fields[format!("spare{number}")] = json!({"type": "string"}));
    project.write("crd.yaml", crd.to_string());
    let tram = "{apiVersion: lab.test/v1, kind: Tram, metadata: {name: a}, spec: {cars: [{name: b}, {name: c}]}}";
    project.write("tram.yaml", tram);
    let (engine, log) = (project.package("opentofu@1.11.5").join("bin/tofu"), project.path("configurations"));
    project.script("tofu", &format!("cat main.tf >>{log:?} 2>/dev/null; exec {engine:?} \"$@\""));
    let flags = "--crd crd.yaml --engine ./tofu --cases 1 --seed 1 --out found --json explore.json";
    project.tfconform(&format!("explore tram.yaml {flags}")).exits(1);

    let report = project.json("explore.json");
    let finding = report["findings"].as_array().unwrap().iter().find(|it| it["path"] == "typed-lists").unwrap();
    let text = project.read(finding["file"].as_str().unwrap());
    assert!(finding["confirmed"] == true && text.contains("cars = tolist(["), "{text}");
    assert!(project.read("configurations").contains("stand-in.lab.test/v1"));
    assert!(!(text + &report.to_string()).contains("stand-in"));
}
