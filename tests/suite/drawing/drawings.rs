//! Shapes, lines, trails and text in the world, blend modes, and the place of particles in the drawing order.

use super::pictures::{capture, matches_reference};
use crate::support::making::*;
use crate::support::*;
use backlot_document::SceneKind;
use backlot_sim::Game;
use backlot_world::drawing::triangulate;
use backlot_world::{Figure, Item};
use glam::{Vec2, vec2};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

pub(super) const GREY: [u8; 3] = [0x80; 3];
const RED: [u8; 3] = [0xff, 0, 0];
const BLUE: [u8; 3] = [0, 0, 0xff];

pub(super) fn picture(game: &Game, size: [u32; 2]) -> RgbaImage {
    with_frame(game, size, capture)
}

/// A grey wall behind the origin, before a camera that sees about 6 metres of its height.
pub(super) fn stage(kind: SceneKind) -> Making {
    let mut making = Making::new(kind);
    let wall = json!({ "size": [4000, 4000], "fill": "#808080" });
    if kind == SceneKind::Flat {
        making.add("Eye", json!({ "Camera": { "height": 96, "pixel_perfect": false } }));
        making.add("Wall", json!({ "DrawnShape": wall }));
    } else {
        making.add(
            "Eye",
            json!({ "Camera3d": { "field_of_view": 33.4 }, "Transform3d": { "position": [0, 0, 10] } }),
        );
        making.add(
            "Wall",
            json!({ "DrawnShape": wall, "Transform3d": { "position": [0, 0, -5] } }),
        );
    }
    making
}

/// The colour that shows at metres right and up.
pub(super) fn color_at(game: &Game, [right, up]: [f32; 2]) -> [u8; 3] {
    let at = vec2(160.0, 90.0) + vec2(right, -up) * 30.0;
    let [r, g, b, _] = picture(game, [320, 180]).get_pixel(at.x as u32, at.y as u32).0;
    [r, g, b]
}

/// The scene's units in a metre.
fn metre(kind: SceneKind) -> f32 {
    if kind == SceneKind::Flat { 16.0 } else { 1.0 }
}

pub(super) fn square(kind: SceneKind, metres: f32, fill: &str) -> Value {
    json!({ "size": ([metres * metre(kind); 2]), "fill": fill })
}

fn words(game: &Game) -> Vec<String> {
    with_frame(game, [320, 180], |frame| {
        let flat = frame.items.iter().filter_map(|item| match item {
            Item::Text(item) => Some(&item.text),
            _ => None,
        });
        let drawings = frame.spatial.iter().flat_map(|scene| &scene.drawings);
        let spatial = drawings.filter_map(|drawing| match &drawing.figure {
            Figure::Text { text, .. } => Some(&**text),
            Figure::Triangles(_) => None,
        });
        flat.chain(spatial).map(|text| text.text.clone()).collect()
    })
}

fn gallery(kind: SceneKind) -> Making {
    let m = metre(kind);
    let mut making = stage(kind);
    making.file("inter.ttf", damascene_fonts_inter::INTER_VARIABLE);
    let star: Vec<Vec2> = (0..10)
        .map(|at| Vec2::from_angle(at as f32 * 0.2 * std::f32::consts::PI).perp() * [0.35, 0.8][at % 2] * m)
        .collect();
    let shapes = [
        json!({ "size": [1.5 * m, m] }),
        json!({ "size": [1.5 * m, m], "corner_radius": 0.3 * m, "outline_width": 0.125 * m }),
        json!({ "kind": "ellipse", "size": [1.5 * m, m], "fill": "#00000000", "outline": "#ffffff", "outline_width": 0.1 * m }),
        json!({ "kind": "polygon", "points": star, "fill": "#ffd040", "outline_width": 0.06 * m }),
        json!({ "kind": "ellipse", "size": [1.4 * m, 1.4 * m], "fill": "#ff000080" }),
    ];
    for (at, shape) in shapes.into_iter().enumerate() {
        making.at(
            &format!("Shape {at}"),
            [at as f32 * 2.0 - 4.0, 2.0],
            json!({ "DrawnShape": shape }),
        );
    }
    let zigzag = [[0.0, 0.0], [0.6, 0.8], [1.2, 0.0], [2.0, 0.8]].map(|point| making.place(point));
    let lines = [
        json!({ "points": zigzag, "width": 0.25 * m }),
        json!({ "points": zigzag, "width": 0.25 * m, "round": true, "color": "#60ff90" }),
        json!({ "points": zigzag[..3], "width": 0.02 * m, "closed": true }),
    ];
    for (at, line) in lines.into_iter().enumerate() {
        making.at(
            &format!("Line {at}"),
            [at as f32 * 2.6 - 4.7, 0.0],
            json!({ "Line": line }),
        );
    }
    let texts = [
        json!({ "text": "Pixels\\n123", "size": 0.5 * m }),
        json!({ "text": "Déjà vu: a text that wraps", "size": 0.5 * m, "font": "inter.ttf", "wrap_width": 3.0 * m, "color": "#ffe080" }),
        json!({ "text": "Fading", "size": 0.5 * m, "opacity": 0.5, "align": "right" }),
    ];
    for (at, text) in texts.into_iter().enumerate() {
        making.at(
            &format!("Text {at}"),
            [at as f32 * 3.5 - 3.8, -1.0],
            json!({ "WorldText": text }),
        );
    }
    let trail = json!({ "life": 0.5, "width": [0.5 * m, 0], "color": "#40e0ff" });
    making.at("Comet", [4.0, 0.0], json!({ "Trail": trail, "comet.rhai": {} }));
    let script = r##"
        fn on_tick(seconds) {
            let m = METRE;
            let up = UP;
            this.position = vec(4.0 + cos(time() * 8.0) * 0.8, sin(time() * 8.0) * 0.8 * up) * m;
            draw_line(vec(-4.8, -2.6 * up) * m, vec(-3.5, -2.0 * up) * m, "#ff8000");
            draw_rect(vec(-2.5, -2.3 * up) * m, vec(1.2, 0.6) * m, "#ff8000");
            draw_rect(vec(-1.0, -2.3 * up) * m, vec(1.2, 0.6) * m, "#ff8000", 0.1 * m);
            draw_circle(vec(0.3, -2.3 * up) * m, 0.4 * m, "#ff8000");
            draw_polygon([vec(1.0, -2.7 * up) * m, vec(2.4, -2.7 * up) * m, vec(1.5, -2.4 * up) * m, vec(1.0, -1.8 * up) * m], "#ff8000");
            draw_text(42, vec(3.5, -2.3 * up) * m, "#ff8000");
        }"##;
    let up = if kind == SceneKind::Flat { "-1.0" } else { "1.0" };
    making.file(
        "comet.rhai",
        script.replace("METRE", &format!("{m:?}")).replace("UP", up),
    );
    making
}

#[test]
fn shapes_lines_trails_texts_and_what_scripts_draw_look_right_in_2d_and_3d() {
    let mut all = RgbaImage::new(640, 720);
    for (row, kind) in KINDS.into_iter().enumerate() {
        let shown = picture(gallery(kind).game().run(&[], 50), [640, 360]);
        imageops::replace(&mut all, &shown, 0, row as i64 * 360);
    }
    matches_reference("tests/pictures/drawings", &all);
}

#[test]
fn a_concave_polygon_is_filled_by_triangles_of_its_own_area_whichever_way_it_runs() {
    let mut comb = [
        [0, 0],
        [5, 0],
        [5, 3],
        [4, 3],
        [4, 1],
        [3, 1],
        [3, 3],
        [2, 3],
        [2, 1],
        [1, 1],
        [1, 3],
        [0, 3],
    ]
    .map(|[x, y]| vec2(x as f32, y as f32));
    for _ in 0..2 {
        let area = |[a, b, c]: [usize; 3]| (comb[b] - comb[a]).perp_dot(comb[c] - comb[a]).abs() / 2.0;
        assert_eq!(triangulate(&comb).into_iter().map(area).sum::<f32>(), 11.0);
        comb.reverse();
    }
}

#[test]
fn a_text_shows_its_own_variables_then_those_above_it_then_the_games() {
    for kind in KINDS {
        let mut making = stage(kind);
        let script = r#"fn on_start() { set("amount", 1); set("gold", 2); set("score", 3); this.gold = 20; }"#;
        let declaring = |name: &str| json!({ "variables": [{ "name": name, "number": 10 }] });
        making.file("s.rhai", script).at(
            "Hero",
            [0.0; 2],
            json!({ "s.rhai": {}, "Variables": declaring("gold") }),
        );
        let text = json!({ "text": "{amount} {gold} {score} {unknown}" });
        making.add(
            "Hero/Label",
            json!({ "WorldText": text, "Variables": declaring("amount") }),
        );
        making.at("Far away", [500.0, 0.0], json!({ "WorldText": { "size": 1 } }));
        assert_eq!(words(making.game().run(&[], 2)), ["10 20 3 {unknown}"], "{kind}");
    }
}

#[test]
fn what_a_script_draws_lasts_for_one_tick_and_its_mistakes_are_named() {
    let mut making = stage(SceneKind::Flat);
    let script = r#"fn on_tick(seconds) { if held("use") { draw_text("Hello", vec(0, 0)); } }"#;
    making.file("s.rhai", script).add("Artist", json!({ "s.rhai": {} }));
    let mut game = making.game();
    assert_eq!(words(game.run(&["use"], 3)), ["Hello"]);
    assert!(words(game.run(&[], 1)).is_empty());

    for (code, complaint) in [
        (r##"draw_polygon([1, 2, 3], "#ffffff")"##, "points are vectors"),
        (r#"draw_circle(vec(0, 0), 4, "reddish")"#, "reddish"),
        (r##"loop { draw_circle(vec(0, 0), 4, "#ffffff"); }"##, "20000 things"),
    ] {
        let mut game = making
            .file("s.rhai", format!("fn on_tick(seconds) {{ {code} }}"))
            .game();
        game.step(&input(&[]));
        assert!(
            game.notes().iter().any(|note| note.text.contains(complaint)),
            "{:?}",
            game.notes()
        );
    }
}

#[test]
fn each_blend_mode_mixes_as_its_formula_says() {
    let expected = [
        ("normal", [0x40, 0x80, 0xff]),
        ("add", [0xc0, 0xff, 0xff]),
        ("multiply", [0x20, 0x40, 0x80]),
        ("screen", [0xa0, 0xc0, 0xff]),
        ("subtract", [0x40, 0x00, 0x00]),
    ];
    for kind in KINDS {
        for (mode, wanted) in expected {
            let mut making = stage(kind);
            making.add("Group", json!({ "Blend": { "mode": mode } }));
            making.add("Group/Square", json!({ "DrawnShape": square(kind, 2.0, "#4080ff") }));
            let got = color_at(&making.game(), [0.0; 2]);
            assert!(
                got.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1),
                "{kind}, {mode}: {got:?}"
            );
        }
    }
}

#[test]
fn a_sprite_flashes_as_a_white_silhouette() {
    let rules =
        json!({ "rules": [{ "when": "pressed", "action": "use", "do": [{ "do": "flash", "tint": "#ffffff" }] }] });
    let thing = json!({ "Sprite": { "image": "images/coin.png" }, "Rules": rules });
    let mut game = stage(SceneKind::Flat).add("Coin", thing).game();
    let before = picture(game.run(&[], 1), [320, 180]);
    let lit = picture(game.run(&["use"], 2), [320, 180]);
    let is_wall = |pixel: &image::Rgba<u8>| pixel.0[..3] == GREY;
    assert!(!before.pixels().all(is_wall));
    for (before, lit) in before.pixels().zip(lit.pixels()) {
        assert_eq!(lit.0, if is_wall(before) { before.0 } else { [0xff; 4] });
    }
}

#[test]
fn a_bar_over_the_head_shows_what_is_left_once_it_is_hurt() {
    for kind in KINDS {
        let rules = json!({ "rules": [{ "when": "pressed", "action": "use", "do": [{ "do": "hurt" }] }] });
        let bar = json!({ "size": [4, 0.5], "gap": 1, "color": "#ff0000", "background": "#0000ff" });
        let mut game = stage(kind)
            .add(
                "Ogre",
                json!({ "Health": { "full": 4 }, "OverheadBar": bar, "Rules": rules }),
            )
            .game();
        let along = |game: &Game| [-1.8, 0.8, 1.2, 2.2].map(|right| color_at(game, [right, 1.25]));
        assert_eq!(along(game.run(&[], 1)), [GREY; 4], "{kind}");
        assert_eq!(along(game.tap("use")), [RED, RED, BLUE, GREY], "{kind}");
    }
}

#[test]
fn sprites_texts_and_particles_are_blended_too() {
    let things = [
        json!({ "Sprite": { "image": "images/crate.png" } }),
        json!({ "WorldText": { "size": 16 } }),
        json!({ "Particles": { "size": [2, 2], "speed": 0 } }),
    ];
    for mut thing in things {
        for (mode, lightens) in [("add", true), ("multiply", false)] {
            thing["Blend"] = json!({ "mode": mode });
            let shown = picture(
                stage(SceneKind::Flat).add("Thing", thing.clone()).game().run(&[], 10),
                [320, 180],
            );
            let changed = Vec::from_iter(
                shown
                    .pixels()
                    .flat_map(|pixel| &pixel.0[..3])
                    .filter(|level| **level != 0x80),
            );
            assert!(
                changed.len() > 100 && changed.iter().all(|level| (**level > 0x80) == lightens),
                "{thing}"
            );
        }
    }
}

/// It is destroyed by the use action.
fn doomed(mut components: Value) -> Value {
    components["Rules"] = json!({ "rules": [{ "when": "pressed", "action": "use", "do": [{ "do": "destroy" }] }] });
    components
}

#[test]
fn particles_keep_their_emitters_place_in_the_order_even_when_it_is_gone() {
    for (on_top, in_front) in [(true, RED), (false, BLUE)] {
        let mut making = stage(SceneKind::Flat);
        let smoke = json!({ "size": [6, 6], "speed": 0, "rate": 200, "color": "#ff0000", "last_color": "#ff0000", "on_top": on_top });
        making.add("Stove", doomed(json!({})));
        making.add("Stove/Smoke", json!({ "Particles": smoke }));
        making.add("Lid", json!({ "DrawnShape": square(SceneKind::Flat, 1.0, "#0000ff") }));
        let mut game = making.game();
        for actions in [&[][..], &["use"]] {
            game.run(actions, 10);
            assert_eq!(
                [color_at(&game, [0.0; 2]), color_at(&game, [1.0, 0.0])],
                [in_front, RED]
            );
        }
        assert_eq!(game.count("Smoke"), 0);
    }
}

#[test]
fn shapes_are_sorted_by_their_lowest_point_and_a_label_stays_with_its_sprite() {
    let flat = SceneKind::Flat;
    let mut making = stage(flat);
    making.add("Sorted", json!({ "DepthSort": {} }));
    making.at(
        "Sorted/Near",
        [0.0, -0.5],
        json!({ "DrawnShape": square(flat, 2.0, "#ff0000") }),
    );
    making.at(
        "Sorted/Far",
        [0.0, 0.5],
        json!({ "DrawnShape": square(flat, 2.0, "#0000ff") }),
    );
    making.at(
        "Sorted/Hero",
        [0.0, -2.0],
        json!({ "Sprite": { "image": "images/crate.png" } }),
    );
    making.at(
        "Hero/Bar",
        [0.0, 3.0],
        json!({ "DrawnShape": square(flat, 0.5, "#808080") }),
    );
    let game = making.game();
    assert_eq!(
        [[0.0, 0.0], [0.7, 1.0], [0.0, 1.0]].map(|at| color_at(&game, at)),
        [RED, BLUE, GREY]
    );
}

#[test]
fn a_trail_follows_breaks_at_a_teleport_rewinds_and_outlasts_its_entity() {
    for kind in KINDS {
        let m = metre(kind);
        let mut making = stage(kind);
        let script = format!(
            r#"fn on_tick(seconds) {{ this.position += vec(if held("jump") {{ 5.0 }} else {{ 0.1 }}, 0) * {m:?}; }}"#
        );
        let trail = json!({ "life": 1, "width": [m, m], "color": "#ff0000", "last_color": "#ff0000" });
        making.file("s.rhai", script);
        making.at("Ball", [-5.0, 0.0], doomed(json!({ "Trail": trail, "s.rhai": {} })));
        let mut game = making.game();
        let mut snapshot = game.run(&[], 20).clone();
        let along = |game: &Game| [-4.0, 0.0, 3.0].map(|right| color_at(game, [right, 0.0]));
        assert_eq!(along(&game), [RED, GREY, GREY], "{kind}");
        assert_eq!(along(game.run(&["jump"], 1).run(&[], 20)), [RED, GREY, RED], "{kind}");
        assert!(picture(snapshot.run(&["jump"], 1).run(&[], 20), [320, 180]) == picture(&game, [320, 180]));
        assert_eq!(along(game.tap("use").run(&[], 35)), [GREY, GREY, RED], "{kind}");
        assert_eq!((game.count("Ball"), along(game.run(&[], 30))), (0, [GREY; 3]), "{kind}");
    }
}

#[test]
fn a_trail_is_in_a_saved_game_and_a_pack_draws_what_its_project_does() {
    let mut making = gallery(SceneKind::Flat);
    for (input, action) in [("jump", "save"), ("fire", "load")] {
        making.rule(
            input,
            json!({ "when": "pressed", "action": input, "do": [{ "do": action }] }),
        );
    }
    let mut game = making.game();
    let mut unloaded = game.run(&[], 40).run(&["jump"], 1).clone();
    game.run(&[], 20).run(&["fire"], 1);
    let shown = picture(unloaded.run(&[], 2), [320, 180]);
    assert!(picture(game.run(&[], 2), [320, 180]) == shown);

    making.document = unpacked(&packed(&making.document));
    assert!(picture(making.game().run(&[], 43), [320, 180]) == shown);
}

#[test]
fn a_large_scene_visits_only_the_drawings_near_the_view() {
    let mut making = stage(SceneKind::Flat);
    for at in 0..600 {
        let drawn = [
            json!({ "DrawnShape": {} }),
            json!({ "WorldText": {} }),
            json!({ "Line": {} }),
        ];
        making.at(&format!("Thing {at}"), [at as f32 * 20.0, 0.0], drawn[at % 3].clone());
    }
    let game = making.game();
    let world = game.picture();
    let counts = [(); 3].map(|()| {
        let frame = game.frame(&world, glam::uvec2(320, 180), 1.0);
        (frame.items.len(), frame.entities_visited)
    });
    assert!(counts[0].0 == 2 && counts[2].0 == 2 && counts[2].1 < 10, "{counts:?}");
}
