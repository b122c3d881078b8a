//! One request's way through the recorder.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, Request, Response, StatusCode, header, request::Parts};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use kube::client::Body;
use serde_json::Value;
use tfconform_base::causes;
use tfconform_format::{object::Refusal, program::FaultEffect};
use tokio::sync::watch;

use super::{Actor, Exchange, Gate, Log, Twin, Verb, body::status, openapi, wire::Message};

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
    pub gate: Arc<Gate>,
    pub token: String,
    pub log: watch::Sender<Log>,
    pub twin: watch::Sender<Option<Arc<Twin>>>,
}

impl Forwarder {
    pub async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response<Body>, HangUp> {
        let (mut head, body) = request.into_parts();
        if !self.authenticate(&mut head.headers).await {
            self.log.send_modify(|log| log.refused_credentials = true);
            return Ok(status(401, "this run's token is needed").map(Body::from));
        }
        // Compression only costs time on loopback, and would hide what the server says.
        for name in [header::HOST, header::ACCEPT_ENCODING, header::TRANSFER_ENCODING, header::CONNECTION] {
            head.headers.remove(name);
        }
        let sent = Limited::new(body, LARGEST_REQUEST).collect().await.map_err(|_| HangUp)?.to_bytes();
        let mut waiting = Waiting { forwarder: &self, since: Some(Instant::now()) };
        let (forwarder, twin) = (self.clone(), self.twin.borrow().clone());
        let message = (self.log.borrow().wire.is_some() && twin.is_none()).then(|| Message::of(&head, &sent));
        let answered = match super::exchange::of(&head, &sent) {
            None => {
                let response = match head.uri.path() {
                    openapi::PATH => self.pass_on_for_openapi(head, sent).await,
                    _ => self.pass_on(head, sent).await,
                };
                self.keep(message, response.as_ref().ok().map(Response::status), Value::Null);
                response
            }
            // In a task of its own, so that a write is on record even if the provider is killed before the answer.
            Some(exchange) => tokio::spawn(async move {
                match twin {
                    Some(twin) => twin.answer(exchange, head, sent).await.map_err(|error| forwarder.lost(&error)),
                    None => forwarder.record(exchange, head, sent, message).await,
                }
            })
            .await
            .unwrap_or(Err(HangUp)),
        };
        waiting.since = None;
        answered
    }

    /// Replaces a request's credentials by the name of the user that it is to run as. False if they are a stranger's.
    async fn authenticate(&self, headers: &mut HeaderMap) -> bool {
        let given = headers.remove(header::AUTHORIZATION);
        let Some(token) = given.as_ref().and_then(|given| given.to_str().ok()?.strip_prefix("Bearer ")) else {
            return false;
        };
        let mut actor = self.log.borrow().actor.clone();
        if token != self.token {
            let Some(account) = Actor::of_token(token, &self.upstream, &self.gate).await else { return false };
            actor = Some(account);
        }
        if let Some(mut actor) = actor {
            // A fresh create is the harness's own question, and uses names that the user's rules may not allow.
            actor.is_admin |= self.twin.borrow().is_some();
            actor.sign(headers);
        }
        true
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

    async fn pass_on_for_openapi(&self, head: Parts, sent: Bytes) -> Result<Response<Body>, HangUp> {
        let short = self.log.borrow().short_openapi.clone();
        if let Some(short) = short {
            return short.fetch(&self.upstream, head).await.map_err(|error| self.lost(&error));
        }
        let response = self.pass_on(head, sent).await?;
        self.log.send_modify(|log| log.gave_whole_openapi |= response.status().is_success());
        Ok(response)
    }

    fn keep(&self, message: Option<Message>, status: Option<StatusCode>, answer: Value) {
        if let Some(message) = message {
            let message = Message { status: status.map(|status| status.as_u16()), answer, ..message };
            self.log.send_modify(|log| log.keep(message));
        }
    }

    async fn record(
        &self,
        mut exchange: Exchange,
        mut head: Parts,
        sent: Bytes,
        message: Option<Message>,
    ) -> Result<Response<Body>, HangUp> {
        let mut fault = None;
        self.log.send_modify(|log| fault = log.injections.iter_mut().find_map(|armed| armed.takes(&exchange)));
        exchange.injected = fault.is_some();

        let response = if let Some(FaultEffect::Refuse { status: code, retry_after }) = fault {
            let mut response = status(code, "injected by tfconform");
            response
                .headers_mut()
                .extend(retry_after.map(|wait| (header::RETRY_AFTER, HeaderValue::from(wait.as_secs().max(1)))));
            response
        } else if let Err(refused) = self.admit(&exchange, &sent).await {
            self.break_down(refused.to_string());
            status(403, &refused.to_string())
        } else {
            let watches = super::body::watches(&head);
            let is_wanted = exchange.location.plural == "secrets" || message.is_some();
            let streams = exchange.verb == Verb::Read && (watches || !is_wanted);
            if !streams {
                super::body::ask_for_json(&mut head);
            }
            let response = self.pass_on(head, sent.clone()).await?;
            if exchange.verb == Verb::Read {
                self.log.send_modify(|log| log.note_read(&exchange, response.status().is_success()));
            }
            if streams && response.status().is_success() && !exchange.injected {
                self.keep(message, Some(response.status()), Value::Null);
                return Ok(response);
            }
            let (head, body) = response.into_parts();
            let body = match watches && exchange.injected {
                true => Bytes::new(),
                false => body.collect_bytes().await.map_err(|error| self.lost(&error))?,
            };
            Response::from_parts(head, body)
        };

        let answer: Value = serde_json::from_slice(response.body()).unwrap_or_default();
        if !response.status().is_success() {
            exchange.refusal = Some(Refusal::from_status(response.status().as_u16(), &answer));
        }
        if exchange.verb == Verb::Create && exchange.location.name.is_empty() {
            exchange.has_generated_name = true;
            exchange.location.name =
                answer["metadata"]["name"].as_str().or(answer["details"]["name"].as_str()).unwrap_or_default().into();
        }
        let is_to_object = exchange.wrote() && exchange.location.subresource.is_none();
        if let Some(uid) = answer["metadata"]["uid"].as_str().filter(|_| is_to_object) {
            if response.status() == StatusCode::CREATED {
                self.gate.created(exchange.location.clone(), uid);
                self.log.send_modify(|log| log.created.push((exchange.location.clone(), uid.to_owned())));
            }
            self.gate.finalized(uid, exchange.finalizers());
        }
        self.log.send_modify(|log| log.record(exchange, sent.len(), &answer));
        self.keep(message, Some(response.status()), answer);
        match fault {
            Some(FaultEffect::Drop) => Err(HangUp),
            _ => Ok(response.map(Body::from)),
        }
    }

    async fn admit(&self, exchange: &Exchange, sent: &[u8]) -> tfconform_base::Result<()> {
        self.gate.admit_folder(&exchange.location, super::body::host_path(sent, &exchange.body).as_deref())?;
        // A create cannot change what is there.
        let makes_new = exchange.verb == Verb::Create && exchange.location.subresource.is_none();
        if exchange.is_write() && !makes_new { self.gate.admit(&exchange.location).await } else { Ok(()) }
    }
}
