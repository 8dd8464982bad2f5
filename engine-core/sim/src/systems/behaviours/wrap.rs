//! Screen wrap: what leaves the screen at one edge comes back at the other.

use super::{Behaviour, register_behaviour};
use crate::entities;
use crate::session::players::owner;
use crate::state::{Sim, Stage, Step, System};
use crate::systems::bodies::Bodies;
use crate::systems::extents::{Screen, axis_facing, extent};
use backlot_document::components::Traits;
use backlot_document::{Aabb, Bounds, ComponentType, component, traits};
use backlot_world::Viewpoint;
use glam::{BVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

component! {
    /// Brings the entity back at the opposite edge once all of it has left the screen. The scene needs a camera.
    ScreenWrap {
        /// It wraps at the left and the right.
        across: bool = true,
        /// It wraps at the top and the bottom.
        up_and_down: bool = true,
    }
}

impl ComponentType for ScreenWrap {
    const NAME: &str = "ScreenWrap";
    const TRAITS: Traits = traits![READ_AFRESH, ACTS, NEEDS_PLACE];
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Wrapping;

register_behaviour!(Wrapping);

impl Behaviour for Wrapping {
    type Component = ScreenWrap;
    const ORDER: u32 = 95;
}

impl System for Wrapping {
    const NAME: &str = ScreenWrap::NAME;
    const STEPS: &[Step] = &[(Stage::Behave, wrap_all)];
}

fn wrap_all(sim: &mut Sim) {
    for id in sim.each::<ScreenWrap>() {
        let Some((wrap, screen)) = sim
            .world
            .component::<ScreenWrap>(id)
            .zip(Screen::of(sim, owner(sim, id)))
        else {
            continue;
        };
        let axes = BVec2::new(wrap.across, wrap.up_and_down);
        let bounds = extent(sim, id);
        let by = match screen {
            Screen::Flat(seen) => {
                let covered = Bounds::spanning(bounds.min.truncate(), bounds.max.truncate());
                leap(seen, covered, axes).extend(0.0)
            }
            Screen::Spatial(view) => leap_in_space(&view, bounds, axes).unwrap_or_default(),
        };
        if by == Vec3::ZERO || !by.is_finite() {
            continue;
        }
        sim.get_mut::<Bodies>().forget_previous(id);
        if let Err(error) = entities::slide(sim, id, by) {
            entities::report(sim, id, &error);
        }
    }
}

/// What takes a box that lies beyond one edge to as far within the other.
fn leap(seen: Bounds, covered: Bounds, axes: BVec2) -> Vec2 {
    let round = seen.size() + covered.size();
    let rounds = ((covered.centre() - seen.centre()) / round).round();
    let is_beyond = covered.min.cmpgt(seen.max) | covered.max.cmplt(seen.min);
    Vec2::select(axes & is_beyond, -rounds * round, Vec2::ZERO)
}

/// It keeps to the plane that it is on, where it may look smaller at the far edge.
fn leap_in_space(view: &Viewpoint, bounds: Aabb, axes: BVec2) -> Option<Vec3> {
    let seen = Bounds::spanning(Vec2::ZERO, view.size);
    let centre = bounds.centre();
    let shown_at = view.project(centre)?;
    let by = leap(seen, view.on_screen(bounds), axes);
    if by == Vec2::ZERO {
        return None;
    }
    let way_to = |point: Vec2| Some(view.ray(point).on_plane(centre, axis_facing(view))? - centre);
    let way = way_to(shown_at + by)?;
    let landed = Aabb::spanning(bounds.min + way, bounds.max + way);
    if leap(seen, view.on_screen(landed), axes) == Vec2::ZERO {
        return Some(way);
    }
    let within = (shown_at + by).clamp(Vec2::ONE, view.size.max(Vec2::splat(2.0)) - 1.0);
    way_to(Vec2::select(axes, within, shown_at))
}
