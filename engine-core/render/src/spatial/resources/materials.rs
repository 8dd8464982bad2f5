//! A material's numbers and maps on the GPU, and what it asks of a pipeline.

use crate::gpu::helpers::{bind_group, buffer_of};
use backlot_document::{Alpha, MapKind, MapPlacement, Material, Wrap};
use glam::Vec4;
use std::sync::Arc;
use wgpu::{BindingResource, BufferUsages};

/// What a material asks of a pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Features {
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
    /// Whether a map lies otherwise than the texture.
    pub apart: bool,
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

impl Features {
    fn of(material: &Material, is_greybox: bool) -> Self {
        Self {
            blends: matches!(material.alpha, Alpha::Blend | Alpha::Add),
            adds: material.alpha == Alpha::Add,
            baked: material.unlit && material.light_map.is_some(),
            sky: material.unlit && material.sky,
            cuts: material.alpha == Alpha::CutOut,
            textured: material.texture.is_some(),
            mapped: material.metal_map.is_some() || material.emissive_map.is_some(),
            bumpy: material.normal_map.is_some(),
            apart: !material.placements.is_empty(),
            glossy: material.roughness < 0.7 || material.metal_map.is_some(),
            greybox: is_greybox,
            lit: !material.unlit,
            two_sided: material.two_sided,
            deforms: false,
            shader: None,
        }
    }

    /// The values of the overridable constants in `objects.wgsl`.
    pub(crate) fn constants(self) -> Vec<(&'static str, f64)> {
        let switches = [
            ("CUTS", self.cuts),
            ("BLENDS", self.blends),
            ("ADDS", self.adds),
            ("BAKED", self.baked),
            ("SKY", self.sky),
            ("TEXTURED", self.textured),
            ("MAPPED", self.mapped),
            ("BUMPY", self.bumpy),
            ("APART", self.apart),
            ("GLOSSY", self.glossy),
            ("GREYBOX", self.greybox),
            ("LIT", self.lit),
        ];
        switches
            .into_iter()
            .map(|(name, is_on)| (name, f64::from(is_on)))
            .collect()
    }
}

pub(crate) struct GpuMaterial {
    pub binding: wgpu::BindGroup,
    pub features: Features,
    /// Keeps the address that it is known by from being used again.
    _material: Arc<Material>,
}

impl GpuMaterial {
    pub(super) fn new(
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        material: &Arc<Material>,
        maps: &[wgpu::TextureView],
        is_greybox: bool,
    ) -> Self {
        let numbers = [
            material.color.to_linear(),
            (material.emissive.to_linear() * material.emissive_strength).with_w(material.cutoff),
            Vec4::new(
                material.metallic.clamp(0.0, 1.0),
                material.roughness.clamp(0.0, 1.0),
                material.bumpiness,
                0.0,
            ),
        ];
        let placements = [
            material.texture_placement(),
            material.placement(MapKind::Metal),
            material.placement(MapKind::Normal),
            material.placement(MapKind::Emissive),
        ];
        let rows = numbers.into_iter().chain(placements.iter().flat_map(placement_rows));
        let rows: Vec<_> = rows.map(|row| row.to_array()).collect();
        let uniform = buffer_of(device, BufferUsages::UNIFORM, &rows);
        let sampler = sampler(device, material.wraps(), material.pixel_art);
        let mut resources = vec![uniform.as_entire_binding(), BindingResource::Sampler(&sampler)];
        resources.extend(maps.iter().map(BindingResource::TextureView));
        Self {
            binding: bind_group(device, layout, resources),
            features: Features::of(material, is_greybox),
            _material: material.clone(),
        }
    }
}

/// A `Placement` of `objects.wgsl`.
fn placement_rows(placement: &MapPlacement) -> [Vec4; 2] {
    let matrix = placement.matrix();
    [
        Vec4::from_array(matrix.matrix2.to_cols_array()),
        Vec4::from((matrix.translation, f32::from(placement.second_uvs), 0.0)),
    ]
}

/// `wraps` are across and down.
pub(crate) fn sampler(device: &wgpu::Device, wraps: [Wrap; 2], pixel_art: bool) -> wgpu::Sampler {
    let [across, down] = wraps.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: across,
        address_mode_v: down,
        mag_filter: if pixel_art {
            wgpu::FilterMode::Nearest
        } else {
            wgpu::FilterMode::Linear
        },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
