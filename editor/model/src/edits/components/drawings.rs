//! Makes a new shape, line, trail or text suit the scene that it is added in.

use crate::editor::Editor;
use crate::edits::assets::art_scale;
use backlot_document::components::{Collider, ColliderShape, DrawnKind, DrawnShape, Line, Particles, Trail, WorldText};
use backlot_document::{ComponentType, Entity, Settings};
use backlot_world::drawing::{shape_extent, shape_path};

fn change<T: ComponentType>(entity: &mut Entity, name: &str, change: impl FnOnce(&mut T)) {
    if name == T::NAME
        && let Some(mut component) = entity.get::<T>().cloned()
    {
        change(&mut component);
        entity.set(component);
    }
}

/// Gives a 2D collider the form of a shape.
pub(super) fn fit_collider(shape: &DrawnShape, collider: &mut Collider) {
    let is_circle = shape.kind == DrawnKind::Ellipse && shape.size.x == shape.size.y;
    if shape.kind != DrawnKind::Rectangle && !is_circle {
        // Every fourth point of an ellipse is round enough to collide by.
        let step = if shape.kind == DrawnKind::Ellipse { 4 } else { 1 };
        let points = shape_path(shape).into_iter().step_by(step);
        collider.shape = ColliderShape::Polygon;
        collider.points = points.map(|point| (point * 100.0).round() / 100.0).collect();
    } else if let Some(rect) = shape_extent(shape) {
        collider.shape = if is_circle {
            ColliderShape::Circle
        } else {
            ColliderShape::Box
        };
        collider.size = rect.size();
        collider.offset = rect.centre();
    }
}

/// The defaults are pixels, of which 16 are a metre. `name` is the component that the entity has just been given.
pub(super) fn fit_drawing(editor: &Editor, entity: &mut Entity, name: &str) {
    let by = art_scale::metre(editor) / Settings::default().metre;
    change(entity, name, |shape: &mut DrawnShape| {
        shape.size *= by;
        for point in &mut shape.points {
            *point *= by;
        }
    });
    change(entity, name, |line: &mut Line| {
        line.width *= by;
        for point in &mut line.points {
            *point *= by;
        }
    });
    change(entity, name, |trail: &mut Trail| trail.width *= by);
    change(entity, name, |text: &mut WorldText| text.size *= by);
    // The default is that of older projects, whose particles were all drawn on top.
    change(entity, name, |particles: &mut Particles| particles.on_top = false);
}
