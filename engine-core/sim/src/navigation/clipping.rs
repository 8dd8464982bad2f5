//! Cuts convex outlines, seen from above. Their inside is on the side that x turns towards y.

use backlot_document::Bounds;
use glam::Vec2;

/// In metres. Nothing is shorter or thinner.
const FINEST: f32 = 0.003;

/// All on the inner side of a line.
#[derive(Clone, Copy)]
pub(super) struct HalfPlane {
    through: Vec2,
    outwards: Vec2,
}

impl HalfPlane {
    fn flipped(self) -> Self {
        Self {
            outwards: -self.outwards,
            ..self
        }
    }

    pub(super) fn round_box(Bounds { min, max }: Bounds) -> [Self; 4] {
        [(min, Vec2::NEG_Y), (max, Vec2::Y), (min, Vec2::NEG_X), (max, Vec2::X)]
            .map(|(through, outwards)| Self { through, outwards })
    }

    /// Those that keep a margin round a convex outline.
    pub(super) fn round(outline: &[Vec2], margin: f32) -> Vec<Self> {
        let mut planes = Vec::new();
        planes.extend(
            Bounds::around(outline.iter().copied())
                .into_iter()
                .flat_map(|all| Self::round_box(all.grown(margin))),
        );
        for (a, b) in edges(outline) {
            if let Some(outwards) = (a - b).perp().try_normalize()
                && outwards.abs().min_element() > 1e-3
            {
                planes.push(Self {
                    through: a + outwards * margin,
                    outwards,
                });
            }
        }
        planes
    }
}

fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// `None` if no more than a sliver is left.
fn clipped(outline: &[Vec2], plane: HalfPlane) -> Option<Vec<Vec2>> {
    let height = |point: Vec2| (point - plane.through).dot(plane.outwards);
    let mut kept = Vec::new();
    for (a, b) in edges(outline) {
        if height(a) <= 0.0 {
            kept.push(a);
        }
        if height(a) * height(b) < 0.0 {
            kept.push(a.lerp(b, height(a) / (height(a) - height(b))));
        }
    }
    kept.dedup_by(|next, last| next.distance(*last) < FINEST);
    let first = *kept.first()?;
    if kept.len() > 1 {
        kept.pop_if(|last| last.distance(first) < FINEST);
    }
    let area: f32 = edges(&kept).map(|(a, b)| (a - first).perp_dot(b - first) / 2.0).sum();
    let length: f32 = edges(&kept).map(|(a, b)| a.distance(b) / 2.0).sum();
    (area > FINEST * length).then_some(kept)
}

pub(super) fn within(outline: &[Vec2], planes: &[HalfPlane]) -> Option<Vec<Vec2>> {
    planes
        .iter()
        .try_fold(outline.to_vec(), |left, plane| clipped(&left, *plane))
}

/// What is left of an outline without a convex area, in convex pieces. `None` if the two do not overlap.
pub(super) fn without(outline: &[Vec2], planes: &[HalfPlane]) -> Option<Vec<Vec<Vec2>>> {
    within(outline, planes)?;
    let mut pieces = Vec::new();
    let mut left = outline.to_vec();
    for plane in planes {
        pieces.extend(clipped(&left, plane.flipped()));
        left = clipped(&left, *plane)?;
    }
    Some(pieces)
}
