//! Passes an engine's gRPC calls on to a running provider, and its answers back.
//!
//! One answer is changed: the schema, which every command asks for and which is megabytes long. It is fetched once,
//! and cut to the resource types in use.

use std::{
    collections::HashSet,
    convert::Infallible,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use bytes::Bytes;
use http::{HeaderMap, Request, Response};
use http_body_util::{BodyExt, Either, StreamBody};
use hyper::{
    body::{Frame, Incoming},
    client::conn::http2::SendRequest,
};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::{
    net::{UnixListener, UnixStream},
    task::JoinSet,
};

use super::schema;

type Frames = futures::stream::Iter<std::vec::IntoIter<Result<Frame<Bytes>, Infallible>>>;
type Body = Either<Incoming, StreamBody<Frames>>;

pub struct Relay {
    shared: Arc<Shared>,
    _task: JoinSet<()>,
}

struct Shared {
    provider: PathBuf,
    types: Mutex<Option<HashSet<String>>>,
    /// The provider's whole answer, once it has given a good one.
    schema: Mutex<Option<(Bytes, HeaderMap)>>,
}

impl Relay {
    pub fn start(address: &Path, provider: PathBuf) -> std::io::Result<Self> {
        let listener = UnixListener::bind(address)?;
        let shared = Arc::new(Shared { provider, types: Mutex::default(), schema: Mutex::default() });
        let serving = shared.clone();
        let task = async move {
            let mut connections = JoinSet::new();
            while let Ok((engine, _)) = listener.accept().await {
                connections.spawn(serving.clone().connect(engine));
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
    async fn connect(self: Arc<Self>, engine: UnixStream) -> Option<()> {
        let provider = TokioIo::new(UnixStream::connect(&self.provider).await.ok()?);
        let (sender, upstream) = hyper::client::conn::http2::handshake(TokioExecutor::new(), provider).await.ok()?;
        let service = hyper::service::service_fn(move |request| {
            let (shared, sender) = (self.clone(), sender.clone());
            async move { Ok::<_, Infallible>(shared.call(sender, request).await.unwrap_or_else(|_| unavailable())) }
        });
        let downstream = hyper::server::conn::http2::Builder::new(TokioExecutor::new())
            .serve_connection(TokioIo::new(engine), service);
        tokio::select! {
            ended = upstream => ended.ok(),
            ended = downstream => ended.ok(),
        }
    }

    async fn call(
        &self,
        mut sender: SendRequest<Incoming>,
        request: Request<Incoming>,
    ) -> hyper::Result<Response<Body>> {
        let asks_for_schema =
            matches!(request.uri().path(), "/tfplugin5.Provider/GetSchema" | "/tfplugin6.Provider/GetProviderSchema");
        if !asks_for_schema {
            return Ok(sender.send_request(request).await?.map(Either::Left));
        }
        let stored = self.schema.lock().expect("no panic while locked").clone();
        let (whole, trailers) = match stored {
            Some(stored) => {
                request.into_body().collect().await?;
                stored
            }
            None => {
                let (head, body) = sender.send_request(request).await?.into_parts();
                let body = body.collect().await?;
                let Some(trailers) = body.trailers().cloned() else {
                    return Ok(Response::from_parts(head, frames(Vec::new())));
                };
                let answer = (body.to_bytes(), trailers);
                if answer.1.get("grpc-status").is_some_and(|status| status == "0") {
                    *self.schema.lock().expect("no panic while locked") = Some(answer.clone());
                }
                answer
            }
        };
        let cut =
            self.types.lock().expect("no panic while locked").as_ref().and_then(|types| schema::cut(&whole, types));
        Ok(grpc(frames(vec![Frame::data(cut.map_or(whole, Bytes::from)), Frame::trailers(trailers)])))
    }
}

fn frames(frames: Vec<Frame<Bytes>>) -> Body {
    Either::Right(StreamBody::new(futures::stream::iter(frames.into_iter().map(Ok).collect::<Vec<_>>())))
}

fn grpc(body: Body) -> Response<Body> {
    Response::builder().header("content-type", "application/grpc").body(body).expect("a valid header")
}

fn unavailable() -> Response<Body> {
    let status = [(http::HeaderName::from_static("grpc-status"), http::HeaderValue::from_static("14"))];
    grpc(frames(vec![Frame::trailers(status.into_iter().collect())]))
}
