//! `--origin registry`, against a filesystem mirror that holds real releases.

use std::{fs, os::unix::fs::symlink, process::Command};

use rstest::rstest;

use crate::support::{CONFIG_MAP, Finished, Project};

/// A project whose engines are configured to install from its mirror and from nowhere else.
fn mirrored(releases: &[&str]) -> Project {
    let project = Project::new();
    project.scenario("plan", &format!("{CONFIG_MAP}steps: [plan]"));
    let architecture = if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" };
    let platform = format!("{}_{architecture}", std::env::consts::OS.replace("macos", "darwin"));
    for release in releases {
        for host in ["registry.opentofu.org", "registry.terraform.io"] {
            let folder = project.path(&format!("mirror/{host}/hashicorp/kubernetes/{release}/{platform}"));
            fs::create_dir_all(&folder).unwrap();
            symlink(project.provider(release), folder.join(format!("terraform-provider-kubernetes_v{release}")))
                .unwrap();
        }
    }
    let mirror = project.path("mirror");
    project.write(
        "engine.tfrc",
        format!("provider_installation {{\n  filesystem_mirror {{\n    path = {mirror:?}\n  }}\n}}\n"),
    );

    // A cache of its own, so that the user's never takes the mirror's files for a registry's.
    fs::create_dir_all(project.path("cache/packages")).unwrap();
    for package in ["opentofu@1.11.5", "terraform@1.15.5", "kubernetes-server@1.34.3", "etcd@3.4.16"] {
        let releases = project.package(package).parent().unwrap().to_owned();
        symlink(&releases, project.path("cache/packages").join(releases.file_name().unwrap())).unwrap();
    }
    project
}

fn configure(command: &mut Command) {
    command.env("TF_CLI_CONFIG_FILE", "engine.tfrc").env("TFCONFORM_CACHE", "cache").env("TF_CLI_ARGS", "-nonsense");
}

fn tfconform(project: &Project, arguments: &str) -> Finished {
    let mut command = project.command(arguments);
    configure(&mut command);
    Finished::of(&mut command)
}

#[rstest]
#[case("tofu", "2.8.0..2.11.0", &["2.8.0", "2.11.0"])]
#[case("terraform", "latest", &["2.12.0"])]
fn the_engine_installs_what_the_mirror_has(#[case] engine: &str, #[case] wanted: &str, #[case] releases: &[&str]) {
    let project = mirrored(&["2.8.0", "2.11.0", "2.12.0"]);
    let (finished, results) =
        project.run_with(&format!("--origin registry --engine {engine} --provider {wanted}"), configure);
    finished.exits(0);
    assert_eq!(results.0.len(), releases.len());
    for (result, release) in results.0.iter().zip(releases) {
        assert_eq!([&result["provider"]["version"], &result["verdict"]], [release, "pass"]);
        let checksum = Finished::of(Command::new("sha256sum").arg(project.provider(release)));
        checksum.says(&format!("{} ", result["provider"]["sha256"].as_str().unwrap()));
    }
    assert!(!project.path("cache/packages/terraform-provider-kubernetes").exists());
}

#[rstest]
fn a_range_goes_on_past_a_release_with_no_build_for_this_platform(#[values("tofu", "terraform")] engine: &str) {
    let project = mirrored(&["2.11.0", "2.12.0"]);
    for host in ["registry.opentofu.org", "registry.terraform.io"] {
        project
            .write(&format!("mirror/{host}/hashicorp/kubernetes/2.11.5/plan9_386/terraform-provider-kubernetes"), "");
    }
    let (finished, results) =
        project.run_with(&format!("--origin registry --engine {engine} --provider 2.11.0..2.12.0"), configure);
    finished.exits(0).says("leaving out hashicorp/kubernetes 2.11.5: it has no build for ");
    assert_eq!(Vec::from_iter(results.0.iter().map(|result| &result["provider"]["version"])), ["2.11.0", "2.12.0"]);
}

#[test]
fn a_damaged_cache_entry_is_installed_again() {
    let project = mirrored(&["2.12.0"]);
    let run = || project.run_with("--origin registry --provider 2.12.0", configure);
    run().1.is("plan", "pass");
    let entry = "cache/packages/tofu-registry-hashicorp-kubernetes/2.12.0";
    // The file is replaced, because one that a dying process still runs cannot be written.
    let binary = project.path(&format!("{entry}/terraform-provider-kubernetes_v2.12.0"));
    fs::rename(project.write("cut", "cut"), binary).unwrap();
    let (finished, results) = run();
    finished.says(&format!("{entry} is damaged"));
    results.is("plan", "pass");
}

#[test]
fn a_release_that_the_mirror_lacks_is_bad_usage() {
    let project = mirrored(&["2.12.0"]);
    for wanted in ["2.11.0", "2.8.0..2.11.0"] {
        let finished = tfconform(&project, &format!("run --origin registry --provider {wanted}"));
        finished.exits(2).says(&format!("has no release of hashicorp/kubernetes {wanted}"));
    }
}

#[test]
fn a_damaged_package_is_an_error_and_no_verdict() {
    let project = mirrored(&["2.12.0"]);
    let releases = "mirror/registry.opentofu.org/hashicorp/kubernetes";
    let platform = fs::read_dir(project.path(&format!("{releases}/2.12.0"))).unwrap().next().unwrap().unwrap();
    project.write(
        &format!("{releases}/terraform-provider-kubernetes_2.11.0_{}.zip", platform.file_name().display()),
        "cut",
    );
    let finished = tfconform(&project, "run --origin registry --provider 2.11.0");
    finished.exits(3).says("the engine cannot install hashicorp/kubernetes").says("zip");
}
