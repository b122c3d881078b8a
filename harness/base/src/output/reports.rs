//! Report files. The user names each one, so it may be replaced, unless the command also reads it.
//!
//! What a command reads is not known at its start: a scenario names CRDs and modules, and those name more. So the
//! reports are noted once for the whole process, and each reader of a user's file calls [`reading`].

use std::{
    collections::HashSet,
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use super::file::{Access, cannot_write, replace};
use crate::{Context, Error, Result};

const CONFIGURATION: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];
/// Parts of the names of the other files that an engine reads by itself.
const ENGINE_FILES: [&str; 3] = [".tfvars", ".tfstate", ".terraform"];

static COMMAND_LINE: OnceLock<CommandLine> = OnceLock::new();

struct CommandLine {
    /// Those that would replace a file.
    reports: Vec<ReportFile>,
    inputs: Vec<PathBuf>,
    /// The folders of Terraform that have been looked at.
    modules: Mutex<HashSet<PathBuf>>,
}

struct ReportFile {
    path: PathBuf,
    is_read: AtomicBool,
}

/// Notes the paths on the command line, and refuses a report that is named twice or is among the `inputs`.
pub fn expect_reports(reports: &[PathBuf], inputs: Vec<PathBuf>) -> Result<()> {
    let files: Vec<&PathBuf> = reports.iter().filter(|path| !is_stream(path)).collect();
    for (index, path) in files.iter().enumerate() {
        let same_name = |other| std::path::absolute(other).ok() == std::path::absolute(path).ok();
        if files[..index].iter().any(|other| same_name(other) || is_same_file(other, path)) {
            return Err(Error::Usage(format!("{} is named for two reports; give each its own file", path.display())));
        }
    }
    let existing = files.into_iter().filter(|path| path.is_file());
    let reports = existing.map(|path| ReportFile { path: path.clone(), is_read: false.into() }).collect();
    let line = COMMAND_LINE.get_or_init(|| CommandLine { reports, inputs, modules: Mutex::default() });
    line.inputs.iter().try_for_each(|input| reading(input))
}

/// Notes that the command reads this file, or this folder of Terraform. Refuses if a report would replace it.
pub fn reading(input: &Path) -> Result<()> {
    let Some(CommandLine { reports, modules, .. }) = COMMAND_LINE.get() else { return Ok(()) };
    let module = if is_configuration(input) { input.parent() } else { Some(input).filter(|input| input.is_dir()) };
    let module = module.filter(|module| modules.lock().expect("no panic while locked").insert(module.into()));
    let mut refusal = Ok(());
    for ReportFile { path, is_read } in reports {
        if is_same_file(input, path) || module.is_some_and(|module| belongs_to(module, path).unwrap_or(false)) {
            is_read.store(true, Ordering::Relaxed);
            refusal = Err(is_an_input(path));
        }
    }
    refusal
}

/// Writes a report whole or not at all.
pub fn report(path: &Path, text: &str, access: Access) -> Result<()> {
    let mut reports = COMMAND_LINE.get().into_iter().flat_map(|line| &line.reports);
    if reports.any(|report| report.path == path && report.is_read.load(Ordering::Relaxed)) {
        return Err(is_an_input(path));
    }
    if is_stream(path) {
        return fs::write(path, text).context(cannot_write(path));
    }
    replace(&path.canonicalize().unwrap_or(path.to_owned()), text, access)
}

/// Whether the command line names this file as an input.
pub(super) fn is_named_input(path: &Path) -> bool {
    COMMAND_LINE.get().is_some_and(|line| line.inputs.iter().any(|input| is_same_file(input, path)))
}

fn is_an_input(path: &Path) -> Error {
    Error::Usage(format!("{} is one of this command's inputs; name another file for the report", path.display()))
}

/// A device or a pipe. `/dev/stdout` counts even when the shell has sent it to a file.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
        || (path.exists() && !path.is_file())
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    let identity = |path| fs::metadata(path).ok().map(|about| (about.dev(), about.ino()));
    identity(one).is_some_and(|one| identity(other) == Some(one))
}

fn is_configuration(path: &Path) -> bool {
    CONFIGURATION.iter().any(|end| path.to_string_lossy().ends_with(end))
}

/// Whether the Terraform in `module` uses `file`: it is one of the engine's files, or a string in the configuration
/// leads to it, as `"${path.module}/chart"`, `"../values.json"` and `"*.json"` do.
fn belongs_to(module: &Path, file: &Path) -> std::io::Result<bool> {
    let (module, file) = (Path::new(".").join(module).canonicalize()?, file.canonicalize()?);
    let common = module.components().zip(file.components()).take_while(|(one, other)| one == other).count();
    let rest: PathBuf = file.components().skip(common).collect();
    let (is_inside, name) = (file.starts_with(&module), rest.to_string_lossy());
    if is_inside && (is_configuration(&rest) || ENGINE_FILES.iter().any(|part| name.contains(part))) {
        return Ok(true);
    }
    let up = "../".repeat(module.components().count() - common);
    let ways = rest.ancestors().take(rest.components().count()).map(|way| format!("{up}{}", way.display()));
    let pattern = rest.extension().filter(|_| is_inside).map(|end| format!("*.{}", end.display()));
    let ends = |way: String| ["\"", "/${", "/\""].map(|end| [format!("\"{way}{end}"), format!("/{way}{end}")]);
    let mentions: Vec<String> = ways.chain(pattern).flat_map(ends).flatten().collect();
    let sources = fs::read_dir(module)?.flatten().map(|entry| entry.path());
    let mut texts = sources.filter(|path| is_configuration(path) && path.is_file()).flat_map(fs::read_to_string);
    Ok(texts.any(|text| mentions.iter().any(|mention| text.contains(mention))))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("infra/other.tf.json", true)]
    #[case("infra/terraform.tfstate", true)]
    #[case("infra/.terraform.lock.hcl", true)]
    #[case("infra/policy.json", true)]
    #[case("infra/chart/values.schema.json", true)]
    #[case("infra/notes/a.txt", true)]
    #[case("shared/values.json", true)]
    #[case("infra/answer.json", false)]
    #[case("infra/reports/answer.md", false)]
    #[case("policy.json", false)]
    fn a_modules_files_are_inputs_and_an_earlier_report_is_not(#[case] file: &str, #[case] is_input: bool) {
        let top = tempfile::tempdir().unwrap();
        let strings = r#"file("policy.json") "${path.module}/chart" "../shared/${var.name}" fileset(".", "**/*.txt")"#;
        for (path, text) in [("infra/main.tf", strings), (file, "")] {
            replace(&top.path().join(path), text, Access::Shared).unwrap();
        }
        assert_eq!(belongs_to(&top.path().join("infra"), &top.path().join(file)).unwrap(), is_input);
    }
}
