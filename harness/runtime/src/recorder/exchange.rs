//! Reads a request about an object.

use std::time::Instant;

use bytes::Bytes;
use http::{Method, header, request::Parts};
use tfconform_format::object::Location;
use tfconform_judge::trace::{Exchange, Verb};

use super::body;

/// `None` for a request that is not about objects, such as discovery.
pub fn of(request: &Parts, sent: &Bytes) -> Option<Exchange> {
    let header = |name| request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let query = |name| body::query(request, name);
    let mut location = Location::parse(request.uri.path())?;
    let body = body::json(sent);
    // A create names its object only in its body.
    if request.method == Method::POST && location.name.is_empty() {
        location.name = body::name(sent, &body).unwrap_or_default();
    }
    Some(Exchange {
        verb: match request.method {
            Method::POST => Verb::Create,
            Method::PUT => Verb::Update,
            Method::PATCH if header(header::CONTENT_TYPE).starts_with("application/apply-patch") => Verb::Apply,
            Method::PATCH => Verb::Patch,
            Method::DELETE => Verb::Delete,
            _ => Verb::Read,
        },
        location,
        has_generated_name: false,
        manager: query("fieldManager")
            .unwrap_or_else(|| header(header::USER_AGENT).split('/').next().unwrap_or_default().into()),
        force: query("force").is_some_and(|value| value == "true"),
        dry_run: query("dryRun").is_some(),
        body,
        decoded: None,
        protobuf: body::is_protobuf(sent).then(|| sent.clone()),
        refusal: None,
        injected: false,
        reads: 0,
        last_read: 0.0,
        at: Instant::now(),
    })
}
