//! One request about an object, and how it was answered.

use std::time::Instant;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_format::object::{Location, Refusal};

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
    /// The finalizers that this write asks for itself. An update also repeats those that others have added.
    pub fn finalizers(&self) -> &[Value] {
        if self.verb == Verb::Update { &[] } else { tfconform_base::json::items(&self.body["metadata"]["finalizers"]) }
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
