//! Puts one symptom into words, for the home page and its scenario's page.

use std::{collections::BTreeSet, path::Path, sync::LazyLock};

use itertools::Itertools;
use regex::Regex;
use serde::Serialize;
use tfconform_base::{Result, json::FieldPath};
use tfconform_format::{
    program::compile,
    scenario::{Check, Step},
};
use tfconform_judge::judge;
use tfconform_runtime::{cluster::DEFAULT_VERSION, process::quote};

use super::{
    effect::{Effect, Facts},
    transcripts::{self, Transcript},
};
use crate::{
    report::{
        Verdict,
        text::{excerpt, multiline, one_line, shortened},
        wording,
    },
    sweep::{ScenarioResults, StoredRun, Symptom},
};

/// How many characters of an error stand in a headline.
const HEADLINE_ERROR: usize = 120;
/// The parts of an error that many errors have.
static FILLER: LazyLock<Regex> = LazyLock::new(|| {
    let parts = [
        r"^panic: |^.* is invalid: \[?|^.*rpc error: .*? desc = ",
        r" When (applying|expanding) .*? new value( for|:)",
        r#"Provider ".*" planned an invalid value for \w+\.\w+"#,
        r" This is (a bug|always an issue) .*",
    ];
    Regex::new(&parts.join("|")).expect("valid")
});

#[derive(Serialize)]
pub struct SymptomText {
    #[serde(skip)]
    pub effect: Effect,
    /// Whether it follows an import.
    pub imports: bool,
    /// What happens, in the words of the provider's users.
    pub headline: String,
    /// The error, or what the judge found. It may be empty.
    pub detail: String,
    /// The number of the step that fails. The final destroy comes after the last.
    pub step: usize,
    pub releases: String,
    /// Whether and where it is fixed.
    pub outlook: String,
    /// Whether an entry of `known_bugs` describes it.
    pub is_known: bool,
    /// Those of the newest release that has it.
    pub errors: Vec<String>,
    /// The parts of the failure that `known_bugs` recognises it by.
    pub messages: Vec<String>,
    /// The attributes that make a plan replace or change the resource.
    pub fields: Vec<String>,
    pub transcript: Option<Transcript>,
    /// Reproduces it on the newest release that has it.
    pub command: String,
    pub verdict: Verdict,
}

impl SymptomText {
    pub fn new(results: &ScenarioResults, symptom: &Symptom, snapshots: &Path) -> Result<Self> {
        let (scenario, check, newest) = (results.scenario, symptom.check, &symptom.runs[0]);
        let transcript = transcripts::find(&snapshots.join(&scenario.id), &results.provider.source, symptom)?;
        let (before, finding) = transcript.as_ref().map(|found| found.split_at_failure(check)).unwrap_or_default();
        let messages = symptom.known_bug.and_then(|known| known.message.as_ref());
        let messages: Vec<String> = messages.iter().flat_map(|messages| messages.iter().cloned()).collect();
        let evidence = newest.evidence();
        let known = evidence.iter().find(|text| messages.iter().any(|message| judge::holds(text, message)));
        let is_error = check == Check::Succeeds;

        let is_field = |text: &&String| !is_error && !results.resources.iter().any(|it| text.starts_with(it));
        let path = known
            .filter(is_field)
            .map(|it| if it.starts_with('/') { FieldPath::of_pointer(it).to_string() } else { it.clone() });
        // These two checks put the API's name for the resource before the field.
        let has_prefix = matches!(check, Check::Sends | Check::Reads);
        let field =
            path.as_deref().map(|path| path.split_once('.').filter(|_| has_prefix).map_or(path, |(_, rest)| rest));
        let listed = finding.split_once(": ").filter(|_| matches!(check, Check::InPlace | Check::Converges));
        let listed = listed.into_iter().flat_map(|(_, fields)| fields.split(", ")).map(one_line);
        let steps = &scenario.steps[..symptom.step.unwrap_or(usize::MAX).min(scenario.steps.len())];
        let effect = Effect::of(&Facts { check, evidence, steps, field, before, finding });

        let error = known.map(String::as_str).or(wording::main_error(evidence)).unwrap_or_default();
        let function = newest.measurement.crash_site.as_ref().and_then(|site| site.split(' ').next());
        let gist = shortened(&FILLER.replace_all(&one_line(error), ""), HEADLINE_ERROR);
        let headline =
            effect.headline(&subject(results), field, &function.map_or(gist, |it| format!("a panic in {it}")));
        let imports = steps.iter().any(|step| matches!(step, Step::Import(_)));
        Ok(Self {
            effect,
            imports,
            headline: one_line(&if imports { format!("After an import: {headline}") } else { headline }),
            detail: excerpt(if is_error { error } else { finding }),
            step: symptom.step.unwrap_or(scenario.steps.len() + 1),
            releases: symptom.timeline.failing_releases(),
            outlook: symptom.timeline.outlook(),
            is_known: symptom.known_bug.is_some(),
            errors: evidence.iter().filter(|_| is_error).map(|text| multiline(text)).collect(),
            messages,
            fields: field.map(one_line).into_iter().chain(listed).collect(),
            command: command(results, newest),
            verdict: newest.verdict,
            transcript,
        })
    }
}

/// The kinds of the scenario's manifests.
pub fn kinds(results: &ScenarioResults) -> BTreeSet<String> {
    let program = compile(results.scenario);
    let manifests = program.iter().flat_map(|program| program.manifests());
    manifests.filter_map(|manifest| manifest["kind"].as_str().map(one_line)).collect()
}

fn subject(results: &ScenarioResults) -> String {
    // A group with a name for examples is made up, so its kinds mean nothing to the reader.
    let specs = || results.scenario.crd_files.values().flat_map(|crds| crds.iter()).map(|crd| &crd.object["spec"]);
    let is_example = |group: &str| group.ends_with(".test") || group == "example.com";
    let is_made_up = |kind: &str| {
        specs().any(|spec| spec["names"]["kind"] == kind && spec["group"].as_str().is_some_and(is_example))
    };
    match (Vec::from_iter(kinds(results)).as_slice(), Vec::from_iter(&results.resources).as_slice()) {
        ([kind], _) if is_made_up(kind) => "custom resource".into(),
        ([kind], _) => kind.clone(),
        ([], [resource]) => (*resource).clone(),
        _ => "object".into(),
    }
}

/// The command that does a stored run again.
pub fn command(results: &ScenarioResults, StoredRun { release, engine, measurement, .. }: &StoredRun) -> String {
    let provider = format!("{}@{release}", results.provider.source);
    let engine = format!("{engine}@{}", measurement.engine_version);
    let mut words = vec![results.scenario.id.clone(), "--provider".into(), provider, "--engine".into(), engine];
    if measurement.kubernetes != DEFAULT_VERSION {
        words.extend(["--kubernetes".into(), measurement.kubernetes.to_string()]);
    }
    if results.scenario.requires.controllers == Some(true) {
        words.extend(["--cluster".into(), "kind".into()]);
    }
    multiline(&format!("tfconform run {}", words.iter().map(quote).join(" ")))
}
