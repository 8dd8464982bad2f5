//! Keeps sprites on their pictures when a sheet comes back with frames added or moved, or with tags renamed.

mod logic;
mod shared;
mod sheet;

use backlot_document::components::{Rules, Sprite};
use backlot_document::{AssetPath, Document, Entity, FieldKind, Scene};
use logic::{Renumbering, Sheets, image_of};
use sheet::SheetChange;
use std::collections::{BTreeMap, BTreeSet};

/// `made` are the assets of the import that has taken the project from `before` to `merged`. Returns a warning for each
/// place with a frame that cannot be followed.
pub(super) fn follow_frames(
    merged: &mut Document,
    before: &Document,
    imported: &Document,
    made: &BTreeSet<&AssetPath>,
) -> Vec<String> {
    let mut changes = BTreeMap::new();
    for &path in made {
        if let Some(old) = before.image(path)
            && let Some(new) = merged.image(path)
            && old != new
            && !(old.settings().clips.is_empty() && new.settings().clips.is_empty())
        {
            changes.insert(path.clone(), SheetChange::between(old, new));
        }
    }
    changes.retain(|_, change| !change.frames.is_empty() || !change.clips.is_empty());
    if changes.is_empty() {
        return Vec::new();
    }
    let registry = merged.registry().clone();
    // A prefab's parts come after the prefab itself, so they are measured against what they were at the start.
    let prefabs = backlot_document::Prefabs::default();
    let old_scenes: BTreeMap<_, _> = before
        .scenes()
        .map(|(path, scene)| (path.clone(), prefabs.expand_scene(before, scene)))
        .collect();
    let lost = renumber_logic(
        merged,
        Sheets {
            changes: &changes,
            before,
        },
        &old_scenes,
        made,
    );
    merged.rewrite_expanded(|scene, _, entity| {
        let change = changes.get(entity.get::<Sprite>()?.image.as_ref()?)?;
        let mut changed = entity.clone();
        changed.redirect(
            &registry,
            |kind| *kind == FieldKind::Clip,
            |name| Some(change.clips.get(name)?.as_str().into()),
        );
        if let Some(old) = old_scenes.get(scene).and_then(|old| old.get(entity.id)) {
            let source = if made.contains(scene) {
                imported.scene(scene)?.get(entity.id)
            } else {
                None
            };
            change.renumber(old, &mut changed);
            // A frame that the source itself chooses is right already.
            let frame_of = |entity: &Entity| entity.get::<Sprite>().map(|sprite| sprite.frame);
            if source.is_some_and(|source| frame_of(source) == frame_of(entity)) {
                changed.set(entity.get::<Sprite>()?.clone());
            }
        }
        (changed != *entity).then_some(changed)
    });
    let moved = changes.iter().filter(|(_, change)| !change.frames.is_empty());
    let moved = Vec::from_iter(moved.map(|(path, _)| path.as_str())).join(" and ");
    let warning = |place| format!("frames of {moved} have new numbers; check the frames that {place} sets or tests");
    lost.into_iter().map(warning).collect()
}

/// Renumbers the frames in rules, scripts and keys, and returns the places where it could not.
fn renumber_logic(
    merged: &mut Document,
    sheets: Sheets,
    old_scenes: &BTreeMap<AssetPath, Scene>,
    made: &BTreeSet<&AssetPath>,
) -> Vec<String> {
    if sheets.changes.values().all(|change| change.frames.is_empty()) {
        return Vec::new();
    }
    let mut lost = shared::renumber_assets(merged, sheets, old_scenes.values(), made);
    merged.rewrite_expanded(|path, _, entity| {
        let scene = old_scenes.get(path)?;
        let old = scene.get(entity.id)?;
        let mut renumbering = Renumbering::new(sheets, sheets.of_image(image_of(old)), Some(scene));
        let rules = renumbering.rules(old.get::<Rules>()?)?;
        // A prefab is named once, and not for each of its instances.
        if renumbering.has_lost_some && old.part.is_none() && old.prefab.is_none() {
            lost.push(format!("{} in {path}", old.name));
        }
        (*entity.get::<Rules>()? != rules).then(|| entity.clone().with(rules))
    });
    lost
}
