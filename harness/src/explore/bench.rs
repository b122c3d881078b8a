//! Where cases run: one provider, engine and cluster, with the plain client beside them.

use std::{cell::RefCell, collections::HashMap, sync::Arc};

use serde_json::{Value, json};

use super::{
    case::{Case, OlderRelease},
    files::Folder,
    input::{Input, Manifest},
    plain::Plain,
    subject::{Documents, Subject},
};
use crate::{
    error::{Error, Result},
    object::Refusal,
    runner::{Cell, Outcome, Runner},
    scenario::{DEFAULT_PROVIDER, Scenario},
    session::{Mode, ProviderChoice},
    version::Version,
};

/// The releases of the default provider that the upgrade path starts from: the first that is older than the tested one.
static OLDER_RELEASES: [Version; 3] = [Version::new(2, 38, 0), Version::new(2, 24, 0), Version::new(2, 12, 0)];

pub struct Bench<'a> {
    pub runner: &'a Runner,
    pub cell: &'a Cell,
    /// Without one there is no upgrade path.
    pub older: Option<OlderRelease>,
    pub subjects: Vec<Subject>,
    pub plain: Plain,
    drafts: &'a Folder,
    played: RefCell<HashMap<Case, Option<Refusal>>>,
}

/// A scenario that is never run. Its lease has all the CRDs served.
pub fn groundwork(input: &Input, drafts: &Folder) -> Result<Arc<Scenario>> {
    let crds = input.manifests.iter().filter_map(|manifest| input.crd_of(&manifest.object));
    let mut crds = crds.map(|crd| drafts.add_crd(crd)).collect::<Result<Vec<_>>>()?;
    crds.sort();
    crds.dedup();
    drafts.load(&json!({"description": "Serves the CRDs.", "crds": crds, "steps": ["plan"]})).map(Arc::new)
}

impl<'a> Bench<'a> {
    /// The scenario of `cell` is the [`groundwork`].
    pub async fn new(runner: &'a Runner, cell: &'a Cell, drafts: &'a Folder, from: Option<&Version>) -> Result<Self> {
        let profile = &cell.provider.profile;
        let resource = profile.manifest.as_ref().ok_or_else(|| {
            Error::Usage(format!("{} has no resource that takes a manifest; name another --provider", profile.source))
        })?;
        let tested = cell.provider.counts_as();
        let implied = OLDER_RELEASES.iter().filter(|_| profile.is(DEFAULT_PROVIDER));
        let older = from.map_or(implied.collect(), |from| vec![from]).into_iter().find(|older| **older < tested);
        if let (Some(from), None) = (from, older) {
            return Err(Error::Usage(format!(
                "--upgrade-from {from} is not older than {}; name one that is",
                cell.provider
            )));
        }
        runner.prepare(cell).await?;
        let oldest = older.map(|older| ProviderChoice::release(profile.clone(), older.clone()));
        for provider in oldest.iter().chain([&cell.provider]) {
            runner.binaries.provider(provider, &cell.engine).await?;
        }
        Ok(Self {
            runner,
            cell,
            older: older.map(|version| OlderRelease { source: profile.source.clone(), version: version.clone() }),
            subjects: Vec::new(),
            plain: Plain::new(
                runner.lease(cell, &crate::program::compile(&cell.scenario)?).await?,
                &resource.field_manager,
            ),
            drafts,
            played: RefCell::default(),
        })
    }

    /// Takes on each manifest that a plain client can create and delete. Returns the others, each with the reason.
    pub async fn admit(&mut self, input: &Input) -> Result<Vec<String>> {
        let (mut documents, mut left_out) = (Documents::default(), input.left_out.clone());
        for manifest @ Manifest { object, .. } in &input.manifests {
            let reason = match Subject::of(manifest, input.crd_of(object), &self.plain.lease, &mut documents).await? {
                Err(reason) => reason,
                Ok(subject) => match self.refusal(&subject, &Case::create(&subject.object)).await {
                    Ok(None) => {
                        self.subjects.push(subject);
                        continue;
                    }
                    Ok(Some(refusal)) => format!("is refused by the server as it stands: {}", refusal.message),
                    Err(Error::Usage(problem)) => format!("cannot be a scenario's manifest: {problem}"),
                    Err(error) => return Err(error),
                },
            };
            left_out.push(format!("{} {reason}", manifest.label()));
        }
        Ok(left_out)
    }

    /// The case as a scenario in `folder`, whose CRD this writes.
    pub fn document(&self, subject: &Subject, case: &Case, folder: &Folder) -> Result<Value> {
        let crd = subject.crd.as_ref().map(|crd| folder.add_crd(crd)).transpose()?;
        Ok(case.document(crd.as_deref(), self.older.as_ref()))
    }

    fn scenario(&self, subject: &Subject, case: &Case) -> Result<Scenario> {
        self.drafts.load(&self.document(subject, case, self.drafts)?)
    }

    /// Why the server refuses a plain client this case, if it does.
    pub async fn refusal(&self, subject: &Subject, case: &Case) -> Result<Option<Refusal>> {
        for object in [&case.before, &case.after] {
            if let Some(refusal) = self.plain.refuses_to_create(&subject.at, object).await? {
                return Ok(Some(refusal));
            }
        }
        if let Some(known) = self.played.borrow().get(case) {
            return Ok(known.clone());
        }
        let refusal = self.plain.play(&subject.at, &self.scenario(subject, case)?).await?;
        self.played.borrow_mut().insert(case.clone(), refusal.clone());
        Ok(refusal)
    }

    pub async fn run(&self, subject: &Subject, case: &Case, mode: Mode) -> Result<Outcome> {
        let cell = Cell { scenario: Arc::new(self.scenario(subject, case)?), ..self.cell.clone() };
        Ok(self.runner.run_in(&cell, mode).await)
    }
}
