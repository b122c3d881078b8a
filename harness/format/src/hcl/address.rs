//! The address of a module, a resource or one of its instances.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

/// A name, and the index that may follow it.
const PART: &str = r#"(\w[\w-]*)(\[(?:\d+|"(?:[^"\\\n]|\\.)*")\])?"#;
static ONE_PART: LazyLock<Regex> = LazyLock::new(|| Regex::new(PART).expect("valid"));
static WHOLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!(r"^{PART}(?:\.{PART})+$")).expect("valid"));

/// Such as `module.shop["eu"].data.kubernetes_secret_v1.login[0]`.
#[derive(Debug, Clone, PartialEq)]
pub struct Address<'a> {
    /// Each name, with its index in brackets.
    parts: Vec<(&'a str, Option<&'a str>)>,
    /// How many of them name modules.
    in_modules: usize,
}

impl<'a> Address<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let part = |found: regex::Captures<'a>| Some((found.get(1)?.as_str(), found.get(2).map(|it| it.as_str())));
        let parts: Vec<_> = ONE_PART.captures_iter(text).map(part).collect::<Option<_>>()?;
        let in_modules = 2 * parts.chunks_exact(2).take_while(|call| call[0].0 == "module").count();
        WHOLE.is_match(text).then_some(Self { parts, in_modules })
    }

    /// The names of the module calls that lead to it.
    pub fn modules(&self) -> Vec<&'a str> {
        self.parts[..self.in_modules].iter().skip(1).step_by(2).map(|(name, _)| *name).collect()
    }

    /// The type and the labels of its block, such as `["resource", "helm_release", "web"]`. A module has none.
    pub fn header(&self) -> Option<[&'a str; 3]> {
        match self.parts[self.in_modules..] {
            [(mode @ ("data" | "ephemeral"), None), (kind, None), (name, _)] => Some([mode, kind, name]),
            [(kind, None), (name, _)] => Some(["resource", kind, name]),
            _ => None,
        }
    }

    pub fn resource_type(&self) -> Option<&'a str> {
        self.header().map(|[_, kind, _]| kind)
    }

    /// Whether it names a block of the root module, with no index.
    pub fn is_plain(&self) -> bool {
        self.in_modules == 0 && self.parts.iter().all(|(_, index)| index.is_none())
    }

    /// The address with no indexes, which names the block that the instance comes from.
    pub fn block(&self) -> String {
        join(&self.parts)
    }

    /// The same, as its own module knows it.
    pub fn block_in_module(&self) -> String {
        join(&self.parts[self.in_modules..])
    }

    /// An address with no index stands for all of its instances, and a module's for all that is in it.
    pub fn covers(address: &str, instance: &str) -> bool {
        instance.strip_prefix(address).is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']))
    }
}

fn join(parts: &[(&str, Option<&str>)]) -> String {
    parts.iter().map(|(name, _)| *name).join(".")
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn an_index_may_hold_anything() {
        let address = Address::parse(r#"module.a["x.y[\"]"].module.b.data.t.n[0]"#).unwrap();
        assert_eq!((address.modules(), address.header()), (vec!["a", "b"], Some(["data", "t", "n"])));
        assert_eq!([address.block(), address.block_in_module()], ["module.a.module.b.data.t.n", "data.t.n"]);
    }

    #[rstest]
    fn other_texts_are_no_address(#[values("web", "deployments.apps/web", "t.n[", "t.n\n}", "t..n")] text: &str) {
        assert_eq!(Address::parse(text), None);
    }
}
