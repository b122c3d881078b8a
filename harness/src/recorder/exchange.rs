//! What the recorder keeps.

use std::time::Instant;

use http::{Method, header, request::Parts};
use serde_json::Value;

use super::fault::Injection;
use crate::object::{Location, Refusal};

/// A provider that writes in a loop must not fill the memory.
const MOST_EXCHANGES: usize = 2000;
const MOST_BODY_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, Copy, PartialEq)]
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
#[derive(Debug, Clone)]
pub struct Exchange {
    pub verb: Verb,
    pub location: Location,
    /// As the server will record it.
    pub manager: String,
    pub force: bool,
    pub dry_run: bool,
    /// Null where it was protobuf, as it is from typed clients.
    pub body: Value,
    pub refusal: Option<Refusal>,
    /// The recorder gave the refusal itself or, if there is none, dropped the connection.
    pub injected: bool,
    /// Whether the provider read the object after writing it.
    pub read_back: bool,
    pub at: Instant,
}

impl Exchange {
    /// `None` for a request that is not about objects, such as discovery.
    pub(super) fn of(request: &Parts) -> Option<Self> {
        let header = |name| request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let query = |wanted: &str| {
            let mut pairs = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
            pairs.find(|(name, _)| name == wanted).map(|(_, value)| value.into_owned())
        };
        Some(Self {
            verb: match request.method {
                Method::POST => Verb::Create,
                Method::PUT => Verb::Update,
                Method::PATCH if header(header::CONTENT_TYPE).starts_with("application/apply-patch") => Verb::Apply,
                Method::PATCH => Verb::Patch,
                Method::DELETE => Verb::Delete,
                _ => Verb::Read,
            },
            location: Location::parse(request.uri.path())?,
            manager: query("fieldManager")
                .unwrap_or_else(|| header(header::USER_AGENT).split('/').next().unwrap_or_default().into()),
            force: query("force").is_some_and(|value| value == "true"),
            dry_run: query("dryRun").is_some(),
            body: Value::Null,
            refusal: None,
            injected: false,
            read_back: false,
            at: Instant::now(),
        })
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

#[derive(Debug, Default)]
pub struct Log {
    pub exchanges: Vec<Exchange>,
    /// The Secrets that passed, whose values must stay out of every report.
    pub secrets: Vec<Value>,
    /// The first time that the fault was ours: the server could not be reached, or the gate refused a write.
    pub broken: Option<String>,
    /// The faults that are armed.
    pub injections: Vec<Injection>,
    body_bytes: usize,
}

impl Log {
    pub(super) fn record(&mut self, mut exchange: Exchange, sent: &[u8], answer: Value, answer_bytes: usize) {
        let is_secret = exchange.location.plural == "secrets" && !self.secrets.contains(&answer);
        self.body_bytes += sent.len() + if is_secret { answer_bytes } else { 0 };
        let has_room = self.body_bytes < MOST_BODY_BYTES;
        if is_secret && has_room {
            self.secrets.push(answer);
        }
        let is_news = exchange.verb != Verb::Read
            || exchange.injected
            || exchange.refusal.as_ref().is_some_and(|refusal| refusal.code != 404);
        if is_news && self.exchanges.len() < MOST_EXCHANGES {
            exchange.body = if has_room {
                serde_json::from_slice(sent).or_else(|_| serde_yaml::from_slice(sent)).unwrap_or_default()
            } else {
                Value::Null
            };
            exchange.at = Instant::now();
            self.exchanges.push(exchange);
        }
    }

    /// Notes an answered read of an object, or of its collection.
    pub(super) fn note_read(&mut self, read: &Location, asked_at: Instant) {
        let covers =
            |written: &Location| read.same_collection(written) && (read.name.is_empty() || read.name == written.name);
        for write in
            self.exchanges.iter_mut().filter(|write| write.wrote() && write.at <= asked_at && covers(&write.location))
        {
            write.read_back = true;
        }
    }
}
