//! Shows a time of a clip in the editor's world, which remembers its entities as they were.

use super::paths::Route;
use super::rig::Rig;
use crate::world::World;
use backlot_document::components::{Animator, FollowPath};
use backlot_document::{AssetPath, ComponentType, Entity, Id};

/// Shows a time of a clip on a rig that was made while the world was at rest, and all that follows a path where it is at that
/// time of the game. Returns the entities that changed.
pub fn scrub(world: &mut World, rig: &Rig, clip: &AssetPath, time: f32) -> Vec<Id> {
    let mut pose = rig.rest(world);
    rig.sample(rig.clip_index(world.assets(), clip), time, &mut pose);
    rig.constrain(&mut pose, world);
    let mut changed = Vec::new();
    for entity in rig.entities(&pose, world.scene(), true) {
        changed.push(entity.id);
        world.put_posed(entity);
    }
    for id in world.with::<FollowPath>() {
        if let Some(follower) = on_its_path(world, id, time) {
            changed.push(id);
            world.put_posed(follower);
        }
    }
    world.catch_up(&changed);
    changed
}

fn on_its_path(world: &World, id: Id, time: f32) -> Option<Entity> {
    let mut follower = Entity::clone(world.scene().get(id)?);
    let distance = f64::from(follower.get::<FollowPath>()?.speed) * f64::from(time);
    let stance = Route::of(world, id)?.stance(world, id, distance)?;
    if let Some(change) = world.change_to_stance(id, stance) {
        change(&mut follower);
    }
    Some(follower)
}

/// Makes the pose the way that the entities are placed, and stops their clips, so that a game of it shows just that.
pub fn freeze(world: &mut World) {
    for id in world.keep_pose() {
        world.change(id, |entity| entity.remove(FollowPath::NAME));
        if let Some(root) = world.scene().animator_of(id) {
            world.set(root.id, Animator::default());
        }
    }
}
