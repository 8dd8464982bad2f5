//! The tools of 3D scenes. The pointer and the overlay are in points of the view, and each tool projects what it draws.

mod blocks;
mod faces;
mod gizmo;
mod kit;
mod scatter;
mod scenery;
mod stroke;
mod transform;

pub use blocks::BlockOptions;
pub use kit::{Anchor, KitOptions};
pub use scatter::ScatterOptions;
pub(super) use scenery::draw;

use super::{Gesture, Ink, Overlay, Pointer, Shape, Tool};
use crate::Editor;
use backlot_document::{Aabb, AssetPath, IdSource};
use backlot_sim::Viewpoint;
use glam::{Affine3A, Vec2, Vec3};

/// What the tools of 3D scenes are set to.
#[derive(Clone, Debug, Default)]
pub struct Placing {
    pub block: BlockOptions,
    pub kit: KitOptions,
    pub scatter: ScatterOptions,
    /// The model or prefab that the two brushes place.
    pub(crate) piece: Option<AssetPath>,
}

impl Placing {
    pub fn piece(&self) -> Option<&AssetPath> {
        self.piece.as_ref()
    }
}

pub(super) fn begin(editor: &Editor, pointer: Pointer, ids: IdSource) -> Option<Box<dyn Gesture>> {
    faces::begin(editor, pointer).or_else(|| match editor.tool() {
        Tool::Block => blocks::begin(editor, pointer, ids),
        Tool::Kit => kit::begin(editor, pointer, ids),
        Tool::Scatter => scatter::begin(editor, pointer, ids),
        _ => transform::begin(editor, pointer),
    })
}

pub(super) fn hover(editor: &Editor, overlay: &mut Overlay) {
    let mut handles = Overlay::default();
    let taken = faces::hover(editor, &mut handles);
    match editor.tool() {
        Tool::Block if taken => {}
        Tool::Block => blocks::hover(editor, overlay),
        Tool::Kit => kit::hover(editor, overlay),
        Tool::Scatter => scatter::hover(editor, overlay),
        _ => transform::hover(editor, overlay),
    }
    overlay.shapes.append(&mut handles.shapes);
    if taken {
        (overlay.cursor, overlay.hint) = (handles.cursor, handles.hint);
    }
}

/// Draws things of the scene on the overlay.
struct Sketch<'a> {
    view: Viewpoint,
    shapes: &'a mut Vec<Shape>,
}

impl<'a> Sketch<'a> {
    fn new(editor: &Editor, overlay: &'a mut Overlay) -> Self {
        Self { view: editor.viewpoint(), shapes: &mut overlay.shapes }
    }

    fn line(&mut self, ends: [Vec3; 2], ink: Ink) {
        self.shapes.extend(self.view.project_line(ends).map(|ends| Shape::Line(ends, ink)));
    }

    fn outline(&mut self, points: &[Vec3], ink: Ink) {
        match points.iter().map(|point| self.view.project(*point)).collect() {
            Some(points) => self.shapes.push(Shape::Outline(points, ink)),
            None => points.iter().zip(points.iter().cycle().skip(1)).for_each(|(a, b)| self.line([*a, *b], ink)),
        }
    }

    fn cuboid(&mut self, bounds: Aabb, matrix: &Affine3A, ink: Ink) {
        bounds.edges().for_each(|ends| self.line(ends.map(|end| matrix.transform_point3(end)), ink));
    }

    fn handle(&mut self, at: Vec3, handle: super::Handle, ink: Ink) {
        self.shapes.extend(self.view.project(at).map(|at| Shape::Handle(at, handle, ink)));
    }
}

fn ring(centre: Vec3, normal: Vec3, radius: f32) -> Vec<Vec3> {
    let (across, up) = normal.any_orthonormal_pair();
    super::overlay::circle(Vec2::ZERO, Vec2::splat(radius))
        .into_iter()
        .map(|at| centre + across * at.x + up * at.y)
        .collect()
}

fn snapped(value: f32, step: f32) -> f32 {
    (value / step).round() * step
}

fn metres(value: f32) -> String {
    format!("{}", (f64::from(value) * 1e3).round() / 1e3 + 0.0)
}

fn snap_hint(editor: &Editor) -> &'static str {
    if editor.view.snap { "Ctrl: no snap" } else { "Ctrl: snap" }
}
