//! What ties an entity to the tracks and skins that move it.

use super::component;
use crate::Entity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

component! {
    /// Clips and skins know the entity by this name, whatever it is called in the Outliner. Renaming an entity adds it, if
    /// the old name is in a model's file or in a clip that others play too.
    TrackName {
        /// The name in the clips and skins.
        name: String = String::new(),
    }
}

impl Entity {
    /// What tracks, masks and skins call it.
    pub fn track_name(&self) -> &str {
        self.get::<TrackName>()
            .filter(|kept| !kept.name.is_empty())
            .map_or(&self.name, |kept| &kept.name)
    }
}
