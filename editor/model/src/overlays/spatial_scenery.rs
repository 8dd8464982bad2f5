//! The 3D overlay that is there whatever the tool: markers, and the reach of the selected lights, sounds, cameras and cuts.

use crate::editor::Editor;
use crate::state::tools::overlay::{Ink, Overlay, Shape};
use crate::tools::handles::knobs;
use crate::tools::sketch::{Sketch, ring};
use crate::viewport::{hits, space};
use backlot_document::components::{Block, Light, LightKind, Sound};
use backlot_world::{Viewpoint, frame};
use glam::{Affine3A, Vec2, Vec3};

/// Of a larger selection, only so many show their reach.
const MOST_SHOWN: usize = 16;
const MOST_LEAVES: usize = 2000;

pub(super) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let Some(world) = editor.world() else { return };
    let scene = world.scene();
    let mut sketch = Sketch::new(editor, overlay);
    for entity in editor.selected().take(MOST_SHOWN) {
        let matrix = scene.matrix3d(Some(entity.id));
        if let Some(light) = entity.get::<Light>() {
            lamp(&mut sketch, light, &matrix);
        }
        if let Some(sound) = entity.get::<Sound>().filter(|sound| sound.range > 0.0 && !sound.music) {
            for axis in Vec3::AXES {
                sketch.outline(&ring(matrix.translation.into(), axis, sound.range), Ink::Light);
            }
        }
        if let Some(cut) = entity.get::<Block>().filter(|block| block.subtract) {
            sketch.cuboid(cut.extent(), &matrix, Ink::Erase);
        }
        if let Some(seen) = frame::viewpoint_of(world, entity.id, editor.document().settings().window().as_vec2()) {
            frustum(&mut sketch, &seen, knobs::FRUSTUM, Ink::Camera);
        }
    }
    if let Some((orbit, size)) = editor
        .viewport()
        .frozen
        .filter(|(orbit, _)| *orbit != space::orbit(editor))
    {
        let seen = orbit.viewpoint(size);
        frustum(&mut sketch, &seen, seen.depth(orbit.target) * 1.5, Ink::Sensor);
    }
    if editor.view().show_visibility
        && let Some(sight) = space::sight(editor)
    {
        visibility(&mut sketch, &sight);
    }
    sketch.shapes.extend(
        hits::shown_markers(editor)
            .into_iter()
            .rev()
            .map(|(id, at)| Shape::Marker(at, id)),
    );
}

/// The leaves of a map that can be seen, those of the camera's own cell over them, and the faces of blocks that hide things.
fn visibility(sketch: &mut Sketch, sight: &backlot_world::OcclusionCuller) {
    if let Some(map) = sight.standing() {
        for (is_own, ink) in [(false, Ink::Guide), (true, Ink::Added)] {
            let leaves = map.leaves().filter(|leaf| (leaf.cell == Some(map.cell)) == is_own);
            for leaf in leaves.take(MOST_LEAVES) {
                sketch.cuboid(leaf.bounds, &map.matrix, ink);
            }
        }
    }
    for corners in sight.walls() {
        sketch.outline(corners, Ink::Light);
    }
}

fn frustum(sketch: &mut Sketch, seen: &Viewpoint, depth: f32, ink: Ink) {
    let near = seen.corners_at(0.0);
    let far = seen.corners_at(depth);
    for (near, far) in near.into_iter().zip(far) {
        sketch.line([near, far], ink);
    }
    sketch.outline(&near, ink);
    sketch.outline(&far, ink);
}

fn lamp(sketch: &mut Sketch, light: &Light, matrix: &Affine3A) {
    let at = Vec3::from(matrix.translation);
    let way = Vec3::from(-matrix.z_axis).normalize_or(Vec3::NEG_Y);
    let ink = Ink::Light;
    match light.kind {
        LightKind::Point => sketch.outline(&ring(at, Vec3::Y, light.range), ink),
        LightKind::Spot => {
            let edge = Vec2::from_angle(light.angle.to_radians() / 2.0) * light.range;
            let rim = ring(at + way * edge.x, way, edge.y);
            for point in rim.iter().step_by(12) {
                sketch.line([at, *point], ink);
            }
            sketch.outline(&rim, ink);
        }
        LightKind::Directional => {
            let unit = sketch.view.as_ref().map_or(1.0, |view| view.unit_at(at));
            let rim = ring(at, way, 18.0 * unit);
            for point in rim.iter().step_by(8) {
                sketch.line([*point, point + way * 130.0 * unit], ink);
            }
            sketch.outline(&rim, ink);
        }
    }
}
