//! A plain client. Objects are untyped JSON, so that nothing is added to one or lost from it on the way.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use http::Request;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResource;
use kube::{
    api::{DeleteParams, PatchParams, PostParams, Preconditions},
    config::{KubeConfigOptions, Kubeconfig},
    core::request,
};
use serde_json::{Value, json};
use tfconform_base::{
    Context, Error, Result,
    version::{self, Version},
};
use tfconform_format::object::{Location, ObjectRef, Refusal};

const START_LIMIT: Duration = Duration::from_secs(180);
const ANSWER_LIMIT: Duration = Duration::from_secs(60);

/// What the server said to a request that it got. Not getting through is an [`Error`].
pub type Answer<T = Value> = Result<T, Refusal>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Patch {
    Merge,
    Json,
    /// A server-side apply.
    Apply {
        force: bool,
    },
}

#[derive(Clone)]
pub struct Api {
    client: kube::Client,
    /// It never retries, so that a provider sees every answer for itself.
    relay: kube::Client,
}

/// Waits for one of kube's calls. `what` is the request, as in "GET /version".
pub async fn ask<T>(what: &str, call: impl Future<Output = kube::Result<T>>) -> Result<Answer<T>> {
    let what = format!("the API server did not answer {what}");
    match tokio::time::timeout(ANSWER_LIMIT, call).await.context(&what)? {
        Err(kube::Error::Api(status)) => Ok(Err(Refusal::from_status(status.code, &json!(status)))),
        answer => answer.map(Ok).context(&what),
    }
}

/// The same for a read. `None` if there is no such thing, and any other refusal is an error.
pub async fn find<T>(what: &str, call: impl Future<Output = kube::Result<T>>) -> Result<Option<T>> {
    match ask(what, call).await? {
        Err(Refusal { code: 404, .. }) => Ok(None),
        answer => answer.map(Some).context(format!("the API server refused {what}")),
    }
}

impl Api {
    pub fn new(mut config: kube::Config) -> Result<Self> {
        (config.connect_timeout, config.read_timeout) = (Some(Duration::from_secs(10)), None);
        let mut relayed = config.clone();
        relayed.default_retry = false;
        let client = |config| kube::Client::try_from(config).context("cannot set up a client for the cluster");
        Ok(Self { relay: client(relayed)?, client: client(config)? })
    }

    /// For a cluster that the harness started. The user's proxy variables play no part.
    pub async fn on_loopback(kubeconfig: &Path) -> Result<Self> {
        let what = format!("cannot use {}", kubeconfig.display());
        let file = Kubeconfig::read_from(kubeconfig).context(&what)?;
        let mut config =
            kube::Config::from_custom_kubeconfig(file, &KubeConfigOptions::default()).await.context(&what)?;
        (config.proxy_url, config.default_retry) = (None, false);
        Self::new(config)
    }

    /// For typed requests, where the kind is known.
    pub fn client(&self) -> kube::Client {
        self.client.clone()
    }

    /// The client through which the recorder passes a provider's requests on.
    pub fn relay(&self) -> kube::Client {
        self.relay.clone()
    }

    async fn send(&self, request: Result<Request<Vec<u8>>, request::Error>) -> Result<Answer> {
        let request = request.usage("cannot make a request to the API server")?;
        ask(&format!("{} {}", request.method(), request.uri().path()), self.client.request(request)).await
    }

    /// The JSON at a path. `None` if there is none, and null if it is other text.
    pub async fn read(&self, path: &str) -> Result<Option<Value>> {
        let what = format!("GET {path}");
        let request = Request::get(path).header("accept", "application/json").body(Vec::new()).context(&what)?;
        let text = find(&what, self.client.request_text(request)).await?;
        Ok(text.map(|text| serde_json::from_str(&text).unwrap_or_default()))
    }

    pub async fn get(&self, location: &Location) -> Result<Option<Value>> {
        self.read(&location.path()).await
    }

    pub async fn ready(&self) -> Result<()> {
        self.read("/readyz").await.map(drop)
    }

    /// Waits for a server that has just been started, unless `post_mortem` says that it has ended. The error says why.
    pub async fn await_start(&self, pause: Duration, post_mortem: impl Fn() -> Option<String>) -> Result<(), String> {
        let began = Instant::now();
        // A connection to the port of a container that has ended may hang.
        let ready = || tokio::time::timeout(Duration::from_secs(2), self.ready());
        while let Err(unready) = ready().await.context("the API server did not answer").flatten() {
            let late =
                || (began.elapsed() > START_LIMIT).then(|| format!("after {} s, {unready}", START_LIMIT.as_secs()));
            post_mortem().or_else(late).map_or(Ok(()), Err)?;
            tokio::time::sleep(pause).await;
        }
        Ok(())
    }

    pub async fn version(&self) -> Result<Version> {
        let about = self.client.apiserver_version().await.context("cannot read the cluster's version")?;
        let full = version::release(&about.git_version).map_err(Error::Environment)?;
        Ok(Version::new(full.major, full.minor, full.patch))
    }

    /// What the server has at one API version, without the subresources.
    pub async fn resources(&self, api_version: &str) -> Result<Vec<APIResource>> {
        let what = format!("the discovery of {api_version}");
        let served = match api_version.contains('/') {
            _ if !api_version.chars().all(|c| c.is_ascii_alphanumeric() || "./-".contains(c)) => None,
            true => find(&what, self.client.list_api_group_resources(api_version)).await?,
            false => find(&what, self.client.list_core_api_resources(api_version)).await?,
        };
        Ok(served.into_iter().flat_map(|list| list.resources).filter(|it| !it.name.contains('/')).collect())
    }

    /// Where an object is, at its own API version; in `namespace` unless it names one or has none. `None` if the
    /// server does not serve its kind.
    pub async fn locate(&self, object: &ObjectRef, namespace: &str) -> Result<Option<Location>> {
        let (group, version) = object.api_version.split_once('/').unwrap_or(("", &object.api_version));
        let served = self.resources(&object.api_version).await?;
        Ok(served.into_iter().find(|resource| resource.kind == object.kind).map(|resource| Location {
            group: group.to_owned(),
            version: version.to_owned(),
            plural: resource.name,
            namespace: resource.namespaced.then(|| object.namespace.as_deref().unwrap_or(namespace).to_owned()),
            name: object.name.clone(),
            subresource: None,
        }))
    }

    pub async fn create(&self, location: &Location, object: &Value, manager: &str) -> Result<Answer> {
        let options = PostParams { field_manager: Some(manager.to_owned()), dry_run: false };
        self.send(collection(location).create(&options, object.to_string().into())).await
    }

    pub async fn patch(&self, location: &Location, kind: Patch, body: &Value, manager: &str) -> Result<Answer> {
        self.send(patch(location, kind, body, manager, false)).await
    }

    /// What [`Self::patch`] would make of the object.
    pub async fn dry_run(&self, location: &Location, kind: Patch, body: &Value, manager: &str) -> Result<Answer> {
        self.send(patch(location, kind, body, manager, true)).await
    }

    /// Deletes as kubectl does, without waiting. With `uid`, only if the object is still that one.
    pub async fn delete(&self, location: &Location, uid: Option<&str>) -> Result<Answer> {
        let options = DeleteParams::background()
            .preconditions(Preconditions { uid: uid.map(Into::into), resource_version: None });
        self.send(collection(location).delete(&location.name, &options)).await
    }

    /// Asks until `holds` says yes. The error is "`what` within N s".
    pub async fn wait<F: Future<Output = Result<bool>>>(
        limit: Duration,
        what: &str,
        mut holds: impl FnMut() -> F,
    ) -> Result<()> {
        let began = Instant::now();
        while !holds().await? {
            if began.elapsed() > limit {
                return Err(Error::Environment(format!("{what} within {} s", limit.as_secs())));
            }
            tokio::time::sleep((began.elapsed() / 4).clamp(Duration::from_millis(20), Duration::from_millis(500)))
                .await;
        }
        Ok(())
    }
}

fn collection(location: &Location) -> request::Request {
    request::Request::new(location.collection().path())
}

fn patch(
    location: &Location,
    kind: Patch,
    body: &Value,
    manager: &str,
    dry_run: bool,
) -> Result<Request<Vec<u8>>, request::Error> {
    let force = kind == Patch::Apply { force: true };
    let options = PatchParams { field_manager: Some(manager.to_owned()), force, dry_run, field_validation: None };
    let body = match kind {
        Patch::Merge => kube::api::Patch::Merge(body),
        Patch::Apply { .. } => kube::api::Patch::Apply(body),
        Patch::Json => {
            kube::api::Patch::Json(serde_json::from_value(body.clone()).map_err(request::Error::SerializeBody)?)
        }
    };
    match &location.subresource {
        Some(subresource) => collection(location).patch_subresource(subresource, &location.name, &options, &body),
        None => collection(location).patch(&location.name, &options, &body),
    }
}
