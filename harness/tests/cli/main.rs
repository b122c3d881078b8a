//! The real binary, run as a user would run it: one file a behaviour.

mod browser;
mod decoys;
mod support;

mod architecture;
mod bisect;
mod cases;
mod checks;
mod downloads;
mod egress;
mod export;
mod faults;
mod fresh;
mod input;
mod isolation;
mod node;
mod snapshots;
mod steps;
mod verdicts;
mod without_asserts;

mod compatibility;
mod debugging;
mod existing;
mod explore;
mod explore_resources;
mod html;
mod matrix;
mod new;
mod own_files;
mod platform;
mod registry;
mod rehearse;
mod reports;
mod site;
mod site_search;
mod stored;
mod sweep;
mod terminal;
mod tutorial;
mod workflow;
