//! All writing into a file or a folder that the user named. No command removes or replaces a file that it did not
//! write, and a file's name is no proof that it did.
//!
//! | To write | Use | A file that is there |
//! |---|---|---|
//! | A report | [`report`] | is replaced, unless the command reads it |
//! | A new file | [`create`], [`create_numbered`], [`share`] | stays |
//! | A file whose text shows what it is, such as a snapshot | [`update`], [`append_to`] | changes if its text is right |
//! | Files that a later command writes again | [`Folder`] | is replaced if it is as we left it |

mod file;
mod folder;
mod reports;

pub use file::{Access, append_to, check_update, create, create_numbered, remove_if, replace, share, update};
pub use folder::Folder;
pub use reports::{expect_reports, reading, report};
