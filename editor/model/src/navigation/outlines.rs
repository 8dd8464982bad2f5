//! Straightens the stepped outlines of regions. Two regions always keep the same corners along their common border.

use super::regions::{Beyond, Edge, Regions, Side};
use glam::Vec3Swizzles;

/// How far a straightened outline may stray: sideways in cells, and up or down in metres.
const SIDEWAYS: f32 = 1.1;
const UPWARDS: f32 = 0.3;

/// The straight line that stands for some edges of an outline.
#[derive(Clone, Copy)]
pub(crate) struct Segment<'a> {
    outline: &'a [Edge],
    first: usize,
    length: usize,
}

impl<'a> Segment<'a> {
    /// Counted from its first. The one at its length begins the next segment.
    pub(super) fn edge(&self, index: usize) -> &'a Edge {
        &self.outline[(self.first + index) % self.outline.len()]
    }

    pub(super) fn len(&self) -> usize {
        self.length
    }

    /// The corner that it misses by most, and by how many times the tolerance. `upwards` is that for heights, in layers.
    fn worst(&self, upwards: f32) -> Option<(usize, f32)> {
        let from = self.edge(0).start.as_vec3();
        let along = self.edge(self.length).start.as_vec3() - from;
        let mut worst = None;
        for index in 1..self.length {
            let offset = self.edge(index).start.as_vec3() - from;
            let share = (offset.xz().dot(along.xz()) / along.xz().length_squared().max(1.0)).clamp(0.0, 1.0);
            let miss = offset - along * share;
            let error = (miss.xz().length() / SIDEWAYS).max(miss.y.abs() / upwards);
            if worst.is_none_or(|(_, most)| error > most + 1e-4) {
                worst = Some((index, error));
            }
        }
        worst
    }
}

/// Which edges of a tile's outlines begin a segment.
pub(crate) struct Corners<'a> {
    regions: &'a Regions<'a>,
    /// By span and way.
    is_corner: Vec<[bool; 4]>,
    /// For each region, whether its corners are new since this was last cleared.
    pub changed: Vec<bool>,
}

impl<'a> Corners<'a> {
    pub(super) fn new(regions: &'a Regions<'a>) -> Self {
        let is_corner = vec![[false; 4]; regions.span_count()];
        let mut corners = Self {
            regions,
            is_corner,
            changed: vec![true; regions.all.len()],
        };
        let outlines = || regions.all.iter().flat_map(|region| &region.outlines);
        for outline in outlines() {
            corners.keep_junctions(outline);
        }
        for outline in outlines() {
            corners.straighten(outline);
        }
        corners
    }

    fn has(&self, side: Side) -> bool {
        self.is_corner[side.span][side.way]
    }

    fn keep(&mut self, outline: &[Edge], index: usize) {
        let side = outline[index % outline.len()].side;
        self.is_corner[side.span][side.way] = true;
        let before = outline[(index + outline.len() - 1) % outline.len()];
        if let Beyond::Region(other) = before.beyond {
            let twin = self.regions.twin(before.side);
            self.is_corner[twin.span][twin.way] = true;
            self.changed[other] = true;
        }
    }

    /// Keeps each point where something else begins beyond an outline, or where the outline beyond turns away.
    fn keep_junctions(&mut self, outline: &[Edge]) {
        let regions = self.regions;
        for (index, edge) in outline.iter().enumerate() {
            let before = outline[(index + outline.len() - 1) % outline.len()];
            let turns_away = matches!(edge.beyond, Beyond::Region(_))
                && edge.beyond == before.beyond
                && regions.next(regions.twin(edge.side)) != regions.twin(before.side);
            if edge.beyond != before.beyond || turns_away {
                self.keep(outline, index);
            }
        }
    }

    fn straighten(&mut self, outline: &'a [Edge]) {
        if !outline.iter().any(|edge| self.has(edge.side)) {
            let outermost = (0..outline.len()).min_by_key(|index| outline[*index].start.xz().to_array());
            self.keep(outline, outermost.unwrap_or(0));
        }
        let mut open = self.segments(outline);
        while let Some(segment) = open.pop() {
            let worst = segment.worst(UPWARDS / self.regions.grid.layer);
            if let Some((index, _)) = worst.filter(|(_, error)| *error > 1.0) {
                self.keep(outline, segment.first + index);
                open.push(Segment {
                    length: index,
                    ..segment
                });
                open.push(Segment {
                    outline,
                    first: segment.first + index,
                    length: segment.length - index,
                });
            }
        }
    }

    pub(super) fn segments(&self, outline: &'a [Edge]) -> Vec<Segment<'a>> {
        let firsts: Vec<_> = (0..outline.len())
            .filter(|index| self.has(outline[*index].side))
            .collect();
        let ends = firsts
            .iter()
            .skip(1)
            .copied()
            .chain(firsts.first().map(|first| first + outline.len()));
        firsts
            .iter()
            .zip(ends)
            .map(|(&first, end)| Segment {
                outline,
                first,
                length: end - first,
            })
            .collect()
    }

    /// Brings a segment nearer to its outline. Returns whether it could.
    pub(super) fn refine(&mut self, segment: Segment) -> bool {
        let Some((index, _)) = segment.worst(f32::INFINITY).filter(|(_, error)| *error > 1e-3) else {
            return false;
        };
        self.keep(segment.outline, segment.first + index);
        true
    }
}
