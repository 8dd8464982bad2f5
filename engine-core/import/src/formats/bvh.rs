//! BVH motion capture: a skeleton, and one clip for it.

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::models::fault::Fault;
use crate::names::Names;
use crate::source;
use backlot_document::components::{Bone, Transform3d};
use backlot_document::{Animation, ComponentType, Entity, Id, Key, ModelSettings, Order, Track, UpAxis, decode_text};
use glam::{Quat, Vec3, Vec4};
use std::iter::Peekable;
use std::path::Path;
use std::str::SplitWhitespace;
use std::sync::Arc;

pub(super) struct Bvh;

impl Importer for Bvh {
    fn name(&self) -> &str {
        "BVH motion capture"
    }

    fn endings(&self) -> &[&str] {
        &["bvh"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Whole
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> backlot_document::Result<()> {
        let options = builder.options();
        let text = source::read_text(file, options.encoding)?;
        let text = decode_text(file.display(), text.as_bytes())?.replace("\r\n", "\n");
        let mut lines = Lines::of(&text);
        let name = source::stem(file);
        let joints = read_skeleton(&mut lines).map_err(|cause| lines.fault(cause).in_file(file))?;
        let mut clip = read_motion(&mut lines, &joints).map_err(|cause| lines.fault(cause).in_file(file))?;
        clip.name.clone_from(&name);
        if lines.next().is_some() {
            let line = lines.number;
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
        builder.figure(&name, units.transform(), vec![clip], |root| bones(&joints, root));
        Ok(())
    }
}

/// What can be wrong with a line.
#[derive(Debug, thiserror::Error)]
enum BvhError {
    #[error("a number is missing")]
    NumberMissing,
    #[error("\"{0}\" is not a number")]
    NotANumber(String),
    #[error("a joint before this is missing, or is not closed with }}")]
    UnclosedJoint,
    #[error("a channel is missing")]
    ChannelMissing,
    #[error("\"{0}\" is not a position or rotation channel")]
    UnknownChannel(String),
    #[error("\"{0}\" does not belong here in a BVH file")]
    Misplaced(String),
    #[error("the file is cut off before its MOTION")]
    NoMotion,
    #[error("the file is cut off before \"{0}\"")]
    CutOffBefore(&'static str),
    #[error("\"{0}:\" should be here")]
    HeaderMissing(&'static str),
    #[error("{0} must be above 0")]
    NotPositive(&'static str),
    #[error("the file is cut off after {read} of its {frames} frames")]
    FramesMissing { read: usize, frames: usize },
    #[error("frame {frame} has {values} values, and the skeleton has {channels} channels")]
    WrongValueCount {
        frame: usize,
        values: usize,
        channels: usize,
    },
}

/// The lines that are not blank.
struct Lines<'a> {
    rest: std::iter::Enumerate<std::str::Split<'a, [char; 2]>>,
    /// That of the last one that was read.
    number: usize,
}

impl<'a> Lines<'a> {
    fn of(text: &'a str) -> Self {
        Self {
            rest: text.split(['\n', '\r']).enumerate(),
            number: 1,
        }
    }

    fn fault(&self, cause: BvhError) -> Fault {
        Fault::at(format!("line {}", self.number), cause)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (index, line) = self.rest.find(|(_, line)| !line.trim().is_empty())?;
        self.number = index + 1;
        Some(line)
    }
}

/// Each with its axis.
#[derive(Clone, Copy)]
enum Channel {
    Position(usize),
    Rotation(usize),
}

#[derive(Default)]
struct Joint {
    name: String,
    parent: Option<usize>,
    offset: Vec3,
    /// In the file's order.
    channels: Vec<Channel>,
    end: Option<Vec3>,
}

/// What a pair of braces holds. Each has the index of its joint.
#[derive(Clone, Copy)]
enum Block {
    Joint(usize),
    EndSite(usize),
}

impl Block {
    fn joint(self) -> usize {
        match self {
            Self::Joint(joint) | Self::EndSite(joint) => joint,
        }
    }
}

type Words<'a> = Peekable<SplitWhitespace<'a>>;

fn number(word: Option<&str>) -> Result<f32, BvhError> {
    let word = word.ok_or(BvhError::NumberMissing)?;
    match word.replace(',', ".").parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(BvhError::NotANumber(word.into())),
    }
}

fn vector(words: &mut Words) -> Result<Vec3, BvhError> {
    Ok(Vec3::new(
        number(words.next())?,
        number(words.next())?,
        number(words.next())?,
    ))
}

/// The words up to an opening brace, or to the line's end.
fn name(words: &mut Words) -> String {
    let mut parts = Vec::new();
    while let Some(word) = words.next_if(|word| *word != "{") {
        parts.push(word);
    }
    parts.join(" ")
}

fn channel(word: Option<&str>) -> Result<Channel, BvhError> {
    let name = word.ok_or(BvhError::ChannelMissing)?.to_ascii_lowercase();
    for (axis, letter) in ['x', 'y', 'z'].into_iter().enumerate() {
        match name.strip_prefix(letter) {
            Some("position") => return Ok(Channel::Position(axis)),
            Some("rotation") => return Ok(Channel::Rotation(axis)),
            _ => {}
        }
    }
    Err(BvhError::UnknownChannel(name))
}

/// Reads up to the line `MOTION`.
fn read_skeleton(lines: &mut Lines) -> Result<Vec<Joint>, BvhError> {
    let mut joints = Vec::<Joint>::new();
    let mut names = Names::default();
    let mut open = Vec::<Block>::new();
    let mut announced = None;
    for line in lines {
        let mut words = line.split_whitespace().peekable();
        while let Some(word) = words.next() {
            match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
                ("HIERARCHY", _) => {}
                ("MOTION", None) if !joints.is_empty() => return Ok(joints),
                ("MOTION", _) => return Err(BvhError::UnclosedJoint),
                ("ROOT" | "JOINT", above) => {
                    announced = Some(Block::Joint(joints.len()));
                    let name = names.claim(Some(&name(&mut words)), "Joint", joints.len());
                    joints.push(Joint {
                        name,
                        parent: above.map(Block::joint),
                        ..Joint::default()
                    });
                }
                ("END", Some(block)) => {
                    name(&mut words);
                    announced = Some(Block::EndSite(block.joint()));
                }
                ("{", _) if announced.is_some() => open.extend(announced.take()),
                ("}", Some(_)) => _ = open.pop(),
                ("OFFSET", Some(Block::Joint(joint))) => joints[joint].offset = vector(&mut words)?,
                ("OFFSET", Some(Block::EndSite(joint))) => joints[joint].end = Some(vector(&mut words)?),
                ("CHANNELS", Some(Block::Joint(joint))) => {
                    for _ in 0..number(words.next())? as usize {
                        joints[joint].channels.push(channel(words.next())?);
                    }
                }
                _ => return Err(BvhError::Misplaced(word.chars().take(30).collect())),
            }
        }
    }
    Err(BvhError::NoMotion)
}

/// A line such as `Frames: 30`.
fn read_header(lines: &mut Lines, name: &'static str) -> Result<f32, BvhError> {
    let line = lines.next().ok_or(BvhError::CutOffBefore(name))?;
    let value = match line.split_once(':') {
        Some((key, value)) if key.trim().eq_ignore_ascii_case(name) => number(Some(value.trim()))?,
        _ => return Err(BvhError::HeaderMissing(name)),
    };
    if value < 0.0 || (value == 0.0 && name != "Frames") {
        return Err(BvhError::NotPositive(name));
    }
    Ok(value)
}

struct JointTracks {
    position: Track,
    rotation: Track,
}

impl JointTracks {
    fn new(joint: &Joint) -> Self {
        let track = |field, width| Track {
            width,
            ..Track::new(&joint.name, Transform3d::NAME, field)
        };
        Self {
            position: track("position", 3),
            rotation: track("rotation", 4),
        }
    }

    /// Takes a value for each of the joint's channels.
    fn add_keys(&mut self, joint: &Joint, time: f32, values: &mut impl Iterator<Item = f32>) {
        let mut position = None;
        let mut rotation = None;
        for (channel, value) in joint.channels.iter().zip(values) {
            match *channel {
                Channel::Position(axis) => position.get_or_insert(joint.offset)[axis] = value,
                Channel::Rotation(axis) => {
                    *rotation.get_or_insert(Quat::IDENTITY) *=
                        Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians());
                }
            }
        }
        if let Some(position) = position {
            self.position.keys.push(Key::new(time, position.extend(0.0)));
        }
        if let Some(rotation) = rotation {
            let mut numbers = Vec4::from(rotation);
            // Of the two quaternions for a turn, the one near the last key blends the short way.
            if self
                .rotation
                .keys
                .last()
                .is_some_and(|last| last.value.numbers.dot(numbers) < 0.0)
            {
                numbers = -numbers;
            }
            self.rotation.keys.push(Key::new(time, (numbers * 1e6).round() / 1e6));
        }
    }
}

fn read_motion(lines: &mut Lines, joints: &[Joint]) -> Result<Animation, BvhError> {
    let frames = read_header(lines, "Frames")? as usize;
    let seconds = read_header(lines, "Frame Time")?;
    let channels: usize = joints.iter().map(|joint| joint.channels.len()).sum();
    let mut all: Vec<_> = joints.iter().map(JointTracks::new).collect();
    for frame in 0..frames {
        let line = lines.next().ok_or(BvhError::FramesMissing { read: frame, frames })?;
        let values: Vec<f32> = line
            .split_whitespace()
            .map(|word| number(Some(word)))
            .collect::<Result<_, _>>()?;
        let time = (frame as f64 * f64::from(seconds)) as f32;
        if values.len() != channels || !time.is_finite() {
            return Err(BvhError::WrongValueCount {
                frame: frame + 1,
                values: values.len(),
                channels,
            });
        }
        let mut values = values.into_iter();
        for (joint, tracks) in joints.iter().zip(&mut all) {
            tracks.add_keys(joint, time, &mut values);
        }
    }
    let mut tracks = Vec::new();
    for mut track in all.into_iter().flat_map(|tracks| [tracks.position, tracks.rotation]) {
        let Some(first) = track.keys.first() else { continue };
        if track.keys.iter().all(|key| key.value == first.value) {
            track.keys.truncate(1);
        }
        tracks.push(Arc::new(track));
    }
    Ok(Animation {
        length: frames.saturating_sub(1) as f32 * seconds,
        rate: (1.0 / seconds).round().clamp(1.0, 1000.0) as u32,
        tracks,
        ..Animation::default()
    })
}

/// A bone ends amid its children.
fn bones(joints: &[Joint], root: Id) -> Vec<Entity> {
    let mut bones = Vec::new();
    for ((index, joint), order) in joints.iter().enumerate().zip(Order::between(None, None, joints.len())) {
        let children = joints.iter().filter(|child| child.parent == Some(index));
        let ends: Vec<Vec3> = children.map(|child| child.offset).chain(joint.end).collect();
        let tip = ends.iter().sum::<Vec3>() / ends.len().max(1) as f32;
        let mut bone = Entity::new(root.named(&joint.name), &joint.name)
            .with(Transform3d::at(joint.offset))
            .with(Bone { tip, ..Bone::default() });
        bone.parent = Some(joint.parent.map_or(root, |parent| root.named(&joints[parent].name)));
        bone.order = order;
        bones.push(bone);
    }
    bones
}
