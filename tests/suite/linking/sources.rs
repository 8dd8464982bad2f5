//! Which files come in by themselves, and which never do.

use super::studio::*;
use crate::support::making::id;
use crate::support::*;
use backlot_document::components::Sprite;
use backlot_document::{Asset, AssetKind, Entity, Store};
use backlot_import::{SourceState, Sources};
use serde_json::json;
use std::sync::Arc;

fn frames(studio: &Studio) -> u32 {
    studio.document.image(&path("images/hero.png")).unwrap().frame_count()
}

fn only_state(studio: &mut Studio) -> SourceState {
    let update = studio.catch_up();
    assert_eq!((update.changed, update.failures), (Vec::new(), Vec::new()));
    *update.states.values().next().unwrap()
}

/// As on another machine, which knows nothing of this user's choices.
fn become_teammate(studio: &mut Studio) {
    studio.sources = Sources::open(Some(&studio.file("game")), Some(&studio.file("teammate")));
}

#[test]
fn a_source_that_is_absent_is_no_fault_and_an_older_one_never_replaces_a_newer_import() {
    let mut studio = Studio::new();
    let old = sheet(&[RED, GREEN], &[]);
    studio.import("game/art/hero.ase", &old);
    studio.update("game/art/hero.ase", sheet(&[RED, GREEN, BLUE], &[]));
    become_teammate(&mut studio);
    std::fs::remove_file(studio.file("game/art/hero.ase")).unwrap();
    assert_eq!(
        (only_state(&mut studio), studio.problems()),
        (SourceState::Absent, Vec::new())
    );

    // The first has the date of a fresh clone, and the second was never imported.
    for (content, minutes) in [(old, 60), (sheet(&[BLUE], &[]), -60)] {
        save_as_of(&studio.file("game/art/hero.ase"), content, minutes);
        assert_eq!((only_state(&mut studio), frames(&studio)), (SourceState::Older, 3));
    }
    studio.update("game/art/hero.ase", sheet(&[RED; 4], &[]));
    assert_eq!(frames(&studio), 4);
}

#[test]
fn an_artist_can_go_back_to_an_earlier_version() {
    let mut studio = Studio::new();
    studio.import("art/hero.ase", sheet(&[RED, GREEN], &[]));
    studio.update("art/hero.ase", sheet(&[RED, GREEN, BLUE], &[]));
    studio.update("art/hero.ase", sheet(&[RED, GREEN], &[]));
    assert_eq!(frames(&studio), 2);
}

#[test]
fn a_strangers_link_reads_and_opens_nothing_outside_until_this_user_chooses_it() {
    let mut studio = Studio::new();
    studio.import("art/hero.ase", sheet(&[RED, GREEN], &[]));
    assert_eq!(studio.document.links().next().unwrap().1.source, "../art/hero.ase");
    become_teammate(&mut studio);
    studio.save("art/hero.ase", sheet(&[RED, GREEN, BLUE], &[]));
    let hero = path("images/hero.png");
    assert_eq!((only_state(&mut studio), frames(&studio)), (SourceState::NotChosen, 2));
    assert!(
        studio
            .sources
            .reimport(&studio.document, &hero)
            .unwrap_err()
            .to_string()
            .contains("outside the project")
    );
    assert!(
        studio
            .sources
            .file_of(&studio.document, &hero)
            .unwrap()
            .ends_with("game/images/hero.png")
    );

    studio.relink("images/hero.png", "art/hero.ase").unwrap();
    assert_eq!(frames(&studio), 3);
    assert!(
        studio
            .sources
            .file_of(&studio.document, &hero)
            .unwrap()
            .ends_with("art/hero.ase")
    );

    // Nor is a program opened that a link names.
    studio.save("game/start.sh", "echo");
    let link = studio.paths(AssetKind::Link).remove(0);
    studio.edit_asset(&link, |asset| {
        let Asset::Link(link) = asset else { panic!() };
        Arc::make_mut(link).source = "start.sh".into();
    });
    assert!(
        studio
            .sources
            .file_of(&studio.document, &hero)
            .unwrap()
            .ends_with("hero.png")
    );
}

#[test]
fn a_map_that_arrives_in_the_project_is_not_given_a_picture_from_outside() {
    let mut studio = Studio::new();
    let mut references = vec![
        "../art/art/tiles.png".to_owned(),
        studio.file("art/art/tiles.png").display().to_string(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(studio.file("art/art"), studio.file("game/.way")).unwrap();
        references.push(".way/tiles.png".into());
    }
    for (index, reference) in references.iter().enumerate() {
        studio.save(
            &format!("game/map{index}.tmx"),
            map("1,1,1,1,1,1", "").replace("art/tiles.png", reference),
        );
        let update = studio.catch_up();
        assert!(
            update.warnings[0].contains("outside the project"),
            "{reference}: {:?}",
            update.warnings
        );
        assert_eq!(studio.paths(AssetKind::Image), [""; 0]);
    }
}

#[test]
fn a_file_that_is_saved_into_the_folder_is_imported_once_and_followed_when_it_moves() {
    let mut studio = Studio::new();
    studio.update("game/hero.ase", sheet(&[RED, GREEN], &[]));
    studio.update("game/props/boat.gltf", boat(&["Rock"], &[], [1.0; 4]));
    assert_eq!(studio.paths(AssetKind::Model), ["props/boat.gltf"]);
    assert_eq!(
        [AssetKind::Clip, AssetKind::Material].map(|kind| studio.paths(kind).len()),
        [1, 1]
    );
    assert!(
        !studio
            .document
            .model(&path("props/boat.gltf"))
            .unwrap()
            .settings()
            .materials
            .is_empty()
    );
    assert!(studio.catch_up().changed.is_empty());

    std::fs::rename(studio.file("game/hero.ase"), studio.file("game/props/knight.ase")).unwrap();
    assert_eq!(studio.catch_up().changed, ["hero.ase, which is now props/knight.ase"]);
    studio.update("game/props/knight.ase", sheet(&[RED, GREEN, BLUE], &[]));
    assert_eq!((studio.paths(AssetKind::Image).len(), frames(&studio)), (1, 3));

    // What lies there when a copy is first opened may have been imported long ago.
    studio.save("game/old.ase", sheet(&[BLUE], &[]));
    become_teammate(&mut studio);
    assert!(studio.catch_up().changed.is_empty());
}

#[test]
fn an_image_that_another_program_moves_keeps_its_uses_its_frames_and_its_source() {
    let mut studio = Studio::new();
    studio.import("art/hero.ase", sheet(&[RED, GREEN], &[]));
    studio.place(Entity::new(id("Hero"), "Hero").with(Sprite {
        image: Some(path("images/hero.png")),
        ..Sprite::default()
    }));
    studio.catch_up();
    std::fs::rename(studio.file("game/images/hero.png"), studio.file("game/knight.png")).unwrap();
    assert_eq!(studio.catch_up().changed, ["images/hero.png, which is now knight.png"]);
    assert_eq!(
        studio.entity(LEVEL, "Hero").get::<Sprite>().unwrap().image,
        Some(path("knight.png"))
    );
    assert_eq!(studio.document.image(&path("knight.png")).unwrap().frame_count(), 2);
    studio.update("art/hero.ase", sheet(&[RED, GREEN, BLUE], &[]));
    assert_eq!(
        (studio.paths(AssetKind::Image), studio.problems()),
        (vec!["knight.png".into()], Vec::new())
    );
}

#[test]
fn relinking_takes_a_file_of_another_name_or_format_and_refuses_one_of_another_kind() {
    let mut studio = Studio::new();
    studio.import("art/boat.gltf", boat(&["Rock"], &[], [1.0; 4]));
    studio.save("art/boat v2.gltf", boat(&["Rock", "Turn"], &[], [1.0; 4]));
    studio.relink("models/boat.gltf", "art/boat v2.gltf").unwrap();
    let counts =
        [AssetKind::Model, AssetKind::Scene, AssetKind::Clip, AssetKind::Link].map(|kind| studio.paths(kind).len());
    assert_eq!(counts, [1, 1, 2, 1]);

    std::fs::copy(studio.file("art/art/tiles.png"), studio.file("game/plain.png")).unwrap();
    studio.catch_up();
    let error = studio.relink("plain.png", "art/boat.gltf").unwrap_err();
    assert!(error.to_string().contains("it holds no image"), "{error}");
    studio.save("art/hero.ase", sheet(&[RED, GREEN], &[]));
    studio.relink("plain.png", "art/hero.ase").unwrap();
    assert_eq!(studio.document.image(&path("plain.png")).unwrap().frame_count(), 2);
}

#[test]
fn a_source_that_is_damaged_changes_nothing_and_is_told_of_once() {
    let mut studio = Studio::new();
    studio.import("art/hero.ase", sheet(&[RED, GREEN], &[]));
    studio.save("art/hero.ase", &sheet(&[RED, GREEN, BLUE], &[])[..200]);
    assert!(studio.catch_up().failures[0].file.ends_with("hero.ase"));
    assert_eq!((only_state(&mut studio), frames(&studio)), (SourceState::Changed, 2));
}

#[test]
fn the_command_line_imports_several_files_and_reimports_with_their_options_and_no_export_has_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    save_as_of(&here.join("art/boat.gltf"), boat(&["Rock"], &[], [1.0; 4]), 0);
    save_as_of(&here.join("more/hero.ase"), sheet(&[RED, GREEN], &[]), 0);
    assert_eq!(
        backlot(
            here,
            &["import", "art/boat.gltf", "more", "--into", "game", "--scale", "2"]
        )
        .status,
        0
    );
    assert_eq!(
        backlot(here, &["reimport", "game"]).json,
        json!({ "changed": [], "warnings": [] })
    );

    save_as_of(&here.join("art/boat.gltf"), boat(&["Rock", "Turn"], &[], [1.0; 4]), 1);
    assert_eq!(
        backlot(here, &["reimport", "game"]).json["changed"],
        json!(["boat.gltf"])
    );
    assert_eq!(
        backlot(here, &["import", "art/boat.gltf", "--into", "game"]).json["scenes"],
        json!(["boat"])
    );
    let document = Store::open(&here.join("game")).unwrap().1;
    assert_eq!(document.model(&path("models/boat.gltf")).unwrap().settings().scale, 2.0);
    assert_eq!(document.paths(AssetKind::Clip).count(), 2);
    assert_eq!(
        (document.links().count(), unpacked(&packed(&document)).links().count()),
        (2, 0)
    );

    save_as_of(&here.join("more/hero.ase"), "no sprite", 2);
    let failed = backlot(here, &["reimport", "game"]);
    assert!(
        failed.status == 1 && failed.errors.contains("hero.ase"),
        "{}",
        failed.errors
    );
}
