//! The first apply of a folder, in stages, as its owners once did it.
//!
//! A folder that has grown over years can rarely be applied to an empty cluster in one go. A manifest needs the CRD of a
//! chart, or an object names its namespace by a string. So each round applies what can be planned. When a round adds
//! nothing, what the folder takes for granted is made up.

use std::collections::HashSet;

use tfconform_format::program::PlanFlags;
use tfconform_judge::{
    engine::Command,
    trace::{Exchange, StepTrace, Work},
};

use super::{
    Observer,
    made_up::{self, Maker},
};
use crate::execute::{
    driver::Driver,
    execution::{Configurations, StepResult},
    inventory::Inventory,
    operations::apply,
    present,
};

const MOST_ROUNDS: usize = 20;
const STAGE: &str = "stage.tfplan";

/// The step has the plan and the errors of the last round, and the writes of all.
pub async fn install(
    driver: &mut Driver<'_, '_>,
    configurations: &mut Configurations,
    inventory: &mut Inventory,
    observer: &mut Observer,
    step: &mut StepTrace,
) -> StepResult {
    let (context, mut written) = (driver.context, Vec::<Exchange>::new());
    let keys =
        driver.load(&configurations.current).await?.map(|it| it.copy.survey.keys_read.clone()).unwrap_or_default();
    let mut makers: Vec<Maker<'_>> = context.clusters().map(|context| Maker::new(context, &keys)).collect();
    for _ in 0..MOST_ROUNDS {
        for cluster in context.clusters() {
            present::create(cluster, present::Namespaces::Wait).await?;
        }
        written.extend(step.work.take().into_iter().flat_map(|work| work.exchanges).filter(Exchange::wrote));
        let before = complete(driver)?;
        let round = async {
            let flags = PlanFlags { refresh: true, destroy: false };
            match apply::plan_to_apply(driver, configurations, step, Some(flags)).await? {
                Some(planned) => Box::pin(apply::apply(driver, inventory, step, &planned, None)).await,
                None => stage(driver, step.work.get_or_insert_default()).await,
            }
        };
        tokio::select! {
            applied = round => applied?,
            Err(error) = made_up::for_pods(context, &mut observer.made_up) => return Err(error.into()),
        }
        let work = step.work.get_or_insert_default();
        // One more round would take as long, and end the same.
        if work.reply.timed_out.is_some() || work.reply.provider_end.is_some() {
            break;
        }
        makers[0].note(&work.exchanges);
        if work.reply.failed() && !complete(driver)?.is_subset(&before) {
            continue;
        }
        let mut has_more = false;
        for maker in &mut makers {
            has_more |= maker.make(&work.reply.errors, &mut driver.modules.namespaces, &mut observer.made_up).await?;
        }
        // A changed folder may set other fields, which that schema would refuse.
        let upgrade = context.job.scenario.upgrade.as_ref().filter(|it| it.changed.is_none() && it.base.is_none());
        if let Some(plan) = work.plan.as_ref().filter(|_| !has_more && upgrade.is_some()) {
            for maker in &mut makers {
                has_more |= maker.describe_kinds(&work.reply.errors, plan).await?;
            }
        }
        if !has_more {
            break;
        }
    }
    step.work.get_or_insert_default().exchanges.splice(0..0, written);
    Ok(())
}

/// The addresses of the instances that were created whole.
fn complete(driver: &Driver<'_, '_>) -> StepResult<HashSet<String>> {
    let instances = driver.session.workspace.state()?.instances();
    Ok(instances.filter(|instance| !instance.tainted).map(|instance| instance.address).collect())
}

/// Applies the resources that a plan which failed did get to. Their errors are added to that plan's.
async fn stage(driver: &mut Driver<'_, '_>, failed: &mut Work) -> StepResult {
    let (targets, mut work) = (&failed.reply.planned, Work::default());
    if targets.is_empty() {
        return Ok(());
    }
    driver.run(Command::PlanOnly { out: STAGE, targets }, &mut work).await?;
    driver.show_plan(STAGE, &mut work).await?;
    if let Some(plan) = work.plan.clone() {
        driver.modules.make_namespaces(driver.context, &plan).await?;
        driver.run(Command::Apply { plan: STAGE }, &mut work).await?;
        failed.reply.extend(work.reply);
    }
    failed.exchanges.extend(work.exchanges);
    Ok(())
}
