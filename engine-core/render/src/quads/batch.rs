//! Gathers a frame's quads and triangles into runs that share a texture.

use super::textures::{GLOW, SILHOUETTE, Source, TRIANGLE, TextureKey};
use glam::{Affine2, UVec2, Vec2, Vec4, vec2};
use std::ops::Range;
use std::sync::Arc;

/// Keeps their buffer inside the smallest size limit that a device may have.
const MOST_VERTICES: usize = 3 << 20;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    corners: [[f32; 2]; 4],
    source: [u16; 4],
    tint: [u8; 4],
}

impl Quad {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Uint16x4, 3 => Unorm8x4],
    };

    /// Whether it shows anything but its texels as they are.
    pub(crate) fn is_tinted(&self) -> bool {
        self.tint != [u8::MAX; 4] || self.source[1] >= GLOW || self.source[2] >= SILHOUETTE
    }

    pub(crate) fn make_silhouette(&mut self) {
        self.source[2] |= SILHOUETTE;
    }

    /// How far down the picture it reaches, in clip space.
    fn bottom(&self) -> f32 {
        let count = if self.source[0] >= TRIANGLE { 3 } else { 4 };
        self.corners[..count].iter().map(|[_, y]| *y).fold(f32::MAX, f32::min)
    }
}

/// A corner of a triangle. Unlike a quad's, it has a colour and a depth of its own, and its picture may repeat.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    clip: [f32; 4],
    uv: [f32; 2],
    /// `REPEATS` may be set in its width and in its height.
    source: [u16; 4],
    tint: [u8; 4],
}

impl Vertex {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Uint16x4, 3 => Unorm8x4],
    };

    pub(crate) fn new(clip: Vec4, uv: Vec2, source: Source, tint: [u8; 4]) -> Self {
        Self {
            clip: clip.into(),
            uv: uv.into(),
            source: source.texels,
            tint,
        }
    }
}

/// The place in a sorted layer of what reaches down to `y`, in clip space, which has y up. Rounding keeps float noise from
/// deciding between things on one line.
fn rank(y: f32) -> i64 {
    (-y * 8192.0).round() as i64
}

/// The corners of the unit square, in the order that quads list theirs.
pub(crate) const UNIT_CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

pub(crate) fn tint_bytes(tint: Vec4) -> [u8; 4] {
    (tint * 255.0).round().to_array().map(|channel| channel as u8)
}

/// From a picture's pixels to clip space.
pub(crate) fn to_clip(size: UVec2) -> Affine2 {
    Affine2::from_translation(vec2(-1.0, 1.0)) * Affine2::from_scale(vec2(2.0, -2.0) / size.as_vec2())
}

/// Which of a frame's styles draws a quad: its shader with the parameters, and how it is blended. They are counted from 1.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct StyleId(pub u32);

impl StyleId {
    pub(crate) const PLAIN: Self = Self(0);
}

/// What the quads of a run share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RunKey {
    pub texture: TextureKey,
    pub style: StyleId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Primitive {
    Quads,
    Triangles,
}

pub(crate) struct Run {
    pub key: RunKey,
    pub primitive: Primitive,
    /// Among the quads, or among the vertices.
    pub range: Range<u32>,
    /// In a sorted layer, all of it takes this place, where each quad would have its own.
    rank: Option<i64>,
}

/// What is moved as one when a layer is sorted.
enum Sorted {
    Quad(Quad),
    Triangles(Range<u32>),
}

#[derive(Clone, Copy)]
struct Sorting {
    first_run: usize,
    first_quad: usize,
    closed_before: usize,
}

/// Quads that stay on the GPU between frames.
pub(crate) struct CachedQuads {
    pub buffer: wgpu::Buffer,
    pub runs: Vec<Run>,
    pub is_tinted: bool,
}

pub(crate) struct PlacedQuads {
    /// How many of the batch's own runs are drawn before them.
    pub runs_before: usize,
    pub quads: Arc<CachedQuads>,
    /// An index in the batch's placements.
    pub placement: usize,
}

#[derive(Default)]
pub(crate) struct Batch {
    pub quads: Vec<Quad>,
    pub vertices: Vec<Vertex>,
    pub runs: Vec<Run>,
    pub cached: Vec<PlacedQuads>,
    /// The matrices that take cached quads to clip space.
    pub placements: Vec<(Affine2, StyleId)>,
    /// That of the quads that are pushed now.
    pub style: StyleId,
    /// So many runs take nothing more.
    closed: usize,
    sorting: Option<Sorting>,
}

impl Batch {
    pub(crate) fn clear(&mut self) {
        self.quads.clear();
        self.vertices.clear();
        self.runs.clear();
        self.closed = 0;
        self.cached.clear();
        self.placements.clear();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.cached.is_empty()
    }

    /// How far down its own quads and triangles reach, in clip space.
    pub(crate) fn bottom(&self) -> f32 {
        self.bottom_from(0, 0)
    }

    fn bottom_from(&self, first_quad: usize, first_vertex: usize) -> f32 {
        let quads = self.quads[first_quad..].iter().map(Quad::bottom);
        let vertices = self.vertices[first_vertex..].iter().map(|vertex| vertex.clip[1]);
        quads.chain(vertices).fold(f32::MAX, f32::min)
    }

    pub(crate) fn place(&mut self, matrix: Affine2) -> usize {
        self.placements.push((matrix, self.style));
        self.placements.len() - 1
    }

    pub(crate) fn push_cached(&mut self, quads: Arc<CachedQuads>, placement: usize) {
        self.closed = self.runs.len();
        self.cached.push(PlacedQuads {
            runs_before: self.runs.len(),
            quads,
            placement,
        });
    }

    pub(crate) fn is_sorting(&self) -> bool {
        self.sorting.is_some()
    }

    /// `matrix` takes the corners to clip space.
    #[inline]
    pub(crate) fn push(&mut self, source: Source, corners: [Vec2; 4], matrix: &Affine2, tint: [u8; 4]) {
        let [a, b, c, d] = corners;
        let clip = |corner| matrix.transform_point2(corner).to_array();
        let quad = Quad {
            corners: [clip(a), clip(b), clip(c), clip(d)],
            source: source.texels,
            tint,
        };
        self.add(
            RunKey {
                texture: source.texture,
                style: self.style,
            },
            quad,
        );
    }

    /// The corners are in clip space.
    pub(crate) fn push_triangle(&mut self, texture: TextureKey, texels: [UVec2; 3], corners: [Vec2; 3], tint: [u8; 4]) {
        let [a, b, c] = texels;
        let quad = Quad {
            corners: [corners[0], corners[1], corners[2], c.as_vec2()].map(Vec2::into),
            source: [a.x as u16 | TRIANGLE, a.y as u16, b.x as u16, b.y as u16],
            tint,
        };
        self.add(
            RunKey {
                texture,
                style: self.style,
            },
            quad,
        );
    }

    /// Three vertices for each triangle, all with sources on this texture.
    pub(crate) fn push_vertices(&mut self, texture: TextureKey, vertices: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len();
        self.vertices.extend(vertices.into_iter().take(MOST_VERTICES - first));
        self.vertices.truncate(self.vertices.len() / 3 * 3);
        if self.vertices.len() > first {
            let key = RunKey {
                texture,
                style: self.style,
            };
            self.extend_runs(key, Primitive::Triangles, first as u32..self.vertices.len() as u32);
        }
    }

    #[inline]
    fn add(&mut self, key: RunKey, quad: Quad) {
        let index = self.quads.len() as u32;
        self.extend_runs(key, Primitive::Quads, index..index + 1);
        self.quads.push(quad);
    }

    #[inline]
    fn extend_runs(&mut self, key: RunKey, primitive: Primitive, range: Range<u32>) {
        let is_open = self.closed < self.runs.len();
        match self.runs.last_mut() {
            Some(run) if is_open && run.key == key && run.primitive == primitive && run.range.end == range.start => {
                run.range.end = range.end;
            }
            _ => self.runs.push(Run {
                key,
                primitive,
                range,
                rank: None,
            }),
        }
    }

    /// In a sorted layer, all that `fill` pushes stays together. It counts as reaching down to `foot` in clip space, or else
    /// to its lowest point.
    pub(crate) fn together(&mut self, foot: Option<f32>, fill: impl FnOnce(&mut Self)) {
        if !self.is_sorting() {
            return fill(self);
        }
        let (first, first_quad, first_vertex) = (self.runs.len(), self.quads.len(), self.vertices.len());
        self.closed = first;
        fill(self);
        self.closed = self.runs.len();
        let rank = rank(foot.unwrap_or_else(|| self.bottom_from(first_quad, first_vertex)));
        for run in &mut self.runs[first..] {
            run.rank = Some(rank);
        }
    }

    pub(crate) fn begin_sorting(&mut self) {
        self.sorting = Some(Sorting {
            first_run: self.runs.len(),
            first_quad: self.quads.len(),
            closed_before: self.closed,
        });
        self.closed = self.runs.len();
    }

    /// Orders all since `begin_sorting` by its lowest point, keeping the order of what is level.
    pub(crate) fn end_sorting(&mut self) {
        let Some(sorting) = self.sorting.take() else { return };
        let mut sorted = Vec::with_capacity(self.quads.len() - sorting.first_quad);
        for run in self.runs.drain(sorting.first_run..) {
            let range = run.range.start as usize..run.range.end as usize;
            match run.primitive {
                Primitive::Quads => {
                    for quad in &self.quads[range] {
                        sorted.push((
                            run.rank.unwrap_or_else(|| rank(quad.bottom())),
                            run.key,
                            Sorted::Quad(*quad),
                        ));
                    }
                }
                Primitive::Triangles => {
                    let lowest = || self.vertices[range].iter().map(|vertex| rank(vertex.clip[1])).max();
                    let rank = run.rank.or_else(lowest).unwrap_or_default();
                    sorted.push((rank, run.key, Sorted::Triangles(run.range)));
                }
            }
        }
        self.quads.truncate(sorting.first_quad);
        self.closed = sorting.closed_before;
        sorted.sort_by_cached_key(|(rank, ..)| *rank);
        for (_, key, part) in sorted {
            match part {
                Sorted::Quad(quad) => self.add(key, quad),
                Sorted::Triangles(range) => self.extend_runs(key, Primitive::Triangles, range),
            }
        }
    }
}
