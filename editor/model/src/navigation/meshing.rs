//! Fills the regions of a tile with convex polygons.
//!
//! Straightening can make an outline cross itself where the ground is narrow. The triangulation shows where, and there the
//! outline gets back some of its corners. Stepped outlines never cross, so this always ends with a mesh.

use super::outlines::{Corners, Segment};
use super::regions::{Beyond, Regions};
use backlot_document::components::Stride;
use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};
use std::collections::HashMap;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Across {
    Wall,
    Piece(u32),
    /// The next tile in this way.
    Tile(usize),
}

/// A convex polygon, in the cells of its tile.
pub(crate) struct Piece {
    /// Each with what lies across the edge to the next.
    pub corners: Vec<(IVec3, Across)>,
    pub stride: Stride,
    /// A point of the ground near its middle.
    pub sample: Vec3,
}

/// A cell's side on the rim of a tile, where the ground goes on.
pub(crate) struct Seam {
    along: i32,
    pub height: u16,
    pub height_beyond: u16,
    pub piece: u32,
}

impl Seam {
    /// How far along the rim the side between two corners of a cell lies.
    pub(super) fn along(from: IVec2, to: IVec2) -> i32 {
        if from.x == to.x {
            from.y.min(to.y)
        } else {
            from.x.min(to.x)
        }
    }
}

#[derive(Default)]
pub(crate) struct TileMesh {
    pub pieces: Vec<Piece>,
    /// For each way, in their order along the rim.
    seams: [Vec<Seam>; 4],
}

impl TileMesh {
    /// One for each floor.
    pub(super) fn seams_at(&self, way: usize, along: i32) -> &[Seam] {
        let seams = &self.seams[way];
        &seams[seams.partition_point(|seam| seam.along < along)..seams.partition_point(|seam| seam.along <= along)]
    }
}

struct Vertex(IVec3);

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.0.x.into(), self.0.z.into())
    }
}

/// One side of an edge of a polygon.
#[derive(Clone, Copy)]
struct HalfEdge<'a> {
    start: IVec3,
    next: usize,
    previous: usize,
    /// `None` inside the region.
    segment: Option<Segment<'a>>,
}

/// The half edges inside a region, by their numbers in its triangulation. Two of one edge differ in the lowest bit.
type HalfEdges<'a> = Vec<Option<HalfEdge<'a>>>;

/// Fails with the segments that are in each other's way.
fn triangulate<'a>(segments: &[Segment<'a>]) -> Result<HalfEdges<'a>, Vec<Segment<'a>>> {
    let mut mesh = ConstrainedDelaunayTriangulation::<Vertex>::new();
    let mut ends: Vec<[FixedVertexHandle; 2]> = Vec::new();
    for segment in segments {
        let mut insert = |index| mesh.insert(Vertex(segment.edge(index).start)).map_err(|_| Vec::new());
        ends.push([insert(0)?, insert(segment.len())?]);
    }
    let mut placed = HashMap::new();
    let mut faulty = Vec::new();
    for (segment, &[from, to]) in segments.iter().zip(&ends) {
        if from == to {
            faulty.push(*segment);
            continue;
        }
        let crossed = mesh.get_conflicting_edges_between_vertices(from, to);
        let crossed: Vec<_> = crossed.map(|edge| edge.fix().index()).collect();
        if !crossed.is_empty() {
            faulty.push(*segment);
            faulty.extend(
                crossed
                    .iter()
                    .filter_map(|edge| placed.get(edge).or(placed.get(&(edge ^ 1)))),
            );
            continue;
        }
        mesh.add_constraint(from, to);
        // There is no such edge if the segment runs through a corner.
        let Some(edge) = mesh.get_edge_from_neighbors(from, to).map(|edge| edge.fix().index()) else {
            faulty.push(*segment);
            continue;
        };
        if let Some(other) = placed.get(&edge).or(placed.get(&(edge ^ 1))) {
            faulty.extend([*segment, *other]);
        }
        placed.insert(edge, *segment);
    }
    if !faulty.is_empty() {
        return Err(faulty);
    }

    let mut inside = vec![None; mesh.num_directed_edges()];
    let mut open: Vec<_> = ends
        .iter()
        .filter_map(|[from, to]| mesh.get_edge_from_neighbors(*from, *to))
        .collect();
    while let Some(edge) = open.pop() {
        let index = edge.fix().index();
        if inside[index].is_some() {
            continue;
        }
        // An outline has been turned inside out, or has passed over another.
        if edge.face().is_outer() || placed.contains_key(&(index ^ 1)) {
            return Err(segments.to_vec());
        }
        let segment = placed.get(&index).copied();
        let next = edge.next().fix().index();
        inside[index] = Some(HalfEdge {
            start: edge.from().data().0,
            next,
            previous: edge.prev().fix().index(),
            segment,
        });
        open.push(edge.next());
        if segment.is_none() {
            open.push(edge.rev());
        }
    }
    Ok(inside)
}

/// Takes out each inner edge whose two polygons together are convex, the longest first.
fn merge(edges: &mut HalfEdges) {
    let length = |index: usize| {
        let edge = edges[index].filter(|edge| edge.segment.is_none())?;
        Some((edges[edge.next]?.start - edge.start).xz().length_squared())
    };
    let mut inner: Vec<_> = (0..edges.len())
        .step_by(2)
        .filter_map(|index| Some((length(index)?, index)))
        .collect();
    inner.sort_unstable_by(|a, b| b.cmp(a));
    for (_, index) in inner {
        let (Some(edge), Some(twin)) = (edges[index], edges[index ^ 1]) else {
            continue;
        };
        let joints = [[edge.previous, twin.next], [twin.previous, edge.next]];
        let is_convex = |[before, after]: [usize; 2]| {
            let corner = edges[after]?;
            let arriving = corner.start - edges[before]?.start;
            let leaving = edges[corner.next]?.start - corner.start;
            Some(arriving.xz().perp_dot(leaving.xz()) >= 0)
        };
        if joints.into_iter().any(|joint| is_convex(joint) != Some(true)) {
            continue;
        }
        for [before, after] in joints {
            edges[before] = edges[before].map(|edge| HalfEdge { next: after, ..edge });
            edges[after] = edges[after].map(|edge| HalfEdge {
                previous: before,
                ..edge
            });
        }
        edges[index] = None;
        edges[index ^ 1] = None;
    }
}

fn polygons<'a>(mut edges: HalfEdges<'a>) -> Vec<Vec<HalfEdge<'a>>> {
    merge(&mut edges);
    let mut polygons = Vec::new();
    for start in 0..edges.len() {
        let mut polygon = Vec::new();
        let mut index = start;
        while let Some(edge) = edges[index].take() {
            polygon.push(edge);
            index = edge.next;
        }
        if !polygon.is_empty() {
            polygons.push(polygon);
        }
    }
    polygons
}

/// The polygons of each region.
fn fill<'a>(regions: &'a Regions<'a>) -> Option<Vec<Vec<Vec<HalfEdge<'a>>>>> {
    let mut corners = Corners::new(regions);
    let mut filled = vec![Vec::new(); regions.all.len()];
    while let Some(region) = corners.changed.iter().position(|changed| *changed) {
        let segments: Vec<_> = regions.all[region]
            .outlines
            .iter()
            .flat_map(|outline| corners.segments(outline))
            .collect();
        match triangulate(&segments) {
            Ok(edges) => {
                filled[region] = polygons(edges);
                corners.changed[region] = false;
            }
            Err(faulty) => {
                let mut refine = |all: Vec<Segment>| all.into_iter().filter(|segment| corners.refine(*segment)).count();
                if refine(faulty) == 0 && refine(segments) == 0 {
                    return None;
                }
            }
        }
    }
    Some(filled)
}

/// `None` only by a fault of its own.
pub(super) fn mesh(regions: &Regions) -> Option<TileMesh> {
    let filled = fill(regions)?;
    let all = || {
        filled
            .iter()
            .enumerate()
            .flat_map(|(region, all)| all.iter().map(move |edges| (region, edges)))
    };
    let ends =
        |edges: &[HalfEdge], index: usize| [index, (index + 1) % edges.len()].map(|index| edges[index].start.xz());
    let mut owners = HashMap::new();
    for (piece, (region, edges)) in (0u32..).zip(all()) {
        owners.extend((0..edges.len()).map(|index| ((region, ends(edges, index)), piece)));
    }

    let mut mesh = TileMesh::default();
    for (piece, (region, edges)) in (0u32..).zip(all()) {
        let mut corners = Vec::new();
        for (index, edge) in edges.iter().enumerate() {
            let [from, to] = ends(edges, index);
            let across = match edge
                .segment
                .map_or(Beyond::Region(region), |segment| segment.edge(0).beyond)
            {
                Beyond::Wall => Across::Wall,
                Beyond::Region(other) => Across::Piece(*owners.get(&(other, [to, from]))?),
                Beyond::Tile(way) => {
                    mesh.seams[way].extend(seams(regions, edge.segment?, piece));
                    Across::Tile(way)
                }
            };
            corners.push((edge.start, across));
        }
        let middle = edges.iter().map(|edge| edge.start.as_vec3()).sum::<Vec3>() / edges.len() as f32;
        let height = regions
            .height_at(region, middle.xz().as_ivec2())
            .map_or(middle.y, f32::from);
        mesh.pieces.push(Piece {
            corners,
            stride: regions.all[region].stride,
            sample: middle.with_y(height),
        });
    }
    for seams in &mut mesh.seams {
        seams.sort_by_key(|seam| seam.along);
    }
    Some(mesh)
}

fn seams(regions: &Regions, segment: Segment, piece: u32) -> Vec<Seam> {
    let seam = |index: usize| {
        let edge = segment.edge(index);
        Seam {
            along: Seam::along(edge.start.xz(), segment.edge(index + 1).start.xz()),
            height: regions.height(edge.side.span),
            height_beyond: regions.height(regions.twin(edge.side).span),
            piece,
        }
    };
    (0..segment.len()).map(seam).collect()
}
