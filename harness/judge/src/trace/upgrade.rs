//! What a rehearsal records beside its trace.

use std::fmt;

use serde_json::Value;
use tfconform_format::object::Location;

#[derive(Debug, Default)]
pub struct Upgrade {
    /// One for each step of the trace.
    pub phases: Vec<Phase>,
    /// The configuration's objects after each apply that succeeded.
    pub objects: Vec<(Phase, Vec<LiveObject>)>,
}

/// In the order in which they run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Phase {
    OldApply,
    OldPlan,
    /// This and the next run only if the old plan is not empty.
    OldApplyAgain,
    OldPlanAgain,
    NewApply,
    NewPlan,
    /// The old programs plan on the state that the new ones wrote.
    WayBack,
}

#[derive(Debug)]
pub struct LiveObject {
    pub location: Location,
    /// The address of its resource.
    pub owner: Option<String>,
    pub object: Value,
}

impl Upgrade {
    pub fn objects_after(&self, phase: Phase) -> Option<&[LiveObject]> {
        self.objects.iter().find(|(after, _)| *after == phase).map(|(_, objects)| objects.as_slice())
    }
}

impl Phase {
    pub fn is_new(self) -> bool {
        matches!(self, Self::NewApply | Self::NewPlan)
    }

    pub fn applies(self) -> bool {
        matches!(self, Self::OldApply | Self::OldApplyAgain | Self::NewApply)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OldApply => "apply with the old release",
            Self::OldPlan => "plan with the old release",
            Self::OldApplyAgain => "apply again with the old release",
            Self::OldPlanAgain => "plan again with the old release",
            Self::NewApply => "apply with the new release",
            Self::NewPlan => "plan with the new release",
            Self::WayBack => "plan with the old release on the new state",
        })
    }
}
