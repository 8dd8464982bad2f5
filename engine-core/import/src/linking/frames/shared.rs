//! Renumbers the frames in what entities share: scripts, rule groups and the keys of clips.

use super::logic::{Renumbering, Sheet, Sheets, image_of};
use backlot_document::components::{Animator, Rules};
use backlot_document::{Animation, Asset, AssetKind, AssetPath, Blob, Document, Patch, Scene};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The images of the entities that use each asset. A clip has them by the target of its tracks.
#[derive(Default)]
struct Users<'a>(BTreeMap<(AssetPath, &'a str), BTreeSet<&'a AssetPath>>);

impl<'a> Users<'a> {
    fn add(&mut self, project: &Document, scene: &'a Scene) {
        for entity in scene.entities() {
            let code = entity.components().iter().filter_map(|component| {
                let script = component.code(AssetKind::Script);
                script.or_else(|| component.code(AssetKind::RuleGroup))
            });
            for path in code {
                self.0.entry((path, "")).or_default().extend(image_of(entity));
            }
            let Some(animator) = entity.get::<Animator>() else {
                continue;
            };
            let cast = scene.cast(entity.id);
            for clip in project.clips_of(animator) {
                for (&target, actor) in &cast {
                    self.0
                        .entry((clip.clone(), target))
                        .or_default()
                        .extend(image_of(actor));
                }
            }
        }
    }

    fn sheet<'b>(&self, sheets: Sheets<'b>, path: &AssetPath, target: &str) -> Sheet<'b> {
        let images = self.0.get(&(path.clone(), target)).into_iter().flatten();
        let all: Vec<Sheet> = images.map(|image| sheets.of_image(Some(image))).collect();
        match all[..] {
            [only] => only,
            _ if all.iter().all(|sheet| matches!(sheet, Sheet::Unchanged)) => Sheet::Unchanged,
            _ => Sheet::Unknown,
        }
    }
}

fn renumber_keys<'a>(clip: &mut Animation, sheet_of: impl Fn(&str) -> Sheet<'a>, renumbering: &mut Renumbering) {
    let tracks = clip.tracks.iter_mut();
    for track in tracks.filter(|track| track.component == "Sprite" && track.field == "frame") {
        let sheet = sheet_of(&track.target);
        for key in &mut Arc::make_mut(track).keys {
            let value = &mut key.value;
            let word = value.word.as_ref().and_then(|word| word.as_f64());
            let old = word.unwrap_or(value.numbers.x.into()).round() as u32;
            match (renumbering.frame(sheet, Some(old)), &mut value.word) {
                (Some(new), Some(word)) => *word = Arc::new(new.into()),
                (Some(new), None) => value.numbers.x = new as f32,
                (None, _) => {}
            }
        }
    }
}

/// Returns the assets with frames that it cannot follow. Those that the import has `made` are right already.
pub(super) fn renumber_assets<'a>(
    merged: &mut Document,
    sheets: Sheets,
    scenes: impl Iterator<Item = &'a Scene>,
    made: &BTreeSet<&AssetPath>,
) -> Vec<String> {
    let mut users = Users::default();
    for scene in scenes {
        users.add(sheets.before, scene);
    }
    let mut lost = Vec::new();
    let mut patches = Vec::new();
    for (path, old) in merged.assets().filter(|(path, _)| !made.contains(path)) {
        let mut renumbering = Renumbering::new(sheets, users.sheet(sheets, path, ""), None);
        let mut asset = old.clone();
        match &mut asset {
            Asset::Blob(blob) if blob.kind() == AssetKind::Script => {
                let mut code = blob.text().to_string();
                renumbering.code(&mut code);
                if code != blob.text() {
                    *blob = Blob::new(AssetKind::Script, code.into_bytes());
                }
            }
            Asset::RuleGroup(group) => {
                let rules = group.rules.clone();
                if let Some(new) = renumbering.rules(&Rules { rules }) {
                    Arc::make_mut(group).rules = new.rules;
                }
            }
            Asset::Clip(clip) => {
                let sheet_of = |target: &str| users.sheet(sheets, path, target);
                renumber_keys(Arc::make_mut(clip), sheet_of, &mut renumbering);
            }
            _ => continue,
        }
        if renumbering.has_lost_some {
            lost.push(path.to_string());
        }
        if asset != *old {
            patches.push(Patch::put_asset(path, asset));
        }
    }
    for mut patch in patches {
        merged.apply(&mut patch);
    }
    lost
}
