//! The room that an entity takes where it now is, and the part of the scene that a player's screen shows. A game must be the
//! same in any window, so a screen has the size that the project's settings give it.

use super::cameras::camera_of;
use super::ui;
use crate::physics::{Layers, Solid, collides, solids_of};
use crate::session::players;
use crate::state::Sim;
use backlot_document::components::{Billboard, Block, Camera, Camera3d, Mesh, TileLayer, Traits};
use backlot_document::{Aabb, Bounds, Entity, Id, Overlap};
use backlot_world::{Frustum, Viewpoint, World, frame};
use glam::{Vec3, vec3};

/// What an entity shows, where it was placed. The world's own 3D objects lag behind what has moved in a game.
fn shown_box(world: &World, entity: &Entity) -> Option<Aabb> {
    if !world.scene().is_spatial() {
        let Bounds { min, max } = world.bounds_of(entity.id)?;
        return Some(Aabb::spanning(min.extend(0.0), max.extend(0.0)));
    }
    let standing = |size: Vec3| Aabb::spanning(size * vec3(-0.5, 0.0, -0.5), size * vec3(0.5, 1.0, 0.5));
    let block = entity.get::<Block>().map(|block| standing(block.size));
    let card = entity.get::<Billboard>().map(|card| standing(Vec3::splat(card.height)));
    let mesh = entity.get::<Mesh>().and_then(|mesh| {
        let model = world.assets().model(mesh.model.as_ref()?)?;
        let bounds = model.content().ok()?.geometry(&mesh.part)?.bounds();
        Some(if mesh.part.is_empty() {
            bounds.transformed(&model.settings().transform().matrix())
        } else {
            bounds
        })
    });
    let local = [block, card, mesh].into_iter().flatten().reduce(Aabb::union)?;
    Some(local.transformed(&world.scene().place(Some(entity.id))))
}

/// What an entity collides with, where it was placed.
fn solid_box(world: &World, entity: &Entity) -> Option<(Aabb, Layers)> {
    if entity.has_trait(Traits::COLLIDER) {
        let (solids, surface) = solids_of(world, entity)?;
        return Some((solids.iter().map(Solid::bounds).reduce(Aabb::union)?, surface.layers));
    }
    let bounds = if entity.has_trait(Traits::CHARACTER) {
        Solid::of_character(world, entity.id, None)?.bounds()
    } else if collides(entity) && !entity.has::<TileLayer>() {
        shown_box(world, entity)?
    } else {
        return None;
    };
    Some((bounds, Layers::named(world.assets().settings(), "")))
}

/// From where a part was placed to where a body has carried it.
fn carried(sim: &Sim, id: Id, bounds: Aabb) -> Aabb {
    if sim.body_of(id).is_none() {
        return bounds;
    }
    bounds.transformed(&(sim.stance(id) * sim.world.stance(id).inverse()).matrix())
}

/// The box round an entity's collider, or else round the first one under it, with the layers of that.
pub(crate) fn collider_box(sim: &Sim, id: Id) -> Option<(Aabb, Layers)> {
    sim.world.scene().branch(id).find_map(|part| {
        let (bounds, layers) = solid_box(&sim.world, part)?;
        Some((carried(sim, part.id, bounds), layers))
    })
}

/// The box round all that shows of an entity and its children; or else round its collider, or its position.
pub(crate) fn extent(sim: &Sim, id: Id) -> Aabb {
    let parts = sim.world.scene().branch(id);
    let shown = parts.filter_map(|part| Some(carried(sim, part.id, shown_box(&sim.world, part)?)));
    let found = shown.reduce(Aabb::union).or_else(|| Some(collider_box(sim, id)?.0));
    found.unwrap_or_else(|| {
        let position = sim.stance(id).position;
        Aabb::spanning(position, position)
    })
}

/// The middle of its collider, or else of what it shows.
pub(crate) fn middle(sim: &Sim, id: Id) -> Vec3 {
    let bounds = collider_box(sim, id).map_or_else(|| extent(sim, id), |(bounds, _)| bounds);
    sim.world.flatten(bounds.centre())
}

/// The same where it was placed.
pub(crate) fn placed_middle(world: &World, id: Id) -> Vec3 {
    let parts = || world.scene().branch(id);
    let solid = parts().find_map(|part| Some(solid_box(world, part)?.0));
    let shown = || parts().filter_map(|part| shown_box(world, part)).reduce(Aabb::union);
    solid.or_else(shown).map_or_else(|| world.position(id), Aabb::centre)
}

pub(crate) enum Screen {
    Flat(Bounds),
    Spatial(Viewpoint),
}

impl Screen {
    /// `None` without a camera, when the whole scene is shown.
    pub(crate) fn of(sim: &Sim, player: Option<u8>) -> Option<Self> {
        let id = camera_of(sim, player)?;
        let window = sim.world.assets().settings().window();
        let size = ui::panes(sim, window).first().map_or(window, |pane| pane.size);
        let stance = sim.stance(id);
        if sim.world.scene().is_spatial() {
            let camera = sim.world.component::<Camera3d>(id)?;
            return Some(Self::Spatial(Viewpoint::through(
                camera,
                &stance.matrix(),
                size.as_vec2(),
            )));
        }
        let camera = sim.world.component::<Camera>(id)?;
        Some(Self::Flat(
            frame::flat_view_at(&sim.world, camera, stance.position, size).bounds(),
        ))
    }

    /// Those of all the players.
    pub(crate) fn all(sim: &Sim) -> Vec<Self> {
        let present = players::present(sim).iter();
        present.filter_map(|player| Self::of(sim, Some(player))).collect()
    }

    /// Whether any part of a box is on it.
    pub(crate) fn shows(&self, bounds: Aabb) -> bool {
        match self {
            Self::Flat(seen) => seen.overlaps(Bounds::spanning(bounds.min.truncate(), bounds.max.truncate())),
            Self::Spatial(view) => !matches!(Frustum::of(&view.matrix()).overlap(&bounds), Overlap::Outside),
        }
    }
}

/// The axis that faces a 3D view: up, unless that looks nearly level. Things that go by the screen move square to it.
pub(crate) fn axis_facing(view: &Viewpoint) -> Vec3 {
    const LEAST_TILT: f32 = 0.3;
    let forward = view.forward().abs();
    if forward.y > LEAST_TILT {
        Vec3::Y
    } else {
        Vec3::AXES[forward.max_position()]
    }
}
