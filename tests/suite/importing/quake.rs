//! Quake 3 maps, on one that the tests write; and leaving out what cannot be seen, there and among blocks.

use crate::drawing::pictures::{matches_reference, renderer};
use crate::importing::models::{imported, refusal};
use crate::support::bytes::{Bytes, bytes};
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{BlockShape, Camera3d, Transform3d};
use backlot_document::{Aabb, Alpha, Asset, ModelSettings, check};
use backlot_model::edits::assets::library;
use backlot_model::edits::entities::tree;
use backlot_model::viewport::space;
use backlot_model::{Editor, Ink, Shape, overlays};
use backlot_render::{Renderer, Stats};
use backlot_sim::Game;
use backlot_world::{Viewpoint, World, frame};
use glam::{Vec3, vec2, vec3};
use image::RgbaImage;
use std::io::Write;

const ENTITIES: &str = r#"{ "classname" "worldspawn" "message" "Three rooms" }
// The start is in the first room, and faces the second.
{ "classname" "info_player_deathmatch" "origin" "64 128 24" "angle" "0" }
{ "classname" "func_door" "model" "*1" "angle" "-1" }
{ "classname" "trigger_teleport" "model" "*2" "target" "cell" }
{ "classname" "misc_teleporter_dest" "targetname" "cell" "origin" "640 128 24" }
{ "classname" "item_health" "origin" "700 40 16" "Wait" "5" }"#;
pub const SCRIPT: &str = "// glows\ntextures/own/flame\n{\n cull none\n {\n animMap 8 textures/own/wall.tga x.tga\n blendFunc GL_ONE GL_ONE\n }\n}\n";

/// Adds a flat face, or with nine points a curve. Returns its number.
fn face(lumps: &mut [Bytes; 17], shader: i32, points: &[Vec3]) -> i32 {
    let vertex = |at: &Vec3| {
        bytes()
            .floats(&at.to_array())
            .floats(&[(at.x + at.z) / 64.0, (at.y + at.z) / 64.0, 0.5, 0.5, 0.0, 0.0, 1.0])
            .ints(&[-1])
    };
    let first = lumps[10].add(Bytes(points.iter().flat_map(|point| vertex(point).0).collect())) / 44;
    let is_curve = points.len() == 9;
    let head = [
        shader,
        -1,
        1 + i32::from(is_curve),
        first,
        points.len() as i32,
        0,
        if is_curve { 0 } else { 6 },
        if shader % 3 == 0 { 0 } else { -1 },
    ];
    lumps[13].add(bytes().ints(&head).zeros(64).ints(&[3, 3])) / 104
}

/// Adds a box. Returns its number.
fn brush(lumps: &mut [Bytes; 17], shader: i32, min: Vec3, max: Vec3) -> i32 {
    let planes = (0..3).flat_map(|axis| [(-Vec3::AXES[axis], -min[axis]), (Vec3::AXES[axis], max[axis])]);
    let sides = planes.map(|(normal, far)| lumps[2].add(bytes().floats(&normal.extend(far).to_array())) / 16);
    let sides = Bytes(
        Vec::from_iter(sides)
            .into_iter()
            .flat_map(|plane| bytes().ints(&[plane, shader]).0)
            .collect(),
    );
    let first = lumps[9].add(sides) / 8;
    lumps[8].add(bytes().ints(&[first, 6, shader])) / 12
}

fn side(all: Aabb, at: usize) -> [Vec3; 4] {
    Aabb::FACES[at].map(|corner| all.corners()[corner])
}

/// Adds the faces and the leaves of the rooms.
fn add_rooms(lumps: &mut [Bytes; 17]) {
    lumps[4].add(bytes().ints(&[-1]).zeros(44));
    for room in 0..3 {
        let all = Aabb::spanning(
            Vec3::X * 256.0 * room as f32,
            vec3(256.0 * (room + 1) as f32, 256.0, 128.0),
        );
        let sides = (0..6).filter(|at| ![(0, 1), (1, 0)].contains(&(room, *at)));
        let mut faces: Vec<_> = sides
            .map(|at| {
                face(
                    lumps,
                    if (room, at) == (0, 5) {
                        1
                    } else if room == 2 {
                        3
                    } else {
                        0
                    },
                    &side(all, at),
                )
            })
            .collect();
        if room == 1 {
            let hump = (0..9).map(|at| {
                vec3(
                    320.0 + 48.0 * (at % 3) as f32,
                    64.0 + 64.0 * (at / 3) as f32,
                    32.0 * (at % 3 % 2) as f32,
                )
            });
            faces.push(face(lumps, 0, &Vec::from_iter(hump)));
            faces.push(face(
                lumps,
                4,
                &side(Aabb::spanning(vec3(500.0, 200.0, 30.0), vec3(501.0, 240.0, 90.0)), 0),
            ));
        }
        let first = lumps[5].add(bytes().ints(&faces)) / 4;
        lumps[4].add(
            bytes()
                .ints(&[room, 0])
                .ints(&all.min.as_ivec3().to_array())
                .ints(&all.max.as_ivec3().to_array())
                .ints(&[first, faces.len() as i32, 0, 0]),
        );
    }
}

/// Three rooms along x, 256 units each way and 128 high. The first has the sky over it, and a clip along one side. A door leads to
/// the second, which has a hump, a flame, and at its end a teleporter. The third is walled off.
pub fn map() -> Vec<u8> {
    let mut lumps: [Bytes; 17] = Default::default();
    lumps[0] = bytes().text(ENTITIES, ENTITIES.len() + 1);
    for (name, surface, contents) in [
        ("wall", 0, 1),
        ("sky", 0x404, 1),
        ("clip", 0x80, 0x1_0000),
        ("lost", 0, 1),
        ("flame", 0x400, 0),
    ] {
        lumps[1].add(
            bytes()
                .text(&format!("textures/own/{name}"), 64)
                .ints(&[surface, contents]),
        );
    }
    lumps[11] = bytes().ints(&[0, 1, 2, 0, 2, 3]);
    lumps[14] = Bytes(vec![32; 128 * 128 * 3]);

    add_rooms(&mut lumps);
    // Each plane has a leaf behind it, and the next plane before it.
    let forks = [
        (Vec3::Z, 0.0, 0),
        (Vec3::NEG_Z, -128.0, 0),
        (Vec3::X, 0.0, 0),
        (Vec3::X, 256.0, 1),
        (Vec3::X, 512.0, 2),
        (Vec3::X, 768.0, 3),
    ];
    for (at, (normal, far, behind)) in (0..).zip(forks) {
        let plane = lumps[2].add(bytes().floats(&normal.extend(far).to_array())) / 16;
        lumps[3].add(
            bytes()
                .ints(&[plane, if at == 5 { -1 } else { at + 1 }, !behind])
                .zeros(24),
        );
    }
    lumps[16] = bytes().ints(&[3, 1]).raw(&[0b011, 0b011, 0b100]);
    brush(&mut lumps, 0, vec3(0.0, 0.0, -16.0), vec3(768.0, 256.0, 0.0));
    brush(&mut lumps, 0, vec3(512.0, 0.0, 0.0), vec3(513.0, 256.0, 128.0));
    brush(&mut lumps, 2, vec3(0.0, 192.0, 0.0), vec3(256.0, 256.0, 128.0));
    let model = |all: Aabb, runs: [i32; 4]| {
        bytes()
            .floats(&all.min.to_array())
            .floats(&all.max.to_array())
            .ints(&runs)
    };
    let door = Aabb::spanning(vec3(252.0, 96.0, 0.0), vec3(260.0, 160.0, 96.0));
    let count = lumps[13].0.len() as i32 / 104;
    for at in 0..6 {
        let mut corners = side(door, at);
        corners.reverse();
        face(&mut lumps, 3, &corners);
    }
    brush(&mut lumps, 0, door.min, door.max);
    lumps[7].add(model(
        Aabb::spanning(Vec3::Z * -16.0, vec3(768.0, 256.0, 128.0)),
        [0, count, 0, 3],
    ));
    lumps[7].add(model(door, [count, 6, 3, 1]));
    lumps[7].add(model(
        Aabb::spanning(vec3(490.0, 96.0, 0.0), vec3(512.0, 160.0, 96.0)),
        [0; 4],
    ));

    let mut file = bytes().raw(b"IBSP").ints(&[46]).zeros(17 * 8);
    for (at, lump) in lumps.into_iter().enumerate() {
        let place = [file.0.len() as i32, lump.0.len() as i32];
        file.add(lump);
        file.set(8 + at * 8, &place);
    }
    file.0
}

fn wall() -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    let pixel = |x: u32, y: u32| {
        image::Rgb(if x == 0 || y == 0 {
            [90, 60, 40]
        } else {
            [200, 160, 120]
        })
    };
    image::RgbImage::from_fn(16, 16, pixel)
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    png.into_inner()
}

pub fn archive() -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in [
        ("Maps/Rooms.BSP", map()),
        ("textures/Own/WALL.png", wall()),
        ("scripts/own.shader", SCRIPT.into()),
        ("../../out.txt", vec![1]),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn rooms() -> Editor {
    imported(&[("rooms.pk3", &archive())]).0
}

#[test]
fn a_map_reads_the_same_bare_and_from_an_archive_and_keeps_its_keys() {
    let script = format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n"));
    let (bare, warnings) = imported(&[
        ("é ü/maps/rooms.bsp", &map()),
        ("é ü/Textures/own/wall.PNG", &wall()),
        ("é ü/scripts/own.shader", script.as_bytes()),
    ]);
    assert_eq!(
        warnings,
        [
            "rooms.bsp: textures/own/lost has no image, and is drawn as a placeholder; choose a texture for the material lost"
        ]
    );
    assert_eq!(
        (bare.document(), check(bare.document())),
        (rooms().document(), Vec::new())
    );
    assert_near(bare.place("item_health"), [700.0 / 32.0, 0.5, -1.25]);
    assert_eq!(bare.entity("item_health").field("item_health", "wait").unwrap(), "5");
    assert_eq!(
        bare.entity("World").field("worldspawn", "message").unwrap(),
        "Three rooms"
    );
    let flame = bare
        .document()
        .material(&path("materials/flame.material.json"))
        .unwrap();
    assert_eq!(
        (flame.alpha, flame.two_sided, &flame.texture, &flame.light_map),
        (Alpha::Add, true, &Some(path("images/wall.png")), &None)
    );
}

#[test]
fn the_start_is_a_walker_that_passes_the_door_climbs_the_curve_and_is_teleported_but_not_through_a_clip() {
    let editor = rooms();
    let packed = World::named(&unpacked(&packed(editor.document())), None).unwrap();
    let hashes = [begin(&editor), Game::new(packed)].map(|mut game| {
        let mut aside = game.clone();
        let step = |game: &mut Game, action| {
            game.step(&input(&[action]));
            game.position(editor.id("Player")).unwrap()
        };
        let way: Vec<_> = (0..135).map(|_| step(&mut game, "up")).collect();
        let top = way.iter().filter(|at| at.x < 14.0).map(|at| at.y).fold(0.0, f32::max);
        assert!((0.45..0.56).contains(&top) && way[134].x > 20.0, "{top} {}", way[134]);
        let far = (0..60).map(|_| step(&mut aside, "left").z).fold(0.0, f32::min);
        assert!((far + 6.0 - 0.42).abs() < 0.05, "{far}");
        game.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn curves_are_made_anew_when_their_steps_change() {
    let mut editor = rooms();
    let model_path = path("models/rooms.bsp");
    let count = |editor: &Editor| {
        editor
            .world()
            .unwrap()
            .space()
            .objects()
            .map(|(_, look)| look.geometry.triangles())
            .sum::<u64>()
    };
    let model = editor.document().model(&model_path).unwrap().clone();
    let before = count(&editor);
    library::preview_asset(
        &mut editor,
        &model_path,
        Asset::Model(model.with_settings(ModelSettings {
            curve_steps: 12,
            ..model.settings().clone()
        })),
    );
    editor.commit("Finer");
    assert_eq!(count(&editor), before + 16);
    editor.perform("Undo");
    assert_eq!(count(&editor), before);
}

#[test]
fn a_damaged_map_is_refused_with_the_place_and_the_cause() {
    let changed = |at: usize, value: i32| {
        let mut file = Bytes(map());
        file.set(at, &[value]);
        refusal(&[("a.bsp", &file.0)])
    };
    let faces = i32::from_le_bytes(*map()[8 + 13 * 8..].first_chunk().unwrap()) as usize;
    for (told, words) in [
        (changed(4, 38), "version 38"),
        (changed(faces + 104 + 16, 9999), "face 1: its vertices are missing"),
        (refusal(&[("a.bsp", &map()[..3000])]), "cut short"),
        (refusal(&[("a.pk3", &archive()[..200])]), "not a whole zip archive"),
    ] {
        assert!(told.contains(words) && told.contains("a."), "{told}");
    }
}

/// With and without leaving out what is hidden.
fn both_ways(world: &World, renderer: &mut Renderer, position: Vec3, rotation: Vec3) -> [(RgbaImage, Stats); 2] {
    let place = Transform3d {
        rotation,
        ..Transform3d::at(position)
    }
    .matrix();
    let mut frame = frame::frame_from(
        world,
        Viewpoint::through(
            &Camera3d {
                field_of_view: 70.0,
                ..Default::default()
            },
            &place,
            vec2(240.0, 150.0),
        ),
    );
    [true, false].map(|occludes| {
        frame.spatial.as_mut().unwrap().occludes = occludes;
        renderer.capture(&frame).unwrap()
    })
}

#[test]
fn a_cell_draws_only_what_it_sees_in_its_own_light_and_the_overlay_tells_which() {
    let mut editor = rooms();
    let mut renderer = renderer();
    editor.block("Crate", BlockShape::Box, [20.0, 0.0, -4.0], [1.0; 3]);
    let [(culled, few), (whole, all)] = both_ways(
        editor.world().unwrap(),
        &mut renderer,
        vec3(1.0, 2.0, -2.0),
        vec3(5.0, -80.0, 0.0),
    );
    assert!(
        culled == whole && few.triangles + 24 <= all.triangles && (few.hidden, all.hidden) == (1, 0),
        "{few:?} {all:?}"
    );
    matches_reference("tests/pictures/map", &culled);

    editor.perform("ShowVisibility");
    let standing = space::sight(&editor)
        .unwrap()
        .standing()
        .map(|standing| (standing.cell, standing.leaves().count()));
    assert!(
        standing.is_some_and(|found| found.0 < 2 && found.1 == 2),
        "{standing:?}"
    );
    assert!(
        overlays::overlay(&editor)
            .shapes
            .iter()
            .any(|shape| matches!(shape, Shape::Line(_, Ink::Added)))
    );
}

#[test]
fn blocks_hide_what_is_behind_them_and_never_what_shows_through_a_doorway_or_a_slit() {
    let mut editor = room();
    let mut renderer = renderer();
    let mut rng = fastrand::Rng::with_seed(1);
    editor.submit(tree::set_hidden(&editor, &[editor.id("Sun")], true));
    editor.block("West", BlockShape::Box, [-5.0, 0.0, 0.0], [10.0, 4.0, 0.2]);
    editor.block("Middle", BlockShape::Box, [2.0, 0.0, 0.0], [4.0, 4.0, 0.2]);
    editor.block("East", BlockShape::Box, [7.03, 0.0, 0.0], [6.0, 4.0, 0.2]);
    editor.block("Doorway", BlockShape::Box, [-5.0, 0.0, 0.0], [1.0, 2.0, 1.0]);
    editor.set("Block", "subtract", true.into());
    for at in 0..36 {
        editor.block(
            "Ball",
            BlockShape::Sphere,
            [(at % 9 * 2 - 8) as f32, 0.0, (at / 9 * -2 - 2) as f32],
            [1.0; 3],
        );
    }
    let mut hidden = 0;
    let mut drawn = 0;
    for _ in 0..24 {
        let at = vec3(rng.f32() * 16.0 - 8.0, 0.3 + rng.f32() * 3.0, 0.15 + rng.f32() * 6.0);
        let turn = vec3(rng.f32() * 30.0 - 15.0, rng.f32() * 120.0 - 60.0, 0.0);
        let [(culled, few), (whole, _)] = both_ways(editor.world().unwrap(), &mut renderer, at, turn);
        assert!(culled == whole, "from {at}, turned {turn}");
        hidden += few.hidden;
        drawn += few.objects;
    }
    assert!(hidden > 2 * drawn, "{hidden} hidden, {drawn} drawn");
}
