//! The animation of a tile, as a clip that the sprite of a tile object can play.

use crate::builder::Builder;
use backlot_document::{AssetPath, Clip, Document, PixelRect, TileId, TileSet, Timed};
use glam::{UVec2, uvec2};
use image::RgbaImage;
use image::imageops::{self, FilterType};
use std::collections::{BTreeSet, HashMap};

/// Of a sheet that separate images are joined on.
const LONGEST_SIDE: u32 = 8192;

#[derive(Clone)]
pub(crate) struct Playable {
    pub image: AssetPath,
    pub clip: String,
    pub first_frame: u32,
}

/// Those that have been made, since many objects show the same tile.
#[derive(Default)]
pub(crate) struct TileAnimations(HashMap<(AssetPath, TileId), Option<Playable>>);

impl TileAnimations {
    /// `None` if the tile has no animation, or one whose pictures are missing or too large.
    pub(crate) fn of(&mut self, set: &AssetPath, tile: TileId, builder: &mut Builder) -> Option<Playable> {
        let made = self.0.entry((set.clone(), tile));
        made.or_insert_with(|| playable(set, tile, builder)).clone()
    }
}

pub(crate) fn image_of(set: &TileSet, tile: TileId) -> Option<&AssetPath> {
    set.tile(tile).image.as_ref().or(set.image.as_ref())
}

fn playable(path: &AssetPath, tile: TileId, builder: &mut Builder) -> Option<Playable> {
    let set = builder.document().tile_set(path)?.clone();
    let animation = &set.tile(tile).animation;
    let shown: BTreeSet<TileId> = animation.iter().map(|frame| frame.show).collect();
    let size = set.picture(tile, builder.document())?.1.size;
    let mut image = image_of(&set, *shown.first()?)?.clone();
    let mut rects = HashMap::new();
    for id in &shown {
        rects.insert(*id, set.picture(*id, builder.document())?.1);
    }
    let place = tile.place();
    let name = format!("{} {}.{}", set.name, place.x, place.y);
    // A sprite plays the frames of one image.
    if shown
        .iter()
        .any(|id| image_of(&set, *id) != Some(&image) || rects[id].size != size)
    {
        let sheet = joined(&set, &shown, size, builder.document(), &mut rects)?;
        image = builder.drawn(&name, &sheet).ok()?;
    }
    let timed = |frame: &Timed<TileId>| Timed {
        show: builder.frame(&image, rects[&frame.show]),
        ms: frame.ms,
    };
    let frames: Vec<_> = animation.iter().map(timed).collect();
    let first_frame = frames.first()?.show;
    let clip = Clip {
        name: name.clone(),
        frames,
        repeat: 0,
    };
    builder.set_image_clip(&image, clip);
    Some(Playable {
        image,
        clip: name,
        first_frame,
    })
}

/// Some tiles on one sheet, each stretched to `size` as Tiled stretches them to their object. `rects` gets their places.
fn joined(
    set: &TileSet,
    tiles: &BTreeSet<TileId>,
    size: UVec2,
    assets: &Document,
    rects: &mut HashMap<TileId, PixelRect>,
) -> Option<RgbaImage> {
    let count = u32::try_from(tiles.len()).ok()?;
    let columns = (count.isqrt() + 1).min(count);
    let whole = uvec2(columns, count.div_ceil(columns)).saturating_mul(size);
    if whole.max_element() > LONGEST_SIDE {
        return None;
    }
    let mut sheet = RgbaImage::new(whole.x, whole.y);
    for (index, id) in (0..).zip(tiles) {
        let (image, from) = set.picture(*id, assets)?;
        let pixels = image.decode().ok()?;
        let part = imageops::crop_imm(&*pixels, from.position.x, from.position.y, from.size.x, from.size.y).to_image();
        let position = uvec2(index % columns, index / columns) * size;
        let stretched = imageops::resize(&part, size.x, size.y, FilterType::Nearest);
        imageops::replace(&mut sheet, &stretched, position.x.into(), position.y.into());
        rects.insert(*id, PixelRect { position, size });
    }
    Some(sheet)
}
