//! `tfconform report`: merges JSON reports, prints their summary and writes them in other formats.

use std::path::PathBuf;

use tfconform_base::{
    Exit, Result,
    terminal::{self, say},
};

use super::console;
use crate::report::{self, Outputs, wording};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Reports of `tfconform run --json`: the shards of a matrix, or whole runs
    #[arg(required = true, value_name = "REPORT.json")]
    reports: Vec<PathBuf>,
    /// Judge the results as `run --strict` does. This is implied if any report was made with --strict
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    outputs: Outputs,
}

pub async fn run(args: Args) -> Result<Exit> {
    let reports = args.reports.into_iter().map(|path| report::read(&path).map(|report| (path, report)));
    let mut merged = report::merge(reports.collect::<Result<_>>()?)?;
    merged.strict |= args.strict;

    if let Some(grid) = report::grid(&merged) {
        say(format_args!("{grid}\n"));
    }
    merged.results.iter().for_each(|record| console::brief(record, merged.strict));
    say(wording::totals(&merged));
    console::explain_known_bugs(&merged);
    wording::run_problems(&merged).iter().for_each(terminal::error);
    args.outputs.write(&merged)?;
    Ok(merged.exit())
}
