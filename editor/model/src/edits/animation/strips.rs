//! The strip of frames that a sprite shows in a clip.

use super::{clips, keying};
use crate::editor::{Editor, keyframes};
use backlot_document::components::Sprite;
use backlot_document::{Animation, ComponentType, Ease, Key, Track};
use glam::Vec4;
use std::sync::Arc;

// The strip

fn frame_track(editor: &Editor, clip: &Animation) -> Option<usize> {
    let target = keyframes::target_of(editor, editor.sole_selected()?)?;
    clip.tracks
        .iter()
        .position(|track| track.address() == (target, Sprite::NAME, "frame", None))
}

/// The frames that the selected sprite shows in the clip, each with how many seconds it stays.
pub fn frame_strip(editor: &Editor) -> Vec<(u32, f32)> {
    let Some((clip, track)) = editor
        .clip()
        .and_then(|(_, clip)| Some((clip, &clip.tracks[frame_track(editor, clip)?])))
    else {
        return Vec::new();
    };
    let ends = track.keys.iter().skip(1).map(|key| key.time).chain([clip.length]);
    track
        .keys
        .iter()
        .zip(ends)
        .map(|(key, end)| (key.value.numbers.x as u32, end - key.time))
        .collect()
}

/// Shows another strip. The clip ends with it, unless other keys come later. A gesture is then open.
pub fn preview_strip(editor: &mut Editor, strip: &[(u32, f32)]) {
    if editor.clip().and_then(|(_, clip)| frame_track(editor, clip)).is_none() {
        keying::key_fields(editor, |_, _| vec![(Sprite::NAME.into(), "frame".into())]);
    }
    let Some(index) = editor.clip().and_then(|(_, clip)| frame_track(editor, clip)) else {
        return;
    };
    let mut end = 0.0;
    let key = |(frame, seconds): &(u32, f32)| {
        let time = end;
        end = ((time + seconds.max(0.002)) * 1e4f32).round() / 1e4;
        Key {
            ease: Ease::Step,
            ..Key::new(time, Vec4::X * *frame as f32)
        }
    };
    let keys = strip.iter().map(key).collect();
    editor.timeline_mut().keys.clear();
    clips::preview_clip(editor, |clip| {
        clip.tracks[index] = Arc::new(Track {
            keys,
            ..Track::clone(&clip.tracks[index])
        });
        clip.tracks.retain(|track| !track.keys.is_empty());
        let last = clip
            .tracks
            .iter()
            .filter_map(|track| track.keys.last())
            .map(|key| key.time)
            .fold(end, f32::max);
        clip.length = if last > 0.0 { last } else { clip.length };
    });
}
