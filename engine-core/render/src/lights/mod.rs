//! The light pass of a 2D scene. It adds the lamps up in a light map, and multiplies the picture by that.
//!
//! What is unlit keeps its place in the drawing order by being black in that picture. It is drawn again into a picture of
//! its own, in which all else is black, and that is added afterwards.

use crate::gpu::buffers::GrowingBuffer;
use crate::gpu::helpers::{
    begin_pass, bind_group, bind_group_layout, create_texture, size_of_texture, texture_binding, write_texels,
};
use crate::quads::batch::to_clip;
use crate::stats::Stats;
use backlot_document::components::LightShape;
use backlot_world::{Frame, Lamp, Lighting};
use glam::{UVec2, uvec2};
use std::f32::consts::TAU;
use wgpu::{BlendFactor, CommandEncoder, LoadOp, TextureFormat, TextureUsages, TextureView};

/// It has the most levels of those that every device blends into.
const MAP_FORMAT: TextureFormat = TextureFormat::Rgb10a2Unorm;
/// As in `lights.wgsl`.
const UNIT: f64 = 511.0 / 1023.0;
const RAYS_IN_A_ROW: usize = 1024;
/// The angle that the softest shadow's edge is blurred by to each side, in radians.
const SOFTEST: f32 = 0.15;
/// Pictures of so many sizes are kept, since insets and panes have sizes of their own.
const KEPT_SHEETS: usize = 6;

/// A lamp as `lights.wgsl` takes it.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Instance {
    place: [f32; 4],
    color: [f32; 4],
    cone: [f32; 4],
    rays: [f32; 3],
}

impl Instance {
    const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x3],
    };

    fn new(lamp: &Lamp, frame: &Frame, first_ray: usize) -> Self {
        let clip = to_clip(frame.view.size) * frame.view.matrix();
        let middle = clip.transform_point2(lamp.position);
        let half = clip.transform_vector2(glam::Vec2::splat(lamp.range));
        let softness = lamp.light.softness.clamp(0.0, 1.0);
        let edge = lamp.light.angle.clamp(1.0, 359.0).to_radians() / 2.0;
        let [fades, faded] = match lamp.light.kind {
            LightShape::Point => [TAU, 2.0 * TAU],
            LightShape::Cone => [edge * (1.0 - softness) - 0.005, edge],
        };
        let rays = lamp.rays.len() as f32;
        let falloff = lamp.light.falloff.clamp(0.0, 8.0);
        Self {
            place: [middle.x, middle.y, half.x, half.y],
            color: lamp.brightness(frame.seconds).extend(falloff).into(),
            cone: [lamp.direction.x, lamp.direction.y, fades, faded],
            rays: [first_ray as f32, rays, softness * SOFTEST / TAU * rays],
        }
    }
}

/// A texture that the shader reads.
#[derive(Clone)]
struct Sheet {
    view: TextureView,
    binding: wgpu::BindGroup,
}

/// Draws into a pass that is given to it.
pub(crate) type Draw<'a> = &'a dyn Fn(&mut wgpu::RenderPass) -> Stats;

pub(crate) struct LightPass {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    shine: wgpu::RenderPipeline,
    multiply: wgpu::RenderPipeline,
    add: wgpu::RenderPipeline,
    lamps: GrowingBuffer,
    /// The last that was used comes last.
    sheets: Vec<Sheet>,
}

impl LightPass {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: TextureFormat) -> Self {
        let texture = texture_binding(wgpu::TextureSampleType::Float { filterable: false });
        let layout = bind_group_layout(device, &[texture]);
        let module = device.create_shader_module(wgpu::include_wgsl!("lights.wgsl"));
        let make = |entry_points, buffers: &[_], format, factors| {
            pipeline(device, &layout, &module, entry_points, buffers, target(format, factors))
        };
        let adding = [BlendFactor::One; 2];
        Self {
            shine: make(["lamp", "shine"], &[Some(Instance::LAYOUT)], MAP_FORMAT, adding),
            multiply: make(
                ["whole", "half_light"],
                &[],
                format,
                [BlendFactor::Dst, BlendFactor::Src],
            ),
            add: make(["whole", "unlit"], &[], format, adding),
            lamps: GrowingBuffer::new(device, wgpu::BufferUsages::VERTEX, 1 << 10),
            sheets: Vec::new(),
            device: device.clone(),
            queue: queue.clone(),
            layout,
        }
    }

    fn sheet(&mut self, size: UVec2, format: TextureFormat, usage: TextureUsages) -> Sheet {
        let fits =
            |sheet: &Sheet| size_of_texture(sheet.view.texture()) == size && sheet.view.texture().format() == format;
        let sheet = match self.sheets.iter().position(fits) {
            Some(index) => self.sheets.remove(index),
            None => {
                let texture = create_texture(&self.device, size, format, usage | TextureUsages::TEXTURE_BINDING);
                let view = texture.create_view(&Default::default());
                let binding = bind_group(
                    &self.device,
                    &self.layout,
                    vec![wgpu::BindingResource::TextureView(&view)],
                );
                Sheet { view, binding }
            }
        };
        if self.sheets.len() == KEPT_SHEETS {
            self.sheets.remove(0);
        }
        self.sheets.push(sheet.clone());
        sheet
    }

    /// Sends the lamps to the GPU, and returns their rays.
    fn upload(&mut self, frame: &Frame, lighting: &Lighting) -> Sheet {
        let mut rays: Vec<[f32; 2]> = Vec::new();
        let mut instances = Vec::with_capacity(lighting.lamps.len());
        for lamp in &lighting.lamps {
            instances.push(Instance::new(lamp, frame, rays.len()));
            rays.extend(lamp.rays.iter().map(|reach| [reach.lit, reach.dark]));
        }
        self.lamps
            .write(&self.device, &self.queue, bytemuck::cast_slice(&instances));

        let rows = rays.len().div_ceil(RAYS_IN_A_ROW).max(1);
        rays.resize(rows * RAYS_IN_A_ROW, [0.0; 2]);
        let filled = uvec2(RAYS_IN_A_ROW as u32, rows as u32);
        let room = filled.with_y(filled.y.next_power_of_two().max(32));
        let sheet = self.sheet(room, TextureFormat::Rg32Float, TextureUsages::COPY_DST);
        let texture = sheet.view.texture().as_image_copy();
        write_texels(&self.queue, texture, filled, 8, bytemuck::cast_slice(&rays));
        sheet
    }

    fn draw_map(&mut self, frame: &Frame, lighting: &Lighting, size: UVec2, encoder: &mut CommandEncoder) -> Sheet {
        let map = self.sheet(size, MAP_FORMAT, TextureUsages::RENDER_ATTACHMENT);
        let [r, g, b] = (lighting.ambient.as_dvec3() * UNIT).to_array();
        let mut pass = begin_pass(encoder, &map.view, LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }));
        if !lighting.lamps.is_empty() {
            let rays = self.upload(frame, lighting);
            pass.set_pipeline(&self.shine);
            pass.set_bind_group(0, &rays.binding, &[]);
            pass.set_vertex_buffer(0, self.lamps.buffer.slice(..));
            pass.draw(0..4, 0..lighting.lamps.len() as u32);
        }
        map
    }

    /// Lights the picture in `target`, and then adds what `unlit` draws.
    pub(crate) fn apply(
        &mut self,
        frame: &Frame,
        lighting: &Lighting,
        unlit: Option<Draw>,
        target: &TextureView,
        encoder: &mut CommandEncoder,
    ) -> Stats {
        let size = size_of_texture(target.texture());
        let mut stats = Stats {
            triangles: 2 * lighting.lamps.len() as u64,
            draw_calls: u64::from(!lighting.lamps.is_empty()),
            ..Stats::default()
        };
        let map = self.draw_map(frame, lighting, size, encoder);
        let unlit = unlit.map(|draw| {
            let sheet = self.sheet(size, target.texture().format(), TextureUsages::RENDER_ATTACHMENT);
            stats += draw(&mut begin_pass(
                encoder,
                &sheet.view,
                LoadOp::Clear(wgpu::Color::TRANSPARENT),
            ));
            sheet
        });

        let mut pass = begin_pass(encoder, target, LoadOp::Load);
        for (pipeline, sheet) in [(&self.multiply, Some(map)), (&self.add, unlit)] {
            let Some(sheet) = sheet else { continue };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &sheet.binding, &[]);
            pass.draw(0..3, 0..1);
            stats.triangles += 1;
            stats.draw_calls += 1;
        }
        stats
    }
}

/// It blends colours by the factors of the source and of the destination, and leaves alpha as it is.
fn target(format: TextureFormat, [src_factor, dst_factor]: [BlendFactor; 2]) -> wgpu::ColorTargetState {
    let color = wgpu::BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    };
    let alpha = wgpu::BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        ..color
    };
    wgpu::ColorTargetState {
        format,
        blend: Some(wgpu::BlendState { color, alpha }),
        write_mask: wgpu::ColorWrites::ALL,
    }
}

fn pipeline(
    device: &wgpu::Device,
    group: &wgpu::BindGroupLayout,
    module: &wgpu::ShaderModule,
    [vertex, fragment]: [&str; 2],
    buffers: &[Option<wgpu::VertexBufferLayout<'static>>],
    target: wgpu::ColorTargetState,
) -> wgpu::RenderPipeline {
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(group)],
        ..Default::default()
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
