//! Makes the pipelines for quads, and for effects on a whole picture.

use super::batch::{Primitive, Quad, Vertex};
use crate::gpu::helpers::{SAMPLES, depth_test};

use backlot_document::components::BlendMode;

/// A quad that a vertex function bends is 8 squares each way, as `shaded.wgsl` has it.
pub(crate) const GRID_VERTICES: u32 = 8 * 8 * 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Flat,
    /// The same, with texels blended.
    Smooth,
    /// Within the pass of a 3D scene.
    Deep,
    /// One triangle over all of the target.
    Whole,
}

pub(crate) fn pipeline(
    device: &wgpu::Device,
    groups: [&wgpu::BindGroupLayout; 2],
    module: &wgpu::ShaderModule,
    entry_points: [&str; 2],
    format: wgpu::TextureFormat,
    stage: Stage,
) -> wgpu::RenderPipeline {
    let recipe = Recipe {
        stage,
        primitive: Primitive::Quads,
        blend: BlendMode::Normal,
        is_black: false,
        bends: false,
    };
    pipeline_of(device, groups, module, entry_points, format, recipe)
}

/// What sets a pipeline apart, besides its shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub stage: Stage,
    pub primitive: Primitive,
    pub blend: BlendMode,
    /// It covers what is behind it as ever, but gives no colour of its own.
    pub is_black: bool,
    /// Whether a vertex function moves it.
    pub bends: bool,
}

/// For colours that are premultiplied. Only what covers adds to the alpha.
fn blend_state(mode: BlendMode) -> wgpu::BlendState {
    use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, Zero};
    use wgpu::BlendOperation::{Add, ReverseSubtract};
    let component = |src_factor, dst_factor, operation| wgpu::BlendComponent {
        src_factor,
        dst_factor,
        operation,
    };
    let kept = component(Zero, One, Add);
    let (color, alpha) = match mode {
        BlendMode::Normal => return wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        BlendMode::Add => (component(One, One, Add), kept),
        BlendMode::Multiply => (component(Dst, OneMinusSrcAlpha, Add), kept),
        BlendMode::Screen => (component(One, OneMinusSrc, Add), kept),
        BlendMode::Subtract => (component(One, One, ReverseSubtract), kept),
    };
    wgpu::BlendState { color, alpha }
}

pub(crate) fn pipeline_of(
    device: &wgpu::Device,
    groups: [&wgpu::BindGroupLayout; 2],
    module: &wgpu::ShaderModule,
    entry_points: [&str; 2],
    format: wgpu::TextureFormat,
    recipe: Recipe,
) -> wgpu::RenderPipeline {
    let stage = recipe.stage;
    let (buffer, topology) = match recipe.primitive {
        Primitive::Quads if recipe.bends => (Quad::LAYOUT, wgpu::PrimitiveTopology::TriangleList),
        Primitive::Quads => (Quad::LAYOUT, wgpu::PrimitiveTopology::TriangleStrip),
        Primitive::Triangles => (Vertex::LAYOUT, wgpu::PrimitiveTopology::TriangleList),
    };
    let buffers = [Some(buffer)];
    let [vertex, fragment] = entry_points;
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &groups.map(Some),
        ..Default::default()
    });
    let mut blend = blend_state(recipe.blend);
    // What multiplies has no colour to give.
    if recipe.is_black && recipe.blend != BlendMode::Multiply {
        blend.color.src_factor = wgpu::BlendFactor::Zero;
    }
    let blend = (stage != Stage::Whole).then_some(blend);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: if stage == Stage::Whole { &[] } else { &buffers },
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend,
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        primitive: wgpu::PrimitiveState {
            topology,
            ..Default::default()
        },
        depth_stencil: (stage == Stage::Deep).then_some(depth_test(false)),
        multisample: wgpu::MultisampleState {
            count: if stage == Stage::Deep { SAMPLES } else { 1 },
            ..Default::default()
        },
        multiview_mask: None,
        cache: None,
    })
}
