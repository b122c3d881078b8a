//! Running the cells of a matrix, several at a time and each as often as asked.

use futures::{StreamExt, TryStreamExt, stream};
use itertools::Itertools;
use tfconform_base::Result;
use tfconform_runtime::runner::{Cell, Outcome, Runner};

use super::{Snapshots, record_of};
use crate::report::{Concern, Record, Verdict};

/// How many runs wait for each job slot, so that one which must take turns leaves no slot idle.
const LOOK_AHEAD: usize = 8;

pub struct Matrix<'a> {
    pub runner: &'a Runner,
    pub cells: &'a [Cell],
    pub repeat: usize,
    pub snapshots: Option<&'a Snapshots>,
    /// For each record's `repeat` command.
    pub flags: &'a [String],
}

/// Gives each cell's position and record to `finished`, as they come. Returns the commands that end what `--keep` has
/// left so far; the last cluster is the caller's to stop, as it is after an interrupt.
pub async fn execute(matrix: &Matrix<'_>, mut finished: impl FnMut(usize, Record)) -> Result<Vec<String>> {
    let Matrix { runner, cells, repeat, .. } = *matrix;
    let (mut done, mut kept) = (0, Vec::new());
    for cells in cells.chunk_by(|a, b| a.kubernetes == b.kubernetes) {
        if done > 0 {
            kept.extend(runner.stop().await?);
        }
        let distinct = cells.iter().unique_by(|cell| format!("{} {}", cell.provider, cell.engine));
        stream::iter(distinct).map(|cell| runner.prepare(cell)).buffer_unordered(4).try_collect::<()>().await?;

        let mut so_far: Vec<Vec<Outcome>> = vec![Vec::new(); cells.len()];
        let runs = (0..cells.len()).flat_map(|index| std::iter::repeat_n(index, repeat));
        let run = |index: usize| async move { (index, runner.run(&cells[index]).await) };
        let mut outcomes = stream::iter(runs).map(run).buffer_unordered(runner.options.most_jobs() * LOOK_AHEAD);
        while let Some((index, outcome)) = outcomes.next().await {
            so_far[index].push(outcome);
            if so_far[index].len() == repeat {
                finished(done + index, conclude(matrix, &cells[index], &std::mem::take(&mut so_far[index])));
            }
        }
        done += cells.len();
    }
    Ok(kept)
}

/// One record for all of a cell's runs: that of the one which most needs attention.
fn conclude(matrix: &Matrix<'_>, cell: &Cell, outcomes: &[Outcome]) -> Record {
    let mut records: Vec<Record> =
        outcomes.iter().map(|outcome| record_of(matrix.runner, cell, outcome, matrix.flags)).collect();
    let are_alike = records.iter().map(|record| (record.verdict, record.step, record.check)).all_equal();
    let varies = !are_alike || (outcomes.len() > 1 && outcomes.iter().any(|outcome| outcome.unconfirmed.is_some()));
    let verdicts = records.iter().map(|record| record.verdict.to_string()).sorted().join(", ");

    if let Some(snapshots) = matrix.snapshots.filter(|_| cell.scenario.snapshot) {
        // A match removes the pending snapshot, so nothing is judged after a difference.
        for record in &mut records {
            if let Err(error) = snapshots.judge(record) {
                (record.verdict, record.message, record.step, record.check) =
                    (Verdict::Error, Some(error.to_string()), None, None);
            }
            if record.diff.is_some() {
                break;
            }
        }
    }
    let mut record = records
        .into_iter()
        .max_by_key(|record| (record.verdict, record.diff.is_some(), record.notes.len()))
        .expect("at least one run");
    if varies {
        record.concerns.push(Concern::Varies);
        record.notes.push(format!("the outcome varies over {} runs: {verdicts}", outcomes.len()));
    }
    record
}
