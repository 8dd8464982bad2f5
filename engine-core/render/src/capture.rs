//! Draws into memory, for PNG files and thumbnails. The renderer must have been made with `Renderer::FORMAT`.

use crate::gpu::adapter::GpuError;
use crate::gpu::helpers::extent;
use crate::renderer::Renderer;
use crate::stats::Stats;
use backlot_world::{Frame, View};
use glam::{UVec2, uvec2};
use image::{RgbaImage, imageops};

/// 8 GiB.
const MOST_PIXELS: u64 = 1 << 31;
/// The longest side of one piece of a stitched picture.
const PIECE: u32 = 4096;

impl Renderer {
    /// The frame as an image with straight alpha. A 2D one larger than a texture is stitched from pieces, without its
    /// screen UI.
    pub fn capture(&mut self, frame: &Frame) -> Result<(RgbaImage, Stats), GpuError> {
        let size = frame.view.size;
        if size.as_u64vec2().element_product() > MOST_PIXELS {
            return Err(GpuError::TooLarge(size.x, size.y));
        }
        if size.max_element() <= self.largest_side().min(2 * PIECE - 1) {
            return self.capture_piece(frame);
        }
        if frame.spatial.is_some() {
            return Err(GpuError::TooLargeFor3d(self.largest_side().min(2 * PIECE - 1)));
        }
        let side = self.largest_side().min(PIECE);
        let mut picture = RgbaImage::new(size.x, size.y);
        let mut stats = Stats::default();
        let mut part = frame.clone();
        part.screen.clear();
        part.cut = UVec2::ZERO;
        let starts = |length: u32| (0..length).step_by(side as usize);
        for corner in starts(size.y).flat_map(|y| starts(size.x).map(move |x| uvec2(x, y))) {
            let size = (size - corner).min(UVec2::splat(side));
            let centre = frame
                .view
                .matrix()
                .inverse()
                .transform_point2(corner.as_vec2() + size.as_vec2() / 2.0);
            part.view = View {
                centre,
                size,
                ..frame.view
            };
            let (piece, drawn) = self.capture_piece(&part)?;
            imageops::replace(&mut picture, &piece, corner.x.into(), corner.y.into());
            stats += drawn;
        }
        Ok((picture, stats))
    }

    fn capture_piece(&mut self, frame: &Frame) -> Result<(RgbaImage, Stats), GpuError> {
        let target = self.create_target(frame.shown_size());
        let size = uvec2(target.width(), target.height());
        let stats = self.draw(frame, &target.create_view(&Default::default()));

        let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("capture"),
            size: u64::from(stride) * u64::from(size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(stride),
            rows_per_image: None,
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            extent(size),
        );
        self.queue.submit([encoder.finish()]);
        // A failure to map shows below, when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| GpuError::Readback(error.to_string()))?;
        let bytes = buffer
            .get_mapped_range(..)
            .map_err(|error| GpuError::Readback(error.to_string()))?;

        let mut picture = RgbaImage::new(size.x, size.y);
        for (row, source) in picture
            .chunks_exact_mut(size.x as usize * 4)
            .zip(bytes.chunks_exact(stride as usize))
        {
            row.copy_from_slice(&source[..row.len()]);
        }
        for pixel in picture.pixels_mut().filter(|pixel| !matches!(pixel.0[3], 0 | 255)) {
            let alpha = u16::from(pixel.0[3]);
            for channel in &mut pixel.0[..3] {
                *channel = ((u16::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
        Ok((picture, stats))
    }
}
