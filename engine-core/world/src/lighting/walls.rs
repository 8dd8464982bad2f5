//! The outlines of what casts shadows: solid tiles and colliders.

use crate::tile_shapes::tile_shapes;
use crate::world::World;
use backlot_document::components::{Body, Collider, ColliderShape, Orientation, Path, TileLayer, Traits};
use backlot_document::{Bounds, Cell, CellRect, Collision, Entity, Id, Tiles, outline};
use glam::{Affine2, IVec2, Vec2, ivec2, vec2};
use std::f32::consts::TAU;

/// Tiles that are more cells than this from a light cast no shadow in it.
const FURTHEST_CELL: i32 = 512;
/// The sides that stand for a circle.
const ROUND: u32 = 24;

/// A part of a solid's outline, which runs clockwise.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Vec2,
    pub to: Vec2,
    /// It is a bare line, with no inside.
    pub is_line: bool,
}

impl Edge {
    pub(super) fn outwards(&self) -> Vec2 {
        -(self.to - self.from).perp().normalize_or_zero()
    }
}

/// Gathers the edges that reach into an area.
struct Edges {
    area: Bounds,
    found: Vec<Edge>,
}

impl Edges {
    fn add(&mut self, [from, to]: [Vec2; 2], is_line: bool) {
        if from != to && (to - from).is_finite() && Bounds::spanning(from, to).overlaps(self.area) {
            self.found.push(Edge { from, to, is_line });
        }
    }

    /// Its corners may run either way round.
    fn add_solid(&mut self, corners: &[Vec2]) {
        let is_clockwise = outline::area(corners) > 0.0;
        for [from, to] in outline::sides(corners) {
            self.add(if is_clockwise { [from, to] } else { [to, from] }, false);
        }
    }
}

/// A collider that casts a shadow.
struct Caster {
    id: Id,
    bounds: Bounds,
    corners: Vec<Vec2>,
    is_closed: bool,
    /// It may walk or roll over a light, and does not then put that out.
    moves: bool,
}

impl Caster {
    fn of(world: &World, entity: &Entity, area: Bounds) -> Option<Self> {
        let collider = entity.get::<Collider>()?;
        if !collider.shadows || collider.sensor || collider.ladder || collider.one_way {
            return None;
        }
        let matrix = world.scene().matrix(Some(entity.id));
        let bounds = world.collider_rect(entity)?.transformed(matrix);
        if !bounds.overlaps(area) || world.scene().is_hidden(entity.id) {
            return None;
        }
        let placed = |points: &[Vec2]| Vec::from_iter(points.iter().map(|point| matrix.transform_point2(*point)));
        let (corners, is_closed) = match collider.shape {
            ColliderShape::Box => (placed(&collider.extent().corners()), true),
            ColliderShape::Circle | ColliderShape::Capsule => (rounded(collider, matrix), true),
            ColliderShape::Polygon => (placed(&collider.points), true),
            ColliderShape::Hull => (outline::hull(&placed(&collider.points)), true),
            ColliderShape::Chain => (placed(&collider.points), false),
            ColliderShape::Path => (placed(&world.spline(entity)?.outline), entity.get::<Path>()?.closed),
        };
        Some(Self {
            id: entity.id,
            bounds,
            corners,
            is_closed,
            moves: entity.has::<Body>() || entity.has_trait(Traits::CHARACTER) || entity.has_trait(Traits::LEADS_BODY),
        })
    }
}

/// A circle or a capsule stays round however it is scaled, as it does in the game.
fn rounded(collider: &Collider, matrix: Affine2) -> Vec<Vec2> {
    let half = collider.size.abs() * vec2(matrix.x_axis.length(), matrix.y_axis.length()) / 2.0;
    let radius = half.min_element();
    let straight = if collider.shape == ColliderShape::Capsule {
        half - radius
    } else {
        Vec2::ZERO
    };
    let centre = matrix.transform_point2(collider.offset);
    let turn = matrix.x_axis.normalize_or(Vec2::X);
    let corner = |side: u32| {
        let way = Vec2::from_angle(TAU * (side as f32 + 0.5) / ROUND as f32);
        centre + turn.rotate(way * radius + way.signum() * straight)
    };
    (0..ROUND).map(corner).collect()
}

/// All that may block the lights of one picture.
pub(super) struct Walls<'a> {
    world: &'a World,
    casters: Vec<Caster>,
    layers: Vec<(&'a Entity, &'a TileLayer)>,
    /// How many entities and cells have been looked at.
    pub visited: usize,
}

impl<'a> Walls<'a> {
    pub(super) fn within(world: &'a World, area: Bounds) -> Self {
        let scene = world.scene();
        let entities: Vec<_> = match world.lights_and_colliders_within(area) {
            Some(ids) => ids.iter().filter_map(|id| scene.get(*id)).collect(),
            None => scene.entities().collect(),
        };
        let layers = world.all::<TileLayer>();
        Self {
            world,
            visited: entities.len(),
            casters: Vec::from_iter(entities.iter().filter_map(|entity| Caster::of(world, entity, area))),
            layers: Vec::from_iter(
                layers.filter(|(entity, layer)| layer.collides && layer.shadows && !scene.is_hidden(entity.id)),
            ),
        }
    }

    /// The edges in an area that block the light of an entity, which is at `position`.
    pub(super) fn edges(&mut self, light: Id, position: Vec2, area: Bounds) -> Vec<Edge> {
        let world = self.world;
        let mut edges = Edges {
            area,
            found: Vec::new(),
        };
        // A light on the ground is not carried by it, nor one in a room by the sensor that fills that.
        let carries = |entity: &Entity| {
            let is_solid = |collider: &Collider| !collider.sensor && collider.shape != ColliderShape::Path;
            entity.has::<Body>() || entity.get::<Collider>().is_some_and(is_solid)
        };
        let carrier = world.scene().lineage(light).filter(|above| carries(above)).last();
        for caster in self.casters.iter().filter(|caster| caster.bounds.overlaps(area)) {
            let is_carrier =
                caster.id == light || carrier.is_some_and(|carrier| world.is_within(caster.id, carrier.id));
            if is_carrier || (caster.moves && outline::contains(&caster.corners, position)) {
                continue;
            }
            if caster.is_closed {
                edges.add_solid(&caster.corners);
            } else {
                for ends in caster.corners.array_windows() {
                    edges.add(*ends, true);
                }
            }
        }

        for (entity, layer) in &self.layers {
            let matrix = world.scene().matrix(Some(entity.id));
            let to_layer = matrix.inverse();
            if !to_layer.is_finite() {
                continue;
            }
            let middle = layer.lattice().cell_at(to_layer.transform_point2(position));
            let near = CellRect {
                min: middle.saturating_sub(IVec2::splat(FURTHEST_CELL)),
                max: middle.saturating_add(IVec2::splat(FURTHEST_CELL)),
            };
            let cells = layer.lattice().cells_over(area.transformed(to_layer));
            let Some(cells) = cells
                .intersection(near)
                .and_then(|cells| cells.intersection(CellRect::ALL))
            else {
                continue;
            };
            for tiles in world.colliding_tiles(entity) {
                add_tiles(world, tiles, layer, matrix, cells, &mut edges);
                self.visited += cells.area() as usize;
            }
        }
        edges.found
    }
}

/// Whole square cells have edges only where they face no other.
fn add_tiles(world: &World, tiles: &Tiles, layer: &TileLayer, matrix: Affine2, cells: CellRect, edges: &mut Edges) {
    let assets = world.assets();
    let lattice = layer.lattice();
    let sets: Vec<_> = tiles.sets().iter().map(|path| assets.tile_set(path)).collect();
    // Returns whether the tile fills its square cell instead.
    let mut add_shapes = |at: IVec2, cell: Cell, offset: Option<Vec2>| {
        let Some(set) = sets.get(cell.slot()).copied().flatten() else {
            return false;
        };
        let tile = set.tile(cell.tile());
        if tile.collision == Collision::None {
            return false;
        }
        if tile.shapes.is_empty() && offset.is_none() && lattice.orientation() == Orientation::Orthogonal {
            return tile.collision == Collision::Solid;
        }
        let place = |point: &Vec2| matrix.transform_point2(point + offset.unwrap_or_default());
        for (index, shape) in tile_shapes(at, cell, &lattice, set, assets).iter().enumerate() {
            if tile.collision_of(index) == Collision::Solid {
                edges.add_solid(&Vec::from_iter(shape.iter().map(place)));
            }
        }
        false
    };
    for tile in tiles.stacked(cells) {
        add_shapes(tile.at, tile.cell, Some(tile.offset.as_vec2()));
    }

    let first = cells.min - 1;
    let size = cells.size() + 2;
    let mut whole = Vec::with_capacity((size.x * size.y) as usize);
    let mut row = vec![Cell::EMPTY; size.x as usize];
    for y in first.y..first.y + size.y {
        tiles.read_row(ivec2(first.x, y), &mut row);
        for (x, cell) in (first.x..).zip(&row) {
            whole.push(!cell.is_empty() && add_shapes(ivec2(x, y), *cell, None));
        }
    }

    let is_whole = |at: IVec2| whole[((at.y - first.y) * size.x + at.x - first.x) as usize];
    let to_scene = matrix * lattice.matrix();
    let is_mirrored = to_scene.matrix2.determinant() < 0.0;
    let sides = [
        (IVec2::NEG_Y, [IVec2::ZERO, IVec2::X]),
        (IVec2::X, [IVec2::X, IVec2::ONE]),
        (IVec2::Y, [IVec2::ONE, IVec2::Y]),
        (IVec2::NEG_X, [IVec2::Y, IVec2::ZERO]),
    ];
    for at in cells.cells().filter(|at| is_whole(*at)) {
        for (_, ends) in sides.iter().filter(|(way, _)| !is_whole(at + way)) {
            let [from, to] = ends.map(|end| to_scene.transform_point2((at + end).as_vec2()));
            edges.add(if is_mirrored { [to, from] } else { [from, to] }, false);
        }
    }
}
