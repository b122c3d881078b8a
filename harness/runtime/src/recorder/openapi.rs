//! A shorter OpenAPI v2 document, for a provider that reads only the types in it.

use bytes::Bytes;
use http::{HeaderValue, Request, Response, StatusCode, header, request::Parts};
use indexmap::IndexMap;
use kube::client::Body;
use parking_lot::Mutex;
use regex::regex;
use serde_json::value::RawValue;

pub const PATH: &str = "/openapi/v2";

/// Keeps the last short document, with the ETag of the whole one. So the server sends it only when it has changed.
#[derive(Debug, Default)]
pub struct ShortOpenApi(Mutex<Option<(HeaderValue, Bytes)>>);

impl ShortOpenApi {
    /// Any answer but the document as JSON stays as it is.
    pub(super) async fn fetch(&self, server: &kube::Client, mut request: Parts) -> kube::Result<Response<Body>> {
        let last = self.0.lock().clone();
        let last = last.filter(|_| !request.headers.contains_key(header::IF_NONE_MATCH));
        request.headers.extend(last.iter().map(|(tag, _)| (header::IF_NONE_MATCH, tag.clone())));
        let (head, body) = server.send(Request::from_parts(request, Body::empty())).await?.into_parts();
        let body = body.collect_bytes().await?;
        let short = match head.status {
            StatusCode::NOT_MODIFIED => last.map(|(_, short)| short),
            StatusCode::OK => types_only(&body).map(Bytes::from),
            _ => None,
        };
        let Some(short) = short else { return Ok(Response::from_parts(head, body.into())) };
        if let Some(tag) = head.headers.get(header::ETAG) {
            *self.0.lock() = Some((tag.clone(), short.clone()));
        }
        Ok(Response::builder().header(header::CONTENT_TYPE, "application/json").body(short.into()).expect("valid"))
    }
}

/// The document with no paths, and with empty descriptions.
fn types_only(whole: &[u8]) -> Option<String> {
    let mut document: IndexMap<&str, &RawValue> = serde_json::from_slice(whole).ok()?;
    *document.get_mut("paths")? = serde_json::from_str("{}").ok()?;
    // It cannot match inside a string, where each quote has a backslash. A field of that name holds an object.
    let description = regex!(r#""description":"(?:[^"\\]|\\.)*""#);
    Some(description.replace_all(&serde_json::to_string(&document).ok()?, r#""description":"""#).into_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_type_stays() {
        let document = |paths: Value, text: &str| {
            let field = json!({"type": "string", "pattern": r#""description":"a""#, "description": text});
            json!({"paths": paths, "definitions": {"a": {"description": text, "properties": {"description": field}}}})
        };
        let whole = document(json!({"/api": {}}), r#"Says "é", and ends in \"#).to_string();
        assert_eq!(types_only(whole.as_bytes()), Some(document(json!({}), "").to_string()));
        assert_eq!(types_only(b"k8s\0"), None);
    }
}
