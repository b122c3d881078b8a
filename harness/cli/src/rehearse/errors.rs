//! What it means that a phase of a rehearsal failed.

use tfconform_format::module::Missing;
use tfconform_judge::{
    engine::Diagnostic,
    judge::{self, Cause},
    trace::{Obstacle, Phase, StepTrace},
};

use super::{Remark, Risk, RiskKind, assess::Evidence};

/// How Go words a server that can't be reached, such as a chart's repository.
const NETWORK: [&str; 5] = ["dial tcp", "no such host", "TLS handshake timeout", "connection reset", "i/o timeout"];
/// An import block that names an object of the real cluster.
const NOTHING_TO_IMPORT: &str = "Cannot import non-existent remote object";
/// In the summary of the error that `prevent_destroy` gives.
const PREVENTED: &str = "nstance cannot be destroyed";

pub enum Failure {
    /// The programs at work refuse the configuration or the state.
    Refused(Vec<Risk>),
    /// The user's configuration is wrong for any release.
    BadInput(Vec<Remark>),
    Missing(Missing),
    /// The old programs can't apply it here, or something else broke.
    Obstacle(Vec<Remark>),
}

/// `None` if the phase succeeded.
pub fn failure(evidence: Evidence<'_>, phase: Phase) -> Option<Failure> {
    let step = evidence.step(phase).filter(|step| !step.succeeded())?;
    let reply = step.work.as_ref().map(|work| work.reply.clone()).unwrap_or_default();
    let errors: Vec<&Diagnostic> = reply.errors.iter().filter(|error| !error.lost_provider()).collect();
    let files = errors.iter().filter_map(|error| Some(error.range.as_ref()?.filename.as_str()));
    if let Some(missing) = evidence.copy(phase).and_then(|copy| copy.missing(files)) {
        return Some(Failure::Missing(missing));
    }

    let remark = |error: &&Diagnostic| remark(evidence, phase, error);
    let ended =
        reply.crash().map(|crash| format!("the provider crashed: {}", evidence.quote(&crash.line))).or_else(|| {
            let limit = reply.timed_out.as_ref()?.limit;
            Some(format!("the provider gave no answer in {}", humantime::format_duration(limit)))
        });
    let with_heading = |heading: String| {
        let said = errors.iter().map(remark).chain(ended.clone().map(Remark::new));
        [Remark::new(heading)].into_iter().chain(said).collect::<Vec<_>>()
    };
    let obstacle = step.obstacles.first().map(|obstacle| {
        let (Obstacle::Broken(cause) | Obstacle::NoController(cause) | Obstacle::NoRelease(cause)) = obstacle;
        cause.replace("with `crds:`", "with --crd FILE")
    });
    let is_outside = |error: &&&Diagnostic| {
        let text = error.to_string();
        matches!(judge::cause(error, step), Cause::Machine)
            || error.summary == NOTHING_TO_IMPORT
            || NETWORK.iter().any(|words| text.contains(words))
    };
    let outside = errors.iter().find(is_outside).map(|_| "something that the folder needs is out of reach".to_owned());
    if let Some(cause) = obstacle.or(judge::cut_short(&reply)).or(outside) {
        return Some(Failure::Obstacle(with_heading(format!("Could not {phase}: {cause}"))));
    }

    let is_old = !phase.is_new() && phase != Phase::WayBack;
    let is_users = |error: &&Diagnostic| match judge::cause(error, step) {
        Cause::Scenario if is_old => true,
        Cause::Scenario => phase.is_new() && is_newly_written(evidence, error),
        _ => false,
    };
    if errors.iter().any(is_users) {
        return Some(Failure::BadInput(with_heading("The engine finds a mistake in the configuration.".into())));
    }
    if is_old {
        return Some(Failure::Obstacle(with_heading(format!("Could not {phase}."))));
    }
    let risk = |error: &&Diagnostic| {
        let kind = if error.summary.contains(PREVENTED) { RiskKind::Replaced } else { RiskKind::Refused };
        let mut remark = remark(error);
        remark.text =
            format!("{}: {}", if phase == Phase::NewPlan { "the next plan fails" } else { "refused" }, remark.text);
        let risk = evidence.risk(kind, remark);
        Risk { provider: risk.provider.or_else(|| provider_of(error, step)), ..risk }
    };
    let risks = errors.iter().map(risk).chain(ended.map(|text| evidence.risk(RiskKind::Refused, Remark::new(text))));
    Some(Failure::Refused(risks.collect()))
}

/// Whether an error is about a line that only the changed folder has.
fn is_newly_written(evidence: Evidence<'_>, error: &Diagnostic) -> bool {
    let was_applied = |code: &str| {
        evidence.step(Phase::OldApply).is_some_and(|old| old.files.values().any(|text| judge::holds(text, code)))
    };
    evidence.question.changes_folder()
        && !error.summary.contains(PREVENTED)
        && error.snippet.as_ref().is_some_and(|snippet| !was_applied(&snippet.code))
}

fn provider_of(error: &Diagnostic, step: &StepTrace) -> Option<String> {
    let name = error.address.as_deref().or(error.block().get(1).copied())?;
    judge::provider_of(name, step).or(judge::provider_of_type(name, step)).map(|provider| provider.source.clone())
}

fn remark(evidence: Evidence<'_>, phase: Phase, error: &Diagnostic) -> Remark {
    let copy = evidence.copy(phase);
    let place = error.range.as_ref().and_then(|range| copy?.place_at(&range.filename, range.start.line));
    let block = match error.block()[..] {
        ["resource", kind, name] => Some(format!("{kind}.{name}")),
        ["data", kind, name] => Some(format!("data.{kind}.{name}")),
        _ => None,
    };
    let address = error.address.clone().or(block);
    let place = place.or_else(|| copy?.place_of(address.as_deref()?).cloned());
    let details =
        evidence.quote(&error.detail).lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect();
    Remark { address, place, text: evidence.quote(error.summary.trim()), details }
}
