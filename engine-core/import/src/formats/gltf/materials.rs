//! A glTF file's materials, and the images that they use.

use super::container::{embedded, reference};
use super::file::{File, without_panics};
use crate::builder::Builder;
use backlot_document::{Alpha, AssetPath, Color, ImageSettings, Material, Result, Wrap};
use glam::{Vec3, Vec4};
use gltf::material::AlphaMode;
use gltf::texture::{MagFilter, WrappingMode};
use std::collections::HashMap;
use std::path::Path;

struct Images<'a, 'b> {
    source: &'a File,
    file: &'a Path,
    /// The model's, for images that have none.
    name: &'a str,
    builder: &'a mut Builder<'b>,
    copied: HashMap<usize, Option<AssetPath>>,
}

impl Images<'_, '_> {
    fn of(&mut self, texture: Option<gltf::Texture>) -> Option<AssetPath> {
        let index = texture?.source()?.index();
        let path = self.copied.get(&index).cloned().unwrap_or_else(|| self.copy(index));
        self.copied.insert(index, path.clone());
        path
    }

    fn copy(&mut self, index: usize) -> Option<AssetPath> {
        let document = &self.source.document;
        let settings = ImageSettings::default();
        let image = document.as_json().images.get(index)?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) if !uri.starts_with("data:") => {
                return Some(
                    self.builder
                        .image_or_placeholder(self.file, &reference(self.file, uri), settings),
                );
            }
            (Some(uri), _) => embedded(uri).and_then(std::result::Result::ok),
            (None, view) => {
                view.and_then(|view| Some(self.source.view(&document.views().nth(view.value())?)?.to_vec()))
            }
        };
        let bytes = bytes.unwrap_or_default();
        let ending = image::guess_format(&bytes)
            .ok()
            .and_then(|format| format.extensions_str().first())
            .unwrap_or(&"png");
        let name = image
            .name
            .as_deref()
            .filter(|name| !name.is_empty())
            .unwrap_or(self.name);
        let name = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let copied = self
            .builder
            .image_from(Path::new(&format!("{name}.{ending}")), bytes, settings);
        copied
            .map_err(|error| {
                self.builder
                    .warn(self.file, format!("images[{index}] is left out: {}", error.cause()))
            })
            .ok()
    }

    fn material(&mut self, source: gltf::Material) -> Material {
        let metal = source.pbr_metallic_roughness();
        let glossy = source.pbr_specular_glossiness();
        let (color, picture, metallic, roughness) = match &glossy {
            Some(glossy) => (
                glossy.diffuse_factor(),
                glossy.diffuse_texture(),
                0.0,
                1.0 - glossy.glossiness_factor(),
            ),
            None => (
                metal.base_color_factor(),
                metal.base_color_texture(),
                metal.metallic_factor(),
                metal.roughness_factor(),
            ),
        };
        let sampler = picture.as_ref().map(|info| info.texture().sampler());
        let moved = picture.as_ref().and_then(|info| info.texture_transform());
        if source.occlusion_texture().is_some() {
            self.builder.warn(self.file, "its occlusion maps are left out");
        }
        if moved.as_ref().is_some_and(|moved| moved.rotation() != 0.0) {
            self.builder.warn(self.file, "its turns of textures are left out");
        }
        let usual = Material::default();
        let within = |value: f32, limit: f32| value.clamp(-limit, limit);
        Material {
            color: Color::from_linear(Vec4::from(color)),
            texture: self.of(picture.as_ref().map(|info| info.texture())),
            unlit: source.unlit(),
            metallic: metallic.clamp(0.0, 1.0),
            roughness: roughness.clamp(0.0, 1.0),
            metal_map: self.of(metal.metallic_roughness_texture().map(|info| info.texture())),
            normal_map: self.of(source.normal_texture().map(|info| info.texture())),
            bumpiness: source.normal_texture().map_or(1.0, |info| within(info.scale(), 10.0)),
            emissive: Color::from_linear(Vec3::from(source.emissive_factor()).extend(1.0)),
            emissive_strength: source.emissive_strength().unwrap_or(1.0).clamp(0.0, 1000.0),
            emissive_map: self.of(source.emissive_texture().map(|info| info.texture())),
            alpha: match source.alpha_mode() {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::CutOut,
                AlphaMode::Blend => Alpha::Blend,
            },
            cutoff: source.alpha_cutoff().unwrap_or(usual.cutoff).clamp(0.0, 1.0),
            two_sided: source.double_sided(),
            tiling: moved.as_ref().map_or(usual.tiling, |moved| {
                moved.scale().map(|value| within(value, 1e7)).into()
            }),
            offset: moved.as_ref().map_or(usual.offset, |moved| {
                moved.offset().map(|value| within(value, 1e7)).into()
            }),
            wrap: match sampler.as_ref().map(|sampler| (sampler.wrap_s(), sampler.wrap_t())) {
                Some((WrappingMode::ClampToEdge, WrappingMode::ClampToEdge)) => Wrap::Clamp,
                Some((WrappingMode::MirroredRepeat, _) | (_, WrappingMode::MirroredRepeat)) => Wrap::Mirror,
                _ => Wrap::Repeat,
            },
            pixel_art: sampler.and_then(|sampler| sampler.mag_filter()) == Some(MagFilter::Nearest),
            ..usual
        }
    }
}

/// In the file's order.
pub(super) fn materials(file: &Path, bytes: &[u8], name: &str, builder: &mut Builder) -> Result<Vec<Material>> {
    let work = || {
        let source = File::parse(bytes, &mut Vec::new())?;
        let mut images = Images {
            source: &source,
            file,
            name,
            builder,
            copied: HashMap::new(),
        };
        Ok(source
            .document
            .materials()
            .map(|material| images.material(material))
            .collect())
    };
    without_panics(work).map_err(|fault| fault.in_file(file))
}
