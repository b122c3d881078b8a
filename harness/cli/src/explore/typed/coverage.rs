//! Which attributes were tried, and why the others were not.

use std::collections::{HashMap, HashSet};

use tfconform_judge::judge::batch::{Assessment, Effect, Ruling};

use super::{catalog::Catalog, plan::Place, prototype::Prototype, schema::Names};
use crate::explore::{
    case::{Case, Lifecycle, MutationKind},
    record::{Coverage, TypeCoverage},
    seeds::DATA,
};

#[derive(Default)]
pub struct Tally {
    /// By type: why it cannot run.
    left_out: HashMap<String, String>,
    tried: HashSet<(String, Names)>,
    /// By type and attribute: why it has no case.
    reasons: HashMap<(String, Names), String>,
    /// Those that went from one value to another with no change of the object, and those that have changed it.
    idle: HashSet<(String, Names)>,
    effective: HashSet<(String, Names)>,
}

impl Tally {
    pub fn leave_out(&mut self, resource_type: &str, reason: &str) {
        self.left_out.insert(resource_type.to_owned(), reason.to_owned());
    }

    /// An update that passes ends in the object of a fresh create. So its effect is the difference of two creates.
    pub fn tried(&mut self, prototype: &Prototype, case: &Case, assessment: &Assessment) {
        let place = (prototype.resource_type.to_owned(), case.at.clone());
        // An effect on an object that no resource has made is not seen.
        let has_no_effect = assessment.effect == Effect::None && prototype.needs(&case.at).next().is_none();
        let is_idle = assessment.ruling == Ruling::Passed && has_no_effect && assessment.remark.is_none();
        if case.path == Lifecycle::Update && !is_idle {
            self.effective.insert(place.clone());
        } else if case.path == Lifecycle::Update && case.change == MutationKind::Scalar && prototype.is_sent(&case.at) {
            self.idle.insert(place.clone());
        }
        self.tried.insert(place);
    }

    /// Whether an update of this attribute has done anything.
    pub fn has_effect(&self, prototype: &Prototype, names: &[String]) -> bool {
        self.effective.contains(&(prototype.resource_type.to_owned(), names.to_vec()))
    }

    pub fn not_tried(&mut self, resource_type: &str, names: &[String], reason: &str) {
        self.reasons.entry((resource_type.to_owned(), names.to_vec())).or_insert_with(|| reason.to_owned());
    }

    /// The copies of each attribute that has no case yet, once for each kind.
    pub fn stand_ins<'a>(&self, copies: &[Place<'a>], catalog: &Catalog) -> Vec<Place<'a>> {
        let tried: HashSet<String> = self.tried.iter().map(|(name, names)| catalog.identity(name, names)).collect();
        let mut met = HashSet::new();
        let is_wanted = |(prototype, names): &Place<'a>| {
            prototype.schema.at(names).is_some_and(|node| !node.is_group())
                && !tried.contains(&catalog.identity(prototype.resource_type, names))
                && met.insert((&prototype.kind, *names))
        };
        copies.iter().copied().filter(is_wanted).collect()
    }

    pub fn coverage(&self, catalog: &Catalog, types: &[&str]) -> Coverage {
        let attributes = |name: &str| {
            let (name, schema) = catalog.get(name).expect("a type of the catalog");
            let places =
                catalog.places(name).filter(|(names, _)| schema.at(names).is_some_and(|node| !node.is_group()));
            places.map(|(names, identity)| ((name.clone(), names.clone()), identity))
        };
        let (sources, types): (Vec<&str>, Vec<&str>) = types.iter().partition(|name| name.starts_with(DATA));
        let all = || types.iter().flat_map(|name| attributes(name));
        let distinct: HashSet<&String> = all().map(|(_, identity)| identity).collect();
        let tried: HashSet<&String> =
            all().filter(|(place, _)| self.tried.contains(place)).map(|(_, identity)| identity).collect();
        let reasons: HashMap<&String, &String> =
            all().filter_map(|(place, identity)| Some((identity, self.reasons.get(&place)?))).collect();

        let runnable = all().filter(|((name, _), _)| !self.left_out.contains_key(name));

        let of_type = |name: &&str| {
            let mut own = TypeCoverage { left_out: self.left_out.get(*name).cloned(), ..TypeCoverage::default() };
            for (place, identity) in attributes(name) {
                let reason = own.left_out.as_ref().or(self.reasons.get(&place)).or(reasons.get(identity).copied());
                if self.idle.contains(&place) && !self.effective.contains(&place) {
                    own.changes_nothing.push(place.1.join("."));
                }
                if self.tried.contains(&place) {
                    own.tried.push(place.1.join("."));
                } else if tried.contains(identity) {
                    own.tried_elsewhere += 1;
                } else {
                    own.not_tried
                        .insert(place.1.join("."), reason.map_or("was not reached", String::as_str).to_owned());
                }
            }
            ((*name).to_owned(), own)
        };
        let of_source = |name: &&str| {
            let whole = ((*name).to_owned(), Vec::new());
            let reason =
                self.left_out.get(*name).or(self.reasons.get(&whole)).map_or("was not reached", String::as_str);
            (name[DATA.len()..].to_owned(), (!self.tried.contains(&whole)).then(|| reason.to_owned()))
        };
        Coverage {
            data_sources: sources.iter().map(of_source).collect(),
            distinct_attributes: distinct.len(),
            distinct_runnable: runnable.map(|(_, identity)| identity).collect::<HashSet<_>>().len(),
            distinct_tried: tried.len(),
            types: types.iter().map(of_type).collect(),
        }
    }
}
