//! BVH motion capture: a skeleton, and one clip for it.

use crate::builder::Builder;
use crate::models::Names;
use crate::{Options, source};
use backlot_document::components::{Bone, Transform3d};
use backlot_document::{
    Animation, ComponentType, Entity, Error, Key, ModelSettings, Order, Result, Track, UpAxis, decode_text,
};
use glam::{Quat, Vec3, Vec4};
use std::path::Path;
use std::sync::Arc;

#[derive(Default)]
struct Joint {
    name: String,
    parent: Option<usize>,
    offset: Vec3,
    /// In the file's order: each axis, and whether it turns about that or moves along it.
    channels: Vec<(usize, bool)>,
    end: Option<Vec3>,
}

/// A line's number, and what is wrong with it.
type Fault = (usize, String);

fn number(word: Option<&str>) -> std::result::Result<f32, String> {
    let word = word.ok_or("a number is missing")?;
    word.replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| format!("\"{word}\" is not a number"))
}

/// Reads up to the line `MOTION`.
fn skeleton<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> std::result::Result<Vec<Joint>, Fault> {
    let (mut joints, mut names, mut last) = (Vec::<Joint>::new(), Names::default(), 1);
    // Each open brace's joint, and whether it is that joint's end site.
    let (mut open, mut next) = (Vec::<(usize, bool)>::new(), None);
    for (line, text) in lines {
        let (mut words, fail) = (text.split_whitespace().peekable(), |cause: String| (line, cause));
        last = line;
        while let Some(word) = words.next() {
            match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
                ("HIERARCHY", _) => {}
                ("MOTION", None) if !joints.is_empty() => return Ok(joints),
                ("MOTION", _) => return Err(fail("a joint before this is missing, or is not closed with }".into())),
                ("ROOT" | "JOINT", above) => {
                    let name = Vec::from_iter(std::iter::from_fn(|| words.next_if(|word| *word != "{"))).join(" ");
                    next = Some((joints.len(), false));
                    let name = names.claim(Some(&name), "Joint", joints.len());
                    joints.push(Joint {
                        name,
                        parent: above.map(|(joint, _)| joint),
                        ..Joint::default()
                    });
                }
                ("END", Some((joint, _))) => {
                    while words.next_if(|word| *word != "{").is_some() {}
                    next = Some((joint, true));
                }
                ("{", _) if next.is_some() => open.extend(next.take()),
                ("}", Some(_)) => _ = open.pop(),
                ("OFFSET", Some((joint, is_end))) => {
                    let mut part = || number(words.next()).map_err(fail);
                    let offset = Vec3::new(part()?, part()?, part()?);
                    if is_end {
                        joints[joint].end = Some(offset)
                    } else {
                        joints[joint].offset = offset
                    }
                }
                ("CHANNELS", Some((joint, false))) => {
                    for _ in 0..number(words.next()).map_err(fail)? as usize {
                        let name = words
                            .next()
                            .ok_or_else(|| fail("a channel is missing".into()))?
                            .to_ascii_lowercase();
                        let channel = ["x", "y", "z"].iter().enumerate().find_map(|(axis, letter)| {
                            match name.strip_prefix(letter)? {
                                "rotation" => Some((axis, true)),
                                "position" => Some((axis, false)),
                                _ => None,
                            }
                        });
                        joints[joint].channels.push(
                            channel.ok_or_else(|| fail(format!("\"{name}\" is not a position or rotation channel")))?,
                        );
                    }
                }
                _ => {
                    return Err(fail(format!(
                        "\"{}\" does not belong here in a BVH file",
                        String::from_iter(word.chars().take(30))
                    )));
                }
            }
        }
    }
    Err((last, "the file is cut off before its MOTION".into()))
}

fn motion<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
    joints: &[Joint],
) -> std::result::Result<Animation, Fault> {
    let mut last = 0;
    let mut header = |name: &str| {
        let (line, text) = lines
            .next()
            .ok_or((last, format!("the file is cut off before \"{name}\"")))?;
        let value = text
            .split_once(':')
            .filter(|(key, _)| key.trim().eq_ignore_ascii_case(name));
        last = line;
        let value = number(Some(
            value.ok_or((line, format!("\"{name}:\" should be here")))?.1.trim(),
        ))
        .map_err(|cause| (line, cause))?;
        if value < 0.0 || (value == 0.0 && name != "Frames") {
            Err((line, format!("{name} must be above 0")))
        } else {
            Ok(value)
        }
    };
    let (frames, seconds) = (header("Frames")? as usize, header("Frame Time")?);
    let track = |joint: &Joint, field, width| Track {
        width,
        ..Track::new(&joint.name, Transform3d::NAME, field)
    };
    let mut tracks = Vec::from_iter(
        joints
            .iter()
            .map(|joint| [track(joint, "position", 3), track(joint, "rotation", 4)]),
    );
    let wanted: usize = joints.iter().map(|joint| joint.channels.len()).sum();
    for frame in 0..frames {
        let (line, text) = lines.next().ok_or((
            last,
            format!("the file is cut off after {frame} of its {frames} frames"),
        ))?;
        let values = text
            .split_whitespace()
            .map(|word| number(Some(word)))
            .collect::<std::result::Result<Vec<_>, _>>();
        let (values, time) = (
            values.map_err(|cause| (line, cause))?,
            (frame as f64 * f64::from(seconds)) as f32,
        );
        if values.len() != wanted || !time.is_finite() {
            return Err((
                line,
                format!(
                    "frame {} has {} values, and the skeleton has {wanted} channels",
                    frame + 1,
                    values.len()
                ),
            ));
        }
        let mut values = values.into_iter();
        for (joint, [moves, turns]) in joints.iter().zip(&mut tracks) {
            let (mut position, mut turn) = (None, None);
            for (&(axis, rotates), value) in joint.channels.iter().zip(&mut values) {
                match rotates {
                    true => {
                        *turn.get_or_insert(Quat::IDENTITY) *=
                            Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians())
                    }
                    false => position.get_or_insert(joint.offset)[axis] = value,
                }
            }
            let near = |turn: Vec4| {
                if turns.keys.last().is_some_and(|last| last.value.numbers.dot(turn) < 0.0) {
                    -turn
                } else {
                    turn
                }
            };
            let turn = turn.map(|turn| (near(turn.into()) * 1e6).round() / 1e6);
            moves
                .keys
                .extend(position.map(|position| Key::new(time, position.extend(0.0))));
            turns.keys.extend(turn.map(|turn| Key::new(time, turn)));
        }
        last = line;
    }
    let tracks = tracks
        .into_iter()
        .flatten()
        .filter(|track| !track.keys.is_empty())
        .map(|mut track| {
            if track.keys.iter().all(|key| key.value == track.keys[0].value) {
                track.keys.truncate(1);
            }
            Arc::new(track)
        });
    let (length, rate) = (
        frames.saturating_sub(1) as f32 * seconds,
        (1.0 / seconds).round().clamp(1.0, 1000.0) as u32,
    );
    Ok(Animation {
        length,
        rate,
        tracks: tracks.collect(),
        ..Animation::default()
    })
}

pub(crate) fn import(file: &Path, builder: &mut Builder, options: Options) -> Result<()> {
    let text = source::read_text(file, options.encoding)?;
    let text = decode_text(file.display(), text.as_bytes())?.replace("\r\n", "\n");
    let mut lines = (1..)
        .zip(text.split(['\n', '\r']))
        .filter(|(_, text)| !text.trim().is_empty());
    let fail = |(line, cause): Fault| Error::new(file.display(), cause).at(format!("line {line}"));
    let (name, joints) = (source::stem(file), skeleton(&mut lines).map_err(fail)?);
    let clip = Animation {
        name: name.clone(),
        ..motion(&mut lines, &joints).map_err(fail)?
    };
    if let Some((line, _)) = lines.next() {
        builder.warn(
            file,
            format!("the lines from {line} on are past the frames that it counts, and are left out"),
        );
    }
    let units = ModelSettings {
        scale: options.scale.unwrap_or(1.0),
        up: options.up.unwrap_or(UpAxis::Y),
        ..Default::default()
    };
    builder.figure(&name, units.transform(), vec![clip], |root| {
        let bone = |((index, joint), order): ((usize, &Joint), Order)| {
            let ends = Vec::from_iter(
                joints
                    .iter()
                    .filter(|child| child.parent == Some(index))
                    .map(|child| child.offset)
                    .chain(joint.end),
            );
            let tip = ends.iter().sum::<Vec3>() / ends.len().max(1) as f32;
            let mut bone = Entity::new(root.named(&joint.name), &joint.name)
                .with(Transform3d::at(joint.offset))
                .with(Bone { tip, ..Bone::default() });
            (bone.parent, bone.order) = (
                Some(joint.parent.map_or(root, |parent| root.named(&joints[parent].name))),
                order,
            );
            bone
        };
        joints
            .iter()
            .enumerate()
            .zip(Order::between(None, None, joints.len()))
            .map(bone)
            .collect()
    });
    Ok(())
}
