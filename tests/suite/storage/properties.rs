//! Seeded runs of random edits, and what must hold after any of them.

use crate::support::*;
use backlot_document::{AssetKind, CustomField, CustomKind, Document, FieldKind, Grid, Id, IdSource, Overlap, Store};
use backlot_model::edits::animation::{keys, playback, retarget};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::adding;
use backlot_model::edits::dropping;
use backlot_model::edits::entities::tree;
use backlot_model::edits::project::custom;
use backlot_model::overlays::gameplay;
use backlot_model::play::{keeping, playtest};
use backlot_model::tools::spatial::kit;
use backlot_model::viewport::{framing, onion_skin};
use backlot_model::{Drop, Editor, Pointer, Stamp, builtin_commands, overlays};
use backlot_world::World;
use fastrand::Rng;
use glam::{IVec2, Vec2, uvec2, vec2};
use serde_json::json;

fn any_command(editor: &Editor, rng: &mut Rng, is_wanted: impl Fn(&backlot_model::Command) -> bool) -> &'static str {
    let mut commands = editor.commands().all();
    commands.retain(|command| is_wanted(command));
    rng.choice(commands).unwrap().id
}

fn any_entity(editor: &Editor, rng: &mut Rng) -> Option<Id> {
    let scene = editor.scene()?;
    let top = rng.bool();
    rng.choice(
        scene
            .entities()
            .filter(|entity| !top || entity.parent.is_none())
            .map(|entity| entity.id)
            .collect::<Vec<_>>(),
    )
}

fn random_field(editor: &mut Editor, rng: &mut Rng) {
    let descriptor = rng.choice(editor.document().registry().descriptors()).unwrap().clone();
    editor.submit(fields::add_component(editor, &descriptor.name));
    let Some(field) = rng.choice(&descriptor.form.fields) else {
        return;
    };
    let number = |rng: &mut Rng, whole: bool| {
        if whole {
            json!(rng.u32(..40))
        } else {
            json!(rng.f32() * 60.0 - 10.0)
        }
    };
    let value = match &field.kind {
        FieldKind::List(item) => json!([item.blank(), item.blank()]),
        FieldKind::Point => json!([3, -4.5]),
        FieldKind::Place => json!([3, -4.5, 1]),
        FieldKind::Flag => json!(rng.bool()),
        FieldKind::Number { whole, .. } => number(rng, *whole),
        FieldKind::Vector { size, whole, .. } => (0..*size).map(|_| number(rng, *whole)).collect(),
        FieldKind::Choice(words) => json!(rng.choice(words)),
        FieldKind::Entity => json!(any_entity(editor, rng)),
        FieldKind::Color => json!(format!("#{:08x}", rng.u32(..))),
        _ => json!(format!("a \"{}\"\n\\", rng.char(..))),
    };
    fields::preview_field(editor, &descriptor.name, &field.name, |_| value.clone());
    editor.commit("Field");
}

fn point(rng: &mut Rng) -> Vec2 {
    vec2(rng.f32() * 400.0 - 40.0, rng.f32() * 280.0 - 40.0)
}

fn move_keys(editor: &mut Editor, rng: &mut Rng) {
    playback::scrub(editor, rng.f32());
    editor.timeline_mut().focused = rng.bool();
    keys::select_keys(editor, 0..rng.usize(..4), [0.0, rng.f32()]);
    keys::preview_key_times(editor, [0.0, 1.0], [rng.f32(), rng.f32() * 2.0]);
    if rng.bool() {
        editor.cancel()
    } else {
        editor.commit("Keys")
    }
}

fn prefab_command(editor: &mut Editor, rng: &mut Rng) {
    editor.select(any_entity(editor, rng));
    editor.perform(
        rng.choice([
            "MakePrefab",
            "MakePrefab",
            "Unpack",
            "ApplyOverrides",
            "RevertOverrides",
        ])
        .unwrap(),
    );
}

fn take_a_stamp(editor: &mut Editor, rng: &mut Rng) {
    let layer = editor
        .scene()
        .and_then(|scene| scene.find("Ground").map(|layer| layer.id));
    if let Some(id) = layer.or(any_entity(editor, rng)) {
        editor.choose(id);
    }
    editor.take_stamp(Stamp::of(
        &tile_set(),
        [(IVec2::ZERO, tile(rng.u32(..8), 0)), (IVec2::ONE, tile(1, 1))],
    ));
}

fn drag_with_any_tool(editor: &mut Editor, rng: &mut Rng) {
    editor.perform(any_command(editor, rng, |command| command.tool().is_some()));
    let grip = editor
        .selected()
        .next()
        .map(|entity| entity.transform().position + Vec2::X * 56.0 / framing::eye(editor).zoom);
    let at = grip.filter(|_| rng.bool()).unwrap_or(point(rng));
    editor.press(
        Pointer {
            at,
            shift: rng.u8(..4) == 0,
            ctrl: rng.u8(..4) == 0,
        },
        rng.u8(..8) == 0,
    );
    for _ in 0..3 {
        editor.hover(Some(Pointer::at(point(rng))));
    }
    overlays::overlay(editor);
    if rng.u8(..5) == 0 {
        editor.cancel();
    }
    editor.release();
}

fn define_a_component(editor: &mut Editor, rng: &mut Rng) {
    let index = custom::define_component(editor);
    editor.submit(custom::add_field(editor, index));
    let field = CustomField {
        list: rng.bool(),
        ..CustomField::new("f", rng.choice(CustomKind::ALL).unwrap())
    };
    custom::change_field(editor, rng.usize(..=index), 0, Some(field));
    custom::rename_component(editor, rng.usize(..=index), "Sprite");
}

pub fn random_edit(editor: &mut Editor, rng: &mut Rng) {
    let asset = rng.choice(
        editor
            .document()
            .assets()
            .map(|(path, _)| path.clone())
            .collect::<Vec<_>>(),
    );
    match (rng.u8(..32), asset) {
        (28..=29, _) => move_keys(editor, rng),
        (30, _) => {
            editor.perform(any_command(editor, rng, |command| {
                command.section.menu.starts_with("Animate")
            }));
        }
        (31, _) => {
            if let Some(motion) = retarget::available_motions(editor).into_iter().next() {
                retarget::retarget(editor, &retarget::retargeting(editor, motion));
            }
        }
        (24..=25, Some(path)) => {
            kit::take_piece(editor, &path);
            editor.attempt(|editor| dropping::drop_asset(editor, &path, 0, Pointer::at(point(rng) + 100.0)));
        }
        (26..=27, _) => prefab_command(editor, rng),
        (0..=2, _) => editor.select([any_entity(editor, rng), any_entity(editor, rng)].into_iter().flatten()),
        (3..=4, _) => take_a_stamp(editor, rng),
        (5..=9, _) => drag_with_any_tool(editor, rng),
        (10..=11, _) => random_field(editor, rng),
        (12, _) => {
            let target = any_entity(editor, rng);
            editor.submit(tree::reparent(
                editor,
                rng.choice([target.map(Drop::Before), target.map(Drop::After)])
                    .flatten()
                    .unwrap_or(Drop::Into(target)),
            ));
            editor.submit(tree::reparent(editor, Drop::Into(any_entity(editor, rng))));
        }
        (13, Some(path)) => match rng.u8(..4) {
            0 => drop(library::rename_asset(editor, &path, &format!("é {}", rng.u8(..3)))),
            1 => editor.submit(library::slice(
                editor,
                &path,
                Some(Grid {
                    size: uvec2(8, 8),
                    margin: 1,
                    spacing: 2,
                }),
            )),
            2 if editor.document().image(&path).is_some() => {
                editor.submit(adding::place_sprite(editor, &path, 0, Pointer::at(point(rng))))
            }
            _ => editor.submit(library::delete_asset(editor, &path)),
        },
        (15, _) => define_a_component(editor, rng),
        (14, _) => {
            let scene = rng.choice(editor.document().paths(AssetKind::Scene).cloned().collect::<Vec<_>>());
            if let Some(scene) = scene {
                editor.open_scene(&scene);
            }
        }
        _ => {
            editor.perform(any_command(editor, rng, |command| editor.can(command.id)));
            editor.perform("Stop");
        }
    }
    // A long stroke with a prefab can place thousands, and the whole scene is compared after every later edit.
    if editor
        .world()
        .is_some_and(|world| world.scene().entities().count() > 1500)
    {
        editor.perform("Undo");
    }
    overlays::overlay(editor);
    onion_skin::onion_skin(editor);
    assert_world_is_fresh(editor);
}

pub(super) fn assert_world_is_fresh(editor: &Editor) {
    let Some(mut world) = editor.world().cloned() else {
        return;
    };
    world.unpose();
    let fresh = World::new(editor.document(), world.path()).unwrap();
    assert!(
        world.scene() == fresh.scene(),
        "the world has fallen behind the document"
    );
    assert_eq!(
        summary(&world),
        summary(&fresh),
        "the objects have fallen behind the world"
    );
}

/// Each object that a search finds, with its place and triangles, and each mark.
fn summary(world: &World) -> Vec<String> {
    let space = world.space();
    let mut lines = Vec::new();
    space.visit(
        |_| Overlap::Partly,
        |bounds, slot, brief| {
            let triangles = space.looks()[brief.look as usize].geometry.triangles();
            lines.push(format!(
                "{} {:.1} {triangles}",
                space.object(slot).unwrap().id,
                bounds.max + 0.0123
            ));
        },
    );
    lines.extend(space.marks().map(|(id, _)| id.to_string()));
    lines.sort();
    lines
}

/// The platformer for an even seed, and a 3D scene for an odd one.
fn start(seed: u64) -> Editor {
    match seed % 2 {
        0 => editor(),
        _ => Editor::new(
            crate::support::spatial::room().document().clone(),
            Default::default(),
            IdSource::seeded(seed),
            builtin_commands(),
        ),
    }
}

fn edited(seed: u64, edits: usize) -> Editor {
    let mut editor = start(seed);
    let mut rng = Rng::with_seed(seed);
    for _ in 0..edits {
        random_edit(&mut editor, &mut rng);
    }
    editor
}

#[test]
fn any_edits_all_undone_save_the_original_bytes() {
    for seed in 0..40 {
        let original = start(seed).document().to_files();
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::create(folder.path(), start(seed).document()).unwrap();
        let mut editor = edited(seed, 120);
        let steps = editor.steps().0;
        let changed = editor.document().to_files();
        assert!(steps > 5, "seed {seed} made only {steps} edits");
        store.save(editor.document()).unwrap();
        assert!(files_in(folder.path()) == changed, "seed {seed}");

        for _ in 0..steps {
            editor.perform("Undo");
        }
        store.save(editor.document()).unwrap();
        assert!(files_in(folder.path()) == original, "seed {seed}");
        editor.go_to_step(steps);
        assert!(editor.document().to_files() == changed, "seed {seed}: redo");
    }
}

#[test]
fn load_then_save_changes_nothing() {
    for seed in 100..140 {
        let editor = edited(seed, 120);
        let files = editor.document().to_files();
        let loaded = Document::from_files(&files).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        if let Some((path, _)) = loaded
            .assets()
            .find(|(path, asset)| editor.document().asset(path) != Some(asset))
        {
            panic!(
                "seed {seed}: {path} reads back as something else:\n{}",
                String::from_utf8_lossy(&files[path.as_str()])
            );
        }
        assert!(
            loaded.to_files() == files && loaded == *editor.document(),
            "seed {seed}"
        );
    }
}

#[test]
fn whatever_is_done_in_a_game_changes_nothing_until_it_is_kept_as_one_step() {
    for seed in 200..225 {
        let mut editor = edited(seed, 60);
        let mut rng = Rng::with_seed(seed);
        if editor.timeline().is_posing() {
            editor.perform("PoseMode");
        }
        let before = (editor.document().clone(), editor.scene().cloned(), editor.steps());
        editor.perform("PlayScene");
        for _ in 0..60 {
            // Hundreds of bodies that were duplicated into each other take minutes to step.
            if editor.scene().is_some_and(|scene| scene.entities().nth(400).is_some()) {
                break;
            }
            let Some(play) = editor.playing_mut() else { break };
            play.runner.controls.set(
                rng.choice(["ArrowLeft", "ArrowRight", "Space", "KeyV", "KeyF"])
                    .unwrap(),
                rng.bool(),
            );
            play.runner.look_ahead(5);
            let end = *play.runner.reach().end();
            playtest::advance(&mut editor, 0.1);
            gameplay::game_overlay(&editor, &playtest::game_frame(&editor, uvec2(320, 180)).unwrap());
            match rng.u8(..7) {
                0 => playtest::seek(&mut editor, rng.u64(..=end)),
                1 => editor.select(any_entity(&editor, &mut rng)),
                2 => random_field(&mut editor, &mut rng),
                3 => editor.drag(cell(4, 11), cell(rng.i32(0..20), 9)),
                4 => editor.perform(
                    rng.choice(["Pause", "Undo", "Redo", "Step", "Delete", "Duplicate"])
                        .unwrap(),
                ),
                _ => {
                    let spared = [
                        "Stop",
                        "PlayGame",
                        "PlayScene",
                        "PlayFromCursor",
                        "MakeStartScene",
                        "SaveStamp",
                    ];
                    editor.perform(any_command(&editor, &mut rng, |command| {
                        editor.can(command.id) && !spared.contains(&command.id)
                    }));
                }
            }
            overlays::overlay(&editor);
        }
        editor.perform("Stop");
        assert!(
            (editor.document().clone(), editor.scene().cloned(), editor.steps()) == before,
            "seed {seed}"
        );

        keeping::keep_tweaks(&mut editor);
        let files = editor.document().to_files();
        assert!(
            Document::from_files(&files).is_ok_and(|loaded| loaded == *editor.document()),
            "seed {seed}"
        );
        editor.go_to_step(before.2.0);
        assert!(
            *editor.document() == before.0 && editor.steps().1 <= before.2.1 + 1,
            "seed {seed}"
        );
    }
}

#[test]
fn a_damaged_project_file_gives_an_error_that_names_it_and_never_a_panic() {
    let files = sample().to_files();
    let mut rng = Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..400 {
        let name = rng
            .choice(files.keys().filter(|name| name.ends_with(".json")).collect::<Vec<_>>())
            .unwrap();
        let mut damaged = files.clone();
        damaged.insert(name.clone(), damage(&files[name], &mut rng).into());
        match Document::from_files(&damaged) {
            Ok(document) => drop(backlot_document::check(&document)),
            Err(error) => {
                assert_eq!(error.file, *name);
                refused += 1;
            }
        }
    }
    assert!(refused > 200);
}

/// Cuts the bytes short, or changes a few of them.
pub fn damage(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let at = rng.usize(..bytes.len());
    match rng.u8(..4) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.u8(..),
        2 => drop(bytes.splice(at..at, *b"99999999")),
        _ => bytes[at] = rng.choice(*b"0123456789-.*: ").unwrap(),
    }
    bytes
}
