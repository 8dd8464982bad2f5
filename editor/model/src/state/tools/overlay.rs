//! What is drawn over the scene, in a 2D scene's space or in points of a 3D view. The window decides how each ink looks.

use backlot_document::components::{Orientation, TileLayer};
use backlot_document::{Area, Bounds, CellRect, Id, Lattice, Tiles};
use glam::{Affine2, Vec2};

/// Beyond this many shapes for one area, its outline stands in for it.
const MOST_PATCHES: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Selection,
    Hover,
    AxisX,
    AxisY,
    AxisZ,
    Light,
    /// Lines that help to aim.
    Guide,
    Camera,
    Solid,
    Sensor,
    /// Where things touch, and shots.
    Contact,
    /// Where an entity has been, and where it will go.
    Past,
    Future,
    /// Bones in pose mode, the links of rules, and what differs from another version.
    Posed,
    Erase,
    Added,
    Conflict,
    Grid,
    /// A colour that the designer chose.
    Own(backlot_document::Color),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Square,
    Dot,
    Knob,
    /// An arrowhead that points this way.
    Arrow(Vec2),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Line([Vec2; 2], Ink),
    Path(Vec<Vec2>, Ink),
    Outline(Vec<Vec2>, Ink),
    /// Convex, and faint enough to see through.
    Fill(Vec<Vec2>, Ink),
    /// The same size on the screen at any zoom.
    Handle(Vec2, Handle, Ink),
    Label(Vec2, String, Ink),
    /// The icon of an entity that shows nothing itself.
    Marker(Vec2, Id),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cursor {
    #[default]
    Arrow,
    Move,
    Grab,
    Crosshair,
    Blocked,
}

/// The tiles that a click would paint, for the renderer to draw faintly.
#[derive(Clone, Debug)]
pub struct Ghost {
    pub tiles: Tiles,
    pub layer: TileLayer,
    pub matrix: Affine2,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overlay {
    pub shapes: Vec<Shape>,
    pub ghost: Option<Ghost>,
    /// The model or prefab that a click would place, and where.
    pub piece: Option<(std::sync::Arc<backlot_world::World>, glam::Affine3A)>,
    pub cursor: Cursor,
    /// What the mouse and the modifier keys do just now.
    pub hint: Vec<String>,
}

impl Overlay {
    pub fn say(&mut self, hint: &[&str]) {
        self.hint.extend(hint.iter().map(|part| (*part).to_owned()));
    }

    pub(crate) fn outline(&mut self, rect: Bounds, matrix: Affine2, ink: Ink) {
        self.shapes
            .push(Shape::Outline(transformed(rect.corners(), matrix), ink));
    }

    /// Tints the cells of an area that are `seen`, and outlines it if it is a plain rectangle.
    pub(crate) fn area(&mut self, area: &Area, seen: CellRect, lattice: &Lattice, matrix: Affine2, ink: Ink) {
        let Some(bounds) = area.bounds() else { return };
        let rects = matches!(lattice.orientation(), Orientation::Orthogonal | Orientation::Isometric);
        let corners = |rect: CellRect| {
            transformed(
                Bounds::spanning(rect.min.as_vec2(), (rect.max + 1).as_vec2()).corners(),
                matrix * lattice.matrix(),
            )
        };
        let visible = area.within(seen);
        if (rects && bounds.area() == area.count())
            || visible.spans().len() > MOST_PATCHES
            || (!rects && visible.count() > MOST_PATCHES as u64)
        {
            self.shapes
                .extend([Shape::Fill(corners(bounds), ink), Shape::Outline(corners(bounds), ink)]);
        } else if rects {
            self.shapes.extend(
                visible
                    .spans()
                    .iter()
                    .map(|span| Shape::Fill(corners(span.rect()), ink)),
            );
        } else {
            self.shapes.extend(
                visible
                    .cells()
                    .map(|cell| Shape::Fill(transformed(lattice.outline(cell), matrix), ink)),
            );
        }
    }

    /// Draws handles over what is there. One that the pointer `is_on` has the say about the cursor and the hint.
    pub(crate) fn cover_with(&mut self, mut handles: Overlay, is_on: bool) {
        self.shapes.append(&mut handles.shapes);
        if is_on {
            self.cursor = handles.cursor;
            self.hint = handles.hint;
        }
    }
}

pub(crate) fn transformed(points: impl IntoIterator<Item = Vec2>, matrix: Affine2) -> Vec<Vec2> {
    points.into_iter().map(|point| matrix.transform_point2(point)).collect()
}

pub(crate) fn circle(centre: Vec2, radius: Vec2) -> Vec<Vec2> {
    const POINTS: u32 = 48;
    (0..POINTS)
        .map(|point| centre + Vec2::from_angle(std::f32::consts::TAU * (point as f32 + 0.5) / POINTS as f32) * radius)
        .collect()
}
