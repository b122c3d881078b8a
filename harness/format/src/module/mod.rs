//! A user's folder of Terraform, and the copy of it that is safe to run.
//!
//! The folder may name a real backend, a real cluster, credentials and provisioners. [`SafeCopy::make`] reads it and
//! every module that it calls (`tree`), takes out all that could reach beyond the run's cluster (`disarm`), works out
//! which values the rest still needs (`usage`), and gives those their stand-ins (`substitute`). The result is data: it
//! has the files, the list of changes, and the way back from an address or a line to the user's own file. Nothing here
//! writes to the user's folder, and only `remote` starts a program.

mod additions;
mod address;
mod change;
mod copy;
mod declarations;
mod disarm;
mod draft;
mod files;
mod folder;
mod lock;
mod marks;
mod missing;
mod namespaces;
mod problem;
mod remote;
mod request;
mod rules;
mod sensitive;
mod stand_ins;
mod substitute;
#[cfg(test)]
mod tests;
mod tree;
mod urls;
mod usage;
mod variables;

use crate::hcl::syntax;
pub use crate::hcl::syntax::Place;
pub use change::{Change, ChangeKind};
pub use copy::SafeCopy;
pub use declarations::{Argument, Declaration, Declarations, META_ARGUMENTS, Sources};
pub use files::PADDING;
pub use lock::Locked;
pub use marks::with_secrets_replaced;
pub use missing::{Input, Missing};
pub use namespaces::assumed_namespaces;
pub use problem::Problem;
pub use remote::{Fetched, Remote};
pub use request::{Inputs, Request};
pub use rules::{Rules, Runnable, bare_source};
pub use stand_ins::StandIns;
pub use urls::without_credentials;
