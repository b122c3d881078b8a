//! Makes safe copies of modules, and has the engine download the remote modules that they call.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use tfconform_base::{Context, Error, Result, scratch};
use tfconform_format::{
    module::{CopyError, Fetched, Inputs, Remote, Request, Runnable, SafeCopy, without_credentials},
    provider::Profiles,
    scenario::EngineName,
};
use tokio::sync::Mutex;

use super::checkout::Checkout;
use crate::{
    process,
    session::{Engine, Memo},
};

/// All runs share one, so that a remote module is downloaded once.
pub struct Copier {
    pub profiles: Profiles,
    /// Where downloads go.
    folder: PathBuf,
    /// For each download.
    limit: Duration,
    fetched: Mutex<Fetched>,
    checkouts: Memo<Result<Checkout>>,
}

impl Copier {
    pub fn new(profiles: Profiles, folder: PathBuf, limit: Duration) -> Self {
        Self { profiles, folder, limit, fetched: Mutex::default(), checkouts: Memo::default() }
    }

    /// The files of the folder's repository at a revision.
    pub async fn checkout(&self, folder: &Path, revision: &str) -> Result<Checkout> {
        let make = async {
            let into = tempfile::tempdir_in(&self.folder).context("cannot make a folder for a revision")?;
            Checkout::make(folder, revision, &into.keep()).await
        };
        let checkout = self.checkouts.get(format!("{revision} {}", folder.display()), make).await?;
        // A scenario names the commit that the command line named in another way.
        self.checkouts.get(format!("{} {}", checkout.commit, folder.display()), async { Ok(checkout) }).await
    }

    /// `kubeconfig` is the file that leads to the run's cluster.
    pub async fn copy(
        &self,
        inputs: &Inputs,
        providers: &[Runnable],
        engine: &Engine,
        kubeconfig: &Path,
    ) -> Result<SafeCopy, CopyError> {
        let old_clusters = &match inputs.rehearsing.as_ref().and_then(|it| it.old_side.as_ref()) {
            Some(old) => Box::pin(self.copy(old, providers, engine, kubeconfig)).await?.survey.cluster_names,
            None => Default::default(),
        };
        let mut inputs = inputs.clone();
        if let Some(revision) = &inputs.revision {
            let checkout = self.checkout(&inputs.folder, revision).await?;
            inputs.folder = checkout.folder(&inputs.folder)?;
            inputs.var_files.iter_mut().for_each(|file| *file = checkout.version_of(file).unwrap_or(file.clone()));
        }
        let (mut fetched, is_tofu) = (self.fetched.lock().await, engine.name == EngineName::Tofu);
        loop {
            let (inputs, engine_version) = (&inputs, &engine.version);
            let request =
                Request { inputs, providers, fetched: &fetched, is_tofu, engine_version, kubeconfig, old_clusters };
            match SafeCopy::make(&request) {
                Err(CopyError::NotFetched(call)) => {
                    let folder = tempfile::tempdir_in(&self.folder).context("cannot make a folder for a module")?;
                    fetch(&mut fetched, &call, &engine.binary, &folder.keep(), self.limit).await?;
                }
                made => return made,
            }
        }
    }
}

/// Has the engine download a module into the empty `folder`. `get` runs nothing of the module, and starts no
/// provider. As any download, it has the user's environment, for proxies and for Git's credentials.
async fn fetch(fetched: &mut Fetched, call: &Remote, engine: &Path, folder: &Path, limit: Duration) -> Result<()> {
    scratch::write(&folder.join("main.tf.json"), call.alone())?;
    let mut command = tokio::process::Command::new(engine);
    command.args(["get", "-no-color"]).current_dir(folder);
    command.env("CHECKPOINT_DISABLE", "1").env("GIT_TERMINAL_PROMPT", "0");
    for variable in ["TF_DATA_DIR", "TF_CLI_ARGS", "TF_CLI_ARGS_get", "TF_LOG", "TF_LOG_PATH"] {
        command.env_remove(variable);
    }
    let what = format!(
        "{}: cannot fetch module \"{}\". Run `tofu get` in your folder, or give module.{1} a stand-in",
        call.place, call.name
    );
    let output = tokio::time::timeout(limit, process::run(&mut command)).await.context(&what)??;
    if !output.status.success() || !fetched.add(call, folder) {
        let said = without_credentials(&Vec::from_iter(output.stderr.split_whitespace()).join(" "));
        return Err(Error::Environment(format!("{what}. The engine said: {said}")));
    }
    Ok(())
}
