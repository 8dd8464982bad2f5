//! Pictures of 3D scenes: against references on Vulkan and on GL, and against what their materials must give.

use crate::drawing::pictures::{matches_reference, renderer};
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::BlockShape;
use backlot_document::{Alpha, Asset, Color, IdSource, Image, Material};
use backlot_model::edits::assets::{library, materials};
use backlot_model::edits::create::presets;
use backlot_model::edits::entities::tree;
use backlot_model::viewport::space;
use backlot_model::{Editor, Preset};
use backlot_render::{Backend, Gpu, Renderer, Stats};
use backlot_sim::Game;
use backlot_world::{World, frame};
use glam::{Vec2, Vec3, uvec2, vec2};
use image::RgbaImage;
use serde_json::json;
use std::sync::Arc;

const SIZE: Vec2 = vec2(480.0, 300.0);

fn view(editor: &Editor, renderer: &mut Renderer) -> (RgbaImage, Stats) {
    renderer
        .capture(&space::spatial_frame(editor, SIZE, Color([255, 176, 46, 255])).unwrap())
        .unwrap()
}

fn small_room() -> Editor {
    let mut editor = room();
    editor.viewport_mut().size = SIZE;
    editor
}

fn pixel(editor: &Editor, picture: &RgbaImage, point: [f32; 3]) -> [u8; 3] {
    let at = editor.on(point);
    *picture.get_pixel(at.x as u32, at.y as u32).0.first_chunk().unwrap()
}

/// Gives the selected block a new material.
fn coat(editor: &mut Editor, material: Material) {
    let path = materials::new_material(editor);
    library::preview_asset(editor, &path, Asset::Material(Arc::new(material)));
    editor.set("Block", "material", json!(path));
}

/// Every shape and kind of material, a billboard, a spot and a point light, in front of a panorama.
fn gallery() -> Editor {
    let mut editor = small_room();
    let plain = Material::default();
    let gold = Color([255, 200, 90, 255]);
    let row = [
        (
            BlockShape::Sphere,
            Material {
                metallic: 1.0,
                roughness: 0.2,
                color: gold,
                ..plain.clone()
            },
        ),
        (
            BlockShape::Cylinder,
            Material {
                emissive: Color([40, 120, 255, 255]),
                color: Color::BLACK,
                ..plain.clone()
            },
        ),
        (
            BlockShape::Stairs,
            Material::clone(
                editor
                    .document()
                    .material(&path("materials/wall.material.json"))
                    .unwrap(),
            ),
        ),
        (
            BlockShape::Ramp,
            Material {
                unlit: true,
                color: Color([40, 200, 120, 255]),
                ..plain.clone()
            },
        ),
        (
            BlockShape::Box,
            Material {
                alpha: Alpha::Blend,
                color: Color([255, 60, 60, 120]),
                ..plain
            },
        ),
    ];
    for (index, (shape, material)) in row.into_iter().enumerate() {
        editor.block("Sample", shape, [index as f32 * 3.5 - 7.0, 0.0, 3.0], [2.8; 3]);
        coat(&mut editor, material);
    }
    editor.drop_at("images/ivy.png", [-5.0, 0.0, 8.0]);
    editor.set("Billboard", "height", json!(3));
    editor.drop_at("models/stall.glb", [0.0, 0.0, 8.0]);
    editor.set("Transform3d", "position", json!([4, 0, -4]));
    editor.set("Transform3d", "scale", json!([-2, 2, 2]));
    for (action, at, color) in [
        ("AddSpotLight", [2, 4, 7], "#40ff80"),
        ("AddPointLight", [8, 1, 7], "#ff6020"),
    ] {
        editor.perform(action);
        editor.set("Transform3d", "position", json!(at));
        editor.set("Light", "color", json!(color));
    }
    editor.select([editor.id("Environment")]);
    editor.set("Environment", "background", json!("image"));
    editor.set("Environment", "image", json!("images/roof.png"));
    editor.select([editor.id("Stall")]);
    editor.perform("ZoomIn");
    editor
}

#[test]
fn vulkan_and_gl_draw_the_reference_scenes() {
    let (game, gallery, mut wires) = (
        Game::new(World::named(&courtyard(), None).unwrap()),
        gallery(),
        gallery(),
    );
    wires.perform("Wireframe");
    wires.perform("FrontView");
    for backend in [Backend::Vulkan, Backend::Gl] {
        let gpu = Gpu::headless(backend).unwrap();
        assert_eq!(
            backend.fallback_notice(&gpu.adapter),
            None,
            "scripts/test installs both drivers"
        );
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Renderer::FORMAT);
        matches_reference(
            "assets/covers/courtyard",
            &with_frame(&game, [480, 270], |frame| renderer.capture(frame).unwrap().0),
        );
        matches_reference("tests/pictures/gallery", &view(&gallery, &mut renderer).0);
        matches_reference("tests/pictures/wireframe", &view(&wires, &mut renderer).0);
        let platformer = World::named(&sample(), None).unwrap();
        matches_reference(
            "assets/covers/platformer",
            &renderer
                .capture(&frame::first_frame(&platformer, uvec2(320, 180)))
                .unwrap()
                .0,
        );
    }
}

#[test]
fn a_backend_that_is_not_there_falls_back_with_a_message() {
    let folder = tempfile::tempdir().unwrap();
    backlot(folder.path(), &["new", "game", "--template", "empty-3d"]);
    let absent = if cfg!(target_os = "macos") { "dx12" } else { "metal" };
    let ran = backlot(
        folder.path(),
        &[
            "render",
            "game",
            "--out",
            "a.png",
            "--size",
            "64x64",
            "--backend",
            absent,
        ],
    );
    assert!(
        ran.status == 0 && ran.errors.contains("is not available here; using") && ran.json["triangles_drawn"] == 12
    );
}

#[test]
fn the_pack_draws_as_the_project_does() {
    let document = unpacked(&packed(&courtyard()));
    let game = Game::new(World::named(&document, None).unwrap());
    matches_reference(
        "assets/covers/courtyard",
        &with_frame(&game, [480, 270], |frame| renderer().capture(frame).unwrap().0),
    );
}

#[test]
fn what_blends_is_drawn_from_the_back_whichever_side_it_is_seen_from() {
    let mut editor = small_room();
    let mut renderer = renderer();
    for (z, color) in [(1.0, [255, 0, 0, 200]), (-1.0, [0, 0, 255, 200])] {
        editor.block("Pane", BlockShape::Box, [0.0, 1.0, z], [4.0, 4.0, 0.1]);
        coat(
            &mut editor,
            Material {
                alpha: Alpha::Blend,
                unlit: true,
                color: Color(color),
                ..Material::default()
            },
        );
    }
    for (side, nearer) in [("FrontView", 0), ("BackView", 2)] {
        editor.perform(side);
        let seen = pixel(&editor, &view(&editor, &mut renderer).0, [0.4, 3.4, 0.0]);
        assert!(
            seen[nearer] >= 200 && (40..70).contains(&seen[2 - nearer]),
            "{side:?}: {seen:?}"
        );
    }
}

#[test]
fn the_sun_casts_shadows_and_fog_hides_the_distance() {
    let mut editor = small_room();
    let mut renderer = renderer();
    editor.block("Roof", BlockShape::Box, [0.0, 4.0, 0.0], [4.0, 0.2, 4.0]);
    editor.select([editor.id("Sun")]);
    editor.set("Transform3d", "rotation", json!([-90, 0, 0]));
    let mut contrast = |editor: &Editor| {
        let picture = view(editor, &mut renderer).0;
        i32::from(pixel(editor, &picture, [4.5, 0.0, 0.5])[0]) - i32::from(pixel(editor, &picture, [0.5, 0.0, 0.5])[0])
    };
    assert!(contrast(&editor) > 60);
    editor.set("Light", "shadows", json!(false));
    assert!(contrast(&editor).abs() < 6);

    editor.select([editor.id("Environment")]);
    for (field, value) in [
        ("fog", json!(true)),
        ("fog_end", json!(12)),
        ("fog_color", json!("#204060")),
    ] {
        editor.set("Environment", field, value);
    }
    assert_eq!(
        pixel(&editor, &view(&editor, &mut renderer).0, [0.5, 0.0, 0.5]),
        [0x20, 0x40, 0x60]
    );
}

#[test]
fn a_fine_texture_wider_than_the_device_allows_averages_out_in_the_distance() {
    let mut editor = small_room();
    let stripes = image::GrayImage::from_fn(20_000, 3, |x, _| image::Luma([if x / 40 % 2 == 0 { 255 } else { 0 }]));
    let mut bmp = std::io::Cursor::new(Vec::new());
    stripes.write_to(&mut bmp, image::ImageFormat::Bmp).unwrap();
    library::preview_asset(
        &mut editor,
        &path("images/stripes.bmp"),
        Asset::Image(Image::new(bmp.into_inner(), Default::default())),
    );
    editor.select([editor.id("Floor")]);
    coat(
        &mut editor,
        Material {
            unlit: true,
            texture: Some(path("images/stripes.bmp")),
            ..Material::default()
        },
    );
    let picture = view(&editor, &mut renderer()).0;
    // Half the light is 188 in sRGB.
    assert!((0..30).all(|step| pixel(&editor, &picture, [step as f32 * 0.13, 0.0, 0.0])[0].abs_diff(188) < 8));
}

#[test]
fn like_objects_share_a_call_and_what_is_out_of_view_is_culled_even_while_frozen() {
    let mut editor = small_room();
    let mut renderer = renderer();
    editor.submit(tree::set_hidden(&editor, &[editor.id("Sun"), editor.id("Floor")], true));
    for x in 0..40 {
        presets::add(&mut editor, Preset::Block(BlockShape::Box));
        editor.set(
            "Transform3d",
            "position",
            json!([if x < 25 { x - 12 } else { 500 }, 0, -5]),
        );
    }
    let stats = view(&editor, &mut renderer).1;
    assert_eq!(
        (stats.objects, stats.out_of_view, stats.draw_calls, stats.triangles),
        (25, 15, 1, 25 * 12)
    );
    editor.perform("FreezeCulling");
    editor.perform("FrameSelection");
    assert_eq!(view(&editor, &mut renderer).1.objects, 25);
    editor.perform("FreezeCulling");
    assert_eq!(view(&editor, &mut renderer).1.objects, 15);
}

#[test]
fn a_far_model_is_drawn_with_fewer_triangles_and_looks_the_same() {
    let rings = 60;
    let folder = tempfile::tempdir().unwrap();
    let point = |index: i32| {
        let up = Vec2::from_angle((index / rings) as f32 * 0.0523);
        let round = Vec2::from_angle((index % rings) as f32 * 0.1047);
        format!("v {} {} {}\n", up.y * round.x, up.x, up.y * round.y)
    };
    let face = |at: i32| {
        format!(
            "f {} {} {} {}\n",
            at + 1,
            at / rings * rings + (at + 1) % rings + 1,
            at / rings * rings + (at + 1) % rings + 1 + rings,
            at + 1 + rings
        )
    };
    let obj: String = (0..rings * (rings + 1))
        .map(point)
        .chain(["s 1\n".into()])
        .chain((0..rings * rings).map(face))
        .collect();
    std::fs::write(folder.path().join("ball.obj"), obj).unwrap();
    let mut editor = small_room();
    let mut renderer = renderer();
    let imported = backlot_import::import(
        &folder.path().join("ball.obj"),
        editor.document(),
        &mut IdSource::seeded(1),
        Default::default(),
    );
    library::add_imported(&mut editor, "ball", &imported.unwrap());
    editor.submit(tree::set_hidden(&editor, &[editor.id("Floor")], true));
    editor.drop_at("models/ball.obj", [0.0; 3]);
    editor.perform("FrameSelection");
    let near = view(&editor, &mut renderer).1.triangles;
    editor.perform("FreezeCulling");
    let mut orbit = space::orbit(&editor);
    orbit.zoom(8.0, Vec3::Y);
    space::set_orbit(&mut editor, orbit);
    let (detailed, _) = view(&editor, &mut renderer);
    editor.perform("FreezeCulling");
    let (coarse, far) = view(&editor, &mut renderer);
    let differing = coarse
        .pixels()
        .zip(detailed.pixels())
        .filter(|(a, b)| a.0[1].abs_diff(b.0[1]) > 40)
        .count();
    assert!(
        far.triangles * 5 < near && differing < 40,
        "{near} and {} triangles; {differing} pixels",
        far.triangles
    );
}
