//! The engine and the provider of one run: their folder, their environment, and the provider's process.

use std::{
    collections::HashSet,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;

use super::{Mode, Runner, binaries::ProviderBinary};
use crate::{
    engine::{Command, Diagnostic, Engine, Reply, Workspace, panic_line},
    error::{Context, Result},
    process::SYSTEM_PATH,
    provider::{Launch, Server},
    scratch,
};

/// An engine ends long before it has this much garbage.
const ENGINE_COLLECTOR: [(&str, &str); 2] = [("GOGC", "off"), ("GOMEMLIMIT", "400MiB")];
/// For a provider, no collection at all costs as much in page faults as it saves.
const PROVIDER_COLLECTOR: [(&str, &str); 1] = [("GOGC", "400")];

pub struct Driver<'a> {
    runner: &'a Runner,
    pub workspace: Workspace,
    pub provider: ProviderBinary,
    /// Holds the workspace, and all else that belongs to the run.
    root: PathBuf,
    namespace: String,
    mode: Mode,
    server: Option<Server>,
    written: IndexMap<String, String>,
    /// Every word that the configuration has held, and so every resource type that it or the state can name.
    words: HashSet<String>,
}

impl<'a> Driver<'a> {
    pub fn new(
        runner: &'a Runner,
        root: &Path,
        namespace: &str,
        engine: Engine,
        provider: ProviderBinary,
        mode: Mode,
    ) -> Result<Self> {
        for folder in ["config", "home", "tmp", "plugins"] {
            fs::create_dir(root.join(folder)).context(format!("cannot make a folder in {}", root.display()))?;
        }
        scratch::write(
            &root.join("cli.tfrc"),
            Workspace::override_file(&provider.choice.profile.source, &root.join("plugins")),
        )?;
        let workspace = Workspace { engine, folder: root.join("config") };
        let (root, namespace, written, words) =
            (root.to_owned(), namespace.to_owned(), IndexMap::new(), HashSet::new());
        let mut driver =
            Self { runner, workspace, provider: provider.clone(), root, namespace, mode, server: None, written, words };
        driver.use_provider(provider)?;
        Ok(driver)
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.root.join("kubeconfig")
    }

    /// One name for every binary: an engine looks for it, and client-go makes the default field manager from it.
    fn plugin(&self) -> PathBuf {
        self.root.join("plugins").join(format!("terraform-provider-{}", self.provider.choice.profile.local_name()))
    }

    pub fn use_provider(&mut self, provider: ProviderBinary) -> Result<()> {
        self.restart_provider();
        self.provider = provider;
        let _ = fs::remove_file(self.plugin());
        std::os::unix::fs::symlink(&self.provider.path, self.plugin()).context("cannot link the provider")
    }

    /// Makes the next command start with a provider that has nothing in its caches.
    pub fn restart_provider(&mut self) {
        self.server = None;
    }

    /// Makes the workspace hold just these files. Returns whether any changed.
    pub fn write(&mut self, files: IndexMap<String, String>) -> Result<bool> {
        for path in self.written.keys().filter(|path| !files.contains_key(*path)) {
            fs::remove_file(self.workspace.folder.join(path)).context(format!("cannot remove {path}"))?;
        }
        for (path, text) in files.iter().filter(|(path, text)| self.written.get(*path) != Some(text)) {
            scratch::write(&self.workspace.folder.join(path), text)?;
            self.words.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').map(str::to_owned));
        }
        Ok(std::mem::replace(&mut self.written, files) != self.written)
    }

    /// All that the engine and the provider get. Nothing is inherited: one `KUBE_HOST` could aim them at a real cluster.
    pub fn environment(&self) -> Result<Vec<(String, OsString)>> {
        let fixed: [(&str, OsString); 9] = [
            ("PATH", SYSTEM_PATH.into()),
            ("HOME", self.root.join("home").into()),
            ("TMPDIR", self.root.join("tmp").into()),
            ("TF_CLI_CONFIG_FILE", self.root.join("cli.tfrc").into()),
            ("TF_VAR_namespace", self.namespace.clone().into()),
            ("TF_VAR_kubeconfig", self.kubeconfig().into()),
            ("TF_IN_AUTOMATION", "1".into()),
            ("CHECKPOINT_DISABLE", "1".into()),
            // OpenTofu shows a provider's panic only in its log.
            ("TF_LOG_PROVIDER", "error".into()),
        ];
        let of_profile = self
            .provider
            .choice
            .profile
            .environment(&self.kubeconfig())?
            .into_iter()
            .map(|(name, value)| (name, value.into()));
        Ok(fixed.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(of_profile).collect())
    }

    pub async fn run(&mut self, command: Command<'_>) -> Result<Reply> {
        let (mut environment, limit) = (self.environment()?, self.runner.options.timeout);
        // An engine that cannot load some part of the schema must find that out, so it first gets all of it.
        let pair = format!("{} {}", self.workspace.engine.binary.display(), self.provider.sha256);
        let has_loaded = self.runner.loaded.lock().expect("no panic while locked").contains(&pair);
        if self.mode == Mode::Quick {
            let variable = |(name, value): (&str, &str)| (name.to_owned(), OsString::from(value));
            if !self.server.as_mut().is_some_and(Server::is_running) {
                let environment = [&environment[..], &PROVIDER_COLLECTOR.map(variable)].concat();
                let launch = Launch {
                    binary: &self.plugin(),
                    folder: &self.workspace.folder,
                    environment: &environment,
                    limit: limit / 4,
                };
                self.server = match self.runner.schemas.get(self.provider.sha256.clone(), launch.schema()).await {
                    Some(schema) => launch.server(&self.provider.choice.profile.source, schema).await,
                    None => None,
                };
            }
            match &self.server {
                Some(server) => {
                    environment.push(server.attach(has_loaded.then(|| self.words.clone())));
                    environment.extend(ENGINE_COLLECTOR.map(variable));
                }
                None => self.mode = Mode::Fresh,
            }
        }
        let Ok(reply) = tokio::time::timeout(limit, self.workspace.run(command, &environment)).await else {
            self.restart_provider();
            return Ok(Reply { timed_out: Some(limit), ..Reply::default() });
        };
        let mut reply = reply?;
        if let Some(server) = self.server.take_if(|_| reply.errors.iter().any(Diagnostic::lost_provider)) {
            reply.crash = Some(panic_line(&server.last_words().await));
        }
        if matches!(command, Command::Plan { .. }) && !reply.failed() {
            self.runner.loaded.lock().expect("no panic while locked").insert(pair);
        }
        Ok(reply)
    }
}
