//! A shorter OpenAPI v2 document, for a provider that reads only the types in it.

use std::sync::LazyLock;

use http::{Response, StatusCode, header};
use indexmap::IndexMap;
use kube::client::Body;
use regex::Regex;
use serde_json::value::RawValue;

pub const PATH: &str = "/openapi/v2";

/// It cannot match inside a string, where each quote has a backslash. A field of that name has an object as its value.
static DESCRIPTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""description":"(?:[^"\\]|\\.)*""#).expect("valid"));

/// Any answer but the document as JSON stays as it is.
pub async fn shorten(response: Response<Body>) -> kube::Result<Response<Body>> {
    let (mut head, body) = response.into_parts();
    let whole = body.collect_bytes().await?;
    let Some(short) = types_only(&whole).filter(|_| head.status == StatusCode::OK) else {
        return Ok(Response::from_parts(head, whole.into()));
    };
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.remove(header::ETAG);
    Ok(Response::from_parts(head, short.into_bytes().into()))
}

/// The document with no paths, and with empty descriptions.
fn types_only(whole: &[u8]) -> Option<String> {
    let mut document: IndexMap<&str, &RawValue> = serde_json::from_slice(whole).ok()?;
    *document.get_mut("paths")? = serde_json::from_str("{}").ok()?;
    Some(DESCRIPTION.replace_all(&serde_json::to_string(&document).ok()?, r#""description":"""#).into_owned())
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
