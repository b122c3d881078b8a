//! `assert`: looking at a live object, the state or the outputs.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tfconform_format::{
    hcl::Address,
    object::Location,
    program::{Assertion, Configuration, Wanted},
    provider::Rendering,
};
use tfconform_judge::{
    engine::{self, Command, State},
    judge,
    trace::{Observation, Obstacle, StepTrace},
};

use super::target;
use crate::execute::{
    context::Context,
    driver::Driver,
    execution::{Configurations, StepResult},
    inventory::Inventory,
    sensitive::with_secrets_marked,
};

const RETRY_AFTER: Duration = Duration::from_millis(200);

pub async fn observe(
    driver: &mut Driver<'_, '_>,
    inventory: &Inventory,
    configurations: &Configurations,
    step: &mut StepTrace,
    assertion: &Assertion,
) -> StepResult {
    let (context, rendering) = (driver.context, driver.context.rendering());
    // `show` needs only the provider, which every configuration names, so edits that wait stay out of it.
    let planned = configurations.last_planned.as_ref().unwrap_or(&configurations.current);
    step.observation = match assertion {
        Assertion::Object { target, wanted, within } => {
            // A kind that is not served may be a typing error, which must not pass for an absent object.
            let location = target::locate(context, inventory, &configurations.current, target).await?;
            let (subject, wanted) = (rendering.text(&target.to_string()), filled(rendering, wanted));
            let observation = Observation { subject, wanted, actual: None, sensitive: Value::Null };
            Some(of_object(context, &location, observation, within.unwrap_or_default()).await?)
        }
        Assertion::State { resource, wanted } => {
            let state = state(driver, planned, step).await?;
            state
                .map(|state| of_resource(&state, rendering.address(&resource.0), filled(rendering, wanted)))
                .transpose()?
        }
        Assertion::Outputs(has) => state(driver, planned, step).await?.map(|state| Observation {
            subject: "the outputs".into(),
            wanted: Wanted::Present { has: rendering.value(has), contains: json!({}), lacks: Vec::new() },
            actual: Some(state.outputs().map(|(name, value, _)| (name, value.clone())).collect()),
            sensitive: state.outputs().map(|(name, _, is_sensitive)| (name, is_sensitive)).collect(),
        }),
    };
    Ok(())
}

fn filled(rendering: Rendering<'_>, wanted: &Wanted) -> Wanted {
    let Wanted::Present { has, contains, lacks } = wanted else { return Wanted::Absent };
    let lacks = lacks.iter().map(|pointer| rendering.text(pointer)).collect();
    Wanted::Present { has: rendering.value(has), contains: rendering.value(contains), lacks }
}

async fn of_object(
    context: &Context<'_>,
    location: &Location,
    mut observation: Observation,
    within: Duration,
) -> StepResult<Observation> {
    let began = Instant::now();
    loop {
        observation.actual = context.api().get(location).await?;
        observation.sensitive = observation.actual.as_ref().map(|live| with_secrets_marked(live, &Value::Null)).into();
        if judge::observation_holds(&observation) || began.elapsed() >= within {
            return Ok(observation);
        }
        tokio::time::sleep(RETRY_AFTER).await;
    }
}

/// `None` if the engine cannot show it.
async fn state(
    driver: &mut Driver<'_, '_>,
    configuration: &Configuration,
    step: &mut StepTrace,
) -> StepResult<Option<State>> {
    driver.stage(configuration).await?;
    let printed = driver.run(Command::Show { plan: None }, step.work.get_or_insert_default()).await?;
    Ok(printed.as_deref().map(engine::document).transpose()?)
}

fn of_resource(state: &State, address: String, wanted: Wanted) -> StepResult<Observation> {
    let is_under = |resource: &&Value| resource["address"].as_str().is_some_and(|it| Address::covers(&address, it));
    let instances: Vec<&Value> = state.resources().into_iter().filter(is_under).collect();
    if let ([first, _, ..], Wanted::Present { .. }) = (&instances[..], &wanted) {
        let example = first["address"].as_str().unwrap_or_default();
        return Err(Obstacle::Broken(format!(
            "{address} has {} instances; name one, such as {example}",
            instances.len()
        )));
    }
    let (actual, sensitive) = instances
        .first()
        .map(|found| (found["values"].clone(), with_secrets_marked(&found["values"], &found["sensitive_values"])))
        .unzip();
    Ok(Observation { subject: address, wanted, actual, sensitive: sensitive.into() })
}
