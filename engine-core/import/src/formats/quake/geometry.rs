//! A map's faces as triangles to draw, and its brushes and curves as triangles to collide with.

use super::error::QuakeError;
use super::file::{Map, PAGE, bounds_of, brightened, placed, run, turned};
use crate::models::binary::Record;
use crate::models::fault::Fault;
use crate::models::not_empty;
use backlot_document::{Aabb, Content, Face, Geometry, Node, Surface, Vertex, polygon};
use glam::{Vec2, Vec3, Vec4, uvec2, vec2};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) const WORLD: &str = "World";
/// Faces may share their vertices, and brushes their sides, so a small file could ask for any number.
const MOST_CORNERS: usize = 20_000_000;
const MOST_SIDES: usize = 1024;

pub(super) fn part_name(model: usize) -> String {
    if model == 0 {
        WORLD.into()
    } else {
        format!("Brushes {model}")
    }
}

struct Mesher<'a> {
    map: &'a Map<'a>,
    steps: usize,
    /// Of [`MOST_CORNERS`].
    left: usize,
}

/// A vertex as numbers that a curve can blend.
#[derive(Clone, Copy, Default)]
struct Control([Vec4; 4]);

impl Control {
    fn of(record: Record) -> Self {
        let uvs = [12, 16, 20, 24].map(|at| record.float(at));
        let color = record.array::<4>(40).map(f32::from);
        Self([
            placed(record.vector(0)).extend(0.0),
            turned(record.vector(28)).extend(0.0),
            uvs.into(),
            color.into(),
        ])
    }

    /// A share of the way along a quadratic Bézier curve.
    fn along([a, b, c]: [Self; 3], t: f32) -> Self {
        Self(std::array::from_fn(|at| {
            a.0[at].lerp(b.0[at], t).lerp(b.0[at].lerp(c.0[at], t), t)
        }))
    }
}

impl Mesher<'_> {
    fn spend(&mut self, corners: usize) -> Result<(), QuakeError> {
        self.left = self
            .left
            .checked_sub(corners)
            .ok_or(QuakeError::TooManyCorners(MOST_CORNERS))?;
        Ok(())
    }

    /// The points of a face, and its triangles among them.
    fn face(&mut self, face: Record) -> Result<(Vec<Control>, Vec<u32>), QuakeError> {
        let records = run(&self.map.vertices, face, 12).ok_or(QuakeError::Missing("vertices"))?;
        self.spend(records.len())?;
        let points: Vec<_> = records.iter().copied().map(Control::of).collect();
        if face.int(8) == 2 {
            return self.curve(&points, [face.index(96), face.index(100)]);
        }
        let indices = run(&self.map.indices, face, 20).ok_or(QuakeError::Missing("triangles"))?;
        self.spend(indices.len())?;
        if indices.iter().any(|index| index.index(0) >= points.len()) {
            return Err(QuakeError::BadCorner);
        }
        // Quake's fronts run clockwise.
        let turned = |[a, b, c]: &[Record; 3]| [a, c, b].map(|record| record.index(0) as u32);
        Ok((points, indices.as_chunks().0.iter().flat_map(turned).collect()))
    }

    /// A grid of control points, of which each three by three make one piece.
    fn curve(&mut self, points: &[Control], size: [usize; 2]) -> Result<(Vec<Control>, Vec<u32>), QuakeError> {
        if size.iter().any(|side| *side < 3 || side % 2 == 0) || size[0].checked_mul(size[1]) != Some(points.len()) {
            return Err(QuakeError::BadCurve {
                columns: size[0],
                rows: size[1],
            });
        }
        let at = |axis: usize, along: usize, across: usize| {
            points[[across * size[0] + along, along * size[0] + across][axis]]
        };
        // For each line of the grid along an axis, its piece and its share of that. A straight piece needs no steps.
        let [columns, rows] = [0, 1].map(|axis| {
            let stops = |first: usize| {
                let bulges = |across| {
                    let [a, b, c] = [0, 1, 2].map(|more| at(axis, first + more, across).0[0]);
                    b.distance(a.midpoint(c)) > 0.005
                };
                let steps = if (0..size[1 - axis]).any(bulges) { self.steps } else { 1 };
                (1..=steps).map(move |step| (first, step as f32 / steps as f32))
            };
            [(0, 0.0)]
                .into_iter()
                .chain((0..size[axis] - 2).step_by(2).flat_map(stops))
                .collect::<Vec<_>>()
        });
        self.spend(columns.len().saturating_mul(rows.len()).saturating_mul(7))?;
        let point = |(column, u): (usize, f32), (row, v): (usize, f32)| {
            Control::along(
                [0, 1, 2].map(|y| Control::along([0, 1, 2].map(|x| at(0, column + x, row + y)), u)),
                v,
            )
        };
        let grid = rows
            .iter()
            .flat_map(|row| columns.iter().map(|column| point(*column, *row)))
            .collect();
        let width = columns.len() as u32;
        let firsts = (0..width * (rows.len() as u32 - 1)).filter(|at| at % width + 1 < width);
        Ok((
            grid,
            firsts
                .flat_map(|at| [at, at + 1, at + width, at + 1, at + width + 1, at + width])
                .collect(),
        ))
    }

    /// A face without a light map has its light in its vertices, and is given the white one.
    fn vertex(
        &self,
        face: Record,
        takes_light: bool,
        origin: Vec3,
        Control([at, normal, uvs, color]): Control,
    ) -> Vertex {
        let across = self.map.pages_across();
        let page = Some(face.index(28)).filter(|page| *page < self.map.pages.len());
        let (index, within) = match page {
            Some(page) => (
                page,
                vec2(uvs.z, uvs.w).clamp(Vec2::splat(0.5 / PAGE as f32), Vec2::splat(1.0 - 0.5 / PAGE as f32)),
            ),
            None => (self.map.pages.len(), Vec2::splat(0.5)),
        };
        let light_uv = (uvec2(index as u32 % across, index as u32 / across).as_vec2() + within) / across as f32;
        let [r, g, b] = match page {
            None if takes_light && self.map.is_lit() => {
                brightened(color.truncate().to_array().map(|channel| channel as u8))
            }
            None if takes_light => [128; 3],
            _ => [u8::MAX; 3],
        };
        Vertex {
            color: [r, g, b, u8::MAX],
            light_uv: light_uv
                .to_array()
                .map(|part| (part * f32::from(u16::MAX)).round() as u16),
            ..Vertex::new(
                at.truncate() - origin,
                normal.truncate().normalize_or(Vec3::Y),
                vec2(uvs.x, uvs.y),
            )
        }
    }

    /// What is behind all of a brush's sides. `room` holds it.
    fn brush(&mut self, brush: Record, room: Aabb) -> Result<Vec<[Vec3; 3]>, QuakeError> {
        let sides = run(&self.map.sides, brush, 0)
            .filter(|sides| sides.len() <= MOST_SIDES)
            .ok_or(QuakeError::BadSides)?;
        self.spend(sides.len() * sides.len())?;
        let planes: Option<Vec<Vec4>> = sides
            .iter()
            .map(|side| self.map.planes.get(side.index(0)).copied())
            .collect();
        let planes = planes.ok_or(QuakeError::SideWithoutPlane)?;
        let mut triangles = Vec::new();
        for (index, plane) in planes.iter().enumerate() {
            let Some(normal) = plane.truncate().try_normalize() else {
                continue;
            };
            let middle = room.centre() - normal * plane.dot(room.centre().extend(1.0));
            let reach = room.size().length() + 1.0;
            let u = normal.any_orthonormal_vector() * reach;
            let square = vec![
                middle + u,
                middle + normal.cross(u),
                middle - u,
                middle - normal.cross(u),
            ];
            let others = planes
                .iter()
                .enumerate()
                .filter(|(other, other_plane)| *other != index && *other_plane != plane);
            let corners = others.fold(square, |corners, (_, other)| polygon::before(&corners, -*other));
            // Rounding lets brushes that meet share their corners. The compiler's bevels are sides without an area.
            let corners: Vec<_> = corners
                .into_iter()
                .map(|corner| (corner * 1024.0).round() / 1024.0)
                .collect();
            triangles.extend(
                polygon::triangles(&corners).filter(|triangle| polygon::area(triangle.iter().copied()).length() > 1e-5),
            );
        }
        Ok(triangles)
    }

    /// That of a door or the like lies about its middle. Only the world is given the partition.
    fn model(&mut self, index: usize, model: Record) -> Result<Geometry, Fault> {
        let map = self.map;
        let room = bounds_of(model);
        let missing = |what| Fault::at(format!("model {index}"), QuakeError::Missing(what));
        let faces = run(&map.faces, model, 24).ok_or_else(|| missing("faces"))?;
        let brushes = run(&map.brushes, model, 32).ok_or_else(|| missing("brushes"))?;
        self.spend(faces.len() + brushes.len()).map_err(Fault::new)?;
        let origin = if index == 0 { Vec3::ZERO } else { room.centre() };
        let mut vertices = Vec::new();
        let mut slots = BTreeMap::<u32, Vec<u32>>::new();
        let mut solid = Vec::new();
        let mut listed = vec![Face::default(); if index == 0 { map.faces.len() } else { 0 }];
        // The fourth kind is the flare of a lamp, which has no triangles.
        for (at, face) in (model.index(24)..)
            .zip(faces.iter().copied())
            .filter(|(_, face)| (1..=3).contains(&face.int(8)))
        {
            let fail = |why: QuakeError| Fault::at(format!("face {at}"), why);
            let shader = map
                .shaders
                .get(face.index(0))
                .ok_or_else(|| fail(QuakeError::NoShader))?;
            let slot = face.index(0) as u32;
            let (points, triangles) = self.face(face).map_err(fail)?;
            let face_vertices: Vec<_> = points
                .into_iter()
                .map(|point| self.vertex(face, shader.takes_light(), origin, point))
                .collect();
            if face.int(8) == 2 && shader.blocks() {
                solid.extend(
                    triangles
                        .as_chunks::<3>()
                        .0
                        .iter()
                        .map(|corners| corners.map(|at| face_vertices[at as usize].position)),
                );
            }
            if shader.is_drawn() {
                let indices = slots.entry(slot).or_default();
                let bounds = Aabb::around(face_vertices.iter().map(|vertex| vertex.position));
                let first = indices.len() as u32;
                indices.extend(triangles.iter().map(|index| index + vertices.len() as u32));
                let face = Face {
                    slot,
                    indices: first..indices.len() as u32,
                    bounds: bounds.unwrap_or_default(),
                };
                if let Some(listed) = listed.get_mut(at) {
                    *listed = face;
                }
                vertices.extend(face_vertices);
            }
        }
        for (at, brush) in (model.index(32)..).zip(brushes) {
            if map.shaders.get(brush.index(8)).is_some_and(|shader| shader.blocks()) {
                let brush_solid = self
                    .brush(*brush, room)
                    .map_err(|why| Fault::at(format!("brush {at}"), why))?;
                solid.extend(brush_solid.into_iter().map(|corners| corners.map(|at| at - origin)));
            }
        }
        let mut partition = None;
        if index == 0 {
            partition = Some(backlot_document::Partition {
                faces: listed,
                ..map.partition()?
            });
        }
        let surfaces = slots
            .into_iter()
            .map(|(slot, indices)| Surface {
                slot,
                levels: vec![indices],
            })
            .collect();
        Ok(Geometry::new(vertices, surfaces, Vec::new()).of_map(solid, partition))
    }
}

/// Each curved piece becomes so many `steps` each way.
pub(super) fn read(bytes: &[u8], steps: u32) -> Result<Content, Fault> {
    let map = Map::new(bytes)?;
    let mut parts = BTreeMap::new();
    let mut mesher = Mesher {
        map: &map,
        steps: steps.clamp(1, 32) as usize,
        left: MOST_CORNERS,
    };
    for (index, model) in map.models.iter().enumerate() {
        let geometry = mesher.model(index, *model)?;
        if geometry.triangles() > 0 {
            parts.insert(part_name(index), Arc::new(geometry));
        }
    }
    let world = Node {
        name: WORLD.into(),
        part: parts.contains_key(WORLD).then(|| WORLD.into()),
        ..Node::default()
    };
    Content::new(vec![world], parts, map.slots)
        .map_err(Fault::of_content)
        .and_then(not_empty)
}
