//! The common forms of expressions as a tree that is worked out without Rhai, which takes a twentieth of the time.
//!
//! Rhai has the last word. Whatever is out of the ordinary, such as every error, gives `None` here and is left to it.

use super::context::{Context, entity_value};
use super::functions::Function;
use super::operators::{Operator, negated};
use crate::entities::{self, from_field};
use crate::state::Sim;
use crate::systems::behaviours::health;
use crate::variable::Variable::{self, Count, Flag, Number, Text, Vector};
use backlot_document::components::Traits;
use backlot_document::{ComponentType, Id};

use smallvec::SmallVec;

pub(super) enum Node {
    Constant(Variable),
    Name(String),
    This,
    Member(Box<Self>, Member),
    Not(Box<Self>),
    Negated(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    /// `&&`, or with `true` `||`: that value of an operand settles it.
    Logic(bool, Vec<Self>),
    If(Box<[Self; 3]>),
    /// The first of the arguments is what a method is called on.
    Call(Function, Vec<Self>),
    ConstantCall(Function, Vec<Variable>),
    List(Vec<Self>),
    /// The parts of a text with `${..}` in it.
    Joined(Vec<Self>),
    /// A list, and the index of one of its items.
    Index(Box<[Self; 2]>),
}

pub(super) enum Member {
    Axis(usize),
    Name,
    Exists,
    Position,
    Velocity,
    HealthLeft,
    Variable(String),
    Field { component: String, field: String },
}

pub(super) fn number(value: &Variable) -> Option<f64> {
    match value {
        Count(whole) => Some(*whole as f64),
        Number(number) => Some(*number),
        _ => None,
    }
}

pub(super) fn finite(number: f64) -> Option<Variable> {
    number.is_finite().then_some(Number(number))
}

impl Member {
    fn of(&self, sim: &Sim, holder: &Variable) -> Option<Variable> {
        match (self, holder) {
            (Self::Axis(axis), Vector { parts }) => finite(parts[*axis].into()),
            (_, Variable::Entity { id }) => self.of_entity(sim, *id),
            _ => None,
        }
    }

    fn of_entity(&self, sim: &Sim, id: Id) -> Option<Variable> {
        match self {
            Self::Axis(_) => None,
            Self::Name => Some(Text(sim.world.scene().get(id)?.name.clone())),
            Self::Exists => Some(Flag(sim.world.scene().get(id).is_some())),
            Self::Position => sim.position(id).map(|parts| Vector { parts }),
            Self::Velocity => Some(Vector {
                parts: entities::velocity(sim, id),
            }),
            Self::HealthLeft => health::health_left(sim, id).map(Count),
            Self::Variable(name) => sim.entity_variable(id, name),
            Self::Field { component, field } => field_of(sim, id, component, field),
        }
    }
}

fn field_of(sim: &Sim, id: Id, name: &str, field: &str) -> Option<Variable> {
    if sim.state.entity_variables.get(id, name).is_some() {
        return None;
    }
    if (name, field) == (health::Health::NAME, health::LEFT) {
        return health::exactly_left(sim, id);
    }
    let component = sim.world.scene().get(id)?.component(name)?;
    if let Some(stored) = component.untyped_fields() {
        let known = sim.world.assets().registry().field(name, field)?;
        return Some(from_field(&known.kind, stored.get(field).unwrap_or(&known.default)));
    }
    // A body is not where its Transform has it.
    if component.traits().contains(Traits::TRANSFORM) && sim.physics.stance(id).is_some() {
        return None;
    }
    component.plain_field(field)
}

impl Node {
    pub(super) fn value(&self, sim: &mut Sim, context: &Context) -> Option<Variable> {
        match self {
            Self::Constant(value) => Some(value.clone()),
            Self::Name(name) => context.value_of(sim, name),
            Self::This => Some(entity_value(context.this)),
            Self::Member(holder, member) if matches!(**holder, Self::This) => member.of_entity(sim, context.this?),
            Self::Member(holder, member) => {
                let holder = holder.value(sim, context)?;
                member.of(sim, &holder)
            }
            Self::Not(operand) => Some(Flag(!operand.value(sim, context)?.is_on())),
            Self::Negated(operand) => negated(&operand.value(sim, context)?),
            Self::Binary(operator, operands) => match &**operands {
                [left, Self::Constant(right)] => operator.apply(&left.value(sim, context)?, right),
                [left, right] => operator.apply(&left.value(sim, context)?, &right.value(sim, context)?),
            },
            Self::Logic(settling, operands) => {
                for operand in operands {
                    if operand.flag(sim, context)? == *settling {
                        return Some(Flag(*settling));
                    }
                }
                Some(Flag(!settling))
            }
            Self::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let chosen = if condition.flag(sim, context)? { then } else { otherwise };
                chosen.value(sim, context)
            }
            Self::ConstantCall(function, arguments) => function.call(sim, arguments),
            Self::Call(function, arguments) => {
                let mut values = SmallVec::<[Variable; 3]>::new();
                for argument in arguments {
                    values.push(argument.value(sim, context)?);
                }
                function.call(sim, &values)
            }
            Self::List(items) => {
                let values = items.iter().map(|item| item.value(sim, context));
                values.collect::<Option<_>>().map(Variable::List)
            }
            Self::Joined(parts) => {
                let mut text = String::new();
                for part in parts {
                    match part.value(sim, context)? {
                        plain @ (Text(_) | Count(_) | Number(_)) if text.len() < 1000 => text += &plain.to_string(),
                        _ => return None,
                    }
                }
                Some(Text(text))
            }
            Self::Index(pair) => match (pair[0].value(sim, context)?, pair[1].value(sim, context)?) {
                (Variable::List(items), Count(index)) => items.into_iter().nth(index.try_into().ok()?),
                _ => None,
            },
        }
    }

    fn flag(&self, sim: &mut Sim, context: &Context) -> Option<bool> {
        match self.value(sim, context)? {
            Flag(flag) => Some(flag),
            _ => None,
        }
    }
}
