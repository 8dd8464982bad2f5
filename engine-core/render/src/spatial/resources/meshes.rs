//! A geometry's vertices and indices on the GPU.

use super::deforming::DataTexture;
use crate::gpu::helpers::buffer_of;
use backlot_document::Geometry;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use wgpu::BufferUsages;

pub(crate) const VERTEX_SIZE: u64 = 40;

pub(crate) struct GpuMesh {
    pub vertices: wgpu::Buffer,
    pub triangles: wgpu::Buffer,
    /// For each surface and level of detail, its indices.
    pub ranges: Vec<Vec<Range<u32>>>,
    /// Two indices for each one of `triangles`.
    lines: OnceLock<wgpu::Buffer>,
    pub deformation: Option<DataTexture>,
    /// Keeps the address that it is known by from being used again.
    geometry: Arc<Geometry>,
}

fn indices(geometry: &Geometry) -> impl Iterator<Item = u32> {
    geometry
        .surfaces()
        .iter()
        .flat_map(|surface| surface.levels.iter().flatten())
        .copied()
}

impl GpuMesh {
    /// Whether the device can hold buffers as large as a geometry needs.
    pub(super) fn fits(device: &wgpu::Device, geometry: &Geometry) -> bool {
        let vertex_bytes = geometry.vertices().len() as u64 * VERTEX_SIZE;
        let line_bytes = indices(geometry).count() as u64 * 8;
        vertex_bytes.max(line_bytes) <= device.limits().max_buffer_size
    }

    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue, geometry: &Arc<Geometry>) -> Self {
        let mut words = Vec::with_capacity(geometry.vertices().len() * VERTEX_SIZE as usize / 4);
        for vertex in geometry.vertices() {
            let [across, down] = vertex.light_uv.map(u32::from);
            words.extend(vertex.position.to_array().map(f32::to_bits));
            words.extend(vertex.normal.to_array().map(f32::to_bits));
            words.extend(vertex.uv.to_array().map(f32::to_bits));
            words.extend([u32::from_le_bytes(vertex.color), across | down << 16]);
        }
        let mut triangles = Vec::new();
        let mut ranges = Vec::new();
        for surface in geometry.surfaces() {
            ranges.push(
                surface
                    .levels
                    .iter()
                    .map(|level| append(&mut triangles, level))
                    .collect(),
            );
        }
        Self {
            vertices: buffer_of(device, BufferUsages::VERTEX, &words),
            triangles: buffer_of(device, BufferUsages::INDEX, &triangles),
            ranges,
            lines: OnceLock::new(),
            deformation: geometry
                .deformation()
                .and_then(|moving| DataTexture::of(device, queue, moving)),
            geometry: geometry.clone(),
        }
    }

    /// What only this holds, such as each step of a dragged cut, can never be drawn again.
    pub(super) fn is_orphaned(&self) -> bool {
        Arc::strong_count(&self.geometry) == 1
    }

    pub(crate) fn lines(&self, device: &wgpu::Device) -> &wgpu::Buffer {
        self.lines.get_or_init(|| {
            let triangles: Vec<u32> = indices(&self.geometry).collect();
            buffer_of(device, BufferUsages::INDEX, &edges(&triangles))
        })
    }
}

/// Returns where the new indices lie.
pub(crate) fn append(indices: &mut Vec<u32>, more: &[u32]) -> Range<u32> {
    let start = indices.len() as u32;
    indices.extend_from_slice(more);
    start..indices.len() as u32
}

/// The ends of the edges of some triangles.
pub(crate) fn edges(triangles: &[u32]) -> Vec<u32> {
    triangles
        .as_chunks()
        .0
        .iter()
        .flat_map(|[a, b, c]| [*a, *b, *b, *c, *c, *a])
        .collect()
}
