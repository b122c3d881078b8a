//! Makes a run's folder usable by hand, for `--keep`.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use tfconform_base::{Context, Result};

use super::Session;
use crate::process::quote;

/// The recorder ends with the run, so the folder gets the cluster's own kubeconfig, and a script with the engine's
/// name that starts it as the run did.
pub fn hand_over(session: &Session<'_>, cluster_kubeconfig: &Path) -> Result<()> {
    let what = "cannot prepare the kept folder";
    fs::copy(cluster_kubeconfig, session.workspace.kubeconfig()).context(what)?;
    let wanted =
        session.environment()?.into_iter().filter(|(name, _)| name != "TF_IN_AUTOMATION" && name != "TF_LOG_PROVIDER");
    let variables: String = wanted.map(|(name, value)| format!("  {name}={} \\\n", quote(value))).collect();
    let (engine, folder) = (&session.engine, &session.workspace.folder);
    let script = format!(
        "#!/bin/sh\ncd {} || exit\nexec env -i \\\n{variables}  {} \"$@\"\n",
        quote(folder),
        quote(&engine.binary)
    );
    let path = folder.join(engine.name.to_string());
    fs::write(&path, script).and_then(|()| fs::set_permissions(&path, fs::Permissions::from_mode(0o700))).context(what)
}
