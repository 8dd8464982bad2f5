//! Playing on a computer: the options of the command line, and what is printed.

mod folder;
mod window;

use crate::PlayError;
use crate::saves::Shelf;
use crate::session::Session;
use backlot_document::{Document, Error, limits, pack, write_atomically};
use backlot_render::Backend;
use backlot_sim::Replay;
use folder::Folder;
use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

pub(crate) fn tell(text: &str) {
    eprintln!("{text}");
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(group = clap::ArgGroup::new("length").args(["ticks", "input"]).multiple(true))]
#[non_exhaustive]
pub struct PlayOptions {
    /// The scene to begin with [default: the start scene]
    #[arg(long)]
    pub scene: Option<String>,
    /// Replay this input file; the player takes over when it ends
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write the input of this run to a file
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Run at full speed without a window, for --ticks or the length of --input
    #[arg(long, requires = "length")]
    pub headless: bool,
    /// Stop after this many steps
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// The folder for saved games [default: one in the user's data folder, or none with --headless, --input or --record]
    #[arg(long, value_name = "FOLDER")]
    pub saves: Option<PathBuf>,
    /// The graphics API: auto, vulkan, gl, metal, dx12 or software
    #[arg(long, value_name = "NAME")]
    pub backend: Option<Backend>,
    /// Play as on this device, such as phone or low-end-phone [default: the one that the game is made for]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Lay this pack over the game; may be given more than once
    #[arg(long = "mod", value_name = "PACK")]
    pub mods: Vec<PathBuf>,
}

/// What a command has to say: as JSON for `--json`, and in words otherwise.
pub struct Report {
    pub json: Value,
    pub text: String,
}

impl Report {
    /// Prints the outcome of a command and gives its exit status. With `json`, a failure too prints one object.
    pub fn finish(outcome: Result<Self, impl std::fmt::Display>, json: bool) -> ExitCode {
        // A reader that has gone, as after `| head`, is no reason to fail.
        let print = |text: &str| drop(writeln!(std::io::stdout(), "{text}"));
        match outcome {
            Ok(report) if json => print(&report.json.to_string()),
            Ok(report) if report.text.is_empty() => {}
            Ok(report) => print(&report.text),
            Err(error) => {
                eprintln!("error: {error}");
                if json {
                    print(&json!({ "error": error.to_string() }).to_string());
                }
                return ExitCode::FAILURE;
            }
        }
        ExitCode::SUCCESS
    }
}

pub fn play(document: &Document, options: &PlayOptions) -> Result<Report, PlayError> {
    let mut document = document.clone();
    for file in &options.mods {
        let over = pack::read(file.display(), std::io::Cursor::new(limits::read_file(file)?))?;
        document = document.with_mod(&over.ok_or_else(|| Error::new(file.display(), pack::NO_PACK))?);
    }
    let replay = match &options.input {
        Some(file) => Replay::parse(file.display(), &limits::read_file(file)?, &document.settings().actions)?,
        None => Replay::default(),
    };
    let last_tick = options.ticks.unwrap_or(if options.headless { replay.ticks() } else { u64::MAX });
    let must_repeat = options.headless || options.input.is_some() || options.record.is_some();
    let folder =
        options.saves.clone().map(Folder).or_else(|| Folder::usual(&document.settings().name).filter(|_| !must_repeat));
    let (shelf, device) = (folder.map(Shelf::open), document.settings().profile(options.profile.as_deref())?);
    let mut session = Session::new(document, options.scene.as_deref(), replay, shelf, device)?;
    session.runner.stop_at(last_tick);
    if options.headless {
        session.fit_to(|_| {})?;
        while !session.runner.has_stopped() {
            session.runner.step();
            session.attend();
        }
    } else {
        window::run(&mut session, options.backend.unwrap_or_default())?;
    }
    if let Some(file) = &options.record {
        write_atomically(file, session.runner.recording().to_json().as_bytes())?;
    }
    let (game, json) = (session.runner.game(), session.report());
    let variables: String = game.variables().iter().map(|(name, value)| format!("\n{name} = {value}")).collect();
    let scene = &game.world().scene().properties.name;
    Ok(Report {
        text: format!("Played {scene} for {} ticks; hash {:016x}{variables}", game.ticks(), game.hash()),
        json,
    })
}
