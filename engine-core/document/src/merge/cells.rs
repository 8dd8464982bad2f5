//! Three-way merges of tiles, by cell.
//!
//! Git merges a scene and each of its regions apart. Format 1 moved cells between those files as a layer grew or shrank,
//! so where a side has done that, what cannot be decided here is left in the result for the reading of the scene.

use super::merger::{Merger, Three};
use crate::files::{DELETED, Listing, Place};
use crate::project::Conflict;
use crate::tiles::{Spot, Tiles, place_text};
use glam::IVec2;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The keys of what an earlier merge has left for the reading of the scene.
const MOVED: &str = "moved";
const ONE_SIDED: &str = "one_sided";

type Listings = BTreeMap<Place, Listing>;

/// Renaming a tile set changes no cell.
fn follow_renames(layers: &mut [Tiles; 3]) {
    for side in [1, 2] {
        for slot in 0..layers[0].sets().len() {
            let old = layers[0].sets()[slot].clone();
            let Some(new) = layers[side].sets().get(slot).cloned() else {
                continue;
            };
            if !layers[0].sets().contains(&new) && !layers[side].sets().contains(&old) {
                for set in layers.iter_mut().flat_map(Tiles::sets_mut).filter(|set| **set == old) {
                    *set = new.clone();
                }
            }
        }
    }
}

fn listings(tiles: Option<&Value>) -> Option<Listings> {
    let lines = tiles
        .and_then(|tiles| tiles["regions"].as_array())
        .into_iter()
        .flatten();
    lines
        .map(|line| {
            Listing::parse(line.as_str()?)
                .ok()
                .map(|listing| (listing.place, listing))
        })
        .collect()
}

fn merged_listings(base: &Listings, ours: &Listings, theirs: &Listings) -> Listings {
    let mut merged = ours.clone();
    merged.retain(|place, _| theirs.contains_key(place) || !base.contains_key(place));
    for (place, other) in theirs {
        let old = base.get(place);
        let Some(listing) = merged.get_mut(place) else {
            if old.is_none() {
                merged.insert(*place, other.clone());
            }
            continue;
        };
        let old_revision = old.map(|old| old.revision);
        if old_revision == Some(listing.revision) {
            listing.revision = other.revision;
        } else if old_revision != Some(other.revision) && listing.revision != other.revision {
            listing.revision = listing.revision.wrapping_add(other.revision).max(1);
        }
        listing.file = listing.file.take().or(other.file.clone());
    }
    merged
}

/// The cells that `tiles` has and `other` lacks.
fn only_in(tiles: &Tiles, other: &Tiles) -> Tiles {
    let mut only = Tiles::with_sets(tiles.sets().to_vec());
    for at in tiles
        .differing_cells(other)
        .into_iter()
        .filter(|at| other.get(*at).is_empty())
    {
        only.set(at, tiles.get(at));
    }
    only
}

/// Of a region's file, which git merges only if both sides have changed it.
pub(super) fn is_painted_and_deleted(three: Three) -> bool {
    let [base, ours, theirs] = three.map(|file| file.is_some_and(|file| file[DELETED] == true));
    !base && ours != theirs
}

impl Merger {
    fn cell_conflict(&mut self, at: IVec2, mine: Option<Spot>, theirs: Option<Spot>, was: Option<Spot>) {
        let [mine, theirs, was] = [mine, theirs, was].map(|spot| spot.map(|spot| json!(spot)));
        let at = self.at.iter().cloned().chain([place_text(at)]).collect();
        self.conflicts.push(Conflict {
            at,
            mine,
            theirs,
            was,
            ..Conflict::default()
        });
    }

    /// A layer's `tiles`, or the file of one of its regions.
    pub(super) fn tiles(&mut self, three: Three) -> Option<Value> {
        let read = |side: Option<&Value>| side.map_or(Some(Tiles::default()), |side| Tiles::deserialize(side).ok());
        let mut layers = [read(three[0])?, read(three[1])?, read(three[2])?];
        let listed = [listings(three[0])?, listings(three[1])?, listings(three[2])?];
        follow_renames(&mut layers);
        let has_file = |side: usize, at: IVec2| listed[side].contains_key(&Place::of(at));
        let moved_out = |side: usize, at: IVec2| has_file(side, at) && layers[0].region(at).is_some();
        let [base, ours, theirs] = &layers;

        let mut merged = ours.clone();
        for set in theirs.sets() {
            merged.slot_for(set);
        }
        for at in ours.differing_cells(theirs) {
            let [was, mine, other] = [base, ours, theirs].map(|layer| layer.spot(at));
            match (moved_out(1, at), moved_out(2, at)) {
                (true, false) if other != was => self.cell_conflict(at, None, Some(other), Some(was)),
                (false, true) if mine != was => self.cell_conflict(at, Some(mine), None, Some(was)),
                (true, false) | (false, true) => {}
                // Both have deleted the file that held the base's cell.
                _ if has_file(0, at) && !has_file(1, at) && !has_file(2, at) => {
                    self.cell_conflict(at, Some(mine), Some(other), None);
                }
                _ if mine == was => merged.set_spot(at, &other),
                _ if other != was => self.cell_conflict(at, Some(mine), Some(other), None),
                _ => {}
            }
        }
        // A cell that one side erased and the other moved out is empty in both.
        let moved_by_one = base.within_regions(|at| moved_out(1, at) != moved_out(2, at));
        for at in moved_by_one.differing_cells(&Tiles::default()) {
            let was = base.spot(at);
            let erased = ours.spot(at);
            if ours.get(at).is_empty() && erased == theirs.spot(at) {
                let (mine, other) = if moved_out(1, at) {
                    (None, Some(erased))
                } else {
                    (Some(erased), None)
                };
                self.cell_conflict(at, mine, other, Some(was));
            }
        }
        merged.remove_regions(|at| moved_out(1, at) || moved_out(2, at));

        let mut value = serde_json::to_value(merged).ok()?;
        let fields = value.as_object_mut()?;
        let regions: Vec<String> = merged_listings(&listed[0], &listed[1], &listed[2])
            .values()
            .map(Listing::to_string)
            .collect();
        if !regions.is_empty() {
            let stacked = fields.shift_remove("stacked");
            fields.insert("regions".into(), regions.into());
            if let Some(stacked) = stacked {
                fields.insert("stacked".into(), stacked);
            }
        }
        for key in [MOVED, ONE_SIDED] {
            let left = |side: usize| three[side].and_then(|tiles| tiles.get(key));
            let kept = if left(1) == left(0) { left(2) } else { left(1) };
            if let Some(kept) = kept {
                fields.insert(key.to_owned(), kept.clone());
            }
        }
        let moved_by_both = base.within_regions(|at| moved_out(1, at) && moved_out(2, at));
        if !moved_by_both.is_empty() {
            fields.insert(MOVED.into(), json!(moved_by_both));
        }
        let is_a_region = self.at.is_empty();
        if is_a_region {
            fields.entry("chunks").or_insert(json!({}));
        }
        if is_a_region && three[0].is_none() {
            fields.insert(ONE_SIDED.into(), json!([only_in(ours, theirs), only_in(theirs, ours)]));
        }
        Some(value)
    }
}
