//! What the actions of rules do to a game.

use super::rules::Event;
use super::{Edit, Game};
use crate::World;
use crate::physics::is_led;
use backlot_document::components::{Animator, Assignment, Deed, DeedKind, Subject, Transform, Transform3d, Trigger};
use backlot_document::{AssetPath, ComponentType, Entity, Id, Instance, Order};
use glam::Vec3;
use std::sync::Arc;

/// A spawner that nothing clears up after stops at so many entities.
const MOST_SPAWNED: usize = 20_000;
/// The components that the game reads afresh whenever it uses them, so that a change to one needs nothing more.
const READ_AFRESH: [&str; 12] = [
    "Sprite",
    "Tint",
    "ScreenText",
    "Light",
    "Billboard",
    "Environment",
    "Morph",
    "Parallax",
    "Platformer",
    "TopDown",
    "Fire",
    "Flipbook",
];

/// What costs as much as the scene is large, and so is done once, after all the rules of a step.
#[derive(Default)]
pub(super) struct Pending {
    edits: Vec<Edit>,
    enrol: bool,
    scene: Option<AssetPath>,
}

impl Game {
    pub(super) fn perform(&mut self, deed: &Deed, own: Id, other: Option<Id>, pending: &mut Pending) {
        let amount = i64::from(deed.amount);
        match deed.kind {
            DeedKind::SetVariable => self.set_number(&deed.variable, |_| amount),
            DeedKind::AddToVariable => self.set_number(&deed.variable, |old| old.saturating_add(amount)),
            DeedKind::Say => {
                self.logic.said =
                    Some((deed.text.clone(), self.ticks.saturating_add((deed.seconds / self.world.tick()) as u64)))
            }
            DeedKind::SendMessage => self.logic.waiting.push(Event::new(Trigger::Message, None, &deed.message)),
            DeedKind::ChangeScene => {
                pending.scene = Some(deed.scene.clone().unwrap_or_else(|| self.world.path().clone()))
            }
            _ => {
                let subject = match deed.who {
                    Subject::This => Some(own),
                    Subject::Other => other,
                    Subject::Entity => deed.entity,
                };
                subject
                    .and_then(|id| self.world.scene().get(id).cloned())
                    .and_then(|entity| self.perform_on(&entity, deed, pending));
            }
        }
    }

    fn perform_on(&mut self, entity: &Arc<Entity>, deed: &Deed, pending: &mut Pending) -> Option<()> {
        let (id, by) = (
            entity.id,
            Some(if self.world.scene().is_spatial() { deed.by } else { deed.by.with_z(0.0) })
                .filter(|by| by.is_finite())?,
        );
        match deed.kind {
            DeedKind::SetField => self.assign(entity, &deed.field, pending)?,
            DeedKind::Show | DeedKind::Hide => self.world.change(id, |own| own.hidden = deed.kind == DeedKind::Hide),
            DeedKind::Spawn => {
                self.spawn(deed.prefab.as_ref()?, self.position(id)? + by)?;
                pending.enrol = true;
            }
            DeedKind::Destroy => self.destroy(id),
            DeedKind::Move => self.shift(entity, by, pending),
            DeedKind::Teleport => self.shift(entity, self.position(deed.to?)? - self.position(id)?, pending),
            DeedKind::Push => match self.characters.get_mut(&id) {
                Some(character) => character.throw(by),
                None => self.physics.push(
                    id,
                    None,
                    by / self.physics.give(id, None, by.try_normalize()?).filter(|(_, give)| *give > 0.0)?.1,
                ),
            },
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
            self.playing.remove(&gone);
            self.logic.forget(gone);
        }
    }

    fn assign(
        &mut self,
        old: &Arc<Entity>,
        Assignment { component, field, value }: &Assignment,
        pending: &mut Pending,
    ) -> Option<()> {
        let mut new = Entity::clone(old);
        new.set_field(component, field, value.clone()).ok()?;
        match READ_AFRESH.contains(&&**component) || self.world.assets().registry().get(component)?.custom {
            true => self.world.replace([new]),
            false => pending.edits.extend((new != **old).then(|| Edit::Entity {
                id: old.id,
                old: Some(old.clone()),
                new: Some(Arc::new(new)),
            })),
        }
        Some(())
    }

    fn shift(&mut self, entity: &Arc<Entity>, by: Vec3, pending: &mut Pending) {
        let id = entity.id;
        let is_solid = |own: &Arc<Entity>| {
            ["Collider", "Collider3d", "TileLayer", "Block", "Mesh", "Body", Animator::NAME]
                .iter()
                .any(|name| own.component(name).is_some())
        };
        let is_loose = self.physics.stance(id).is_some() && !is_led(entity) && !entity.has::<Animator>();
        if let Some(character) = self.characters.get_mut(&id) {
            self.world.set_position(id, super::stance_now(&self.world, &*self.physics, id).position + by);
            character.let_go(&self.world, id);
            self.before.remove(&id);
        } else if is_loose {
            self.physics.put(id, self.stance(id).shifted(by));
        } else if !self.world.scene().branch(id).any(is_solid) {
            self.world.set_position(id, self.world.position(id) + by);
        } else {
            // What stands still, or is led, has colliders or a way that must be made anew.
            let mut moved = self.world.clone();
            moved.set_position(id, self.world.position(id) + by);
            pending.edits.push(Edit::Entity { id, old: Some(entity.clone()), new: moved.scene().get(id).cloned() });
        }
    }

    fn spawn(&mut self, prefab: &AssetPath, at: Vec3) -> Option<()> {
        let (project, scene) = (self.project.clone()?, self.world.scene());
        let source =
            project.scene(prefab).filter(|source| source.kind == scene.kind && self.logic.born.len() < MOST_SPAWNED)?;
        self.logic.spawned += 1;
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
            self.logic.born.insert(entity.id, self.ticks);
            self.logic.waiting.extend(
                entity
                    .has::<backlot_document::components::Rules>()
                    .then(|| Event::new(Trigger::Start, Some(entity.id), "")),
            );
            self.world.put(entity.id, Some(Arc::new(entity)), &mut touched);
        }
        if touched.iter().any(|id| self.component::<Animator>(*id).is_some()) {
            super::animating::embody(&mut self.world);
        }
        self.world.catch_up(&touched);
        self.physics.add(&self.world, id);
        Some(())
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

    pub(super) fn finish(&mut self, Pending { edits, enrol, scene }: Pending) {
        if let Some(mut world) =
            scene.and_then(|path| World::new(self.project.as_ref()?, self.project.as_ref()?.locate(&path)?.0))
        {
            // The editor may have changed the settings or an asset since the game began.
            world.take_project(&self.world.assets, &world.scene().properties.clone());
            let (ticks, variables, project) = (self.ticks, std::mem::take(&mut self.variables), self.project.take());
            *self = Self::carrying_on(world, ticks, variables);
            self.project = project;
        } else if !edits.is_empty() {
            self.edit(&edits);
        } else if enrol {
            self.stand_down();
            self.enrol();
        }
    }
}
