//! Has the navmesh of a 2D scene follow the tiles that a game changes.

use super::Agents;
use super::state::AgentState;
use crate::entities;
use crate::navigation::{navigation_of, plot_bounds, plots_over};
use crate::physics::Layers;
use crate::state::Sim;
use backlot_document::components::{Navigation, TileLayer};
use backlot_document::{Aabb, Area, Bounds, Id};
use glam::{Vec2, Vec3Swizzles};
use std::collections::BTreeSet;
use std::sync::Arc;

fn radius_of(navigation: &Navigation) -> f32 {
    navigation.radius.clamp(0.1, 10.0)
}

fn scaled(Bounds { min, max }: Bounds, by: f32) -> Bounds {
    Bounds {
        min: min * by,
        max: max * by,
    }
}

/// The navmesh follows when it is next needed.
pub(super) fn note_cells(sim: &mut Sim, layer: Id, cells: &Area) {
    let world = &sim.world;
    let (Some((_, navigation)), Some(settings)) = (navigation_of(world), world.component::<TileLayer>(layer)) else {
        return;
    };
    // What moves was not baked.
    if sim.body_of(layer).is_some() {
        return;
    }
    let lattice = settings.lattice();
    let matrix = world.scene().matrix(Some(layer));
    // The baker keeps a little further from a wall than it must.
    let margin = 2.0 * radius_of(navigation);
    let agents = sim.systems.get_mut::<Agents>();
    for span in cells.spans() {
        let area = scaled(lattice.bounds(span.rect()).transformed(matrix), 1.0 / world.metre());
        for plot in plots_over(area.grown(margin)) {
            if !agents.changed_plots.contains(&plot) {
                Arc::make_mut(&mut agents.changed_plots).insert(plot);
            }
            agents.stale_plots.insert(plot);
        }
    }
}

/// Patches the navmesh where cells have changed. The agents whose way led there look for another.
pub(super) fn follow_cells(sim: &mut Sim) {
    let agents = sim.get_mut::<Agents>();
    if agents.stale_plots.is_empty() || agents.index.ground.is_none() {
        return;
    }
    let plots = std::mem::take(&mut agents.stale_plots);
    entities::refresh_cells(sim);
    let world = &sim.world;
    let metre = world.metre();
    let agents = sim.systems.get_mut::<Agents>();
    let index = Arc::make_mut(&mut agents.index);
    let radius = radius_of(&index.navigation);
    let mesh = Arc::make_mut(&mut index.mesh);
    let floor = scaled(world.tile_bounds().unwrap_or(Bounds::UNIT), 1.0 / metre).grown(-radius);
    let layers = Layers::named(world.assets().settings(), "");

    let mut gone = BTreeSet::new();
    for &plot in &plots {
        let near = scaled(plot_bounds(plot).grown(radius), metre);
        let near = Aabb::spanning(near.min.extend(0.0), near.max.extend(0.0));
        sim.physics.prepare(world, near);
        let outlines = sim.physics.walls(near, layers).into_iter();
        let walls: Vec<Vec<Vec2>> = outlines
            .map(|outline| outline.iter().map(|point| point.truncate() / metre).collect())
            .collect();
        gone.extend(mesh.patch(plot, floor, &walls, radius));
    }
    let changed = plots.into_iter().map(plot_bounds).reduce(Bounds::union);
    for agent in agents.all.values_mut() {
        if agent.body.spot.is_none() || agent.body.polygons().any(|polygon| gone.contains(&polygon)) {
            agent.body.spot = None;
            agent.body.put(agent.body.feet, mesh);
        }
        if changed.is_some_and(|changed| is_way_outdated(agent, changed, &gone)) {
            agent.forget_way();
        }
    }
}

/// A way that did not get to its goal may do so now.
fn is_way_outdated(agent: &AgentState, changed: Bounds, gone: &BTreeSet<u32>) -> bool {
    let body = &agent.body;
    let corners = body.steps.iter().map(|step| step.to.at).chain([body.feet]);
    agent.will.plan.is_some_and(|plan| !plan.arrives)
        || body.steps.iter().any(|step| gone.contains(&step.to.polygon))
        || Bounds::around(corners.map(|at| at.xz())).is_some_and(|way| way.overlaps(changed))
}
