//! Puts a layer together from its files, as a save or as any merge has left them.

use super::layout::{LayerLayout, Layout, Listing, Place, RegionFile, layer_of, named_folder};
use super::notes::{JsonFile, Reading};
use crate::assets::Asset;
use crate::base::{AssetPath, Cause, Error, Id, Result, TilesError, parse_json};
use crate::project::{Conflict, Document};
use crate::scene::{Entity, Scene};
use crate::tiles::{Cell, MOST_CHUNKS, Spot, Tiles, TilesFile};
use glam::IVec2;
use rayon::prelude::*;
use serde_json::json;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What one region's file holds.
struct Piece {
    tiles: Tiles,
    /// After a merge of two files that were added apart: the cells that only ours had, and those that only theirs had.
    one_sided: Vec<Tiles>,
    /// With their places counted from the layer's `tiles`.
    conflicts: Vec<Conflict>,
}

fn read_piece(reading: &Reading, name: &str, chunks: &AtomicUsize) -> Result<Piece> {
    let JsonFile { bytes, conflicts } = reading.json_and_conflicts(name)?;
    let file: TilesFile = parse_json(name, &bytes)?;
    let fail = |error: TilesError| Error::of(name, error);
    if chunks.fetch_add(file.chunks.len(), Ordering::Relaxed) + file.chunks.len() > MOST_CHUNKS {
        return Err(fail(TilesError::TooManyCells));
    }
    if !file.stacked.is_empty() || !file.regions.is_empty() {
        return Err(fail(TilesError::NotOnlyChunks));
    }
    let mut one_sided = Vec::new();
    for side in &file.one_sided {
        one_sided.push(side.read().map_err(fail)?);
    }
    Ok(Piece {
        tiles: file.read().map_err(fail)?,
        one_sided,
        conflicts,
    })
}

/// A layer while its pieces are put in.
struct Assembly<'a> {
    scene: &'a AssetPath,
    layer: Id,
    tiles: &'a mut Tiles,
    conflicts: Vec<Conflict>,
}

impl Assembly<'_> {
    /// Puts in the file that the layer lists for a place. Returns whether it is as a save would write it.
    fn add(&mut self, piece: Piece, place: Place, moved: &Tiles) -> std::result::Result<bool, TilesError> {
        let overlaps = piece
            .tiles
            .regions()
            .any(|(origin, _)| self.tiles.region(origin).is_some());
        let is_as_saved = !overlaps
            && piece.tiles.regions().all(|(origin, _)| Place::of(origin) == place)
            && piece.one_sided.is_empty()
            && piece.conflicts.is_empty()
            && self.tiles.sets().starts_with(piece.tiles.sets());
        if overlaps {
            self.overlay(&piece.tiles, None);
        } else {
            self.tiles.absorb(piece.tiles)?;
        }
        self.erase_again(moved, &piece.one_sided);
        for conflict in piece.conflicts {
            self.conflicts.push(conflict.of_layer(self.scene, self.layer));
        }
        Ok(is_as_saved)
    }

    fn conflict(&mut self, at: IVec2, mine: Spot, theirs: Spot) {
        self.conflicts
            .push(Conflict::of_cell(self.scene, self.layer, at, mine, theirs));
    }

    /// Lays a piece over cells that another file holds too. A cell that both have painted differently is a conflict. So
    /// is one that only one has, if the piece is the file of a `disputed` region, which may have been erased.
    fn overlay(&mut self, piece: &Tiles, disputed: Option<Place>) {
        let is_covered = |origin| piece.region(origin).is_some() || disputed == Some(Place::of(origin));
        let present = self.tiles.within_regions(is_covered);
        for at in present.differing_cells(piece) {
            let mine = present.spot(at);
            let theirs = piece.spot(at);
            if disputed.is_some() || (!mine.is_empty() && !theirs.is_empty()) {
                self.conflict(at, self.tiles.spot(at), theirs.clone());
            }
            if mine.is_empty()
                && let Some((word, set)) = theirs.first()
            {
                self.tiles.paint_word(at, word, set);
            }
        }
    }

    /// Both sides of a merge moved these cells out of the scene's file. One that a single side has was erased by the
    /// other.
    fn erase_again(&mut self, moved: &Tiles, one_sided: &[Tiles]) {
        for (side, kept) in one_sided.iter().enumerate() {
            for at in kept.differing_cells(&Tiles::default()) {
                if moved.get(at).is_empty() {
                    continue;
                }
                if moved.spot(at) == kept.spot(at) {
                    self.tiles.set(at, Cell::EMPTY);
                } else if side == 0 {
                    self.conflict(at, self.tiles.spot(at), Spot::new());
                } else {
                    self.conflict(at, Spot::new(), self.tiles.spot(at));
                }
            }
        }
    }
}

/// Adds the regions that `file` lists to a layer that has its other cells. One that cannot be read is left out, and
/// noted in the layout.
pub(super) fn read_regions(
    reading: &Reading,
    scene: &AssetPath,
    layer: &mut Entity,
    file: &TilesFile,
) -> std::result::Result<LayerLayout, TilesError> {
    let mut layout = LayerLayout {
        files: BTreeMap::new(),
        inline: layer.tiles.regions().map(|(origin, _)| Place::of(origin)).collect(),
        named_folder: named_folder(scene, layer.id),
    };
    for line in &file.regions {
        let Listing { place, revision, file } = Listing::parse(line)?;
        let name = file.map_or_else(|| format!("{}{}", layout.named_folder, place.file_name()), String::from);
        layout.files.insert(
            place,
            RegionFile {
                name,
                revision,
                fault: None,
            },
        );
    }
    let chunks = AtomicUsize::new(0);
    let names: Vec<&str> = layout.files.values().map(|file| file.name.as_str()).collect();
    let pieces: Vec<_> = names
        .par_iter()
        .map(|name| read_piece(reading, name, &chunks))
        .collect();
    if chunks.into_inner() > MOST_CHUNKS {
        return Err(TilesError::TooManyCells);
    }

    let moved = match &file.moved {
        Some(moved) => moved.read()?,
        None => Tiles::default(),
    };
    let mut assembly = Assembly {
        scene,
        layer: layer.id,
        tiles: &mut layer.tiles,
        conflicts: Vec::new(),
    };
    let mut is_as_saved = file.moved.is_none();
    for ((place, file), piece) in layout.files.iter_mut().zip(pieces) {
        match piece {
            Ok(piece) => is_as_saved &= assembly.add(piece, *place, &moved)? && !layout.inline.contains(place),
            Err(error) => {
                let cause = Cause::RegionLeftOut {
                    layer: layer.name.clone(),
                    cause: Box::new(error.cause().clone()),
                    file: error.file,
                    place: error.place,
                };
                file.fault = Some(Error::of(scene, cause));
            }
        }
    }
    reading.notes().conflicts.extend(assembly.conflicts);
    if !is_as_saved {
        reading.rewrite(scene.as_str());
    }
    Ok(layout)
}

/// Takes in the files of a layer that its scene does not list. One side of a merge deleted such a file while the other
/// painted in it, so its cells are shown, and each is a conflict.
pub(super) fn take_in_unlisted(
    reading: &Reading,
    document: &mut Document,
    layout: &Layout,
    names: &[String],
    was_read: impl Fn(&str) -> bool,
) {
    let listed: HashSet<&String> = document
        .scenes()
        .flat_map(|(_, scene)| layout.file_names(scene))
        .collect();
    let mut unlisted = Vec::new();
    for name in names.iter().filter(|name| !listed.contains(name)) {
        if let Some((path, layer)) = layer_of(document, name)
            && was_read(path.as_str())
        {
            unlisted.push((name, path.clone(), layer));
        }
    }
    let chunks = AtomicUsize::new(0);
    for (name, path, id) in unlisted {
        let Ok(piece) = read_piece(reading, name, &chunks) else {
            continue;
        };
        let Some(Asset::Scene(scene)) = document.assets.get_mut(&path) else {
            continue;
        };
        Arc::make_mut(scene).change(id, |layer| {
            let mut assembly = Assembly {
                scene: &path,
                layer: id,
                tiles: &mut layer.tiles,
                conflicts: Vec::new(),
            };
            assembly.overlay(&piece.tiles, Place::of_file(name));
            reading.notes().conflicts.extend(assembly.conflicts);
        });
        reading.notes().chores.taken_in.insert(name.clone());
        reading.rewrite(path.as_str());
    }
}

/// Paints the cells that have waited for the other side's to be read. Returns whether there were any.
pub(super) fn settle_cells(path: &AssetPath, scene: &mut Scene, conflicts: &mut Vec<Conflict>) -> bool {
    let mut any = false;
    conflicts.retain_mut(|conflict| {
        if conflict.file != path.as_str() {
            return true;
        }
        let Some(was) = conflict.was.take() else { return true };
        any = true;
        let Some(layer) = conflict.entity().and_then(|id| scene.get(id)) else {
            return false;
        };
        let Some(at) = conflict.cell() else { return false };
        let now = json!(layer.tiles.spot(at));
        let mine = conflict.mine.get_or_insert(now.clone()).clone();
        let theirs = conflict.theirs.get_or_insert(now).clone();
        conflict.paint(scene, if mine == was { &theirs } else { &mine }).ok();
        mine != was && theirs != was && mine != theirs
    });
    any
}
