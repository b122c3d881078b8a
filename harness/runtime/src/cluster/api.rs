//! A plain client. It speaks untyped JSON, so that nothing is added to an object or lost from it on the way.

use std::{path::Path, time::Duration};

use http::{Method, Request, header};
use kube::config::{KubeConfigOptions, Kubeconfig};
use serde_json::{Value, json};
use tfconform_base::{
    error::{Context, Error, Result},
    json,
    version::{self, Version},
};
use tfconform_format::object::{Location, ObjectRef, Refusal, url_encode};

const ANSWER_LIMIT: Duration = Duration::from_secs(60);
const JSON: &str = "application/json";

/// What the server said to a request that it got. Not getting through is an [`Error`].
pub type Answer = Result<Value, Refusal>;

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

    /// The client through which the recorder passes a provider's requests on.
    pub fn relay(&self) -> kube::Client {
        self.relay.clone()
    }

    async fn send(
        &self,
        method: Method,
        path: &str,
        header: (header::HeaderName, &str),
        body: Option<&Value>,
    ) -> Result<Answer> {
        let what = format!("the API server did not answer {method} {path}");
        let body = body.map(|body| body.to_string().into_bytes()).unwrap_or_default();
        let request =
            Request::builder().method(method).uri(path).header(header.0, header.1).body(body.into()).context(&what)?;
        let exchange = async {
            let (head, body) = self.client.send(request).await?.into_parts();
            Ok::<_, kube::Error>((head.status, body.collect_bytes().await?))
        };
        let (status, bytes) = tokio::time::timeout(ANSWER_LIMIT, exchange).await.context(&what)?.context(&what)?;
        let value =
            serde_json::from_slice(&bytes).unwrap_or_else(|_| json!({"message": String::from_utf8_lossy(&bytes)}));
        Ok(if status.is_success() { Ok(value) } else { Err(Refusal::from_status(status.as_u16(), &value)) })
    }

    /// The JSON at a path, in the form that `accept` asks for. `None` if there is none.
    pub async fn read_as(&self, path: &str, accept: &str) -> Result<Option<Value>> {
        match self.send(Method::GET, path, (header::ACCEPT, accept), None).await? {
            Err(Refusal { code: 404, .. }) => Ok(None),
            answer => answer.map(Some).context(format!("the API server refused GET {path}")),
        }
    }

    pub async fn read(&self, path: &str) -> Result<Option<Value>> {
        self.read_as(path, JSON).await
    }

    pub async fn get(&self, location: &Location) -> Result<Option<Value>> {
        self.read(&location.path()).await
    }

    pub async fn ready(&self) -> Result<()> {
        self.read("/readyz").await.map(drop)
    }

    pub async fn version(&self) -> Result<Version> {
        let about = self.client.apiserver_version().await.context("cannot read the cluster's version")?;
        let full = version::release(&about.git_version).map_err(Error::Environment)?;
        Ok(Version::new(full.major, full.minor, full.patch))
    }

    /// Where an object is, at its own API version; in `namespace` unless it names one or has none. `None` if the
    /// server does not serve its kind.
    pub async fn locate(&self, object: &ObjectRef, namespace: &str) -> Result<Option<Location>> {
        let (group, version) = object.api_version.split_once('/').unwrap_or(("", &object.api_version));
        let root = if group.is_empty() { "/api".to_owned() } else { format!("/apis/{}", url_encode(group)) };
        let served = self.read(&format!("{root}/{}", url_encode(version))).await?.unwrap_or_default();
        Ok(json::items(&served["resources"]).iter().filter(|resource| resource["kind"] == *object.kind).find_map(
            |resource| {
                Some(Location {
                    group: group.to_owned(),
                    version: version.to_owned(),
                    plural: resource["name"].as_str().filter(|name| !name.contains('/'))?.to_owned(),
                    namespace: (resource["namespaced"] == true)
                        .then(|| object.namespace.as_deref().unwrap_or(namespace).to_owned()),
                    name: object.name.clone(),
                    subresource: None,
                })
            },
        ))
    }

    pub async fn create(&self, location: &Location, object: &Value, manager: &str) -> Result<Answer> {
        let path = format!("{}?fieldManager={}", location.collection().path(), url_encode(manager));
        self.send(Method::POST, &path, (header::CONTENT_TYPE, JSON), Some(object)).await
    }

    pub async fn replace(&self, location: &Location, object: &Value) -> Result<Answer> {
        self.send(Method::PUT, &location.path(), (header::CONTENT_TYPE, JSON), Some(object)).await
    }

    pub async fn patch(&self, location: &Location, kind: Patch, body: &Value, manager: &str) -> Result<Answer> {
        self.send_patch(location, kind, body, manager, "").await
    }

    /// What [`Self::patch`] would make of the object.
    pub async fn dry_run(&self, location: &Location, kind: Patch, body: &Value, manager: &str) -> Result<Answer> {
        self.send_patch(location, kind, body, manager, "&dryRun=All").await
    }

    async fn send_patch(
        &self,
        location: &Location,
        kind: Patch,
        body: &Value,
        manager: &str,
        query: &str,
    ) -> Result<Answer> {
        let (content_type, force) = match kind {
            Patch::Merge => ("application/merge-patch+json", ""),
            Patch::Json => ("application/json-patch+json", ""),
            Patch::Apply { force } => ("application/apply-patch+yaml", if force { "&force=true" } else { "" }),
        };
        let path = format!("{}?fieldManager={}{force}{query}", location.path(), url_encode(manager));
        self.send(Method::PATCH, &path, (header::CONTENT_TYPE, content_type), Some(body)).await
    }

    /// Deletes as kubectl does, without waiting. With `uid`, only if the object is still that one.
    pub async fn delete(&self, location: &Location, uid: Option<&str>) -> Result<Answer> {
        let options = json!({"propagationPolicy": "Background", "preconditions": {"uid": uid}});
        self.send(Method::DELETE, &location.path(), (header::CONTENT_TYPE, JSON), Some(&options)).await
    }

    /// Asks until `holds` says yes. The error is "`what` within N s".
    pub async fn wait<F: Future<Output = Result<bool>>>(
        limit: Duration,
        what: &str,
        mut holds: impl FnMut() -> F,
    ) -> Result<()> {
        let began = std::time::Instant::now();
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
