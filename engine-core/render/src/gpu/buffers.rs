//! GPU buffers that are written anew each frame, and grow to fit.

use crate::gpu::helpers::{bind_group, bind_group_layout};
use std::num::NonZeroU64;

pub(crate) struct GrowingBuffer {
    pub buffer: wgpu::Buffer,
}

impl GrowingBuffer {
    pub(crate) fn new(device: &wgpu::Device, usage: wgpu::BufferUsages, size: u64) -> Self {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        Self {
            buffer: device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            }),
        }
    }

    /// Returns whether the buffer had to be replaced by a larger one.
    pub(crate) fn write(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, bytes: &[u8]) -> bool {
        let grows = self.buffer.size() < bytes.len() as u64;
        if grows {
            *self = Self::new(device, self.buffer.usage(), bytes.len().next_power_of_two() as u64);
        }
        queue.write_buffer(&self.buffer, 0, bytes);
        grows
    }
}

/// A list of small uniforms, of which each draw picks one by its offset.
pub(crate) struct Uniforms {
    pub layout: wgpu::BindGroupLayout,
    binding: wgpu::BindGroup,
    buffer: GrowingBuffer,
}

impl Uniforms {
    /// The room for each; no device needs them further apart.
    const STRIDE: usize = 256;

    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let layout = bind_group_layout(device, &[ty]);
        let buffer = GrowingBuffer::new(device, wgpu::BufferUsages::UNIFORM, 16 * Self::STRIDE as u64);
        Self {
            binding: Self::bind(device, &layout, &buffer),
            layout,
            buffer,
        }
    }

    fn bind(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, buffer: &GrowingBuffer) -> wgpu::BindGroup {
        let part = wgpu::BufferBinding {
            buffer: &buffer.buffer,
            offset: 0,
            size: NonZeroU64::new(Self::STRIDE as u64),
        };
        bind_group(device, layout, vec![wgpu::BindingResource::Buffer(part)])
    }

    pub(crate) fn write<T: bytemuck::Pod>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        values: impl IntoIterator<Item = T>,
    ) {
        let mut bytes = Vec::new();
        for value in values {
            bytes.extend_from_slice(bytemuck::bytes_of(&value));
            bytes.resize(bytes.len().next_multiple_of(Self::STRIDE), 0);
        }
        if self.buffer.write(device, queue, &bytes) {
            self.binding = Self::bind(device, &self.layout, &self.buffer);
        }
    }

    pub(crate) fn choose(&self, pass: &mut wgpu::RenderPass, group: u32, index: usize) {
        pass.set_bind_group(group, &self.binding, &[(index * Self::STRIDE) as u32]);
    }
}
