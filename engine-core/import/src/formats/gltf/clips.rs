//! A glTF file's animations as clips.

use super::error::GltfError;
use super::file::File;
use crate::models::fault::Fault;
use crate::names::Names;
use backlot_document::components::{Morph, Transform3d};
use backlot_document::{Animation, ComponentType, Ease, Key, Track};
use glam::Vec4;
use gltf::animation::{Interpolation, Property};
use std::sync::Arc;

/// `names` are the nodes', and `kept` tells those that the scene has.
pub(super) fn clips(file: &File, names: &[String], kept: impl Fn(&str) -> bool) -> Result<Vec<Animation>, Fault> {
    let mut clip_names = Names::default();
    let clip = |source: gltf::Animation| {
        let name = clip_names.claim(source.name(), &format!("Clip {}", source.index() + 1), 1);
        let mut clip = Animation {
            name,
            length: 0.0,
            ..Animation::default()
        };
        for (index, channel) in source.channels().enumerate() {
            let place = format!("animations[{}].channels[{index}]", source.index());
            let tracks = tracks(file, &channel, &names[channel.target().node().index()])?;
            for track in tracks.ok_or_else(|| Fault::at(place, GltfError::BadKeys))? {
                clip.length = clip.length.max(track.keys.last().map_or(0.0, |key| key.time));
                if kept(&track.target) {
                    clip.tracks.push(Arc::new(track));
                }
            }
        }
        Ok(clip)
    };
    file.document.animations().map(clip).collect()
}

/// One track, or one for each morph target.
fn tracks(file: &File, channel: &gltf::animation::Channel, target: &str) -> Result<Option<Vec<Track>>, Fault> {
    let sampler = channel.sampler();
    let (component, field, width) = match channel.target().property() {
        Property::Translation => (Transform3d::NAME, "position", 3),
        Property::Rotation => (Transform3d::NAME, "rotation", 4),
        Property::Scale => (Transform3d::NAME, "scale", 3),
        Property::MorphTargetWeights => (Morph::NAME, "weights", 1),
    };
    let (ease, parts) = match sampler.interpolation() {
        Interpolation::Step => (Ease::Step, 1),
        Interpolation::Linear => (Ease::Linear, 1),
        Interpolation::CubicSpline => (Ease::Bezier, 3),
    };
    let times: Vec<[f32; 1]> = file.vectors::<1, _>(Some(sampler.input()))?;
    let mut values: Vec<Vec4> = file.vectors::<4, _>(Some(sampler.output()))?;
    for value in &mut values {
        value.as_mut()[width..].fill(0.0);
    }
    let items = values.len().checked_div(times.len() * parts).unwrap_or(0);
    let is_sound = times.iter().all(|[time]| time.is_finite())
        && times.is_sorted()
        && values.iter().all(|value| value.is_finite());
    if !is_sound || items == 0 || (items > 1 && width > 1) {
        return Ok(None);
    }
    let track = |item: usize| {
        let key = |(index, [time]): (usize, &[f32; 1])| {
            let part = |part: usize| values[(index * parts + part) * items + item];
            let (value, slopes) = if parts == 3 {
                (part(1), [part(0), part(2)])
            } else {
                (part(0), [Vec4::ZERO; 2])
            };
            Key {
                ease,
                slopes,
                ..Key::new(*time, if width == 4 { value.normalize_or(Vec4::W) } else { value })
            }
        };
        Track {
            item: (width == 1).then_some(item),
            width,
            keys: times.iter().enumerate().map(key).collect(),
            ..Track::new(target, component, field)
        }
    };
    Ok(Some((0..items).map(track).collect()))
}
