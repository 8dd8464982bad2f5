//! `backlot export` and `backlot preview`.

use super::{Outcome, merge, open, warn};
use crate::checks::export::{ExportKind, checked_export};
use backlot_document::{Patch, Settings};
use backlot_model::Preview;
use backlot_player::Report;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Options {
    project: PathBuf,
    #[arg(long, default_value = "desktop", ignore_case = true)]
    target: ExportKind,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The device whose limits the game is to keep to [default: the one that it is made for]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

pub(super) fn export(options: &Options) -> Outcome {
    let mut document = open(&options.project)?;
    if let Some(device) = document.settings().profile(options.profile.as_deref())? {
        document.apply(&mut Patch::Settings(
            Settings {
                made_for: device.name,
                ..document.settings().clone()
            }
            .into(),
        ));
    }
    let target = options.target.target(None)?;
    let exported = checked_export(&document, &target, &options.out, &Default::default())?;
    let warnings = [merge::unresolved(&document), exported.warnings].concat();
    warn(&warnings);
    let path = std::path::absolute(exported.path)?;
    Ok(Report {
        text: format!("Exported {}", path.display()),
        json: json!({
            "path": path.to_string_lossy(),
            "warnings": warnings,
            "player_size": exported.player_size,
            "sizes": Value::from_iter(exported.sizes),
        }),
    })
}

pub(super) fn preview(export: &Path, port: Option<u16>, json: bool) -> Outcome {
    let preview = Preview::start(export, port.unwrap_or(0))?;
    let text = format!("The game is at {} until you press Ctrl+C", preview.address());
    Report::finish(
        Outcome::Ok(Report {
            text,
            json: json!({ "address": preview.address() }),
        }),
        json,
    );
    loop {
        std::thread::park();
    }
}
