//! What can be wrong with a Quake 3 map.

#[derive(Debug, thiserror::Error)]
pub(super) enum QuakeError {
    #[error("this is not a Quake 3 map, which begins with IBSP")]
    NotAMap,
    #[error("this map is of version {0}; only Quake 3's, 46, can be read")]
    Version(i32),
    #[error("the map has more than {0} corners")]
    TooManyCorners(usize),
    #[error("they list more than {0} faces")]
    TooManyListed(usize),
    #[error("its {0} are missing")]
    Missing(&'static str),
    #[error("it has no plane")]
    NoPlane,
    #[error("it has no shader")]
    NoShader,
    #[error("a triangle has a corner that the face has not")]
    BadCorner,
    #[error("a curve cannot be made of {columns} by {rows} points")]
    BadCurve { columns: usize, rows: usize },
    #[error("its sides are missing, or too many")]
    BadSides,
    #[error("a side has no plane")]
    SideWithoutPlane,
    #[error("there are more than 20,000 entities")]
    TooManyEntities,
    #[error("there are more than 2,000 kinds of key")]
    TooManyKeys,
    #[error("each entity is a list of keys and values in braces")]
    BadEntity,
    #[error("the last one does not end")]
    UnendedEntity,
}
