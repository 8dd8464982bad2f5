//! What a game asks of rapier, in the same terms for 2D and 3D. `engine` is compiled once for each.

mod contacts;
mod flat;
mod meeting;
mod obstacles;
mod solids;
mod spatial;
mod tile_solids;

pub use contacts::{Contact, Phase};
pub(crate) use contacts::{Contacts, Pair};
pub(crate) use meeting::{CellTouch, cell_of_hit, nearest_point, touched_cells};
pub use obstacles::obstacles;
pub(crate) use solids::{Form, Layers, Solid, Surface, collides, is_character, is_led, is_steered, moves};

use backlot_document::{Aabb, CellRect, Entity, Id};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::Vec3;

/// Where a ray or a moving shape first meets something.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The entity with the collider, or the tile layer.
    pub entity: Id,
    pub point: Vec3,
    /// Out of what was hit.
    pub normal: Vec3,
    /// How far it had gone. For an overlap, this is the gap: negative by as much as the two reach into each other.
    pub distance: f32,
}

/// What a line of the collision overlay shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outline {
    Solid,
    Sensor,
    Contact,
    Shot,
}

pub type Line = ([Vec3; 2], Outline);

/// Chooses among the colliders for a query. Its second argument tells how the shape lies to one at the start.
pub(crate) type Wanted<'a> = &'a dyn Fn(&Surface, &dyn Fn() -> Option<Hit>) -> bool;

/// A body is named by its entity. The methods do nothing for an entity that has none.
pub(crate) trait Physics: Send + Sync {
    fn snapshot(&self) -> Box<dyn Physics>;
    /// About the memory that a snapshot takes.
    fn bytes(&self) -> usize;

    /// Makes the bodies, colliders and joints of a world. Dynamic bodies that were there keep their places and speeds.
    fn build(&mut self, world: &World);
    /// Gives colliders to the tiles, blocks and models in an area. They are made as something comes near, so that a huge
    /// level starts at once.
    fn prepare(&mut self, world: &World, area: Aabb);
    /// The same as [`Physics::build`] for a new entity and all under it, which leaves the rest as it is.
    fn add(&mut self, world: &World, root: Id);
    /// The same for entities that have changed, come or gone. Each comes after its parent, and with all that is under it.
    fn update(&mut self, world: &World, ids: &[Id]);
    /// The same for some cells of one chunk of a tile layer.
    fn update_cells(&mut self, world: &World, layer: Id, cells: CellRect);
    fn remove(&mut self, id: Id);
    /// How many colliders it has made or reshaped so far.
    fn colliders_built(&self) -> u64;
    fn step(&mut self, world: &World, contacts: &mut Contacts);
    /// How far down something must be to have fallen out of the level.
    fn pit(&self) -> f32;
    fn is_asleep(&self) -> bool;

    /// For the bodies that rapier moves: dynamic and kinematic ones, but no characters.
    fn stance(&self, id: Id) -> Option<Stance>;
    /// The same for all of those, as they were so many seconds ago by their speeds.
    fn stances(&self, ago: f32) -> Vec<(Id, Stance)>;
    fn put(&mut self, id: Id, stance: Stance);
    /// Has queries meet a body where it has been put, and not only after the next step.
    fn update_colliders(&mut self, id: Id);
    /// Of a dynamic or a kinematic body.
    fn velocity(&self, id: Id) -> Vec3;
    fn set_velocity(&mut self, id: Id, velocity: Vec3);
    /// Makes a kinematic body get to a place in the next step.
    fn aim(&mut self, id: Id, stance: Stance);
    /// Gives a character's body its shape and place.
    fn wear(&mut self, id: Id, solid: &Solid, reshaped: bool);
    /// For a point of a dynamic body: its speed along a way, and the speed that a unit of impulse adds to that.
    fn give(&self, id: Id, point: Option<Vec3>, way: Vec3) -> Option<(f32, f32)>;
    /// Without a point, at the centre of mass.
    fn push(&mut self, id: Id, point: Option<Vec3>, impulse: Vec3);

    fn ray(&self, from: Vec3, way: Vec3, reach: f32, wanted: Wanted) -> Option<(Hit, &Surface)>;
    fn sweep(&self, solid: &Solid, way: Vec3, reach: f32, wanted: Wanted) -> Option<(Hit, &Surface)>;
    /// All that is within a gap of a solid.
    fn near(&self, solid: &Solid, gap: f32) -> Vec<(Hit, &Surface)> {
        self.near_some(solid, gap, &|_| true)
    }

    /// The same, without measuring the gap to what is not wanted.
    fn near_some(&self, solid: &Solid, gap: f32, wanted: &dyn Fn(&Surface) -> bool) -> Vec<(Hit, &Surface)>;
    /// In 2D, the convex outlines of all in an area that is solid, cannot move, and meets some layers.
    fn walls(&self, area: Aabb, layers: Layers) -> Vec<Vec<Vec3>>;
    /// The colliders and contacts in an area.
    fn lines(&self, area: Aabb) -> Vec<Line>;
}

/// With nothing in it until it is [built](Physics::build).
pub(crate) fn empty(world: &World) -> Box<dyn Physics> {
    if world.scene().is_spatial() {
        spatial::empty()
    } else {
        flat::empty()
    }
}

impl Clone for Box<dyn Physics> {
    fn clone(&self) -> Self {
        self.snapshot()
    }
}

/// Where an entity is now. The world keeps a body where it was placed, since writing thousands back costs as much as
/// moving them.
pub(crate) fn stance_now(world: &World, physics: &dyn Physics, id: Id) -> Stance {
    let body = world
        .scene()
        .lineage(id)
        .find_map(|above| Some((above.id, physics.stance(above.id)?)));
    match body {
        Some((body, now)) if body == id => now,
        Some((body, now)) => now * world.stance(body).inverse() * world.stance(id),
        None => world.stance(id),
    }
}

/// The shapes that an entity collides with as it stands in the world, but for tiles.
pub(crate) fn solids_of(world: &World, entity: &Entity) -> Option<(Vec<Solid>, Surface)> {
    solids::of_collider(world, entity, false).or_else(|| solids::of_shown(world, entity, false))
}

/// The outline of an entity's collider, or of a walker's capsule.
pub fn collider_lines(world: &World, id: Id) -> Vec<Line> {
    let Some(entity) = world.scene().get(id) else {
        return Vec::new();
    };
    let worn = if world.scene().is_spatial() {
        Solid::of_character(world, id, None)
    } else {
        None
    };
    let (solids, sensor) = match (worn, solids::of_collider(world, entity, false)) {
        (Some(worn), _) => (vec![worn], false),
        (_, Some((solids, surface))) => (solids, surface.is_sensor()),
        _ => return Vec::new(),
    };
    if world.scene().is_spatial() {
        spatial::outlines(&solids, sensor)
    } else {
        flat::outlines(&solids, sensor)
    }
}
