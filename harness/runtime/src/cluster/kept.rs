//! Keeps the simulated node at work after `--keep`, in a process of its own.

use std::{path::Path, process::Stdio, time::Duration};

use tfconform_base::{Context, Error, Result};
use tokio::process::Command;

use super::Api;
use crate::{node::SimulatedNode, process::Group};

/// Starts this program once more. It ends when `scratch` is removed.
pub(super) fn hand_node_over(kubeconfig: &Path, scratch: &Path) -> Result<()> {
    let (what, group) = ("cannot keep the simulated node", Group::new()?);
    let mut command = Command::new(std::env::current_exe().context(what)?);
    command.args(["doctor", "--simulate-node"]).arg(kubeconfig).current_dir(scratch).env_clear().env("HOME", scratch);
    group.spawn(command.stdout(Stdio::null()).stderr(Stdio::null())).context(what)?;
    group.keep_while(scratch);
    Ok(())
}

/// What that process does.
pub async fn simulate_node(kubeconfig: &Path) -> Result<()> {
    let node = SimulatedNode::resume(Api::on_loopback(kubeconfig).await?.client()).await?;
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        node.post_mortem().map_or(Ok(()), |cause| Err(Error::Environment(cause)))?;
    }
}
