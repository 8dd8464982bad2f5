//! Why an Aseprite file cannot be read.

use glam::UVec2;

#[derive(Debug, thiserror::Error)]
pub(super) enum AsepriteError {
    #[error("this is not an Aseprite file")]
    NotAseprite,
    #[error("the file is cut off")]
    CutOff,
    #[error("the file is damaged: this part is shorter than what it holds")]
    ShortPart,
    #[error("the file is damaged: no frame begins here")]
    NoFrameHere,
    #[error("the file is damaged: its pixels cannot be unpacked")]
    Compression,
    #[error("the sprite has no frames or no pixels")]
    Empty,
    #[error("{what} {value} is unknown; the file is damaged, or from a newer Aseprite")]
    Unknown { what: &'static str, value: u16 },
    #[error("the file is damaged: there is no {what} {number}")]
    Missing { what: &'static str, number: u32 },
    #[error("{frames} frames of {}×{} pixels cannot be made into one sheet", size.x, size.y)]
    TooLarge { frames: usize, size: UVec2 },
    #[error("{0} is over the limit of 8192×8192 pixels")]
    PartTooLarge(&'static str),
    #[error("its groups are nested too deeply")]
    TooDeep,
    #[error("its layers together are over the limit of a billion pixels")]
    TooMuchToDraw,
}

pub(super) type Result<T> = std::result::Result<T, AsepriteError>;
