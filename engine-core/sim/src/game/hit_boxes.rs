//! Hit boxes, which take a shot in place of the colliders of their figure.

use super::Game;
use crate::physics::Hit;
use backlot_document::components::HitBox;
use backlot_document::{Id, Ray};
use glam::Vec3;
use std::collections::BTreeSet;

impl Game {
    /// The entities whose colliders a shot passes through, with all that is above or under them.
    pub(super) fn boxed_figures(&self) -> BTreeSet<Id> {
        self.roster
            .hit_boxes
            .iter()
            .map(|id| self.world.scene().animator_of(*id).map_or(*id, |root| root.id))
            .collect()
    }

    /// The first hit box on a line, as its figure is posed now, but for those of the one that shoots.
    pub(super) fn cast_at_hit_boxes(&self, [from, to]: [Vec3; 2], shooter: Id) -> Option<(Hit, HitBox)> {
        let (picture, shooter) = (
            self.roster.hit_boxes.first().map(|_| self.picture())?,
            self.mover_of(shooter),
        );
        let ray = Ray {
            origin: from,
            direction: (to - from).try_normalize()?,
        };
        let meet = |id: &Id| {
            let (hit_box, place) = (
                picture.scene().get(*id)?.get::<HitBox>()?,
                picture.scene().place(Some(*id)),
            );
            let back = Some(place.inverse()).filter(|inverse| inverse.is_finite() && self.mover_of(*id) != shooter)?;
            let distance = ray.transformed(&back).entering()(&hit_box.extent(picture.scene().is_spatial()))?;
            Some((
                Hit {
                    entity: *id,
                    point: ray.at(distance),
                    normal: -ray.direction,
                    distance,
                },
                hit_box.clone(),
            ))
        };
        let hits = self
            .roster
            .hit_boxes
            .iter()
            .filter_map(meet)
            .filter(|(hit, _)| hit.distance <= from.distance(to));
        hits.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
    }
}
