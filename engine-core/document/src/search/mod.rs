//! Finds things in a whole project: the uses of assets, the assets that have none, and any text.

mod exported;
mod features;
mod player_texts;
mod text;
mod uses;

pub(crate) use exported::{needed_assets, used_part};
pub use features::PlayerFeature;
pub(crate) use player_texts::player_texts;
pub use player_texts::{BUILT_IN_TEXTS, PlayerText};
pub(crate) use text::find_text;
pub(crate) use uses::{unused_assets, uses_of};

use crate::base::{AssetPath, Id, PROJECT_FILE};
use std::fmt;

/// A place in a project where something was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// `None` for the settings.
    pub asset: Option<AssetPath>,
    pub entity: Option<Id>,
    /// In a script, a shader or a table.
    pub line: Option<usize>,
    /// The entity and field, or the line, in words.
    pub place: String,
}

impl Match {
    fn new(asset: Option<&AssetPath>, place: String) -> Self {
        Self {
            asset: asset.cloned(),
            entity: None,
            line: None,
            place,
        }
    }

    fn in_entity(scene: &AssetPath, entity: Id, place: String) -> Self {
        Self {
            entity: Some(entity),
            ..Self::new(Some(scene), place)
        }
    }

    fn in_line(asset: &AssetPath, line: usize) -> Self {
        Self {
            line: Some(line),
            ..Self::new(Some(asset), format!("line {line}"))
        }
    }

    pub fn file(&self) -> &str {
        self.asset.as_ref().map_or(PROJECT_FILE, AssetPath::as_str)
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file(), self.place)
    }
}

/// A place such as "Hero, Sprite.image". Any of its parts may be empty.
fn field_place(owner: &str, component: &str, field: &str) -> String {
    let mut place = owner.to_owned();
    for (separator, part) in [(", ", component), (".", field)] {
        if !place.is_empty() && !part.is_empty() {
            place += separator;
        }
        place += part;
    }
    place
}
