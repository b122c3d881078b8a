//! From a cell's outcome to its record in a report.

use itertools::Itertools;
use tfconform_judge::judge::{Ending, known_bugs};
use tfconform_runtime::{
    cluster::DEFAULT_VERSION,
    process::quote,
    runner::{Cell, Outcome, Runner},
    session::Build,
};

use crate::report::{Concern, EngineRecord, ProviderRecord, Record, SnapshotStatus};

/// The record, before any snapshot is looked at. `flags` are those that the cell's runs have in common.
pub fn record_of(runner: &Runner, cell: &Cell, outcome: &Outcome, flags: &[String]) -> Record {
    let (scenario, failure) = (&cell.scenario, outcome.failure());
    let (path, repeat) = match &cell.provider.build {
        Build::Release(_) => (None, repeat_command(cell, flags)),
        Build::Path { path, .. } => (Some(path.display().to_string()), repeat_command(cell, flags)),
        // The process does one run, so no command repeats it.
        Build::Attached { .. } => (Some("attached".into()), String::new()),
    };
    let asked = || cell.kubernetes.as_ref().map_or(DEFAULT_VERSION.to_string(), ToString::to_string);
    let unconfirmed = outcome.unconfirmed.iter().map(|failure| {
        format!(
            "it failed `{}` with the provider kept running, then passed with fresh ones: {}",
            failure.check, failure.message
        )
    });
    let kept = outcome.kept.iter().map(|folder| {
        format!(
            "kept: cd {} && ./{} plan  (kubectl takes --kubeconfig ../kubeconfig)",
            quote(folder),
            cell.engine.name()
        )
    });
    let traced = outcome.trace_folder.iter().map(|folder| format!("trace: {}", folder.display()));
    let concerns = [
        (matches!(outcome.ending, Ending::Unsupported { foreseen: false, .. }), Concern::UnexplainedUnsupported),
        (outcome.unconfirmed.is_some(), Concern::Unconfirmed),
        (outcome.has_unchecked, Concern::Unchecked),
    ];
    let bug = failure.and_then(|failure| {
        let mut entries = scenario.known_bugs.iter().filter(|bug| cell.provider.profile.is(&bug.provider));
        entries.find(|bug| known_bugs::describes(bug, scenario, failure.step, failure.check, &failure.evidence))
    });
    Record {
        scenario: scenario.id.clone(),
        description: scenario.description.trim().to_owned(),
        tags: scenario.tags.clone(),
        links: bug.map_or(&scenario.links[..], |bug| scenario.links_of(bug)).to_vec(),
        workaround: bug.and_then(|bug| bug.workaround.clone()),
        provider: ProviderRecord {
            source: cell.provider.profile.source.clone(),
            version: cell.provider.version().cloned(),
            sha256: outcome.sha256.clone(),
            path,
        },
        engine: EngineRecord { name: cell.engine.name(), version: cell.engine.version().clone() },
        kubernetes: outcome.kubernetes.as_ref().map_or_else(asked, ToString::to_string),
        cluster: runner.options.cluster.kind().to_string(),
        controllers: outcome.controllers,
        verdict: outcome.verdict(),
        snapshot: SnapshotStatus::None,
        seconds: (outcome.seconds * 100.0).round() / 100.0,
        step: failure.map(|failure| failure.step),
        check: failure.map(|failure| failure.check),
        message: match &outcome.ending {
            Ending::Passed => None,
            Ending::Failed(failure) => Some(failure.message.clone()),
            Ending::Unsupported { reason, .. } | Ending::Error(reason) => Some(reason.clone()),
        },
        evidence: failure.map(|failure| failure.evidence.clone()).unwrap_or_default(),
        transcript: outcome.transcript.clone(),
        diff: None,
        concerns: concerns.into_iter().filter_map(|(applies, concern)| applies.then_some(concern)).collect(),
        notes: outcome.notes.iter().cloned().chain(unconfirmed).chain(kept).chain(traced).collect(),
        repeat,
    }
}

/// The command that runs this cell alone.
pub fn repeat_command(cell: &Cell, flags: &[String]) -> String {
    let scenario =
        if cell.scenario.in_suite { cell.scenario.id.clone() } else { cell.scenario.path.display().to_string() };
    let mut words =
        vec![scenario, "--provider".into(), cell.provider.to_string(), "--engine".into(), cell.engine.to_string()];
    if let Build::Path { version: Some(version), .. } = &cell.provider.build {
        words.extend(["--provider-version".into(), version.to_string()]);
    }
    words.extend(cell.kubernetes.iter().flat_map(|range| ["--kubernetes".into(), range.to_string()]));
    format!("tfconform run {}", words.iter().chain(flags).map(quote).join(" "))
}
