//! The `container` cluster: what `local` runs as processes, as containers that share one network.

use std::{collections::HashMap, path::Path, time::Duration};

use itertools::Itertools;
use tempfile::TempDir;
use testcontainers::{
    ContainerRequest, GenericImage, ImageExt,
    bollard::models::{HostConfig, PortBinding},
};
use tfconform_base::{
    Context, Error, Result,
    scratch::{self, Undo},
};

use super::{
    Api, Cluster, Nodes, Setup, Start,
    container_api::{ContainerApi, LABEL, block_on},
    container_cli::{ANSWER_LIMIT, engine_environment},
    control_plane,
    credentials::Credentials,
    egress::{self, Dialect},
    handle::Backend,
    images,
};
use crate::{
    process,
    tls::{self, Identity},
    webhook::WebhookServer,
};

const PORT: u16 = 6443;
/// Where a container finds its credentials.
const FILES: &str = "/tfconform";
/// These addresses are the containers' own loopback. Only the API server's port is published.
const ETCD_URL: &str = "https://127.0.0.1:2379";
const PEER_URL: &str = "https://127.0.0.1:2380";

/// One of the containers.
struct Component {
    program: &'static str,
    /// It names another image than the official one.
    flag: &'static str,
    /// That of the official image.
    tag: &'static str,
}

const ETCD: Component = Component { program: "etcd", flag: "--etcd-image", tag: "3.6.5-0" };
const SERVER: Component = Component { program: "kube-apiserver", flag: "--apiserver-image", tag: "v{version}" };
const MANAGER: Component =
    Component { program: "kube-controller-manager", flag: "--controller-manager-image", tag: "v{version}" };
const SCHEDULER: Component = Component { program: "kube-scheduler", flag: "--scheduler-image", tag: "v{version}" };

struct Containers {
    removal: Undo,
    folder: TempDir,
    engine: ContainerApi,
    name: String,
}

pub async fn start(start: &Start<'_>, dialect: Dialect) -> Result<Cluster> {
    let engine = ContainerApi::connect().await?;
    let (etcd, server, manager, scheduler) = tokio::try_join!(
        ETCD.image(&engine, start, &start.options.etcd_image),
        SERVER.image(&engine, start, &start.options.apiserver_image),
        MANAGER.image(&engine, start, &start.options.controller_manager_image),
        SCHEDULER.image(&engine, start, &start.options.scheduler_image),
    )?;

    let name = format!("tfconform-{}", &tls::token()[..10]);
    let removal = start.scratch.undo(&[engine_environment(), removal_command(&name)?].concat())?;
    let containers = Containers { removal, folder: start.scratch.folder("cluster-")?, engine, name };

    // etcd and the API server authenticate to each other with one certificate, made for this cluster.
    let (credentials, shared) = (Credentials::new()?, Identity::loopback()?);
    let etcd_files = [("etcd.crt", shared.certificate), ("etcd.key", shared.key)];
    let etcd = containers.request(&ETCD, etcd.with_exposed_port(PORT.into()), etcd_flags(), &etcd_files);
    let port =
        containers.engine.run(etcd.with_host_config_modifier(publish_on_loopback), Some(PORT))?.unwrap_or_default();
    let kubeconfig = containers.folder.path().join("kubeconfig");
    scratch::write(&kubeconfig, credentials.serving.kubeconfig(port, &credentials.token))?;

    // Elsewhere the containers run in a virtual machine, which a Unix socket does not reach.
    let socket = containers.folder.path().join(egress::SOCKET);
    let webhooks = cfg!(target_os = "linux").then(|| WebhookServer::listen(&socket)).transpose()?;
    let bind = format!("{}/{1}:{FILES}/{1}:z", containers.folder.path().display(), egress::FOLDER);
    let (files, setup) = (credentials.files(PORT), start.setup);
    let of_server = [files.as_slice(), &etcd_files, &[(egress::CONFIG_FILE, egress::config(FILES, dialect))]].concat();
    containers
        .join(containers.request(&SERVER, server, server_flags(setup), &of_server), webhooks.as_ref().map(|_| bind))?;
    let api = Api::on_loopback(&kubeconfig).await?;
    api.await_start(Duration::from_millis(200), || containers.post_mortem()).await.map_err(did_not_start)?;

    let (version, simulator) = tokio::try_join!(api.version(), control_plane::add_node(&api, setup))?;
    let flags = control_plane::controller_manager(FILES, setup, &version);
    containers.join(containers.request(&MANAGER, manager, flags, &files), None)?;
    if setup.has_controllers {
        containers
            .join(containers.request(&SCHEDULER, scheduler, control_plane::component(FILES, &version), &files), None)?;
    }
    let (nodes, backend) = (if setup.has_controllers { Nodes::Simulated } else { Nodes::None }, Box::new(containers));
    Ok(Cluster { api, kubeconfig, version, nodes, cleans_up: true, foreign: false, simulator, webhooks, backend })
}

impl Component {
    async fn image(&self, engine: &ContainerApi, start: &Start<'_>, named: &Option<String>) -> Result<GenericImage> {
        let named = named.clone().or_else(|| images::from_environment(self.flag));
        let image = images::expand(
            &named.unwrap_or(format!("registry.k8s.io/{}:{}", self.program, self.tag)),
            &start.wanted(),
        )?;
        let (name, tag) = images::name_and_tag(&image);
        let image = GenericImage::new(name, tag).with_entrypoint(&format!("/usr/local/bin/{}", self.program));
        engine.ensure_image(image.clone(), self.flag).await?;
        Ok(image)
    }
}

impl Containers {
    fn name_of(&self, component: &Component) -> String {
        format!("{}-{}", self.name, component.program)
    }

    fn request(
        &self,
        component: &Component,
        image: GenericImage,
        flags: Vec<String>,
        files: &[(&str, String)],
    ) -> ContainerRequest<GenericImage> {
        let request = image.with_container_name(self.name_of(component)).with_label(LABEL, &self.name).with_cmd(flags);
        files.iter().fold(request, |request, (name, text)| {
            request.with_copy_to(format!("{FILES}/{name}"), text.clone().into_bytes())
        })
    }

    /// Starts a container in etcd's network. `bind` mounts a folder of this machine, as `-v` would.
    fn join(&self, request: ContainerRequest<GenericImage>, bind: Option<String>) -> Result<()> {
        let network = format!("container:{}", self.name_of(&ETCD));
        let request = request.with_host_config_modifier(move |host| {
            host.network_mode = Some(network.clone());
            host.publish_all_ports = None;
            host.binds = bind.clone().map(|bind| vec![bind]);
        });
        let started = self.engine.run(request, None).map(drop);
        // No container can join the network of one that has ended.
        started.map_err(|error| self.post_mortem().map_or(error, did_not_start))
    }

    async fn exit_log(&self) -> Option<String> {
        for component in [ETCD, SERVER, MANAGER, SCHEDULER] {
            if let Some(log) = self.engine.exit_log(&self.name_of(&component)).await {
                return Some(format!("{log}\n{} names another image", component.flag));
            }
        }
        None
    }
}

impl Backend for Containers {
    fn keep(self: Box<Self>, _: &Path) -> Option<String> {
        self.removal.cancel();
        let _ = self.folder.keep();
        Some(removal_command(&self.name).ok()?.iter().map(process::quote).join(" "))
    }

    fn post_mortem(&self) -> Option<String> {
        block_on(async { tokio::time::timeout(ANSWER_LIMIT, self.exit_log()).await }).ok()?
    }
}

/// tfconform removes the containers itself, because the user may have no `docker` or `podman` command.
fn removal_command(name: &str) -> Result<Vec<String>> {
    let program = std::env::current_exe().context("cannot find this program's own file")?;
    Ok([&program.display().to_string(), "doctor", "--remove-containers", name].map(str::to_owned).into())
}

fn did_not_start(why: String) -> Error {
    Error::Environment(format!("the container cluster did not start: {why}"))
}

/// By default testcontainers publishes on every address of the machine.
fn publish_on_loopback(host: &mut HostConfig) {
    let binding = PortBinding { host_ip: Some("127.0.0.1".into()), host_port: Some(String::new()) };
    host.publish_all_ports = Some(false);
    host.port_bindings = Some(HashMap::from([(format!("{PORT}/tcp"), Some(vec![binding]))]));
}

fn etcd_flags() -> Vec<String> {
    let mut flags = control_plane::etcd("/tmp/etcd", ETCD_URL, PEER_URL);
    for side in ["", "peer-"] {
        flags.extend([
            format!("--{side}client-cert-auth"),
            format!("--{side}trusted-ca-file={FILES}/etcd.crt"),
            format!("--{side}cert-file={FILES}/etcd.crt"),
            format!("--{side}key-file={FILES}/etcd.key"),
        ]);
    }
    flags
}

fn server_flags(setup: Setup) -> Vec<String> {
    let mut flags = control_plane::api_server(FILES, setup);
    flags.extend([
        format!("--etcd-servers={ETCD_URL}"),
        format!("--etcd-cafile={FILES}/etcd.crt"),
        format!("--etcd-certfile={FILES}/etcd.crt"),
        format!("--etcd-keyfile={FILES}/etcd.key"),
        format!("--secure-port={PORT}"),
    ]);
    flags
}
