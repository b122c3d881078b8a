//! `assert` as lines of the script: one kubectl look for each field.

use serde_json::Value;
use tfconform_base::{
    Result,
    json::{self, FieldPath, Segment},
};
use tfconform_format::program::{Assertion, Configuration, Wanted};

use super::{
    script::{Script, cannot, word},
    target::stub,
};

pub fn assert(script: &mut Script, configuration: &Configuration, assertion: &Assertion, name: &str) -> Result<()> {
    let rendering = script.rendering;
    let (target, wanted, within) = match assertion {
        Assertion::Object { target, wanted, within } => (target, wanted, within),
        Assertion::State { .. } => return Err(cannot("a script cannot match the `state`")),
        Assertion::Outputs(wanted) => return outputs(script, &rendering.value(wanted)),
    };
    let file = script.object_file(name, &stub(configuration, target)?);
    let look = within.map_or("look".to_owned(), |limit| format!("look within {}", limit.as_secs().max(1)));
    let Wanted::Present { has, contains, lacks } = wanted else {
        script.say(format!("{look} absent {file}"));
        return Ok(());
    };
    if json::descendants(contains).any(Value::is_array) {
        return Err(cannot("kubectl cannot match a list in any order, as `contains` does; use `has`"));
    }
    let mut fields = Vec::new();
    [has, contains].iter().for_each(|pattern| leaves(FieldPath::default(), &rendering.value(pattern), &mut fields));
    fields.extend(lacks.iter().map(|pointer| (FieldPath::of_pointer(&rendering.text(pointer)), String::new())));
    script.say(format!("{look} exists {file}"));
    for (path, value) in fields {
        script.say(format!("{look} field {file} {} {}", word(&json_path(&path)), word(&value)));
    }
    Ok(())
}

fn outputs(script: &mut Script, wanted: &Value) -> Result<()> {
    for (name, value) in wanted.as_object().into_iter().flatten() {
        if json::descendants(value).any(Value::is_object) {
            return Err(cannot("a script cannot match an output that holds a map"));
        }
        // Go's JSON spells these three out.
        let json = value.to_string().replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
        let differs = format!("the output {name} differs");
        script.say(format!(
            "[ \"$(\"$engine\" output -json {})\" = {} ] || fail {}",
            word(name),
            word(&json),
            word(&differs)
        ));
    }
    Ok(())
}

/// Each scalar with the text that kubectl prints for it, and the place after each list's end with none.
fn leaves(path: FieldPath, pattern: &Value, found: &mut Vec<(FieldPath, String)>) {
    match pattern {
        Value::Object(map) => map.iter().for_each(|(key, value)| leaves(path.key(key), value, found)),
        Value::Array(list) => {
            list.iter().enumerate().for_each(|(index, item)| leaves(path.index(index), item, found));
            found.push((path.index(list.len()), String::new()));
        }
        Value::Null => found.push((path, String::new())),
        // The shell drops the line ends after a command's output.
        Value::String(text) => found.push((path, text.trim_end_matches('\n').to_owned())),
        other => found.push((path, other.to_string())),
    }
}

fn json_path(path: &FieldPath) -> String {
    let escaped = |c: char| if c.is_alphanumeric() || "-_/".contains(c) { c.to_string() } else { format!("\\{c}") };
    let segment = |segment: &Segment| match segment {
        Segment::Index(index) => format!("[{index}]"),
        Segment::Key(key) => format!(".{}", key.chars().map(escaped).collect::<String>()),
    };
    path.0.iter().map(segment).collect()
}
