//! The walk over a program, and the frame of its script. An error names the first step that a script cannot do.

use indexmap::IndexMap;
use tfconform_base::{Error, Result, terminal::printable};
use tfconform_format::{
    hcl::Shapes,
    program::{Instruction, Operation, Program},
    provider::{ImportBlock, Rendering},
    scenario::Check,
};
use tfconform_judge::engine::Command;
use tfconform_runtime::{process::quote, runner::Cell, sandbox::FixedNames};

use super::{
    assert, engine_steps,
    script::{NAMESPACE, SCRIPT, Script, cannot, spliced, word},
    stages::Stages,
    target, write,
};

/// Each file's path and text. `shapes` are needed only where the program [needs them](Program::needs_shapes).
pub fn export(cell: &Cell, program: &Program, shapes: &Shapes) -> Result<IndexMap<String, String>> {
    let (scenario, profile) = (&*cell.scenario, &cell.provider.profile);
    let refuse = |what: &str| Err(Error::Usage(format!("{}: cannot export {what}", scenario.path.display())));
    if program.has_module() || !program.providers.is_empty() || !program.present.is_empty() {
        return refuse("a scenario with `module`, `objects` or `providers`; `run --keep` leaves a folder to work in");
    }
    if scenario.has_charts() || scenario.user.is_some() {
        return refuse("a scenario with `charts` or `user`, which need the harness");
    }
    let rendering = Rendering { scenario, profile, scopes: &program.scopes, namespace: NAMESPACE, attached: false };
    let mut script = Script { rendering, files: IndexMap::new(), lines: Vec::new() };
    let mut stages = Stages::new(program.first.clone(), &cell.provider, shapes);
    for (name, value) in profile.environment("@".as_ref())? {
        script.say(format!("export {name}={}", spliced(&value, "@", "kubeconfig")));
    }
    script.say("k create namespace \"$namespace\"");
    for name in FixedNames::of(program).namespaces {
        script.say(format!("k get namespace {0} >/dev/null 2>&1 || k create namespace {0}", quote(name)));
    }
    script.install(&program.crds);
    for (instruction, number) in program.steps.iter().zip(1..) {
        let title = format!("{number}. {}", instruction.title);
        script.say(format!("\nstep {}", word(&rendering.text(&title))));
        if let Err(cause) = step(&mut script, &mut stages, cell, instruction, &format!("step-{number}")) {
            return refuse(&format!("step {title}: {cause}"));
        }
    }
    if !scenario.skip_checks.contains(&Check::Destroys)
        && !matches!(program.operations().last(), Some(Operation::Destroy))
    {
        script.say("\nstep 'final destroy'");
        engine_steps::destroy(&mut script, &mut stages)?;
    }
    if program.sources().any(|source| source.outline.has("resource")) {
        script.say("echo '== Only manifests and assert steps look at objects here. tfconform also compares each with a fresh create.'");
    }
    script.say("\necho '== Passed.'");
    let text =
        format!("{}\n{}\n{}\n", header(cell), include_str!("../../../assets/export.sh"), script.lines.join("\n"));
    script.files.insert(SCRIPT.into(), text);
    Ok(script.files)
}

/// The names of the step's files start with `name`.
fn step(script: &mut Script, stages: &mut Stages, cell: &Cell, instruction: &Instruction, name: &str) -> Result<()> {
    let (rendering, expected) = (script.rendering, script.rendering.expected(&instruction.expected));
    let block =
        |import| rendering.import(import, |address| target::import_id(rendering, &stages.configuration, address));
    match &instruction.operation {
        Operation::Configure(changes) => changes.iter().for_each(|change| stages.configuration.apply(change)),
        Operation::Plan(flags) => engine_steps::plan(script, stages, *flags, &expected)?,
        Operation::Apply(flags, None) => engine_steps::apply(script, stages, *flags, &expected, name)?,
        Operation::Apply(_, Some(_)) => {
            return Err(cannot("only the harness's recorder can tell when `meanwhile` is due"));
        }
        Operation::Import(import) => {
            let ImportBlock { address, id } = &block(import)?;
            stages.stage(script)?;
            engine_steps::attempt(script, &[engine_steps::engine(Command::Import { address, id })], &expected);
        }
        Operation::ImportBlock(import) => stages.imports.push(block(import)?),
        Operation::Forget(resources) => engine_steps::forget(script, resources),
        Operation::Destroy => engine_steps::destroy(script, stages)?,
        Operation::Use(release) => stages.use_release(release, &cell.provider)?,
        Operation::Write(change) => write::write(script, &stages.configuration, change, name)?,
        Operation::Fault(_) => return Err(cannot("only the harness's recorder can inject a `fault`")),
        Operation::Install | Operation::Switch(_) => return Err(cannot("only the harness can rehearse")),
        Operation::Assert(assertion) => assert::assert(script, &stages.configuration, assertion, name)?,
    }
    Ok(())
}

fn header(cell: &Cell) -> String {
    let about = [cell.scenario.description.trim()].into_iter().chain(cell.scenario.links.iter().map(String::as_str));
    let about: String = about.flat_map(str::lines).map(|line| format!("# {}\n", printable(line))).collect();
    format!(
        "#!/usr/bin/env bash
{about}#
# Usage: ./{SCRIPT} KUBECONFIG
#
# It exits 0 if the provider behaves. Use a cluster that you can throw away: nothing is cleaned up.
#   ENGINE           the engine's command (default: {engine})
#   KUBECTL          kubectl's command
#   PROVIDER_BINARY  a provider to use in place of the release from the registry
#   NAMESPACE        the namespace to create (default: a new one each time)
#   ENGINE_ONLY=1    leaves out the looks at live objects
set -euo pipefail

started_in=$PWD
engine=${{ENGINE:-{engine}}}
source={}
placeholder={NAMESPACE}",
        quote(&cell.provider.profile.source),
        engine = cell.engine.name(),
    )
}
