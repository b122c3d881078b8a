//! The steps that run the engine, and the checks after them, as lines of the script.

use itertools::Itertools;
use tfconform_base::Result;
use tfconform_format::{
    program::{Errors, Expected, PlanFlags, Resource},
    scenario::{Action, Check, Expect},
};
use tfconform_judge::engine::Command;

use super::{
    script::{Script, word},
    stages::Stages,
};

const PLAN: &str = "step.tfplan";

pub fn engine(command: Command<'_>) -> String {
    format!("tf {}", command.arguments(false).iter().map(|argument| word(argument)).join(" "))
}

fn plan_command(PlanFlags { refresh, destroy }: PlanFlags) -> String {
    engine(Command::Plan { out: PLAN, refresh, destroy })
}

pub fn plan(script: &mut Script, stages: &mut Stages, flags: PlanFlags, expected: &Expected) -> Result<()> {
    stages.stage(script)?;
    stages.saved_plan_destroys = flags.destroy;
    if attempt(script, &[plan_command(flags)], expected) {
        expect(script, expected);
    }
    Ok(())
}

/// With no flags, it applies the saved plan.
pub fn apply(
    script: &mut Script,
    stages: &mut Stages,
    flags: Option<PlanFlags>,
    expected: &Expected,
    name: &str,
) -> Result<()> {
    if flags.is_some() {
        stages.stage(script)?;
    }
    let commands = Vec::from_iter(flags.map(plan_command).into_iter().chain([engine(Command::Apply { plan: PLAN })]));
    stages.imports.clear();
    if !attempt(script, &commands, expected) {
        return Ok(());
    }
    if flags.is_some() {
        expect(script, expected);
    }
    if flags.map_or(stages.saved_plan_destroys, |flags| flags.destroy) {
        return Ok(());
    }
    // Where `hcl` may write to the object too, the manager of the dry run must be one of our own.
    let own = script.rendering.manifest_manager().filter(|_| stages.configuration.hcl.is_none());
    let manager = own.unwrap_or("plain-client".into());
    for (manifest_name, manifest) in stages.configuration.manifests.iter().filter(|_| !expected.skips(Check::Live)) {
        let file = script.object_file(&format!("{name}-{manifest_name}"), manifest);
        script.say(format!("look as_declared {file} {}", word(&manager)));
    }
    if !expected.skips(Check::Converges) {
        script.say("step 'the next plan must change nothing'");
        stages.stage(script)?;
        script.say(plan_command(PlanFlags { refresh: true, destroy: false }));
        script.say("expect '' no-op");
    }
    Ok(())
}

pub fn forget(script: &mut Script, resources: &[Resource]) {
    let addresses = Vec::from_iter(resources.iter().map(|resource| script.rendering.address(&resource.0)));
    script.say(engine(Command::Forget { addresses: &addresses }));
}

pub fn destroy(script: &mut Script, stages: &mut Stages) -> Result<()> {
    stages.imports.clear();
    stages.stage(script)?;
    script.say(engine(Command::Destroy));
    Ok(())
}

/// Says whether the commands have succeeded, if the script goes on after them.
pub fn attempt(script: &mut Script, commands: &[String], expected: &Expected) -> bool {
    let (chain, said) =
        (commands.join(" && "), |text: &str| format!("said {}", word(&text.split_whitespace().join(" "))));
    match &expected.errors {
        Errors::None => script.lines.extend_from_slice(commands),
        Errors::Any => script.say(format!("{chain} || true")),
        Errors::Required(text) => {
            script.say(format!("if {chain}; then fail 'it should have failed'; fi"));
            script.say(format!("{} || fail 'it failed with another error'", said(text)));
        }
        Errors::Accepted(text) => {
            script.say(format!("{chain} || {{ {} || fail 'it failed with another error'; exit 0; }}", said(text)))
        }
    }
    script.lines.extend(
        expected.warning.iter().map(|text| format!("{} || fail 'the expected warning is missing'", said(text))),
    );
    matches!(expected.errors, Errors::None | Errors::Accepted(_))
}

fn expect(script: &mut Script, expected: &Expected) {
    let rules: Vec<(&str, &[Action])> = match &expected.actions {
        None => Vec::new(),
        Some(Expect::All(actions)) => vec![("", actions)],
        Some(Expect::Each(resources)) => {
            resources.iter().map(|(address, actions)| (address.as_str(), &**actions)).collect()
        }
    };
    if !expected.skips(Check::InPlace) && !rules.iter().any(|(_, actions)| actions.contains(&Action::Replace)) {
        script.say("expect '' no-op create update delete forget");
    }
    for (address, actions) in rules.into_iter().filter(|_| !expected.skips(Check::Expectation)) {
        script.say(format!("expect {} {}", word(address), actions.iter().join(" ")));
    }
}
