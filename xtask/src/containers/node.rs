//! A single-node kind image, with every image that its pods need.

use std::path::Path;
use std::process::Command;

use super::images::Workshop;
use super::rootfs::Rootfs;
use crate::Result;
use crate::cargo::fetch;
use crate::command::output;

/// The image that `scenarios/controllers/` runs. Users' nodes pull it; this one has Debian's busybox under its name.
const WORKLOAD: &str = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1";
/// What the suite's other workloads run: a program that only waits for its end.
const PAUSES: [&str; 2] = ["registry.k8s.io/pause:3.10", "registry.k8s.io/pause:3.10.1"];
const COREDNS: &str = "coredns@1.8.4";

pub(super) const ASSETS: [(&str, &str); 7] = [
    ("/kind/start.sh", include_str!("../../assets/node/start.sh")),
    ("/kind/manifests/default-cni.yaml", include_str!("../../assets/node/default-cni.yaml")),
    ("/etc/cni/net.d/10-single-node.conflist", include_str!("../../assets/node/cni.conflist")),
    ("/etc/containerd/config.toml", include_str!("../../assets/node/containerd.toml")),
    ("/etc/containerd/hosts/_default/hosts.toml", include_str!("../../assets/node/hosts.toml")),
    ("/kind/etcd.sh", include_str!("../../assets/node/etcd.sh")),
    ("/kind/Corefile", include_str!("../../assets/node/Corefile")),
];

pub(super) fn build(shop: &Workshop, version: &str, server: &Path, tags: &[&str]) -> Result {
    let tools = fetch(&format!("kubernetes-node@{version}"))?;
    let mut kubeadm = Command::new(tools.join("bin/kubeadm"));
    let listing = output(kubeadm.args(["config", "images", "list", "--kubernetes-version", version]))?;
    let named = |part: &str| {
        listing.lines().find(|name| name.contains(part)).ok_or(format!("kubeadm {version} lists no {part} image"))
    };

    let node = Rootfs::from_base(shop.bench.join("node"), &shop.debian.root)?;
    node.install(&tools, &["kubeadm", "kubelet"])?;
    node.install(&fetch(&format!("kubernetes-client@{version}"))?, &["kubectl"])?;
    node.write("/kind/version", &format!("v{version}"))?;
    let pause = named("/pause:")?;
    ASSETS.iter().try_for_each(|(path, text)| node.write(path, &text.replace("@PAUSE@", pause)))?;

    let preload = |rootfs: &Rootfs, archive: &str, names: &[&str], entrypoint: &[&str]| {
        shop.podman.import(rootfs, names, entrypoint)?;
        let archive = node.place(&format!("/kind/images/{archive}.tar"))?;
        output(shop.podman.command(&["save", "--quiet", "--output"]).arg(archive).args(names))?;
        // The names are those of official images, which these are not.
        output(shop.podman.command(&["rmi"]).args(names)).map(drop)
    };

    let busybox = shop.rootfs("busybox")?;
    shop.debian.lend_busybox(&busybox)?;
    preload(&busybox, "workload", &[WORKLOAD], &[])?;
    let names = Vec::from_iter(PAUSES.into_iter().filter(|name| *name != pause).chain([pause]));
    preload(&busybox, "pause", &names, &["/bin/sh", "-c", "trap exit TERM; sleep 2147483647 & wait"])?;

    let dns = busybox;
    shop.debian.lend_libc(&dns)?;
    dns.install(&fetch(COREDNS)?, &["coredns"])?;
    dns.copy(&node.root.join("kind/Corefile"), "/Corefile")?;
    preload(&dns, "coredns", &[named("/coredns:")?], &["/bin/sh", "-c", "exec coredns -conf /Corefile"])?;

    // kubeadm gives each of these pods its command, so one image serves them all.
    let control = shop.rootfs("control-plane")?;
    shop.debian.lend_busybox(&control)?;
    shop.debian.lend_libc(&control)?;
    shop.debian.lend_iptables(&control)?;
    shop.debian.lend(&control, "/usr/bin/etcd")?;
    control.copy(&node.root.join("kind/etcd.sh"), "/usr/local/bin/etcd")?;
    control.install(server, &["kube-apiserver", "kube-controller-manager", "kube-scheduler"])?;
    control.install(&tools, &["kube-proxy"])?;
    let names: Vec<&str> = listing.lines().filter(|name| name.contains("/kube-") || name.contains("/etcd:")).collect();
    preload(&control, "control-plane", &names, &[])?;

    shop.podman.import(&node, tags, &["/usr/bin/tini", "--", "/kind/start.sh"])
}
