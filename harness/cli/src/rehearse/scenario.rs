//! A rehearsal as a scenario for `run` and `bisect`, and the commands that bisect it.

use std::path::Path;

use serde_json::{Map, Value, json};
use tfconform_base::{
    error::{Context, Error, Result},
    output::{Access, Folder},
};
use tfconform_format::{
    module::{SafeCopy, with_secrets_replaced},
    provider::{Profile, Profiles},
    yaml,
};
use tfconform_runtime::{
    execute::Side,
    process::quote,
    session::{Build, EngineChoice, ProviderChoice},
};

use super::{Question, Rehearsal, RiskKind};

/// The folder that a `bisect` command names where `--out` was not given.
const SUGGESTED: &str = "rehearsal";

/// The providers that get a scenario each: those that move and are blamed, or else the first.
fn subjects<'a>(question: &'a Question, rehearsal: &Rehearsal) -> Vec<(&'a ProviderChoice, &'a ProviderChoice)> {
    let is_blamed = |source: &str| rehearsal.risks.iter().any(|risk| risk.provider.as_deref() == Some(source));
    let blamed = question.providers().filter(|(old, new)| old.build != new.build && is_blamed(&new.profile.source));
    match Vec::from_iter(blamed) {
        none if none.is_empty() => question.providers().take(1).collect(),
        blamed => blamed,
    }
}

fn file(position: usize, subject: &Profile) -> String {
    if position == 0 { "scenario.yaml".into() } else { format!("scenario-{}.yaml", subject.local_name()) }
}

/// The folder of `--out`, if no file of the user's has the name of a scenario that could be written there.
pub fn open(folder: &Path, profiles: &Profiles) -> Result<Folder> {
    let folder = Folder::open(folder, "rehearsal", Access::Private)?;
    let mut names = profiles.all().flat_map(|profile| [file(0, profile), file(1, profile)]);
    names.try_for_each(|name| folder.check(name)).map(|()| folder)
}

/// One for each provider that is to blame. `flags` are those that chose the cluster and the profiles.
pub fn bisect_commands(
    question: &Question,
    rehearsal: &Rehearsal,
    out: Option<&Path>,
    flags: &[String],
) -> Vec<String> {
    let command = |(position, (old, new)): (usize, (&ProviderChoice, &ProviderChoice))| {
        let (Build::Release(from), Build::Release(to)) = (&old.build, &new.build) else { return None };
        let scenario = quote(out.unwrap_or(Path::new(SUGGESTED)).join(file(position, &new.profile)));
        let mut words = vec![format!("tfconform bisect {scenario} --from {from} --to {to}")];
        let is_default = question.new.engine.to_string()
            == EngineChoice::pinned(tfconform_format::scenario::EngineName::Tofu).to_string();
        words.extend((!is_default).then(|| format!("--engine {}", quote(question.new.engine.to_string()))));
        words.extend(question.kubernetes.iter().map(|wanted| format!("--kubernetes {}", quote(wanted.to_string()))));
        words.extend(flags.iter().map(quote));
        words.extend(out.is_none().then(|| format!(" # first rehearse again with --out {SUGGESTED}")));
        (from < to && !rehearsal.risks.is_empty()).then(|| words.join(" "))
    };
    subjects(question, rehearsal).into_iter().enumerate().filter_map(command).collect()
}

/// `copies` are those of the old and the new folder. They know which stand-ins are used.
pub fn write(question: &Question, rehearsal: &Rehearsal, copies: &[SafeCopy], folder: &mut Folder) -> Result<()> {
    let (subjects, crds_file) = (subjects(question, rehearsal), folder.free_name("crds"));
    for (position, (_, subject)) in subjects.iter().enumerate() {
        // A second provider that is to blame would leave a bisection with no answer.
        let is_held = |choice: &ProviderChoice| {
            let is_other = |(_, other): &(_, &ProviderChoice)| other.profile.is(&choice.profile.source);
            !question.changes_folder() && !subject.profile.is(&choice.profile.source) && subjects.iter().any(is_other)
        };
        let (mut steps, mut providers) = (Vec::new(), Map::new());
        for (old, new) in question.providers() {
            let (source, later) = (&new.profile.source, if is_held(new) { old } else { new });
            if subject.profile.is(source) {
                steps.push(json!({"use": release(old)?}));
                continue;
            }
            providers.insert(source.clone(), release(later)?.into());
            steps.extend((old.build != later.build).then_some(json!({"use": format!("{source}@{}", release(old)?)})));
        }
        if question.old.engine.to_string() != question.new.engine.to_string() {
            steps.push(json!({"use": format!("{}@{}", question.old.engine.name(), question.old.engine.version())}));
        }
        steps.extend([json!({"apply": {"skip_checks": ["converges"]}}), json!({"use": "tested"})]);
        if question.changes_folder() {
            steps.push(json!({"configure": {"module": absolute(&question.new.inputs.folder)?}}));
        }
        steps.push(json!({"apply": upgrade_options(rehearsal, &subject.profile.source)}));

        let mut keys = inputs(&question.old, copies)?;
        keys["requires"] = json!({"provider": subject.profile.source});
        keys["providers"] = providers.into();
        keys["crds"] = Value::from_iter((!question.crds.is_empty()).then(|| format!("./{crds_file}")));
        keys["skip_checks"] = json!(["live", "destroys"]);
        keys["steps"] = steps.into();
        let is_empty = |value: &Value| tfconform_base::json::children(value).next().is_none() && !value.is_string();
        keys.as_object_mut().expect("a map").retain(|_, value| !is_empty(value));
        folder.write(file(position, &subject.profile), &yaml::write(&keys))?;
    }
    let crds: Vec<String> = question.crds.iter().map(|crd| yaml::write(&crd.object)).collect();
    if crds.is_empty() { Ok(()) } else { folder.write(crds_file, &crds.join("---\n")) }
}

fn inputs(side: &Side, copies: &[SafeCopy]) -> Result<Value> {
    let inputs = &side.inputs;
    // A scenario gets shared, so it holds no stand-in that is marked sensitive.
    let stand_ins = copies.iter().flat_map(SafeCopy::stand_ins);
    let stand_ins: Value = stand_ins.map(|(address, value)| (address, with_secrets_replaced(value))).collect();
    Ok(json!({
        "description": format!("The upgrade is safe for {}.", inputs.folder.display()),
        "module": absolute(&inputs.folder)?,
        "variables": inputs.variables,
        "var_files": inputs.var_files.iter().map(|file| absolute(file)).collect::<Result<Vec<_>>>()?,
        "stand_ins": stand_ins,
    }))
}

/// Errors, replacements and endless changes fail a scenario anyway. A change or a deletion has to be ruled out.
fn upgrade_options(rehearsal: &Rehearsal, provider: &str) -> Value {
    let risks = || rehearsal.risks.iter().filter(|risk| risk.provider.as_deref().is_none_or(|own| own == provider));
    let changed = risks().filter(|risk| matches!(risk.kind, RiskKind::Changed | RiskKind::Deleted));
    let expect: Map<_, _> = changed.filter_map(|risk| Some((risk.remark.address.clone()?, "no-op".into()))).collect();
    let mut options = json!({"name": "upgrade"});
    options["expect"] = if expect.is_empty() { json!(["no-op", "update", "create", "forget"]) } else { expect.into() };
    if rehearsal.never_settled && !risks().any(|risk| risk.kind == RiskKind::NeverSettles) {
        options["skip_checks"] = json!(["converges"]);
    }
    options
}

fn release(choice: &ProviderChoice) -> Result<String> {
    match &choice.build {
        Build::Release(version) => Ok(version.to_string()),
        _ => Err(Error::Usage(format!("--out: a scenario can name only releases, and not {choice}"))),
    }
}

fn absolute(path: &Path) -> Result<String> {
    Ok(path.canonicalize().usage(path.display())?.display().to_string())
}
