//! A glTF file's materials, and the images that they use.

use super::container::{embedded, reference};
use super::file::{File, without_panics};
use crate::builder::Builder;
use crate::models::maps::Picture;
use backlot_document::{Alpha, AssetPath, Color, ImageSettings, Material, Result};
use glam::{Vec3, Vec4};
use gltf::material::AlphaMode;
use gltf::texture::MagFilter;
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
                let picture = Picture {
                    from: self.file,
                    reference: &reference(self.file, uri),
                    embedded: None,
                };
                return picture.copy(self.builder);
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
        let shown = picture.clone().or(source.emissive_texture());
        let filter = shown.and_then(|info| info.texture().sampler().mag_filter());
        if source.occlusion_texture().is_some() {
            self.builder.warn(self.file, "its occlusion maps are left out");
        }
        if glossy
            .as_ref()
            .is_some_and(|glossy| glossy.specular_glossiness_texture().is_some())
        {
            self.builder.warn(self.file, "its specular maps are left out");
        }
        let usual = Material::default();
        let mut material = Material {
            color: Color::from_linear(Vec4::from(color)),
            texture: self.of(picture.as_ref().map(|info| info.texture())),
            unlit: source.unlit(),
            metallic: metallic.clamp(0.0, 1.0),
            roughness: roughness.clamp(0.0, 1.0),
            metal_map: self.of(metal.metallic_roughness_texture().map(|info| info.texture())),
            normal_map: self.of(source.normal_texture().map(|info| info.texture())),
            bumpiness: source
                .normal_texture()
                .map_or(1.0, |info| info.scale().clamp(-10.0, 10.0)),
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
            pixel_art: filter == Some(MagFilter::Nearest),
            ..usual
        };
        if let Some(mappings) = source.index().and_then(|index| self.source.mappings.get(index)) {
            mappings.apply(&mut material, self.file, self.builder);
        }
        material
    }
}

/// In the file's order.
pub(super) fn materials(file: &Path, source: &File, name: &str, builder: &mut Builder) -> Result<Vec<Material>> {
    let work = || {
        let mut images = Images {
            source,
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
