//! Exports a game: with a player for a desktop system or for browsers, as a pack alone, or as Tiled maps.

mod desktop;
mod fonts;
mod output;
mod parts;
pub(crate) mod players;
pub(crate) mod preview;
mod web;

use backlot_document::pack::{self, Progress};
use backlot_document::{AssetKind, Document, Error, Result, limits};
use parts::Output;
use players::System;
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

/// Writes the game into `folder`. Fails if that would overwrite a file that no export has written.
pub fn export(document: &Document, target: &Target, folder: &Path, progress: &Progress) -> Result<Exported> {
    if let Some(damage) = document.damaged().first() {
        return Err(damage.clone());
    }
    let mut exported = Exported::default();
    let output = if *target == Target::Tmx {
        let tmx = backlot_import::to_tmx(document)?;
        exported.warnings.extend(tmx.warnings);
        let main = tmx.maps.first().cloned().unwrap_or_default();
        Output {
            files: tmx.files.into_iter().collect(),
            main,
            player_size: 0,
        }
    } else {
        let game = if *target == Target::Mod {
            document.clone()
        } else {
            document.find_scene(None)?;
            fonts::with_its_glyphs(document.used())
        };
        let pack::Pack { bytes, sizes, .. } =
            pack::write(&game, progress).map_err(|error| Error::io(folder, &error))?;
        exported.warnings.extend(surprises(&game, target));
        exported.sizes.extend(sizes);
        exported.sizes.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
        match target {
            Target::Desktop(system, player) => {
                desktop::program(&game, *system, &players::smallest(player, &game), bytes)?
            }
            Target::Web(player) => web::page(&game, &players::smallest(player, &game), bytes)?,
            Target::WebZip(player) => web::zip(&game, &players::smallest(player, &game), bytes)?,
            _ => Output::single(parts::file_name(&game, ".pack"), bytes, 0),
        }
    };
    exported.warnings.extend(output::write(&output, folder)?);
    exported.path = folder.join(&output.main);
    exported.player_size = output.player_size;
    #[cfg(unix)]
    if matches!(target, Target::Desktop(..)) {
        std::fs::set_permissions(&exported.path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .map_err(|error| Error::io(&exported.path, &error))?;
    }
    Ok(exported)
}

/// What a game does on this target that it did not do in the editor.
fn surprises(game: &Document, target: &Target) -> Vec<String> {
    match target {
        Target::Web(_) | Target::WebZip(_) => {
            let seconds = |path| game.blob(path).and_then(|sound| sound.seconds().ok()).unwrap_or(0.0);
            let too_long = game
                .paths(AssetKind::Sound)
                .filter(|path| seconds(path) > limits::SOUND_SECONDS);
            too_long
                .map(|path| format!("{path}: a browser plays no sound of over 20 minutes; shorten it"))
                .collect()
        }
        Target::Mod => {
            let start = game.settings().start_scene.iter();
            start
                .map(|scene| format!("{scene}: with this mod, a game starts in this scene"))
                .collect()
        }
        _ => Vec::new(),
    }
}
