//! Passes an engine's gRPC calls on to a running provider, and its answers back.
//!
//! The call for the schema is answered here: every command makes it, and its answer is megabytes long.
//! An engine opens one connection for each provider process that it would have started, and most engines ask only
//! the first for its schema. A provider that works only after that call is broken for its users (hashicorp/kubernetes
//! 2.25.0 is), so a running process gets the call only if the engine makes it on a connection that then does work.

use std::{
    collections::HashSet,
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use bytes::Bytes;
use http::{Request, Response};
use http_body_util::Either;
use hyper::body::{Body as _, Incoming};
use hyper_util::rt::{TokioExecutor, TokioIo};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    net::{UnixListener, UnixStream},
    sync::Notify,
    task::JoinSet,
};

use super::{
    Launch, Schema,
    grpc::{self, Body, Connection},
    pool::{Member, Pool},
};

/// How the names of the calls begin whose answer follows from their message. An engine repeats them in each command,
/// and a process gets each only once. Whatever plans, reads or writes is not among them.
const ASKED_ONCE: [&str; 4] = ["Validate", "PrepareProviderConfig", "Upgrade", "GetResourceIdentitySchemas"];

pub struct Relay {
    shared: Arc<Shared>,
    reattach: Value,
    _task: JoinSet<()>,
}

struct Shared {
    pool: Pool,
    schema: Schema,
    types: Mutex<Option<HashSet<String>>>,
}

impl Relay {
    pub async fn start(launch: Launch, schema: Schema) -> Option<Self> {
        let process = launch.process().await?;
        let address = process.socket.with_extension("r");
        let listener = UnixListener::bind(&address).ok()?;
        let reattach = json!({
            "Protocol": "grpc",
            "ProtocolVersion": process.protocol,
            "Pid": process.child.id()?,
            // Tells the engine to leave the process running.
            "Test": true,
            "Addr": {"Network": "unix", "String": address.to_str()?},
        });
        let shared = Arc::new(Shared { pool: Pool::new(launch, process), schema, types: Mutex::default() });
        let serving = shared.clone();
        let task = async move {
            let mut connections = JoinSet::new();
            while let Ok((engine, _)) = listener.accept().await {
                connections.spawn(serve(serving.clone(), engine));
            }
        };
        Some(Self { shared, reattach, _task: JoinSet::from_iter([task]) })
    }

    /// Its entry in `TF_REATTACH_PROVIDERS`. With `types`, the engine gets the schemas of only those.
    pub fn attach(&self, types: Option<HashSet<String>>) -> Value {
        *self.shared.types.lock() = types;
        self.reattach.clone()
    }

    /// Whether it can stand for a provider that is started in this way.
    pub fn serves(&self, launch: &Launch) -> bool {
        self.shared.pool.launch == *launch && self.is_running() && !self.shared.pool.is_crowded()
    }

    pub fn is_running(&self) -> bool {
        self.shared.pool.is_running()
    }

    /// Makes the provider get each call again, also one that it has answered.
    pub fn forget_answers(&self) {
        self.shared.pool.forget_answers();
    }

    /// See [`Pool::end`].
    pub async fn end(self) -> Option<(std::process::ExitStatus, String)> {
        self.shared.pool.end().await
    }
}

impl Drop for Relay {
    /// A call that is under way would otherwise keep the processes a moment longer.
    fn drop(&mut self) {
        self.shared.pool.kill();
    }
}

/// Each side loses its connection when the other does, so an engine sees a crash as it would without us.
async fn serve(shared: Arc<Shared>, engine: UnixStream) -> Option<()> {
    let lost = Arc::new(Notify::new());
    let upstreams = Mutex::new(vec![Upstream::open(shared.pool.first.clone(), lost.clone()).await?]);
    let client = Arc::new(Client { shared, upstreams, lost: lost.clone(), has_asked: AtomicBool::new(false) });
    let service = hyper::service::service_fn(move |request| {
        let client = client.clone();
        async move {
            Ok::<_, Infallible>(client.call(request).await.unwrap_or_else(|| grpc::answer(None, grpc::UNAVAILABLE)))
        }
    });
    let downstream = hyper::server::conn::http2::Builder::new(TokioExecutor::new());
    tokio::select! {
        () = lost.notified() => None,
        ended = downstream.serve_connection(TokioIo::new(engine), service) => ended.ok(),
    }
}

/// One connection of an engine's.
struct Client {
    shared: Arc<Shared>,
    /// Calls go to the last. An earlier one may still carry a stream.
    upstreams: Mutex<Vec<Arc<Upstream>>>,
    lost: Arc<Notify>,
    /// For the schema.
    has_asked: AtomicBool,
}

impl Client {
    async fn call(&self, request: Request<Incoming>) -> Option<Response<Body>> {
        let mut upstream = self.upstreams.lock().last()?.clone();
        let (path, Shared { pool, schema, types }) = (request.uri().path().to_owned(), &*self.shared);
        let Some((_, method)) = path.strip_prefix("/tfplugin").and_then(|rest| rest.split_once('/')) else {
            return upstream.pass_on(request.map(Either::Left)).await;
        };
        let (head, body) = request.into_parts();
        let (message, _) = grpc::whole(body).await?;
        if path == schema.method {
            self.has_asked.store(true, Ordering::Relaxed);
            let cut = types.lock().as_ref().and_then(|types| schema.cut(types));
            return Some(grpc::answer(Some(cut.map_or(schema.framed.clone(), Bytes::from)), grpc::OK));
        }
        if matches!(method, "Configure" | "ConfigureProvider") {
            let member = pool.member_for(&message).await?;
            if !Arc::ptr_eq(&member, &upstream.member) {
                upstream = Upstream::open(member, self.lost.clone()).await?;
                self.upstreams.lock().push(upstream.clone());
            }
        }
        if !method.starts_with("Get") && !method.starts_with("Stop") && self.has_asked.load(Ordering::Relaxed) {
            upstream.member.asked.get_or_init(|| async { drop(upstream.connection.ask(schema.method).await) }).await;
        }
        let request = Request::from_parts(head, grpc::body(Some(message.clone()), None));
        match ASKED_ONCE.iter().any(|start| method.starts_with(start)) {
            true => upstream.ask_once(request, (path.clone(), message)).await,
            false => upstream.pass_on(request).await,
        }
    }
}

struct Upstream {
    member: Arc<Member>,
    connection: Connection,
}

impl Upstream {
    async fn open(member: Arc<Member>, lost: Arc<Notify>) -> Option<Arc<Self>> {
        let connection = Connection::open(&member.socket, move || lost.notify_one()).await?;
        Some(Arc::new(Self { member, connection }))
    }

    async fn pass_on(&self, request: Request<Body>) -> Option<Response<Body>> {
        Some(self.connection.send(request).await?.map(Either::Left))
    }

    async fn ask_once(&self, request: Request<Body>, call: (String, Bytes)) -> Option<Response<Body>> {
        if let Some(known) = self.member.answers().get(&call) {
            return Some(grpc::answer(Some(known.clone()), grpc::OK));
        }
        let response = self.connection.send(request).await?;
        if response.body().is_end_stream() {
            return Some(response.map(Either::Left));
        }
        let (head, body) = response.into_parts();
        let (message, trailers) = grpc::whole(body).await?;
        if grpc::is_ok(trailers.as_ref()) {
            self.member.answers().insert(call, message.clone());
        }
        Some(Response::from_parts(head, grpc::body(Some(message), trailers)))
    }
}
