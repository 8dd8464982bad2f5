//! The pipelines for 3D scenes. Each is made when it is first needed.

use crate::plumbing::{bind_group_layout, texture_binding};
use crate::shaders::{PREFIX, SPATIAL, Shader, Shaders};
use std::collections::HashMap;
use wgpu::{BindingType, TextureSampleType};

pub(crate) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(super) const MASK: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;
/// The one count above 1 that every device has.
pub(crate) const SAMPLES: u32 = 4;

/// What a material asks of a pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Features {
    pub blends: bool,
    /// With that, whether it takes nothing from what is behind.
    pub adds: bool,
    /// Whether it has a light map.
    pub baked: bool,
    pub sky: bool,
    pub cuts: bool,
    pub textured: bool,
    /// Whether it has a metal or an emissive map.
    pub mapped: bool,
    pub bumpy: bool,
    /// Whether it is smooth or metallic enough to mirror the sky.
    pub glossy: bool,
    pub greybox: bool,
    pub lit: bool,
    pub two_sided: bool,
    /// This one is asked by the geometry: it may follow a skeleton or morph targets.
    pub deforms: bool,
    /// And this by the object: the key of its shader's text.
    pub shader: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Surface,
    /// The same in its own colours.
    Unlit,
    Wire,
    Shadow,
    Mask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// With whether the objects are mirrored.
    Objects(Purpose, Features, bool),
    /// With whether it is a panorama.
    Sky(bool),
    Grid,
    Outline,
}

impl Key {
    /// Leaves out the features that make no difference to the purpose.
    pub(super) fn objects(purpose: Purpose, features: Features, mirrored: bool) -> Self {
        let bare = Features {
            two_sided: true,
            deforms: features.deforms,
            ..Features::default()
        };
        let cut = Features {
            cuts: features.cuts,
            textured: features.cuts,
            ..bare
        };
        match purpose {
            Purpose::Surface => Self::Objects(purpose, features, mirrored),
            Purpose::Unlit => Self::Objects(
                Purpose::Surface,
                Features {
                    lit: false,
                    baked: false,
                    ..features
                },
                mirrored,
            ),
            Purpose::Wire => Self::Objects(purpose, bare, false),
            Purpose::Shadow | Purpose::Mask => Self::Objects(purpose, cut, false),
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
        let (image, sampler) = (
            texture_binding(TextureSampleType::Float { filterable: true }),
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        );
        let shadows = BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let compare = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let module = |source: &str| {
            let source = wgpu::ShaderSource::Wgsl([include_str!("common.wgsl"), source].concat().into());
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
                include_str!("objects.wgsl"),
                "fn backlot_hook(own: vec4f, in: Varyings, uv: vec2f) -> vec4f { return own; }"
            )),
            shaded: HashMap::new(),
            backdrop: module(include_str!("backdrop.wgsl")),
            made: HashMap::new(),
        }
    }

    /// Takes in the shaders that a frame uses, and drops those whose text has been changed.
    pub(super) fn take_shaders<'a>(&mut self, used: impl Iterator<Item = &'a Shader>, shaders: &Shaders) {
        self.shaded.retain(|key, _| shaders.holds(*key));
        self.made.retain(
            |key, _| !matches!(key, Key::Objects(_, Features { shader: Some(key), .. }, _) if !shaders.holds(*key)),
        );
        used.for_each(|shader| {
            _ = self
                .shaded
                .entry(shader.source.key())
                .or_insert_with(|| shader.module(&self.device, SPATIAL))
        });
    }

    pub(super) fn get(&mut self, key: Key) -> &wgpu::RenderPipeline {
        if !self.made.contains_key(&key) {
            self.made.insert(key, self.make(key));
        }
        &self.made[&key]
    }

    fn make(&self, key: Key) -> wgpu::RenderPipeline {
        let (purpose, features, mirrored) = match key {
            Key::Objects(purpose, features, mirrored) => (Some(purpose), features, mirrored),
            _ => (
                None,
                Features {
                    blends: !matches!(key, Key::Sky(_)),
                    two_sided: true,
                    ..Features::default()
                },
                false,
            ),
        };
        let (module, groups, entry) = match (purpose, key) {
            (Some(purpose), _) => {
                let entry = ["fragment", "fragment", "wire", "caster", "mask"][purpose as usize];
                let groups = [&self.scene, &self.material, &self.view]
                    .into_iter()
                    .chain(features.deforms.then_some(&self.deforming));
                (&self.objects, groups.map(Some).collect(), entry)
            }
            (_, Key::Outline) => (&self.backdrop, vec![Some(&self.scene), Some(&self.mask)], "outline"),
            _ => (
                &self.backdrop,
                vec![Some(&self.scene)],
                if key == Key::Grid { "grid" } else { "sky" },
            ),
        };
        let Features {
            cuts,
            blends,
            adds,
            baked,
            sky,
            textured,
            mapped,
            bumpy,
            glossy,
            greybox,
            lit,
            two_sided,
            deforms,
            shader,
        } = features;
        let shaded = shader.and_then(|key| self.shaded.get(&key));
        let (module, prefix) = shaded.map_or((module, ""), |shaded| (shaded, PREFIX));
        let (vertex, entry) = (
            format!("{prefix}{}", if deforms { "deformed" } else { "vertex" }),
            &format!("{prefix}{entry}"),
        );
        let switches = match purpose {
            Some(_) => vec![
                ("CUTS", cuts),
                ("BLENDS", blends),
                ("ADDS", adds),
                ("BAKED", baked),
                ("SKY", sky),
                ("TEXTURED", textured),
                ("MAPPED", mapped),
                ("BUMPY", bumpy),
                ("GLOSSY", glossy),
                ("GREYBOX", greybox),
                ("LIT", lit),
            ],
            None => vec![("PANORAMA", key == Key::Sky(true))],
        };
        let constants = Vec::from_iter(switches.into_iter().map(|(name, on)| (name, f64::from(on))));
        let options = wgpu::PipelineCompilationOptions {
            constants: &constants,
            ..Default::default()
        };
        let buffers = [
            Some(wgpu::VertexBufferLayout {
                array_stride: super::resources::VERTEX_SIZE,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 5 => Unorm16x2],
            }),
            Some(wgpu::VertexBufferLayout {
                array_stride: 4,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![4 => Uint32],
            }),
        ];
        let (is_shadow, is_mask) = (purpose == Some(Purpose::Shadow), purpose == Some(Purpose::Mask));
        let targets = [Some(wgpu::ColorTargetState {
            format: if is_mask { MASK } else { self.format },
            blend: blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        })];
        let has_depth = !is_mask && key != Key::Outline;
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        });
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&vertex),
                compilation_options: options.clone(),
                buffers: if purpose.is_some() { &buffers } else { &[] },
            },
            fragment: (!is_shadow || cuts).then_some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options,
                targets: if is_shadow { &[] } else { &targets },
            }),
            primitive: wgpu::PrimitiveState {
                topology: if purpose == Some(Purpose::Wire) {
                    wgpu::PrimitiveTopology::LineList
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                front_face: if mirrored {
                    wgpu::FrontFace::Cw
                } else {
                    wgpu::FrontFace::Ccw
                },
                cull_mode: (!two_sided).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: has_depth.then(|| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(purpose.is_some() && !blends),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if has_depth && !is_shadow { SAMPLES } else { 1 },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}
