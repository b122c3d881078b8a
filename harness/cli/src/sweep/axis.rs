//! A provider's releases, and the resource types that do not work at all on some of them.

use std::collections::{BTreeMap, BTreeSet};

use tfconform_base::version::Version;
use tfconform_format::scenario::EngineName;
use tfconform_judge::judge::Observed;

use super::{resources, series::Series};

/// With fewer, it may be the scenarios that cannot run, and not their type.
const LEAST_STOPPED: usize = 3;

pub struct Axis<'a> {
    /// At least one, oldest first.
    pub releases: Vec<&'a Version>,
    /// Types whose scenarios ran on an earlier release, and of which none runs on this one.
    broken: BTreeSet<(&'a Version, EngineName, String)>,
    /// The scenarios that use such a type.
    blocked: BTreeSet<(&'a Version, EngineName, &'a str)>,
}

impl<'a> Axis<'a> {
    pub(super) fn of(all: &[&'a Series]) -> Self {
        let used =
            Vec::from_iter(all.iter().map(|series| (*series, resources::used_by(&series.scenario, &series.provider))));
        let (mut stopped, mut judged) = (BTreeMap::<_, usize>::new(), BTreeSet::new());
        for (series, types) in &used {
            let mut has_run = false;
            for (release, measurement) in series.likely() {
                let places = types.iter().map(|name| (release, series.engine, name.clone()));
                if measurement.seen != Observed::Unsupported {
                    has_run = true;
                    judged.extend(places);
                } else if has_run && types.len() == 1 {
                    places.for_each(|place| *stopped.entry(place).or_default() += 1);
                }
            }
        }
        stopped.retain(|place, count| *count >= LEAST_STOPPED && !judged.contains(place));
        let broken: BTreeSet<_> = stopped.into_keys().collect();
        let blocked = broken.iter().flat_map(|(release, engine, name)| {
            let users = used.iter().filter(move |(_, types)| types.contains(name));
            users.map(|(series, _)| (*release, *engine, series.scenario.id.as_str()))
        });
        let releases = BTreeSet::from_iter(all.iter().flat_map(|series| series.releases.keys()));
        Self { releases: Vec::from_iter(releases), blocked: blocked.collect(), broken }
    }

    pub(super) fn blocks(&self, series: &Series, release: &Version) -> bool {
        self.blocked.contains(&(release, series.engine, &series.scenario.id))
    }

    /// Such as `kubernetes_manifest does not work with tofu`.
    pub fn what_is_broken(&self, release: &Version) -> Option<String> {
        let here = self.broken.iter().filter(|(other, ..)| *other == release);
        let parts = Vec::from_iter(here.map(|(_, engine, name)| format!("{name} does not work with {engine}")));
        (!parts.is_empty()).then(|| parts.join(", and "))
    }
}
