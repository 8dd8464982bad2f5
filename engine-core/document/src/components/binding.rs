//! What ties an entity to the tracks and skins that move it.

use super::component;

component! {
    /// Clips and skins know the entity by this name, whatever it is called in the Outliner. Renaming an entity adds it, if
    /// the old name is in a model's file or in a clip that others play too.
    TrackName {
        /// The name in the clips and skins.
        name: String = String::new(),
    }
}
