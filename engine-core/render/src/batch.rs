//! Gathers a frame's quads into runs that share a texture.

use crate::textures::{Texture, TextureKey};
use backlot_document::PixelRect;
use glam::{Affine2, UVec2, Vec2, Vec4, vec2};
use std::ops::Range;
use std::sync::Arc;

/// Set in the first number of a quad's source, it makes that a triangle. The source then holds the texels of two corners, and
/// the fourth corner that of the third.
pub(crate) const TRIANGLE: u16 = 1 << 15;
/// Set in the second, it makes the quad add to what is behind it.
const GLOW: u16 = 1 << 15;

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
}

/// A part of a texture.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub texture: TextureKey,
    texels: [u16; 4],
}

impl Source {
    pub(crate) fn new(key: TextureKey, texture: &Texture, rect: PixelRect) -> Self {
        let last = texture.size.saturating_sub(UVec2::ONE);
        let position = (rect.position / texture.shrink).min(last);
        let size = (rect.size / texture.shrink).clamp(UVec2::ONE, texture.size - position);
        Self {
            texture: key,
            texels: [position.x, position.y, size.x, size.y].map(|texels| texels as u16),
        }
    }

    /// It adds to what is behind it, and covers none of that.
    pub(crate) fn glowing(mut self, glow: bool) -> Self {
        self.texels[1] |= if glow { GLOW } else { 0 };
        self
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

/// What the quads of a run share: a texture, and a style, which is 0 unless a designer's shader draws them.
pub(crate) type Ink = (TextureKey, u32);

/// Quads that stay on the GPU between frames.
pub(crate) struct Kept {
    pub buffer: wgpu::Buffer,
    pub runs: Vec<(Ink, Range<u32>)>,
    pub is_tinted: bool,
}

#[derive(Default)]
pub(crate) struct Batch {
    pub quads: Vec<Quad>,
    pub runs: Vec<(Ink, Range<u32>)>,
    /// Each with the number of runs that are drawn before it, and its index in `placements`.
    pub kept: Vec<(usize, Arc<Kept>, usize)>,
    /// The matrices that take kept quads to clip space.
    pub placements: Vec<Affine2>,
    /// That of the quads that are pushed now.
    pub style: u32,
    /// The first quad that is to be sorted.
    sorted_from: Option<usize>,
}

impl Batch {
    pub(crate) fn clear(&mut self) {
        self.quads.clear();
        self.runs.clear();
        self.kept.clear();
        self.placements.clear();
    }

    pub(crate) fn place(&mut self, matrix: Affine2) -> usize {
        self.placements.push(matrix);
        self.placements.len() - 1
    }

    pub(crate) fn push_kept(&mut self, quads: Arc<Kept>, placement: usize) {
        self.kept.push((self.runs.len(), quads, placement));
    }

    pub(crate) fn is_sorting(&self) -> bool {
        self.sorted_from.is_some()
    }

    /// `matrix` takes the corners to clip space.
    #[inline]
    pub(crate) fn push(&mut self, source: Source, corners: [Vec2; 4], matrix: &Affine2, tint: [u8; 4]) {
        let [a, b, c, d] = corners;
        let clip = |corner| matrix.transform_point2(corner).to_array();
        self.add(
            (source.texture, self.style),
            Quad {
                corners: [clip(a), clip(b), clip(c), clip(d)],
                source: source.texels,
                tint,
            },
        );
    }

    /// The corners are in clip space.
    pub(crate) fn push_triangle(
        &mut self,
        [(key, a), (_, b), (_, c)]: [(TextureKey, UVec2); 3],
        corners: [Vec2; 3],
        tint: [u8; 4],
    ) {
        let source = [a.x as u16 | TRIANGLE, a.y as u16, b.x as u16, b.y as u16];
        self.add(
            (key, self.style),
            Quad {
                corners: [corners[0], corners[1], corners[2], c.as_vec2()].map(Vec2::into),
                source,
                tint,
            },
        );
    }

    #[inline]
    fn add(&mut self, key: Ink, quad: Quad) {
        let index = self.quads.len() as u32;
        let unbroken = self.kept.last().is_none_or(|(runs, ..)| *runs < self.runs.len());
        match self.runs.last_mut() {
            Some((texture, run)) if *texture == key && unbroken => run.end += 1,
            _ => self.runs.push((key, index..index + 1)),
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
            .flat_map(|(key, run)| (run.start.max(from)..run.end).map(|_| *key));
        let mut quads: Vec<_> = keys.zip(self.quads.drain(from as usize..)).collect();
        self.runs.retain_mut(|(_, run)| {
            run.end = run.end.min(from);
            run.start < run.end
        });
        // Clip space has y up. Rounding keeps float noise from deciding between things on one line.
        quads.sort_by_cached_key(|(_, quad)| {
            quad.corners[..4 - usize::from(quad.source[0] >= TRIANGLE)]
                .iter()
                .map(|[_, y]| (-y * 8192.0).round() as i64)
                .max()
        });
        quads.into_iter().for_each(|(key, quad)| self.add(key, quad));
    }
}
