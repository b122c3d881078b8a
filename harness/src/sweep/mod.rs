//! Measuring scenarios over a provider's history: the source of `known_bugs` ranges and of the compatibility page.

mod audit;
#[cfg(test)]
mod fixture;
mod history;
mod measure;
mod order;
mod page;
mod ranges;
mod rewrite;
mod series;

pub use audit::audit;
pub use history::History;
pub use measure::{Sweep, measure};
pub use page::page;
pub use rewrite::rewrite;
