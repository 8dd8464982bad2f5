//! The weight brush, which paints how much one bone pulls on a sprite's mesh.

use super::bones::kite;
use super::overlay::circle;
use super::{Cursor, Effect, Gesture, Handle, Ink, Overlay, Pointer, Shape};
use crate::Editor;
use backlot_document::components::Deform;
use backlot_document::{Color, Entity};
use glam::Vec2;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub struct WeightBrush {
    /// Among those of the mesh.
    pub bone: usize,
    /// In points on the screen.
    pub radius: f32,
    /// The share that one stroke adds in its middle.
    pub strength: f32,
}

impl Default for WeightBrush {
    fn default() -> Self {
        Self {
            bone: 0,
            radius: 30.0,
            strength: 0.6,
        }
    }
}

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
        .flat_map(|world| world.facets(entity))
        .flat_map(|facet| facet.indices.into_iter().zip(facet.corners))
        .collect()
}

pub(super) fn hover(editor: &Editor, overlay: &mut Overlay) {
    let Some((world, (entity, mesh, count))) = editor.world().zip(subject(editor)) else {
        return;
    };
    let (bone, zoom) = (editor.weights.bone.min(count - 1), editor.eye().zoom);
    let heat = |corner: usize| {
        let weight = mesh.weights.get(corner * count + bone).copied().unwrap_or_default();
        Ink::Own(Color([weight, 0x40 + weight.min(255 - weight), 255 - weight, 0xff]))
    };
    for facet in world.facets(entity) {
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
    mesh.bones
        .get(bone)
        .and_then(|id| world.bone((*id)?))
        .into_iter()
        .for_each(|ends| kite(overlay, ends.map(|end| end.truncate()), zoom, Ink::Selection));
    overlay.shapes.extend(editor.pointer().map(|pointer| {
        Shape::Outline(
            circle(pointer.at, Vec2::splat(editor.weights.radius / zoom)),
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

pub(super) fn begin(editor: &Editor, pointer: Pointer) -> Option<Box<dyn Gesture>> {
    let (entity, mesh, _) = subject(editor)?;
    Some(Box::new(Stroke {
        mesh: mesh.clone(),
        corners: corners(editor, entity),
        last: pointer.at,
        shares: BTreeMap::new(),
    }))
}

/// The bone of the selected mesh at a point.
pub(super) fn bone_at(editor: &Editor, at: Vec2) -> Option<usize> {
    let (id, _) = editor.bone_at(at)?;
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
        let (Some((entity, _, count)), brush, mut mesh) = (subject(editor), editor.weights, self.mesh.clone()) else {
            return Vec::new();
        };
        let (bone, line) = (
            brush.bone.min(count - 1),
            [std::mem::replace(&mut self.last, pointer.at), pointer.at],
        );
        for (corner, at) in &self.corners {
            let away = crate::edits::distance_to_line(*at, line) * editor.eye().zoom / brush.radius;
            let share = self.shares.entry(*corner).or_default();
            *share = share.max((1.0 - away * away) * brush.strength);
            let Some(row) = mesh
                .weights
                .get_mut(corner * count..(corner + 1) * count)
                .filter(|_| *share > 0.0)
            else {
                continue;
            };
            let old = f32::from(row[bone]);
            let (new, others) = (
                old + (if pointer.shift { 0.0 } else { 255.0 } - old) * *share,
                row.iter().map(|weight| f32::from(*weight)).sum::<f32>() - old,
            );
            // The other bones share the rest as they did, or evenly if they had none.
            let part = |weight: u8| {
                if others > 0.0 {
                    f32::from(weight) / others
                } else {
                    1.0 / (count - 1).max(1) as f32
                }
            };
            row.iter_mut().enumerate().for_each(|(at, weight)| {
                *weight = if at == bone { new } else { (255.0 - new) * part(*weight) }.round() as u8
            });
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
