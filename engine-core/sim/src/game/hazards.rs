//! Damage between things that stand still. The physics reports a touch only if one of the two is a body that moves.

use super::Game;
use crate::physics::{Contacts, Surface};
use backlot_document::Id;
use backlot_document::components::{Damage, Health, TileLayer};
use std::collections::BTreeSet;

/// An entity with Damage, or one under it, and the one with or under Health that it overlaps.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Overlap {
    pub hazard: Id,
    pub victim: Id,
}

impl Game {
    /// The overlaps in which one is a sensor, and which the physics has not reported.
    pub(super) fn still_overlaps(&mut self) -> BTreeSet<Overlap> {
        let roster = self.roster.clone();
        let mut overlaps = BTreeSet::new();
        let mut has_tiles = false;
        for &id in &roster.cast.hazards {
            if self.component::<Damage>(id).is_none_or(|damage| damage.only_characters) {
                continue;
            }
            has_tiles |= self.world.scene().branch(id).any(|part| part.has::<TileLayer>());
            for (hazard, surface) in self.overlapped_by(id) {
                overlaps.insert(Overlap {
                    hazard,
                    victim: surface.owner,
                });
            }
        }
        // A layer may have any number of tiles, so its victims look for them instead.
        for &id in roster.cast.living.iter().filter(|_| has_tiles) {
            for (victim, surface) in self.overlapped_by(id) {
                if surface.tile && surface.is_sensor() {
                    overlaps.insert(Overlap {
                        hazard: surface.owner,
                        victim,
                    });
                }
            }
        }
        overlaps.retain(|Overlap { hazard, victim }| {
            let Some((target, _)) = self.nearest::<Health>(*victim) else {
                return false;
            };
            let is_its_own = self.world.scene().lineage(*hazard).any(|above| above.id == target);
            !is_its_own && !self.contacts.has(Contacts::pair(*hazard, *victim, true))
        });
        overlaps
    }

    /// For each part of an entity that is on no moving body, what it overlaps, if either is a sensor.
    fn overlapped_by(&mut self, root: Id) -> Vec<(Id, Surface)> {
        let mut found = Vec::new();
        for part in self.world.scene().branch(root) {
            let moves = self
                .world
                .scene()
                .lineage(part.id)
                .any(|above| self.physics.stance(above.id).is_some());
            if moves || self.characters.contains_key(&part.id) {
                continue;
            }
            let Some((solids, surface)) = self.world.solids_of(part) else {
                continue;
            };
            for solid in solids {
                self.physics.prepare(&self.world, solid.bounds());
                for (_, other) in self.physics.near(&solid, 0.0) {
                    if (surface.is_sensor() || other.is_sensor()) && surface.layers.meet(other.layers) {
                        found.push((part.id, other.clone()));
                    }
                }
            }
        }
        found
    }
}
