//! The file of a sweep's results. Each line is a series: one scenario on one provider under one engine, with the
//! releases that were run and those that are still pending.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tfconform_base::{
    error::{Context, Result},
    output, terminal,
    version::Version,
};
use tfconform_format::{
    provider::{Profile, Profiles},
    scenario::{EngineName, Scenario},
    yaml,
};

use super::series::{Key, Measurement, Releases, Series};
use crate::report::Record;

/// Where a suite keeps its results.
pub const RESULTS_FILE: &str = "snapshots/sweep.jsonl";

/// The keys of a scenario that decide what a run does.
const BEHAVIOUR: [&str; 8] =
    ["crds", "field_manager", "manifests", "hcl", "files", "provider_config", "skip_checks", "steps"];

pub struct History {
    path: PathBuf,
    /// The file as it was last read or written, so that a change by another sweep is not lost.
    text: String,
    /// Includes the scenarios that are not selected, so that saving does not lose their results.
    entries: BTreeMap<Key, Entry>,
}

struct Entry {
    digest: String,
    releases: Releases,
    subject: Option<(Arc<Scenario>, Arc<Profile>)>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(flatten)]
    key: Key,
    digest: String,
    pending: Vec<Version>,
    measured: Vec<Group>,
}

/// Releases with the same result. Grouping them keeps the file small enough to commit.
#[derive(Serialize, Deserialize)]
struct Group {
    releases: Vec<Version>,
    #[serde(flatten)]
    measurement: Measurement,
}

impl History {
    /// Reads the file if it exists. If a selected scenario has changed, its results become pending again.
    pub fn open(path: &Path, selected: &[Arc<Scenario>], profiles: &Profiles) -> Result<Self> {
        let text = if path.exists() { yaml::read(path)? } else { String::new() };
        let mut entries = BTreeMap::new();
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let place = format!("{}:{}", path.display(), index + 1);
            let line: Line =
                serde_json::from_str(line).usage(format!("{place} is not a sweep's result; remove the line"))?;
            let mut releases: Releases = line.pending.into_iter().map(|release| (release, None)).collect();
            for Group { releases: alike, measurement } in line.measured {
                releases.extend(alike.into_iter().map(|release| (release, Some(measurement.clone()))));
            }
            let mut entry = Entry { digest: line.digest, releases, subject: None };
            if let Some(scenario) = selected.iter().find(|scenario| scenario.id == line.key.scenario) {
                entry.attach(scenario, profiles.get(&line.key.provider).usage(place)?)?;
            }
            entries.insert(line.key, entry);
        }
        Ok(Self { path: path.to_owned(), text, entries })
    }

    pub fn save(&mut self) -> Result<()> {
        let mut text = String::new();
        for (key, Entry { digest, releases, .. }) in &self.entries {
            let mut line = Line { key: key.clone(), digest: digest.clone(), pending: Vec::new(), measured: Vec::new() };
            for (release, measurement) in releases.clone() {
                let alike = line.measured.iter_mut().find(|group| Some(&group.measurement) == measurement.as_ref());
                match (alike, measurement) {
                    (Some(group), _) => group.releases.push(release),
                    (None, Some(measurement)) => line.measured.push(Group { releases: vec![release], measurement }),
                    (None, None) => line.pending.push(release),
                }
            }
            text += &(serde_json::to_string(&line).expect("a line is JSON") + "\n");
        }
        output::update(&self.path, &text, |now| now == self.text)?;
        self.text = text;
        Ok(())
    }

    /// Marks a release as pending, unless it is measured or the scenario's `requires` rules it out.
    pub fn want(
        &mut self,
        scenario: &Arc<Scenario>,
        provider: &Arc<Profile>,
        engine: EngineName,
        release: &Version,
    ) -> Result<Option<Key>> {
        if !admits(scenario, release)
            || !scenario.required_provider().map_or(provider.manifest.is_some(), |source| provider.is(source))
            || scenario.requires.engine.is_some_and(|required| required != engine)
        {
            return Ok(None);
        }
        let key = Key { scenario: scenario.id.clone(), provider: provider.source.clone(), engine };
        let blank = || Entry { digest: String::new(), releases: Releases::new(), subject: None };
        let entry = self.entries.entry(key.clone()).or_insert_with(blank);
        if entry.subject.is_none() {
            entry.attach(scenario, provider.clone())?;
        }
        entry.releases.entry(release.clone()).or_default();
        Ok(Some(key))
    }

    /// Stores a result of `tfconform run`, if it is for a published release that has no result yet.
    pub fn adopt(&mut self, record: &Record, scenario: &Arc<Scenario>, provider: &Arc<Profile>) -> Result<()> {
        if let (None, Some(release)) = (&record.provider.path, &record.provider.version)
            && let Some(key) = self.want(scenario, provider, record.engine.name, release)?
            && let Some(measurement) = Measurement::of(record, false)
            && self.entries[&key].releases[release].is_none()
        {
            self.record(&key, release, measurement);
        }
        Ok(())
    }

    /// Returns the measurement that this one replaces.
    pub fn record(&mut self, key: &Key, release: &Version, measurement: Measurement) -> Option<Measurement> {
        self.entries.get_mut(key)?.releases.insert(release.clone(), Some(measurement))?
    }

    /// The series of the selected scenarios.
    pub fn series(&self) -> impl Iterator<Item = (&Key, Series<'_>)> {
        self.entries.iter().filter_map(|(key, Entry { releases, subject, .. })| {
            let (scenario, provider) = subject.as_ref()?;
            Some((key, Series { scenario, provider, engine: key.engine, releases }))
        })
    }

    pub fn subject(&self, key: &Key) -> Option<(Arc<Scenario>, Arc<Profile>)> {
        self.entries.get(key)?.subject.clone()
    }
}

impl Entry {
    fn attach(&mut self, scenario: &Arc<Scenario>, provider: Arc<Profile>) -> Result<()> {
        let digest = digest(scenario)?;
        if digest != self.digest && self.releases.values().any(Option::is_some) {
            terminal::remark(format_args!("{} has changed since it was measured, so it is pending again", scenario.id));
            self.releases.values_mut().for_each(|measurement| *measurement = None);
        }
        self.releases.retain(|release, _| admits(scenario, release));
        (self.digest, self.subject) = (digest, Some((scenario.clone(), provider)));
        Ok(())
    }
}

fn admits(scenario: &Scenario, release: &Version) -> bool {
    scenario.requires.version.as_ref().is_none_or(|ranges| ranges.includes(release))
}

/// Stays the same when comments, layout, the description or `known_bugs` change.
fn digest(scenario: &Scenario) -> Result<String> {
    let text = yaml::read(&scenario.path)?;
    let document = yaml::document(&text).map_err(|problem| problem.in_file(&scenario.path))?;
    let mut digest = Sha256::new();
    for (key, node) in BEHAVIOUR.iter().filter_map(|key| Some((key, document.get(key)?))) {
        // A bare `yes` where the format wants text is valid, yet has no type of its own.
        digest.update(format!("{key}{}", node.to_json().unwrap_or_else(|_| text.as_str().into())));
    }
    for crd in scenario.crd_files.values().flat_map(|crds| crds.iter()) {
        digest.update(crd.object.to_string());
    }
    Ok(hex::encode(&digest.finalize()[..8]))
}
