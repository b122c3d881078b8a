//! The results of a run, and the reports that are made from them. `merge` joins several JSON
//! reports. The other formats share their layout (`table`) and their words (`wording`). `web_page` is
//! the frame of the HTML report, which the site uses too.

mod html;
mod junit;
mod markdown;
mod merge;
mod outputs;
mod table;
mod terminal_grid;
pub mod text;
pub mod web_page;
pub mod wording;

pub use markdown::{fenced, inline};
pub use merge::{merge, read};
pub use outputs::Outputs;
pub use terminal_grid::grid;
pub use tfconform_judge::record::*;
