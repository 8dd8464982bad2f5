//! Animation. A rig binds an Animator's clips to its entities, and poses them in a flat list. The game and the Timeline both
//! pose through it, which is why they agree.

mod paths;
mod playing;
mod postures;
mod reach;
mod rig;
mod sliders;
mod sprites;

pub(crate) use paths::Route;
pub(crate) use playing::Playing;
pub(crate) use postures::Posture;
pub use rig::Rig;
pub use sprites::Facet;

use crate::World;
use backlot_document::components::{Transform, Transform3d};
use backlot_document::{AssetPath, Entity, Id, Sample, slerp};
use glam::{Affine3A, Quat, Vec3, Vec4};
use std::sync::Arc;

/// Where an entity is in its parent, in either kind of scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Local {
    pub position: Vec3,
    /// A quaternion; or in 2D, where there may be whole turns, degrees in x.
    pub turn: Vec4,
    pub scale: Vec3,
}

impl Local {
    fn of(entity: &Entity, flat: bool) -> Self {
        if flat {
            let Transform { position, rotation, scale } = entity.transform();
            return Self { position: position.extend(0.0), turn: Vec4::X * rotation, scale: scale.extend(1.0) };
        }
        let own = entity.transform3d();
        Self { position: own.position, turn: own.turn().into(), scale: own.scale }
    }

    #[inline]
    fn matrix(&self, flat: bool) -> Affine3A {
        let turn = if flat { Quat::from_rotation_z(self.turn.x.to_radians()) } else { Quat::from_vec4(self.turn) };
        Affine3A::from_scale_rotation_translation(self.scale, turn, self.position)
    }

    /// The short way round, in 2D too.
    #[inline]
    fn blend(&mut self, to: &Self, share: f32, flat: bool) {
        (self.position, self.scale) = (self.position.lerp(to.position, share), self.scale.lerp(to.scale, share));
        match flat {
            true => self.turn.x += short_way(to.turn.x - self.turn.x) * share,
            false => self.turn = slerp(Quat::from_vec4(self.turn), Quat::from_vec4(to.turn), share).into(),
        }
    }

    fn write(&self, entity: &mut Entity, flat: bool) {
        let Self { position, turn, scale } = *self;
        match flat {
            _ if !(position.is_finite() && turn.is_finite() && scale.is_finite()) => {}
            true => entity
                .set(Transform { position: position.truncate(), rotation: turn.x, scale: scale.truncate() }.rounded()),
            false => entity
                .set(Transform3d { position, scale, rotation: Vec3::ZERO }.turned(Quat::from_vec4(turn)).rounded()),
        }
    }
}

fn short_way(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

/// A place for each node of a rig, and a value for each of its other fields.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    pub locals: Vec<Local>,
    pub values: Vec<Sample>,
}

/// Scrubbing. A posed world remembers its entities as they were, and is that again before it follows the document.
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
            let stance = Route::of(self, id).and_then(|route| route.stance(self, id, time.into()));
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
        std::mem::take(&mut self.unposed).into_iter().for_each(|(id, old)| drop(self.scene.swap(id, Some(old))));
        if !changed.is_empty() {
            self.catch_up(&changed);
        }
        changed
    }

    /// Makes the pose the way that the entities are placed, and stops their clips, so that a game of it shows just that.
    pub fn freeze(&mut self) {
        let posed = std::mem::take(&mut self.unposed);
        posed.keys().for_each(|id| self.change(*id, |entity| entity.remove("FollowPath")));
        let roots = posed.into_keys().filter_map(|id| Some(self.scene.animator_of(id)?.id));
        for root in std::collections::BTreeSet::from_iter(roots) {
            self.change(root, |entity| entity.set(backlot_document::components::Animator::default()));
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
    pub fn spatial_bounds(&self) -> Option<backlot_document::Aabb> {
        self.space().bounds().or_else(|| backlot_document::Aabb::around(self.bones().flat_map(|(_, ends)| ends)))
    }

    pub fn bone(&self, id: Id) -> Option<[Vec3; 2]> {
        let (tip, place) =
            (self.scene.get(id)?.get::<backlot_document::components::Bone>()?.tip, self.scene.place(Some(id)));
        Some([
            place.translation.into(),
            place.transform_point3(if self.scene.is_spatial() { tip } else { tip.with_z(0.0) }),
        ])
    }
}
