//! `sends`, `reads` and `extras`: an object has what its configuration sets, and the state has what the object has.

use serde_json::Value;
use tfconform_format::{hcl::Address, scenario::Check};

use crate::{
    judge::{Fault, Finding, names::same, twin::carries, values::stale_outputs},
    trace::{Claim, Discrepancy, Exchange, Opinion, StepTrace},
};

pub fn findings(_: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let of_fields = step.discrepancies.iter().filter_map(|found| fault(found, step));
    of_fields.chain(stale_outputs(step)).map(Finding::Fault).collect()
}

fn fault(found: &Discrepancy, step: &StepTrace) -> Option<Fault> {
    let Discrepancy { claim, address, attribute, given, location, field, actual, server } = found;
    let shown = |value: &Option<Value>| value.as_ref().map_or("absent".to_owned(), Value::to_string);
    let has = match field.0.is_empty() {
        true => format!("{location} does not exist"),
        false => format!("{field} of {location} is {}", shown(actual)),
    };
    let unasked = |rest: &str| format!("{has}, which the configuration does not set; {rest}");
    let (check, text) = match (claim, server) {
        (_, Opinion::Wanted) | (Claim::Set | Claim::Unset { .. }, Opinion::Refused) => return None,
        (_, Opinion::Makes(value)) if value == actual => return None,
        (Claim::Set, _) if field.0.is_empty() => (Check::Sends, format!("{attribute} declares an object, but {has}")),
        (Claim::Set, _) if was_sent(found, step) => return None,
        (Claim::Set, _) => (Check::Sends, format!("{attribute} sets {}, but {has}", shown(given))),
        (Claim::Read, _) => (Check::Reads, format!("{attribute} is {} in the state, but {has}", shown(given))),
        (Claim::Unset { .. }, Opinion::Makes(Some(default))) => {
            (Check::Sends, unasked(&format!("the server's default is {default}")))
        }
        (Claim::Unset { is_meaningful }, _) => {
            (if *is_meaningful { Check::Sends } else { Check::Extras }, unasked("the server would not set that"))
        }
    };
    // These two are the same in every scenario that has the fault.
    let kind = Address::parse(address).and_then(|it| it.resource_type()).unwrap_or_default();
    let general = [(kind, attribute), (&location.plural, field)]
        .map(|(start, path)| format!("{start}.{}", path.keys().join(".")));
    let fault = Fault::of_resource(check, address, format!("{address}: {text}"));
    let fault = Fault { field: Some((location.clone(), field.clone(), actual.clone())), ..fault };
    Some(fault.with([attribute, field]).with([location]).with(general))
}

/// The server or a webhook may drop a value, or change it.
fn was_sent(found: &Discrepancy, step: &StepTrace) -> bool {
    let Some(given) = &found.given else { return false };
    let has = |write: &Exchange| match write.decoded.as_ref().unwrap_or(&write.body) {
        whole @ Value::Object(_) => whole.pointer(&found.field.pointer()).is_some_and(|sent| same(given, sent)),
        operations => carries(operations, &found.field, given),
    };
    step.exchanges().filter(|write| write.wrote() && write.location.same_object(&found.location)).any(has)
}
