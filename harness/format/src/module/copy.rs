//! The safe copy of a module, as data.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;
use tfconform_base::version::Version;

use super::{
    Constraint, CopyError, Layout, Locked, Missing, Request, Survey, address, clusters,
    disarm::disarm,
    draft::Draft,
    files::DataFiles,
    graph::Resolver,
    left_out, made_up, marks, next_change, reads,
    remote::{MANIFEST, Manifest, Record},
    sensitive,
    substitute::{drop_values, substitute},
    tree::{Owner, Route, Tree, owner},
    usage::Usage,
    variables,
};

/// The first release of either engine that has `terraform_data`.
const HAS_DATA_RESOURCE: Version = Version::new(1, 4, 0);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct SafeCopy {
    /// The configuration, by path from the root module's folder. A path may start with `../`.
    pub texts: BTreeMap<String, String>,
    pub layout: Layout,
    /// The sources of the providers that it needs.
    pub providers: BTreeSet<String>,
    /// Those that the root module names, and those that it has a `provider` block with no alias for.
    pub declared: BTreeSet<String>,
    pub configured: BTreeSet<String>,
    /// Input values that must not be shown.
    pub sensitive: Vec<Value>,
    /// The names of the root module's variables.
    pub variables: BTreeSet<String>,
    pub survey: Survey,
}

impl SafeCopy {
    pub fn make(request: &Request<'_>) -> Result<Self, CopyError> {
        let (tree, inputs) = (Tree::read(request)?, request.inputs);
        let (routes, root, mut survey) = (tree.routes(), &tree.root().folder, Survey::default());
        let mut drafts: IndexMap<&str, Draft<'_>> =
            tree.modules.iter().map(|(path, module)| (path.as_str(), Draft::new(module))).collect();
        drafts.values_mut().for_each(|draft| disarm(draft, request));
        if request.rehearses() {
            (survey.clusters, survey.cluster_names) = clusters::separate(&mut drafts, &routes, request);
        }

        let usage = Usage::of(&drafts, Resolver { tree: &tree, request: *request });
        let functions = usage.functions.iter().map(|(place, name)| {
            (place.clone(), format!("{name} needs a provider that is never started here; put its result in a variable"))
        });
        let refusals: BTreeSet<_> = drafts.values().flat_map(|draft| draft.refusals.clone()).chain(functions).collect();
        if !refusals.is_empty() {
            return Err(CopyError::Refused(refusals.into_iter().collect()));
        }

        let has_data_resource = *request.engine_version >= HAS_DATA_RESOURCE;
        for (path, draft) in &mut drafts {
            drop_values(draft, path, &usage);
            if let Some(rehearsing) = &inputs.rehearsing {
                survey.reads.extend(reads::keep(draft, path, &usage, has_data_resource));
                if let Some(word) = rehearsing.next_change {
                    next_change::make(draft, request, word);
                }
            }
        }
        survey.has_unwatched_reads = !has_data_resource && !survey.reads.is_empty();
        let lookups = substitute(&mut drafts, &routes, &usage, request);
        let (secret_names, secret_values) = sensitive::variables(&tree);
        let variables = variables::read(request, root, &usage, &secret_names)?;
        let lacking = lookups.iter().filter(|lookup| lookup.input.is_certain || lookup.values.is_empty());
        let missing: Vec<_> = variables.missing.into_iter().chain(lacking.map(|it| it.input.clone())).collect();
        if missing.iter().any(|input| input.is_certain) {
            return Err(CopyError::Missing(Missing(missing)));
        }
        variables.made_up.iter().for_each(|input| variables::let_pass(&mut drafts, &usage, input));

        for route in &routes {
            survey_route(&mut survey, route, &drafts[route.path], request);
            let counted = usage.counted_by_cluster.iter().filter(|(path, _)| *path == route.path);
            survey.counted_by_cluster.extend(counted.map(|(_, address)| format!("{}{address}", route.prefix)));
            survey.left_out.extend(left_out::of_route(route, &drafts[route.path], &usage, &variables.given));
        }
        if request.rehearses() {
            survey.locked =
                Locked::read(&inputs.folder)?.releases.into_iter().map(|(source, (it, _))| (source, it)).collect();
        }
        survey.made_up =
            variables.made_up.into_iter().chain(lookups.iter().filter_map(|it| it.made_up.clone())).collect();
        survey.stand_in_values = lookups.iter().flat_map(|it| it.given.values()).map(marks::removed).collect();
        (survey.alterations, survey.lookups) = (variables.alterations, lookups);
        survey.second_guesses = variables.second_guesses;
        survey.keys_read.clone_from(&usage.keys_read);

        let mut copy = Self {
            sensitive: [variables.sensitive, secret_values, inputs.stand_ins.sensitive().cloned().collect()].concat(),
            variables: root.named("var.").map(str::to_owned).collect(),
            survey,
            ..Self::default()
        };
        if copy.survey.made_up.iter().any(|input| input.value.to_string().contains(made_up::FILE.0)) {
            copy.add(made_up::FILE.0.into(), made_up::FILE.1.into(), None);
        }
        copy.add(MANIFEST.into(), manifest(&routes), None);
        variables.files.into_iter().for_each(|(name, text, origin)| copy.add(name, text, origin));
        drafts.into_iter().for_each(|(path, draft)| copy.add_module(path, draft));
        copy.survey.alterations.sort_by(|a, b| (a.kind, &a.place, &a.subject).cmp(&(b.kind, &b.place, &b.subject)));
        copy.survey.alterations.dedup();

        let mut data = data_files(&tree, &variables.strings)?;
        data.retain(|path, _| !copy.texts.contains_key(path));
        let place = inputs.rehearsing.as_ref().map(|rehearsing| rehearsing.place.as_path());
        copy.layout = Layout::new(data, copy.texts.keys(), &inputs.folder, place);
        let is_configured = |source: &&String| {
            let mut blocks =
                tree.modules.values().flat_map(|it| it.folder.top_level().map(move |block| (&it.folder, block.entry)));
            blocks.any(|(folder, block)| {
                block.name == "provider" && folder.source(block.label(0)) == super::bare_source(source)
            })
        };
        let sources: BTreeSet<&String> = copy.survey.for_cluster.values().collect();
        copy.survey.unconfigured = sources.into_iter().filter(|source| !is_configured(source)).cloned().collect();
        Ok(copy)
    }

    fn add_module(&mut self, path: &str, draft: Draft<'_>) {
        let Draft { edits, additions, alterations, providers, configured, constraints, .. } = draft;
        if path.is_empty() {
            (self.declared, self.configured) = (providers.clone(), configured);
        }
        for edits in edits {
            let name = address::join(path, &edits.file.name());
            self.survey.added_lines.insert(name.clone(), edits.added_lines());
            self.add(name, edits.apply(), Some(edits.file.path.clone()));
        }
        additions.into_files().into_iter().for_each(|(name, text)| self.add(address::join(path, &name), text, None));
        self.survey
            .constraints
            .extend(constraints.into_iter().map(|it| Constraint { is_in_root: path.is_empty(), ..it }));
        self.survey.alterations.extend(alterations);
        self.providers.extend(providers);
    }

    fn add(&mut self, path: String, text: String, origin: Option<PathBuf>) {
        self.survey.origins.extend(origin.map(|origin| (path.clone(), origin)));
        self.texts.insert(path, text);
    }
}

/// Adds what has an address that depends on the way to its module.
fn survey_route(survey: &mut Survey, route: &Route<'_>, draft: &Draft<'_>, request: &Request<'_>) {
    let (folder, whole) = (&route.module.folder, |address: &str| format!("{}{address}", route.prefix));
    for address in folder.addresses() {
        survey.blocks.insert(whole(address), folder.place_of(address));
        if let Some(Owner::Provider(provider)) =
            owner(request, folder, address).filter(|_| !address.starts_with("ephemeral."))
            && !provider.is_helper
        {
            survey.for_cluster.insert(whole(address), provider.source.clone());
        }
    }
    survey.provisioned.extend(draft.provisioned.iter().map(|address| whole(address)));
    let is_gone: Vec<_> = draft.edits.iter().map(|edits| edits.covered()).collect();
    for block in folder.top_level().filter(|it| it.entry.name == "moved" && !is_gone[it.file](it.entry.span.start)) {
        let from = block.entry.child("from").and_then(|from| from.value.as_str()).unwrap_or_default();
        survey.moved.insert(whole(from), folder.place(block));
    }
}

/// What `get` would write, so that no run needs that command.
fn manifest(routes: &[Route<'_>]) -> String {
    let record = |route: &Route<'_>| Record {
        key: route.prefix.split('.').skip(1).step_by(2).join("."),
        source: route.source.to_owned(),
        version: None,
        dir: if route.path.is_empty() { "." } else { route.path }.to_owned(),
    };
    serde_json::to_string(&Manifest { modules: routes.iter().map(record).collect() }).expect("strings are JSON")
}

fn data_files(tree: &Tree, values: &[String]) -> Result<BTreeMap<String, PathBuf>, CopyError> {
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
