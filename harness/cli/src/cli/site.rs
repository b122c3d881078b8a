//! `tfconform site`: writes the website of known bugs from a sweep's stored results. It runs no scenario.

use std::path::PathBuf;

use tfconform_base::{
    Error, Exit, Result,
    scratch::Scratch,
    terminal::{printable, say},
};
use tfconform_format::provider::Profiles;
use tfconform_runtime::process::quote;

use super::setting::SuiteArgs;
use crate::{
    report::text::count,
    site,
    sweep::{self, History},
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder to write the site into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The results of `tfconform sweep` [default: the suite's snapshots/sweep.jsonl]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// The profile of a provider in the results that is not built in; repeatable
    #[arg(long = "profile", value_name = "FILE")]
    profiles: Vec<PathBuf>,
    #[command(flatten)]
    suite: SuiteArgs,
}

pub fn run(args: &Args) -> Result<Exit> {
    let scratch = Scratch::new()?;
    let suite = args.suite.open(&scratch)?;
    let scenarios = suite.select(&[], &[])?;
    let results = args.results.clone().unwrap_or_else(|| suite.root.join(sweep::RESULTS_FILE));
    let history = History::open(&results, &scenarios, &Profiles::load(&args.profiles)?)?;
    if history.series.values().all(|series| series.measured().next().is_none()) {
        let problem = if results.exists() { "has no result for this suite's scenarios" } else { "does not exist" };
        return Err(Error::Usage(format!(
            "{} {problem}; run the scenarios first, as in `tfconform sweep --provider \">=2.6.0\"`",
            results.display()
        )));
    }
    let written = site::write(&history, &scenarios, &suite.root.join("snapshots"), &args.out)?;
    if !written.without_transcript.is_empty() && !suite.built_in {
        say("Some pages have no transcript, because no snapshot shows their bug. To record those snapshots:");
        let flags: String = args.suite.flags().iter().map(|flag| format!(" {}", quote(flag))).collect();
        written.without_transcript.iter().for_each(|command| say(format_args!("    {command}{flags} --update")));
    }
    let home = printable(&args.out.join("index.html").display().to_string());
    say(format_args!("Wrote a site with {}. Open {home}", count(written.bugs, "bug")));
    Ok(Exit::Clean)
}
