//! What the Assets panel shares with the commands that work on assets.

use backlot_document::{AssetPath, Match};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Default)]
pub struct LibraryView {
    /// All that is selected in the panel. It counts only while the selected asset is among it.
    pub selection: BTreeSet<AssetPath>,
    /// The one that is shown, and that the folder commands mean. `None` is the whole project.
    pub folder: Option<AssetPath>,
    /// Whether that was clicked last, so that Rename and Delete mean it too.
    pub is_folder_selected: bool,
    pub only_unused: bool,
    /// The assets whose uses the panel lists in place of the assets.
    pub uses_of: Option<BTreeSet<AssetPath>>,
    /// The last that has come. The project may have changed since.
    pub answer: Option<Answer>,
}

/// What takes a walk through the whole project, and so another thread.
#[derive(Clone, Debug, PartialEq)]
pub enum Inquiry {
    Uses(BTreeSet<AssetPath>),
    Unused,
}

pub enum Answer {
    Uses {
        of: BTreeSet<AssetPath>,
        found: Arc<[Match]>,
    },
    Unused(Arc<BTreeSet<AssetPath>>),
}

impl LibraryView {
    /// What the panel needs to know just now.
    pub fn inquiry(&self) -> Option<Inquiry> {
        match &self.uses_of {
            Some(assets) => Some(Inquiry::Uses(assets.clone())),
            None => self.only_unused.then_some(Inquiry::Unused),
        }
    }

    /// `None` until they have been found.
    pub fn uses(&self) -> Option<&Arc<[Match]>> {
        match &self.answer {
            Some(Answer::Uses { of, found }) if Some(of) == self.uses_of.as_ref() => Some(found),
            _ => None,
        }
    }

    /// `None` until they have been found.
    pub fn unused(&self) -> Option<&Arc<BTreeSet<AssetPath>>> {
        match &self.answer {
            Some(Answer::Unused(unused)) => Some(unused),
            _ => None,
        }
    }
}
