//! What one run is of: a scenario, a provider, an engine and a Kubernetes version.

use std::sync::Arc;

use crate::{
    scenario::Scenario,
    session::{EngineChoice, ProviderChoice},
    version::Range,
};

#[derive(Debug, Clone)]
pub struct Cell {
    pub scenario: Arc<Scenario>,
    pub provider: ProviderChoice,
    pub engine: EngineChoice,
    /// `None` is the pinned version, or whatever an existing cluster has.
    pub kubernetes: Option<Range>,
}
