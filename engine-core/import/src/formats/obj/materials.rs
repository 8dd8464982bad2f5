//! The MTL files of a Wavefront OBJ, as metal-roughness materials.

use super::syntax::{number, read_text, statements, text};
use crate::builder::Builder;
use crate::source;
use backlot_document::{Alpha, AssetPath, Color, ImageSettings, Material, Result, Wrap};
use glam::{Vec2, Vec3, vec2};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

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

    /// Copies the image of the first of these keywords that it has.
    fn image(&self, keys: &[&str], builder: &mut Builder) -> Option<AssetPath> {
        let (_, reference) = split_map(keys.iter().find_map(|key| self.lines.get(*key))?);
        if reference.is_empty() {
            return None;
        }
        Some(builder.image_or_placeholder(&self.library, reference, ImageSettings::default()))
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
        let lines = match read_text(&library, builder.options().encoding) {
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
    let Definition { library, lines, .. } = definition;
    let texture = definition.image(&["map_kd"], builder);
    let emissive_map = definition.image(&["map_ke"], builder);
    let bumps = definition.image(&["norm", "map_bump", "bump"], builder);
    let pixels = |path: &Option<AssetPath>| builder.document().image(path.as_ref()?)?.pixels().ok();
    // `bump` is meant for heights, and is as often a normal map, which is mostly blue.
    let is_normal_map = pixels(&bumps).is_some_and(|image| {
        image.pixels().filter(|pixel| pixel[2] > pixel[0].max(pixel[1])).count() * 2 > image.pixels().len()
    });
    let has_holes = pixels(&texture)
        .is_some_and(|image| image.pixels().any(|pixel| pixel[3] < 128) && image.pixels().any(|pixel| pixel[3] >= 128));
    let mut dropped: Vec<_> = ["map_ks", "map_ns", "map_pr", "map_pm", "disp"]
        .into_iter()
        .filter(|key| lines.contains_key(*key))
        .collect();
    if bumps.is_some() && !is_normal_map {
        dropped.push("bump");
    }
    if lines.contains_key("map_d") && !has_holes {
        dropped.push("map_d");
    }
    for key in dropped {
        builder.warn(library, format!("its {key} maps are left out"));
    }

    let opacity = definition.opacity();
    let (options, _) = split_map(lines.get("map_kd").map_or("", String::as_str));
    let pair = |option: &str, usual: f32| {
        Vec2::from([0, 1].map(|at| {
            options
                .get(option)
                .and_then(|values| number(values.get(at)?))
                .unwrap_or(usual)
        }))
    };
    let tiling = pair("-s", 1.0);
    let shift = pair("-o", 0.0);
    let glow = definition
        .rgb("ke")
        .filter(|glow| glow.max_element() > 0.0)
        .or(emissive_map.as_ref().map(|_| Vec3::ONE))
        .unwrap_or_default();
    Material {
        // Exporters leave any `Kd` beside a texture, black included.
        color: color(
            if texture.is_some() {
                Vec3::ONE
            } else {
                definition.rgb("kd").unwrap_or(Vec3::splat(0.8))
            },
            opacity,
        ),
        unlit: definition.scalar("illum") == Some(0.0),
        metallic: definition.scalar("pm").unwrap_or(0.0).clamp(0.0, 1.0),
        roughness: definition.roughness(),
        normal_map: if is_normal_map { bumps } else { None },
        emissive: color(glow / glow.max_element().max(1.0), 1.0),
        emissive_strength: glow.max_element().clamp(1.0, 1000.0),
        alpha: if opacity < 1.0 {
            Alpha::Blend
        } else if has_holes {
            Alpha::CutOut
        } else {
            Alpha::Opaque
        },
        // The format does not say which side of a face is its front.
        two_sided: true,
        offset: vec2(shift.x, 1.0 - tiling.y - shift.y),
        wrap: if options.get("-clamp").is_some_and(|values| values == &["on"]) {
            Wrap::Clamp
        } else {
            Wrap::Repeat
        },
        texture,
        emissive_map,
        tiling,
        ..Material::default()
    }
}
