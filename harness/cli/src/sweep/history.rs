//! The file of a sweep's results. Each line is a series: one scenario on one provider under one engine, with the
//! releases that were run and those that are still pending.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::{Path, PathBuf},
    sync::Arc,
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tfconform_base::{Context, Result, output, version::Version};
use tfconform_format::{
    provider::{Profile, Profiles},
    scenario::{EngineName, Scenario},
    yaml,
};
use tfconform_judge::judge::Measurement;

use super::{
    digest,
    series::{Key, Series, admits},
};
use crate::report::Record;

/// Where a suite keeps its results.
pub const RESULTS_FILE: &str = "snapshots/sweep.jsonl";

pub struct History {
    path: PathBuf,
    /// The file as it was last read or written, so that a change by another sweep is not lost.
    text: String,
    /// Those of the selected scenarios.
    pub series: BTreeMap<Key, Series>,
    /// The rest, so that saving does not lose them.
    others: BTreeMap<Key, Line>,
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

impl Line {
    fn of((key, series): (&Key, &Series)) -> Self {
        let pending = series.releases.iter().filter(|(_, it)| it.is_none()).map(|(release, _)| release.clone());
        let (pending, measured) = (Vec::from_iter(pending), grouped(series.measured()));
        let earlier = grouped(series.earlier.iter().filter(|_| !pending.is_empty()));
        let (digest, flags) = (series.digest.clone(), series.flags.clone());
        Self { key: key.clone(), digest, flags, pending, measured, earlier }
    }
}

impl History {
    /// Reads the file if it exists. If a selected scenario has changed, its results become pending again.
    pub fn open(path: &Path, selected: &[Arc<Scenario>], profiles: &Profiles) -> Result<Self> {
        let text = if path.exists() { yaml::read(path)? } else { String::new() };
        let (mut all, mut others) = (BTreeMap::new(), BTreeMap::new());
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let place = format!("{}:{}", path.display(), index + 1);
            let line: Line =
                serde_json::from_str(line).usage(format!("{place} is not a sweep's result; remove the line"))?;
            let Some(scenario) = selected.iter().find(|scenario| scenario.id == line.key.scenario) else {
                others.insert(line.key.clone(), line);
                continue;
            };
            let provider = profiles.get(&line.key.provider).usage(place)?;
            let mut series = Series::new(scenario, provider, line.key.engine, digest::of_scenario(scenario, path)?);
            series.releases.extend(line.pending.into_iter().map(|release| (release, None)));
            series.releases.extend(ungrouped(line.measured).map(|(release, found)| (release, Some(found))));
            (series.flags, series.earlier) = (line.flags, ungrouped(line.earlier).collect());
            let has_changed = series.digest != line.digest && !digest::is_of_first_format(&line.digest, scenario)?;
            series.set_aside("has changed since it was measured", |_| has_changed);
            series.releases.retain(|release, _| admits(scenario, release));
            all.insert(line.key, series);
        }
        Ok(Self { path: path.to_owned(), text, series: all, others })
    }

    pub fn save(&mut self) -> Result<()> {
        let own = Vec::from_iter(self.series.iter().map(Line::of));
        let lines = own.iter().chain(self.others.values()).sorted_by_key(|line| &line.key);
        let text: String = lines.map(|line| serde_json::to_string(line).expect("a line is JSON") + "\n").collect();
        output::update(&self.path, &text, |now| now == self.text)?;
        self.text = text;
        Ok(())
    }

    /// Marks a release as pending, unless it is measured or the scenario's `requires` rules it out. Gives its result.
    pub fn want(
        &mut self,
        scenario: &Arc<Scenario>,
        provider: &Arc<Profile>,
        engine: EngineName,
        release: &Version,
    ) -> Result<Option<&mut Option<Measurement>>> {
        if !admits(scenario, release)
            || !scenario.required_provider().map_or(provider.manifest.is_some(), |source| provider.is(source))
            || scenario.requires.engine.is_some_and(|required| required != engine)
        {
            return Ok(None);
        }
        let key = Key { scenario: scenario.id.clone(), provider: provider.source.clone(), engine };
        let series = match self.series.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Series::new(scenario, provider.clone(), engine, digest::of_scenario(scenario, &self.path)?))
            }
        };
        Ok(Some(series.releases.entry(release.clone()).or_default()))
    }

    /// Stores a result of `tfconform run`, if it is for a published release that has no result yet.
    pub fn adopt(&mut self, record: &Record, scenario: &Arc<Scenario>, provider: &Arc<Profile>) -> Result<()> {
        if let (None, Some(release)) = (&record.provider.path, &record.provider.version)
            && let Some(result) = self.want(scenario, provider, record.engine.name, release)?
            && let Some(measurement) = Measurement::of(record, false)
        {
            let stored = result.get_or_insert(measurement.clone());
            // Older results lack it.
            if stored.seen == measurement.seen && stored.crash_site.is_none() {
                stored.crash_site = measurement.crash_site;
            }
        }
        Ok(())
    }
}
