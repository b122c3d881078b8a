//! The flags that ask for report files.

use std::path::PathBuf;

use super::{Report, html, junit, markdown};
use crate::{
    error::{Context, Result},
    scratch,
};

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Write the results as JSON, which `tfconform report` can merge
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write JUnit XML, for a CI service
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write Markdown, for a job summary or a pull request
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
    /// Write one self-contained HTML page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

type Render = fn(&Report) -> Result<String>;

impl Outputs {
    /// Writes every report that was asked for. One that cannot be written does not cost the others.
    pub fn write(&self, report: &Report) -> Result<()> {
        let formats: [(_, Render); _] = [
            (&self.json, json),
            (&self.junit, junit::render),
            (&self.markdown, |report| Ok(markdown::render(report))),
            (&self.html, html::render),
        ];
        let written: Vec<Result<()>> = formats
            .into_iter()
            .filter_map(|(path, render)| path.as_ref().map(|path| scratch::publish(path, render(report)?)))
            .collect();
        written.into_iter().collect()
    }
}

fn json(report: &Report) -> Result<String> {
    Ok(serde_json::to_string_pretty(report).context("cannot write the JSON report")? + "\n")
}
