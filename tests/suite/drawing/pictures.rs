//! The renderer's pictures, against references and against the sheet that they are drawn from.

use crate::support::*;
use backlot_document::{Bounds, Document};
use backlot_model::Tool;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::adding;
use backlot_model::edits::entities::tree;
use backlot_model::tools::tiles::painting;
use backlot_render::{Gpu, Renderer};
use backlot_sim::Game;
use backlot_world::{Frame, View, World, frame};
use glam::{Vec2, uvec2, vec2};
use image::{RgbaImage, imageops};
use std::sync::LazyLock;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless(Default::default()).unwrap());

pub fn renderer() -> Renderer {
    Renderer::new(&GPU.device, &GPU.queue, Renderer::FORMAT)
}

pub fn capture(frame: &Frame) -> RgbaImage {
    renderer().capture(frame).unwrap().0
}

/// The tile layers at scale 1, in a rectangle of the scene.
pub fn tiles_in(world: &World, min: Vec2, size: Vec2) -> RgbaImage {
    capture(&frame::tiles_frame(
        world,
        View {
            centre: min + size / 2.0,
            zoom: 1.0,
            size: size.as_uvec2(),
        },
    ))
}

pub fn sheet_tile(column: u32, row: u32) -> RgbaImage {
    let sheet = image::open(sample_folder().join("images/tiles.png"))
        .unwrap()
        .into_rgba8();
    imageops::crop_imm(&sheet, column * 16, row * 16, 16, 16).to_image()
}

/// `BLESS=1 scripts/test` writes the references anew; look at them before committing.
pub fn matches_reference(name: &str, picture: &RgbaImage) {
    let file = repository().join(format!("{name}.png"));
    if blessing() {
        picture.save(&file).unwrap();
    }
    let reference = image::open(&file).unwrap().into_rgba8();
    let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 3);
    let wrong = picture.pixels().zip(reference.pixels()).filter(differs).count();
    assert!(
        picture.dimensions() == reference.dimensions() && wrong < 60,
        "{name}: {wrong} pixels differ"
    );
}

#[test]
fn the_games_first_frame() {
    matches_reference(
        "tests/pictures/first-frame",
        &with_frame(&Game::new(editor().world().unwrap().clone()), [640, 360], capture),
    );
}

#[test]
fn missing_images_draw_as_placeholders() {
    let mut files = sample().to_files();
    files.remove("images/coin.png");
    files.insert("images/tiles.png".into(), (*b"not a picture").into());
    let document = Document::from_files(&files).unwrap();
    let world = World::new(&document, document.find_scene(None).unwrap()).unwrap();
    matches_reference(
        "tests/pictures/placeholders",
        &with_frame(&Game::new(world), [320, 180], capture),
    );
}

#[test]
fn flipped_and_turned_tiles_are_the_sheets_pixels() {
    let brick = sheet_tile(4, 2);
    for (action, expected) in [
        ("Snap", brick.clone()),
        ("FlipX", imageops::flip_horizontal(&brick)),
        ("FlipY", imageops::flip_vertical(&brick)),
        ("TurnRight", imageops::rotate90(&brick)),
        ("TurnLeft", imageops::rotate270(&brick)),
    ] {
        let mut editor = blank_layer();
        editor.perform(action);
        editor.click(cell(-1, 2));
        assert!(
            tiles_in(editor.world().unwrap(), vec2(-16.0, 32.0), Vec2::splat(16.0)) == expected,
            "{action:?}"
        );
    }
}

#[test]
fn no_zoom_opens_a_seam_between_tiles_and_far_views_follow_edits() {
    let mut editor = blank_layer();
    let mut renderer = renderer();
    editor.set_tool(painting::RECTANGLE);
    editor.drag(cell(-700, -700), cell(700, 700));
    let view = |zoom| View {
        centre: vec2(3.3, 7.7),
        zoom,
        size: uvec2(301, 203),
    };
    for zoom in [0.02, 0.07, 0.33, 0.667, 1.0, 1.25, 2.7] {
        let (picture, stats) = renderer
            .capture(&frame::tiles_frame(editor.world().unwrap(), view(zoom)))
            .unwrap();
        assert!(
            picture.pixels().all(|pixel| pixel.0[3] == 255) && stats.triangles < 10_000,
            "at {zoom}"
        );
    }
    editor.perform("Undo");
    editor.drag(cell(0, -700), cell(700, 700));
    let picture = renderer
        .capture(&frame::tiles_frame(editor.world().unwrap(), view(0.02)))
        .unwrap()
        .0;
    assert_eq!([140, 160].map(|x| picture.get_pixel(x, 100).0[3]), [0, 255]);
}

#[test]
fn a_picture_larger_than_a_texture_is_stitched() {
    let mut editor = blank_layer();
    editor.drag(cell(0, 0), cell(1099, 0));
    let world = editor.world().unwrap();
    let brick = sheet_tile(4, 2);
    let Bounds { min, max } = world.tile_bounds().unwrap();
    let picture = tiles_in(world, min, max - min);
    assert!(
        picture.width() == 17_600
            && picture
                .enumerate_pixels()
                .all(|(x, y, pixel)| pixel == brick.get_pixel(x % 16, y))
    );
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_time() {
    let mut editor = blank_layer();
    editor.take_stamp(backlot_model::Stamp::of(&tile_set(), [(glam::IVec2::ZERO, tile(0, 6))]));
    editor.click(cell(0, 0));
    let mut frame = frame::tiles_frame(
        editor.world().unwrap(),
        View {
            centre: cell(0, 0),
            zoom: 1.0,
            size: uvec2(16, 16),
        },
    );
    for (seconds, column) in [(0.17, 0), (0.19, 1), (0.6, 3), (0.73, 0)] {
        frame.seconds = seconds;
        let got = capture(&frame);
        let wanted = sheet_tile(column, 6);
        assert!(
            got.pixels()
                .zip(wanted.pixels())
                .all(|(a, b)| a == b || a.0[3] + b.0[3] == 0),
            "at {seconds} s"
        );
    }
}

#[test]
fn depth_sorting_puts_what_stands_lower_in_front() {
    let hero_shows = |y: f32| {
        let mut editor = blank_layer();
        editor.click(cell(0, 1));
        editor.submit(fields::add_component(&editor, "DepthSort"));
        editor.submit(adding::place_sprite(
            &editor,
            &path("images/hero.png"),
            0,
            backlot_model::Pointer {
                ctrl: true,
                ..backlot_model::Pointer::at(vec2(8.0, y))
            },
        ));
        editor.submit(tree::reparent(
            &editor,
            backlot_model::Drop::Into(Some(editor.id("Ground"))),
        ));
        capture(&frame::editor_frame(
            editor.world().unwrap(),
            View {
                centre: cell(0, 1),
                zoom: 1.0,
                size: uvec2(16, 16),
            },
            Default::default(),
        )) != sheet_tile(4, 2)
    };
    assert_eq!([22.0, 26.0].map(hero_shows), [false, true]);
}

#[test]
fn a_layer_kept_on_the_gpu_is_the_sheets_pixels_and_follows_edits() {
    let mut editor = blank_layer();
    let mut renderer = renderer();
    let view = View {
        centre: Vec2::splat(16.0),
        zoom: 1.0,
        size: uvec2(1280, 1280),
    };
    let mut expected = RgbaImage::new(1280, 1280);
    editor.set_tool(painting::RECTANGLE);
    for (column, row, from, to) in [(4, 2, -39, 40), (1, 1, -3, 33)] {
        editor.take_stamp(backlot_model::Stamp::of(
            &tile_set(),
            [(glam::IVec2::ZERO, tile(column, row))],
        ));
        editor.drag(cell(from, from), cell(to, to));
        for at in backlot_document::CellRect::spanning(glam::IVec2::splat(from), glam::IVec2::splat(to)).cells() {
            imageops::replace(
                &mut expected,
                &sheet_tile(column, row),
                (at.x as i64 + 39) * 16,
                (at.y as i64 + 39) * 16,
            );
        }
        assert!(
            renderer
                .capture(&frame::tiles_frame(editor.world().unwrap(), view))
                .unwrap()
                .0
                == expected
        );
    }
}

#[test]
fn a_far_view_that_was_panned_is_the_same_as_one_drawn_there_at_once() {
    let mut editor = blank_layer();
    let mut renderer = renderer();
    editor.set_tool(painting::ELLIPSE);
    editor.drag(cell(-600, -300), cell(600, 300));
    for (step, zoom) in (0..24).zip([1.0 / 16.0, 1.0 / 64.0, 1.0 / 2048.0].into_iter().cycle()) {
        let view = View {
            centre: vec2(step as f32 * 390.0, step as f32 * 170.0),
            zoom,
            size: uvec2(200, 150),
        };
        editor.set_tool(Tool::ERASER);
        editor.drag(view.centre, view.centre + vec2(900.0, -300.0));
        let frame = frame::tiles_frame(editor.world().unwrap(), view);
        assert!(renderer.capture(&frame).unwrap().0 == capture(&frame), "step {step}");
    }
}
