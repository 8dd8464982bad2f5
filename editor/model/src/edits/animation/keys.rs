//! What is done to the selected keys.

use super::clips;
use crate::editor::command::{Command, CommandId, Commands, register_commands};
use crate::editor::{Editor, keyframes, menus, posing};
use crate::state::timeline::KeyId;
use backlot_document::{Animation, Ease, Key, Track};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Puts keys into a track in place of any at their times, and returns where they are.
fn merge(track: &mut Track, new: Vec<Key>) -> Vec<usize> {
    let mut all: Vec<_> = new
        .into_iter()
        .map(|key| (key, true))
        .chain(track.keys.drain(..).map(|key| (key, false)))
        .collect();
    all.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
    all.dedup_by(|later, kept| {
        let same = later.0.time - kept.0.time <= 5e-4;
        if same && later.1 {
            std::mem::swap(later, kept);
        }
        same
    });
    let places = all
        .iter()
        .enumerate()
        .filter(|(_, (_, new))| *new)
        .map(|(at, _)| at)
        .collect();
    track.keys = all.into_iter().map(|(key, _)| key).collect();
    places
}

/// The selected keys of each track that has any, and the rest of them.
fn parted<'a>(clip: &'a Animation, keys: &'a BTreeSet<KeyId>) -> impl Iterator<Item = (usize, Vec<Key>, Track)> + 'a {
    clip.tracks.iter().enumerate().filter_map(|(index, track)| {
        let mut indices = keys.range((index, 0)..(index + 1, 0)).map(|(_, key)| *key).peekable();
        indices.peek()?;
        let mut rest = Track::clone(track);
        let mut at = 0..;
        let taken = rest
            .keys
            .extract_if(.., |_| indices.next_if_eq(&at.next().unwrap_or_default()).is_some())
            .collect();
        Some((index, taken, rest))
    })
}

fn selected_keys(editor: &Editor) -> impl Iterator<Item = &Key> {
    let clip = editor.clip().map(|(_, clip)| clip);
    editor
        .timeline()
        .keys
        .iter()
        .filter_map(move |(track, key)| clip?.tracks.get(*track)?.keys.get(*key))
}

/// The times of the first and the last of those.
pub fn selected_span(editor: &Editor) -> Option<[f32; 2]> {
    let clip = editor.clip()?.1;
    let keys = &editor.timeline().keys;
    let ends = clip.tracks.iter().enumerate().flat_map(|(index, track)| {
        let track_keys = || keys.range((index, 0)..(index + 1, 0));
        track_keys()
            .next()
            .into_iter()
            .chain(track_keys().next_back())
            .filter_map(|(_, key)| track.keys.get(*key))
    });
    ends.map(|key| [key.time; 2])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Selects the keys of some tracks between two times, besides those that are.
pub fn select_keys(editor: &mut Editor, tracks: impl IntoIterator<Item = usize>, [from, to]: [f32; 2]) {
    let Some(clip) = editor.clip().map(|(_, clip)| clip.clone()) else {
        return;
    };
    let within = |index: usize| {
        let keys = clip.tracks.get(index).map_or(&[][..], |track| &track.keys);
        (keys.partition_point(|key| key.time < from - 5e-4)..keys.partition_point(|key| key.time <= to + 5e-4))
            .map(move |key| (index, key))
    };
    editor
        .timeline_mut()
        .keys
        .append(&mut tracks.into_iter().flat_map(within).collect());
}

/// Shows a change to each selected key, made to it as it was before the gesture, which is then open. `change` is given
/// the index of the key's track.
pub fn preview_keys(editor: &mut Editor, change: impl Fn(usize, &mut Key)) {
    let now = || Some((editor.clip()?.1.clone(), editor.timeline().keys.clone()));
    let Some((old, keys)) = editor.timeline().held.clone().or_else(now) else {
        return;
    };
    let mut clip = Animation::clone(&old);
    let mut selected = Vec::new();
    for (index, mut taken, mut track) in parted(&old, &keys) {
        for key in &mut taken {
            change(index, key);
            key.time = key.time.clamp(0.0, 1e5);
            if track.is_turn() && !key.value.numbers.is_normalized() {
                key.value.numbers = key.value.numbers.normalize_or(glam::Vec4::W);
            }
            clip.length = clip.length.max(key.time);
        }
        selected.extend(merge(&mut track, taken).into_iter().map(|key| (index, key)));
        clip.tracks[index] = Arc::new(track);
    }
    editor.timeline_mut().held = Some((old, keys));
    clips::preview_clip(editor, |edited| *edited = clip);
    editor.timeline_mut().keys = selected.into_iter().collect();
}

/// The same for stretching them, so that the two times `from` come to be `to`. A move keeps those as far apart.
pub fn preview_key_times(editor: &mut Editor, from: [f32; 2], to: [f32; 2]) {
    let factor = if from[0] == from[1] {
        1.0
    } else {
        (to[1] - to[0]) / (from[1] - from[0])
    };
    let moves = (factor - 1.0).abs() < 1e-4;
    let rate = editor.clip().map_or(1.0, |(_, clip)| clip.rate.max(1) as f32);
    preview_keys(editor, |_, key| {
        key.time = to[0] + (key.time - from[0]) * factor;
        // This only takes off the noise of the sum. Snapping would make keys swallow each other.
        let frame = (key.time * rate).round() / rate;
        key.time = if (frame - key.time).abs() < 2e-4 {
            frame
        } else {
            key.time
        };
        if !moves && factor.is_normal() {
            key.slopes = if factor < 0.0 {
                [key.slopes[1], key.slopes[0]]
            } else {
                key.slopes
            }
            .map(|slope| slope / factor);
        }
    });
}

fn set_ease(editor: &mut Editor, ease: Ease) {
    preview_keys(editor, |_, key| {
        key.ease = if key.value.word.is_some() { Ease::Step } else { ease }
    });
    editor.commit("Change the curve of keys");
}

pub(crate) fn delete_keys(editor: &mut Editor, label: &str) {
    let keys = std::mem::take(&mut editor.timeline_mut().keys);
    clips::preview_clip(editor, |clip| {
        for (index, _, rest) in parted(&clip.clone(), &keys) {
            clip.tracks[index] = Arc::new(rest);
        }
        clip.tracks.retain(|track| !track.keys.is_empty());
    });
    editor.commit(label);
}

pub(crate) fn copy_keys(editor: &mut Editor) {
    let Some((_, clip)) = editor.clip() else { return };
    editor.timeline_mut().copied = parted(clip, &editor.timeline().keys)
        .map(|(_, keys, rest)| Track { keys, ..rest })
        .collect();
}

pub(crate) fn has_copied_keys(editor: &Editor) -> bool {
    !editor.timeline().copied.is_empty()
}

/// They begin at the playhead. Those of one entity go onto the selected ones that have their components.
pub(crate) fn paste_keys(editor: &mut Editor) {
    let copied = &editor.timeline().copied;
    let shift = editor.timeline().time
        - copied
            .iter()
            .filter_map(|track| track.keys.first())
            .map(|key| key.time)
            .fold(f32::MAX, f32::min);
    let fitting = editor.selected().filter(|entity| {
        copied
            .iter()
            .all(|track| track.target == copied[0].target && entity.component(&track.component).is_some())
    });
    // The Animator is often selected only to show its clips.
    let targets = fitting
        .filter_map(|entity| keyframes::target_of(editor, entity))
        .filter(|target| !target.is_empty());
    let moved: Vec<_> = targets
        .flat_map(|target| {
            copied.iter().map(|track| Track {
                id: None,
                target: target.into(),
                ..track.clone()
            })
        })
        .collect();
    let tracks = if moved.is_empty() { copied.clone() } else { moved };
    let mut selected = BTreeSet::new();
    clips::preview_clip(editor, |clip| {
        for mut track in tracks {
            let keys: Vec<_> = track
                .keys
                .drain(..)
                .map(|key| Key {
                    time: key.time + shift,
                    ..key
                })
                .collect();
            clip.length = keys.iter().map(|key| key.time).fold(clip.length, f32::max);
            let index = clip
                .tracks
                .iter()
                .position(|other| other.address() == track.address())
                .unwrap_or(clip.tracks.len());
            if index == clip.tracks.len() {
                clip.tracks.push(Arc::new(track.clone()));
            }
            if clip.tracks[index].width == track.width {
                selected.extend(
                    merge(Arc::make_mut(&mut clip.tracks[index]), keys)
                        .into_iter()
                        .map(|key| (index, key)),
                );
            }
        }
    });
    editor.commit("Paste keys");
    editor.timeline_mut().keys = selected;
    posing::pose(editor);
}

fn add_ease<'a>(commands: &'a mut Commands, id: CommandId, label: &'static str, ease: Ease) -> &'a mut Command {
    commands
        .add(id, label)
        .unless_playing()
        .when(|editor| !editor.timeline().keys.is_empty())
        .checked(move |editor| selected_keys(editor).next().is_some_and(|key| key.ease == ease))
        .run(move |editor| set_ease(editor, ease))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    add_ease(commands, "StepKeys", "Step", Ease::Step).menu(menus::CURVES, 10);
    add_ease(commands, "LinearKeys", "Linear", Ease::Linear).menu(menus::CURVES, 20);
    add_ease(commands, "EaseIn", "Ease in", Ease::In).menu(menus::CURVES, 30);
    add_ease(commands, "EaseOut", "Ease out", Ease::Out).menu(menus::CURVES, 40);
    add_ease(commands, "EaseInOut", "Ease in and out", Ease::InOut).menu(menus::CURVES, 50);
    add_ease(commands, "BezierKeys", "Bézier", Ease::Bezier).menu(menus::CURVES, 60);
}
