//! Whose doing a fault is. Where that cannot be told, the party is unknown: no provider is blamed by default.

use tfconform_format::{hcl::Address, provider::same_source};

use crate::{
    engine::Reply,
    trace::{ProviderAtWork, StepTrace},
};

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Party {
    Tested,
    /// Another provider or another release, by its label.
    Other(String),
    /// A provider such as hashicorp/random, by its label.
    Helper(String),
    /// It made the change itself, as the configuration asked.
    Engine,
    #[default]
    Unknown,
}

impl Party {
    pub fn of(provider: Option<&ProviderAtWork>) -> Self {
        match provider {
            None => Self::Unknown,
            Some(provider) if provider.is_tested => Self::Tested,
            Some(provider) if provider.is_helper => Self::Helper(provider.label.clone()),
            Some(provider) => Self::Other(provider.label.clone()),
        }
    }

    /// The provider that the scenario is about. It answers for what the scenario expects of a step as a whole.
    pub fn of_scenario(step: &StepTrace) -> Self {
        Self::of(step.providers.first())
    }

    pub fn of_resource(address: &str, step: &StepTrace) -> Self {
        if is_built_in(address) { Self::Engine } else { Self::of(provider_of(address, step)) }
    }

    /// For a crash or a call that was never answered.
    pub fn of_process(reply: &Reply, step: &StepTrace) -> Self {
        let crashed = reply.crash().and_then(|crash| called(crash.provider.as_deref()?, step));
        let lost = reply.errors.iter().filter(|error| error.lost_provider()).filter_map(|error| error.address.as_ref());
        let open = reply.timed_out.iter().flat_map(|time_out| &time_out.open_resources);
        let mut parties = Vec::from_iter(lost.chain(open).map(|address| Self::of_resource(address, step)));
        parties.dedup();
        match (crashed, &parties[..]) {
            (Some(_), _) => Self::of(crashed),
            (None, [only]) => only.clone(),
            (None, []) => Self::of(sole(step)),
            (None, _) => Self::Unknown,
        }
    }
}

pub fn is_built_in(address: &str) -> bool {
    Address::parse(address).and_then(|it| it.resource_type()).is_some_and(|kind| kind.starts_with("terraform_"))
}

/// For the address of a resource, or of a provider's configuration.
pub fn provider_of<'a>(address: &str, step: &'a StepTrace) -> Option<&'a ProviderAtWork> {
    let planned = step.plan().and_then(|plan| plan.change(address)).map(|change| change.provider_name.as_str());
    let configured = address.split_once("provider[\"").and_then(|(_, rest)| rest.split('"').next());
    match planned.filter(|source| !source.is_empty()).or(configured) {
        Some(source) => step.providers.iter().find(|provider| same_source(&provider.source, source)),
        None => match Address::parse(address).and_then(|it| it.resource_type()) {
            Some(kind) => provider_of_type(kind, step),
            None => sole(step),
        },
    }
}

/// For a resource type, or the label of a `provider` block.
pub fn provider_of_type<'a>(kind: &str, step: &'a StepTrace) -> Option<&'a ProviderAtWork> {
    let prefix = kind.split('_').next().filter(|prefix| *prefix != "terraform")?;
    called(prefix, step).or(sole(step))
}

/// The provider that a text names, by its source or by its binary.
pub fn provider_in<'a>(text: &str, step: &'a StepTrace) -> Option<&'a ProviderAtWork> {
    let is_named = |provider: &&ProviderAtWork| {
        text.contains(&provider.source) || text.contains(&format!("terraform-provider-{}", provider.local_name))
    };
    step.providers.iter().find(is_named).or(sole(step))
}

fn called<'a>(local_name: &str, step: &'a StepTrace) -> Option<&'a ProviderAtWork> {
    step.providers.iter().find(|provider| provider.local_name == local_name)
}

/// The provider at work, if no other could have done anything to the cluster.
fn sole(step: &StepTrace) -> Option<&ProviderAtWork> {
    let mut candidates = step.providers.iter().filter(|provider| !provider.is_helper);
    candidates.next().filter(|_| candidates.next().is_none())
}
