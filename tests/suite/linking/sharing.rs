//! Sources that share files, and designers who share sources.

use super::studio::*;
use crate::support::*;
use backlot_document::components::Sprite;
use backlot_document::{Asset, AssetKind, Collision, Document, IdSource, Move};
use std::sync::Arc;

const SET: &str = "tilesets/cave.tileset.json";

fn tile_set_named(name: &str) -> String {
    format!(r#"<tileset name="{name}" tilewidth="16" tileheight="16"><image source="art/tiles.png"/></tileset>"#)
}

/// It names the file `cave.tsx`, and has an object that shows a tile.
fn map_showing(tile: u32) -> String {
    format!(
        r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16"><tileset firstgid="1" source="cave.tsx"/>
        <layer id="1" name="Ground" width="1" height="1"><data encoding="csv">1</data></layer>
        <objectgroup id="2"><object id="1" name="Barrel" gid="{tile}" width="16" height="16"/></objectgroup></map>"#
    )
}

#[test]
fn maps_of_one_tile_set_file_share_the_designers_collision_through_a_rename_and_new_tile_objects() {
    let mut studio = Studio::new();
    studio.save("art/cave.tsx", tile_set_named("Cave"));
    studio.import("art/one.tmx", map_showing(1));
    studio.edit_asset(SET, |asset| {
        let Asset::TileSet(set) = asset else { panic!() };
        Arc::make_mut(set).tiles.entry(tile(0, 0)).or_default().collision = Collision::Solid;
    });
    studio.import("art/two.tmx", map_showing(1));

    studio.save("art/cave.tsx", tile_set_named("Grotto"));
    studio.save("art/one.tmx", map_showing(2));
    studio.save("art/two.tmx", map_showing(3));
    assert_eq!(studio.catch_up().changed, ["one.tmx", "two.tmx"]);
    assert_eq!(studio.paths(AssetKind::TileSet), [SET]);
    let set = studio.document.tile_set(&path(SET)).unwrap();
    assert_eq!(
        (&*set.name, set.tile(tile(0, 0)).collision),
        ("Grotto", Collision::Solid)
    );
    let image = studio.document.image(&path("images/tiles.png")).unwrap();
    let shown = ["one", "two"].map(|name| {
        let barrel = studio.entity(&format!("scenes/{name}.scene.json"), "Barrel");
        image.frame(barrel.get::<Sprite>().unwrap().frame).unwrap().position.x
    });
    assert_eq!((shown, studio.document.conflicts().count()), ([16, 32], 0));
}

#[test]
fn two_designers_who_import_one_file_make_the_same_entities() {
    let studios = [(); 2].map(|()| {
        let mut studio = Studio::new();
        studio.import("art/cave.tmx", map("1,1,1,1,1,1", r#"<object id="1" name="Door"/>"#));
        studio
    });
    let (merged, notes) = Document::merge(&Document::new("Game"), &studios[0].document, &studios[1].document);
    assert_eq!(
        (notes, merged.conflicts().count(), merged.links().count()),
        (Vec::new(), 0, 1)
    );
    assert!(merged.scenes().eq(studios[0].document.scenes()));
}

#[test]
fn a_source_that_is_imported_from_its_new_place_updates_what_it_made() {
    let mut studio = Studio::new();
    let cave = map("1,1,1,1,1,1", "");
    studio.import("art/cave.tmx", &cave);
    std::fs::remove_file(studio.file("art/cave.tmx")).unwrap();
    studio.import("art/grotto.tmx", &cave);
    assert_eq!(studio.paths(AssetKind::Scene), ["scenes/cave.scene.json"]);
    studio.import("art/copy.tmx", &cave);
    assert_eq!(studio.paths(AssetKind::Scene).len(), 2);
}

#[test]
fn an_image_that_a_source_in_the_project_reads_moves_only_along_with_that() {
    let mut studio = Studio::new();
    studio.save(
        "game/src/art/tiles.png",
        std::fs::read(studio.file("art/art/tiles.png")).unwrap(),
    );
    studio.save("game/src/cave.tsx", tile_set_named("Cave"));
    studio.update("game/src/one.tmx", map_showing(1));
    let step = Move {
        from: path("src"),
        to: path("raw"),
    };
    let refusal = studio.document.moved(&[step], &mut IdSource::seeded(1)).unwrap_err();
    assert!(refusal.to_string().contains("is read by the source src/one.tmx"));

    std::fs::rename(studio.file("game/src"), studio.file("game/raw")).unwrap();
    studio.catch_up();
    studio.update("game/raw/cave.tsx", tile_set_named("Grotto"));
    assert_eq!(studio.document.tile_set(&path(SET)).unwrap().name, "Grotto");
    assert_eq!(
        (studio.paths(AssetKind::Link).len(), studio.problems()),
        (1, Vec::new())
    );
}
