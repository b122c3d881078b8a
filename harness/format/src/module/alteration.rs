//! The ways in which a copy differs from the user's folder.

use std::fmt;

use parse_display::Display;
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AlterationKind {
    #[display("state kept in a temporary file")]
    Backend,
    #[display("provider's address and credentials taken out")]
    Provider,
    #[display("version constraint taken out")]
    Constraint,
    #[display("wait for an operator or a clock turned off")]
    Wait,
    #[display("namespace created")]
    Namespace,
    #[display("replaced by a stand-in")]
    StandIn,
    #[display("left out, since it reaches outside the cluster")]
    Foreign,
    #[display("provisioner or action not run")]
    Provisioner,
    #[display("left unset, since it runs a program, sends a credential or writes files")]
    Disarmed,
    #[display("check block left out")]
    Check,
    #[display("import block left out")]
    Import,
    #[display("output not computed")]
    Output,
    #[display("variable not needed")]
    Variable,
    #[display("no instance with these inputs")]
    NoInstance,
    #[display("moved block not tested, since the copy starts with the new address")]
    Moved,
}

impl AlterationKind {
    /// Whether a part of the configuration goes untested because of it.
    pub fn leaves_untested(self) -> bool {
        use AlterationKind::*;
        matches!(self, StandIn | Foreign | Provisioner | Disarmed | Check | Import | Output | NoInstance | Moved)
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
