//! Takes travellers out of one scene, and finds them a place in the next.

use crate::physics::is_steered;
use crate::session::players;
use crate::state::Sim;
use backlot_document::components::{DepthSort, GridMover, Traits, Traveller};
use backlot_document::{Entity, FieldKind, Id, Order, Scene};
use backlot_world::World;
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

fn travels(entity: &Entity) -> bool {
    entity.get::<Traveller>().is_some_and(|traveller| traveller.travels)
}

/// Those that go on to another scene, and are under no other that does.
pub(super) fn travellers_in(sim: &mut Sim, next: &World) -> Vec<Id> {
    let scene = sim.world.scene();
    let is_outermost = |id: &Id| {
        scene
            .lineage(*id)
            .filter(|above| travels(above))
            .last()
            .map(|first| first.id)
            == Some(*id)
    };
    let roots: Vec<Id> = sim.world.with::<Traveller>().filter(is_outermost).collect();
    if scene.kind == next.scene().kind {
        return roots;
    }
    for id in roots {
        let text = format!(
            "{} cannot travel to {}, which is another kind of scene",
            sim.name_of(id),
            next.path()
        );
        sim.notes.complain(text);
    }
    Vec::new()
}

/// A traveller between two scenes.
pub(super) struct Luggage {
    root: Arc<Entity>,
    /// Each after its parent.
    parts: Vec<Arc<Entity>>,
    /// In the scene that it has left.
    position: Vec3,
    /// Where it came into the next scene the last time, if that is the same one again.
    pub entered_at: Option<Vec3>,
}

impl Luggage {
    /// Takes it out of a copy of the game's world.
    pub(super) fn pack(sim: &Sim, world: &mut World, root: Id) -> Option<Self> {
        let luggage = Self {
            root: world.scene().get(root)?.clone(),
            parts: world.scene().descendants(Some(root)).cloned().collect(),
            position: sim.stance(root).position,
            entered_at: None,
        };
        world.destroy(root);
        Some(luggage)
    }

    pub(super) fn root(&self) -> Id {
        self.root.id
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = Id> {
        std::iter::once(&self.root).chain(&self.parts).map(|entity| entity.id)
    }

    pub(super) fn holds(&self, id: Id) -> bool {
        self.ids().any(|held| held == id)
    }
}

/// The entity that a scene has in a traveller's place: the traveller itself as it was placed, or a copy that is there so that
/// the scene can be played alone.
struct StandIn {
    entity: Arc<Entity>,
    position: Vec3,
}

fn find_stand_in(world: &World, traveller: &Entity, is_taken: impl Fn(Id) -> bool) -> Option<StandIn> {
    let scene = world.scene();
    let marked = world.with::<Traveller>().chain(world.with_trait(Traits::CHARACTER));
    let is_alike = |other: &&Arc<Entity>| {
        let are_characters = is_steered(world, other) && is_steered(world, traveller);
        other.name == traveller.name && (travels(other) || are_characters) && !is_taken(other.id)
    };
    let entity = scene
        .get(traveller.id)
        .or_else(|| marked.filter_map(|id| scene.get(id)).find(is_alike))?;
    Some(StandIn {
        entity: entity.clone(),
        position: world.position(entity.id),
    })
}

/// For a stand-in and each entity under it, the traveller's own of that name.
fn counterparts(scene: &Scene, stand_in: Id, luggage: &Luggage) -> Vec<(Id, Id)> {
    let of_part = |part: &Arc<Entity>| {
        let namesake = luggage.parts.iter().find(|other| other.name == part.name)?;
        Some((part.id, namesake.id))
    };
    let mut pairs = vec![(stand_in, luggage.root())];
    pairs.extend(scene.descendants(Some(stand_in)).filter_map(of_part));
    pairs.retain(|(old, new)| old != new);
    pairs
}

/// What followed or named a stand-in does so with its traveller.
fn redirect(world: &mut World, new_ids: &BTreeMap<Id, Id>) {
    let assets = world.shared_assets().clone();
    let new_id = |text: &str| Some(new_ids.get(&text.to_owned().try_into().ok()?)?.to_string().into());
    for id in world.with_uncommon_components() {
        let Some(old) = world.scene().get(id) else { continue };
        let mut entity = Entity::clone(old);
        entity.redirect(assets.registry(), |kind| *kind == FieldKind::Entity, new_id);
        if entity != **old {
            world.replace([entity]);
        }
    }
}

/// Puts travellers into a scene as it was placed, and returns where each is. `restore` makes the scene as it was left.
pub(super) fn unpack(
    mut all: Vec<Luggage>,
    world: &mut World,
    arrive_at: &str,
    restore: impl FnOnce(&mut World),
) -> BTreeMap<Id, Vec3> {
    // The others come to where the characters are.
    all.sort_by_key(|luggage| !is_steered(world, &luggage.root));
    let mut stand_ins: Vec<Option<StandIn>> = Vec::new();
    let mut new_ids = BTreeMap::new();
    for luggage in &all {
        let is_taken = |id| {
            stand_ins.iter().flatten().any(|taken| taken.entity.id == id) || all.iter().any(|other| other.holds(id))
        };
        let stand_in = find_stand_in(world, &luggage.root, is_taken);
        new_ids.extend(
            stand_in
                .iter()
                .flat_map(|found| counterparts(world.scene(), found.entity.id, luggage)),
        );
        stand_ins.push(stand_in);
    }
    restore(world);
    let doubles = stand_ins.iter().flatten().map(|stand_in| stand_in.entity.id);
    for id in doubles.chain(all.iter().flat_map(Luggage::ids)) {
        if world.scene().get(id).is_some() {
            world.destroy(id);
        }
    }
    if !new_ids.is_empty() {
        redirect(world, &new_ids);
    }

    let mut places = BTreeMap::new();
    for (luggage, stand_in) in all.into_iter().zip(stand_ins) {
        let door = if arrive_at.is_empty() {
            None
        } else {
            world.find(arrive_at)
        };
        let leader = players::travellers(world).first().map(|id| world.position(*id));
        let position = (door.map(|id| world.position(id)))
            .or(stand_in.as_ref().map(|stand_in| stand_in.position))
            .or(luggage.entered_at)
            .or(leader)
            .unwrap_or(luggage.position);
        places.insert(luggage.root(), position);
        put_in(world, luggage, stand_in.map(|stand_in| stand_in.entity), position);
    }
    places
}

/// It takes its stand-in's place in the tree. Without one it comes last, among those that are sorted by depth if any are.
fn put_in(world: &mut World, luggage: Luggage, stand_in: Option<Arc<Entity>>, position: Vec3) {
    let scene = world.scene();
    let mut root = Arc::unwrap_or_clone(luggage.root);
    let id = root.id;
    let is_placed = root.has_trait(Traits::TRANSFORM);
    match stand_in.filter(|stand_in| stand_in.parent.is_none_or(|parent| scene.get(parent).is_some())) {
        Some(stand_in) => {
            root.set_parent(stand_in.parent);
            root.order = stand_in.order.clone();
            if let Some((mover, placed)) = root.get::<GridMover>().cloned().zip(stand_in.get::<GridMover>()) {
                root.set(GridMover {
                    grid: placed.grid,
                    ..mover
                });
            }
        }
        None => {
            root.set_parent(if is_placed {
                world.with::<DepthSort>().next()
            } else {
                None
            });
            root.order = Order::after(scene.children(root.parent).next_back().map(|last| &last.order));
        }
    }
    let mut touched = Vec::new();
    for entity in std::iter::once(Arc::new(root)).chain(luggage.parts) {
        world.put(entity.id, Some(entity), &mut touched);
    }
    if is_placed {
        world.set_position(id, position);
    }
    world.catch_up(&touched);
}
