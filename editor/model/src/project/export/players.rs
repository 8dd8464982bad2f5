//! Finds the prebuilt players that games are made from.

use super::web;
use backlot_document::{Document, Error, PlayerFeature, Result};
use std::path::{Path, PathBuf};

const PLAYER: &str = "backlot-player";
/// Names the player for this system, when it is not beside the editor.
const PLAYER_VARIABLE: &str = "BACKLOT_PLAYER";
/// Names the folder that takes the place of `players` beside the editor.
const FOLDER_VARIABLE: &str = "BACKLOT_PLAYERS";

/// The smaller players that may lie beside a full one, the smallest first, each with what it lacks. `scripts/build` makes them.
const SMALLER: [(&str, &[PlayerFeature]); 2] = [("lean", &PlayerFeature::ALL), ("menus", &[PlayerFeature::Dialogue])];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    Linux,
    Windows,
    Macos,
}

impl System {
    /// The one that the editor runs on.
    pub const OWN: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::Macos
    } else {
        Self::Linux
    };

    pub fn title(self) -> &'static str {
        ["Linux", "Windows", "macOS"][self as usize]
    }

    pub(crate) fn ending(self) -> &'static str {
        if self == Self::Windows { ".exe" } else { "" }
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|named| !named.is_empty())
        .map(PathBuf::from)
}

/// The editor's folder. In a checkout, a debug editor looks to the release players first, which are much the smaller.
fn homes() -> Vec<PathBuf> {
    let editor_folder = std::env::current_exe()
        .ok()
        .and_then(|editor| Some(editor.parent()?.to_owned()));
    editor_folder
        .as_ref()
        .filter(|folder| folder.ends_with("debug"))
        .map(|folder| folder.with_file_name("release"))
        .into_iter()
        .chain(editor_folder)
        .collect()
}

/// A file in the folder of players, or where it was looked for first.
fn prebuilt(target: &str, name: &str) -> std::result::Result<PathBuf, PathBuf> {
    let folders = variable(FOLDER_VARIABLE).map_or_else(
        || homes().iter().map(|home| home.join("players")).collect(),
        |folder| vec![folder],
    );
    let files: Vec<_> = folders.iter().map(|folder| folder.join(target).join(name)).collect();
    files
        .iter()
        .find(|file| file.is_file())
        .cloned()
        .ok_or_else(|| files.first().cloned().unwrap_or_default())
}

/// That of the editor's own system may also be named by `BACKLOT_PLAYER`, or lie beside the editor or on the `PATH`.
pub fn find_player(system: System) -> Result<PathBuf> {
    let name = format!("{PLAYER}{}", system.ending());
    let title = system.title();
    let prebuilt = prebuilt(&title.to_lowercase(), &name);
    if system != System::OWN {
        let advice = format!(
            "the {title} player is missing; copy it here from a Backlot release, or from `scripts/build` run on {title}"
        );
        return prebuilt.map_err(|file| Error::new(file.display(), advice));
    }
    if let Some(named) = variable(PLAYER_VARIABLE) {
        let missing = Error::new(
            named.display(),
            format!("{PLAYER_VARIABLE} names this player, but there is no such file"),
        );
        return if named.is_file() { Ok(named) } else { Err(missing) };
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let beside = homes().into_iter().map(|home| home.join(&name));
    let mut files = beside
        .chain(prebuilt)
        .chain(std::env::split_paths(&path).map(|folder| folder.join(&name)));
    files.find(|player| player.is_file()).ok_or_else(|| {
        Error::new(PLAYER, "not found beside the editor; in Backlot's source folder run `scripts/build`, or `cargo install --profile player --path engine-core/player` for an installed editor")
    })
}

/// The smallest that has all that a game uses: `web-lean` beside the folder `web`, or `backlot-player-lean` beside the program.
pub(super) fn smallest(full: &Path, game: &Document) -> PathBuf {
    let beside = |variant: &str| {
        let mut name = full.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{variant}"));
        full.with_file_name(name)
            .with_extension(full.extension().unwrap_or_default())
    };
    let suffices = |lacking: &[PlayerFeature]| !lacking.iter().any(|feature| feature.is_used_by(game));
    let mut smaller = SMALLER.iter().map(|(variant, lacking)| (beside(variant), lacking));
    smaller
        .find(|(player, lacking)| player.exists() && suffices(lacking))
        .map_or(full.into(), |(player, _)| player)
}

/// The folder that holds it.
pub fn find_web_player() -> Result<PathBuf> {
    let advice = "the web player is missing; in Backlot's source folder run `scripts/build --web`, or copy this folder from a Backlot release";
    let folder = |file: PathBuf| file.parent().map(PathBuf::from).unwrap_or_default();
    prebuilt("web", web::ENGINE)
        .map(folder)
        .map_err(|file| Error::new(folder(file).display(), advice))
}
