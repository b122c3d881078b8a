//! Runs one rehearsal.

use std::path::Path;

use tfconform_base::Result;
use tfconform_format::{scenario::CrdFolders, yaml};
use tfconform_judge::{
    judge::rehearsal::{Rehearsal, Remark, assess},
    transcript::Redactor,
};
use tfconform_runtime::runner::{Cell, Runner, requirements::uncalled_webhooks};

use super::{Question, scenario};
use crate::suite;

/// `id` names its folder under `--trace`. With none, the trace is written right there.
pub async fn conduct(question: &Question, id: &str, runner: &Runner) -> Result<Rehearsal> {
    let keys = scenario::keys(question, 0, |path| Ok(path.display().to_string()))?;
    let mut scenario = suite::from_text(&yaml::write(&keys), id, Path::new(""), &CrdFolders::default())?;
    // These may be larger than a file can be.
    scenario.stand_ins =
        question.inputs.stand_ins.all().map(|(address, value)| (address.clone(), value.clone())).collect();
    scenario.crds.push("--crd".into());
    scenario.crd_files.insert("--crd".into(), question.crds.clone().into());

    let (provider, engine) = (question.providers[0].new.clone(), question.engines.new.clone());
    let cell = Cell { scenario: scenario.into(), provider, engine, kubernetes: question.kubernetes.clone() };
    let (trace, kubernetes) = runner.rehearse(&cell).await?;
    let mut rehearsal = Rehearsal { kubernetes: Some(kubernetes.to_string()), ..assess(&trace) };
    let redactor = Redactor::of(&trace);
    rehearsal.notes.extend(uncalled_webhooks(&trace).iter().map(|note| Remark::new(redactor.redact(note))));
    Ok(rehearsal)
}
