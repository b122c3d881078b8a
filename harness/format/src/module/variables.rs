//! The values of a root module's variables. The copy has each file of them under a name that the engine loads by
//! itself, and that sorts as the engine ranks the originals.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
};

use serde_json::{Map, Value};
use tfconform_base::{
    error::{Error, Result},
    json,
};

use super::{
    Alteration, AlterationKind, Input, MadeUp, Request,
    folder::{self, Definition, Folder},
    made_up, marks,
    stand_ins::{PLACEHOLDER, is_unfilled},
    syntax::{self, Edits, File},
    usage::Usage,
};

#[derive(Default)]
pub struct Variables {
    /// Each file's name in the copy, its text, and the user's file that it comes from.
    pub files: Vec<(String, String, Option<PathBuf>)>,
    pub missing: Vec<Input>,
    pub made_up: Vec<MadeUp>,
    /// By name.
    pub given: BTreeMap<String, Value>,
    pub alterations: Vec<Alteration>,
    /// The values of the variables that are marked sensitive.
    pub sensitive: Vec<Value>,
    /// Every string among the values, any of which may be a path.
    pub strings: Vec<String>,
}

/// `secret` has the names of the variables whose values must not be shown.
pub fn read(request: &Request<'_>, root: &Folder, usage: &Usage<'_>, secret: &HashSet<&str>) -> Result<Variables> {
    let is_wanted =
        |name: &str| root.has(&format!("var.{name}")) && !usage.dropped.contains(&("", format!("var.{name}")));
    let (mut variables, mut given) = (Variables::default(), BTreeMap::new());
    let mut take = |name: &str, value: &Value| {
        given.insert(name.to_owned(), value.clone());
        variables.sensitive.extend(secret.contains(name).then(|| value.clone()));
        variables.strings.extend(json::descendants(value).filter_map(Value::as_str).map(str::to_owned));
    };

    for (rank, path) in files(request)?.into_iter().enumerate() {
        let file = File::read_values(&path)?;
        let mut edits = Edits::new(&file);
        for entry in &file.entries {
            if entry.expression.is_none() {
                let place = file.place(entry.span.start);
                return Err(Error::Usage(format!("{place}: a block can't stand here; write {} = ...", entry.name)));
            }
            take(&entry.name, &entry.value);
            if !is_wanted(&entry.name) {
                edits.remove(entry);
            }
        }
        let name = format!("tfconform-{rank:04}.auto.tfvars{}", if file.is_json { ".json" } else { "" });
        variables.files.push((name, edits.apply(), Some(path)));
    }

    let (mut direct, mut marked) = (Map::new(), Vec::new());
    for (name, value) in request.inputs.variables.iter().filter(|(_, value)| !is_unfilled(value)) {
        marked.extend(marks::secrets(value).cloned());
        let value = typed(root, name, &marks::removed(value))?;
        take(name, &value);
        direct.extend(is_wanted(name).then(|| (name.clone(), value)));
    }
    variables.sensitive.extend(marked);

    for name in root.named("var.").filter(|name| !given.contains_key(*name)) {
        let address = format!("var.{name}");
        let place = root.place_of(&address);
        match (root.argument(&address, "default"), is_wanted(name)) {
            (Some(default), _) => {
                variables.sensitive.extend(secret.contains(name).then(|| default.entry.value.clone()))
            }
            (None, true) if request.rehearses() => {
                let checks = root
                    .definitions(&address)
                    .flat_map(Definition::children)
                    .filter(|it| it.entry.name == "validation");
                let choice = checks
                    .filter_map(|check| made_up::first_choice(check.entry.child("condition")?.value.as_str()?))
                    .next();
                let node = ("", address.clone());
                let value = made_up::value(&address, &usage.turns(&node));
                let value = choice.filter(|_| value.is_string()).unwrap_or(value);
                direct.insert(name.to_owned(), value.clone());
                let decides_instances = usage.decides_instances.contains(&node);
                variables.made_up.push(MadeUp { address, place, value, decides_instances });
            }
            (None, true) => {
                variables.missing.push(Input { address, place, form: PLACEHOLDER.into(), is_certain: true })
            }
            (None, false) => variables.alterations.push(Alteration {
                kind: AlterationKind::Variable,
                subject: address,
                place: Some(place),
            }),
        }
    }
    variables.files.push(("tfconform-last.auto.tfvars.json".into(), format!("{:#}\n", Value::from(direct)), None));
    Ok(Variables { given, ..variables })
}

/// The weakest first.
fn files(request: &Request<'_>) -> Result<Vec<PathBuf>> {
    let names = folder::names(&request.inputs.folder)?;
    let fixed = names.iter().filter(|name| ["terraform.tfvars", "terraform.tfvars.json"].contains(&name.as_str()));
    let automatic = names.iter().filter(|name| name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json"));
    let own = fixed.chain(automatic).map(|name| request.inputs.folder.join(name));
    Ok(own.chain(request.inputs.var_files.iter().cloned()).collect())
}

/// As `-var` does, reads text as HCL where the variable's type is not a primitive one.
fn typed(root: &Folder, name: &str, value: &Value) -> Result<Value> {
    let address = format!("var.{name}");
    let kind = root.argument(&address, "type").and_then(|kind| kind.entry.value.as_str());
    match (value.as_str(), kind) {
        (Some(text), Some(kind)) if !["string", "number", "bool"].contains(&kind) => {
            syntax::literal(text).or((kind == "any").then(|| value.clone())).ok_or_else(|| {
                Error::Usage(format!(
                    "{}: the value given for {address} must be HCL of its type, such as [\"a\"] or {{a = 1}}",
                    root.place_of(&address)
                ))
            })
        }
        _ => Ok(value.clone()),
    }
}
