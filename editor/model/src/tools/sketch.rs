//! Draws things of a 2D or a 3D scene on the overlay. In 2D, z is ignored.

use crate::editor::Editor;
use crate::state::tools::overlay::{self, Handle, Ink, Overlay, Shape};
use crate::viewport::space;
use backlot_document::Aabb;
use backlot_world::Viewpoint;
use glam::{Affine3A, Vec2, Vec3};

pub(crate) struct Sketch<'a> {
    /// `None` in 2D, where the overlay is in the scene's own space.
    pub view: Option<Viewpoint>,
    pub shapes: &'a mut Vec<Shape>,
}

impl<'a> Sketch<'a> {
    pub(crate) fn new(editor: &Editor, overlay: &'a mut Overlay) -> Self {
        Self {
            view: editor.is_spatial().then(|| space::viewpoint(editor)),
            shapes: &mut overlay.shapes,
        }
    }

    pub(crate) fn project(&self, point: Vec3) -> Option<Vec2> {
        self.view
            .as_ref()
            .map_or(Some(point.truncate()), |view| view.project(point))
    }

    pub(crate) fn line(&mut self, ends: [Vec3; 2], ink: Ink) {
        let ends = self
            .view
            .as_ref()
            .map_or(Some(ends.map(Vec3::truncate)), |view| view.project_line(ends));
        self.shapes.extend(ends.map(|ends| Shape::Line(ends, ink)));
    }

    pub(crate) fn path(&mut self, points: &[Vec3], ink: Ink) {
        match points.iter().map(|point| self.project(*point)).collect() {
            Some(points) => self.shapes.push(Shape::Path(points, ink)),
            None => {
                for ends in points.array_windows() {
                    self.line(*ends, ink);
                }
            }
        }
    }

    pub(crate) fn outline(&mut self, points: &[Vec3], ink: Ink) {
        match points.iter().map(|point| self.project(*point)).collect() {
            Some(points) => self.shapes.push(Shape::Outline(points, ink)),
            None => {
                for (a, b) in points.iter().zip(points.iter().cycle().skip(1)) {
                    self.line([*a, *b], ink);
                }
            }
        }
    }

    /// Of a convex polygon.
    pub(crate) fn fill(&mut self, mut points: Vec<Vec3>, ink: Ink) {
        if let Some(view) = &self.view {
            let near = view
                .forward()
                .extend(-view.forward().dot(view.position) - view.camera.near * 1.01);
            points = backlot_document::polygon::before(&points, near);
        }
        let points: Option<Vec<Vec2>> = points.iter().map(|point| self.project(*point)).collect();
        self.shapes.extend(
            points
                .filter(|corners| !corners.is_empty())
                .map(|corners| Shape::Fill(corners, ink)),
        );
    }

    pub(crate) fn cuboid(&mut self, bounds: Aabb, matrix: &Affine3A, ink: Ink) {
        for ends in bounds.edges() {
            self.line(ends.map(|end| matrix.transform_point3(end)), ink);
        }
    }

    pub(crate) fn label(&mut self, at: Vec3, text: String, ink: Ink) {
        self.shapes
            .extend(self.project(at).map(|at| Shape::Label(at, text, ink)));
    }

    pub(crate) fn handle(&mut self, at: Vec3, handle: Handle, ink: Ink) {
        self.shapes
            .extend(self.project(at).map(|at| Shape::Handle(at, handle, ink)));
    }
}

pub(crate) fn ring(centre: Vec3, normal: Vec3, radius: f32) -> Vec<Vec3> {
    let (across, up) = normal.any_orthonormal_pair();
    overlay::circle(Vec2::ZERO, Vec2::splat(radius))
        .into_iter()
        .map(|at| centre + across * at.x + up * at.y)
        .collect()
}
