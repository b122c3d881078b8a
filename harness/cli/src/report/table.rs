//! Lays results out as a table: a row for each scenario, and a column for each provider, engine and cluster that it
//! ran on. Every format draws its grid from this.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use tfconform_base::version::{Range, Version};

use super::{ProviderRecord, Record, text::one_line};

pub struct Table<'a> {
    /// The first result of each scenario, for the row's id and description.
    pub rows: Vec<&'a Record>,
    pub blocks: Vec<Block<'a>>,
    /// Whether any scenario has two results, so that there is something to compare.
    pub has_comparisons: bool,
}

/// Columns that differ in one thing: the provider if that varies, else the engine, else Kubernetes.
pub struct Block<'a> {
    /// What the columns have in common.
    pub caption: String,
    pub columns: Vec<Column<'a>>,
}

pub struct Column<'a> {
    pub label: String,
    /// From a scenario's id to the position of its result.
    pub cells: HashMap<&'a str, usize>,
}

/// The provider, the engine and the cluster of a result.
type Coordinates = [String; 3];

impl<'a> Table<'a> {
    pub fn of(results: &'a [Record]) -> Self {
        let mut rows: IndexMap<&str, Vec<usize>> = IndexMap::new();
        for (position, record) in results.iter().enumerate() {
            rows.entry(&record.scenario).or_default().push(position);
        }
        let coordinates = coordinates(results);
        let varies = |axis: &usize| {
            rows.values().any(|row| row.iter().any(|&cell| coordinates[cell][*axis] != coordinates[row[0]][*axis]))
        };
        let axis = (0..3).find(varies).unwrap_or(0);
        let sources: HashSet<&str> = results.iter().map(|record| record.provider.source.as_str()).collect();

        let mut blocks: IndexMap<String, Vec<Column>> = IndexMap::new();
        for (position, (record, mut parts)) in results.iter().zip(coordinates).enumerate() {
            let mut label = std::mem::take(&mut parts[axis]);
            if axis == 0
                && sources.len() == 1
                && let Some(release) = label.strip_prefix(&record.provider.source)
            {
                (label, parts[0]) = (release.to_owned(), record.provider.source.clone());
            }
            let shared: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            let (columns, label) = (blocks.entry(one_line(&shared.join(", "))).or_default(), one_line(&label));
            // Two builds of one engine, or two merged runs, can have one label. Then the second gets a column of its own.
            match columns.iter_mut().find(|it| it.label == label && !it.cells.contains_key(&*record.scenario)) {
                Some(column) => drop(column.cells.insert(&record.scenario, position)),
                None => columns.push(Column { label, cells: HashMap::from([(&*record.scenario, position)]) }),
            }
        }
        Self {
            has_comparisons: rows.values().any(|row| row.len() > 1),
            rows: rows.values().map(|row| &results[row[0]]).collect(),
            blocks: blocks.into_iter().map(|(caption, columns)| Block { caption, columns }).collect(),
        }
    }

    /// The rows that have a result in any of these columns, each with its cells.
    pub fn rows_in(&self, columns: &[Column]) -> Vec<(&'a Record, Vec<Option<usize>>)> {
        let cells = |row: &Record| columns.iter().map(|column| column.cells.get(&*row.scenario).copied()).collect();
        let mut rows: Vec<(_, Vec<_>)> = self.rows.iter().map(|row| (*row, cells(row))).collect();
        rows.retain(|(_, cells)| cells.iter().any(Option::is_some));
        rows
    }
}

fn coordinates<'a>(results: &'a [Record]) -> Vec<Coordinates> {
    let served: IndexSet<Version> = results.iter().filter_map(|record| record.kubernetes.parse().ok()).collect();
    let clusters: HashSet<&str> = results.iter().map(|record| record.cluster.as_str()).collect();
    let mut builds = HashMap::new();
    let of_record = |record: &'a Record| {
        // Each shard's machine may keep one binary at a path of its own.
        let provider = match &record.provider {
            build @ ProviderRecord { path: Some(_), sha256, source, version } if !sha256.is_empty() => {
                builds.entry((source, version, sha256)).or_insert(build)
            }
            release => release,
        };
        // A cell that needed no server names the minor that was asked for, and belongs beside those that had one.
        let asked = record.kubernetes.parse::<Range>().ok().filter(|asked| asked.single().is_none());
        let server = asked.and_then(|asked| served.iter().find(|version| asked.contains(version)));
        let mut cluster = format!("Kubernetes {}", server.map_or(record.kubernetes.clone(), Version::to_string));
        if clusters.len() > 1 {
            cluster = format!("{cluster} ({})", record.cluster);
        }
        [provider.to_string(), record.engine.to_string(), cluster]
    };
    results.iter().map(of_record).collect()
}
