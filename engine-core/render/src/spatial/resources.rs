//! Geometry, materials and their images on the GPU: uploaded when first drawn, and dropped when long unused.

use super::deforming::Rows;
use super::maps;
use super::pipelines::Features;
use crate::plumbing::bind_group;
use crate::textures::{KEPT_FRAMES, PLACEHOLDER_COLOR};
use backlot_document::{Alpha, AssetPath, Document, Geometry, Material, Wrap};
use backlot_sim::Finish;
use glam::Vec4;
use image::{Rgba, RgbaImage};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

pub(super) const VERTEX_SIZE: u64 = 40;

pub(super) struct Shape {
    pub vertices: wgpu::Buffer,
    pub triangles: wgpu::Buffer,
    /// For each surface and level of detail, its indices.
    pub ranges: Vec<Vec<Range<u32>>>,
    /// Two indices for each one of `triangles`.
    lines: OnceLock<wgpu::Buffer>,
    pub deformation: Option<Rows>,
    /// Keeps the address that it is known by from being used again.
    geometry: Arc<Geometry>,
}

pub(super) struct Paint {
    pub binding: wgpu::BindGroup,
    pub features: Features,
    _material: Arc<Material>,
}

/// What a map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Map {
    /// With its pixels along each texel.
    Image(u64, u32),
    Plain([u8; 4]),
    /// A camera's picture, in place of the image with this key.
    Live(u64),
}

/// Each with the frame in which it was last used.
type Cache<K, V> = HashMap<K, (V, u64)>;

pub(super) struct Resources {
    pub quality: Arc<backlot_document::Quality>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    frame: u64,
    shapes: Cache<usize, Arc<Shape>>,
    paints: Cache<(usize, [Map; 5]), Arc<Paint>>,
    /// Keyed by the map, and whether it holds colours.
    maps: Cache<(Map, bool), wgpu::TextureView>,
    pub live: HashMap<u64, wgpu::TextureView>,
}

fn indices(geometry: &Geometry) -> impl Iterator<Item = &u32> {
    geometry
        .surfaces()
        .iter()
        .flat_map(|surface| surface.levels.iter().flatten())
}

fn buffer(device: &wgpu::Device, usage: BufferUsages, words: &[u32]) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(words),
        usage,
    })
}

impl Shape {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue, geometry: &Arc<Geometry>) -> Self {
        let mut words = Vec::with_capacity(geometry.vertices().len() * VERTEX_SIZE as usize / 4);
        for vertex in geometry.vertices() {
            let numbers = vertex
                .position
                .to_array()
                .into_iter()
                .chain(vertex.normal.to_array())
                .chain(vertex.uv.to_array());
            let [across, down] = vertex.light_uv.map(u32::from);
            words.extend(
                numbers
                    .map(f32::to_bits)
                    .chain([u32::from_le_bytes(vertex.color), across | down << 16]),
            );
        }
        let mut end = 0;
        let mut range = |level: &Vec<u32>| {
            end += level.len() as u32;
            end - level.len() as u32..end
        };
        Self {
            vertices: buffer(device, BufferUsages::VERTEX, &words),
            triangles: buffer(device, BufferUsages::INDEX, &Vec::from_iter(indices(geometry).copied())),
            ranges: geometry
                .surfaces()
                .iter()
                .map(|surface| surface.levels.iter().map(&mut range).collect())
                .collect(),
            lines: OnceLock::new(),
            deformation: geometry
                .deformation()
                .and_then(|moving| Rows::of((device, queue), moving)),
            geometry: geometry.clone(),
        }
    }

    pub(super) fn lines(&self, device: &wgpu::Device) -> &wgpu::Buffer {
        let all = || Vec::from_iter(indices(&self.geometry).copied());
        self.lines
            .get_or_init(|| buffer(device, BufferUsages::INDEX, &lines(&all())))
    }
}

/// The ends of the edges of some triangles.
pub(super) fn lines(triangles: &[u32]) -> Vec<u32> {
    triangles
        .as_chunks()
        .0
        .iter()
        .flat_map(|[a, b, c]| [*a, *b, *b, *c, *c, *a])
        .collect()
}

impl Resources {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (shapes, paints, maps, live) = Default::default();
        Self {
            quality: Arc::default(),
            device: device.clone(),
            queue: queue.clone(),
            frame: 0,
            shapes,
            paints,
            maps,
            live,
        }
    }

    pub(super) fn keep_live(&mut self, keys: &[u64]) {
        self.live.retain(|key, _| keys.contains(key));
        self.paints.retain(|(_, maps), _| {
            maps.iter()
                .all(|map| !matches!(map, Map::Live(key) if !keys.contains(key)))
        });
    }

    pub(super) fn next_frame(&mut self) {
        self.frame += 1;
        let kept = |used: &u64| used + KEPT_FRAMES >= self.frame;
        // What only this holds, such as each step of a dragged cut, can never be drawn again.
        self.shapes
            .retain(|_, (shape, used)| kept(used) && Arc::strong_count(&shape.geometry) > 1);
        self.paints.retain(|_, (_, used)| kept(used));
        self.maps.retain(|_, (_, used)| kept(used));
    }

    /// `None` if the device can hold no buffer that large.
    pub(super) fn shape(&mut self, geometry: &Arc<Geometry>) -> Option<Arc<Shape>> {
        let key = Arc::as_ptr(geometry) as usize;
        if !self.shapes.contains_key(&key) {
            let largest = (geometry.vertices().len() as u64 * VERTEX_SIZE).max(indices(geometry).count() as u64 * 8);
            (largest <= self.device.limits().max_buffer_size).then_some(())?;
        }
        let (shape, used) = self
            .shapes
            .entry(key)
            .or_insert_with(|| (Arc::new(Shape::new(&self.device, &self.queue, geometry)), 0));
        *used = self.frame;
        Some(shape.clone())
    }

    pub(super) fn map_of(&self, path: &Option<AssetPath>, assets: &Document, if_missing: [u8; 4]) -> Map {
        let Some(path) = path else { return Map::Plain([255; 4]) };
        let Some(image) = assets.image(path).filter(|image| image.fault().is_none()) else {
            return Map::Plain(if_missing);
        };
        let left_out = Map::Plain(if if_missing == PLACEHOLDER_COLOR {
            [200, 200, 200, 255]
        } else {
            if_missing
        });
        self.quality
            .shrink(image)
            .map_or(left_out, |shrink| Map::Image(image.key(), shrink))
    }

    pub(super) fn map(
        &mut self,
        map: Map,
        colors: bool,
        path: &Option<AssetPath>,
        assets: &Document,
    ) -> wgpu::TextureView {
        let (view, used) = self.maps.entry((map, colors)).or_insert_with(|| {
            let plain = RgbaImage::from_pixel(1, 1, Rgba(if let Map::Plain(color) = map { color } else { [0; 4] }));
            let decoded = match map {
                Map::Image(_, shrink) => path
                    .as_ref()
                    .and_then(|path| Some((assets.image(path)?.decode().ok()?, shrink))),
                _ => None,
            };
            let source = decoded
                .as_ref()
                .map_or((&plain, 1), |(pixels, shrink)| (&**pixels, *shrink));
            (maps::upload(&self.device, &self.queue, source, colors), 0)
        });
        *used = self.frame;
        view.clone()
    }

    pub(super) fn paint(&mut self, finish: &Finish, assets: &Document, layout: &wgpu::BindGroupLayout) -> Arc<Paint> {
        let (material, stand_ins) = (
            finish.material(assets),
            [PLACEHOLDER_COLOR, [255; 4], [128, 128, 255, 255], [255; 4], [128; 4]],
        );
        let maps: [Map; 5] = std::array::from_fn(|at| self.map_of(material.maps()[at], assets, stand_ins[at]));
        let maps = maps.map(|map| match map {
            Map::Image(key, _) if self.live.contains_key(&key) => Map::Live(key),
            map => map,
        });
        let views: [_; 5] = std::array::from_fn(|at| match maps[at] {
            Map::Live(key) => self.live[&key].clone(),
            map => self.map(map, matches!(at, 0 | 3 | 4), material.maps()[at], assets),
        });
        let (paint, used) = self
            .paints
            .entry((Arc::as_ptr(material) as usize, maps))
            .or_insert_with(|| {
                let numbers = [
                    material.color.to_linear(),
                    (material.emissive.to_linear() * material.emissive_strength).with_w(material.cutoff),
                    Vec4::new(
                        material.metallic.clamp(0.0, 1.0),
                        material.roughness.clamp(0.0, 1.0),
                        material.bumpiness,
                        0.0,
                    ),
                    Vec4::from((material.tiling, material.offset)),
                ];
                let words = Vec::from_iter(numbers.into_iter().flat_map(|row| row.to_array()).map(f32::to_bits));
                let (uniform, sampler) = (
                    buffer(&self.device, BufferUsages::UNIFORM, &words),
                    sampler(&self.device, material.wrap, material.pixel_art),
                );
                let resources = [uniform.as_entire_binding(), BindingResource::Sampler(&sampler)];
                let resources = resources
                    .into_iter()
                    .chain(views.iter().map(BindingResource::TextureView));
                let features = Features {
                    blends: matches!(material.alpha, Alpha::Blend | Alpha::Add),
                    adds: material.alpha == Alpha::Add,
                    baked: material.unlit && material.light_map.is_some(),
                    sky: material.unlit && material.sky,
                    cuts: material.alpha == Alpha::CutOut,
                    textured: material.texture.is_some(),
                    mapped: material.metal_map.is_some() || material.emissive_map.is_some(),
                    bumpy: material.normal_map.is_some(),
                    glossy: material.roughness < 0.7 || material.metal_map.is_some(),
                    greybox: matches!(finish, Finish::Greybox),
                    lit: !material.unlit,
                    two_sided: material.two_sided,
                    deforms: false,
                    shader: None,
                };
                (
                    Arc::new(Paint {
                        binding: bind_group(&self.device, layout, resources.collect()),
                        features,
                        _material: material.clone(),
                    }),
                    0,
                )
            });
        *used = self.frame;
        paint.clone()
    }
}

pub(super) fn sampler(device: &wgpu::Device, wrap: Wrap, pixel_art: bool) -> wgpu::Sampler {
    let mode = match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    };
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: mode,
        address_mode_v: mode,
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
