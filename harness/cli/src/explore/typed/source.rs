//! Typed resources as a source of cases.

use std::{cell::RefCell, collections::BTreeMap, sync::LazyLock};

use regex::Regex;
use serde_json::{Value, json};
use tfconform_base::{
    Result,
    json::{FieldPath, Segment},
};
use tfconform_judge::judge::batch::{Member, Sign, Symptom};
use tfconform_runtime::runner::Cell;

use super::{
    blocks::Blocks,
    breaking,
    catalog::Catalog,
    configuration,
    coverage::Tally,
    plan,
    prototype::{Prototype, named},
    schema::{Node, resource_types},
    walk::Walk,
};
use crate::explore::{
    case::{Case, Lifecycle, MutationKind, Steps},
    files::ScenarioFolder,
    record::{SchemaChange, SettingRecord},
    request::Assignment,
    search::Search,
    source::{About, CaseSource, Company, Layout, batch_name},
    trials::{Trial, Trials},
    wording::wording,
};

/// The name of a resource that runs alone.
const ALONE: &str = "example";
/// An empty block is the likeliest cause of a crash, which costs a whole batch.
const EMPTY_BLOCKS_IN_A_BATCH: usize = 6;

/// The attribute that the engine names when a provider breaks its rules. Its words are the same for each attribute.
static BLAMED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?s)^Provider produced.*?(?:for \w+\.{ALONE}|value: )((?:\.\w+)+)")).expect("valid")
});

pub struct Typed<'a> {
    pub assignment: Assignment<'a>,
    pub catalog: &'a Catalog,
    pub prototypes: Vec<Prototype<'a>>,
    /// The schemas of the baseline, if there is one.
    pub old_types: BTreeMap<String, Node>,
    pub tally: RefCell<Tally>,
    pub blocks: RefCell<Blocks>,
    /// The types whose coverage is reported.
    chosen: Vec<&'a str>,
    /// The types and the resources of the user's that have no prototype, each with the reason.
    left_out: Vec<(String, String)>,
    schema_changes: Vec<SchemaChange>,
}

pub async fn explore(assignment: Assignment<'_>) -> Result<()> {
    let Assignment { request, cell, seeds, .. } = assignment;
    let types = resource_types(&*request.runner.shapes(cell).await?);
    let old_types = match request.baseline {
        Some(provider) => {
            resource_types(&*request.runner.shapes(&Cell { provider: provider.clone(), ..cell.clone() }).await?)
        }
        None => Default::default(),
    };
    let is_wanted = |name: &str| {
        plan::is_named(request.types, name) || request.resources.iter().any(|resource| resource.resource_type == name)
    };
    let schema_changes = breaking::changes(&old_types, &types, is_wanted);
    let catalog = &Catalog::new(types, seeds);
    let chosen = plan::chosen(catalog, request.types, &Vec::from_iter(old_types.keys()))?;

    let of_types = chosen.iter().map(|name| ((*name).to_owned(), plan::prototype(catalog, seeds, name)));
    let of_files = request.resources.iter().map(|own| (own.label.clone(), plan::users_prototype(catalog, seeds, own)));
    let (mut prototypes, mut left_out) = (Vec::new(), Vec::new());
    for (label, prototype) in of_types.chain(of_files) {
        match prototype {
            Ok(mut prototype) => {
                prototype.index = prototypes.len();
                prototypes.push(prototype);
            }
            Err(reason) => left_out.push((label, reason)),
        }
    }
    for own in request.resources.iter().filter(|own| !own.computed.is_empty()) {
        left_out
            .push((own.label.clone(), format!("is explored without what is computed: {}", own.computed.join(", "))));
    }
    let (tally, blocks) = Default::default();
    let source = Typed { assignment, catalog, prototypes, old_types, tally, blocks, chosen, left_out, schema_changes };
    Search::explore(assignment, &source).await
}

impl Typed<'_> {
    /// How a case fails, apart from where.
    pub fn way(&self, case: &Case, symptom: &Symptom) -> String {
        if symptom.is_silent() { symptom.check.to_string() } else { self.cause(case, symptom) }
    }

    /// Whether a case is about a large block that many kinds have.
    pub fn is_shared(&self, case: &Case) -> bool {
        self.catalog.is_shared(self.prototypes[case.prototype].resource_type, &case.at)
    }

    /// Whether a creation ends in a destroy. That of a whole type does and, with a budget, that of its own attribute.
    fn tries_destroy(&self, case: &Case) -> bool {
        case.at.is_empty() || (self.assignment.request.budget.is_limited() && !self.is_shared(case))
    }

    /// A case as a batch runs it.
    fn batched(&self, case: &Case) -> Case {
        let mut case = case.clone();
        if self.is_shared(&case) {
            let (schema, idle) = (self.prototypes[case.prototype].schema, &self.assignment.seeds.idle);
            configuration::merge(schema, &mut case.before, idle);
            configuration::merge(schema, &mut case.after, idle);
        }
        case
    }

    /// The scenario with the second configuration in full, or with this `edit` in its place.
    fn written(&self, cases: &[(String, &Case)], edit: Option<Value>) -> Value {
        let Assignment { cell, seeds, older, .. } = self.assignment;
        let hcl = |end: fn(&Case) -> &Value| -> String {
            cases.iter().map(|(name, case)| self.prototypes[case.prototype].hcl(end(case), name, case.path)).collect()
        };
        let (path, before, after) = (cases[0].1.path, hcl(|case| &case.before), hcl(|case| &case.after));
        let between = match path {
            Lifecycle::NewFiles => vec![json!({"configure": {"files": seeds.new_files}})],
            _ => Vec::from_iter((before != after).then(|| edit.unwrap_or(json!({"configure": {"hcl": after}})))),
        };
        let address = |(name, case): &(String, &Case)| {
            let own = &self.prototypes[case.prototype];
            own.host.as_deref().filter(|_| path == Lifecycle::Gone).unwrap_or(own).address(name)
        };
        let resources = Vec::from_iter(cases.iter().map(address));

        // Whether a creation settles is a case of its own. A provider is free to replace a resource for a change.
        let mut create = json!({"name": "create"});
        if path != Lifecycle::Create {
            create["skip_checks"] = json!(["converges"]);
        }
        let allowed = |case: &Case| {
            if case.changes() { json!(["update", "no-op", "replace"]) } else { json!(["update", "no-op"]) }
        };
        let expect = match cases {
            [(_, only)] => allowed(only),
            several => resources.iter().zip(several).map(|(address, (_, case))| (address, allowed(case))).collect(),
        };
        let mut first = Vec::new();
        for (name, case) in cases {
            for object in self.prototypes[case.prototype].needs(&case.at) {
                let step = json!({"create": {"object": named(object, name)}});
                first.extend((!first.contains(&step)).then_some(step));
            }
        }
        let older = if path == Lifecycle::UpgradeOldest { self.assignment.oldest() } else { older };
        let change = json!({"name": "change", "expect": expect});
        let steps = Steps { resources, first, between, create, change, older };

        let mut scenario = json!({"requires": {"provider": cell.provider.profile.source}});
        if path == Lifecycle::Unknown {
            // Older engines have no `terraform_data`.
            scenario["requires"]["engine_version"] = ">=1.4.0".into();
        }
        if !seeds.files.is_empty() {
            scenario["files"] = json!(seeds.files);
        }
        (scenario["hcl"], scenario["steps"]) = (before.into(), steps.on(path));
        scenario
    }
}

impl CaseSource for Typed<'_> {
    async fn walk(&self, search: &Search<'_, Self>) -> Result<()> {
        search.setting().schema_changes.clone_from(&self.schema_changes);
        let walk = Walk { source: self, search };
        self.left_out.iter().for_each(|(label, reason)| walk.leave_out(label, reason));
        walk.all().await
    }

    async fn valid(&self, cases: &[Case], trials: &Trials<'_, Self>) -> Result<Vec<bool>> {
        let ends = trials.run(&Vec::from_iter(cases.iter().flat_map(Case::ends))).await?;
        let was_applied = |end: &Option<Trial>| end.as_ref().is_none_or(|end| end.assessment.was_applied());
        let is_valid = |(case, ends): (&Case, &[_])| case.path == Lifecycle::Create || ends.iter().all(was_applied);
        Ok(cases.iter().zip(ends.chunks(2)).map(is_valid).collect())
    }

    fn scenario(&self, cases: &[&Case], layout: Layout, _: &ScenarioFolder) -> Result<Value> {
        if layout == Layout::Batch {
            let batched = Vec::from_iter(cases.iter().map(|case| self.batched(case)));
            let mut scenario = self.written(&Vec::from_iter((0..).map(batch_name).zip(&batched)), None);
            if cases[0].path != Lifecycle::Create {
                // The creations have tried the destroy, and what is sent.
                scenario["skip_checks"] = json!(["destroys", "sends", "extras"]);
            } else if !self.tries_destroy(cases[0]) {
                scenario["skip_checks"] = json!(["destroys"]);
            }
            return Ok(scenario);
        }
        let (case, alone) = (cases[0], [(ALONE.to_owned(), cases[0])]);
        let patch = json_patch::diff(&named(&case.before, ALONE), &named(&case.after, ALONE));
        let edit = (patch.len() == 1).then(|| json!({"edit": {self.prototypes[case.prototype].address(ALONE): patch}}));
        let short = self.written(&alone, edit);
        Ok(if self.assignment.request.drafts.load(&short).is_ok() { short } else { self.written(&alone, None) })
    }

    fn identity(&self, case: &Case) -> Result<Value> {
        self.scenario(&[case], Layout::Batch, self.assignment.request.drafts)
    }

    fn company(&self, case: &Case) -> Company {
        let prototype = &self.prototypes[case.prototype];
        let is_risky = case.change == MutationKind::Empty && case.path == Lifecycle::Create;
        let destroys = case.path == Lifecycle::Create && self.tries_destroy(case);
        // A shared block has a large schema, which each command of its batch decodes.
        let key = format!("{:?}", (prototype.seed.apart.then_some(&prototype.kind), self.is_shared(case), destroys));
        let most = if is_risky { EMPTY_BLOCKS_IN_A_BATCH } else { usize::MAX };
        Company { key, most: if prototype.seed.alone { 1 } else { most } }
    }

    fn member(&self, case: &Case, name: String) -> Member {
        // A create leaves a zero value out, and so hides that it is not valid. An update sends it.
        let is_zero = matches!(case.change, MutationKind::Zero | MutationKind::Empty) && !case.backwards;
        // A data source must be able to read an object that its own provider has made. No create has shown that values
        // go together, so such a case that is refused is tried again value by value.
        let own = &self.prototypes[case.prototype];
        let is_read =
            matches!(case.path, Lifecycle::Read | Lifecycle::Late) && (own.reader.is_some() || own.host.is_some());
        Member {
            name,
            alone: ALONE.into(),
            groups: None,
            // A value becomes unknown only after a create with it.
            may_be_invalid: (!is_read || case.change == MutationKind::Together) && case.path != Lifecycle::Unknown,
            change_may_be_invalid: is_zero,
            should_be_idle: case.path == Lifecycle::Upgrade && !case.changes(),
        }
    }

    /// An optional attribute or block that the case is not about, and that the seeds do not need.
    fn may_cut(&self, case: &Case, place: &FieldPath) -> bool {
        let (prototype, names) =
            (&self.prototypes[case.prototype], Vec::from_iter(place.keys().into_iter().map(String::from)));
        let seeded = || prototype.as_seeded().reaching(&case.at[..case.at.len().saturating_sub(1)]);
        !prototype.is_data()
            && case.path < Lifecycle::Late
            && matches!(place.0.last(), Some(Segment::Key(_)))
            && prototype.schema.at(&names).is_some_and(|node| !node.required)
            && !case.at.starts_with(&names)
            && configuration::get(&seeded(), &names).is_none()
    }

    fn cause(&self, case: &Case, Symptom { check, sign, .. }: &Symptom) -> String {
        let prototype = &self.prototypes[case.prototype];
        let identity = |names: &[String]| self.catalog.identity(prototype.resource_type, names);
        let (changed, owner) = (identity(&case.at), self.catalog.owner(prototype.resource_type, &case.at));
        match sign {
            Sign::Crash(site) => format!("crash in {}", site.as_ref().unwrap_or(&changed)),
            Sign::Error(text) => {
                let attribute = BLAMED.captures(text).map_or("", |found| found.extract::<1>().1[0]);
                format!("{check} of {owner}{attribute}: {}", wording(text, &prototype.kind))
            }
            Sign::Update => format!("update of {} after an upgrade", prototype.resource_type),
            Sign::Refusal => format!("refusal of {changed}"),
            Sign::Attribute(names) if !names.is_empty() => format!("{check} of {}", identity(names)),
            Sign::Attribute(_) | Sign::Replacement => format!("{check} of {changed}"),
            // The end of a field's path is the same in each kind that has the field. A map's keys are the case's own.
            Sign::Field { path, is_missing } => {
                let own =
                    [&case.before, &case.after].map(|form| configuration::map_keys(prototype.schema, form)).concat();
                let names = Vec::from_iter(path.keys().into_iter().filter(|key| !own.iter().any(|own| own == key)));
                let end = names[names.len().saturating_sub(2)..].join(".");
                format!("{check} of {owner}: {end} is {}", if *is_missing { "missing" } else { "wrong" })
            }
        }
    }

    fn group(&self, case: &Case, symptom: &Symptom) -> String {
        let (blocks, kind) = (self.blocks.borrow(), &self.prototypes[case.prototype].kind);
        match blocks.explaining(case, &self.way(case, symptom)).filter(|_| symptom.is_silent()) {
            Some(block) => format!("{} on {} of all under {kind}.{}", symptom.check, case.path, block.first.join(".")),
            None => self.cause(case, symptom),
        }
    }

    fn about(&self, case: &Case) -> About {
        let prototype = &self.prototypes[case.prototype];
        let can = match (case.change, case.backwards) {
            (MutationKind::Set, _) => "be set",
            (MutationKind::Remove, _) => "be removed",
            (MutationKind::AddItem, _) => "gain an item",
            (MutationKind::DropItem, _) => "lose an item",
            (MutationKind::Reorder, _) => "be reordered",
            (MutationKind::Zero, false) => "change to its zero value",
            (MutationKind::Zero, true) => "change from its zero value",
            (MutationKind::Empty, false) => "become empty",
            (MutationKind::Empty, true) => "stop being empty",
            _ => "change",
        };
        let special = Vec::from_iter((case.path >= Lifecycle::Unknown).then(|| case.path.to_string()));
        About {
            title: prototype.resource_type.to_owned(),
            description: case.description(prototype.resource_type, &case.at.join("."), can),
            words: [std::slice::from_ref(&prototype.kind), &case.at[case.at.len().saturating_sub(2)..], &special]
                .concat(),
        }
    }

    fn conclude(&self, setting: &mut SettingRecord) {
        setting.coverage = (!self.chosen.is_empty()).then(|| self.tally.borrow().coverage(self.catalog, &self.chosen));
    }
}
