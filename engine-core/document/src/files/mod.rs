//! A document as files, and back. docs/file-format.md describes them.

mod layout;
mod migration;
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

// TEMPORARY: for component.rs, form.rs and identity.rs, which should import from `crate::base`.
pub(crate) use crate::base::json::{self, to_value};
pub(crate) fn from_value<T: serde::de::DeserializeOwned>(value: serde_json::Value) -> Result<T, String> {
    json::from_value(value).map_err(|error| error.to_string())
}
