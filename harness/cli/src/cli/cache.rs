//! `tfconform cache`: shows, fills and empties the cache of downloaded programs.

use indicatif::HumanBytes;
use tfconform_base::{Error, Exit, Result, platform::Platform, terminal::say, version::Range};
use tfconform_format::{
    provider::Profiles,
    scenario::{DEFAULT_PROVIDER, EngineName},
};
use tfconform_runtime::{cluster, session::Engine, toolchain::Toolchain};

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
        /// Such as opentofu@1.11.5 or kubernetes-client@1.34 [default: those that a run with no flags needs]
        #[arg(value_name = "PACKAGE@VERSION")]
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
            let named = packages.iter().map(|text| {
                let (package, wanted) = text.split_once('@').unwrap_or((text, "*"));
                Ok((package.to_owned(), wanted.parse().map_err(Error::Usage)?))
            });
            for (package, wanted) in if packages.is_empty() { default_packages() } else { named.collect() }? {
                say(toolchain.package(&package, &wanted).await?.1.display());
            }
        }
    }
    Ok(Exit::Clean)
}

/// The pinned engine, cluster and provider, as far as conda-forge has them for this platform.
fn default_packages() -> Result<Vec<(String, Range)>> {
    let (engine, version) = Engine::package(EngineName::Tofu);
    let profile = Profiles::load(&[])?.get(DEFAULT_PROVIDER)?;
    let provider = profile.package.as_deref().filter(|_| Platform::CURRENT.has_conda_providers());
    let packages = [(engine, Range::exactly(&version))]
        .into_iter()
        .chain(cluster::local_packages(Range::exactly(&cluster::DEFAULT_VERSION)).into_iter().flatten())
        .chain(provider.map(|package| (package, Range::exactly(&profile.pinned))));
    Ok(packages.map(|(package, wanted)| (package.to_owned(), wanted)).collect())
}
