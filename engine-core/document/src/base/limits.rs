//! How much a file may ask for. Each limit is far above real use, and is tested before the memory is taken.
//! docs/limits.md lists them.

/// Of one file, and of all that is unpacked when a pack is opened.
pub const BYTES: u64 = 1 << 30;
/// Of one image.
pub(crate) const PIXELS: u64 = 1 << 28;
/// Of one layer, counted in whole chunks.
pub const CELLS: u64 = 1 << 28;
/// Of one scene, and of one prefab with all that it brings.
pub const ENTITIES: usize = 2_000_000;
/// Of a scene's tree.
pub const DEPTH: usize = 500;
/// Of a sound that is decoded whole, as all are in a browser.
pub const SOUND_SECONDS: f32 = 1200.0;

/// The fewest small items that are worth handing to another core.
pub(crate) const MIN_SHARE: usize = 4;
