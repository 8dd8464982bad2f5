//! Why an action of a rule, a script or a behaviour was not done.

use crate::state::Sim;
use crate::variable::{DEEPEST_VALUE, MOST_ITEMS, MOST_TEXT};
use backlot_document::{AssetPath, Id};

/// A spawner that nothing clears up after stops at so many entities.
pub(super) const MOST_SPAWNED: usize = 100_000;

pub(crate) const MOST_FILLED: u64 = 2048 * 2048;

/// A text is an entity's name, unless it says otherwise.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ActionError {
    #[error(transparent)]
    Field(#[from] backlot_document::ValueError),
    #[error("{variable} holds {holds}, and cannot be set to {given}")]
    WrongType {
        variable: String,
        holds: &'static str,
        given: String,
    },
    #[error("{given} cannot be added to {variable}")]
    CannotAdd { variable: String, given: String },
    #[error(
        "{0} would pass the limit of {MOST_ITEMS} items, {MOST_TEXT} letters, or {DEEPEST_VALUE} lists within each other"
    )]
    TooLarge(String),
    #[error("the conversation has no such choice; it offers {0}")]
    NoChoice(usize),
    #[error("{0} follows a path, and cannot be moved off it; move the Path, or remove its Follow path")]
    OnAPath(String),
    #[error("{0} cannot go under itself")]
    UnderItself(String),
    #[error("entities may lie at most {} deep", backlot_document::limits::DEPTH)]
    TooDeep,
    #[error("nothing can go under an entity with a scale of 0")]
    FlatParent,
    #[error("{0} has no velocity to set: it is no character, agent or projectile, nor a Body that is free to move")]
    NoVelocity(String),
    #[error("{0} cannot be pushed: it is no character, agent or dynamic Body")]
    Immovable(String),
    #[error("{0} is no number, vector or colour to tween; Set field changes any field at once")]
    NotTweenable(String),
    #[error("{0} has no {1}")]
    Lacks(String, &'static str),
    #[error("{0} is no camera")]
    NoCamera(String),
    #[error("{0} has no Animator to play a clip on")]
    NoAnimator(String),
    #[error("{0} has no Agent")]
    NoAgent(String),
    #[error("{name} has no Mind with a state \"{state}\"")]
    NoState { name: String, state: String },
    #[error("{0} has no Grid mover")]
    NoGridMover(String),
    #[error("{0} is no tile layer")]
    NoTileLayer(String),
    #[error("the scene has no tile layer")]
    NoTileLayers,
    #[error("there is no tile \"{0}\"; give a tile that Name in the tile set editor")]
    NoTile(String),
    #[error("{0} is a layer of values, and takes no tile with a picture")]
    NoValue(String),
    #[error("{0} is no cell that a layer can have")]
    NoCell(glam::Vec3),
    #[error("{0} cells are too many to fill at once; the limit is {MOST_FILLED}")]
    TooManyCells(u64),
    #[error("{0} is full: a layer holds up to {cells} cells, of 255 tile sets", cells = backlot_document::limits::CELLS)]
    FullLayer(String),
    #[error("there is no prefab {0} to spawn")]
    NoPrefab(AssetPath),
    #[error("{0} is of another kind of scene, and cannot be spawned here")]
    OtherKind(AssetPath),
    #[error(
        "{0} was not spawned: the limit of {MOST_SPAWNED} spawned entities is reached; destroy those that are done with"
    )]
    TooManySpawned(AssetPath),
}

/// Tells the designer of something that a rule or a behaviour of an entity could not do.
pub(crate) fn report(sim: &mut Sim, id: Id, error: &ActionError) {
    let text = match (error, sim.world.scene().get(id)) {
        (ActionError::TooManySpawned(_), _) | (_, None) => error.to_string(),
        (_, Some(entity)) => format!("{}: {error}", entity.name),
    };
    sim.notes.complain_once(text);
}
