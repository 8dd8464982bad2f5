//! The pipelines for 3D scenes. Each is made when it is first needed.

use super::resources::materials::Features;
use super::resources::meshes::VERTEX_SIZE;
use crate::gpu::helpers::{SAMPLES, bind_group_layout, depth_test, texture_binding};
use crate::shaders::{PREFIX, SPATIAL, Shader, ShaderCache};
use backlot_world::Shading;
use std::collections::HashMap;
use wgpu::{BindingType, TextureSampleType};

pub(super) const MASK: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;

/// A mesh's vertices, and for each instance its row in the table of objects.
const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: VERTEX_SIZE,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 5 => Unorm16x2],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: 4,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Uint32],
    }),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Surface,
    /// The same in its own colours.
    Unlit,
    Wire,
    Shadow,
    Mask,
}

impl Purpose {
    /// That of the forward pass.
    pub(super) fn of(shading: Shading) -> Self {
        match shading {
            Shading::Lit => Self::Surface,
            Shading::Unlit => Self::Unlit,
            Shading::Wireframe => Self::Wire,
        }
    }

    /// Whether it shows materials.
    pub(super) fn is_surface(self) -> bool {
        matches!(self, Self::Surface | Self::Unlit)
    }

    fn entry_point(self) -> &'static str {
        match self {
            Self::Surface | Self::Unlit => "fragment",
            Self::Wire => "wire",
            Self::Shadow => "caster",
            Self::Mask => "mask",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Objects {
        purpose: Purpose,
        features: Features,
        mirrored: bool,
    },
    Sky {
        is_panorama: bool,
    },
    Grid,
    Outline,
}

impl Key {
    /// Leaves out the features that make no difference to the purpose.
    pub(super) fn objects(purpose: Purpose, features: Features, mirrored: bool) -> Self {
        let bare = Features {
            two_sided: true,
            deforms: features.deforms,
            shader: features.shader,
            ..Features::default()
        };
        let cut = Features {
            cuts: features.cuts,
            textured: features.cuts,
            ..bare
        };
        let unlit = Features {
            lit: false,
            baked: false,
            ..features
        };
        let key = |purpose, features, mirrored| Self::Objects {
            purpose,
            features,
            mirrored,
        };
        match purpose {
            Purpose::Surface => key(purpose, features, mirrored),
            Purpose::Unlit => key(Purpose::Surface, unlit, mirrored),
            Purpose::Wire => key(purpose, bare, false),
            Purpose::Shadow | Purpose::Mask => key(purpose, cut, false),
        }
    }
}

pub(super) struct Pipelines {
    pub scene: wgpu::BindGroupLayout,
    pub material: wgpu::BindGroupLayout,
    pub mask: wgpu::BindGroupLayout,
    /// A geometry's deformation, and the palette.
    pub deforming: wgpu::BindGroupLayout,
    view: wgpu::BindGroupLayout,
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    objects: wgpu::ShaderModule,
    backdrop: wgpu::ShaderModule,
    shaded: HashMap<u64, wgpu::ShaderModule>,
    made: HashMap<Key, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, format: wgpu::TextureFormat, view: &wgpu::BindGroupLayout) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let image = texture_binding(TextureSampleType::Float { filterable: true });
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let shadows = BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let compare = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let module = |source: &str| {
            let source = wgpu::ShaderSource::Wgsl([include_str!("wgsl/common.wgsl"), source].concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        Self {
            scene: bind_group_layout(
                device,
                &[
                    uniform,
                    texture_binding(TextureSampleType::Uint),
                    shadows,
                    compare,
                    image,
                    sampler,
                ],
            ),
            material: bind_group_layout(device, &[uniform, sampler, image, image, image, image, image]),
            mask: bind_group_layout(device, &[image]),
            deforming: bind_group_layout(device, &[texture_binding(TextureSampleType::Uint); 2]),
            view: view.clone(),
            device: device.clone(),
            format,
            objects: module(concat!(
                include_str!("wgsl/objects.wgsl"),
                "fn backlot_hook(color: vec4f, in: Varyings, uv: vec2f) -> vec4f { return color; }",
                "fn backlot_vertex_hook(position: vec3f, normal: vec3f, in: Vertex) -> vec3f { return position; }"
            )),
            shaded: HashMap::new(),
            backdrop: module(include_str!("wgsl/backdrop.wgsl")),
            made: HashMap::new(),
        }
    }

    pub(super) fn add_shader(&mut self, shader: &Shader) {
        self.shaded
            .entry(shader.source.key())
            .or_insert_with(|| shader.module(&self.device, SPATIAL));
    }

    pub(super) fn drop_changed_shaders(&mut self, shaders: &ShaderCache) {
        self.shaded.retain(|shader, _| shaders.holds(*shader));
        self.made.retain(|key, _| match key {
            Key::Objects { features, .. } => features.shader.is_none_or(|shader| shaders.holds(shader)),
            _ => true,
        });
    }

    pub(super) fn get(&mut self, key: Key) -> &wgpu::RenderPipeline {
        if !self.made.contains_key(&key) {
            self.made.insert(key, self.make(key));
        }
        &self.made[&key]
    }

    fn make(&self, key: Key) -> wgpu::RenderPipeline {
        match key {
            Key::Objects {
                purpose,
                features,
                mirrored,
            } => self.for_objects(purpose, features, mirrored),
            Key::Sky { .. } => self.for_backdrop(key, "sky"),
            Key::Grid => self.for_backdrop(key, "grid"),
            Key::Outline => self.for_backdrop(key, "outline"),
        }
    }

    fn layout(&self, groups: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: groups,
            ..Default::default()
        })
    }

    fn for_objects(&self, purpose: Purpose, features: Features, mirrored: bool) -> wgpu::RenderPipeline {
        let mut groups = vec![Some(&self.scene), Some(&self.material), Some(&self.view)];
        if features.deforms {
            groups.push(Some(&self.deforming));
        }
        let (module, prefix) = match features.shader.and_then(|shader| self.shaded.get(&shader)) {
            Some(module) => (module, PREFIX),
            None => (&self.objects, ""),
        };
        let vertex = format!("{prefix}{}", if features.deforms { "deformed" } else { "vertex" });
        let fragment = format!("{prefix}{}", purpose.entry_point());
        let constants = features.constants();
        let options = wgpu::PipelineCompilationOptions {
            constants: &constants,
            ..Default::default()
        };
        let is_shadow = purpose == Purpose::Shadow;
        let is_mask = purpose == Purpose::Mask;
        let targets = [color_target(if is_mask { MASK } else { self.format }, features.blends)];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&fragment),
            layout: Some(&self.layout(&groups)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&vertex),
                compilation_options: options.clone(),
                buffers: &VERTEX_BUFFERS,
            },
            // A shadow is only depths, unless it has holes.
            fragment: (!is_shadow || features.cuts).then_some(wgpu::FragmentState {
                module,
                entry_point: Some(&fragment),
                compilation_options: options,
                targets: if is_shadow { &[] } else { &targets },
            }),
            primitive: wgpu::PrimitiveState {
                topology: if purpose == Purpose::Wire {
                    wgpu::PrimitiveTopology::LineList
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                front_face: if mirrored {
                    wgpu::FrontFace::Cw
                } else {
                    wgpu::FrontFace::Ccw
                },
                cull_mode: (!features.two_sided).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: (!is_mask).then_some(depth_test(!features.blends)),
            multisample: multisample(!is_shadow && !is_mask),
            multiview_mask: None,
            cache: None,
        })
    }

    /// For one triangle over all of the target.
    fn for_backdrop(&self, key: Key, entry_point: &str) -> wgpu::RenderPipeline {
        let is_in_scene = key != Key::Outline;
        let mut groups = vec![Some(&self.scene)];
        if !is_in_scene {
            groups.push(Some(&self.mask));
        }
        let constants = [("PANORAMA", f64::from(key == Key::Sky { is_panorama: true }))];
        let options = wgpu::PipelineCompilationOptions {
            constants: &constants,
            ..Default::default()
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&self.layout(&groups)),
            vertex: wgpu::VertexState {
                module: &self.backdrop,
                entry_point: Some("vertex"),
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.backdrop,
                entry_point: Some(entry_point),
                compilation_options: options,
                targets: &[color_target(self.format, !matches!(key, Key::Sky { .. }))],
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: is_in_scene.then_some(depth_test(false)),
            multisample: multisample(is_in_scene),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn color_target(format: wgpu::TextureFormat, blends: bool) -> Option<wgpu::ColorTargetState> {
    Some(wgpu::ColorTargetState {
        format,
        blend: blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::ALL,
    })
}

fn multisample(is_on: bool) -> wgpu::MultisampleState {
    wgpu::MultisampleState {
        count: if is_on { SAMPLES } else { 1 },
        ..Default::default()
    }
}
