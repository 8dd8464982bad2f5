//! The JSON of Aseprite and TexturePacker, as a hash or an array, with PixiJS's animations and Phaser's several images.

use super::atlas::{Animation, Atlas, Frame, NINE_PATCH_WARNING, PIVOT_WARNING, Page, Region, Turn};
use crate::images::clips::{Slice, SliceKey, Tag};
use backlot_document::{Result, parse_json};
use glam::{DVec2, UVec2, dvec2};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;
use std::path::Path;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Data {
    frames: Entries<Entry>,
    textures: Vec<Texture>,
    animations: Value,
    meta: Meta,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Texture {
    image: String,
    frames: Entries<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: String,
    frame_tags: Vec<FrameTag>,
    slices: Vec<SliceData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(alias = "name")]
    filename: Option<Value>,
    /// With the size that it has upright.
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    trimmed: Option<bool>,
    sprite_source_size: Option<Point>,
    source_size: Option<Size>,
    duration: Option<f64>,
    #[serde(alias = "anchor")]
    pivot: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
struct Rect {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

#[derive(Clone, Copy, Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: f64,
    h: f64,
}

#[derive(Deserialize)]
struct FrameTag {
    #[serde(default)]
    name: String,
    from: i64,
    to: i64,
    #[serde(default)]
    direction: String,
    /// Aseprite writes this number in quotes.
    #[serde(default)]
    repeat: Value,
}

#[derive(Deserialize)]
struct SliceData {
    #[serde(default)]
    name: String,
    keys: Vec<KeyData>,
}

#[derive(Deserialize)]
struct KeyData {
    frame: u32,
    bounds: Rect,
    center: Option<IgnoredAny>,
    pivot: Option<IgnoredAny>,
}

/// The items of an array or a hash, each with its key. A map would lose those whose keys are alike, and tags count them.
struct Entries<T>(Vec<(String, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an array or a hash of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(item) = items.next_element()? {
            entries.push((String::new(), item));
        }
        Ok(Entries(entries))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut items: A) -> std::result::Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = items.next_entry()? {
            entries.push(entry);
        }
        Ok(Entries(entries))
    }
}

/// Just enough to tell a sheet from other JSON, without keeping what a large map holds.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline {
    frames: Entries<BTreeMap<String, IgnoredAny>>,
    textures: Vec<Outline>,
}

impl Outline {
    fn has_frames(&self) -> bool {
        self.frames.0.iter().any(|(_, entry)| entry.contains_key("frame")) || self.textures.iter().any(Self::has_frames)
    }
}

pub(super) fn is_sheet(text: &str) -> bool {
    text.contains("\"frames\"") && serde_json::from_str(text).is_ok_and(|outline: Outline| outline.has_frames())
}

pub(super) fn read(file: &Path, text: &str) -> Result<Atlas> {
    let mut data: Data = parse_json(file.display(), text.as_bytes())?;
    if data.textures.is_empty() {
        data.textures.push(Texture {
            image: data.meta.image,
            frames: data.frames,
        });
    }
    let mut atlas = Atlas::default();
    for texture in data.textures {
        for (key, entry) in texture.frames.0 {
            if entry.pivot.is_some_and(|pivot| pivot.get() != DVec2::splat(0.5)) {
                atlas.warnings.insert(PIVOT_WARNING);
            }
            atlas.frames.push(entry.into_frame(key, atlas.pages.len()));
        }
        atlas.pages.push(Page {
            image: texture.image,
            ..Page::default()
        });
    }
    atlas.tags = data.meta.frame_tags.into_iter().map(FrameTag::into_tag).collect();
    atlas.animations = animations(&data.animations, &atlas.frames);
    for slice in data.meta.slices {
        if slice.keys.iter().any(|key| key.center.is_some()) {
            atlas.warnings.insert(NINE_PATCH_WARNING);
        }
        if slice.keys.iter().any(|key| key.pivot.is_some()) {
            atlas.warnings.insert(PIVOT_WARNING);
        }
        let keys = slice.keys.iter().map(|key| SliceKey {
            frame: key.frame,
            position: key.bounds.position().as_ivec2(),
            size: key.bounds.size(),
        });
        atlas.slices.push(Slice {
            keys: keys.collect(),
            name: slice.name,
        });
    }
    Ok(atlas)
}

/// From lists of the frames' names, each under a name of its own.
fn animations(lists: &Value, frames: &[Frame]) -> Vec<Animation> {
    let numbers: HashMap<&str, u32> = frames.iter().map(|frame| frame.name.as_str()).zip(0..).collect();
    let mut animations = Vec::new();
    for (name, list) in lists.as_object().into_iter().flatten() {
        let names = list.as_array().into_iter().flatten().filter_map(Value::as_str);
        animations.push(Animation {
            name: name.clone(),
            frames: names.filter_map(|name| numbers.get(name).copied()).collect(),
        });
    }
    animations
}

impl Rect {
    fn position(self) -> DVec2 {
        dvec2(self.x, self.y).round()
    }

    fn size(self) -> UVec2 {
        dvec2(self.w, self.h).round().as_uvec2()
    }
}

impl Point {
    fn get(self) -> DVec2 {
        dvec2(self.x, self.y)
    }
}

impl Entry {
    fn into_frame(self, key: String, page: usize) -> Frame {
        let turn = if self.rotated { Turn::Clockwise } else { Turn::None };
        let size = self.frame.size();
        let source_size = self.source_size.map(|size| dvec2(size.w, size.h).round().as_uvec2());
        let mut region = Region {
            page,
            position: self.frame.position().as_uvec2(),
            size: turn.of_size(size),
            turn,
            offset: Default::default(),
            untrimmed_size: size,
        };
        if self.trimmed != Some(false)
            && let Some(untrimmed_size) = source_size.filter(|size| size.min_element() > 0)
        {
            let offset = self.sprite_source_size.map(Point::get).unwrap_or_default();
            region.offset = offset.round().as_ivec2();
            region.untrimmed_size = untrimmed_size;
        }
        Frame {
            name: match self.filename {
                Some(Value::String(name)) => name,
                Some(Value::Number(number)) => number.to_string(),
                _ => key,
            },
            index: None,
            ms: self.duration.map(|ms| ms.round() as u32).filter(|ms| *ms > 0),
            region,
        }
    }
}

impl FrameTag {
    fn into_tag(self) -> Tag {
        let whole = |number: i64| number.clamp(0, u32::MAX.into()) as u32;
        let quoted = self.repeat.as_str().and_then(|text| text.parse().ok());
        Tag {
            name: self.name,
            first: whole(self.from),
            last: whole(self.to),
            is_reversed: self.direction.ends_with("reverse"),
            is_ping_pong: self.direction.starts_with("pingpong"),
            repeat: whole(quoted.or(self.repeat.as_i64()).unwrap_or(0)),
        }
    }
}
