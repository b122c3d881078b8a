//! tfconform's scenarios, profiles and Terraform folders, read into programs.

pub mod hcl;
pub mod module;
pub mod object;
pub mod program;
pub mod provider;
pub mod scenario;
pub mod yaml;
