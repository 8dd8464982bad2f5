//! A document as files, and back. docs/file-format.md describes them.

mod declaring;
mod layout;
mod migration;
mod namesakes;
mod notes;
pub mod pack;
mod reading;
mod regions;
pub(crate) mod scene_file;
mod schema;
mod writing;

pub(crate) use layout::{DELETED, Layout, Listing, Place, SceneLayout, layer_of};
pub(crate) use notes::Chores;
pub(crate) use reading::{FileKind, Found, from_files, read_document, read_project};
pub use schema::schemas;
pub(crate) use writing::{Sources, marked_as_deleted, region_sources, sources, to_files, whole_files};
