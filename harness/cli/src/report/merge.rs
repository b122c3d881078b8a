//! Joining JSON reports into the one that a single run would have written.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use tfconform_base::{Context, Error, Result};

use super::{FORMAT, Record, Report, Shard};

/// More than any CI service runs. Without a limit, a damaged count would make us list a billion missing shards.
const MOST_SHARDS: usize = 10_000;

pub fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }

    let name = path.display();
    let text = std::fs::read_to_string(path).usage(format!("cannot read {name}"))?;
    let text = text.trim_start_matches('\u{feff}');
    let invalid = format!("{name} is not a report of `tfconform run --json`");
    let Header { format } = serde_json::from_str(text).usage(&invalid)?;
    if format != FORMAT {
        return Err(Error::Usage(format!(
            "{name} is a report of format {format}, and this tfconform reads format {FORMAT}; use the one that wrote it"
        )));
    }
    let report: Report = serde_json::from_str(text).usage(&invalid)?;
    match report.shard.as_ref().and_then(|shard| damage(shard, &report)) {
        Some(damage) => Err(Error::Usage(format!("{name} is damaged: {damage}; run that shard again"))),
        None => Ok(report),
    }
}

fn damage(&Shard { index, count, cells, .. }: &Shard, report: &Report) -> Option<String> {
    if !(1..=count).contains(&index) || count > MOST_SHARDS {
        return Some(format!("there is no shard {index}/{count}"));
    }
    let (expected, found) = (cells.saturating_sub(index - 1).div_ceil(count), report.results.len());
    (found > expected || found < expected && !report.interrupted)
        .then(|| format!("shard {index}/{count} of {cells} cells has {expected} results, but the file holds {found}"))
}

/// The reports of one run: its shards by index, or its only report.
type Parts = BTreeMap<usize, (PathBuf, Vec<Record>)>;

#[derive(PartialEq, Eq, Hash)]
enum RunKey {
    Matrix(String),
    Whole(PathBuf),
}

/// Shards go back into the order of their matrix, whatever the order of the files. Separate runs follow each other.
pub fn merge(reports: Vec<(PathBuf, Report)>) -> Result<Report> {
    let mut merged = Report::new(Vec::new());
    // By run, and by the number of its shards.
    let mut runs: IndexMap<(RunKey, usize), Parts> = IndexMap::new();
    for (path, report) in reports {
        merged.strict |= report.strict;
        merged.interrupted |= report.interrupted;
        merged.missing.extend(report.missing);
        let (key, index, count) = match report.shard {
            Some(Shard { index, count, matrix, .. }) => (RunKey::Matrix(matrix), index, count),
            None => (RunKey::Whole(path.canonicalize().unwrap_or_else(|_| path.clone())), 1, 1),
        };
        if let Some((first, _)) = runs.entry((key, count)).or_default().insert(index, (path.clone(), report.results)) {
            let what = if count == 1 { "the same run".to_owned() } else { format!("shard {index}/{count}") };
            return Err(Error::Usage(format!(
                "{} and {} both hold {what}; name only one of them",
                first.display(),
                path.display()
            )));
        }
    }
    let several = runs.len() > 1;
    for ((_, count), parts) in runs {
        let sibling = parts.values().next().filter(|_| several);
        let whose = sibling.map(|(path, _)| format!(" of the matrix in {}", path.display())).unwrap_or_default();
        let absent = (1..=count).filter(|index| !parts.contains_key(index));
        merged.missing.extend(absent.map(|index| format!("{index}/{count}{whose}")));

        let numbered = parts.into_values().flat_map(|(_, results)| results.into_iter().enumerate());
        merged.results.extend(numbered.sorted_by_key(|(turn, _)| *turn).map(|(_, record)| record));
    }
    Ok(merged)
}
