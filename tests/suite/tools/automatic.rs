//! Terrains and rules.

use crate::support::*;
use backlot_document::components::AutoTiles;
use backlot_document::{CellRect, Document, Marks, SheetLayout, Terrain, TerrainSet, TileId, TileRule, Tiles};
use backlot_model::edits::assets::tile_sets;
use backlot_model::edits::components::fields;
use backlot_model::edits::tiles::layers;
use backlot_model::tools::tiles::painting;
use backlot_model::{Editor, Stamp, TerrainPick, Tool};
use backlot_world::World;
use glam::{IVec2, ivec2, uvec2};

/// An empty layer, with a terrain in hand that lies on the sheet as `layout` says.
fn with_layout(layout: &SheetLayout) -> Editor {
    let mut editor = blank_layer();
    let terrains = vec![Terrain {
        name: "Rock".into(),
        color: backlot_model::marker_color(0),
    }];
    let set = TerrainSet {
        name: "Rock".into(),
        kind: layout.kind,
        terrains,
        tiles: layout.tiles(TileId::default(), 1).collect(),
    };
    tile_sets::preview_tile_set(&mut editor, &tile_set(), |tiles| tiles.terrains = vec![set]);
    editor.commit("Terrain");
    editor.take_terrain(TerrainPick {
        tile_set: tile_set(),
        set: 0,
        terrain: 1,
    });
    editor
}

fn places(tiles: &Tiles, width: i32, height: i32) -> Vec<String> {
    let word = |at| {
        Some(tiles.get(at))
            .filter(|cell| !cell.is_empty())
            .map_or("-  ".into(), |cell| cell.tile().to_string())
    };
    (0..height)
        .map(|y| {
            (0..width)
                .map(|x| word(ivec2(x, y)))
                .collect::<Vec<_>>()
                .join(" ")
                .trim_end()
                .to_owned()
        })
        .collect()
}

#[test]
fn edges_follow_while_dragging_and_erasing() {
    let mut editor = with_layout(&SheetLayout::ALL[0]);
    editor.press(backlot_model::Pointer::at(cell(0, 0)), false);
    assert_eq!(places(&editor.tile_layer().unwrap().tiles, 3, 1), ["3.3 -   -"]);
    editor.hover(Some(backlot_model::Pointer::at(cell(2, 0))));
    assert_eq!(places(&editor.tile_layer().unwrap().tiles, 3, 1), ["0.3 1.3 2.3"]);
    editor.release();
    editor.drag(cell(0, 1), cell(2, 1));
    editor.set_tool(Tool::ERASER);
    editor.click(cell(1, 0));
    assert_eq!(
        places(&editor.tile_layer().unwrap().tiles, 3, 2),
        ["3.0 -   3.0", "0.2 1.3 2.2"]
    );
}

#[test]
fn any_painting_is_seamless_and_the_same_in_any_order() {
    let field = CellRect::spanning(IVec2::splat(-5), IVec2::splat(5));
    // A block of nine has no tiles for what is one cell wide.
    for (seed, layout) in (0..).zip(SheetLayout::ALL).filter(|(_, layout)| layout.columns > 3) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut cells = Vec::from_iter(field.cells().filter(|_| rng.u8(..10) < if seed == 2 { 2 } else { 7 }));
        let [first, second] = [(); 2].map(|()| {
            let mut editor = with_layout(layout);
            rng.shuffle(&mut cells);
            for at in cells.iter() {
                editor.click(cell(at.x, at.y));
            }
            editor.tile_layer().unwrap().tiles.clone()
        });
        assert_eq!(first, second, "{}", layout.name);
        let marks = std::collections::BTreeMap::from_iter(layout.tiles(TileId::default(), 1));
        let at = |at| {
            Some(first.get(at))
                .filter(|cell| !cell.is_empty())
                .map_or(Marks::default(), |cell| marks[&cell.tile()])
                .0
        };
        for here in CellRect::spanning(field.min - 2, field.max + 2).cells() {
            assert_eq!(
                [2, 5, 8].map(|side| at(here)[side]),
                [0, 3, 6].map(|side| at(here + IVec2::X)[side]),
                "{}",
                layout.name
            );
            assert_eq!(
                [6, 7, 8].map(|side| at(here)[side]),
                [0, 1, 2].map(|side| at(here + IVec2::Y)[side]),
                "{}",
                layout.name
            );
        }
        assert!(cells.iter().all(|at| !first.get(*at).is_empty()));
    }
}

#[test]
fn the_samples_terrain_has_inner_corners_and_variants() {
    let mut editor = blank_layer();
    editor.perform("TerrainBrush");
    editor.set_tool(painting::RECTANGLE);
    editor.drag(cell(0, 1), cell(40, 20));
    editor.drag(cell(2, 0), cell(3, 0));
    let tiles = &editor.tile_layer().unwrap().tiles;
    assert_eq!([2, 3].map(|x| tiles.get(ivec2(x, 1)).tile()), [tile(4, 0), tile(5, 0)]);
    let stones = tiles
        .bounds()
        .unwrap()
        .cells()
        .filter(|at| tiles.get(*at).tile() == tile(6, 1))
        .count();
    assert!((10..60).contains(&stones), "{stones}");
}

#[test]
fn two_terrains_that_no_tile_joins_get_a_third_between_them() {
    let layout = SheetLayout::ALL[2];
    let mut editor = with_layout(&layout);
    let on_sand = |(id, marks): (TileId, Marks)| {
        (
            id,
            Marks(std::array::from_fn(|place| {
                marks.0[place].max(u8::from(layout.kind.uses(place)))
            })),
        )
    };
    let mut tiles = std::collections::BTreeMap::from_iter(
        layout
            .tiles(tile(0, 0), 2)
            .chain(layout.tiles(tile(4, 0), 3))
            .map(on_sand),
    );
    tiles.extend([on_sand((tile(0, 3), Marks::default()))]);
    tile_sets::preview_tile_set(&mut editor, &tile_set(), |set| {
        set.terrains[0].terrains = vec![set.terrains[0].terrains[0].clone(); 3];
        set.terrains[0].tiles = tiles.clone();
    });
    editor.commit("Terrains");
    editor.set_tool(painting::RECTANGLE);
    for (terrain, from, to) in [(1, (-6, -6), (16, 16)), (2, (0, 0), (6, 6)), (3, (4, 3), (10, 3))] {
        editor.take_terrain(TerrainPick {
            tile_set: tile_set(),
            set: 0,
            terrain,
        });
        editor.drag(cell(from.0, from.1), cell(to.0, to.1));
    }
    let at = |at| tiles[&editor.tile_layer().unwrap().tiles.get(at).tile()].0;
    for here in CellRect::spanning(IVec2::splat(-3), IVec2::splat(13)).cells() {
        let right = at(here + IVec2::X);
        let below = at(here + IVec2::Y);
        assert_eq!(
            [2, 8, 6, 8].map(|corner| at(here)[corner]),
            [right[0], right[6], below[0], below[2]],
            "{here}"
        );
    }
    assert_eq!([at(ivec2(0, 0))[0], at(ivec2(4, 3))[0]], [2, 3]);
}

fn rule(pattern: [i32; 9], column: u32) -> TileRule {
    TileRule {
        pattern: pattern.into(),
        stamps: vec![vec![tile(column, 0)]],
        seed: column,
        ..TileRule::default()
    }
}

fn with_rules(rules: Vec<TileRule>) -> Editor {
    let mut editor = blank_layer();
    editor.perform("AddValueLayer");
    let path = editor.brush().set().unwrap().clone();
    tile_sets::preview_tile_set(&mut editor, &path, |set| set.rules = rules);
    editor.commit("Rules");
    editor
}

fn shown(editor: &Editor) -> &Tiles {
    editor.world().unwrap().tiles(editor.tile_layer().unwrap())
}

#[test]
fn the_first_rule_that_fits_wins_and_flips_mirror_it() {
    let edge = TileRule {
        flip_x: true,
        ..rule([0, 0, 0, -1, 1, 0, 0, 0, 0], 2)
    };
    let mut editor = with_rules(vec![
        rule([0, 0, 0, 0, -1, 0, 0, 1, 0], 3),
        edge,
        rule([0, 0, 0, 0, 1, 0, 0, 0, 0], 1),
    ]);
    editor.drag(cell(0, 1), cell(2, 1));
    assert_eq!(places(shown(&editor), 4, 2), ["3.0 3.0 3.0 -", "2.0 1.0 2.0 -"]);
    assert_eq!([0, 2].map(|x| shown(&editor).get(ivec2(x, 1)).flips().x), [false, true]);
    let saved = String::from_utf8(editor.document().to_files()["scenes/level-1.scene.json"].to_vec()).unwrap();
    assert!(
        saved.contains("\"1.0*3\"") && !saved.contains("3.0"),
        "only the values are saved"
    );
    editor.perform("Undo");
    assert!(shown(&editor).is_empty());
}

#[test]
fn a_stamp_rule_stacks_its_tiles_over_those_of_later_rules() {
    let tree = vec![tile(4, 4), tile(5, 4), tile(4, 5), tile(5, 5)];
    let anywhere = [0, 0, 0, 0, 1, 0, 0, 0, 0];
    let mut editor = with_rules(vec![
        TileRule {
            stamps: vec![tree],
            pivot: glam::Vec2::Y,
            stop: false,
            ..rule(anywhere, 0)
        },
        rule(anywhere, 1),
    ]);
    editor.click(cell(0, 0));
    let stacked = Vec::from_iter(shown(&editor).stacked(CellRect::ALL).map(|tile| tile.offset.to_array()));
    assert_eq!(
        (shown(&editor).get(IVec2::ZERO).tile(), stacked),
        (tile(1, 0), vec![[0, -16], [16, -16], [0, 0], [16, 0]])
    );
}

#[test]
fn following_edits_gives_what_a_fresh_start_does_and_chance_keeps_its_share() {
    let mut wide = TileRule {
        chance: 0.5,
        flip_y: true,
        stop: false,
        ..rule([0; 9], 4)
    };
    wide.resize(7);
    (wide.pattern[0], wide.pattern[48]) = (1, -TileRule::ANY);
    let mut editor = with_rules(vec![
        wide,
        TileRule {
            chance: 0.25,
            ..rule([0, 0, 0, 0, 1, 0, 0, 0, 0], 2)
        },
    ]);
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..25 {
        editor.set_tool(rng.choice([Tool::BRUSH, painting::RECTANGLE, Tool::ERASER]).unwrap());
        editor.drag(
            cell(rng.i32(-40..40), rng.i32(-40..40)),
            cell(rng.i32(-40..40), rng.i32(-40..40)),
        );
    }
    let reopened = Document::from_files(&editor.document().to_files()).unwrap();
    let fresh = World::new(&reopened, editor.scene_path().unwrap()).unwrap();
    let layer = editor.tile_layer().unwrap().clone();
    assert_eq!(fresh.tiles(&layer), shown(&editor));
    let placed = shown(&editor)
        .bounds()
        .unwrap()
        .cells()
        .filter(|at| shown(&editor).get(*at).tile() == tile(2, 0))
        .count();
    assert!((placed as f64 / layer.tiles.count() as f64 - 0.25).abs() < 0.04);

    let before = shown(&editor).clone();
    fields::preview_field(&mut editor, "AutoTiles", "seed", |_| 1.into());
    assert!(*shown(&editor) != before && editor.tile_layer().unwrap().get::<AutoTiles>().unwrap().seed == 1);
}

#[test]
fn solid_values_hold_a_character() {
    let mut editor = crate::gameplay::stepping::level(&[]);
    editor.perform("AddValueLayer");
    editor.drag(cell(0, 10), cell(5, 10));
    assert!(
        (crate::gameplay::stepping::hold(&mut crate::gameplay::stepping::start(&editor), &[], 60)[59].y - 152.0).abs()
            < 0.2
    );
}

#[test]
fn a_tile_is_replaced_in_the_scene_or_with_shift_in_the_project() {
    let bricks_in_meadow = |editor: &Editor| {
        let tiles = &editor
            .document()
            .scene(&path("scenes/meadow.scene.json"))
            .unwrap()
            .find("Ground")
            .unwrap()
            .tiles;
        tiles
            .bounds()
            .unwrap()
            .cells()
            .filter(|at| tiles.get(*at).tile() == tile(4, 2))
            .count()
    };
    for (shift, left) in [(false, 1), (true, 0)] {
        let mut editor = blank_layer();
        editor.drag(cell(0, 0), cell(2, 0));
        editor.take_stamp(Stamp::of(&tile_set(), [(IVec2::ZERO, tile(6, 2))]));
        editor.set_tool(painting::REPLACE);
        editor.stroke(
            backlot_model::Pointer {
                shift,
                ..backlot_model::Pointer::at(cell(1, 0))
            },
            cell(1, 0),
            false,
        );
        assert_eq!(
            (editor.map(4, 1), bricks_in_meadow(&editor)),
            (vec!["666.".into()], left)
        );
    }
}

#[test]
fn a_wider_image_leaves_the_map_as_it_was() {
    let mut files = sample().to_files();
    let mut wider = image::RgbaImage::new(200, 128);
    image::imageops::replace(
        &mut wider,
        &image::load_from_memory(&files["images/tiles.png"])
            .unwrap()
            .into_rgba8(),
        0,
        0,
    );
    let mut png = std::io::Cursor::new(Vec::new());
    wider.write_to(&mut png, image::ImageFormat::Png).unwrap();
    files.insert("images/tiles.png".into(), png.into_inner().into());
    let [before, after] = [sample(), Document::from_files(&files).unwrap()].map(|document| {
        let world = World::new(&document, document.find_scene(None).unwrap()).unwrap();
        crate::drawing::pictures::tiles_in(&world, glam::Vec2::ZERO, uvec2(640, 240).as_vec2())
    });
    assert!(before == after);
}

#[test]
fn a_large_layer_gets_its_tiles_bit_by_bit_from_the_view_outwards() {
    let mut editor = with_rules(vec![rule([0, 0, 0, 0, 1, 0, 0, 0, 0], 1)]);
    editor.set_tool(painting::RECTANGLE);
    editor.drag(cell(0, 0), cell(399, 299));
    let near = ivec2(10, 5);
    let far = ivec2(399, 299);
    assert!(layers::run_rules(&mut editor) > 0);
    assert!(!shown(&editor).get(near).is_empty() && shown(&editor).get(far).is_empty());

    editor.perform("PlayScene");
    let played = editor.playing().unwrap().runner.game().world();
    assert_eq!(
        played.tiles(editor.tile_layer().unwrap()).count(),
        400 * 300,
        "a game waits for all of them"
    );
    editor.perform("Stop");

    while layers::run_rules(&mut editor) > 0 {}
    fields::preview_field(&mut editor, "AutoTiles", "size", |_| [64, 64].into());
    while layers::run_rules(&mut editor) > 0 {}
    assert_eq!(
        shown(&editor).count(),
        64 * 64,
        "what the old rules made outside is gone"
    );
}
