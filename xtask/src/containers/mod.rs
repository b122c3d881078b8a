//! A container engine for the tests, with images built on the spot so that no registry is needed.

mod debian;
mod images;
mod node;
mod podman;
mod rootfs;
mod session;

pub(crate) use session::{test_containers, with_containers};
