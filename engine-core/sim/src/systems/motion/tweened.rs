//! A field as up to four numbers, which a tween reads and writes. The commonest fields are written without JSON.

use super::carrying::carry_to;
use crate::entities::{self, ActionError};
use crate::state::Sim;
use crate::systems::bodies::Bodies;
use backlot_document::components::{Assignment, Sprite, Tint, Traits, Transform, Transform3d};
use backlot_document::{Color, ComponentType, Entity, FieldKind, Id, Range, ValueError};
use glam::DVec4;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct TweenedField {
    pub component: String,
    pub field: String,
}

fn color_of(numbers: DVec4) -> Color {
    Color(numbers.round().to_array().map(|channel| channel as u8))
}

/// `None` if the value does not suit the kind, or that is none that can be tweened.
pub(super) fn numbers_of(kind: &FieldKind, value: &Value) -> Option<DVec4> {
    match kind {
        FieldKind::Number { .. } => Some(DVec4::X * value.as_f64()?),
        FieldKind::Vector { .. } | FieldKind::Point | FieldKind::Place if value.is_array() => {
            Some(DVec4::from_array(std::array::from_fn(|axis| {
                value[axis].as_f64().unwrap_or_default()
            })))
        }
        FieldKind::Color => Some(DVec4::from_array(Color::deserialize(value).ok()?.0.map(f64::from))),
        _ => None,
    }
}

/// The other way, within the field's range.
fn value_of(kind: &FieldKind, numbers: DVec4) -> Value {
    let number = |number: f64, whole: bool, range: Range| {
        let number = number.clamp(range.min, range.max);
        if whole {
            Value::from(number.round() as i64)
        } else {
            number.into()
        }
    };
    let parts = numbers.to_array().into_iter();
    match *kind {
        FieldKind::Number { whole, range } => number(numbers.x, whole, range),
        FieldKind::Vector { size, whole, range } => parts.take(size).map(|part| number(part, whole, range)).collect(),
        FieldKind::Point => parts.take(2).collect(),
        FieldKind::Color => String::from(color_of(numbers)).into(),
        _ => parts.take(3).collect(),
    }
}

impl TweenedField {
    pub(super) fn refusal(&self) -> ActionError {
        ActionError::NotTweenable(format!("{}.{}", self.component, self.field))
    }

    pub(super) fn kind<'a>(&self, sim: &'a Sim) -> Result<&'a FieldKind, ActionError> {
        let field = sim.world.assets().registry().field(&self.component, &self.field);
        Ok(&field.ok_or_else(|| self.refusal())?.kind)
    }

    /// An entity without a Transform or a Tint is given one, since that changes nothing by itself.
    pub(super) fn read(&self, sim: &mut Sim, id: Id) -> Result<DVec4, ActionError> {
        let descriptor = sim.world.assets().registry().get(&self.component);
        let descriptor = descriptor.ok_or_else(|| self.refusal())?;
        let Some(entity) = sim.world.scene().get(id) else {
            return Err(self.refusal());
        };
        let mut entity = Entity::clone(entity);
        let is_implied = descriptor.traits().contains(Traits::TRANSFORM) || self.component == Tint::NAME;
        let is_lacking = entity.component(&self.component).is_none();
        if is_lacking && !(is_implied && descriptor.suits(sim.world.scene().kind)) {
            return Err(ValueError::NoComponent {
                entity: entity.name,
                component: self.component.clone(),
            }
            .into());
        }
        let field = descriptor.form.field(&self.field).ok_or_else(|| self.refusal())?;
        let default = descriptor.default.clone();
        entities::bring_up_to_date(sim, &mut entity);
        let value = entity.field(&self.component, &self.field);
        let numbers = numbers_of(&field.kind, value.as_ref().unwrap_or(&field.default));
        let numbers = numbers.ok_or_else(|| self.refusal())?;
        if is_lacking {
            sim.world.change(id, |entity| entity.insert(default));
        }
        Ok(numbers)
    }

    /// As Set field does: what has moved is not shown on its way.
    pub(super) fn set(&self, sim: &mut Sim, id: Id, numbers: DVec4) -> Result<(), ActionError> {
        let assignment = Assignment {
            component: self.component.clone(),
            field: self.field.clone(),
            value: value_of(self.kind(sim)?, numbers),
        };
        entities::assign(sim, id, &assignment)
    }

    /// For one step of a tween.
    pub(super) fn write(&self, sim: &mut Sim, id: Id, numbers: DVec4) -> Result<(), ActionError> {
        let Some(entity) = sim.world.scene().get(id) else {
            return Ok(());
        };
        let tint = || entity.get::<Tint>().cloned().unwrap_or_default();
        match (self.component.as_str(), self.field.as_str()) {
            (Transform::NAME | Transform3d::NAME, _) if entities::is_bare(sim, entity) => {
                self.write_transform(sim, id, numbers);
            }
            (Transform::NAME | Transform3d::NAME, "position") => {
                let local = numbers.truncate().as_vec3();
                let to = entities::place_now(sim, entity.parent).transform_point3(local);
                carry_to(sim, id, to)?;
            }
            (Tint::NAME, "opacity") => {
                let opacity = numbers.x.clamp(0.0, 1.0) as f32;
                sim.world.set(id, Tint { opacity, ..tint() });
            }
            (Tint::NAME, "color") => {
                let color = color_of(numbers);
                sim.world.set(id, Tint { color, ..tint() });
            }
            (Sprite::NAME, "tint") => {
                if let Some(sprite) = entity.get::<Sprite>().cloned() {
                    let tint = color_of(numbers);
                    sim.world.set(id, Sprite { tint, ..sprite });
                }
            }
            _ => self.set(sim, id, numbers)?,
        }
        Ok(())
    }

    fn write_transform(&self, sim: &mut Sim, id: Id, numbers: DVec4) {
        let vector = numbers.truncate().as_vec3();
        let before = sim.world.stance(id);
        if sim.world.scene().is_spatial() {
            let mut transform = sim.world.component::<Transform3d>(id).copied().unwrap_or_default();
            match self.field.as_str() {
                "position" => transform.position = vector,
                "rotation" => transform.rotation = vector,
                _ => transform.scale = vector,
            }
            sim.world.set(id, transform);
        } else {
            let mut transform = sim.world.component::<Transform>(id).copied().unwrap_or_default();
            match self.field.as_str() {
                "position" => transform.position = vector.truncate(),
                "rotation" => transform.rotation = vector.x,
                _ => transform.scale = vector.truncate(),
            }
            sim.world.set(id, transform);
        }
        // A longer leap is a return to the start of a loop.
        if self.field != "scale" && before.position.distance(sim.world.position(id)) < sim.world.metre() {
            sim.get_mut::<Bodies>().remember(id, before);
        }
    }
}
