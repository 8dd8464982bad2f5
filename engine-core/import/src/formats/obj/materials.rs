//! The MTL files of a Wavefront OBJ, as metal-roughness materials.

use super::syntax::{number, read_text, statements, text};
use crate::builder::Builder;
use crate::models::maps::{self, Channel, GreyMap, Mapping, Mappings, Picture};
use crate::source;
use backlot_document::{Color, Material, Result, Wrap};
use glam::{Affine2, Vec2, Vec3};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The maps that a material has a place for.
const KEPT_MAPS: [&str; 6] = ["map_kd", "map_d", "map_ke", "map_bump", "map_pr", "map_pm"];
/// Those that it has none for, besides any other whose keyword begins with `map_`.
const OTHER_MAPS: [&str; 3] = ["refl", "disp", "decal"];

/// A line that names a picture.
struct Map<'a> {
    picture: Picture<'a>,
    /// Each with its values.
    options: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Map<'a> {
    fn word(&self, option: &str, at: usize) -> Option<&str> {
        self.options.get(option)?.get(at).copied()
    }

    fn mapping(&self) -> Mapping {
        let pair = |option, usual| Vec2::from([0, 1].map(|at| self.word(option, at).and_then(number).unwrap_or(usual)));
        let matrix = Affine2::from_scale_angle_translation(pair("-s", 1.0), 0.0, pair("-o", 0.0));
        let wrap = if self.word("-clamp", 0) == Some("on") {
            Wrap::Clamp
        } else {
            Wrap::Repeat
        };
        Mapping::from_bottom(matrix, [wrap; 2], 0)
    }

    /// `usual` is the channel that it is read by unless it names one.
    fn grey(&self, usual: Channel) -> GreyMap<'a> {
        let channel = match self.word("-imfchan", 0) {
            Some("r") => Channel::One(0),
            Some("g") => Channel::One(1),
            Some("b") => Channel::One(2),
            Some("m") => Channel::One(3),
            Some("l") => Channel::Brightness,
            _ => usual,
        };
        GreyMap {
            picture: self.picture,
            channel,
        }
    }
}

/// One `newmtl`.
#[derive(Default)]
struct Definition {
    name: String,
    library: PathBuf,
    /// The rest of each line, by its keyword.
    lines: HashMap<String, String>,
}

impl Definition {
    fn numbers(&self, key: &str) -> Vec<f32> {
        let line = self.lines.get(key).map_or("", String::as_str);
        line.split_whitespace().filter_map(number).collect()
    }

    fn scalar(&self, key: &str) -> Option<f32> {
        self.numbers(key).first().copied()
    }

    /// One number stands for a grey.
    fn rgb(&self, key: &str) -> Option<Vec3> {
        match self.numbers(key)[..] {
            [r, g, b, ..] => Some(Vec3::new(r, g, b)),
            [grey, ..] => Some(Vec3::splat(grey)),
            [] => None,
        }
    }

    fn map(&self, key: &str) -> Option<Map<'_>> {
        let (options, reference) = split_map(self.lines.get(key)?);
        let picture = Picture {
            from: &self.library,
            reference,
            embedded: None,
        };
        (!reference.is_empty()).then_some(Map { picture, options })
    }

    /// The keywords of the maps that are left out.
    fn dropped_maps(&self) -> Vec<&str> {
        let picture = |key| self.map(key).map(|map| map.picture);
        let is_dropped = |key: &&str| match *key {
            // Ambient light already falls on the texture.
            "map_ka" => picture("map_ka") != picture("map_kd"),
            key => OTHER_MAPS.contains(&key) || (key.starts_with("map_") && !KEPT_MAPS.contains(&key)),
        };
        let mut keys: Vec<_> = self.lines.keys().map(String::as_str).filter(is_dropped).collect();
        keys.sort_unstable();
        keys
    }

    /// Some exporters write `Tr 1` for opaque, and nobody means an invisible material by it.
    fn opacity(&self) -> f32 {
        let clear = self.scalar("tr").filter(|clear| *clear < 1.0).unwrap_or(0.0);
        self.scalar("d").unwrap_or(1.0 - clear).clamp(0.0, 1.0)
    }

    fn roughness(&self) -> f32 {
        let shines = self.rgb("ks").is_some_and(|specular| specular.max_element() > 0.0);
        let from_shine = match self.scalar("ns") {
            Some(exponent) if shines => (1.0 - (exponent.max(0.0) / 1000.0).sqrt()).max(0.2),
            _ => 0.9,
        };
        (self.scalar("pr").unwrap_or(from_shine).clamp(0.0, 1.0) * 100.0).round() / 100.0
    }
}

/// A material for each of `slots`; a plain one where the MTL files have none.
pub(super) fn materials(file: &Path, bytes: &[u8], slots: &[String], builder: &mut Builder) -> Result<Vec<Material>> {
    let mut definitions = Vec::<Definition>::new();
    let mut complete = true;
    for library in libraries(file, &text(bytes)) {
        let lines = match read_text(&library, builder) {
            Ok(lines) => lines,
            Err(error) if error.needs_encoding() => return Err(error),
            Err(_) => {
                let name = library.file_name().unwrap_or_default().display();
                builder.warn(
                    file,
                    format!("the material file {name} is missing, so its materials are plain grey"),
                );
                complete = false;
                continue;
            }
        };
        for (_, keyword, rest) in statements(&text(lines.as_bytes())) {
            if keyword == "newmtl" {
                definitions.push(Definition {
                    name: rest.into_owned(),
                    library: library.clone(),
                    lines: HashMap::new(),
                });
            } else if let Some(definition) = definitions.last_mut() {
                definition.lines.insert(keyword.into_owned(), rest.into_owned());
            }
        }
    }
    let material = |slot: &String| {
        let named = |same: fn(&str, &str) -> bool| definitions.iter().find(|definition| same(&definition.name, slot));
        let found = named(str::eq).or_else(|| named(str::eq_ignore_ascii_case));
        if found.is_none() && complete {
            builder.warn(
                file,
                format!("no material file defines \"{slot}\", so it is plain grey"),
            );
        }
        convert(found.unwrap_or(&Definition::default()), builder)
    };
    Ok(slots.iter().map(material).collect())
}

/// A `mtllib` line names several files, or one with spaces in its name. Failing both, the OBJ's own name is tried, since
/// files get renamed in pairs.
fn libraries(file: &Path, text: &str) -> Vec<PathBuf> {
    let twin = source::resolve(file, &format!("{}.mtl", source::stem(file)));
    let named = |line: &str| {
        let whole = source::resolve(file, line.trim_matches('"'));
        let each: Vec<_> = line
            .split_whitespace()
            .map(|name| source::resolve(file, name))
            .collect();
        match (whole.is_file(), each.iter().any(|file| file.is_file())) {
            (false, true) => each,
            (false, false) if twin.is_file() => vec![twin.clone()],
            _ => vec![whole],
        }
    };
    let mut all: Vec<_> = statements(text)
        .filter(|(_, keyword, _)| keyword == "mtllib")
        .flat_map(|(.., line)| named(&line))
        .collect();
    if all.is_empty() && twin.is_file() {
        all.push(twin);
    }
    all.dedup();
    all
}

/// A map's options, each with its values, and its file.
fn split_map(mut line: &str) -> (HashMap<&str, Vec<&str>>, &str) {
    let mut options = HashMap::new();
    let next = |line| str::split_once(line, char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()));
    while let Some((option, rest)) = next(line).filter(|(word, _)| word.starts_with('-')) {
        let mut values = Vec::new();
        let most = if ["-s", "-o", "-t", "-mm"].contains(&option) {
            3
        } else {
            1
        };
        line = rest;
        while let Some((value, rest)) =
            next(line).filter(|(value, _)| values.len() < most && (most == 1 || number(value).is_some()))
        {
            values.push(value);
            line = rest;
        }
        options.insert(option, values);
    }
    (options, line.trim_matches('"'))
}

fn color(rgb: Vec3, alpha: f32) -> Color {
    Color(
        (rgb.extend(alpha) * 255.0)
            .round()
            .to_array()
            .map(|channel| channel as u8),
    )
}

fn convert(definition: &Definition, builder: &mut Builder) -> Material {
    let library = &definition.library;
    for key in definition.dropped_maps() {
        builder.warn(library, format!("its {key} maps are left out"));
    }
    let [colors, opacity, emissive, bumps, roughness, metallic] = KEPT_MAPS.map(|key| definition.map(key));
    let normals = definition.map("norm").or(bumps).or(definition.map("bump"));
    // Exporters leave any `Kd` beside a texture, black included.
    let tint = match colors {
        Some(_) => Vec3::ONE,
        None => definition.rgb("kd").unwrap_or(Vec3::splat(0.8)),
    };
    let glow = definition
        .rgb("ke")
        .filter(|glow| glow.max_element() > 0.0)
        .or(emissive.as_ref().map(|_| Vec3::ONE))
        .unwrap_or_default();
    let mut material = Material {
        color: color(tint, definition.opacity()),
        unlit: definition.scalar("illum") == Some(0.0),
        metallic: definition.scalar("pm").unwrap_or(0.0).clamp(0.0, 1.0),
        roughness: definition.roughness(),
        emissive: color(glow / glow.max_element().max(1.0), 1.0),
        emissive_strength: glow.max_element().clamp(1.0, 1000.0),
        // The format does not say which side of a face is its front.
        two_sided: true,
        ..Material::default()
    };
    let mask = opacity.as_ref().map(|map| map.grey(Channel::Coverage));
    maps::set_texture(&mut material, colors.as_ref().map(|map| map.picture), mask, builder);
    material.emissive_map = emissive.as_ref().and_then(|map| map.picture.copy(builder));
    material.normal_map = normals.as_ref().and_then(|map| map.picture.copy_normal_map(builder));
    let normals = if material.normal_map.is_some() { normals } else { None };
    if let Some(strength) = normals.as_ref().and_then(|map| number(map.word("-bm", 0)?)) {
        material.bumpiness = strength.clamp(-10.0, 10.0);
    }
    let [rough, metal] = [&roughness, &metallic].map(|map| Some(map.as_ref()?.grey(Channel::Brightness)));
    maps::set_metal_map(&mut material, rough, metal, builder);

    let mapping = |map: &Option<Map>| map.as_ref().map(Map::mapping);
    let mappings = Mappings {
        texture: maps::joint_mapping([mapping(&colors), mapping(&opacity)], library, builder),
        emissive: mapping(&emissive),
        normal: mapping(&normals),
        metal: maps::joint_mapping([mapping(&roughness), mapping(&metallic)], library, builder),
    };
    mappings.apply(&mut material, library, builder);
    material
}
