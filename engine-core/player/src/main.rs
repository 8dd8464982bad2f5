//! `backlot-player`: plays a pack, or the game that an export has appended to this executable.

use backlot_document::{Document, Error, pack};
use backlot_player::{PlayError, PlayOptions, Report, play};
use clap::Parser;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Plays a game made with Backlot
#[derive(Parser)]
#[command(name = "backlot-player", version)]
struct Arguments {
    /// A pack, from `backlot export --target pack` [default: the game inside this executable]
    pack: Option<PathBuf>,
    #[command(flatten)]
    options: PlayOptions,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

fn read(file: &Path, if_none: &str) -> Result<Document, Error> {
    let source = File::open(file).map_err(|error| Error::io(file, &error))?;
    pack::read(file.display(), source)?.ok_or_else(|| Error::new(file.display(), if_none))
}

/// The packs in the folder `mods` beside a game, by their names.
fn mods_beside(game: &Path) -> Vec<PathBuf> {
    let Ok(entries) = game.with_file_name("mods").read_dir() else {
        return Vec::new();
    };
    let is_pack = |file: &PathBuf| {
        file.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("pack"))
    };
    let mut packs: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_pack).collect();
    packs.sort();
    packs
}

/// The file that holds an exported game.
fn exported_game() -> Result<PathBuf, Error> {
    let program = std::env::current_exe().map_err(|error| Error::new("backlot-player", error))?;
    // A signed program on macOS must have nothing appended, so its bundle holds the pack.
    match program.parent() {
        Some(folder) if folder.ends_with("Contents/MacOS") => Ok(folder.with_file_name("Resources").join("game.pack")),
        _ => Ok(program),
    }
}

fn run(arguments: Arguments) -> Result<Report, PlayError> {
    let (file, if_none) = match arguments.pack {
        Some(file) => (file, pack::NO_PACK),
        None => (
            exported_game()?,
            "there is no game inside this player; name a pack to play",
        ),
    };
    let mut options = arguments.options;
    options.mods.splice(..0, mods_beside(&file));
    play(&read(&file, if_none)?, &options)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let json = arguments.json;
    Report::finish(run(arguments), json)
}
