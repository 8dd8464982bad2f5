//! Tiled's Wang sets, as terrains.

use crate::formats::tiled::syntax::Node;
use backlot_document::{Color, Marks, Terrain, TerrainKind, TerrainSet, TileId};

/// `None` for the form that Tiled wrote before 1.5. `tile` finds a tile by Tiled's number.
pub(super) fn read(node: &Node, tile: impl Fn(u32) -> Option<TileId>) -> Option<TerrainSet> {
    let terrain = |color: &Node| Terrain {
        name: color.get("name").unwrap_or("Terrain").to_owned(),
        color: color.color("color").unwrap_or(Color::WHITE),
    };
    let mut set = TerrainSet {
        name: node.get("name").unwrap_or("Terrains").to_owned(),
        kind: match node.word("type").as_str() {
            "corner" => TerrainKind::Corner,
            "edge" => TerrainKind::Edge,
            _ => TerrainKind::Mixed,
        },
        terrains: node.all("wangcolor").map(terrain).collect(),
        tiles: Default::default(),
    };
    for listed in node.all("wangtile") {
        let colors: Vec<u8> = listed
            .get("wangid")?
            .split(',')
            .map(|color| color.trim().parse().ok())
            .collect::<Option<_>>()?;
        let mut marks = Marks::default();
        for (place, color) in Marks::CLOCKWISE.iter().zip(<[u8; 8]>::try_from(colors).ok()?) {
            marks.0[*place] = color;
        }
        // Tiled marks no centre. Where terrains meet in a tile, the later one is taken to lie on top.
        if set.kind.uses(Marks::CENTRE) {
            marks.0[Marks::CENTRE] = marks.0.into_iter().max()?;
        }
        set.tiles.insert(tile(listed.count("tileid", 0).ok()?)?, marks);
    }
    Some(set)
}
