//! Finds the transcript of a failure among a suite's snapshots. A sweep stores no transcripts, so the site shows the
//! snapshot of the newest release that has the symptom, if one was recorded.

use std::path::Path;

use serde::Serialize;
use tfconform_base::error::{Error, Result};
use tfconform_format::scenario::Check;

use crate::report::text::multiline;
use crate::sweep::{StoredRun, Symptom};

#[derive(Serialize)]
pub struct Transcript {
    /// The release and the engine that it was recorded with.
    pub ran_on: String,
    pub text: String,
}

/// `folder` holds the snapshots of the symptom's scenario.
pub fn find(folder: &Path, source: &str, symptom: &Symptom) -> Result<Option<Transcript>> {
    for run in &symptom.runs {
        let paths =
            ["", "_controllers"].map(|cluster| folder.join(format!("{}{cluster}.snap", file_stem(source, run))));
        for path in paths.iter().filter(|path| path.exists()) {
            let snapshot = insta::Snapshot::from_file(path)
                .map_err(|cause| Error::Usage(format!("cannot read the snapshot {}: {cause}", path.display())))?;
            let text = snapshot.as_text().map(ToString::to_string).unwrap_or_default();
            // A snapshot from another kind of cluster, or of an older form of the scenario, may not show this failure.
            if text.lines().any(|line| is_failure_line(line, symptom.check)) {
                let ran_on = format!("{} with {} {}", run.release, run.engine, run.measurement.engine_version);
                return Ok(Some(Transcript { ran_on, text: multiline(&text) }));
            }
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

fn file_stem(source: &str, StoredRun { release, engine, measurement, .. }: &StoredRun) -> String {
    let (engine_version, kubernetes) = (&measurement.engine_version, &measurement.kubernetes);
    let provider = source.replace('/', "-");
    format!("{provider}-{release}_{engine}-{engine_version}_k8s-{}.{}", kubernetes.major, kubernetes.minor)
}
