//! Baking any level: the ways over its navmesh are those that a flood fill finds.

use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::BlockShape;
use backlot_document::{Document, Files, IdSource};
use backlot_model::edits::project::navmesh;
use backlot_model::{Editor, builtin_commands};
use backlot_sim::{Able, Navmesh, Spot, Way};
use glam::{IVec2, Vec3, Vec3Swizzles, ivec2, vec3};
use serde_json::json;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

/// A square top-down level, whose cells are a metre wide.
struct Map {
    side: i32,
    is_solid: Vec<bool>,
}

impl Map {
    fn new(side: i32, is_solid: impl FnMut(IVec2) -> bool) -> Self {
        Self {
            side,
            is_solid: (0..side * side)
                .map(|index| ivec2(index % side, index / side))
                .map(is_solid)
                .collect(),
        }
    }

    fn is_open(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0
            && cell.max_element() < self.side
            && !self.is_solid[(cell.y * self.side + cell.x) as usize]
    }

    fn editor(&self) -> Editor {
        let mut chunks = serde_json::Map::new();
        for top in (0..self.side).step_by(32) {
            for left in (0..self.side).step_by(32) {
                let tile = |x, y| if self.is_open(ivec2(x, y)) { "0.0" } else { "1.0" };
                let row = |y| Vec::from_iter((left..self.side.min(left + 32)).map(|x| tile(x, y))).join(" ");
                chunks.insert(
                    format!("{},{}", left / 32, top / 32),
                    (top..self.side.min(top + 32)).map(row).collect(),
                );
            }
        }
        let tiles = json!({ "sets": ["a.tileset.json"], "chunks": chunks });
        let components = json!({ "Transform": {}, "TileLayer": {} });
        let layer = json!({ "id": "00000000000000a1", "name": "Ground", "order": "i", "components": components, "tiles": tiles });
        let files = [
            (
                "backlot.json",
                json!({ "format": 1, "name": "Map", "start_scene": "a.scene.json" }),
            ),
            (
                "a.tileset.json",
                json!({ "name": "A", "image": "a.png", "tiles": { "1.0": { "collision": "solid" } } }),
            ),
            (
                "a.scene.json",
                json!({ "kind": "2d", "name": "A", "entities": [layer] }),
            ),
        ];
        let mut files = Files::from_iter(files.map(|(name, json)| (name.into(), json.to_string().into_bytes().into())));
        files.insert(
            "a.png".into(),
            sample().image(&path("images/tiles.png")).unwrap().bytes().clone(),
        );
        Editor::new(
            Document::from_files(&files).unwrap(),
            Default::default(),
            IdSource::seeded(1),
            builtin_commands(),
        )
    }

    /// The steps to each cell that can be walked to.
    fn flood(&self, from: IVec2) -> HashMap<IVec2, u32> {
        let mut steps = HashMap::from([(from, 0)]);
        let mut open = VecDeque::from([from]);
        while let Some(cell) = open.pop_front() {
            for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| cell + way) {
                if self.is_open(next) && !steps.contains_key(&next) {
                    steps.insert(next, steps[&cell] + 1);
                    open.push_back(next);
                }
            }
        }
        steps
    }

    fn compare_ways(&self, rng: &mut fastrand::Rng, name: &str) {
        let mesh = baked(&mut self.editor());
        let mut any_cell = || {
            let cells = std::iter::repeat_with(|| ivec2(rng.i32(0..self.side), rng.i32(0..self.side)));
            // A pocket of a few cells has too little room to count as ground.
            cells
                .filter(|cell| self.is_open(*cell))
                .find(|cell| self.has_room(*cell))
                .unwrap()
        };
        let spot = |cell: IVec2| {
            let middle = vec3(cell.x as f32 + 0.5, 0.0, cell.y as f32 + 0.5);
            let spot = mesh.locate(middle).unwrap();
            assert!(
                spot.at.xz().distance(middle.xz()) < 0.35,
                "{name}: {cell} is off the mesh"
            );
            spot
        };
        for _ in 0..3 {
            let from = any_cell();
            let steps = self.flood(from);
            for _ in 0..15 {
                let to = any_cell();
                let way = mesh.way(spot(from), spot(to), Able::ALL);
                assert_eq!(way.arrives, steps.contains_key(&to), "{name}: from {from} to {to}");
                let corners = corners(spot(from), &way);
                let most = steps.get(&to).map_or(f32::MAX, |steps| 1.25 * *steps as f32 + 2.0);
                assert!(length(&corners) <= most, "{name}: from {from} to {to} by {corners:?}");
                for [a, b] in corners.array_windows() {
                    let count = (a.distance(*b) * 10.0).ceil().max(1.0);
                    for point in (0..=count as u32).map(|step| a.lerp(*b, step as f32 / count).xz()) {
                        let body = [
                            point - 0.14,
                            point + 0.14,
                            point + glam::vec2(0.14, -0.14),
                            point - glam::vec2(0.14, -0.14),
                        ];
                        let is_clear = body.iter().all(|corner| self.is_open(corner.floor().as_ivec2()));
                        assert!(is_clear, "{name}: from {from} to {to} at {point}");
                    }
                }
            }
        }
    }

    fn has_room(&self, cell: IVec2) -> bool {
        let mut cells = vec![cell];
        for next in 0..5 {
            let Some(&cell) = cells.get(next) else { return false };
            let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| cell + way);
            cells.extend(Vec::from_iter(
                around
                    .into_iter()
                    .filter(|cell| self.is_open(*cell) && !cells.contains(cell)),
            ));
        }
        true
    }
}

/// Bakes, and sees that each link between two polygons leads back too.
fn baked(editor: &mut Editor) -> Arc<Navmesh> {
    editor.perform("BakeNavigation");
    let mesh = navmesh::current_navmesh(editor).unwrap_or_else(|| panic!("{:?}", editor.take_notice()));
    for (index, polygon) in (0..).zip(mesh.polygons()) {
        for ([a, b], beyond) in polygon.edges().filter_map(|(ends, beyond)| Some((ends, beyond?))) {
            let leads_back =
                |([c, d], back): ([Vec3; 2], _)| back == Some(index) && [c.xz(), d.xz()] == [b.xz(), a.xz()];
            assert!(mesh.polygons()[beyond as usize].edges().any(leads_back), "{a} to {b}");
        }
    }
    mesh
}

fn corners(from: Spot, way: &Way) -> Vec<Vec3> {
    [from.at]
        .into_iter()
        .chain(way.steps.iter().map(|step| step.to.at))
        .collect()
}

fn length(corners: &[Vec3]) -> f32 {
    corners.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

#[test]
fn ways_over_random_maps_are_those_of_a_flood_fill() {
    for seed in 0..36 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let side = [12, 32, 33, 48, 70, 20][seed as usize % 6];
        let share = [0.01, 0.05, 0.1, 0.2, 0.3, 0.4][seed as usize / 6];
        Map::new(side, |_| rng.f32() < share).compare_ways(&mut rng, &format!("seed {seed}"));
    }
}

#[test]
fn a_large_furnished_map_keeps_its_narrow_doorways() {
    let mut rng = fastrand::Rng::with_seed(1);
    let is_wall = |cell: IVec2| (cell % 8).min_element() == 0 && (cell % 8).max_element() != 4;
    Map::new(300, |cell| is_wall(cell) || rng.f32() < 0.04).compare_ways(&mut rng, "dungeon");
}

#[test]
fn a_way_over_open_ground_is_straight() {
    let mesh = baked(&mut Map::new(200, |_| false).editor());
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let [from, to] = [(); 2].map(|()| mesh.locate(vec3(rng.f32(), 0.0, rng.f32()) * 200.0).unwrap());
        assert_eq!(
            corners(from, &mesh.way(from, to, Able::ALL)).len(),
            2,
            "{from:?} {to:?}"
        );
    }
}

#[test]
fn cluttered_3d_levels_bake_and_a_ramp_leads_to_a_floor_over_another() {
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut editor = room();
        editor.block("Field", BlockShape::Box, [0.0, -1.0, 0.0], [50.0, 1.0, 50.0]);
        editor.block("Ramp", BlockShape::Ramp, [5.0, 0.0, 19.0], [3.0, 4.0, 10.0]);
        editor.block("Deck", BlockShape::Box, [5.0, 3.7, 6.0], [20.0, 0.3, 16.0]);
        for _ in 0..60 {
            let place = [rng.f32() * 44.0 - 22.0, rng.f32() * 1.5 - 0.5, rng.f32() * -18.0 - 5.0];
            let shape = rng
                .choice([BlockShape::Box, BlockShape::Ramp, BlockShape::Stairs])
                .unwrap();
            editor.block("Clutter", shape, place, [(); 3].map(|()| 0.2 + rng.f32() * 2.5));
            editor.set("Transform3d", "rotation", json!([rng.u8(..20), rng.u8(..), 0]));
        }
        let mesh = baked(&mut editor);
        let [under, over] = [0.0, 4.0].map(|height| mesh.locate(vec3(12.0, height, 2.0)).unwrap());
        let mut on_foot = Able::ALL;
        on_foot.jump = None;
        let way = mesh.way(under, over, on_foot);
        assert!(under.at.y < 0.5 && over.at.y > 3.5, "{under:?} {over:?}");
        assert!(
            way.arrives && (35.0..55.0).contains(&length(&corners(under, &way))),
            "seed {seed}: {way:?}"
        );
    }
}

#[test]
fn a_level_past_the_limit_is_refused_as_too_large() {
    let mut editor = room();
    editor.block("Plain", BlockShape::Box, [0.0, -1.0, 0.0], [3000.0, 1.0, 3000.0]);
    editor.perform("BakeNavigation");
    assert!(navmesh::current_navmesh(&editor).is_none() && editor.take_notice().unwrap().contains("too large"));
}
