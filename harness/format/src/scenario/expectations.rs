//! What a scenario needs in order to run, and how it is known to fail.

use parse_display::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;
use tfconform_base::version::Range;

use super::{OneOrMany, Step};

/// The checks, in the order in which their failures are reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize, Deserialize, JsonSchema)]
#[display(style = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Succeeds,
    InPlace,
    Expectation,
    Live,
    Waits,
    Converges,
    Destroys,
    Clears,
    Repairs,
    Secrets,
    Sends,
    Reads,
    Extras,
}

impl Check {
    /// An advisory check only gives a note, unless `checks` or `--check` names it.
    pub fn is_advisory(self) -> bool {
        matches!(self, Self::Clears | Self::Repairs | Self::Secrets | Self::Extras)
    }

    /// A fault of the others shows wherever such a resource is used, and would hide all that a scenario is about.
    pub fn stops_a_run(self) -> bool {
        self < Self::Sends
    }
}

/// For `--check`.
impl std::str::FromStr for Check {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let check = serde_json::from_value(text.into()).ok().filter(|check: &Self| check.is_advisory());
        check.ok_or("write clears, repairs, secrets or extras; the other checks always count")
    }
}

/// One of the two engines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize, Deserialize, JsonSchema)]
#[display(style = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum EngineName {
    #[serde(alias = "opentofu")]
    Tofu,
    Terraform,
}

/// What the scenario needs. Where it is unmet, the verdict is `unsupported`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Requires {
    /// A source, such as `hashicorp/helm`. With `hcl` it defaults to `hashicorp/kubernetes`.
    pub provider: Option<String>,
    /// Releases of the provider.
    pub version: Option<OneOrMany<Range>>,
    pub engine: Option<EngineName>,
    pub engine_version: Option<OneOrMany<Range>>,
    pub kubernetes: Option<OneOrMany<Range>>,
    /// `true` if pods must really run. `false` for a cluster with no workload controllers and no node.
    pub controllers: Option<bool>,
}

/// One way in which some releases of a provider fail.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnownBug {
    /// A source, such as `hashicorp/kubernetes`.
    pub provider: String,
    pub version: OneOrMany<Range>,
    pub step: StepRef,
    pub check: Check,
    /// Text in the errors, a field path or an address; or a list of alternatives. `succeeds` needs it.
    pub message: Option<OneOrMany<String>>,
    /// For `sends` and `reads`: in every other scenario, the fault that `message` names is only a note.
    #[serde(default)]
    pub everywhere: bool,
    pub engine: Option<EngineName>,
    pub engine_version: Option<OneOrMany<Range>>,
    pub kubernetes: Option<OneOrMany<Range>>,
    /// This bug's own reports, where they are not the scenario's `links`.
    #[serde(default)]
    pub links: Vec<String>,
    /// What users can do meanwhile, in a sentence.
    pub workaround: Option<String>,
    /// The id of a scenario that shows the workaround to work.
    pub workaround_scenario: Option<String>,
}

impl super::Scenario {
    /// The reports of one of its known bugs.
    pub fn links_of<'a>(&'a self, bug: &'a KnownBug) -> &'a [String] {
        if bug.links.is_empty() { &self.links } else { &bug.links }
    }
}

/// A step's number from 1, its name, or `destroy` for the final destroy.
#[derive(Debug, Clone, PartialEq, Display, Serialize, JsonSchema)]
#[display("{0}")]
#[serde(untagged)]
pub enum StepRef {
    Number(usize),
    Name(String),
}

impl StepRef {
    pub const FINAL: &str = "destroy";

    /// The step with this number, by its name if it has one. `None` is the final destroy.
    pub fn of(number: Option<usize>, steps: &[Step]) -> Self {
        let Some(number) = number else { return Self::Name(Self::FINAL.into()) };
        let name = steps.get(number.wrapping_sub(1)).and_then(Step::name);
        name.map_or(Self::Number(number), |name| Self::Name(name.into()))
    }

    /// Whether this is that step, by its name or by its number.
    pub fn is(&self, number: Option<usize>, steps: &[Step]) -> bool {
        *self == Self::of(number, steps) || number.is_some_and(|number| *self == Self::Number(number))
    }
}

impl<'de> Deserialize<'de> for StepRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(text.parse().map_or(Self::Name(text), Self::Number)),
            _ => Err(D::Error::custom("expected a step's name, its number from 1, or `destroy`")),
        }
    }
}
