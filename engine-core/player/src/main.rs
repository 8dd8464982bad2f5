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
    let files = game
        .with_file_name("mods")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut packs = Vec::from_iter(files.filter(|file| {
        file.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("pack"))
    }));
    packs.sort();
    packs
}

fn run(Arguments { pack, mut options, .. }: Arguments) -> Result<Report, PlayError> {
    let (file, if_none) = match pack {
        Some(file) => (file, pack::NO_PACK),
        None => {
            let program = std::env::current_exe().map_err(|error| Error::new("backlot-player", error))?;
            // A signed program on macOS must have nothing appended, so its bundle holds the pack.
            let bundled = program.parent().filter(|folder| folder.ends_with("Contents/MacOS"));
            let bundled = bundled.map(|folder| folder.with_file_name("Resources").join("game.pack"));
            (
                bundled.unwrap_or(program),
                "there is no game inside this player; name a pack to play",
            )
        }
    };
    options.mods.splice(..0, mods_beside(&file));
    play(&read(&file, if_none)?, &options)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let json = arguments.json;
    Report::finish(run(arguments), json)
}
