//! The pictures of a model's materials: finding them, working several into one, and where they lie on the surface.

use crate::builder::Builder;
use crate::source;
use backlot_document::{Alpha, AssetPath, ImageSettings, MapKind, MapPlacement, Material, Wrap, WrapDown};
use glam::{Affine2, Vec2, Vec3, vec2};
use image::{GrayImage, Luma, Pixel, Rgba, RgbaImage, imageops};
use std::path::Path;

/// A picture that a material names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Picture<'a> {
    /// The file that names it.
    pub from: &'a Path,
    /// Its path as that file has it.
    pub reference: &'a str,
    /// Its bytes, if the file holds them.
    pub embedded: Option<&'a [u8]>,
}

impl Picture<'_> {
    fn file_name(&self) -> &str {
        self.reference.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    fn stem(&self) -> String {
        source::stem(Path::new(self.file_name()))
    }

    /// Its reference, or one to where a missing picture usually is: model sites and exporters keep them in a folder of their own.
    fn located(&self) -> String {
        let name = self.file_name();
        let places = [
            self.reference.to_owned(),
            format!("../textures/{name}"),
            format!("textures/{name}"),
            format!("{}.fbm/{name}", source::stem(self.from)),
        ];
        let found = places
            .into_iter()
            .find(|place| source::resolve(self.from, place).is_file());
        found.unwrap_or_else(|| self.reference.to_owned())
    }

    /// Adds it to the project. One that is missing gets a placeholder, and one that is held but damaged is left out.
    pub(crate) fn copy(&self, builder: &mut Builder) -> Option<AssetPath> {
        let settings = ImageSettings::default();
        let Some(bytes) = self.embedded else {
            return Some(builder.image_or_placeholder(self.from, &self.located(), settings));
        };
        // The ending in the file is often wrong, but a TGA has no other mark.
        let ending = match image::guess_format(bytes) {
            Ok(format) => format.extensions_str().first().unwrap_or(&"png"),
            Err(_) => "tga",
        };
        let name = format!("{}.{ending}", self.stem());
        match builder.image_from(Path::new(&name), bytes.to_vec(), settings) {
            Ok(path) => Some(path),
            Err(error) => {
                self.leave_out(error.cause(), builder);
                None
            }
        }
    }

    fn leave_out(&self, cause: impl std::fmt::Display, builder: &mut Builder) {
        builder.warn(self.from, format!("the image {} is left out: {cause}", self.reference));
    }

    /// Reads it without adding it to the project. If that fails, there is a warning.
    fn pixels(&self, builder: &mut Builder) -> Option<RgbaImage> {
        let bytes = match self.embedded {
            Some(bytes) => bytes.to_vec(),
            None => match builder.read_picture(&source::resolve(self.from, &self.located())) {
                Ok(bytes) => bytes,
                Err(error) => {
                    self.leave_out(error.cause(), builder);
                    return None;
                }
            },
        };
        match crate::images::decode(bytes) {
            Ok(pixels) => Some(pixels),
            Err(cause) => {
                self.leave_out(cause, builder);
                None
            }
        }
    }

    /// Adds it if it is a normal map. The same slots of a material are as often given heights.
    pub(crate) fn copy_normal_map(&self, builder: &mut Builder) -> Option<AssetPath> {
        let pixels = self.pixels(builder)?;
        if pixels.pixels().filter(|pixel| is_normal(pixel)).count() * 2 <= pixels.pixels().len() {
            builder.warn(self.from, "its bump maps of heights are left out; normal maps are kept");
            return None;
        }
        self.copy(builder)
    }
}

/// Whether a pixel is blue, or else is no grey and is a direction that leans steeply.
fn is_normal(pixel: &Rgba<u8>) -> bool {
    let Rgba([red, green, blue, _]) = *pixel;
    let direction = Vec3::from([red, green, blue].map(f32::from)) / 127.5 - 1.0;
    let is_grey = red.abs_diff(blue) < 8 && green.abs_diff(blue) < 8;
    blue > red.max(green) || (!is_grey && direction.z > 0.0 && (direction.length() - 1.0).abs() < 0.1)
}

/// What a picture that holds one number is read by.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Channel {
    /// Its alpha if it has any, or else its brightness.
    Coverage,
    Brightness,
    /// Red is 0, and alpha 3.
    One(usize),
}

/// A picture of one number, such as opacity or roughness.
#[derive(Clone, Copy)]
pub(crate) struct GreyMap<'a> {
    pub picture: Picture<'a>,
    pub channel: Channel,
}

impl GreyMap<'_> {
    fn values(&self, builder: &mut Builder) -> Option<GrayImage> {
        let pixels = self.picture.pixels(builder)?;
        let channel = match self.channel {
            Channel::Coverage if pixels.pixels().any(|pixel| pixel[3] < u8::MAX) => Channel::One(3),
            channel => channel,
        };
        Some(GrayImage::from_fn(
            pixels.width(),
            pixels.height(),
            |x, y| match channel {
                Channel::One(index) => Luma([pixels[(x, y)][index]]),
                Channel::Coverage | Channel::Brightness => pixels[(x, y)].to_luma(),
            },
        ))
    }
}

/// The size of the one that has more pixels. The larger of each side could be far more than either has.
fn larger(a: (u32, u32), b: (u32, u32)) -> (u32, u32) {
    std::cmp::max_by_key(a, b, |(width, height)| u64::from(*width) * u64::from(*height))
}

/// The pixel of a picture that lies where one of a picture of another size does.
fn stretched<P: Pixel>(
    picture: &image::ImageBuffer<P, Vec<P::Subpixel>>,
    (x, y): (u32, u32),
    (width, height): (u32, u32),
) -> Option<P> {
    if picture.dimensions() == (width, height) {
        return Some(picture[(x, y)]);
    }
    let share = |at: u32, length: u32| (at as f32 + 0.5) / length as f32;
    imageops::sample_bilinear(picture, share(x, width), share(y, height))
}

fn add_drawn(picture: &Picture, suffix: &str, pixels: &RgbaImage, builder: &mut Builder) -> Option<AssetPath> {
    let added = builder.drawn(&format!("{} {suffix}", picture.stem()), pixels);
    added
        .inspect_err(|error| picture.leave_out(error.cause(), builder))
        .ok()
}

/// Gives a material its texture, with a picture of opacity worked in as its alpha, and the transparency that this needs.
pub(crate) fn set_texture(
    material: &mut Material,
    colors: Option<Picture>,
    opacity: Option<GreyMap>,
    builder: &mut Builder,
) {
    // Exporters name the texture a second time to say that its own alpha counts.
    let mask = opacity.filter(|mask| Some(mask.picture) != colors || mask.channel != Channel::Coverage);
    let masked = mask.and_then(|mask| masked(colors, mask, builder));
    material.texture = masked.or_else(|| colors?.copy(builder));
    let image = material
        .texture
        .as_ref()
        .and_then(|path| builder.document().image(path));
    let pixels = image.and_then(|image| image.decode().ok());
    let share = |alphas: std::ops::Range<u8>| {
        pixels.as_ref().map_or(0.0, |pixels| {
            pixels.pixels().filter(|pixel| alphas.contains(&pixel[3])).count() as f64 / pixels.pixels().len() as f64
        })
    };
    let holes = share(0..128);
    // A leaf is half clear only along its edge, and a pane all over.
    material.alpha = if material.color.0[3] < u8::MAX || (opacity.is_some() && share(16..240) > 0.25) {
        Alpha::Blend
    } else if holes > 0.0 && (holes < 1.0 || mask.is_some()) {
        Alpha::CutOut
    } else {
        Alpha::Opaque
    };
}

fn masked(colors: Option<Picture>, mask: GreyMap, builder: &mut Builder) -> Option<AssetPath> {
    let alphas = mask.values(builder)?;
    let pixels = match colors {
        Some(colors) => colors.pixels(builder)?,
        None => RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])),
    };
    let size = larger(pixels.dimensions(), alphas.dimensions());
    let masked = RgbaImage::from_fn(size.0, size.1, |x, y| {
        let mut pixel = stretched(&pixels, (x, y), size).unwrap_or(Rgba([0; 4]));
        pixel[3] = stretched(&alphas, (x, y), size).map_or(0, |alpha| alpha[0]);
        pixel
    });
    add_drawn(&colors.unwrap_or(mask.picture), "masked", &masked, builder)
}

/// Gives a material one metal map for a picture of its roughness and one of how metallic it is. Each takes its number's place.
pub(crate) fn set_metal_map(
    material: &mut Material,
    roughness: Option<GreyMap>,
    metallic: Option<GreyMap>,
    builder: &mut Builder,
) {
    let Some(first) = roughness.or(metallic) else { return };
    let maps = [roughness, metallic].map(|map| map?.values(builder));
    let Some(size) = maps.iter().flatten().map(GrayImage::dimensions).reduce(larger) else {
        return;
    };
    let packed = RgbaImage::from_fn(size.0, size.1, |x, y| {
        let [green, blue] = maps.each_ref().map(|map| {
            let value = map.as_ref().and_then(|map| stretched(map, (x, y), size));
            value.map_or(u8::MAX, |value| value[0])
        });
        Rgba([u8::MAX, green, blue, u8::MAX])
    });
    material.metal_map = add_drawn(&first.picture, "metal", &packed, builder);
    if maps[0].is_some() {
        material.roughness = 1.0;
    }
    if maps[1].is_some() {
        material.metallic = 1.0;
    }
}

/// How a file lays one picture on a surface.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Mapping {
    pub tiling: Vec2,
    pub offset: Vec2,
    /// Degrees.
    pub rotation: f32,
    /// Across, and down.
    pub wraps: [Wrap; 2],
    /// Which of a mesh's sets of UVs it goes by.
    pub set: u32,
}

impl Mapping {
    /// For a format whose UVs count from a picture's bottom, and that moves them by `matrix`.
    pub(crate) fn from_bottom(matrix: Affine2, wraps: [Wrap; 2], set: u32) -> Self {
        let flip = Affine2::from_scale_angle_translation(vec2(1.0, -1.0), 0.0, Vec2::Y);
        let matrix = flip * matrix * flip;
        let Affine2 { matrix2, translation } = matrix;
        let (tiling, angle) = if matrix2.x_axis.y == 0.0 && matrix2.y_axis.x == 0.0 {
            (vec2(matrix2.x_axis.x, matrix2.y_axis.y), 0.0)
        } else {
            let angle = matrix2.x_axis.to_angle();
            let down = Vec2::from_angle(angle).perp_dot(matrix2.y_axis);
            (vec2(matrix2.x_axis.length(), down), angle)
        };
        Self {
            tiling,
            offset: translation,
            rotation: -angle.to_degrees(),
            wraps,
            set,
        }
    }
}

/// That of two pictures which have been worked into one.
pub(crate) fn joint_mapping(
    [first, second]: [Option<Mapping>; 2],
    file: &Path,
    builder: &mut Builder,
) -> Option<Mapping> {
    if first.zip(second).is_some_and(|(first, second)| first != second) {
        builder.warn(
            file,
            "a map of opacity or metal is tiled otherwise than the picture that it joins, and now lies as that",
        );
    }
    first.or(second)
}

/// Those of a material's pictures.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mappings {
    pub texture: Option<Mapping>,
    pub emissive: Option<Mapping>,
    pub normal: Option<Mapping>,
    pub metal: Option<Mapping>,
}

impl Mappings {
    /// The one that shows most comes first.
    fn all(&self) -> impl Iterator<Item = Mapping> {
        [self.texture, self.emissive, self.normal, self.metal]
            .into_iter()
            .flatten()
    }

    /// The set of UVs that a vertex has as its first.
    pub(crate) fn first_set(&self) -> u32 {
        self.all().next().map_or(0, |mapping| mapping.set)
    }

    /// The set that it has as its second, if any map needs one.
    pub(crate) fn second_set(&self) -> Option<u32> {
        self.all()
            .map(|mapping| mapping.set)
            .find(|set| *set != self.first_set())
    }

    pub(crate) fn apply(&self, material: &mut Material, file: &Path, builder: &mut Builder) {
        let Some(first) = self.all().next() else { return };
        // Adding 0 takes the sign off a zero, which would show in the Inspector.
        let sound = |value: f32| {
            if value.is_finite() {
                value.clamp(-1e7, 1e7) + 0.0
            } else {
                0.0
            }
        };
        let placement = |map, mapping: Mapping| MapPlacement {
            map,
            tiling: mapping.tiling.map(sound),
            offset: mapping.offset.map(sound),
            rotation: sound((mapping.rotation % 360.0 * 1e3).round() / 1e3),
            second_uvs: mapping.set != first.set,
        };
        let shared = placement(MapKind::Normal, first);
        material.tiling = shared.tiling;
        material.offset = shared.offset;
        material.rotation = shared.rotation;
        material.wrap = first.wraps[0];
        material.wrap_down = match first.wraps[1] {
            down if down == material.wrap => WrapDown::Same,
            Wrap::Repeat => WrapDown::Repeat,
            Wrap::Clamp => WrapDown::Clamp,
            Wrap::Mirror => WrapDown::Mirror,
        };
        for (map, mapping) in [
            (MapKind::Metal, self.metal),
            (MapKind::Normal, self.normal),
            (MapKind::Emissive, self.emissive),
        ] {
            if let Some(placement) = mapping.map(|mapping| placement(map, mapping))
                && placement != material.placement(map)
            {
                material.placements.push(placement);
            }
        }
        if self.all().any(|mapping| mapping.wraps != first.wraps) {
            builder.warn(
                file,
                "the maps of one material wrap in different ways, and all now wrap as its first",
            );
        }
        if self
            .all()
            .any(|mapping| mapping.set != first.set && Some(mapping.set) != self.second_set())
        {
            builder.warn(
                file,
                "the maps of one material go by three sets of UVs, of which two are kept",
            );
        }
    }
}

/// A vertex's second UVs reach from 0 to 1, as those of an atlas do. Others are moved to the edge, with a warning.
pub(crate) fn second_uv(uv: Vec2, warnings: &mut Vec<String>) -> [u16; 2] {
    const BEYOND: &str = "its second set of UVs reaches beyond 0 to 1, and is cut off there";
    let within = uv.clamp(Vec2::ZERO, Vec2::ONE);
    if within.distance(uv) > 1e-3 && !warnings.iter().any(|warning| warning == BEYOND) {
        warnings.push(BEYOND.into());
    }
    (within * f32::from(u16::MAX))
        .round()
        .to_array()
        .map(|share| share as u16)
}
