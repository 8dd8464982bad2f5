//! Works out where the frames and clips of a sprite sheet are in its new version.

use backlot_document::components::{Flipbook, Poses, Sprite};
use backlot_document::{Clip, Entity, Id, Image};
use image::imageops::crop_imm;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct SheetChange {
    /// The new number of each frame that has moved.
    pub frames: BTreeMap<u32, u32>,
    /// The new name of each clip that has one.
    pub clips: BTreeMap<String, String>,
}

fn frame_hashes(image: &Image) -> Vec<Id> {
    let Ok(pixels) = image.decode() else { return Vec::new() };
    let rects = (0..image.frame_count()).map_while(|frame| image.frame(frame));
    let crop = |rect: backlot_document::PixelRect| {
        crop_imm(&*pixels, rect.position.x, rect.position.y, rect.size.x, rect.size.y).to_image()
    };
    rects.map(|rect| Id::of_bytes(&crop(rect))).collect()
}

impl SheetChange {
    pub(super) fn between(old: &Image, new: &Image) -> Self {
        let mut places: BTreeMap<Id, Vec<u32>> = BTreeMap::new();
        for (frame, hash) in (0..).zip(frame_hashes(new)) {
            places.entry(hash).or_default().push(frame);
        }
        // A frame that was drawn anew, or that has a twin, has moved as far as the one before it.
        let mut frames = BTreeMap::new();
        let mut shift = 0;
        for (frame, hash) in (0_u32..).zip(frame_hashes(old)) {
            let expected = frame.saturating_add_signed(shift);
            let found = places
                .get(&hash)
                .and_then(|all| all.iter().min_by_key(|place| place.abs_diff(expected)));
            let place = found.copied().unwrap_or(expected);
            shift = place as i32 - frame as i32;
            if shift != 0 && place < new.frame_count() {
                frames.insert(frame, place);
            }
        }
        let mut change = Self {
            frames,
            clips: BTreeMap::new(),
        };
        change.find_renamed_clips(&old.settings().clips, &new.settings().clips);
        change
    }

    /// A clip that is gone has become the new one that shows most of its frames.
    fn find_renamed_clips(&mut self, old: &[Clip], new: &[Clip]) {
        let lacks = |clips: &[Clip], clip: &Clip| clips.iter().all(|other| other.name != clip.name);
        for gone in old.iter().filter(|clip| lacks(new, clip)) {
            let frames: BTreeSet<u32> = gone.frames.iter().map(|frame| self.frame(frame.show)).collect();
            let common = |clip: &Clip| clip.frames.iter().filter(|frame| frames.contains(&frame.show)).count();
            let added = new.iter().filter(|clip| lacks(old, clip) && common(clip) > 0);
            if let Some(renamed) = added.max_by_key(|clip| (common(clip), std::cmp::Reverse(clip.frames.len()))) {
                self.clips.insert(gone.name.clone(), renamed.name.clone());
            }
        }
    }

    pub(super) fn frame(&self, old: u32) -> u32 {
        self.frames.get(&old).copied().unwrap_or(old)
    }

    pub(super) fn renumber(&self, old: &Entity, entity: &mut Entity) {
        if let (Some(old), Some(sprite)) = (old.get::<Sprite>(), entity.get::<Sprite>()) {
            entity.set(Sprite {
                frame: self.frame(old.frame),
                ..sprite.clone()
            });
        }
        if let (Some(old), Some(flipbook)) = (old.get::<Flipbook>(), entity.get::<Flipbook>())
            && flipbook.clip.is_empty()
        {
            entity.set(Flipbook {
                frames: old.frames.map(|frame| self.frame(frame)),
                ..flipbook.clone()
            });
        }
        // With a row for each way, its numbers are columns.
        if let (Some(old), Some(poses)) = (old.get::<Poses>(), entity.get::<Poses>())
            && poses.ways == backlot_document::components::Ways::Mirrored
        {
            let [idle, run, attack, hurt] =
                [old.idle, old.run, old.attack, old.hurt].map(|frames| frames.map(|frame| self.frame(frame)));
            entity.set(Poses {
                idle,
                run,
                attack: if old.has_attack { attack } else { poses.attack },
                hurt: if old.has_hurt { hurt } else { poses.hurt },
                jump: self.frame(old.jump),
                ..poses.clone()
            });
        }
    }
}
