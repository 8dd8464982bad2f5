//! Reads the header, frames and chunks of an Aseprite file, as its `ase-file-specs.md` lays them out.

use super::blend::{BlendMode, CLEAR};
use super::error::{AsepriteError, Result};
use super::reader::{Reader, inflate};
use super::sprite::{Cel, ColorMode, Content, Encoding, Frame, Layer, LayerKind, Palette, Sprite, TileFormat, TileSet};
use crate::images::clips::{Slice, SliceKey, Tag, USUAL_MS};
use crate::images::{MOST_PIXELS, area};
use crate::models::fault::Fault;
use glam::{UVec2, ivec2, uvec2};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const HEADER_LENGTH: usize = 128;
const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;
/// Of groups in groups.
const DEEPEST: usize = 64;

mod chunk {
    pub(super) const OLD_PALETTE: u16 = 0x0004;
    pub(super) const SIX_BIT_PALETTE: u16 = 0x0011;
    pub(super) const LAYER: u16 = 0x2004;
    pub(super) const CEL: u16 = 0x2005;
    pub(super) const TAGS: u16 = 0x2018;
    pub(super) const PALETTE: u16 = 0x2019;
    pub(super) const SLICE: u16 = 0x2022;
    pub(super) const TILE_SET: u16 = 0x2023;
}

mod flag {
    pub(super) const FILE_HAS_LAYER_OPACITY: u32 = 1;
    pub(super) const FILE_COMPOSES_GROUPS: u32 = 2;
    pub(super) const LAYER_VISIBLE: u16 = 1;
    pub(super) const LAYER_BACKGROUND: u16 = 8;
    pub(super) const LAYER_REFERENCE: u16 = 64;
    pub(super) const COLOR_HAS_NAME: u16 = 1;
    pub(super) const SLICE_HAS_CENTRE: u32 = 1;
    pub(super) const SLICE_HAS_PIVOT: u32 = 2;
    pub(super) const TILES_ARE_LINKED: u32 = 1;
    pub(super) const TILES_ARE_INSIDE: u32 = 2;
    pub(super) const TILE_ZERO_IS_EMPTY: u32 = 4;
}

pub(super) fn sprite(bytes: &[u8]) -> std::result::Result<Sprite<'_>, Fault> {
    let mut file = Reader(bytes);
    let mut parser = Parser::from_header(&mut file).map_err(Fault::new)?;
    for number in 1..=parser.frame_count {
        parser
            .frame(&mut file)
            .map_err(|cause| Fault::at(format!("frame {number}"), cause))?;
    }
    Ok(parser.sprite)
}

struct Parser<'a> {
    sprite: Sprite<'a>,
    frame_count: u16,
    /// For frames without a duration, as in the oldest files.
    default_ms: u32,
    has_layer_opacity: bool,
    /// Each frame begins with that of the one before.
    palette: Rc<Palette>,
    /// The groups that the next layer may be in, from the outermost.
    open_groups: Vec<usize>,
    /// Those of all tile sets so far.
    tile_pixels: u64,
}

impl<'a> Parser<'a> {
    fn from_header(file: &mut Reader) -> Result<Self> {
        if file.0.get(4..6) != Some(&FILE_MAGIC.to_le_bytes()) {
            return Err(AsepriteError::NotAseprite);
        }
        let length = file.0.len();
        let mut header = Reader(file.bytes(HEADER_LENGTH).map_err(|_| AsepriteError::CutOff)?);
        if header.dword()? as usize > length {
            return Err(AsepriteError::CutOff);
        }
        header.skip(2)?;
        let frame_count = header.word()?;
        let size = header.size()?;
        let depth = header.word()?;
        let flags = header.dword()?;
        let speed = header.word()?;
        header.skip(8)?;
        let transparent = header.byte()?;
        header.skip(5)?;
        let ratio = uvec2(header.byte()?.into(), header.byte()?.into());
        if frame_count == 0 || area(size) == 0 {
            return Err(AsepriteError::Empty);
        }
        if area(size) > MOST_PIXELS {
            let frames = frame_count.into();
            return Err(AsepriteError::TooLarge { frames, size });
        }
        let color_mode = match depth {
            32 => ColorMode::Rgba,
            16 => ColorMode::Grey,
            8 => ColorMode::Indexed { transparent },
            other => return Err(unknown("the colour depth", other)),
        };
        let sprite = Sprite {
            size,
            color_mode,
            pixel_ratio: if ratio.min_element() == 0 { UVec2::ONE } else { ratio },
            composes_groups: flags & flag::FILE_COMPOSES_GROUPS != 0,
            layers: Vec::new(),
            frames: Vec::new(),
            tile_sets: BTreeMap::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            warnings: BTreeSet::new(),
        };
        Ok(Self {
            sprite,
            frame_count,
            default_ms: if speed == 0 { USUAL_MS } else { speed.into() },
            has_layer_opacity: flags & flag::FILE_HAS_LAYER_OPACITY != 0,
            palette: Rc::new([CLEAR; 256]),
            open_groups: Vec::new(),
            tile_pixels: 0,
        })
    }

    fn frame(&mut self, file: &mut Reader<'a>) -> Result<()> {
        let mut frame = file.part().map_err(|_| AsepriteError::CutOff)?;
        if frame.word()? != FRAME_MAGIC {
            return Err(AsepriteError::NoFrameHere);
        }
        let old_count = frame.word()?;
        let ms = frame.word()?;
        frame.skip(2)?;
        let count = match frame.dword()? {
            0 => old_count.into(),
            count => count,
        };
        let mut cels = BTreeMap::new();
        let mut has_new_palette = false;
        for _ in 0..count {
            let mut data = frame.part()?;
            match data.word()? {
                chunk::OLD_PALETTE if !has_new_palette => self.old_palette(data, |value| value)?,
                chunk::SIX_BIT_PALETTE if !has_new_palette => {
                    self.old_palette(data, |value| value << 2 | value >> 4)?
                }
                chunk::PALETTE => {
                    self.palette(data)?;
                    has_new_palette = true;
                }
                chunk::LAYER => self.layer(data)?,
                chunk::CEL => self.cel(data, &mut cels)?,
                chunk::TAGS => self.tags(data)?,
                chunk::SLICE => self.slice(data)?,
                chunk::TILE_SET => self.tile_set(data)?,
                // Colour profiles, user data, and whatever a later version adds.
                _ => {}
            }
        }
        self.sprite.frames.push(Frame {
            ms: if ms == 0 { self.default_ms } else { ms.into() },
            palette: self.palette.clone(),
            cels,
        });
        Ok(())
    }

    fn old_palette(&mut self, mut data: Reader, to_byte: fn(u8) -> u8) -> Result<()> {
        let palette = Rc::make_mut(&mut self.palette);
        let mut index = 0;
        for _ in 0..data.word()? {
            index += usize::from(data.byte()?);
            let count = match data.byte()? {
                0 => 256,
                count => usize::from(count),
            };
            for _ in 0..count {
                let [red, green, blue] = data.array()?.map(to_byte);
                if let Some(entry) = palette.get_mut(index) {
                    *entry = [red, green, blue, u8::MAX];
                }
                index += 1;
            }
        }
        Ok(())
    }

    fn palette(&mut self, mut data: Reader) -> Result<()> {
        let palette = Rc::make_mut(&mut self.palette);
        let length = data.dword()? as usize;
        let first = data.dword()?;
        let last = data.dword()?;
        data.skip(8)?;
        if let Some(dropped) = palette.get_mut(length..) {
            dropped.fill(CLEAR);
        }
        for index in first..=last {
            let flags = data.word()?;
            let color = data.array()?;
            if flags & flag::COLOR_HAS_NAME != 0 {
                data.string()?;
            }
            if let Some(entry) = palette.get_mut(index as usize) {
                *entry = color;
            }
        }
        Ok(())
    }

    fn layer(&mut self, mut data: Reader) -> Result<()> {
        let flags = data.word()?;
        let kind = data.word()?;
        let level = data.word()?;
        data.skip(4)?;
        let blend_mode = data.word()?;
        let opacity = data.byte()?;
        data.skip(3)?;
        let name = data.string()?;
        let kind = match kind {
            0 => LayerKind::Image,
            1 => LayerKind::Group,
            2 => LayerKind::TileMap {
                tile_set: data.dword()?,
            },
            other => return Err(unknown("the kind of layer", other)),
        };
        self.open_groups.truncate(level.into());
        let layers = &mut self.sprite.layers;
        let parent = self.open_groups.last().copied();
        let mut layer = Layer {
            name,
            kind,
            parent,
            is_visible: flags & flag::LAYER_VISIBLE != 0 && parent.is_none_or(|group| layers[group].is_visible),
            is_reference: flags & flag::LAYER_REFERENCE != 0,
            is_background: flags & flag::LAYER_BACKGROUND != 0,
            blend_mode: BlendMode::Normal,
            opacity: u8::MAX,
        };
        let is_group = kind == LayerKind::Group;
        if !layer.is_background && (!is_group || self.sprite.composes_groups) {
            layer.blend_mode = BlendMode::from_number(blend_mode).ok_or(unknown("the blend mode", blend_mode))?;
            if self.has_layer_opacity || is_group {
                layer.opacity = opacity;
            }
        }
        if is_group {
            if self.open_groups.len() == DEEPEST {
                return Err(AsepriteError::TooDeep);
            }
            self.open_groups.push(layers.len());
        }
        layers.push(layer);
        Ok(())
    }

    fn cel(&self, mut data: Reader<'a>, cels: &mut BTreeMap<usize, Cel<'a>>) -> Result<()> {
        let layer = usize::from(data.word()?);
        let position = ivec2(data.short()?.into(), data.short()?.into());
        let opacity = data.byte()?;
        let kind = data.word()?;
        let z_index = data.short()?;
        data.skip(5)?;
        if layer >= self.sprite.layers.len() {
            return Err(AsepriteError::Missing {
                what: "layer",
                number: layer as u32,
            });
        }
        let content = if kind == 1 {
            let frame = self.sprite.frames.get(usize::from(data.word()?));
            // Aseprite too takes a link to nothing as an empty cel.
            let Some(linked) = frame.and_then(|frame| frame.cels.get(&layer)) else {
                return Ok(());
            };
            linked.content
        } else {
            content(data, kind)?
        };
        let cel = Cel {
            position,
            opacity,
            z_index,
            content,
        };
        cels.insert(layer, cel);
        Ok(())
    }

    fn tags(&mut self, mut data: Reader) -> Result<()> {
        let count = data.word()?;
        data.skip(8)?;
        for _ in 0..count {
            let first = data.word()?.into();
            let last = data.word()?.into();
            let direction = data.byte()?;
            let repeat = data.word()?.into();
            data.skip(10)?;
            self.sprite.tags.push(Tag {
                name: data.string()?,
                first,
                last,
                is_reversed: matches!(direction, 1 | 3),
                is_ping_pong: matches!(direction, 2 | 3),
                repeat,
            });
        }
        Ok(())
    }

    fn slice(&mut self, mut data: Reader) -> Result<()> {
        let count = data.dword()?;
        let flags = data.dword()?;
        data.skip(4)?;
        let name = data.string()?;
        let mut keys = Vec::new();
        for _ in 0..count {
            keys.push(SliceKey {
                frame: data.dword()?,
                position: ivec2(data.long()?, data.long()?),
                size: uvec2(data.dword()?, data.dword()?),
            });
            if flags & flag::SLICE_HAS_CENTRE != 0 {
                data.skip(16)?;
                self.sprite
                    .warnings
                    .insert("the nine-patch centres of slices are left out");
            }
            if flags & flag::SLICE_HAS_PIVOT != 0 {
                data.skip(8)?;
                self.sprite
                    .warnings
                    .insert("the pivots of slices are left out; set the Sprite's Anchor");
            }
        }
        self.sprite.slices.push(Slice { name, keys });
        Ok(())
    }

    fn tile_set(&mut self, mut data: Reader) -> Result<()> {
        let id = data.dword()?;
        let flags = data.dword()?;
        let count = data.dword()?;
        let tile_size = data.size()?;
        data.skip(16)?;
        data.string()?;
        if flags & flag::TILES_ARE_LINKED != 0 {
            data.skip(8)?;
        }
        let mut pixels = Vec::new();
        if flags & flag::TILES_ARE_INSIDE == 0 {
            self.sprite
                .warnings
                .insert("tiles that are kept in another file are left out");
        } else {
            let pixel_count = area(tile_size) * u64::from(count);
            self.tile_pixels = self.tile_pixels.saturating_add(pixel_count);
            if self.tile_pixels > MOST_PIXELS {
                return Err(AsepriteError::PartTooLarge("a tile set"));
            }
            let packed_length = data.dword()? as usize;
            let length = pixel_count as usize * self.sprite.color_mode.bytes_per_pixel();
            pixels = inflate(data.bytes(packed_length)?, length)?;
        }
        let empty = if flags & flag::TILE_ZERO_IS_EMPTY == 0 {
            u32::MAX
        } else {
            0
        };
        let set = TileSet {
            tile_size,
            pixels,
            empty,
        };
        self.sprite.tile_sets.insert(id, set);
        Ok(())
    }
}

fn unknown(what: &'static str, value: u16) -> AsepriteError {
    AsepriteError::Unknown { what, value }
}

/// The rest of a cel that is no link.
fn content(mut data: Reader<'_>, kind: u16) -> Result<Content<'_>> {
    let size = data.size()?;
    if area(size) > MOST_PIXELS {
        return Err(AsepriteError::PartTooLarge("a cel"));
    }
    let encoding = match kind {
        0 => Encoding::RawPixels,
        2 => Encoding::PackedPixels,
        3 => {
            let bytes = match data.word()? {
                bits @ (8 | 16 | 32) => usize::from(bits / 8),
                other => return Err(unknown("the length of a tile's number", other)),
            };
            let format = TileFormat {
                bytes,
                id: data.dword()?,
                flip_x: data.dword()?,
                flip_y: data.dword()?,
                flip_diagonal: data.dword()?,
            };
            data.skip(10)?;
            Encoding::PackedTiles(format)
        }
        other => return Err(unknown("the kind of cel", other)),
    };
    Ok(Content {
        size,
        bytes: data.0,
        encoding,
    })
}
