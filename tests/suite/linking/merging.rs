//! What a changed source does to the project, and what it leaves alone.

use super::studio::*;
use crate::support::making::id;
use crate::support::*;
use backlot_document::components::{Animator, Flipbook, Rules, Sprite};
use backlot_document::{
    Animation, Asset, AssetKind, AssetPath, Blob, Cell, Collision, Entity, IdSource, Key, Patch, Side, Store, Track,
};
use backlot_model::edits::assets::library;
use backlot_model::{Editor, ViewState, builtin_commands};
use glam::{Vec4, ivec2, vec2};
use serde_json::json;
use std::sync::Arc;

const MAP: &str = "scenes/cave.scene.json";
const BOAT: &str = "scenes/boat.scene.json";
const WHITE: [f32; 4] = [1.0; 4];

fn column(studio: &Studio, x: i32, y: i32) -> Option<u32> {
    let cell = studio.entity(MAP, "Ground").tiles.get(ivec2(x, y));
    (!cell.is_empty()).then(|| cell.tile().place().x)
}

fn erase(studio: &mut Studio, x: i32, y: i32) {
    studio.edit(MAP, "Ground", |layer| layer.tiles.set(ivec2(x, y), Cell::default()));
}

#[test]
fn a_map_keeps_the_designers_rules_painting_and_collision_and_gets_the_artists_changes() {
    let mut studio = Studio::new();
    studio.import(
        "art/cave.tmx",
        map(
            "1,1,1,1,1,1",
            r#"<object id="1" name="Door"/><object id="2" name="Rat"/>"#,
        ),
    );
    studio.edit(MAP, "Door", |door| door.set(Rules::default()));
    erase(&mut studio, 0, 0);
    let first_tile = tile(0, 0);
    studio.edit_asset("tilesets/tiles.tileset.json", |asset| {
        let Asset::TileSet(set) = asset else { panic!() };
        Arc::make_mut(set).tiles.entry(first_tile).or_default().collision = Collision::Solid;
    });
    let before: Vec<_> = studio.document.assets().map(|(path, _)| path.clone()).collect();

    let objects = r#"<object id="3" name="Bat"/><object id="1" name="Gate" x="24"/>"#;
    studio.update("art/cave.tmx", map("1,1,1,1,1,2", objects));
    assert_eq!(
        [column(&studio, 0, 0), column(&studio, 1, 0), column(&studio, 2, 1)],
        [None, Some(0), Some(1)]
    );
    let gate = studio.entity(MAP, "Gate");
    assert!(gate.has::<Rules>() && gate.transform().position == vec2(24.0, 0.0));
    let scene = studio.document.scene(&path(MAP)).unwrap();
    assert!(scene.find("Bat").is_some() && scene.find("Rat").is_none());
    let set = studio.document.tile_set(&path("tilesets/tiles.tileset.json")).unwrap();
    assert_eq!(set.tile(first_tile).collision, Collision::Solid);
    assert!(studio.document.assets().map(|(path, _)| path).eq(&before));
    assert_eq!(studio.document.conflicts().count(), 0);
    assert!(studio.catch_up().changed.is_empty());
}

#[test]
fn a_value_that_both_have_changed_stays_the_designers_until_the_other_is_chosen() {
    let mut studio = Studio::new();
    studio.import("art/cave.tmx", map("1,1,1,1,1,1", ""));
    erase(&mut studio, 0, 0);
    studio.update("art/cave.tmx", map("3,1,1,1,1,1", ""));
    let conflicts: Vec<_> = studio.document.conflicts().cloned().collect();
    assert_eq!((conflicts.len(), column(&studio, 0, 0)), (1, None));
    studio.document = studio.document.resolved(&conflicts, Side::Theirs);
    assert_eq!(column(&studio, 0, 0), Some(2));
}

#[test]
fn a_huge_layer_merges_too_and_its_link_stays_small() {
    let huge = |last: u32| {
        let mut rng = fastrand::Rng::with_seed(1);
        let cells: Vec<String> = (1..600 * 600)
            .map(|_| rng.u32(1..4))
            .chain([last])
            .map(|gid| gid.to_string())
            .collect();
        map(&cells.join(","), "").replace(r#"width="3" height="2""#, r#"width="600" height="600""#)
    };
    let mut studio = Studio::new();
    studio.import("art/cave.tmx", huge(1));
    assert!(studio.document.links().all(|(_, link)| link.base.len() < 60_000));
    erase(&mut studio, 5, 5);
    studio.update("art/cave.tmx", huge(3));
    assert_eq!([column(&studio, 5, 5), column(&studio, 599, 599)], [None, Some(2)]);
    assert_eq!(studio.entity(MAP, "Ground").tiles.count(), 600 * 600 - 1);
    assert_eq!(studio.document.conflicts().count(), 0);
}

#[test]
fn importing_the_same_file_again_makes_no_copies_and_brings_back_what_was_deleted() {
    let mut studio = Studio::new();
    studio.import("art/boat.gltf", boat(&["Rock", "Turn"], &[], WHITE));
    let first = studio.document.clone();
    studio.apply(vec![Patch::Asset {
        path: path("clips/boat-turn.clip.json"),
        asset: None,
    }]);
    studio.import("art/../art/boat.gltf", boat(&["Rock", "Turn"], &[], WHITE));
    assert!(studio.document == first, "{:?}", first.patches_to(&studio.document));
}

#[test]
fn a_model_gets_new_nodes_and_clips_and_keeps_its_edited_material_after_renames() {
    let mut studio = Studio::new();
    studio.import("art/boat.gltf", boat(&["Rock"], &[], WHITE));
    studio.edit_asset("materials/cloth.material.json", |asset| {
        let Asset::Material(material) = asset else { panic!() };
        Arc::make_mut(material).roughness = 0.25;
    });
    let mut editor = Editor::new(
        studio.document.clone(),
        ViewState::default(),
        IdSource::seeded(5),
        builtin_commands(),
    );
    library::rename_asset(&mut editor, &path("materials/cloth.material.json"), "Canvas");
    library::rename_asset(&mut editor, &path("models/boat.gltf"), "Ship");
    library::rename_asset(&mut editor, &path("clips/boat-rock.clip.json"), "Sway");
    studio.apply(studio.document.patches_to(editor.document()));
    let prefab = &studio.paths(AssetKind::Scene)[0];
    let mast = studio.entity(prefab, "Mast").id;

    studio.update(
        "art/boat.gltf",
        boat(&["Rock", "Turn"], &["Lookout"], [1.0, 0.0, 0.0, 1.0]),
    );
    assert_eq!(studio.entity(prefab, "Lookout").parent, Some(mast));
    let clips = ["clips/boat-turn.clip.json", "clips/sway.clip.json"];
    assert_eq!(studio.paths(AssetKind::Clip), clips);
    assert_eq!(
        studio.entity(prefab, "boat").get::<Animator>().unwrap().clips,
        [clips[1], clips[0]].map(|clip| Some(path(clip)))
    );
    assert_eq!(studio.paths(AssetKind::Model), ["models/ship.gltf"]);
    let material = studio
        .document
        .material(&path("materials/canvas.material.json"))
        .unwrap();
    assert_eq!(
        (&*material.name, material.roughness, material.color.0),
        ("Canvas", 0.25, RED)
    );
    assert_eq!(
        (studio.problems(), studio.document.conflicts().count()),
        (Vec::new(), 0)
    );
}

#[test]
fn a_clip_that_the_source_drops_goes_unless_it_is_used_and_one_that_it_renames_stays() {
    let mut studio = Studio::new();
    studio.import("art/boat.gltf", boat(&["Rock", "Turn", "Sink"], &[], WHITE));
    let turn = path("clips/boat-turn.clip.json");
    studio.place(Entity::new(id("Toy"), "Toy").with(Animator {
        clip: Some(turn.clone()),
        ..Animator::default()
    }));
    studio.update("art/boat.gltf", boat(&["Bob"], &[], WHITE));
    assert_eq!(
        studio.paths(AssetKind::Clip),
        ["clips/boat-rock.clip.json", turn.as_str()]
    );
    assert_eq!(
        studio.document.clip(&path("clips/boat-rock.clip.json")).unwrap().name,
        "Bob"
    );
    let wanted = format!("{turn}: boat.gltf no longer has it, but {LEVEL} still uses it");
    assert!(studio.problems().contains(&wanted), "{:?}", studio.problems());
}

#[test]
fn a_material_that_changes_in_one_model_of_a_kit_stays_as_it_was_in_the_others() {
    let mut studio = Studio::new();
    studio.import("art/boat.gltf", boat(&[], &[], WHITE));
    studio.import("art/raft.gltf", boat(&[], &["Lookout"], WHITE));
    assert_eq!(studio.paths(AssetKind::Material).len(), 1);
    studio.update("art/raft.gltf", boat(&[], &["Lookout"], [0.0, 0.0, 1.0, 1.0]));
    let color = |model: &str| {
        let material = &studio.document.model(&path(model)).unwrap().settings().materials["Cloth"];
        studio.document.material(material).unwrap().color.0
    };
    assert_eq!([color("models/boat.gltf"), color("models/raft.gltf")], [[255; 4], BLUE]);
}

#[test]
fn sprites_stay_on_their_frames_and_flipbooks_follow_a_renamed_tag() {
    let mut studio = Studio::new();
    studio.import("art/hero.ase", sheet(&[RED, GREEN], &[("idle", 0, 0), ("walk", 1, 1)]));
    let sprite = Sprite {
        image: Some(path("images/hero.png")),
        frame: 1,
        ..Sprite::default()
    };
    studio.place(Entity::new(id("Hero"), "Hero").with(sprite).with(Flipbook {
        clip: "walk".into(),
        ..Flipbook::default()
    }));
    studio.update(
        "art/hero.ase",
        sheet(&[RED, BLUE, GREEN], &[("idle", 0, 1), ("stroll", 2, 2)]),
    );
    let hero = studio.entity(LEVEL, "Hero");
    assert_eq!(
        (
            hero.get::<Sprite>().unwrap().frame,
            &*hero.get::<Flipbook>().unwrap().clip
        ),
        (2, "stroll")
    );

    studio.update("art/hero.ase", sheet(&[RED, BLUE, GREEN], &[("idle", 0, 1)]));
    assert!(
        studio.problems().iter().any(|problem| problem.contains("stroll")),
        "{:?}",
        studio.problems()
    );
}

#[test]
fn a_model_that_is_written_over_in_the_project_brings_its_new_clips_with_or_without_a_link() {
    for is_linked in [true, false] {
        let mut studio = Studio::new();
        studio.import("art/boat.gltf", boat(&["Rock"], &[], WHITE));
        if !is_linked {
            let link = studio.document.links().next().unwrap().0.clone();
            studio.apply(vec![Patch::Asset {
                path: link,
                asset: None,
            }]);
        }
        studio.edit(BOAT, "Mast", |mast| mast.set(Rules::default()));
        assert!(studio.catch_up().changed.is_empty());
        studio.update("game/models/boat.gltf", boat(&["Rock", "Turn"], &["Lookout"], WHITE));
        assert_eq!(studio.paths(AssetKind::Clip).len(), 2, "{is_linked}");
        assert_eq!(studio.paths(AssetKind::Scene), [BOAT]);
        let mast = studio.entity(BOAT, "Mast");
        assert!(mast.has::<Rules>() && studio.entity(BOAT, "Lookout").parent == Some(mast.id));
        assert_eq!(
            (studio.problems(), studio.document.conflicts().count()),
            (Vec::new(), 0)
        );
        assert!(studio.catch_up().changed.is_empty());
    }
}

#[test]
fn two_branches_that_import_one_source_merge_to_the_newer_link() {
    let mut studio = Studio::new();
    let mut versions = Vec::new();
    for cells in ["1,1,1,1,1,1", "2,1,1,1,1,1", "2,2,1,1,1,1"] {
        studio.import("art/cave.tmx", map(cells, ""));
        let name = studio.paths(AssetKind::Link).remove(0);
        versions.push(std::fs::read(studio.file("game").join(name)).unwrap());
    }
    for [ours, theirs] in [[1, 2], [2, 1]] {
        let merged =
            backlot_document::merge_files([0, ours, theirs].map(|side| ("link", &versions[side][..]))).unwrap();
        assert!(merged.conflicts.is_empty() && merged.text.as_bytes() == versions[2]);
    }
    assert!(Store::open(&studio.file("game")).unwrap().1 == studio.document);
}

fn sprite_of(image: &str) -> Sprite {
    Sprite {
        image: Some(path(image)),
        ..Sprite::default()
    }
}

fn rules_setting_frame(frame: u32) -> Rules {
    let field = json!({ "component": "Sprite", "field": "frame", "value": frame });
    let test = json!({ "kind": "expression", "expression": format!("this.Sprite.frame != {frame}") });
    let rule = json!({ "when": "start", "if": [test], "do": [{ "do": "set_field", "field": field }] });
    serde_json::from_value(json!({ "rules": [rule] })).unwrap()
}

#[test]
fn frame_numbers_in_rules_scripts_and_keys_follow_an_inserted_frame() {
    let mut studio = Studio::new();
    studio.import("art/hero.ase", sheet(&[RED, GREEN], &[("idle", 0, 1)]));
    let script = |code: &str| Asset::Blob(Blob::new(AssetKind::Script, code.as_bytes()));
    let track = Track {
        component: "Sprite".into(),
        field: "frame".into(),
        width: 1,
        keys: vec![Key::new(0.0, Vec4::ZERO), Key::new(1.0, Vec4::X)],
        ..Track::default()
    };
    let clip = Animation {
        tracks: vec![track.into()],
        ..Animation::default()
    };
    let blink = AssetPath::for_name("", "blink", AssetKind::Clip.endings()[0]);
    studio.apply(vec![
        Patch::put_asset(&path("plain.rhai"), script("fn on_start() { this.Sprite.frame = 1; }")),
        Patch::put_asset(
            &path("sums.rhai"),
            script("fn on_start() { this.Sprite.frame = 1 * 1; }"),
        ),
        Patch::put_asset(&blink, Asset::Clip(clip.into())),
    ]);
    let mut hero = Entity::new(id("Hero"), "Hero")
        .with(sprite_of("images/hero.png"))
        .with(rules_setting_frame(1))
        .with(Animator {
            clip: Some(blink.clone()),
            ..Animator::default()
        });
    for name in ["plain.rhai", "sums.rhai"] {
        hero.insert(studio.document.registry().decode(name, json!({})).unwrap());
    }
    studio.place(hero);
    let rock = Entity::new(id("Rock"), "Rock").with(sprite_of("images/rock.png"));
    studio.apply(vec![Patch::put(&path(LEVEL), rock.with(rules_setting_frame(1)))]);

    studio.save("art/hero.ase", sheet(&[RED, BLUE, GREEN], &[("idle", 0, 2)]));
    let warnings = studio.catch_up().warnings;

    let rule_of = |name: &str| {
        let rule = &studio.entity(LEVEL, name).field("Rules", "rules").unwrap()[0];
        json!([rule["if"][0]["expression"], rule["do"][0]["field"]["value"]])
    };
    assert_eq!(rule_of("Hero"), json!(["this.Sprite.frame != 2", 2]));
    assert_eq!(rule_of("Rock"), json!(["this.Sprite.frame != 1", 1]));
    assert_eq!(
        studio.document.asset(&path("plain.rhai")),
        Some(&script("fn on_start() { this.Sprite.frame = 2; }"))
    );
    let keys = &studio.document.clip(&blink).unwrap().tracks[0].keys;
    assert_eq!([keys[0].value.numbers.x, keys[1].value.numbers.x], [0.0, 2.0]);
    assert!(
        matches!(&warnings[..], [only] if only.contains("sums.rhai")),
        "{warnings:?}"
    );
}

#[test]
fn a_frame_that_the_designer_chose_for_an_imported_sprite_is_followed_too() {
    let mut studio = Studio::new();
    studio.options.scene_for_asset = true;
    studio.import("art/hero.ase", sheet(&[RED, GREEN], &[]));
    let scene = "scenes/hero.scene.json";
    studio.edit(scene, "hero", |hero| {
        hero.set_field("Sprite", "frame", 1.into()).unwrap()
    });
    studio.update("art/hero.ase", sheet(&[RED, BLUE, GREEN], &[]));
    assert_eq!(studio.entity(scene, "hero").get::<Sprite>().unwrap().frame, 2);
}
