//! As much of gRPC as the relay needs. Messages stay bytes, each with the five that frame it.

use std::{convert::Infallible, path::Path};

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Request, Response};
use http_body_util::{BodyExt, Either, StreamBody};
use hyper::{
    body::{Frame, Incoming},
    client::conn::http2::{self, SendRequest},
};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::{net::UnixStream, task::JoinSet};

pub const OK: &str = "0";
pub const UNAVAILABLE: &str = "14";
const STATUS: &str = "grpc-status";

type Frames = futures::stream::Iter<std::vec::IntoIter<Result<Frame<Bytes>, Infallible>>>;
pub type Body = Either<Incoming, StreamBody<Frames>>;

/// To a provider. It is closed when this is dropped.
pub struct Connection {
    sender: SendRequest<Body>,
    _task: JoinSet<()>,
}

impl Connection {
    /// `lost` is called if the provider closes it.
    pub async fn open(socket: &Path, lost: impl FnOnce() + Send + 'static) -> Option<Self> {
        let stream = TokioIo::new(UnixStream::connect(socket).await.ok()?);
        let (sender, connection) = http2::handshake(TokioExecutor::new(), stream).await.ok()?;
        let task = async {
            let _ = connection.await;
            lost();
        };
        Some(Self { sender, _task: JoinSet::from_iter([task]) })
    }

    pub async fn send(&self, request: Request<Body>) -> Option<Response<Incoming>> {
        self.sender.clone().send_request(request).await.ok()
    }

    /// Calls a method that takes an empty message.
    pub async fn ask(&self, method: &str) -> Option<Bytes> {
        let request = Request::post(format!("http://localhost{method}"))
            .header("content-type", "application/grpc")
            .header("te", "trailers");
        let request = request.body(body(Some(Bytes::from_static(&[0; 5])), None)).ok()?;
        let (message, trailers) = whole(self.send(request).await?.into_body()).await?;
        is_ok(trailers.as_ref()).then_some(message)
    }
}

/// A body's message and its trailers.
pub async fn whole(body: Incoming) -> Option<(Bytes, Option<HeaderMap>)> {
    let whole = body.collect().await.ok()?;
    let trailers = whole.trailers().cloned();
    Some((whole.to_bytes(), trailers))
}

pub fn is_ok(trailers: Option<&HeaderMap>) -> bool {
    trailers.and_then(|trailers| trailers.get(STATUS)).is_some_and(|status| status == OK)
}

pub fn body(message: Option<Bytes>, trailers: Option<HeaderMap>) -> Body {
    let frames = message.map(Frame::data).into_iter().chain(trailers.map(Frame::trailers));
    Either::Right(StreamBody::new(futures::stream::iter(Vec::from_iter(frames.map(Ok)))))
}

pub fn answer(message: Option<Bytes>, status: &'static str) -> Response<Body> {
    let status = HeaderMap::from_iter([(HeaderName::from_static(STATUS), HeaderValue::from_static(status))]);
    let response = Response::builder().header("content-type", "application/grpc");
    response.body(body(message, Some(status))).expect("a valid header")
}
