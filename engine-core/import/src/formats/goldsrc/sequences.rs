//! A model's sequences as clips.

use super::error::GoldSrcError;
use super::file::{Bone, File, listed, place_of};
use crate::models::binary::Record;
use crate::models::fault::Fault;
use crate::names::Names;
use backlot_document::components::Transform3d;
use backlot_document::{Animation, ComponentType, Cue, Key, Node, Playback, Track};
use glam::{Quat, Vec3, Vec4};
use std::sync::Arc;

/// Of all bones in all frames. Runs are packed, so a small file could ask for any number.
const MOST_PLACES: usize = 5_000_000;
const MOST_EVENTS: usize = 100_000;

pub(super) fn sequences(file: File<'_>) -> Result<Vec<Record<'_>>, Fault> {
    file.table("the sequences", 164, 176)
}

/// One number of a bone in each frame. A run has some values, of which the last holds to the end of the run.
fn unpacked(mut runs: &[u8], frames: usize) -> Option<Vec<f32>> {
    let mut all = Vec::with_capacity(frames);
    while all.len() < frames {
        let ([given, length], rest) = runs.split_first_chunk().filter(|(run, _)| run[0] > 0 && run[1] > 0)?;
        let (values, rest) = rest.split_at_checked(usize::from(*given) * 2)?;
        let value = |at: u8| f32::from(i16::from_le_bytes(values.as_chunks().0[usize::from(at.min(given - 1))]));
        all.extend((0..*length).map(value).take(frames - all.len()));
        runs = rest;
    }
    Some(all)
}

/// The frames of one of the blends of a sequence.
#[derive(Clone, Copy)]
pub(super) struct Blend<'a> {
    /// The file that has the sequence's group.
    pub data: Record<'a>,
    pub sequence: Record<'a>,
    pub index: usize,
    pub frames: usize,
}

impl Blend<'_> {
    /// Where the bone at `index` is in each frame.
    pub(super) fn places(self, bones: &[Bone], index: usize) -> Option<Vec<(Vec3, Quat)>> {
        let Self {
            data, sequence, frames, ..
        } = self;
        let table = Record(
            data.0.get(
                sequence
                    .index(124)
                    .checked_add((self.index * bones.len() + index) * 12)?..,
            )?,
        );
        let channel = |at: usize| {
            let rest = bones[index].record.float(64 + at * 4);
            let scale = bones[index].record.float(88 + at * 4);
            // What the game moves the whole figure by is not played.
            let is_taken = at < 3 && sequence.index(72) == index && sequence.int(68) >> at & 1 == 1;
            match u16::from_le_bytes(*table.0.get(at * 2..)?.first_chunk()?) {
                _ if is_taken => Some(vec![0.0; frames]),
                0 => Some(vec![rest; frames]),
                offset => Some(
                    unpacked(table.0.get(offset.into()..)?, frames)?
                        .iter()
                        .map(|value| rest + value * scale)
                        .collect(),
                ),
            }
        };
        let channels: Vec<Vec<f32>> = (0..6).map(channel).collect::<Option<_>>()?;
        Some(
            (0..frames)
                .map(|frame| place_of(std::array::from_fn(|at| channels[at][frame])))
                .collect(),
        )
    }
}

/// `None` if it only holds the stored pose.
fn track(node: &Node, field: &str, width: usize, rest: Vec4, values: Vec<Vec4>, rate: f32) -> Option<Arc<Track>> {
    let is_rest = |value: &Vec4| value.abs_diff_eq(rest, 1e-4) || (width == 4 && value.abs_diff_eq(-rest, 1e-4));
    if values.iter().all(is_rest) {
        return None;
    }
    let differs = |at: usize, other: usize| values.get(other).is_some_and(|value| *value != values[at]);
    let needed = (0..values.len()).filter(|at| *at == 0 || differs(*at, at - 1) || differs(*at, at + 1));
    let keys = needed.map(|at| Key::new(at as f32 / rate, values[at])).collect();
    Some(Arc::new(Track {
        width,
        keys,
        ..Track::new(&node.name, Transform3d::NAME, field)
    }))
}

/// The first `nodes` are the bones. `group` gives a companion's bytes; a sequence whose own is missing is left out.
pub(super) fn clips(
    file: File,
    bones: &[Bone],
    nodes: &[Node],
    scale: f32,
    mut group: impl FnMut(usize) -> Option<Arc<[u8]>>,
) -> Result<Vec<Animation>, Fault> {
    let mut all = Vec::new();
    let mut names = Names::default();
    let mut places_left = MOST_PLACES;
    let mut events_left = MOST_EVENTS;
    for (index, sequence) in sequences(file)?.into_iter().enumerate() {
        let name = names.claim(Some(&sequence.text(0, 32)), "Clip", index);
        let fail = |why: GoldSrcError| Fault::at(format!("the sequence {name}"), why);
        let companion = match sequence.index(156) {
            0 => None,
            number => match group(number) {
                None => continue,
                found => found,
            },
        };
        let data = companion.as_deref().map_or(file.main, Record);
        let frames = sequence.index(56).max(1);
        let blends = sequence.index(120).clamp(1, 16);
        let events = listed(file.main, "the events", sequence, 48, 76)?;
        let too_much = || fail(GoldSrcError::TooMuchAnimation);
        places_left = places_left
            .checked_sub(frames.saturating_mul(blends * bones.len()))
            .ok_or_else(too_much)?;
        events_left = events_left.checked_sub(events.len()).ok_or_else(too_much)?;
        let rate = Some(sequence.float(32)).filter(|rate| *rate >= 0.01).unwrap_or(30.0);
        let length = (frames - 1) as f32 / rate;
        let cue = |record: &Record| Cue {
            name: format!("event {} {}", record.int(4), record.text(12, 64))
                .trim_end()
                .into(),
            time: (record.int(0) as f32 / rate).clamp(0.0, length),
        };
        let others: Vec<_> = (2..=blends)
            .map(|at| names.claim(Some(&format!("{name} blend {at}")), "", at))
            .collect();
        for (blend, blend_name) in [&name].into_iter().chain(&others).enumerate() {
            let mut tracks = Vec::new();
            for (at, node) in nodes.iter().take(bones.len()).enumerate() {
                let poses = Blend {
                    data,
                    sequence,
                    index: blend,
                    frames,
                }
                .places(bones, at)
                .ok_or_else(|| fail(GoldSrcError::DamagedFrames))?;
                let (positions, turns) = poses
                    .into_iter()
                    .map(|(at, turn)| (at.extend(0.0), Vec4::from(turn)))
                    .unzip();
                tracks.extend(track(
                    node,
                    "position",
                    3,
                    node.transform.position.extend(0.0),
                    positions,
                    rate,
                ));
                tracks.extend(track(node, "rotation", 4, node.transform.turn().into(), turns, rate));
            }
            all.push(Animation {
                name: blend_name.clone(),
                length,
                playback: if sequence.int(36) & 1 == 1 {
                    Playback::Loop
                } else {
                    Playback::Once
                },
                rate: (rate.round() as u32).clamp(1, 1000),
                pace: if length > 0.0 {
                    (sequence.vector(76).length() * scale / length).min(5000.0)
                } else {
                    0.0
                },
                blends: if blend == 0 { others.clone() } else { Vec::new() },
                events: events.iter().map(cue).collect(),
                tracks,
                ..Animation::default()
            });
        }
    }
    Ok(all)
}
