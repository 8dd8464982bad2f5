//! What an entity leaves behind.

use super::{choice, component};
use crate::{AssetPath, Id};

component! {
    /// Leaves prefabs behind, picked by chance from a list.
    #[schemars(title = "Loot drop")]
    Loot {
        /// The action Drop loot of a rule drops it at any time.
        when: LootTime = LootTime::DiesOrIsDestroyed,
        /// How likely it is to drop anything.
        #[schemars(range(min = 0, max = 100), extend("x-unit" = " %", "x-step" = 0.5))]
        chance: f32 = 100.0,
        /// How many times it then picks from the list.
        #[schemars(range(min = 1, max = 100), extend("x-step" = 0.1))]
        picks: u32 = 1,
        /// How far from the entity each may land. Walls keep it nearer.
        #[schemars(range(min = 0, max = 100), extend("x-unit" = " m", "x-step" = 0.02))]
        scatter: f32 = 0.0,
        /// What it picks from.
        drops: Vec<LootDrop> = vec![LootDrop::default()],
    }
}

component! {
    /// One thing that may be dropped.
    #[schemars(title = "Drop")]
    LootDrop {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// With none, this pick drops nothing.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene", "x-prefab" = true))]
        prefab: Option<AssetPath> = None,
        /// One with a weight of 3 is picked three times as often as one with 1.
        #[schemars(range(min = 0, max = 1_000_000), extend("x-step" = 0.05))]
        weight: f32 = 1.0,
        /// How many of it are dropped.
        #[schemars(range(min = 1, max = 100), extend("x-step" = 0.1))]
        count: u32 = 1,
    }
}

choice!(LootTime {
    DiesOrIsDestroyed,
    Dies,
    ARuleSays
});
