//! An FBX file's takes as clips. ufbx works their layers, pivots and curves into plain keys.

use super::file::{FbxError, File, quaternion, vector};
use super::meshes::morphs;
use crate::models::fault::Fault;
use crate::names::{Names, has_namesakes};
use backlot_document::components::{Morph, Transform3d};
use backlot_document::{Animation, ComponentType, Content, Key, Track};
use glam::Vec4;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

const MOST_SECONDS: f64 = 100_000.0;

/// One of the weights of a node's Morph.
struct MorphWeight<'a> {
    node: &'a str,
    item: usize,
}

/// By the ids of their channels.
fn morph_weights<'a>(file: &'a File, content: &Content) -> HashMap<u32, Vec<MorphWeight<'a>>> {
    let morphed = content.nodes().iter().filter(|node| !node.weights.is_empty());
    let morphed: HashSet<&str> = morphed.map(|node| node.name.as_str()).collect();
    let mut weights = HashMap::<_, Vec<_>>::new();
    for node in file.scene.nodes.iter().filter(|node| morphed.contains(file.name(node))) {
        for (item, morph) in node.mesh.as_deref().into_iter().flat_map(morphs).enumerate() {
            let weight = MorphWeight {
                node: file.name(node),
                item,
            };
            weights.entry(morph.element.element_id).or_default().push(weight);
        }
    }
    weights
}

/// Blender writes the name of the rig before that of each take, as in "Rig|Walk".
fn without_rig(name: &str) -> &str {
    name.rsplit('|').next().unwrap_or(name)
}

pub(super) fn clips(file: &File, content: &Content) -> Result<Vec<Animation>, Fault> {
    let takes = &file.scene.anim_stacks;
    let needs_rigs = has_namesakes(takes.iter().map(|take| without_rig(&take.element.name)));
    let can_pose = content
        .nodes()
        .iter()
        .any(|node| node.bone.is_some() || !node.weights.is_empty());
    let weights = morph_weights(file, content);
    let mut names = Names::default();
    let mut clips = Vec::new();
    for take in takes {
        let name = &*take.element.name;
        let mut clip = clip(file, take, &weights).map_err(|fault| fault.or_at(format!("take {name}")))?;
        // Exporters give still models a take too.
        if clip.tracks.iter().any(|track| can_pose || track.keys.len() > 1) {
            clip.name = names.claim(Some(if needs_rigs { name } else { without_rig(name) }), "Clip", 1);
            clips.push(clip);
        }
    }
    Ok(clips)
}

fn clip(file: &File, take: &ufbx::AnimStack, weights: &HashMap<u32, Vec<MorphWeight>>) -> Result<Animation, Fault> {
    let rate = (file.scene.settings.frames_per_second.round() as u32).clamp(1, 1000);
    let options = ufbx::BakeOpts {
        temp_allocator: file.allocator(),
        result_allocator: file.allocator(),
        trim_start_time: true,
        resample_rate: rate.clamp(30, 120).into(),
        key_reduction_enabled: true,
        key_reduction_rotation: true,
        ..Default::default()
    };
    file.budget.spend(file.scene.elements.len())?;
    let baked = ufbx::bake_anim(&file.scene, &take.anim, options)?;
    let seconds = if baked.playback_duration > 0.0 {
        baked.playback_duration
    } else {
        baked.key_time_max
    };
    let length = if seconds > 0.0 {
        seconds.min(MOST_SECONDS) as f32
    } else {
        0.0
    };
    let mut tracks = Vec::new();
    let mut add = |track: Track, keys: Vec<Key>| {
        file.budget.spend(4 * keys.len())?;
        if !keys
            .iter()
            .all(|key| key.time.is_finite() && key.value.numbers.is_finite())
        {
            return Err(Fault::new(FbxError::BadKey));
        }
        if !keys.is_empty() {
            tracks.push(Arc::new(trimmed(Track { keys, ..track }, length)));
        }
        Ok(())
    };
    for moved in &baked.nodes {
        let Some(node) = file
            .scene
            .nodes
            .get(moved.typed_id as usize)
            .filter(|node| !node.is_root)
        else {
            continue;
        };
        let track = |field, width| Track {
            width,
            ..Track::new(file.name(node), Transform3d::NAME, field)
        };
        let vectors = |keys: &[ufbx::BakedVec3]| {
            keys.iter()
                .map(|key| Key::new(key.time as f32, vector(key.value).extend(0.0)))
                .collect()
        };
        let turns = moved
            .rotation_keys
            .iter()
            .map(|key| Key::new(key.time as f32, quaternion(key.value).into()));
        add(track("position", 3), vectors(&moved.translation_keys))?;
        add(track("rotation", 4), turns.collect())?;
        add(track("scale", 3), vectors(&moved.scale_keys))?;
    }
    for element in &baked.elements {
        let Some(percents) = element.props.iter().find(|property| property.name == "DeformPercent") else {
            continue;
        };
        for weight in weights.get(&element.element_id).into_iter().flatten() {
            let track = Track {
                item: Some(weight.item),
                width: 1,
                ..Track::new(weight.node, Morph::NAME, "weights")
            };
            let keys = percents
                .keys
                .iter()
                .map(|key| Key::new(key.time as f32, Vec4::X * (key.value.x / 100.0) as f32));
            add(track, keys.collect())?;
        }
    }
    Ok(Animation {
        length,
        rate,
        tracks,
        ..Animation::default()
    })
}

/// A take may be a part of longer curves. A track that never changes keeps one key.
fn trimmed(mut track: Track, length: f32) -> Track {
    let [start, end] = [0.0, length].map(|time| Key::new(time, track.numbers_at(time, track.is_turn())));
    track.keys.retain(|key| key.time > 1e-4 && key.time < length - 1e-4);
    let is_still = track
        .keys
        .iter()
        .chain([&end])
        .all(|key| key.value.numbers.abs_diff_eq(start.value.numbers, 1e-6));
    if is_still {
        track.keys.clear();
    } else {
        track.keys.push(end);
    }
    track.keys.insert(0, start);
    track
}
