//! A Terragrunt unit has no configuration of its own. Terragrunt generates a folder that has.

use std::path::Path;

use walkdir::WalkDir;

use super::{folder, syntax::is_configuration};

const UNIT: &str = "terragrunt.hcl";
pub const CACHE: &str = ".terragrunt-cache";

/// What to do, if the folder is a unit.
pub fn advice(unit: &Path) -> Option<String> {
    let is_generated = |path: &Path| {
        path.join(UNIT).is_file() && folder::names(path).is_ok_and(|all| all.iter().any(|it| is_configuration(it)))
    };
    let walk = WalkDir::new(unit.join(CACHE)).sort_by_file_name().into_iter();
    let folders = walk.filter_entry(|entry| entry.file_type().is_dir() && entry.file_name() != ".terraform").flatten();
    let newest =
        folders.filter(|entry| is_generated(entry.path())).max_by_key(|it| it.metadata().ok()?.modified().ok());
    let generated = newest.map_or_else(|| unit.join(CACHE).join("…"), walkdir::DirEntry::into_path);
    unit.join(UNIT).is_file().then(|| {
        format!(
            "{} is a Terragrunt unit. Run `terragrunt plan --inputs-debug` there, which generates its folder and writes \
             its inputs. Then run, with your other flags:\n  tfconform rehearse {} --var-file {}",
            unit.display(),
            generated.display(),
            unit.join("terragrunt-debug.tfvars.json").display()
        )
    })
}
