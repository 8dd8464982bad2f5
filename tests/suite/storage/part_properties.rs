//! Seeded runs of edits to instances, their parts and their prefabs, and merges of two such runs.

use super::properties::assert_world_is_fresh;
use crate::editing::parts::{YARD, editing, yard};
use crate::support::path;
use crate::support::spatial::SpatialGestures;
use backlot_document::{AssetKind, Document, Entity, Id, Scene, Side, check};
use backlot_model::edits::dropping;
use backlot_model::edits::entities::tree;
use backlot_model::{Drop, Editor, Pointer};
use backlot_world::World;
use fastrand::Rng;
use glam::Vec2;
use serde_json::json;
use std::sync::Arc;

fn any_entity(editor: &Editor, rng: &mut Rng) -> Option<Arc<Entity>> {
    rng.choice(editor.scene()?.entities().cloned().collect::<Vec<_>>())
}

/// The names on the way up from each of some entities, with its place in the scene.
fn lineages(scene: &Scene, is_wanted: impl Fn(&Entity) -> bool) -> Vec<String> {
    let line = |entity: &Arc<Entity>| {
        let names: Vec<&str> = scene.lineage(entity.id).map(|above| above.name.as_str()).collect();
        format!("{names:?} {}", scene.matrix(Some(entity.id)).translation.as_ivec2())
    };
    let mut lines: Vec<String> = scene.entities().filter(|entity| is_wanted(entity)).map(line).collect();
    lines.sort();
    lines
}

fn reparent(editor: &mut Editor, rng: &mut Rng, moved: &Entity, case: &str) {
    // A part can go to few places, so several are tried.
    for _ in 0..6 {
        let Some(target) = any_entity(editor, rng) else { return };
        let (drop, parent) = match rng.u8(..4) {
            0 => (Drop::Before(target.id), target.parent),
            _ => (Drop::Into(Some(target.id)), Some(target.id)),
        };
        if tree::can_drop(editor, drop) {
            let count = editor.scene().unwrap().entities().len();
            editor.submit(tree::reparent(editor, drop));
            let scene = editor.scene().unwrap();
            assert_eq!(scene.entities().len(), count, "{case}");
            // That may have opened a circle, and so let an earlier move be followed again.
            assert!(
                scene.get(moved.id).unwrap().parent == parent || !check(editor.document()).is_empty(),
                "{case}"
            );
            return;
        }
    }
}

/// Performs a command that changes how entities are stored, and not what is seen of them.
fn restructure(editor: &mut Editor, command: &'static str, is_wanted: impl Fn(&Entity) -> bool, case: &str) {
    let before = lineages(editor.scene().unwrap(), &is_wanted);
    editor.perform(command);
    assert_eq!(
        lineages(editor.scene().unwrap(), &is_wanted),
        before,
        "{case}: {command}"
    );
}

fn random_edit(editor: &mut Editor, rng: &mut Rng, case: &str) {
    let scenes: Vec<_> = editor.document().paths(AssetKind::Scene).cloned().collect();
    let scene = rng.choice(scenes).unwrap();
    let Some(entity) = any_entity(editor, rng) else {
        return editor.perform("AddEmpty");
    };
    let instance = entity.part.map_or(entity.id, |part| part.instance);
    let is_root = editor.scene().unwrap().properties.root == Some(entity.id);
    let is_small = editor.scene().unwrap().entities().len() < 60;
    editor.select([entity.id]);
    match rng.u8(..24) {
        0..=7 => reparent(editor, rng, &entity, case),
        8 | 9 => editor.perform("AddEmpty"),
        10 if !is_root => editor.perform("Delete"),
        11 => editor.perform(rng.choice(["SendToBack", "Group", "Ungroup"]).unwrap()),
        12 if is_small => editor.perform(rng.choice(["Duplicate", "Copy", "Paste"]).unwrap()),
        13 if is_small => editor.attempt(|editor| dropping::drop_asset(editor, &scene, 0, Pointer::at(Vec2::ZERO))),
        14 => editor.set("Transform", "position", json!([rng.u8(..), 0])),
        15 => restructure(editor, "MakePrefab", |_| true, case),
        16 => {
            editor.select([instance]);
            restructure(editor, "Unpack", |_| true, case);
        }
        17 | 18 => {
            editor.select([if rng.bool() { instance } else { entity.id }]);
            let is_ours = |entity: &Entity| entity.part.is_some_and(|part| part.instance == instance);
            // An instance that it is under may be of the same prefab, and change with that.
            if editor.scene().unwrap().get(instance).unwrap().parent.is_none() {
                restructure(editor, "ApplyOverrides", is_ours, case);
            } else {
                editor.perform("ApplyOverrides");
            }
        }
        19 => editor.perform("RevertOverrides"),
        20 => editor.perform("Undo"),
        21 => editor.open_scene(&scene),
        _ => editor.open_scene(&path(YARD)),
    }
    assert_world_is_fresh(editor);
}

/// It reads back as it is, and each scene shows a tree that has all which the scene holds.
fn assert_sound(document: &Document, case: &str) {
    let reopened = Document::from_files(&document.to_files()).unwrap_or_else(|error| panic!("{case}: {error}"));
    assert!(reopened == *document, "{case}");
    check(document);
    for (path, stored) in document.scenes() {
        let world = World::new(document, path).unwrap();
        let shown = world.scene();
        assert_eq!(shown.descendants(None).count(), shown.entities().len(), "{case}");
        assert!(stored.entities().all(|entity| shown.get(entity.id).is_some()), "{case}");
    }
}

fn edited(document: Document, seed: u64, edits: usize) -> Editor {
    let mut editor = editing(document, seed);
    let mut rng = Rng::with_seed(seed);
    for step in 0..edits {
        random_edit(&mut editor, &mut rng, &format!("seed {seed}, step {step}"));
    }
    editor
}

#[test]
fn any_edits_of_parts_leave_sound_scenes_and_are_undone() {
    for seed in 0..150 {
        let mut editor = edited(yard(), seed, 80);
        assert_sound(editor.document(), &format!("seed {seed}"));
        for step in (0..editor.steps().0).rev() {
            editor.go_to_step(step);
            assert_world_is_fresh(&editor);
        }
        assert!(*editor.document() == yard(), "seed {seed}");
    }
}

fn ids_in_the_yard(document: &Document) -> Vec<Id> {
    let scene = document.scene(&path(YARD)).unwrap();
    scene.entities().map(|entity| entity.id).collect()
}

#[test]
fn a_merge_of_any_edits_of_parts_is_sound_and_has_all_that_either_side_added() {
    for seed in 0..150 {
        let case = format!("seed {seed}");
        let base = edited(yard(), seed, 25).document().clone();
        let [mine, theirs] = [1000, 2000].map(|side| edited(base.clone(), seed + side, 15).document().clone());
        let (merged, _) = Document::merge(&base, &mine, &theirs);
        assert_sound(&merged, &case);
        let [old, kept] = [&base, &merged].map(ids_in_the_yard);
        for id in [&mine, &theirs].into_iter().flat_map(ids_in_the_yard) {
            assert!(old.contains(&id) || kept.contains(&id), "{case}: {id} is lost");
        }
        let conflicts: Vec<_> = merged.conflicts().cloned().collect();
        for side in [Side::Mine, Side::Theirs] {
            assert_sound(&merged.resolved(&conflicts, side), &case);
        }
    }
}
