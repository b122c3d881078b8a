//! A resource type with a valid configuration, and the configurations that set one more attribute in it.

use serde_json::{Value, json};
use tfconform_base::json;
use tfconform_format::object::kind_in;

use super::{
    configuration::{self, block_mut, braced, merge, of_items},
    schema::{Form, Node, child_of},
};
use crate::explore::{
    case::{Case, Lifecycle, MutationKind},
    seeds::{self, AttributeSeed, DATA, NAME, Seeds, TypeSeed},
};

pub struct Prototype<'a> {
    /// Its position among those that are explored.
    pub index: usize,
    pub resource_type: &'a str,
    pub kind: String,
    pub schema: &'a Node,
    seeds: &'a Seeds,
    pub seed: TypeSeed,
    /// What each case starts from.
    pub base: Value,
    /// The resource that makes the object which this one writes to, or reads.
    pub host: Option<Box<Self>>,
    /// The data source that has its name.
    pub reader: Option<Box<Self>>,
    /// Where the user wrote it, if it does not come from the seeds.
    pub origin: Option<String>,
}

impl<'a> Prototype<'a> {
    pub fn new(resource_type: &'a str, schema: &'a Node, seeds: &'a Seeds) -> Self {
        let (kind, mut base) = (kind_in(resource_type), json!({}));
        merge(schema, &mut base, &seeds.common);
        let seed = seeds.of_type(resource_type).map(|(_, seed)| seed.clone()).unwrap_or_default();
        merge(schema, &mut base, &seed.config);
        let (index, host, reader, origin) = Default::default();
        let mut prototype =
            Self { index, resource_type, kind, schema, seeds, seed, base: Value::Null, host, reader, origin };
        prototype.complete(schema, &[], &mut base);
        prototype.base = base;
        prototype
    }

    /// Starts from the user's configuration, but for what the seeds fix: its name, its namespace and the waits.
    /// Sensitive values are replaced, since a finding would hold them.
    pub fn starting_from(mut self, written: &Value, origin: String) -> Self {
        let mut base = json!({});
        merge(self.schema, &mut base, written);
        self.make_safe(self.schema, &[], &mut base);
        self.restore_fixed(&[], &self.seeds.common, &mut base);
        self.complete(self.schema, &[], &mut base);
        (self.base, self.origin) = (base, Some(origin));
        self
    }

    fn make_safe(&self, node: &Node, names: &[String], block: &mut Value) {
        let Some(block) = block.as_object_mut() else { return };
        block.retain(|name, value| {
            let place = child_of(names, name);
            if self.seed_of(&place).is_some_and(|seed| seed.only && !seed.values.contains(value)) {
                let Some(seeded) = configuration::get(&self.base, &place) else { return false };
                value.clone_from(seeded);
                return true;
            }
            self.skip_reason(&place).is_none()
        });
        for (name, value) in block {
            let Some(child) = node.children.get(name) else { continue };
            if child.sensitive {
                seeds::disguise(value);
            } else if child.is_group() {
                items_mut(value).iter_mut().for_each(|item| self.make_safe(child, &child_of(names, name), item));
            }
        }
    }

    /// Takes the seeded value of each attribute that `common` names or that is skipped at the top.
    fn restore_fixed(&self, names: &[String], common: &Value, base: &mut Value) {
        let skipped = self.schema.children.keys().filter(|_| names.is_empty());
        let skipped = skipped.filter(|name| self.skip_reason(&child_of(&[], name)).is_some());
        for name in common.as_object().into_iter().flat_map(|map| map.keys()).chain(skipped) {
            let place = child_of(names, name);
            match configuration::get(&self.base, &place) {
                Some(_) if common[name].is_object() && configuration::get(base, &place).is_some() => {
                    self.restore_fixed(&place, &common[name], base);
                }
                seeded => *base = configuration::with(base, &place, seeded.cloned()),
            }
        }
    }

    /// The same type with the configuration of its seeds.
    pub fn as_seeded(&self) -> Self {
        Self::new(self.resource_type, self.schema, self.seeds)
    }

    /// The creation that all its cases start from.
    pub fn plainest(&self) -> Case {
        Case { change: MutationKind::Set, ..Case::create(self.index, &self.base) }
    }

    /// The cases in which it waits for its object. They try the first attribute of the seed's `waits`.
    pub fn waiting(&self) -> Vec<Case> {
        let Some(waits) = self.seed.waits.as_ref().filter(|_| self.origin.is_none()) else { return Vec::new() };
        let at = Vec::from_iter(waits.as_object().into_iter().flat_map(|map| map.keys().take(1).cloned()));
        let mut patient = self.base.clone();
        merge(self.schema, &mut patient, waits);
        let (mut hasty, late) =
            (patient.clone(), Case { path: Lifecycle::Late, at, ..Case::create(self.index, &patient) });
        merge(self.schema, &mut hasty, &self.seeds.short_wait);
        let stuck = (hasty != patient).then(|| late.on(Lifecycle::Stuck, &hasty, &patient));
        self.schema.at(&late.at).into_iter().flat_map(|_| [Some(late.clone()), stuck.clone()]).flatten().collect()
    }

    pub fn is_data(&self) -> bool {
        self.resource_type.starts_with(DATA)
    }

    /// Makes a data source ask for the object of a resource with this configuration.
    pub fn aimed_at(mut self, configuration: &Value) -> Self {
        let naming = self.naming(configuration);
        merge(self.schema, &mut self.base, &naming);
        self
    }

    /// The part of a configuration that all types have in common, which names its object.
    pub fn naming(&self, configuration: &Value) -> Value {
        configuration::picked(configuration, &self.seeds.common)
    }

    /// Whether a change of this attribute is meant to show in the object.
    pub fn is_sent(&self, names: &[String]) -> bool {
        let is_local = self.seeds.of_attribute(&self.kind, names).any(|(_, seed)| seed.local);
        !is_local && !(1..=names.len()).filter_map(|depth| self.schema.at(&names[..depth])).any(|node| node.write_only)
    }

    pub fn address(&self, name: &str) -> String {
        format!("{}.{name}", self.resource_type)
    }

    /// For the attribute and for each block around it, the seed with the longest key decides.
    pub fn skip_reason(&self, names: &[String]) -> Option<&'a str> {
        let seed = |depth| self.seeds.of_attribute(&self.kind, &names[..depth]).next();
        let on_the_way = (1..=names.len()).filter_map(seed);
        on_the_way.filter_map(|(_, seed)| seed.skip.as_deref()).next()
    }

    /// The seed that has the longest key.
    pub fn seed_of(&self, names: &[String]) -> Option<&'a AttributeSeed> {
        self.seeds.of_attribute(&self.kind, names).next().map(|(_, seed)| seed)
    }

    /// The objects that someone else must have made for a case of this attribute.
    pub fn needs(&self, names: &[String]) -> impl Iterator<Item = &Value> {
        let of_attribute = self.seed_of(names).and_then(|seed| seed.needs.as_ref());
        self.seed.needs.iter().chain(of_attribute).flat_map(configuration::items)
    }

    pub fn is_always_set(&self, names: &[String]) -> bool {
        self.seed_of(names).is_some_and(|seed| seed.always_set || seed.only)
            && configuration::get(&self.base, names).is_some()
    }

    /// The values that the seeds give an attribute, if they fit its type.
    pub fn seeded_values(&self, node: &Node, names: &[String]) -> Option<&'a Vec<Value>> {
        let fits = |value: &Value| match &node.form {
            Form::Plain(Value::String(_)) => !value.is_object() && !value.is_array(),
            Form::Plain(value_type) => value.is_object() == (value_type[0] == "map" || value_type[0] == "object"),
            Form::Block | Form::Nested => value.is_object(),
        };
        let mut written = self.seeds.of_attribute(&self.kind, names).map(|(_, seed)| &seed.values);
        written.find(|values| values.first().is_some_and(fits))
    }

    /// Values to try for an attribute, the likeliest first. For a block, each is one item.
    pub fn values(&self, node: &Node, names: &[String]) -> Vec<Value> {
        let written = self.seeded_values(node, names);
        let Form::Plain(value_type) = &node.form else {
            let item = |(choice, patch): (usize, &Value)| {
                let mut item = json!({});
                merge(node, &mut item, patch);
                self.complete_with(node, names, &mut item, choice);
                item
            };
            return written.unwrap_or(&vec![json!({}); 2]).iter().enumerate().map(item).collect();
        };
        written.cloned().unwrap_or_else(|| guesses(value_type))
    }

    /// Gives each required attribute and block that is missing its first value.
    fn complete(&self, node: &Node, names: &[String], block: &mut Value) {
        self.complete_with(node, names, block, 0);
    }

    fn complete_with(&self, node: &Node, names: &[String], block: &mut Value, choice: usize) {
        for (name, child) in node.settable_children() {
            if let Some(value) = block.get_mut(name).filter(|_| child.is_group()) {
                let place = child_of(names, name);
                items_mut(value).iter_mut().for_each(|item| self.complete_with(child, &place, item, choice));
            } else if child.required && block.get(name).is_none() {
                let values = self.values(child, &child_of(names, name));
                let Some(value) = values.get(choice).or(values.first()).cloned() else { continue };
                block[name] = if child.is_group() { of_items(child, vec![value]) } else { value };
            }
        }
    }

    /// The base, with each block of `names` and all that those need.
    pub fn reaching(&self, names: &[String]) -> Value {
        self.reaching_from(&self.base, names)
    }

    fn reaching_from(&self, start: &Value, names: &[String]) -> Value {
        let Some((_, outer)) = names.split_last() else { return start.clone() };
        let around = self.reaching_from(start, outer);
        let node = self.schema.at(names).expect("a block of the schema");
        match configuration::get(&around, names) {
            Some(_) => around,
            None => {
                self.put(around, names, of_items(node, Vec::from_iter(self.values(node, names).into_iter().take(1))))
            }
        }
    }

    /// The base, with this value at `names` and all that it needs.
    pub fn setting(&self, names: &[String], value: Value) -> Value {
        self.adding(&self.base, names, value)
    }

    /// The same for another configuration than the base.
    pub fn adding(&self, start: &Value, names: &[String], value: Value) -> Value {
        self.put(self.reaching_from(start, &names[..names.len() - 1]), names, value)
    }

    fn put(&self, mut around: Value, names: &[String], value: Value) -> Value {
        let (name, outer) = names.split_last().expect("a path has a name");
        for other in self.seeds.alternatives_to(name).map(|other| child_of(outer, other)) {
            around = configuration::with(&around, &other, None);
        }
        if let Some((depth, seed)) = self.seeds.of_attribute(&self.kind, names).find(|(_, seed)| seed.with.is_object())
            && let (Some(node), Some(block)) =
                (self.schema.at(&names[..depth]), block_mut(&mut around, &names[..depth]))
        {
            merge(node, block, &seed.with);
        }
        let mut whole = configuration::with(&around, names, Some(value));
        self.complete(self.schema, &[], &mut whole);
        whole
    }

    /// Its block, and those that this path needs beside it. `name` is their label, and the name of their object.
    pub fn hcl(&self, configuration: &Value, name: &str, path: Lifecycle) -> String {
        // To create a data source is to make the object that it reads.
        if let Some(host) = self.host.as_deref().filter(|_| self.is_data() && path == Lifecycle::Create) {
            return host.hcl(&host.base, name, path);
        }
        // The condition is false, but no plan can know that.
        let (gate, prefix) = match path {
            Lifecycle::Unknown => (
                braced(&format!("resource \"terraform_data\" \"{name}\""), ""),
                format!("terraform_data.{name}.id == \"\" ? null : "),
            ),
            _ => Default::default(),
        };
        let block = |prototype: &Self, configuration: &Value, more: &str| {
            let header = match prototype.resource_type.strip_prefix(DATA) {
                Some(source) => format!("data \"{source}\" \"{name}\""),
                None => format!("resource \"{}\" \"{name}\"", prototype.resource_type),
            };
            let body = configuration::body(prototype.schema, &named(configuration, name), &prototype.base, &prefix);
            braced(&header, &(body + more))
        };
        let after = |first: &Self| format!("depends_on = [{}]\n", first.address(name));
        let own = match self.host.as_deref().filter(|_| path != Lifecycle::ReadAbsent) {
            Some(host) => {
                block(host, &host.base, &braced("lifecycle", "ignore_changes = all"))
                    + &block(self, configuration, &after(host))
            }
            None => block(self, configuration, ""),
        };
        let reader = self.reader.as_deref().filter(|_| matches!(path, Lifecycle::Read | Lifecycle::Late));
        gate + &own + &reader.map(|reader| block(reader, &reader.base, &after(self))).unwrap_or_default()
    }
}

pub fn named(value: &Value, name: &str) -> Value {
    json::map_strings(value, &|text| text.replace(NAME, name))
}

fn items_mut(value: &mut Value) -> &mut [Value] {
    match value {
        Value::Array(list) => list,
        item => std::slice::from_mut(item),
    }
}

/// Values of a type, the likeliest first. Many providers hold a number or a quantity in a string.
fn guesses(value_type: &Value) -> Vec<Value> {
    let inner = || guesses(&value_type[1]).into_iter();
    match value_type.as_str().or(value_type[0].as_str()).unwrap_or_default() {
        "bool" => vec![json!(true), json!(false)],
        "number" => vec![json!(2), json!(3)],
        "list" | "set" => inner().map(|item| json!([item])).collect(),
        "map" => inner().zip(["alpha", "beta"].into_iter().cycle()).map(|(item, key)| json!({key: item})).collect(),
        "object" => {
            let fields = || value_type[1].as_object().into_iter().flatten();
            let nth = |choice| fields().map(|(name, field)| (name, guesses(field).into_iter().nth(choice))).collect();
            vec![nth(0), nth(1)]
        }
        _ => ["alpha", "beta", "2", "3"].map(Value::from).into(),
    }
}

/// The value that Go cannot tell from none.
pub fn zero(value_type: &Value) -> Option<Value> {
    match value_type.as_str().or(value_type[0].as_str())? {
        "bool" => Some(json!(false)),
        "number" => Some(json!(0)),
        "string" => Some(json!("")),
        "list" | "set" => Some(json!([])),
        "map" => Some(json!({})),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::{super::schema::resource_types, *};

    #[rstest]
    #[case::unsafe_values(json!({"address": "192.0.2.9", "size": "9Gi"}), json!({"size": "1Gi"}))]
    #[case::safe_values(json!({"address": "None", "size": "1Gi"}), json!({"address": "None", "size": "1Gi"}))]
    fn a_users_value_gives_way_where_only_the_seeds_are_safe(#[case] written: Value, #[case] expected: Value) {
        let text = json!({"type": "string", "optional": true});
        let schemas = json!({"lab_disk": {"block": {"attributes": {"address": text, "size": text}}}});
        let shapes = json!({"provider_schemas": {"lab": {"resource_schemas": schemas}}});
        let types = resource_types(&serde_json::from_value(shapes).unwrap());
        let seeds = json!({
            "common": {},
            "types": {"lab_disk": {"config": {"size": "1Gi"}}},
            "attributes": {"address": {"values": ["None"], "only": true}, "size": {"values": ["1Gi"], "only": true}},
        });
        let seeds = serde_json::from_value(seeds).unwrap();
        let prototype =
            Prototype::new("lab_disk", &types["lab_disk"], &seeds).starting_from(&written, "main.tf".into());
        assert_eq!(prototype.base, expected);
    }
}
