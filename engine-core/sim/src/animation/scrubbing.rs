//! Scrubbing, and the bones that the editor shows. A posed world remembers its entities as they were, and is that again before
//! it follows the document.

use super::{Rig, Route};
use crate::World;
use backlot_document::components::{Animator, Bone, FollowPath};
use backlot_document::{Aabb, AssetPath, Entity, Id};
use glam::Vec3;
use std::collections::BTreeSet;
use std::sync::Arc;

impl World {
    /// Shows a time of a clip on a rig that was made while the world was at rest, and all that follows a path where it is at that
    /// time of the game. Returns the entities that changed.
    pub fn pose(&mut self, rig: &Rig, clip: &AssetPath, time: f32) -> Vec<Id> {
        let mut pose = rig.rest(self);
        rig.sample(rig.clip_index(self.assets(), clip), time, &mut pose);
        rig.constrain(&mut pose, self);
        let mut changed = Vec::new();
        for entity in rig.entities(&pose, self.scene(), true) {
            changed.push(entity.id);
            self.scene
                .swap(entity.id, Some(Arc::new(entity)))
                .into_iter()
                .for_each(|old| _ = self.unposed.entry(old.id).or_insert(old));
        }
        for id in self.notables.clone().iter().copied() {
            let Some(follower) = self.scene.get(id).and_then(|entity| entity.get::<FollowPath>()) else {
                continue;
            };
            let distance = f64::from(follower.speed) * f64::from(time);
            let stance = Route::of(self, id).and_then(|route| route.stance(self, id, distance));
            if let Some((stance, old)) = stance.zip(self.scene.get(id).cloned()) {
                self.set_stance(id, stance);
                self.unposed.entry(id).or_insert(old);
                changed.push(id);
            }
        }
        self.catch_up(&changed);
        changed
    }

    /// Returns the entities that changed.
    pub fn unpose(&mut self) -> Vec<Id> {
        let changed = Vec::from_iter(self.unposed.keys().copied());
        std::mem::take(&mut self.unposed)
            .into_iter()
            .for_each(|(id, old)| drop(self.scene.swap(id, Some(old))));
        if !changed.is_empty() {
            self.catch_up(&changed);
        }
        changed
    }

    /// Makes the pose the way that the entities are placed, and stops their clips, so that a game of it shows just that.
    pub fn freeze(&mut self) {
        let posed = std::mem::take(&mut self.unposed);
        posed
            .keys()
            .for_each(|id| self.change(*id, |entity| entity.remove("FollowPath")));
        let roots = posed.into_keys().filter_map(|id| Some(self.scene.animator_of(id)?.id));
        for root in BTreeSet::from_iter(roots) {
            self.change(root, |entity| entity.set(Animator::default()));
        }
    }

    /// An entity as it is without the pose.
    pub fn at_rest(&self, id: Id) -> Option<&Arc<Entity>> {
        self.unposed.get(&id).or_else(|| self.scene.get(id))
    }

    /// The bones that there are, each with where it begins and ends in the scene.
    pub fn bones(&self) -> impl Iterator<Item = (Id, [Vec3; 2])> {
        self.bones.iter().filter_map(|id| Some((*id, self.bone(*id)?)))
    }

    /// What a 3D scene covers; if it shows nothing, what its bones do.
    pub fn spatial_bounds(&self) -> Option<Aabb> {
        self.space()
            .bounds()
            .or_else(|| Aabb::around(self.bones().flat_map(|(_, ends)| ends)))
    }

    pub fn bone(&self, id: Id) -> Option<[Vec3; 2]> {
        let (tip, place) = (self.scene.get(id)?.get::<Bone>()?.tip, self.scene.place(Some(id)));
        Some([
            place.translation.into(),
            place.transform_point3(if self.scene.is_spatial() { tip } else { tip.with_z(0.0) }),
        ])
    }
}
