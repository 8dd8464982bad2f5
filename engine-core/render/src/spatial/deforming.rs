//! What skins and morphs need on the GPU. All of it is in textures of four numbers, since WebGL2 has no storage buffers.

use crate::plumbing::{create_texture, write_texels};
use backlot_document::Deformation;
use glam::{Vec3, Vec4, uvec2};

/// The shader has it too.
const WIDTH: usize = 2048;

pub(super) struct Rows {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Rows {
    /// Fills `old` if it has room. `None` if the device can hold no texture that large.
    pub(super) fn write(
        old: Option<Self>,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        rows: impl Iterator<Item = Vec4>,
    ) -> Option<Self> {
        let mut rows = Vec::from_iter(rows.map(|row| row.to_array()));
        rows.resize(rows.len().max(1).next_multiple_of(WIDTH), [0.0; 4]);
        let size = Some(uvec2(WIDTH as u32, (rows.len() / WIDTH) as u32))
            .filter(|size| size.y <= device.limits().max_texture_dimension_2d)?;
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
    pub(super) fn of(gpu: (&wgpu::Device, &wgpu::Queue), moving: &Deformation) -> Option<Self> {
        let pair = |pair: [Vec3; 2]| pair.map(|vector| vector.extend(0.0));
        let vertex = |(index, plain): (usize, &[Vec3; 2])| {
            let (joints, shares) = moving.pulls.get(index).copied().unwrap_or_default();
            let shifts = moving
                .targets
                .iter()
                .flat_map(move |target| pair(target.get(index).copied().unwrap_or_default()));
            pair(*plain)
                .into_iter()
                .chain([joints.map(f32::from).into(), shares.into()])
                .chain(shifts)
        };
        let head = Vec4::new(moving.targets.len() as f32, moving.joints.len() as f32, 0.0, 0.0);
        Self::write(
            None,
            gpu,
            [head]
                .into_iter()
                .chain(moving.plain.iter().enumerate().flat_map(vertex)),
        )
    }
}
