//! The files of a reproduction, and the frame of its script.

use indexmap::IndexMap;
use serde_json::Value;

use crate::{
    error::{Error, Result},
    json,
    object::ObjectRef,
    process::quote,
    provider::{ImportBlock, Rendering},
    runner::{Build, Cell},
    scenario::{
        Configuration, Object,
        namespace::{self, Scopes},
    },
    terminal::printable,
    transcript,
    version::Version,
    yaml,
};

pub const SCRIPT: &str = "reproduce.sh";
/// Stands for the namespace in the files. It is a valid name, so they can also be used by hand as they are.
pub(super) const NAMESPACE: &str = "tfconform-reproduction";

pub(super) struct Export<'a> {
    pub cell: &'a Cell,
    pub rendering: Rendering<'a>,
    pub configuration: Configuration,
    /// Each manifest as it last was, those that were removed too.
    pub manifests: IndexMap<String, Value>,
    pub imports: Vec<ImportBlock>,
    pub version: Version,
    /// The command that puts the next release in place. It needs a configuration to be there first.
    pub next_release: Option<String>,
    staged: IndexMap<String, String>,
    stages: usize,
    files: IndexMap<String, String>,
    lines: Vec<String>,
}

/// Each file's path and text. The error names the first step that a script cannot do.
pub fn export(cell: &Cell) -> Result<IndexMap<String, String>> {
    let (scenario, scopes) = (&*cell.scenario, Scopes::of(&cell.scenario));
    let mut export = Export {
        cell,
        rendering: Rendering { scenario, profile: &cell.provider.profile, scopes: &scopes, namespace: NAMESPACE },
        configuration: scenario.first_configuration(),
        manifests: scenario.manifests.clone(),
        imports: Vec::new(),
        version: cell.provider.counts_as(),
        next_release: Some(tested_release(cell)),
        staged: IndexMap::new(),
        stages: 0,
        files: IndexMap::new(),
        lines: Vec::new(),
    };
    for (name, value) in cell.provider.profile.environment("@".as_ref())? {
        export.say(format!(
            "export {name}={}",
            value
                .split('@')
                .map(|part| if part.is_empty() { String::new() } else { quote(part) })
                .collect::<Vec<_>>()
                .join("\"$kubeconfig\"")
        ));
    }
    export.say("k create namespace \"$namespace\"");
    for name in crate::runner::fixed_namespaces(scenario) {
        export.say(format!("k get namespace {0} >/dev/null 2>&1 || k create namespace {0}", quote(name)));
    }
    export.install(&scenario.crds);
    for (step, number) in scenario.steps.iter().zip(1..) {
        let title = format!("{number}. {}", transcript::title(step));
        export.say(format!("\nstep {}", word(&export.fill(&title))));
        export.step(step, number).map_err(|cause| {
            Error::Usage(format!("{}: cannot export step {title}: {cause}", scenario.path.display()))
        })?;
    }
    export.final_destroy()?;
    export.say("\necho '== Passed.'");
    let script = format!("{}\n{}\n{}\n", header(cell), include_str!("../../assets/export.sh"), export.lines.join("\n"));
    export.files.insert(SCRIPT.into(), script);
    Ok(export.files)
}

pub(super) fn tested_release(cell: &Cell) -> String {
    match &cell.provider.build {
        Build::Release(version) => format!("release {version} \"${{PROVIDER_BINARY:-}}\""),
        Build::Path { path, .. } => format!(
            "release '' \"${{PROVIDER_BINARY:-$(echo {})}}\"",
            quote(std::path::absolute(path).unwrap_or(path.clone()))
        ),
    }
}

fn header(cell: &Cell) -> String {
    let about = [cell.scenario.description.trim().to_owned()].into_iter().chain(cell.scenario.links.iter().cloned());
    let about: String =
        about.flat_map(|text| printable(&text).lines().map(|line| format!("# {line}\n")).collect::<Vec<_>>()).collect();
    format!(
        "#!/usr/bin/env bash
{about}#
# Usage: ./{SCRIPT} KUBECONFIG
#
# It exits 0 if the provider behaves. Use a cluster that you can throw away: CRDs are replaced, and nothing is cleaned up.
#   ENGINE           the engine's command (default: {engine})
#   KUBECTL          kubectl's command
#   PROVIDER_BINARY  a provider to use in place of the release from the registry
#   NAMESPACE        the namespace to create (default: a new one each time)
#   ENGINE_ONLY=1    leaves out the looks at live objects
set -euo pipefail

started_in=$PWD
engine=${{ENGINE:-{engine}}}
source={}
placeholder={NAMESPACE}",
        quote(&cell.provider.profile.source),
        engine = cell.engine.name(),
    )
}

/// One word of the script, with the namespace of the script's run in it.
pub(super) fn word(text: &str) -> String {
    let pieces: Vec<String> =
        text.split(NAMESPACE).map(|piece| if piece.is_empty() { String::new() } else { quote(piece) }).collect();
    if text.is_empty() { quote(text) } else { pieces.join("\"$namespace\"") }
}

impl Export<'_> {
    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn fill(&self, text: &str) -> String {
        namespace::fill(text, NAMESPACE)
    }

    /// Writes the configuration as a new stage, if it has changed since the last.
    pub fn stage(&mut self, configuration: &Configuration) -> Result<()> {
        let files = self.rendering.files(configuration, &self.imports, &self.version)?;
        if files != self.staged {
            self.stages += 1;
            self.files.extend(files.iter().map(|(path, text)| (format!("stage-{}/{path}", self.stages), text.clone())));
            self.say(format!("stage stage-{}", self.stages));
            self.staged = files;
        }
        self.lines.extend(self.next_release.take());
        Ok(())
    }

    /// Writes an object to a file, and gives that file's name as a word of the script.
    pub fn object_file(&mut self, name: &str, object: &Value) -> String {
        let object = namespace::fill_value(&json::without_nulls(&self.rendering.scopes.place(object)), NAMESPACE);
        let path = format!("objects/{name}.yaml");
        self.files.insert(path.clone(), yaml::write(&object));
        quote(path)
    }

    /// An object with only what it takes to name it.
    pub fn stub(&self, object: &Object) -> Value {
        let ObjectRef { api_version, kind, name, namespace } = match object {
            Object::Manifest(name) => ObjectRef::of(&self.manifests[name]),
            Object::Other(other) => other.clone(),
        };
        serde_json::json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}})
    }

    pub fn install(&mut self, paths: &[String]) {
        for crd in self.cell.scenario.crds_at(paths) {
            let path = format!("crds/{}-{}.yaml", crd.name.replace('/', "-"), &crd.digest[..6]);
            self.files.insert(path.clone(), yaml::write(&crd.object));
            self.say(format!("k apply --server-side --force-conflicts -f \"$here\"/{}", quote(path)));
            self.say(format!("k wait --for condition=Established {}", quote(format!("crd/{}", crd.name))));
        }
    }
}
