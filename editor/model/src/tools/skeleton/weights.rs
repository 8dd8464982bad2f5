//! The weight brush, which paints how much one bone pulls on a sprite's mesh.

use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::tool::{Effect, Gesture, ToolBehaviour};
use crate::editor::{Editor, menus};
use crate::state::picking;
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay, Shape, circle};
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind};
use crate::tools::handles::bones::kite;
use crate::viewport::{figures, framing};
use backlot_document::components::Deform;
use backlot_document::{Color, Entity};
use backlot_world::frame;
use glam::Vec2;
use std::collections::BTreeMap;
use std::sync::Arc;

pub const WEIGHTS: Tool = Tool::new("WeightTool", ToolKind::Rigs);

/// The selected sprite, its mesh, and how many bones that has weights for.
fn subject(editor: &Editor) -> Option<(&Arc<Entity>, &Deform, usize)> {
    let entity = editor.sole_selected()?;
    entity
        .get::<Deform>()
        .map(|mesh| (entity, mesh, mesh.binds.len() / 6))
        .filter(|(.., count)| *count > 0)
}

/// Where each corner of the mesh is, by its number.
fn corners(editor: &Editor, entity: &Entity) -> BTreeMap<usize, Vec2> {
    editor
        .world()
        .into_iter()
        .flat_map(|world| frame::facets(world, entity))
        .flat_map(|facet| facet.indices.into_iter().zip(facet.corners))
        .collect()
}

fn hover(editor: &Editor, overlay: &mut Overlay) {
    let Some((world, (entity, mesh, count))) = editor.world().zip(subject(editor)) else {
        return;
    };
    let bone = editor.weights().bone.min(count - 1);
    let zoom = framing::eye(editor).zoom;
    let heat = |corner: usize| {
        let weight = mesh.weights.get(corner * count + bone).copied().unwrap_or_default();
        Ink::Own(Color([weight, 0x40 + weight.min(255 - weight), 255 - weight, 0xff]))
    };
    for facet in frame::facets(world, entity) {
        let around = facet.corners;
        overlay.shapes.extend([
            Shape::Fill(around.into(), heat(facet.indices[0])),
            Shape::Outline(around.into(), Ink::Guide),
        ]);
    }
    overlay.shapes.extend(
        corners(editor, entity)
            .into_iter()
            .map(|(corner, at)| Shape::Handle(at, Handle::Dot, heat(corner))),
    );
    if let Some(ends) = mesh.bones.get(bone).and_then(|id| world.bone((*id)?)) {
        kite(overlay, ends.map(|end| end.truncate()), zoom, Ink::Selection);
    }
    overlay.shapes.extend(editor.pointer().map(|pointer| {
        Shape::Outline(
            circle(pointer.at, Vec2::splat(editor.weights().radius / zoom)),
            Ink::Hover,
        )
    }));
    overlay.cursor = Cursor::Crosshair;
    overlay.say(&[
        "Drag: more pull, in red",
        "With Shift: less",
        "Ctrl+click: choose the bone",
        "Esc: done",
    ]);
}

fn begin(editor: &Editor, pointer: Pointer) -> Option<Box<dyn Gesture>> {
    let (entity, mesh, _) = subject(editor)?;
    Some(Box::new(Stroke {
        mesh: mesh.clone(),
        corners: corners(editor, entity),
        last: pointer.at,
        shares: BTreeMap::new(),
    }))
}

/// The bone of the selected mesh at a point.
fn bone_at(editor: &Editor, at: Vec2) -> Option<usize> {
    let (id, _) = figures::bone_at(editor, at)?;
    subject(editor)?.1.bones.iter().position(|bone| *bone == Some(id))
}

struct Stroke {
    mesh: Deform,
    corners: BTreeMap<usize, Vec2>,
    last: Vec2,
    /// How strongly it has passed over each corner.
    shares: BTreeMap<usize, f32>,
}

impl Gesture for Stroke {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        let Some((entity, _, count)) = subject(editor) else {
            return Vec::new();
        };
        let brush = *editor.weights();
        let mut mesh = self.mesh.clone();
        let bone = brush.bone.min(count - 1);
        let line = [std::mem::replace(&mut self.last, pointer.at), pointer.at];
        for (corner, at) in &self.corners {
            let away = picking::distance_to_line(*at, line) * framing::eye(editor).zoom / brush.radius;
            let share = self.shares.entry(*corner).or_default();
            *share = share.max((1.0 - away * away) * brush.strength);
            let Some(row) = mesh.weights.get_mut(corner * count..(corner + 1) * count) else {
                continue;
            };
            if *share <= 0.0 {
                continue;
            }
            let old = f32::from(row[bone]);
            let new = old + (if pointer.shift { 0.0 } else { 255.0 } - old) * *share;
            let others = row.iter().map(|weight| f32::from(*weight)).sum::<f32>() - old;
            // The other bones share the rest as they did, or evenly if they had none.
            let part = |weight: u8| {
                if others > 0.0 {
                    f32::from(weight) / others
                } else {
                    1.0 / (count - 1).max(1) as f32
                }
            };
            for (at, weight) in row.iter_mut().enumerate() {
                *weight = if at == bone { new } else { (255.0 - new) * part(*weight) }.round() as u8;
            }
        }
        vec![Effect::Patches(editor.put([Entity::clone(entity).with(mesh)]))]
    }

    fn label(&self, editor: &Editor) -> String {
        editor.label("Paint the weights of")
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        hover(editor, overlay);
    }
}

fn has_mesh(editor: &Editor) -> bool {
    editor.sole_selected().is_some_and(|entity| entity.has::<Deform>())
}

/// Ctrl+click chooses the bone.
fn choose_bone(editor: &mut Editor, pointer: Pointer) -> bool {
    if pointer.ctrl
        && let Some(bone) = bone_at(editor, pointer.at)
    {
        editor.weights_mut().bone = bone;
    }
    pointer.ctrl
}

fn behaviour() -> ToolBehaviour {
    ToolBehaviour::new(|editor, pointer, _| begin(editor, pointer), hover)
        .on_click(choose_bone)
        .usable_while(|editor| has_mesh(editor) && !editor.is_spatial() && !editor.is_playing())
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(WEIGHTS, "Weight brush", behaviour())
        .menu(menus::OBJECT_TOOLS, 70)
        .keys(&["Shift+N"])
        .scope(Scope::Flat)
        .unless_playing()
        .when(has_mesh);
}
