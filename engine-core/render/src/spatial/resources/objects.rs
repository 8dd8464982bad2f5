//! The table of all objects on the GPU. It is a texture, since WebGL2 has no storage buffers, with a row for each page.
//! A frame then sends only the slots of the objects that it draws.

use crate::gpu::helpers::{create_texture, write_texels};
use backlot_world::{Facing, Object, PAGE, Space};
use glam::{Affine3A, Mat4, uvec2};
use std::sync::Arc;

const WIDTH: u32 = 4 * PAGE as u32;
/// The rows before the scene's own hold the ghost.
const GHOST_ROWS: usize = 8;
pub(crate) const GHOST_SLOTS: u32 = (GHOST_ROWS * PAGE) as u32;

pub(crate) struct ObjectTable {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// The pages that the rows hold.
    held: Vec<Arc<Vec<Option<Object>>>>,
}

impl ObjectTable {
    pub(crate) fn new(device: &wgpu::Device, rows: u32) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let size = uvec2(
            WIDTH,
            rows.max(2 * GHOST_ROWS as u32)
                .next_power_of_two()
                .min(device.limits().max_texture_dimension_2d),
        );
        let texture = create_texture(device, size, wgpu::TextureFormat::Rgba32Uint, usage);
        Self {
            view: texture.create_view(&Default::default()),
            texture,
            held: Vec::new(),
        }
    }

    /// The first slot of a scene that it has no room for.
    pub(crate) fn capacity(&self) -> u32 {
        self.texture.height() * PAGE as u32 - GHOST_SLOTS
    }

    pub(crate) fn follow(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, space: &Space) {
        let rows = ((GHOST_ROWS + space.pages().len()) as u32).min(device.limits().max_texture_dimension_2d);
        if rows > self.texture.height() {
            *self = Self::new(device, rows);
        }
        let pages = &space.pages()[..rows as usize - GHOST_ROWS];
        let stale = |page: &usize| {
            !self
                .held
                .get(*page)
                .is_some_and(|held| Arc::ptr_eq(held, &pages[*page]))
        };
        let stale: Vec<usize> = (0..pages.len()).filter(stale).collect();
        for run in stale.chunk_by(|a, b| a + 1 == *b) {
            self.write(queue, GHOST_ROWS + run[0], space, run[0]..run[0] + run.len(), None);
        }
        if !stale.is_empty() {
            self.held
                .splice(..pages.len().min(self.held.len()), pages.iter().cloned());
        }
    }

    pub(crate) fn set_ghost(&self, queue: &wgpu::Queue, ghost: &Space, matrix: Affine3A) {
        self.write(queue, 0, ghost, 0..ghost.pages().len().min(GHOST_ROWS), Some(matrix));
    }

    fn write(
        &self,
        queue: &wgpu::Queue,
        row: usize,
        space: &Space,
        pages: std::ops::Range<usize>,
        shift: Option<Affine3A>,
    ) {
        let first = (pages.start * PAGE) as u32;
        let size = uvec2(WIDTH, pages.len() as u32);
        let texels = |(slot, object): (u32, &Option<Object>)| {
            let Some(object) = object else { return [[0; 4]; 4] };
            let matrix = Mat4::from(shift.map_or(object.matrix, |shift| shift * object.matrix));
            let [a, b, c] = [0, 1, 2].map(|row| matrix.row(row).to_array().map(f32::to_bits));
            let facing = match space.looks()[space.brief(slot).look as usize].facing {
                Facing::Fixed => 0,
                Facing::Camera => 1,
                Facing::Upright => 2,
            };
            [
                a,
                b,
                c,
                [
                    u32::from_le_bytes(object.tint.0),
                    object.texture_size.to_bits(),
                    facing,
                    object.deformed.map_or(0, |first| first + 1),
                ],
            ]
        };
        let texels: Vec<_> = (first..)
            .zip(space.pages()[pages].iter().flat_map(|page| page.iter()))
            .map(texels)
            .collect();
        let origin = wgpu::Origin3d {
            x: 0,
            y: row as u32,
            z: 0,
        };
        let to = wgpu::TexelCopyTextureInfo {
            origin,
            ..self.texture.as_image_copy()
        };
        write_texels(queue, to, size, 16, bytemuck::cast_slice(&texels));
    }
}
