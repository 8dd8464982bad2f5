//! The textures that a 3D picture is drawn through.

use super::lighting::CASCADES;
use super::pipelines::{DEPTH, MASK, SAMPLES};
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureView};

fn texture(
    device: &wgpu::Device,
    size: UVec2,
    format: TextureFormat,
    (sample_count, layers): (u32, u32),
) -> wgpu::Texture {
    let read = if sample_count == 1 {
        TextureUsages::TEXTURE_BINDING
    } else {
        TextureUsages::empty()
    };
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: layers,
        },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | read,
        view_formats: &[],
    })
}

pub(super) struct Targets {
    pub size: UVec2,
    pub color: TextureView,
    pub depth: TextureView,
    /// Where the selection is.
    pub mask: TextureView,
}

impl Targets {
    pub(super) fn new(device: &wgpu::Device, size: UVec2, format: TextureFormat) -> Self {
        let view = |format, samples| texture(device, size, format, (samples, 1)).create_view(&Default::default());
        Self {
            size,
            color: view(format, SAMPLES),
            depth: view(DEPTH, SAMPLES),
            mask: view(MASK, 1),
        }
    }
}

pub(super) struct ShadowMaps {
    pub side: u32,
    pub all: TextureView,
    pub each: [TextureView; CASCADES],
}

impl ShadowMaps {
    pub(super) fn new(device: &wgpu::Device, side: u32) -> Self {
        let texture = texture(device, UVec2::splat(side), DEPTH, (1, CASCADES as u32));
        let layer = |layer: usize| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        Self {
            side,
            all: texture.create_view(&Default::default()),
            each: std::array::from_fn(layer),
        }
    }
}

/// A pass that begins by clearing what it draws into. `resolved` takes the samples of `color` at its end.
pub(super) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    (color, resolved): (Option<&TextureView>, Option<&TextureView>),
    depth: Option<&TextureView>,
) -> wgpu::RenderPass<'a> {
    let store = if resolved.is_some() {
        wgpu::StoreOp::Discard
    } else {
        wgpu::StoreOp::Store
    };
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
        store,
    };
    let color = color.map(|view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: resolved,
            ops,
        })
    });
    let depth_ops = Some(wgpu::Operations {
        load: wgpu::LoadOp::Clear(0.0),
        store,
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
