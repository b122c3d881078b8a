//! The Debian system that the node image is based on, and that lends files to the smaller images.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::rootfs::{Rootfs, about, empty};
use crate::Result;
use crate::command::output;

const RELEASE: &str = "trixie";
const PACKAGES: &str =
    "containerd,runc,containernetworking-plugins,iptables,iproute2,mount,procps,tini,busybox-static,etcd-server";
const LIBRARIES: &str = "/usr/lib/x86_64-linux-gnu";

pub(super) struct Debian {
    pub(super) root: PathBuf,
}

impl Debian {
    /// Installs it under `cache`, unless an earlier call did.
    pub(super) fn bootstrap(cache: &Path) -> Result<Self> {
        let root = cache.join("debian");
        let stamp = cache.join("debian.packages");
        let wanted = format!("{RELEASE} {PACKAGES}");
        if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
            eprintln!("Installing Debian {RELEASE} in {}", root.display());
            fs::write(&stamp, "").map_err(about(&stamp))?;
            empty(&root)?;
            // In a mount namespace, an interrupted run leaves no /proc or /dev mounted in the cache.
            let mut command = Command::new("unshare");
            command.args(["--mount", "mmdebstrap", "--quiet", "--variant=essential", "--include", PACKAGES]);
            command.args(["--dpkgopt=force-unsafe-io", "--dpkgopt=path-exclude=/usr/share/doc/*"]);
            output(command.arg("--dpkgopt=path-exclude=/usr/share/locale/*").arg(RELEASE).arg(&root))?;
            fs::write(&stamp, wanted).map_err(about(&stamp))?;
        }
        Ok(Self { root })
    }

    /// Copies a program or library, and the libraries that it loads.
    pub(super) fn lend(&self, to: &Rootfs, path: &str) -> Result {
        let listing = self.run(&["ldd", path])?;
        let libraries = listing.split_whitespace().filter(|word| word.starts_with('/'));
        libraries.chain([path]).try_for_each(|file| to.copy(&self.file(file), file))
    }

    /// What conda-forge's Go programs need, even those that `ldd` calls static.
    pub(super) fn lend_libc(&self, to: &Rootfs) -> Result {
        for library in ["libpthread.so.0", "libresolv.so.2", "libdl.so.2"] {
            self.lend(to, &format!("{LIBRARIES}/{library}"))?;
        }
        to.write("/etc/nsswitch.conf", "hosts: files dns\n")
    }

    pub(super) fn lend_busybox(&self, to: &Rootfs) -> Result {
        to.copy(&self.file("/usr/bin/busybox"), "/bin/busybox")?;
        let applets = self.run(&["busybox", "--list"])?;
        applets
            .lines()
            .filter(|name| *name != "busybox")
            .try_for_each(|name| to.link(&format!("/bin/{name}"), "busybox"))
    }

    /// What kube-proxy calls.
    pub(super) fn lend_iptables(&self, to: &Rootfs) -> Result {
        self.lend(to, "/usr/sbin/xtables-nft-multi")?;
        self.lend(to, &format!("{LIBRARIES}/libm.so.6"))?;
        let extensions = format!("{LIBRARIES}/xtables");
        output(Command::new("cp").arg("--archive").arg(self.file(&extensions)).arg(to.place(&extensions)?))?;
        for family in ["iptables", "ip6tables"] {
            for verb in ["", "-save", "-restore"] {
                to.link(&format!("/usr/sbin/{family}{verb}"), "xtables-nft-multi")?;
            }
        }
        Ok(())
    }

    pub(super) fn file(&self, path: &str) -> PathBuf {
        self.root.join(path.trim_start_matches('/'))
    }

    fn run(&self, command: &[&str]) -> Result<String> {
        output(Command::new("chroot").arg(&self.root).args(command).env("LC_ALL", "C"))
    }
}
