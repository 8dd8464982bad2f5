//! Two people change one project, and their files are merged: as git would ask for it, and by git itself.

use crate::support::repository::git;
use crate::support::*;
use backlot_document::{
    Asset, Cell, Collision, Document, Entity, Files, Id, IdSource, Key, Patch, Settings, Side, Store, check,
    merge_files,
};
use backlot_model::edits::components::fields;
use backlot_model::edits::entities::tree;
use backlot_model::edits::project::versions;
use backlot_model::{Drop, Editor, Tool, ViewState, builtin_commands};
use fastrand::Rng;
use glam::{Vec4, ivec2};
use serde_json::json;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

const SCENE: &str = "scenes/meadow.scene.json";
const CLIP: &str = "clips/hero-run.clip.json";

/// File by file. As git does, it asks the driver only where both have changed one.
fn by_files(three: [&Document; 3]) -> Document {
    let [base, ours, theirs] = three.map(Document::to_files);
    let mut merged = Files::new();
    for name in ours.keys().chain(theirs.keys()) {
        let bytes = match [&base, &ours, &theirs].map(|side| side.get(name).cloned()) {
            [base, ours, theirs] if base == theirs || ours == theirs => ours,
            [base, ours, theirs] if base == ours => theirs,
            _ if merged.contains_key(name) => continue,
            three => {
                let three = three
                    .each_ref()
                    .map(|side| (name.as_str(), side.as_deref().unwrap_or_default()));
                Some(merge_files(three).unwrap().text.as_bytes().into())
            }
        };
        merged.extend(bytes.map(|bytes| (name.clone(), bytes)));
    }
    Document::from_files(&merged).unwrap()
}

fn edited(base: &Editor, seed: u64, edit: impl FnOnce(&mut Editor)) -> Document {
    let mut editor = Editor::new(
        base.document().clone(),
        ViewState::default(),
        IdSource::seeded(seed),
        builtin_commands(),
    );
    editor.open_scene(base.scene_path().unwrap());
    edit(&mut editor);
    editor.document().clone()
}

pub fn merged(base: &Editor, mine: impl FnOnce(&mut Editor), theirs: impl FnOnce(&mut Editor)) -> Document {
    by_files([base.document(), &edited(base, 21, mine), &edited(base, 22, theirs)])
}

fn choosing(document: &Document, side: Side) -> Document {
    let chosen = document.resolved(&document.conflicts().cloned().collect::<Vec<_>>(), side);
    assert_eq!(chosen.conflicts().count(), 0);
    Document::from_files(&chosen.to_files()).unwrap()
}

fn change(document: &mut Document, id: Id, edit: impl FnOnce(&mut Entity)) {
    let mut entity = Entity::clone(document.scene(&path(SCENE)).unwrap().get(id).unwrap());
    edit(&mut entity);
    document.apply(&mut Patch::Entity {
        scene: path(SCENE),
        id,
        entity: Some(Arc::new(entity)),
    });
}

fn paint(entity: &mut Entity, x: i32, y: i32, column: u32) {
    let cell = if column == 0 {
        Cell::default()
    } else {
        Cell::new(0, tile(column, 0), Default::default())
    };
    entity.tiles.set(ivec2(x, y), cell);
}

fn change_a_key(base: &Document, document: &mut Document, rng: &mut Rng, number: i32, owns: impl Fn(String) -> bool) {
    let mut clip = backlot_document::Animation::clone(document.clip(&path(CLIP)).unwrap());
    let track = rng.usize(..2) * 2;
    let old = rng.usize(1..3);
    let time = if rng.bool() {
        (number % 20 + 1) as f32 / 32.0
    } else {
        base.clip(&path(CLIP)).unwrap().tracks[track].keys[old].time
    };
    if owns(format!("key {track} {time}")) {
        let keys = &mut Arc::make_mut(&mut clip.tracks[track]).keys;
        keys.retain(|key| key.time != time);
        if number % 4 > 0 {
            keys.push(Key::new(time, Vec4::X * number as f32));
        }
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        document.apply(&mut Patch::put_asset(&path(CLIP), Asset::Clip(Arc::new(clip))));
    }
}

/// Random edits by one of two people. Each field, cell and key belongs to one of them, so the two runs can be made in any order.
fn run_of_edits(base: &Document, document: &mut Document, seed: u64, side: u64) {
    let mut rng = Rng::with_seed(seed * 2 + side);
    let mut ids = IdSource::seeded(1000 + seed * 2 + side);
    let owns = |thing: String| {
        let mut hasher = std::hash::DefaultHasher::new();
        (seed, thing).hash(&mut hasher);
        hasher.finish() % 2 == side
    };
    let scene = base.scene(&path(SCENE)).unwrap();
    let named = |name: &str| scene.find(name).unwrap().id;
    let (doomed, kept): (Vec<_>, Vec<_>) = scene.entities().partition(|entity| entity.name.starts_with("Coin 1"));
    for _ in 0..rng.u8(20..60) {
        let entity = rng.choice(&kept).unwrap();
        let number = rng.i32(1..200);
        let id = entity.id;
        let group = named(rng.choice(["Coins", "Crates", "Edges"]).unwrap());
        match rng.u8(..16) {
            0..=3 => {
                let (component, field, value) = rng
                    .choice([
                        ("Transform", "position", json!([number, -number])),
                        ("Transform", "rotation", json!(number % 3)),
                        ("Sprite", "frame", json!(number % 3)),
                        ("Collider", "sensor", json!(number % 2 == 0)),
                    ])
                    .unwrap();
                if entity.component(component).is_some() && owns(format!("{id} {field}")) {
                    change(document, id, |entity| {
                        entity.set_field(component, field, value).unwrap()
                    });
                }
            }
            4 if owns(format!("{id} name")) => change(document, id, |entity| entity.name = format!("Thing é {number}")),
            5 if owns(format!("{id} tint")) => {
                let tint = base.registry().get("Tint").unwrap().default.clone();
                change(document, id, |entity| {
                    if rng.bool() {
                        entity.insert(tint)
                    } else {
                        entity.remove("Tint")
                    }
                });
            }
            6 if entity.name.starts_with("Coin ") && owns(format!("{id} parent")) => {
                change(document, id, |entity| entity.parent = Some(group))
            }
            7 => {
                let mut new = Entity::clone(rng.choice(&doomed).unwrap());
                new.id = ids.fresh();
                new.parent = rng.bool().then_some(group);
                document.apply(&mut Patch::Entity {
                    scene: path(SCENE),
                    id: new.id,
                    entity: Some(Arc::new(new)),
                });
            }
            8 => {
                let id = rng.choice(&doomed).unwrap().id;
                if owns(id.to_string()) {
                    document.apply(&mut Patch::Entity {
                        scene: path(SCENE),
                        id,
                        entity: None,
                    })
                }
            }
            9..=11 => change(document, named("Ground"), |layer| {
                let left = rng.i32(-6..36);
                let y = rng.i32(10..15);
                let column = rng.u32(..6);
                for x in (left..left + 8).filter(|x| owns(format!("{x} {y}"))) {
                    paint(layer, x, y, column);
                }
            }),
            12..=13 => change_a_key(base, document, &mut rng, number, owns),
            14 if owns(format!("tile {}", number % 8)) => {
                let mut set = backlot_document::TileSet::clone(document.tile_set(&tile_set()).unwrap());
                set.tiles.entry(tile(number as u32 % 8, 1)).or_default().collision = Collision::Ladder;
                document.apply(&mut Patch::put_asset(&tile_set(), Asset::TileSet(Arc::new(set))));
            }
            15 => {
                let mut settings = Settings::clone(document.settings());
                if side == 0 {
                    settings.gravity = number as f32;
                } else {
                    settings.gravity_3d = number as f32;
                }
                document.apply(&mut Patch::Settings(Arc::new(settings)));
            }
            _ => {}
        }
    }
}

#[test]
fn a_thousand_pairs_of_independent_runs_merge_into_what_one_after_the_other_gives() {
    let mut small = sample();
    let spared: Vec<_> = small
        .assets()
        .map(|(asset_path, _)| asset_path.clone())
        .filter(|asset_path| ![SCENE, CLIP, tile_set().as_str()].contains(&asset_path.as_str()))
        .collect();
    for path in spared {
        small.apply(&mut Patch::Asset { path, asset: None });
    }
    let mut large = small.clone();
    change(&mut large, editor().id("Ground"), |layer| {
        for chunk in -20..60 {
            paint(layer, chunk * 32, 20, 1);
        }
    });
    assert!(large.to_files().keys().any(|name| name.contains(".tiles/")));
    for seed in 0..1000 {
        let base = if seed % 10 == 0 { &large } else { &small };
        let [mine, theirs, both] = [&[0][..], &[1], &[0, 1]].map(|sides| {
            let mut document = base.clone();
            for side in sides.iter() {
                run_of_edits(base, &mut document, seed, *side);
            }
            document
        });
        assert!(mine != both && theirs != both, "seed {seed} made no edits");
        assert!(by_files([base, &mine, &theirs]) == both, "seed {seed}");
        assert!(
            seed % 9 > 0 || Document::merge(base, &mine, &theirs) == (both, Vec::new()),
            "seed {seed}, in memory"
        );
    }
}

#[test]
fn any_two_runs_of_edits_merge_into_a_valid_project_whichever_side_is_chosen() {
    for seed in 0..30 {
        let [mine, theirs] = [0, 100].map(|side| {
            let mut rng = Rng::with_seed(seed + side);
            edited(&editor(), seed + side + 50, |editor| {
                for _ in 0..40 {
                    crate::storage::properties::random_edit(editor, &mut rng);
                }
            })
        });
        let merged = Document::merge(&sample(), &mine, &theirs).0;
        let files = merged.to_files();
        assert!(Document::from_files(&files).unwrap().to_files() == files, "seed {seed}");
        choosing(&choosing(&merged, Side::Mine), Side::Mine);
        choosing(
            &merged.resolved(&merged.conflicts().cloned().collect::<Vec<_>>(), Side::Theirs),
            Side::Mine,
        );
    }
}

pub fn move_goal(x: i32) -> impl Fn(&mut Editor) {
    move |editor| {
        editor.select([editor.id("Goal")]);
        fields::preview_field(editor, "Transform", "position", |_| json!([x, 100]));
        editor.commit("Move");
    }
}

pub fn paint_ground(cells: &[[i32; 2]], column: u32) -> impl Fn(&mut Editor) {
    move |editor| {
        let mut document = editor.document().clone();
        change(&mut document, editor.id("Ground"), |layer| {
            for [x, y] in cells {
                paint(layer, *x, *y, column);
            }
        });
        editor.become_like("Paint", &document);
    }
}

/// Both ways round: the merge has conflicts and is sound, and choosing a side gives what that side had.
fn conflicts_between(base: &Editor, first: impl Fn(&mut Editor), second: impl Fn(&mut Editor)) -> Vec<String> {
    let a = edited(base, 21, first);
    let b = edited(base, 22, second);
    let [_, merged] = [[&b, &a], [&a, &b]].map(|[mine, theirs]| {
        let merged = by_files([base.document(), mine, theirs]);
        assert_eq!(check(&merged), []);
        assert!(choosing(&merged, Side::Mine) == *mine && choosing(&merged, Side::Theirs) == *theirs);
        merged
    });
    merged
        .conflicts()
        .map(|conflict| conflict.place(merged.scene(&path(SCENE)).map(|scene| &**scene)))
        .collect()
}

#[test]
fn one_field_cell_or_key_changed_by_both_keeps_both_values() {
    assert_eq!(
        conflicts_between(&editor(), move_goal(1), move_goal(2)),
        ["Goal › Transform › Position"]
    );
    let mut base = editor();
    for _ in ["in the scene's file", "in a region's"] {
        assert_eq!(
            conflicts_between(&base, paint_ground(&[[3, 2]], 1), paint_ground(&[[3, 2]], 2)),
            ["Ground › Tiles › 3,2"]
        );
        paint_ground(&(0..80).map(|chunk| [chunk * 32, 40]).collect::<Vec<_>>(), 1)(&mut base);
    }
    let key = |value: f32| {
        move |editor: &mut Editor| {
            let mut clip = backlot_document::Animation::clone(editor.document().clip(&path(CLIP)).unwrap());
            Arc::make_mut(&mut clip.tracks[0]).keys[1].value.numbers.x = value;
            editor.apply("Key", vec![Patch::put_asset(&path(CLIP), Asset::Clip(Arc::new(clip)))]);
        }
    };
    assert_eq!(conflicts_between(&editor(), key(77.0), key(78.0)).len(), 1);
}

#[test]
fn deleting_against_editing_and_a_circle_of_parents_are_conflicts() {
    let delete = |editor: &mut Editor| {
        editor.select([editor.id("Goal")]);
        editor.perform("Delete");
    };
    assert_eq!(conflicts_between(&editor(), delete, move_goal(2)), ["Goal"]);
    let under = |child: &'static str, parent: &'static str| {
        move |editor: &mut Editor| {
            editor.select([editor.id(child)]);
            editor.submit(tree::reparent(editor, Drop::Into(Some(editor.id(parent)))));
        }
    };
    let parent_of = |document: &Document, name| document.scene(&path(SCENE)).unwrap().find(name).unwrap().parent;
    let circle = merged(&editor(), under("Coins", "Crates"), under("Crates", "Coins"));
    assert_eq!(circle.conflicts().count(), 1);
    for (side, child, parent) in [(Side::Mine, "Coins", "Crates"), (Side::Theirs, "Crates", "Coins")] {
        let chosen = choosing(&circle, side);
        assert_eq!(
            (parent_of(&chosen, child), parent_of(&chosen, parent)),
            (Some(editor().id(parent)), None)
        );
    }
    let orphan = merged(&editor(), delete, under("Coin 3", "Goal"));
    assert_eq!(
        (orphan.conflicts().count(), parent_of(&orphan, "Coin 3")),
        (1, Some(editor().id("Goal")))
    );
}

#[test]
fn a_layer_that_one_side_has_grown_into_regions_takes_the_others_cells() {
    let far: Vec<_> = (0..80).map(|chunk| [chunk * 32, 40]).collect();
    let near = [[3, 2], [-40, 2]];
    let both = edited(&editor(), 1, |editor| {
        paint_ground(&far, 1)(editor);
        paint_ground(&near, 2)(editor);
    });
    assert!(merged(&editor(), paint_ground(&far, 1), paint_ground(&near, 2)) == both);
    assert!(merged(&editor(), paint_ground(&near, 2), paint_ground(&far, 1)) == both);
}

pub fn change_on_disk(root: &Path, edit: impl FnOnce(&mut Editor)) {
    let (mut store, document) = Store::open(root).unwrap();
    let mut editor = Editor::new(document, ViewState::default(), IdSource::random(), builtin_commands());
    edit(&mut editor);
    store.save(editor.document()).unwrap();
}

#[test]
fn git_merges_through_the_driver_and_stops_at_a_true_conflict() {
    let folder = tempfile::tempdir().unwrap();
    let root = &folder.path().join("équipe");
    let driver = folder.path().join("it's 100% $HOME");
    Store::create(root, &sample()).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(program("backlot"), &driver).unwrap();
    let driver = if cfg!(unix) { driver } else { program("backlot") };
    assert!(
        backlot_model::use_merge_driver(root, &driver)
            .unwrap_err()
            .cause()
            .to_string()
            .contains("git init")
    );
    assert!(
        git(root, "init -b mine") && git(root, "add .") && git(root, "commit -m base") && git(root, "branch theirs")
    );
    backlot_model::use_merge_driver(root, &driver).unwrap();
    let commit = |branch: &str, edit: &dyn Fn(&mut Editor)| {
        assert!(git(root, &format!("switch {branch}")));
        change_on_disk(root, edit);
        assert!(git(root, "add .") && git(root, "commit -m edit"));
    };
    for (branch, x, action) in [("theirs", 3, "AddPickup"), ("mine", 4, "AddWall")] {
        commit(branch, &|editor| {
            paint_ground(&[[x, 2]], x as u32)(editor);
            editor.set_tool(Tool::SELECT);
            editor.perform(action);
        });
    }
    assert!(git(root, "merge theirs --no-edit"));
    change_on_disk(root, |editor| {
        assert_eq!(
            [3, 4].map(|x| editor.entity("Ground").tiles.get(ivec2(x, 2)).tile()),
            [tile(3, 0), tile(4, 0)]
        );
        assert!(
            ["Pickup", "Wall"]
                .iter()
                .all(|name| editor.scene().unwrap().find(name).is_some())
        );
    });

    commit("theirs", &move_goal(1));
    commit("mine", &move_goal(2));
    assert!(!git(root, "merge theirs --no-edit"));
    let checked = backlot(root, &["check", "."]).json;
    assert!(
        checked["problems"] == json!([]) && checked["conflicts"].to_string().contains("Goal › Transform › Position"),
        "{checked}"
    );
    change_on_disk(root, |editor| {
        let conflicts = editor.document().conflicts().cloned().collect::<Vec<_>>();
        editor.attempt(|editor| versions::resolve(editor, &conflicts, Side::Theirs));
        assert_eq!(editor.position("Goal").x, 1.0);
    });
    assert!(
        git(root, "add .")
            && git(root, "commit --no-edit")
            && backlot(root, &["check", "."]).json["conflicts"] == json!([])
    );
}

#[test]
fn a_damaged_side_is_refused_and_ours_stays_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let scene = sample().to_files()[SCENE].clone();
    for (name, bytes) in [("base", &scene[..]), ("ours", &scene), ("theirs", &scene[..500])] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let ran = backlot(folder.path(), &["merge", "base", "ours", "theirs"]);
    assert!(
        ran.status == 1 && ran.errors.contains("theirs, line") && ran.errors.contains("cut off"),
        "{}",
        ran.errors
    );
    assert!(files_in(folder.path())["ours"] == scene);
}
