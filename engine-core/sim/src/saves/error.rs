//! Why a game could not be saved or loaded.

/// `name` says which saved game or snapshot it is.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    #[error("a game without its project has no snapshot")]
    NoProject,
    #[error("there is no saved game in slot {0}")]
    EmptySlot(String),
    #[error("{name} is from a newer version of the game, or is none")]
    UnknownFormat { name: String },
    #[error("{name} is of a scene that the game no longer has")]
    LostScene { name: String },
    #[error(transparent)]
    Unreadable(#[from] backlot_document::Error),
    #[error("{name}: {part}: {cause}")]
    Damaged {
        name: String,
        part: &'static str,
        cause: serde_json::Error,
    },
    #[error(transparent)]
    Unwritable(#[from] serde_json::Error),
}
