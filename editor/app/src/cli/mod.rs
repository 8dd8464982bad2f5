//! The command line. Every command but the editor itself works without a display.

mod assets;
mod describe;
mod export;
mod launch;
mod logging;
mod merge;
mod posing;
mod render;

use crate::checks::problems::check;
use backlot_document::{Document, Encoding, Error, Fit, IdSource, Store, UpAxis};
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
    /// Copy a Tiled, LDtk or Aseprite file, a model, a motion or an image, and all that it needs, into a project
    Import {
        file: PathBuf,
        /// The project, which is made if it does not exist
        #[arg(long, value_name = "PROJECT")]
        into: PathBuf,
        /// Metres for each unit of a model or a motion [default: 1]
        #[arg(long, value_parser = scale)]
        scale: Option<f32>,
        /// The axis of a model or a motion that points up [default: y]
        #[arg(long, value_name = "AXIS", value_parser = ["y", "z"], ignore_case = true)]
        up: Option<String>,
        /// How many flat pieces, each way, stand for each curved piece of a Quake 3 map [default: 4]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=32))]
        curve_steps: Option<u32>,
        /// The encoding of a text that is not UTF-8, such as windows-1251 or shift_jis. It is stored as UTF-8
        #[arg(long, value_name = "NAME", value_parser = encoding)]
        encoding: Option<&'static Encoding>,
    },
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

fn scale(text: &str) -> Result<f32, &'static str> {
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|scale| (2e-5..=1e5).contains(scale))
        .ok_or("give a number above 0, such as 0.01")
}

fn encoding(name: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        let known: Vec<&str> = backlot_import::ENCODINGS
            .iter()
            .map(|(_, encoding)| encoding.name())
            .collect();
        format!("give one such as {}", known.join(", "))
    })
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
        Some(Command::Import {
            file,
            into,
            scale,
            up,
            curve_steps,
            encoding,
        }) => {
            let mut options = backlot_import::Options::default();
            options.encoding = encoding;
            options.scene_for_asset = true;
            options.scale = scale.or(Some(1.0));
            options.curve_steps = curve_steps;
            options.up = Some(if up.is_some_and(|axis| axis.eq_ignore_ascii_case("z")) {
                UpAxis::Z
            } else {
                UpAxis::Y
            });
            import(&file, &into, options)
        }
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
    let scenes: Vec<_> = document.scenes().map(|(_, scene)| &scene.properties.name).collect();
    let path = project.to_string_lossy();
    Ok(Report {
        json: json!({ "path": path, "scenes": scenes }),
        text: format!("Made the project {path}"),
    })
}

fn import(file: &Path, project: &Path, options: backlot_import::Options) -> Outcome {
    let mut ids = IdSource::random();
    let (store, mut document) = if Store::is_project(project) {
        Store::open(project).map(|(store, document)| (Some(store), document))?
    } else {
        let name = std::path::absolute(project)?
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        (None, Document::new(name).with_id(ids.fresh()))
    };

    let mut imported = backlot_import::import(file, &document, &mut ids, options).map_err(|error| {
        if !error.needs_encoding() {
            return error;
        }
        error.with_note("; name the right one with --encoding, such as windows-1252, windows-1251 or shift_jis")
    })?;
    imported.warnings.extend(store.iter().flat_map(Store::upgrade_notes));
    for patch in &mut imported.patches {
        document.apply(patch);
    }
    match store {
        Some(mut store) => {
            store.save(&document)?;
        }
        None => {
            Store::create(project, &document)?;
        }
    }
    warn(&imported.warnings);
    let scenes: Vec<_> = imported
        .scenes
        .iter()
        .filter_map(|path| Some(document.scene(path)?.properties.name.clone()))
        .collect();
    let made = if scenes.is_empty() {
        String::new()
    } else {
        format!(" as {}", scenes.join(", "))
    };
    Ok(Report {
        text: format!("Imported {} into {}{made}", file.display(), project.display()),
        json: json!({ "scenes": scenes, "warnings": imported.warnings }),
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
