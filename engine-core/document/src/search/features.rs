//! Which of the player's optional parts a game uses.

use crate::assets::Asset;
use crate::base::AssetKind;
use crate::components::{Container, Repeat, Widget};
use crate::project::Document;
use crate::scene::{ComponentType, Entity, FieldKind};

/// One of the player's Cargo features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerFeature {
    Dialogue,
    Languages,
    Layout,
}

impl PlayerFeature {
    pub const ALL: [Self; 3] = [Self::Dialogue, Self::Languages, Self::Layout];

    /// What needs it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Dialogue => "dialogues",
            Self::Languages => "fonts or languages",
            Self::Layout => "rows, columns or boxes that fit their content",
        }
    }

    pub fn is_used_by(self, game: &Document) -> bool {
        match self {
            Self::Dialogue => game.paths(AssetKind::Dialogue).next().is_some(),
            Self::Languages => {
                let is_a_font = |asset: &Asset| matches!(asset, Asset::Blob(file) if file.is_an_outline_font());
                // Without the feature, plurals are those of English.
                game.settings().language != "en"
                    || game.languages().next().is_some()
                    || game.assets().any(|(_, asset)| is_a_font(asset))
            }
            Self::Layout => {
                let mut entities = game.scenes().flat_map(|(_, scene)| scene.entities());
                let mut scripts = game.paths(AssetKind::Script).filter_map(|path| game.blob(path));
                entities.any(|entity| is_laid_out(entity))
                    || scripts.any(|script| script.text().contains(Container::NAME) || script.text().contains("fits"))
                    || game.names(&FieldKind::Field).contains("fits")
            }
        }
    }
}

fn is_laid_out(entity: &Entity) -> bool {
    let mut overrides = entity.prefab.iter().flat_map(|instance| &instance.overrides);
    entity.has::<Container>()
        || entity.get::<Widget>().is_some_and(|widget| widget.fits != Repeat::No)
        || overrides.any(|change| change.component == Container::NAME || change.value.get("fits").is_some())
}
