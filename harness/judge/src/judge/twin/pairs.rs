//! Which object of a fresh apply is the twin of which original.

use std::collections::HashMap;

use serde_json::Value;
use tfconform_base::json;

use crate::trace::{FreshApply, FreshObject, Original};

pub struct Pairs<'a> {
    /// For each original.
    pub twins: Vec<Option<&'a FreshObject>>,
    /// The fresh objects that belong to no original.
    pub unpaired: Vec<&'a FreshObject>,
    /// Each twin's uid, with that of its original.
    uids: HashMap<&'a str, &'a str>,
}

impl<'a> Pairs<'a> {
    /// By name. Of the rest, those of one resource and kind pair up in their order, since their names may be generated.
    pub fn of(originals: &'a [Original], fresh: &'a FreshApply) -> Self {
        let mut left: indexmap::IndexMap<_, _> =
            fresh.objects.iter().map(|made| (made.location.identity(), made)).collect();
        let mut twins: Vec<_> =
            originals.iter().map(|original| left.swap_remove(&original.location.identity())).collect();
        left.sort_keys();
        for (original, twin) in
            originals.iter().zip(&mut twins).filter(|(original, twin)| original.now.is_some() && twin.is_none())
        {
            let is_alike = |made: &&FreshObject| {
                made.owner.is_some() && made.owner == original.owner && made.location.plural == original.location.plural
            };
            *twin =
                left.values().position(is_alike).and_then(|index| left.shift_remove_index(index)).map(|(_, made)| made);
        }
        let uid = |object: &'a Value| object["metadata"]["uid"].as_str();
        let uids = originals
            .iter()
            .zip(&twins)
            .filter_map(|(original, twin)| Some((uid(&(*twin)?.object)?, uid(original.now.as_ref()?)?)));
        Self { uids: uids.collect(), twins, unpaired: left.into_values().collect() }
    }

    /// The twin of the original with this index, with the originals' uids in place of the twins'.
    pub fn twin(&self, index: usize) -> Option<Value> {
        let as_original = |text: &str| self.uids.get(text).copied().unwrap_or(text).to_owned();
        self.twins[index].map(|twin| json::map_strings(&twin.object, &as_original))
    }
}
