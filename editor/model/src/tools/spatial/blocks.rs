//! Dragging out a block on a floor or a wall, or a hole in one.

use super::faces;
use super::stroke::metres;
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::tool::{Effect, Gesture, ToolBehaviour};
use crate::editor::{Editor, menus};
use crate::edits::placement::{self, last_order, rehomed};
use crate::state::tools::options::BlockOptions;
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool};
use crate::tools::gestures::{ClickOrDrag, snap_hint, snapped};
use crate::tools::handles;
use crate::tools::sketch::Sketch;
use crate::viewport::surfaces::{self, Spot};
use crate::viewport::{hits, space};
use backlot_document::components::{Block, BlockShape, Transform3d};
use backlot_document::{Aabb, Entity, Id, IdSource, Ray};
use glam::{Affine3A, Quat, Vec3, vec3};
use std::f32::consts::{FRAC_PI_2, PI};

/// How far, in metres, a hole reaches past each side of what it is cut through.
const OVERSHOOT: f32 = 0.05;
/// A hole that would leave a lower sill than this, in metres, goes down to the wall's foot.
const LOWEST_SILL: f32 = 0.3;

fn begin(editor: &Editor, pointer: Pointer, mut ids: IdSource) -> Option<Box<dyn Gesture>> {
    let spot = surfaces::spot_at(editor, pointer.at, |_| true);
    // On a wall, the frame's z is the wall's normal.
    let turn = if spot.is_wall() {
        Quat::from_rotation_y(spot.normal.x.atan2(spot.normal.z))
    } else {
        Quat::IDENTITY
    };
    let frame = Affine3A::from_rotation_translation(turn, surfaces::snapped_spot(editor, spot, pointer.ctrl));
    let options = &editor.placing().block;
    let name = editor.free_entity_name(&if options.subtract {
        "Cut".into()
    } else {
        format!("{:?}", options.shape)
    });
    let press = ClickOrDrag::new(editor, pointer, hits::pick(editor, pointer.at));
    Some(Box::new(Draw {
        press,
        spot,
        frame,
        thickness: thickness(editor, spot),
        id: ids.fresh(),
        name,
        made: None,
    }))
}

/// How thick the block at a spot is.
fn thickness(editor: &Editor, spot: Spot) -> Option<f32> {
    const FAR: f32 = 1000.0;
    let back = Ray {
        origin: spot.point - spot.normal * FAR,
        direction: spot.normal,
    };
    Some(FAR - space::cast(editor, back, |id| Some(id) == spot.entity)?.distance).filter(|thickness| *thickness > 1e-3)
}

fn hover(editor: &Editor, overlay: &mut Overlay) {
    overlay.cursor = Cursor::Crosshair;
    let what = if editor.placing().block.subtract {
        "Drag on a block: cut through it"
    } else {
        "Drag on a floor or a wall: draw a block"
    };
    overlay.say(&[what, "Click: select", snap_hint(editor)]);
    if let Some(pointer) = editor.pointer() {
        let point = surfaces::snapped_spot(editor, surfaces::spot_at(editor, pointer.at, |_| true), pointer.ctrl);
        Sketch::new(editor, overlay).handle(point, Handle::Dot, Ink::Selection);
    }
}

struct Draw {
    press: ClickOrDrag,
    spot: Spot,
    /// Has the first corner at its origin.
    frame: Affine3A,
    thickness: Option<f32>,
    id: Id,
    name: String,
    /// What the block fills, in the frame.
    made: Option<Aabb>,
}

impl Draw {
    /// What is filled, and the way that the pointer went, in the frame.
    fn span(&self, editor: &Editor, pointer: Pointer) -> Option<(Aabb, Vec3)> {
        let options = &editor.placing().block;
        let step = surfaces::snap_step(editor, pointer.ctrl);
        let outwards = if self.spot.is_wall() { 2 } else { 1 };
        let ray = space::viewpoint(editor)
            .ray(pointer.at)
            .transformed(&self.frame.inverse());
        let drag = ray.on_plane(Vec3::ZERO, Vec3::AXES[outwards])?.clamp_length_max(2000.0);
        // A straight drag draws a wall one step thick.
        let mut corner = drag.map(|length| snapped(length.abs(), step).max(step.max(0.05)) * length.signum());
        let mut start = Vec3::ZERO;
        let way = if self.spot.normal.y < -0.5 { -1.0 } else { 1.0 };
        (start[outwards], corner[outwards]) = match (options.subtract, options.shape) {
            (true, _) => (
                OVERSHOOT * way,
                -way * (self.thickness.map_or(options.height, |thick| snapped(thick, 0.001)) + OVERSHOOT),
            ),
            (_, BlockShape::Sphere) => (0.0, way * corner.x.abs().min(corner[3 - outwards].abs())),
            _ => (0.0, way * options.height.max(0.01)),
        };
        let mut span = Aabb::spanning(start, corner);
        let wall = match self.spot.entity {
            Some(id) if options.subtract && self.spot.is_wall() => space::branch_box(editor, id),
            _ => None,
        };
        if let Some(foot) = wall
            .map(|wall| wall.min.y - self.frame.translation.y)
            .filter(|foot| span.min.y < foot + LOWEST_SILL && span.max.y > *foot)
        {
            span.min.y = foot;
        }
        Some((span, drag))
    }

    /// A cut goes under the block that it is drawn on, so that it moves and is copied with that.
    fn under_wall(&self, editor: &Editor, cut: &Entity) -> Option<Entity> {
        let scene = editor.scene()?;
        if !editor.placing().block.subtract {
            return None;
        }
        let wall = scene.get(self.spot.entity?).filter(|wall| wall.has::<Block>())?;
        let mut cut = rehomed(
            scene,
            cut,
            scene.own_place(cut),
            Some(wall.id),
            scene.place(Some(wall.id)),
        );
        cut.order = last_order(scene, Some(wall.id));
        Some(cut)
    }

    fn block(&self, editor: &Editor, (span, drag): (Aabb, Vec3)) -> Entity {
        let BlockOptions { shape, subtract, .. } = editor.placing().block.clone();
        let on_wall = self.spot.is_wall();
        // A ramp rises the way that it was dragged, and a cylinder lies along the normal.
        let turn = match shape {
            BlockShape::Ramp | BlockShape::Stairs if !on_wall && drag.x.abs() > drag.z.abs() => {
                Quat::from_rotation_y(-FRAC_PI_2 * drag.x.signum())
            }
            BlockShape::Ramp | BlockShape::Stairs if !on_wall && drag.z > 0.0 => Quat::from_rotation_y(PI),
            BlockShape::Cylinder | BlockShape::Plane if on_wall => Quat::from_rotation_x(FRAC_PI_2),
            _ => Quat::IDENTITY,
        };
        let size = (turn.inverse() * span.size())
            .abs()
            .map(|side| ((side * 1e3).round() / 1e3).max(0.01));
        // A plane lies just clear of what it is drawn on, or the two would flicker.
        let clear = if shape == BlockShape::Plane && self.spot.entity.is_some() {
            0.01
        } else {
            0.0
        };
        let base = span.centre() + turn * vec3(0.0, clear - size.y / 2.0, 0.0);
        let place = Transform3d::at(self.frame.transform_point3(base)).turned(Quat::from_affine3a(&self.frame) * turn);
        Entity::new(self.id, &self.name).with(place.rounded()).with(Block {
            shape,
            size,
            subtract,
            ..Block::default()
        })
    }
}

impl Gesture for Draw {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        let Some(span) = self.span(editor, pointer) else {
            return Vec::new();
        };
        if !self.press.is_drag(editor, pointer) {
            return Vec::new();
        }
        self.made = Some(span.0);
        let block = self.block(editor, span);
        let mut entity = self
            .under_wall(editor, &block)
            .unwrap_or_else(|| placement::under_default_parent(editor, block));
        entity.order = editor
            .scene()
            .and_then(|scene| scene.get(self.id))
            .map_or(entity.order, |drawn| drawn.order.clone());
        vec![Effect::Patches(editor.put([entity])), Effect::Select([self.id].into())]
    }

    fn release(&mut self, _: &Editor) -> Vec<Effect> {
        self.press.release()
    }

    fn label(&self, _: &Editor) -> String {
        format!("Add {}", self.name)
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        overlay.cursor = Cursor::Crosshair;
        overlay.hint.extend(
            self.made
                .map(|span| format!("{} m", span.size().to_array().map(metres).join(" × "))),
        );
        overlay.say(&[snap_hint(editor), "Esc: cancel"]);
    }
}

/// The faces of the selected block come first.
fn behaviour() -> ToolBehaviour {
    let behaviour = handles::behind_handles(
        |editor, pointer, ids| faces::begin(editor, pointer).or_else(|| begin(editor, pointer, ids)),
        |editor, overlay| {
            let mut handles = Overlay::default();
            let is_on_a_face = faces::hover(editor, &mut handles);
            if !is_on_a_face {
                hover(editor, overlay);
            }
            overlay.cover_with(handles, is_on_a_face);
        },
    );
    behaviour.usable_while(Editor::is_spatial)
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(Tool::BLOCK, "Draw blocks", behaviour())
        .menu(menus::BUILDING_TOOLS, 10)
        .keys(&["B"])
        .keywords("blockout greybox csg doorway subtract")
        .scope(Scope::Spatial);
    commands
        .add("CutBlocks", "Cut holes with blocks")
        .menu(menus::BUILDING_OPTIONS, 10)
        .keys(&["X"])
        .keywords("blockout greybox csg doorway subtract")
        .scope(Scope::Spatial)
        .checked(|editor| editor.placing().block.subtract)
        .run(|editor| editor.placing_mut().block.subtract ^= true)
        .run(|editor| editor.set_tool(Tool::BLOCK));
}
