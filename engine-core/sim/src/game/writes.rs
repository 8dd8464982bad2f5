//! What rules and scripts write to entities.
//!
//! A write shows at once to whatever reads next. What follows from it and costs as much as the scene is large, such as new
//! colliders and rigs, is made once, as the step ends.

use super::animating::collides;
use super::deeds::{ActionError, Pending};
use super::{Edit, Game};
use crate::characters::Character;
use crate::physics::{is_character, is_led, moves};
use crate::stance::Stance;
use backlot_document::components::{Animator, Assignment, Body, BodyKind, Projectile, Transform, Transform3d};
use backlot_document::{ComponentType, Entity, Id, Order};
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The components that the game reads afresh whenever it uses them, so that a change to one needs nothing more.
const READ_AFRESH: [&str; 26] = [
    "Sprite",
    "Tint",
    "Light",
    "Billboard",
    "Environment",
    "Morph",
    "Parallax",
    "Platformer",
    "TopDown",
    "Fire",
    "Flipbook",
    "Sound",
    "Particles",
    "ScreenEffect",
    "Monitor",
    "Widget",
    "ScreenImage",
    "ScreenText",
    "Bar",
    "Button",
    "CameraView",
    "TouchStick",
    "TouchButton",
    "Damage",
    "Spawner",
    "Projectile",
];

/// The writes of a step that the rest of the game has yet to follow.
#[derive(Default)]
pub(super) struct Writes {
    /// Each entity as it was before its first.
    before: BTreeMap<Id, Arc<Entity>>,
    /// The entities that have another parent.
    reparented: Vec<Id>,
    /// Whether the colliders are no longer those of the entities.
    are_colliders_stale: bool,
}

impl Writes {
    pub(super) fn is_empty(&self) -> bool {
        self.before.is_empty() && self.reparented.is_empty()
    }
}

pub(super) fn is_transform(component: &str) -> bool {
    component == Transform::NAME || component == Transform3d::NAME
}

impl Game {
    /// Puts a changed entity in the place of the one with its id.
    pub(super) fn write_entity(&mut self, mut new: Entity, pending: &mut Pending) {
        let id = new.id;
        let Some(old) = self.world.scene().get(id).cloned() else {
            return;
        };
        if new == *old {
            return;
        }
        // A kinematic body that becomes another kind, or is no longer led, stays where it has got to.
        let was_kinematic = moves(&self.world, &old) == Some(BodyKind::Kinematic);
        let is_released = moves(&self.world, &new) != Some(BodyKind::Kinematic) || (is_led(&old) && !is_led(&new));
        if was_kinematic && is_released {
            self.bring_up_to_date(&mut new);
        }
        self.note_new_route(&old, &new);
        let edit = Edit::Entity {
            id,
            old: Some(old.clone()),
            new: Some(Arc::new(new.clone())),
        };
        pending.writes.are_colliders_stale |= edit.is_physical();
        pending.writes.before.entry(id).or_insert(old);
        self.world.replace([new]);
    }

    /// Has the rest of the game follow the writes, as it follows a designer's edits.
    pub(super) fn follow_writes(&mut self, writes: Writes) {
        let mut edits = Vec::new();
        for (id, before) in writes.before {
            let Some(new) = self.world.scene().get(id).cloned() else {
                continue;
            };
            // An edit is made to the entity at rest, with no clip's pose on it. The tree stays as it now is.
            let mut old = Arc::unwrap_or_clone(before);
            old.parent = new.parent;
            old.order = new.order.clone();
            self.world.replace([old.clone()]);
            edits.push(Edit::Entity {
                id,
                old: Some(Arc::new(old)),
                new: Some(new),
            });
        }
        self.edit_with(&edits, writes.reparented);
    }

    /// For what needs the colliders and the bodies before the step ends.
    pub(super) fn refresh_colliders(&mut self, pending: &mut Pending) {
        if std::mem::take(&mut pending.writes.are_colliders_stale) {
            let written = pending.writes.before.keys().chain(&pending.writes.reparented);
            self.world.catch_up(&Vec::from_iter(written.copied()));
            self.rebuild();
        }
    }

    /// Whether the physics has no part in where an entity is.
    fn is_bare(&self, entity: &Entity) -> bool {
        let matters = |part: &Entity| {
            collides(part)
                || part.has::<Animator>()
                || part.has::<Body>()
                || is_led(part)
                || is_character(&self.world, part)
        };
        let scene = self.world.scene();
        !(matters(entity)
            || (scene.has_children(entity.id) && scene.descendants(Some(entity.id)).any(|part| matters(part))))
    }

    /// From the scene as it was placed to the scene as it is, for what rides on an entity.
    fn carried_by(&self, parent: Option<Id>) -> Stance {
        parent.map_or(Stance::default(), |parent| {
            self.stance(parent) * self.world.stance(parent).inverse()
        })
    }

    /// Gives a body's entity the Transform of where the body is, which the world does not keep.
    pub(super) fn bring_up_to_date(&self, entity: &mut Entity) {
        let Some(now) = self.physics.stance(entity.id) else {
            return;
        };
        let Some(change) = self
            .world
            .change_to_stance(entity.id, self.carried_by(entity.parent).inverse() * now)
        else {
            return;
        };
        change(entity);
        if self.world.scene().is_spatial() {
            let transform = entity.transform3d().rounded();
            entity.set(Transform3d {
                rotation: (transform.rotation * 1e3).round() / 1e3,
                ..transform
            });
        } else {
            entity.set(entity.transform().rounded());
        }
    }

    pub(super) fn assign(&mut self, id: Id, assignment: &Assignment, pending: &mut Pending) -> Result<(), ActionError> {
        let Assignment {
            component,
            field,
            value,
        } = assignment;
        let Some(old) = self.world.scene().get(id).cloned() else {
            return Ok(());
        };
        let mut new = Entity::clone(&old);
        if is_transform(component) && field != "scale" && self.physics.stance(id).is_some() {
            self.bring_up_to_date(&mut new);
            let live = new.clone();
            new.set_field(component, field, value.clone())
                .map_err(ActionError::Field)?;
            return self.place_body(&live, &new, pending);
        }
        new.set_field(component, field, value.clone())
            .map_err(ActionError::Field)?;
        let is_plain = new
            .component(component)
            .is_some_and(|written| written.untyped_fields().is_some())
            || READ_AFRESH.contains(&component.as_str());
        if is_plain || (is_transform(component) && self.is_bare(&old)) {
            self.world.replace([new]);
        } else {
            self.write_entity(new, pending);
        }
        Ok(())
    }

    /// Moves or turns a body from one Transform to another. It keeps its velocity.
    fn place_body(&mut self, live: &Entity, wanted: &Entity, pending: &mut Pending) -> Result<(), ActionError> {
        let scene = self.world.scene();
        let [from, to] = [live, wanted].map(|entity| {
            let matrix = scene.place(entity.parent) * scene.own_place(entity);
            self.carried_by(entity.parent) * Stance::of(&matrix, scene.is_spatial())
        });
        if from.turn != to.turn {
            self.turn_body(live.id, to, pending);
        }
        if from.position != to.position {
            self.slide(live.id, to.position - from.position, pending)?;
        }
        Ok(())
    }

    fn turn_body(&mut self, id: Id, to: Stance, pending: &mut Pending) {
        let now = self.stance(id);
        let is_steered = self.turn_agent(id, to.turn);
        if let Some(entity) = self
            .world
            .scene()
            .get(id)
            .filter(|entity| !is_steered && !self.is_loose(entity))
        {
            let placed = self.world.stance(id);
            let turn = (placed.turn * now.turn.inverse() * to.turn).normalize();
            let mut turned = Entity::clone(entity);
            if let Some(change) = self.world.change_to_stance(id, Stance { turn, ..placed }) {
                change(&mut turned);
            }
            self.write_entity(turned, pending);
        }
        let velocity = self.physics.velocity(id);
        self.physics.put(id, Stance { turn: to.turn, ..now });
        self.physics.set_velocity(id, velocity);
        self.physics.update_colliders(id);
    }

    /// Whether it is a body that nothing leads or poses, so that only the physics knows where it is.
    fn is_loose(&self, entity: &Entity) -> bool {
        let is_posed = entity.has::<Animator>() && moves(&self.world, entity) != Some(BodyKind::Dynamic);
        self.physics.stance(entity.id).is_some() && !is_led(entity) && !is_posed
    }

    /// As [`Game::shift`], but a body keeps its velocity, and rays meet it in its new place at once.
    pub(super) fn slide(&mut self, id: Id, by: Vec3, pending: &mut Pending) -> Result<(), ActionError> {
        let velocity = self.physics.velocity(id);
        self.shift(id, by, pending)?;
        self.physics.set_velocity(id, velocity);
        if let Some(solid) = self
            .characters
            .get(&id)
            .and_then(|character| character.solid(&self.world, id))
        {
            self.physics.wear(id, &solid, false);
        }
        self.physics.update_colliders(id);
        Ok(())
    }

    /// Moves an entity along the scene's axes. A body comes to rest there.
    pub(super) fn shift(&mut self, id: Id, by: Vec3, pending: &mut Pending) -> Result<(), ActionError> {
        if self.shift_agent(id, by) {
            return Ok(());
        }
        let Some(entity) = self.world.scene().get(id) else {
            return Ok(());
        };
        if self.is_bare(entity) {
            self.world.change(id, self.world.shift_of(entity, by));
        } else if let Some(character) = self.characters.get_mut(&id) {
            self.world
                .set_position(id, super::stance_now(&self.world, &*self.physics, id).position + by);
            character.let_go(&self.world, id);
            self.before.remove(&id);
        } else if self.is_loose(entity) {
            self.physics.put(id, self.stance(id).shifted(by));
        } else if self.is_on_a_path(entity) {
            return Err(ActionError::OnAPath(entity.name.clone()));
        } else {
            // Its colliders, or its way, must be made anew. What stood still becomes a body, so that this is needed only once.
            let mut moved = Entity::clone(entity);
            self.world.shift_of(entity, by)(&mut moved);
            let is_plain = !is_led(entity) && !entity.has::<Animator>() && !is_character(&self.world, entity);
            if self.mover_of(id) == id && is_plain && !entity.has::<Body>() {
                moved.set(Body {
                    kind: BodyKind::Kinematic,
                    ..Body::default()
                });
            }
            if let Some(now) = self.physics.stance(id) {
                self.physics.put(id, now.shifted(by));
            }
            self.write_entity(moved, pending);
        }
        Ok(())
    }

    /// Puts an entity last under another, or at the top of the scene. It stays where it is.
    pub(super) fn reparent(&mut self, id: Id, parent: Option<Id>, pending: &mut Pending) -> Result<(), ActionError> {
        let scene = self.world.scene();
        let Some(entity) = scene.get(id).filter(|entity| entity.parent != parent) else {
            return Ok(());
        };
        if !self.world.can_go_under(id, parent) {
            return Err(ActionError::UnderItself(entity.name.clone()));
        }
        let depth = parent.map_or(0, |parent| scene.lineage(parent).count());
        if depth >= backlot_document::limits::DEPTH {
            return Err(ActionError::TooDeep);
        }
        let mut moved = Entity::clone(entity);
        moved.parent = parent;
        moved.order = Order::after(scene.children(parent).next_back().map(|last| &last.order));
        // The world keeps a body where it was placed, and anything else relative to what carries it.
        let is_body = self.physics.stance(id).is_some();
        let carried = self.carried_by(parent).inverse() * self.carried_by(entity.parent);
        let place = if is_body {
            scene.place(Some(id))
        } else {
            carried.matrix() * scene.place(Some(id))
        };
        let local = scene.place(parent).inverse() * place;
        if !local.is_finite() {
            return Err(ActionError::FlatParent);
        }
        let (scale, turn, position) = local.to_scale_rotation_translation();
        if scene.is_spatial() {
            moved.set(
                Transform3d {
                    position,
                    scale,
                    ..entity.transform3d()
                }
                .turned(turn.normalize())
                .rounded(),
            );
        } else {
            let rotation = (turn * Vec3::X).truncate().to_angle().to_degrees();
            moved.set(
                Transform {
                    position: position.truncate(),
                    rotation,
                    scale: scale.truncate(),
                }
                .rounded(),
            );
        }
        // Keys of an Animator's position, and the way of what is led, go by the place that this gives it.
        if let Some(before) = pending.writes.before.get_mut(&id) {
            let before = Arc::make_mut(before);
            if scene.is_spatial() {
                before.set(moved.transform3d())
            } else {
                before.set(moved.transform())
            }
        }
        self.world.replace([moved]);
        pending.writes.reparented.push(id);
        pending.writes.are_colliders_stale = true;
        Ok(())
    }

    /// One that has just been spawned is taken in first.
    fn character_mut(&mut self, id: Id) -> Option<&mut Character> {
        self.world
            .scene()
            .get(id)
            .filter(|entity| is_character(&self.world, entity))?;
        Some(
            self.characters
                .entry(id)
                .or_insert_with(|| Character::new(&self.world, id)),
        )
    }

    /// In the scene's units a second.
    pub(super) fn velocity(&self, id: Id) -> Vec3 {
        let of_character = self.characters.get(&id).map(|character| character.velocity);
        of_character
            .or_else(|| self.agent_velocity(id))
            .or_else(|| self.conduct.flights.get(&id).copied())
            .unwrap_or_else(|| self.physics.velocity(id))
    }

    pub(super) fn set_velocity(&mut self, id: Id, velocity: Vec3, pending: &mut Pending) -> Result<(), ActionError> {
        let Some(entity) = self.world.scene().get(id).cloned() else {
            return Ok(());
        };
        let up = self.world.up();
        if let Some(character) = self.character_mut(id) {
            character.set_velocity(velocity, up);
        } else if entity.has::<Projectile>() {
            self.conduct.flights.insert(id, velocity);
        } else if !self.throw_agent(id, velocity) {
            if self.physics.stance(id).is_none() {
                self.refresh_colliders(pending);
            }
            if !self.is_loose(&entity) {
                return Err(ActionError::NoVelocity(entity.name.clone()));
            }
            self.physics.set_velocity(id, velocity);
        }
        Ok(())
    }

    /// Adds a speed to a dynamic body. A character or an agent gets it in place of what it had that way.
    pub(super) fn push(&mut self, id: Id, speed: Vec3, pending: &mut Pending) -> Result<(), ActionError> {
        let Some(entity) = self.world.scene().get(id).cloned() else {
            return Ok(());
        };
        let Some(way) = speed.try_normalize() else {
            return Ok(());
        };
        if let Some(character) = self.character_mut(id) {
            character.throw(speed);
            return Ok(());
        }
        if self.throw_agent(id, self.velocity(id).reject_from_normalized(way) + speed) {
            return Ok(());
        }
        if moves(&self.world, &entity) == Some(BodyKind::Dynamic) && self.physics.give(id, None, way).is_none() {
            self.refresh_colliders(pending);
        }
        let (_, give) = self
            .physics
            .give(id, None, way)
            .ok_or_else(|| ActionError::Immovable(entity.name.clone()))?;
        self.physics.push(id, None, speed / give);
        Ok(())
    }
}
