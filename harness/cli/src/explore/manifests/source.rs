//! The user's manifests as a source of cases.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};
use tfconform_base::{
    Error, Result,
    json::{self, FieldPath},
};
use tfconform_format::{hcl, object::ObjectRef, scenario::namespace};
use tfconform_judge::judge::batch::{Member, Sign, Symptom};

use super::{
    plain::{Plain, merge_patch},
    schema::is_fixed,
    served::{Documents, Served},
    stand_ins::{self, CaseCrds, StandIns},
    walk::Walk,
};
use crate::explore::{
    case::{Case, Lifecycle, MutationKind, Steps},
    files::ScenarioFolder,
    request::{Assignment, Request, nothing_to_explore},
    search::Search,
    seeds::NAME,
    show,
    source::{About, CaseSource, Company, Layout, batch_name},
    trials::Trials,
    wording::wording,
};

/// Each has a CRD of its own, which every provider on the cluster reads.
const CHANGING_CRDS_IN_A_BATCH: usize = 8;
/// The field manager that a scenario names where another manager takes part.
const MANAGER: &str = "platform";
/// Objects of these kinds affect the others in their namespace.
const APART: [&str; 2] = ["LimitRange", "ResourceQuota"];

pub struct Manifests<'a> {
    pub(super) assignment: Assignment<'a>,
    pub(super) served: Vec<Served>,
    left_out: Vec<String>,
    /// There are none where each case must have the user's own CRD.
    pub(super) stand_ins: Option<StandIns>,
}

impl<'a> Manifests<'a> {
    /// Takes on each manifest that a plain client can create and delete.
    pub async fn admit(assignment: Assignment<'a>) -> Result<Self> {
        let (request @ Request { input, .. }, profile) = (assignment.request, &assignment.cell.provider.profile);
        if profile.manifest.is_none() {
            let source = &profile.source;
            return Err(Error::Usage(format!(
                "{source} has no resource that takes a manifest; name another --provider"
            )));
        }
        let (plain, mut documents) = (Plain::open(assignment).await?, Documents::default());
        let (mut served, mut left_out) = (Vec::new(), input.left_out.clone());
        for manifest in &input.manifests {
            let alone = json!({"description": "A check.", "manifests": {"it": manifest.object}, "steps": ["plan"]});
            let own = match request.drafts.load(&alone) {
                Ok(_) => Served::of(manifest, input.crd_of(&manifest.object), &plain, &mut documents).await?,
                Err(problem) => Err(format!("cannot be a scenario's manifest: {problem}")),
            };
            match own {
                Ok(own) => served.push(own),
                Err(reason) => left_out.push(format!("{} {reason}", manifest.label())),
            }
        }
        // A cluster of the user's may have the CRD already.
        let stand_ins = (!plain.lease.cluster().foreign && request.batch_size > 1).then(StandIns::default);
        plain.lease.release().await?;
        if served.is_empty() {
            Err(nothing_to_explore(&left_out))
        } else {
            Ok(Self { assignment, served, left_out, stand_ins })
        }
    }

    fn crds(&self, case: &Case, layout: Layout, name: &str) -> Option<CaseCrds> {
        let crd = self.served[case.prototype].crd.as_ref()?;
        let stand_ins = self.stand_ins.as_ref().filter(|_| layout == Layout::Batch && !tries_whole_crd(case));
        Some(stand_ins.map_or_else(|| CaseCrds::of(crd, case), |stand_ins| stand_ins.crds(crd, case, name)))
    }

    /// The resource for a manifest, with its lists typed.
    fn with_typed_lists(&self, served: &Served, label: &str, mut manifest: Value) -> Result<String> {
        if served.is_namespaced {
            manifest["metadata"]["namespace"] = namespace::PLACEHOLDER.into();
        }
        let resource = self.assignment.cell.provider.profile.manifest.as_ref().expect("it was admitted");
        resource.block(label, &hcl::typed_expression(&manifest), None, None)
    }
}

/// A fault that comes from the schema of an unused field needs no change, so only the plainest cases have the whole CRD.
fn tries_whole_crd(case: &Case) -> bool {
    case.change == MutationKind::Nothing && case.at.is_empty() && case.path <= Lifecycle::Adopt
}

impl CaseSource for Manifests<'_> {
    async fn walk(&self, search: &Search<'_, Self>) -> Result<()> {
        let Assignment { report, older, .. } = self.assignment;
        let seed = report.borrow().seed;
        search.setting().left_out.clone_from(&self.left_out);
        show::start(&search.setting(), self.served.len(), "object", seed, older.is_some());
        Walk::new(self, search).all().await
    }

    async fn valid(&self, cases: &[Case], trials: &Trials<'_, Self>) -> Result<Vec<bool>> {
        let (plain, mut valid) = (Plain::open(self.assignment).await?, Vec::new());
        for case in cases {
            valid.push(trials.is_known(case)? || plain.refuses(case).await?.is_none());
        }
        plain.lease.release().await.map(|()| valid)
    }

    fn scenario(&self, cases: &[&Case], layout: Layout, folder: &ScenarioFolder) -> Result<Value> {
        let Assignment { cell, seeds, older, .. } = self.assignment;
        let (mut manifests, mut hcl) = (Map::new(), String::new());
        let (mut crds, mut later_crds) = (IndexSet::new(), IndexSet::new());
        let mut between = Vec::new();
        for (position, case) in cases.iter().enumerate() {
            let served = &self.served[case.prototype];
            let name = if layout == Layout::Batch { batch_name(position) } else { served.kind().to_lowercase() };
            let own = self.crds(case, layout, &name);
            let [before, after] = [&case.before, &case.after].map(|form| {
                let form = if layout == Layout::Batch { served.renamed(form, &name) } else { form.clone() };
                if let Some(own) = &own { own.holding(form) } else { form }
            });
            if let Some(CaseCrds { first, later }) = own {
                crds.insert(folder.add_crd(&first)?);
                later_crds.extend(later.map(|crd| folder.add_crd(&crd)).transpose()?);
            }
            between.extend(match case.path {
                Lifecycle::Drift => Some(json!({"patch": {"object": name, "merge": merge_patch(&before, &after)}})),
                Lifecycle::SecondWriter => {
                    seeds.second_writer.as_ref().map(|hcl| json!({"configure": {"hcl": hcl.replace(NAME, &name)}}))
                }
                _ => case.changes().then(|| json!({"edit": {&name: json_patch::diff(&before, &after)}})),
            });
            match case.path {
                Lifecycle::TypedLists => hcl += &self.with_typed_lists(served, &name, before)?,
                _ => drop(manifests.insert(name, before)),
            }
        }
        between.extend((!later_crds.is_empty()).then(|| json!({"crds": later_crds})));
        let (path, resources) = (cases[0].path, manifests.keys().cloned().collect());
        let [create, change] = ["create", "change"].map(|name| json!({"name": name}));
        let steps = Steps { resources, first: Vec::new(), between, create, change, older };
        let is_shared = matches!(path, Lifecycle::Adopt | Lifecycle::Drift);
        let names_provider = matches!(path, Lifecycle::Upgrade | Lifecycle::TypedLists);
        let keys = [
            ("requires", names_provider.then(|| json!({"provider": cell.provider.profile.source}))),
            ("crds", (!crds.is_empty()).then(|| json!(crds))),
            ("field_manager", is_shared.then(|| json!({"name": MANAGER, "force": true}))),
            // The cases with no change try the destroy.
            ("skip_checks", (layout == Layout::Batch && cases[0].changes()).then(|| json!(["destroys"]))),
            ("manifests", (!manifests.is_empty()).then(|| manifests.into())),
            ("hcl", (!hcl.is_empty()).then(|| hcl.into())),
            ("steps", Some(steps.on(path))),
        ];
        Ok(keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
    }

    /// It has the whole CRD, since a stand-in depends on the other cases.
    fn identity(&self, case: &Case) -> Result<Value> {
        let Case { prototype, path, before, after, crd_fields, .. } = case;
        let Assignment { older, seeds, .. } = self.assignment;
        let crd = self.served[*prototype].crd.as_ref().map(|crd| (&crd.digest, self.stand_ins.is_some()));
        let fields = Vec::from_iter(crd_fields.iter().map(|field| field.in_object.to_string()));
        let older = older.filter(|_| *path == Lifecycle::Upgrade);
        let writer = seeds.second_writer.as_ref().filter(|_| *path == Lifecycle::SecondWriter);
        Ok(json!([path, before, json_patch::diff(before, after), crd, tries_whole_crd(case), fields, older, writer]))
    }

    fn company(&self, case: &Case) -> Company {
        let served = &self.served[case.prototype];
        let is_alone = served.needs_its_name || case.path == Lifecycle::SecondWriter;
        let changes_users_crd = !case.crd_fields.is_empty() && self.stand_ins.is_none();
        let is_apart = is_alone || APART.contains(&served.kind()) || changes_users_crd;
        let key = format!("{} {:?}", case.changes(), is_apart.then_some((case.prototype, &case.crd_fields)));
        let most = if case.crd_fields.is_empty() { usize::MAX } else { CHANGING_CRDS_IN_A_BATCH };
        Company { key, most: if is_alone { 1 } else { most } }
    }

    fn member(&self, case: &Case, name: String) -> Member {
        let Served { name: alone, crd, .. } = &self.served[case.prototype];
        let changing = (!case.crd_fields.is_empty()).then_some((case.path, name.as_str()));
        let groups = crd.as_ref().map(|crd| (stand_ins::group(crd, changing), crd.group().to_owned()));
        Member { name, alone: alone.clone(), groups, ..Member::default() }
    }

    fn may_cut(&self, _: &Case, place: &FieldPath) -> bool {
        !is_fixed(place)
    }

    fn cause(&self, case: &Case, Symptom { check, message, sign, .. }: &Symptom) -> String {
        match sign {
            Sign::Crash(Some(site)) => format!("crash in {site}"),
            _ => format!("{check} of a manifest: {}", wording(message, self.served[case.prototype].kind())),
        }
    }

    /// With no error to tell silent faults apart, the path has to. What happens around an object is a group of its own.
    fn group(&self, case: &Case, symptom: &Symptom) -> String {
        let is_silent = symptom.is_silent();
        let path = match case.path {
            Lifecycle::ImportBlock | Lifecycle::Adopt if symptom.step > 0 => Lifecycle::ImportCommand,
            _ if symptom.step == 0 => Lifecycle::Create,
            other => other,
        };
        let null = if case.change == MutationKind::Null && is_silent { " with a null" } else { "" };
        let on = if is_silent || path > Lifecycle::Upgrade { format!(", on {path}{null}") } else { String::new() };
        self.cause(case, symptom) + &on
    }

    fn about(&self, case: &Case) -> About {
        // The deepest place that holds the whole change. Shrinking may have moved it.
        let paths = json::differences(&case.before, &case.after).into_iter().map(|difference| difference.path);
        let place = paths.reduce(|FieldPath(one), FieldPath(other)| {
            FieldPath(one.into_iter().zip(other).take_while(|(one, other)| one == other).map(|pair| pair.0).collect())
        });
        let kind = self.served[case.prototype].kind();
        About {
            title: ObjectRef::of(&case.before).to_string(),
            description: case.description(kind, &place.unwrap_or_default().to_string(), "change"),
            words: vec![kind.to_owned(), case.path.to_string()],
        }
    }
}
