//! What an earlier release stored still opens, whole. The files under `tests/stored` are never recorded again.

use crate::support::{Project, REPOSITORY};

#[test]
fn format_1_still_opens() {
    let (project, stored) = (Project::new(), format!("{REPOSITORY}/harness/tests/stored/format-1"));
    let (finished, results) =
        project.run(&format!("--suite '{stored}' --strict --provider 3.1.0 --engine tofu@1.11.5 --kubernetes 1.34.3"));
    finished.exits(0);
    assert_eq!(results.is("stored", "known-bug 10 live")["snapshot"], "match");

    project.tfconform(&format!("report '{stored}/report.json' --json again.json")).exits(0);
    assert_eq!(project.json("again.json"), project.json(&format!("{stored}/report.json")));
}
