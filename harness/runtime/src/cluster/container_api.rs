//! The Docker API, as Docker and podman serve it, through testcontainers.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use futures::TryStreamExt;
use testcontainers::{
    ContainerRequest, GenericImage, TestcontainersError,
    bollard::{
        self, Docker,
        query_parameters::{ListContainersOptionsBuilder, LogsOptionsBuilder, RemoveContainerOptionsBuilder},
    },
    core::client::docker_client_instance,
    runners::AsyncRunner,
};
use tfconform_base::{Context, Error, Result, causes, platform::Platform};

use super::container_cli::{ANSWER_LIMIT, refuse_remote_engine, without_containers};

/// Every container of one cluster has its name under this label.
pub const LABEL: &str = "tfconform.cluster";
const START_LIMIT: Duration = Duration::from_secs(60);
const PORT_LIMIT: Duration = Duration::from_secs(15);

pub struct ContainerApi {
    docker: Docker,
    /// Such as "Podman Engine 4.3.1".
    pub about: String,
}

impl ContainerApi {
    pub async fn connect() -> Result<Self> {
        refuse_remote_engine()?;
        let reach = async {
            let docker = docker_client_instance().await.map_err(|error| causes(&error))?;
            let version = docker.version().await.map_err(|error| causes(&error))?;
            let engine = version.components.into_iter().flatten().next();
            let about = engine.map(|engine| format!("{} {}", engine.name, engine.version));
            Ok(Self { docker, about: about.unwrap_or_else(|| "an unnamed engine".into()) })
        };
        let reached = tokio::time::timeout(ANSWER_LIMIT, reach).await.unwrap_or(Err("it did not answer".to_owned()));
        reached.map_err(|cause| {
            let place = std::env::var("DOCKER_HOST").unwrap_or_else(|_| "Docker's usual socket".into());
            Error::Environment(format!(
                "no container engine answers at {place} ({cause}). Start Docker or `podman system service`, set \
                 DOCKER_HOST to its socket, or {}",
                without_containers(Platform::CURRENT)
            ))
        })
    }

    /// Pulls an image unless it is there. `flag` is how the user names another.
    pub async fn ensure_image(&self, image: GenericImage, flag: &str) -> Result<()> {
        let request = ContainerRequest::from(image);
        let name = request.descriptor();
        if self.docker.inspect_image(&name).await.is_ok() {
            return Ok(());
        }
        request.pull_image().await.map(drop).map_err(|error| {
            Error::Environment(format!(
                "{} lacks the image {name} and cannot pull it: {}. Check its name and the network, or name another \
                 with {flag}",
                self.about,
                causes(&error)
            ))
        })
    }

    /// Starts a container that only [`Self::remove`] removes, and returns the host's port for `published`.
    ///
    /// This blocks, so that it cannot be cancelled: the engine would go on to create the container after our clean-up.
    pub fn run(&self, request: ContainerRequest<GenericImage>, published: Option<u16>) -> Result<Option<u16>> {
        let what = format!("{} cannot start a container from {}", self.about, request.descriptor());
        let start = async {
            let container = std::mem::ManuallyDrop::new(request.start().await?);
            match published {
                Some(port) => wait_for_port(PORT_LIMIT, || container.get_host_port_ipv4(port)).await.map(Some),
                None => Ok(None),
            }
        };
        block_on(async { tokio::time::timeout(START_LIMIT, start).await }).context(&what)?.context(&what)
    }

    /// The end of a container's log, if it has stopped.
    pub async fn exit_log(&self, container: &str) -> Option<String> {
        let state = self.docker.inspect_container(container, None).await.ok()?.state?;
        if state.status? != bollard::models::ContainerStateStatusEnum::EXITED {
            return None;
        }
        let tail = LogsOptionsBuilder::new().stdout(true).stderr(true).tail("2000").build();
        let log = self.docker.logs(container, Some(tail)).map_ok(|part| part.to_string()).try_collect::<String>().await;
        Some(format!(
            "{container} ended (exit {}) after saying:\n{}",
            state.exit_code?,
            super::control_plane::last_words(&log.unwrap_or_default())
        ))
    }

    /// Removes the containers of one cluster, with their volumes.
    pub async fn remove(&self, cluster: &str) -> Result<()> {
        let what = format!("cannot remove the containers of {cluster}");
        let filters = HashMap::from([("label", vec![format!("{LABEL}={cluster}")])]);
        let list = ListContainersOptionsBuilder::new().all(true).filters(&filters).build();
        let mut containers = self.docker.list_containers(Some(list)).await.context(&what)?;
        // The others live in etcd's network, so podman lets it go only after them.
        containers.sort_by_key(|container| container.names.iter().flatten().any(|name| name.ends_with("-etcd")));
        for id in containers.into_iter().filter_map(|container| container.id) {
            // podman's forced removal would first wait for a graceful stop.
            let _ = self.docker.kill_container(&id, None).await;
            let options = RemoveContainerOptionsBuilder::new().force(true).v(true).build();
            match self.docker.remove_container(&id, Some(options)).await {
                Err(bollard::errors::Error::DockerResponseServerError { status_code: 404, .. }) => {}
                other => other.context(&what)?,
            }
        }
        Ok(())
    }
}

/// Asks until the engine names the host's port. Docker Desktop does so only some time after the container has started:
/// <https://github.com/docker/for-mac/issues/5445>.
async fn wait_for_port<F>(limit: Duration, ask: impl Fn() -> F) -> Result<u16, TestcontainersError>
where
    F: Future<Output = Result<u16, TestcontainersError>>,
{
    let began = Instant::now();
    loop {
        match ask().await {
            Err(TestcontainersError::PortNotExposed { .. }) if began.elapsed() < limit => {}
            answer => return answer,
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(future))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[tokio::test]
    async fn a_port_that_is_reported_late_is_waited_for_but_not_for_ever() {
        let asked = Cell::new(0);
        let third_time = || async {
            let not_yet = TestcontainersError::PortNotExposed { id: "etcd".into(), port: 6443.into() };
            if asked.replace(asked.get() + 1) == 2 { Ok(40_000) } else { Err(not_yet) }
        };
        assert_eq!(wait_for_port(Duration::MAX, third_time).await.unwrap(), 40_000);
        assert!(wait_for_port(Duration::ZERO, third_time).await.is_err());
    }
}
