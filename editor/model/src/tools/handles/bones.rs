//! Bones in the viewport: showing them, picking them, and posing them by a drag.

use crate::editor::tool::{Effect, Gesture};
use crate::editor::{Editor, keyframes};
use crate::edits::animation::skeleton;
use crate::edits::placement::shifted;
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay, Shape};
use crate::state::tools::toolbox::{Pointer, Tool};
use crate::tools::gestures::ClickOrDrag;
use crate::tools::sketch::Sketch;
use crate::viewport::figures::{self, SHORTEST};
use crate::viewport::space;
use backlot_document::Entity;
use backlot_document::components::{Reach, ReachKind};
use backlot_world::animation;
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// A kite that is widest near where the bone begins.
pub(crate) fn kite(overlay: &mut Overlay, [from, to]: [Vec2; 2], zoom: f32, ink: Ink) {
    let (way, length) = (to - from).normalize_and_length();
    let width = (length / 8.0).min(6.0 / zoom);
    let corners = vec![
        from,
        from + (way + way.perp()) * width,
        to,
        from + (way - way.perp()) * width,
    ];
    overlay
        .shapes
        .extend([Shape::Fill(corners.clone(), ink), Shape::Outline(corners, ink)]);
}

pub(crate) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let Some(world) = editor.world() else {
        return;
    };
    let zoom = figures::zoom_of_view(editor);
    let poses = editor.timeline().is_posing();
    for (id, ends) in figures::shown_bones(editor)
        .into_iter()
        .filter(|(_, [from, to])| from.distance(*to) * zoom >= SHORTEST / 2.0)
    {
        let ink = if editor.selection().contains(&id) {
            Ink::Selection
        } else if poses {
            Ink::Posed
        } else {
            Ink::Camera
        };
        kite(overlay, ends, zoom, ink);
        if ends[0].distance(ends[1]) * zoom >= SHORTEST {
            overlay.shapes.push(Shape::Handle(ends[1], Handle::Dot, ink));
        }
        let scene = world.scene();
        let mut sketch = Sketch::new(editor, overlay);
        let Some((entity, [from, to])) = scene.get(id).zip(world.bone(id)) else {
            continue;
        };
        if let Some([start, tip]) = entity.parent.and_then(|parent| world.bone(parent)) {
            sketch.line(
                [
                    if start.distance(from) < tip.distance(from) {
                        start
                    } else {
                        tip
                    },
                    from,
                ],
                Ink::Guide,
            );
        }
        let aims = entity
            .get::<Reach>()
            .into_iter()
            .flat_map(|reach| [(reach.target, to), (reach.pole, from)]);
        for ends in
            aims.filter_map(|(aim, start)| Some([start, scene.place(Some(scene.get(aim?)?.id)).translation.into()]))
        {
            sketch.line(ends, Ink::Sensor);
        }
    }
}

/// The bone that a press would pose. The middle of the selection's gizmo is left to that.
fn grabbed(editor: &Editor, pointer: Pointer) -> Option<(&Arc<Entity>, bool)> {
    let scene = editor.scene()?;
    if !editor.timeline().is_posing() || !matches!(editor.tool(), Tool::MOVE | Tool::SELECT) {
        return None;
    }
    let (id, on_tip) = figures::bone_at(editor, pointer.at)?;
    let pivot = |entity: &Arc<Entity>| space::in_view(editor, scene.place(Some(entity.id)).translation.into());
    let on_gizmo = !on_tip
        && editor
            .sole_selected()
            .and_then(pivot)
            .is_some_and(|at| at.distance(pointer.at) * figures::zoom_of_view(editor) <= 8.0);
    Some((
        scene
            .get(id)
            .filter(|bone| !on_gizmo && keyframes::target_of(editor, bone).is_some())?,
        on_tip,
    ))
}

/// Returns whether the pointer is on a bone to pose.
pub(super) fn hover(editor: &Editor, overlay: &mut Overlay) -> bool {
    let Some((bone, on_tip)) = editor.pointer().and_then(|pointer| grabbed(editor, pointer)) else {
        return false;
    };
    if on_tip && let Some([_, tip]) = editor.world().and_then(|world| world.bone(bone.id)) {
        Sketch::new(editor, overlay).handle(tip, Handle::Knob, Ink::Selection);
    }
    overlay.cursor = Cursor::Grab;
    overlay.hint.push(if on_tip {
        format!("Drag: pull {} by its tip, bending the limb", bone.name)
    } else {
        format!("Drag: turn {}", bone.name)
    });
    overlay.say(&["Click: select"]);
    true
}

pub(super) fn begin(editor: &Editor, pointer: Pointer) -> Option<Box<dyn Gesture>> {
    let (bone, on_tip) = grabbed(editor, pointer)?;
    let world = editor.world()?;
    let aim = bone
        .get::<Reach>()
        .filter(|reach| reach.weight > 0.0 && (on_tip || reach.kind == ReachKind::LookAt))
        .and_then(|reach| world.scene().get(reach.target?));
    let limb = world
        .scene()
        .lineage(bone.id)
        .take(if on_tip {
            skeleton::limb_length(editor, bone.id) as usize
        } else {
            1
        })
        .cloned()
        .collect();
    Some(Box::new(Pull {
        press: ClickOrDrag::new(editor, pointer, Some(bone.id)),
        ends: world.bone(bone.id)?,
        limb,
        on_tip,
        aim: aim.cloned(),
    }))
}

struct Pull {
    press: ClickOrDrag,
    /// The bones that turn as they were, from the one in hand up, and the ends of that.
    limb: Vec<Arc<Entity>>,
    ends: [Vec3; 2],
    on_tip: bool,
    /// The target of its constraint, which is moved in its place.
    aim: Option<Arc<Entity>>,
}

impl Pull {
    fn posed(&self, editor: &Editor, pointer: Pointer) -> Option<Vec<Entity>> {
        let world = editor.world()?;
        let [from, tip] = self.ends;
        let view = editor.is_spatial().then(|| space::viewpoint(editor));
        let under = |at: Vec2| {
            view.as_ref()
                .map_or(Some(at.extend(0.0)), |view| view.ray(at).on_plane(tip, view.forward()))
        };
        let start = under(self.press.start.at)?;
        let now = under(pointer.at)?;
        let swung = || {
            Some(
                from + glam::Quat::from_rotation_arc((start - from).try_normalize()?, (now - from).try_normalize()?)
                    * (tip - from),
            )
        };
        let goal = if self.on_tip { tip + now - start } else { swung()? };
        Some(match &self.aim {
            Some(aim) => {
                let placed = world.scene().place(aim.parent) * world.scene().own_place(aim);
                vec![shifted(world.scene(), aim, goal - Vec3::from(placed.translation))]
            }
            None => animation::reach_for(world, self.limb[0].id, self.limb.len() as u32, goal, &self.limb),
        })
    }
}

impl Gesture for Pull {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        let posed = self
            .press
            .is_drag(editor, pointer)
            .then(|| self.posed(editor, pointer))
            .flatten();
        posed
            .map(|posed| {
                vec![
                    Effect::Patches(editor.put(posed)),
                    Effect::Select([self.limb[0].id].into()),
                ]
            })
            .unwrap_or_default()
    }

    fn release(&mut self, _: &Editor) -> Vec<Effect> {
        self.press.release()
    }

    fn label(&self, _: &Editor) -> String {
        format!("Pose {}", self.limb[0].name)
    }

    fn overlay(&self, _: &Editor, overlay: &mut Overlay) {
        overlay.cursor = Cursor::Move;
        overlay.say(&["Release to key the pose", "Esc: cancel"]);
    }
}
