//! Where cases run: one provider, engine and cluster, with the plain client beside them.

use std::{cell::RefCell, collections::HashMap, sync::Arc};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tfconform_base::error::{Error, Result};
use tfconform_format::{
    object::Refusal,
    program::compile,
    scenario::{Crd, Scenario},
};
use tfconform_judge::judge::Ending;
use tfconform_runtime::{
    runner::{Cell, Outcome, Runner},
    sandbox::Lease,
    session::{Mode, ProviderChoice},
};
use tokio::sync::{Mutex, MutexGuard};

use super::{
    case::{Case, OlderRelease, Surroundings},
    crd_fields,
    files::Folder,
    input::{Input, Manifest},
    plain::Plain,
    setting::Releases,
    subject::{Documents, Subject},
};

pub struct CaseRunner<'a> {
    pub pool: &'a Runner,
    pub cell: &'a Cell,
    /// Without one there is no upgrade path.
    pub older: Option<OlderRelease>,
    pub baseline: Option<ProviderChoice>,
    /// See [`super::seeds::Seeds::second_writer`].
    pub second_writer: Option<String>,
    pub subjects: Vec<Subject>,
    plain: Plain,
    /// Keeps the user's CRDs served for the plain client. A case that changes a CRD takes it away while it runs.
    /// The lock also keeps the plain client's plays apart, which use the same names.
    crds: Mutex<Option<Lease>>,
    drafts: &'a Folder,
    /// What the server said to the creation of each object, by digest.
    created: RefCell<HashMap<Vec<u8>, Option<Refusal>>>,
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

impl<'a> CaseRunner<'a> {
    /// The scenario of `cell` is the [`groundwork`].
    pub async fn new(
        runner: &'a Runner,
        cell: &'a Cell,
        drafts: &'a Folder,
        releases: Releases,
        second_writer: Option<String>,
    ) -> Result<Self> {
        let profile = &cell.provider.profile;
        let resource = profile.manifest.as_ref().ok_or_else(|| {
            Error::Usage(format!("{} has no resource that takes a manifest; name another --provider", profile.source))
        })?;
        let Releases { older, baseline } = releases;
        let nothing = groundwork(&Input::default(), drafts)?;
        Ok(Self {
            pool: runner,
            cell,
            older,
            baseline,
            second_writer,
            subjects: Vec::new(),
            plain: Plain::new(runner.lease(cell, &compile(&nothing)?).await?, &resource.field_manager),
            crds: Mutex::default(),
            drafts,
            created: RefCell::default(),
            played: RefCell::default(),
        })
    }

    /// Takes on each manifest that a plain client can create and delete. Returns the others, each with the reason.
    pub async fn admit(&mut self, input: &Input) -> Result<Vec<String>> {
        let (mut documents, mut left_out) = (Documents::default(), input.left_out.clone());
        drop(self.serve_crds().await?);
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
        let lesser = subject.crd.as_ref().filter(|_| !case.crd_fields.is_empty());
        let lesser = lesser.map(|crd| Crd::new(crd_fields::without(&crd.object, &case.crd_fields)));
        let file = |crd: &Option<Crd>| crd.as_ref().map(|crd| folder.add_crd(crd)).transpose();
        Ok(case.document(Surroundings {
            crd: file(&subject.crd)?,
            lesser_crd: file(&lesser)?,
            older: self.older.as_ref(),
            second_writer: self.second_writer.as_deref(),
        }))
    }

    fn scenario(&self, subject: &Subject, case: &Case) -> Result<Scenario> {
        self.drafts.load(&self.document(subject, case, self.drafts)?)
    }

    async fn serve_crds(&self) -> Result<MutexGuard<'_, Option<Lease>>> {
        let mut crds = self.crds.lock().await;
        if crds.is_none() {
            *crds = Some(self.pool.lease(self.cell, &compile(&self.cell.scenario)?).await?);
        }
        Ok(crds)
    }

    pub async fn refusal_to_create(&self, subject: &Subject, object: &Value) -> Result<Option<Refusal>> {
        let digest = Sha256::digest(object.to_string()).to_vec();
        if let Some(known) = self.created.borrow().get(&digest) {
            return Ok(known.clone());
        }
        let _served = self.serve_crds().await?;
        let refusal = self.plain.refuses_to_create(&subject.at, object).await?;
        self.created.borrow_mut().insert(digest, refusal.clone());
        Ok(refusal)
    }

    /// Why the server refuses a plain client this case, if it does.
    pub async fn refusal(&self, subject: &Subject, case: &Case) -> Result<Option<Refusal>> {
        for object in [&case.before, &case.after] {
            if let Some(refusal) = self.refusal_to_create(subject, object).await? {
                return Ok(Some(refusal));
            }
        }
        if let Some(known) = self.played.borrow().get(case) {
            return Ok(known.clone());
        }
        let _served = self.serve_crds().await?;
        let refusal = self.plain.play(&subject.at, &self.scenario(subject, case)?).await?;
        self.played.borrow_mut().insert(case.clone(), refusal.clone());
        Ok(refusal)
    }

    pub async fn run(&self, subject: &Subject, case: &Case, mode: Mode) -> Result<Outcome> {
        self.run_with(&self.cell.provider, subject, case, mode).await
    }

    /// Whether a failure of this case is a finding. With a baseline it is so only if the baseline passes.
    pub async fn is_news(&self, subject: &Subject, case: &Case) -> Result<bool> {
        let Some(baseline) = &self.baseline else { return Ok(true) };
        match self.run_with(baseline, subject, case, self.pool.options.mode).await?.ending {
            Ending::Error(cause) => Err(Error::Environment(format!("cannot run a case on the baseline: {cause}"))),
            ending => Ok(ending == Ending::Passed),
        }
    }

    async fn run_with(&self, provider: &ProviderChoice, subject: &Subject, case: &Case, mode: Mode) -> Result<Outcome> {
        let scenario = Arc::new(self.scenario(subject, case)?);
        let mut crds = if case.crd_fields.is_empty() { None } else { Some(self.crds.lock().await) };
        if let Some(lease) = crds.as_mut().and_then(|crds| crds.take()) {
            lease.release().await?;
        }
        Ok(self.pool.run_in(&Cell { scenario, provider: provider.clone(), ..self.cell.clone() }, mode).await)
    }

    pub async fn release(self) -> Result<()> {
        if let Some(lease) = self.crds.into_inner() {
            lease.release().await?;
        }
        self.plain.lease.release().await
    }
}
