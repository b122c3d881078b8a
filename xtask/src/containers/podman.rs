//! A podman whose settings and storage are in one folder, apart from the machine's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::rootfs::{Rootfs, about, empty};
use crate::Result;
use crate::command::{output, pipe};

pub(super) struct Podman {
    folder: PathBuf,
}

impl Podman {
    /// Keeps its images in `storage`, and can also run those in `shared`.
    pub(super) fn configure(folder: &Path, storage: &Path, shared: Option<&Path>) -> Result<Self> {
        let path = |name: &str| folder.join(name);
        // podman's own defaults may be above what this process can grant, and then nothing starts.
        let limits = output(Command::new("bash").args(["-c", "ulimit -Hn; ulimit -Hu"]))?;
        let limit = limits.lines().filter_map(|line| line.parse().ok()).fold(20_000_u64, u64::min);
        let containers = format!(
            "[containers]\n\
             default_ulimits = [\"nofile={limit}:{limit}\", \"nproc={limit}:{limit}\"]\n\
             dns_servers = [\"127.0.0.1\"]\n\
             log_driver = \"k8s-file\"\n\
             [network]\n\
             network_backend = \"netavark\"\n\
             network_config_dir = {:?}\n\
             [engine]\n\
             runtime = \"runc\"\n\
             cgroup_manager = \"cgroupfs\"\n\
             events_logger = \"file\"\n\
             lock_type = \"file\"\n\
             tmp_dir = {:?}\n",
            path("networks"),
            path("tmp"),
        );
        let stores = format!(
            "[storage]\ndriver = \"overlay\"\ngraphroot = {storage:?}\nrunroot = {:?}\n\
             [storage.options]\nadditionalimagestores = {:?}\n",
            path("run"),
            shared.as_slice(),
        );
        empty(&path("networks"))?;
        for (name, text) in [("containers.conf", containers), ("storage.conf", stores)] {
            fs::write(path(name), text).map_err(about(folder))?;
        }
        Ok(Self { folder: folder.to_owned() })
    }

    /// Makes `command`, and whatever it starts, use this podman.
    pub(super) fn apply<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        for name in ["DOCKER_CONFIG", "DOCKER_CONTEXT", "DOCKER_TLS_VERIFY", "CONTAINER_HOST", "CONTAINER_CONNECTION"] {
            command.env_remove(name);
        }
        command
            .env("CONTAINERS_CONF", self.folder.join("containers.conf"))
            .env("CONTAINERS_STORAGE_CONF", self.folder.join("storage.conf"))
            .env("DOCKER_HOST", format!("unix://{}", self.folder.join("podman.sock").display()))
            .env("KIND_EXPERIMENTAL_PROVIDER", "podman")
    }

    pub(super) fn command(&self, args: &[&str]) -> Command {
        // podman leaves its storage mounted, unless the mount namespace ends with it.
        let mut command = Command::new("unshare");
        self.apply(&mut command).args(["--mount", "podman"]).args(args);
        command
    }

    /// Turns `rootfs` into an image with all of `names`.
    pub(super) fn import(&self, rootfs: &Rootfs, names: &[&str], entrypoint: &[&str]) -> Result {
        let [first, others @ ..] = names else { return Err("an image needs a name".into()) };
        let mut import = self.command(&["import", "--quiet"]);
        import.args(["--change", "ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]);
        if !entrypoint.is_empty() {
            import.args(["--change", &format!("ENTRYPOINT {entrypoint:?}")]);
        }
        pipe(Command::new("tar").arg("-cC").arg(&rootfs.root).arg("."), import.args(["-", first]))?;
        others.iter().try_for_each(|name| output(&mut self.command(&["tag", first, name])).map(drop))
    }
}
