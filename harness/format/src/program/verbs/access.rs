//! `webhook` and `user`.

use tfconform_base::json::FieldPath;

use super::table::Compiled;
use crate::{
    program::{Admission, Operation, Webhook, Write, context::Context},
    scenario::{self, User},
};

pub fn webhook(context: &mut Context, options: &scenario::Webhook, at: &FieldPath) -> Compiled {
    let (kind, deny) = (options.kind.clone(), context.text("deny", &options.deny, at));
    let (admission, effect) = match (options.patch.clone(), deny, options.off) {
        (Some(patch), None, false) => (Some(Admission::Patch(patch)), "patches"),
        (None, Some(message), false) => (Some(Admission::Deny(message)), "denies"),
        (None, None, true) => (None, "off"),
        _ => {
            context.reject(at, "needs one of `patch`, `deny` and `off: true`");
            (None, "")
        }
    };
    let is_kind = |kind: &String| {
        kind.starts_with(|c: char| c.is_ascii_uppercase()) && kind.chars().all(|c| c.is_ascii_alphanumeric())
    };
    context.require(kind.as_ref().map_or(options.off, is_kind), &at.key("kind"), "needs a `kind`, such as Deployment");
    let is_exempt = kind.as_ref().is_some_and(|kind| kind.ends_with("WebhookConfiguration"));
    context.require(!is_exempt, &at.key("kind"), "names a kind for which the API server calls no webhook");
    let about = format!("{effect} {}", kind.as_deref().unwrap_or_default());
    Compiled::new(about, Operation::Write(Write::Webhook(Webhook { kind, admission })))
}

pub fn user(context: &mut Context, user: &User, at: &FieldPath) -> Compiled {
    for (key, rules) in [("rules", &user.rules), ("cluster_rules", &user.cluster_rules)] {
        for (index, rule) in rules.iter().enumerate() {
            let is_whole = match rule.non_resource_urls.is_empty() {
                true => !rule.api_groups.is_empty() && !rule.resources.is_empty(),
                false => key == "cluster_rules" && rule.resources.is_empty(),
            };
            let message =
                "has a rule for the `user` that lacks `verbs`, `resources` or `apiGroups`; the core group is \"\"";
            let subject = if context.step.is_some() { "" } else { "the scenario " };
            let at = at.key(key).index(index);
            context.require(is_whole && !rule.verbs.is_empty(), &at, &format!("{subject}{message}"));
        }
    }
    Compiled::new("", Operation::Write(Write::User(user.clone())))
}
