//! Provider releases as users get them: through an engine's own installer, so that their mirrors, credentials and
//! signature checks apply.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
};

use itertools::Itertools;
use regex::regex;
use semver::{Comparator, Op};
use serde_json::json;
use tfconform_base::{
    Context, Error, Result,
    platform::Platform,
    scratch::{self, Scratch},
    terminal,
    version::{Range, Version},
};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
};

use super::{Cache, find_provider};
use crate::process::{self, Group};

/// The user's variables that would make `init` do something else than install.
const UNWANTED: [&str; 6] =
    ["TF_CLI_ARGS", "TF_CLI_ARGS_init", "TF_DATA_DIR", "TF_LOG", "TF_REATTACH_PROVIDERS", "TF_WORKSPACE"];
/// How both engines say that the provider exists, and the release does not.
const NO_MATCH: &str = "no available releases match";

/// The binary of one release, installed by the engine at `engine`. A release that does not exist is a usage error.
pub async fn provider(cache: &Cache, engine: &Path, source: &str, version: &Version) -> Result<PathBuf> {
    // Each engine's registry has a build of its own.
    let name = engine.file_name().unwrap_or_default().to_string_lossy();
    let package = format!("{name}-registry-{}", source.replace('/', "-"));
    let fill = |folder: PathBuf| async move {
        terminal::remark(format_args!("installing {source} {version} with {name}"));
        let mut init = Init::new(engine, source, &format!("= {version}"))?;
        let output = process::run(&mut init.command).await?;
        if !output.status.success() {
            return Err(init.failure(&output.stderr));
        }
        let installed = find_provider(&init.package()?)?;
        let kept = folder.join(installed.file_name().unwrap_or_default());
        tokio::fs::copy(installed, kept).await.map(drop).context(cache.unwritable())
    };
    find_provider(&cache.entry(&package, version, fill).await?)
}

/// The releases in `wanted` that have a build for this machine, oldest first. There is at least one.
///
/// No engine has a command that lists releases, so this asks for the newest one below the last, again and again.
pub async fn releases(engine: &Path, source: &str, wanted: &Range) -> Result<Vec<Version>> {
    let mut constraints: Vec<String> = wanted.comparators().iter().map(constraint).collect();
    let (mut found, mut last) = (Vec::new(), None);
    while let Some(Offer { version, has_build }) = newest(engine, source, &constraints.join(", ")).await? {
        if last.replace(version.clone()).is_some_and(|last| version >= last) {
            return Err(Error::Environment(format!(
                "{} chose {source} {version} against its constraint",
                engine.display()
            )));
        }
        constraints.push(format!("< {version}"));
        match has_build {
            _ if !wanted.contains(&version) => {}
            true => found.push(version),
            false => terminal::remark(format_args!(
                "leaving out {source} {version}: it has no build for {}",
                Platform::CURRENT
            )),
        }
    }
    found.reverse();
    if found.is_empty() { Err(none_in(source, wanted)) } else { Ok(found) }
}

/// The newest published release.
pub async fn latest(engine: &Path, source: &str) -> Result<Version> {
    newest(engine, source, "").await?.map(|offer| offer.version).ok_or_else(|| none_in(source, "at all"))
}

fn none_in(source: &str, wanted: impl std::fmt::Display) -> Error {
    Error::Usage(format!("the engine's registry, or its mirror, has no release of {source} {wanted}"))
}

/// A constraint in the engines' syntax that admits at least what the comparator does.
fn constraint(&Comparator { op, major, minor, patch, .. }: &Comparator) -> String {
    let lowest = format!(">= {major}.{}.{}", minor.unwrap_or(0), patch.unwrap_or(0));
    let highest = match (op, minor, patch) {
        (Op::Caret, ..) | (_, None, _) => format!("< {}.0.0", major.saturating_add(1)),
        (Op::Tilde, Some(minor), _) | (_, Some(minor), None) => format!("< {major}.{}.0", minor.saturating_add(1)),
        (_, Some(minor), Some(patch)) => format!("<= {major}.{minor}.{patch}"),
    };
    match op {
        Op::Greater | Op::GreaterEq => lowest,
        Op::Less | Op::LessEq => highest,
        _ => format!("{lowest}, {highest}"),
    }
}

struct Offer {
    version: Version,
    has_build: bool,
}

/// The release that the engine would install. It is stopped as soon as it has said which, before the download.
async fn newest(engine: &Path, source: &str, constraints: &str) -> Result<Option<Offer>> {
    let chosen_pattern = regex!(r"^- Installing \S+ v(\d\S*?)(\.\.\.| )");
    // How both engines say that a release exists, and has no build for this machine.
    let no_build = regex!(r"Provider \S+ v(\d\S*) does not have a package available for your current platform");
    let mut init = Init::new(engine, source, constraints)?;
    let what = format!("cannot run {}", engine.display());
    let group = Group::new()?;
    let mut child = group.spawn(init.command.stdout(Stdio::piped()).stderr(Stdio::piped())).context(&what)?;
    let stderr = tokio::spawn(process::drain(child.stderr.take().expect("piped"), 1 << 20));
    let mut lines = BufReader::new(child.stdout.take().expect("piped")).lines();
    let mut chosen = None;
    while chosen.is_none()
        && let Some(line) = lines.next_line().await.context(&what)?
    {
        chosen = chosen_pattern.captures(&line).and_then(|found| found[1].parse().ok());
    }
    drop(group);
    child.wait().await.context(&what)?;
    let said = stderr.await.context(&what)?.split_whitespace().join(" ");
    let without_build = no_build.captures(&said).and_then(|found| found[1].parse().ok());
    let offers = [(without_build, false), (chosen, true)];
    let offer = offers.into_iter().find_map(|(version, has_build)| Some(Offer { version: version?, has_build }));
    match offer.ok_or(init.failure(&said)) {
        Err(Error::Usage(_)) => Ok(None),
        offer => offer.map(Some),
    }
}

/// `init` on a configuration that only requires the provider.
struct Init<'a> {
    command: Command,
    source: &'a str,
    constraints: String,
    folder: Scratch,
}

impl<'a> Init<'a> {
    fn new(engine: &Path, source: &'a str, constraints: &str) -> Result<Self> {
        let folder = Scratch::new()?;
        let constraints = if constraints.is_empty() { ">= 0.0.0" } else { constraints };
        let required =
            json!({"terraform": {"required_providers": {"tested": {"source": source, "version": constraints}}}});
        scratch::write(&folder.path().join("main.tf.json"), required.to_string())?;
        // In place of the user's plugin cache, which a stopped download would damage.
        let plugins = folder.folder("plugins-")?.keep();

        let mut command = Command::new(engine);
        command.args(["init", "-backend=false", "-input=false", "-no-color"]).current_dir(folder.path());
        command.env("TF_PLUGIN_CACHE_DIR", plugins).env("TMPDIR", folder.path()).env("CHECKPOINT_DISABLE", "1");
        for name in UNWANTED {
            command.env_remove(name);
        }
        if let Some(config) = std::env::var_os("TF_CLI_CONFIG_FILE").and_then(|path| std::path::absolute(path).ok()) {
            command.env("TF_CLI_CONFIG_FILE", config);
        }
        Ok(Self { command, source, constraints: constraints.to_owned(), folder })
    }

    /// The installed package, at `HOST/NAMESPACE/NAME/VERSION/PLATFORM`.
    fn package(&self) -> Result<PathBuf> {
        let installed =
            walkdir::WalkDir::new(self.folder.path().join(".terraform/providers")).min_depth(5).max_depth(5);
        let package = installed.into_iter().flatten().map(walkdir::DirEntry::into_path).find(|path| path.is_dir());
        package.ok_or_else(|| self.failure(""))
    }

    fn failure(&self, stderr: &str) -> Error {
        let said = stderr.split_whitespace().join(" ");
        if said.contains(NO_MATCH) {
            return none_in(self.source, self.constraints.trim_start_matches("= "));
        }
        let why = if said.is_empty() { "it installed nothing; is the provider under `dev_overrides`?" } else { &said };
        Error::Environment(format!("the engine cannot install {} {}: {why}", self.source, self.constraints))
    }
}
