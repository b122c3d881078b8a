//! Lets a twin create the run's objects a second time, on the same API server, with no effect on anything.
//!
//! A twin is the run's configuration applied to an empty state, so it asks for the very names that the run's objects
//! have. Those objects seem absent to it. Each of its creates goes to the server as a dry run under another name, and
//! the answer gets the first name back. That answer is a *draft*: what the server would have stored. From then on the
//! twin reads the run's own object, so a wait ends at once.
//!
//! A draft is really created, as a *copy* under the other name, only if the twin writes to it again, or if the run has
//! no such object to read. An object that the configuration did not make is *shared*: writes to it are dry runs.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use bytes::Bytes;
use http::{HeaderValue, Method, Request, Response, StatusCode, header, request::Parts};
use indexmap::IndexMap;
use kube::client::Body;
use parking_lot::{Mutex, MutexGuard};
use regex::{Captures, regex};
use serde_json::{Value, json};
use tfconform_format::object::{Location, url_encode};

use super::{
    Exchange, Gate, Verb,
    body::{self, Metadata},
};

/// The kinds of Kubernetes' core group that start no pod, and ask nothing of a driver or a cloud.
const INERT: [&str; 4] = ["configmaps", "secrets", "serviceaccounts", "namespaces"];

type Answered = kube::Result<Response<Bytes>>;

pub struct Twin {
    upstream: kube::Client,
    gate: Arc<Gate>,
    /// The [identities](Location::identity) of the run's own objects.
    originals: HashSet<Location>,
    /// Whether an object can act outside the cluster. Only inert kinds then get a copy.
    acts_outside: bool,
    seen: Mutex<Seen>,
    /// Held while a draft becomes a copy.
    copying: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Seen {
    /// By identity, the other name of each object.
    other_names: HashMap<Location, String>,
    /// By other name, the first.
    first_names: HashMap<String, String>,
    /// By identity.
    made: IndexMap<Location, Made>,
    writes: Vec<Exchange>,
    drops_drafts: bool,
}

/// An object that the twin has created.
#[derive(Clone)]
pub struct Made {
    pub location: Location,
    /// The server's answer to the last write.
    pub object: Value,
    /// False if it needed a copy, and could not have one.
    pub is_whole: bool,
    /// The request that created it, for as long as it is a draft.
    draft: Option<(Parts, Bytes)>,
}

impl Twin {
    pub fn new(upstream: kube::Client, gate: Arc<Gate>, originals: HashSet<Location>, acts_outside: bool) -> Self {
        Self { upstream, gate, originals, acts_outside, seen: Mutex::default(), copying: Default::default() }
    }

    pub fn made(&self) -> Vec<Made> {
        self.seen().made.values().cloned().collect()
    }

    pub fn writes(&self) -> Vec<Exchange> {
        self.seen().writes.clone()
    }

    /// Prepares for an update. Until that begins to write, it sees the run's objects, as a template that looks one up
    /// should. After that they seem absent again, so the update creates each anew, in the form that it now wants.
    pub fn drop_drafts_at_next_create(&self) {
        self.seen().drops_drafts = true;
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock()
    }

    pub(super) async fn answer(&self, request: Exchange, mut head: Parts, sent: Bytes) -> kube::Result<Response<Body>> {
        body::ask_for_json(&mut head);
        head.headers.remove(header::CONTENT_LENGTH);
        let response = match request.verb {
            Verb::Read if body::watches(&head) => {
                return self.upstream.send(Request::from_parts(head, Body::empty())).await;
            }
            Verb::Read if request.location.name.is_empty() => self.list(head, &request.location).await?,
            _ => self.about_object(request, head, sent).await?,
        };
        let (mut head, answer) = response.into_parts();
        head.headers.remove(header::CONTENT_LENGTH);
        Ok(Response::from_parts(head, self.with_first_names(&answer).into_bytes().into()))
    }

    async fn about_object(&self, request: Exchange, head: Parts, sent: Bytes) -> Answered {
        let (place, identity) = (&request.location, request.location.identity());
        if request.verb == Verb::Create && request.is_write() && std::mem::take(&mut self.seen().drops_drafts) {
            self.seen().made.retain(|_, made| made.draft.is_none());
        }
        let is_draft = self.seen().made.get(&identity).map(|made| made.draft.is_some());
        match (is_draft, request.verb) {
            (None, _) if place.name.is_empty() => self.create(request, head, sent).await,
            (None, _) if !self.originals.contains(&identity) && self.read(place).await?.is_some() => {
                self.harmlessly(&request, head, sent).await
            }
            (None, Verb::Read | Verb::Patch) if place.is_default_account() => {
                // Every namespace gets one, so a fresh create finds it there.
                let blank = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {}}).to_string();
                self.store(place, json_request(Method::POST, &place.collection().path()), blank.into()).await?;
                self.on_copy(request, head, sent).await
            }
            (None, _) => self.create(request, head, sent).await,
            (Some(true), Verb::Delete) => {
                self.seen().made.shift_remove(&identity);
                let done = json!({"kind": "Status", "apiVersion": "v1", "status": "Success"}).to_string();
                Ok(Response::builder().header(header::CONTENT_TYPE, body::JSON).body(done.into()).expect("valid"))
            }
            (Some(true), _) if !request.is_write() && self.read(place).await?.is_some() => self.send(head, sent).await,
            (Some(_), _) if self.copy(place).await? => self.on_copy(request, head, sent).await,
            (Some(_), _) => {
                self.seen().made.entry(identity).and_modify(|made| made.is_whole = false);
                self.harmlessly(&request, head, sent).await
            }
        }
    }

    /// For an object that the twin has not got. The server has none under the other name, so only a create succeeds.
    async fn create(&self, mut request: Exchange, head: Parts, sent: Bytes) -> Answered {
        let (renamed_head, renamed_body) = self.renamed(&request.location, head.clone(), &sent);
        let mut response = self.harmlessly(&request, renamed_head, renamed_body).await?;
        if !response.status().is_success() && matches!(request.verb, Verb::Create | Verb::Apply) {
            response = self.in_place_of_original(&request, &head, &sent).await?.unwrap_or(response);
        }
        let object: Value = serde_json::from_str(&self.with_first_names(response.body())).unwrap_or_default();
        let is_made = request.is_write() && response.status().is_success();
        if let Some(name) = object["metadata"]["name"].as_str().filter(|_| is_made) {
            let (mut seen, is_generated) = (self.seen(), request.location.name.is_empty());
            request.location.name = name.to_owned();
            let (location, identity) = (request.location.clone(), request.location.identity());
            seen.other_names.extend(is_generated.then(|| (identity.clone(), name.to_owned())));
            seen.made.insert(identity, Made { location, object, is_whole: true, draft: Some((head, sent)) });
            seen.writes.push(request);
        }
        Ok(response)
    }

    /// Some objects cannot exist twice: a CRD has only one valid name, and a Service's fixed port is taken. The server
    /// is then asked what it would make of this body if that replaced the run's own object.
    async fn in_place_of_original(
        &self,
        request: &Exchange,
        head: &Parts,
        sent: &Bytes,
    ) -> kube::Result<Option<Response<Bytes>>> {
        let place = &request.location;
        let original = if self.originals.contains(&place.identity()) { self.read(place).await? } else { None };
        let Some(original) = original else { return Ok(None) };
        let path = format!("{}?dryRun=All&fieldManager={}", place.path(), url_encode(&request.manager));
        let mut replace = json_request(Method::PUT, &path);
        if body::is_protobuf(sent) {
            replace.headers.clone_from(&head.headers);
        }
        let version = original["metadata"]["resourceVersion"].as_str().unwrap_or_default();
        let response = self.send(replace, body::with_metadata(sent, Metadata::ResourceVersion, version)).await?;
        Ok(response.status().is_success().then_some(response))
    }

    /// Makes a draft a copy, if that is safe. Says whether the object has a copy.
    async fn copy(&self, place: &Location) -> kube::Result<bool> {
        let _one_at_a_time = self.copying.lock().await;
        let draft = self.seen().made.get(&place.identity()).and_then(|made| made.draft.clone());
        let is_inert = place.group.is_empty() && INERT.contains(&place.plural.as_str());
        match draft {
            None => Ok(true),
            Some((head, sent)) => Ok((is_inert || !self.acts_outside) && self.store(place, head, sent).await?),
        }
    }

    /// Really creates an object, under its other name.
    async fn store(&self, place: &Location, head: Parts, sent: Bytes) -> kube::Result<bool> {
        let place = place.with_subresource(None);
        let (head, sent) = self.renamed(&place, head, &sent);
        let response = self.send(head, sent).await?;
        if response.status() == StatusCode::CREATED {
            let object = self.note_copy(&place, &response);
            let uid = object["metadata"]["uid"].as_str().unwrap_or_default();
            self.gate.created(Location { name: self.other_name(&place), ..place }, uid);
            self.gate.finalized(uid, tfconform_base::json::items(&object["metadata"]["finalizers"]));
        }
        Ok(response.status() == StatusCode::CREATED)
    }

    async fn on_copy(&self, request: Exchange, head: Parts, mut sent: Bytes) -> Answered {
        if request.verb == Verb::Update {
            // The provider may have read these from the run's own object.
            sent = body::with_metadata(&body::with_metadata(&sent, Metadata::Uid, ""), Metadata::ResourceVersion, "");
        }
        let (head, sent) = self.renamed(&request.location, head, &sent);
        let response = self.send(head, sent).await?;
        if request.is_write() && response.status().is_success() && request.location.subresource.is_none() {
            match request.verb {
                Verb::Delete => drop(self.seen().made.shift_remove(&request.location.identity())),
                _ => drop(self.note_copy(&request.location, &response)),
            }
            self.seen().writes.push(request);
        }
        Ok(response)
    }

    fn note_copy(&self, place: &Location, response: &Response<Bytes>) -> Value {
        let object: Value = serde_json::from_str(&self.with_first_names(response.body())).unwrap_or_default();
        let made = Made { location: place.clone(), object: object.clone(), is_whole: true, draft: None };
        self.seen().made.insert(place.identity(), made);
        object
    }

    /// Passes a request on so that it changes nothing.
    async fn harmlessly(&self, request: &Exchange, mut head: Parts, sent: Bytes) -> Answered {
        if !request.is_write() {
            return self.send(head, sent).await;
        }
        // Such as `exec`, which has no dry run.
        if request.location.subresource.as_deref().is_some_and(|name| !["status", "scale", "token"].contains(&name)) {
            return Ok(body::status(403, "a fresh create must not act on an object"));
        }
        let query = head.uri.query().map(|query| format!("&{query}")).unwrap_or_default();
        head.uri = format!("{}?dryRun=All{query}", head.uri.path()).parse().expect("a valid address");
        // The options in a deletion's body would replace those in its address.
        let sent = if head.method == Method::DELETE { Bytes::new() } else { sent };
        self.send(head, sent).await
    }

    /// A collection, in which an object of the run's shows only while it stands for a draft.
    async fn list(&self, head: Parts, place: &Location) -> Answered {
        let response = self.send(head, Bytes::new()).await?;
        let mut list: Value = serde_json::from_slice(response.body()).unwrap_or_default();
        let Some(items) = list.get_mut("items").and_then(Value::as_array_mut) else { return Ok(response) };
        let seen = self.seen();
        items.retain(|item| {
            let text = |key| item["metadata"][key].as_str().map(str::to_owned);
            let at =
                Location { namespace: text("namespace"), name: text("name").unwrap_or_default(), ..place.identity() };
            !self.originals.contains(&at) || seen.made.get(&at).is_some_and(|made| made.draft.is_some())
        });
        Ok(response.map(|_| list.to_string().into()))
    }

    async fn send(&self, head: Parts, sent: Bytes) -> Answered {
        let (head, body) = self.upstream.send(Request::from_parts(head, sent.into())).await?.into_parts();
        Ok(Response::from_parts(head, body.collect_bytes().await?))
    }

    /// The object that the server really has in this place.
    async fn read(&self, place: &Location) -> kube::Result<Option<Value>> {
        let response = self.send(json_request(Method::GET, &place.with_subresource(None).path()), Bytes::new()).await?;
        Ok(serde_json::from_slice(response.body()).ok().filter(|_| response.status().is_success()))
    }

    fn other_name(&self, place: &Location) -> String {
        let Seen { other_names, first_names, .. } = &mut *self.seen();
        let make_up = || {
            let name = format!("tfconform-twin-{}", &crate::tls::token()[..12]);
            first_names.insert(name.clone(), place.name.clone());
            name
        };
        other_names.entry(place.identity()).or_insert_with(make_up).clone()
    }

    fn with_first_names(&self, answer: &[u8]) -> String {
        let names = &self.seen().first_names;
        let first = |found: &Captures| names.get(&found[0]).map_or(&found[0], String::as_str).to_owned();
        regex!("tfconform-twin-[0-9a-f]{12}").replace_all(&String::from_utf8_lossy(answer), first).into_owned()
    }

    /// The same request about the object's other name.
    fn renamed(&self, place: &Location, mut head: Parts, sent: &Bytes) -> (Parts, Bytes) {
        if place.name.is_empty() {
            return (head, sent.clone());
        }
        let other = Location { name: self.other_name(place), ..place.clone() };
        if head.method != Method::POST || place.subresource.is_some() {
            let query = head.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            head.uri = format!("{}{query}", other.path()).parse().expect("a valid address");
        }
        // The options of a deletion may name the uid of the run's own object.
        let sent = if head.method == Method::DELETE { &Bytes::new() } else { sent };
        (head, body::with_metadata(sent, Metadata::Name, &other.name))
    }
}

fn json_request(method: Method, path: &str) -> Parts {
    let request = Request::builder().method(method).uri(path);
    request.header(header::CONTENT_TYPE, HeaderValue::from_static(body::JSON)).body(()).expect("valid").into_parts().0
}
