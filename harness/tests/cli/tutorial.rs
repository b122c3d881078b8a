//! The commands in the manual's walk-throughs do what those pages say.

use std::{path::Path, process::Command};

use crate::support::{BINARY, Finished, Project, REPOSITORY};

/// Each `sh` block is run. Each line of a `text` block is part of what the block before it printed.
fn follow(page: &str) -> Project {
    let page = std::fs::read_to_string(format!("{REPOSITORY}/docs/{page}")).unwrap();
    let project = Project::new();
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut last: Option<Finished> = None;
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => {
                let mut shell = Command::new("sh");
                shell.args(["-ec", script]).current_dir(project.path(""));
                let finished = Finished::of(shell.env("PATH", &path).env("TMPDIR", project.temporary()));
                finished.exits(script.contains("# exits with 1").into());
                last = Some(finished);
            }
            ("text", output) => output.lines().for_each(|line| _ = last.as_ref().unwrap().says(line)),
            (language, _) => panic!("a `{language}` block would go untested"),
        }
    }
    project
}

#[test]
fn the_debugging_page_can_be_followed() {
    assert!(follow("debugging.md").path("trace/configmap-annotate").is_dir());
}

#[test]
fn the_tutorial_can_be_followed() {
    let project = follow("tutorial.md");
    assert!(project.path("snapshots/absent-secret").is_dir());
    assert!(project.path("reproduction").read_dir().unwrap().count() > 1);
    assert!(project.json("scenario.schema.json")["properties"]["steps"].is_object());
}
