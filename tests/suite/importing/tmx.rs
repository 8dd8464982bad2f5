//! What Tiled's files hold beyond tiles, and exporting to them.

use crate::drawing::pictures::tiles_in;
use crate::importing::tiled::{Read, csv_map, import, import_file, map_with, write_map};
use crate::support::*;
use backlot_document::components::{Shape, ShapeKind};
use backlot_document::{Collision, Document, check};
use backlot_model::edits::components::fields;
use backlot_model::{Target, export};
use backlot_world::World;
use glam::{Vec2, vec2};
use serde_json::json;

fn round_trip(document: &Document) -> Read {
    let folder = tempfile::tempdir().unwrap();
    import_file(
        &export(document, &Target::Tmx, folder.path(), &Default::default())
            .unwrap()
            .path,
    )
    .unwrap()
}

fn picture(document: &Document) -> image::RgbaImage {
    let world = World::new(document, document.find_scene(None).unwrap()).unwrap();
    let bounds = world.tile_bounds().unwrap();
    let picture = tiles_in(&world, bounds.min.floor(), bounds.size().ceil());
    let painted = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel.0[3] > 0)
        .map(|(x, y, _)| vec2(x as f32, y as f32));
    let painted = backlot_document::Bounds::around(painted).unwrap();
    image::imageops::crop_imm(
        &picture,
        painted.min.x as u32,
        painted.min.y as u32,
        painted.size().x as u32,
        painted.size().y as u32,
    )
    .to_image()
}

pub const OBJECTS: &str = r##"<objectgroup name="Things">
 <object id="4" name="A &amp; &quot;B&quot;" type="Door" x="8" y="4" width="20" height="10"><ellipse/>
  <properties><property name="to" type="object" value="7"/><property name="hp" type="int" value="3"/>
   <property name="tint" type="color" value="#80ff0000"/><property name="note">two
lines</property></properties></object>
 <object id="7" name="Path" x="1" y="2"><polyline points="0,0 5.5,6"/></object></objectgroup>"##;

#[test]
fn shapes_and_properties_come_in_and_go_out() {
    let first = import("map.tmx", map_with(OBJECTS)).unwrap();
    for Read {
        scene,
        document,
        warnings,
    } in [round_trip(&first.document), first]
    {
        let door = scene.find("A & \"B\"").unwrap();
        let line = scene.find("Path").unwrap();
        let expected = json!({ "hp": 3, "note": "two\nlines", "tint": "#ff000080", "to": line.id });
        assert_eq!(door.component("Door (own)").unwrap().to_value(), expected);
        let [door, line] = [door, line].map(|entity| entity.get::<Shape>().unwrap());
        assert_eq!(
            (door.kind, door.size, &line.points[..]),
            (ShapeKind::Ellipse, vec2(20.0, 10.0), &[Vec2::ZERO, vec2(5.5, 6.0)][..])
        );
        assert_eq!((check(&document), warnings), (vec![], vec![]));
    }
}

#[test]
fn the_sample_goes_out_and_comes_back_with_its_terrains_animations_and_slopes() {
    let original = sample();
    let back = round_trip(&sample());
    assert!(picture(&back.document) == picture(&original));
    let was = original.tile_set(&tile_set()).unwrap();
    let is = back
        .document
        .tile_set(&path("tilesets/meadow-tiles.tileset.json"))
        .unwrap();
    assert_eq!(
        (&is.terrains[1], is.tile(tile(0, 6)), is.tile(tile(5, 6))),
        (&was.terrains[1], was.tile(tile(0, 6)), was.tile(tile(5, 6)))
    );
    assert_eq!(is.tile(tile(4, 3)).collision, Collision::OneWay);
    let [was, is] = [&original, &back.document].map(|document| {
        let world = World::new(document, document.find_scene(None).unwrap()).unwrap();
        world.bounds_of(world.scene().find("Goal").unwrap().id)
    });
    assert_eq!(is, was);
}

#[test]
fn every_orientation_and_stacked_tiles_go_out_and_come_back() {
    for orientation in ["orthogonal", "isometric", "staggered", "hexagonal"] {
        let mut editor = blank_layer();
        editor.perform("MakeStartScene");
        fields::preview_field(&mut editor, "TileLayer", "orientation", |_| orientation.into());
        editor.commit("Orient");
        editor.drag(cell(-3, -2), cell(4, 3));
        editor.perform("FlipY");
        editor.drag(cell(-3, 3), cell(4, -1));
        let mut layer = editor.entity("Ground").clone();
        let cell = backlot_document::Cell::new(0, tile(2, 4), Default::default());
        layer.tiles.stack((0..6).map(|depth| backlot_document::Stacked {
            at: glam::ivec2(depth % 2, 0),
            cell,
            offset: glam::i16vec2(depth as i16 % 3 * 5, 3),
            alpha: 255,
            depth: depth as u32,
        }));
        editor.apply(
            "Stack",
            vec![backlot_document::Patch::put(editor.scene_path().unwrap(), layer)],
        );
        assert!(
            picture(&round_trip(editor.document()).document) == picture(editor.document()),
            "{orientation}"
        );
    }
}

#[test]
fn a_world_places_its_listed_and_its_matching_maps() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["start.tmx", "area-2-1.tmx"] {
        write_map(folder.path(), name, csv_map());
    }
    let world = json!({ "maps": [{ "fileName": "start.tmx", "x": -48, "y": 0 }],
        "patterns": [{ "regexp": "area-(\\d+)-(\\d+)\\.tmx", "multiplierX": 48, "multiplierY": 32 }] });
    let Read { document, .. } = import_file(&write_map(folder.path(), "all.world", world.to_string())).unwrap();
    let places: Vec<_> = document
        .scenes()
        .map(|(_, scene)| scene.properties.world_position.unwrap())
        .collect();
    assert_eq!(places, [vec2(96.0, 32.0), vec2(-48.0, 0.0)]);
}
