//! The recorder's listener: one for each run, on loopback, with a token of its own.

use std::{net::Ipv4Addr, sync::Arc};

use hyper_util::rt::TokioIo;
use tfconform_base::{Context, Error, Result};
use tokio::{net::TcpListener, sync::watch, task::JoinSet};

use super::{Gate, Log, Twin, forward::Forwarder};
use crate::tls::{self, Identity};

pub struct Recorder {
    /// What a provider needs to reach the cluster through this recorder.
    pub kubeconfig: String,
    forwarder: Arc<Forwarder>,
    _task: JoinSet<()>,
}

impl Recorder {
    pub async fn start(upstream: kube::Client, gate: Arc<Gate>) -> Result<Self> {
        let what = "cannot start the recorder";
        let identity = Identity::loopback()?;
        let acceptor = identity.acceptor()?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context(what)?;
        let port = listener.local_addr().context(what)?.port();

        let (log, twin) = Default::default();
        let forwarder = Arc::new(Forwarder { upstream, gate, token: tls::token(), log, twin });
        let serving = forwarder.clone();
        let task = async move {
            let mut connections = JoinSet::new();
            loop {
                let stream = match listener.accept().await {
                    Ok((stream, _)) => stream,
                    Err(error) => break serving.break_down(format!("the recorder stopped listening: {error}")),
                };
                while connections.try_join_next().is_some() {}
                let (acceptor, forwarder) = (acceptor.clone(), serving.clone());
                connections.spawn(async move {
                    stream.set_nodelay(true).ok()?;
                    let stream = TokioIo::new(acceptor.accept(stream).await.ok()?);
                    let service = hyper::service::service_fn(|request| forwarder.clone().answer(request));
                    hyper::server::conn::http1::Builder::new().serve_connection(stream, service).await.ok()
                });
            }
        };
        let kubeconfig = identity.kubeconfig(port, &forwarder.token);
        Ok(Self { kubeconfig, forwarder, _task: JoinSet::from_iter([task]) })
    }

    pub fn token(&self) -> &str {
        &self.forwarder.token
    }

    /// An error if the provider was failed by us or by the way to the server.
    pub fn health(&self) -> Result<()> {
        self.log().borrow().broken.clone().map_or(Ok(()), |cause| Err(Error::Environment(cause)))
    }

    /// While a twin is set, it gets every request, and the log none.
    pub fn set_twin(&self, twin: Option<Arc<Twin>>) {
        self.forwarder.twin.send_replace(twin);
    }

    /// The log, to borrow, to wait on, or to arm faults in.
    pub fn log(&self) -> &watch::Sender<Log> {
        &self.forwarder.log
    }
}
