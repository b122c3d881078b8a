//! Walks a resource's attributes and its object side by side.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tfconform_base::json::{self, FieldPath, items};
use tfconform_format::{object::Location, provider::ResourceRules};

use super::Schema;
use crate::{
    judge::names::{is_zero, last_name, same},
    trace::{Claim, Discrepancy},
};

/// A resource or a data source, and its object.
pub struct Holding<'a> {
    pub address: &'a str,
    pub rules: Option<&'a ResourceRules>,
    pub location: &'a Location,
    pub object: &'a Value,
    pub schema: Schema<'a>,
}

/// An attribute that holds a scalar, a list of scalars or nothing, and its field.
pub(super) struct Pair<'a> {
    pub attribute: FieldPath,
    pub value: &'a Value,
    pub field: Spot<'a>,
}

/// A place in the object.
#[derive(Clone)]
pub(super) struct Spot<'a> {
    pub path: FieldPath,
    /// Null where it is absent.
    pub value: &'a Value,
    pub has_parent: bool,
    /// Whether the schema gives it its name, unlike an entry of a map or an item of a list.
    pub is_named: bool,
    pub schema: Schema<'a>,
}

#[derive(Default)]
pub(super) struct Pairs<'a> {
    pub found: Vec<Pair<'a>>,
    /// The attributes that have no field of their name.
    pub unmatched: Vec<(FieldPath, &'a Value)>,
}

impl<'a> Spot<'a> {
    fn key(&self, name: &str) -> Self {
        let (value, has_parent, is_named) = (&self.value[name], !self.value.is_null(), self.schema.has_fields());
        Self { path: self.path.key(name), value, has_parent, is_named, schema: self.schema.key(name) }
    }

    fn item(&self, index: usize) -> Self {
        let (value, has_parent) = (&self.value[index], !self.value.is_null());
        Self { path: self.path.index(index), value, has_parent, is_named: false, schema: self.schema.item() }
    }

    /// Follows a profile's pointer, in which `*` is the item that has most of the resource's values.
    fn follow(&self, pointer: &str, attributes: &Value) -> Self {
        pointer.split('/').skip(1).fold(self.clone(), |spot, token| match token {
            "*" => spot.item(assign(std::slice::from_ref(attributes), items(spot.value))[0]),
            name => spot.key(name),
        })
    }
}

impl<'a> Holding<'a> {
    pub(super) fn pairs(&self, attributes: &'a Value) -> Pairs<'a> {
        let (root, mut pairs) = (self.spot(FieldPath::default(), self.object), Pairs::default());
        for (name, value) in attributes.as_object().into_iter().flatten() {
            match self.rules.and_then(|rules| rules.fields.get(name)) {
                Some(pointers) => {
                    let spots = pointers.iter().map(|pointer| root.follow(pointer, attributes));
                    let best = spots.min_by_key(|spot| (spot.value.is_null(), !spot.has_parent));
                    best.into_iter().for_each(|spot| pairs.walk(FieldPath::default().key(name), value, spot));
                }
                // Its other attributes only say which object it is about.
                None if self.rules.is_some_and(|rules| rules.object.is_some()) => {}
                None => pairs.by_name(&FieldPath::default(), name, value, &root),
            }
        }
        pairs
    }

    pub(super) fn spot(&self, path: FieldPath, value: &'a Value) -> Spot<'a> {
        Spot { path, value, has_parent: true, is_named: true, schema: self.schema }
    }

    pub(super) fn discrepancy(&self, claim: Claim, pair: &Pair, given: Option<Value>) -> Discrepancy {
        let (field, actual) = (pair.field.path.clone(), Some(pair.field.value).filter(|value| !value.is_null()));
        Discrepancy::new(claim, self.address, (pair.attribute.clone(), given), (self.location, field, actual))
    }
}

impl<'a> Pairs<'a> {
    fn by_name(&mut self, parent: &FieldPath, name: &str, value: &'a Value, spot: &Spot<'a>) {
        match spot.schema.field_for(name) {
            Some(field) => self.walk(parent.key(name), value, spot.key(field)),
            // A block that only groups fields of its parent, as a volume's source does.
            None if !parent.0.is_empty() && matches!(items(value), [only] if only.is_object()) => {
                self.walk(parent.key(name), value, spot.clone());
            }
            None => self.unmatched.push((parent.key(name), value)),
        }
    }

    fn walk(&mut self, attribute: FieldPath, value: &'a Value, spot: Spot<'a>) {
        let is_list = spot.schema.is_list() || spot.value.is_array();
        // An attribute that stands for the whole object has a place for each of its parts.
        if let (true, Some(copy), Some(object)) = (spot.path.0.is_empty(), value.as_object(), spot.value.as_object()) {
            let absent =
                |name: &String| Pair { attribute: attribute.key(name), value: &Value::Null, field: spot.key(name) };
            self.found.extend(object.keys().filter(|name| !copy.contains_key(*name)).map(absent));
        }
        match value {
            Value::Array(blocks) if blocks.iter().any(Value::is_object) => {
                let places = if is_list { assign(blocks, items(spot.value)) } else { Vec::new() };
                for (index, block) in blocks.iter().enumerate() {
                    let inner = places.get(index).map_or(spot.clone(), |place| spot.item(*place));
                    self.walk(attribute.index(index), block, inner);
                }
            }
            Value::Object(_) if is_list => {
                let place = assign(std::slice::from_ref(value), items(spot.value))[0];
                self.walk(attribute, value, spot.item(place));
            }
            Value::Object(map) if spot.schema.has_fields() => {
                map.iter().for_each(|(name, value)| self.by_name(&attribute, name, value, &spot));
            }
            Value::Object(map) if !map.is_empty() => {
                map.iter().for_each(|(key, value)| self.walk(attribute.key(key), value, spot.key(key)));
            }
            _ => self.found.push(Pair { attribute, value, field: spot }),
        }
    }
}

impl Pair<'_> {
    /// Whether the field has the attribute's value. A list may have more items, and another order.
    pub fn agrees(&self) -> bool {
        let actual = self.field.value;
        let has = |value: &Value| same(value, actual) || items(actual).iter().any(|item| same(value, item));
        self.value.as_array().map_or_else(|| has(self.value), |list| list.iter().all(has))
    }
}

/// For each block, the position of the item that has most of its values. One that gets none has a position past the end.
fn assign(blocks: &[Value], list: &[Value]) -> Vec<usize> {
    let own: Vec<HashSet<String>> = blocks.iter().map(texts).collect();
    let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, item) in list.iter().enumerate() {
        texts(item).into_iter().for_each(|text| holders.entry(text).or_default().push(place));
    }
    // The fullest block chooses first, since a sparse one fits many items.
    let mut order = Vec::from_iter(0..blocks.len());
    order.sort_by_key(|index| std::cmp::Reverse(own[*index].len()));
    let (mut places, mut is_taken) = (vec![0; blocks.len()], vec![false; list.len()]);
    for index in order {
        let mut shared = vec![0; list.len()];
        own[index].iter().filter_map(|text| holders.get(text)).flatten().for_each(|place| shared[*place] += 1);
        let free = (0..list.len()).filter(|place| !is_taken[*place]);
        let best = free.max_by_key(|place| (shared[*place], std::cmp::Reverse(place.abs_diff(index))));
        best.inspect(|place| is_taken[*place] = true);
        places[index] = best.unwrap_or(list.len() + index);
    }
    places
}

pub(super) fn text(scalar: &Value) -> String {
    scalar.as_str().map_or_else(|| scalar.to_string(), str::to_owned)
}

/// The scalars in a value, but for blanks and zeros.
pub(super) fn texts(value: &Value) -> HashSet<String> {
    json::descendants(value).filter(|part| !part.is_array() && !part.is_object() && !is_zero(part)).map(text).collect()
}

/// How often each value stands under each name. A provider may put an item elsewhere than its block suggests, so a value
/// counts as missing only if the other side has it less often.
#[derive(Default)]
pub(super) struct Tally(HashMap<(String, String), isize>);

impl Tally {
    pub fn add(&mut self, field: &FieldPath, value: &Value, count: isize) {
        *self.0.entry((last_name(field).to_owned(), text(value))).or_default() += count;
    }

    pub fn add_object(&mut self, object: &Value, count: isize) {
        let entries = json::descendants(object).filter_map(Value::as_object).flatten();
        for (name, value) in entries.filter(|(_, value)| !value.is_object()) {
            *self.0.entry((name.clone(), text(value))).or_default() += count;
        }
    }

    pub fn is_short_of(&self, field: &FieldPath, value: &Value) -> bool {
        self.0.get(&(last_name(field).to_owned(), text(value))).is_some_and(|count| *count < 0)
    }
}
