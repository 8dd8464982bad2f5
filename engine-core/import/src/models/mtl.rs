//! The MTL files of a Wavefront OBJ, as metal-roughness materials.

use super::obj::{number, read_text, statements, text};
use crate::builder::Builder;
use crate::source;
use backlot_document::{Alpha, AssetPath, Color, Encoding, ErrorKind, ImageSettings, Material, Result, Wrap};
use glam::{Vec2, Vec3, vec2};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// One `newmtl`: the file that it is in, and the rest of each line by its keyword.
type Definition = (PathBuf, HashMap<String, String>);

/// A material for each of `slots`; a plain one where the MTL files have none.
pub(super) fn materials(
    file: &Path,
    bytes: &[u8],
    slots: &[String],
    builder: &mut Builder,
    encoding: Option<&'static Encoding>,
) -> Result<Vec<Material>> {
    let (mut definitions, mut complete) = (Vec::<(String, Definition)>::new(), true);
    for library in libraries(file, &text(bytes)) {
        let lines = match read_text(&library, encoding) {
            Ok(lines) => lines,
            Err(error) if error.kind == ErrorKind::Encoding => return Err(error),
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
            match definitions.last_mut() {
                _ if keyword == "newmtl" => definitions.push((rest.into_owned(), (library.clone(), HashMap::new()))),
                Some((_, (_, lines))) => drop(lines.insert(keyword.into_owned(), rest.into_owned())),
                None => {}
            }
        }
    }
    let material = |slot: &String| {
        let named = |same: fn(&str, &str) -> bool| definitions.iter().find(|(name, _)| same(name, slot));
        let found = named(str::eq).or_else(|| named(str::eq_ignore_ascii_case));
        if found.is_none() && complete {
            builder.warn(
                file,
                format!("no material file defines \"{slot}\", so it is plain grey"),
            );
        }
        convert(
            &found.map(|(_, definition)| definition.clone()).unwrap_or_default(),
            builder,
        )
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
    all.extend((all.is_empty() && twin.is_file()).then_some(twin));
    all.dedup();
    all
}

/// A map's options, each with its values, and its file.
fn split_map(mut line: &str) -> (HashMap<&str, Vec<&str>>, &str) {
    let (mut options, next) = (HashMap::new(), |line| {
        str::split_once(line, char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
    });
    while let Some((option, rest)) = next(line).filter(|(word, _)| word.starts_with('-')) {
        let (mut values, most) = (
            Vec::new(),
            if ["-s", "-o", "-t", "-mm"].contains(&option) {
                3
            } else {
                1
            },
        );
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

fn convert((library, lines): &Definition, builder: &mut Builder) -> Material {
    let numbers = |key: &str| {
        Vec::from_iter(
            lines
                .get(key)
                .into_iter()
                .flat_map(|line| line.split_whitespace())
                .filter_map(number),
        )
    };
    let scalar = |key: &str| numbers(key).first().copied();
    let rgb = |key: &str| {
        Some(
            numbers(key)
                .first_chunk()
                .map_or(Vec3::splat(scalar(key)?), |rgb| Vec3::from(*rgb)),
        )
    };
    let color = |rgb: Vec3, alpha: f32| {
        Color(
            (rgb.extend(alpha) * 255.0)
                .round()
                .to_array()
                .map(|channel| channel as u8),
        )
    };
    let mut map = |keys: &[&str]| {
        let (_, reference) = split_map(keys.iter().find_map(|key| lines.get(*key))?);
        (!reference.is_empty()).then(|| builder.image_or_placeholder(library, reference, ImageSettings::default()))
    };
    let (texture, emissive_map, bumps) = (map(&["map_kd"]), map(&["map_ke"]), map(&["norm", "map_bump", "bump"]));
    let pixels = |path: &Option<AssetPath>| builder.document.image(path.as_ref()?)?.pixels().ok();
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
    dropped.extend((bumps.is_some() && !is_normal_map).then_some("bump"));
    dropped.extend((lines.contains_key("map_d") && !has_holes).then_some("map_d"));
    dropped
        .into_iter()
        .for_each(|key| builder.warn(library, format!("its {key} maps are left out")));

    // Some exporters write `Tr 1` for opaque, and nobody means an invisible material by it.
    let opacity = scalar("d")
        .or(scalar("tr").filter(|clear| *clear < 1.0).map(|clear| 1.0 - clear))
        .unwrap_or(1.0)
        .clamp(0.0, 1.0);
    let (options, _) = split_map(lines.get("map_kd").map_or("", String::as_str));
    let pair = |option: &str, usual: f32| {
        Vec2::from([0, 1].map(|at| {
            options
                .get(option)
                .and_then(|values| number(values.get(at)?))
                .unwrap_or(usual)
        }))
    };
    let (tiling, shift) = (pair("-s", 1.0), pair("-o", 0.0));
    let shines = rgb("ks").is_some_and(|specular| specular.max_element() > 0.0);
    let roughness = scalar("ns")
        .filter(|_| shines)
        .map_or(0.9, |exponent| (1.0 - (exponent.max(0.0) / 1000.0).sqrt()).max(0.2));
    let glow = rgb("ke")
        .filter(|glow| glow.max_element() > 0.0)
        .or(emissive_map.as_ref().map(|_| Vec3::ONE))
        .unwrap_or_default();
    Material {
        // Exporters leave any `Kd` beside a texture, black included.
        color: color(
            if texture.is_some() {
                Vec3::ONE
            } else {
                rgb("kd").unwrap_or(Vec3::splat(0.8))
            },
            opacity,
        ),
        unlit: scalar("illum") == Some(0.0),
        metallic: scalar("pm").unwrap_or(0.0).clamp(0.0, 1.0),
        roughness: (scalar("pr").unwrap_or(roughness).clamp(0.0, 1.0) * 100.0).round() / 100.0,
        normal_map: bumps.filter(|_| is_normal_map),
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
