//! A session's folder: the configuration and its state, a home folder, and links to the providers.

use std::{
    collections::HashSet,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::{Context, Result, scratch};
use tfconform_format::{hcl, module::Layout, provider::Profile};
use tfconform_judge::engine::StateFile;

use crate::process::SYSTEM_PATH;

const STATE: &str = "terraform.tfstate";

#[derive(Default)]
pub struct Workspace {
    pub root: PathBuf,
    /// Holds the configuration and the state.
    pub folder: PathBuf,
    namespace: String,
    /// The configuration, as it was last written.
    pub files: IndexMap<String, String>,
    /// Every word that the configuration has held, and so every resource type that it or the state can name.
    pub(super) words: HashSet<String>,
    /// What stands around the configuration of a module. `None` if there is no module.
    layout: Option<Layout>,
    state: OnceLock<Result<StateFile>>,
}

impl Workspace {
    /// `root` is an empty folder.
    pub fn new(root: &Path, namespace: &str) -> Result<Self> {
        for folder in ["config", "home", "tmp", "plugins"] {
            fs::create_dir(root.join(folder)).context(format!("cannot make a folder in {}", root.display()))?;
        }
        let (folder, namespace) = (root.join("config"), namespace.to_owned());
        Ok(Self { root: root.to_owned(), folder, namespace, ..Self::default() })
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.root.join("kubeconfig")
    }

    /// Makes the providers trust a server of the harness's, beside the system's authorities.
    pub fn trust(&self, certificate: &str) -> Result<()> {
        scratch::write(&self.trusted(), certificate)
    }

    pub(super) fn trusted(&self) -> PathBuf {
        self.root.join("trusted.crt")
    }

    /// The file is read only once between two commands that change it.
    pub fn state(&self) -> Result<&StateFile> {
        let read = || StateFile::read(&self.folder.join(STATE));
        self.state.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// Keeps a copy of the state as it is now.
    pub fn set_state_aside(&self) -> Result<()> {
        fs::copy(self.folder.join(STATE), self.root.join(STATE)).map(drop).context("cannot copy the state")
    }

    pub fn bring_state_back(&mut self) -> Result<()> {
        self.forget_state();
        fs::copy(self.root.join(STATE), self.folder.join(STATE)).map(drop).context("cannot copy the state")
    }

    /// To be called before a command that changes the state.
    pub(super) fn forget_state(&mut self) {
        self.state.take();
    }

    /// One name for every release: an engine looks for it, and client-go makes the default field manager from it.
    pub(super) fn plugin(&self, profile: &Profile) -> PathBuf {
        self.root.join("plugins").join(format!("terraform-provider-{}", profile.local_name()))
    }

    pub(super) fn link(&self, profile: &Profile, binary: &Path) -> Result<()> {
        let _ = fs::remove_file(self.plugin(profile));
        std::os::unix::fs::symlink(binary, self.plugin(profile)).context("cannot link the provider")
    }

    /// Makes the engine take these providers from the links, with no `init`.
    pub(super) fn override_providers<'a>(&self, sources: impl Iterator<Item = &'a str>) -> Result<()> {
        let folder = Value::from(self.root.join("plugins").to_string_lossy());
        let lines: String = sources.map(|source| format!("    {} = {folder}\n", hcl::text(source))).collect();
        scratch::write(
            &self.root.join("cli.tfrc"),
            format!("provider_installation {{\n  dev_overrides {{\n{lines}  }}\n}}\n"),
        )
    }

    /// Makes the configuration just these files.
    pub fn write(&mut self, files: IndexMap<String, String>) -> Result<()> {
        for path in self.files.keys().filter(|path| !files.contains_key(*path)) {
            self.remove(path)?;
        }
        for (path, text) in files.iter().filter(|(path, text)| self.files.get(*path) != Some(text)) {
            scratch::write(&self.folder.join(path), text)?;
            self.words.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').map(str::to_owned));
        }
        self.files = files;
        Ok(())
    }

    /// Two paths can lead to one file, through the name of the module's own folder.
    fn remove(&self, path: &str) -> Result<()> {
        match fs::remove_file(self.folder.join(path)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
            removed => removed.context(format!("cannot remove {path}")),
        }
    }

    /// Moves the configuration to a module's place, and puts the module's other files around it.
    pub fn hold_module(&mut self, layout: &Layout) -> Result<()> {
        if self.layout.as_ref() == Some(layout) {
            return Ok(());
        }
        let old = self.layout.replace(layout.clone()).unwrap_or_default();
        let (top, what) = (self.root.join("config"), "cannot make room for the module");
        // First, so that nothing is ever written through one.
        for path in old.links.keys().filter(|path| self.folder.join(path).is_symlink()) {
            self.remove(path)?;
        }
        let inside = self.folder.strip_prefix(&top).expect("it is in there").to_owned();
        if let Some(more @ 1..) = layout.place.len().checked_sub(inside.components().count()) {
            let (aside, moved) = (self.root.join("aside"), top.join(PathBuf::from_iter(&layout.place[..more])));
            fs::rename(&top, &aside).and_then(|()| fs::create_dir_all(&moved)).context(what)?;
            fs::rename(&aside, &moved).context(what)?;
            self.folder = moved.components().chain(inside.components()).collect();
        }
        for (path, _) in old.data.iter().filter(|(path, real)| layout.data.get(*path) != Some(real)) {
            self.remove(path)?;
        }
        for (path, real) in layout.data.iter().filter(|(path, real)| old.data.get(*path) != Some(real)) {
            scratch::write(&self.folder.join(path), fs::read(real).usage(format!("cannot read {}", real.display()))?)?;
        }
        for (link, real) in layout.links.iter().map(|(path, real)| (self.folder.join(path), real)) {
            // A folder may be there from the other side of an upgrade.
            if link.symlink_metadata().is_err() {
                link.parent().map_or(Ok(()), fs::create_dir_all).context(what)?;
                std::os::unix::fs::symlink(real, &link).context(what)?;
            }
        }
        Ok(())
    }

    /// A module's `var.namespace` is its own, so the environment must not set it.
    pub(super) fn has_module(&self) -> bool {
        self.layout.is_some()
    }

    /// Nothing is inherited: one `KUBE_HOST` could aim a provider at a real cluster.
    pub(super) fn environment(&self) -> [(&'static str, OsString); 8] {
        [
            ("PATH", SYSTEM_PATH.into()),
            ("HOME", self.root.join("home").into()),
            ("TMPDIR", self.root.join("tmp").into()),
            ("TF_CLI_CONFIG_FILE", self.root.join("cli.tfrc").into()),
            ("TF_VAR_namespace", self.namespace.clone().into()),
            ("TF_VAR_kubeconfig", self.kubeconfig().into()),
            ("TF_IN_AUTOMATION", "1".into()),
            ("CHECKPOINT_DISABLE", "1".into()),
        ]
    }
}
