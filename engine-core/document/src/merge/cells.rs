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

/// One side's version of a layer.
struct Version {
    /// The cells that the file itself holds.
    tiles: Tiles,
    /// The regions that have files of their own.
    listings: Listings,
}

impl Version {
    /// `None` if it is no layer.
    fn read(value: Option<&Value>) -> Option<Self> {
        let Some(value) = value else {
            return Some(Self {
                tiles: Tiles::default(),
                listings: Listings::new(),
            });
        };
        let mut listings = Listings::new();
        for line in value["regions"].as_array().into_iter().flatten() {
            let listing = Listing::parse(line.as_str()?).ok()?;
            listings.insert(listing.place, listing);
        }
        Some(Self {
            tiles: Tiles::deserialize(value).ok()?,
            listings,
        })
    }

    fn has_file_for(&self, cell: IVec2) -> bool {
        self.listings.contains_key(&Place::of(cell))
    }

    /// Whether it has a file for a region that the base holds itself.
    fn has_moved_out(&self, base: &Self, cell: IVec2) -> bool {
        self.has_file_for(cell) && base.tiles.region(cell).is_some()
    }
}

/// Merges a layer's `tiles`, or the file of one of its regions.
pub(super) fn merge_tiles(merger: &mut Merger, three: Three) -> Option<Value> {
    let [base_file, our_file, their_file] = three;
    let mut base = Version::read(base_file)?;
    let mut ours = Version::read(our_file)?;
    let mut theirs = Version::read(their_file)?;
    follow_renames(&mut base.tiles, &ours.tiles, &mut theirs.tiles);
    follow_renames(&mut base.tiles, &theirs.tiles, &mut ours.tiles);

    let mut value = serde_json::to_value(merge_cells(merger, &base, &ours, &theirs)).ok()?;
    let fields = value.as_object_mut()?;
    let listings = merged_listings(&base.listings, &ours.listings, &theirs.listings);
    if !listings.is_empty() {
        // A save writes the regions before the stacked tiles.
        let stacked = fields.shift_remove("stacked");
        fields.insert("regions".into(), listings.values().map(Listing::to_string).collect());
        if let Some(stacked) = stacked {
            fields.insert("stacked".into(), stacked);
        }
    }
    for key in [MOVED, ONE_SIDED] {
        let [was, mine, other] = three.map(|file| file?.get(key));
        if let Some(kept) = if mine == was { other } else { mine } {
            fields.insert(key.to_owned(), kept.clone());
        }
    }
    let moved_by_both = base
        .tiles
        .within_regions(|at| ours.has_moved_out(&base, at) && theirs.has_moved_out(&base, at));
    if !moved_by_both.is_empty() {
        fields.insert(MOVED.into(), json!(moved_by_both));
    }
    let is_a_region = merger.at.is_empty();
    if is_a_region {
        fields.entry("chunks").or_insert(json!({}));
        if base_file.is_none() {
            let one_sided = [only_in(&ours.tiles, &theirs.tiles), only_in(&theirs.tiles, &ours.tiles)];
            fields.insert(ONE_SIDED.into(), json!(one_sided));
        }
    }
    Some(value)
}

fn merge_cells(merger: &mut Merger, base: &Version, ours: &Version, theirs: &Version) -> Tiles {
    let we_moved = |at: IVec2| ours.has_moved_out(base, at);
    let they_moved = |at: IVec2| theirs.has_moved_out(base, at);
    let mut conflict = |cell: IVec2, mine: Option<Spot>, theirs: Option<Spot>, was: Option<Spot>| {
        let [mine, theirs, was] = [mine, theirs, was].map(|spot| spot.map(|spot| json!(spot)));
        let mut at = merger.at.clone();
        at.push(place_text(cell));
        merger.conflicts.push(Conflict {
            at,
            mine,
            theirs,
            was,
            ..Conflict::default()
        });
    };

    let mut merged = ours.tiles.clone();
    for set in theirs.tiles.sets() {
        merged.slot_for(set);
    }
    for at in ours.tiles.differing_cells(&theirs.tiles) {
        let [was, mine, other] = [base, ours, theirs].map(|version| version.tiles.spot(at));
        match (we_moved(at), they_moved(at)) {
            (true, false) if other != was => conflict(at, None, Some(other), Some(was)),
            (false, true) if mine != was => conflict(at, Some(mine), None, Some(was)),
            (true, false) | (false, true) => {}
            // Both have deleted the file that held the base's cell.
            _ if base.has_file_for(at) && !ours.has_file_for(at) && !theirs.has_file_for(at) => {
                conflict(at, Some(mine), Some(other), None);
            }
            _ if mine == was => merged.set_spot(at, &other),
            _ if other != was => conflict(at, Some(mine), Some(other), None),
            _ => {}
        }
    }
    // A cell that one side erased and the other moved out is empty in both.
    let moved_by_one = base.tiles.within_regions(|at| we_moved(at) != they_moved(at));
    for at in moved_by_one.differing_cells(&Tiles::default()) {
        let erased = ours.tiles.spot(at);
        if !ours.tiles.get(at).is_empty() || erased != theirs.tiles.spot(at) {
            continue;
        }
        let was = Some(base.tiles.spot(at));
        if we_moved(at) {
            conflict(at, None, Some(erased), was);
        } else {
            conflict(at, Some(erased), None, was);
        }
    }
    merged.remove_regions(|at| we_moved(at) || they_moved(at));
    merged
}

/// Gives all three the names of the tile sets that one side has renamed, since that changes no cell.
fn follow_renames(base: &mut Tiles, renamer: &Tiles, other: &mut Tiles) {
    for slot in 0..base.sets().len().min(renamer.sets().len()) {
        let old = base.sets()[slot].clone();
        let new = &renamer.sets()[slot];
        if base.sets().contains(new) || renamer.sets().contains(&old) {
            continue;
        }
        for set in base.sets_mut().iter_mut().chain(other.sets_mut()) {
            if *set == old {
                *set = new.clone();
            }
        }
    }
}

/// The cells that `tiles` has and `other` lacks.
fn only_in(tiles: &Tiles, other: &Tiles) -> Tiles {
    let mut only = Tiles::with_sets(tiles.sets().to_vec());
    for at in tiles.differing_cells(other) {
        if other.get(at).is_empty() {
            only.set(at, tiles.get(at));
        }
    }
    only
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

/// Of a region's file, which git merges only if both sides have changed it.
pub(super) fn is_painted_and_deleted(three: Three) -> bool {
    let [base, ours, theirs] = three.map(|file| file.is_some_and(|file| file[DELETED] == true));
    !base && ours != theirs
}
