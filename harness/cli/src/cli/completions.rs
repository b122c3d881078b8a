//! `tfconform completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use tfconform_base::{error::Result, exit::Exit, terminal};

use super::command::Command;

#[derive(Debug, clap::Args)]
#[command(after_help = "For bash, put this in ~/.bashrc:\n  source <(tfconform completions bash)")]
pub struct Args {
    shell: Shell,
}

pub async fn run(args: Args) -> Result<Exit> {
    // clap_complete panics if it cannot write, as when the reader of a pipe has gone.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "tfconform", &mut script);
    terminal::say(String::from_utf8_lossy(&script).trim_end());
    Ok(Exit::Clean)
}
