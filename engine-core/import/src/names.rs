//! Unique names for the parts of a file, which may leave them out or repeat them.

use std::collections::HashSet;

/// Gives out names that are neither empty nor taken.
#[derive(Default)]
pub(crate) struct Names(HashSet<String>);

impl Names {
    /// `index` tells it from others of that name.
    pub(crate) fn claim(&mut self, wanted: Option<&str>, otherwise: &str, index: usize) -> String {
        let wanted = wanted
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .unwrap_or(otherwise);
        let mut name = wanted.to_owned();
        let mut number = index;
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{wanted} {number}");
        }
        name
    }
}
