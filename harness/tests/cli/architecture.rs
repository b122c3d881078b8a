//! The direction of dependencies between modules, and the docs that must follow the code.

use std::{collections::BTreeSet, fs};

use regex::Regex;

use crate::support::{Project, REPOSITORY};

/// The layers that ARCHITECTURE.md draws, from the bottom up.
fn layers() -> Vec<Vec<String>> {
    let text = fs::read_to_string(format!("{REPOSITORY}/ARCHITECTURE.md")).unwrap();
    let drawing = text.split("```").nth(1).unwrap().lines().skip(1);
    drawing
        .map(|line| line.split_whitespace().map(str::to_owned).collect())
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
        .collect()
}

/// The first name of each path after `crate::`, in a group or alone.
fn used_modules(source: &str) -> BTreeSet<String> {
    let tokens = Regex::new(r"\w+|[{},;]").unwrap();
    let mut used = BTreeSet::new();
    for rest in source.split("crate::").skip(1) {
        let (mut depth, mut starts_path) = (0, true);
        for token in tokens.find_iter(rest).map(|token| token.as_str()) {
            match token {
                "{" => depth += 1,
                "}" => depth -= 1,
                "," => starts_path = depth == 1,
                name if std::mem::take(&mut starts_path) => drop(used.insert(name.to_owned())),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }
    used
}

#[test]
fn a_module_uses_only_the_layers_below_it() {
    let (layers, sources) = (layers(), format!("{REPOSITORY}/harness/src/"));
    let layer = |module: &str| {
        layers
            .iter()
            .position(|layer| layer.iter().any(|name| name == module))
            .unwrap_or_else(|| panic!("ARCHITECTURE.md does not place `{module}`"))
    };
    let mut upward = Vec::new();
    for file in walkdir::WalkDir::new(&sources).into_iter().flatten().filter(|file| file.file_type().is_file()) {
        let path = file.path().strip_prefix(&sources).unwrap().display().to_string();
        let module = path.split(['/', '.']).next().unwrap();
        if ["lib", "main"].contains(&module) || path.ends_with("tests.rs") {
            continue;
        }
        let source = fs::read_to_string(file.path()).unwrap();
        let used = used_modules(source.split("#[cfg(test)]").next().unwrap());
        upward.extend(
            used.iter()
                .filter(|other| *other != module && layer(other) >= layer(module))
                .map(|other| format!("{path} uses {other}")),
        );
    }
    assert_eq!(upward, [""; 0]);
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
