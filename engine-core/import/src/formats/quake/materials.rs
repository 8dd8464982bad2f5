//! A material for each of a map's shaders. Of a shader script, what is kept is one picture, how that blends, and its sides.

use super::file::{Map, PAGE, Shader, brightened};
use super::library::Library;
use super::words::{Word, Words};
use crate::builder::Builder;
use backlot_document::{Alpha, AssetPath, Color, ImageSettings, Material, Result};
use image::{Rgba, RgbaImage};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[derive(Default)]
pub(super) struct Script {
    /// Each stage's, with whether that is only laid over another; then the one for editors.
    pictures: Vec<(bool, String)>,
    /// That of its first stage, which alone meets what is behind it.
    alpha: Option<Alpha>,
    stages: usize,
    two_sided: bool,
}

impl Script {
    fn take(&mut self, line: &[String], in_stage: bool) {
        let words: Vec<_> = line.iter().map(String::as_str).collect();
        let mut blend = |alpha| self.alpha = self.alpha.filter(|present| *present == Alpha::CutOut).or(Some(alpha));
        match words[..] {
            ["cull", "none" | "disable" | "twosided", ..] => self.two_sided = true,
            ["qer_editorimage", name, ..] => self.pictures.push((true, name.into())),
            ["map" | "clampmap", name, ..] | ["animmap", _, name, ..] if !name.starts_with('$') => {
                self.pictures.push((false, name.into()));
            }
            ["tcgen", "environment", ..] => {
                if let Some((is_lesser, _)) = self.pictures.last_mut() {
                    *is_lesser = true;
                }
            }
            _ if !in_stage || self.stages > 1 => {}
            ["alphafunc", ..] => blend(Alpha::CutOut),
            ["blendfunc", "add", ..] | ["blendfunc", _, "gl_one", ..] => blend(Alpha::Add),
            ["blendfunc", "gl_one", "gl_zero", ..] => {}
            ["blendfunc", ..] => blend(Alpha::Blend),
            _ => {}
        }
    }
}

/// By their names, in small letters.
pub(super) fn scripts(library: &mut Library) -> BTreeMap<String, Script> {
    let mut all = BTreeMap::new();
    for bytes in library.scripts().iter().filter_map(|name| library.read(name)?.ok()) {
        let text = crate::source::name_in_bytes(&bytes);
        let mut depth = 0usize;
        let mut name = "";
        let mut line = Vec::new();
        let mut script = Script::default();
        for word in Words(&text) {
            match word {
                Word::Text(text) if depth == 0 => name = text,
                Word::Text(text) => line.push(text.to_lowercase()),
                _ => script.take(&std::mem::take(&mut line), depth > 1),
            }
            depth = if word == Word::Close {
                depth.saturating_sub(1)
            } else {
                depth + usize::from(word == Word::Open)
            };
            script.stages += usize::from(word == Word::Open && depth == 2);
            if word == Word::Close && depth == 0 {
                all.insert(name.to_lowercase(), std::mem::take(&mut script));
            }
        }
    }
    all
}

fn light_maps(map: &Map) -> RgbaImage {
    let across = map.pages_across();
    RgbaImage::from_fn(across * PAGE, across * PAGE, |x, y| {
        let page = map.pages.get((y / PAGE * across + x / PAGE) as usize);
        let [r, g, b] = page.map_or([u8::MAX; 3], |page| {
            brightened(page.array(((y % PAGE * PAGE + x % PAGE) * 3) as usize))
        });
        Rgba([r, g, b, u8::MAX])
    })
}

pub(super) struct Painter<'a, 'b> {
    pub file: &'a Path,
    pub library: &'a mut Library,
    pub scripts: &'a BTreeMap<String, Script>,
    pub builder: &'a mut Builder<'b>,
}

impl Painter<'_, '_> {
    /// For the slots that faces have.
    pub(super) fn materials(&mut self, map: &Map, name: &str) -> Result<BTreeMap<String, AssetPath>> {
        let light = self.builder.drawn(&format!("{name} light"), &light_maps(map))?;
        let used: BTreeSet<_> = map
            .faces
            .iter()
            .filter(|face| face.int(8) != 4)
            .map(|face| face.index(0))
            .collect();
        let mut all = BTreeMap::new();
        for (shader, slot) in used
            .into_iter()
            .filter_map(|at| map.shaders.get(at).zip(map.slots.get(at)))
        {
            let name = shader.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            let plain = Material {
                name,
                unlit: true,
                sky: shader.is_sky(),
                ..Material::default()
            };
            if !shader.is_drawn() {
                continue;
            }
            let material = if shader.is_sky() {
                plain
            } else {
                let light_map = shader.takes_light().then(|| light.clone());
                self.surface(shader, Material { light_map, ..plain })?
            };
            all.insert(slot.clone(), self.builder.material(material));
        }
        Ok(all)
    }

    fn surface(&mut self, shader: &Shader, plain: Material) -> Result<Material> {
        let script = self.scripts.get(&shader.name.to_lowercase());
        let mut names = script.map_or(Vec::new(), |script| script.pictures.clone());
        names.sort_by_key(|(lesser, _)| *lesser);
        names.insert(
            names.partition_point(|(lesser, _)| !lesser),
            (false, shader.name.clone()),
        );
        let found = names.iter().find_map(|(_, name)| self.picture(name));
        let pixels = found
            .as_ref()
            .and_then(|path| self.builder.document().image(path)?.pixels().ok());
        let has_holes = pixels.is_some_and(|pixels| pixels.pixels().any(|pixel| pixel[3] < 128));
        // Without its script, what a surface is filled with tells how it was meant to look.
        let guess = match shader.is_translucent() {
            true if shader.is_liquid() => Alpha::Blend,
            true if has_holes && shader.blocks() => Alpha::CutOut,
            true if found.is_some() && !has_holes && !shader.takes_light() => Alpha::Add,
            true => Alpha::Blend,
            false if has_holes && !shader.blocks() => Alpha::CutOut,
            false => Alpha::Opaque,
        };
        let alpha = script.map_or(guess, |script| script.alpha.unwrap_or(Alpha::Opaque));
        let color = if alpha == Alpha::Blend && !has_holes {
            Color([255, 255, 255, 140])
        } else {
            Color::WHITE
        };
        let texture = match found {
            Some(found) => found,
            None => {
                let advice = format!("choose a texture for the material {}", plain.name);
                self.builder.warn(
                    self.file,
                    format!("{} has no image, and is drawn as a placeholder; {advice}", shader.name),
                );
                let square =
                    |x: u32, y: u32| Rgba([[150, 120, 160, 255], [95, 85, 110, 255]][((x ^ y) >> 4 & 1) as usize]);
                self.builder
                    .drawn("missing texture", &RgbaImage::from_fn(64, 64, square))?
            }
        };
        let two_sided = script.map_or(alpha != Alpha::Opaque, |script| script.two_sided);
        Ok(Material {
            texture: Some(texture),
            alpha,
            color,
            two_sided,
            ..plain
        })
    }

    /// A name's own ending does not count: the game tries each.
    fn picture(&mut self, name: &str) -> Option<AssetPath> {
        const ENDINGS: [&str; 4] = ["tga", "jpg", "png", "jpeg"];
        let stem = match name.rsplit_once('.') {
            Some((stem, _)) if crate::source::ends_with(Path::new(name), &ENDINGS) => stem,
            _ => name,
        };
        for ending in ENDINGS {
            let name = format!("{stem}.{ending}");
            let Some(read) = self.library.read(&name) else { continue };
            match read.and_then(|bytes| {
                self.builder
                    .image_from(Path::new(&name), bytes, ImageSettings::default())
            }) {
                Ok(path) => return Some(path),
                Err(error) => self
                    .builder
                    .warn(self.file, format!("{name} cannot be read: {}", error.cause())),
            }
        }
        None
    }
}
