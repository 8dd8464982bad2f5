//! `backlot import` and `backlot reimport`.

use super::{Outcome, launch, warn};
use backlot_document::{Document, Encoding, Error, IdSource, Store, UpAxis};
use backlot_import::{Imported, SourceState, Sources};
use backlot_player::Report;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// Files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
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
    /// Brings in an image or a model without a scene that shows it
    #[arg(long)]
    no_scenes: bool,
}

fn scale(text: &str) -> Result<f32, &'static str> {
    let scale = text.replace(',', ".").parse().ok();
    scale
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

impl Options {
    /// What is not given is as in the last import of the file, if there was one.
    fn for_file(&self, earlier: Option<backlot_import::Options>) -> backlot_import::Options {
        let mut given = backlot_import::Options::default();
        given.encoding = self.encoding;
        given.scale = self.scale;
        given.curve_steps = self.curve_steps;
        given.up = self.up.as_ref().map(|axis| {
            if axis.eq_ignore_ascii_case("z") {
                UpAxis::Z
            } else {
                UpAxis::Y
            }
        });
        let mut usual = backlot_import::Options::default();
        usual.scene_for_asset = !self.no_scenes;
        usual.scale = Some(1.0);
        usual.up = Some(UpAxis::Y);
        given.or(earlier.unwrap_or(usual))
    }
}

fn sources_of(project: &Path) -> Sources {
    Sources::open(Some(Store::root_of(project)), launch::data_folder().as_deref())
}

/// The import has worked all the same.
fn remember(sources: &mut Sources, warnings: &mut Vec<String>) {
    if let Err(error) = sources.remember() {
        warnings.push(format!(
            "files outside the project will not be followed, since this failed: {error}"
        ));
    }
}

fn with_advice(error: Error) -> Error {
    if !error.needs_encoding() {
        return error;
    }
    error.with_note("; name the right one with --encoding, such as windows-1252, windows-1251 or shift_jis")
}

/// Lets a later `reimport` tell which files have been saved into a new project's folder.
pub(super) fn note_new_project(project: &Path, document: &Document) {
    let mut sources = sources_of(project);
    sources.note_folder(document);
    if let Err(error) = sources.remember() {
        tracing::warn!("the new project's files could not be noted: {error}");
    }
}

/// If one file fails, none is imported.
pub fn import(options: &Options) -> Outcome {
    let project = &options.into;

    let (store, mut document) = if Store::is_project(project) {
        backlot_import::open_project(project).map(|(store, document)| (Some(store), document))?
    } else {
        let name = std::path::absolute(project)?
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        (None, Document::new(name).with_id(IdSource::random().fresh()))
    };
    let files = backlot_import::files_of(&options.files)?;
    if files.is_empty() {
        return Err(Error::new(options.files[0].display(), "it holds no map, model or image").into());
    }

    let mut sources = sources_of(project);
    let mut scenes = Vec::new();
    let mut warnings = Vec::new();
    for file in &files {
        let chosen = options.for_file(sources.options_of(&document, file));
        let Imported {
            mut patches,
            scenes: made,
            warnings: lost,
            ..
        } = sources.import(file, &document, chosen).map_err(with_advice)?;
        for patch in &mut patches {
            document.apply(patch);
        }
        scenes.extend(
            made.iter()
                .filter_map(|path| Some(document.scene(path)?.properties.name.clone())),
        );
        warnings.extend(lost);
    }
    match store {
        Some(mut store) => {
            warnings.extend(store.upgrade_notes());
            store.save(&document)?;
        }
        None => _ = Store::create(project, &document)?,
    }
    sources.note_folder(&document);
    remember(&mut sources, &mut warnings);
    warn(&warnings);

    let what = match &files[..] {
        [only] => only.display().to_string(),
        many => format!("{} files", many.len()),
    };
    let made = if scenes.is_empty() {
        String::new()
    } else {
        format!(" as {}", scenes.join(", "))
    };
    Ok(Report {
        text: format!("Imported {what} into {}{made}", project.display()),
        json: json!({ "scenes": scenes, "warnings": warnings }),
    })
}

/// What can be brought in is, even if another source is damaged.
pub fn reimport(project: &Path) -> Outcome {
    let (mut store, document) = backlot_import::open_project(project)?;
    let mut sources = sources_of(project);
    let mut update = sources.catch_up(&document, &document);
    if !update.changed.is_empty() {
        update.warnings.extend(store.upgrade_notes());
        store.save(&update.document)?;
    }
    for (_, link) in update.document.links() {
        let why = match update.states.get(&link.id) {
            Some(SourceState::Older) => "is older than what the project has, and was left out",
            Some(SourceState::NotChosen) => {
                "lies outside the project, and is read only once you have imported it yourself"
            }
            _ => continue,
        };
        update.warnings.push(format!("{} {why}", link.source));
    }
    let conflicts = update
        .document
        .conflicts()
        .count()
        .saturating_sub(document.conflicts().count());
    if conflicts > 0 {
        update.warnings.push(format!(
            "{conflicts} of the changes conflict with yours; choose in the editor's Problems"
        ));
    }
    remember(&mut sources, &mut update.warnings);
    warn(&update.warnings);
    let text = match &update.changed[..] {
        [] => "No source has changed".to_owned(),
        changed => format!("Brought in {}", changed.join("; ")),
    };
    if let Some(error) = update.failures.pop() {
        warn(&update.failures.iter().map(Error::to_string).collect::<Vec<_>>());
        let note = if update.changed.is_empty() {
            String::new()
        } else {
            format!(". {text}")
        };
        return Err(error.with_note(&note).into());
    }
    Ok(Report {
        text,
        json: json!({ "changed": update.changed, "warnings": update.warnings }),
    })
}
