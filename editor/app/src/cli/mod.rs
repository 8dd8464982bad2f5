//! The command line. Every command but the editor itself works without a display.

mod assets;
mod describe;
mod export;
mod import;
mod launch;
mod logging;
mod merge;
mod posing;
mod render;

use crate::checks::problems::check;
use backlot_document::{Document, Error, Fit, IdSource, Store};
use backlot_model::Template;
use backlot_player::{PlayOptions, Report, play};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Outcome = Result<Report, Box<dyn std::error::Error>>;

/// An editor for game levels, with the engine live in its viewport
#[derive(Parser)]
#[command(name = "backlot", version, subcommand_precedence_over_arg = true)]
struct Arguments {
    /// The project to open in the editor: its folder, or its backlot.json
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    /// The graphics API for the editor: auto, vulkan, gl, metal, dx12 or software [default: as in Preferences]
    #[arg(long, value_name = "NAME")]
    backend: Option<backlot_render::Backend>,
    /// Close the editor once it has drawn the project, to measure how soon that is
    #[arg(long, hide = true)]
    quit: bool,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Make a playable project in a new or empty folder
    New {
        project: PathBuf,
        #[arg(long, default_value = Template::ALL[0].name(), value_parser = template(), ignore_case = true)]
        template: Template,
    },
    /// Copy maps, models, motions, images and sounds, and all that they need, into a project, or update them there
    Import(import::Options),
    /// Bring in every source file that has changed since it was imported
    Reimport { project: PathBuf },
    /// Describe a scene
    Info {
        project: PathBuf,
        /// [default: the start scene]
        #[arg(long)]
        scene: Option<String>,
        #[command(flatten)]
        posing: posing::Posing,
    },
    /// Find names, values and lines of scripts in a whole project, or the uses of an asset
    Find {
        project: PathBuf,
        /// A text in any letter case, or an asset's path in the project
        #[arg(allow_negative_numbers = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
        text: String,
    },
    /// Move an asset or a folder, and rewrite its uses
    Rename {
        project: PathBuf,
        /// Its path in the project, such as images/hero.png
        old: String,
        /// The path that it is to have, where nothing is yet
        new: String,
    },
    /// Bake the navmeshes that are missing or out of date
    Bake { project: PathBuf },
    /// List broken references and invalid values
    Check {
        project: PathBuf,
        /// Also list what the game loses on this device [default: the one that it is made for]
        #[arg(long, value_name = "NAME")]
        profile: Option<String>,
    },
    /// Draw a scene to a PNG file
    Render(render::Options),
    /// Play the game, or replay an input file
    Play {
        project: PathBuf,
        #[command(flatten)]
        options: PlayOptions,
    },
    /// Merge three versions of one of a project's files into OURS, as git's merge driver
    Merge {
        base: PathBuf,
        ours: PathBuf,
        theirs: PathBuf,
    },
    /// Write the game to a folder
    Export(export::Options),
    /// Serve a web export to browsers on this computer, until Ctrl+C
    Preview {
        /// Its folder, its page or its zip
        export: PathBuf,
        /// [default: a free one]
        #[arg(long)]
        port: Option<u16>,
    },
}

fn template() -> impl TypedValueParser<Value = Template> {
    let named = |name: String| {
        Template::ALL
            .iter()
            .copied()
            .find(|template| template.name().eq_ignore_ascii_case(&name))
    };
    PossibleValuesParser::new(Template::ALL.iter().map(|template| template.name()))
        .try_map(move |name| named(name).ok_or("no such template"))
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let Arguments {
        project,
        command,
        backend,
        quit,
        json,
    } = Arguments::parse();
    logging::install();
    let outcome = match command {
        None => launch::editor(project, backend, quit),
        Some(Command::New { project, template }) => new(&project, template),
        Some(Command::Import(options)) => import::import(&options),
        Some(Command::Reimport { project }) => import::reimport(&project),
        Some(Command::Info { project, scene, posing }) => describe::info(&project, scene.as_deref(), &posing),
        Some(Command::Find { project, text }) => assets::find(&project, &text),
        Some(Command::Rename { project, old, new }) => assets::rename(&project, &old, &new),
        Some(Command::Bake { project }) => bake(&project),
        Some(Command::Check { project, profile }) => return run_check(&project, profile.as_deref(), json),
        Some(Command::Merge { base, ours, theirs }) => return merge::merge([&base, &ours, &theirs], json),
        Some(Command::Render(options)) => render::render(&options),
        Some(Command::Play { project, options }) => open(&project).and_then(|document| Ok(play(&document, &options)?)),
        Some(Command::Export(options)) => export::export(&options),
        Some(Command::Preview { export, port }) => export::preview(&export, port, json),
    };
    Report::finish(outcome, json)
}

fn open(project: &Path) -> Result<Document, Box<dyn std::error::Error>> {
    let (store, document) = backlot_import::open_project(project)?;
    // Any scene may need a damaged asset, but the others do without a damaged scene.
    let is_a_scene = |error: &&Error| error.file.to_lowercase().ends_with(".scene.json");
    if let Some(error) = document.damaged().iter().find(|error| !is_a_scene(error)) {
        return Err(Error::new(store.root().display(), error).into());
    }
    warn(&document.damaged().iter().map(Error::to_string).collect::<Vec<_>>());
    Ok(document)
}

fn warn(warnings: &[String]) {
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
}

fn new(project: &Path, template: Template) -> Outcome {
    let (_, document) = template.create(project, &mut IdSource::random())?;
    import::note_new_project(project, &document);
    let scenes: Vec<_> = document.scenes().map(|(_, scene)| &scene.properties.name).collect();
    let path = project.to_string_lossy();
    Ok(Report {
        json: json!({ "path": path, "scenes": scenes }),
        text: format!("Made the project {path}"),
    })
}

fn bake(project: &Path) -> Outcome {
    let (mut store, document) = backlot_import::open_project(project)?;
    let (document, scenes) = backlot_model::bake_navigation(&document)?;
    warn(&store.upgrade_notes());
    store.save(&document)?;
    let text = if scenes.is_empty() {
        "Nothing needed baking".into()
    } else {
        format!("Baked {}", scenes.join(", "))
    };
    Ok(Report {
        text,
        json: json!({ "scenes": scenes }),
    })
}

fn run_check(project: &Path, profile: Option<&str>, json: bool) -> ExitCode {
    let git = backlot_model::git_findings(Store::root_of(project));
    let opened = backlot_import::open_project(project).and_then(|(store, document)| {
        warn(&store.upgrade_notes());
        let device = document
            .settings()
            .profile(profile)
            .or_else(|error| if profile.is_some() { Err(error) } else { Ok(None) })?;
        Ok((
            device
                .map(|profile| Fit::new(&document, &profile).losses)
                .unwrap_or_default(),
            document,
        ))
    });
    let mut conflicts = opened
        .as_ref()
        .map(|(_, document)| merge::unresolved(document))
        .unwrap_or_default();
    conflicts.extend(git.waiting.iter().map(ToString::to_string));
    let losses = opened.iter().flat_map(|(losses, _)| losses).filter(|loss| !loss.breaks);
    let losses: Vec<_> = losses.map(ToString::to_string).collect();
    warn(&losses);
    warn(&conflicts);
    let (problems, lines): (Vec<_>, Vec<_>) = match opened {
        Ok((losses, document)) => check(&document)
            .iter()
            .chain(losses.iter().filter(|loss| loss.breaks))
            .chain(&git.problems)
            .map(|problem| (json!(problem), problem.to_string()))
            .unzip(),
        Err(error) => {
            let Error { file, place, .. } = &error;
            let cause = error.cause().to_string();
            (
                vec![json!({ "file": file, "place": place.clone().unwrap_or_default(), "message": cause })],
                vec![error.to_string()],
            )
        }
    };
    for line in &lines {
        eprintln!("{line}");
    }
    let text = match lines.len() {
        0 if !conflicts.is_empty() => "The game is sound, but a merge is not finished".into(),
        0 => "No problems".into(),
        1 => "1 problem".into(),
        count => format!("{count} problems"),
    };
    let printed = Report::finish(
        Outcome::Ok(Report {
            json: json!({ "problems": problems, "conflicts": conflicts, "losses": losses }),
            text,
        }),
        json,
    );
    if lines.is_empty() { printed } else { ExitCode::FAILURE }
}
