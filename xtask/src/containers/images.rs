//! The cache of test images.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::debian::Debian;
use super::node;
use super::podman::Podman;
use super::rootfs::{Rootfs, about, empty};
use crate::Result;
use crate::cargo::fetch;
use crate::command::output;

const NODE: &str = "localhost/tfconform/node:v{minor}";
const SERVER: &str = "localhost/tfconform/kubernetes:v{minor}";
const ETCD: &str = "localhost/tfconform/etcd:debian";

/// The variables that make `tfconform` use these images.
pub(super) const VARIABLES: [(&str, &str); 5] = [
    ("TFCONFORM_NODE_IMAGE", NODE),
    ("TFCONFORM_ETCD_IMAGE", ETCD),
    ("TFCONFORM_APISERVER_IMAGE", SERVER),
    ("TFCONFORM_CONTROLLER_MANAGER_IMAGE", SERVER),
    ("TFCONFORM_SCHEDULER_IMAGE", SERVER),
];

/// What building an image takes.
pub(super) struct Workshop {
    pub(super) podman: Podman,
    pub(super) debian: Debian,
    /// For file systems under construction.
    pub(super) bench: PathBuf,
}

impl Workshop {
    pub(super) fn rootfs(&self, name: &str) -> Result<Rootfs> {
        Rootfs::new(self.bench.join(name))
    }
}

/// Builds the images for each Kubernetes release, unless they are cached, and returns their store.
pub(super) fn ensure(versions: &[String]) -> Result<PathBuf> {
    let cache = cache_folder()?;
    fs::create_dir_all(&cache).map_err(about(&cache))?;
    let lock = File::create(cache.join("lock")).map_err(about(&cache))?;
    lock.lock().map_err(about(&cache))?;

    let store = cache.join("storage");
    for version in versions {
        let minor = minor_of(version)?;
        let stamp = cache.join(format!("{minor}.recipe"));
        let recipe = recipe(version);
        if fs::read_to_string(&stamp).ok().as_ref() != Some(&recipe) {
            fs::write(&stamp, "").map_err(about(&stamp))?;
            build(&cache, &store, version, minor)?;
            fs::write(&stamp, recipe).map_err(about(&stamp))?;
        }
    }
    Ok(store)
}

fn build(cache: &Path, store: &Path, version: &str, minor: &str) -> Result {
    let server = fetch(&format!("kubernetes-server@{version}"))?;
    let shop = Workshop {
        podman: Podman::configure(&cache.join("podman"), store, None)?,
        debian: Debian::bootstrap(cache)?,
        bench: cache.join("bench"),
    };
    eprintln!("Building the images for Kubernetes {version}");

    let etcd = shop.rootfs("etcd")?;
    shop.debian.lend_libc(&etcd)?;
    shop.debian.lend(&etcd, "/usr/bin/etcd")?;
    etcd.link("/usr/local/bin/etcd", "/usr/bin/etcd")?;
    shop.podman.import(&etcd, &[ETCD], &[])?;

    let kubernetes = shop.rootfs("kubernetes")?;
    shop.debian.lend_libc(&kubernetes)?;
    kubernetes.install(&server, &["kube-apiserver", "kube-controller-manager", "kube-scheduler"])?;
    shop.podman.import(&kubernetes, &[&SERVER.replace("{minor}", minor)], &[])?;

    node::build(&shop, version, &server, &[&NODE.replace("{minor}", minor)])?;
    // This podman cannot see a session's containers, and would remove the older images from under them.
    let users = File::create(in_use(store)).map_err(about(store))?;
    if users.try_lock().is_ok() {
        output(&mut shop.podman.command(&["image", "prune", "--force"]))?;
    }
    empty(&shop.bench)
}

/// The file on which each session holds a shared lock.
pub(super) fn in_use(store: &Path) -> PathBuf {
    store.with_extension("in-use")
}

/// Changes whenever the images would.
fn recipe(version: &str) -> String {
    let mut hasher = DefaultHasher::new();
    (node::ASSETS, include_str!("node.rs"), include_str!("debian.rs"), include_str!("images.rs")).hash(&mut hasher);
    format!("{version} {:x}", hasher.finish())
}

fn minor_of(version: &str) -> Result<&str> {
    let whole = version.split('.').map(|part| part.parse::<u32>().is_ok()).eq([true; 3]);
    let minor = version.rsplit_once('.').filter(|_| whole).map(|(minor, _)| minor);
    minor.ok_or(format!("`{version}` is not a Kubernetes release: give all three numbers, as in 1.34.3"))
}

/// Outside `target/`, so that clones and worktrees share it.
fn cache_folder() -> Result<PathBuf> {
    let base = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let base = base.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(base.ok_or("there is no home folder to keep the images in: set XDG_CACHE_HOME")?.join("tfconform-images"))
}
