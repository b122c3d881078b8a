//! The flags that ask for report files.

use std::path::{Path, PathBuf};

use tfconform_base::{
    Result,
    output::{self, Access},
    terminal::{printable, say},
};

use super::{Report, html, junit, markdown};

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
    /// Writes every report that was asked for, and says where. If one cannot be written, the others still are.
    pub fn write(&self, report: &Report) -> Result<()> {
        let formats: [(_, _, Render); _] = [
            ("JSON", &self.json, |report| Ok(format!("{:#}\n", serde_json::json!(report)))),
            ("JUnit", &self.junit, junit::render),
            ("Markdown", &self.markdown, |report| Ok(markdown::render(report))),
            ("HTML", &self.html, html::render),
        ];
        let write = |name: &str, path: &Path, render: Render| {
            output::report(path, &render(report)?, Access::Shared)?;
            // A report on /dev/stdout must stay the last thing there, for the program that reads it.
            if !path.starts_with("/dev") {
                say(format_args!("{name} report: {}", printable(&path.display().to_string())));
            }
            Ok(())
        };
        let written: Vec<Result<()>> =
            formats.into_iter().filter_map(|(name, path, render)| Some(write(name, path.as_ref()?, render))).collect();
        written.into_iter().collect()
    }
}
