//! The direction of dependencies between crates, and the docs that must follow the code.

use std::{collections::BTreeSet, fs};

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

#[test]
fn the_docs_name_every_command_and_flag_and_their_links_lead_somewhere() {
    let pages = fs::read_dir(format!("{REPOSITORY}/docs")).unwrap().flatten().map(|entry| entry.path());
    let pages: Vec<_> =
        pages.chain(["README.md", "ARCHITECTURE.md"].map(|name| format!("{REPOSITORY}/{name}").into())).collect();
    let [links, flags] =
        [r"\]\(([^):#]+)[)#]", r"(?m)^ +(?:-\w, )?(--[a-z-]+)"].map(|pattern| Regex::new(pattern).unwrap());
    let mut manual = String::new();
    for page in &pages {
        let text = fs::read_to_string(page).unwrap();
        for link in links.captures_iter(&text) {
            assert!(page.with_file_name(&link[1]).exists(), "{} links to {}", page.display(), &link[1]);
        }
        manual += &text;
    }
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
