//! Bones in the viewport: showing them, picking them, and posing them by a drag.

use super::objects::Press;
use super::sketch::Sketch;
use super::{Cursor, Effect, Gesture, Handle, Ink, Overlay, Pointer, Shape, Tool};
use crate::Editor;
use crate::edits::distance_to_line;
use crate::edits::placement::shifted;
use backlot_document::components::{Block, Bone, Mesh, Reach, ReachKind, Sprite};
use backlot_document::{Entity, Id, Scene};
use glam::{Vec2, Vec3};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How near to a bone the pointer must be, in points.
pub(super) const GRIP: f32 = 7.0;
/// A bone that is shorter on the screen cannot be picked.
const SHORTEST: f32 = 12.0;
const MOST_SHOWN: usize = 1000;

impl Editor {
    /// Points on the screen for each unit of the pointer.
    pub(super) fn zoom_of_view(&self) -> f32 {
        if self.is_spatial() { 1.0 } else { self.eye().zoom }
    }

    /// Whether something under the Timeline's Animator is selected, so that its parts are being worked on.
    fn is_in_figure(&self) -> bool {
        self.selected()
            .take(64)
            .any(|entity| self.target_of(entity).is_some_and(|name| !name.is_empty()))
    }

    /// A figure is taken whole, with the character that it is on, unless its parts are being worked on.
    pub(super) fn figure_for(&self, id: Id) -> Id {
        let figure = |scene: &Scene| {
            let root = scene
                .animator_of(id)
                .filter(|root| scene.children(Some(root.id)).any(|child| child.has::<Bone>()))?;
            let is_open = self.animator().is_some_and(|animator| animator.id == root.id)
                && (self.is_in_figure() || self.timeline.is_posing());
            (!is_open).then(|| {
                scene
                    .lineage(root.id)
                    .find(|above| crate::play::is_steered(above))
                    .unwrap_or(root)
                    .id
            })
        };
        self.scene().and_then(figure).unwrap_or(id)
    }

    /// The bones that show, with their ends in the view: those of the selected figure, and of any that has nothing else to show.
    pub(super) fn shown_bones(&self) -> Vec<(Id, [Vec2; 2])> {
        let Some((world, scene)) = self.world().zip(self.scene()) else {
            return Vec::new();
        };
        let (all, mut known) = (self.view.show_bones || self.tool().rigs(), BTreeMap::new());
        let chosen = self
            .animator()
            .filter(|_| !self.selection.is_empty() || self.timeline.is_posing())
            .map(|root| root.id);
        let shows = |entity: &Arc<Entity>| entity.has::<Sprite>() || entity.has::<Mesh>() || entity.has::<Block>();
        let is_bare = |root: Id| !scene.branch(root).take(256).any(shows);
        let mut is_shown = |id: Id| {
            let root = scene
                .animator_of(id)
                .or(scene.lineage(id).take_while(|above| above.has::<Bone>()).last())
                .map_or(id, |root| root.id);
            *known
                .entry(root)
                .or_insert_with(|| all || chosen == Some(root) || self.is_carried(root) || is_bare(root))
        };
        let figure_bones = Vec::from_iter(
            self.skeleton()
                .into_iter()
                .filter_map(|bone| Some((bone.id, world.bone(bone.id)?))),
        );
        let others = world
            .bones()
            .take(MOST_SHOWN)
            .filter(|(id, _)| figure_bones.iter().all(|(known, _)| known != id));
        let bones = figure_bones
            .iter()
            .copied()
            .chain(others)
            .filter(|(id, _)| (is_shown(*id) || self.selection.contains(id)) && !scene.is_hidden(*id));
        let view = self.is_spatial().then(|| self.viewpoint());
        let bones = Vec::from_iter(bones.filter_map(|(id, ends)| {
            Some((
                id,
                view.as_ref()
                    .map_or(Some(ends.map(Vec3::truncate)), |view| view.project_line(ends))?,
            ))
        }));
        // A small figure that is only being placed must not be hidden, nor taken apart by a drag.
        let is_large = || {
            bones
                .iter()
                .any(|(_, [from, to])| from.distance(*to) * self.zoom_of_view() > 3.0 * SHORTEST)
        };
        let is_wanted = all
            || self.timeline.is_posing()
            || self.is_in_figure()
            || known.iter().any(|(root, shown)| *shown && is_bare(*root));
        if is_wanted || is_large() { bones } else { Vec::new() }
    }

    /// The bone at a point of the view, and whether that is on its tip.
    pub(super) fn bone_at(&self, at: Vec2) -> Option<(Id, bool)> {
        let (scene, zoom, mut bones) = (self.scene()?, self.zoom_of_view(), self.shown_bones());
        bones.retain(|(id, [from, to])| from.distance(*to) * zoom >= SHORTEST && !scene.is_locked(*id));
        let nearest = |away: &dyn Fn([Vec2; 2]) -> f32| {
            bones
                .iter()
                .map(|(id, ends)| (*id, away(*ends) * zoom))
                .filter(|(_, away)| *away <= GRIP)
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(id, _)| id)
        };
        nearest(&|[_, tip]| tip.distance(at))
            .map(|id| (id, true))
            .or_else(|| nearest(&|ends| distance_to_line(at, ends)).map(|id| (id, false)))
    }
}

/// A kite that is widest near where the bone begins.
pub(super) fn kite(overlay: &mut Overlay, [from, to]: [Vec2; 2], zoom: f32, ink: Ink) {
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

pub(super) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let (Some(world), zoom, poses) = (editor.world(), editor.zoom_of_view(), editor.timeline.is_posing()) else {
        return;
    };
    for (id, ends) in editor
        .shown_bones()
        .into_iter()
        .filter(|(_, [from, to])| from.distance(*to) * zoom >= SHORTEST / 2.0)
    {
        let ink = if editor.selection.contains(&id) {
            Ink::Selection
        } else if poses {
            Ink::Posed
        } else {
            Ink::Camera
        };
        kite(overlay, ends, zoom, ink);
        overlay
            .shapes
            .extend((ends[0].distance(ends[1]) * zoom >= SHORTEST).then_some(Shape::Handle(ends[1], Handle::Dot, ink)));
        let (scene, mut sketch) = (world.scene(), Sketch::new(editor, overlay));
        let Some((entity, [from, to])) = scene.get(id).zip(world.bone(id)) else {
            continue;
        };
        entity
            .parent
            .and_then(|parent| world.bone(parent))
            .into_iter()
            .for_each(|[start, tip]| {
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
                )
            });
        let aims = entity
            .get::<Reach>()
            .into_iter()
            .flat_map(|reach| [(reach.target, to), (reach.pole, from)]);
        aims.filter_map(|(aim, start)| Some([start, scene.place(Some(scene.get(aim?)?.id)).translation.into()]))
            .for_each(|ends| sketch.line(ends, Ink::Sensor));
    }
}

/// The bone that a press would pose. The middle of the selection's gizmo is left to that.
fn grabbed(editor: &Editor, pointer: Pointer) -> Option<(&Arc<Entity>, bool)> {
    let scene = editor
        .scene()
        .filter(|_| editor.timeline.is_posing() && matches!(editor.tool(), Tool::Move | Tool::Select))?;
    let (id, on_tip) = editor.bone_at(pointer.at)?;
    let pivot = |entity: &Arc<Entity>| editor.in_view(scene.place(Some(entity.id)).translation.into());
    let on_gizmo = !on_tip
        && editor
            .sole_selected()
            .and_then(pivot)
            .is_some_and(|at| at.distance(pointer.at) * editor.zoom_of_view() <= 8.0);
    Some((
        scene
            .get(id)
            .filter(|bone| !on_gizmo && editor.target_of(bone).is_some())?,
        on_tip,
    ))
}

/// Returns whether the pointer is on a bone to pose.
pub(super) fn hover(editor: &Editor, overlay: &mut Overlay) -> bool {
    let Some((bone, on_tip)) = editor.pointer().and_then(|pointer| grabbed(editor, pointer)) else {
        return false;
    };
    let tip = editor.world().and_then(|world| world.bone(bone.id)).filter(|_| on_tip);
    tip.into_iter()
        .for_each(|[_, tip]| Sketch::new(editor, overlay).handle(tip, Handle::Knob, Ink::Selection));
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
    let ((bone, on_tip), world) = (grabbed(editor, pointer)?, editor.world()?);
    let aim = bone
        .get::<Reach>()
        .filter(|reach| reach.weight > 0.0 && (on_tip || reach.kind == ReachKind::LookAt))
        .and_then(|reach| world.scene().get(reach.target?));
    let limb = world
        .scene()
        .lineage(bone.id)
        .take(if on_tip { editor.limb(bone.id) as usize } else { 1 })
        .cloned()
        .collect();
    Some(Box::new(Pull {
        press: Press::new(editor, pointer, Some(bone.id)),
        ends: world.bone(bone.id)?,
        limb,
        on_tip,
        aim: aim.cloned(),
    }))
}

struct Pull {
    press: Press,
    /// The bones that turn as they were, from the one in hand up, and the ends of that.
    limb: Vec<Arc<Entity>>,
    ends: [Vec3; 2],
    on_tip: bool,
    /// The target of its constraint, which is moved in its place.
    aim: Option<Arc<Entity>>,
}

impl Pull {
    fn posed(&self, editor: &Editor, pointer: Pointer) -> Option<Vec<Entity>> {
        let (world, [from, tip], view) = (
            editor.world()?,
            self.ends,
            editor.is_spatial().then(|| editor.viewpoint()),
        );
        let under = |at: Vec2| {
            view.as_ref()
                .map_or(Some(at.extend(0.0)), |view| view.ray(at).on_plane(tip, view.forward()))
        };
        let (start, now) = (under(self.press.start.at)?, under(pointer.at)?);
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
            None => world.reach(self.limb[0].id, self.limb.len() as u32, goal, &self.limb),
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
