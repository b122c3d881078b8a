//! The suite's `known_bugs`, its stored measurements and the compatibility page agree.

use crate::support::{Project, REPOSITORY};

#[test]
fn the_page_and_the_known_bugs_are_what_was_measured() {
    let project = Project::new();
    let audit = project.tfconform(&format!("sweep --suite '{REPOSITORY}' --no-run --page page.md"));
    audit.exits(0);
    let advice = "run these with --json FILE, then `tfconform sweep --no-run --adopt FILE`";
    assert!(!audit.text.contains("has changed"), "{advice}:\n{}", audit.text);

    let committed = std::fs::read_to_string(format!("{REPOSITORY}/docs/compatibility.md")).unwrap();
    assert!(committed == project.read("page.md"), "run `tfconform sweep --no-run --page docs/compatibility.md`");
}
