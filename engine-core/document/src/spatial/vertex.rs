//! A corner of a triangle.

use glam::{Affine3A, Vec2, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// 0, 0 is an image's top left.
    pub uv: Vec2,
    /// sRGB, with straight alpha.
    pub color: [u8; 4],
    /// Its second UVs, such as its place on a light map, in 65,535ths.
    pub light_uv: [u16; 2],
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self {
            position,
            normal,
            uv,
            color: [u8::MAX; 4],
            light_uv: [0; 2],
        }
    }

    /// A function that moves vertices by a matrix.
    pub fn mover(matrix: Affine3A) -> impl Fn(&Self) -> Self {
        let normals = matrix.matrix3.inverse().transpose();
        move |vertex| Self {
            position: matrix.transform_point3(vertex.position),
            normal: (normals * vertex.normal).normalize_or(vertex.normal),
            ..*vertex
        }
    }
}
