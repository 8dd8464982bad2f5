//! `backlot find` and `backlot rename`.

use super::{Outcome, warn};
use backlot_document::{AssetKind, AssetPath, Document, Error, IdSource, Match, Move, PROJECT_FILE, Patch, Store};
use backlot_player::Report;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
#[error("{0} holds another project")]
struct InOtherProject(AssetPath);

/// Neither command needs a model's geometry, and both do without what is damaged.
fn open(project: &Path) -> Result<(Store, Document), Error> {
    let (store, document) = Store::open(project)?;
    warn(&Vec::from_iter(document.damaged().iter().map(Error::to_string)));
    Ok((store, document))
}

/// The uses of the asset that has this path, or would have if it were not missing.
fn uses(document: &Document, text: &str) -> Option<Vec<Match>> {
    AssetKind::of(text)?;
    let path = AssetPath::try_from(text.to_owned()).ok()?;
    let found = document.locate(&path).map(|(found, _)| found);
    let uses = document.uses_of(&BTreeSet::from([found.unwrap_or(&path).clone()]));
    (found.is_some() || !uses.is_empty()).then_some(uses)
}

pub fn find(project: &Path, text: &str) -> Outcome {
    let (_, document) = open(project)?;
    let matches = uses(&document, text).unwrap_or_else(|| document.find_text(text));
    let record = |found: &Match| json!({ "file": found.file(), "place": found.place, "entity": found.entity, "line": found.line });
    let lines: Vec<String> = matches.iter().map(Match::to_string).collect();
    Ok(Report {
        json: json!({ "matches": Vec::from_iter(matches.iter().map(record)) }),
        text: if lines.is_empty() {
            "No matches".into()
        } else {
            lines.join("\n")
        },
    })
}

/// An asset whose new path names a folder goes into that.
fn wanted_move(document: &Document, old: &str, new: &str) -> Result<Move, Box<dyn std::error::Error>> {
    let parse = |text: &str| AssetPath::try_from(text.trim_end_matches(['/', '\\']).to_owned());
    let from = parse(old)?;
    let to = parse(new)?;
    let Some((from, _)) = document.locate(&from) else {
        return Ok(Move { from, to });
    };
    let is_a_folder = new.ends_with(['/', '\\']) || document.folders().contains(&to);
    Ok(Move {
        from: from.clone(),
        to: if is_a_folder { from.in_folder(Some(&to)) } else { to },
    })
}

pub fn rename(project: &Path, old: &str, new: &str) -> Outcome {
    let (mut store, before) = open(project)?;
    let wanted = wanted_move(&before, old, new)?;
    // What lay there would be no part of this project any more.
    let mut outwards = std::iter::successors(Some(wanted.to.clone()), AssetPath::parent);
    if let Some(folder) = outwards.find(|folder| store.root().join(folder.as_str()).join(PROJECT_FILE).exists()) {
        return Err(InOtherProject(folder).into());
    }
    let after = before.moved(std::slice::from_ref(&wanted), &mut IdSource::random())?;
    warn(&store.upgrade_notes());
    store.save(&after)?;

    let mut changed = BTreeSet::new();
    for patch in before.patches_to(&after) {
        match patch {
            Patch::Asset { asset: None, .. } => continue,
            Patch::Settings(_) => changed.insert(PROJECT_FILE.to_owned()),
            Patch::Asset { path, .. }
            | Patch::SceneProperties { scene: path, .. }
            | Patch::Entity { scene: path, .. } => changed.insert(path.to_string()),
        };
    }
    let mut text = format!("Moved {} to {}", wanted.from, wanted.to);
    for file in &changed {
        text += &format!("\n  {file}");
    }
    Ok(Report {
        json: json!({ "changed": changed }),
        text,
    })
}
