//! Turns rectangles, ellipses and polygons into triangles in the scene.

use super::extent::shape_rect;
use super::strokes::{Ends, Joint, Painter, Point, Side, mean_scale, mitre};
use super::triangulation::{signed_area, triangulate};
use backlot_document::components::{DrawnKind, DrawnShape, MOST_DRAWN_POINTS};
use backlot_document::{Bounds, polygon};
use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};
use std::f32::consts::FRAC_PI_2;

/// The steps in a quarter of a circle, where its size in the picture is not known.
const USUAL_STEPS: u32 = 16;

/// The edge of a shape, in its own space.
pub fn shape_path(shape: &DrawnShape) -> Vec<Vec2> {
    path_within(shape, Vec2::ZERO, USUAL_STEPS)
}

/// A polygon through points that lie in one plane, with the place that an entity of a 3D scene would need to draw it.
pub fn polygon_through(points: &[Vec3]) -> (Vec<Vec2>, Affine3A) {
    let origin = points.first().copied().unwrap_or_default();
    let normal = polygon::area(points.iter().copied()).normalize_or(Vec3::Z);
    let (right, up) = normal.any_orthonormal_pair();
    let flattened = |point: &Vec3| vec2((point - origin).dot(right), -(point - origin).dot(up));
    let place = Affine3A::from_cols(right.into(), up.into(), normal.into(), origin.into());
    (points.iter().map(flattened).collect(), place)
}

/// A rectangle or an ellipse is made smaller by `inset` on each side. A polygon stays as it is.
fn path_within(shape: &DrawnShape, inset: Vec2, steps: u32) -> Vec<Vec2> {
    let rect = shape_rect(shape);
    let rect = Bounds::centred(rect.centre(), rect.size() - 2.0 * inset);
    let radius = match shape.kind {
        DrawnKind::Polygon => return shape.points.iter().copied().take(MOST_DRAWN_POINTS).collect(),
        DrawnKind::Ellipse => rect.size() / 2.0,
        DrawnKind::Rectangle => (shape.corner_radius - inset).min(Vec2::splat(rect.size().min_element() / 2.0)),
    };
    if radius.min_element() <= 0.0 {
        return rect.corners().into();
    }
    let mut path = Vec::with_capacity(4 * (steps as usize + 1));
    let centres = [
        rect.max - radius,
        vec2(rect.min.x + radius.x, rect.max.y - radius.y),
        rect.min + radius,
        vec2(rect.max.x - radius.x, rect.min.y + radius.y),
    ];
    for (quarter, centre) in centres.into_iter().enumerate() {
        let angle = |step: u32| FRAC_PI_2 * (quarter as f32 + step as f32 / steps as f32);
        path.extend((0..=steps).map(|step| centre + Vec2::from_angle(angle(step)) * radius));
    }
    // Arcs that meet have a point in common.
    let near = radius.min_element() * 1e-3;
    path.dedup_by(|a, b| a.abs_diff_eq(*b, near));
    if path.len() > 1 && path[0].abs_diff_eq(path[path.len() - 1], near) {
        path.pop();
    }
    path
}

impl Painter {
    /// `place` takes the shape's own space, in which y is down, to the scene.
    pub fn shape(&mut self, shape: &DrawnShape, place: &Affine3A) {
        let scale = vec2(place.x_axis.length(), place.y_axis.length());
        let size = shape.size.abs() * scale;
        let is_polygon = shape.kind == DrawnKind::Polygon;
        if !size.is_finite() || scale.min_element() <= 0.0 || (!is_polygon && size.min_element() <= 0.0) {
            return;
        }
        let mut width = shape.outline_width.max(0.0) * mean_scale(place);
        if shape.outline.0[3] == 0 {
            width = 0.0;
        } else if !is_polygon {
            width = width.min(size.min_element() / 2.0);
        }
        let steps = if self.feather > 0.0 {
            // With so many, no side strays a sixth of a pixel from the curve.
            (size.max_element() / self.feather).sqrt().clamp(2.0, 64.0) as u32
        } else {
            USUAL_STEPS
        };
        let mut path = path_within(shape, width / 2.0 / scale, steps);
        path.dedup();
        let placed: Vec<Vec3> = path
            .iter()
            .map(|point| place.transform_point3(point.extend(0.0)))
            .collect();
        let normal = Vec3::from(place.x_axis.cross(place.y_axis)).normalize_or(Vec3::Z);
        if shape.fill.0[3] > 0 && path.len() >= 3 {
            self.fill(&path, &placed, normal, shape.fill.to_unit());
        }
        if width > 0.0 {
            let joint = |position: &Vec3| Joint {
                position: *position,
                width,
                color: shape.outline.to_unit(),
                across: None,
            };
            let ends = Ends {
                closed: true,
                round: false,
            };
            self.stroke(placed.iter().map(joint).collect(), ends, Side::Way(normal));
        }
    }

    /// `placed` are the points of the path in the scene.
    fn fill(&mut self, path: &[Vec2], placed: &[Vec3], normal: Vec3, color: Vec4) {
        let count = placed.len();
        let turn = signed_area(path).signum();
        let outwards = |at: usize| {
            (placed[(at + 1) % count] - placed[at])
                .cross(normal)
                .normalize_or_zero()
                * turn
        };
        let feather = self.feather;
        // For each corner, where the fill is whole and where it has faded out.
        let edges: Vec<[Point; 2]> = (0..count)
            .map(|at| {
                let offset = mitre(outwards((at + count - 1) % count), outwards(at)) * feather / 2.0;
                [(-offset, color), (offset, color.with_w(0.0))].map(|(offset, color)| Point {
                    position: placed[at] + offset,
                    color,
                })
            })
            .collect();
        let corners = triangulate(path).into_iter().flatten();
        self.points.extend(corners.map(|at| edges[at][0]));
        if feather > 0.0 {
            for at in 0..count {
                let [a, b] = edges[at];
                let [c, d] = edges[(at + 1) % count];
                self.quad([a, b, c, d]);
            }
        }
    }
}
