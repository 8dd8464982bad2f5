//! Parts the walkable cells of a tile into regions, and traces their outlines.
//!
//! A region is of one stride and nearly one height, and never lies over itself, so it can be meshed as a flat shape. It
//! may have holes.

use super::grid::{BORDER, Grid, SIDE};
use super::voxels::stride_of;
use backlot_document::components::Stride;
use glam::{IVec2, IVec3, ivec2, ivec3};
use rerecast::CompactHeightfield;

/// The four ways from a cell, as Recast numbers them.
pub(super) const STEPS: [IVec2; 4] = [ivec2(-1, 0), ivec2(0, 1), ivec2(1, 0), ivec2(0, -1)];
/// The corner where each side of a cell begins, going round it from x towards z.
const STARTS: [IVec2; 4] = [ivec2(0, 1), ivec2(1, 1), ivec2(1, 0), ivec2(0, 0)];
/// Regions end wherever the ground has risen by so many metres, and so keep near to stairs.
const BAND: f32 = 0.75;
const NONE: usize = usize::MAX;

pub(super) fn opposite(way: usize) -> usize {
    (way + 2) % 4
}

/// One side of a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Side {
    pub span: usize,
    pub way: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    Wall,
    Region(usize),
    /// The next tile in this way.
    Tile(usize),
}

/// One cell's length of an outline.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub side: Side,
    pub start: IVec3,
    pub beyond: Beyond,
}

pub(crate) struct Region {
    pub stride: Stride,
    /// Closed, and each with the region on the side that x turns towards z.
    pub outlines: Vec<Vec<Edge>>,
}

#[derive(Clone, Copy)]
struct Span {
    /// Counted from the tile's first cell.
    cell: IVec2,
    column: usize,
    /// The walkable span in each way, or `NONE`.
    links: [usize; 4],
    /// `NONE` if it is not walkable, or in the tile's border.
    region: usize,
}

pub(crate) struct Regions<'a> {
    pub all: Vec<Region>,
    pub grid: &'a Grid,
    field: &'a CompactHeightfield,
    spans: Vec<Span>,
}

impl<'a> Regions<'a> {
    pub(super) fn new(field: &'a CompactHeightfield, grid: &'a Grid) -> Self {
        let mut regions = Self {
            all: Vec::new(),
            grid,
            field,
            spans: linked_spans(field),
        };
        let mut holders = vec![NONE; field.cells.len()];
        for span in 0..regions.spans.len() {
            if field.areas[span].0 != 0 && regions.spans[span].region == NONE && is_in_tile(regions.spans[span].cell) {
                regions.flood(span, &mut holders);
            }
        }
        regions.trace();
        regions
    }

    /// Grows a new region from a span. `holders` has the span of each column that was last given a region.
    fn flood(&mut self, first: usize, holders: &mut [usize]) {
        let field = self.field;
        let region = self.all.len();
        self.all.push(Region {
            stride: stride_of(field.areas[first]),
            outlines: Vec::new(),
        });
        let band = self.grid.layers(BAND).max(1);
        let kind = |span: usize| (field.areas[span].0, field.spans[span].y / band);
        let wanted = kind(first);
        let width = usize::from(field.width);
        let mut open = std::collections::VecDeque::from([first]);
        while let Some(index) = open.pop_front() {
            let span = self.spans[index];
            if span.region != NONE || !is_in_tile(span.cell) || kind(index) != wanted {
                continue;
            }
            // It must lie neither over the region, nor beside a part of it that it does not lead to.
            let is_clear = |column: usize, allowed: usize| {
                let holder = holders[column];
                holder == allowed || holder == NONE || self.spans[holder].region != region
            };
            let fits = is_clear(span.column, NONE)
                && is_clear(span.column - 1, span.links[0])
                && is_clear(span.column + width, span.links[1])
                && is_clear(span.column + 1, span.links[2])
                && is_clear(span.column - width, span.links[3]);
            if !fits {
                continue;
            }
            self.spans[index].region = region;
            holders[span.column] = index;
            for &link in &span.links {
                if link != NONE && self.spans[link].region == NONE {
                    open.push_back(link);
                }
            }
        }
    }

    fn trace(&mut self) {
        let mut is_traced = vec![[false; 4]; self.spans.len()];
        for span in 0..self.spans.len() {
            let region = self.spans[span].region;
            if region == NONE {
                continue;
            }
            for way in [0, 1, 2, 3] {
                let mut side = Side { span, way };
                if is_traced[span][way] || self.beyond(side).is_none() {
                    continue;
                }
                let mut outline = Vec::new();
                while !std::mem::replace(&mut is_traced[side.span][side.way], true) {
                    outline.extend(self.beyond(side).map(|beyond| Edge {
                        side,
                        start: self.start(side),
                        beyond,
                    }));
                    side = self.next(side);
                }
                self.all[region].outlines.push(outline);
            }
        }
    }

    /// `None` inside a region.
    fn beyond(&self, Side { span, way }: Side) -> Option<Beyond> {
        let link = self.spans[span].links[way];
        if link == NONE {
            return Some(Beyond::Wall);
        }
        match self.spans[link].region {
            NONE => Some(Beyond::Tile(way)),
            region if region == self.spans[span].region => None,
            region => Some(Beyond::Region(region)),
        }
    }

    /// The side that follows in an outline.
    pub(super) fn next(&self, side: Side) -> Side {
        let mut side = Side {
            way: (side.way + 3) % 4,
            ..side
        };
        while self.beyond(side).is_none() {
            side = Side {
                span: self.spans[side.span].links[side.way],
                way: (side.way + 1) % 4,
            };
        }
        side
    }

    /// The same side from beyond it, where that is no wall.
    pub(super) fn twin(&self, side: Side) -> Side {
        Side {
            span: self.spans[side.span].links[side.way],
            way: opposite(side.way),
        }
    }

    pub(super) fn span_count(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn height(&self, span: usize) -> u16 {
        self.field.spans[span].y
    }

    /// The height of a region in a cell of the tile, if it has that.
    pub(super) fn height_at(&self, region: usize, cell: IVec2) -> Option<u16> {
        let column = self
            .field
            .get_cell_at((cell.x + BORDER) as u16, (cell.y + BORDER) as u16)?;
        column
            .index_range()
            .find(|span| self.spans[*span].region == region)
            .map(|span| self.height(span))
    }

    /// Where a side begins, as high as the highest span around that corner.
    fn start(&self, Side { span, way }: Side) -> IVec3 {
        let mut height = self.height(span);
        for ways in [[way, (way + 1) % 4], [(way + 1) % 4, way]] {
            let mut around = span;
            for way in ways {
                around = self.spans[around].links[way];
                if around == NONE {
                    break;
                }
                height = height.max(self.height(around));
            }
        }
        let corner = self.spans[span].cell + STARTS[way];
        ivec3(corner.x, height.into(), corner.y)
    }
}

fn is_in_tile(cell: IVec2) -> bool {
    cell.x >= 0 && cell.y >= 0 && cell.x < SIDE && cell.y < SIDE
}

fn linked_spans(field: &CompactHeightfield) -> Vec<Span> {
    let mut spans = vec![
        Span {
            cell: IVec2::ZERO,
            column: 0,
            links: [NONE; 4],
            region: NONE
        };
        field.spans.len()
    ];
    let width = usize::from(field.width);
    for (column, cell) in field.cells.iter().enumerate() {
        let x = (column % width) as i32;
        let z = (column / width) as i32;
        let first = cell.index() as usize;
        for span in cell.index_range() {
            if field.areas[span].0 == 0 {
                continue;
            }
            spans[span].cell = ivec2(x - BORDER, z - BORDER);
            spans[span].column = column;
            // Only a link that leads both ways counts, so two of the ways find them all.
            for way in [1, 2] {
                let Some(layer) = field.spans[span].con(way as u8) else {
                    continue;
                };
                let other = field.con_indices(x, z, way as u8, layer).2;
                let back = field.spans[other].con(opposite(way) as u8);
                if field.areas[other].0 != 0 && back == Some((span - first) as u8) {
                    spans[span].links[way] = other;
                    spans[other].links[opposite(way)] = span;
                }
            }
        }
    }
    spans
}
