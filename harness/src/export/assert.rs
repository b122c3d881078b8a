//! `assert` as lines of the script: one kubectl look for each field.

use serde_json::Value;

use super::{
    script::{Export, NAMESPACE, word},
    steps::cannot,
};
use crate::{
    error::Result,
    json::{self, FieldPath, Segment},
    scenario::{Assert, namespace},
};

impl Export<'_> {
    pub fn assert(&mut self, assert: &Assert, file: &str) -> Result<()> {
        let filled = |pattern: &Option<serde_json::Map<_, _>>| {
            namespace::fill_value(&pattern.clone().unwrap_or_default().into(), NAMESPACE)
        };
        let Some(object) = &assert.object else {
            return if assert.state.is_some() {
                Err(cannot("a script cannot match the `state`"))
            } else {
                self.outputs(&filled(&assert.outputs))
            };
        };
        let contains = filled(&assert.contains);
        if json::descendants(&contains).any(Value::is_array) {
            return Err(cannot("kubectl cannot match a list in any order, as `contains` does; use `has`"));
        }
        let mut fields = Vec::new();
        [filled(&assert.has), contains].iter().for_each(|pattern| leaves(FieldPath::default(), pattern, &mut fields));
        fields.extend(assert.lacks.iter().map(|pointer| (FieldPath::of_pointer(&self.fill(pointer)), String::new())));

        let file = self.object_file(file, &self.stub(object));
        let look = assert.within.map_or("look".to_owned(), |limit| format!("look within {}", limit.as_secs().max(1)));
        self.say(format!("{look} {} {file}", if assert.absent { "absent" } else { "exists" }));
        for (path, value) in fields {
            self.say(format!("{look} field {file} {} {}", word(&json_path(&path)), word(&value)));
        }
        Ok(())
    }

    fn outputs(&mut self, wanted: &Value) -> Result<()> {
        for (name, value) in wanted.as_object().into_iter().flatten() {
            if json::descendants(value).any(Value::is_object) {
                return Err(cannot("a script cannot match an output that holds a map"));
            }
            // Go's JSON spells these three out.
            let json = value.to_string().replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
            self.say(format!(
                "[ \"$(\"$engine\" output -json {})\" = {} ] || fail {}",
                word(name),
                word(&json),
                word(&format!("the output {name} differs"))
            ));
        }
        Ok(())
    }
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
