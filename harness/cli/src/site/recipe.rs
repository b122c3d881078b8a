//! A scenario as someone without tfconform would follow it: its Terraform files, and its steps in words.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};
use tfconform_base::{Result, version::Version};
use tfconform_format::{
    hcl,
    program::{Instruction, Operation, Write, compile},
    provider::{ImportBlock, Profile, Rendering},
    scenario::{Expect, Release, Scenario},
    yaml,
};
use tfconform_runtime::process::quote;

use crate::report::{
    text::{multiline, one_line},
    web_page,
};

const NAMESPACE: &str = "example";

pub struct Recipe {
    pub files: Vec<File>,
    /// What the files do not show, in sentences.
    pub setting: String,
    /// One for each step of the scenario, and then the final destroy.
    pub steps: Vec<StepText>,
}

#[derive(Serialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Serialize)]
pub struct StepText {
    pub text: String,
    /// YAML, or the change to the files. It may be empty.
    pub detail: String,
    pub is_diff: bool,
}

impl Recipe {
    pub fn of(scenario: &Scenario, profile: &Profile, release: &Version) -> Result<Self> {
        let program = compile(scenario)?;
        let rendering = Rendering { scenario, profile, scopes: &program.scopes, namespace: NAMESPACE, attached: false };
        let (mut configuration, mut imports) = (program.first.clone(), Vec::<ImportBlock>::new());
        let mut files = rendering.files(&configuration, &imports, release)?;
        let first = files.iter().filter(|(name, text)| *name != Rendering::PREAMBLE && !text.trim().is_empty());
        let first = first.map(|(name, text)| File { name: one_line(name), text: multiline(text.trim_end()) }).collect();

        let mut steps = Vec::new();
        for (instruction, written) in program.steps.iter().zip(tfconform_base::json::items(&scenario.document["steps"]))
        {
            match &instruction.operation {
                Operation::Configure(changes) => changes.iter().for_each(|change| configuration.apply(change)),
                Operation::ImportBlock(import) => imports.push(rendering.import(import, |_| Ok("ID".into()))?),
                _ => {}
            }
            let before = std::mem::replace(&mut files, rendering.files(&configuration, &imports, release)?);
            let (text, detail) = describe(&rendering, instruction, written)?;
            // Only the provider's schema tells how some edits look as HCL, so those stay as the scenario has them.
            let diff = Some(difference(&before, &files)).filter(|diff| !diff.is_empty() && !hcl::needs_shapes(diff));
            let (is_diff, detail) = (diff.is_some(), diff.or(detail.as_ref().map(yaml::write)).unwrap_or_default());
            steps.push(StepText { text: one_line(&text), detail: multiline(detail.trim_end()), is_diff });
        }
        if !matches!(program.operations().last(), Some(Operation::Destroy)) {
            steps.push(StepText { text: "terraform destroy".into(), detail: String::new(), is_diff: false });
        }

        let crds = program.crds.iter().map(|crd| crd.name.as_str()).join(", ");
        let export = format!("`tfconform export {} --out DIR` writes it", quote(&scenario.id));
        let setting = [
            Some(format!("var.namespace is a new namespace, here \"{NAMESPACE}\".")),
            scenario.module.as_ref().map(|folder| format!("The configuration is the module in {}.", folder.display())),
            scenario.provider_config.as_ref().map(|body| format!("The provider block also has: {body}.")),
            scenario.document.get("user").map(|user| format!("The provider has only these RBAC rights: {user}.")),
            scenario.has_charts().then(|| "var.chart_repository and var.oci_repository serve the charts.".into()),
            (!crds.is_empty()).then(|| format!("The cluster has a CRD for {crds}; {export}.")),
        ];
        Ok(Self { files: first, setting: one_line(&setting.into_iter().flatten().join(" ")), steps })
    }

    /// The steps with the numbers in `failing` are marked.
    pub fn html(&self, failing: &[usize]) -> Result<String> {
        let values = json!({"files": self.files, "setting": self.setting, "steps": self.steps, "failing": failing});
        web_page::fill(include_str!("../../../assets/site/recipe.html"), &values)
    }
}

/// A step in a line, and what else a reader needs to do it. `written` is the step in the scenario's file.
fn describe(rendering: &Rendering, instruction: &Instruction, written: &Value) -> Result<(String, Option<Value>)> {
    let Instruction { title, operation, expected, .. } = instruction;
    let should = match &expected.actions {
        Some(Expect::All(actions)) => format!(" (the plan should be: {actions})"),
        _ => String::new(),
    };
    let (title, as_written) = (rendering.text(title), Some(rendering.value(written)));
    Ok(match operation {
        Operation::Configure(_) => ("Change the configuration:".into(), as_written),
        Operation::ImportBlock(_) => ("Add an import block:".into(), None),
        Operation::Plan(flags) | Operation::Apply(Some(flags), None) => {
            let command = if matches!(operation, Operation::Plan(_)) { "plan -out=saved" } else { "apply" };
            let [destroy, refresh] = [(flags.destroy, " -destroy"), (!flags.refresh, " -refresh=false")]
                .map(|(is_given, flag)| if is_given { flag } else { "" });
            (format!("terraform {command}{destroy}{refresh}{should}"), None)
        }
        Operation::Apply(None, None) => ("terraform apply saved".into(), None),
        Operation::Apply(_, Some(_)) => ("terraform apply, and while it waits:".into(), as_written),
        Operation::Import(import) => {
            let ImportBlock { address, id } = rendering.import(import, |_| Ok("ID".into()))?;
            (format!("terraform import {} {}", quote(address), quote(id)), None)
        }
        Operation::Forget(resources) => {
            let addresses = Vec::from_iter(resources.iter().map(|resource| quote(rendering.address(&resource.0))));
            (format!("terraform state rm {}", addresses.join(" ")), None)
        }
        Operation::Destroy => ("terraform destroy".into(), None),
        Operation::Use(Release::Tested) => ("Switch to the release that you want to test.".into(), None),
        Operation::Use(_) => (format!("From here on, {title}."), None),
        Operation::Write(Write::Create { object, .. }) => {
            ("Create this object with kubectl:".into(), Some(rendering.object(object)))
        }
        Operation::Write(Write::Patch { .. } | Write::Delete(_) | Write::Crds(_)) => {
            ("Change the cluster with kubectl:".into(), as_written)
        }
        Operation::Write(_) => ("From here on, the cluster behaves like this:".into(), as_written),
        Operation::Fault(_) => ("The API server fails a request of the next step:".into(), as_written),
        Operation::Assert(_) => ("Check the result:".into(), as_written),
        _ => (title, as_written),
    })
}

fn difference(before: &IndexMap<String, String>, after: &IndexMap<String, String>) -> String {
    let of_file = |name: &String| {
        let [old, new] = [before, after].map(|files| files.get(name).map_or("", String::as_str));
        let diff = similar::TextDiff::from_lines(old, new);
        diff.unified_diff().missing_newline_hint(false).header(name, name).to_string()
    };
    after.keys().chain(before.keys().filter(|name| !after.contains_key(*name))).map(of_file).collect()
}
