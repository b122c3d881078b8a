//! Any request and its answer, whole, for `--trace`. Headers are left out, and with them all credentials.

use std::time::SystemTime;

use bytes::Bytes;
use http::request::Parts;
use serde_json::Value;

#[derive(Debug)]
pub struct Message {
    pub at: SystemTime,
    pub method: String,
    /// With its query.
    pub path: String,
    pub sent: Bytes,
    /// `None` if the server did not answer.
    pub status: Option<u16>,
    /// Null for discovery, OpenAPI documents and watches, which are passed on unread.
    pub answer: Value,
}

impl Message {
    pub(super) fn of(request: &Parts, sent: &Bytes) -> Self {
        let (method, path) = (request.method.to_string(), request.uri.to_string());
        Self { at: SystemTime::now(), method, path, sent: sent.clone(), status: None, answer: Value::Null }
    }

    /// Null if there is no body, or if it is protobuf that `messages` does not know.
    pub fn body(&self, messages: &super::Messages) -> Value {
        messages.decode(&self.sent).unwrap_or_else(|| super::body::json(&self.sent))
    }
}
