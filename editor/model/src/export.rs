//! Exports a game: a pack, or the player with the pack appended.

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

/// Writes the game into `folder`, and returns the file to run.
pub fn export(document: &Document, target: &Target, folder: &Path) -> Result<PathBuf> {
    document.find_scene(None)?;
    let ending = if *target == Target::Pack { ".pack" } else { EXE_SUFFIX };
    let path = folder.join(AssetPath::for_name("", &document.settings().name, ending).as_str());
    let pack = pack::write(document).map_err(|error| Error::io(&path, &error))?;
    match target {
        Target::Pack => write_atomically(&path, &pack)?,
        Target::Desktop(player) => {
            let fail = |error| Error::io(player, &error);
            write_atomically(&path, &[std::fs::read(player).map_err(fail)?, pack].concat())?;
            let permissions = std::fs::metadata(player).map_err(fail)?.permissions();
            std::fs::set_permissions(&path, permissions).map_err(|error| Error::io(&path, &error))?;
        }
    }
    Ok(path)
}
