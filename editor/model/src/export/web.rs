//! A game for browsers: a page, the engine as WebAssembly, and the pack.

use super::{escaped, file_name, icon};
use backlot_document::{Document, Error, Result, limits, write_atomically};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

pub(super) const ENGINE: &str = "player_bg.wasm";
pub(super) const PAGE: &str = "index.html";

/// Returns the page or the zip, and the size of the player in that.
pub(super) fn write(
    game: &Document,
    player: &Path,
    pack: Vec<u8>,
    folder: &Path,
    as_zip: bool,
) -> Result<(PathBuf, u64)> {
    let (engine, glue) = (limits::read_file(&player.join(ENGINE))?, limits::read_file(&player.join("player.js"))?);
    let page = include_str!("../../../../engine-core/player/web/index.html")
        .replace("{{bytes}}", &(engine.len() + pack.len()).to_string())
        .replace("{{name}}", &escaped(&game.settings().name));
    let (script, pack_size) = (include_bytes!("../../../../engine-core/player/web/page.js"), pack.len() as u64);
    let files = [
        (ENGINE, engine),
        ("player.js", glue),
        ("page.js", script.into()),
        ("game.pack", pack),
        ("icon.png", icon(game)),
        (PAGE, page.into()),
    ];
    if as_zip {
        let path = folder.join(file_name(game, ".zip"));
        let zip = zipped(&files).map_err(|error| Error::new(path.display(), error))?;
        return write_atomically(&path, &zip).map(|()| (path, (zip.len() as u64).saturating_sub(pack_size)));
    }
    files.iter().try_for_each(|(name, bytes)| write_atomically(&folder.join(name), bytes))?;
    Ok((folder.join(PAGE), files.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>() - pack_size))
}

fn zipped(files: &[(&str, Vec<u8>)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default().last_modified_time(zip::DateTime::default()))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
