//! The user's manifests as a source of cases.

use std::collections::{HashSet, VecDeque};

use itertools::Itertools;
use serde_json::{Value, json};
use tfconform_base::{
    Error, Result,
    json::{self, FieldPath},
};
use tfconform_format::{object::ObjectRef, scenario::Crd};
use tfconform_judge::judge::batch::{Member, Sign, Symptom};

use super::{
    crd_fields,
    input::serving,
    plain::{Plain, merge_patch},
    schedule::{PATHS, Schedule},
    schema::is_fixed,
    served::{Documents, Served},
};
use crate::explore::{
    case::{Case, Lifecycle, MutationKind, Steps},
    files::ScenarioFolder,
    request::{Assignment, nothing_to_explore},
    search::Search,
    seeds::NAME,
    show,
    source::{About, CaseSource, Company, Layout, batch_name},
    trials::Trials,
    wording::wording,
};

/// Where there is no other budget.
const DEFAULT_CASES: usize = 100;
/// One case in so many leaves the manifest as it is, while there are such cases.
const UNCHANGED_EVERY: usize = 4;
/// The field manager that a scenario names where another manager takes part.
const MANAGER: &str = "platform";
/// Objects of these kinds affect the others in their namespace.
const APART: [&str; 2] = ["LimitRange", "ResourceQuota"];

pub struct Manifests<'a> {
    assignment: Assignment<'a>,
    served: Vec<Served>,
    left_out: Vec<String>,
}

impl<'a> Manifests<'a> {
    /// Takes on each manifest that a plain client can create and delete.
    pub async fn admit(assignment: Assignment<'a>) -> Result<Self> {
        let (input, profile) = (assignment.request.input, &assignment.cell.provider.profile);
        if profile.manifest.is_none() {
            let source = &profile.source;
            return Err(Error::Usage(format!(
                "{source} has no resource that takes a manifest; name another --provider"
            )));
        }
        let (plain, mut documents) = (Plain::open(assignment, &assignment.cell.scenario).await?, Documents::default());
        let mut all = Self { assignment, served: Vec::new(), left_out: input.left_out.clone() };
        for manifest in &input.manifests {
            let alone = json!({"description": "A check.", "manifests": {"it": manifest.object}, "steps": ["plan"]});
            let served = match assignment.request.drafts.load(&alone) {
                Ok(_) => Served::of(manifest, input.crd_of(&manifest.object), &plain, &mut documents).await?,
                Err(problem) => Err(format!("cannot be a scenario's manifest: {problem}")),
            };
            match served {
                Ok(served) => all.served.push(served),
                Err(reason) => all.left_out.push(format!("{} {reason}", manifest.label())),
            }
        }
        // A cluster of the user's may have the CRD already.
        if !plain.lease.cluster().foreign
            && all.served.iter().all(|it| it.crd.is_none() || it.object["status"].is_null())
        {
            for crd in all.served.iter_mut().flat_map(|served| &mut served.lean_crd) {
                *crd = Crd::new(crd_fields::without_status(&crd.object));
            }
        }
        plain.lease.release().await?;
        if all.served.is_empty() { Err(nothing_to_explore(&all.left_out)) } else { Ok(all) }
    }

    /// It has the CRDs that most batches have, so that they stay installed.
    async fn plain(&self) -> Result<Plain> {
        let crds = self.served.iter().filter_map(|served| served.lean_crd.as_ref());
        Plain::open(self.assignment, &*serving(crds, self.assignment.request.drafts)?).await
    }

    /// One creation for each CRD that the other cases have in its lean form. These do not count against `--cases`.
    fn on_whole_crds(&self) -> Vec<Case> {
        let digest = |crd: &Option<Crd>| crd.as_ref().map(|crd| crd.digest.clone());
        let cut = self.served.iter().enumerate().filter(|(_, served)| digest(&served.crd) != digest(&served.lean_crd));
        let firsts = cut.unique_by(|(_, served)| digest(&served.crd));
        firsts.map(|(index, served)| Case::create(index, &served.object)).collect()
    }

    /// The cases in which something happens around a manifest. The manifests take turns.
    fn unchanged(&self) -> VecDeque<Case> {
        let mut all = Vec::new();
        for (index, Served { object, crd, .. }) in self.served.iter().enumerate() {
            let on = |path| Case { path, ..Case::create(index, object) };
            let of_crd = crd.iter().flat_map(|crd| crd_fields::spare(&crd.object, object)).flat_map(|fields| {
                let at = vec![fields[0].in_object.to_string()];
                let case = |path| Case { crd_fields: fields.clone(), at: at.clone(), ..on(path) };
                [Lifecycle::CrdGains, Lifecycle::CrdLoses].map(case)
            });
            let second_writer = self.assignment.seeds.second_writer.as_ref().map(|_| on(Lifecycle::SecondWriter));
            all.extend([on(Lifecycle::Adopt)].into_iter().chain(second_writer).chain(of_crd).enumerate());
        }
        all.sort_by_key(|(turn, _)| *turn);
        all.into_iter().map(|(_, case)| case).collect()
    }

    /// The schedule's next case that is no repeat, and that the server allows.
    async fn draw(
        &self,
        schedule: &mut Schedule,
        met: &mut HashSet<(Lifecycle, Value, Value)>,
        plain: &Plain,
        search: &Search<'_, Self>,
    ) -> Result<Option<Case>> {
        while let Some((mutation, case)) = schedule.draw().filter(|_| !search.trials.is_late()) {
            if let Some(both) = mutation.both_alternatives(&self.served[case.prototype].object)
                && plain.refuses_to_create(&both).await?.is_none()
            {
                continue;
            }
            if !met.insert((case.path, case.before.clone(), case.after.clone())) {
                continue;
            }
            if search.trials.is_known(&case)? || plain.refuses(&case).await?.is_none() {
                schedule.advance();
                return Ok(Some(case));
            }
            search.setting().dropped += 1;
        }
        Ok(None)
    }
}

/// A fault that comes from the schema of the `status` needs no change, so only the plainest cases have that schema.
fn tries_whole_crd(case: &Case) -> bool {
    case.change == MutationKind::Nothing && case.at.is_empty() && case.path <= Lifecycle::Adopt
}

impl CaseSource for Manifests<'_> {
    async fn walk(&self, search: &Search<'_, Self>) -> Result<()> {
        let (Assignment { request, older, .. }, seed) = (self.assignment, self.assignment.report.borrow().seed);
        search.setting().left_out.clone_from(&self.left_out);
        show::start(&search.setting(), self.served.len(), "object", seed, older.is_some());
        let objects = Vec::from_iter(self.served.iter().map(|served| (&served.object, &served.schema)));
        let paths = Vec::from_iter(PATHS.into_iter().filter(|path| *path != Lifecycle::Upgrade || older.is_some()));
        let (mut schedule, mut unchanged, mut met) =
            (Schedule::new(&objects, &paths, seed), self.unchanged(), HashSet::new());
        let mut on_whole_crds = self.on_whole_crds();
        loop {
            let (plain, mut cases) = (self.plain().await?, Vec::new());
            // A batch has only one path, so this many fill the batches by a third.
            while cases.len() < UNCHANGED_EVERY * request.batch_size.div_ceil(2) && search.cases_left(DEFAULT_CASES) > 0
            {
                let is_turn_of_unchanged = (cases.len() + 1).is_multiple_of(UNCHANGED_EVERY) && !unchanged.is_empty();
                let changed = if is_turn_of_unchanged {
                    None
                } else {
                    self.draw(&mut schedule, &mut met, &plain, search).await?
                };
                let Some(case) = changed.or_else(|| unchanged.pop_front()) else { break };
                cases.extend(search.affords(&case, DEFAULT_CASES)?.then_some(case));
            }
            plain.lease.release().await?;
            if cases.is_empty() {
                return Ok(());
            }
            cases.append(&mut on_whole_crds);
            search.run(&cases).await?;
            search.group_failures();
        }
    }

    async fn valid(&self, cases: &[Case], trials: &Trials<'_, Self>) -> Result<Vec<bool>> {
        let (plain, mut valid) = (self.plain().await?, Vec::new());
        for case in cases {
            valid.push(trials.is_known(case)? || plain.refuses(case).await?.is_none());
        }
        plain.lease.release().await.map(|()| valid)
    }

    fn scenario(&self, cases: &[&Case], layout: Layout, folder: &ScenarioFolder) -> Result<Value> {
        let Assignment { cell, seeds, older, .. } = self.assignment;
        let (mut manifests, mut crds, mut between) = (json!({}), Vec::new(), Vec::new());
        for (position, case) in cases.iter().enumerate() {
            let served = &self.served[case.prototype];
            let name = if layout == Layout::Batch { batch_name(position) } else { served.kind().to_lowercase() };
            let [before, after] = [&case.before, &case.after]
                .map(|form| if layout == Layout::Batch { served.renamed(form, &name) } else { form.clone() });
            let is_lean = layout == Layout::Batch && !tries_whole_crd(case);
            let crd = match if is_lean { &served.lean_crd } else { &served.crd } {
                Some(crd) if !case.crd_fields.is_empty() => {
                    let [with, without] = crd_fields::versions(&crd.object, &case.crd_fields).map(Crd::new);
                    let [first, later] =
                        if case.path == Lifecycle::CrdGains { [without, with] } else { [with, without] };
                    between.extend((position == 0).then_some(json!({"crds": [folder.add_crd(&later)?]})));
                    Some(folder.add_crd(&first)?)
                }
                crd => crd.as_ref().map(|crd| folder.add_crd(crd)).transpose()?,
            };
            between.extend(match case.path {
                Lifecycle::Drift => Some(json!({"patch": {"object": name, "merge": merge_patch(&before, &after)}})),
                Lifecycle::SecondWriter => {
                    seeds.second_writer.as_ref().map(|hcl| json!({"configure": {"hcl": hcl.replace(NAME, &name)}}))
                }
                _ => case.changes().then(|| json!({"edit": {&name: json_patch::diff(&before, &after)}})),
            });
            crds.extend(crd.filter(|crd| !crds.contains(crd)));
            manifests[name] = before;
        }
        let (path, resources) = (cases[0].path, manifests.as_object().expect("a map").keys().cloned().collect());
        let [create, change] = ["create", "change"].map(|name| json!({"name": name}));
        let steps = Steps { resources, first: Vec::new(), between, create, change, older };
        let is_shared = matches!(path, Lifecycle::Adopt | Lifecycle::Drift);
        let keys = [
            ("requires", (path == Lifecycle::Upgrade).then(|| json!({"provider": cell.provider.profile.source}))),
            ("crds", (!crds.is_empty()).then(|| json!(crds))),
            ("field_manager", is_shared.then(|| json!({"name": MANAGER, "force": true}))),
            ("manifests", Some(manifests)),
            ("steps", Some(steps.on(path))),
        ];
        Ok(keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
    }

    fn company(&self, case: &Case) -> Company {
        let served = &self.served[case.prototype];
        let is_alone = served.needs_its_name || case.path == Lifecycle::SecondWriter || tries_whole_crd(case);
        let is_apart = is_alone || APART.contains(&served.kind()) || !case.crd_fields.is_empty();
        let key = if is_apart { format!("{} {:?}", case.prototype, case.crd_fields) } else { String::new() };
        Company { key, most: if is_alone { 1 } else { usize::MAX } }
    }

    fn member(&self, case: &Case, name: String) -> Member {
        let alone = self.served[case.prototype].name.clone();
        Member { name, alone, may_be_invalid: false, change_may_be_invalid: false, should_be_idle: false }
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
