//! Vertex shaders, and shaders on a layer or the screen.

use super::drawings::{GREY, color_at, picture, square, stage};
use super::pictures::{capture, matches_reference};
use crate::support::making::*;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{Block, BlockShape};
use backlot_document::{AssetKind, Blob, SceneKind};
use backlot_model::Editor;
use backlot_model::edits::components::fields;
use backlot_model::edits::components::shaders::{ShaderStarter, new_shader};
use backlot_model::tools::tiles::painting;
use backlot_world::{View, frame};
use glam::{Vec2, uvec2};
use image::{RgbaImage, imageops};
use serde_json::json;

const MIRROR: &str = "fn shade(pixel: Pixel) -> vec4f { return picture(vec2f(1.0 - pixel.uv.x, pixel.uv.y)); }";
const NEGATIVE: &str = "fn shade(pixel: Pixel) -> vec4f { return vec4f(1.0 - pixel.color.rgb, pixel.color.a); }";
const HALF: &str = "var<private> share = 0.5;\nfn shade(pixel: Pixel) -> vec4f { return vec4f(pixel.color.rgb, pixel.color.a * share); }";
const SHIFT: &str =
    "var<private> by = 0.0;\nfn vertex(point: Vertex) -> vec3f {\n    return point.position + vec3f(by, 0.0, 0.0);\n}";

#[test]
fn a_vertex_function_moves_sprites_shapes_and_blocks_as_their_transform_would() {
    let things = [
        (
            SceneKind::Flat,
            json!({ "Sprite": { "image": "images/crate.png" } }),
            32,
        ),
        (SceneKind::Flat, json!({ "DrawnShape": {} }), 32),
        (
            SceneKind::Spatial,
            json!({ "Block": { "texture_size": 0, "material": "none.material.json" } }),
            2,
        ),
    ];
    for (kind, thing, by) in things {
        let show = |right: f32, by: i32| {
            let mut thing = thing.clone();
            thing["shift.wgsl"] = json!({ "by": by });
            let mut making = stage(kind);
            making.file("shift.wgsl", SHIFT).at("Thing", [right, 0.0], thing);
            if kind == SceneKind::Spatial {
                making.add(
                    "Floor",
                    json!({ "Block": { "size": [9, 0.1, 9] }, "Transform3d": { "position": [0, -1, 0] } }),
                );
            }
            picture(&making.game(), [384, 192])
        };
        let differing = |a: &RgbaImage, b: &RgbaImage| {
            let pairs = a.as_raw().iter().zip(b.as_raw());
            pairs.filter(|(a, b)| a.abs_diff(**b) > 40).count()
        };
        let [moved, placed, unmoved] = [show(0.0, by), show(2.0, 0), show(0.0, 0)];
        assert!(
            differing(&moved, &placed) < 30 && differing(&moved, &unmoved) > 500,
            "{thing}"
        );
    }
}

#[test]
fn a_group_is_shaded_as_one_picture() {
    let flat = SceneKind::Flat;
    let mut making = stage(flat);
    making.file("half.wgsl", HALF).add("Group", json!({ "half.wgsl": {} }));
    making.at(
        "Group/Under",
        [0.0; 2],
        json!({ "DrawnShape": square(flat, 2.0, "#ff0000") }),
    );
    making.at(
        "Group/Over",
        [0.0; 2],
        json!({ "DrawnShape": square(flat, 1.0, "#000000") }),
    );
    making.at(
        "After",
        [0.8, 0.0],
        json!({ "DrawnShape": square(flat, 0.2, "#00ff00") }),
    );
    let game = making.game();
    // Shaded one by one, the red would show through the black.
    assert_eq!(
        [[0.0; 2], [0.8, 0.0], [2.0, 0.0]].map(|at| color_at(&game, at)),
        [[0x40; 3], [0, 0xff, 0], GREY]
    );
}

#[test]
fn a_tile_layer_is_blended_and_shaded_however_many_of_its_cells_are_in_view() {
    for zoom in [2.0, 0.4, 0.05] {
        let mut editor = blank_layer();
        editor.set_tool(painting::RECTANGLE);
        editor.drag(cell(-400, -400), cell(400, 400));
        let view = View {
            centre: Vec2::ZERO,
            zoom,
            size: uvec2(600, 400),
        };
        let show = |editor: &Editor| capture(&frame::editor_frame(editor.world().unwrap(), view, Default::default()));
        let plain = show(&editor);
        let file = new_shader(&mut editor, ShaderStarter::Layer);
        backlot_model::edits::components::code::preview_text(&mut editor, &file, NEGATIVE);
        editor.commit("Type");
        let is_negative = |(a, b): (&image::Rgba<u8>, &image::Rgba<u8>)| (0..3).all(|at| a[at] == 255 - b[at]);
        assert!(show(&editor).pixels().zip(plain.pixels()).all(is_negative), "at {zoom}");

        editor.submit(fields::remove_component(&editor, file.as_str()));
        editor.submit(fields::add_component(&editor, "Blend"));
        let added = show(&editor);
        assert!(
            added != plain && added.as_raw().iter().zip(plain.as_raw()).all(|(a, b)| a >= b),
            "at {zoom}"
        );
    }
}

#[test]
fn a_cameras_shader_and_then_the_scenes_change_all_but_the_screen_ui() {
    for kind in KINDS {
        let mut making = stage(kind);
        making.file("mirror.wgsl", MIRROR).file("negative.wgsl", NEGATIVE);
        making.at(
            "Square",
            [2.0, 0.0],
            json!({ "DrawnShape": square(kind, 1.0, "#ff0000") }),
        );
        making.add("Effect", json!({ "ScreenEffect": {}, "negative.wgsl": {} }));
        making.add(
            "Box",
            json!({ "Widget": { "anchor": "middle" }, "ScreenImage": { "color": "#0000ff" } }),
        );
        let mut game = making.game();
        let colors = |game: &backlot_sim::Game| [-2.0, 0.0, 2.0].map(|right| color_at(game, [right, 0.0]));
        assert_eq!(colors(&game), [[0x7f; 3], [0, 0, 0xff], [0, 0xff, 0xff]], "{kind}");

        let script = r#"fn on_start() { find("Eye").add("mirror.wgsl"); }"#;
        game = making
            .file("s.rhai", script)
            .add("Script", json!({ "s.rhai": {} }))
            .game();
        assert_eq!(
            colors(game.run(&[], 2)),
            [[0, 0xff, 0xff], [0, 0, 0xff], [0x7f; 3]],
            "{kind}"
        );
    }
}

#[test]
fn a_vertex_functions_fault_is_at_its_line_and_older_shaders_keep_their_own_names() {
    let fault = |text: &str| {
        let outcome = backlot_render::check_shader(&Blob::new(AssetKind::Shader, text.as_bytes()));
        outcome.err().map(|error| error.line)
    };
    let with_helper =
        format!("fn vertex(x: f32) -> f32 {{ return x; }}\nfn picture_size() -> f32 {{ return 1.0; }}\n{NEGATIVE}");
    let broken = [
        SHIFT.replace("point.position", "point.place"),
        SHIFT.replace("vec3f(by,", "vec3f(dpdx(by),"),
        format!("{NEGATIVE}\nfn vertex(point: Vertex) -> f32 {{ return 1.0; }}"),
    ];
    assert_eq!([fault(SHIFT), fault(&with_helper)], [None, None]);
    assert_eq!(broken.map(|text| fault(&text)), [3, 2, 2].map(Some));
}

#[test]
fn the_starters_compile_undo_in_one_step_and_look_right() {
    let mut all = RgbaImage::new(2 * 480, 2 * 270);
    let mut show = |editor: &mut Editor, starter, at: i64| {
        let before = editor.document().clone();
        let file = new_shader(editor, starter);
        backlot_render::check_shader(editor.document().blob(&file).unwrap()).unwrap();
        assert_eq!(
            backlot_document::check(editor.document()),
            backlot_document::check(&before)
        );
        let shown = picture(begin(editor).run(&[], 40), [480, 270]);
        imageops::replace(&mut all, &shown, at % 2 * 480, at / 2 * 270);
        editor.perform("Undo");
        assert!(*editor.document() == before, "{starter:?}");
        editor.perform("Redo");
    };
    let mut flat = plain_editor();
    flat.select([flat.id("Hero")]);
    show(&mut flat, ShaderStarter::Vertex, 0);
    flat.select([flat.id("Ground")]);
    show(&mut flat, ShaderStarter::Layer, 1);
    show(&mut plain_editor(), ShaderStarter::Screen, 2);

    let mut room = room();
    room.block("Flag", BlockShape::Plane, [0.0, 2.0, 0.0], [4.0, 1.0, 2.5]);
    room.set("Transform3d", "rotation", json!([70, 0, 0]));
    room.set("Block", "tint", json!("#ff5040"));
    show(&mut room, ShaderStarter::Vertex, 3);
    assert_eq!(room.entity("Flag").get::<Block>().unwrap().divisions, 16);
    matches_reference("tests/pictures/shader-starters", &all);
}
