//! Answers whether an upgrade is safe for a user's own folder.
//!
//! A [`Question`] becomes a scenario with the key `upgrade` (`scenario`), which is run like any other (`conduct`). The
//! judge gives the answer. `known_bugs` and `newest` add to it, and `render` shows it.

mod attribution;
mod conduct;
pub mod known_bugs;
pub mod newest;
mod outline;
mod question;
pub mod render;
pub mod scenario;
mod second_guess;

pub use conduct::conduct;
pub use question::{Pair, Question};
pub use second_guess::conduct_until_it_fits;
