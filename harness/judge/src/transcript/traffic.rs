//! What a provider sent to the API server, as a transcript shows it.

use std::collections::{BTreeMap, BTreeSet};

use tfconform_format::object::Refusal;

use crate::trace::{Exchange, Verb};

/// Resources are applied side by side, so objects are sorted. One object's requests keep their order, and a request
/// that is repeated with the same result shows once.
pub fn blocks(exchanges: &[Exchange]) -> Vec<String> {
    let mut by_object: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for (index, exchange) in exchanges.iter().enumerate() {
        if lost_a_race(exchange, &exchanges[index..]) {
            continue;
        }
        let (blocks, block) = (by_object.entry(exchange.location.to_string()).or_default(), block(exchange));
        if !blocks.contains(&block) {
            blocks.push(block);
        }
    }
    by_object.into_values().flatten().collect()
}

/// A write that met a controller's, and went through when it was tried again. That happens only by chance.
fn lost_a_race(write: &Exchange, later: &[Exchange]) -> bool {
    let is_retry = |other: &Exchange| other.wrote() && other.verb == write.verb && other.location == write.location;
    let is_stale = |refusal: &Refusal| refusal.code == 409 && refusal.causes.is_empty() && refusal.reason == "Conflict";
    !write.injected && write.refusal.as_ref().is_some_and(is_stale) && later.iter().any(is_retry)
}

fn block(exchange: &Exchange) -> String {
    let verb = format!("{:?}", exchange.verb).to_lowercase();
    // A manager that comes from the user agent holds the binary's name, and with it the release.
    let manager = exchange.manager.split("_v").next().unwrap_or_default();
    let marks = [
        (!matches!(exchange.verb, Verb::Read | Verb::Delete), format!(" as {manager}")),
        (exchange.force, ", forced".into()),
        (exchange.dry_run, ", dry run".into()),
    ];
    let marks: String = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
    let outcome = match (&exchange.refusal, exchange.injected) {
        (None, false) => String::new(),
        (None, true) => "\ninjected: it went through, and the connection was dropped".into(),
        (Some(refusal), true) => format!("\ninjected: {} {}", refusal.code, refusal.reason),
        (Some(refusal), false) if refusal.causes.is_empty() => format!("\nrefused: {refusal}"),
        (Some(refusal), false) => {
            let causes: BTreeSet<String> = refusal.causes.iter().map(|cause| format!("\n- {cause}")).collect();
            format!("\nrefused: {} {}{}", refusal.code, refusal.reason, String::from_iter(causes))
        }
    };
    format!("sent: {verb} {}{marks}{outcome}", exchange.location)
}
