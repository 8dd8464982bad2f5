//! The overlay that is there whatever the tool: grid, selection, markers, cameras and collision.

use crate::editor::Editor;
use crate::edits::assets::art_scale;
use crate::state::picking::{self, MARKER_RADIUS, has_marker, outline};
use crate::state::tools::overlay::{Ink, Overlay, Shape, circle, transformed};
use crate::tools::tiles::canvas::Canvas;
use crate::viewport::framing;
use backlot_document::components::{self, Collider, Orientation};
use backlot_document::{Area, Bounds, Collision, Entity};
use backlot_sim::collider_lines;
use glam::{Affine2, Vec2, vec2};

/// A grid whose lines would be closer than this, in points, is left out.
const FINEST_GRID: f32 = 12.0;
/// More outlines or markers than this are only noise.
const MOST_SHAPES: usize = 2000;

pub(super) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let Some(stage) = editor.stage() else { return };
    let world = &stage.world;
    let scene = stage.world.scene();
    let seen = framing::visible_area(editor);
    let canvas = editor.tile_layer().and_then(|layer| Canvas::of(editor, layer));
    if editor.view().show_grid && (!editor.is_playing() || canvas.is_some()) {
        grid(editor, canvas.as_ref(), overlay);
    }
    if editor.view().show_colliders {
        let layers = stage
            .index
            .near(world, seen)
            .filter(|layer| layer.get::<components::TileLayer>().is_some_and(|layer| layer.collides));
        for canvas in layers.filter_map(|layer| Canvas::of(editor, scene.get(layer.id)?)) {
            solid_tiles(editor, &canvas, overlay);
        }
    }
    for entity in stage
        .index
        .near(world, seen.grown(MARKER_RADIUS / framing::eye(editor).zoom))
        .take(MOST_SHAPES)
    {
        let matrix = scene.matrix(Some(entity.id));
        let marked = has_marker(entity, world);
        if editor.view().show_colliders || marked || editor.selection().contains(&entity.id) {
            collider(world, entity, matrix, overlay);
        }
        if let Some(shape) = entity.get::<components::Shape>() {
            let corners = transformed(shape.outline(), matrix);
            let ink = Ink::Own(shape.color);
            match shape.kind {
                components::ShapeKind::Polyline => overlay
                    .shapes
                    .extend(corners.array_windows().map(|ends| Shape::Line(*ends, ink))),
                _ => overlay.shapes.push(Shape::Outline(corners, ink)),
            }
        }
        if marked && ((editor.view().show_cameras && !editor.is_playing()) || !entity.has::<components::Camera>()) {
            overlay
                .shapes
                .push(Shape::Marker(picking::marker_at(entity, world), entity.id));
        }
    }
    let first_camera = if editor.view().show_cameras && !editor.is_playing() {
        world.camera()
    } else {
        None
    };
    let cameras = first_camera.into_iter().chain(editor.selection().iter().copied());
    for (id, bounds) in cameras.filter_map(|id| Some((id, framing::camera_bounds(editor, id)?))) {
        overlay.outline(bounds, Affine2::IDENTITY, Ink::Camera);
        overlay.shapes.extend(
            scene
                .get(id)
                .map(|camera| Shape::Label(bounds.min, camera.name.clone(), Ink::Camera)),
        );
    }
    for (entity, sound) in editor
        .selected()
        .take(64)
        .filter_map(|entity| Some((entity, entity.get::<components::Sound>()?)))
        .filter(|(_, sound)| sound.range > 0.0 && !sound.music)
    {
        overlay.shapes.push(Shape::Outline(
            circle(
                scene.matrix(Some(entity.id)).translation,
                Vec2::splat(sound.range * art_scale::metre(editor)),
            ),
            Ink::Light,
        ));
    }
    if let Some(canvas) = canvas
        && editor.tool().paints()
    {
        return canvas.tint(overlay, &editor.brush().marked, Ink::Camera);
    }
    for entity in editor.selected().take(MOST_SHAPES) {
        match outline(entity, world) {
            // Its handles show that it is selected.
            Some(_)
                if editor.selection().len() == 1
                    && (entity.has::<components::Shape>()
                        || entity.has::<components::Line>()
                        || entity.has::<components::Ground>()) => {}
            Some(bounds) => overlay.outline(bounds, scene.matrix(Some(entity.id)), Ink::Selection),
            None if scene.has_children(entity.id) && !entity.has::<components::Bone>() => {
                if let Some(all) = framing::branch_bounds(editor, entity.id) {
                    overlay.outline(all, Affine2::IDENTITY, Ink::Selection);
                }
            }
            None => {}
        }
    }
}

/// The cells of the selected layer, or else the snapping grid.
fn grid(editor: &Editor, canvas: Option<&Canvas>, overlay: &mut Overlay) {
    let snap = Affine2::from_scale(Vec2::splat(editor.view().grid_size.max(1) as f32));
    let matrix = canvas.map_or(snap, |canvas| canvas.matrix * canvas.lattice.matrix());
    let spacing = matrix.x_axis.length().min(matrix.y_axis.length()) * framing::eye(editor).zoom;
    let seen = framing::visible_area(editor).transformed(matrix.inverse());
    if spacing < FINEST_GRID || !seen.size().cmplt(Vec2::splat(MOST_SHAPES as f32)).all() {
        return;
    }
    match canvas.filter(|canvas| {
        matches!(
            canvas.lattice.orientation(),
            Orientation::Staggered | Orientation::Hexagonal
        )
    }) {
        Some(canvas) if canvas.seen.area() > 4 * MOST_SHAPES as u64 => {}
        Some(canvas) => {
            let outline = |cell| Shape::Outline(transformed(canvas.lattice.outline(cell), canvas.matrix), Ink::Grid);
            overlay.shapes.extend(canvas.seen.cells().map(outline));
        }
        None => {
            let min = seen.min.floor();
            let max = seen.max.ceil();
            let columns = (min.x as i32..=max.x as i32).map(|x| [vec2(x as f32, min.y), vec2(x as f32, max.y)]);
            let rows = (min.y as i32..=max.y as i32).map(|y| [vec2(min.x, y as f32), vec2(max.x, y as f32)]);
            overlay.shapes.extend(
                columns
                    .chain(rows)
                    .map(|ends| Shape::Line(ends.map(|end| matrix.transform_point2(end)), Ink::Grid)),
            );
        }
    }
}

fn solid_tiles(editor: &Editor, canvas: &Canvas, overlay: &mut Overlay) {
    if canvas.seen.area() > 20 * MOST_SHAPES as u64 {
        return;
    }
    let mut whole = [Vec::new(), Vec::new()];
    let assets = editor.document();
    for tiles in editor
        .world()
        .into_iter()
        .flat_map(|world| world.colliding_tiles(&canvas.layer))
    {
        let sets: Vec<_> = tiles.sets().iter().map(|path| assets.tile_set(path)).collect();
        for (at, cell) in canvas.seen.cells().map(|at| (at, tiles.get(at))) {
            let Some(set) = sets.get(cell.slot()).copied().flatten() else {
                continue;
            };
            let tile = set.tile(cell.tile());
            let sensor = tile.collision == Collision::Sensor;
            if tile.collision != Collision::None && tile.shapes.is_empty() && tile.collision != Collision::OneWay {
                whole[usize::from(sensor)].push(at);
            } else if tile.collision != Collision::None {
                let shapes = backlot_world::tile_shapes(at, cell, &canvas.lattice, set, assets).into_iter();
                overlay.shapes.extend(shapes.enumerate().map(|(index, shape)| {
                    let sensor = tile.collision_of(index) == Collision::Sensor;
                    Shape::Outline(
                        transformed(shape, canvas.matrix),
                        if sensor { Ink::Sensor } else { Ink::Solid },
                    )
                }));
            }
        }
    }
    for (cells, ink) in whole.into_iter().zip([Ink::Solid, Ink::Sensor]) {
        canvas.tint(overlay, &Area::from_cells(cells), ink);
    }
}

fn collider(world: &backlot_world::World, entity: &Entity, matrix: Affine2, overlay: &mut Overlay) {
    let Some(collider) = entity.get::<Collider>() else {
        return;
    };
    let half = collider.size / 2.0;
    let ink = if collider.sensor { Ink::Sensor } else { Ink::Solid };
    let round = circle(Vec2::ZERO, Vec2::splat(half.min_element())).into_iter();
    let points: Vec<Vec2> = match collider.shape {
        components::ColliderShape::Box => Bounds::spanning(-half, half).corners().into(),
        components::ColliderShape::Circle => round.collect(),
        components::ColliderShape::Capsule => round
            .map(|point| point + point.signum() * (half - half.min_element()))
            .collect(),
        components::ColliderShape::Polygon => {
            return overlay
                .shapes
                .push(Shape::Outline(transformed(collider.points.clone(), matrix), ink));
        }
        components::ColliderShape::Chain => {
            return overlay
                .shapes
                .push(Shape::Path(transformed(collider.points.clone(), matrix), ink));
        }
        components::ColliderShape::Path => {
            let Some(spline) = world.spline(entity) else { return };
            let line = transformed(spline.outline.clone(), matrix);
            let is_closed = entity.get::<components::Path>().is_some_and(|path| path.closed);
            return overlay.shapes.push(if is_closed {
                Shape::Outline(line, ink)
            } else {
                Shape::Path(line, ink)
            });
        }
        components::ColliderShape::Hull => {
            let lines = collider_lines(world, entity.id).into_iter();
            return overlay
                .shapes
                .extend(lines.map(|(ends, _)| Shape::Line(ends.map(glam::Vec3::truncate), ink)));
        }
    };
    overlay.shapes.push(Shape::Outline(
        transformed(points, matrix * Affine2::from_translation(collider.offset)),
        ink,
    ));
}
