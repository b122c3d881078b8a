//! The JSON Schema of a scenario file, for editors.

use schemars::{Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Value, json};

use super::{Scenario, shorthand};

/// The schema of the types, widened by the short forms of steps.
pub fn json_schema() -> Value {
    // An editor would fill in such a default, where it should ask for a value.
    let without_null = |part: &mut Schema| {
        if part.get("default") == Some(&Value::Null) {
            part.remove("default");
        }
    };
    let generator = SchemaSettings::default().with_transform(RecursiveTransform(without_null)).into_generator();
    let mut schema = generator.into_root_schema_for::<Scenario>().to_value();
    let forms = schema["$defs"]["Step"]["oneOf"].as_array_mut().expect("a step is an enum");
    let bare = shorthand::BARE.map(|verb| (verb, "null"));
    for (verb, short) in shorthand::NAMED.map(|(verb, _)| (verb, "string")).into_iter().chain(bare) {
        for long in forms.iter_mut().filter_map(|form| form["properties"].get_mut(verb)) {
            *long = json!({"anyOf": [{"type": short}, long]});
        }
    }
    forms.push(json!({"enum": shorthand::BARE}));
    schema
}
