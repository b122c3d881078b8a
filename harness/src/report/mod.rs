//! The results of a run, and the reports that are made from them. `record` holds the stored JSON format, and `merge`
//! joins several such files. The other formats share their layout (`table`) and their words (`wording`). `web_page` is
//! the frame of the HTML report, which the site uses too.

mod html;
mod junit;
mod markdown;
mod merge;
mod outputs;
mod record;
mod table;
mod terminal_grid;
pub mod text;
pub mod web_page;
pub mod wording;

pub use markdown::{fenced, inline};
pub use merge::{merge, read};
pub use outputs::Outputs;
pub use record::*;
pub use terminal_grid::grid;
