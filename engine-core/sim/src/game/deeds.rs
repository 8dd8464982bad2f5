//! What the actions of rules do to a game.

use super::animating::collides;
use super::rules::Event;
use super::{Edit, Game, numbered, numbered_text};
use crate::physics::{is_character, is_led};
use backlot_document::components::{
    Animator, Assignment, Body, BodyKind, Deed, DeedKind, Subject, Transform, Transform3d, Trigger,
};
use backlot_document::{AssetPath, ComponentType, Entity, Id, Instance, Order};
use glam::Vec3;
use std::sync::Arc;

/// A spawner that nothing clears up after stops at so many entities.
const MOST_SPAWNED: usize = 20_000;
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

/// What costs as much as the scene is large, or must wait for the rules to hear of it, and so is done once, after all the rules
/// of a step.
#[derive(Default)]
pub(super) struct Pending {
    pub edits: Vec<Edit>,
    /// The entities that have been spawned.
    pub begun: Vec<Id>,
    pub doomed: Vec<Id>,
    pub save: Option<String>,
    pub load: Option<String>,
    /// The player that the rule or script which is running concerns.
    pub player: Option<u8>,
}

impl Game {
    pub(super) fn perform(&mut self, deed: &Deed, own: Id, other: Option<Id>, pending: &mut Pending) {
        let (amount, player) = (i64::from(deed.amount), pending.player);
        let variable = &numbered(&deed.variable, || player);
        match deed.kind {
            DeedKind::SetVariable => self.set_number(variable, |_| amount),
            DeedKind::AddToVariable => self.set_number(variable, |old| old.saturating_add(amount)),
            DeedKind::KeepHighest => {
                let rival = self.variables.get(&*numbered(&deed.of, || player)).map_or(0, crate::Variable::number);
                self.set_number(variable, |old| old.max(rival));
            }
            DeedKind::Say => self.say(&numbered_text(&deed.text, || player), deed.seconds),
            DeedKind::PlayMusic => self.play_music(deed.sound.as_ref(), deed.level, deed.seconds),
            DeedKind::SetVolume => self.set_volume(&deed.bus, deed.level),
            DeedKind::Effect => self.begin_effect(deed.effect, deed.level, deed.seconds, deed.color),
            DeedKind::Save => pending.save = Some(deed.slot.clone()),
            DeedKind::Load => pending.load = Some(deed.slot.clone()),
            DeedKind::SendMessage => self.logic.waiting.push(Event::new(Trigger::Message, None, &deed.message)),
            DeedKind::ChangeScene | DeedKind::NewGame => self.leave(deed),
            DeedKind::SetPlayers | DeedKind::Host | DeedKind::Join | DeedKind::Leave => self.ask(deed, player),
            _ => {
                let subject = match deed.who {
                    Subject::This => Some(own),
                    Subject::Other => other,
                    Subject::Entity => deed.entity,
                };
                subject.and_then(|id| self.perform_on(id, deed, pending));
            }
        }
    }

    fn perform_on(&mut self, id: Id, deed: &Deed, pending: &mut Pending) -> Option<()> {
        let entity = self.world.scene().get(id)?;
        let by = Some(if self.world.scene().is_spatial() { deed.by } else { deed.by.with_z(0.0) })
            .filter(|by| by.is_finite())?;
        match deed.kind {
            DeedKind::SetField => self.assign(&entity.clone(), &deed.field, pending).ok()?,
            DeedKind::Show | DeedKind::Hide => self.world.change(id, |own| own.hidden = deed.kind == DeedKind::Hide),
            DeedKind::Spawn => {
                self.spawn(deed.prefab.as_ref()?, self.position(id)? + by, pending)?;
            }
            DeedKind::Destroy => self.destroy(id),
            DeedKind::Move => self.shift(id, by, pending),
            DeedKind::Teleport => self.shift(id, self.position(deed.to?)? - self.position(id)?, pending),
            DeedKind::Push => match self.characters.get_mut(&id) {
                Some(character) => character.throw(by),
                None => self.physics.push(
                    id,
                    None,
                    by / self.physics.give(id, None, by.try_normalize()?).filter(|(_, give)| *give > 0.0)?.1,
                ),
            },
            DeedKind::Hurt => self.hurt(id, deed.amount.into(), None),
            DeedKind::Burst => self.burst(id, deed.amount.max(0) as u32),
            DeedKind::PlaySound => self.play_sound(deed.sound.as_ref(), Some(id), deed.level, deed.pitch),
            DeedKind::StopSound => self.stop_sounds(id),
            DeedKind::EnterState => self.enter_state(id, &deed.state)?,
            DeedKind::PlayClip => self.play_clip(id, deed.clip.as_ref()?, pending)?,
            DeedKind::SwitchCamera if self.cameras.ids().any(|camera| camera == id) => {
                self.cameras.switch(&self.world, Some(id))
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn destroy(&mut self, id: Id) {
        for gone in self.world.destroy(id) {
            self.physics.remove(gone);
            self.characters.remove(&gone);
            self.beings.remove(&gone);
            self.playing.remove(&gone);
            self.logic.forget(gone);
            self.conduct.forget(gone);
            self.memory.forget(gone);
        }
    }

    /// Whether the physics has no part in where an entity is.
    fn is_bare(&self, entity: &Entity) -> bool {
        let matters = |own: &Entity| {
            collides(own) || own.has::<Animator>() || own.has::<Body>() || is_led(own) || is_character(&self.world, own)
        };
        let scene = self.world.scene();
        !(matters(entity)
            || (scene.has_children(entity.id) && scene.descendants(Some(entity.id)).any(|own| matters(own))))
    }

    /// Fails with why the value does not suit the field.
    pub(super) fn assign(
        &mut self,
        old: &Arc<Entity>,
        Assignment { component, field, value }: &Assignment,
        pending: &mut Pending,
    ) -> Result<(), String> {
        let mut new = Entity::clone(old);
        new.set_field(component, field, value.clone())?;
        let is_plain = new.component(component).is_some_and(|own| own.untyped_fields().is_some())
            || READ_AFRESH.contains(&&**component);
        match is_plain || (component.starts_with(Transform::NAME) && self.is_bare(old)) {
            true => self.world.replace([new]),
            false => pending.edits.extend((new != **old).then(|| Edit::Entity {
                id: old.id,
                old: Some(old.clone()),
                new: Some(Arc::new(new)),
            })),
        }
        Ok(())
    }

    pub(super) fn shift(&mut self, id: Id, by: Vec3, pending: &mut Pending) {
        let is_agent = self.shift_agent(id, by);
        let Some(entity) = self.world.scene().get(id).filter(|_| !is_agent) else { return };
        if self.is_bare(entity) {
            self.world.change(id, self.world.shift_of(entity, by));
        } else if let Some(character) = self.characters.get_mut(&id) {
            self.world.set_position(id, super::stance_now(&self.world, &*self.physics, id).position + by);
            character.let_go(&self.world, id);
            self.before.remove(&id);
        } else if self.physics.stance(id).is_some() && !is_led(entity) && !entity.has::<Animator>() {
            self.physics.put(id, self.stance(id).shifted(by));
        } else {
            // Its colliders, or its way, must be made anew. What stood still becomes a body, so that this is needed only once.
            let mut moved = Entity::clone(entity);
            self.world.shift_of(entity, by)(&mut moved);
            if self.mover_of(id) == id && !is_led(entity) && !entity.has::<Animator>() && !entity.has::<Body>() {
                moved.set(Body { kind: BodyKind::Kinematic, ..Body::default() });
            }
            pending.edits.push(Edit::Entity { id, old: Some(entity.clone()), new: Some(Arc::new(moved)) });
        }
    }

    pub(super) fn spawn(&mut self, prefab: &AssetPath, at: Vec3, pending: &mut Pending) -> Option<Id> {
        let (project, scene) = (self.carried.project.clone()?, self.world.scene());
        let source =
            project.scene(prefab).filter(|source| source.kind == scene.kind && self.logic.born.len() < MOST_SPAWNED)?;
        self.logic.spawned = self.logic.spawned.wrapping_add(1);
        let mut root = Entity::new(
            backlot_document::IdSource::seeded(self.logic.spawned).fresh().named("spawned"),
            &source.properties.name,
        );
        (root.order, root.prefab) = (
            Order::after(scene.children(None).next_back().map(|last| &last.order)),
            Some(Arc::new(Instance { source: prefab.clone(), overrides: Vec::new() })),
        );
        if scene.is_spatial() {
            root.set(Transform3d::at(at))
        } else {
            root.set(Transform::at(at.truncate()))
        }
        let (id, expanded, mut touched) = (root.id, self.world.prefabs().expand(&project, &root, true)?, Vec::new());
        for entity in [expanded.root].into_iter().chain(expanded.parts) {
            self.logic.born.insert(entity.id, self.logic.age);
            pending.begun.push(entity.id);
            self.world.put(entity.id, Some(Arc::new(entity)), &mut touched);
        }
        if touched.iter().any(|id| self.component::<Animator>(*id).is_some()) {
            super::animating::embody(&mut self.world);
        }
        self.world.catch_up(&touched);
        self.physics.add(&self.world, id);
        Some(id)
    }

    fn play_clip(&mut self, id: Id, clip: &AssetPath, pending: &mut Pending) -> Option<()> {
        let scene = self.world.scene();
        let root =
            scene.animator_of(id).or_else(|| scene.children(Some(id)).find(|child| child.has::<Animator>()))?.clone();
        let (mut animator, rig) = (
            root.get::<Animator>()?.clone(),
            self.roster.actors.iter().map(|actor| &actor.rig).find(|rig| rig.root() == root.id),
        );
        if rig
            .zip(self.playing.get_mut(&root.id))
            .is_some_and(|(rig, playing)| playing.enter(rig, clip, self.world.tick()))
        {
            return Some(());
        }
        (animator.clip, animator.states, animator.range) = (Some(clip.clone()), None, String::new());
        self.playing.get_mut(&root.id).into_iter().for_each(crate::animation::Playing::restart);
        pending.edits.push(Edit::Entity {
            id: root.id,
            old: Some(root.clone()),
            new: Some(Arc::new(Entity::clone(&root).with(animator))),
        });
        Some(())
    }

    pub(super) fn finish(&mut self, Pending { edits, begun, doomed, save, load, .. }: Pending) {
        doomed.into_iter().for_each(|id| self.destroy(id));
        if !edits.is_empty() {
            self.edit(&edits);
        } else if !begun.is_empty() {
            self.stand_down();
            self.enrol();
        }
        let listens = |id: &Id| {
            self.component::<backlot_document::components::Rules>(*id).is_some() || self.roster.scripted.has(*id)
        };
        let starts =
            Vec::from_iter(begun.into_iter().filter(listens).map(|id| Event::new(Trigger::Start, Some(id), "")));
        self.logic.waiting.splice(..0, starts);
        save.into_iter().for_each(|slot| self.save(&slot));
        load.into_iter().for_each(|slot| self.load(&slot));
        self.pass_on();
    }
}
