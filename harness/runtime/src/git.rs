//! Git's commands, on a repository that must stay as it is.

use std::path::Path;

use tfconform_base::Result;
use tokio::process::Command;

use crate::process;

/// Set in a git hook, where they would aim our commands, and a build's, at the user's checkout.
const LOCATIONS: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];
const SETTINGS: [&str; 3] = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false"];

/// It has the user's environment, unlike the programs under test.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    LOCATIONS.iter().fold(&mut command, Command::env_remove);
    command
}

/// Git's output, or its complaint. `index` takes the place of the repository's own.
pub async fn run(folder: &Path, index: Option<&Path>, arguments: &[&str]) -> Result<Result<String, String>> {
    let mut git = command("git");
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).arg("-C").arg(folder).args(arguments);
    let said = process::run(git.envs(index.map(|index| ("GIT_INDEX_FILE", index)))).await?;
    Ok(if said.status.success() {
        Ok(said.stdout.trim_end_matches('\n').into())
    } else {
        Err(said.stderr.trim().into())
    })
}
