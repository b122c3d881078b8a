//! `user`: makes the providers act as a user who has just some RBAC rights.

use std::{sync::atomic::Ordering, time::Duration};

use k8s_openapi::api::authorization::v1::{
    NonResourceAttributes, ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec,
};
use kube::api::PostParams;
use serde_json::json;
use tfconform_base::{Context as _, Result};
use tfconform_format::{
    object::Location,
    scenario::{Rule, User},
};

use crate::{cluster::Api, execute::context::Context, recorder::Actor};

const RBAC: &str = "rbac.authorization.k8s.io";
const GRANT_LIMIT: Duration = Duration::from_secs(30);

/// Each call makes a new user, so that the rights of the one before play no part.
pub async fn act_as(context: &Context<'_>, user: &User) -> Result<()> {
    let namespace = &context.job.lease.namespace;
    let number = context.recorder.log().borrow().actor.as_ref().map_or(0, |actor| actor.number) + 1;
    let actor = Actor { name: format!("{namespace}-user-{number}"), is_admin: false, number };
    grant(context, &actor.name, "Role", Some(namespace), &user.rules).await?;
    grant(context, &actor.name, "ClusterRole", None, &user.cluster_rules).await?;
    context.recorder.log().send_modify(|log| log.actor = Some(actor));
    context.caches_are_stale.store(true, Ordering::Relaxed);
    Ok(())
}

async fn grant(
    context: &Context<'_>,
    user: &str,
    kind: &str,
    namespace: Option<&String>,
    rules: &[Rule],
) -> Result<()> {
    let rules: Vec<Rule> =
        serde_json::from_value(context.rendering().value(&json!(rules))).context("cannot read the rules")?;
    let Some(first) = rules.first() else { return Ok(()) };
    let role = json!({"metadata": {"name": user}, "rules": rules});
    let binding = json!({
        "metadata": {"name": user},
        "roleRef": {"apiGroup": RBAC, "kind": kind, "name": user},
        "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user}],
    });
    for (suffix, object) in [("s", role), ("bindings", binding)] {
        let plural = format!("{}{suffix}", kind.to_lowercase());
        let place = Location { namespace: namespace.cloned(), ..Location::cluster_scoped(RBAC, &plural, user) };
        context.job.lease.owner.create(&place, object, "tfconform", "cannot give the `user` its rules".into()).await?;
    }
    // The server's authorizer hears of a new binding a moment later.
    let (reviews, review) = (kube::Api::all(context.api().client()), review_of(first, user, namespace));
    Api::wait(GRANT_LIMIT, "the rules of the `user` did not take effect", || async {
        let answer =
            reviews.create(&PostParams::default(), &review).await.context("cannot check the rights of the `user`")?;
        Ok(answer.status.is_some_and(|status| status.allowed))
    })
    .await
}

/// Asks for one of the things that a rule allows.
fn review_of(rule: &Rule, user: &str, namespace: Option<&String>) -> SubjectAccessReview {
    let (verb, path) = (rule.verbs.first().cloned(), rule.non_resource_urls.first().cloned());
    let of_resource = rule.resources.first().map(|resource| {
        let (resource, subresource) = resource.split_once('/').unwrap_or((resource, ""));
        ResourceAttributes {
            verb: verb.clone(),
            group: rule.api_groups.first().cloned(),
            resource: Some(resource.into()),
            subresource: Some(subresource.into()),
            name: rule.resource_names.first().cloned(),
            namespace: namespace.cloned(),
            ..ResourceAttributes::default()
        }
    });
    let spec = SubjectAccessReviewSpec {
        user: Some(user.into()),
        non_resource_attributes: of_resource.is_none().then_some(NonResourceAttributes { verb, path }),
        resource_attributes: of_resource,
        ..SubjectAccessReviewSpec::default()
    };
    SubjectAccessReview { spec, ..SubjectAccessReview::default() }
}
