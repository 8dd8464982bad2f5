//! Why an edit was not made.

use backlot_document::components::PlayerSlot;
use backlot_document::{AssetKind, AssetPath, Cause, ModelError, MoveError, PrefabError, SceneKind};

/// Its text is what the designer is told.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// There is no scene, or nothing in it that the edit is for. This goes without saying.
    #[error("")]
    NothingToEdit,
    #[error("Stop the game to do that")]
    Playing,
    #[error("The replay cannot be played: {cause}")]
    UnplayableReplay { cause: Cause },

    #[error("There is already an action named \"{0}\"")]
    ActionNameTaken(String),
    #[error(
        "Conditions on {old} would read the variable or the character's value \"{new}\" instead; choose another name"
    )]
    ActionNameHidden { old: String, new: String },
    #[error("There is already a layer named \"{0}\"")]
    LayerNameTaken(String),
    #[error("A parameter cannot be named \"{0}\"; use letters, digits and _, and a name that is not taken")]
    UnusableParameterName(String),
    #[error("The steps of a rule nest at most {0} deep")]
    RulesTooDeep(usize),
    #[error("There is a variable named \"{0}\" there already")]
    VariableNameTaken(String),
    #[error("\"{0}\" is no code of a language; type one such as de or pt-BR")]
    NoLanguageCode(String),
    #[error("A folder needs a name, without a slash")]
    NoFolderName,
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("{new} cannot take the place of {old}, which is of another kind")]
    UnlikeAssets { old: AssetPath, new: AssetPath },
    #[error("Nothing uses {0}")]
    Unused(AssetPath),

    #[error("{prefab} is {prefab_kind}, and cannot go in a {scene_kind} scene")]
    WrongKindOfScene {
        prefab: String,
        prefab_kind: SceneKind,
        scene_kind: SceneKind,
    },
    #[error("{prefab} cannot be placed in itself")]
    PlacedInItself { prefab: String },
    #[error("{prefab} cannot go here: it contains {scene}, which would then contain itself")]
    WouldContainItself { prefab: String, scene: String },
    #[error(
        "{prefab} would take {scene} past the limit of {} entities",
        backlot_document::limits::ENTITIES
    )]
    TooManyEntities { prefab: String, scene: String },
    #[error("{cause}")]
    BrokenPrefab { cause: PrefabError },
    #[error("{path}: {cause}")]
    BrokenModel { path: AssetPath, cause: ModelError },

    #[error("Select a tile layer to paint with a tile set")]
    NeedsTileLayer,
    #[error("A {} is used by a screen text; choose it in the Inspector", .0.noun())]
    NeedsScreenText(AssetKind),
    #[error("A {} is for the whole game; choose it in Project settings", .0.noun())]
    BelongsInSettings(AssetKind),
    #[error("A {} needs a 3D scene; the File menu makes one", .0.noun())]
    NeedsSpatialScene(AssetKind),
    #[error("Drop it on the entity that is to have it")]
    NeedsEntity,
    #[error("Drop the material on a block or a model")]
    NeedsSurface,
    #[error("Draw bones on the sprite first, with the Bone tool")]
    NeedsBones,
    #[error("Add a character first; each player gets a copy of it")]
    NeedsCharacter,
    #[error("A game has up to {} players", PlayerSlot::MOST)]
    TooManyPlayers,
    #[error("Nothing plays it yet; drag it onto an entity")]
    UnusedMotion,
}
