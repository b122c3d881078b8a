//! Fresh credentials for an API server that the harness starts.

use std::path::Path;

use tfconform_base::{
    error::{Context, Result},
    scratch,
};

use crate::tls::{self, Identity};

pub struct Credentials {
    pub serving: Identity,
    pub token: String,
    signing: rcgen::KeyPair,
}

impl Credentials {
    pub fn new() -> Result<Self> {
        let signing = rcgen::KeyPair::generate().context("cannot make a key")?;
        Ok(Self { serving: Identity::loopback()?, token: tls::token(), signing })
    }

    /// The names and texts of the files that [`Self::server_flags`] refers to.
    pub fn files(&self) -> [(&'static str, String); 5] {
        [
            ("serving.crt", self.serving.certificate.clone()),
            ("serving.key", self.serving.key.clone()),
            ("signing.key", self.signing.serialize_pem()),
            ("signing.pub", self.signing.public_key_pem()),
            ("tokens.csv", format!("{},tfconform,tfconform,system:masters\n", self.token)),
        ]
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        self.files().iter().try_for_each(|(name, text)| scratch::write(&folder.join(name), text))
    }

    /// The flags of an API server without controllers, whose files are in `folder`.
    pub fn server_flags(folder: &str) -> Vec<String> {
        let files = [
            ("tls-cert-file", "serving.crt"),
            ("tls-private-key-file", "serving.key"),
            ("service-account-signing-key-file", "signing.key"),
            ("service-account-key-file", "signing.pub"),
            ("token-auth-file", "tokens.csv"),
            ("egress-selector-config-file", super::egress::CONFIG_FILE),
        ];
        let plain = [
            "--anonymous-auth=false",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--allow-privileged=true",
            // It would refuse every Pod, since no controller makes the `default` account.
            "--disable-admission-plugins=ServiceAccount",
            // The reconciler refuses a loopback address.
            "--endpoint-reconciler-type=none",
            "--advertise-address=127.0.0.1",
            "--enable-priority-and-fairness=false",
            "--profiling=false",
        ];
        files.iter().map(|(flag, file)| format!("--{flag}={folder}/{file}")).chain(plain.map(str::to_owned)).collect()
    }
}
