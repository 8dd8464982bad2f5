//! Plays a game, in a window or without one. `backlot play` and `backlot-player` are both this.

mod mixer;
mod pads;
mod saves;
mod window;

pub use mixer::{Mixer, waveform};
pub use pads::Pads;

use backlot_document::{Document, Error, write_atomically};
use backlot_render::{Backend, GpuError};
use backlot_sim::{Game, Replay, Runner, World};
use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    #[error(transparent)]
    Input(#[from] Error),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("no window could be opened; without a display, use --headless --ticks N\n({0})")]
    Window(String),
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
    let world = World::named(document, options.scene.as_deref())?;
    let replay = match &options.input {
        Some(file) => {
            let bytes = backlot_document::limits::read_file(file)?;
            Replay::parse(file.display(), &bytes, &document.settings().actions)?
        }
        None => Replay::default(),
    };
    let last_tick = options.ticks.unwrap_or(if options.headless { replay.ticks() } else { u64::MAX });
    let must_repeat = options.headless || options.input.is_some() || options.record.is_some();
    let usual = || saves::Shelf::usual_folder(&document.settings().name).filter(|_| !must_repeat);
    let mut shelf = options.saves.clone().or_else(usual).map(saves::Shelf::open);
    let game = Game::new(world)
        .in_project(document)
        .with_saves(shelf.as_ref().map(|own| own.kept.clone()).unwrap_or_default());
    let mut runner = Runner::new(game, replay);
    runner.stop_at(last_tick);
    let mut attend = |runner: &mut Runner| {
        runner.take_notes().iter().for_each(|note| eprintln!("{}{note}", if note.is_error { "error: " } else { "" }));
        shelf.iter_mut().for_each(|shelf| shelf.keep(runner.game().saves()));
    };
    if options.headless {
        while !runner.has_stopped() {
            runner.step();
            attend(&mut runner);
        }
    } else {
        window::run(&mut runner, options.backend.unwrap_or_default(), &mut attend)?;
    }
    if let Some(file) = &options.record {
        write_atomically(file, runner.recording().to_json().as_bytes())?;
    }
    Ok(report(runner.game()))
}

fn report(game: &Game) -> Report {
    let (scene, hash) = (&game.world().scene().properties.name, format!("{:016x}", game.hash()));
    let variables: String = game.variables().iter().map(|(name, value)| format!("\n{name} = {value}")).collect();
    Report {
        text: format!("Played {scene} for {} ticks; hash {hash}{variables}", game.ticks()),
        json: json!({ "ticks": game.ticks(), "hash": hash, "scene": scene, "variables": game.variables() }),
    }
}
