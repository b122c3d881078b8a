//! Finds the transcript of a failure among a suite's snapshots. A sweep stores no transcripts, so the site shows the
//! snapshot of the newest release that has the symptom, if one was recorded.

use std::path::Path;

use serde::Serialize;
use tfconform_base::Result;
use tfconform_format::scenario::Check;

use crate::{
    matrix::Recordings,
    report::{EngineRecord, text::multiline},
    sweep::{StoredRun, Symptom},
};

#[derive(Serialize)]
pub struct Transcript {
    /// The release and the engine that it was recorded with.
    pub ran_on: String,
    pub text: String,
}

/// `folder` holds the snapshots of the symptom's scenario.
pub fn find(folder: &Path, source: &str, symptom: &Symptom) -> Result<Option<Transcript>> {
    for StoredRun { release, engine, measurement, .. } in &symptom.runs {
        let engine = EngineRecord { name: *engine, version: measurement.engine_version.clone() };
        let recordings = Recordings::new(folder.to_owned(), source, &engine, &measurement.kubernetes.to_string());
        // A snapshot from another kind of cluster, or of an older form of the scenario, may not show this failure.
        let shows_it = |text: &String| text.lines().any(|line| is_failure_line(line, symptom.check));
        if let Some(text) = recordings.transcripts(&release.to_string())?.into_iter().find(shows_it) {
            return Ok(Some(Transcript { ran_on: format!("{release} with {engine}"), text: multiline(&text) }));
        }
    }
    Ok(None)
}

impl Transcript {
    /// All before the failure, and the first line about it.
    pub fn split_at_failure(&self, check: Check) -> (&str, &str) {
        let mut lines = self.text.split_inclusive('\n');
        let before: usize = lines.by_ref().take_while(|line| !is_failure_line(line, check)).map(str::len).sum();
        (&self.text[..before], lines.next().unwrap_or_default().trim())
    }
}

fn is_failure_line(line: &str, check: Check) -> bool {
    line.trim() == format!("FAILED {check}")
}
