//! Turns lines into triangles in the scene.

use backlot_document::components::{Line, MOST_DRAWN_POINTS};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use std::f32::consts::FRAC_PI_2;

/// The steps in a quarter turn of a round end or corner.
const ROUND_STEPS: u32 = 5;
/// The cosines of the sharpest turns that are mitred: in a line that is round, and in one that is not.
const ROUND_MITRE: f32 = 0.94;
const SHARP_MITRE: f32 = -0.8;

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub position: Vec3,
    pub color: Vec4,
}

/// A point of a line, with what the line is like there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    pub position: Vec3,
    pub width: f32,
    pub color: Vec4,
    /// The way that its width lies, unless that is across the line as it is seen.
    pub across: Option<Vec3>,
}

/// What a line's flat side is turned to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Side {
    Way(Vec3),
    Eye(Vec3),
}

impl Side {
    /// Of length 1, at right angles to a line that goes a way at a place.
    fn across(self, place: Vec3, way: Vec3) -> Vec3 {
        let normal = match self {
            Self::Way(normal) => normal,
            Self::Eye(eye) => eye - place,
        };
        normal.cross(way).normalize_or_zero()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub closed: bool,
    pub round: bool,
}

/// A cut across a line. Its edges are half the width along `across` and against it.
#[derive(Clone, Copy)]
struct Rib {
    joint: Joint,
    across: Vec3,
}

/// Gathers triangles in the scene.
pub struct Painter {
    /// Three for each triangle.
    pub points: Vec<Point>,
    /// Edges fade out over this length, which hides their steps.
    pub(super) feather: f32,
    side: Side,
}

/// From the ways across two sides that meet, the way to their outer edges' meeting.
pub(super) fn mitre(before: Vec3, after: Vec3) -> Vec3 {
    (before + after) / (1.0 + before.dot(after)).max(1.0 + SHARP_MITRE)
}

/// By how much a place enlarges widths.
pub(super) fn mean_scale(place: &Affine3A) -> f32 {
    (place.x_axis.length() * place.y_axis.length()).sqrt()
}

impl Painter {
    /// For a 2D scene, in which a pixel of the picture has this length.
    pub fn flat(pixel: f32) -> Self {
        Self {
            points: Vec::new(),
            feather: pixel,
            side: Side::Way(Vec3::Z),
        }
    }

    pub(crate) fn spatial(side: Side) -> Self {
        Self {
            points: Vec::new(),
            feather: 0.0,
            side,
        }
    }

    pub fn line(&mut self, line: &Line, place: &Affine3A) {
        let width = line.width * mean_scale(place);
        let joint = |point: &Vec3| Joint {
            position: place.transform_point3(*point),
            width,
            color: line.color.to_unit(),
            across: None,
        };
        let ends = Ends {
            closed: line.closed,
            round: line.round,
        };
        if width > 0.0 {
            let joints = line.points.iter().take(MOST_DRAWN_POINTS).map(joint).collect();
            self.stroke(joints, ends, self.side);
        }
    }

    /// A line whose width and colour change along it.
    pub fn ribbon(&mut self, joints: &[Joint]) {
        let ends = Ends {
            closed: false,
            round: false,
        };
        self.stroke(joints.to_vec(), ends, self.side);
    }

    pub(super) fn stroke(&mut self, mut joints: Vec<Joint>, ends: Ends, side: Side) {
        joints.retain(|joint| joint.position.is_finite());
        let is_same = |a: &Joint, b: &Joint| a.position.abs_diff_eq(b.position, 1e-5) && a.across == b.across;
        joints.dedup_by(|a, b| is_same(a, b));
        if ends.closed && joints.len() > 1 && is_same(&joints[0], &joints[joints.len() - 1]) {
            joints.pop();
        }
        if joints.len() < 2 {
            return;
        }
        let ends = Ends {
            closed: ends.closed && joints.len() > 2,
            ..ends
        };
        for [from, to] in ribs(&joints, ends, side).array_windows() {
            let [from, to] = [from, to].map(|rib| self.edges(rib));
            let strips = if self.feather > 0.0 { 0..3 } else { 1..2 };
            for strip in strips {
                self.quad([from[strip], from[strip + 1], to[strip], to[strip + 1]]);
            }
        }
    }

    /// Across a rib: where it has faded out, the two ends of its solid part, and where it has faded out again.
    fn edges(&self, rib: &Rib) -> [Point; 4] {
        let Joint { position, width, .. } = rib.joint;
        let mut color = rib.joint.color;
        // What is thinner than a pixel is drawn fainter instead.
        if width < self.feather {
            color.w *= width / self.feather;
        }
        let solid = (width - self.feather).max(0.0) / 2.0;
        let faded = solid + self.feather;
        let clear = color.with_w(0.0);
        [(-faded, clear), (-solid, color), (solid, color), (faded, clear)].map(|(offset, color)| Point {
            position: position + rib.across * offset,
            color,
        })
    }

    /// One edge, and then the one that faces it.
    pub(super) fn quad(&mut self, [a, b, c, d]: [Point; 4]) {
        self.points.extend([a, b, c, c, b, d]);
    }
}

fn ribs(joints: &[Joint], ends: Ends, side: Side) -> Vec<Rib> {
    let count = joints.len();
    let way_from = |at: usize| (joints[(at + 1) % count].position - joints[at].position).normalize_or_zero();
    let mut ribs = Vec::with_capacity(count + 1);
    for (at, &joint) in joints.iter().enumerate() {
        if let Some(across) = joint.across {
            ribs.push(Rib { joint, across });
            continue;
        }
        let is_first = at == 0 && !ends.closed;
        let is_last = at + 1 == count && !ends.closed;
        let way_in = way_from(if is_first { 0 } else { (at + count - 1) % count });
        let way_out = if is_last { way_in } else { way_from(at) };
        let [before, after] = [way_in, way_out].map(|way| side.across(joint.position, way));
        if ends.round && is_first {
            ribs.extend(cap(joint, before, -way_in).rev());
        }
        if before.dot(after) >= if ends.round { ROUND_MITRE } else { SHARP_MITRE } {
            let across = mitre(before, after);
            ribs.push(Rib { joint, across });
        } else {
            ribs.extend(fan(joint, before, after, way_in));
        }
        if ends.round && is_last {
            ribs.extend(cap(joint, after, way_out));
        }
    }
    if ends.closed {
        ribs.push(ribs[0]);
    }
    ribs
}

/// A round end, from its foot to its tip.
fn cap(joint: Joint, across: Vec3, outwards: Vec3) -> impl DoubleEndedIterator<Item = Rib> {
    (1..=ROUND_STEPS).map(move |step| {
        let turn = Vec2::from_angle(FRAC_PI_2 * step as f32 / ROUND_STEPS as f32);
        Rib {
            joint: Joint {
                position: joint.position + outwards * turn.y * joint.width / 2.0,
                width: joint.width * turn.x.max(0.0),
                ..joint
            },
            across,
        }
    })
}

/// A round corner: ribs that turn on the spot.
fn fan(joint: Joint, before: Vec3, after: Vec3, way_in: Vec3) -> impl Iterator<Item = Rib> {
    let towards = (after - before * before.dot(after)).normalize_or(way_in);
    let angle = Vec2::new(before.dot(after), towards.dot(after)).to_angle().abs();
    let steps = (angle / FRAC_PI_2 * ROUND_STEPS as f32).ceil().max(1.0);
    (0..=steps as u32).map(move |step| {
        let turn = Vec2::from_angle(angle * step as f32 / steps);
        Rib {
            joint,
            across: before * turn.x + towards * turn.y,
        }
    })
}
