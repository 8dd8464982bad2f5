//! Playing on a computer: the options of the command line, and what is printed.

mod folder;
mod window;

use crate::PlayError;
use crate::saves::{Nowhere, Shelf};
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
#[command(group = clap::ArgGroup::new("length").args(["ticks", "input", "host", "join"]).multiple(true))]
#[command(group = clap::ArgGroup::new("network").args(["host", "join"]))]
#[non_exhaustive]
pub struct PlayOptions {
    /// The scene to begin with [default: the start scene]
    #[arg(long)]
    pub scene: Option<String>,
    /// Replay this input file; the player takes over when it ends
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write this run to a file, with its seed and its input
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Run at full speed without a window, for --ticks, the length of --input or that of a network game. It fails if a script does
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
    /// Host a network game here, past any lobby: 0.0.0.0:7777 for every network, or 127.0.0.1:7777 for this machine alone
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub host: Option<String>,
    /// Begin once this many are in the game, the host's own player among them [default: 1]
    #[arg(long, value_name = "N", requires = "host", conflicts_with = "join", value_parser = clap::value_parser!(u8).range(1..=8))]
    pub players: Option<u8>,
    /// Host without a window and without a player, until it is ended or for --ticks
    #[arg(long, requires = "host", conflicts_with_all = ["input", "join"])]
    pub server: bool,
    /// Join a network game, past any lobby
    #[arg(long, value_name = "ADDRESS:PORT", conflicts_with = "scene")]
    pub join: Option<String>,
    /// The word that a host asks of those who join
    #[arg(long, value_name = "WORD", requires = "network")]
    pub code: Option<String>,
}

/// What a command has to say: as JSON for `--json`, and in words otherwise. With an `error` in that JSON, it has failed.
pub struct Report {
    pub json: Value,
    pub text: String,
}

impl Report {
    /// Prints the outcome of a command and gives its exit status. With `json`, a failure too prints one object.
    pub fn finish(outcome: Result<Self, impl std::fmt::Display>, json: bool) -> ExitCode {
        // A reader that has gone, as after `| head`, is no reason to fail.
        let print = |text: &str| drop(writeln!(std::io::stdout(), "{text}"));
        let report = outcome.unwrap_or_else(|error| Self {
            json: json!({ "error": error.to_string() }),
            text: String::new(),
        });
        if json {
            print(&report.json.to_string());
        } else if !report.text.is_empty() {
            print(&report.text);
        }
        match report.json["error"].as_str() {
            Some(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
            None => ExitCode::SUCCESS,
        }
    }
}

fn run(session: &mut Session, options: &PlayOptions) -> Result<(), PlayError> {
    let code = options.code.as_deref().unwrap_or_default();
    match (&options.host, &options.join) {
        (Some(address), _) => session.host(address, code, options.players.unwrap_or(1), !options.server),
        (_, Some(address)) => session.join(address, code),
        _ => Ok(()),
    }
    .map_err(PlayError::Network)?;
    if !session.online.is_headless {
        return window::run(session, options.backend.unwrap_or_default());
    }
    session.fit_to(|_| {})?;
    session.run_headless();
    Ok(())
}

pub fn play(document: &Document, options: &PlayOptions) -> Result<Report, PlayError> {
    let mut document = document.clone();
    for file in &options.mods {
        let over = pack::read(file.display(), std::io::Cursor::new(limits::read_file(file)?))?;
        document = document.with_mod(&over.ok_or_else(|| Error::new(file.display(), pack::NO_PACK))?);
    }
    let replay = match &options.input {
        Some(file) => Replay::parse(file.display(), &limits::read_file(file)?, &document)?,
        None if options.headless => Replay::default(),
        None => Replay::seeded(fastrand::u32(..)),
    };
    let (length, is_direct) = (replay.ticks(), options.host.is_some() || options.join.is_some());
    let (must_repeat, usual) = (
        options.headless || options.input.is_some() || options.record.is_some(),
        Folder::usual(document.settings()),
    );
    let for_replays = options
        .saves
        .clone()
        .or(usual.as_ref().map(|usual| usual.storage.0.clone()));
    let shelf = match (&options.saves, usual) {
        (Some(folder), _) => Some(Shelf::open(Folder(folder.clone()))),
        (None, _) if must_repeat => None,
        (None, Some(usual)) => Some(Shelf::open(usual)),
        (None, None) => Some(Shelf::open(Nowhere(
            "the user has no data folder; name one with --saves",
        ))),
    };
    let device = document.settings().profile(options.profile.as_deref())?;
    let past_lobby = document
        .settings()
        .network_scene
        .as_ref()
        .filter(|_| is_direct)
        .map(ToString::to_string);
    let mut session = Session::new(
        document,
        options.scene.as_deref().or(past_lobby.as_deref()),
        replay,
        shelf,
        device,
    )?;
    let replayed = options
        .input
        .as_ref()
        .filter(|_| options.headless)
        .map(|_| session.runner.game().ticks() + length);
    session.runner.stop_at(options.ticks.or(replayed).unwrap_or(u64::MAX));
    (session.online.folder, session.online.is_direct) = (for_replays, is_direct);
    session.online.is_headless = options.headless || options.server;
    let ran = run(&mut session, options);
    session.hang_up();
    session.attend();
    ran?;
    if let Some(file) = &options.record {
        write_atomically(file, session.runner.recording().to_json().as_bytes())?;
    }
    session
        .online
        .failure
        .take()
        .map_or(Ok(()), |why| Err(PlayError::Network(why)))?;
    let game = session.runner.game();
    let mut json = session.report();
    if let Some(failure) = session.failure().filter(|_| options.headless) {
        json["error"] = failure.into();
    }
    let variables: String = game
        .variables()
        .iter()
        .map(|(name, value)| format!("\n{name} = {value}"))
        .collect();
    let scene = &game.world().scene().properties.name;
    Ok(Report {
        text: format!(
            "Played {scene} for {} ticks; hash {:016x}{variables}",
            game.ticks(),
            game.hash()
        ),
        json,
    })
}
