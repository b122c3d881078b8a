//! The cases for one attribute or block: the search for valid values, and the changes between them.

use serde_json::{Value, json};

use super::{
    batch::Answer,
    case::Case,
    configuration::{self, of_items, pruned},
    schema::{Form, Names, Node, child_of},
    subject::{Subject, zero},
};
use crate::explore::{case::Lifecycle, change::ChangeKind};

/// After this many refusals, an attribute counts as one with no valid value.
const MOST_REFUSALS: usize = 4;

/// An attribute or a block of one subject, and what is known of its values.
pub struct Slot<'a> {
    pub subject: &'a Subject<'a>,
    pub names: &'a Names,
    node: &'a Node,
    candidates: Vec<Value>,
    pub valid: Vec<Value>,
    refused: Vec<Value>,
    /// Why the first value was not valid.
    pub refusal: Option<String>,
}

/// A change, as the configurations on both its sides. It has a case in each direction.
pub struct Variation<'a> {
    kinds: [ChangeKind; 2],
    pub ends: [Case<'a>; 2],
}

impl<'a> Slot<'a> {
    /// `stored` are values that were valid in an earlier run.
    pub fn new(subject: &'a Subject<'a>, names: &'a Names, stored: &[Value]) -> Self {
        let node = subject.schema.at(names).expect("a place of the schema");
        let in_base = configuration::get(&subject.base, names);
        let in_base =
            if node.is_group() { in_base.and_then(|block| configuration::items(block).first()) } else { in_base };
        let stored = stored.iter().filter(|_| !node.is_group());
        let candidates = in_base.into_iter().chain(stored).cloned().chain(subject.values(node, names));
        let candidates = candidates.filter(|value| !node.is_group() || *value != json!({})).collect();
        Self { subject, names, node, candidates, valid: Vec::new(), refused: Vec::new(), refusal: None }
    }

    pub fn is_attribute(&self) -> bool {
        !self.node.is_group()
    }

    fn with_items(&self, items: &[Value]) -> Value {
        self.subject
            .setting(self.names, if self.is_attribute() { joined(items) } else { of_items(self.node, items.to_vec()) })
    }

    fn creation(&self, change: ChangeKind, configuration: Value) -> Case<'a> {
        Case::create(self.subject, self.names, change, configuration)
    }

    fn next_candidate(&self) -> Option<&Value> {
        self.candidates.iter().find(|value| !self.valid.contains(value) && !self.refused.contains(value))
    }

    /// The creation that tries the next value, unless `wanted` are known or there is none left.
    pub fn probe(&self, wanted: usize) -> Option<Case<'a>> {
        let wanted = if self.is_attribute() || self.node.repeats { wanted } else { 1 };
        let value =
            self.next_candidate().filter(|_| self.valid.len() < wanted && self.refused.len() < MOST_REFUSALS)?;
        Some(self.creation(ChangeKind::Set, self.with_items(std::slice::from_ref(value))))
    }

    /// Takes the answer to the last probe. Values that an error lists take the place of the guesses.
    pub fn learn(&mut self, answer: &Answer) {
        let value = self.next_candidate().expect("it was probed").clone();
        if answer.is_valid() {
            return self.valid.push(value);
        }
        self.refusal = self.refusal.take().or(answer.message().map(str::to_owned));
        match answer {
            Answer::Refused { allowed, .. }
                if !allowed.is_empty() && self.refused.is_empty() && self.is_attribute() =>
            {
                // The first of such a list is often the default, which would change nothing.
                let like = |text: &String| if value.is_array() { json!([text]) } else { json!(text) };
                self.candidates = allowed.iter().rev().map(like).collect();
            }
            Answer::Refused { .. } => {}
            _ => self.candidates.clear(),
        }
        self.refused.push(value);
    }

    fn variation(&self, kinds: [ChangeKind; 2], from: Value, to: Value) -> Variation<'a> {
        Variation { kinds, ends: [self.creation(ChangeKind::Set, from), self.creation(kinds[0], to)] }
    }

    /// Ways to come to the first valid value, from the most direct on. One that is valid is enough.
    pub fn ways_to_set(&self) -> Vec<Variation<'a>> {
        let Some(first) = self.valid.get(..1) else { return Vec::new() };
        let (set, schema) = (self.with_items(first), self.subject.schema);
        let without = (!self.node.required).then(|| (configuration::with(&set, self.names, None), self.names.len()));
        let outer = (0..self.names.len()).rev().map(|depth| (self.subject.reaching(&self.names[..depth]), depth + 1));
        let starts = without.into_iter().chain(outer).map(|(start, depth)| pruned(schema, start, &self.names[..depth]));
        let mut ways: Vec<Variation> = starts
            .filter(|start| configuration::get(start, self.names).is_none())
            .map(|start| self.variation([ChangeKind::Set, ChangeKind::Remove], start, set.clone()))
            .collect();
        // What cannot be left out of its block is better changed than added with the block.
        let is_in_seed =
            configuration::get(&self.subject.reaching(&self.names[..self.names.len() - 1]), self.names).is_some();
        let place = if self.node.required { 0 } else { ways.len().min(1) };
        ways.splice(place..place, self.other_value().filter(|_| is_in_seed));
        ways
    }

    /// The change from the first value to the next, which need not be known as valid.
    fn other_value(&self) -> Option<Variation<'a>> {
        let (first, second) = (self.valid.first()?, self.valid.get(1).or(self.next_candidate())?);
        let [from, to] = [first, second].map(|value| self.with_items(std::slice::from_ref(value)));
        self.is_attribute().then(|| self.variation([ChangeKind::Scalar; 2], from, to))
    }

    /// Another value, a zero value, an empty block, and items added, dropped and reordered.
    pub fn further_changes(&self) -> Vec<Variation<'a>> {
        let mut all = Vec::from_iter(self.other_value().filter(|_| self.valid.len() > 1));
        let first = self.valid.get(..1).map(|first| self.with_items(first));
        match &self.node.form {
            Form::Plain(value_type) => all.extend(first.clone().zip(zero(value_type)).map(|(first, zero)| {
                self.variation([ChangeKind::Zero; 2], first, self.subject.setting(self.names, zero))
            })),
            _ if self.node.settable_children().any(|(name, child)| child.required || self.is_fixed(name)) => {}
            _ => {
                let around = || {
                    pruned(self.subject.schema, self.subject.reaching(&self.names[..self.names.len() - 1]), self.names)
                };
                let empty = self.with_items(&[json!({})]);
                all.push(self.variation([ChangeKind::Empty; 2], first.clone().unwrap_or_else(around), empty));
            }
        }
        if let [one, other, ..] = self.valid.as_slice()
            && (self.node.repeats || (self.is_attribute() && (one.is_array() || one.is_object())))
        {
            let (both, items) =
                (self.with_items(&[one.clone(), other.clone()]), [ChangeKind::AddItem, ChangeKind::DropItem]);
            // The second item moves up when the first is dropped, and must not inherit from it.
            all.push(self.variation(items, self.with_items(std::slice::from_ref(other)), both.clone()));
            if self.node.repeats || one.is_array() {
                all.push(self.variation(
                    [ChangeKind::Reorder; 2],
                    both,
                    self.with_items(&[other.clone(), one.clone()]),
                ));
            }
        }
        all.retain(|variation| variation.ends[0].after != variation.ends[1].after);
        all
    }

    /// Whether the subject has this attribute of the block, and the seeds say that it must not vary.
    fn is_fixed(&self, name: &str) -> bool {
        let place = child_of(self.names, name);
        self.subject.skip_reason(&place).is_some() && configuration::get(&self.subject.base, &place).is_some()
    }

    /// The first valid value on a path, with no change.
    pub fn unchanged(&self, path: Lifecycle) -> Option<Case<'a>> {
        Some(Case { path, ..self.creation(ChangeKind::Set, self.with_items(self.valid.get(..1)?)) })
    }
}

impl<'a> Variation<'a> {
    pub fn cases(&self, path: Lifecycle) -> [Case<'a>; 2] {
        [0, 1].map(|from| Case {
            path,
            change: self.kinds[from],
            backwards: from == 1,
            before: self.ends[from].after.clone(),
            ..self.ends[1 - from].clone()
        })
    }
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
