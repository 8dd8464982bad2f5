//! The faces of each shape of block, one metre each way, with the middle of its base at the origin.

use backlot_document::components::{Block, BlockShape};
use backlot_document::polygon::plane;
use backlot_document::{Aabb, Geometry, Surface, Vertex};
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use std::f32::consts::{PI, TAU};

/// With more sides than this, a round block is shaded smooth.
const MOST_FLAT_SIDES: u32 = 12;
const USUAL_STEP: f32 = 0.25;

/// Flat, convex, and anticlockwise from outside.
pub(super) type Face = Vec<Vertex>;

pub(super) struct Solid {
    pub faces: Vec<Face>,
    /// The convex pieces that fill it, each as its faces.
    pub pieces: Vec<Vec<Face>>,
}

/// All that a block's faces depend on: its shape, and its number of steps, sides or strips.
pub(super) fn pattern(block: &Block) -> (BlockShape, u32) {
    let count = match block.shape {
        BlockShape::Stairs if block.steps == 0 => (block.size.y / USUAL_STEP).round().clamp(1.0, 256.0) as u32,
        BlockShape::Stairs => block.steps.min(256),
        BlockShape::Cylinder | BlockShape::Sphere => block.sides.clamp(3, 64),
        BlockShape::Plane => block.divisions.clamp(1, 64),
        _ => 0,
    };
    (block.shape, count)
}

fn flat(corners: &[Vec3]) -> Face {
    let normal = plane(corners.iter().copied()).truncate();
    let uv = |at: Vec3| match normal.abs().max_position() {
        0 => vec2(0.5 - at.z * normal.x.signum(), 1.0 - at.y),
        1 => vec2(0.5 + at.x, 0.5 + at.z),
        _ => vec2(0.5 + at.x * normal.z.signum(), 1.0 - at.y),
    };
    corners.iter().map(|at| Vertex::new(*at, normal, uv(*at))).collect()
}

/// In the order -x, +x, -y, +y, -z, +z.
fn box_faces(min: Vec3, max: Vec3) -> Vec<Face> {
    let corners = Aabb { min, max }.corners();
    Aabb::FACES.map(|face| flat(&face.map(|at| corners[at]))).into()
}

/// A square that faces up, cut into so many strips each way.
fn divided_plane(strips: u32) -> Vec<Face> {
    let corner = |x: u32, z: u32| vec3(x as f32 / strips as f32 - 0.5, 0.0, z as f32 / strips as f32 - 0.5);
    let square = |at: u32| {
        let (x, z) = (at % strips, at / strips);
        let corners = Aabb::spanning(corner(x, z), corner(x + 1, z + 1)).corners();
        flat(&Aabb::FACES[3].map(|at| corners[at]))
    };
    (0..strips * strips).map(square).collect()
}

fn ramp() -> Vec<Face> {
    let corners = Aabb {
        min: vec3(-0.5, 0.0, -0.5),
        max: vec3(0.5, 1.0, 0.5),
    }
    .corners();
    let faces: [&[usize]; 5] = [&[0, 4, 2], &[1, 3, 5], &[0, 1, 5, 4], &[0, 2, 3, 1], &[4, 5, 3, 2]];
    faces
        .map(|face| flat(&Vec::from_iter(face.iter().map(|at| corners[*at]))))
        .into()
}

fn stairs(steps: u32) -> Solid {
    let mut faces = Vec::new();
    let mut pieces = Vec::new();
    for step in 0..steps {
        let [low, high] = [step, step + 1].map(|edge| edge as f32 / steps as f32);
        let min = vec3(-0.5, 0.0, 0.5 - high);
        let max = vec3(0.5, high, 0.5 - low);
        let column = box_faces(min, max);
        faces.extend_from_slice(&column[..if step + 1 == steps { 5 } else { 4 }]);
        faces.extend(box_faces(min.with_y(low), max).pop());
        pieces.push(column);
    }
    Solid { faces, pieces }
}

/// Turns a line of radii, heights and normals, from the bottom up, about the vertical.
fn turned(profile: &[(Vec2, Vec2)], sides: u32) -> Vec<Face> {
    let vertex = |side: u32, (at, normal): (Vec2, Vec2)| {
        let share = side as f32 / sides as f32;
        // The last side takes the first one's angle, so that no crack opens between them.
        let way = Vec2::from_angle(TAU * ((side % sides) as f32 + 0.5) / sides as f32);
        let place = |profile: Vec2| vec3(profile.x * way.x, profile.y, -profile.x * way.y);
        Vertex::new(place(at), place(normal), vec2(share, 1.0 - at.y))
    };
    let shaded = |face: Face| {
        if sides > MOST_FLAT_SIDES {
            face
        } else {
            let normal = plane(face.iter().map(|vertex| vertex.position)).truncate();
            face.into_iter().map(|vertex| Vertex { normal, ..vertex }).collect()
        }
    };
    let mut faces = Vec::new();
    for [low, high] in profile.array_windows() {
        for side in 0..sides {
            let mut face = vec![
                vertex(side, *low),
                vertex(side + 1, *low),
                vertex(side + 1, *high),
                vertex(side, *high),
            ];
            face.dedup_by_key(|vertex| vertex.position);
            faces.push(shaded(face));
        }
    }
    let rim = |end: (Vec2, Vec2)| Vec::from_iter((0..sides).map(|side| vertex(side, end).position));
    if let [bottom, top] = profile {
        faces.extend([flat(&Vec::from_iter(rim(*bottom).into_iter().rev())), flat(&rim(*top))]);
    }
    faces
}

impl Solid {
    pub(super) fn new((shape, count): (BlockShape, u32)) -> Self {
        let min = vec3(-0.5, 0.0, -0.5);
        let max = vec3(0.5, 1.0, 0.5);
        let faces = match shape {
            BlockShape::Stairs => return stairs(count),
            BlockShape::Plane => {
                return Self {
                    faces: divided_plane(count),
                    pieces: Vec::new(),
                };
            }
            BlockShape::Box => box_faces(min, max),
            BlockShape::Ramp => ramp(),
            BlockShape::Cylinder => turned(&[0.0, 1.0].map(|y| (vec2(0.5, y), Vec2::X)), count),
            BlockShape::Sphere => {
                let rings = count.div_ceil(2);
                let normal = |ring| match Vec2::from_angle(PI * (ring as f32 / rings as f32 - 0.5)) {
                    pole if ring % rings == 0 => vec2(0.0, pole.y.signum()),
                    normal => normal,
                };
                turned(
                    &Vec::from_iter((0..=rings).map(normal).map(|normal| ((normal + Vec2::Y) / 2.0, normal))),
                    count,
                )
            }
        };
        Self {
            pieces: vec![faces.clone()],
            faces,
        }
    }

    pub(super) fn placed(mut self, matrix: Affine3A) -> Self {
        let mover = Vertex::mover(matrix);
        let mirrored = matrix.matrix3.determinant() < 0.0;
        for face in self.faces.iter_mut().chain(self.pieces.iter_mut().flatten()) {
            for vertex in face.iter_mut() {
                *vertex = mover(vertex);
            }
            if mirrored {
                face.reverse();
            }
        }
        self
    }
}

pub(super) fn geometry(faces: Vec<Face>) -> Geometry {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    for face in faces {
        let first = vertices.len() as u32;
        indices.extend((2..face.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
        vertices.extend(face);
    }
    Geometry::new(
        vertices,
        vec![Surface {
            slot: 0,
            levels: vec![indices],
        }],
        Vec::new(),
    )
}

/// A square that faces +z, with the middle of its lower edge at the origin.
pub(super) fn card() -> Geometry {
    geometry(Vec::from_iter(
        box_faces(vec3(-0.5, 0.0, -1.0), vec3(0.5, 1.0, 0.0)).pop(),
    ))
}
