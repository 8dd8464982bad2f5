//! Gathers a frame's quads into runs that share a texture.

use super::textures::{GLOW, Source, TRIANGLE, TextureKey};
use glam::{Affine2, UVec2, Vec2, Vec4, vec2};
use std::ops::Range;
use std::sync::Arc;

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
        self.tint != [u8::MAX; 4] || self.source[1] >= GLOW
    }

    /// How far down the picture it reaches. Rounding keeps float noise from deciding between things on one line.
    fn bottom(&self) -> Option<i64> {
        let count = if self.source[0] >= TRIANGLE { 3 } else { 4 };
        // Clip space has y up.
        self.corners[..count]
            .iter()
            .map(|[_, y]| (-y * 8192.0).round() as i64)
            .max()
    }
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

/// Which of a frame's shaders, with its parameters, draws a quad. They are counted from 1.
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

pub(crate) struct Run {
    pub key: RunKey,
    pub quads: Range<u32>,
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
    pub runs: Vec<Run>,
    pub cached: Vec<PlacedQuads>,
    /// The matrices that take cached quads to clip space.
    pub placements: Vec<Affine2>,
    /// That of the quads that are pushed now.
    pub style: StyleId,
    /// The first quad that is to be sorted.
    sorted_from: Option<usize>,
}

impl Batch {
    pub(crate) fn clear(&mut self) {
        self.quads.clear();
        self.runs.clear();
        self.cached.clear();
        self.placements.clear();
    }

    pub(crate) fn place(&mut self, matrix: Affine2) -> usize {
        self.placements.push(matrix);
        self.placements.len() - 1
    }

    pub(crate) fn push_cached(&mut self, quads: Arc<CachedQuads>, placement: usize) {
        self.cached.push(PlacedQuads {
            runs_before: self.runs.len(),
            quads,
            placement,
        });
    }

    pub(crate) fn is_sorting(&self) -> bool {
        self.sorted_from.is_some()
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

    #[inline]
    fn add(&mut self, key: RunKey, quad: Quad) {
        let index = self.quads.len() as u32;
        let is_unbroken = self
            .cached
            .last()
            .is_none_or(|cached| cached.runs_before < self.runs.len());
        match self.runs.last_mut() {
            Some(run) if run.key == key && is_unbroken => run.quads.end += 1,
            _ => self.runs.push(Run {
                key,
                quads: index..index + 1,
            }),
        }
        self.quads.push(quad);
    }

    pub(crate) fn begin_sorting(&mut self) {
        self.sorted_from = Some(self.quads.len());
    }

    /// Orders the quads since `begin_sorting` by their lowest point, keeping the order of those that are level.
    pub(crate) fn end_sorting(&mut self) {
        let from = self.sorted_from.take().unwrap_or(self.quads.len()) as u32;
        let keys = self
            .runs
            .iter()
            .flat_map(|run| (run.quads.start.max(from)..run.quads.end).map(|_| run.key));
        let mut sorted: Vec<_> = keys.zip(self.quads.drain(from as usize..)).collect();
        self.runs.retain_mut(|run| {
            run.quads.end = run.quads.end.min(from);
            !run.quads.is_empty()
        });
        sorted.sort_by_cached_key(|(_, quad)| quad.bottom());
        for (key, quad) in sorted {
            self.add(key, quad);
        }
    }
}
