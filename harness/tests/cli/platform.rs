//! Set-ups that differ from a Linux workstation's, as far as Linux can reproduce them.

use std::{os::unix::fs::symlink, process::Command};

use crate::support::{BINARY, CONFIG_MAP, Finished, Project};

/// `tfconform ARGUMENTS` after `ulimit LIMIT`.
fn limited(project: &Project, limit: &str, arguments: &str) -> Finished {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit {limit} && exec \"$0\" {arguments}"), BINARY]);
    Finished::of(shell.current_dir(project.path("")).env("TMPDIR", project.temporary()))
}

#[test]
fn a_low_limit_on_open_files_is_raised_or_else_lowers_the_jobs() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    // Even one scenario needs more than 20 files.
    let raised = limited(&project, "-S -n 20", "run --jobs 15");
    assert!(!raised.exits(0).text.contains("using --jobs"));
    limited(&project, "-n 256", "run --jobs 15").exits(0).says("using --jobs 6").says("256 open files");
}

#[test]
fn the_engine_behind_the_wrapper_of_setup_terraform_is_used() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    project.write("bin/terraform", "#!/usr/bin/env node\nthrow new Error('TERRAFORM_CLI_PATH is not set')\n");
    symlink(project.package("terraform@1.15.5").join("bin/terraform"), project.path("bin/terraform-bin")).unwrap();
    let (finished, results) = project.run("--engine bin/terraform");
    finished.exits(0);
    assert_eq!(results.is("plans", "pass")["engine"]["version"], "1.15.5");
}
