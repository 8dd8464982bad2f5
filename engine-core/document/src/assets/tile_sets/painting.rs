//! Painting a terrain: each painted cell, and each beside it, gets the tile whose marks fit its neighbours.
//!
//! With edges marked, a cell has the terrain of its centre and joins the like cells around it. With only corners
//! marked, painting a cell sets its four corners. Either way the tile depends only on what was painted where.

use super::set::TileSet;
use super::terrain::{Marks, TerrainKind, TerrainSet};
use crate::base::AssetPath;
use crate::tiles::{Area, Cell, Flips, Span, TileId, Tiles, noise};
use glam::{IVec2, ivec2};
use std::collections::HashMap;

/// Each corner of [`Marks`], with the two edges beside it.
const CORNERS: [(usize, [usize; 2]); 4] = [(0, [1, 3]), (2, [1, 5]), (6, [3, 7]), (8, [5, 7])];

/// One terrain of a tile set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TerrainPick {
    pub tile_set: AssetPath,
    /// The index of its terrain set.
    pub set: usize,
    /// As in marks: its index there plus 1.
    pub terrain: u8,
}

impl TerrainPick {
    /// Every terrain of a tile set.
    pub fn all(path: &AssetPath, set: &TileSet) -> Vec<Self> {
        let of_set = |(index, set): (usize, &TerrainSet)| {
            (1..=u8::MAX).take(set.terrains.len()).map(move |terrain| Self {
                tile_set: path.clone(),
                set: index,
                terrain,
            })
        };
        set.terrains.iter().enumerate().flat_map(of_set).collect()
    }

    /// The terrain that a tile shows most of.
    pub fn of_tile(path: &AssetPath, set: &TileSet, tile: TileId) -> Option<Self> {
        let (index, terrain) = set.terrain_of(tile)?;
        Some(Self {
            tile_set: path.clone(),
            set: index,
            terrain,
        })
    }

    pub fn name<'a>(&self, set: &'a TileSet) -> Option<&'a str> {
        set.terrain_name(self.set, self.terrain)
    }

    /// The tile that shows most of the terrain.
    pub fn sample(&self, set: &TileSet) -> Option<TileId> {
        let share = |marks: &Marks| marks.0.iter().filter(|mark| **mark == self.terrain).count();
        let tiles = set
            .terrains
            .get(self.set)?
            .tiles
            .iter()
            .filter(|(_, marks)| share(marks) > 0);
        tiles.rev().max_by_key(|(_, marks)| share(marks)).map(|(id, _)| *id)
    }
}

/// The tiles that fit a wish equally, each after the sum of the weights up to it.
struct Fit {
    marks: Marks,
    exact: bool,
    chances: Vec<(f32, TileId)>,
}

struct Solver<'a> {
    tiles: &'a TileSet,
    set: &'a TerrainSet,
    slot: u8,
    painted: u8,
    fits: HashMap<Marks, Option<Fit>>,
    /// The last cell looked up, which the next one usually equals.
    last: (Cell, Option<Marks>),
}

impl Solver<'_> {
    /// `None` for a tile that is no part of the terrain set.
    fn marks(&mut self, cell: Cell) -> Option<Marks> {
        if cell != self.last.0 {
            let marks = (cell.slot() == usize::from(self.slot))
                .then(|| self.set.tiles.get(&cell.tile()).copied())
                .flatten();
            self.last = (cell, if cell.is_empty() { Some(Marks::default()) } else { marks });
        }
        self.last.1
    }

    fn fit(&mut self, wish: Marks) -> Option<&Fit> {
        let Self {
            tiles, set, painted, ..
        } = *self;
        let centre = if set.kind == TerrainKind::Corner {
            painted
        } else {
            wish.0[Marks::CENTRE]
        };
        // Getting the cell's own terrain right counts most, and at an edge more than at a corner.
        let cost = |marks: &Marks| -> u32 {
            let wrong = (0..9).filter(|place| set.kind.uses(*place) && marks.0[*place] != wish.0[*place]);
            wrong
                .map(|place| {
                    if marks.0[place] != centre && wish.0[place] != centre {
                        1
                    } else if place % 2 == 1 {
                        50
                    } else {
                        10
                    }
                })
                .sum()
        };
        let find = || {
            let usable = set
                .tiles
                .values()
                .filter(|marks| !set.kind.uses(Marks::CENTRE) || marks.0[Marks::CENTRE] == centre);
            let marks = *usable.min_by_key(|marks| cost(marks))?;
            let same = set
                .tiles
                .iter()
                .filter(|(_, other)| **other == marks)
                .map(|(id, _)| *id);
            let chances = same.scan(0.0, |sum, id| {
                *sum += tiles.tile(id).weight.max(0.0);
                Some((*sum, id))
            });
            Some(Fit {
                marks,
                exact: cost(&marks) == 0,
                chances: chances.collect(),
            })
        };
        self.fits.entry(wish).or_insert_with(find).as_ref()
    }

    /// A cell that is not itself painted keeps a tile that already fits, such as a variant placed by hand.
    fn solve(&mut self, cell: &mut Cell, at: IVec2, wish: Marks, fresh: bool) {
        let held = self.marks(*cell);
        let slot = self.slot;
        let erasing_corners = self.painted == 0 && self.set.kind == TerrainKind::Corner;
        if wish == Marks::default() {
            return *cell = Cell::EMPTY;
        }
        if let Some(fit) = self
            .fit(wish)
            .filter(|fit| (fresh || held != Some(fit.marks)) && (fit.exact || !erasing_corners))
        {
            let roll = if let [_, .., (total, _)] = fit.chances[..] {
                noise(0, at) * total
            } else {
                0.0
            };
            let (_, tile) = fit
                .chances
                .iter()
                .find(|(sum, _)| *sum > roll)
                .unwrap_or(&fit.chances[0]);
            *cell = Cell::new(slot, *tile, Flips::default());
        }
    }

    fn solve_area(&mut self, layer: &mut Tiles, area: &Area, terrain: u8) {
        self.painted = terrain;
        self.fits = HashMap::new();
        for span in area.grown().spans() {
            self.solve_span(layer, *span, area);
        }
    }

    /// Where the terrain would touch one that no tile joins it to, lays a third between them that both do meet.
    fn lay_bridges(&mut self, layer: &mut Tiles, area: &Area, terrain: u8) {
        let set = self.set;
        let meet = |a: u8, b: u8| {
            set.tiles
                .values()
                .any(|marks| marks.0.contains(&a) && marks.0.contains(&b))
        };
        let all = || (1..=u8::MAX).take(set.terrains.len());
        for other in all().filter(|other| !meet(terrain, *other)) {
            let Some(bridge) = all().find(|third| meet(terrain, *third) && meet(*third, other)) else {
                continue;
            };
            let rim = area.grown().without(area);
            let clashes = Area::from_cells(
                rim.cells()
                    .filter(|at| self.marks(layer.get(*at)).is_some_and(|marks| marks.0.contains(&other))),
            );
            self.solve_area(layer, &clashes, bridge);
        }
    }

    fn solve_span(&mut self, layer: &mut Tiles, span: Span, area: &Area) {
        let wide = Span {
            left: span.left - 1,
            right: span.right + 1,
            ..span
        };
        let painted = [-1, 0, 1].map(|dy| area.mask(Span { y: span.y + dy, ..wide }));
        let mut cells = vec![Cell::EMPTY; wide.width()];
        let mut centres = |dy: i32| {
            layer.read_row(wide.start() + ivec2(0, dy), &mut cells);
            let centre = |(cell, painted): (&Cell, &bool)| {
                if *painted {
                    self.painted
                } else {
                    self.marks(*cell).map_or(0, |marks| marks.0[Marks::CENTRE])
                }
            };
            cells
                .iter()
                .zip(&painted[(dy + 1) as usize])
                .map(centre)
                .collect::<Vec<u8>>()
        };
        let above = centres(-1);
        let below = centres(1);
        let centres = [above, centres(0), below];
        for x in 1..=span.width() {
            let fresh = painted[1][x];
            let around = |place: usize| (place / 3, x + place % 3 - 1);
            let Some(mut wish) = self.marks(cells[x]).or(fresh.then(Marks::default)) else {
                continue;
            };
            let before = wish;
            if self.set.kind == TerrainKind::Corner {
                for (corner, sides) in CORNERS {
                    if [corner, sides[0], sides[1], Marks::CENTRE]
                        .map(around)
                        .iter()
                        .any(|(y, x)| painted[*y][*x])
                    {
                        wish.0[corner] = self.painted;
                    }
                }
            } else {
                wish.0 = std::array::from_fn(|place| {
                    if self.set.kind.uses(place) {
                        centres[around(place).0][around(place).1]
                    } else {
                        0
                    }
                });
                let centre = wish.0[Marks::CENTRE];
                if self.set.kind == TerrainKind::Mixed {
                    for (corner, sides) in CORNERS {
                        // A corner is filled only between two filled edges.
                        wish.0[corner] = sides
                            .map(|side| wish.0[side])
                            .into_iter()
                            .find(|side| *side != centre)
                            .unwrap_or(wish.0[corner]);
                    }
                }
                wish = if centre == 0 { before } else { wish };
            }
            if fresh || wish != before {
                self.solve(&mut cells[x], ivec2(wide.left + x as i32, span.y), wish, fresh);
            }
        }
        layer.set_row(span.start(), &cells[1..=span.width()]);
    }
}

impl TerrainPick {
    /// Paints an area with it, or erases that, and mends the edges around. `tiles` is its tile set.
    pub fn paint(&self, layer: &mut Tiles, area: &Area, erasing: bool, tiles: &TileSet) {
        let Some(set) = tiles.terrains.get(self.set) else {
            return;
        };
        if erasing {
            layer.erase(area);
            if !layer.sets().contains(&self.tile_set) {
                return;
            }
        } else if let Some(bounds) = area.bounds() {
            layer.unstack(bounds, |at| area.contains(at));
        }
        let Some(slot) = layer.slot_for(&self.tile_set) else {
            return;
        };
        let painted = if erasing { 0 } else { self.terrain };
        let mut solver = Solver {
            tiles,
            set,
            slot,
            painted,
            fits: HashMap::new(),
            last: (Cell::EMPTY, Some(Marks::default())),
        };
        if set.kind == TerrainKind::Corner && !erasing {
            solver.lay_bridges(layer, area, painted);
        }
        solver.solve_area(layer, area, painted);
    }
}
