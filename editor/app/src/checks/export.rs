//! What a game can be exported as, for the command line and the dialog alike.

use backlot_document::pack::Progress;
use backlot_document::{Document, Error, Problem};
use backlot_model::{Exported, System, Target, export, find_player, find_web_player};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ExportKind {
    /// One executable for this kind of computer
    Desktop,
    /// A folder for any web server
    Web,
    /// The same as a zip, for game portals
    WebZip,
    /// One executable for Windows
    Windows,
    /// An application for macOS
    Macos,
    /// One executable for Linux
    Linux,
    /// The game's data alone, for backlot-player
    Pack,
    /// A pack with every asset, to lay over another game
    Mod,
    /// Tiled maps, for other engines
    Tmx,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("nothing was exported, since this would break the game:{}", on_lines(.0))]
    Problems(Vec<Problem>),
    #[error(transparent)]
    Failed(Error),
}

fn on_lines(problems: &[Problem]) -> String {
    problems.iter().map(|problem| format!("\n{problem}")).collect()
}

impl ExportKind {
    pub fn system(self) -> Option<System> {
        match self {
            Self::Desktop => Some(System::OWN),
            Self::Windows => Some(System::Windows),
            Self::Macos => Some(System::Macos),
            Self::Linux => Some(System::Linux),
            _ => None,
        }
    }

    /// Fails with how to get a player that is missing. `own_player` stands in for that of this system.
    pub fn target(self, own_player: Option<PathBuf>) -> Result<Target, Error> {
        Ok(match (self, self.system()) {
            (_, Some(system)) => match own_player {
                Some(player) if system == System::OWN => Target::Desktop(system, player),
                _ => Target::Desktop(system, find_player(system)?),
            },
            (Self::Web, _) => Target::Web(find_web_player()?),
            (Self::WebZip, _) => Target::WebZip(find_web_player()?),
            (Self::Mod, _) => Target::Mod,
            (Self::Tmx, _) => Target::Tmx,
            _ => Target::Pack,
        })
    }
}

/// Exports, unless a problem would break the game. The other problems are among the warnings.
pub fn checked_export(
    document: &Document,
    target: &Target,
    folder: &Path,
    progress: &Progress,
) -> Result<Exported, Refusal> {
    let (breaking, rest): (Vec<_>, Vec<_>) = match target {
        Target::Tmx => (Vec::new(), crate::checks::problems::check(document)),
        // What a mod lacks may be in the game that it is laid over.
        Target::Mod => crate::checks::problems::check(document)
            .into_iter()
            .partition(|problem| problem.breaks && !problem.is_of_a_missing_file()),
        _ => crate::checks::problems::of_export(document)
            .into_iter()
            .partition(|problem| problem.breaks),
    };
    if !breaking.is_empty() {
        return Err(Refusal::Problems(breaking));
    }
    let mut exported = export(document, target, folder, progress).map_err(Refusal::Failed)?;
    exported.warnings.splice(..0, rest.iter().map(Problem::to_string));
    Ok(exported)
}
