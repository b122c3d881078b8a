//! Opens the record in which a provider stores a resource's settings.

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::read::GzDecoder;
use serde_json::Value;
use tfconform_format::provider::{Settings, fits};
use tfconform_judge::trace::Object;

/// The one among `objects` that is the record of the resource with this state, and what it holds.
pub fn open<'a>(
    rules: &Settings,
    state: &Value,
    mut objects: impl Iterator<Item = &'a Object>,
) -> Option<(&'a Object, Value)> {
    let pattern = rules.record(state);
    let object = objects.find(|object| fits(&pattern, &object.content))?;
    // A Secret adds a layer of base64 of its own.
    let encoded = BASE64_STANDARD.decode(object.content.pointer(&rules.packed)?.as_str()?).ok()?;
    let packed = BASE64_STANDARD.decode(encoded).ok()?;
    Some((object, serde_json::from_reader(std::io::BufReader::new(GzDecoder::new(&packed[..]))).ok()?))
}
