//! What was changed while a game played, value by value.

use backlot_document::{AssetPath, Entity, Id, Override};

#[derive(Clone, Debug)]
pub(crate) enum TweakEffect {
    Value(Override),
    Tiles(backlot_document::Tiles),
    /// With all that is under it.
    Add(Vec<Entity>),
    Remove,
}

#[derive(Clone, Debug)]
pub struct Tweak {
    /// The name of the entity.
    pub subject: String,
    /// Such as "Jump height: 56 → 72".
    pub what: String,
    pub wanted: bool,
    pub(crate) scene: AssetPath,
    pub(crate) id: Id,
    pub(crate) effect: TweakEffect,
}

#[derive(Clone, Debug)]
pub struct Tweaks {
    pub list: Vec<Tweak>,
    /// Whether the designer has yet to be asked about them.
    pub fresh: bool,
}
