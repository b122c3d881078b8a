//! `cargo xtask with-containers` and `test-containers`: a command in a network namespace with a podman of its own.

use std::ffi::OsString;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::Path;
use std::process::{Command, ExitCode};

use super::images;
use super::podman::Podman;
use super::rootfs::about;
use crate::Result;
use crate::cargo::{self, fetch, fetch_defaults};
use crate::command::{hand_over, output};

/// tfconform's default, and the older minor that the tests also run on.
const KUBERNETES: [&str; 2] = ["1.34.3", "1.31.4"];

/// What the tests need besides a default run's packages. Nothing can be downloaded from within the namespace.
const PROGRAMS: [&str; 2] = ["kubernetes-kind@0.31.0", "kubernetes-client@1.34.3"];

pub(crate) fn with_containers(mut args: &[OsString]) -> Result<ExitCode> {
    let mut versions = vec![KUBERNETES[0].to_owned()];
    while let [flag, version, rest @ ..] = args
        && flag == "--kubernetes"
    {
        versions.push(version.to_string_lossy().into_owned());
        args = rest;
    }
    let args = args.strip_prefix(&["--".into()]).unwrap_or(args);
    if args.is_empty() {
        return Err("name a command, as in `cargo xtask with-containers cargo xtask conformance --cluster kind`".into());
    }
    hand_over(session(&versions)?.args(args))
}

pub(crate) fn test_containers(args: &[OsString]) -> Result<ExitCode> {
    check_machine()?;
    let mut test = cargo::cargo("test");
    test.args(["--test", "containers"]);
    output(cargo::cargo("test").args(["--test", "containers", "--no-run"]))?;
    // One at a time, because each test checks that the engine is left empty.
    test.args(["--offline", "--", "--ignored", "--test-threads", "1"]).args(args);
    hand_over(session(&KUBERNETES.map(String::from))?.arg(test.get_program()).args(test.get_args()))
}

/// A command that runs its further arguments in the namespace.
fn session(versions: &[String]) -> Result<Command> {
    check_machine()?;
    let store = images::ensure(versions)?;
    fetch_defaults()?;
    let servers = versions.iter().map(|version| format!("kubernetes-server@{version}"));
    for package in servers.chain(PROGRAMS.map(String::from)) {
        fetch(&package)?;
    }

    // podman limits the length of this path, and needs a disk beneath it.
    let folder = Path::new("/var/tmp").join(format!("tfconform-podman-{}", std::process::id()));
    std::fs::DirBuilder::new().mode(0o700).create(&folder).map_err(about(&folder))?;
    let podman = Podman::configure(&folder, &folder.join("storage"), Some(&store))?;
    let mut command = Command::new("unshare");
    cargo::forget_package(podman.apply(&mut command)).envs(images::VARIABLES);
    command.args(["--net", "--mount", "flock", "--shared", "--no-fork"]).arg(images::in_use(&store));
    command.arg("bash").arg(cargo::root().join("xtask/assets/session.sh")).arg(folder);
    Ok(command)
}

fn check_machine() -> Result {
    let root = std::fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0);
    if !root || !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return Err("the container set-up makes namespaces and Debian images, which takes root on x86-64 Linux".into());
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut missing = vec!["podman", "runc", "iptables", "mmdebstrap", "unshare", "ip"];
    missing.retain(|program| !std::env::split_paths(&path).any(|folder| folder.join(program).exists()));
    // kind mounts this folder into every node.
    missing.extend(Some("/lib/modules").filter(|folder| !Path::new(folder).exists()));
    if missing.is_empty() {
        return Ok(());
    }
    Err(format!("this machine lacks {}: on Debian, run `.ci/containers --install`", missing.join(", ")))
}
