//! A tile layer as Tiled's. Tiled has one tile in a cell, so stacked tiles go in further layers.

use super::context::Map;
use super::xml::Element;
use backlot_document::components::{Orientation, TileLayer};
use backlot_document::{Bounds, CHUNK, Cell, CellRect, Entity, Tiles};
use backlot_world::tile_reach;
use base64::Engine;
use flate2::{Compression, write::ZlibEncoder};
use glam::{IVec2, Mat2, Vec2, ivec2};
use std::collections::HashMap;
use std::io::Write;

/// How many of the map's cells one of a layer's spans. `None` if its grid does not fit the map's.
pub(super) fn step(layer: &TileLayer, grid: &TileLayer) -> Option<IVec2> {
    match (layer.orientation, grid.orientation) {
        (Orientation::Orthogonal, Orientation::Orthogonal) => {
            Some((layer.cell_size / grid.cell_size).as_ivec2().max(IVec2::ONE))
        }
        _ => (layer.lattice() == grid.lattice()).then_some(IVec2::ONE),
    }
}

/// Tiles that share an offset and an opacity, at most one in a cell.
struct Pass {
    tiles: Tiles,
    offset: Vec2,
    alpha: u8,
}

fn passes(tiles: &Tiles, layer: &TileLayer, map: &Map) -> Vec<Pass> {
    let lattice = layer.lattice();
    let mut passes = vec![Pass {
        tiles: tiles.clone(),
        offset: Vec2::ZERO,
        alpha: u8::MAX,
    }];
    let mut stacked: Vec<_> = tiles.stacked(CellRect::ALL).collect();
    stacked.sort_by_key(|tile| (tile.depth, tile.at.y, tile.at.x));
    // Each tile goes in the first pass that suits it above all those with a tile that it overlaps.
    let mut highest = HashMap::new();
    let reach = tile_reach(
        &Tiles::with_sets(tiles.sets().to_vec()),
        lattice.cell_size(),
        map.world.assets(),
    );
    for tile in stacked {
        let offset = tile.offset.as_vec2();
        let corner = lattice.corner(tile.at) + tile.offset.as_vec2();
        let under = lattice.cells_over(
            Bounds {
                min: corner + reach.min,
                max: corner + reach.max,
            }
            .grown(-0.5),
        );
        let lowest = under.cells().filter_map(|at| highest.get(&at)).max().unwrap_or(&0) + 1;
        let suits = |index: &usize| (passes[*index].offset, passes[*index].alpha) == (offset, tile.alpha);
        let index = (lowest..passes.len()).find(suits).unwrap_or(passes.len());
        if index == passes.len() {
            passes.push(Pass {
                tiles: Tiles::default(),
                offset,
                alpha: tile.alpha,
            });
        }
        passes[index].tiles.set(tile.at, tile.cell);
        highest.extend(under.cells().map(|at| (at, index)));
    }
    passes
}

pub(super) fn write(map: &mut Map, entity: &Entity) -> Vec<Element> {
    let world = map.world;
    let Some(layer) = entity.get::<TileLayer>() else {
        return Vec::new();
    };
    let tiles = world.tiles(entity);
    let matrix = world.scene().matrix(Some(entity.id));
    let step = step(layer, &map.grid);
    if step.is_none() || !matrix.matrix2.abs_diff_eq(Mat2::IDENTITY, 1e-4) {
        map.warn(
            entity,
            "its tiles are laid on the map's one grid, without any turn or scale",
        );
    }
    if world.has_values(&entity.tiles) {
        map.warn(
            entity,
            "values and rules are not exported, only the tiles that they make",
        );
    }
    let sets = tiles
        .sets()
        .iter()
        .map(|path| Some((path, world.assets().tile_set(path).filter(|set| !set.holds_values())?)));
    let sets: Vec<_> = sets
        .map(|set| set.map(|(path, set)| map.sets.numbering(path, set, world.assets(), map.tmx)))
        .collect();
    let gid = |cell: &Cell| match sets.get(cell.slot()).copied().flatten().map(|set| set.gid(cell.tile())) {
        None | Some(0) => 0,
        Some(gid) => gid | cell.flips().to_bits(),
    };
    let origin = matrix.translation + map.shift - map.cell_origin;
    let passes = passes(tiles, layer, map);
    let write = |(index, pass): (usize, Pass)| {
        let name = if index == 0 {
            entity.name.clone()
        } else {
            format!("{} ({})", entity.name, index + 1)
        };
        let size = map.size.unwrap_or(glam::UVec2::splat(16));
        let element = map
            .layer("layer", &name, origin + pass.offset)
            .with("width", size.x)
            .with("height", size.y);
        let cells = spread(pass.tiles, step.unwrap_or(IVec2::ONE));
        element
            .unless("opacity", f32::from(pass.alpha) / 255.0, 1.0)
            .holding([data(&cells, map.size.map(|size| size.as_ivec2()), &gid)])
    };
    passes.into_iter().enumerate().map(write).collect()
}

/// Moves each tile to the bottom left of the map's cells that its own covers.
fn spread(tiles: Tiles, step: IVec2) -> Tiles {
    if step == IVec2::ONE {
        return tiles;
    }
    let mut spread = Tiles::default();
    for at in tiles.chunks().flat_map(|(origin, _)| {
        CellRect {
            min: origin,
            max: origin + CHUNK - 1,
        }
        .cells()
    }) {
        spread.set(
            at.saturating_mul(step).saturating_add(ivec2(0, step.y - 1)),
            tiles.get(at),
        );
    }
    spread
}

fn data(tiles: &Tiles, size: Option<IVec2>, gid: &impl Fn(&Cell) -> u32) -> Element {
    let encoded = |origin: IVec2, size: IVec2| {
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(2));
        let mut row = vec![Cell::EMPTY; size.x as usize];
        for y in 0..size.y {
            tiles.read_row(origin + ivec2(0, y), &mut row);
            // Writing to memory cannot fail.
            packer
                .write_all(
                    row.iter()
                        .map(|cell| gid(cell).to_le_bytes())
                        .collect::<Vec<_>>()
                        .as_flattened(),
                )
                .ok();
        }
        base64::prelude::BASE64_STANDARD.encode(packer.finish().unwrap_or_default())
    };
    let mut data = Element::new("data")
        .with("encoding", "base64")
        .with("compression", "zlib");
    match size {
        Some(size) => data.text = encoded(IVec2::ZERO, size),
        None => data.children.extend(tiles.chunks().map(|(at, _)| {
            let mut chunk = Element::new("chunk")
                .with("x", at.x)
                .with("y", at.y)
                .with("width", CHUNK)
                .with("height", CHUNK);
            chunk.text = encoded(at, IVec2::splat(CHUNK));
            chunk
        })),
    }
    data
}
