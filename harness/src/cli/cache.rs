//! `tfconform cache`.

use indicatif::HumanBytes;

use crate::{
    error::{Error, Result},
    exit::Exit,
    terminal::say,
    toolchain::Toolchain,
    version::Range,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Show where the cache is and what it holds (the default)
    #[command(alias = "list")]
    Show,
    /// Remove everything from the cache
    Clean,
    /// Put conda-forge packages into the cache, and print the folder of each
    Fetch {
        /// Such as opentofu@1.11.5 or kubernetes-client@1.34
        #[arg(required = true, value_name = "PACKAGE@VERSION")]
        packages: Vec<String>,
    },
}

pub async fn run(args: Args) -> Result<Exit> {
    let toolchain = Toolchain::new()?;
    let cache = &toolchain.cache;
    let total = || HumanBytes(cache.entries().iter().map(|(.., bytes)| bytes).sum());
    match args.action.unwrap_or(Action::Show) {
        Action::Show => {
            say(format_args!("{} holds {}", cache.root().display(), total()));
            cache.entries().iter().for_each(|(package, version, bytes)| {
                say(format_args!("{:>12}  {package} {version}", HumanBytes(*bytes).to_string()))
            });
        }
        Action::Clean => {
            let freed = total();
            cache.clean()?;
            say(format_args!("removed {freed} from {}", cache.root().display()));
        }
        Action::Fetch { packages } => {
            for text in packages {
                let (package, wanted) = text.split_once('@').unwrap_or((&text, "*"));
                let wanted: Range = wanted.parse().map_err(Error::Usage)?;
                say(toolchain.package(package, &wanted).await?.1.display());
            }
        }
    }
    Ok(Exit::Clean)
}
