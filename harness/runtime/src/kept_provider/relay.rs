//! Passes an engine's gRPC calls on to a running provider, and its answers back.
//!
//! One call is answered here: that for the schema, which every command makes and whose answer is megabytes long.
//! An engine opens one connection for each provider process that it would have started, and most engines ask only
//! the first for its schema. A provider that works only after that call is broken for its users (hashicorp/kubernetes
//! 2.25.0 is), so the running process gets the call only if the engine makes it on a connection that then does work.

use std::{
    collections::HashSet,
    convert::Infallible,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Request, Response};
use http_body_util::{BodyExt, Either, StreamBody};
use hyper::{
    body::{Frame, Incoming},
    client::conn::http2::{self, SendRequest},
};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::{
    net::{UnixListener, UnixStream},
    sync::OnceCell,
    task::JoinSet,
};

use super::schema::Schema;

type Frames = futures::stream::Iter<std::vec::IntoIter<Result<Frame<Bytes>, Infallible>>>;
type Body = Either<Incoming, StreamBody<Frames>>;

pub struct Relay {
    shared: Arc<Shared>,
    _task: JoinSet<()>,
}

struct Shared {
    provider: PathBuf,
    schema: Schema,
    types: Mutex<Option<HashSet<String>>>,
    /// Set once the running provider has been asked for its schema.
    asked: OnceCell<()>,
}

/// Asks the provider at a socket for its whole schema.
pub async fn fetch_schema(provider: &Path, method: &'static str) -> Option<Schema> {
    let (sender, connection) = connect(provider).await?;
    tokio::select! {
        framed = ask(sender, method) => Some(Schema { method, framed: framed? }),
        _ = connection => None,
    }
}

async fn connect(provider: &Path) -> Option<(SendRequest<Body>, impl Future + use<>)> {
    http2::handshake(TokioExecutor::new(), TokioIo::new(UnixStream::connect(provider).await.ok()?)).await.ok()
}

async fn ask(mut sender: SendRequest<Body>, method: &str) -> Option<Bytes> {
    let empty_message = frames(vec![Frame::data(Bytes::from_static(&[0; 5]))]);
    let request = Request::post(format!("http://localhost{method}"))
        .header("content-type", "application/grpc")
        .header("te", "trailers");
    let answer = sender.send_request(request.body(empty_message).ok()?).await.ok()?.into_body().collect().await.ok()?;
    (answer.trailers()?.get("grpc-status")? == "0").then(|| answer.to_bytes())
}

impl Relay {
    pub fn start(address: &Path, provider: PathBuf, schema: Schema) -> std::io::Result<Self> {
        let listener = UnixListener::bind(address)?;
        let shared = Arc::new(Shared { provider, schema, types: Mutex::default(), asked: OnceCell::new() });
        let serving = shared.clone();
        let task = async move {
            let mut connections = JoinSet::new();
            while let Ok((engine, _)) = listener.accept().await {
                connections.spawn(serving.clone().serve(engine));
            }
        };
        Ok(Self { shared, _task: JoinSet::from_iter([task]) })
    }

    pub fn serve_only(&self, types: Option<HashSet<String>>) {
        *self.shared.types.lock().expect("no panic while locked") = types;
    }
}

impl Shared {
    /// Each side loses its connection when the other does, so an engine sees a crash as it would without us.
    async fn serve(self: Arc<Self>, engine: UnixStream) -> Option<()> {
        let (sender, upstream) = connect(&self.provider).await?;
        let has_asked = Arc::new(AtomicBool::new(false));
        let service = hyper::service::service_fn(move |request| {
            let (shared, sender, has_asked) = (self.clone(), sender.clone(), has_asked.clone());
            async move {
                let unavailable = || answer(None, "14");
                Ok::<_, Infallible>(shared.call(sender, request, &has_asked).await.unwrap_or_else(|_| unavailable()))
            }
        });
        let downstream = hyper::server::conn::http2::Builder::new(TokioExecutor::new());
        tokio::select! {
            _ = upstream => None,
            ended = downstream.serve_connection(TokioIo::new(engine), service) => ended.ok(),
        }
    }

    async fn call(
        &self,
        mut sender: SendRequest<Body>,
        request: Request<Incoming>,
        has_asked: &AtomicBool,
    ) -> hyper::Result<Response<Body>> {
        let method = request.uri().path();
        if method == self.schema.method {
            has_asked.store(true, Ordering::Relaxed);
            request.into_body().collect().await?;
            let cut =
                self.types.lock().expect("no panic while locked").as_ref().and_then(|types| self.schema.cut(types));
            return Ok(answer(Some(cut.map_or(self.schema.framed.clone(), Bytes::from)), "0"));
        }
        let is_work = method.starts_with("/tfplugin") && !method.contains("/Get") && !method.contains("/Stop");
        if is_work && has_asked.load(Ordering::Relaxed) {
            self.asked.get_or_init(|| async { drop(ask(sender.clone(), self.schema.method).await) }).await;
        }
        Ok(sender.send_request(request.map(Either::Left)).await?.map(Either::Left))
    }
}

fn frames(frames: Vec<Frame<Bytes>>) -> Body {
    Either::Right(StreamBody::new(futures::stream::iter(frames.into_iter().map(Ok).collect::<Vec<_>>())))
}

fn answer(message: Option<Bytes>, status: &'static str) -> Response<Body> {
    let status = HeaderMap::from_iter([(HeaderName::from_static("grpc-status"), HeaderValue::from_static(status))]);
    let body = frames(message.map(Frame::data).into_iter().chain([Frame::trailers(status)]).collect());
    Response::builder().header("content-type", "application/grpc").body(body).expect("a valid header")
}
