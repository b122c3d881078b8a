//! What it means that a phase of a rehearsal failed.

use regex::regex;
use tfconform_base::json;
use tfconform_format::{
    module::{MadeUp, Missing},
    program::Phase,
};

use super::{Answer, Rehearsal, Remark, Risk, RiskKind, evidence::Evidence};
use crate::{
    engine::Diagnostic,
    judge::{self, Cause},
    trace::{Obstacle, StepTrace},
};

/// How Go words a server that can't be reached, such as a chart's repository.
const NETWORK: [&str; 5] = ["dial tcp", "no such host", "TLS handshake timeout", "connection reset", "i/o timeout"];
/// An import block that names an object of the real cluster.
const NOTHING_TO_IMPORT: &str = "Cannot import non-existent remote object";
/// In the summary of the error that `prevent_destroy` gives.
const PREVENTED: &str = "nstance cannot be destroyed";
/// A shorter made-up text turns up in an error by chance.
const SHORTEST_TRACE: usize = 7;

enum Setback {
    /// The programs at work refuse the configuration or the state.
    Refused(Vec<Risk>),
    /// The user's configuration is wrong for any release, or lacks these inputs.
    BadInput(Vec<Remark>, Option<Missing>),
    /// The old programs can't apply it here, or something else broke.
    Obstacle(Vec<Remark>),
}

pub fn assess(evidence: &Evidence<'_>, rehearsal: &mut Rehearsal) {
    match Phase::NEEDED.into_iter().find_map(|phase| setback(evidence, phase)) {
        None => {}
        Some(Setback::Refused(risks)) => rehearsal.risks.extend(risks),
        Some(Setback::Obstacle(remarks)) => rehearsal.obstacles.extend(remarks),
        Some(Setback::BadInput(remarks, missing)) => {
            (rehearsal.obstacles, rehearsal.answer) = (remarks, Answer::BadInput);
            missing.into_iter().for_each(|missing| rehearsal.lacks(missing));
        }
    }
    rehearsal.notes.extend(evidence.step(Phase::WayBack).map(|_| match setback(evidence, Phase::WayBack) {
        None => Remark::new("The old release can still read the state after the upgrade."),
        Some(Setback::Refused(risks)) => Remark {
            details: risks.iter().map(|it| it.remark.whole()).collect(),
            ..Remark::new("The old release cannot read the state after the upgrade. To go back you need a copy of it.")
        },
        Some(_) => Remark::new("Whether the old release can still read the state could not be tested."),
    }));
    next_change(evidence, rehearsal);
}

/// A failure of the next change counts only for a resource that the old release can change.
fn next_change(evidence: &Evidence<'_>, rehearsal: &mut Rehearsal) {
    let remarks = |phase| match setback(evidence, phase) {
        None => Vec::new(),
        Some(Setback::Refused(risks)) => risks.into_iter().map(|risk| risk.remark).collect(),
        Some(Setback::BadInput(remarks, _) | Setback::Obstacle(remarks)) => remarks,
    };
    let of_old = remarks(Phase::OldChange);
    let fails_on_old = |new: &Remark| {
        of_old.iter().any(|old| old.address == new.address && (old.address.is_some() || old.place == new.place))
    };
    let (both, only_new): (Vec<_>, Vec<_>) = remarks(Phase::NewChange).into_iter().partition(fails_on_old);
    let failing =
        only_new.into_iter().map(|it| Remark { text: format!("the next change would fail: {}", it.text), ..it });
    rehearsal.review.extend(failing);
    if !both.is_empty() {
        let text = "The next change was not fully tested, since it fails with the old release too.";
        rehearsal.notes.push(Remark { details: both.iter().map(Remark::headline).collect(), ..Remark::new(text) });
    }
}

/// `None` if the phase succeeded, or did not run.
fn setback(evidence: &Evidence<'_>, phase: Phase) -> Option<Setback> {
    let (step, survey) = (evidence.step(phase).filter(|step| !step.succeeded())?, evidence.survey(phase));
    let reply = step.work.as_ref().map(|work| work.reply.clone()).unwrap_or_default();
    let errors: Vec<&Diagnostic> = reply.errors.iter().filter(|error| !error.lost_provider()).collect();
    let files = errors.iter().filter_map(|error| Some(error.range.as_ref()?.filename.as_str()));
    if let Some(missing) = survey.and_then(|survey| survey.missing(files)) {
        return Some(Setback::BadInput(Vec::new(), Some(missing)));
    }

    let remark = |error: &&Diagnostic| remark(evidence, phase, error);
    let ended =
        reply.crash().map(|crash| format!("the provider crashed: {}", evidence.quote(&crash.line))).or_else(|| {
            Some(format!(
                "the provider gave no answer in {}",
                humantime::format_duration(reply.timed_out.as_ref()?.limit)
            ))
        });
    let with_heading = |heading: String| {
        let said = errors.iter().map(remark).chain(ended.clone().map(Remark::new));
        [Remark::new(heading)].into_iter().chain(said).collect::<Vec<_>>()
    };
    let is_outside = |error: &&Diagnostic| {
        let text = error.to_string();
        matches!(judge::cause(error, step), Cause::Machine)
            || error.summary == NOTHING_TO_IMPORT
            || NETWORK.iter().any(|words| text.contains(words))
    };
    let is_first = phase < Phase::NewApply;
    // The old side has shown that its own made-up values fit.
    let fitting = evidence.survey(Phase::OldApply).filter(|_| !is_first).map_or(&[][..], |old| &old.made_up);
    let made_up = survey.iter().flat_map(|survey| &survey.made_up);
    let made_up: Vec<&MadeUp> = made_up.filter(|input| fitting.iter().all(|it| it.address != input.address)).collect();
    let ask =
        |inputs: Vec<&MadeUp>| (!inputs.is_empty()).then(|| Missing(inputs.into_iter().map(MadeUp::input).collect()));
    if let Some(missing) =
        ask(made_up.iter().copied().filter(|input| errors.iter().any(|error| names(error, input))).collect())
    {
        return Some(Setback::BadInput(with_heading("A made-up value was refused.".into()), Some(missing)));
    }
    let obstacle = step.obstacles.first().map(|obstacle| {
        let (Obstacle::Broken(cause) | Obstacle::NoController(cause) | Obstacle::NoRelease(cause)) = obstacle;
        evidence.quote(&cause.replace("with `crds:`", "with --crd FILE"))
    });
    let outside = errors.iter().any(is_outside).then(|| "something that the folder needs is out of reach".to_owned());
    if let Some(cause) = obstacle.or(judge::cut_short(&reply)).or(outside) {
        return Some(Setback::Obstacle(with_heading(format!("Could not {phase}: {cause}"))));
    }

    let is_users = |error: &&Diagnostic| {
        matches!(judge::cause(error, step), Cause::Scenario)
            && (is_first || (phase.is_new() && is_newly_written(evidence, error)))
    };
    if errors.iter().any(is_users) {
        // A file that is not there is the cause, whatever was made up.
        let lacks_file = errors.iter().all(|error| error.function().is_some_and(|name| name.contains("file")));
        let made_up = if lacks_file { Vec::new() } else { made_up };
        let heading = if made_up.is_empty() {
            "a mistake in the configuration"
        } else {
            "a mistake, which a made-up value may cause"
        };
        return Some(Setback::BadInput(with_heading(format!("The engine finds {heading}.")), ask(made_up)));
    }
    if is_first {
        let objects = step.rehearsed.iter().flat_map(|seen| &seen.made_up);
        let advice = match objects.map(|object| object.location.is_crd()).max() {
            Some(true) => " If a made-up CRD is the cause, give the real one with --crd.",
            Some(false) => " If a made-up object is the cause, give the real one with --objects.",
            None => "",
        };
        return Some(Setback::Obstacle(with_heading(format!("Could not {phase}.{advice}"))));
    }
    let risk = |error: &&Diagnostic| {
        let kind = if error.summary.contains(PREVENTED) { RiskKind::Replaced } else { RiskKind::Refused };
        let mut remark = remark(error);
        match phase {
            Phase::NewPlan => remark.text.insert_str(0, "the next plan fails: "),
            Phase::NewApply | Phase::WayBack => remark.text.insert_str(0, "refused: "),
            _ => {}
        }
        let risk = evidence.risk(kind, remark);
        Risk { provider: risk.provider.or_else(|| provider_of(error, step)), ..risk }
    };
    let risks =
        errors.iter().map(risk).chain(ended.iter().map(|text| evidence.risk(RiskKind::Refused, Remark::new(text))));
    let risks: Vec<Risk> = risks.collect();
    Some(if risks.is_empty() {
        Setback::Obstacle(with_heading(format!("Could not {phase}.")))
    } else {
        Setback::Refused(risks)
    })
}

/// Whether an error quotes a made-up value, or points at a line that reads it.
fn names(error: &Diagnostic, input: &MadeUp) -> bool {
    let (text, code) = (error.to_string(), error.snippet.as_ref().map_or("", |snippet| &snippet.code));
    // How the API server names an object that it refuses. The name is not the cause, unless the rest says so too.
    let refused_object = regex!(r#""[^"]*" is invalid"#);
    let text = refused_object.replace_all(&text, "");
    let mut texts =
        json::descendants(&input.value).filter_map(|value| value.as_str()).filter(|it| it.len() >= SHORTEST_TRACE);
    // The copy reads a stand-in from a local, whose name has `--` for each dot.
    let parts: Vec<&str> = input.address.split('.').collect();
    let name = &parts[parts.len().saturating_sub(2)..];
    let is_read = [".", "--"].iter().any(|dot| {
        code.split(&name.join(dot)).skip(1).any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    });
    is_read || texts.any(|made_up| text.contains(made_up))
}

/// Whether an error is about a line that only the changed folder has.
fn is_newly_written(evidence: &Evidence<'_>, error: &Diagnostic) -> bool {
    let was_applied = |code: &str| {
        evidence.step(Phase::OldApply).is_some_and(|old| old.files.values().any(|text| judge::holds(text, code)))
    };
    !error.summary.contains(PREVENTED) && error.snippet.as_ref().is_some_and(|snippet| !was_applied(&snippet.code))
}

fn provider_of(error: &Diagnostic, step: &StepTrace) -> Option<String> {
    match judge::cause(error, step) {
        Cause::Provider(provider) | Cause::Lacks(provider) | Cause::Misfit(provider) | Cause::Unloadable(provider) => {
            Some(provider.source.clone())
        }
        _ => None,
    }
}

/// An error or a warning, at the user's own line.
pub fn remark(evidence: &Evidence<'_>, phase: Phase, error: &Diagnostic) -> Remark {
    let survey = evidence.survey(phase);
    let place = error.range.as_ref().and_then(|range| survey?.place_at(&range.filename, range.start.line));
    let block = match error.block()[..] {
        ["resource", kind, name] => Some(format!("{kind}.{name}")),
        ["data", kind, name] => Some(format!("data.{kind}.{name}")),
        ["output", name] => Some(format!("output.{name}")),
        _ => None,
    };
    // When a provider contradicts its own plan, the engine names the resource only in the text.
    let inconsistent = regex!(r"^When (?:applying changes to|expanding the plan for) (.+?)(?:, provider| to include)");
    let in_text = || Some(inconsistent.captures(&error.detail)?[1].to_owned());
    let address = error.address.clone().or(block).or_else(in_text);
    let (address, place) = match address.as_ref().and_then(|address| survey?.read_at(address)) {
        Some(read) => (Some(read.address.clone()), Some(read.place.clone())),
        None => (address.clone(), place.or_else(|| survey?.place_of(address.as_deref()?).cloned())),
    };
    let details =
        evidence.quote(&error.detail).lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect();
    Remark { address, place, text: evidence.quote(error.summary.trim()), details }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("spec.schedule: Required value", false)]
    #[case("metadata.name: Invalid value: \"made-up-1\"", true)]
    fn a_made_up_name_is_blamed_only_if_it_is_refused(#[case] cause: &str, #[case] is_blamed: bool) {
        let input = serde_json::json!({"address": "var.a", "value": "made-up-1", "file": "", "line": 1, "decides_instances": false});
        let error = Diagnostic { summary: format!("Job \"made-up-1\" is invalid: {cause}"), ..Diagnostic::default() };
        assert_eq!(names(&error, &serde_json::from_value(input).unwrap()), is_blamed);
    }

    #[rstest]
    #[case("When applying changes to module.a.t.n[0], provider \"x\" produced an unexpected new value")]
    #[case("When expanding the plan for module.a.t.n[0] to include new values learned so far, provider \"x\"")]
    fn a_contradicted_plan_names_its_resource(#[case] detail: &str) {
        let (trace, error) = (Default::default(), Diagnostic { detail: detail.into(), ..Diagnostic::default() });
        assert_eq!(remark(&Evidence::of(&trace), Phase::NewChange, &error).address.unwrap(), "module.a.t.n[0]");
    }
}
