//! `tfconform report`.

use std::path::PathBuf;

use crate::{
    error::Result,
    exit::Exit,
    report::{self, Outputs},
    terminal::{self, printable, say},
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Reports of `tfconform run --json`: the shards of a matrix, or whole runs
    #[arg(required = true, value_name = "REPORT.json")]
    reports: Vec<PathBuf>,
    /// Judge the results as `run --strict` does. A report that was made with it is judged so anyway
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
    for record in merged.results.iter().filter(|record| record.exit(merged.strict) != Exit::Clean) {
        say(printable(&format!("{} on {}: {}", record.scenario, record.setting(), record.headline())));
    }
    say(merged.tally());
    merged.problems().iter().for_each(terminal::error);
    args.outputs.write(&merged)?;
    Ok(merged.exit())
}
