//! The grid brush, for modular kits: floors in the cells, walls on their edges and pillars on their corners.

use super::stroke::{Stroke, asset_of, piece_in_hand, pieces_near};
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::tool::{Effect, Gesture, ToolBehaviour};
use crate::editor::{Editor, menus};
use crate::edits::assets::previews;
use crate::state::tools::options::{Anchor, KitOptions};
use crate::state::tools::overlay::{Cursor, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind};
use crate::tools::handles;
use crate::tools::sketch::Sketch;
use crate::viewport::{space, surfaces};
use backlot_document::components::Transform3d;
use backlot_document::{Aabb, AssetPath, IdSource};
use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use std::collections::HashSet;

/// No drag reaches further than this many cells from where it began.
const FURTHEST: i32 = 100;
pub const KIT: Tool = Tool::new("KitTool", ToolKind::Builds);

/// Gives the two brushes a model, a prefab or an image. Its shape tells the grid brush where it goes.
pub fn take_piece(editor: &mut Editor, path: &AssetPath) {
    if editor.placing_mut().piece.replace(path.clone()).as_ref() == Some(path) {
        return;
    }
    let size = previews::extent_of(editor, path, 0).size();
    editor.placing_mut().scatter.spacing = ((size.xz().max_element() * 12.0).ceil() / 10.0).max(0.1);
    let long = size.xz().max_element();
    let short = size.xz().min_element();
    let kit = &mut editor.placing_mut().kit;
    let is_wall = short < long * 0.45 && size.y > short;
    let is_floor = size.y < short * 0.3;
    if !kit.measured && (is_wall || is_floor) {
        kit.cell = if long > 0.75 {
            (long * 2.0).round() / 2.0
        } else {
            long.max(0.01)
        };
        kit.measured = true;
    }
    kit.anchor = match long / kit.cell {
        0.8.. if is_wall => Anchor::Edges,
        ..0.8 if size.y > kit.cell * 0.7 => Anchor::Corners,
        _ => Anchor::Cells,
    };
}

/// The grid, with the piece in hand.
struct Grid {
    pub(crate) options: KitOptions,
    pub(crate) extent: Aabb,
}

impl Grid {
    fn new(editor: &Editor, piece: &AssetPath) -> Self {
        Self {
            options: KitOptions {
                cell: editor.placing().kit.cell.max(0.01),
                ..editor.placing().kit.clone()
            },
            extent: previews::extent_of(editor, piece, 0),
        }
    }

    /// The pointer on the floor, in cells. For a piece that goes on edges, a wall under the pointer stands for its foot.
    fn under(&self, editor: &Editor, at: Vec2) -> Option<Vec2> {
        let point = space::viewpoint(editor)
            .ray(at)
            .on_plane(Vec3::Y * self.options.level, Vec3::Y)?;
        let storey = self.options.level..self.options.level + self.extent.size().y;
        let wall = (self.options.anchor == Anchor::Edges).then(|| surfaces::spot_at(editor, at, |_| true));
        let point = wall
            .filter(|spot| spot.is_wall() && storey.contains(&spot.point.y))
            .map_or(point, |spot| spot.point);
        Some(point.xz() / self.options.cell).filter(|cells| cells.abs().max_element() < 1e6)
    }

    /// The places for a drag, in half cells: a cell's middle is odd both ways, an edge one way, and a corner neither.
    /// Cells and corners fill a rectangle. Edges run in a line, or round a room if the drag spans cells both ways.
    fn places(&self, from: Vec2, to: Vec2) -> Vec<IVec2> {
        let to = to.clamp(from - FURTHEST as f32, from + FURTHEST as f32);
        let cell = |at: Vec2| at.floor().as_ivec2() * 2 + 1;
        let corner = |at: Vec2| at.round().as_ivec2() * 2;
        let between = |a: IVec2, b: IVec2| backlot_document::CellRect::spanning(a, b).cells();
        let like = |a: IVec2, b: IVec2| between(a, b).filter(move |at| (at - a) % 2 == IVec2::ZERO).collect();
        match self.options.anchor {
            Anchor::Cells => like(cell(from), cell(to)),
            Anchor::Corners => like(corner(from), corner(to)),
            Anchor::Edges if corner(from) == corner(to) || from.distance(to) < 0.5 => {
                let off_line = (from - from.round()).abs();
                let mut edge = cell(from);
                edge[off_line.min_position()] = corner(from)[off_line.min_position()];
                vec![edge]
            }
            Anchor::Edges => {
                let a = corner(from);
                let b = corner(to);
                let on_rim = |at: &IVec2| (at.x + at.y) % 2 != 0 && (at.cmpeq(a) | at.cmpeq(b)).any();
                between(a, b).filter(on_rim).collect()
            }
        }
    }

    fn point(&self, place: IVec2) -> Vec3 {
        vec3(place.x as f32, 0.0, place.y as f32) * self.options.cell / 2.0 + Vec3::Y * self.options.level
    }

    fn transform(&self, place: IVec2) -> Transform3d {
        let KitOptions {
            anchor, turns, cell, ..
        } = self.options;
        let crosswise = (place.x % 2 == 0) == (self.extent.size().x >= self.extent.size().z);
        let quarters = if anchor == Anchor::Edges {
            u32::from(crosswise) + 2 * (turns % 2)
        } else {
            turns % 4
        };
        // Some kits have a piece's origin at its end and not in its middle.
        let off = self.extent.centre().with_y(0.0).map(|off| {
            if anchor != Anchor::Corners && off.abs() > cell * 0.3 {
                off
            } else {
                0.0
            }
        });
        let degrees = [0.0, 90.0, 180.0, -90.0][quarters as usize];
        let position = self.point(place) - Quat::from_rotation_y(f32::to_radians(degrees)) * off;
        Transform3d {
            rotation: Vec3::Y * degrees,
            ..Transform3d::at(position)
        }
        .rounded()
    }

    fn draw(&self, editor: &Editor, about: Vec2, ink: Ink, overlay: &mut Overlay) {
        const AROUND: i32 = 2;
        let first = about.floor().as_ivec2() * 2;
        let mut sketch = Sketch::new(editor, overlay);
        for line in -AROUND..=AROUND + 1 {
            for (across, along) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X)] {
                sketch.line(
                    [-AROUND, AROUND + 1].map(|end| self.point(first + (across * line + along * end) * 2)),
                    ink,
                );
            }
        }
    }
}

fn begin(editor: &Editor, pointer: Pointer, ids: IdSource) -> Option<Box<dyn Gesture>> {
    let stroke = Stroke::new(editor, pointer.shift, ids)?;
    let grid = Grid::new(editor, &stroke.piece);
    let from = grid.under(editor, pointer.at)?;
    Some(Box::new(Lay {
        stroke,
        grid,
        from,
        to: from,
    }))
}

fn hover(editor: &Editor, overlay: &mut Overlay) {
    let Some(piece) = piece_in_hand(editor, overlay) else {
        return;
    };
    let grid = Grid::new(editor, piece);
    let drag = if grid.options.anchor == Anchor::Edges {
        "Drag from corner to corner: a wall, or a room"
    } else {
        "Drag: fill a rectangle"
    };
    overlay.say(&["Click: place", drag, "Shift: erase", "Z: turn"]);
    let Some((pointer, under)) = editor
        .pointer()
        .and_then(|pointer| Some((pointer, grid.under(editor, pointer.at)?)))
    else {
        return;
    };
    grid.draw(
        editor,
        under,
        if pointer.shift { Ink::Erase } else { Ink::Guide },
        overlay,
    );
    let place = if pointer.shift {
        None
    } else {
        grid.places(under, under).pop()
    };
    overlay.piece = previews::preview_world(editor, piece, 0).zip(place.map(|place| grid.transform(place).matrix()));
}

/// Places its pieces on release.
struct Lay {
    stroke: Stroke,
    grid: Grid,
    from: Vec2,
    to: Vec2,
}

impl Gesture for Lay {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        self.to = self.grid.under(editor, pointer.at).unwrap_or(self.to);
        Vec::new()
    }

    /// A piece takes the place of one of about its size, as a doorway does of a wall, and leaves a floor alone.
    fn release(&mut self, editor: &Editor) -> Vec<Effect> {
        let mut places = Vec::new();
        let mut gone = Vec::new();
        let mut seen = HashSet::new();
        for place in self
            .grid
            .places(self.from, self.to)
            .into_iter()
            .map(|place| self.grid.transform(place))
        {
            let covered = self.grid.extent.transformed(&place.matrix());
            let cell = self.grid.options.cell;
            let alike = |other: Aabb| {
                [other.min - covered.min, other.max - covered.max]
                    .iter()
                    .all(|by| by.abs().max_element() < covered.size().max_element().min(cell) * 0.2)
            };
            let mut there = pieces_near(editor, covered.centre(), cell * 0.25);
            there.retain(|(entity, _)| {
                space::branch_box(editor, entity.id).is_some_and(alike) && seen.insert(entity.id)
            });
            let same = |entity: &backlot_document::Entity| {
                asset_of(entity) == Some(&self.stroke.piece) && entity.transform3d() == place
            };
            if self.stroke.erases || !there.iter().any(|(entity, _)| same(entity)) {
                gone.extend(there.into_iter().map(|(entity, _)| entity.clone()));
                places.extend((!self.stroke.erases).then_some(place));
            }
        }
        self.stroke.effects(editor, places, &gone)
    }

    fn label(&self, _: &Editor) -> String {
        self.stroke.label()
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        const MOST_SHOWN: usize = 400;
        let places = self.grid.places(self.from, self.to);
        let ink = if self.stroke.erases { Ink::Erase } else { Ink::Selection };
        self.grid.draw(editor, self.to, Ink::Guide, overlay);
        let mut sketch = Sketch::new(editor, overlay);
        let covered = |place: &IVec2| self.grid.extent.transformed(&self.grid.transform(*place).matrix());
        if places.len() < MOST_SHOWN {
            for place in places.iter() {
                sketch.cuboid(covered(place), &Default::default(), ink);
            }
        } else if let Some(all) = places.iter().map(covered).reduce(Aabb::union) {
            sketch.cuboid(all, &Default::default(), ink);
        }
        overlay.cursor = Cursor::Crosshair;
        overlay.hint.push(format!(
            "Release to {} {}",
            if self.stroke.erases { "erase" } else { "place" },
            places.len()
        ));
        overlay.say(&["Esc: cancel"]);
    }
}

fn behaviour() -> ToolBehaviour {
    handles::behind_handles(begin, hover)
        .usable_while(Editor::is_spatial)
        .after_gesture(|editor| editor.view_mut().kit_cell = Some(editor.placing().kit.cell))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(KIT, "Grid brush", behaviour())
        .menu(menus::BUILDING_TOOLS, 20)
        .keys(&["P"])
        .keywords("modular kit gridmap")
        .scope(Scope::Spatial);
    commands
        .add("TurnPiece", "Turn the grid brush's piece")
        .menu(menus::BUILDING_OPTIONS, 20)
        .keys(&["Z"])
        .scope(Scope::Spatial)
        .when(|editor| editor.tool() == KIT)
        .run(|editor| editor.placing_mut().kit.turns = (editor.placing().kit.turns + 1) % 4);
}
