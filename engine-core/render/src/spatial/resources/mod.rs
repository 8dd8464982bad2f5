//! Geometry, materials and their images on the GPU: uploaded when first drawn, and dropped when long unused.

pub(super) mod deforming;
pub(super) mod materials;
pub(super) mod meshes;
mod mipmaps;
pub(super) mod objects;

use crate::gpu::helpers::create_texture;
use crate::quads::textures::{KEPT_FRAMES, PLACEHOLDER_COLOR};
use backlot_document::{Alpha, AssetPath, Document, Geometry, Quality};
use backlot_world::Finish;
use glam::UVec2;
use image::{Rgba, RgbaImage};
use materials::GpuMaterial;
use meshes::GpuMesh;
use mipmaps::Texels;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

/// What a map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Map {
    /// `shrink` is its pixels along each texel.
    Image {
        key: u64,
        shrink: u32,
    },
    Plain([u8; 4]),
    /// A camera's picture, in place of the image with this key.
    Live(u64),
}

/// What a map is for.
#[derive(Clone, Copy)]
struct MapUse {
    texels: Texels,
    /// What it shows if its image is missing.
    stand_in: [u8; 4],
}

impl MapUse {
    const PICTURE: Self = Self::colors(PLACEHOLDER_COLOR);
    /// In the order of `Material::maps`: texture, metal, normal, emissive and light.
    const OF_MATERIAL: [Self; 5] = [
        Self::PICTURE,
        Self::numbers([255; 4]),
        Self::numbers([128, 128, 255, 255]),
        Self::colors([255; 4]),
        Self::colors([128; 4]),
    ];

    const fn colors(stand_in: [u8; 4]) -> Self {
        Self {
            texels: Texels::Colors,
            stand_in,
        }
    }

    const fn numbers(stand_in: [u8; 4]) -> Self {
        Self {
            texels: Texels::Numbers,
            stand_in,
        }
    }
}

struct Entry<V> {
    value: V,
    last_used: u64,
}

struct Cache<K, V>(HashMap<K, Entry<V>>);

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    fn get_or_make(&mut self, key: K, frame: u64, make: impl FnOnce() -> V) -> V {
        let entry = self.0.entry(key).or_insert_with(|| Entry {
            value: make(),
            last_used: frame,
        });
        entry.last_used = frame;
        entry.value.clone()
    }

    fn forget_unused(&mut self, frame: u64) {
        self.0.retain(|_, entry| entry.last_used + KEPT_FRAMES >= frame);
    }
}

#[derive(PartialEq, Eq, Hash)]
struct MaterialKey {
    address: usize,
    maps: [Map; 5],
}

#[derive(PartialEq, Eq, Hash)]
struct MapKey {
    map: Map,
    texels: Texels,
}

pub(super) struct Resources {
    device: wgpu::Device,
    queue: wgpu::Queue,
    quality: Arc<Quality>,
    frame: u64,
    /// By the addresses of their geometries.
    meshes: Cache<usize, Arc<GpuMesh>>,
    materials: Cache<MaterialKey, Arc<GpuMaterial>>,
    maps: Cache<MapKey, wgpu::TextureView>,
    /// Cameras' pictures, by the keys of the images whose places they take.
    live: HashMap<u64, wgpu::TextureView>,
}

impl Resources {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            quality: Arc::default(),
            frame: 0,
            meshes: Cache(HashMap::new()),
            materials: Cache(HashMap::new()),
            maps: Cache(HashMap::new()),
            live: HashMap::new(),
        }
    }

    pub(super) fn live(&mut self, image: u64, size: UVec2, format: wgpu::TextureFormat) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let make = || create_texture(&self.device, size, format, usage).create_view(&Default::default());
        self.live.entry(image).or_insert_with(make).texture().clone()
    }

    pub(super) fn keep_live(&mut self, images: &[u64]) {
        self.live.retain(|image, _| images.contains(image));
        let is_gone = |map: &Map| matches!(map, Map::Live(image) if !images.contains(image));
        self.materials.0.retain(|key, _| !key.maps.iter().any(is_gone));
    }

    pub(super) fn next_frame(&mut self, quality: &Arc<Quality>) {
        self.frame += 1;
        self.quality = quality.clone();
        self.meshes.0.retain(|_, entry| !entry.value.is_orphaned());
        self.meshes.forget_unused(self.frame);
        self.materials.forget_unused(self.frame);
        self.maps.forget_unused(self.frame);
    }

    /// `None` if the device can hold no buffer that large.
    pub(super) fn mesh(&mut self, geometry: &Arc<Geometry>) -> Option<Arc<GpuMesh>> {
        let address = Arc::as_ptr(geometry) as usize;
        if !self.meshes.0.contains_key(&address) && !GpuMesh::fits(&self.device, geometry) {
            return None;
        }
        let upload = || Arc::new(GpuMesh::new(&self.device, &self.queue, geometry));
        Some(self.meshes.get_or_make(address, self.frame, upload))
    }

    pub(super) fn panorama(&mut self, path: Option<&AssetPath>, assets: &Document) -> wgpu::TextureView {
        let map = self.choose_map(path, MapUse::PICTURE, assets);
        self.map_texture(map, MapUse::PICTURE, path, assets)
    }

    pub(super) fn material(
        &mut self,
        finish: &Finish,
        assets: &Document,
        layout: &wgpu::BindGroupLayout,
    ) -> Arc<GpuMaterial> {
        let material = finish.material(assets);
        let paths = material.maps().map(Option::as_ref);
        let mut kinds = MapUse::OF_MATERIAL;
        if material.alpha != Alpha::Opaque {
            kinds[0].texels = Texels::ColorsWithAlpha;
        }
        let maps: [Map; 5] = std::array::from_fn(|at| match self.choose_map(paths[at], kinds[at], assets) {
            Map::Image { key, .. } if self.live.contains_key(&key) => Map::Live(key),
            map => map,
        });
        let textures: [_; 5] = std::array::from_fn(|at| self.map_texture(maps[at], kinds[at], paths[at], assets));
        let key = MaterialKey {
            address: Arc::as_ptr(material) as usize,
            maps,
        };
        let is_greybox = matches!(finish, Finish::Greybox);
        let upload = || Arc::new(GpuMaterial::new(&self.device, layout, material, &textures, is_greybox));
        self.materials.get_or_make(key, self.frame, upload)
    }

    fn choose_map(&self, path: Option<&AssetPath>, kind: MapUse, assets: &Document) -> Map {
        let Some(path) = path else { return Map::Plain([255; 4]) };
        let Some(image) = assets.image(path).filter(|image| image.fault().is_none()) else {
            return Map::Plain(kind.stand_in);
        };
        match self.quality.shrink(image) {
            Some(shrink) => Map::Image {
                key: image.key(),
                shrink,
            },
            // An image that the device leaves out must not look like a fault.
            None if kind.stand_in == PLACEHOLDER_COLOR => Map::Plain([200, 200, 200, 255]),
            None => Map::Plain(kind.stand_in),
        }
    }

    fn map_texture(
        &mut self,
        map: Map,
        kind: MapUse,
        path: Option<&AssetPath>,
        assets: &Document,
    ) -> wgpu::TextureView {
        if let Map::Live(image) = map {
            return self.live[&image].clone();
        }
        let texels = kind.texels;
        self.maps.get_or_make(MapKey { map, texels }, self.frame, || {
            if let Map::Image { shrink, .. } = map
                && let Some(pixels) = path.and_then(|path| assets.image(path)?.decode().ok())
            {
                return mipmaps::upload(&self.device, &self.queue, &pixels, shrink, texels);
            }
            let color = if let Map::Plain(color) = map { color } else { [0; 4] };
            mipmaps::upload(
                &self.device,
                &self.queue,
                &RgbaImage::from_pixel(1, 1, Rgba(color)),
                1,
                texels,
            )
        })
    }
}
