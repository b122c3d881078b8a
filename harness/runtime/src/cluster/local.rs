//! The `local` cluster: Kubernetes' control plane as processes on this machine, and the simulated node.

use std::{
    ffi::OsString,
    fs::File,
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    time::Duration,
};

use parking_lot::Mutex;
use tempfile::TempDir;
use tfconform_base::{Context, Error, Result, platform::Platform, scratch, terminal, version::Range};
use tokio::process::{Child, Command};

use super::{
    Api, Cluster, Nodes, Setup, Start, control_plane,
    credentials::Credentials,
    egress::{self, Dialect},
    handle::Backend,
};
use crate::{process::Group, webhook::WebhookServer};

/// A socket in the cluster's private folder, so only this user reaches it. etcd wants the name to look like an address.
const ETCD_URL: &str = "unix://etcd:2379";
const PEER_URL: &str = "unix://etcd:2380";
const MANAGER: &str = "kube-controller-manager";
const SCHEDULER: &str = "kube-scheduler";
const PORT_TAKEN: &str = "address already in use";

/// The fields drop in this order: the processes die before their folder goes.
struct Processes {
    group: Group,
    children: Mutex<Vec<(&'static str, Child)>>,
    folder: TempDir,
}

/// The variable in which Go projects name a folder with etcd and an API server, for their own tests.
pub fn named_assets() -> Option<OsString> {
    std::env::var_os("KUBEBUILDER_ASSETS").filter(|folder| !folder.is_empty())
}

/// The folder that `KUBEBUILDER_ASSETS` names, if it is set. It must hold both programs.
pub fn assets() -> Result<Option<PathBuf>> {
    let Some(named) = named_assets() else { return Ok(None) };
    let folder = std::path::absolute(named).context("cannot find KUBEBUILDER_ASSETS")?;
    match ["etcd", "kube-apiserver"].into_iter().find(|program| !folder.join(program).is_file()) {
        None => Ok(Some(folder)),
        Some(missing) => Err(Error::Environment(format!(
            "KUBEBUILDER_ASSETS={} holds no {missing}. Unset it, or name a folder with etcd and kube-apiserver",
            folder.display()
        ))),
    }
}

/// The release of etcd to fetch, or what to do on a platform for which conda-forge lacks the programs.
pub fn conda_etcd(platform: Platform) -> Result<Range> {
    platform.conda_etcd().ok_or_else(|| {
        Error::Environment(format!(
            "conda-forge has no current API server for {platform}. Use --cluster container, or set KUBEBUILDER_ASSETS \
             to the folder that `setup-envtest use -p path` prints"
        ))
    })
}

/// The conda-forge packages of etcd and of the API server.
pub fn packages(kubernetes: Range) -> Result<[(&'static str, Range); 2]> {
    Ok([("etcd", conda_etcd(Platform::CURRENT)?), ("kubernetes-server", kubernetes)])
}

pub async fn start(start: &Start<'_>, dialect: Dialect) -> Result<Cluster> {
    let (etcd, server) = match assets()? {
        Some(folder) => (folder.clone(), folder),
        None => {
            let [etcd, server] = packages(start.wanted())?;
            tokio::try_join!(start.toolchain.bin(etcd.0, &etcd.1), start.toolchain.bin(server.0, &server.1))?
        }
    };
    let mut setup = start.setup;
    // The folders that envtest makes have neither.
    let missing = [MANAGER, SCHEDULER].into_iter().find(|program| !server.join(program).exists());
    if let Some(missing) = missing.filter(|_| setup.has_controllers) {
        terminal::remark(format_args!(
            "KUBEBUILDER_ASSETS holds no {missing}, so the cluster has no workload controllers and no node. A scenario \
             that waits for them is `unsupported`"
        ));
        setup.has_controllers = false;
    }
    // The API server cannot be handed a socket, so another program may take the port that was found free for it.
    let mut attempts = 0;
    loop {
        attempts += 1;
        match launch(start, setup, &etcd, &server, dialect).await {
            Err(error) if attempts < 3 && error.to_string().contains(PORT_TAKEN) => {}
            other => return other,
        }
    }
}

async fn launch(start: &Start<'_>, setup: Setup, etcd: &Path, server: &Path, dialect: Dialect) -> Result<Cluster> {
    let processes =
        Processes { group: Group::new()?, children: Mutex::default(), folder: start.scratch.folder("cluster-")? };
    let credentials = Credentials::new()?;
    scratch::write(&processes.folder.path().join(egress::CONFIG_FILE), egress::config(".", dialect))?;
    let webhooks = Some(WebhookServer::listen(&processes.folder.path().join(egress::SOCKET))?);
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
        .and_then(|free| free.local_addr())
        .context("no free loopback port")?
        .port();
    let kubeconfig = processes.folder.path().join("kubeconfig");
    for (name, text) in credentials.files(port) {
        scratch::write(&processes.folder.path().join(name), text)?;
    }

    processes.spawn(etcd, "etcd", &control_plane::etcd("data", ETCD_URL, PEER_URL))?;
    let mut flags = control_plane::api_server(".", setup);
    flags.extend([
        format!("--etcd-servers={ETCD_URL}"),
        "--bind-address=127.0.0.1".into(),
        format!("--secure-port={port}"),
    ]);
    processes.spawn(server, "kube-apiserver", &flags)?;

    let api = Api::on_loopback(&kubeconfig).await?;
    let started = api.await_start(Duration::from_millis(50), || processes.post_mortem()).await;
    started.map_err(|why| Error::Environment(format!("the local cluster did not start: {why}")))?;

    let (version, simulator) = tokio::try_join!(api.version(), control_plane::add_node(&api, setup))?;
    let cleans_up = server.join(MANAGER).exists();
    if cleans_up {
        processes.spawn(server, MANAGER, &control_plane::controller_manager(".", setup, &version))?;
    }
    if setup.has_controllers {
        processes.spawn(server, SCHEDULER, &control_plane::component(".", &version))?;
    }
    let (nodes, backend) = (if setup.has_controllers { Nodes::Simulated } else { Nodes::None }, Box::new(processes));
    Ok(Cluster { api, kubeconfig, version, nodes, cleans_up, foreign: false, simulator, webhooks, backend })
}

impl Processes {
    fn log(&self, name: &str) -> PathBuf {
        self.folder.path().join(format!("{name}.log"))
    }

    fn spawn(&self, bin: &Path, name: &'static str, flags: &[String]) -> Result<()> {
        let log = || {
            let file = File::options().create(true).append(true).open(self.log(name));
            file.context(format!("cannot write the log of {name}"))
        };
        let mut command = Command::new(bin.join(name));
        command.args(flags).current_dir(&self.folder).env_clear().env("HOME", self.folder.path()).env("GOGC", "300");
        let child = self.group.spawn(command.stdout(log()?).stderr(log()?));
        let child = child.context(format!("cannot start {}", bin.join(name).display()))?;
        self.children.lock().push((name, child));
        Ok(())
    }
}

impl Backend for Processes {
    fn keep(self: Box<Self>, scratch: &Path) -> Option<String> {
        self.group.keep_while(scratch);
        let _ = self.folder.keep();
        None
    }

    fn may_see_our_files(&self) -> bool {
        true
    }

    fn post_mortem(&self) -> Option<String> {
        self.children.lock().iter_mut().find_map(|(name, child)| {
            let status = child.try_wait().ok()??;
            let log = std::fs::read_to_string(self.log(name)).unwrap_or_default();
            Some(format!("{name} ended ({status}) after saying:\n{}", control_plane::last_words(&log)))
        })
    }
}
