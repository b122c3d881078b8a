//! Keeps a twin's objects apart from the run's own, on the same API server.
//!
//! A twin is the run's configuration applied to an empty state, so it asks for the very names that the run's objects
//! have. Its requests are sent to other namespaces, or for a cluster-scoped object to another name, and the answers
//! get the first names back. The provider therefore renders every name, checksum and reference as it did for the run.
//!
//! An object that is there and that the configuration did not make is shared: the twin can read it, and its writes
//! to it are dry runs. CRDs and APIServices cannot have another name, so they are shared too.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard},
};

use bytes::Bytes;
use http::{Method, Request, Response, StatusCode, header, request::Parts};
use kube::client::Body;
use serde_json::Value;

use super::{Exchange, Gate, Verb, body};
use crate::{json, object::Location};

pub struct Twin {
    upstream: kube::Client,
    gate: Arc<dyn Gate>,
    /// The [identities](Location::identity) of the run's own objects, which the twin must not see.
    hidden: HashSet<Location>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// The name that the server has for each that the twin uses.
    names: HashMap<String, String>,
    written: HashSet<Location>,
    writes: Vec<Exchange>,
}

impl Twin {
    pub fn new(upstream: kube::Client, gate: Arc<dyn Gate>, hidden: HashSet<Location>) -> Self {
        Self { upstream, gate, hidden, seen: Mutex::default() }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("no panic while locked")
    }

    /// What the server calls one of the twin's namespaces or cluster-scoped objects.
    pub fn real_name(&self, name: &str) -> String {
        let fresh = || format!("tfconform-twin-{}", &crate::tls::token()[..12]);
        self.seen().names.entry(name.to_owned()).or_insert_with(fresh).clone()
    }

    pub fn real_location(&self, location: &Location) -> Location {
        match &location.namespace {
            Some(namespace) => Location { namespace: Some(self.real_name(namespace)), ..location.clone() },
            None if location.name.is_empty() => location.clone(),
            None => Location { name: self.real_name(&location.name), ..location.clone() },
        }
    }

    /// The server's text, with the names that the twin knows.
    pub fn restore(&self, text: &str) -> String {
        self.seen().names.iter().fold(text.to_owned(), |text, (name, real)| text.replace(real, name))
    }

    pub fn writes(&self) -> Vec<Exchange> {
        self.seen().writes.clone()
    }

    pub(super) async fn answer(&self, request: Exchange, mut head: Parts, sent: Bytes) -> kube::Result<Response<Body>> {
        body::ask_for_json(&mut head);
        head.headers.remove(header::CONTENT_LENGTH);
        let place = &request.location;
        let response = if request.verb == Verb::Read && body::watches(&head) {
            return self.upstream.send(Request::from_parts(self.redirected(head, place), Body::empty())).await;
        } else if request.verb == Verb::Read && place.name.is_empty() {
            self.list(head, place).await?
        } else if self.is_shared(&request).await? {
            self.pass_harmlessly(&request, head, sent).await?
        } else {
            self.pass_renamed(request, head, sent).await?
        };
        let (mut head, answer) = response.into_parts();
        head.headers.remove(header::CONTENT_LENGTH);
        Ok(Response::from_parts(head, self.restore(&String::from_utf8_lossy(&answer)).into_bytes().into()))
    }

    async fn send(&self, head: Parts, sent: Bytes) -> kube::Result<Response<Bytes>> {
        let (head, body) = self.upstream.send(Request::from_parts(head, sent.into())).await?.into_parts();
        Ok(Response::from_parts(head, body.collect_bytes().await?))
    }

    async fn is_shared(&self, request: &Exchange) -> kube::Result<bool> {
        let (place, identity) = (&request.location, request.location.identity());
        let was_written = self.seen().written.contains(&identity);
        if place.defines_kinds() {
            // One of the run's own must seem absent until the twin has "created" it.
            self.seen().written.extend(request.is_write().then(|| identity.clone()));
            return Ok(request.verb != Verb::Read || was_written || !self.hidden.contains(&identity));
        }
        if place.name.is_empty() {
            return Ok(place.namespace.is_none() && request.verb != Verb::Create);
        }
        if was_written || self.hidden.contains(&identity) {
            return Ok(false);
        }
        let look = Request::get(place.with_subresource(None).path()).body(()).expect("a valid path").into_parts().0;
        Ok(self.send(look, Bytes::new()).await?.status().is_success())
    }

    async fn pass_harmlessly(&self, request: &Exchange, mut head: Parts, sent: Bytes) -> kube::Result<Response<Bytes>> {
        if request.verb == Verb::Read {
            return self.send(head, sent).await;
        }
        // Such as `exec`, which has no dry run.
        if request.location.subresource.as_deref().is_some_and(|name| !["status", "scale", "token"].contains(&name)) {
            return Ok(body::status(403, "a twin must not act on an object that it did not create"));
        }
        let query = head.uri.query().map(|query| format!("&{query}")).unwrap_or_default();
        head.uri = format!("{}?dryRun=All{query}", head.uri.path()).parse().expect("a valid address");
        // The options in a deletion's body would replace those in its address.
        let sent = if head.method == Method::DELETE { Bytes::new() } else { sent };
        self.send(head, sent).await
    }

    async fn pass_renamed(&self, mut request: Exchange, head: Parts, sent: Bytes) -> kube::Result<Response<Bytes>> {
        let mut real = self.real_location(&request.location);
        let holds_object = !matches!(request.verb, Verb::Read | Verb::Delete) && real != request.location;
        let sent = if holds_object { body::moved(&sent, real.namespace.as_deref(), &real.name) } else { sent };
        let response = self.send(self.redirected(head, &request.location), sent).await?;
        if !request.is_write() || !response.status().is_success() {
            return Ok(response);
        }
        let metadata = serde_json::from_slice::<Value>(response.body()).unwrap_or_default()["metadata"].take();
        let mut seen = self.seen();
        if let (Some(uid), Some(name)) = (metadata["uid"].as_str(), metadata["name"].as_str()) {
            if real.name.is_empty() {
                (real.name, request.location.name) = (name.to_owned(), name.to_owned());
                seen.names.extend(real.namespace.is_none().then(|| (name.to_owned(), name.to_owned())));
            }
            if response.status() == StatusCode::CREATED && real.subresource.is_none() {
                self.gate.created(real, uid);
            }
            self.gate.finalized(uid, request.finalizers());
        }
        seen.written.insert(request.location.identity());
        seen.writes.push(request);
        Ok(response)
    }

    fn redirected(&self, mut head: Parts, place: &Location) -> Parts {
        let real = self.real_location(place);
        let creates = head.method == Method::POST && real.subresource.is_none();
        let path = if creates { real.collection().path() } else { real.path() };
        let query = head.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        head.uri = format!("{path}{query}").parse().expect("a valid address");
        head
    }

    /// The shared objects of a collection, and the twin's own.
    async fn list(&self, head: Parts, place: &Location) -> kube::Result<Response<Bytes>> {
        let shared = self.send(head.clone(), Bytes::new()).await?;
        let mut list: Value = serde_json::from_slice(shared.body()).unwrap_or_default();
        let Some(items) = list.get_mut("items").and_then(Value::as_array_mut).filter(|_| !place.defines_kinds()) else {
            return Ok(shared);
        };
        items.retain(|item| {
            let text = |key| item["metadata"][key].as_str().map(str::to_owned);
            let at =
                Location { namespace: text("namespace"), name: text("name").unwrap_or_default(), ..place.identity() };
            !self.hidden.contains(&at)
        });
        if place.namespace.is_some() {
            let own = self.send(self.redirected(head, place), Bytes::new()).await?;
            let own: Value = serde_json::from_slice(own.body()).unwrap_or_default();
            let is_new =
                |item: &&Value| !items.iter().any(|other| other["metadata"]["name"] == item["metadata"]["name"]);
            let own = Vec::from_iter(json::items(&own["items"]).iter().filter(is_new).cloned());
            items.extend(own);
            items.sort_by_cached_key(|item| item["metadata"]["name"].to_string());
        }
        Ok(shared.map(|_| list.to_string().into()))
    }
}
