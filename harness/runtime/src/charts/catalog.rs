//! The files that a repository and a registry have for some charts.

use std::collections::{BTreeMap, HashMap};

use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tfconform_format::program::Chart;

const JSON: &str = "application/json";
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const CONFIG: &str = "application/vnd.cncf.helm.config.v1+json";
const CONTENT: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

/// By the path of its URL: a file's media type and its bytes.
pub type Catalog = HashMap<String, (&'static str, Bytes)>;

pub fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}

/// The repository is at `/ROOT`, and the registry has each chart as `ROOT/NAME`.
pub fn of(root: &str, charts: &[Chart]) -> std::io::Result<Catalog> {
    let mut catalog = Catalog::from([("/v2/".to_owned(), (JSON, "{}".into()))]);
    let (mut entries, mut tags) = (BTreeMap::<_, Vec<Value>>::new(), BTreeMap::<_, Vec<String>>::new());
    for chart @ Chart { name, version, metadata, .. } in charts {
        let (archive, file) = (Bytes::from(archive(chart)?), format!("{name}-{version}.tgz"));
        let mut entry = metadata.clone();
        (entry["urls"], entry["digest"]) = (json!([file]), json!(hex::encode(Sha256::digest(&archive))));
        entries.entry(name).or_default().push(entry);
        catalog.insert(format!("/{root}/{file}"), ("application/gzip", archive.clone()));

        let mut blob = |media_type, bytes: Bytes| {
            let descriptor = json!({"mediaType": media_type, "digest": digest(&bytes), "size": bytes.len()});
            catalog.insert(format!("/v2/{root}/{name}/blobs/{}", digest(&bytes)), ("application/octet-stream", bytes));
            descriptor
        };
        let (config, content) = (blob(CONFIG, metadata.to_string().into()), blob(CONTENT, archive));
        let manifest = json!({"schemaVersion": 2, "mediaType": MANIFEST, "config": config, "layers": [content]});
        // A tag cannot hold a plus sign.
        let (manifest, tag) = (Bytes::from(manifest.to_string()), version.replace('+', "_"));
        for reference in [&tag, &digest(&manifest)] {
            catalog.insert(format!("/v2/{root}/{name}/manifests/{reference}"), (MANIFEST, manifest.clone()));
        }
        tags.entry(name).or_default().push(tag);
    }
    for (name, tags) in tags {
        let list = json!({"name": format!("{root}/{name}"), "tags": tags});
        catalog.insert(format!("/v2/{root}/{name}/tags/list"), (JSON, list.to_string().into()));
    }
    let index = json!({"apiVersion": "v1", "entries": entries});
    catalog.insert(format!("/{root}/index.yaml"), ("application/yaml", index.to_string().into()));
    Ok(catalog)
}

/// It has no times in it, so equal charts have equal digests.
fn archive(chart: &Chart) -> std::io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, bytes) in &chart.files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, format!("{}/{path}", chart.name), &bytes[..])?;
    }
    archive.into_inner()?.finish()
}
