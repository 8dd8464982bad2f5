//! A project as files: templates for new ones, its git repository, and exports.

pub(crate) mod export;
pub(crate) mod git;
pub(crate) mod templates;
