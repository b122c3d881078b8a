//! The steps of a rehearsal, which a scenario's `upgrade` compiles to.

use std::{path::PathBuf, sync::Arc};

use parse_display::Display;
use serde::{Deserialize, Serialize};
use tfconform_base::json::FieldPath;

use super::{Expected, Instruction, Operation, PlanFlags, context::Context};
use crate::{
    module::{Inputs, Rehearsing},
    scenario::{Binary, Check, Upgrade},
};

const FLAGS: PlanFlags = PlanFlags { refresh: true, destroy: false };

/// In the order in which they run. The judge says which are due.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    #[display("apply with the old release")]
    OldApply,
    #[display("plan with the old release")]
    OldPlan,
    /// This and the next show what the old programs change at every apply, which is not the upgrade's doing.
    #[display("apply again with the old release")]
    OldApplyAgain,
    #[display("plan again with the old release")]
    OldPlanAgain,
    #[display("apply with the new release")]
    NewApply,
    #[display("plan with the new release")]
    NewPlan,
    /// The old programs plan on the state that the new ones wrote.
    #[display("plan with the old release on the new state")]
    WayBack,
    /// One small change to each resource.
    #[display("apply a small change with the new release")]
    NewChange,
    /// The same change on the state from before the upgrade, to tell whether its failure is new.
    #[display("apply a small change with the old release")]
    OldChange,
}

/// Goes on with one side of an upgrade.
#[derive(Debug)]
pub struct Switch {
    /// These take the place of what is under test. The last entry for a program counts.
    pub binaries: Vec<Binary>,
    pub module: Arc<Inputs>,
    /// The one that comes next.
    pub phase: Phase,
}

impl Phase {
    /// A rehearsal ends at the first of these that fails.
    pub const NEEDED: [Self; 6] =
        [Self::OldApply, Self::OldPlan, Self::OldApplyAgain, Self::OldPlanAgain, Self::NewApply, Self::NewPlan];

    pub fn is_new(self) -> bool {
        matches!(self, Self::NewApply | Self::NewPlan | Self::NewChange)
    }
}

pub(super) fn steps(context: &mut Context, upgrade: &Upgrade, at: &FieldPath) -> Vec<Instruction> {
    let scenario = context.scenario;
    context.require(scenario.steps.is_empty(), at, "`upgrade` takes the place of `steps`; remove one of them");
    let Some(module) = context.configuration.module.clone() else {
        context.reject(at, "`upgrade` needs `module`");
        return Vec::new();
    };
    let home = scenario.path.parent().map(PathBuf::from).unwrap_or_default();
    let changed = upgrade.changed.as_ref().map(|folder| context.beside(folder));
    let is_folder = changed.as_ref().is_none_or(|folder| folder.is_dir());
    context.require(is_folder, &at.key("changed"), "`changed` names no folder");

    let workspace = upgrade.workspace.clone().unwrap_or_else(|| "default".into());
    let rehearsing = Rehearsing { place: module.folder.clone(), workspace, ..Rehearsing::default() };
    let old = Inputs { revision: upgrade.base.clone(), rehearsing: Some(rehearsing.clone()), ..Inputs::clone(&module) };
    let folder = changed.clone().unwrap_or(module.folder.clone());
    let new = Inputs { folder, keeps_imports: changed.is_some(), ..Inputs::clone(&module) };
    let switch = |phase: Phase| {
        // The objects may already have the new side's change, so the old side makes another.
        let next_change = (phase >= Phase::NewChange).then_some(if phase.is_new() { "next" } else { "other" });
        let old_side = (phase.is_new() && (changed.is_some() || old.revision.is_some())).then(|| old.clone().into());
        let rehearsing = Some(Rehearsing { next_change, old_side, ..rehearsing.clone() });
        let inputs = Inputs { rehearsing, ..if phase.is_new() { &new } else { &old }.clone() };
        let binaries = upgrade.to.iter().chain(upgrade.from.iter().filter(|_| !phase.is_new()));
        let binaries = binaries.map(|binary| Binary { path: home.join(&binary.path), ..binary.clone() }).collect();
        Operation::Switch(Switch { binaries, module: Arc::new(inputs), phase })
    };
    let (apply, plan) = (|| Operation::Apply(Some(FLAGS), None), || Operation::Plan(FLAGS));
    let phases = [
        (Phase::OldApply, Operation::Install),
        (Phase::OldPlan, plan()),
        (Phase::OldApplyAgain, apply()),
        (Phase::OldPlanAgain, plan()),
        (Phase::NewApply, apply()),
        (Phase::NewPlan, plan()),
        (Phase::WayBack, plan()),
        (Phase::NewChange, apply()),
        (Phase::OldChange, apply()),
    ];
    let (mut steps, mut is_new) = (Vec::new(), true);
    for (phase, operation) in phases {
        let mut add = |title: String, operation| {
            // The plans are steps of their own. Only the upgraded objects are compared with a fresh install.
            let skipped_checks = [Check::Converges, Check::Sends, Check::Reads, Check::Extras]
                .into_iter()
                .chain((phase != Phase::NewApply).then_some(Check::Live));
            let expected = Expected { skipped_checks: skipped_checks.collect(), ..Expected::default() };
            steps.push(Instruction { title, name: None, operation, expected, phase: Some(phase) });
        };
        if std::mem::replace(&mut is_new, phase.is_new()) != phase.is_new() {
            add(format!("use the {} side", if phase.is_new() { "new" } else { "old" }), switch(phase));
        }
        add(phase.to_string(), operation);
    }
    steps
}
