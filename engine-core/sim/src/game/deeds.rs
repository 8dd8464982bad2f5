//! What the actions of rules do to a game.

use super::rules::Event;
use super::writes::Writes;
use super::{Game, numbered, numbered_text};
use crate::cameras::Aim;
use backlot_document::components::{Animator, Deed, DeedKind, Subject, Transform, Transform3d, Trigger};
use backlot_document::{AssetPath, Entity, Id, Instance, Order};
use glam::Vec3;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A spawner that nothing clears up after stops at so many entities.
const MOST_SPAWNED: usize = 100_000;

/// Why an action of a rule or a script was not done. A text is an entity's name, unless it says otherwise.
#[derive(Debug, thiserror::Error)]
pub(super) enum ActionError {
    /// Why the value does not suit the field.
    #[error("{0}")]
    Field(String),
    #[error("{0} follows a path, and cannot be moved off it; move the Path, or remove its Follow path")]
    OnAPath(String),
    #[error("{0} cannot go under itself")]
    UnderItself(String),
    #[error("entities may lie at most {} deep", backlot_document::limits::DEPTH)]
    TooDeep,
    #[error("nothing can go under an entity with a scale of 0")]
    FlatParent,
    #[error("{0} has no velocity to set: it is no character, agent or projectile, nor a Body that is free to move")]
    NoVelocity(String),
    #[error("{0} cannot be pushed: it is no character, agent or dynamic Body")]
    Immovable(String),
    #[error("{0} is no camera")]
    NoCamera(String),
    #[error("{0} has no Animator to play a clip on")]
    NoAnimator(String),
    #[error("{name} has no Mind with a state \"{state}\"")]
    NoState { name: String, state: String },
    #[error("there is no prefab {0} to spawn")]
    NoPrefab(AssetPath),
    #[error("{0} is of another kind of scene, and cannot be spawned here")]
    OtherKind(AssetPath),
    #[error(
        "{0} was not spawned: the limit of {MOST_SPAWNED} spawned entities is reached; destroy those that are done with"
    )]
    TooManySpawned(AssetPath),
}

/// What costs as much as the scene is large, or must wait for the rules to hear of it, and so is done once, after all the rules
/// of a step.
#[derive(Default)]
pub(super) struct Pending {
    pub writes: Writes,
    /// The entities that have been spawned.
    pub begun: Vec<Id>,
    pub doomed: Vec<Id>,
    pub saves: BTreeSet<String>,
    pub load: Option<String>,
    /// The player that the rule or script which is running concerns.
    pub player: Option<u8>,
}

impl Game {
    /// Does an action of a rule of `this`, or of a script.
    pub(super) fn perform(
        &mut self,
        deed: &Deed,
        this: Id,
        other: Option<Id>,
        pending: &mut Pending,
    ) -> Result<(), ActionError> {
        let (amount, player) = (i64::from(deed.amount), pending.player);
        let variable = &numbered(&deed.variable, || player);
        match deed.kind {
            DeedKind::SetVariable => self.set_number(variable, |_| amount),
            DeedKind::AddToVariable => self.set_number(variable, |old| old.saturating_add(amount)),
            DeedKind::KeepHighest => {
                let rival = self
                    .variables
                    .get(&*numbered(&deed.of, || player))
                    .map_or(0, crate::Variable::number);
                self.set_number(variable, |old| old.max(rival));
            }
            DeedKind::Say => self.say(&numbered_text(&deed.text, || player), deed.seconds),
            DeedKind::PlayMusic => self.play_music(deed.sound.as_ref(), deed.level, deed.seconds),
            DeedKind::SetVolume => self.set_volume(&deed.bus, deed.level),
            DeedKind::Effect => self.begin_effect(deed.effect, deed.level, deed.seconds, deed.color),
            DeedKind::Save => _ = pending.saves.insert(deed.slot.clone()),
            DeedKind::Load => pending.load = Some(deed.slot.clone()),
            DeedKind::SendMessage => self
                .logic
                .waiting
                .push(Event::new(Trigger::Message, None, &deed.message)),
            DeedKind::ChangeScene | DeedKind::NewGame => self.leave(deed),
            DeedKind::SetPlayers | DeedKind::Host | DeedKind::Join | DeedKind::Leave => self.ask(deed, player),
            _ => {
                let subject = match deed.who {
                    Subject::This => Some(this),
                    Subject::Other => other,
                    Subject::Entity => deed.entity,
                };
                if let Some(id) = subject {
                    return self.perform_on(id, deed, pending);
                }
            }
        }
        Ok(())
    }

    /// Nothing is done on an entity that is gone.
    fn perform_on(&mut self, id: Id, deed: &Deed, pending: &mut Pending) -> Result<(), ActionError> {
        let by = if self.world.scene().is_spatial() {
            deed.by
        } else {
            deed.by.with_z(0.0)
        };
        if self.world.scene().get(id).is_none() || !by.is_finite() {
            return Ok(());
        }
        match deed.kind {
            DeedKind::SetField => self.assign(id, &deed.field, pending)?,
            DeedKind::Show | DeedKind::Hide => self
                .world
                .change(id, |entity| entity.hidden = deed.kind == DeedKind::Hide),
            DeedKind::Spawn => {
                if let Some((prefab, at)) = deed.prefab.as_ref().zip(self.position(id)) {
                    self.spawn(prefab, at + by, pending)?;
                }
            }
            DeedKind::Destroy => self.destroy(id),
            DeedKind::Move => self.shift(id, by, pending)?,
            DeedKind::Teleport => {
                if let Some((to, from)) = deed.to.and_then(|to| self.position(to)).zip(self.origin(id)) {
                    self.shift(id, to - from, pending)?;
                }
            }
            DeedKind::Push => self.push(id, by, pending)?,
            DeedKind::Hurt => self.hurt(id, deed.amount.into(), None),
            DeedKind::Burst => self.burst(id, deed.amount.max(0) as u32),
            DeedKind::PlaySound => self.play_sound(deed.sound.as_ref(), Some(id), deed.level, deed.pitch),
            DeedKind::StopSound => self.stop_sounds(id),
            DeedKind::EnterState => self.enter_state(id, &deed.state).ok_or_else(|| ActionError::NoState {
                name: self.name_of(id),
                state: deed.state.clone(),
            })?,
            DeedKind::PlayClip => {
                if let Some(clip) = &deed.clip {
                    self.play_clip(id, clip, pending)
                        .ok_or_else(|| ActionError::NoAnimator(self.name_of(id)))?;
                }
            }
            DeedKind::SwitchCamera => self.switch_camera(id)?,
            _ => {}
        }
        Ok(())
    }

    fn name_of(&self, id: Id) -> String {
        self.world
            .scene()
            .get(id)
            .map_or_else(String::new, |entity| entity.name.clone())
    }

    /// Tells the designer of something that a rule or a behaviour of an entity could not do.
    pub(super) fn report(&mut self, id: Id, error: &ActionError) {
        let text = match (error, self.world.scene().get(id)) {
            (ActionError::TooManySpawned(_), _) | (_, None) => error.to_string(),
            (_, Some(entity)) => format!("{}: {error}", entity.name),
        };
        self.complain_once(text);
    }

    fn switch_camera(&mut self, id: Id) -> Result<(), ActionError> {
        if self
            .world
            .scene()
            .get(id)
            .and_then(|entity| Aim::of(&self.world, entity))
            .is_none()
        {
            return Err(ActionError::NoCamera(self.name_of(id)));
        }
        // It has been spawned in this step.
        if self.cameras.ids().all(|camera| camera != id) {
            self.cameras.enrol(&self.world);
        }
        self.cameras.switch(&self.world, Some(id));
        Ok(())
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

    pub(super) fn spawn(&mut self, prefab: &AssetPath, at: Vec3, pending: &mut Pending) -> Result<Id, ActionError> {
        let missing = || ActionError::NoPrefab(prefab.clone());
        let project = self.carried.project.clone().ok_or_else(missing)?;
        let source = project.scene(prefab).ok_or_else(missing)?;
        let scene = self.world.scene();
        if source.kind != scene.kind {
            return Err(ActionError::OtherKind(prefab.clone()));
        }
        if self.logic.born.len() >= MOST_SPAWNED {
            return Err(ActionError::TooManySpawned(prefab.clone()));
        }
        self.logic.spawned = self.logic.spawned.wrapping_add(1);
        let mut root = Entity::new(
            backlot_document::IdSource::seeded(self.logic.spawned)
                .fresh()
                .named("spawned"),
            &source.properties.name,
        );
        (root.order, root.prefab) = (
            Order::after(scene.children(None).next_back().map(|last| &last.order)),
            Some(Arc::new(Instance {
                source: prefab.clone(),
                overrides: Vec::new(),
            })),
        );
        if scene.is_spatial() {
            root.set(Transform3d::at(at))
        } else {
            root.set(Transform::at(at.truncate()))
        }
        let id = root.id;
        let expanded = self.world.prefabs().expand(&project, &root, true).ok_or_else(missing)?;
        let mut touched = Vec::new();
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
        Ok(id)
    }

    fn play_clip(&mut self, id: Id, clip: &AssetPath, pending: &mut Pending) -> Option<()> {
        let scene = self.world.scene();
        let root = scene
            .animator_of(id)
            .or_else(|| scene.children(Some(id)).find(|child| child.has::<Animator>()))?
            .clone();
        let (mut animator, rig) = (
            root.get::<Animator>()?.clone(),
            self.roster
                .actors
                .iter()
                .map(|actor| &actor.rig)
                .find(|rig| rig.root() == root.id),
        );
        if rig
            .zip(self.playing.get_mut(&root.id))
            .is_some_and(|(rig, playing)| playing.enter(rig, clip, self.world.tick()))
        {
            return Some(());
        }
        (animator.clip, animator.states, animator.range) = (Some(clip.clone()), None, String::new());
        self.playing
            .get_mut(&root.id)
            .into_iter()
            .for_each(crate::animation::Playing::restart);
        self.write_entity(Entity::clone(&root).with(animator), pending);
        Some(())
    }

    pub(super) fn finish(
        &mut self,
        Pending {
            writes,
            begun,
            doomed,
            saves,
            load,
            ..
        }: Pending,
    ) {
        doomed.into_iter().for_each(|id| self.destroy(id));
        if !writes.is_empty() {
            self.follow_writes(writes);
        } else if !begun.is_empty() {
            self.stand_down();
            self.enrol();
        }
        let listens = |id: &Id| {
            self.component::<backlot_document::components::Rules>(*id).is_some() || self.roster.scripted.has(*id)
        };
        let starts = Vec::from_iter(
            begun
                .into_iter()
                .filter(listens)
                .map(|id| Event::new(Trigger::Start, Some(id), "")),
        );
        self.logic.waiting.splice(..0, starts);
        for slot in saves {
            self.save(&slot);
        }
        load.into_iter().for_each(|slot| self.load(&slot));
        self.pass_on();
    }
}
