//! Certificates, tokens and kubeconfigs for the servers that the harness starts on loopback.

use base64::{Engine, prelude::BASE64_STANDARD};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use serde_json::json;
use tfconform_base::{Context, Result};
use tokio_rustls::TlsAcceptor;

const NO_CERTIFICATE: &str = "cannot make a certificate";

/// A self-signed certificate and its key, as PEM.
#[derive(Clone)]
pub struct Identity {
    pub certificate: String,
    pub key: String,
}

impl Identity {
    pub fn loopback() -> Result<Self> {
        Self::of(&rcgen::CertificateParams::new(["127.0.0.1".into(), "localhost".into()]).context(NO_CERTIFICATE)?)
    }

    pub fn of_host(host: &str) -> Result<Self> {
        Self::of(&rcgen::CertificateParams::new([host.into()]).context(NO_CERTIFICATE)?)
    }

    /// One that may sign other certificates.
    pub fn authority() -> Result<Self> {
        let mut about = rcgen::CertificateParams::default();
        about.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        Self::of(&about)
    }

    fn of(about: &rcgen::CertificateParams) -> Result<Self> {
        // A provider shakes hands several times a command, and rcgen's default curve, P-384, is slow on both sides.
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).context(NO_CERTIFICATE)?;
        Ok(Self { certificate: about.self_signed(&key).context(NO_CERTIFICATE)?.pem(), key: key.serialize_pem() })
    }

    /// For a server that has this identity.
    pub fn acceptor(&self) -> Result<TlsAcceptor> {
        let what = "cannot set up TLS";
        let certificate = CertificateDer::from_pem_slice(self.certificate.as_bytes()).context(what)?;
        let key = PrivateKeyDer::from_pem_slice(self.key.as_bytes()).context(what)?;
        let config =
            rustls::ServerConfig::builder_with_provider(cryptography().into()).with_safe_default_protocol_versions();
        let config = config.context(what)?.with_no_client_auth().with_single_cert(vec![certificate], key);
        Ok(std::sync::Arc::new(config.context(what)?).into())
    }

    /// A kubeconfig for the server that has this identity, on a loopback port.
    pub fn kubeconfig(&self, port: u16, token: &str) -> String {
        let server = json!({
            "server": format!("https://127.0.0.1:{port}"),
            "certificate-authority-data": BASE64_STANDARD.encode(&self.certificate),
        });
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "tfconform", "cluster": server}],
            "users": [{"name": "tfconform", "user": {"token": token}}],
            "contexts": [{"name": "tfconform", "context": {"cluster": "tfconform", "user": "tfconform"}}],
            "current-context": "tfconform",
        });
        serde_yaml::to_string(&config).expect("JSON is YAML")
    }
}

/// A bearer token that cannot be guessed.
pub fn token() -> String {
    let mut bytes = [0; 24];
    cryptography().secure_random.fill(&mut bytes).expect("the system has randomness");
    hex::encode(bytes)
}

/// Makes ring the cryptography of every client and server. Call it before any is made.
pub fn install() {
    let _ = cryptography().install_default();
}

#[expect(deprecated, reason = "the alternative, aws-lc, adds minutes of C to a user's first build")]
pub fn cryptography() -> rustls::crypto::CryptoProvider {
    let mut provider = rustls::crypto::ring::default_provider();
    // The quickest exchange comes first.
    provider.kx_groups.sort_by_key(|group| group.name() != rustls::NamedGroup::X25519);
    provider
}
