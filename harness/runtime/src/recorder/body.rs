//! The bodies of requests and answers. Clients send JSON, YAML for an apply, or protobuf.

use bytes::Bytes;
use http::{HeaderValue, Response, StatusCode, header, request::Parts};
use prost::encoding::string;
use serde_json::{Value, json};

use super::protobuf::{MAGIC, envelope, field};

pub const JSON: &str = "application/json";
/// The numbers of `raw` in the envelope, and of `metadata` in any object.
const RAW: u32 = 2;
const METADATA: u32 = 1;
/// Those of a PersistentVolume's `spec`, its source, `hostPath` and `path`.
const HOST_PATH: [u32; 4] = [2, 2, 3, 1];

/// A field of an object's `metadata`, with its number in protobuf.
#[derive(Clone, Copy)]
pub enum Metadata {
    Name = 1,
    Uid = 5,
    ResourceVersion = 6,
}

pub fn is_protobuf(sent: &[u8]) -> bool {
    sent.starts_with(MAGIC)
}

/// Null if it is empty or protobuf.
pub fn json(sent: &[u8]) -> Value {
    if sent.is_empty() || is_protobuf(sent) {
        return Value::Null;
    }
    serde_json::from_slice(sent).or_else(|_| serde_yaml::from_slice(sent)).unwrap_or_default()
}

/// The name of the object in a body. `json` is what [`json`] made of it.
pub fn name(sent: &[u8], json: &Value) -> Option<String> {
    match envelope(sent) {
        Some((_, object)) => String::from_utf8(field(field(object, METADATA)?, Metadata::Name as u32)?.to_vec()).ok(),
        None => json["metadata"]["name"].as_str().map(str::to_owned),
    }
}

/// The folder that a PersistentVolume names. `json` is what [`json`] made of the body.
pub fn host_path(sent: &[u8], json: &Value) -> Option<String> {
    match envelope(sent) {
        Some((_, volume)) => String::from_utf8(HOST_PATH.into_iter().try_fold(volume, field)?.to_vec()).ok(),
        None => json["spec"]["hostPath"]["path"].as_str().map(str::to_owned),
    }
}

/// The same body with another value in one field. A body that holds no object stays as it is.
pub fn with_metadata(sent: &Bytes, field: Metadata, text: &str) -> Bytes {
    let Some((_, object)) = envelope(sent) else {
        let key = match field {
            Metadata::Name => "name",
            Metadata::Uid => "uid",
            Metadata::ResourceVersion => "resourceVersion",
        };
        let mut body = json(sent);
        let Some(metadata) = body.get_mut("metadata").and_then(Value::as_object_mut) else { return sent.clone() };
        metadata.insert(key.into(), text.into());
        return body.to_string().into();
    };
    // A field that comes a second time replaces the first, and a message that does is merged into it.
    let (mut metadata, mut object, mut whole) = (Vec::new(), object.to_vec(), sent.to_vec());
    string::encode(field as u32, &text.to_owned(), &mut metadata);
    prost::encoding::bytes::encode(METADATA, &metadata, &mut object);
    prost::encoding::bytes::encode(RAW, &object, &mut whole);
    whole.into()
}

pub fn query(request: &Parts, wanted: &str) -> Option<String> {
    let mut pairs = form_urlencoded::parse(request.uri.query()?.as_bytes());
    pairs.find(|(name, _)| name == wanted).map(|(_, value)| value.into_owned())
}

pub fn watches(request: &Parts) -> bool {
    query(request, "watch").is_some_and(|value| value != "false")
}

/// A client that offers protobuf takes JSON too, which the recorder can read.
pub fn ask_for_json(request: &mut Parts) {
    let accept = request.headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default();
    if let Ok(accept) = HeaderValue::from_str(&accept.replace("vnd.kubernetes.protobuf", "json")) {
        request.headers.insert(header::ACCEPT, accept);
    }
}

/// An answer of the recorder's own, in the form of the API server's.
pub fn status(code: u16, message: &str) -> Response<Bytes> {
    let code = StatusCode::from_u16(code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let reason = match code {
        StatusCode::INTERNAL_SERVER_ERROR => "InternalError".into(),
        StatusCode::UNPROCESSABLE_ENTITY => "Invalid".into(),
        StatusCode::GATEWAY_TIMEOUT => "Timeout".into(),
        _ => code.canonical_reason().unwrap_or_default().replace(' ', ""),
    };
    let body = json!({"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": message, "reason": reason, "code": code.as_u16()});
    let response = Response::builder().status(code).header(header::CONTENT_TYPE, JSON);
    response.body(body.to_string().into()).expect("a valid header")
}
