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

fn run(arguments: &Arguments) -> Result<Report, PlayError> {
    let document = match &arguments.pack {
        Some(file) => read(file, "this is not a Backlot pack, or it is cut off")?,
        None => {
            let own = std::env::current_exe().map_err(|error| Error::new("backlot-player", error))?;
            read(&own, "there is no game inside this player; name a pack to play")?
        }
    };
    play(&document, &arguments.options)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    Report::finish(run(&arguments), arguments.json)
}
