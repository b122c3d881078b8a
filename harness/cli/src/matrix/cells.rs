//! The cells of a matrix, in an order that every machine agrees on, and the share of them that a shard runs.

use std::{str::FromStr, sync::Arc};

use itertools::iproduct;
use sha2::{Digest, Sha256};
use tfconform_base::{Result, version::Range};
use tfconform_format::{
    provider::Profiles,
    scenario::{DEFAULT_PROVIDER, Scenario},
};
use tfconform_runtime::{
    runner::Cell,
    session::{EngineChoice, ProviderChoice},
};

use crate::report::Shard;

/// What the scenarios are multiplied by.
#[derive(Debug, Clone)]
pub struct Axes {
    /// If there are none, each scenario runs on the pinned release of the provider that it requires.
    pub providers: Vec<ProviderChoice>,
    /// Never empty, nor is `kubernetes`.
    pub engines: Vec<EngineChoice>,
    pub kubernetes: Vec<Option<Range>>,
    pub profiles: Profiles,
}

impl Axes {
    /// Kubernetes varies slowest, so that one cluster at a time will do. Scenarios vary fastest, because two runs of
    /// one scenario may have to take turns.
    pub fn cells(&self, scenarios: &[Arc<Scenario>]) -> Result<Vec<Cell>> {
        let mut pairs = Vec::from_iter(iproduct!(self.providers.clone(), scenarios));
        for scenario in scenarios.iter().filter(|_| self.providers.is_empty()) {
            let profile = self.profiles.get(scenario.required_provider().unwrap_or(DEFAULT_PROVIDER))?;
            pairs.push((ProviderChoice::release(profile.clone(), profile.pinned.clone()), scenario));
        }
        let all = iproduct!(self.kubernetes.clone(), self.engines.clone(), pairs);
        let cell = |(kubernetes, engine, (provider, scenario))| Cell {
            scenario: Arc::clone(scenario),
            provider,
            engine,
            kubernetes,
        };
        Ok(all.map(cell).collect())
    }
}

/// `--shard I/N`.
#[derive(Debug, Clone, Copy)]
pub struct ShardChoice {
    index: usize,
    count: usize,
}

impl FromStr for ShardChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N, with I from 1 to N, as in 2/3"),
        }
    }
}

impl ShardChoice {
    /// Whether the thing with this number, from 0, is this shard's.
    pub fn has(self, number: usize) -> bool {
        number % self.count == self.index - 1
    }

    /// Deals the cells out like cards.
    pub fn take(self, cells: Vec<Cell>) -> (Vec<Cell>, Shard) {
        let mut digest = Sha256::new();
        for Cell { scenario, provider, engine, kubernetes } in &cells {
            // Not a binary's path, which may differ from one machine to the next.
            let kubernetes = kubernetes.as_ref().map(Range::to_string).unwrap_or_default();
            let (id, source, release) = (&scenario.id, &provider.profile.source, provider.counts_as());
            digest.update(format!("{id} {source} {release} {} {} {kubernetes}\n", engine.name(), engine.version()));
        }
        let matrix = hex::encode(&digest.finalize()[..8]);
        let shard = Shard { index: self.index, count: self.count, cells: cells.len(), matrix };
        (cells.into_iter().skip(self.index - 1).step_by(self.count).collect(), shard)
    }
}
