//! A user's folder of Terraform, and the copy of it that is safe to run.
//!
//! The folder may name a real backend, a real cluster, credentials and provisioners. [`SafeCopy::make`] reads it and
//! every module that it calls (`tree`), takes out all that could reach beyond the run's cluster (`disarm`), works out
//! which values the rest still needs (`usage`), and gives those their stand-ins (`substitute`). For a rehearsal it also
//! makes up missing inputs (`made_up`), and keeps what the removed text reads from the cluster (`reads`).
//!
//! The result is data: the files, and a [`Survey`] of the folder for the judge. Nothing here writes a file or starts a
//! program.

mod additions;
mod address;
mod alteration;
mod clusters;
mod constraint;
mod copy;
mod declarations;
mod disarm;
mod draft;
mod error;
mod files;
mod folder;
mod graph;
mod left_out;
mod lock;
mod made_up;
mod marks;
mod missing;
mod namespaces;
mod next_change;
mod reads;
mod remote;
mod request;
mod rules;
mod sensitive;
mod stand_ins;
mod substitute;
mod survey;
mod terragrunt;
#[cfg(test)]
mod tests;
mod tree;
mod urls;
mod usage;
mod variables;

use crate::hcl::syntax;
pub use crate::hcl::syntax::Place;
pub use address::without_indexes;
pub use alteration::{Alteration, AlterationKind};
pub use clusters::{ClusterNames, cluster_asked_for, kubeconfig_of};
pub use constraint::Constraint;
pub use copy::SafeCopy;
pub use declarations::{Argument, Declaration, Declarations, META_ARGUMENTS, Sources};
pub use error::CopyError;
pub use files::Layout;
pub use lock::{Locked, selected_workspace};
pub use marks::with_secrets_replaced;
pub use missing::{Input, Missing};
pub use namespaces::assumed_namespaces;
pub use remote::{Fetched, Remote};
pub use request::{Inputs, Rehearsing, Request};
pub use rules::{Rules, Runnable, bare_source};
pub use stand_ins::StandIns;
pub use survey::{LeftOut, MadeUp, Read, Survey};
pub use urls::without_credentials;
