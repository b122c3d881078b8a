//! The values of a root module's variables. The copy has each file of them under a name that the engine loads by
//! itself, and that sorts as the engine ranks the originals.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
};

use indexmap::IndexMap;
use serde_json::{Map, Value};
use tfconform_base::{Error, Result, json};

use super::{
    Alteration, AlterationKind, Input, MadeUp, Request,
    draft::Draft,
    folder::{self, Definition, Folder},
    graph::{Node, Use},
    made_up::{self, Turn},
    marks,
    stand_ins::{PLACEHOLDER, is_unfilled},
    syntax::{self, Edits, Entry, File, Step},
    usage::Usage,
};

#[derive(Default)]
pub struct Variables {
    /// Each file's name in the copy, its text, and the user's file that it comes from.
    pub files: Vec<(String, String, Option<PathBuf>)>,
    pub missing: Vec<Input>,
    pub made_up: Vec<MadeUp>,
    pub second_guesses: Vec<MadeUp>,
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
        let node = ("", address.clone());
        let decides_instances = usage.decides_instances.contains(&node);
        let guess = |value| MadeUp { address: address.clone(), place: place.clone(), value, decides_instances };
        let default = root.argument(&address, "default");
        match (
            default.filter(|it| !(request.rehearses() && is_unusable(it.entry, &node, root, usage))),
            is_wanted(name),
        ) {
            (Some(Definition { entry: Entry { value, .. }, .. }), is_wanted) => {
                variables.sensitive.extend(secret.contains(name).then(|| value.clone()));
                if request.rehearses() && is_wanted && (value.is_null() || *value == "") {
                    let value = made_up::value(&address, &usage.turns(&node));
                    variables.second_guesses.extend(value.is_string().then(|| guess(value)));
                }
            }
            (None, true) if request.rehearses() => {
                let choice = usage
                    .validations(node.clone())
                    .find_map(|(_, check)| made_up::first_choice(check.entry.child("condition")?.value.as_str()?));
                let value = made_up::value(&address, &usage.turns(&node));
                let value = choice.filter(|_| value.is_string()).unwrap_or(value);
                direct.insert(name.to_owned(), value.clone());
                variables.second_guesses.extend((value == true && decides_instances).then(|| guess(false.into())));
                variables.made_up.push(guess(value));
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

/// Whether a default can only fail, so that the folder's owners must give a value: a path on their own machine, or a
/// null that is taken apart.
fn is_unusable<'a>(default: &Entry, node: &Node<'a>, root: &Folder, usage: &Usage<'a>) -> bool {
    let is_path = |path: &str| !path.is_empty() && !root.path.join(path).exists();
    let fails = |used: &Use<'_>| match (&default.value, &made_up::turns(used.file, used.reference, used.taken).0[..]) {
        (Value::String(path), [Turn::Read]) => is_path(path),
        (Value::Null, [Turn::Item | Turn::Field(_) | Turn::Read, ..]) => !usage.decides_instances.contains(node),
        _ => false,
    };
    default.is_literal
        && usage.uses(node).any(fails)
        && !usage.uses(node).any(|used| made_up::is_guarded(used.file, used.reference))
}

/// Keeps the folder from refusing a made-up variable. A validation is about the real value, and a map has any key.
pub fn let_pass<'a>(drafts: &mut IndexMap<&'a str, Draft<'a>>, usage: &Usage<'a>, input: &MadeUp) {
    let node = ("", input.address.clone());
    usage.validations(node.clone()).for_each(|(path, check)| drafts[path].remove(check));
    let holders = usage.holders(node).into_iter().filter(|_| input.value.get(made_up::ANY_KEY).is_some());
    for holder in holders {
        for Use { file, reference, taken, .. } in usage.uses(&holder) {
            let Some([(_, start), (Step::Index, end), ..]) = reference.steps.get(taken - 1..) else { continue };
            let (map, index) = (&file.text[reference.start..*start], &file.text[*start..*end]);
            let mut all = drafts.values_mut().flat_map(|draft| &mut draft.edits);
            if let Some(edits) = all.find(|it| std::ptr::eq(it.file, *file) && index.ends_with(']') && index != "[*]") {
                edits.rename(reference.start..reference.start, "try(");
                edits.rename(end - 1..*end, &format!("], values({map})[0])"));
            }
        }
    }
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
