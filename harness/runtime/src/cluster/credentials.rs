//! Fresh credentials for a cluster that the harness starts.

use tfconform_base::{Context, Result};

use crate::tls::{self, Identity};

/// The user that the harness is on such a cluster.
pub const ADMIN: &str = "tfconform";

pub struct Credentials {
    pub serving: Identity,
    pub token: String,
    /// For the tokens of ServiceAccounts.
    signing: rcgen::KeyPair,
    /// For certificate requests. The API server does not trust it.
    authority: Identity,
}

impl Credentials {
    pub fn new() -> Result<Self> {
        let signing = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).context("cannot make a key")?;
        Ok(Self { serving: Identity::loopback()?, token: tls::token(), signing, authority: Identity::authority()? })
    }

    /// The names and texts of the files that the flags of [`super::control_plane`] refer to.
    pub fn files(&self, port: u16) -> [(&'static str, String); 8] {
        [
            ("kubeconfig", self.serving.kubeconfig(port, &self.token)),
            ("serving.crt", self.serving.certificate.clone()),
            ("serving.key", self.serving.key.clone()),
            ("signing.key", self.signing.serialize_pem()),
            ("signing.pub", self.signing.public_key_pem()),
            ("authority.crt", self.authority.certificate.clone()),
            ("authority.key", self.authority.key.clone()),
            ("tokens.csv", format!("{},{ADMIN},{ADMIN},system:masters\n", self.token)),
        ]
    }
}
