//! The listener on the egress socket. It answers for one made-up host, and refuses a call to any other.

use std::{
    collections::HashMap,
    convert::Infallible,
    path::Path,
    sync::{Arc, Weak},
};

use bytes::Bytes;
use futures::{FutureExt, StreamExt, stream};
use http::{Request, Response, header};
use http_body_util::{BodyExt, Full};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use tfconform_base::{Context, Result};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{UnixListener, UnixStream},
    task::JoinSet,
};
use tokio_rustls::TlsAcceptor;

use super::Hooks;
use crate::{node::Scope, tls::Identity};

const HOST: &str = "webhook.tfconform.invalid";

type Runs = Mutex<HashMap<String, Weak<Mutex<Hooks>>>>;

pub struct WebhookServer {
    certificate: String,
    runs: Arc<Runs>,
    _task: JoinSet<()>,
}

/// One run's place on the server. Once it is dropped, the run's webhooks let everything through.
pub struct Registration {
    /// What follows it in a webhook's `url` goes to [`Hooks::review`].
    pub url: String,
    pub certificate: String,
    hooks: Arc<Mutex<Hooks>>,
}

impl WebhookServer {
    pub fn listen(socket: &Path) -> Result<Self> {
        let what = format!("cannot listen on {}", socket.display());
        std::fs::create_dir_all(socket.parent().unwrap_or(socket)).context(&what)?;
        let (listener, identity) = (UnixListener::bind(socket).context(&what)?, Identity::of_host(HOST)?);
        let (acceptor, runs) = (identity.acceptor()?, Arc::<Runs>::default());
        let serving = runs.clone();
        let connections = stream::poll_fn(move |task| listener.poll_accept(task).map(Result::ok));
        let task = connections
            .for_each_concurrent(None, move |(it, _)| serve(it, acceptor.clone(), serving.clone()).map(drop));
        Ok(Self { certificate: identity.certificate, runs, _task: JoinSet::from_iter([task]) })
    }

    pub fn register(&self, run: &str, scope: Scope) -> Registration {
        let hooks = Arc::new(Mutex::new(Hooks::new(run, scope)));
        let mut runs = self.runs.lock();
        runs.retain(|_, hooks| hooks.strong_count() > 0);
        runs.insert(run.to_owned(), Arc::downgrade(&hooks));
        Registration { url: format!("https://{HOST}/{run}"), certificate: self.certificate.clone(), hooks }
    }
}

impl Registration {
    pub fn hooks(&self) -> MutexGuard<'_, Hooks> {
        self.hooks.lock()
    }
}

async fn serve(stream: UnixStream, acceptor: TlsAcceptor, runs: Arc<Runs>) -> Option<()> {
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        stream.read_line(&mut head).await.ok().filter(|length| *length > 0)?;
    }
    if !head.starts_with(&format!("CONNECT {HOST}:443 ")) {
        return stream.write_all(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n").await.ok();
    }
    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.ok()?;
    let stream = TokioIo::new(acceptor.accept(stream).await.ok()?);
    http1::Builder::new().serve_connection(stream, service_fn(|request| answer(request, &runs))).await.ok()
}

async fn answer(request: Request<Incoming>, runs: &Runs) -> Result<Response<Full<Bytes>>, Infallible> {
    let (head, body) = request.into_parts();
    let sent = body.collect().await.map(|body| body.to_bytes()).unwrap_or_default();
    let request = serde_json::from_slice::<Value>(&sent).unwrap_or_default()["request"].clone();
    let (run, path) = head.uri.path().trim_start_matches('/').split_once('/').unwrap_or_default();
    let hooks = runs.lock().get(run).and_then(Weak::upgrade);
    let verdict = hooks.and_then(|hooks| hooks.lock().review(path, &request));
    let mut response = verdict.unwrap_or(json!({"allowed": true}));
    response["uid"] = request["uid"].clone();
    let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response});
    let response = Response::builder().header(header::CONTENT_TYPE, "application/json");
    Ok(response.body(review.to_string().into()).expect("a valid header"))
}
