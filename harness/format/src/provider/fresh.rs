//! The form of a configuration that a fresh create applies. It repeats nothing that acts outside the cluster.

use std::{path::Path, sync::Arc};

use indexmap::IndexMap;
use tfconform_base::Result;

use super::Profile;
use crate::hcl::syntax::{Edits, File, is_configuration};

/// The same files with no imports and no provisioners, and with the arguments that the profiles ask for.
pub fn for_fresh_create(
    files: &IndexMap<String, String>,
    profiles: &[Arc<Profile>],
) -> Result<IndexMap<String, String>> {
    let mut fresh = files.clone();
    for (path, text) in fresh.iter_mut().filter(|(path, _)| is_configuration(path)) {
        let file = File::parse(Path::new(path), text.clone(), true)?;
        let mut edits = Edits::new(&file);
        file.entries.iter().filter(|block| block.name == "import").for_each(|block| edits.remove(block));
        for block in file.entries.iter().filter(|block| block.name == "resource") {
            let rules = profiles.iter().find_map(|profile| profile.resources.get(block.label(0)));
            let set = rules.map(|rules| &rules.fresh_create).filter(|set| !set.is_empty());
            let triggers = block.child("lifecycle").into_iter().flat_map(|lifecycle| &lifecycle.children);
            let goes = |name: &str| name == "provisioner" || set.is_some_and(|set| set.contains_key(name));
            let gone = block.children.iter().filter(|child| goes(&child.name));
            gone.chain(triggers.filter(|child| child.name == "action_trigger")).for_each(|child| edits.remove(child));
            set.into_iter().flatten().for_each(|(name, value)| edits.add(block, name, &value.to_string(), value));
        }
        *text = edits.apply();
    }
    Ok(fresh)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use crate::{hcl::Outline, provider::Profiles};

    #[rstest]
    #[case::native(
        "a.tf",
        "import { to = t.a }\nresource \"helm_release\" \"a\" {\n wait = true\n provisioner \"local-exec\" { command = \"é\" }\n}"
    )]
    #[case::json(
        "a.tf.json",
        r#"{"import": {"to": "t.a"}, "resource": {"helm_release": {"a": {"wait": true, "provisioner": [{"local-exec": {}}]}}}}"#
    )]
    fn nothing_is_left_that_would_run_again(#[case] path: &str, #[case] text: &str) {
        let profiles = [Profiles::load(&[]).unwrap().get("hashicorp/helm").unwrap()];
        let fresh = super::for_fresh_create(&[(path.into(), text.into())].into(), &profiles).unwrap();
        let outline = Outline::of_file(path, &fresh[0]);
        assert_eq!(*outline.resources().next().unwrap().2, json!({"disable_webhooks": true, "wait": false}));
        assert!(!outline.has("import"));
    }
}
