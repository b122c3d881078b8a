//! The cases for one attribute or block: the search for valid values, and the changes between them.

use regex::regex;
use serde_json::{Value, json};
use tfconform_judge::judge::batch::{Assessment, Ruling};

use super::{
    configuration::{self, of_items, pruned},
    edges,
    prototype::{Prototype, zero},
    schema::{Form, Names, Node, child_of},
};
use crate::explore::case::{Case, Lifecycle, MutationKind};

/// After this many refusals, an attribute counts as one with no valid value.
const MOST_REFUSALS: usize = 4;

/// An attribute or a block of one prototype, and what is known of its values.
pub struct Slot<'a> {
    pub prototype: &'a Prototype<'a>,
    pub names: &'a Names,
    node: &'a Node,
    candidates: Vec<Value>,
    pub valid: Vec<Value>,
    refused: Vec<Value>,
    /// Whether the creation with its first valid value has passed.
    is_sound: bool,
    /// Why the first value was not valid.
    pub refusal: Option<String>,
}

/// A change, as the configurations on both its sides.
pub struct Variation {
    /// What it is called forwards and, unless the way back would only repeat that, backwards.
    kinds: Vec<MutationKind>,
    pub ends: [Case; 2],
}

impl<'a> Slot<'a> {
    pub fn new(prototype: &'a Prototype<'a>, names: &'a Names) -> Self {
        let node = prototype.schema.at(names).expect("a place of the schema");
        let in_base = configuration::get(&prototype.base, names);
        let in_base =
            if node.is_group() { in_base.and_then(|block| configuration::items(block).first()) } else { in_base };
        let candidates = in_base.into_iter().cloned().chain(prototype.values(node, names));
        let candidates = candidates.filter(|value| !node.is_group() || *value != json!({})).collect();
        let (valid, refused, is_sound, refusal) = Default::default();
        Self { prototype, names, node, candidates, valid, refused, is_sound, refusal }
    }

    pub fn is_attribute(&self) -> bool {
        !self.node.is_group()
    }

    /// Whether it can hold several values at once.
    pub fn has_items(&self) -> bool {
        let is_collection = |value: &Value| value.is_array() || value.is_object();
        self.node.repeats
            || (self.is_attribute() && self.valid.iter().chain(&self.candidates).next().is_some_and(is_collection))
    }

    /// The names that lead to the block around it.
    pub fn block(&self) -> &'a [String] {
        &self.names[..self.names.len() - 1]
    }

    /// Whether a configuration has its first valid value, and that has no fault.
    pub fn is_held_by(&self, configuration: &Value) -> bool {
        self.is_sound && configuration::get(configuration, self.names) == self.valid.first()
    }

    fn with_items(&self, items: &[Value]) -> Value {
        self.prototype
            .setting(self.names, if self.is_attribute() { joined(items) } else { of_items(self.node, items.to_vec()) })
    }

    fn creation(&self, change: MutationKind, configuration: Value) -> Case {
        Case { at: self.names.clone(), change, ..Case::create(self.prototype.index, &configuration) }
    }

    fn next_candidate(&self) -> Option<&Value> {
        self.candidates.iter().find(|value| !self.valid.contains(value) && !self.refused.contains(value))
    }

    /// The creation that tries the next value, unless `wanted` are known or there is none left.
    pub fn probe(&self, wanted: usize) -> Option<Case> {
        let wanted = if self.is_attribute() || self.node.repeats { wanted } else { 1 };
        let value =
            self.next_candidate().filter(|_| self.valid.len() < wanted && self.refused.len() < MOST_REFUSALS)?;
        Some(self.creation(MutationKind::Set, self.with_items(std::slice::from_ref(value))))
    }

    /// Takes the result of the last probe. Values that an error lists take the place of the guesses.
    pub fn learn(&mut self, probe: &Assessment) {
        // How validators and the API server list the values that they allow.
        let allowed = regex!(r#"(?:one of:? \[|supported values: )((?:"?[\w./*-]*"?,? ?)+)"#);
        let value = self.next_candidate().expect("it was probed").clone();
        if probe.was_applied() {
            self.is_sound |= self.valid.is_empty() && probe.ruling == Ruling::Passed;
            return self.valid.push(value);
        }
        self.refusal = self.refusal.take().or(probe.message().map(str::to_owned));
        match &probe.ruling {
            Ruling::Refused(message) if self.refused.is_empty() && self.is_attribute() => {
                let like = |text: &str| if value.is_array() { json!([text]) } else { json!(text) };
                if let Some(found) = allowed.captures(message) {
                    // The first of such a list is often the default, which would change nothing.
                    self.candidates = found[1].replace(['"', ','], " ").split_whitespace().rev().map(like).collect();
                }
            }
            Ruling::Refused(_) => {}
            _ => self.candidates.clear(),
        }
        self.refused.push(value);
    }

    fn variation(&self, kinds: &[MutationKind], from: Value, to: Value) -> Variation {
        Variation { kinds: kinds.into(), ends: [self.creation(MutationKind::Set, from), self.creation(kinds[0], to)] }
    }

    /// Ways to come to the first valid value, from the most direct on. One that is valid is enough.
    pub fn ways_to_set(&self) -> Vec<Variation> {
        let Some(first) = self.valid.get(..1) else { return Vec::new() };
        if self.prototype.is_always_set(self.names) {
            return Vec::from_iter(self.other_value());
        }
        let (set, schema) = (self.with_items(first), self.prototype.schema);
        let without = (!self.node.required).then(|| (configuration::with(&set, self.names, None), self.names.len()));
        let outer = (0..self.names.len()).rev().map(|depth| (self.prototype.reaching(&self.names[..depth]), depth + 1));
        let starts = without.into_iter().chain(outer).map(|(start, depth)| pruned(schema, start, &self.names[..depth]));
        let mut ways: Vec<Variation> = starts
            .filter(|start| configuration::get(start, self.names).is_none())
            .map(|start| self.variation(&[MutationKind::Set, MutationKind::Remove], start, set.clone()))
            .collect();
        // What cannot be left out of its block is better changed than added with the block.
        let is_in_seed = configuration::get(&self.prototype.reaching(self.block()), self.names).is_some();
        let place = if self.node.required { 0 } else { ways.len().min(1) };
        ways.splice(place..place, self.other_value().filter(|_| is_in_seed));
        ways
    }

    /// The change from the first value to the next, which need not be known as valid.
    fn other_value(&self) -> Option<Variation> {
        let (first, second) = (self.valid.first()?, self.valid.get(1).or(self.next_candidate())?);
        let [from, to] = [first, second].map(|value| self.with_items(std::slice::from_ref(value)));
        // Two values that are only made up mean the same, in either order.
        let is_seeded = self.prototype.seeded_values(self.node, self.names).is_some();
        let ways = if is_seeded || first.is_boolean() || !self.refused.is_empty() { 2 } else { 1 };
        self.is_attribute().then(|| self.variation(&[MutationKind::Scalar; 2][..ways], from, to))
    }

    /// Another value, a zero value, an empty block, and items added, dropped and reordered.
    pub fn further_changes(&self) -> Vec<Variation> {
        let mut all = Vec::from_iter(self.other_value().filter(|_| self.valid.len() > 1));
        let first = self.valid.get(..1).map(|first| self.with_items(first));
        let around = || {
            let outer = self.prototype.reaching(self.block());
            (!self.is_attribute()).then(|| pruned(self.prototype.schema, outer, self.names))
        };
        if let Some(((kind, blank), first)) = self.blank().zip(first.or_else(around)) {
            all.push(self.variation(&[kind; 2], first, blank));
        }
        if let [one, other, ..] = self.valid.as_slice()
            && self.has_items()
        {
            let (both, items) =
                (self.with_items(&[one.clone(), other.clone()]), [MutationKind::AddItem, MutationKind::DropItem]);
            // The second item moves up when the first is dropped, and must not inherit from it.
            all.push(self.variation(&items, self.with_items(std::slice::from_ref(other)), both.clone()));
            if self.node.repeats || one.is_array() {
                let reversed = self.with_items(&[other.clone(), one.clone()]);
                all.push(self.variation(&[MutationKind::Reorder], both, reversed));
            }
        }
        all.retain(|variation| variation.ends[0].after != variation.ends[1].after);
        all
    }

    /// The configuration with its zero value, or with its block empty.
    fn blank(&self) -> Option<(MutationKind, Value)> {
        match &self.node.form {
            _ if self.prototype.is_always_set(self.names) => None,
            Form::Plain(value_type) => {
                Some((MutationKind::Zero, self.prototype.setting(self.names, zero(value_type)?)))
            }
            _ if self.node.settable_children().any(|(name, child)| child.required || self.is_fixed(name)) => None,
            _ => Some((MutationKind::Empty, self.with_items(&[json!({})]))),
        }
    }

    /// The creations that need no search for a valid value: the blank, the seeds' later values, and a percentage's edges.
    pub fn unusual(&self) -> Vec<Case> {
        let seeded = self.prototype.seeded_values(self.node, self.names).filter(|_| self.is_attribute());
        let seeded = seeded.map_or(&[][..], Vec::as_slice);
        let later =
            seeded.iter().skip(1).map(|value| (MutationKind::Set, self.with_items(std::slice::from_ref(value))));
        let creations = self.blank().into_iter().chain(later).map(|(kind, form)| self.creation(kind, form));
        creations.chain(self.at_edges(edges::of_share(seeded))).collect()
    }

    /// A configuration with its first valid value too, if that has no fault, needs no other object, shows in the object
    /// and does not rename it.
    pub fn added_to(&self, start: Value) -> Value {
        let needs_more = self.prototype.needs(self.names).ne(self.prototype.needs(&[]));
        let fits = self.is_sound && !needs_more && self.prototype.is_sent(self.names);
        let Some(value) = self.valid.first().filter(|_| fits) else { return start };
        let more = self.prototype.adding(&start, self.names, value.clone());
        if self.prototype.naming(&more) == self.prototype.naming(&start) { more } else { start }
    }

    /// Whether the prototype has this attribute of the block, and the seeds say that it must stay.
    fn is_fixed(&self, name: &str) -> bool {
        let place = child_of(self.names, name);
        let is_there = configuration::get(&self.prototype.base, &place).is_some();
        self.prototype.is_always_set(&place) || (is_there && self.prototype.skip_reason(&place).is_some())
    }

    /// The creations with these values.
    pub fn at_edges(&self, values: Vec<Value>) -> Vec<Case> {
        let is_allowed = self.prototype.seed_of(self.names).is_none_or(|seed| !seed.no_edges);
        let values = values.into_iter().filter(|_| is_allowed);
        values.map(|value| self.creation(MutationKind::Edge, self.with_items(&[value]))).collect()
    }
}

impl Variation {
    pub fn cases(&self, path: Lifecycle) -> impl Iterator<Item = Case> {
        self.kinds.iter().enumerate().map(move |(from, change)| Case {
            path,
            change: *change,
            backwards: from == 1,
            before: self.ends[from].after.clone(),
            ..self.ends[1 - from].clone()
        })
    }
}

/// The first valid value of each slot on a path, with no change.
pub fn each_unchanged(slots: &[&Slot], path: Lifecycle) -> Vec<Case> {
    let creation = |slot: &&Slot| Some(slot.creation(MutationKind::Set, slot.with_items(slot.valid.get(..1)?)));
    slots.iter().filter_map(creation).map(|case| Case { path, ..case }).collect()
}

/// Several lists or maps as one.
fn joined(values: &[Value]) -> Value {
    match values {
        [only] => only.clone(),
        [Value::Object(_), ..] => {
            values.iter().filter_map(Value::as_object).flatten().map(|(key, value)| (key, value.clone())).collect()
        }
        _ => values.iter().flat_map(tfconform_base::json::items).cloned().collect(),
    }
}
