//! One request's way through the recorder.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use http::{HeaderValue, Request, Response, StatusCode, header, request::Parts};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use kube::client::Body;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{Exchange, Gate, Injection, Log, Verb};
use crate::{error::causes, object::Refusal};

/// Above the 3 MB that the API server takes, so that the refusal is the server's own.
const LARGEST_REQUEST: usize = 16 << 20;

/// A provider that gives up on a request after this long was failed by the server. Clients drop a slow discovery
/// request in silence, and then complain of a kind that does not exist.
const TOO_SLOW: Duration = Duration::from_secs(10);

/// A request that waits for its answer. If the provider hangs up, this is dropped with `since` still set.
struct Waiting<'a> {
    forwarder: &'a Forwarder,
    since: Option<Instant>,
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        if let Some(waited) = self.since.map(|since| since.elapsed()).filter(|waited| *waited > TOO_SLOW) {
            self.forwarder.break_down(format!(
                "the API server left a request unanswered for {} s; it is overloaded, so try fewer --jobs",
                waited.as_secs()
            ));
        }
    }
}

/// The connection is to be closed with no answer.
#[derive(Debug, thiserror::Error)]
#[error("hung up")]
pub struct HangUp;

pub struct Forwarder {
    pub upstream: kube::Client,
    pub gate: Arc<dyn Gate>,
    pub token: String,
    pub log: watch::Sender<Log>,
}

impl Forwarder {
    pub async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response<Body>, HangUp> {
        let (mut head, body) = request.into_parts();
        if head.headers.remove(header::AUTHORIZATION).is_none_or(|given| given != format!("Bearer {}", self.token)) {
            return Ok(status(401, "this run's token is needed").map(Body::from));
        }
        // Compression only costs time on loopback, and would hide what the server says.
        for name in [header::HOST, header::ACCEPT_ENCODING, header::TRANSFER_ENCODING, header::CONNECTION] {
            head.headers.remove(name);
        }
        let sent = Limited::new(body, LARGEST_REQUEST).collect().await.map_err(|_| HangUp)?.to_bytes();
        let mut waiting = Waiting { forwarder: &self, since: Some(Instant::now()) };
        let answered = match Exchange::of(&head) {
            None => self.pass_on(head, sent).await,
            // In a task of its own, so that a write is on record even if the provider is killed before the answer.
            Some(exchange) => {
                let forwarder = self.clone();
                tokio::spawn(async move { forwarder.record(exchange, head, sent).await }).await.unwrap_or(Err(HangUp))
            }
        };
        waiting.since = None;
        answered
    }

    pub fn break_down(&self, cause: String) {
        self.log.send_modify(|log| log.broken = log.broken.take().or(Some(cause)));
    }

    fn lost(&self, error: &kube::Error) -> HangUp {
        self.break_down(format!("the recorder lost the API server: {}", causes(error)));
        HangUp
    }

    async fn pass_on(&self, head: Parts, sent: Bytes) -> Result<Response<Body>, HangUp> {
        self.upstream.send(Request::from_parts(head, sent.into())).await.map_err(|error| self.lost(&error))
    }

    async fn record(&self, mut exchange: Exchange, mut head: Parts, sent: Bytes) -> Result<Response<Body>, HangUp> {
        let mut injection: Option<Injection> = None;
        self.log.send_modify(|log| {
            injection = log.injections.iter_mut().find_map(|armed| armed.takes(&exchange).then(|| armed.clone()))
        });
        exchange.injected = injection.is_some();

        let response = if let Some(Injection { status: Some(code), retry_after, .. }) = injection {
            let mut response = status(code, "injected by tfconform");
            response
                .headers_mut()
                .extend(retry_after.map(|wait| (header::RETRY_AFTER, HeaderValue::from(wait.as_secs().max(1)))));
            response
        } else if let Err(refused) = self.admit(&exchange).await {
            self.break_down(refused.to_string());
            status(403, &refused.to_string())
        } else {
            let watches = head.uri.query().is_some_and(|query| query.contains("watch="));
            let streams = exchange.verb == Verb::Read && (watches || exchange.location.plural != "secrets");
            // A client that offers protobuf takes JSON too, which the recorder can read.
            let accept = head.headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default();
            if !streams && accept.contains("protobuf") && !accept.contains(";as=") {
                head.headers.insert(header::ACCEPT, HeaderValue::from_static("application/json"));
            }
            let response = self.pass_on(head, sent.clone()).await?;
            if exchange.verb == Verb::Read {
                self.log.send_modify(|log| log.note_read(&exchange.location, exchange.at));
            }
            if streams && response.status().is_success() && !exchange.injected {
                return Ok(response);
            }
            let (head, body) = response.into_parts();
            Response::from_parts(
                head,
                if watches && exchange.injected {
                    Bytes::new()
                } else {
                    body.collect_bytes().await.map_err(|error| self.lost(&error))?
                },
            )
        };

        let answer: Value = serde_json::from_slice(response.body()).unwrap_or_default();
        if !response.status().is_success() {
            exchange.refusal = Some(Refusal::from_status(response.status().as_u16(), &answer));
        }
        if exchange.verb == Verb::Create && exchange.location.name.is_empty() {
            exchange.location.name =
                answer["metadata"]["name"].as_str().or(answer["details"]["name"].as_str()).unwrap_or_default().into();
        }
        let is_new =
            response.status() == StatusCode::CREATED && !exchange.dry_run && exchange.location.subresource.is_none();
        if let Some(uid) = answer["metadata"]["uid"].as_str().filter(|_| is_new) {
            self.gate.created(exchange.location.clone(), uid);
        }
        self.log.send_modify(|log| log.record(exchange, &sent, answer, response.body().len()));
        match injection {
            Some(Injection { status: None, .. }) => Err(HangUp),
            _ => Ok(response.map(Body::from)),
        }
    }

    async fn admit(&self, exchange: &Exchange) -> crate::error::Result<()> {
        let makes_new = exchange.verb == Verb::Create && exchange.location.name.is_empty();
        if exchange.is_write() && !makes_new { self.gate.admit(&exchange.location).await } else { Ok(()) }
    }
}

/// An answer of the recorder's own, in the form of the API server's.
fn status(code: u16, message: &str) -> Response<Bytes> {
    let code = StatusCode::from_u16(code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let reason = match code {
        StatusCode::INTERNAL_SERVER_ERROR => "InternalError".into(),
        StatusCode::UNPROCESSABLE_ENTITY => "Invalid".into(),
        StatusCode::GATEWAY_TIMEOUT => "Timeout".into(),
        _ => code.canonical_reason().unwrap_or_default().replace(' ', ""),
    };
    let body = json!({"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": message, "reason": reason, "code": code.as_u16()});
    let response = Response::builder().status(code).header(header::CONTENT_TYPE, "application/json");
    response.body(body.to_string().into()).expect("a valid header")
}
