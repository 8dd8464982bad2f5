//! What is done to the selected keys.

use crate::Editor;
use backlot_document::{Animation, Ease, Key, Track};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The index of a track in its clip, and of a key in that.
pub type KeyId = (usize, usize);

/// Puts keys into a track in place of any at their times, and returns where they are.
fn merge(track: &mut Track, new: Vec<Key>) -> Vec<usize> {
    let mut all = Vec::from_iter(
        new.into_iter()
            .map(|key| (key, true))
            .chain(track.keys.drain(..).map(|key| (key, false))),
    );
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
        let (mut rest, mut at) = (Track::clone(track), 0..);
        let taken = rest
            .keys
            .extract_if(.., |_| indices.next_if_eq(&at.next().unwrap_or_default()).is_some())
            .collect();
        Some((index, taken, rest))
    })
}

impl Editor {
    pub(crate) fn selected_keys(&self) -> impl Iterator<Item = &Key> {
        let clip = self.clip().map(|(_, clip)| clip);
        self.timeline
            .keys
            .iter()
            .filter_map(move |(track, key)| clip?.tracks.get(*track)?.keys.get(*key))
    }

    /// The times of the first and the last of those.
    pub fn selected_span(&self) -> Option<[f32; 2]> {
        let (clip, keys) = (self.clip()?.1, &self.timeline.keys);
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
    pub fn select_keys(&mut self, tracks: impl IntoIterator<Item = usize>, [from, to]: [f32; 2]) {
        let Some(clip) = self.clip().map(|(_, clip)| clip.clone()) else {
            return;
        };
        let within = |index: usize| {
            let keys = clip.tracks.get(index).map_or(&[][..], |track| &track.keys);
            (keys.partition_point(|key| key.time < from - 5e-4)..keys.partition_point(|key| key.time <= to + 5e-4))
                .map(move |key| (index, key))
        };
        self.timeline
            .keys
            .append(&mut tracks.into_iter().flat_map(within).collect());
    }

    /// Shows a change to each selected key, made to it as it was before the gesture, which is then open. `change` is given
    /// the index of the key's track.
    pub fn preview_keys(&mut self, change: impl Fn(usize, &mut Key)) {
        let now = || Some((self.clip()?.1.clone(), self.timeline.keys.clone()));
        let Some((old, keys)) = self.timeline.held.clone().or_else(now) else {
            return;
        };
        let (mut clip, mut selected) = (Animation::clone(&old), Vec::new());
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
        self.timeline.held = Some((old, keys));
        self.preview_clip(|edited| *edited = clip);
        self.timeline.keys = selected.into_iter().collect();
    }

    /// The same for stretching them, so that the two times `from` come to be `to`. A move keeps those as far apart.
    pub fn preview_key_times(&mut self, from: [f32; 2], to: [f32; 2]) {
        let factor = if from[0] == from[1] {
            1.0
        } else {
            (to[1] - to[0]) / (from[1] - from[0])
        };
        let (moves, rate) = (
            (factor - 1.0).abs() < 1e-4,
            self.clip().map_or(1.0, |(_, clip)| clip.rate.max(1) as f32),
        );
        self.preview_keys(|_, key| {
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

    pub(crate) fn set_ease(&mut self, ease: Ease) {
        self.preview_keys(|_, key| key.ease = if key.value.word.is_some() { Ease::Step } else { ease });
        self.commit("Change the curve of keys");
    }

    pub(crate) fn delete_keys(&mut self, label: &str) {
        let keys = std::mem::take(&mut self.timeline.keys);
        self.preview_clip(|clip| {
            parted(&clip.clone(), &keys).for_each(|(index, _, rest)| clip.tracks[index] = Arc::new(rest));
            clip.tracks.retain(|track| !track.keys.is_empty());
        });
        self.commit(label);
    }

    pub(crate) fn copy_keys(&mut self) {
        let Some((_, clip)) = self.clip() else { return };
        self.timeline.copied = parted(clip, &self.timeline.keys)
            .map(|(_, keys, rest)| Track { keys, ..rest })
            .collect();
    }

    pub(crate) fn has_copied_keys(&self) -> bool {
        !self.timeline.copied.is_empty()
    }

    /// They begin at the playhead. Those of one entity go onto the selected ones that have their components.
    pub(crate) fn paste_keys(&mut self) {
        let copied = &self.timeline.copied;
        let shift = self.timeline.time
            - copied
                .iter()
                .filter_map(|track| track.keys.first())
                .map(|key| key.time)
                .fold(f32::MAX, f32::min);
        let fitting = self.selected().filter(|entity| {
            copied
                .iter()
                .all(|track| track.target == copied[0].target && entity.component(&track.component).is_some())
        });
        // The Animator is often selected only to show its clips.
        let targets = fitting
            .filter_map(|entity| self.target_of(entity))
            .filter(|target| !target.is_empty());
        let moved = Vec::from_iter(targets.flat_map(|target| {
            copied.iter().map(|track| Track {
                id: None,
                target: target.into(),
                ..track.clone()
            })
        }));
        let (tracks, mut selected) = (if moved.is_empty() { copied.clone() } else { moved }, BTreeSet::new());
        self.preview_clip(|clip| {
            for mut track in tracks {
                let keys = Vec::from_iter(track.keys.drain(..).map(|key| Key {
                    time: key.time + shift,
                    ..key
                }));
                clip.length = keys.iter().map(|key| key.time).fold(clip.length, f32::max);
                let index = clip
                    .tracks
                    .iter()
                    .position(|other| other.address() == track.address())
                    .unwrap_or(clip.tracks.len());
                clip.tracks
                    .extend((index == clip.tracks.len()).then(|| Arc::new(track.clone())));
                if clip.tracks[index].width == track.width {
                    selected.extend(
                        merge(Arc::make_mut(&mut clip.tracks[index]), keys)
                            .into_iter()
                            .map(|key| (index, key)),
                    );
                }
            }
        });
        self.commit("Paste keys");
        self.timeline.keys = selected;
        self.pose();
    }
}
