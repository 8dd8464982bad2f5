//! The shapes, lines, trails and texts of a 3D scene, as a viewpoint sees them.

use super::contents::{Drawing, Figure};
use super::drawings::{words_of, world_text};
use super::flat::group_shader;
use crate::drawing::{Painter, Side, Sketch, shape_extent, text_extent};
use crate::space::{Frustum, Viewpoint};
use crate::world::World;
use backlot_document::components::{Blend, BlendMode, DrawnShape, Line, Traits, WorldText};
use backlot_document::{Aabb, Bounds, ComponentType, Entity, Id, Overlap, Ray};
use glam::{Affine3A, Vec3, Vec4};

/// How near to a line a click must be, in the viewpoint's units.
const LINE_REACH: f32 = 4.0;

/// How an entity of either kind of scene is blended.
pub fn blend_of(world: &World, id: Id) -> BlendMode {
    if !world.has_any(Blend::KEY) {
        return BlendMode::Normal;
    }
    // A shaded group is blended as a whole, and not part by part.
    let scene = world.scene();
    let mut lineage = scene
        .lineage(id)
        .take_while(|above| scene.is_spatial() || group_shader(scene, above).is_none());
    lineage
        .find_map(|above| Some(above.get::<Blend>()?.mode))
        .unwrap_or_default()
}

/// From the space of a shape or a text, in which y is down, to the scene.
pub fn sheet_place(place: &Affine3A, faces_camera: bool, view: &Viewpoint) -> Affine3A {
    if faces_camera {
        let scale = Vec3::new(place.x_axis.length(), -place.y_axis.length(), 1.0);
        Affine3A::from_scale_rotation_translation(scale, view.turn, place.translation.into())
    } else {
        *place * Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0))
    }
}

fn sheet_box(extent: Bounds, place: &Affine3A) -> Aabb {
    Aabb::spanning(extent.min.extend(0.0), extent.max.extend(0.0)).transformed(place)
}

fn box_around(points: impl IntoIterator<Item = Vec3>, margin: f32) -> Option<Aabb> {
    let Aabb { min, max } = Aabb::around(points)?;
    Some(Aabb::spanning(min - margin, max + margin))
}

fn painter(view: &Viewpoint) -> Painter {
    Painter::spatial(if view.is_flat() {
        Side::Way(-view.forward())
    } else {
        Side::Eye(view.position)
    })
}

/// A component or a sketch, with the place of its entity.
enum Drawn<'a> {
    Shape(&'a DrawnShape, Affine3A),
    Line(&'a Line, Affine3A),
    Text(&'a WorldText, String, Affine3A),
}

impl<'a> Drawn<'a> {
    fn of(world: &World, entity: &'a Entity) -> impl Iterator<Item = Self> + use<'a> {
        let place = world.scene().place(Some(entity.id));
        let shape = entity.get().map(|shape| Self::Shape(shape, place));
        let line = entity.get().map(|line| Self::Line(line, place));
        let text = entity.get::<WorldText>();
        let text = text.map(|text| Self::Text(text, words_of(world, entity.id, text), place));
        [shape, line, text].into_iter().flatten()
    }

    fn bounds(&self, world: &World, view: &Viewpoint) -> Option<Aabb> {
        match self {
            Self::Shape(shape, place) => Some(sheet_box(
                shape_extent(shape)?,
                &sheet_place(place, shape.face_camera, view),
            )),
            Self::Line(line, place) => {
                Some(box_around(line.points.iter().copied(), line.width / 2.0)?.transformed(place))
            }
            Self::Text(text, words, place) => Some(sheet_box(
                text_extent(text, words, world.assets()),
                &sheet_place(place, text.face_camera, view),
            )),
        }
    }

    fn figure<'w>(self, world: &'w World, view: &Viewpoint) -> Figure<'w> {
        let mut painter = painter(view);
        match self {
            Self::Shape(shape, place) => painter.shape(shape, &sheet_place(&place, shape.face_camera, view)),
            Self::Line(line, place) => painter.line(line, &place),
            Self::Text(text, words, place) => {
                return Figure::Text {
                    text: Box::new(world_text(world, text, words, Vec4::ONE)),
                    place: sheet_place(&place, text.face_camera, view),
                    on_top: text.on_top,
                };
            }
        }
        Figure::Triangles(painter.points)
    }

    /// The triangles that a click can land on.
    fn targets(&self, world: &World, view: &Viewpoint) -> Vec<Vec3> {
        let mut painter = painter(view);
        match self {
            Self::Shape(shape, place) => painter.shape(shape, &sheet_place(place, shape.face_camera, view)),
            Self::Line(line, place) => {
                let width = line
                    .width
                    .max(2.0 * LINE_REACH * view.unit_at(place.translation.into()));
                painter.line(
                    &Line {
                        width,
                        ..Line::clone(line)
                    },
                    place,
                );
            }
            Self::Text(text, words, place) => {
                let place = sheet_place(place, text.face_camera, view);
                let corners = text_extent(text, words, world.assets()).corners();
                let corner = |at: usize| place.transform_point3(corners[at].extend(0.0));
                return [0, 1, 2, 0, 2, 3].map(corner).into();
            }
        }
        painter.points.iter().map(|point| point.position).collect()
    }
}

/// The visible entities with a shape, a line or a text.
fn drawn_entities(world: &World) -> impl Iterator<Item = &Entity> {
    let ids = world.with_trait(Traits::DRAWN);
    ids.filter(|id| !world.scene().is_hidden(*id))
        .filter_map(|id| Some(&**world.scene().get(id)?))
}

/// Those that may be in view, in no order.
pub(super) fn drawings<'a>(world: &'a World, view: &Viewpoint) -> Vec<Drawing<'a>> {
    let mut drawings = Vec::new();
    let frustum = Frustum::of(&view.matrix());
    // Sharp corners and an estimate of a text's width reach beyond a box.
    let depth_if_seen = |bounds: Aabb| {
        let reach = box_around([bounds.min, bounds.max], bounds.size().max_element() / 2.0)?;
        (frustum.overlap(&reach) != Overlap::Outside).then(|| view.depth(bounds.centre()))
    };
    let mut add = |drawn: Drawn, blend: BlendMode| {
        if let Some(depth) = drawn.bounds(world, view).and_then(depth_if_seen) {
            let figure = drawn.figure(world, view);
            drawings.push(Drawing { figure, blend, depth });
        }
    };
    for entity in drawn_entities(world) {
        for drawn in Drawn::of(world, entity) {
            add(drawn, blend_of(world, entity.id));
        }
    }
    for sketch in world.drawing.sketches.iter() {
        let drawn = match sketch {
            Sketch::Shape(shape, place) => Drawn::Shape(shape, *place),
            Sketch::Line(line) => Drawn::Line(line, Affine3A::IDENTITY),
            Sketch::Text(text, place) => Drawn::Text(text, text.text.clone(), *place),
        };
        add(drawn, BlendMode::Normal);
    }
    for ribbon in world.drawing.trails.values() {
        for stretch in &ribbon.stretches {
            let widest = stretch.iter().map(|joint| joint.width).fold(0.0, f32::max);
            let bounds = box_around(stretch.iter().map(|joint| joint.position), widest);
            if let Some(depth) = bounds.and_then(depth_if_seen) {
                let mut painter = painter(view);
                painter.ribbon(stretch);
                drawings.push(Drawing {
                    figure: Figure::Triangles(painter.points),
                    blend: ribbon.blend,
                    depth,
                });
            }
        }
    }
    drawings
}

/// What an entity's shape, line and text cover, as they are turned for a viewpoint.
pub fn drawn_box(world: &World, entity: &Entity, view: &Viewpoint) -> Option<Aabb> {
    if !entity.has_trait(Traits::DRAWN) {
        return None;
    }
    let boxes = Drawn::of(world, entity).filter_map(|drawn| drawn.bounds(world, view));
    boxes.reduce(Aabb::union)
}

/// The same for each visible entity that has one of those.
pub fn drawn_boxes(world: &World, view: &Viewpoint) -> Vec<(Id, Aabb)> {
    let with_box = |entity: &Entity| Some((entity.id, drawn_box(world, entity, view)?));
    drawn_entities(world).filter_map(with_box).collect()
}

/// The nearest entity that is `wanted` and whose shape, line or text a ray meets, with its distance.
pub fn drawn_on_ray(world: &World, view: &Viewpoint, ray: Ray, wanted: impl Fn(Id) -> bool) -> Option<(Id, f32)> {
    let mut hits = Vec::new();
    for entity in drawn_entities(world).filter(|entity| wanted(entity.id)) {
        for drawn in Drawn::of(world, entity) {
            let corners = drawn.targets(world, view);
            let distances = corners
                .as_chunks()
                .0
                .iter()
                .filter_map(|triangle| ray.to_triangle(*triangle));
            let is_on_top = matches!(&drawn, Drawn::Text(text, ..) if text.on_top);
            hits.extend(distances.map(|distance| (entity.id, if is_on_top { 0.0 } else { distance })));
        }
    }
    hits.into_iter().min_by(|(_, a), (_, b)| a.total_cmp(b))
}
