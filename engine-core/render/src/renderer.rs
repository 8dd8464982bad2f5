//! The renderer: textured quads, over a 3D scene if the frame has one.

use crate::batch::{Batch, Quad, UNIT_CORNERS, tint_bytes, to_clip};
use crate::buffers::{Growing, Uniforms};
use crate::far::Far;
use crate::near::Near;
use crate::spatial::SpatialRenderer;
use crate::textures::{Textures, create_texture};
use crate::{text, tiles};
use backlot_document::{Bounds, CellRect};
use backlot_sim::{Frame, Item, SpriteItem, TilesItem};
use glam::{Affine2, IVec2, UVec2, Vec2};

/// With more cells than this in view, and each smaller than `NEAR_PIXELS`, a layer is drawn from its far pages.
const NEAR_CELLS: u64 = 20_000;
const NEAR_PIXELS: f32 = 6.0;
/// The most copies of a repeating sprite on each side of the view's centre, along each axis.
const MOST_REPEATS: i32 = 128;
/// Keeps each instance buffer well inside the smallest size limit that a device may have.
const QUADS_PER_BUFFER: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    pub triangles: u64,
    /// Those for shadows included.
    pub draw_calls: u64,
    pub shadow_triangles: u64,
    /// The objects of a 3D scene that were drawn, and those that were not.
    pub objects: u64,
    pub out_of_view: u64,
    pub too_small: u64,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, more: Self) {
        self.triangles += more.triangles;
        self.draw_calls += more.draw_calls;
        self.shadow_triangles += more.shadow_triangles;
        self.objects += more.objects;
        self.out_of_view += more.out_of_view;
        self.too_small += more.too_small;
    }
}

pub(crate) fn begin_over<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}

pub struct Renderer {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    pipeline: wgpu::RenderPipeline,
    buffers: Vec<Growing>,
    /// Those of the batch, after one that changes nothing.
    placements: Uniforms,
    textures: Textures,
    far: Far,
    near: Near,
    batch: Batch,
    /// Made for the first 3D scene.
    spatial: Option<SpatialRenderer>,
}

impl Renderer {
    /// The format of textures that are shown in the editor or captured.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// `format` is that of the targets, and not an sRGB one: the colours are already encoded.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let (textures, placements) = (Textures::new(device, queue), Uniforms::new(device));
        let module = device.create_shader_module(wgpu::include_wgsl!("quad.wgsl"));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&textures.layout), Some(&placements.layout)],
            ..Default::default()
        });
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("quads"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[Some(Quad::LAYOUT)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment"),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let (buffers, far, near, batch, spatial) = Default::default();
        Self {
            device: device.clone(),
            queue: queue.clone(),
            format,
            pipeline,
            buffers,
            placements,
            textures,
            far,
            near,
            batch,
            spatial,
        }
    }

    /// The longest side that a target can have.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A texture that this renderer can draw into, and that can be shown or copied from.
    pub fn create_target(&self, size: UVec2) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.largest_side()));
        create_texture(
            &self.device,
            size,
            self.format,
            Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
        )
    }

    /// Draws the frame over the whole of `target`.
    pub fn draw(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Stats {
        self.prepare(frame);
        self.submit(frame, target)
    }

    fn prepare(&mut self, frame: &Frame) {
        self.textures.next_frame();
        self.far.forget_unused(&mut self.textures);
        self.near.forget_unused(self.textures.frame);
        self.batch.clear();
        let clip = to_clip(frame.view.size) * frame.view.matrix();
        for item in &frame.items {
            match item {
                Item::Sprite(sprite) => self.add_sprite(sprite, frame.view.bounds(), clip),
                Item::Tiles(layer) => self.add_tiles(layer, frame, clip),
                Item::BeginSorting => self.batch.begin_sorting(),
                Item::EndSorting => self.batch.end_sorting(),
            }
        }
        let (size, bars) = (frame.view.size.as_vec2(), frame.bars.as_vec2());
        for bar in [size.with_x(bars.x), size.with_y(bars.y)].into_iter().filter(|bar| bar.min_element() > 0.0) {
            for corner in [Vec2::ZERO, size - bar] {
                let corners = UNIT_CORNERS.map(|unit| corner + unit * bar);
                self.batch.push(self.textures.white(), corners, &to_clip(frame.view.size), [0, 0, 0, u8::MAX]);
            }
        }
        for text in &frame.texts {
            text::draw(text, (frame.view.size, frame.bars), &mut self.textures, &mut self.batch);
        }
        self.upload();
    }

    fn add_sprite(&mut self, sprite: &SpriteItem, seen: Bounds, clip: Affine2) {
        let (source, matrix, tint) =
            (self.textures.picture(sprite.picture), clip * sprite.matrix, tint_bytes(sprite.tint));
        if let Some((image, _)) = sprite.picture.filter(|_| !sprite.facets.is_empty()) {
            for facet in &sprite.facets {
                let sources = facet.pixels.map(|at| self.textures.corner(image, at));
                self.batch.push_triangle(sources, facet.corners.map(|at| clip.transform_point2(at)), tint);
            }
            return;
        }
        if !sprite.repeat.any() {
            return self.batch.push(source, UNIT_CORNERS, &matrix, tint);
        }
        let seen = seen.grown(1.0).transformed(sprite.matrix.inverse());
        let copy = |at: Vec2| IVec2::select(sprite.repeat, at.floor().as_ivec2(), IVec2::ZERO);
        let (middle, most) = (copy(seen.centre()), IVec2::splat(MOST_REPEATS));
        let (min, max) =
            (copy(seen.min).max(middle.saturating_sub(most)), copy(seen.max).min(middle.saturating_add(most)));
        for at in (CellRect { min, max }).cells() {
            self.batch.push(source, UNIT_CORNERS.map(|unit| unit + at.as_vec2()), &matrix, tint);
        }
    }

    fn add_tiles(&mut self, item: &TilesItem, frame: &Frame, clip: Affine2) {
        let Some((cells, corners)) = tiles::visible(item, frame.view.bounds(), frame.assets) else { return };
        let scale = frame.view.zoom * item.matrix.matrix2.determinant().abs().sqrt();
        let cell_pixels = scale * item.layer.lattice().matrix().matrix2.determinant().abs().sqrt();
        let far = cells.area() > NEAR_CELLS && cell_pixels < NEAR_PIXELS && scale < 1.0;
        let kept = !far && !self.batch.is_sorting() && Near::suits(item, cells, frame);
        if far {
            self.far.draw(item, (cells, cell_pixels), clip, frame.assets, &mut self.textures, &mut self.batch);
        } else if kept {
            self.near.draw((item, cells), (frame, clip), &self.device, &mut self.textures, &mut self.batch);
        }
        if (far || kept) && item.tiles.stacked(cells).next().is_none() {
            return;
        }
        let mut pen = tiles::Pen::new(item, frame, clip, &mut self.textures, &mut self.batch);
        if !far && !kept {
            pen.grid(cells, corners);
        }
        pen.stacked(cells, far);
    }

    fn upload(&mut self) {
        for (index, quads) in self.batch.quads.chunks(QUADS_PER_BUFFER).enumerate() {
            if index == self.buffers.len() {
                self.buffers.push(Growing::new(&self.device, wgpu::BufferUsages::VERTEX, 1 << 12));
            }
            self.buffers[index].write(&self.device, &self.queue, bytemuck::cast_slice(quads));
        }
        let placements = [&Affine2::IDENTITY].into_iter().chain(&self.batch.placements);
        self.placements.write(&self.device, &self.queue, placements.map(Affine2::to_cols_array));
    }

    fn submit(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Stats {
        let [r, g, b, a] = frame.background.to_unit().as_dvec4().to_array();
        let mut load = wgpu::LoadOp::Clear(wgpu::Color { r: r * a, g: g * a, b: b * a, a });
        let (mut encoder, mut stats) = (self.device.create_command_encoder(&Default::default()), Stats::default());
        if let Some(scene) = &frame.spatial {
            let spatial =
                self.spatial.get_or_insert_with(|| SpatialRenderer::new(&self.device, &self.queue, self.format));
            (stats, load) = (spatial.draw(scene, frame.assets, target, &mut encoder), wgpu::LoadOp::Load);
        }
        if frame.spatial.is_none() || !self.batch.runs.is_empty() {
            stats += self.draw_quads(&mut begin_over(&mut encoder, target, load));
        }
        self.queue.submit([encoder.finish()]);
        stats
    }

    fn draw_quads(&self, pass: &mut wgpu::RenderPass) -> Stats {
        pass.set_pipeline(&self.pipeline);
        let (mut stats, mut kept) = (Stats::default(), self.batch.kept.iter().peekable());
        let mut draw = |key, buffer: &wgpu::Buffer, first: usize, count: usize, placement| {
            let Some(texture) = self.textures.get(key) else { return };
            pass.set_bind_group(0, &texture.binding, &[]);
            self.placements.choose(pass, 1, placement);
            // WebGL2 cannot start a draw at a later instance, so the buffer is bound from there instead.
            pass.set_vertex_buffer(0, buffer.slice((first * size_of::<Quad>()) as u64..));
            pass.draw(0..4, 0..count as u32);
            stats.triangles += 2 * count as u64;
            stats.draw_calls += 1;
        };
        for index in 0..=self.batch.runs.len() {
            while let Some((_, quads, placement)) = kept.next_if(|(runs, ..)| *runs <= index) {
                for (key, run) in &quads.runs {
                    draw(*key, &quads.buffer, run.start as usize, run.len(), placement + 1);
                }
            }
            let Some((key, run)) = self.batch.runs.get(index) else { break };
            let (mut next, end) = (run.start as usize, run.end as usize);
            while next < end {
                let first = next % QUADS_PER_BUFFER;
                let count = (end - next).min(QUADS_PER_BUFFER - first);
                draw(*key, &self.buffers[next / QUADS_PER_BUFFER].buffer, first, count, 0);
                next += count;
            }
        }
        stats
    }
}
