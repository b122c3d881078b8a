//! The ways in which a copy differs from the user's folder.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Place;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Alteration {
    pub kind: AlterationKind,
    /// The block, argument or name that was changed.
    pub subject: String,
    #[serde(flatten)]
    pub place: Option<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AlterationKind {
    Backend,
    Provider,
    Constraint,
    Wait,
    Namespace,
    StandIn,
    Foreign,
    Provisioner,
    Disarmed,
    Check,
    Import,
    Output,
    Variable,
    NoInstance,
    Moved,
}

impl AlterationKind {
    /// Whether a part of the configuration goes untested because of it.
    pub fn leaves_untested(self) -> bool {
        use AlterationKind::*;
        matches!(self, StandIn | Foreign | Provisioner | Disarmed | Check | Import | Output | NoInstance | Moved)
    }
}

impl fmt::Display for AlterationKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Backend => "state kept in a temporary file",
            Self::Provider => "provider's address and credentials taken out",
            Self::Constraint => "version constraint taken out",
            Self::Wait => "wait for an operator or a clock turned off",
            Self::Namespace => "namespace created",
            Self::StandIn => "replaced by a stand-in",
            Self::Foreign => "left out, since it reaches outside the cluster",
            Self::Provisioner => "provisioner or action not run",
            Self::Disarmed => "left unset, since it runs a program, sends a credential or writes files",
            Self::Check => "check block left out",
            Self::Import => "import block left out",
            Self::Output => "output not computed",
            Self::Variable => "variable not needed",
            Self::NoInstance => "no instance with these inputs",
            Self::Moved => "moved block not tested, since the copy starts with the new address",
        })
    }
}

impl fmt::Display for Alteration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{} ({place})", self.subject),
            None => f.write_str(&self.subject),
        }
    }
}
