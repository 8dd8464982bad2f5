//! What skins and morphs need on the GPU. All of it is in textures of four numbers, since WebGL2 has no storage buffers.

use crate::gpu::helpers::{create_texture, write_texels};
use backlot_document::Deformation;
use glam::{Vec3, Vec4, uvec2};

/// The shader has it too.
const WIDTH: usize = 2048;

pub(crate) struct DataTexture {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl DataTexture {
    /// Fills `old` if it has room. `None` if the device can hold no texture that large.
    pub(crate) fn write(
        old: Option<Self>,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        rows: impl Iterator<Item = Vec4>,
    ) -> Option<Self> {
        let mut rows: Vec<_> = rows.map(|row| row.to_array()).collect();
        rows.resize(rows.len().max(1).next_multiple_of(WIDTH), [0.0; 4]);
        let size = uvec2(WIDTH as u32, (rows.len() / WIDTH) as u32);
        if size.y > device.limits().max_texture_dimension_2d {
            return None;
        }
        let texture = old.filter(|old| old.texture.height() >= size.y).unwrap_or_else(|| {
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            let texture = create_texture(device, size, wgpu::TextureFormat::Rgba32Uint, usage);
            Self {
                view: texture.create_view(&Default::default()),
                texture,
            }
        });
        write_texels(
            queue,
            texture.texture.as_image_copy(),
            size,
            16,
            bytemuck::cast_slice(&rows),
        );
        Some(texture)
    }

    /// A first row with the count of morph targets and whether there is a skin. Then for each vertex: its position, normal,
    /// joints and shares, and each target's two shifts.
    pub(crate) fn of(device: &wgpu::Device, queue: &wgpu::Queue, moving: &Deformation) -> Option<Self> {
        let as_rows = |pair: [Vec3; 2]| pair.map(|vector| vector.extend(0.0));
        let mut rows = vec![Vec4::new(
            moving.targets.len() as f32,
            moving.joints.len() as f32,
            0.0,
            0.0,
        )];
        for (index, plain) in moving.plain.iter().enumerate() {
            let (joints, shares) = moving.pulls.get(index).copied().unwrap_or_default();
            rows.extend(as_rows(*plain));
            rows.push(joints.map(f32::from).into());
            rows.push(shares.into());
            for target in &moving.targets {
                rows.extend(as_rows(target.get(index).copied().unwrap_or_default()));
            }
        }
        Self::write(None, device, queue, rows.into_iter())
    }
}
