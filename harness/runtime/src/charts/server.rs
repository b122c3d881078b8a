//! The listener. Helm speaks plain HTTP or TLS to a registry on loopback, depending on its release, so it takes both.

use std::{convert::Infallible, net::Ipv4Addr};

use bytes::Bytes;
use futures::{FutureExt, StreamExt, stream};
use http::{Request, Response, StatusCode, header};
use http_body_util::Full;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tfconform_base::{Context, Error, Result};
use tfconform_format::{
    hcl,
    program::{ChartSource, Configuration},
};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::watch,
    task::JoinSet,
};
use tokio_rustls::TlsAcceptor;

use super::catalog::{self, Catalog};
use crate::tls::Identity;

const TLS_HANDSHAKE: u8 = 0x16;

pub struct ChartServer {
    /// For the providers to trust.
    pub certificate: String,
    port: u16,
    /// The start of each path. Another user of this machine cannot guess it.
    root: String,
    catalog: watch::Sender<Catalog>,
    _task: JoinSet<()>,
}

impl ChartServer {
    pub async fn start(root: &str) -> Result<Self> {
        let (what, identity) = ("cannot serve the charts", Identity::loopback()?);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context(what)?;
        let (port, acceptor) = (listener.local_addr().context(what)?.port(), identity.acceptor()?);
        let (catalog, served) = watch::channel(Catalog::new());
        let connections = stream::poll_fn(move |task| listener.poll_accept(task).map(Result::ok));
        let task =
            connections.for_each_concurrent(None, move |(it, _)| serve(it, acceptor.clone(), served.clone()).map(drop));
        let (certificate, root) = (identity.certificate, root.to_owned());
        Ok(Self { certificate, port, root, catalog, _task: JoinSet::from_iter([task]) })
    }

    /// From now on it has just the charts of this configuration. `fill` puts the run's namespace into a text.
    pub fn publish(&self, configuration: &Configuration, fill: impl Fn(&str) -> String) -> Result<()> {
        let read = |(path, source): (_, &ChartSource)| {
            source.read(configuration, &fill).map_err(|cause| Error::Usage(format!("the chart \"{path}\" {cause}")))
        };
        let charts = configuration.charts.iter().map(read).collect::<Result<Vec<_>>>()?;
        self.catalog.send_replace(catalog::of(&self.root, &charts).usage("cannot pack the charts")?);
        Ok(())
    }

    /// The name and the text of a file that declares `var.chart_repository` and `var.oci_repository`.
    pub fn variables(&self) -> (String, String) {
        let variable = |(name, scheme)| {
            let url = hcl::text(&format!("{scheme}://127.0.0.1:{}/{}", self.port, self.root));
            format!("variable \"{name}\" {{\n  default = {url}\n}}\n")
        };
        ("tfconform-charts.tf".into(), [("chart_repository", "http"), ("oci_repository", "oci")].map(variable).concat())
    }
}

async fn serve(stream: TcpStream, acceptor: TlsAcceptor, catalog: watch::Receiver<Catalog>) -> Option<()> {
    let service = service_fn(|request| std::future::ready(Ok::<_, Infallible>(answer(&request, &catalog.borrow()))));
    let (mut first, http) = ([0], http1::Builder::new());
    stream.peek(&mut first).await.ok()?;
    match first {
        [TLS_HANDSHAKE] => http.serve_connection(TokioIo::new(acceptor.accept(stream).await.ok()?), service).await.ok(),
        _ => http.serve_connection(TokioIo::new(stream), service).await.ok(),
    }
}

fn answer(request: &Request<Incoming>, catalog: &Catalog) -> Response<Full<Bytes>> {
    let response = match catalog.get(request.uri().path()) {
        None => Response::builder().status(StatusCode::NOT_FOUND).body(Full::default()),
        Some((media_type, bytes)) => Response::builder()
            .header(header::CONTENT_TYPE, *media_type)
            .header(header::CONTENT_LENGTH, bytes.len())
            .header("docker-content-digest", catalog::digest(bytes))
            .body(bytes.clone().into()),
    };
    response.expect("valid headers")
}
