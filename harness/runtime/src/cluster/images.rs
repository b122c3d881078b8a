//! Which container images a Kubernetes release runs from.

use tfconform_base::{
    Error, Result,
    version::{Range, Version},
};

pub const KIND_VERSION: Version = Version::new(0, 31, 0);

/// The node images that [`KIND_VERSION`] was published with, newest first. A tag alone may be pushed again for a
/// later kind, which this one cannot always start.
const NODES: [(Version, &str); 5] = [
    (Version::new(1, 35, 0), "452d707d4862f52530247495d180205e029056831160e22870e37e3f6c1ac31f"),
    (Version::new(1, 34, 3), "08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48"),
    (Version::new(1, 33, 7), "d26ef333bdb2cbe9862a0f7c3803ecc7b4303d8cea8e814b481b09949d353040"),
    (Version::new(1, 32, 11), "5fc52d52a7b9574015299724bd68f183702956aa4a2116ae75a63cb574b35af8"),
    (Version::new(1, 31, 14), "6f86cf509dbb42767b6e79debc3f2c32e4ee01386f0489b3b2be24b0a55aac2b"),
];

/// The official node image for a release in `wanted`.
pub fn official_node(wanted: &Range) -> Result<String> {
    let (version, digest) = NODES.into_iter().find(|(version, _)| wanted.contains(version)).ok_or_else(|| {
        let published = NODES.map(|(version, _)| version.to_string()).join(", ");
        Error::Usage(format!(
            "kind {KIND_VERSION} was published with no node image for Kubernetes {wanted}; choose one of {published}, \
             or name an image with --node-image"
        ))
    })?;
    Ok(format!("docker.io/kindest/node:v{version}@sha256:{digest}"))
}

/// The image that a flag's environment variable names, such as `TFCONFORM_NODE_IMAGE` for `--node-image`.
pub fn from_environment(flag: &str) -> Option<String> {
    std::env::var(format!("TFCONFORM{}", flag[1..].replace('-', "_").to_uppercase())).ok().filter(|it| !it.is_empty())
}

/// Fills in `{version}` and `{minor}`, so that one flag serves a matrix of releases.
pub fn expand(template: &str, wanted: &Range) -> Result<String> {
    // No registry is asked for its tags. Every minor has a first release.
    let known = NODES.into_iter().map(|(version, _)| version).chain((20..100).map(|minor| Version::new(1, minor, 0)));
    let version = wanted.single().into_iter().chain(known).find(|version| wanted.contains(version));
    let version = version
        .ok_or_else(|| Error::Usage(format!("--kubernetes {wanted} names no release; write one such as 1.32.3")))?;
    let minor = format!("{}.{}", version.major, version.minor);
    Ok(template.replace("{version}", &version.to_string()).replace("{minor}", &minor))
}

/// An image as the two parts that testcontainers joins with a colon.
pub fn name_and_tag(image: &str) -> (&str, &str) {
    image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((image, "latest"))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::cluster::DEFAULT_VERSION;

    #[test]
    fn a_minor_picks_its_pinned_node_image() {
        let image = official_node(&"1.32".parse().unwrap()).unwrap();
        assert!(image.starts_with("docker.io/kindest/node:v1.32.11@sha256:5fc5"), "{image}");
        assert!(official_node(&Range::exactly(&DEFAULT_VERSION)).is_ok());
    }

    #[test]
    fn another_patch_release_is_never_put_in_the_place_of_the_one_asked_for() {
        let error = official_node(&"1.32.3".parse().unwrap()).unwrap_err().to_string();
        assert!(error.contains("1.32.11") && error.contains("--node-image"), "{error}");
    }

    #[rstest]
    #[case("1.32.3", "api:v1.32.3-1.32")]
    #[case("1.32", "api:v1.32.11-1.32")]
    #[case("1.29", "api:v1.29.0-1.29")]
    fn a_template_follows_the_release(#[case] wanted: Range, #[case] image: &str) {
        assert_eq!(expand("api:v{version}-{minor}", &wanted).unwrap(), image);
    }

    #[rstest]
    #[case("etcd", ("etcd", "latest"))]
    #[case("mirror:5000/etcd", ("mirror:5000/etcd", "latest"))]
    #[case("mirror:5000/etcd:3.6", ("mirror:5000/etcd", "3.6"))]
    #[case("etcd:3.6@sha256:ab", ("etcd:3.6@sha256", "ab"))]
    fn a_port_is_not_a_tag(#[case] image: &str, #[case] parts: (&str, &str)) {
        assert_eq!(name_and_tag(image), parts);
    }
}
