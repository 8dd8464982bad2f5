//! An FBX file's materials, which ufbx gives in one form whatever program made them.

use super::file::File;
use crate::builder::Builder;
use crate::models::maps::{self, Channel, GreyMap, Mapping, Mappings, Picture};
use crate::names::{Names, name_or};
use backlot_document::{Color, Material, Wrap};
use glam::{Affine2, DVec3, Vec3};
use std::path::Path;

pub(super) fn slots(file: &File) -> Vec<String> {
    let mut names = Names::default();
    let materials = file.scene.materials.iter().enumerate();
    materials
        .map(|(index, material)| names.claim(Some(&material.element.name), "Material", index))
        .collect()
}

/// The texture that has a map's picture; of a layered one, the first.
fn texture(map: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    if !map.texture_enabled {
        return None;
    }
    let texture = map.texture.as_deref()?;
    let mut files = texture.file_textures.into_iter();
    files.find(|texture| !texture.content.is_empty() || !reference(texture).is_empty())
}

fn reference(texture: &ufbx::Texture) -> &str {
    name_or(Some(&texture.relative_filename), &texture.absolute_filename)
}

/// The textures of a material that are kept.
pub(super) struct MaterialMaps<'a> {
    colors: Option<&'a ufbx::Texture>,
    opacity: Option<&'a ufbx::Texture>,
    emissive: Option<&'a ufbx::Texture>,
    normals: Option<&'a ufbx::Texture>,
    roughness: Option<&'a ufbx::Texture>,
    metallic: Option<&'a ufbx::Texture>,
}

impl<'a> MaterialMaps<'a> {
    pub(super) fn of(material: &'a ufbx::Material) -> Self {
        let ufbx::Material { pbr, fbx, .. } = material;
        let first = |maps: &[&'a ufbx::MaterialMap]| maps.iter().find_map(|map| texture(map));
        Self {
            colors: first(&[&pbr.base_color, &fbx.diffuse_color]),
            opacity: first(&[&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor]),
            emissive: first(&[&pbr.emission_color]),
            normals: first(&[&pbr.normal_map, &fbx.normal_map, &fbx.bump]),
            roughness: if material.features.pbr.enabled {
                first(&[&pbr.roughness])
            } else {
                None
            },
            metallic: first(&[&pbr.metalness]),
        }
    }

    /// The names of the sets of UVs that they go by. A texture that names none, or "default", goes with the others.
    fn set_names(&self) -> impl Iterator<Item = &'a str> {
        let all = [
            self.colors,
            self.opacity,
            self.emissive,
            self.normals,
            self.roughness,
            self.metallic,
        ];
        let names = all.into_iter().flatten().map(|texture| &*texture.uv_set);
        names.filter(|name| !name.is_empty() && *name != "default")
    }

    /// That of a [`Mapping`]'s set.
    pub(super) fn set_name(&self, set: u32) -> &'a str {
        self.set_names().nth(set as usize).unwrap_or_default()
    }

    fn mapping(&self, texture: Option<&ufbx::Texture>) -> Option<Mapping> {
        let texture = texture?;
        let mut matrix = Affine2::IDENTITY;
        if texture.has_uv_transform {
            // Despite its name, this is the one that scales UVs by the texture's repeats.
            let m = &texture.texture_to_uv;
            matrix = Affine2::from_cols_array(&[m.m00, m.m10, m.m01, m.m11, m.m03, m.m13].map(|number| number as f32));
        }
        let wraps = [texture.wrap_u, texture.wrap_v].map(|wrap| match wrap {
            ufbx::WrapMode::Repeat => Wrap::Repeat,
            ufbx::WrapMode::Clamp => Wrap::Clamp,
        });
        let set = self.set_names().position(|name| texture.uv_set == name).unwrap_or(0);
        Some(Mapping::from_bottom(matrix, wraps, set as u32))
    }

    pub(super) fn mappings(&self) -> Mappings {
        Mappings {
            texture: self.mapping(self.colors.or(self.opacity)),
            emissive: self.mapping(self.emissive),
            normal: self.mapping(self.normals),
            metal: self.mapping(self.roughness.or(self.metallic)),
        }
    }
}

fn number(map: &ufbx::MaterialMap) -> Option<f32> {
    Some(map.value_vec4.x as f32).filter(|number| map.has_value && number.is_finite())
}

fn rgb(map: &ufbx::MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let rgb = if map.value_components == 1 {
        DVec3::splat(x)
    } else {
        DVec3::new(x, y, z)
    };
    Some(rgb.as_vec3()).filter(|rgb| map.has_value && rgb.is_finite())
}

/// Programs disagree on how the old materials say it, and nobody means an invisible material.
fn opacity(source: &ufbx::Material) -> f32 {
    let stated = source
        .element
        .props
        .find_prop("Opacity")
        .map(|property| property.value_vec4.x as f32);
    let clear = number(&source.fbx.transparency_factor).zip(rgb(&source.fbx.transparency_color));
    let left = clear.map(|(factor, color)| 1.0 - factor * color.element_sum() / 3.0);
    let modern = match source.shader_type {
        ufbx::ShaderType::BlenderPhong => None,
        _ => rgb(&source.pbr.opacity),
    };
    let opacity = modern.map(|opacity| opacity.x).or(stated).or(left);
    opacity
        .filter(|opacity| *opacity > 0.0)
        .map_or(1.0, |opacity| opacity.min(1.0))
}

fn roughness(source: &ufbx::Material) -> f32 {
    let specular =
        rgb(&source.fbx.specular_color).unwrap_or_default() * number(&source.fbx.specular_factor).unwrap_or(1.0);
    let roughness = match number(&source.pbr.roughness) {
        Some(roughness) if source.features.pbr.enabled => roughness,
        Some(from_shine) if specular.max_element() > 0.0 => from_shine.max(0.2),
        _ => 0.9,
    };
    (roughness.clamp(0.0, 1.0) * 100.0).round() / 100.0
}

fn material<'a>(file: &'a Path, source: &'a ufbx::Material, builder: &mut Builder) -> Material {
    let ufbx::Material { pbr, fbx, .. } = source;
    for (map, kind) in [
        (&fbx.specular_color, "specular"),
        (&fbx.specular_factor, "specular"),
        (&pbr.glossiness, "gloss"),
        (&fbx.reflection_color, "reflection"),
        (&pbr.ambient_occlusion, "occlusion"),
        (&pbr.displacement_map, "displacement"),
    ] {
        if texture(map).is_some() {
            builder.warn(file, format!("its {kind} maps are left out"));
        }
    }
    let textures = MaterialMaps::of(source);
    if textures.roughness.is_none() && texture(&pbr.roughness).is_some() {
        builder.warn(file, "its gloss maps are left out");
    }
    // A texture takes the place of a colour, and does not multiply it.
    let tint = match textures.colors {
        Some(_) => Vec3::ONE,
        None => rgb(&pbr.base_color).unwrap_or(Vec3::splat(0.8)) * number(&pbr.base_factor).unwrap_or(1.0),
    };
    let glow = match textures.emissive {
        Some(_) => Vec3::ONE,
        None => rgb(&pbr.emission_color).unwrap_or_default(),
    } * number(&pbr.emission_factor).unwrap_or(1.0);
    let mut material = Material {
        color: Color::from_linear(tint.extend(if textures.opacity.is_some() {
            1.0
        } else {
            opacity(source)
        })),
        unlit: source.features.unlit.enabled,
        metallic: number(&pbr.metalness).unwrap_or(0.0).clamp(0.0, 1.0),
        roughness: roughness(source),
        emissive: Color::from_linear((glow / glow.max_element().max(1.0)).extend(1.0)),
        emissive_strength: glow.max_element().clamp(1.0, 1000.0),
        // The programs that write the format show both sides.
        two_sided: true,
        ..Material::default()
    };
    let picture = |texture: Option<&'a ufbx::Texture>| {
        texture.map(|texture| Picture {
            from: file,
            reference: name_or(Some(reference(texture)), &texture.element.name),
            embedded: Some(&*texture.content).filter(|bytes| !bytes.is_empty()),
        })
    };
    let grey = |texture, channel| picture(texture).map(|picture| GreyMap { picture, channel });
    maps::set_texture(
        &mut material,
        picture(textures.colors),
        grey(textures.opacity, Channel::Coverage),
        builder,
    );
    material.emissive_map = picture(textures.emissive).and_then(|picture| picture.copy(builder));
    material.normal_map = picture(textures.normals).and_then(|picture| picture.copy_normal_map(builder));
    if material.normal_map.is_some()
        && let Some(strength) = number(&fbx.bump_factor).filter(|strength| *strength != 0.0)
    {
        material.bumpiness = strength.clamp(-10.0, 10.0);
    }
    let [roughness, metallic] =
        [textures.roughness, textures.metallic].map(|texture| grey(texture, Channel::Brightness));
    maps::set_metal_map(&mut material, roughness, metallic, builder);
    textures.mappings().apply(&mut material, file, builder);
    material
}

/// One for each slot.
pub(super) fn materials(file: &Path, source: &File, builder: &mut Builder) -> Vec<Material> {
    source
        .scene
        .materials
        .iter()
        .map(|source| material(file, source, builder))
        .collect()
}
