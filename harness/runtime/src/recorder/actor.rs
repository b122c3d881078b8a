//! Who a provider's request comes from, as the API server is to see it.
//!
//! The recorder reaches the server with the harness's own credentials. For anyone else it adds impersonation headers.

use http::{HeaderMap, HeaderValue, header};
use k8s_openapi::api::authentication::v1::{TokenReview, TokenReviewSpec};
use kube::api::PostParams;
use tfconform_format::object::Location;

use super::Gate;

/// The user that stands behind the run's token.
#[derive(Debug, Clone)]
pub struct Actor {
    pub name: String,
    pub is_admin: bool,
    /// How many limited users the run has had.
    pub number: usize,
}

impl Actor {
    /// Replaces any impersonation that the provider has asked for, which would have the harness's rights behind it.
    pub fn sign(&self, headers: &mut HeaderMap) {
        let asked = Vec::from_iter(headers.keys().filter(|name| name.as_str().starts_with("impersonate-")).cloned());
        asked.into_iter().for_each(|name| drop(headers.remove(name)));
        headers.extend(
            HeaderValue::from_str(&self.name).map(|name| (header::HeaderName::from_static("impersonate-user"), name)),
        );
        if self.is_admin {
            headers.insert("impersonate-group", HeaderValue::from_static("system:masters"));
        }
    }

    /// The ServiceAccount whose token this is, if the run has made it or its namespace.
    pub async fn of_token(token: &str, server: &kube::Client, gate: &Gate) -> Option<Self> {
        let spec = TokenReviewSpec { token: Some(token.to_owned()), audiences: None };
        let review = TokenReview { spec, ..TokenReview::default() };
        let status = kube::Api::all(server.clone()).create(&PostParams::default(), &review).await.ok()?.status?;
        let name = status.user.filter(|_| status.authenticated == Some(true))?.username?;
        let (namespace, account) = name.strip_prefix("system:serviceaccount:")?.split_once(':')?;
        let account = Location::parse(&format!("/api/v1/namespaces/{namespace}/serviceaccounts/{account}"))?;
        let is_own = gate.has_made(&account) || gate.has_made(&Location::namespace(namespace));
        is_own.then_some(Self { name, is_admin: false, number: 0 })
    }
}
