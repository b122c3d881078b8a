//! The small changes that a schema suggests for an object: to the fields it declares, and to their siblings.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use tfconform_base::json::{self, FieldPath, Segment};

use super::{
    sample::{self, NEW_KEY},
    schema::{FieldSchema, KindSchema, ValueType, is_fixed},
};
use crate::explore::case::MutationKind;

#[derive(Debug, Clone, PartialEq)]
enum Alteration {
    /// Sets a field, or replaces an item.
    Put(Value),
    Insert(Value),
    Remove,
    SwapWithNext,
    /// Sets a field in the place of a sibling. Unless `declared`, only the server can say that the two exclude each
    /// other.
    Switch {
        from: String,
        to: Value,
        declared: bool,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mutation {
    pub kind: MutationKind,
    pub at: FieldPath,
    edit: Alteration,
}

impl Mutation {
    /// The object that the change was made for, changed.
    pub fn apply(&self, object: &Value) -> Value {
        edited(object, &self.at, &self.edit)
    }

    /// For a switch that the schema does not declare: the object with both fields, which the server must refuse.
    pub fn both_alternatives(&self, object: &Value) -> Option<Value> {
        match &self.edit {
            Alteration::Switch { to, declared: false, .. } => {
                Some(edited(object, &self.at, &Alteration::Put(to.clone())))
            }
            _ => None,
        }
    }

    /// Lower goes first. Providers merge old and new values by position, so most can go wrong where one position
    /// loses a key and gains another. Next come the fields that the user has, then those that they might add.
    pub fn rank(&self, object: &Value) -> u8 {
        match self.edit {
            Alteration::Switch { .. } => 0,
            Alteration::Insert(_) | Alteration::Remove | Alteration::SwapWithNext
                if trades_keys(object, &self.apply(object)) =>
            {
                0
            }
            _ if object.pointer(&self.at.pointer()).is_some() => 1,
            _ => 2,
        }
    }
}

fn edited(object: &Value, at: &FieldPath, edit: &Alteration) -> Value {
    let mut object = object.clone();
    let (last, parent) = at.0.split_last().expect("the top is never changed");
    let parent = object.pointer_mut(&FieldPath(parent.to_vec()).pointer()).expect("a place in this object");
    match (parent, last, edit.clone()) {
        (Value::Object(map), Segment::Key(key), Alteration::Put(value)) => drop(map.insert(key.clone(), value)),
        (Value::Object(map), Segment::Key(key), Alteration::Remove) => drop(map.shift_remove(key)),
        (Value::Object(map), Segment::Key(key), Alteration::Switch { from, to, .. }) => {
            map.shift_remove(&from);
            map.insert(key.clone(), to);
        }
        (Value::Array(list), Segment::Index(index), Alteration::Put(value)) => list[*index] = value,
        (Value::Array(list), Segment::Index(index), Alteration::Insert(value)) => list.insert(*index, value),
        (Value::Array(list), Segment::Index(index), Alteration::Remove) => drop(list.remove(*index)),
        (Value::Array(list), Segment::Index(index), Alteration::SwapWithNext) => list.swap(*index, index + 1),
        _ => unreachable!("an edit is made for the container that it is applied to"),
    }
    object
}

fn trades_keys(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(left), Value::Object(right)) => {
            let has_own = |one: &Map<_, _>, other: &Map<_, _>| one.keys().any(|key| !other.contains_key(key));
            (has_own(left, right) && has_own(right, left))
                || left.iter().any(|(key, left)| right.get(key).is_some_and(|right| trades_keys(left, right)))
        }
        (Value::Array(left), Value::Array(right)) => left.iter().zip(right).any(|(one, other)| trades_keys(one, other)),
        _ => false,
    }
}

/// Every change to try on an object. `rng` picks the made-up values.
pub fn mutations(object: &Value, schema: &KindSchema, rng: &mut Rng) -> Vec<Mutation> {
    let mut walk = Walk { object, rng, found: Vec::new() };
    walk.visit(&FieldPath::default(), object, schema.top());
    walk.found
}

struct Walk<'a> {
    object: &'a Value,
    rng: &'a mut Rng,
    found: Vec<Mutation>,
}

impl Walk<'_> {
    fn add(&mut self, kind: MutationKind, at: &FieldPath, edit: Alteration) {
        if !is_fixed(at) {
            self.found.push(Mutation { kind, at: at.clone(), edit });
        }
    }

    fn visit(&mut self, at: &FieldPath, value: &Value, schema: FieldSchema) {
        match value {
            Value::Object(map) => self.map(at, map, schema),
            Value::Array(list) => self.list(at, list, schema.item()),
            scalar => self.scalar(at, scalar, schema),
        }
        if schema.value_type() == ValueType::Free {
            for other in sample::reshaped(value) {
                self.add(MutationKind::Reshape, at, Alteration::Put(other));
            }
        }
    }

    fn map(&mut self, at: &FieldPath, map: &Map<String, Value>, schema: FieldSchema) {
        if !map.is_empty() {
            self.add(MutationKind::Empty, at, Alteration::Put(json!({})));
        }
        for (key, value) in map {
            let at = at.key(key);
            if !schema.required().any(|required| required == key) {
                self.add(MutationKind::Remove, &at, Alteration::Remove);
                if !value.is_null() {
                    self.add(MutationKind::Null, &at, Alteration::Put(Value::Null));
                }
            }
            self.visit(&at, value, schema.field(key));
        }
        for key in schema.fields().chain(schema.takes_any_key().then_some(NEW_KEY)) {
            if !map.contains_key(key) {
                self.sibling(at, map, key, schema);
            }
        }
    }

    fn sibling(&mut self, parent: &FieldPath, map: &Map<String, Value>, key: &str, schema: FieldSchema) {
        let (at, field) = (parent.key(key), schema.field(key));
        match field.value_type() {
            ValueType::List => self.add(MutationKind::Empty, &at, Alteration::Put(json!([]))),
            ValueType::Map | ValueType::Record => self.add(MutationKind::Empty, &at, Alteration::Put(json!({}))),
            _ => {}
        }
        let mut values = vec![sample::value(field, 0, self.rng), sample::value(field, 2, self.rng)];
        // What the object has under that name elsewhere is valid more often than anything made up.
        values.extend(json::descendants(self.object).find_map(|other| other.get(key)).cloned());
        values.dedup();
        for value in values {
            for from in map.keys().filter(|from| !schema.takes_any_key() && !is_fixed(&parent.key(from))) {
                let declared = schema.are_alternatives(from, key);
                if declared || !schema.required().any(|required| required == from) {
                    let switch = Alteration::Switch { from: from.clone(), to: value.clone(), declared };
                    self.add(MutationKind::Switch, &at, switch);
                }
            }
            self.add(MutationKind::Set, &at, Alteration::Put(value));
        }
    }

    fn list(&mut self, at: &FieldPath, list: &[Value], item: FieldSchema) {
        let fresh = sample::value(item, 1, self.rng);
        for value in list.last().map(|last| sample::twin(last, item)).into_iter().chain([fresh]) {
            if !list.is_empty() {
                self.add(MutationKind::AddItem, &at.index(0), Alteration::Insert(value.clone()));
            }
            self.add(MutationKind::AddItem, &at.index(list.len()), Alteration::Insert(value));
        }
        if !list.is_empty() {
            self.add(MutationKind::Empty, at, Alteration::Put(json!([])));
        }
        for (index, value) in list.iter().enumerate() {
            if list.len() > 1 {
                self.add(MutationKind::DropItem, &at.index(index), Alteration::Remove);
            }
            if list.get(index + 1).is_some_and(|next| next != value) {
                self.add(MutationKind::Reorder, &at.index(index), Alteration::SwapWithNext);
            }
            self.visit(&at.index(index), value, item);
        }
    }

    fn scalar(&mut self, at: &FieldPath, value: &Value, schema: FieldSchema) {
        let mut others = Vec::from_iter(sample::neighbour(value).filter(|_| !schema.keyword("enum").is_array()));
        if !matches!(schema.value_type(), ValueType::Free | ValueType::Record | ValueType::Map | ValueType::List) {
            others.extend(sample::scalars(schema));
        }
        others.dedup();
        for other in others.into_iter().filter(|other| !json::same_scalar(other, value)) {
            let crosses = schema.value_type() == ValueType::NumberOrText && other.is_string() != value.is_string();
            let kind = if crosses { MutationKind::IntOrString } else { MutationKind::Scalar };
            self.add(kind, at, Alteration::Put(other));
        }
    }
}
