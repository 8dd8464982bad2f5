//! Why a file cannot be read or written, and the words in which a designer is told.

use super::limits;
use encoding_rs::Encoding;
use std::io;

/// Code decides by the variant, and never by the words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// Another cause, with further words that begin with their own space or punctuation.
    #[error("{cause}{note}")]
    Annotated { cause: Box<Cause>, note: String },

    // The file system.
    #[error("no such file or folder")]
    NotFound,
    #[error("permission denied; choose another folder or allow access")]
    PermissionDenied,
    #[error("it is read-only; choose another folder or allow writing")]
    ReadOnly,
    #[error("the disk is full; free some space and try again")]
    DiskFull,
    #[error("this is a folder, not a file")]
    IsAFolder,
    #[error("part of this path is a file, not a folder")]
    FileInPath,
    #[error("this is not an ordinary file")]
    SpecialFile,
    #[error("the file is over the limit of 1 GiB")]
    FileTooLarge,

    // Writing.
    #[error("this is not a file name")]
    NotAFileName,
    #[error("Windows allows no ':' in a name")]
    ColonInName,
    #[error("this is a link to another folder, and Backlot writes through none")]
    LinkInPath,
    #[error("a hidden file cannot be part of a project")]
    HiddenFile,
    #[error("a folder is in the way of this file")]
    FolderInTheWay,
    #[error("the file would be over the limit of 1 GiB")]
    WouldBeTooLarge,
    #[error("something else has just changed this file; try again")]
    ChangedOutside,
    #[error("the folder is not empty; choose a new or empty one")]
    FolderNotEmpty,

    // Text.
    /// The file can be read once its encoding is known.
    #[error("the text's encoding is not {}", .0.name())]
    OtherEncoding(&'static Encoding),
    /// Its format allows no other encoding.
    #[error("the text's encoding is not {}", .0.name())]
    MalformedText(&'static Encoding),
    #[error("the file is empty")]
    Empty,
    #[error("the file is cut off")]
    CutOff,
    #[error("git has left its conflict marks in it; docs/teams.md says how to merge it again")]
    ConflictMarks,
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error(transparent)]
    Value(#[from] ValueError),

    // Projects.
    #[error("this is not a project: a folder with backlot.json in it")]
    NotAProject,
    #[error("this is not a Backlot project: it names no known \"format\"")]
    UnknownFormat,
    #[error("the project has format {found}, and this Backlot reads up to format {supported}; update Backlot")]
    NewerFormat { found: u64, supported: u64 },
    #[error("the file is missing")]
    Missing,
    #[error("a project's file cannot have such a name; rename it")]
    BadFileName,
    #[error("the project has no scenes")]
    NoScenes,
    #[error("no scene \"{wanted}\"; there are {}", quoted(known))]
    UnknownScene { wanted: String, known: Vec<String> },
    #[error("no device profile \"{wanted}\"; there are {}", quoted(known))]
    UnknownProfile { wanted: String, known: Vec<String> },
    #[error("these are not three versions of one of a Backlot project's JSON files")]
    NotMergeable,

    // Scenes.
    #[error("it has more than the limit of {} entities", limits::ENTITIES)]
    TooManyEntities,
    #[error("another entity has the same id")]
    DuplicateId,
    #[error("it lies deeper than the limit of {} parents", limits::DEPTH)]
    TooDeep,
    #[error("its parent is not in the scene")]
    MissingParent,
    #[error("its parents form a circle")]
    ParentCycle,
    #[error("{component}: {message}")]
    BadComponent { component: String, message: String },
    #[error(transparent)]
    Tiles(#[from] TilesError),
    #[error("a part of the layer \"{layer}\" is left out: {file}{}: {cause}", after_comma(place.as_deref()))]
    RegionLeftOut {
        layer: String,
        file: String,
        place: Option<String>,
        cause: Box<Cause>,
    },

    // Packs, backups and unsaved work.
    #[error("the game's data is damaged; export or download it again")]
    DamagedPack,
    #[error("the game's data is over the limit of 1 GiB")]
    PackTooLarge,
    #[error("the pack has version {found}, and this player reads up to {supported}; use a newer player")]
    NewerPack { found: u32, supported: u32 },
    #[error("its copy in the backup is damaged")]
    DamagedBackup,
    #[error("this record of unsaved work is damaged")]
    DamagedRecord,

    /// In the words of a library, of the operating system or of another crate.
    #[error("{0}")]
    Foreign(String),
}

fn quoted(names: &[String]) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("\"{name}\"")).collect();
    quoted.join(", ")
}

fn after_comma(place: Option<&str>) -> String {
    place.map(|place| format!(", {place}")).unwrap_or_default()
}

impl From<&io::Error> for Cause {
    fn from(error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::NotFound,
            io::ErrorKind::PermissionDenied => Self::PermissionDenied,
            io::ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            io::ErrorKind::StorageFull => Self::DiskFull,
            io::ErrorKind::IsADirectory => Self::IsAFolder,
            io::ErrorKind::NotADirectory => Self::FileInPath,
            _ => Self::Foreign(error.to_string()),
        }
    }
}

/// A text that does not spell what it should. Each variant holds the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("\"{0}\" is not an id of 16 hexadecimal digits")]
    Id(String),
    #[error("\"{0}\" is not an order key, which is made of digits and letters")]
    Order(String),
    #[error("\"{0}\" is not a colour such as #ffb02e")]
    Color(String),
    #[error("\"{0}\" is not a path inside the project")]
    Path(String),
    #[error("\"{0}\" is not a tile's column.row")]
    Tile(String),
    #[error("\"{0}\" is not a stacked tile")]
    StackedTile(String),
    #[error("\"{0}\" is not a place such as 0,-1")]
    Place(String),
    #[error("\"{0}\" is not a region's place, revision and file")]
    Region(String),
}

/// JSON that does not fit the struct or the field that it is read into.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    #[error("{entity} has no {component}")]
    NoComponent { entity: String, component: String },
    #[error("{component} has no fields")]
    NoFields { component: String },
    #[error("{field}: the number is too large")]
    TooLarge { field: String },
    /// In serde's words, which name the field.
    #[error("{0}")]
    Mismatch(String),
}

/// What is wrong with the cells of a layer, as its files hold them. Rows are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TilesError {
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error("it has more than the limit of {} cells", limits::CELLS)]
    TooManyCells,
    #[error("it lists more than the limit of {limit} tile sets")]
    TooManySets { limit: usize },
    #[error("its regions use too many tile sets")]
    TooManySetsInRegions,
    #[error("chunk {chunk} has more than {limit} rows")]
    TooManyRows { chunk: String, limit: i32 },
    #[error("chunk {chunk}, row {row}: more than {limit} cells")]
    RowTooLong { chunk: String, row: i32, limit: i32 },
    #[error("chunk {chunk}, row {row}: \"{word}\" is not a tile")]
    NotATile { chunk: String, row: i32, word: String },
    #[error("chunk {chunk}, row {row}: \"{word}\" names a tile set that the layer does not list")]
    UnlistedSet { chunk: String, row: i32, word: String },
    #[error("{file} is not the file of a region")]
    NotARegion { file: String },
    #[error("a region holds only sets and chunks")]
    NotOnlyChunks,
}
