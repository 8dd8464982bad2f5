//! The textures that a 3D picture is drawn through.

use super::pipelines::MASK;
use crate::gpu::helpers::{DEPTH, SAMPLES};
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureView};

/// A texture to draw into. With one sample, shaders can read it too.
pub(super) fn attachment(
    device: &wgpu::Device,
    size: UVec2,
    format: TextureFormat,
    sample_count: u32,
    layers: u32,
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
    color: TextureView,
    depth: TextureView,
    /// Where the selection is.
    pub mask: TextureView,
}

impl Targets {
    pub(super) fn new(device: &wgpu::Device, size: UVec2, format: TextureFormat) -> Self {
        let view = |format, samples| attachment(device, size, format, samples, 1).create_view(&Default::default());
        Self {
            size,
            color: view(format, SAMPLES),
            depth: view(DEPTH, SAMPLES),
            mask: view(MASK, 1),
        }
    }
    /// A pass whose samples end up in `target`.
    pub(super) fn begin_multisampled<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &TextureView,
    ) -> wgpu::RenderPass<'a> {
        let color = wgpu::RenderPassColorAttachment {
            view: &self.color,
            depth_slice: None,
            resolve_target: Some(target),
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                store: wgpu::StoreOp::Discard,
            },
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(cleared_depth(&self.depth, wgpu::StoreOp::Discard)),
            ..Default::default()
        })
    }
}

pub(super) fn cleared_depth(view: &TextureView, store: wgpu::StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations {
            load: wgpu::LoadOp::Clear(0.0),
            store,
        }),
        stencil_ops: None,
    }
}
