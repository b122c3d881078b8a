//! The transcript's structure: steps, and the blocks of text under them.

use super::Redactor;
use crate::{
    check::Finding,
    engine::{Diagnostic, Reply},
    scenario::{Check, Release, Step, Via},
    terminal::printable,
};

/// Providers quote whole schemas in some errors.
const LONGEST_LINE: usize = 400;
const LONGEST_BLOCK: usize = 25;

/// Text is redacted only at the end, when every Secret is known.
#[derive(Debug, Default)]
pub struct Transcript {
    groups: Vec<Group>,
}

#[derive(Debug)]
enum Group {
    Heading(Option<usize>, String),
    Ordered(usize, Vec<String>),
    /// Blocks that come in a different order each time, and sometimes twice.
    Unordered(Vec<String>),
}

impl Transcript {
    pub fn step(&mut self, number: usize, step: &Step) {
        let name = step.name().map(|name| format!(" ({name})")).unwrap_or_default();
        self.groups.push(Group::Heading(Some(number), format!("{}{name}", title(step))));
        self.lines(1, step.meanwhile().iter().map(|step| format!("meanwhile: {}", title(step))));
    }

    pub fn final_destroy(&mut self) {
        self.groups.push(Group::Heading(None, "final destroy".into()));
    }

    pub fn line(&mut self, text: impl Into<String>) {
        self.lines(1, [text.into()]);
    }

    pub(super) fn lines(&mut self, depth: usize, blocks: impl IntoIterator<Item = String>) {
        self.groups.push(Group::Ordered(depth, blocks.into_iter().collect()));
    }

    pub(super) fn unordered(&mut self, blocks: Vec<String>) {
        self.groups.push(Group::Unordered(blocks));
    }

    pub fn diagnostics(&mut self, reply: &Reply) {
        let block = |level: &str, diagnostic: &Diagnostic| {
            let about = diagnostic.address.as_ref().map(|address| format!(" in {address}")).unwrap_or_default();
            format!("{level}{about}: {}\n{}", diagnostic.summary.trim(), diagnostic.detail.trim())
        };
        // Which call a crash cuts off is a matter of chance, and the panic line says more.
        let errors = reply.errors.iter().filter(|error| !error.lost_provider()).map(|error| block("error", error));
        self.unordered(errors.chain(reply.warnings.iter().map(|warning| block("warning", warning))).collect());
        self.lines(1, reply.crash.iter().map(|line| format!("crash: {line}")));
        self.lines(1, reply.timed_out.map(|_| "timed out".to_owned()));
    }

    /// Findings that only quote errors are left out, since those stand just above.
    pub fn failure(&mut self, check: Check, findings: &[Finding], why: &[String]) {
        self.line(format!("FAILED {check}"));
        self.lines(
            2,
            findings
                .iter()
                .filter(|finding| finding.evidence != [finding.text.as_str()])
                .map(|finding| finding.text.clone()),
        );
        self.lines(2, why.iter().map(|line| format!("why: {line}")));
    }

    pub fn render(&self, redactor: &Redactor) -> String {
        let mut out = String::new();
        for group in &self.groups {
            match group {
                Group::Heading(number, title) => {
                    let number = number.map(|number| format!("{number}. ")).unwrap_or_default();
                    write_block(&mut out, 0, &format!("{number}{}", redactor.redact(title)));
                }
                Group::Ordered(depth, blocks) => {
                    blocks.iter().for_each(|block| write_block(&mut out, *depth, &redactor.redact(block)))
                }
                Group::Unordered(blocks) => {
                    let blocks: std::collections::BTreeSet<String> =
                        blocks.iter().map(|block| redactor.redact(block)).collect();
                    blocks.iter().for_each(|block| write_block(&mut out, 1, block));
                }
            }
        }
        out
    }
}

/// A block's later lines hang under its first.
fn write_block(out: &mut String, depth: usize, block: &str) {
    let lines: Vec<&str> = block.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let cut = (lines.len() > LONGEST_BLOCK).then_some("…");
    for (index, line) in lines.into_iter().take(LONGEST_BLOCK).chain(cut).enumerate() {
        let indent = "  ".repeat(depth + usize::from(index > 0));
        let (kept, mark) = line.char_indices().nth(LONGEST_LINE).map_or((line, ""), |(end, _)| (&line[..end], "…"));
        out.push_str(&format!("{indent}{}{mark}\n", printable(kept)));
    }
}

/// A step in a few words.
pub fn title(step: &Step) -> String {
    let listed = |names: Vec<&String>| names.into_iter().map(String::as_str).collect::<Vec<_>>().join(", ");
    let about = match step {
        Step::Plan(options) | Step::Apply(options) => {
            let manners = [
                (options.saved, "the saved plan"),
                (options.destroy, "-destroy"),
                (!options.refresh, "-refresh=false"),
            ];
            manners.iter().filter_map(|(applies, words)| applies.then_some(*words)).collect::<Vec<_>>().join(" ")
        }
        Step::Import(import) => {
            format!("{} by {}", import.resource, if import.via == Via::Block { "block" } else { "command" })
        }
        Step::Forget(forget) => forget.resource.clone(),
        Step::Use(Release::Tested) => "the tested provider".into(),
        Step::Use(Release::Other(version)) => version.to_string(),
        Step::Edit(patches) => listed(patches.keys().collect()),
        Step::Configure(change) => {
            let hcl = "hcl".to_owned();
            listed(
                change.manifests.keys().chain(change.hcl.as_ref().map(|_| &hcl)).chain(change.files.keys()).collect(),
            )
        }
        Step::Create(create) => create
            .object
            .as_str()
            .map_or_else(|| crate::object::ObjectRef::of(&create.object).to_string(), str::to_owned),
        Step::Crds(paths) => listed(paths.iter().collect()),
        Step::Assert(assert) if assert.object.is_none() => {
            assert.state.as_ref().map_or("outputs".into(), |resource| format!("the state of {resource}"))
        }
        Step::Patch(_) | Step::Delete(_) | Step::Fault(_) | Step::Assert(_) | Step::Destroy(_) => {
            step.object().map(ToString::to_string).unwrap_or_default()
        }
    };
    format!("{} {about}", step.verb()).trim_end().to_owned()
}
