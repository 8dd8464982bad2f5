//! A game for browsers: a page, the engine as WebAssembly, and the pack.

use super::parts::{Output, escaped, file_name, icon};
use backlot_document::{Document, Error, Result, read_file};
use std::io::{Cursor, Write};
use std::path::Path;

pub(super) const ENGINE: &str = "player_bg.wasm";
pub(super) const PAGE: &str = "index.html";
const PACK: &str = "game.pack";

pub(super) fn page(game: &Document, player: &Path, pack: Vec<u8>) -> Result<Output> {
    let engine = read_file(&player.join(ENGINE))?;
    let glue = read_file(&player.join("player.js"))?;
    let page = include_str!("../../../../../engine-core/player/web/index.html")
        .replace("{{bytes}}", &(engine.len() + pack.len()).to_string())
        .replace("{{name}}", &escaped(&game.settings().name));
    let script = include_bytes!("../../../../../engine-core/player/web/page.js");
    let files = [
        (ENGINE, engine),
        ("player.js", glue),
        ("page.js", script.into()),
        (PACK, pack),
        ("icon.png", icon(game)),
        (PAGE, page.into()),
    ];
    let player_size = files
        .iter()
        .filter(|(name, _)| *name != PACK)
        .map(|(_, bytes)| bytes.len() as u64)
        .sum();
    Ok(Output {
        files: files.map(|(name, bytes)| (name.into(), bytes.into())).into(),
        main: PAGE.into(),
        player_size,
    })
}

/// The page and its files as one.
pub(super) fn zip(game: &Document, player: &Path, pack: Vec<u8>) -> Result<Output> {
    let name = file_name(game, ".zip");
    let pack_size = pack.len();
    let zip = zipped(&page(game, player, pack)?).map_err(|error| Error::new(&name, error))?;
    let player_size = zip.len().saturating_sub(pack_size) as u64;
    Ok(Output::single(name, zip, player_size))
}

pub(super) fn is_zipped_game(bytes: &[u8]) -> bool {
    let holds_a_game = |zip: zip::ZipArchive<_>| [ENGINE, PACK].iter().all(|name| zip.index_for_name(name).is_some());
    zip::ZipArchive::new(Cursor::new(bytes)).is_ok_and(holds_a_game)
}

fn zipped(page: &Output) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in &page.files {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default().last_modified_time(zip::DateTime::default()),
        )?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
