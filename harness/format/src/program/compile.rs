//! The walk over a scenario's steps, and the rules that are about more than one step.

use std::{collections::HashSet, path::PathBuf};

use tfconform_base::{
    Error, Result,
    json::FieldPath,
    version::{self, Version},
};

use super::{
    Assertion, Instruction, Operation, Program, Stop,
    context::{Context, Mistake},
    upgrade, verbs,
};
use crate::{
    hcl::Outline,
    module::bare_source,
    scenario::{DEFAULT_PROVIDER, KnownBug, Release, Scenario, Step, StepRef, namespace::Scopes},
};

/// For a scenario that has been loaded, and so has no mistakes.
pub fn compile(scenario: &Scenario) -> Result<Program> {
    let (program, context) = translate(scenario);
    let mistake = context.mistakes().into_iter().next();
    mistake.map_or(Ok(program), |(_, message)| Err(Error::Usage(format!("{}: {message}", scenario.path.display()))))
}

/// All that is wrong with a scenario, each with its place in the file.
pub fn mistakes(scenario: &Scenario) -> Vec<Mistake> {
    translate(scenario).1.mistakes()
}

/// The files and folders that a scenario names, apart from its CRDs.
pub fn named_paths(scenario: &Scenario) -> Vec<PathBuf> {
    translate(scenario).1.paths
}

fn translate(scenario: &Scenario) -> (Program, Context<'_>) {
    let (root, mut context) = (FieldPath::default(), Context::new(scenario));
    top_level(&mut context, &root);
    verbs::first_configuration(&mut context, &root);
    let (first, mut names, mut steps) = (context.configuration.clone(), HashSet::new(), Vec::new());
    for (index, step) in scenario.steps.iter().enumerate() {
        context.step = Some(index + 1);
        let at = root.key("steps").index(index).key(&step.to_string());
        for name in std::iter::once(step).chain(step.meanwhile()).filter_map(Step::name) {
            if name == StepRef::FINAL || name.parse::<usize>().is_ok() || !names.insert(name) {
                context.reject(
                    &at.key("name"),
                    format!("cannot be named \"{name}\", which already means a step; choose another name"),
                );
            }
        }
        let mut instruction = verbs::compile(&mut context, step, &at);
        instruction.expected.skipped_checks.extend(&scenario.skip_checks);
        steps.push(instruction);
    }
    context.step = None;
    sequence(&mut context, &steps, &root.key("steps"));
    if let Some(wanted) = &scenario.upgrade {
        steps = upgrade::steps(&mut context, wanted, &root.key("upgrade"));
    }
    for (index, bug) in scenario.known_bugs.iter().enumerate() {
        known_bug(&mut context, bug, &root.key("known_bugs").index(index));
    }

    let providers = other_providers(&mut context, &root.key("providers"));
    let present = present_objects(&mut context, &root.key("objects"));
    let stop = if scenario.upgrade.is_some() { Stop::AsRehearsal } else { Stop::AtFinding };
    let crds = scenario.crds_at(&scenario.crds).cloned().collect();
    let mut program =
        Program { crds, present, first, providers, steps, scopes: Scopes::with(std::iter::empty()), stop };
    let installed = program.crds.iter().chain(program.later_crds()).map(|crd| &crd.object);
    program.scopes = Scopes::with(installed.chain(program.objects()));
    (program, context)
}

fn top_level(context: &mut Context, root: &FieldPath) {
    let scenario = context.scenario;
    let has_steps = !scenario.steps.is_empty() || scenario.upgrade.is_some();
    context.require(has_steps, &root.key("steps"), "there are no steps; start with `- apply`");
    context.skipped_checks(&scenario.skip_checks, root);
    for check in scenario.checks.iter().filter(|check| !check.is_advisory()) {
        context.reject(
            &root.key("checks"),
            format!("`{check}` always counts; `checks` takes clears, repairs, secrets and extras"),
        );
    }
    if let Some(Err(cause)) = scenario.provider_config.as_deref().map(Outline::parse) {
        context.reject(&root.key("provider_config"), format!("`provider_config` {cause}"));
    }
    if let Some(provider) = &scenario.requires.provider {
        source(context, provider, &root.key("requires").key("provider"));
    }
}

fn present_objects(context: &mut Context, at: &FieldPath) -> Vec<serde_json::Value> {
    let mut objects = Vec::new();
    for (index, file) in context.scenario.objects.iter().enumerate() {
        match crate::yaml::objects(&context.beside(file)) {
            Ok(read) => objects.extend(read),
            Err(error) => context.reject(&at.index(index), error.to_string()),
        }
    }
    objects
}

fn other_providers(context: &mut Context, at: &FieldPath) -> Vec<(String, Version)> {
    let mut providers = Vec::new();
    for (name, release) in &context.scenario.providers {
        source(context, name, &at.key(name));
        match version::release(release) {
            Ok(release) => providers.push((name.clone(), release)),
            Err(cause) => context.reject(&at.key(name), cause),
        }
    }
    providers
}

/// Steps that would have no effect, because of what follows them or does not.
fn sequence(context: &mut Context, steps: &[Instruction], at: &FieldPath) {
    let (mut import_block, mut fault, mut other_release) = (None, None, None);
    let (mut is_tested, mut tested_runs, mut others_run) = (true, false, false);
    let tested = bare_source(context.scenario.required_provider().unwrap_or(DEFAULT_PROVIDER));
    for (index, step) in steps.iter().enumerate() {
        match &step.operation {
            Operation::ImportBlock(_) => import_block = Some(index),
            Operation::Fault(_) => fault = Some(index),
            Operation::Use(release) => {
                is_tested = match release {
                    Release::Tested => true,
                    Release::Other(_) => false,
                    Release::Provider(source, _) => is_tested && bare_source(source) != tested,
                    Release::Engine(..) => is_tested,
                };
                other_release = other_release.or((!is_tested).then_some(index));
            }
            Operation::Plan(_) | Operation::Apply(..) | Operation::Import(_) | Operation::Destroy => {
                import_block =
                    import_block.filter(|_| matches!(step.operation, Operation::Import(_) | Operation::Destroy));
                fault = None;
                *if is_tested { &mut tested_runs } else { &mut others_run } = true;
            }
            Operation::Assert(Assertion::State { .. } | Assertion::Outputs(_)) => tested_runs |= is_tested,
            _ => {}
        }
    }
    let never_tested = other_release.filter(|_| !tested_runs && (others_run || !is_tested));
    let idle = [
        (import_block, "no plan or apply follows this import block, so nothing would be imported; add one"),
        (fault, "no engine step follows this fault, so it would never fire; add one"),
        (never_tested, "the provider under test never runs; add `- use: tested`, and then a plan or an apply"),
    ];
    for (index, message) in idle.into_iter().filter_map(|(index, message)| Some((index?, message))) {
        context.reject(&at.index(index).key(&context.scenario.steps[index].to_string()), message);
    }
}

fn source(context: &mut Context, source: &str, at: &FieldPath) {
    if source.split('/').filter(|part| !part.is_empty()).count() < 2 {
        context.reject(at, format!("\"{source}\" is not a provider's source, such as hashicorp/kubernetes"));
    }
}

fn known_bug(context: &mut Context, bug: &KnownBug, at: &FieldPath) {
    let steps = &context.scenario.steps;
    source(context, &bug.provider, &at.key("provider"));
    if !(1..=steps.len()).map(Some).chain([None]).any(|number| bug.step.is(number, steps)) {
        let names: String = steps.iter().filter_map(Step::name).map(|name| format!("{name}, ")).collect();
        let message =
            format!("a known bug names a step that is not there; use {names}destroy, or 1 to {}", steps.len());
        context.reject(&at.key("step"), message);
    }
    let is_specific = bug.check != crate::scenario::Check::Succeeds || bug.message.is_some();
    context.require(is_specific, at, "a known bug of `succeeds` needs a `message`: some text of its errors");
    context.require(
        !bug.everywhere || (!bug.check.stops_a_run() && bug.message.is_some()),
        &at.key("everywhere"),
        "`everywhere` is for a bug of `sends` or `reads`, with a `message` that names the attribute or the field",
    );
    let blank = bug.message.iter().flat_map(|texts| texts.iter()).any(|text| text.trim().is_empty());
    context.require(!blank, &at.key("message"), "an empty `message` would match any failure; give the text");
}
