//! Handles for a shape's corners and for any point field, and picking the entity that a field refers to.

use crate::editor::Editor;
use crate::editor::tool::{Effect, Gesture};
use crate::edits::components::fields;
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay, Shape};
use crate::state::tools::toolbox::{Pointer, Tool, Wanted};
use crate::viewport::{figures, framing, hits};
use backlot_document::components::{self, Collider, ColliderShape, DrawnKind, DrawnShape, Line, ShapeKind, Transform};
use backlot_document::{Address, Bounds, ComponentType, Entity, FieldKind, Id};
use glam::{Affine2, Vec2, vec2};
use serde_json::{Value, json};
use std::sync::Arc;

/// How near to a handle the pointer must be, in points.
const GRIP: f32 = 7.0;

#[derive(Clone, PartialEq)]
enum Grip {
    /// A point field, or the point at an index of a list.
    Point(Address, Option<usize>),
    /// Halfway along a line of a list; dragging it adds a point at this index.
    Between(Address, usize),
    /// A corner of a rectangle or an ellipse; this is the one opposite, in the entity's space.
    Corner(Vec2),
}

fn to_point(value: &Value) -> Vec2 {
    vec2(
        value[0].as_f64().unwrap_or_default() as f32,
        value[1].as_f64().unwrap_or_default() as f32,
    )
}

/// The entity whose points can be edited, and its place.
fn subject(editor: &Editor) -> Option<(&Arc<Entity>, Affine2)> {
    let scene = editor.scene().filter(|scene| !scene.is_spatial())?;
    let entity = editor.sole_selected()?;
    Some((entity, scene.matrix(Some(entity.id))))
        .filter(|(_, matrix)| !scene.is_locked(entity.id) && matrix.inverse().is_finite())
}

/// Each grip with its place in the scene. Those that should win a click come first.
fn grips(editor: &Editor) -> Vec<(Vec2, Grip)> {
    let Some((entity, matrix)) = subject(editor) else {
        return Vec::new();
    };
    let shape = entity.get::<components::Shape>();
    let mut grips = Vec::new();
    let mut halfway = Vec::new();
    if let Some(shape) = shape.filter(|shape| matches!(shape.kind, ShapeKind::Rectangle | ShapeKind::Ellipse)) {
        grips.extend(
            Bounds::spanning(Vec2::ZERO, shape.size)
                .corners()
                .map(|corner| (corner, Grip::Corner(shape.size - corner))),
        );
    }
    let line = entity.get::<Line>();
    let is_wanted = |kind: &FieldKind| *kind == FieldKind::Point || (*kind == FieldKind::Place && line.is_some());
    let fields = entity.fields(editor.document().registry(), is_wanted);
    for (address, field, value) in fields
        .into_iter()
        .filter(|(address, field, _)| *field.kind.item() == FieldKind::Point || address.component == Line::NAME)
    {
        let component = entity.component(&address.component);
        let kind = match component.and_then(|component| component.get::<Collider>()) {
            Some(collider) if editor.tool() != Tool::SHAPE || !collider.has_points() => continue,
            Some(collider) if collider.shape != ColliderShape::Chain => ShapeKind::Polygon,
            _ if address.component == components::Shape::NAME => shape.map_or(ShapeKind::Polyline, |shape| shape.kind),
            _ if address.component == DrawnShape::NAME => match entity.get::<DrawnShape>() {
                Some(drawn) if drawn.kind == DrawnKind::Polygon => ShapeKind::Polygon,
                _ => continue,
            },
            _ if address.component == Line::NAME && line.is_some_and(|line| line.closed) => ShapeKind::Polygon,
            _ => ShapeKind::Polyline,
        };
        if !matches!(kind, ShapeKind::Polygon | ShapeKind::Polyline) {
            continue;
        }
        let points: Vec<Vec2> = field.kind.items(&value).iter().map(to_point).collect();
        let listed = field.kind != FieldKind::Point;
        grips.extend(
            points
                .iter()
                .enumerate()
                .map(|(index, point)| (*point, Grip::Point(address.clone(), listed.then_some(index)))),
        );
        let lines = points
            .iter()
            .zip(points.iter().cycle().skip(1))
            .take(points.len().saturating_sub(usize::from(kind != ShapeKind::Polygon)));
        halfway.extend(
            lines
                .enumerate()
                .map(|(index, (from, to))| (from.midpoint(*to), Grip::Between(address.clone(), index + 1))),
        );
    }
    grips
        .into_iter()
        .chain(halfway)
        .map(|(point, grip)| (matrix.transform_point2(point), grip))
        .collect()
}

fn grip_at(editor: &Editor, at: Vec2) -> Option<Grip> {
    grips(editor)
        .into_iter()
        .find(|(point, _)| point.distance(at) * framing::eye(editor).zoom <= GRIP)
        .map(|(_, grip)| grip)
}

pub(super) fn begin(editor: &Editor, pointer: Pointer) -> Option<Box<dyn Gesture>> {
    if let Some(wanted) = editor.toolbox().wanted.clone() {
        return Some(Box::new(PickEntity { wanted, found: None }));
    }
    let (entity, matrix) = subject(editor)?;
    Some(Box::new(DragPoint {
        grip: grip_at(editor, pointer.at)?,
        entity: entity.clone(),
        matrix,
        start: pointer,
        moved: false,
    }))
}

/// Draws the handles and the references. Returns whether the pointer is theirs.
pub(super) fn hover(editor: &Editor, overlay: &mut Overlay) -> bool {
    let hot = editor.pointer().and_then(|pointer| grip_at(editor, pointer.at));
    draw(editor, hot.as_ref(), overlay);
    if editor.toolbox().wanted.is_some() {
        let under = editor
            .pointer()
            .and_then(|pointer| editor.scene()?.get(other_at(editor, pointer.at)?));
        overlay
            .hint
            .push(under.map_or("Click the entity to refer to".into(), |entity| {
                format!("Click: refer to {}", entity.name)
            }));
        overlay.say(&["Esc: cancel"]);
    } else if hot.is_some() {
        overlay.say(match hot {
            Some(Grip::Between(..)) => &["Drag: add a point"],
            Some(Grip::Point(_, Some(_))) => &["Drag: move the point", "Shift+click: remove it"],
            _ => &["Drag: move the point"],
        });
    } else {
        return false;
    }
    overlay.cursor = Cursor::Crosshair;
    true
}

fn draw(editor: &Editor, hot: Option<&Grip>, overlay: &mut Overlay) {
    let Some(((entity, matrix), scene)) = subject(editor).zip(editor.scene()) else {
        return;
    };
    let is_link = |kind: &FieldKind| matches!(kind, FieldKind::Entity | FieldKind::Point);
    let registry = editor.document().registry();
    let form_of = |address: &Address| {
        registry
            .get(&address.component)
            .is_some_and(|descriptor| descriptor.custom)
    };
    for (_, field, value) in entity
        .fields(registry, is_link)
        .into_iter()
        .filter(|(address, ..)| form_of(address))
    {
        let mut from = matrix.translation;
        for item in field.kind.items(&value) {
            let target = item
                .as_str()
                .and_then(|id| scene.get(Id::try_from(id.to_owned()).ok()?));
            let to = target
                .map(|target| scene.matrix(Some(target.id)).translation)
                .or(item.is_array().then(|| matrix.transform_point2(to_point(item))));
            overlay.shapes.extend(to.map(|to| Shape::Line([from, to], Ink::Sensor)));
            if item.is_array() {
                from = to.unwrap_or(from);
            }
        }
    }
    for (at, grip) in grips(editor) {
        let handle = if matches!(grip, Grip::Between(..)) {
            Handle::Dot
        } else {
            Handle::Square
        };
        overlay.shapes.push(Shape::Handle(
            at,
            handle,
            if hot == Some(&grip) { Ink::Selection } else { Ink::Hover },
        ));
    }
}

struct DragPoint {
    grip: Grip,
    entity: Arc<Entity>,
    matrix: Affine2,
    start: Pointer,
    moved: bool,
}

impl DragPoint {
    fn with_field(&self, editor: &Editor, address: &Address, edit: impl FnOnce(&mut Value)) -> Vec<Effect> {
        let mut entity = Entity::clone(&self.entity);
        // A designer's own component leaves out the fields that are at their defaults.
        let default = || {
            Some(
                editor
                    .document()
                    .registry()
                    .field(&address.component, &address.field)?
                    .default
                    .clone(),
            )
        };
        let mut value = entity
            .field(&address.component, &address.field)
            .or_else(default)
            .unwrap_or_default();
        edit(&mut value);
        entity
            .set_field(&address.component, &address.field, value)
            .map(|()| vec![Effect::Patches(editor.put([entity]))])
            .unwrap_or_default()
    }
}

impl Gesture for DragPoint {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        self.moved |= pointer.at.distance(self.start.at) * framing::eye(editor).zoom > 3.0;
        if !self.moved {
            return Vec::new();
        }
        // A collider is small, so its points go to whole pixels unless Ctrl asks for the grid.
        let fine = matches!(&self.grip, Grip::Point(address, _) | Grip::Between(address, _) if address.component == Collider::NAME);
        let invert = if fine {
            pointer.ctrl != editor.view().snap
        } else {
            pointer.ctrl
        };
        let to = Transform::at(
            self.matrix
                .inverse()
                .transform_point2(framing::snap_point(editor, pointer.at, invert)),
        )
        .rounded()
        .position;
        let [x, y] = to.to_array().map(|side| (f64::from(side) * 1e3).round() / 1e3);
        // A line's points are those of either kind of scene.
        let has_z = matches!(&self.grip, Grip::Point(address, _) | Grip::Between(address, _) if address.component == Line::NAME);
        let point = if has_z { json!([x, y, 0]) } else { json!([x, y]) };
        match &self.grip {
            Grip::Point(address, None) => self.with_field(editor, address, |value| *value = point),
            Grip::Point(address, Some(index)) => self.with_field(editor, address, |list| list[*index] = point),
            Grip::Between(address, index) => self.with_field(editor, address, |list| {
                if let Some(list) = list.as_array_mut() {
                    list.insert(*index, point.clone());
                }
            }),
            Grip::Corner(opposite) => {
                let rect = Bounds::spanning(*opposite, to);
                let mut transform = self.entity.transform();
                transform.position = transform.matrix().transform_point2(rect.min);
                let shape = components::Shape {
                    size: rect.size(),
                    ..self.entity.get().cloned().unwrap_or_default()
                };
                vec![Effect::Patches(editor.put([
                    Entity::clone(&self.entity).with(shape).with(transform.rounded()),
                ]))]
            }
        }
    }

    fn release(&mut self, editor: &Editor) -> Vec<Effect> {
        let Grip::Point(address, Some(index)) = &self.grip else {
            return Vec::new();
        };
        // A shape keeps the two points that give it a handle to add more.
        let least =
            if [components::Shape::NAME, Collider::NAME, DrawnShape::NAME, Line::NAME].contains(&&*address.component) {
                2
            } else {
                0
            };
        let remove = |list: &mut Value| {
            _ = list
                .as_array_mut()
                .filter(|list| list.len() > least)
                .map(|list| list.remove(*index))
        };
        if self.start.shift && !self.moved {
            self.with_field(editor, address, remove)
        } else {
            Vec::new()
        }
    }

    fn label(&self, editor: &Editor) -> String {
        editor.label("Reshape")
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        draw(editor, None, overlay);
        overlay.cursor = Cursor::Crosshair;
        overlay.say(&["Ctrl: invert snap", "Esc: cancel"]);
    }
}

/// The entity at a point, without the favour that the selection usually has.
fn other_at(editor: &Editor, at: Vec2) -> Option<Id> {
    hits::entity_at(editor, at, &Default::default()).map(|id| figures::figure_for(editor, id))
}

struct PickEntity {
    wanted: Wanted,
    found: Option<Id>,
}

impl Gesture for PickEntity {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        self.found = other_at(editor, pointer.at);
        Vec::new()
    }

    fn release(&mut self, editor: &Editor) -> Vec<Effect> {
        let Wanted {
            component,
            field,
            within,
        } = &self.wanted;
        let set = |found: Id| {
            fields::field_patches(editor, component, field, |old| {
                let mut new = old.clone();
                if let Some(target) = new.pointer_mut(within) {
                    *target = json!(found);
                }
                new
            })
        };
        self.found.map(set).map(Effect::Patches).into_iter().collect()
    }

    fn label(&self, editor: &Editor) -> String {
        editor.label(&format!("Change {} of", self.wanted.field))
    }

    fn overlay(&self, _: &Editor, overlay: &mut Overlay) {
        overlay.cursor = Cursor::Crosshair;
    }
}
