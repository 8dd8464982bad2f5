//! What is in the way on a grid: the solid tiles of any layer, and solid colliders.

use super::lattice::Grid;
use crate::physics::{Form, Layers, Solid};
use crate::state::Sim;
use backlot_document::components::{Collider, GridMover, TileLayer};
use backlot_document::{Cell, CellRect, Collision, Id, TileSet, Tiles};
use backlot_world::stance::Stance;
use glam::{IVec2, Vec3};

/// In cells.
const MARGIN: i32 = 8;

/// What fills a cell.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle {
    pub entity: Id,
    /// Its own cell, if it is a tile layer.
    pub cell: Option<IVec2>,
}

/// Tiles of one layer that collide.
struct SolidTiles<'a> {
    layer: Id,
    grid: Grid,
    tiles: &'a Tiles,
    sets: Vec<Option<&'a TileSet>>,
}

impl SolidTiles<'_> {
    fn blocks(&self, at: IVec2) -> bool {
        let is_solid = |cell: Cell| {
            let set = self.sets.get(cell.slot()).copied().flatten();
            set.is_some_and(|set| set.tile(cell.tile()).blocks())
        };
        is_solid(self.tiles.get(at))
            || self
                .tiles
                .stacked(CellRect::spanning(at, at))
                .any(|tile| is_solid(tile.cell))
    }
}

/// It holds for as long as the game does not change. Grid movers are no walls.
pub(crate) struct Walls<'a> {
    sim: &'a Sim,
    pub grid: Grid,
    layers: Layers,
    tiles: Vec<SolidTiles<'a>>,
}

impl<'a> Walls<'a> {
    /// Those of an entity, by its collision layer; or with `None` of the default one.
    pub(crate) fn new(sim: &'a Sim, grid: Grid, of: Option<Id>) -> Self {
        let world = &sim.world;
        let settings = world.assets().settings();
        let collider = of.and_then(|id| world.component::<Collider>(id));
        let layers = Layers::named(settings, collider.map_or("", |collider| &collider.layer));
        let mut all = Vec::new();
        for (entity, layer) in world.all::<TileLayer>() {
            if layer.collides
                && layers.meet(Layers::named(settings, &layer.layer))
                && let Ok(grid) = Grid::of(sim, entity.id)
            {
                all.extend(world.colliding_tiles(entity).map(|tiles| {
                    let sets = tiles.sets().iter().map(|path| Some(&**world.assets().tile_set(path)?));
                    SolidTiles {
                        layer: entity.id,
                        grid,
                        tiles,
                        sets: sets.collect(),
                    }
                }));
            }
        }
        Self {
            sim,
            grid,
            layers,
            tiles: all,
        }
    }

    /// It goes by the middle of the cell.
    pub(crate) fn at(&self, cell: IVec2) -> Option<Obstacle> {
        for tiles in &self.tiles {
            let at = tiles.grid.cell_under(&self.grid, cell);
            if tiles.blocks(at) {
                return Some(Obstacle {
                    entity: tiles.layer,
                    cell: Some(at),
                });
            }
        }
        let middle = Solid {
            form: Form::Capsule(Vec3::ZERO, 0.5),
            stance: Stance {
                position: self.grid.centre(cell),
                ..Stance::default()
            },
        };
        let near = self
            .sim
            .physics
            .near(&middle, 0.0)
            .into_iter()
            .map(|(_, surface)| surface);
        let solid = near.filter(|surface| {
            surface.collision == Collision::Solid
                && !surface.tile
                && self.layers.meet(surface.layers)
                && self.sim.world.nearest::<GridMover>(surface.owner).is_none()
        });
        let entity = solid.map(|surface| surface.owner).min()?;
        Some(Obstacle { entity, cell: None })
    }

    /// The cells that a path between two may take: all that is painted, and a margin to get round that and round colliders.
    pub(super) fn field(&self, from: IVec2, to: IVec2) -> CellRect {
        let mut field = CellRect::spanning(from, to);
        for (entity, _) in self.sim.world.all::<TileLayer>() {
            for corner in self
                .sim
                .world
                .bounds_of(entity.id)
                .iter()
                .flat_map(|bounds| bounds.corners())
            {
                let cell = self.grid.cell_at(corner.extend(0.0));
                field = field.union(CellRect::spanning(cell, cell));
            }
        }
        field.grown(MARGIN)
    }
}
