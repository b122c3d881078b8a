//! A rehearsal as a scenario, and the commands that bisect it.

use std::path::Path;

use serde_json::{Value, json};
use tfconform_base::{
    Context, Result, json,
    output::{Access, Folder},
};
use tfconform_format::{
    module::{Survey, with_secrets_replaced},
    provider::{Profile, Profiles},
    scenario::EngineName,
    yaml,
};
use tfconform_judge::judge::rehearsal::{Rehearsal, RiskKind};
use tfconform_runtime::{
    process::quote,
    session::{Build, EngineChoice, ProviderChoice},
};

use super::Question;

/// The folder that a `bisect` command names where `--out` was not given.
const SUGGESTED: &str = "rehearsal";

/// The keys of the scenario that tests the provider at `subject`, but for its stand-ins and CRDs. `spell` writes a path.
pub fn keys(question: &Question, subject: usize, spell: impl Fn(&Path) -> Result<String>) -> Result<Value> {
    let provider = |choice: &ProviderChoice| match &choice.build {
        Build::Path { path, .. } => Ok(format!("{}@{}", choice.profile.source, absolute(path)?)),
        _ => Ok(choice.to_string()),
    };
    let moved = question.providers.iter().enumerate().filter(|(position, pair)| *position == subject || pair.moves());
    let mut from: Vec<String> = moved.map(|(_, pair)| provider(&pair.old)).collect::<Result<_>>()?;
    match &question.engines.old {
        _ if !question.engines.moves() => {}
        EngineChoice::Path(engine) => from.push(format!("{}@{}", engine.name, absolute(&engine.binary)?)),
        release => from.push(release.to_string()),
    }
    let others = question.providers.iter().enumerate().filter(|(position, _)| *position != subject);
    let (inputs, all) =
        (&question.inputs, |paths: &[std::path::PathBuf]| paths.iter().map(|it| spell(it)).collect::<Result<Vec<_>>>());
    let upgrade = json!({
        "from": from,
        "to": others.map(|(_, pair)| provider(&pair.new)).collect::<Result<Vec<_>>>()?,
        "changed": question.changed.as_deref().map(&spell).transpose()?,
        "base": question.base,
        "workspace": question.workspace,
    });
    Ok(without_blanks(json!({
        "description": format!("The upgrade is safe for {}.", inputs.folder.display()),
        "requires": {"provider": question.providers[subject].new.profile.source},
        "module": spell(&inputs.folder)?,
        "variables": inputs.variables,
        "var_files": all(&inputs.var_files)?,
        "objects": all(&question.objects)?,
        "snapshot": false,
        "upgrade": without_blanks(upgrade),
    })))
}

fn without_blanks(mut keys: Value) -> Value {
    let is_blank = |value: &Value| {
        value.is_null() || ((value.is_array() || value.is_object()) && json::children(value).next().is_none())
    };
    keys.as_object_mut().expect("a map").retain(|_, value| !is_blank(value));
    keys
}

/// The positions of the providers that get a scenario each: those that move and are blamed, or else the first.
fn subjects(question: &Question, rehearsal: &Rehearsal) -> Vec<usize> {
    let is_blamed = |source: &str| rehearsal.risks.iter().any(|risk| risk.provider.as_deref() == Some(source));
    let blamed =
        question.providers.iter().enumerate().filter(|(_, pair)| pair.moves() && is_blamed(&pair.new.profile.source));
    Some(Vec::from_iter(blamed.map(|(position, _)| position))).filter(|blamed| !blamed.is_empty()).unwrap_or(vec![0])
}

fn file(number: usize, subject: &Profile) -> String {
    if number == 0 { "scenario.yaml".into() } else { format!("scenario-{}.yaml", subject.local_name()) }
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
    let command = |(number, subject): (usize, usize)| {
        let (pair, engine) = (&question.providers[subject], question.engines.new.to_string());
        let (Build::Release(from), Build::Release(to)) = (&pair.old.build, &pair.new.build) else { return None };
        let scenario = quote(out.unwrap_or(Path::new(SUGGESTED)).join(file(number, &pair.new.profile)));
        let mut words = vec![format!("tfconform bisect {scenario} --from {from} --to {to}")];
        let is_default = engine == EngineChoice::pinned(EngineName::Tofu).to_string();
        words.extend((!is_default).then(|| format!("--engine {}", quote(engine))));
        words.extend(question.kubernetes.iter().map(|wanted| format!("--kubernetes {}", quote(wanted.to_string()))));
        words.extend(flags.iter().map(quote));
        words.extend(out.is_none().then(|| format!(" # first rehearse again with --out {SUGGESTED}")));
        (from < to && rehearsal.risks.iter().any(|risk| risk.kind != RiskKind::RuledOut)).then(|| words.join(" "))
    };
    subjects(question, rehearsal).into_iter().enumerate().filter_map(command).collect()
}

/// `surveys` are those of the two sides. They know which stand-ins are used.
pub fn write(question: &Question, rehearsal: &Rehearsal, surveys: [&Survey; 2], folder: &mut Folder) -> Result<()> {
    // Which modules are read depends on which addresses have a stand-in. A scenario gets shared, so it holds no value
    // that is unused or marked sensitive.
    let modules = question.inputs.stand_ins.all().filter(|(address, _)| address.starts_with("module."));
    let unused = modules.map(|(address, _)| (address, json!({})));
    let used =
        surveys.into_iter().flat_map(Survey::stand_ins).map(|(address, value)| (address, with_secrets_replaced(value)));
    let stand_ins: Value = unused.chain(used).collect();

    let (subjects, crds_file) = (subjects(question, rehearsal), folder.free_name("crds"));
    for (number, &subject) in subjects.iter().enumerate() {
        // A second provider that is to blame would leave a bisection with no answer.
        let mut question = question.clone();
        let is_held = |other: &&usize| **other != subject && !question.changes_folder();
        for &other in Vec::from_iter(subjects.iter().filter(is_held)) {
            question.providers[other].new = question.providers[other].old.clone();
        }
        let mut keys = keys(&question, subject, absolute)?;
        keys["stand_ins"] = stand_ins.clone();
        keys["crds"] = Value::from_iter((!question.crds.is_empty()).then(|| format!("./{crds_file}")));
        folder.write(file(number, &question.providers[subject].new.profile), &yaml::write(&without_blanks(keys)))?;
    }
    let crds: Vec<String> = question.crds.iter().map(|crd| yaml::write(&crd.object)).collect();
    if crds.is_empty() { Ok(()) } else { folder.write(crds_file, &crds.join("---\n")) }
}

fn absolute(path: &Path) -> Result<String> {
    Ok(path.canonicalize().usage(path.display())?.display().to_string())
}
