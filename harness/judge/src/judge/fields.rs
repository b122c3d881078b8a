//! An object as a flat list of fields, each with its managers, so that two objects can be compared field by field.
//!
//! A list's items are told apart by their merge keys, such as a container's name, and otherwise by their position.
//! The objects' own `managedFields` say which keys those are.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use tfconform_base::json::{self, Difference, FieldPath, items};
use tfconform_format::object::BOOKKEEPING;

/// One object can be read at several versions.
const VERSION: &[&str] = &["apiVersion"];

/// Equal for the same field of two objects, wherever it stands in their lists.
pub type Place = Vec<Turn>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Key(String),
    /// The values of an item's merge keys, or its position. The number counts earlier items with the same.
    Item(String, usize),
    /// Not a field: the order of a list whose items have merge keys.
    Order,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub path: FieldPath,
    /// A scalar, or an empty map.
    pub value: Value,
    /// `None` where the server does not track them.
    pub managers: Option<Vec<String>>,
}

pub type Fields = BTreeMap<Place, Field>;

/// The names of the merge keys of each list, by its path without positions. A set of scalars has none.
#[derive(Default)]
pub struct MergeKeys(HashMap<Vec<String>, Vec<String>>);

/// The part of each manager's field set that is about one place.
type Sets<'a> = Vec<(&'a str, &'a Value)>;

impl MergeKeys {
    pub fn of<'a>(objects: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut keys = Self::default();
        objects.into_iter().flat_map(sets).for_each(|(_, set)| keys.learn(&[], set));
        keys
    }

    fn learn(&mut self, path: &[String], set: &Value) {
        for (member, inner) in set.as_object().into_iter().flatten() {
            match member.split_once(':') {
                Some(("f", name)) => self.learn(&[path, &[name.to_owned()]].concat(), inner),
                Some((form @ ("k" | "v"), key)) => {
                    let key: Value = serde_json::from_str(key).unwrap_or_default();
                    let names = key.as_object().filter(|_| form == "k").into_iter().flat_map(|key| key.keys().cloned());
                    self.0.entry(path.to_vec()).or_insert(names.collect());
                    self.learn(path, inner);
                }
                _ => {}
            }
        }
    }

    pub fn fields(&self, object: &Value) -> Fields {
        let (sets, mut fields) = (sets(object), Fields::new());
        self.walk(Vec::new(), FieldPath::default(), object, &sets, &mut fields);
        let is_tracked = |place: &Place| !sets.is_empty() && names(place) != ["metadata", "name"];
        fields.iter_mut().filter(|(place, _)| !is_tracked(place)).for_each(|(_, field)| field.managers = None);
        fields
    }

    fn walk(&self, place: Place, path: FieldPath, value: &Value, sets: &Sets, found: &mut Fields) {
        let managers = || Some(sets.iter().map(|(manager, _)| (*manager).to_owned()).collect());
        let deeper = |turn| [&place[..], &[turn]].concat();
        match value {
            _ if place.len() <= 3 && BOOKKEEPING.iter().chain([&VERSION]).any(|known| names(&place) == **known) => {}
            Value::Null => {}
            Value::Object(map) if !map.is_empty() => {
                for (key, value) in map {
                    // The server moves a Secret's `stringData` to `data`, but leaves its manager under the old name.
                    let old_name = (place.is_empty() && key == "data").then(|| "f:stringData".to_owned());
                    let members = Vec::from_iter(old_name.into_iter().chain([format!("f:{key}")]));
                    self.walk(deeper(Turn::Key(key.clone())), path.key(key), value, &narrow(sets, &members), found);
                }
            }
            Value::Array(list) => {
                let (keys, mut order, mut counts) = (self.0.get(&names(&place)), Vec::new(), HashMap::new());
                for (index, item) in list.iter().enumerate() {
                    let key = match keys.map(Vec::as_slice) {
                        None => Value::from(index),
                        Some([]) => item.clone(),
                        Some(names) => names.iter().map(|name| (name.clone(), item[name].clone())).collect(),
                    };
                    let text = key.to_string();
                    // The server writes these characters as Go's JSON does.
                    let escaped = text.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
                    let members =
                        [&text, &escaped].map(|text| ["k", "v"].map(|form| format!("{form}:{text}"))).concat();
                    let members = &members[..if text == escaped { 2 } else { 4 }];
                    let earlier = counts.entry(text.clone()).and_modify(|count| *count += 1).or_insert(0);
                    let place = deeper(Turn::Item(text, *earlier));
                    self.walk(place, path.index(index), item, &narrow(sets, members), found);
                    order.push(key);
                }
                if keys.is_some_and(|names| !names.is_empty()) {
                    found.insert(deeper(Turn::Order), Field { path, value: order.into(), managers: managers() });
                }
            }
            _ => drop(found.insert(place, Field { path, value: value.clone(), managers: managers() })),
        }
    }
}

fn sets(object: &Value) -> Sets<'_> {
    let entries = items(&object["metadata"]["managedFields"]).iter();
    entries.map(|entry| (entry["manager"].as_str().unwrap_or_default(), &entry["fieldsV1"])).collect()
}

/// Where no set has members, the value is owned as one piece, and so is all that is in it.
fn narrow<'a>(sets: &Sets<'a>, members: &[String]) -> Sets<'a> {
    if sets.iter().all(|(_, set)| json::children(set).next().is_none()) {
        return sets.clone();
    }
    let inner = sets.iter().flat_map(|(manager, set)| members.iter().filter_map(|it| Some((*manager, set.get(it)?))));
    inner.collect()
}

fn names(place: &[Turn]) -> Vec<String> {
    place.iter().filter_map(|turn| if let Turn::Key(key) = turn { Some(key.clone()) } else { None }).collect()
}

/// The fields in which two objects differ, sorted by path.
pub fn differences(left: &Value, right: &Value) -> Vec<Difference> {
    let keys = MergeKeys::of([left, right]);
    let (left, right) = (keys.fields(left), keys.fields(right));
    let describe = |place| {
        let [left, right] = [left.get(place), right.get(place)];
        let value = |field: Option<&Field>| field.map(|field| field.value.clone());
        Some(Difference { path: left.or(right)?.path.clone(), left: value(left), right: value(right) })
    };
    let mut found: Vec<Difference> = differing(&left, &right).filter_map(describe).collect();
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found
}

/// The places at which two objects differ.
pub fn differing<'a>(left: &'a Fields, right: &'a Fields) -> impl Iterator<Item = &'a Place> {
    let has_more = |fields: &Fields, place: &Place| {
        fields.range(place.clone()..).next().is_some_and(|(next, _)| next.starts_with(place))
    };
    let differs = move |place: &&Place| match (left.get(*place), right.get(*place), place.last()) {
        (Some(left), Some(right), Some(Turn::Order)) => {
            let common = |own: &Field, other: &Field| {
                Vec::from_iter(items(&own.value).iter().filter(|key| items(&other.value).contains(key)).cloned())
            };
            common(left, right) != common(right, left)
        }
        (.., Some(Turn::Order)) => false,
        (Some(left), Some(right), _) => !json::same_scalar(&left.value, &right.value),
        // An empty map differs from a full one only in the fields of that.
        (Some(only), None, _) => !(only.value.is_object() && has_more(right, place)),
        (None, only, _) => !(only.is_some_and(|only| only.value.is_object()) && has_more(left, place)),
    };
    left.keys().chain(right.keys().filter(|place| !left.contains_key(*place))).filter(differs)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn paths(left: Value, right: Value) -> Vec<String> {
        let managed = json!([{"manager": "m", "fieldsV1": {"f:list": {r#"k:{"name":"a"}"#: {".": {}, "f:x": {}}}}}]);
        let [left, right] = [left, right].map(|list| json!({"metadata": {"managedFields": managed}, "list": list}));
        let keys = MergeKeys::of([&left]);
        let (left, right) = (keys.fields(&left), keys.fields(&right));
        let describe =
            |place| left.get(place).or(right.get(place)).map(|field| format!("{} {:?}", field.path, field.managers));
        differing(&left, &right).filter_map(describe).collect()
    }

    #[test]
    fn items_are_matched_by_their_keys() {
        let found = paths(json!([{"name": "b"}, {"name": "a", "x": 1}]), json!([{"name": "a", "x": 2}]));
        assert_eq!(found, [r#"list[1].x Some(["m"])"#, "list[0].name Some([])"]);
    }

    #[test]
    fn order_counts_and_an_empty_map_is_not_nothing() {
        assert_eq!(paths(json!([{"name": "a"}, {"name": "b"}]), json!([{"name": "b"}, {"name": "a"}])).len(), 1);
        assert_eq!(paths(json!([{"name": "a", "x": {}}]), json!([{"name": "a"}])).len(), 1);
        assert_eq!(paths(json!([{"name": "a", "x": {}}]), json!([{"name": "a", "x": {"y": 1}}])).len(), 1);
    }
}
