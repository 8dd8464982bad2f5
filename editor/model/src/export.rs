//! Exports a game: a pack, the player with the pack appended, or Tiled maps.

use backlot_document::{AssetPath, Document, Error, Result, pack, write_atomically};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

const PLAYER: &str = "backlot-player";
/// Names the player to use, when it is not beside the editor.
const PLAYER_VARIABLE: &str = "BACKLOT_PLAYER";

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// One executable, made from this player.
    Desktop(PathBuf),
    Pack,
    /// Tiled maps, for other engines.
    Tmx,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The executable, the pack, or the start scene's map.
    pub path: PathBuf,
    /// What the target has no place for.
    pub warnings: Vec<String>,
}

/// Looks at `BACKLOT_PLAYER`, then beside the editor, then on the `PATH`.
pub fn find_player() -> Result<PathBuf> {
    if let Some(named) = std::env::var_os(PLAYER_VARIABLE).filter(|named| !named.is_empty()).map(PathBuf::from) {
        let missing =
            Error::new(named.display(), format!("{PLAYER_VARIABLE} names this player, but there is no such file"));
        return if named.is_file() { Ok(named) } else { Err(missing) };
    }
    let own = std::env::current_exe().ok().and_then(|editor| Some(editor.parent()?.to_owned()));
    // In a checkout, a debug editor exports with the release player, which is much the smaller.
    let release = own.as_ref().filter(|own| own.ends_with("debug")).map(|own| own.with_file_name("release"));
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = release.into_iter().chain(own).chain(std::env::split_paths(&path));
    folders.map(|folder| folder.join(format!("{PLAYER}{EXE_SUFFIX}"))).find(|player| player.is_file()).ok_or_else(|| {
        Error::new(PLAYER, "not found beside the editor; in Backlot's source folder run `cargo build --release -p backlot-player`, or `cargo install --path engine-core/player` for an installed editor")
    })
}

/// Writes the game into `folder`.
pub fn export(document: &Document, target: &Target, folder: &Path) -> Result<Exported> {
    document.damaged().first().cloned().map_or(Ok(()), Err)?;
    let player = match target {
        Target::Desktop(player) => Some(player.as_path()),
        Target::Pack => None,
        Target::Tmx => {
            let tmx = backlot_import::to_tmx(document)?;
            tmx.files
                .iter()
                .try_for_each(|(name, bytes)| write_atomically(&backlot_document::inside(folder, name)?, bytes))?;
            return Ok(Exported {
                path: folder.join(tmx.maps.first().map_or("", String::as_str)),
                warnings: Vec::from_iter(tmx.warnings),
            });
        }
    };
    Ok(Exported { path: write_game(document, player, folder)?, warnings: Vec::new() })
}

fn write_game(document: &Document, player: Option<&Path>, folder: &Path) -> Result<PathBuf> {
    document.find_scene(None)?;
    let ending = if player.is_none() { ".pack" } else { EXE_SUFFIX };
    let path = folder.join(AssetPath::for_name("", &document.settings().name, ending).as_str());
    let pack = pack::write(document).map_err(|error| Error::io(&path, &error))?;
    match player {
        None => write_atomically(&path, &pack)?,
        Some(player) => {
            let fail = |error| Error::io(player, &error);
            write_atomically(&path, &[std::fs::read(player).map_err(fail)?, pack].concat())?;
            let permissions = std::fs::metadata(player).map_err(fail)?.permissions();
            std::fs::set_permissions(&path, permissions).map_err(|error| Error::io(&path, &error))?;
        }
    }
    Ok(path)
}
