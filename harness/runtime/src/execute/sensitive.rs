//! Gathers the values of a run that must never be shown, from all the places that mark one.

use serde_json::Value;
use tfconform_base::json;
use tfconform_format::{
    hcl::Address,
    object::kind_in,
    program::{Assertion, Operation, Patch, Target, Wanted, Write},
};
use tfconform_judge::trace::{Discrepancy, Trace};

use super::{context::Context, driver::Driver};

/// Where a Secret holds its values.
const VALUE_FIELDS: [&str; 2] = ["data", "stringData"];

/// Adds to the trace's `sensitive`, which has those of each state already.
pub async fn gather(context: &Context<'_>, driver: &Driver<'_, '_>, trace: &mut Trace) {
    let (program, session, modules) = (context.job.program, &driver.session, driver.modules.copies());
    let of_modules = || modules.iter().flat_map(|prepared| prepared.sources.values()).map(AsRef::as_ref);
    let outlines = || program.sources().chain(of_modules()).map(|source| &source.outline);
    let resources = || outlines().flat_map(|outline| outline.resources());

    // An error may quote these before any plan or request has shown them.
    let mut written: Vec<&Value> = outlines().flat_map(|outline| outline.sensitive_values()).collect();
    written.extend(program.objects().chain(outlines().flat_map(|outline| outline.objects())).flat_map(of_secrets_in));
    for (resource_type, _, body) in resources().filter(|(resource_type, ..)| is_for_secret(resource_type)) {
        // The profile lists the attributes that fill those fields under other names.
        let rules = context.job.copier.profiles.all().filter_map(|profile| profile.resources.get(resource_type));
        written.extend(
            of_secret(body).chain(rules.flat_map(|rules| rules.fields.keys()).filter_map(|name| body.get(name))),
        );
    }
    written.extend(modules.iter().flat_map(|prepared| &prepared.copy.sensitive));
    written.extend(given_to_secrets(context).flat_map(of_secret));
    let has_no_marks =
        trace.steps.iter().filter_map(|step| step.work.as_ref()).any(|work| work.reply.failed() && work.plan.is_none());
    if has_no_marks
        && resources().next().is_some()
        && let Some(shapes) = session.shapes().await
    {
        written.extend(resources().flat_map(|(resource_type, _, body)| shapes.sensitive_values(resource_type, body)));
    }
    let mut found: Vec<Value> = written.into_iter().map(|value| context.rendering().value(value)).collect();

    found.extend(seen(trace).into_iter().cloned());
    found.extend(context.recorder.log().borrow().secrets.iter().map(|text| text.as_str().into()));
    found.push(context.recorder.token().into());
    trace.sensitive.extend(found);
}

fn is_for_secret(resource_type: &str) -> bool {
    kind_in(resource_type).starts_with("secret")
}

/// What steps write to a Secret, or expect of one.
fn given_to_secrets<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a Value> {
    let program = context.job.program;
    let is_secret = |target: &Target| match target {
        Target::Object { object, .. } => object.kind == "Secret",
        Target::MadeBy(address) => Address::parse(address).and_then(|it| it.resource_type()).is_some_and(is_for_secret),
    };
    let patches = program.writes().filter_map(move |write| match write {
        Write::Patch { target, patch: Patch::Merge(fields) | Patch::Apply(fields), .. } if is_secret(target) => {
            Some(fields)
        }
        _ => None,
    });
    let patterns = program.operations().flat_map(move |operation| match operation {
        Operation::Assert(Assertion::Object { target, wanted: Wanted::Present { has, contains, .. }, .. })
            if is_secret(target) =>
        {
            vec![has, contains]
        }
        _ => Vec::new(),
    });
    patches.chain(patterns)
}

fn seen(trace: &Trace) -> Vec<&Value> {
    let mut found = Vec::new();
    for step in &trace.steps {
        let fresh = step.twins.iter().flat_map(|twins| &twins.fresh);
        let plans = step.works().map(|work| &work.plan).chain(fresh.clone().map(|fresh| &fresh.plan));
        for plan in plans.flatten() {
            found.extend(plan.sensitive_variables());
            for (value, marks) in plan.marked_values() {
                marked(value, marks, &mut found);
                found.extend(of_secrets_in(value));
            }
        }
        let originals = step.twins.iter().flat_map(|twins| &twins.originals);
        let originals = originals.flat_map(|original| original.now.iter().chain(&original.before));
        let dry_runs =
            step.dry_runs.iter().filter_map(|dry_run| dry_run.objects.as_ref()).flat_map(|(live, plain)| [live, plain]);
        let objects = fresh.flat_map(|fresh| &fresh.objects).map(|made| &made.object).chain(originals).chain(dry_runs);
        found.extend(objects.flat_map(of_secrets_in));
        let is_hidden = |it: &&Discrepancy| it.location.plural == "secrets" && it.field.pointer().starts_with("/data");
        found.extend(step.discrepancies.iter().filter(is_hidden).flat_map(|it| it.given.iter().chain(&it.actual)));
        if let Some(observation) = &step.observation {
            observation.actual.iter().for_each(|actual| marked(actual, &observation.sensitive, &mut found));
            found.extend(observation.actual.iter().flat_map(of_secrets_in));
        }
    }
    found
}

fn marked<'a>(value: &'a Value, marks: &Value, found: &mut Vec<&'a Value>) {
    match marks {
        Value::Bool(true) => found.push(value),
        Value::Object(marks) => marks.iter().for_each(|(key, marks)| marked(&value[key], marks, found)),
        Value::Array(marks) => marks.iter().enumerate().for_each(|(index, marks)| marked(&value[index], marks, found)),
        _ => {}
    }
}

/// The values of something that is known to be a Secret, or a part of one.
fn of_secret(secret: &Value) -> impl Iterator<Item = &Value> {
    json::descendants(secret).flat_map(|part| VALUE_FIELDS.into_iter().filter_map(|field| part.get(field)))
}

/// The values of the Secrets that stand anywhere in `value`.
fn of_secrets_in(value: &Value) -> impl Iterator<Item = &Value> {
    json::descendants(value).filter(|part| part["kind"] == "Secret").flat_map(of_secret)
}

/// Marks for an object, or for values that hold one: `marks`, and `true` on the values of each Secret.
pub fn with_secrets_marked(value: &Value, marks: &Value) -> Value {
    let Some(map) = value.as_object().filter(|_| *marks != true) else { return marks.clone() };
    let is_hidden = |key: &str| value["kind"] == "Secret" && VALUE_FIELDS.contains(&key);
    let mark = |key: &String| if is_hidden(key) { true.into() } else { with_secrets_marked(&value[key], &marks[key]) };
    let keys = map.keys().cloned().chain(VALUE_FIELDS.map(str::to_owned).into_iter().filter(|key| is_hidden(key)));
    keys.chain(marks.as_object().into_iter().flat_map(|marks| marks.keys().cloned()))
        .map(|key| (key.clone(), mark(&key)))
        .collect()
}
