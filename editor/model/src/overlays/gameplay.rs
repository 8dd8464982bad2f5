//! The overlay of what makes a level a game: 3D colliders, joints, the ways of movers, jump arcs, and in a game its contacts
//! and the trail.

use super::agents;
use crate::editor::Editor;
use crate::edits::assets::art_scale;
use crate::edits::entities::arrange;
use crate::state::play::Play;
use crate::state::tools::overlay::{Handle, Ink, Overlay, Shape};
use crate::tools::handles::knobs::{ARC, limits, takeoff};
use crate::tools::sketch::Sketch;
use crate::viewport::{framing, space};
use backlot_document::components::{Camera, Collider3d, Joint, JointKind, Mover, Rules, Walker};
use backlot_document::{Aabb, Bounds, Entity, FieldKind, Id};
use backlot_sim::{Line, Outline, collider_lines, jump_arc};
use backlot_world::{Frame, World};
use glam::{Affine3A, Vec2, Vec3};

/// Of a larger selection or scene, only so many entities show their rigging.
const MOST_SHOWN: usize = 200;
/// How far around the view's middle a 3D game shows its colliders, in metres.
const REACH: f32 = 12.0;

fn lines(sketch: &mut Sketch, lines: impl IntoIterator<Item = Line>) {
    for (ends, kind) in lines {
        match kind {
            Outline::Solid => sketch.line(ends, Ink::Solid),
            Outline::Sensor => sketch.line(ends, Ink::Sensor),
            _ => {
                sketch.line(ends, Ink::Contact);
                sketch.handle(ends[usize::from(kind == Outline::Shot)], Handle::Dot, Ink::Contact);
            }
        }
    }
}

fn around(point: Vec3) -> Aabb {
    Aabb::spanning(point - REACH, point + REACH)
}

fn flat(Bounds { min, max }: Bounds) -> Aabb {
    Aabb {
        min: min.extend(-1.0),
        max: max.extend(1.0),
    }
}

/// Beside the past's line, the future's has a dot for every so many ticks, so that its speed shows.
fn trail(sketch: &mut Sketch, play: &Play) {
    const TICKS_A_DOT: usize = 6;
    let [past, future] = play.runner.trail();
    for run in past.iter() {
        sketch.path(run, Ink::Past);
    }
    for run in future.iter().filter(|run| run.len() > 1) {
        sketch.path(run, Ink::Future);
        for point in run.iter().step_by(TICKS_A_DOT) {
            sketch.handle(*point, Handle::Dot, Ink::Future);
        }
    }
}

pub(super) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let Some(world) = editor.world() else {
        return;
    };
    let mut sketch = Sketch::new(editor, overlay);
    let scene = world.scene();
    let everything = editor.view().show_colliders && !editor.is_playing();
    let is_rigged = |entity: &&std::sync::Arc<Entity>| {
        let has = entity.has::<Mover>() || entity.has::<Collider3d>() || entity.has::<Walker>();
        has && !editor.selection().contains(&entity.id)
    };
    let others = scene.entities().take_while(|_| everything).filter(is_rigged);
    for entity in editor.selected().chain(others).take(MOST_SHOWN) {
        let frame = scene.place(Some(entity.id));
        if entity.has::<Collider3d>() || entity.has::<Walker>() {
            lines(&mut sketch, collider_lines(world, entity.id));
        }

        if let Some(settings) = entity.get()
            && !editor.is_playing()
        {
            mover(editor, &mut sketch, entity.id, settings, frame);
        }
        links(world, &mut sketch, entity);
        if let Some(zone) = entity
            .get::<Camera>()
            .map(|camera| camera.dead_zone)
            .filter(|zone| *zone != Vec2::ZERO)
        {
            let corners = Bounds::centred(frame.translation.truncate(), zone).corners();
            sketch.outline(&corners.map(|corner| corner.extend(0.0)), Ink::Guide);
        }
    }
    let is_shown = |entity: &&Entity| {
        editor.selection().contains(&entity.id) || (editor.view().show_cameras && !editor.is_playing())
    };
    for entity in arrange::entities_with::<Joint>(editor)
        .into_iter()
        .filter(is_shown)
        .take(MOST_SHOWN)
    {
        if let Some(settings) = entity.get() {
            joint(editor, &mut sketch, settings, scene.place(Some(entity.id)));
        }
    }
    match (editor.playing(), editor.sole_selected()) {
        (Some(play), _) => {
            if editor.view().show_colliders {
                let area = if scene.is_spatial() {
                    around(space::orbit(editor).target)
                } else {
                    flat(framing::visible_area(editor))
                };
                // A 2D scene's overlay has its colliders already.
                let wanted = |(_, kind): &Line| scene.is_spatial() || !matches!(kind, Outline::Solid | Outline::Sensor);
                lines(
                    &mut sketch,
                    play.runner.game().collision_lines(area).into_iter().filter(wanted),
                );
            }
            trail(&mut sketch, play);
        }
        (None, Some(entity)) if !editor.timeline().is_posing() => jump(world, &mut sketch, entity),
        (None, _) => {}
    }
}

/// From an entity to each that its rules name.
fn links(world: &World, sketch: &mut Sketch, entity: &Entity) {
    let scene = world.scene();
    let mut holder = Entity::new(entity.id, "");
    for component in entity.components() {
        if component.get::<Rules>().is_some() || component.code(backlot_document::AssetKind::RuleGroup).is_some() {
            holder.insert(component.clone());
        }
    }
    let words = holder.words(world.assets().registry(), |kind| *kind == FieldKind::Entity);
    for other in words.into_iter().filter_map(|word| scene.get(word.try_into().ok()?)) {
        let ends = [entity.id, other.id].map(|id| Vec3::from(scene.place(Some(id)).translation));
        sketch.line(ends, Ink::Posed);
        sketch.handle(ends[1], Handle::Dot, Ink::Posed);
    }
}

fn jump(world: &World, sketch: &mut Sketch, entity: &Entity) {
    let frame = takeoff(entity, world.scene().place(Some(entity.id)));
    for (held, ink) in [(false, Ink::Guide), (true, Ink::Future)] {
        let arc: Vec<_> = jump_arc(world, entity.id, held)
            .iter()
            .map(|at| frame.transform_point3(at.extend(0.0)))
            .collect();
        if !arc.is_empty() {
            sketch.path(&arc, ink);
        }
    }
}

fn mover(editor: &Editor, sketch: &mut Sketch, id: Id, mover: &Mover, frame: Affine3A) {
    let from = Vec3::from(frame.translation);
    let by = frame.transform_vector3(mover.to);
    sketch.line([from, from + by], Ink::Future);
    if editor.is_spatial() {
        if let Some(all) = space::branch_box(editor, id) {
            sketch.cuboid(all, &Affine3A::from_translation(by), Ink::Guide);
        }
    } else if let Some(all) = framing::branch_bounds(editor, id) {
        sketch.outline(&all.corners().map(|corner| corner.extend(0.0) + by), Ink::Guide);
    }
}

fn joint(editor: &Editor, sketch: &mut Sketch, joint: &Joint, frame: Affine3A) {
    let Some(scene) = editor.scene() else {
        return;
    };
    let metre = art_scale::metre(editor);
    let ink = Ink::Sensor;
    let mut path = |corners: &[Vec3]| {
        sketch.path(
            &corners.iter().map(|at| frame.transform_point3(*at)).collect::<Vec<_>>(),
            ink,
        )
    };
    let span = |axis: Vec3| limits(editor, joint).unwrap_or([-axis * metre, axis * metre]);
    let has_end = matches!(
        joint.kind,
        JointKind::Distance | JointKind::Rope | JointKind::Spring | JointKind::Pulley
    );
    let far = if has_end { joint.end } else { Vec3::ZERO };
    match joint.kind {
        JointKind::Distance | JointKind::Rope | JointKind::Spring => path(&[Vec3::ZERO, joint.end]),
        JointKind::Pulley => path(&[Vec3::ZERO, joint.first_wheel, joint.second_wheel, joint.end]),
        JointKind::Slider => path(&span(Vec3::X)),
        JointKind::Wheel => path(&span(Vec3::Y)),
        JointKind::Hinge if joint.limited => {
            let angle =
                |step: u32| (joint.limits.x + (joint.limits.y - joint.limits.x) * step as f32 / 24.0).to_radians();
            let arc = (0..=24).map(|step| Vec2::from_angle(angle(step)).extend(0.0) * ARC * metre);
            path(
                &[Vec3::ZERO]
                    .into_iter()
                    .chain(arc)
                    .chain([Vec3::ZERO])
                    .collect::<Vec<_>>(),
            );
        }
        JointKind::Hinge | JointKind::Weld | JointKind::Ball => {}
    }
    if matches!(joint.kind, JointKind::Hinge | JointKind::Wheel) && scene.is_spatial() {
        path(&[Vec3::NEG_Z, Vec3::Z]);
    }
    for (held, anchor) in [(joint.body, Vec3::ZERO), (joint.to, far)] {
        let place = held
            .filter(|id| scene.get(*id).is_some())
            .map(|id| Vec3::from(scene.place(Some(id)).translation));
        if let Some(place) = place {
            sketch.line([frame.transform_point3(anchor), place], Ink::Guide);
        }
    }
}

/// What is drawn over a frame of the game's own view: in a 2D scene's space, or in pixels of a 3D picture.
pub fn game_overlay(editor: &Editor, frame: &Frame) -> Vec<Shape> {
    let Some(play) = editor.playing().filter(|play| !play.runner.game().is_split()) else {
        return Vec::new();
    };
    let mut shapes = Vec::new();
    let view = frame.spatial.as_ref().map(|spatial| spatial.viewpoint.clone());
    let area = view.as_ref().map_or(flat(frame.view.bounds()), |view| {
        around(view.position + view.forward() * REACH * 0.8)
    });
    let mut sketch = Sketch {
        view,
        shapes: &mut shapes,
    };
    if editor.view().show_colliders {
        lines(&mut sketch, play.runner.game().collision_lines(area));
    }
    agents::agents(editor, &mut sketch);
    if play.runner.traced().is_some_and(|id| editor.selection().contains(&id)) {
        trail(&mut sketch, play);
    }
    shapes
}
