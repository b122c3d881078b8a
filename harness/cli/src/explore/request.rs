//! What the user asks to explore, and the releases that this takes beside the tested one.

use std::{cell::RefCell, path::Path, sync::Arc, time::Duration};

use tfconform_base::{Error, Result, version::Version};
use tfconform_format::scenario::Scenario;
use tfconform_runtime::{
    runner::{Cell, Runner},
    session::{Build, ProviderChoice},
};

use super::{
    files::ScenarioFolder,
    manifests::{Input, Manifests},
    record::{Exploration, SettingRecord},
    search::Search,
    seeds::Seeds,
    typed::{self, UserResource},
};
use crate::{
    matrix::ShardChoice,
    report::{EngineRecord, ProviderRecord},
};

/// How far to go on each provider, engine and cluster.
pub struct Budget {
    pub cases: Option<usize>,
    pub time: Option<Duration>,
    /// For each finding.
    pub shrink_runs: usize,
}

impl Budget {
    pub fn is_limited(&self) -> bool {
        self.cases.is_some() || self.time.is_some()
    }
}

pub struct Request<'a> {
    pub runner: &'a Runner,
    pub input: &'a Input,
    /// Names of types, or `all`.
    pub types: &'a [String],
    pub resources: &'a [UserResource],
    pub shard: Option<ShardChoice>,
    pub batch_size: usize,
    pub seeds: Option<&'a Path>,
    pub budget: Budget,
    pub baseline: Option<&'a ProviderChoice>,
    pub upgrade_from: Option<&'a Version>,
    /// Its known bugs mark the findings that are not news.
    pub suite: &'a [Arc<Scenario>],
    /// Those that a command needs to repeat a finding.
    pub flags: &'a [String],
    /// Holds the CRDs of the cases that run.
    pub drafts: &'a ScenarioFolder,
    pub out: &'a ScenarioFolder,
}

/// A request on one provider, engine and cluster.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub request: &'a Request<'a>,
    pub cell: &'a Cell,
    pub seeds: &'a Seeds,
    /// The release that writes the state on the upgrade path. Without one there is no such path.
    pub older: Option<&'a Version>,
    /// It has the results so far, also if the work is dropped.
    pub report: &'a RefCell<Exploration>,
}

impl Request<'_> {
    /// The scenario of `cell` is the [`super::groundwork`].
    pub async fn explore(&self, cell: &Cell, report: &RefCell<Exploration>) -> Result<()> {
        let seeds = Seeds::load(&cell.provider.profile, self.seeds)?;
        let older = self.older(cell, &seeds)?;
        self.runner.prepare(cell).await?;
        if let Some(older) = &older {
            let release = ProviderChoice::release(cell.provider.profile.clone(), older.clone());
            self.runner.binaries.provider(&release, &cell.engine).await?;
        }
        let assignment = Assignment { request: self, cell, seeds: &seeds, older: older.as_ref(), report };
        if !self.types.is_empty() || !self.resources.is_empty() {
            typed::explore(assignment).await?;
        }
        if !self.input.manifests.is_empty() {
            Search::explore(assignment, &Manifests::admit(assignment).await?).await?;
        }
        Ok(())
    }

    /// Upgrades start from the baseline if that is an older release, unless another is named.
    fn older(&self, cell: &Cell, seeds: &Seeds) -> Result<Option<Version>> {
        let (provider, tested) = (&cell.provider, cell.provider.counts_as());
        if let Some(other) = self.baseline.filter(|baseline| !provider.profile.is(&baseline.profile.source)) {
            return Err(Error::Usage(format!("--baseline {other} is another provider than {provider}")));
        }
        if let Some(from) = self.upgrade_from.filter(|from| **from >= tested) {
            return Err(Error::Usage(format!("--upgrade-from {from} is not older than {provider}; name one that is")));
        }
        let of_baseline = self.baseline.filter(|baseline| baseline.is_release()).and_then(ProviderChoice::version);
        let mut all = self.upgrade_from.into_iter().chain(of_baseline).chain(&seeds.upgrade_from);
        Ok(all.find(|older| **older < tested).cloned())
    }
}

impl Assignment<'_> {
    /// The oldest release that the seeds name, if the upgrade path starts from a newer one.
    pub fn oldest(&self) -> Option<&Version> {
        let oldest = self.seeds.upgrade_from.iter().min().filter(|_| self.request.upgrade_from.is_none());
        oldest.filter(|oldest| self.older.is_some_and(|older| *oldest < older))
    }

    /// Its entry in the report, before any case has run.
    pub async fn record(self) -> Result<SettingRecord> {
        let (runner, cell) = (self.request.runner, self.cell);
        let of_provider = async |provider: &ProviderChoice| {
            let path =
                if let Build::Path { path, .. } = &provider.build { Some(path.display().to_string()) } else { None };
            let sha256 = runner.binaries.provider(provider, &cell.engine).await?.sha256;
            let (source, version) = (provider.profile.source.clone(), provider.version().cloned());
            Ok::<_, Error>(ProviderRecord { source, version, sha256, path })
        };
        Ok(SettingRecord {
            provider: of_provider(&cell.provider).await?,
            baseline: match self.request.baseline {
                Some(baseline) => Some(of_provider(baseline).await?),
                None => None,
            },
            engine: EngineRecord { name: cell.engine.name(), version: cell.engine.version().clone() },
            kubernetes: runner.kubernetes(cell).await?.to_string(),
            left_out: Vec::new(),
            dropped: 0,
            seconds: 0.0,
            unconfirmed: Vec::new(),
            schema_changes: Vec::new(),
            coverage: None,
        })
    }
}

pub fn nothing_to_explore(left_out: &[String]) -> Error {
    Error::Usage(match left_out {
        [] => "there is nothing to explore: the files hold no object but CRDs; name a file of manifests".into(),
        reasons => format!("there is nothing to explore:\n{}", reasons.join("\n")),
    })
}
