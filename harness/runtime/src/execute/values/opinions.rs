//! Asks the API server whether a discrepancy is one. It alone knows its defaults, and which values are the same.

use serde_json::{Value, json};
use tfconform_base::Result;
use tfconform_format::object::Refusal;
use tfconform_judge::trace::{Claim, Discrepancy, Opinion};

use crate::{
    cluster::{Api, Patch},
    execute::dry_runs::OWN_MANAGER,
};

/// `all` are about one object. Those that the server finds no fault with are taken out.
pub async fn ask(api: &Api, all: &mut Vec<Discrepancy>) -> Result<()> {
    let mut open: Vec<&mut Discrepancy> = all.iter_mut().filter(|it| it.server == Opinion::Wanted).collect();
    if !open.is_empty() && !dry_run(api, &mut open).await? && open.len() > 1 {
        for one in open {
            dry_run(api, &mut [one]).await?;
        }
    }
    all.retain(|it| it.server != Opinion::Makes(it.actual.clone()));
    Ok(())
}

/// Says whether the server accepts all these changes together.
async fn dry_run(api: &Api, changes: &mut [&mut Discrepancy]) -> Result<bool> {
    let operation = |change: &&mut Discrepancy| match change.given.as_ref().filter(|_| change.claim == Claim::Set) {
        Some(value) => json!({"op": "add", "path": change.field.pointer(), "value": value}),
        None => json!({"op": "remove", "path": change.field.pointer()}),
    };
    let patch: Value = changes.iter().map(operation).collect();
    let answer = api.dry_run(&changes[0].location, Patch::Json, &patch, OWN_MANAGER).await?;
    let is_fixed = |refusal: &Refusal| {
        refusal.code == 422
            && ["immutable", "updates to", "may not change"].iter().any(|it| refusal.message.contains(it))
    };
    for change in changes {
        change.server = match &answer {
            Ok(object) => Opinion::Makes(object.pointer(&change.field.pointer()).cloned()),
            Err(refusal) if is_fixed(refusal) && refusal.causes.len() <= 1 => Opinion::Immutable,
            Err(_) => Opinion::Refused,
        };
    }
    Ok(answer.is_ok())
}
