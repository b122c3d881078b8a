//! From a step's OBJECT to its place in the cluster.

use tfconform_base::{Error, Result};
use tfconform_format::{
    object::Location,
    program::{Configuration, Target},
};

use crate::execute::{context::Context, inventory::Inventory};

pub async fn locate(
    context: &Context<'_>,
    inventory: &Inventory,
    configuration: &Configuration,
    target: &Target,
) -> Result<Location> {
    let address = match target {
        Target::Object { object, .. } => return context.locate(&context.rendering().reference(object)).await,
        Target::MadeBy(address) => context.rendering().address(address),
    };
    let mut found: Vec<Location> = inventory.made_by(&address).into_iter().cloned().collect();
    if let Some(name) = written_name(context, configuration, &address).filter(|_| found.is_empty()) {
        // Under `meanwhile`, the object is not in the state yet.
        let log = context.recorder.log().borrow();
        found
            .extend(log.created.iter().map(|(location, _)| location).filter(|location| location.name == name).cloned());
    }
    let advice = "name the object as {apiVersion, kind, name}";
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::Usage(format!("{address} has made no object so far; check the address, or {advice}"))),
        several => {
            let names = Vec::from_iter(several.iter().map(ToString::to_string)).join(", ");
            Err(Error::Usage(format!("{address} has made several objects ({names}); {advice}")))
        }
    }
}

/// The name that the configuration gives outright to a resource's object.
pub fn written_name(context: &Context<'_>, configuration: &Configuration, address: &str) -> Option<String> {
    let (written, _) = configuration.sources().find_map(|source| source.outline.object_name(address))?;
    Some(context.rendering().text(written))
}
