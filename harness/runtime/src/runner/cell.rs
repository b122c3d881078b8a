//! What one run is of: a scenario, a provider, an engine and a Kubernetes version.

use std::sync::Arc;

use tfconform_base::version::Range;
use tfconform_format::scenario::Scenario;

use crate::session::{EngineChoice, ProviderChoice};

#[derive(Debug, Clone)]
pub struct Cell {
    pub scenario: Arc<Scenario>,
    pub provider: ProviderChoice,
    pub engine: EngineChoice,
    /// `None` is the pinned version, or whatever an existing cluster has.
    pub kubernetes: Option<Range>,
}
