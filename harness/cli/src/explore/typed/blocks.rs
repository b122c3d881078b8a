//! Blocks in which everything fails in one way. Such a block is one finding, and the rest of it is not tried.

use std::collections::{BTreeSet, HashMap};

use super::schema::{Names, Node};
use crate::explore::case::{Case, Lifecycle};

/// So many attributes must fail, or else all that the block has.
const ENOUGH: usize = 4;

#[derive(Default)]
pub struct Blocks(HashMap<(usize, Lifecycle), OnePath>);

/// What the cases of one prototype have shown on one path.
#[derive(Default)]
struct OnePath {
    working: BTreeSet<Names>,
    /// By the way in which they fail.
    failing: HashMap<String, BTreeSet<Names>>,
    broken: Vec<BrokenBlock>,
}

pub struct BrokenBlock {
    way: String,
    /// Where its first failures were. Its finding is named after this.
    pub first: Names,
    /// Later failures may show that more is broken.
    whole: Names,
}

impl Blocks {
    /// `way` is how the case failed. With none, it has shown that its attribute works.
    pub fn note(&mut self, case: &Case, way: Option<String>) {
        let own = self.0.entry((case.prototype, case.path)).or_default();
        way.map_or(&mut own.working, |way| own.failing.entry(way).or_default()).insert(case.at.clone());
    }

    /// Looks for broken blocks. Call it after all cases of a run are noted, since one that works clears its block.
    pub fn update<'a>(&mut self, schema_of: impl Fn(usize) -> &'a Node) {
        for ((prototype, _), OnePath { working, failing, broken }) in &mut self.0 {
            for (way, attribute) in failing.iter().flat_map(|(way, all)| all.iter().map(move |names| (way, names))) {
                let mut outer = (0..attribute.len()).map(|depth| &attribute[..depth]);
                let Some(outer) = outer.find(|block| !working.iter().any(|names| names.starts_with(block))) else {
                    continue;
                };
                let inside = Vec::from_iter(failing[way].iter().filter(|names| names.starts_with(outer)));
                let holds_all = |depth: &usize| inside.iter().all(|names| names.starts_with(&attribute[..*depth]));
                let whole = attribute[..(0..attribute.len()).rfind(holds_all).unwrap_or_default()].to_vec();
                if inside.len() < schema_of(*prototype).at(&whole).map_or(ENOUGH, Node::size).clamp(2, ENOUGH) {
                    continue;
                }
                match broken.iter_mut().find(|block| block.way == *way && block.whole.starts_with(&whole)) {
                    Some(block) => block.whole = whole,
                    None => broken.push(BrokenBlock { way: way.clone(), first: whole.clone(), whole }),
                }
            }
        }
    }

    fn around(&self, prototype: usize, path: Lifecycle, names: &[String]) -> impl Iterator<Item = &BrokenBlock> {
        let all = self.0.get(&(prototype, path)).into_iter().flat_map(|own| &own.broken);
        Vec::from_iter(all.filter(|block| names.starts_with(&block.whole))).into_iter()
    }

    pub fn is_broken(&self, prototype: usize, path: Lifecycle, names: &[String]) -> bool {
        self.around(prototype, path, names).next().is_some()
    }

    /// The broken block that explains a case which fails in this way.
    pub fn explaining(&self, case: &Case, way: &str) -> Option<&BrokenBlock> {
        self.around(case.prototype, case.path, &case.at).find(|block| block.way == way)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;
    use crate::explore::typed::schema::resource_types;

    #[rstest]
    #[case::the_block(
        "spec.template.a spec.template.b spec.template.c spec.template.d",
        "spec.size",
        Some("spec.template")
    )]
    #[case::no_more_than_was_tried(
        "spec.template.a spec.template.b spec.template.c spec.template.d",
        "",
        Some("spec.template")
    )]
    #[case::one_works("spec.template.a spec.template.b spec.template.c spec.template.d", "spec.template.e", None)]
    #[case::too_few("spec.template.a spec.template.b spec.template.c", "spec.size", None)]
    #[case::all_of_a_small_block("spec.pair.a spec.pair.b", "spec.size", Some("spec.pair"))]
    fn a_block_is_broken_if_enough_fails_and_nothing_works(
        #[case] failing: &str,
        #[case] working: &str,
        #[case] broken: Option<&str>,
    ) {
        let block = |names: &[&str]| {
            let attributes = serde_json::Value::from_iter(names.iter().map(|name| (*name, json!({"optional": true}))));
            json!({"block": {"attributes": attributes}})
        };
        let mut spec = block(&["size"]);
        spec["block"]["block_types"] =
            json!({"template": block(&["a", "b", "c", "d", "e"]), "pair": block(&["a", "b"])});
        let printed =
            json!({"provider_schemas": {"p": {"resource_schemas": {"t": {"block": {"block_types": {"spec": spec}}}}}}});
        let types = resource_types(&serde_json::from_value(printed).unwrap());

        let cases = |list: &str| {
            let case = |at: &str| Case { at: at.split('.').map(String::from).collect(), ..Case::default() };
            Vec::from_iter(list.split_whitespace().map(case))
        };
        let mut blocks = Blocks::default();
        cases(failing).iter().for_each(|case| blocks.note(case, Some("live".into())));
        cases(working).iter().for_each(|case| blocks.note(case, None));
        blocks.update(|_| &types["t"]);
        assert_eq!(blocks.explaining(&cases(failing)[0], "live").map(|block| block.first.join(".")).as_deref(), broken);
        assert!(blocks.explaining(&cases(failing)[0], "converges").is_none());
    }
}
