//! Playing on a computer: the options of the command line, and what is printed.

mod folder;
mod window;

use crate::console;
use crate::error::PlayError;
use crate::saves::files::SaveFiles;
use crate::saves::storage::Nowhere;
use crate::session::Session;
use crate::session::online::{Launch, Party};
use backlot_document::{Document, Error, pack, read_file, write_atomically};
use backlot_render::Backend;
use backlot_sim::Replay;
use folder::Folder;
use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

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

impl PlayOptions {
    fn is_networked(&self) -> bool {
        self.host.is_some() || self.join.is_some()
    }

    fn has_window(&self) -> bool {
        !self.headless && !self.server
    }

    /// Whether the run must be the same each time, and so must not depend on what was saved.
    fn must_repeat(&self) -> bool {
        self.headless || self.input.is_some() || self.record.is_some()
    }
}

/// Plays a game to its end. Meanwhile this thread's log goes to standard error.
pub fn play(document: &Document, options: &PlayOptions) -> Result<Report, PlayError> {
    let _logging = tracing::subscriber::set_default(console::subscriber());
    let mut session = open(with_mods(document, &options.mods)?, options)?;
    let ran = run(&mut session, options);
    session.close();
    ran?;
    if let Some(file) = &options.record {
        write_atomically(file, session.runner().recording().to_json().as_bytes())?;
    }
    match session.take_network_failure() {
        Some(failure) => Err(failure),
        None => Ok(report(&session, options)),
    }
}

fn with_mods(document: &Document, mods: &[PathBuf]) -> Result<Document, Error> {
    let mut document = document.clone();
    for file in mods {
        let Some(over) = pack::read(file.display(), std::io::Cursor::new(read_file(file)?))? else {
            return Err(Error::new(file.display(), pack::NO_PACK));
        };
        document = document.with_mod(&over);
    }
    Ok(document)
}

fn open(document: Document, options: &PlayOptions) -> Result<Session, Error> {
    let replay = match &options.input {
        Some(file) => Replay::parse(file.display(), &read_file(file)?, &document)?,
        None if options.headless => Replay::default(),
        None => Replay::seeded(fastrand::u32(..)),
    };
    let replay_ticks = replay.ticks();
    let usual_folder = Folder::usual(document.settings());
    let launch = Launch {
        replay_folder: options
            .saves
            .clone()
            .or(usual_folder.as_ref().map(|usual| usual.storage.0.clone())),
        is_headless: !options.has_window(),
        is_direct: options.is_networked(),
    };
    let files = match (&options.saves, usual_folder) {
        (Some(folder), _) => Some(SaveFiles::open(Folder(folder.clone()))),
        (None, _) if options.must_repeat() => None,
        (None, Some(usual)) => Some(SaveFiles::open(usual)),
        (None, None) => Some(SaveFiles::open(Nowhere(
            "the user has no data folder; name one with --saves",
        ))),
    };
    let device = document.settings().profile(options.profile.as_deref())?;
    let mut scene = options.scene.clone();
    if scene.is_none() && options.is_networked() {
        scene = document.settings().network_scene.as_ref().map(ToString::to_string);
    }
    let mut session = Session::new(document, scene.as_deref(), replay, files, device)?;
    let last_tick = match options.ticks {
        Some(ticks) => ticks,
        None if options.headless && options.input.is_some() => session.runner().game().ticks() + replay_ticks,
        None => u64::MAX,
    };
    session.runner_mut().stop_at(last_tick);
    session.set_launch(launch);
    Ok(session)
}

fn run(session: &mut Session, options: &PlayOptions) -> Result<(), PlayError> {
    let code = options.code.as_deref().unwrap_or_default();
    if let Some(address) = &options.host {
        let party = Party {
            players: options.players.unwrap_or(1),
            host_plays: !options.server,
        };
        session.host(address, code, party)?;
    } else if let Some(address) = &options.join {
        session.join(address, code)?;
    }
    if options.has_window() {
        session.suggest_language(sys_locale::get_locales());
        return window::run(session, options.backend.unwrap_or_default());
    }
    session.fit_to(|_| {})?;
    session.run_headless();
    Ok(())
}

fn report(session: &Session, options: &PlayOptions) -> Report {
    let mut json = session.report();
    if options.headless
        && let Some(failure) = session.failure()
    {
        json["error"] = failure.to_string().into();
    }
    let game = session.runner().game();
    let scene = &game.world().scene().properties.name;
    let mut text = format!("Played {scene} for {} ticks; hash {:016x}", game.ticks(), game.hash());
    for (name, value) in game.variables().iter() {
        text += &format!("\n{name} = {value}");
    }
    Report { json, text }
}
