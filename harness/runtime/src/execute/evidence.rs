//! Gathers what the checks need after an apply: dry runs, a fresh create and the next plan.

use tfconform_format::{
    program::{Configuration, PlanFlags},
    scenario::Check,
};
use tfconform_judge::{
    judge,
    trace::{Trace, Work},
};

use super::{
    driver::Driver,
    dry_runs::{ManifestHistory, dry_runs},
    execution::StepResult,
    inventory::Inventory,
    twin::TwinMaker,
    values,
};

const NEXT_PLAN: &str = "next.tfplan";

/// It remembers what earlier applies have shown.
#[derive(Default)]
pub struct Examiner {
    manifests: ManifestHistory,
    twins: TwinMaker,
}

impl Examiner {
    /// The step under way has applied `applied`. Nothing more is gathered once its verdict is sure.
    pub async fn examine(
        &mut self,
        driver: &mut Driver<'_, '_>,
        inventory: &Inventory,
        applied: &Configuration,
        trace: &mut Trace,
    ) -> StepResult {
        let context = driver.context;
        driver.note(trace.current())?;
        if judge::is_decided(trace) {
            return Ok(());
        }
        let step = trace.current();
        if step.is_tested() && !(step.expected.skips(Check::Sends) && step.expected.skips(Check::Extras)) {
            let manifests = Vec::from_iter(applied.manifests.keys().map(|name| context.rendering().address(name)));
            values::sends(driver, step, &manifests).await?;
        }
        values::reads(driver, inventory, step, None).await?;
        if !trace.current().expected.skips(Check::Live) {
            trace.current().dry_runs = dry_runs(context, applied, &self.manifests, &trace.steps).await?;
            self.twins.compare(driver, inventory, applied, &mut trace.steps).await?;
        }
        self.manifests.note_applied(context, applied).await?;
        if trace.current().expected.skips(Check::Converges) || judge::is_decided(trace) {
            return Ok(());
        }
        driver.stage(applied).await?;
        let has_doubt = judge::values::may_have_stale_output(trace.current());
        let work = trace.current().next_plan.insert(Work::default());
        driver.plan(NEXT_PLAN, PlanFlags { refresh: true, destroy: false }, work).await?;
        if work.reply.changes || has_doubt { driver.show_plan(NEXT_PLAN, work).await } else { Ok(()) }
    }
}
