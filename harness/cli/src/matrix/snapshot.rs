//! Transcripts as insta snapshots: one file for each scenario and each combination that it was recorded on.

use std::{
    fs,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use tfconform_base::{Error, Result, output, version::Version};
use tfconform_runtime::runner::Cell;

use crate::report::{Concern, EngineRecord, Record, SnapshotStatus, Verdict};

const DEV: &str = "dev";

pub struct Snapshots {
    pub folder: PathBuf,
    pub update: bool,
    /// The built-in suite's are a copy, in which a `.snap.new` would be lost.
    pub writable: bool,
}

/// A scenario's snapshots for one provider, engine and minor release of Kubernetes.
pub struct Recordings {
    folder: PathBuf,
    /// The parts of their names around the provider's release.
    before: String,
    after: String,
    minor: String,
}

impl Recordings {
    /// `folder` is the scenario's own.
    pub fn new(folder: PathBuf, source: &str, engine: &EngineRecord, kubernetes: &str) -> Self {
        let minor = kubernetes.split('.').take(2).join(".");
        let after = format!("_{}-{}_k8s-{minor}", engine.name, engine.version);
        Self { folder, before: format!("{}-", source.replace('/', "-")), after, minor }
    }

    /// Stored suites may have a second snapshot, which was recorded on kind. A run may match either.
    fn paths(&self, release: &str) -> [PathBuf; 2] {
        ["", "_controllers"].map(|kind| self.folder.join(format!("{}{release}{}{kind}.snap", self.before, self.after)))
    }

    pub fn transcripts(&self, release: &str) -> Result<Vec<String>> {
        self.paths(release).iter().filter(|path| path.exists()).map(|path| read(path)).collect()
    }

    fn newest_release(&self) -> Option<Version> {
        let names = fs::read_dir(&self.folder).ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let releases = names.filter_map(|name| name.strip_prefix(&self.before)?.split('_').next()?.parse().ok());
        releases.filter(|it: &Version| self.paths(&it.to_string()).iter().any(|path| path.exists())).max()
    }
}

impl Snapshots {
    /// Refuses if `--update` would meet a file that is no snapshot.
    pub fn check(&self, cell: &Cell) -> Result<()> {
        let start = format!("{}-", cell.provider.profile.source.replace('/', "-"));
        let files = fs::read_dir(self.folder.join(&cell.scenario.id)).into_iter().flatten().flatten();
        let is_named_as_ours = |name: &str| name.starts_with(&start) && name.ends_with(".snap");
        let mut ours = files.filter(|file| self.update && is_named_as_ours(&file.file_name().to_string_lossy()));
        ours.try_for_each(|file| output::check_update(&file.path(), is_snapshot))
    }

    /// Holds a record's transcript to its snapshot, or records it, and notes the result in the record.
    pub fn judge(&self, record: &mut Record) -> Result<()> {
        if matches!(record.verdict, Verdict::Unsupported | Verdict::Error) {
            return Ok(());
        }
        let folder = self.folder.join(&record.scenario);
        let recordings = Recordings::new(folder, &record.provider.source, &record.engine, &record.kubernetes);
        let published = record.provider.version.as_ref().filter(|_| record.provider.path.is_none());
        let release = published.map_or(DEV.to_owned(), Version::to_string);
        let [own, of_kind] = recordings.paths(&release);
        let (pending, minor) = (own.with_extension("snap.new"), &recordings.minor);
        let setting = format!("{} {release}, {}, Kubernetes {minor}", record.provider.source, record.engine);
        let header = serde_yaml::to_string(&serde_json::json!({"source": record.scenario, "description": setting}))
            .expect("JSON is YAML");
        let contents = format!("---\n{header}---\n{}", record.transcript);

        if self.update {
            output::update(&own, &contents, is_snapshot)?;
            output::remove_if(&of_kind, is_snapshot)?;
        }
        let stand_in =
            recordings.newest_release().filter(|_| published.is_none() && !own.exists() && !of_kind.exists());
        let stored = recordings.transcripts(&stand_in.as_ref().map_or(release, Version::to_string))?;
        let differs = |recorded: &String| recorded.trim_end() != record.transcript.trim_end();
        let Some(recorded) = stored.into_iter().min_by_key(differs) else {
            record.concerns.push(Concern::SnapshotMissing);
            return Ok(());
        };
        if !differs(&recorded) {
            record.snapshot = SnapshotStatus::Match;
            let _ = output::remove_if(&pending, is_snapshot);
            return Ok(());
        }
        record.snapshot = SnapshotStatus::Differs;
        record.concerns.push(if published.is_some() { Concern::SnapshotDiffers } else { Concern::DevSnapshotDiffers });
        let label = stand_in.as_ref().map_or("snapshot".to_owned(), |version| format!("snapshot of {version}"));
        let recorded = format!("{}\n", recorded.trim_end());
        let diff = similar::TextDiff::from_lines(&recorded, &record.transcript);
        record.diff = Some(diff.unified_diff().header(&label, "this run").to_string());
        if self.writable && stand_in.is_none() {
            record.notes.push(match output::update(&pending, &contents, is_snapshot) {
                Ok(()) => format!("`cargo insta review`, or --update, accepts {}", pending.display()),
                Err(error) => error.to_string(),
            });
        }
        Ok(())
    }
}

/// Whether a text has the header that we give to a snapshot. The transcript below it may be anything.
fn is_snapshot(text: &str) -> bool {
    let header: Vec<&str> = text.lines().skip(1).take_while(|line| *line != "---").collect();
    let has = |key: &str, part: &str| header.iter().any(|line| line.starts_with(key) && line.contains(part));
    text.starts_with("---") && has("source: ", "") && has("description: ", ", Kubernetes ")
}

fn read(path: &Path) -> Result<String> {
    output::reading(path)?;
    let unreadable = |cause: &dyn std::fmt::Display| {
        let advice = "remove it, and record it with --update";
        Error::Environment(format!("cannot read the snapshot {}: {cause}; {advice}", path.display()))
    };
    let snapshot = insta::Snapshot::from_file(path).map_err(|error| unreadable(&error))?;
    Ok(snapshot.as_text().ok_or_else(|| unreadable(&"it is not text"))?.to_string())
}
