//! `succeeds`: a step's commands give no error, crash or time-out that it does not allow.

use std::time::Duration;

use tfconform_format::{
    object::{Location, Refusal},
    program::Errors,
    provider::Rendering,
    scenario::Check,
};

use crate::{
    engine::{Diagnostic, ProcessEnd, Reply, TimeOut},
    judge::{
        Fault, Finding, Party, Subject,
        blame::{self, Cause},
    },
    trace::{Exchange, Obstacle, StepKind, StepTrace, Verb},
};

/// A call that has been open for less than this is only slow.
const SHORTEST_HANG: Duration = Duration::from_secs(3);

pub fn findings(steps: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let check = if step.number.is_none() && step.kind == StepKind::Destroy { Check::Destroys } else { Check::Succeeds };
    step.work.iter().flat_map(|work| of_reply(steps, step, &work.reply, &step.expected.errors, check)).collect()
}

/// The provider's faults in a reply fail `check`.
pub fn of_reply(steps: &[StepTrace], step: &StepTrace, reply: &Reply, allowed: &Errors, check: Check) -> Vec<Finding> {
    let causes: Vec<(&Diagnostic, Cause)> =
        reply.errors.iter().map(|error| (error, blame::cause(error, step))).collect();
    let find =
        |is_wanted: &dyn Fn(&Diagnostic, Cause) -> bool| causes.iter().find(|(error, cause)| is_wanted(error, *cause));
    let is_orderly = reply.provider_end.is_none() && reply.timed_out.is_none();
    let only = |finding| vec![finding];

    if !reply.failed() {
        return Vec::new();
    }
    if let Some(cause) = cut_short(reply) {
        return only(Finding::Broken(cause));
    }
    if let Some((error, _)) = find(&|_, cause| matches!(cause, Cause::Machine)) {
        return only(Finding::Broken(format!("the machine failed the engine: {error}")));
    }
    if let Some((error, Cause::Unloadable(provider))) = find(&|_, cause| matches!(cause, Cause::Unloadable(_))) {
        let is_published = provider.is_release && !was_applied(steps, step, error, true);
        return if is_published { only(Finding::Unloadable(error.to_string())) } else { faults(step, reply, check) };
    }
    match allowed {
        Errors::Required(text) if is_orderly && blame::mentions(&reply.errors, text) => return Vec::new(),
        Errors::Accepted(text) if is_orderly && blame::mentions(&reply.errors, text) => return only(Finding::Accepted),
        _ => {}
    }
    let refused = |error| only(Finding::Broken(format!("the engine refused the scenario itself: {}", placed(error))));
    if let Some((error, _)) =
        find(&|error, cause| matches!(cause, Cause::Scenario) && !was_applied(steps, step, error, false))
    {
        return refused(error);
    }
    let is_new = |error: &Diagnostic| is_orderly && !was_applied(steps, step, error, true);
    match find(&|error, cause| matches!(cause, Cause::Lacks(_)) && is_new(error)) {
        Some((error, Cause::Lacks(provider))) if provider.is_release => {
            let reason = error.to_string().split(" Did you mean").next().unwrap_or_default().to_owned();
            return only(Finding::Unsupported(reason));
        }
        Some(_) => return faults(step, reply, check),
        None => {}
    }
    if let Some((error, _)) = find(&|error, cause| matches!(cause, Cause::Misfit(_)) && is_new(error)) {
        return refused(error);
    }
    let missing_api = step.exchanges().find(|write| is_for_missing_api(write));
    if let Some(write) = missing_api.filter(|_| is_orderly && reply.errors.iter().all(is_new)) {
        let Location { group, version, plural, .. } = &write.location;
        let reason = format!("this Kubernetes version does not serve {plural} in {group}/{version}");
        return only(Finding::Unsupported(reason));
    }
    let waited = step.obstacles.iter().any(|obstacle| matches!(obstacle, Obstacle::NoController(_)));
    if (is_orderly && *allowed == Errors::Any) || (waited && reply.crash().is_none()) {
        return Vec::new();
    }
    faults(step, reply, check)
}

/// Why a step under `may_fail` failed, if the cluster stood in its way. A refusal of what was sent does not count.
pub fn stopped_by_cluster(step: &StepTrace) -> Option<String> {
    let errors = &step.work.as_ref().filter(|_| step.expected.errors == Errors::Any)?.reply.errors;
    let by_cluster = |write: &Exchange| {
        let refusal = write.refusal.as_ref().filter(|_| !write.injected && write.verb != Verb::Read)?;
        let is_admission = ["admission webhook", "AdmissionPolicy"].iter().any(|words| refusal.message.contains(words));
        (is_admission || !matches!(refusal.code, 400 | 422)).then(|| format!("{} ({refusal})", write.location))
    };
    let no_kind = errors.iter().map(ToString::to_string).find(|error| error.contains("no matches for kind"));
    step.exchanges().find_map(by_cluster).filter(|_| !errors.is_empty()).or(no_kind)
}

/// Whether it creates an object in a built-in API that the server has not got yet, or no longer has.
fn is_for_missing_api(write: &Exchange) -> bool {
    let is_unrouted = |refusal: &Refusal| refusal.message == "the server could not find the requested resource";
    write.verb == Verb::Create
        && !write.location.group.trim_end_matches(".k8s.io").contains('.')
        && write.refusal.as_ref().is_some_and(is_unrouted)
}

/// Why a command ended early, if that was none of the provider's doing.
pub fn cut_short(reply: &Reply) -> Option<String> {
    if let Some(ProcessEnd::Killed(how)) = &reply.provider_end {
        return Some(format!("something ended the provider's process ({how}); the machine may be short of memory"));
    }
    if let Some(error) =
        reply.errors.iter().find(|error| error.address.is_none() && error.detail.contains("signal: killed"))
    {
        return Some(format!("something ended the provider's process as it started: {error}"));
    }
    let TimeOut { limit, quiet, open_call, .. } = reply.timed_out.as_ref()?;
    let limit_text = humantime::format_duration(*limit);
    match open_call {
        None => Some(format!("the engine timed out after {limit_text}, and was not waiting for the provider")),
        Some(_) if *quiet < SHORTEST_HANG.max(*limit / 2) => {
            Some(format!("the engine timed out after {limit_text} while it was still making progress; raise --timeout"))
        }
        Some(_) => None,
    }
}

/// Whether another release has applied, earlier in this run, what this one's engine complains of. That is the whole
/// configuration or, with `line_is_enough`, the line in its block.
fn was_applied(steps: &[StepTrace], step: &StepTrace, error: &Diagnostic, line_is_enough: bool) -> bool {
    let has_all = |earlier: &StepTrace| {
        let own = |step: &StepTrace| {
            Vec::from_iter(step.files.clone().into_iter().filter(|(path, _)| path != Rendering::PREAMBLE))
        };
        error.range.is_some() && own(earlier) == own(step)
    };
    let has_line = |earlier: &StepTrace| {
        let Some(snippet) = error.snippet.as_ref().filter(|_| line_is_enough) else { return false };
        let header = snippet.context.as_deref().unwrap_or_default();
        earlier.files.values().any(|file| blame::holds(file, header) && blame::holds(file, &snippet.code))
    };
    let mut applies =
        steps.iter().filter(|earlier| earlier.kind == StepKind::Apply && earlier.succeeded() && !earlier.is_tested());
    step.is_tested() && applies.any(|earlier| has_all(earlier) || has_line(earlier))
}

/// The error, with the block that it points into. A line's number would be that of the file which we rendered.
fn placed(error: &Diagnostic) -> String {
    let block = error.snippet.as_ref().and_then(|snippet| snippet.context.as_deref());
    format!("{error}{}", block.map(|block| format!(" (in {block})")).unwrap_or_default())
}

fn faults(step: &StepTrace, reply: &Reply, check: Check) -> Vec<Finding> {
    let of_process = Party::of_process(reply, step);
    let errors = reply.errors.iter().map(|error| {
        let party = match blame::cause(error, step) {
            _ if error.lost_provider() => of_process.clone(),
            Cause::Provider(provider)
            | Cause::Lacks(provider)
            | Cause::Misfit(provider)
            | Cause::Unloadable(provider) => Party::of(Some(provider)),
            // It gets here only if another release has applied the same.
            Cause::Scenario => Party::of_scenario(step),
            Cause::Machine | Cause::Unknown => Party::Unknown,
        };
        Fault { party, ..Fault::quoting(check, subject(step, error), error.to_string()) }
    });
    let crash = reply.crash().map(|crash| Fault {
        detail: crash.site.as_ref().map(|site| format!("\n  in {site}")),
        party: of_process.clone(),
        ..Fault::quoting(check, Subject::Process, crash.line.clone())
    });
    let hang = reply.timed_out.as_ref().map(|TimeOut { limit, open_call, .. }| Fault {
        detail: open_call.as_ref().map(|call| format!(": the provider never answered the call {call}")),
        party: of_process.clone(),
        ..Fault::quoting(check, Subject::Process, format!("timed out after {}", humantime::format_duration(*limit)))
    });
    errors.chain(crash).chain(hang).map(Finding::Fault).collect()
}

/// The engine's words about a provider's answer name the resource only in their text.
fn subject(step: &StepTrace, error: &Diagnostic) -> Subject {
    if error.lost_provider() {
        return Subject::Process;
    }
    let planned = step.plan().into_iter().flat_map(|plan| plan.changes()).map(|change| &change.address);
    let named = || planned.filter(|address| error.detail.contains(*address)).max_by_key(|address| address.len());
    error.address.as_ref().or_else(named).map_or(Subject::Step, |address| Subject::Resource(address.clone()))
}
