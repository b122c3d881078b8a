//! The lines of a reproduction's script, and the files beside it.

use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::Error;
use tfconform_format::{provider::Rendering, scenario::Crd, yaml};
use tfconform_runtime::process::quote;

pub const SCRIPT: &str = "reproduce.sh";
/// Stands for the namespace in the files. It is a valid name, so they can also be used by hand as they are.
pub const NAMESPACE: &str = "tfconform-reproduction";

pub struct Script<'a> {
    pub rendering: Rendering<'a>,
    pub files: IndexMap<String, String>,
    pub lines: Vec<String>,
}

impl Script<'_> {
    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Writes an object to a file, and gives that file's name as a word of the script.
    pub fn object_file(&mut self, name: &str, object: &Value) -> String {
        let path = format!("objects/{name}.yaml");
        self.files.insert(path.clone(), yaml::write(&self.rendering.object(object)));
        quote(path)
    }

    pub fn install(&mut self, crds: &[Crd]) {
        for crd in crds {
            let path = format!("crds/{}-{}.yaml", crd.name.replace('/', "-"), &crd.digest[..6]);
            self.files.insert(path.clone(), yaml::write(&crd.object));
            self.say(format!("install_crd {} {}", quote(&crd.name), quote(path)));
        }
    }
}

/// One word of the script, with the namespace of the script's run in it.
pub fn word(text: &str) -> String {
    spliced(text, NAMESPACE, "namespace")
}

/// One word of the script, with a variable in the place of each `mark`.
pub fn spliced(text: &str, mark: &str, variable: &str) -> String {
    let pieces = text.split(mark).map(|piece| if piece.is_empty() { String::new() } else { quote(piece) });
    if text.is_empty() { quote(text) } else { Vec::from_iter(pieces).join(&format!("\"${variable}\"")) }
}

/// Why a script cannot do a step.
pub fn cannot(why: impl Into<String>) -> Error {
    Error::Usage(why.into())
}
