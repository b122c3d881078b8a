//! The safe copy of a module, as data.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::PathBuf,
};

use indexmap::IndexMap;
use serde_json::Value;

use super::{
    Change, Missing, Place, Problem, Request, address,
    disarm::disarm,
    draft::Draft,
    files::DataFiles,
    remote::{MANIFEST, Manifest, Record},
    sensitive,
    substitute::{Lookup, substitute},
    tree::{Route, Tree},
    usage::Usage,
    variables,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct SafeCopy {
    /// The configuration, by path from the root module's folder. A path may start with `../`.
    pub texts: BTreeMap<String, String>,
    /// The user's other files, to be copied as they are.
    pub data: BTreeMap<String, PathBuf>,
    /// The sources of the providers that it needs.
    pub providers: BTreeSet<String>,
    /// Those that the root module names, and those that it has a `provider` block with no alias for.
    pub declared: BTreeSet<String>,
    pub configured: BTreeSet<String>,
    /// Sorted by kind.
    pub changes: Vec<Change>,
    /// Input values that must not be shown.
    pub sensitive: Vec<Value>,
    /// The names of the root module's variables.
    pub variables: BTreeSet<String>,
    /// The user's file that each text comes from.
    origins: HashMap<String, PathBuf>,
    /// The numbers of the lines that each text has and its origin does not.
    added_lines: HashMap<String, Vec<usize>>,
    /// By address without indexes.
    blocks: HashMap<String, Place>,
    lookups: Vec<Lookup>,
}

impl SafeCopy {
    pub fn make(request: &Request<'_>) -> Result<Self, Problem> {
        let tree = Tree::read(request)?;
        let routes = tree.routes();
        let mut drafts: IndexMap<&str, Draft<'_>> =
            tree.modules.iter().map(|(path, module)| (path.as_str(), Draft::new(module))).collect();
        drafts.values_mut().for_each(|draft| disarm(draft, request));

        let usage = Usage::of(&drafts, request);
        let functions = usage.functions.iter().map(|(place, name)| {
            (place.clone(), format!("{name} needs a provider that is never started here; put its result in a variable"))
        });
        let refusals: BTreeSet<_> = drafts.values().flat_map(|draft| draft.refusals.clone()).chain(functions).collect();
        if !refusals.is_empty() {
            return Err(Problem::Refused(refusals.into_iter().collect()));
        }

        let lookups = substitute(&mut drafts, &routes, &usage, request);
        let (secret_names, secret_values) = sensitive::variables(&tree);
        let variables = variables::read(request, &tree.root().folder, &usage, &secret_names)?;
        let lacking = lookups.iter().filter(|lookup| lookup.input.is_certain || lookup.given.is_empty());
        let missing: Vec<_> = variables.missing.into_iter().chain(lacking.map(|it| it.input.clone())).collect();
        if missing.iter().any(|input| input.is_certain) {
            return Err(Problem::Missing(Missing(missing)));
        }

        let mut copy = Self {
            data: data_files(&tree, &variables.strings)?,
            changes: variables.changes,
            sensitive: [variables.sensitive, secret_values, request.stand_ins.sensitive().cloned().collect()].concat(),
            variables: tree.root().folder.named("var.").map(str::to_owned).collect(),
            blocks: routes.iter().flat_map(blocks).collect(),
            lookups,
            ..Self::default()
        };
        copy.add(MANIFEST.into(), manifest(&routes), None);
        variables.files.into_iter().for_each(|(name, text, origin)| copy.add(name, text, origin));
        for (path, Draft { edits, additions, changes, providers, configured, .. }) in drafts {
            if path.is_empty() {
                (copy.declared, copy.configured) = (providers.clone(), configured);
            }
            for edits in edits {
                let name = address::join(path, &edits.file.name());
                copy.added_lines.insert(name.clone(), edits.added_lines());
                copy.add(name, edits.apply(), Some(edits.file.path.clone()));
            }
            additions
                .into_files()
                .into_iter()
                .for_each(|(name, text)| copy.add(address::join(path, &name), text, None));
            copy.changes.extend(changes);
            copy.providers.extend(providers);
        }
        copy.changes.sort_by(|a, b| (a.kind, &a.place, &a.subject).cmp(&(b.kind, &b.place, &b.subject)));
        copy.changes.dedup();
        Ok(copy)
    }

    fn add(&mut self, path: String, text: String, origin: Option<PathBuf>) {
        self.data.remove(&path);
        self.origins.extend(origin.map(|origin| (path.clone(), origin)));
        self.texts.insert(path, text);
    }

    /// How many folders above the root module's the copy reaches. It must be written under as many [`super::PADDING`]s.
    pub fn height(&self) -> usize {
        self.texts.keys().chain(self.data.keys()).map(|path| address::height(path)).max().unwrap_or(0)
    }

    /// Where the user defines a resource, a data source or a module, or an instance of one.
    pub fn place_of(&self, address: &str) -> Option<&Place> {
        self.blocks.get(&address::without_indexes(address))
    }

    /// The user's own line for a line of the copy, as an engine names it.
    pub fn place_at(&self, file: &str, line: usize) -> Option<Place> {
        let file = address::join("", file);
        let added = self.added_lines.get(&file).map_or(0, |added| added.partition_point(|added| *added <= line));
        self.origins.get(&file).map(|file| Place { file: file.clone(), line: line - added })
    }

    /// The stand-ins that are missing, if the engine reports errors in these files of the copy.
    pub fn missing<'a>(&self, files: impl IntoIterator<Item = &'a str>) -> Option<Missing> {
        let files: BTreeSet<String> = files.into_iter().map(|file| address::join("", file)).collect();
        let failed = self.lookups.iter().filter(|lookup| files.contains(&lookup.file));
        // A module that is called twice has one file, and the call that was given nothing is the likely cause.
        let has_empty = |file: &String| self.lookups.iter().any(|other| other.file == *file && other.given.is_empty());
        let failed = failed.filter(|lookup| lookup.given.is_empty() || !has_empty(&lookup.file));
        let inputs: Vec<_> = failed.map(|lookup| super::Input { is_certain: true, ..lookup.input.clone() }).collect();
        (!inputs.is_empty()).then_some(Missing(inputs))
    }

    /// The values of the stand-ins that are used, without their marks.
    pub fn stand_in_values(&self) -> impl Iterator<Item = Value> {
        self.stand_ins().map(|(_, value)| super::marks::removed(value))
    }

    /// The stand-ins that are used, by address, with their marks.
    pub fn stand_ins(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.lookups.iter().flat_map(|lookup| &lookup.given)
    }
}

fn blocks<'a>(route: &'a Route<'_>) -> impl Iterator<Item = (String, Place)> + 'a {
    let folder = &route.module.folder;
    folder.addresses().map(|address| (format!("{}{address}", route.prefix), folder.place_of(address)))
}

/// What `get` would write, so that no run needs that command.
fn manifest(routes: &[Route<'_>]) -> String {
    let record = |route: &Route<'_>| Record {
        key: route.prefix.split('.').skip(1).step_by(2).collect::<Vec<_>>().join("."),
        source: route.source.to_owned(),
        version: None,
        dir: if route.path.is_empty() { "." } else { route.path }.to_owned(),
    };
    serde_json::to_string(&Manifest { modules: routes.iter().map(record).collect() }).expect("strings are JSON")
}

fn data_files(tree: &Tree, values: &[String]) -> Result<BTreeMap<String, PathBuf>, Problem> {
    let (mut data, root) = (DataFiles::default(), &tree.root().folder.path);
    for (path, module) in &tree.modules {
        let folder = &module.folder;
        data.add_folder(path, &folder.path)?;
        let sources: Vec<&str> = module.calls.values().map(|call| call.source.trim_end_matches('/')).collect();
        let strings: BTreeSet<&String> = folder.files.iter().flat_map(|file| &file.strings).collect();
        for text in strings.into_iter().filter(|text| !sources.contains(&text.trim_end_matches('/'))) {
            // A path is from the module's folder after `${path.module}`, and else from the root module's.
            data.add_named(path, &folder.path, text)?;
            if !path.is_empty() {
                data.add_named("", root, text)?;
            }
        }
    }
    values.iter().try_for_each(|text| data.add_named("", root, text))?;
    Ok(data.files)
}
