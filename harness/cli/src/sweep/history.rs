//! The file of a sweep's results. Each line is a series: one scenario on one provider under one engine, with the
//! releases that were run and those that are still pending.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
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
use tfconform_judge::judge::Measurement;

use super::{
    digest,
    series::{Key, Releases, Series},
};
use crate::report::Record;

/// Where a suite keeps its results.
pub const RESULTS_FILE: &str = "snapshots/sweep.jsonl";

pub struct History {
    path: PathBuf,
    /// The file as it was last read or written, so that a change by another sweep is not lost.
    text: String,
    /// Includes the scenarios that are not selected, so that saving does not lose their results.
    entries: BTreeMap<Key, Entry>,
}

#[derive(Default)]
struct Entry {
    digest: String,
    flags: Option<String>,
    releases: Releases,
    earlier: BTreeMap<Version, Measurement>,
    /// `None` if the scenario is not selected.
    selected: Option<(Arc<Scenario>, Arc<Profile>)>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(flatten)]
    key: Key,
    digest: String,
    /// `None` if they are not known, as for results that were adopted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    flags: Option<String>,
    pending: Vec<Version>,
    measured: Vec<Group>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<Group>,
}

/// Releases with the same result. Grouping them keeps the file small enough to commit.
#[derive(Serialize, Deserialize)]
struct Group {
    releases: Vec<Version>,
    #[serde(flatten)]
    measurement: Measurement,
}

fn grouped<'a>(measured: impl Iterator<Item = (&'a Version, &'a Measurement)>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (release, measurement) in measured {
        match groups.iter_mut().find(|group| group.measurement == *measurement) {
            Some(group) => group.releases.push(release.clone()),
            None => groups.push(Group { releases: vec![release.clone()], measurement: measurement.clone() }),
        }
    }
    groups
}

fn ungrouped(groups: Vec<Group>) -> impl Iterator<Item = (Version, Measurement)> {
    groups.into_iter().flat_map(|group| group.releases.into_iter().zip(std::iter::repeat(group.measurement)))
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
            releases.extend(ungrouped(line.measured).map(|(release, measurement)| (release, Some(measurement))));
            let (digest, flags, earlier) = (line.digest, line.flags, ungrouped(line.earlier).collect());
            let mut entry = Entry { digest, flags, releases, earlier, selected: None };
            if let Some(scenario) = selected.iter().find(|scenario| scenario.id == line.key.scenario) {
                entry.attach(scenario, profiles.get(&line.key.provider).usage(place)?, path)?;
            }
            entries.insert(line.key, entry);
        }
        Ok(Self { path: path.to_owned(), text, entries })
    }

    pub fn save(&mut self) -> Result<()> {
        let mut text = String::new();
        for (key, Entry { digest, flags, releases, earlier, .. }) in &self.entries {
            let pending =
                Vec::from_iter(releases.iter().filter(|(_, it)| it.is_none()).map(|(release, _)| release.clone()));
            let measured = grouped(releases.iter().filter_map(|(release, it)| Some((release, it.as_ref()?))));
            let earlier = grouped(earlier.iter().filter(|_| !pending.is_empty()));
            let line =
                Line { key: key.clone(), digest: digest.clone(), flags: flags.clone(), pending, measured, earlier };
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
        let entry = self.entries.entry(key.clone()).or_default();
        if entry.selected.is_none() {
            entry.attach(scenario, provider.clone(), &self.path)?;
        }
        entry.releases.entry(release.clone()).or_default();
        Ok(Some(key))
    }

    /// Stores a result of `tfconform run`, if it is for a published release that has no result yet.
    pub fn adopt(&mut self, record: &Record, scenario: &Arc<Scenario>, provider: &Arc<Profile>) -> Result<()> {
        if let (None, Some(release)) = (&record.provider.path, &record.provider.version)
            && let Some(key) = self.want(scenario, provider, record.engine.name, release)?
            && let Some(measurement) = Measurement::of(record, false)
        {
            let entry = self.entries.get_mut(&key).and_then(|entry| entry.releases.get_mut(release));
            let stored = entry.expect("it was just wanted").get_or_insert(measurement.clone());
            // Older results lack it.
            if stored.seen == measurement.seen && stored.crash_site.is_none() {
                stored.crash_site = measurement.crash_site;
            }
        }
        Ok(())
    }

    /// Returns the measurement that this one replaces.
    pub fn record(&mut self, key: &Key, release: &Version, measurement: Measurement) -> Option<Measurement> {
        self.entries.get_mut(key)?.releases.insert(release.clone(), Some(measurement))?
    }

    /// Makes each result pending whose flags were not `flags`, or that is not `is_alike`.
    pub(super) fn keep_only(
        &mut self,
        flags: impl Fn(&Scenario, &Profile) -> Result<String>,
        is_alike: impl Fn(&Key, &Measurement) -> bool,
    ) -> Result<()> {
        for (key, entry) in &mut self.entries {
            let Some((scenario, provider)) = &entry.selected else { continue };
            let flags = flags(scenario, provider)?;
            // Where they are not known, `--check` was most likely not given, and the profile was the same.
            let is_same =
                entry.flags.replace(flags.clone()).map_or(!flags.contains("--check"), |stored| stored == flags);
            if entry.set_aside(|found| !is_same || !is_alike(key, found)) {
                terminal::remark(format_args!(
                    "{} was measured with other flags, so it is pending again",
                    key.scenario
                ));
            }
        }
        Ok(())
    }

    /// The series of the selected scenarios.
    pub fn series(&self) -> impl Iterator<Item = (&Key, Series<'_>)> {
        self.entries.keys().filter_map(|key| Some((key, self.get(key)?)))
    }

    pub fn get(&self, key: &Key) -> Option<Series<'_>> {
        let Entry { releases, earlier, selected, .. } = self.entries.get(key)?;
        let (scenario, provider) = selected.as_ref()?;
        Some(Series { scenario, provider, engine: key.engine, releases, earlier })
    }

    pub fn selected(&self, key: &Key) -> Option<(Arc<Scenario>, Arc<Profile>)> {
        self.entries.get(key)?.selected.clone()
    }
}

impl Entry {
    fn attach(&mut self, scenario: &Arc<Scenario>, provider: Arc<Profile>, results: &Path) -> Result<()> {
        let digest = digest::of_scenario(scenario, results)?;
        let has_changed = digest != self.digest && !digest::is_of_first_format(&self.digest, scenario)?;
        if self.set_aside(|_| has_changed) {
            terminal::remark(format_args!("{} has changed since it was measured, so it is pending again", scenario.id));
        }
        self.releases.retain(|release, _| admits(scenario, release));
        (self.digest, self.selected) = (digest, Some((scenario.clone(), provider)));
        Ok(())
    }

    /// Makes outdated results the earlier ones, and says whether there were any.
    fn set_aside(&mut self, is_outdated: impl Fn(&Measurement) -> bool) -> bool {
        let outdated = self
            .releases
            .iter_mut()
            .filter_map(|(release, it)| Some((release.clone(), it.take_if(|it| is_outdated(it))?)));
        let outdated: BTreeMap<_, _> = outdated.collect();
        // What a newer run has contradicted must not come back when that run is outdated in its turn.
        if outdated.iter().any(|(release, now)| self.earlier.get(release).is_some_and(|before| before.seen != now.seen))
        {
            self.earlier.clear();
        }
        let has_any = !outdated.is_empty();
        self.earlier.extend(outdated);
        has_any
    }
}

fn admits(scenario: &Scenario, release: &Version) -> bool {
    scenario.requires.version.as_ref().is_none_or(|ranges| ranges.includes(release))
}
