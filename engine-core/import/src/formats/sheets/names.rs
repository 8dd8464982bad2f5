//! Finds the animations of a sheet that has no tags, from its frames' names.

use super::atlas::{Animation, Frame};
use std::collections::HashMap;

/// "hero/walk_02.png" is number 2 of "hero/walk".
fn name_and_number(frame: &Frame) -> Option<(&str, u32)> {
    if let Some(index) = frame.index {
        return Some((&frame.name, index));
    }
    let stem = match frame.name.rsplit_once('.') {
        Some((stem, ending)) if ending.bytes().all(|letter| letter.is_ascii_alphabetic()) => stem,
        _ => &frame.name,
    };
    let stem = stem.trim_end_matches(')');
    let name = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let number = stem[name.len()..].parse().ok()?;
    Some((name.trim_end_matches(['_', '-', ' ', '/', '.', '(']), number))
}

/// One for each name that several frames have with a number, in the order in which the names first come.
pub(super) fn animations(frames: &[Frame]) -> Vec<Animation> {
    let mut animations = Vec::new();
    let mut places = HashMap::new();
    for (frame_number, frame) in (0..).zip(frames) {
        let Some((name, _)) = name_and_number(frame) else {
            continue;
        };
        let place = *places.entry(name).or_insert(animations.len());
        if place == animations.len() {
            animations.push(Animation {
                name: name.into(),
                frames: Vec::new(),
            });
        }
        animations[place].frames.push(frame_number);
    }
    animations.retain(|animation| animation.frames.len() > 1);
    for animation in &mut animations {
        animation
            .frames
            .sort_by_cached_key(|frame| name_and_number(&frames[*frame as usize]));
    }
    animations
}
