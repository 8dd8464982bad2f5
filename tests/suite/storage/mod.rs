//! A project's files: their format, limits, merging and recovery.

mod encodings;
mod files;
mod formats;
mod fuzz;
mod killing;
mod limits;
mod merge_properties;
pub mod merging;
mod part_properties;
pub mod properties;
mod safety;
mod tables;
mod teams;
