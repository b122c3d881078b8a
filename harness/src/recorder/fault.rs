//! Faults that the recorder injects when a scenario asks for them.

use std::time::Duration;

use super::{Exchange, Verb};
use crate::{
    object::Location,
    scenario::{Fault, Requests},
};

#[derive(Debug, Clone)]
pub struct Injection {
    on: Requests,
    object: Option<Location>,
    left: u32,
    pub fired: bool,
    /// `None` drops the connection after the request has gone through.
    pub(super) status: Option<u16>,
    pub(super) retry_after: Option<Duration>,
}

impl Injection {
    pub fn new(fault: &Fault, object: Option<Location>) -> Self {
        let Fault { on, status, retry_after, times, .. } = *fault;
        Self { on, object, left: times.map_or(1, u32::from), fired: false, status, retry_after }
    }

    /// Whether this request is to suffer the fault, which then counts it.
    pub(super) fn takes(&mut self, request: &Exchange) -> bool {
        let kind_fits = match self.on {
            Requests::Write => request.verb != Verb::Read,
            Requests::Create => matches!(request.verb, Verb::Create | Verb::Apply),
            Requests::Update => matches!(request.verb, Verb::Update | Verb::Patch | Verb::Apply),
            Requests::Delete => request.verb == Verb::Delete,
            // Providers list CRDs to learn about kinds, which is discovery by another name.
            Requests::Read => request.verb == Verb::Read && (self.object.is_some() || !request.location.is_crd()),
        };
        // A create names its object only in its body.
        let is_about = |object: &Location| {
            object.same_object(&request.location)
                || (request.verb == Verb::Create && object.same_collection(&request.location))
        };
        let takes = self.left > 0 && kind_fits && !request.dry_run && self.object.as_ref().is_none_or(is_about);
        self.left -= u32::from(takes);
        self.fired |= takes;
        takes
    }
}
