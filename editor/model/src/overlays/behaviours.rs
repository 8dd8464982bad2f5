//! The overlay of the selection's ready behaviours: what a melee attack or a rule's Distance reaches, where a spawner or a
//! loot drop puts things, and where an overhead bar will be.

use crate::editor::Editor;
use crate::state::tools::overlay::{Ink, Overlay};
use crate::tools::sketch::Sketch;
use crate::viewport::framing;
use backlot_document::components::{ConditionKind, Loot, Subject};
use backlot_document::{Aabb, Bounds};
use backlot_sim::components::{OverheadBar, Spawner};
use backlot_sim::melee_reach;
use glam::{Affine3A, Vec2, Vec3, vec3};

/// Of a larger selection, only so many show it.
const MOST_SHOWN: usize = 200;
const SIDES: u32 = 32;

fn area(sketch: &mut Sketch, half: Vec3, place: Affine3A, ink: Ink) {
    if sketch.view.is_some() {
        sketch.cuboid(Aabb::spanning(-half, half), &place, ink);
    } else {
        let corners = Bounds::spanning(-half.truncate(), half.truncate()).corners();
        sketch.outline(&corners.map(|corner| place.transform_point3(corner.extend(0.0))), ink);
    }
}

pub(super) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let Some(world) = editor.world() else {
        return;
    };
    let mut sketch = Sketch::new(editor, overlay);
    for entity in editor.selected().take(MOST_SHOWN) {
        for (index, (stance, half)) in melee_reach(world, entity.id).into_iter().enumerate() {
            let ink = if index == 0 { Ink::Contact } else { Ink::Guide };
            area(&mut sketch, half, stance.matrix(), ink);
        }
        if let Some(spawner) = entity.get::<Spawner>().filter(|spawner| spawner.spread != Vec3::ZERO) {
            let place = world.scene().place(Some(entity.id)) * Affine3A::from_translation(spawner.offset);
            area(&mut sketch, spawner.spread, place, Ink::Future);
        }
        if let Some(loot) = entity.get::<Loot>().filter(|loot| loot.scatter > 0.0) {
            level_circle(&mut sketch, world.position(entity.id), loot.scatter * world.metre());
        }
        for condition in world.rules_of(entity.id).flat_map(|rule| &rule.only_if) {
            if (condition.kind, condition.who) == (ConditionKind::Distance, Subject::This)
                && let Ok(radius) = condition.within.to_string().trim().parse::<f32>()
            {
                level_circle(&mut sketch, world.position(entity.id), radius);
            }
        }
        if let Some((bar, bounds)) = entity
            .get::<OverheadBar>()
            .zip(framing::branch_extent(editor, entity.id))
        {
            let half = bar.size.extend(0.0) * world.metre() / 2.0;
            let place = Affine3A::from_translation(bar.centre_over(bounds, world));
            area(&mut sketch, half, place, Ink::Future);
        }
    }
}

fn level_circle(sketch: &mut Sketch, centre: Vec3, radius: f32) {
    let is_spatial = sketch.view.is_some();
    let corner = |side: u32| {
        let Vec2 { x, y } = Vec2::from_angle(std::f32::consts::TAU * side as f32 / SIDES as f32);
        let way = if is_spatial { vec3(x, 0.0, y) } else { vec3(x, y, 0.0) };
        centre + way * radius
    };
    sketch.outline(&Vec::from_iter((0..SIDES).map(corner)), Ink::Guide);
}
