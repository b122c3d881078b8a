//! The direction of dependencies between crates, and the docs that must follow the code.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use regex::Regex;

use crate::support::{Finished, Project, REPOSITORY};

#[test]
fn the_judge_needs_neither_tokio_nor_kube() {
    let mut tree = std::process::Command::new(env!("CARGO"));
    tree.args(["tree", "--frozen", "--prefix", "none", "--package", "tfconform-judge"]).current_dir(REPOSITORY);
    let listed = Finished::of(&mut tree);
    let crates: BTreeSet<&str> = listed.exits(0).stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(crates.contains("tfconform-format") && !crates.contains("tokio") && !crates.contains("kube"), "{crates:?}");
}

#[test]
fn the_reference_names_every_key_and_step() {
    let schema: serde_json::Value = serde_json::from_str(&Project::new().tfconform("schema").exits(0).stdout).unwrap();
    let reference = fs::read_to_string(format!("{REPOSITORY}/docs/format.md")).unwrap();
    let ours = schema["$defs"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| !name.ends_with("Operation"))
        .map(|(_, definition)| definition);
    let maps = ours.chain([&schema]).chain(schema["$defs"]["Step"]["oneOf"].as_array().unwrap());
    let keys: BTreeSet<&String> =
        maps.filter_map(|map| map["properties"].as_object()).flat_map(|properties| properties.keys()).collect();
    assert!(keys.len() > 50);
    let is_named = |key: &&&String| Regex::new(&format!(r"`[^`\n]*\b{key}\b[^`\n]*`")).unwrap().is_match(&reference);
    let missing: Vec<_> = keys.iter().filter(|key| !is_named(key)).collect();
    assert!(missing.is_empty(), "docs/format.md lacks {missing:?}");
}

fn pages() -> Vec<PathBuf> {
    let pages = fs::read_dir(format!("{REPOSITORY}/docs")).unwrap().flatten().map(|entry| entry.path());
    pages.chain(["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map(|name| Path::new(REPOSITORY).join(name))).collect()
}

/// What GitHub makes of the page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter_map(|line| Some(line.strip_prefix('#')?.trim_start_matches('#').trim()));
    let is_dropped = |character: char| !character.is_alphanumeric() && !" -_".contains(character);
    headings.map(|heading| heading.replace(is_dropped, "").replace(' ', "-")).collect()
}

#[test]
fn each_link_in_the_docs_leads_to_a_file_and_a_heading() {
    let links = Regex::new(r"\]\(([^):#]*)#?([^):]*)\)").unwrap();
    let mut broken = Vec::new();
    for page in pages() {
        for (link, [file, anchor]) in links.captures_iter(&fs::read_to_string(&page).unwrap()).map(|it| it.extract()) {
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).iter().any(|found| found == anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_docs_name_every_command_and_flag() {
    let manual: String = pages().iter().map(|page| fs::read_to_string(page).unwrap()).collect();
    let flags = Regex::new(r"(?m)^ +(?:-\w, )?(--[a-z-]+)").unwrap();
    let project = Project::new();
    let help = project.tfconform("--help").stdout;
    for command in
        Regex::new(r"(?m)^  ([a-z]+)  ").unwrap().captures_iter(&help).filter(|command| &command[1] != "help")
    {
        assert!(manual.contains(&format!("tfconform {}", &command[1])), "no page has `tfconform {}`", &command[1]);
        let help = project.tfconform(&format!("{} --help", &command[1])).stdout;
        for flag in flags.captures_iter(&help) {
            assert!(manual.contains(&flag[1]), "no page has {} of {}", &flag[1], &command[1]);
        }
    }
}
