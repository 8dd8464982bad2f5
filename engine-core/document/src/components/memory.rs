//! The marks by which an entity outlives its scene.

use super::component;

component! {
    /// Remembers the entity and all under it from one visit of its scene to the next, and in saved games: an opened chest, a
    /// beaten enemy, the cut grass of a tile layer. New game forgets.
    #[schemars(title = "Stay as left")]
    StayAsLeft {}
}

component! {
    /// Takes the entity and all under it along to the next scene, as it is. It takes the place of a traveller of the same name
    /// there.
    Traveller {
        /// While this is off, it stays behind. A rule can turn it on, as for a companion who joins.
        travels: bool = true,
    }
}
