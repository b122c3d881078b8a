//! One request about an object, and how it was answered.

use std::time::Instant;

use bytes::Bytes;
use http::{Method, header, request::Parts};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::body;
use crate::object::{Location, Refusal};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Read,
    Create,
    Update,
    Patch,
    /// A server-side apply.
    Apply,
    Delete,
}

/// A write, or a read that was refused.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exchange {
    pub verb: Verb,
    pub location: Location,
    /// Whether the server made the object's name up.
    #[serde(default)]
    pub has_generated_name: bool,
    /// As the server will record it.
    pub manager: String,
    pub force: bool,
    pub dry_run: bool,
    /// Null where it was protobuf.
    pub body: Value,
    /// That protobuf as JSON. It is decoded only to explain a failure.
    pub decoded: Option<Value>,
    #[serde(skip)]
    pub protobuf: Option<Bytes>,
    pub refusal: Option<Refusal>,
    /// The recorder gave the refusal itself or, if there is none, dropped the connection.
    pub injected: bool,
    /// How often the provider read the object after this write, and how many seconds later it last did.
    pub reads: usize,
    pub last_read: f64,
    #[serde(skip, default = "Instant::now")]
    pub at: Instant,
}

impl Exchange {
    /// `None` for a request that is not about objects, such as discovery.
    pub(super) fn of(request: &Parts, sent: &Bytes) -> Option<Self> {
        let header = |name| request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let query = |wanted: &str| {
            let mut pairs = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
            pairs.find(|(name, _)| name == wanted).map(|(_, value)| value.into_owned())
        };
        let mut location = Location::parse(request.uri.path())?;
        let body = body::json(sent);
        // A create names its object only in its body.
        if request.method == Method::POST && location.name.is_empty() {
            location.name = body::name(sent, &body).unwrap_or_default();
        }
        Some(Self {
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

    /// The finalizers that this write asks for itself. An update also repeats those that others have added.
    pub fn finalizers(&self) -> &[Value] {
        if self.verb == Verb::Update { &[] } else { crate::json::items(&self.body["metadata"]["finalizers"]) }
    }

    /// Whether it asked for a real change.
    pub fn is_write(&self) -> bool {
        self.verb != Verb::Read && !self.dry_run
    }

    /// Whether it made one.
    pub fn wrote(&self) -> bool {
        self.is_write() && self.refusal.is_none()
    }
}
