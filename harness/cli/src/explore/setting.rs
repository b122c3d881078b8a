//! The releases that an exploration uses beside the tested one, and how its report names them.

use tfconform_base::{
    error::{Error, Result},
    version::Version,
};
use tfconform_format::scenario::DEFAULT_PROVIDER;
use tfconform_runtime::{
    runner::Cell,
    session::{Build, ProviderChoice},
};

use super::{case::OlderRelease, record::SettingRecord, search::Search};
use crate::report::{EngineRecord, ProviderRecord};

/// The releases of the default provider that the upgrade path starts from: the first that is older than the tested one.
static OLDER_RELEASES: [Version; 3] = [Version::new(2, 38, 0), Version::new(2, 24, 0), Version::new(2, 12, 0)];

pub struct Releases {
    /// Without one there is no upgrade path.
    pub older: Option<OlderRelease>,
    pub baseline: Option<ProviderChoice>,
}

impl Releases {
    /// Also starts the cell's cluster. A baseline that is an older release is where upgrades start, unless another is named.
    pub async fn fetch(search: &Search<'_>, cell: &Cell) -> Result<Self> {
        let (profile, tested, baseline) = (&cell.provider.profile, cell.provider.counts_as(), search.baseline);
        if let Some(other) = baseline.filter(|baseline| !profile.is(&baseline.profile.source)) {
            return Err(Error::Usage(format!("--baseline {other} is another provider than {}", cell.provider)));
        }
        let of_baseline = baseline.filter(|baseline| baseline.is_release()).and_then(ProviderChoice::version);
        let implied = of_baseline.into_iter().chain(OLDER_RELEASES.iter().filter(|_| profile.is(DEFAULT_PROVIDER)));
        let older =
            search.upgrade_from.map_or(implied.collect(), |from| vec![from]).into_iter().find(|older| **older < tested);
        if let (Some(from), None) = (search.upgrade_from, older) {
            return Err(Error::Usage(format!(
                "--upgrade-from {from} is not older than {}; name one that is",
                cell.provider
            )));
        }
        search.runner.prepare(cell).await?;
        let oldest = older.map(|older| ProviderChoice::release(profile.clone(), older.clone()));
        for provider in oldest.iter().chain(baseline).chain([&cell.provider]) {
            search.runner.binaries.provider(provider, &cell.engine).await?;
        }
        let older = older.map(|version| OlderRelease { source: profile.source.clone(), version: version.clone() });
        Ok(Self { older, baseline: baseline.cloned() })
    }
}

/// The report's entry for a cell, before any case has run.
pub async fn record(search: &Search<'_>, cell: &Cell, releases: &Releases) -> Result<SettingRecord> {
    let of_provider = async |provider: &ProviderChoice| {
        let path = if let Build::Path { path, .. } = &provider.build { Some(path.display().to_string()) } else { None };
        let sha256 = search.runner.binaries.provider(provider, &cell.engine).await?.sha256;
        let (source, version) = (provider.profile.source.clone(), provider.version().cloned());
        Ok::<_, Error>(ProviderRecord { source, version, sha256, path })
    };
    Ok(SettingRecord {
        provider: of_provider(&cell.provider).await?,
        baseline: match &releases.baseline {
            Some(baseline) => Some(of_provider(baseline).await?),
            None => None,
        },
        engine: EngineRecord { name: cell.engine.name(), version: cell.engine.version().clone() },
        kubernetes: search.runner.kubernetes(cell).await?.to_string(),
        left_out: Vec::new(),
        dropped: 0,
        seconds: 0.0,
        unconfirmed: Vec::new(),
        schema_changes: Vec::new(),
        coverage: None,
    })
}
