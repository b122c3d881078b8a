//! A batch is one scenario with many cases in it. Each case is a resource, and gets a ruling of its own.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_base::json::{self, FieldPath};
use tfconform_format::{
    program::Errors,
    provider::Role,
    scenario::{Action, Check, namespace},
};

use super::{
    Fault, Finding, Subject,
    baseline::{self, Made},
    blame::{self, Cause},
    findings,
};
use crate::{
    engine::{Diagnostic, Plan, Shown, changed_attributes, changed_blanks},
    trace::{Object, StepKind, StepTrace, Trace},
};

/// One case of a batch.
#[derive(Default)]
pub struct Member {
    /// A word in the names of its resources and objects, and in those of no other member.
    pub name: String,
    /// What stands for that word when the case runs alone.
    pub alone: String,
    /// The API group that its object may have in the batch, and the one that it has alone.
    pub groups: Option<(String, String)>,
    /// Whether the provider or the server may rightly refuse its first configuration.
    pub may_be_invalid: bool,
    /// Whether the server may rightly refuse its change.
    pub change_may_be_invalid: bool,
    /// Whether nothing gives its last apply a cause to change it.
    pub should_be_idle: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Assessment {
    pub ruling: Ruling,
    pub effect: Effect,
    /// What an advisory check has found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    pub object_count: usize,
    /// Whether it should be idle, and its last plan updates it.
    #[serde(skip)]
    pub is_restless: bool,
    /// Its objects at the end, if it got that far.
    #[serde(skip)]
    pub objects: Vec<Made>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ruling {
    #[default]
    Passed,
    /// The case is not valid.
    Refused(String),
    /// There is at least one, and the first ranks highest.
    Failed(Vec<Symptom>),
    /// The baseline fails it too.
    FailedBefore(Vec<Symptom>),
    /// It says nothing about the provider under test.
    Unsupported(String),
    Broken(String),
}

/// What a case's second apply did to its objects.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    #[default]
    None,
    Changed,
    Replaced,
}

/// A fault of one case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Symptom {
    /// The step's position in the run.
    pub step: usize,
    pub check: Check,
    pub message: String,
    pub sign: Sign,
    /// For a difference from the baseline: an `assert` that only the baseline meets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assertion: Option<Value>,
}

/// How a fault shows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    /// With the line of the provider's code, if that is known.
    Crash(Option<String>),
    Error(String),
    /// The provider refuses what the baseline takes.
    Refusal,
    /// The provider replaces what the baseline updates.
    Replacement,
    /// The provider updates what the baseline leaves alone.
    Update,
    Field {
        path: FieldPath,
        is_missing: bool,
    },
    /// The names that lead to an attribute which a plan should not change. None, if no plan names one.
    Attribute(Vec<String>),
}

impl Member {
    /// A text as a run of this member alone would give it.
    fn as_alone(&self, text: &str) -> String {
        let text = self.groups.iter().fold(text.to_owned(), |text, (in_batch, alone)| text.replace(in_batch, alone));
        text.replace(&self.name, &self.alone)
    }
}

impl Assessment {
    pub fn of(ruling: Ruling) -> Self {
        Self { ruling, ..Self::default() }
    }

    pub fn symptoms(&self) -> &[Symptom] {
        if let Ruling::Failed(all) | Ruling::FailedBefore(all) = &self.ruling { all } else { &[] }
    }

    /// Whether its applies went through, right or wrong.
    pub fn was_applied(&self) -> bool {
        self.ruling == Ruling::Passed || self.symptoms().first().is_some_and(|first| first.check != Check::Succeeds)
    }

    pub fn message(&self) -> Option<&str> {
        match &self.ruling {
            Ruling::Passed => self.remark.as_deref(),
            Ruling::Failed(all) | Ruling::FailedBefore(all) => Some(&all.first()?.message),
            Ruling::Refused(message) | Ruling::Unsupported(message) | Ruling::Broken(message) => Some(message),
        }
    }
}

impl Symptom {
    /// Whether the engine exits 0, so that only the harness sees the fault.
    pub fn is_silent(&self) -> bool {
        !matches!(self.sign, Sign::Crash(_) | Sign::Error(_) | Sign::Refusal)
    }

    /// Whether the case goes on after it, so that a worse one may follow.
    pub fn is_mild(&self) -> bool {
        self.check > Check::Destroys
    }
}

/// What one run of a batch has shown.
#[derive(Default)]
pub struct Reading {
    /// By position. A member that has none must run again. The only member of a batch always has one.
    pub assessments: BTreeMap<usize, Assessment>,
    /// If the provider crashed: the members that it was working on.
    pub suspects: BTreeSet<usize>,
}

pub struct Batch<'a> {
    pub trace: &'a Trace,
    pub members: &'a [Member],
    pub redact: &'a dyn Fn(&str) -> String,
}

impl Batch<'_> {
    pub fn read(&self) -> Reading {
        let (mut reading, mut remarks) = (Reading::default(), BTreeMap::new());
        let mut mild: BTreeMap<usize, Vec<Symptom>> = BTreeMap::new();
        for (index, step) in self.trace.steps.iter().enumerate() {
            let findings = findings(self.trace, index);
            let mut rulings = self.rulings(index, &findings);
            if self.members.len() == 1 && !step.lets_batch_go_on() {
                rulings.entry(0).or_insert_with(|| self.why_stopped(index, &findings));
            }
            for (member, ruling) in rulings {
                match ruling {
                    Ruling::Failed(symptoms) if symptoms[0].is_mild() => {
                        mild.entry(member).or_default().extend(symptoms)
                    }
                    ruling => drop(reading.assessments.entry(member).or_insert(Assessment::of(ruling))),
                }
            }
            if !step.lets_batch_go_on() {
                let lost = step.works().flat_map(|work| &work.reply.errors).filter(|error| error.lost_provider());
                reading.suspects = lost.filter_map(|error| self.member_in(error.address.as_deref()?)).collect();
                return reading;
            }
            for finding in &findings {
                let (Finding::Advice(Fault { text, .. }) | Finding::Unchecked(text)) = finding else { continue };
                match (self.member_in(text), finding) {
                    // Most objects have such a field.
                    (_, Finding::Advice(Fault { check: Check::Extras, .. })) => {}
                    (Some(member), Finding::Advice(_)) => drop(remarks.insert(member, self.shown(member, text))),
                    (Some(member), _) => {
                        let ruling = Ruling::Unsupported(format!("it was not checked: {}", self.shown(member, text)));
                        reading.assessments.entry(member).or_insert(Assessment::of(ruling));
                    }
                    // Smaller batches will show whom that is about.
                    (None, Finding::Unchecked(_)) => return reading,
                    (None, _) => {}
                }
            }
        }
        for member in 0..self.members.len() {
            let ruling = mild.remove(&member).map_or(Ruling::Passed, Ruling::Failed);
            let own = reading.assessments.entry(member).or_insert(Assessment::of(ruling));
            (own.objects, own.effect) = self.outcome(member);
            own.is_restless = self.members[member].should_be_idle && self.plans(member, Action::Update);
            (own.object_count, own.remark) = (own.objects.len(), remarks.remove(&member));
        }
        reading
    }

    fn member_in(&self, text: &str) -> Option<usize> {
        self.members.iter().position(|member| self.members.len() == 1 || text.contains(&member.name))
    }

    fn shown(&self, member: usize, text: &str) -> String {
        self.members[member].as_alone(&(self.redact)(text))
    }

    /// For the members that a step's errors and findings name. After a crash or a hang, no error can be trusted.
    fn rulings(&self, index: usize, findings: &[Finding]) -> BTreeMap<usize, Ruling> {
        let (step, mut rulings) = (&self.trace.steps[index], BTreeMap::new());
        if step.works().any(|work| work.reply.provider_end.is_some() || work.reply.timed_out.is_some()) {
            return rulings;
        }
        for error in step.work.iter().flat_map(|work| &work.reply.errors) {
            let named = error.address.clone().unwrap_or_else(|| format!("{} {error}", error.block().join(" ")));
            rulings
                .extend(self.member_in(&named).and_then(|member| Some((member, self.excuse(member, index, error)?))));
        }
        for finding in findings {
            if let Finding::Unsupported(reason) = finding
                && let Some(member) = self.member_in(reason)
            {
                rulings.entry(member).or_insert_with(|| Ruling::Unsupported(self.shown(member, reason)));
            }
        }
        let mut faults = Vec::from_iter(faults(findings).filter(|_| step.obstacles.is_empty()));
        faults.sort_by_key(|fault| fault.check);
        for fault in faults {
            if let Subject::Resource(address) = &fault.subject
                && let Some(member) = self.member_in(address)
                && let Ruling::Failed(symptoms) = rulings.entry(member).or_insert(Ruling::Failed(Vec::new()))
                && symptoms.first().is_none_or(|first| first.check == fault.check)
            {
                symptoms.push(self.symptom(member, index, fault));
            }
        }
        rulings
    }

    /// The ruling for a member whose error is no fault of the provider under test.
    fn excuse(&self, member: usize, index: usize, error: &Diagnostic) -> Option<Ruling> {
        let (step, own) = (&self.trace.steps[index], &self.members[member]);
        let (message, cause) = (self.shown(member, &error.to_string()), blame::cause(error, step));
        if !step.is_tested() {
            return Some(Ruling::Unsupported(format!("the older release refused it: {message}")));
        }
        // A plan that is allowed to fail has changed no state.
        if step.kind != StepKind::Apply && step.expected.errors == Errors::Any && !matches!(cause, Cause::Machine) {
            return Some(Ruling::Passed);
        }
        let is_invalid = if self.applies().next().is_some_and(|first| std::ptr::eq(first, step)) {
            let mut objects = step.objects.iter().flat_map(|objects| &objects.after);
            let was_made = objects.any(|object| object.owner.is_some() && object.owner == error.address);
            own.may_be_invalid && !was_made && !error.summary.starts_with("Provider produced")
        } else {
            let mut refused = step.exchanges().filter(|write| write.is_write() && write.refusal.is_some());
            own.change_may_be_invalid && refused.any(|write| self.member_in(&write.location.name) == Some(member))
        };
        match cause {
            Cause::Machine => Some(Ruling::Broken(message)),
            Cause::Lacks(_) | Cause::Misfit(_) => Some(Ruling::Refused(message)),
            _ => (is_invalid && step.expected.errors == Errors::None).then_some(Ruling::Refused(message)),
        }
    }

    /// For the only member of a batch, in a step that ended the run.
    fn why_stopped(&self, index: usize, findings: &[Finding]) -> Ruling {
        let excused = findings.iter().find_map(|finding| match finding {
            Finding::Broken(cause) => Some(Ruling::Broken(self.shown(0, cause))),
            Finding::Unsupported(why) | Finding::Unloadable(why) => Some(Ruling::Unsupported(self.shown(0, why))),
            _ => None,
        });
        // A crash comes after the errors that it causes.
        let failed = || {
            Some(Ruling::Failed(vec![self.symptom(0, index, faults(findings).filter(|fault| fault.is_quoted).last()?)]))
        };
        excused.or_else(failed).unwrap_or_else(|| Ruling::Broken("the run stopped with no reason".into()))
    }

    fn symptom(&self, member: usize, index: usize, fault: &Fault) -> Symptom {
        let step = &self.trace.steps[index];
        let sign = match (step.works().find_map(|work| work.reply.crash()), &fault.field) {
            (Some(crash), _) => Sign::Crash(crash.site.clone()),
            _ if fault.is_quoted => Sign::Error(self.shown(member, &fault.text)),
            (_, Some((_, path, now))) => Sign::Field { path: path.clone(), is_missing: now.is_none() },
            _ => Sign::Attribute(planned_attribute(step, fault).unwrap_or_default()),
        };
        let message = self.shown(member, &format!("{}{}", fault.text, fault.detail.as_deref().unwrap_or_default()));
        Symptom { step: index, check: fault.check, message, sign, assertion: None }
    }

    fn applies(&self) -> impl DoubleEndedIterator<Item = &StepTrace> {
        self.trace.steps.iter().filter(|step| step.kind == StepKind::Apply)
    }

    /// Whether the last apply was to do this to a member.
    fn plans(&self, member: usize, action: Action) -> bool {
        let mut changes = self.applies().next_back().and_then(StepTrace::plan).into_iter().flat_map(Plan::changes);
        changes.any(|change| change.action() == action && change.address.contains(&self.members[member].name))
    }

    /// A member's objects after the last apply, and what that apply did to them.
    fn outcome(&self, member: usize) -> (Vec<Made>, Effect) {
        let as_alone =
            |text: &str| self.members[member].as_alone(text).replace(&self.trace.namespace, namespace::PLACEHOLDER);
        let writes = self.trace.steps.iter().flat_map(StepTrace::exchanges).filter(|write| write.wrote());
        let managers = BTreeSet::from_iter(writes.map(|write| write.manager.clone()));
        let objects = |step: &StepTrace| {
            let all =
                step.objects.iter().flat_map(|objects| &objects.after).filter(|object| object.role != Role::Ignored);
            let own =
                all.filter(|object| object.owner.as_ref().is_some_and(|owner| self.member_in(owner) == Some(member)));
            let made = |object: &Object| Made {
                object: json::map_strings(&object.content, &as_alone),
                managers: managers.clone(),
            };
            Vec::from_iter(own.map(made))
        };
        let mut applies = self.applies().rev();
        let Some(last) = applies.next() else { return Default::default() };
        let now = objects(last);
        let effect = if self.plans(member, Action::Replace) {
            Effect::Replaced
        } else if applies.next().is_some_and(|earlier| baseline::differences(&now, &objects(earlier)).next().is_some())
        {
            Effect::Changed
        } else {
            Effect::None
        };
        (now, effect)
    }
}

fn faults(findings: &[Finding]) -> impl Iterator<Item = &Fault> {
    findings.iter().filter_map(|finding| if let Finding::Fault(fault) = finding { Some(fault) } else { None })
}

/// The first attribute for which the plan that a fault is about replaces or changes its resource.
fn planned_attribute(step: &StepTrace, fault: &Fault) -> Option<Vec<String>> {
    let Subject::Resource(address) = &fault.subject else { return None };
    let change = match fault.check {
        Check::Converges => step.next_plan.as_ref()?.plan.as_ref()?.change(address)?,
        Check::InPlace => step.plan()?.change(address)?,
        _ => return None,
    };
    if let Some(forcing) = json::items(&change.values.replace_paths).first() {
        return Some(json::items(forcing).iter().filter_map(Value::as_str).map(str::to_owned).collect());
    }
    // What only becomes unknown is a consequence.
    let changed = changed_attributes(change).into_iter().min_by_key(|attribute| attribute.after == Shown::Unknown);
    let path = changed.map(|attribute| attribute.path).into_iter().chain(changed_blanks(change)).next()?;
    Some(path.keys().into_iter().map(str::to_owned).collect())
}
