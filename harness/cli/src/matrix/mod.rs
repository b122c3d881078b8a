//! Many runs: the cells that the flags multiply into, their snapshots, and their records.

mod cells;
mod execute;
mod record;
mod snapshot;

pub use cells::{Axes, ShardChoice};
pub use execute::{Matrix, execute};
pub use record::{record_of, repeat_command};
pub use snapshot::{Recordings, Snapshots};
