//! Exports a game: with a player for a desktop system or for browsers, as a pack alone, or as Tiled maps.

mod desktop;
mod players;
mod preview;
mod web;

pub use players::{System, find_player, find_web_player};
pub use preview::Preview;

use backlot_document::pack::{self, Progress};
use backlot_document::{AssetPath, Document, Error, Result, write_atomically};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A program for a system, made from this player.
    Desktop(System, PathBuf),
    /// A folder for a web server, made from the player in this one.
    Web(PathBuf),
    /// The same as one file, for game portals.
    WebZip(PathBuf),
    Pack,
    /// A pack with every asset, since what uses them may be in the game that it is laid over.
    Mod,
    /// Tiled maps, for other engines.
    Tmx,
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Exported {
    /// The executable, the page, the zip, the pack, or the start scene's map.
    pub path: PathBuf,
    /// What the target has no place for.
    pub warnings: Vec<String>,
    /// The bytes of the player, and those of each asset by its path, the largest first.
    pub player_size: u64,
    pub sizes: Vec<(String, u64)>,
}

/// Writes the game into `folder`.
pub fn export(document: &Document, target: &Target, folder: &Path, progress: &Progress) -> Result<Exported> {
    document.damaged().first().cloned().map_or(Ok(()), Err)?;
    if *target == Target::Tmx {
        let tmx = backlot_import::to_tmx(document)?;
        tmx.files
            .iter()
            .try_for_each(|(name, bytes)| write_atomically(&backlot_document::inside(folder, name)?, bytes))?;
        let path = folder.join(tmx.maps.first().map_or("", String::as_str));
        return Ok(Exported { path, warnings: Vec::from_iter(tmx.warnings), ..Exported::default() });
    }
    let game =
        if *target == Target::Mod { document.clone() } else { document.find_scene(None).map(|_| document.used())? };
    let pack::Pack { bytes, sizes, .. } = pack::write(&game, progress).map_err(|error| Error::io(folder, &error))?;
    let (path, player_size) = match target {
        Target::Desktop(system, player) => desktop::write(&game, (*system, player), &bytes, folder)?,
        Target::Web(player) | Target::WebZip(player) => {
            web::write(&game, player, bytes, folder, matches!(target, Target::WebZip(_)))?
        }
        _ => {
            let path = folder.join(file_name(&game, ".pack"));
            write_atomically(&path, &bytes).map(|()| (path, 0))?
        }
    };
    let mut sizes = Vec::from_iter(sizes);
    sizes.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
    Ok(Exported { path, warnings: Vec::new(), player_size, sizes })
}

/// One that is safe on every system, whatever the game is called.
fn file_name(game: &Document, ending: &str) -> String {
    AssetPath::for_name("", &game.settings().name, ending).to_string()
}

/// Text for HTML or XML.
fn escaped(text: &str) -> String {
    let letter = |own: char| if "<>&\"'{".contains(own) { format!("&#{};", u32::from(own)) } else { own.to_string() };
    text.chars().filter(|own| !own.is_control()).map(letter).collect()
}

/// The game's icon as a PNG, or else Backlot's.
fn icon(game: &Document) -> Vec<u8> {
    let (own, mut png) =
        (game.settings().icon.as_ref().and_then(|path| game.image(path)?.icon()), std::io::Cursor::new(Vec::new()));
    let written = own.and_then(|own| own.write_to(&mut png, image::ImageFormat::Png).ok());
    written.map_or(include_bytes!("../../../../assets/icon.png").into(), |()| png.into_inner())
}
