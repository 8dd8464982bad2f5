//! Finds the variable that a name means for an entity, and reads and sets it.

use super::error::ActionError;
use super::writes::assign;
use crate::state::{Event, Sim};
use crate::variable::Variable;
use backlot_document::components::{Assignment, Declaration, Rules, Trigger, Variables};
use backlot_document::{AssetKind, ComponentType, Entity, Expressions, Field, FieldKind, Id, Language};
use backlot_world::text::Wording;
use serde_json::Value;

fn declaration<'a>(entity: &'a Entity, name: &str) -> Option<&'a Declaration> {
    let declared = &entity.get::<Variables>()?.variables;
    declared.iter().find(|declared| declared.name == name)
}

fn fitted(declared: &Declaration, value: Variable) -> Result<Variable, ActionError> {
    declared.kind.fit(value).map_err(|value| ActionError::WrongType {
        variable: declared.name.clone(),
        holds: declared.kind.noun(),
        given: value.described(),
    })
}

/// Whether an entity's rules or scripts may wait for a variable to change.
fn watches(entity: &Entity, name: &str) -> bool {
    let mut rules = entity.get::<Rules>().into_iter().flat_map(|rules| &rules.rules);
    rules.any(|rule| rule.when == Trigger::VariableChanged && rule.variable == name)
        || entity.components().iter().any(|part| part.untyped_fields().is_some())
}

impl Sim {
    /// The entity that declares a variable: this one, or the nearest above it.
    pub(crate) fn declarer(&self, id: Id, name: &str) -> Option<(Id, &Declaration)> {
        if !self.world.has_any(Variables::KEY) {
            return None;
        }
        self.world.scene().declarer(id, name)
    }

    /// What a bare name means for an entity: a variable that it or one above it declares, or else the scene's, or else the
    /// game's, or else one that it or one above it has without declaring it.
    pub(crate) fn variable(&self, this: Option<Id>, name: &str) -> Option<Variable> {
        let known = self.declared_or_shared(this, name);
        known.or_else(|| Some(self.undeclared(this?, name)?.1))
    }

    /// The same without that last step.
    pub(crate) fn declared_or_shared(&self, this: Option<Id>, name: &str) -> Option<Variable> {
        match this.and_then(|this| self.declarer(this, name)) {
            Some((id, declared)) => Some(self.declared_value(id, declared)),
            None => self.shared_variable(name),
        }
    }

    /// The scene's or the game's. One of the game's that begins as 0, off or empty is not kept until something uses it.
    pub(crate) fn shared_variable(&self, name: &str) -> Option<Variable> {
        let kept = self.state.variables.get(name).cloned();
        kept.or_else(|| Some(self.world.shared_declaration(name)?.first_value()))
    }

    fn declared_value(&self, id: Id, declared: &Declaration) -> Variable {
        let value = self.state.entity_variables.get(id, &declared.name).cloned();
        value.unwrap_or_else(|| declared.first_value())
    }

    /// With the entity that has it.
    pub(crate) fn undeclared(&self, this: Id, name: &str) -> Option<(Id, Variable)> {
        let mut lineage = self.world.scene().lineage(this);
        lineage.find_map(|above| Some((above.id, self.value_of(above, name)?)))
    }

    /// Gives what [`Sim::variable`] reads a new value, made from its old one. A name that means nothing yet becomes a
    /// variable of the game, which was 0.
    pub(crate) fn change_variable(
        &mut self,
        this: Option<Id>,
        name: &str,
        change: impl FnOnce(&Variable) -> Result<Variable, ActionError>,
    ) -> Result<(), ActionError> {
        if let Some((id, declared)) = this.and_then(|this| self.declarer(this, name)) {
            let old = self.declared_value(id, declared);
            let new = fitted(declared, change(&old)?)?;
            self.set_declared(id, name, &old, new);
            return Ok(());
        }
        let new = if let Some(old) = self.state.variables.get_mut(name) {
            let new = change(old)?;
            if std::mem::discriminant(old) == std::mem::discriminant(&new) {
                *old = new;
                return Ok(());
            }
            new
        } else if let Some(declared) = self.world.shared_declaration(name) {
            change(&declared.first_value())?
        } else if let Some((id, old)) = this.and_then(|this| self.undeclared(this, name)) {
            return self.set_entity_variable(id, name, change(&old)?);
        } else if this.is_some_and(|this| self.world.scene().get(this).is_none()) {
            // The name may have been one that the destroyed entity declared.
            return Ok(());
        } else {
            change(&Variable::Count(0))?
        };
        let new = match self.world.shared_declaration(name) {
            Some(declared) => fitted(declared, new)?,
            None => new,
        };
        self.state.variables.set(name, new);
        Ok(())
    }

    /// Whether the variable that one of an entity's behaviours names is anything but false, 0 or empty.
    pub(crate) fn is_on(&self, this: Id, name: &str) -> bool {
        self.declared_or_shared(Some(this), name)
            .is_some_and(|value| value.is_on())
    }

    /// Whether an Only when or a Shown when is met: by its expression, or else by its variable if it names one.
    pub(crate) fn allows(&self, this: Id, variable: &str, expressions: &Expressions) -> bool {
        match expressions.iter().next() {
            Some((_, expression)) => self.state.holding.contains(&(this, expression.key())),
            None => variable.is_empty() || self.is_on(this, variable),
        }
    }

    /// Changes such a variable, if it has been declared. One that is on or off stays one.
    pub(crate) fn change_number(&mut self, this: Id, name: &str, change: impl FnOnce(i64) -> i64) {
        let changed = |old: &Variable| match (old, change(old.number())) {
            (Variable::Flag(_), number @ 0..=1) => Variable::Flag(number == 1),
            (Variable::Number(old), number) => Variable::Number(number as f64 + old.fract()),
            (_, number) => Variable::Count(number),
        };
        if let Some((id, declared)) = self.declarer(this, name) {
            let new = changed(&self.declared_value(id, declared));
            if let Err(error) = self.keep_entity_variable(id, name, new) {
                super::report(self, this, &error);
            }
        } else if let Some(variable) = self.state.variables.get_mut(name) {
            *variable = changed(variable);
        }
    }

    /// With the name, this tells a variable from others of that name: the entity that declares it, if one does.
    pub(crate) fn keeper_of(&self, this: Id, name: &str) -> Option<Id> {
        let (id, _) = self.declarer(this, name)?;
        Some(id)
    }

    /// A text with the variables and the cells of tables that it names in braces.
    pub(crate) fn fill_in(&self, this: Option<Id>, text: &str) -> String {
        let variable = &|name: &str| self.variable(this, name);
        Wording {
            variable,
            ..Wording::of(self.world.assets())
        }
        .fill_in(text)
    }

    /// The same for a player to read, in the game's language.
    pub(crate) fn worded(&self, this: Option<Id>, player: Option<u8>, text: &str) -> String {
        let wording = Wording {
            assets: self.world.assets(),
            language: self.language(),
            player: Some(player.unwrap_or(1)),
            guards_brackets: true,
            variable: &|name| self.variable(this, name),
        };
        wording.fill_in(text)
    }

    /// The code of the one that the game is played in.
    pub(crate) fn language(&self) -> &str {
        let assets = self.world.assets();
        match self.state.variables.get(Language::VARIABLE) {
            Some(Variable::Text(code)) if assets.language(code).is_some() => code,
            _ => &assets.settings().language,
        }
    }

    /// What a script reaches as `entity.name`: a value that has been set, a declared variable, or a field of its script.
    pub(crate) fn entity_variable(&self, id: Id, name: &str) -> Option<Variable> {
        self.value_of(self.world.scene().get(id)?, name)
    }

    fn value_of(&self, entity: &Entity, name: &str) -> Option<Variable> {
        if let Some(value) = self.state.entity_variables.get(entity.id, name) {
            return Some(value.clone());
        }
        if let Some(declared) = declaration(entity, name) {
            return Some(declared.first_value());
        }
        let (script, field) = self.script_field(entity, name)?;
        let stored = entity.component(script)?.untyped_fields()?.get(name);
        Some(from_field(&field.kind, stored.unwrap_or(&field.default)))
    }

    /// It need not be declared. Fails if it is, and the value cannot be made to fit its type.
    pub(crate) fn set_entity_variable(&mut self, id: Id, name: &str, value: Variable) -> Result<(), ActionError> {
        let entity = self.world.scene().get(id);
        let Some((script, field)) = entity.and_then(|entity| self.script_field(entity, name)) else {
            return self.keep_entity_variable(id, name, value);
        };
        let assignment = Assignment {
            component: script.into(),
            field: name.into(),
            value: to_script_field(field, value)?,
        };
        assign(self, id, &assignment)
    }

    /// The same for a name that is known to be no field of a script.
    pub(crate) fn keep_entity_variable(&mut self, id: Id, name: &str, value: Variable) -> Result<(), ActionError> {
        let Some(entity) = self.world.scene().get(id) else {
            return Ok(());
        };
        match declaration(entity, name) {
            Some(declared) => {
                let old = self.declared_value(id, declared);
                self.set_declared(id, name, &old, fitted(declared, value)?);
            }
            None => self.state.entity_variables.set(id, name, value),
        }
        Ok(())
    }

    /// The entity declares it, and the new value fits.
    fn set_declared(&mut self, id: Id, name: &str, old: &Variable, new: Variable) {
        let scene = self.world.scene();
        let is_watched = || {
            scene.get(id).is_some_and(|entity| watches(entity, name))
                || (scene.has_children(id) && scene.descendants(Some(id)).any(|part| watches(part, name)))
        };
        if *old != new && is_watched() {
            self.state.entity_variables.note_change(id, name);
        }
        self.state.entity_variables.set(id, name, new);
    }

    fn script_field<'a>(&'a self, entity: &'a Entity, name: &str) -> Option<(&'a str, &'a Field)> {
        let registry = self.world.assets().registry();
        let components = entity.components().iter();
        let mut scripts = components.filter(|component| component.code(AssetKind::Script).is_some());
        scripts.find_map(|script| Some((script.name(), registry.field(script.name(), name)?)))
    }
}

/// Makes events of the declared variables of entities that have changed, for all that know them by their bare names.
pub(crate) fn tell_of_variables(sim: &mut Sim) {
    for (id, name) in sim.state.entity_variables.take_changes() {
        let branch = sim.world.scene().branch(id);
        let means_it = |entity: &Entity| sim.declarer(entity.id, &name).is_some_and(|(found, _)| found == id);
        let events: Vec<Event> = branch
            .filter(|entity| watches(entity, &name) && means_it(entity))
            .map(|entity| Event::named(Trigger::VariableChanged, &name).to(entity.id))
            .collect();
        sim.state.events.extend(events);
    }
}

/// The value of a field, as files have it, as that of a variable.
pub(crate) fn from_field(kind: &FieldKind, value: &Value) -> Variable {
    match (kind, value) {
        (FieldKind::Number { whole: true, .. }, _) => Variable::Count(value.as_f64().unwrap_or_default() as i64),
        (FieldKind::Number { .. }, _) => Variable::Number(value.as_f64().unwrap_or_default()),
        (FieldKind::Vector { .. } | FieldKind::Point | FieldKind::Place, _) => Variable::Vector {
            parts: [0, 1, 2]
                .map(|axis| value[axis].as_f64().unwrap_or_default() as f32)
                .into(),
        },
        (FieldKind::Entity, Value::String(id)) => {
            Id::try_from(id.clone()).map_or(Variable::Nothing, |id| Variable::Entity { id })
        }
        (FieldKind::List(kind), Value::Array(items)) => {
            Variable::List(items.iter().map(|item| from_field(kind, item)).collect())
        }
        _ => serde_json::from_value(value.clone()).unwrap_or_default(),
    }
}

/// A script's field keeps the type of its first value.
fn to_script_field(field: &Field, value: Variable) -> Result<Value, ActionError> {
    let declared = Declaration::new(&field.name, &from_field(&field.kind, &field.default));
    let value = match (&field.kind, value) {
        (FieldKind::Asset(_), path @ Variable::Text(_)) => path,
        (_, value) => fitted(&declared, value)?,
    };
    Ok(match value {
        Variable::Vector { parts } => parts.to_array().into(),
        Variable::Entity { id } => String::from(id).into(),
        plain => serde_json::to_value(plain).unwrap_or_default(),
    })
}
