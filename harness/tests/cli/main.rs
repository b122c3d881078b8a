//! The real binary, run as a user would run it: one file a behaviour.

mod support;

mod bisect;
mod compatibility;
mod existing;
mod explore;
mod html;
mod matrix;
mod new;
mod registry;
mod reports;
mod sweep;
mod tutorial;
mod workflow;
