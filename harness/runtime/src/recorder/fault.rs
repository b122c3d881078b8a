//! Faults that the recorder injects when a scenario asks for them.

use tfconform_format::{
    object::Location,
    program::{Fault, FaultEffect},
    scenario::Requests,
};

use super::{Exchange, Verb};

/// Which object's requests a fault is for.
#[derive(Debug, Clone)]
pub enum Aim {
    Any,
    Object(Location),
    /// The object does not exist yet, so only its name is known.
    Named(String),
}

#[derive(Debug, Clone)]
pub struct Injection {
    on: Requests,
    aim: Aim,
    left: u32,
    effect: FaultEffect,
    pub fired: bool,
}

impl Injection {
    pub fn new(fault: &Fault, aim: Aim) -> Self {
        Self { on: fault.on, aim, left: fault.times, effect: fault.effect, fired: false }
    }

    /// What this request is to suffer, if anything. The fault then counts it.
    pub(super) fn takes(&mut self, request: &Exchange) -> Option<FaultEffect> {
        let kind_fits = match self.on {
            Requests::Write => request.verb != Verb::Read,
            Requests::Create => matches!(request.verb, Verb::Create | Verb::Apply),
            Requests::Update => matches!(request.verb, Verb::Update | Verb::Patch | Verb::Apply),
            Requests::Delete => request.verb == Verb::Delete,
            // Providers list CRDs to learn about kinds, which is discovery by another name.
            Requests::Read => {
                request.verb == Verb::Read && !(matches!(self.aim, Aim::Any) && request.location.is_crd())
            }
        };
        let object_fits = match &self.aim {
            Aim::Any => true,
            Aim::Object(object) => object.same_object(&request.location),
            Aim::Named(name) => *name == request.location.name,
        };
        let takes = self.left > 0 && kind_fits && object_fits && !request.dry_run;
        self.left -= u32::from(takes);
        self.fired |= takes;
        takes.then_some(self.effect)
    }
}
