//! Runs an engine's commands with the session's providers.

use std::{ffi::OsString, path::Path, sync::Arc, time::Duration};

use serde_json::{Map, Value};
use tfconform_base::Result;
use tfconform_format::hcl::Shapes;
use tfconform_judge::engine::{Command, Diagnostic, Reply};

use super::{Engine, Invocation, ProviderBinary, Schemas, Whole, Workspace, plugin::Plugin};

/// A small command ends before its first collection. A large one would lose more in page faults with none.
const ENGINE_COLLECTOR: [(&str, &str); 2] = [("GOGC", "800"), ("GOMEMLIMIT", "400MiB")];
/// With no collection at all, a provider loses as much in page faults as it saves.
const COLLECTOR: (&str, &str) = ("GOGC", "400");
/// The SDKs write trace logs unless told not to, and an engine would only throw them away.
const QUIET: [&str; 5] =
    ["TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_MUX", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_HELPER_SCHEMA"];
const REGISTRIES: [&str; 2] = ["registry.terraform.io/", "registry.opentofu.org/"];
/// Stands for no limit, while a person holds the provider at a breakpoint.
const FOR_EVER: Duration = Duration::from_hours(24 * 365);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    /// Each provider is kept running from one command to the next.
    Kept,
    /// The engine starts the providers for each command, as it does for users.
    Fresh,
    /// As `Fresh` for the scenario's own commands, but with no TLS between the engine and a provider, and with the short
    /// OpenAPI document. What the harness asks for itself, a `show` or a fresh create, goes to a kept provider.
    Recheck,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub mode: Mode,
    /// For each command.
    pub limit: Duration,
    /// Whether each reply's `stderr` is to hold the providers' log at debug level.
    pub debug_log: bool,
}

pub struct Session<'a> {
    pub workspace: Workspace,
    pub engine: Engine,
    plugins: Vec<Plugin>,
    schemas: &'a Schemas,
    pub options: Options,
    /// `TF_REATTACH_PROVIDERS` for a provider that the user has started.
    pub attached: Option<String>,
    /// Whether both engines have been at work, so that the state may name a provider under either's registry.
    has_mixed_state: bool,
}

impl<'a> Session<'a> {
    pub fn new(workspace: Workspace, engine: Engine, schemas: &'a Schemas, options: Options) -> Self {
        Self { workspace, engine, plugins: Vec::new(), schemas, options, attached: None, has_mixed_state: false }
    }

    /// In the order in which they were first used.
    pub fn providers(&self) -> impl Iterator<Item = &ProviderBinary> {
        self.plugins.iter().map(|plugin| &plugin.binary)
    }

    /// Adds a provider, or goes on with another release of one.
    pub fn use_provider(&mut self, binary: ProviderBinary) -> Result<()> {
        let profile = binary.choice.profile.clone();
        self.workspace.link(&profile, &binary.path)?;
        let plugin = Plugin { binary, relay: None };
        match self.plugins.iter_mut().find(|other| other.binary.choice.profile.is(&profile.source)) {
            Some(old) => *old = plugin,
            None => self.plugins.push(plugin),
        }
        self.override_providers()
    }

    /// Goes on with another engine, and keeps the state.
    pub fn use_engine(&mut self, engine: Engine) -> Result<()> {
        if engine.binary != self.engine.binary {
            self.has_mixed_state |= engine.name != self.engine.name;
            (self.engine, self.options.mode) = (engine, Mode::Fresh);
            self.restart_providers();
        }
        self.override_providers()
    }

    fn override_providers(&self) -> Result<()> {
        let hosts = if self.has_mixed_state { &REGISTRIES[..] } else { &[""] };
        let mut sources = Vec::new();
        for source in self.providers().map(|binary| &binary.choice.profile.source) {
            let hosts = if source.matches('/').count() > 1 { &[""] } else { hosts };
            sources.extend(hosts.iter().map(|host| format!("{host}{source}")));
        }
        self.workspace.override_providers(sources.iter().map(String::as_str))
    }

    /// Makes the next command start with providers that have nothing in their caches.
    pub fn restart_providers(&mut self) {
        self.plugins.iter_mut().for_each(|plugin| plugin.relay = None);
    }

    /// All that the engine and the providers get.
    pub fn environment(&self) -> Result<Vec<(String, OsString)>> {
        // OpenTofu shows a provider's panic only in its log.
        let log = ("TF_LOG_PROVIDER", if self.options.debug_log { "debug" } else { "error" }.into());
        let fixed = self.workspace.environment().into_iter().chain([log]);
        let fixed = fixed.filter(|(name, _)| !(self.workspace.has_module() && name.starts_with("TF_VAR_")));
        let mut variables: Vec<_> = fixed.map(|(name, value)| (name.to_owned(), value)).collect();
        let trusted = self.workspace.trusted();
        variables.extend(trusted.exists().then(|| ("SSL_CERT_FILE".into(), trusted.into())));
        for binary in self.providers() {
            let of_profile = binary.choice.profile.environment(&self.workspace.kubeconfig())?;
            variables.extend(of_profile.into_iter().map(|(name, value)| (name, value.into())));
            let Some(rules) = self.workspace.has_module().then_some(&binary.choice.profile.modules) else { continue };
            variables.extend(rules.inherits.iter().filter_map(|name| Some((name.clone(), std::env::var_os(name)?))));
            if rules.helm_repositories {
                let shared = super::helm_repositories::share(&self.workspace.root.join("home"))?;
                variables.extend(shared.map(|(name, path)| (name.to_owned(), path.into())));
            }
        }
        Ok(variables)
    }

    pub async fn run(&mut self, command: Command<'_>) -> Result<Reply> {
        self.run_on(None, command, self.options.limit).await
    }

    /// With `state`, the command uses that file and leaves the session's own state alone.
    pub async fn run_on(&mut self, state: Option<&Path>, command: Command<'_>, limit: Duration) -> Result<Reply> {
        let mut environment = self.environment()?;
        let quiet = QUIET.into_iter().filter(|_| !self.options.debug_log).map(|name| (name, "off"));
        environment.extend(quiet.chain([COLLECTOR]).map(|(name, value)| (name.to_owned(), value.into())));
        let is_relayed = match self.options.mode {
            Mode::Recheck => state.is_some() || matches!(command, Command::Show { .. }),
            mode => mode == Mode::Kept,
        };
        if let Some(attach) = &self.attached {
            environment.push(("TF_REATTACH_PROVIDERS".into(), attach.into()));
        } else if is_relayed && let Some(running) = self.keep_running(&environment).await {
            environment.push(("TF_REATTACH_PROVIDERS".into(), running.to_string().into()));
            environment.extend(ENGINE_COLLECTOR.map(|(name, value)| (name.to_owned(), value.into())));
        } else if self.options.mode == Mode::Recheck {
            environment.push(("TF_DISABLE_PLUGIN_TLS".into(), "1".into()));
        }
        let limit = if self.attached.is_some() { FOR_EVER } else { limit };
        if state.is_none() && (command.writes_state() || matches!(command, Command::Forget { .. })) {
            self.workspace.forget_state();
        }
        let (engine, folder) = (&self.engine, &self.workspace.folder);
        let invocation = Invocation { engine, folder, state, environment: &environment, limit };
        let mut reply = invocation.run(command).await?;

        if reply.failed() {
            let lost = reply.errors.iter().any(Diagnostic::lost_provider);
            for plugin in self.plugins.iter_mut().filter(|_| is_relayed) {
                reply.provider_end = plugin.end(lost).await.or(reply.provider_end);
            }
        } else if matches!(command, Command::Plan { .. }) {
            self.providers()
                .for_each(|binary| self.schemas.note_survived(binary, Whole::Schema(self.engine.binary.clone())));
        }
        if reply.timed_out.is_some() {
            self.restart_providers();
        }
        Ok(reply)
    }

    /// Starts what is not running, and gives `TF_REATTACH_PROVIDERS`. `None` leaves the providers to the engine.
    async fn keep_running(&mut self, environment: &[(String, OsString)]) -> Option<Value> {
        let mut entries = Map::new();
        for plugin in &mut self.plugins {
            plugin.start(&self.workspace, environment, self.schemas, self.options.limit / 4).await;
            // An engine that cannot load some part of the schema must find that out, so it first gets all of it.
            let can_cut = self.schemas.has_survived(&plugin.binary, Whole::Schema(self.engine.binary.clone()));
            let types = can_cut.then(|| self.workspace.words.clone());
            entries.extend(
                plugin.relay.as_ref().map(|relay| (plugin.binary.choice.profile.source.clone(), relay.attach(types))),
            );
        }
        if entries.len() < self.plugins.len() {
            self.options.mode = Mode::Fresh;
            self.restart_providers();
            return None;
        }
        Some(entries.into())
    }

    /// The providers' schemas. `None` if the engine cannot load them, which the next command will say too.
    pub async fn shapes(&self) -> Option<Arc<Shapes>> {
        let fetch = async {
            let (folder, mut environment) = (self.workspace.root.join("schemas"), self.environment().ok()?);
            environment.extend(self.attached.iter().map(|attach| ("TF_REATTACH_PROVIDERS".into(), attach.into())));
            let required = self.providers().map(|binary| &binary.choice.profile);
            let required: Map<_, _> = required
                .map(|profile| (profile.local_name().into(), serde_json::json!({"source": profile.source})))
                .collect();
            let text = serde_json::json!({"terraform": {"required_providers": required}}).to_string();
            tfconform_base::scratch::write(&folder.join("main.tf.json"), text).ok()?;
            let (engine, limit) = (&self.engine, if self.attached.is_some() { FOR_EVER } else { self.options.limit });
            let invocation = Invocation { engine, folder: &folder, state: None, environment: &environment, limit };
            tfconform_judge::engine::document(&invocation.run(Command::Schemas).await.ok()?.stdout).ok().map(Arc::new)
        };
        self.schemas.shapes.get(self.providers().map(|binary| binary.sha256.as_str()).collect(), fetch).await
    }
}
