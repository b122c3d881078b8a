//! `tfconform list` and `tfconform lint`.

use std::sync::Arc;

use tfconform_base::{
    Exit, Result,
    scratch::Scratch,
    terminal::{BOLD, DIM, printable, say},
};
use tfconform_format::scenario::Scenario;

use super::setting::SuiteArgs;
use crate::report::text::{count, one_line};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A scenario file, a folder, or part of an id [default: all]
    select: Vec<String>,
    /// Only scenarios with this tag; repeat it for those with any of several tags
    #[arg(long = "tag", value_name = "T")]
    tags: Vec<String>,
    #[command(flatten)]
    suite: SuiteArgs,
}

impl Args {
    fn scenarios(&self) -> Result<Vec<Arc<Scenario>>> {
        let scratch = Scratch::new()?;
        self.suite.open(&scratch)?.select(&self.select, &self.tags)
    }
}

pub fn list(args: &Args) -> Result<Exit> {
    let scenarios = args.scenarios()?;
    let width = scenarios.iter().map(|scenario| scenario.id.chars().count()).max().unwrap_or_default();
    for scenario in scenarios {
        let description = one_line(&scenario.description);
        let tags = if scenario.tags.is_empty() { String::new() } else { format!(" [{}]", scenario.tags.join(", ")) };
        let tags = printable(&tags);
        say(format_args!("{BOLD}{:width$}{BOLD:#}  {description}{DIM}{tags}{DIM:#}", printable(&scenario.id)));
    }
    Ok(Exit::Clean)
}

pub fn lint(args: &Args) -> Result<Exit> {
    say(format_args!("no problems in {}", count(args.scenarios()?.len(), "scenario")));
    Ok(Exit::Clean)
}
