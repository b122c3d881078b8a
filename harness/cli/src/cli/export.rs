//! `tfconform export`.

use std::{fs, path::PathBuf};

use tfconform_base::{
    Error, Exit, Result,
    output::{self, Access},
    terminal::say,
};
use tfconform_format::program::compile;
use tfconform_runtime::{process::quote, runner::requirements};

use super::setting::{Setting, SuiteArgs};
use crate::export::{SCRIPT, export};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A scenario file, or part of an id
    scenario: String,
    /// A new or empty folder for the reproduction
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A release, SOURCE@release, or a path [default: the pinned release]
    #[arg(long, value_name = "P")]
    provider: Option<String>,
    /// The engine that the script calls by default: tofu or terraform
    #[arg(long, value_name = "E")]
    engine: Option<String>,
    /// A provider's profile, to add to the built-in ones; repeatable
    #[arg(long = "profile", value_name = "FILE")]
    profiles: Vec<PathBuf>,
    #[command(flatten)]
    suite: SuiteArgs,
}

pub async fn run(args: Args) -> Result<Exit> {
    let Args { scenario, out, provider, engine, profiles, suite } = args;
    if fs::read_dir(&out).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::Usage(format!("{} is not empty; name a new folder", out.display())));
    }
    let (providers, engines) = (Vec::from_iter(provider), Vec::from_iter(engine));
    let setting =
        Setting { providers, engines, profiles, timeout: std::time::Duration::from_secs(180), ..Setting::default() };
    let runner = setting.runner(false)?;
    let scenarios = [suite.open(&runner.scratch)?.select_one(&scenario)?];
    let cells = setting.axes(&runner, &scenarios).await?.cells(&scenarios)?;
    let [cell] = cells.as_slice() else {
        return Err(Error::Usage("a reproduction is for one release, and --provider names several".into()));
    };
    if let Some(reason) = requirements::of_binaries(cell) {
        return Err(Error::Usage(format!(
            "cannot export {} for {} and {}: {reason}",
            cell.scenario.id, cell.provider, cell.engine
        )));
    }
    let program = compile(&cell.scenario)?;
    let shapes = if program.needs_shapes() { runner.shapes(cell).await? } else { Default::default() };
    let files = export(cell, &program, &shapes)?;
    for (path, text) in &files {
        output::create(&out.join(path), text, if path == SCRIPT { Access::PrivateScript } else { Access::Private })?;
    }
    let script = out.join(SCRIPT);
    say(format_args!("wrote {} files. To run them: {} KUBECONFIG", files.len(), quote(&script)));
    Ok(Exit::Clean)
}
