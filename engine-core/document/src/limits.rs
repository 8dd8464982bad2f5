//! How much a file may ask for. Each limit is far above real use, and is tested before the memory is taken.
//! docs/limits.md lists them.

use crate::{Error, Result};
use std::path::Path;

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

/// Reads a file that someone else may have made.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let fail = |error| Error::io(path, &error);
    match std::fs::metadata(path).map_err(fail)? {
        // A pipe or a device may never end.
        found if !found.is_file() && !found.is_dir() => Err(Error::new(path.display(), "this is not an ordinary file")),
        found if found.len() > BYTES => Err(Error::new(path.display(), "the file is over the limit of 1 GiB")),
        _ => std::fs::read(path).map_err(fail),
    }
}
