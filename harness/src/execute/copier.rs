//! Makes safe copies of modules, and has the engine download the remote modules that they call.

use std::{path::PathBuf, time::Duration};

use tokio::sync::Mutex;

use crate::{
    engine::Engine,
    error::Context,
    module::{Fetched, Inputs, Problem, Request, Runnable, SafeCopy},
    provider::Profiles,
    scenario::EngineName,
};

/// All runs share one, so that a remote module is downloaded once.
pub struct Copier {
    pub profiles: Profiles,
    /// Where downloads go.
    folder: PathBuf,
    /// For each download.
    limit: Duration,
    fetched: Mutex<Fetched>,
}

impl Copier {
    pub fn new(profiles: Profiles, folder: PathBuf, limit: Duration) -> Self {
        Self { profiles, folder, limit, fetched: Mutex::default() }
    }

    pub async fn copy(
        &self,
        inputs: &Inputs,
        providers: &[Runnable],
        engine: &Engine,
        has_kubelet: bool,
    ) -> Result<SafeCopy, Problem> {
        let Inputs { folder, variables, var_files, stand_ins, keeps_imports } = inputs;
        let (mut fetched, is_tofu) = (self.fetched.lock().await, engine.name == EngineName::Tofu);
        loop {
            let (fetched_so_far, keeps_imports) = (&*fetched, *keeps_imports);
            let request = Request {
                folder,
                variables,
                var_files,
                stand_ins,
                providers,
                fetched: fetched_so_far,
                is_tofu,
                has_kubelet,
                keeps_imports,
            };
            match SafeCopy::make(&request) {
                Err(Problem::NotFetched(call)) => {
                    let folder = tempfile::tempdir_in(&self.folder).context("cannot make a folder for a module")?;
                    fetched.fetch(&call, &engine.binary, &folder.keep(), self.limit).await?;
                }
                made => return made,
            }
        }
    }
}
