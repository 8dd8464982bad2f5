//! Puts a layer together from its files, as a save or as any merge has left them.

use super::{LayerLayout, Layout, Listing, Place, RegionFile, layer_of, named_folder};
use crate::files::tiles_file::{MOST_CHUNKS, TilesFile, too_many_cells};
use crate::files::{Reading, parse_json};
use crate::{Asset, AssetPath, Conflict, Document, Entity, Error, Id, Result, Tiles};
use glam::IVec2;
use std::collections::HashSet;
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
    let (bytes, conflicts) = reading.json_and_conflicts(name)?;
    let file: TilesFile = parse_json(name, &bytes)?;
    let fail = |cause: String| Error::new(name, cause);
    if chunks.fetch_add(file.chunks.len(), Ordering::Relaxed) + file.chunks.len() > MOST_CHUNKS {
        return Err(fail(too_many_cells()));
    }
    if !file.stacked.is_empty() || !file.regions.is_empty() {
        return Err(fail("a region holds only sets and chunks".into()));
    }
    let one_sided = file
        .one_sided
        .iter()
        .map(TilesFile::read)
        .collect::<std::result::Result<_, _>>()
        .map_err(fail)?;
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
    fn adopt(&mut self, conflicts: Vec<Conflict>) {
        self.conflicts.extend(
            conflicts
                .into_iter()
                .map(|conflict| conflict.of_layer(self.scene, self.layer)),
        );
    }

    /// Lays a piece over cells that another file holds too. A cell that both have painted differently is a conflict. So
    /// is one that only one has, if the piece is the file of a `disputed` region, which may have been erased.
    fn overlay(&mut self, piece: &Tiles, disputed: Option<Place>) {
        let is_covered = |origin| piece.region(origin).is_some() || disputed == Some(Place::of(origin));
        let present = self.tiles.within_regions(is_covered);
        for at in present.differing_cells(piece) {
            let (mine, theirs) = (present.spot(at), piece.spot(at));
            if disputed.is_some() || (!mine.is_empty() && !theirs.is_empty()) {
                self.conflicts.push(Conflict::of_cell(
                    self.scene,
                    self.layer,
                    at,
                    self.tiles.spot(at),
                    theirs.clone(),
                ));
            }
            if let (true, Some((word, set))) = (mine.is_empty(), theirs.first()) {
                self.tiles.paint_word(at, word, set);
            }
        }
    }

    /// Both sides of a merge moved these cells out of the scene's file. One that a single side has was erased by the
    /// other.
    fn erase_again(&mut self, moved: &Tiles, one_sided: &[Tiles]) {
        for (side, kept) in one_sided.iter().enumerate() {
            let cells: Vec<IVec2> = kept.differing_cells(&Tiles::default());
            for at in cells.into_iter().filter(|at| !moved.get(*at).is_empty()) {
                if moved.spot(at) == kept.spot(at) {
                    self.tiles.set(at, crate::Cell::EMPTY);
                    continue;
                }
                let mut spots = [Vec::new(), Vec::new()];
                spots[side.min(1)] = self.tiles.spot(at);
                let [mine, theirs] = spots;
                self.conflicts
                    .push(Conflict::of_cell(self.scene, self.layer, at, mine, theirs));
            }
        }
    }
}

/// Adds the regions that `file` lists to a layer that has its other cells. One that cannot be read is left out, and
/// noted in the layout.
pub(in crate::files) fn read_regions(
    reading: &Reading,
    scene: &AssetPath,
    layer: &mut Entity,
    file: &TilesFile,
) -> std::result::Result<LayerLayout, String> {
    let mut layout = LayerLayout {
        named_folder: named_folder(scene, layer.id),
        ..LayerLayout::default()
    };
    layout.inline = layer.tiles.regions().map(|(origin, _)| Place::of(origin)).collect();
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
    let pieces = crate::in_parallel(&names, |name| read_piece(reading, name, &chunks));
    if chunks.into_inner() > MOST_CHUNKS {
        return Err(too_many_cells());
    }

    let moved = file
        .moved
        .as_deref()
        .map(TilesFile::read)
        .transpose()?
        .unwrap_or_default();
    let mut assembly = Assembly {
        scene,
        layer: layer.id,
        tiles: &mut layer.tiles,
        conflicts: Vec::new(),
    };
    let mut is_as_saved = file.moved.is_none();
    for ((place, file), piece) in layout.files.iter_mut().zip(pieces) {
        let piece = match piece {
            Ok(piece) => piece,
            Err(error) => {
                let cause = format!("a part of the layer \"{}\" is left out: {error}", layer.name);
                file.fault = Some(Error::new(scene, cause));
                continue;
            }
        };
        let regions: Vec<IVec2> = piece.tiles.regions().map(|(origin, _)| origin).collect();
        let overlaps = regions.iter().any(|origin| assembly.tiles.region(*origin).is_some());
        is_as_saved &= !overlaps
            && regions.iter().all(|origin| Place::of(*origin) == *place)
            && !layout.inline.contains(place)
            && piece.one_sided.is_empty()
            && piece.conflicts.is_empty()
            && assembly.tiles.sets().starts_with(piece.tiles.sets());
        if overlaps {
            assembly.overlay(&piece.tiles, None);
        } else {
            assembly
                .tiles
                .absorb(piece.tiles)
                .ok_or("its regions use too many tile sets")?;
        }
        assembly.erase_again(&moved, &piece.one_sided);
        assembly.adopt(piece.conflicts);
    }
    reading.note_conflicts(assembly.conflicts);
    if !is_as_saved {
        reading.rewrite(scene.as_str());
    }
    Ok(layout)
}

/// Takes in the files of a layer that its scene does not list. One side of a merge deleted such a file while the other
/// painted in it, so its cells are shown, and each is a conflict.
pub(in crate::files) fn take_in_unlisted(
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
        if let Some((path, layer)) = layer_of(document, name).filter(|(path, _)| was_read(path.as_str())) {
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
            reading.note_conflicts(assembly.conflicts);
        });
        reading.note_taken_in(name);
        reading.rewrite(path.as_str());
    }
}
