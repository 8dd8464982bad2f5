//! Animators in a game: their states and events, and the bodies that they move.

mod actor;
mod ragdoll;

use super::leading;
use super::parameters::parameter;
use crate::entities::{self, ActionError};
use crate::physics::is_led;
use crate::state::{Changed, Event, Showing, Sim, Stage, Step, System};
use crate::variable::Variable;
use actor::{Actor, give_bodies, mirrored, rig_root};
use backlot_document::components::{Animator, Ragdoll, Reach, Traits, Trigger};
use backlot_document::{AssetPath, Entity, Id};
use backlot_world::World;
use backlot_world::animation::{Playing, PlayingStates};
use backlot_world::stance::Stance;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Animators {
    playing: BTreeMap<Id, Playing>,
    /// Only in a saved game: the names of the states that each is in.
    state_names: BTreeMap<Id, PlayingStates>,
    /// In the Outliner's order.
    #[serde(skip)]
    actors: Arc<Vec<Arc<Actor>>>,
}

impl System for Animators {
    const NAME: &str = "animators";
    const STEPS: &[Step] = &[
        (Stage::Animate, play_clips),
        (Stage::Animate, pose_actors),
        (Stage::Animate, drop_ragdolls),
    ];

    fn prepare(sim: &mut Sim, changed: &Changed) {
        if changed.is_everything() {
            let animators = sim.world.with::<Animator>();
            give_bodies(&mut sim.world, animators);
        } else {
            give_bodies(&mut sim.world, changed.listed_and_above());
        }
    }

    fn enrol(sim: &mut Sim, changed: &Changed) {
        for actor in bind_rigs(sim, changed) {
            pose_actor(sim, &actor, leading::put);
        }
    }

    fn forget(&mut self, id: Id) {
        if self.playing.remove(&id).is_some() {
            Arc::make_mut(&mut self.actors).retain(|actor| actor.root() != id);
        }
    }

    fn rest(sim: &mut Sim, changed: &Changed) {
        let animators = sim.systems.get::<Self>();
        for actor in animators
            .actors
            .iter()
            .filter(|actor| actor.acts && changed.is_in_branch(actor.root()))
        {
            if animators.unless_limp(actor).is_some() {
                let rested = actor
                    .rig
                    .entities(&actor.rig.rest(&sim.world), sim.world.scene(), false);
                sim.world.replace(rested);
            }
        }
    }

    fn before_save(sim: &mut Sim) {
        let Self {
            playing,
            state_names,
            actors,
        } = sim.get_mut();
        for actor in actors.iter() {
            if let Some(playing) = playing.get(&actor.root()) {
                state_names.insert(actor.root(), playing.named_states(&actor.rig));
            }
        }
    }

    fn remember(sim: &Sim, id: Id, _travels: bool) -> Option<Value> {
        let animators = sim.get::<Self>();
        let playing = animators.playing.get(&id)?;
        serde_json::to_value((playing, playing.named_states(&animators.actor(id)?.rig))).ok()
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        let animators = sim.get_mut::<Self>();
        if let (Some(known), Ok((playing, names))) = (animators.playing.get_mut(&id), Deserialize::deserialize(state)) {
            *known = playing;
            animators.state_names.insert(id, names);
        }
    }

    fn show(sim: &Sim, showing: &mut Showing) {
        let animators = sim.get::<Self>();
        let picture = &mut *showing.picture;
        for actor in animators.actors.iter() {
            let rig = &actor.rig;
            let Some(playing) = animators.unless_limp(actor) else {
                showing.skins.extend(rig.skinned().map(|id| (id, None)));
                continue;
            };
            // A body that the pose leads is shown on its bone. Placing it by the physics too would move it twice.
            let carried = actor.bodies.iter().filter_map(|id| sim.world.scene().get(*id));
            picture.replace(carried.filter(|body| !is_led(body)).map(|body| Entity::clone(body)));
            let pose = playing.pose(rig, picture, 1.0 - showing.blend);
            picture.replace(rig.entities(
                &pose,
                picture.scene(),
                picture.all_bones || !picture.scene().is_spatial(),
            ));
            showing
                .skins
                .extend(rig.joints(&pose).into_iter().map(|(id, joints)| (id, Some(joints))));
            if let Some(transform) = mirrored(sim, picture, actor) {
                picture.set(actor.root(), transform);
            }
        }
    }
}

impl Animators {
    fn unless_limp(&self, actor: &Actor) -> Option<&Playing> {
        self.playing.get(&actor.root()).filter(|playing| !playing.limp)
    }

    fn actor(&self, root: Id) -> Option<&Arc<Actor>> {
        self.actors.iter().find(|actor| actor.root() == root)
    }

    /// For each layer of an Animator's machine, the states that show, the present one first, with the share of each.
    pub(crate) fn states_of(&self, animator: Id) -> Vec<Vec<(usize, f32)>> {
        self.playing.get(&animator).map(Playing::states).unwrap_or_default()
    }

    /// The figures that have a clip or a ragdoll to die with, and all that they are under.
    pub(crate) fn able_to_die(&self, world: &World) -> BTreeSet<Id> {
        let can_die = |actor: &&Arc<Actor>| actor.rig.can_die() || world.component::<Ragdoll>(actor.root()).is_some();
        let lineages = self
            .actors
            .iter()
            .filter(can_die)
            .flat_map(|actor| world.scene().lineage(actor.root()));
        lineages.map(|entity| entity.id).collect()
    }
}

/// Makes the rigs anew in which anything has changed, and returns those. Their clips carry on.
fn bind_rigs(sim: &mut Sim, changed: &Changed) -> Vec<Arc<Actor>> {
    let world = &sim.world;
    let animators = sim.systems.get_mut::<Animators>();
    let outdated: BTreeSet<Id> = animators
        .actors
        .iter()
        .map(|actor| actor.root())
        .filter(|root| changed.is_in_branch(*root))
        .collect();
    let mut roots: BTreeSet<Id> = if changed.is_everything() {
        world
            .with::<Animator>()
            .chain(world.with::<Reach>())
            .filter_map(|id| rig_root(world, id))
            .collect()
    } else {
        changed.listed().filter_map(|id| rig_root(world, id)).collect()
    };
    roots.extend(outdated.iter().filter(|root| !changed.contains(**root)));
    if roots.is_empty() && outdated.is_empty() && !changed.is_everything() {
        return Vec::new();
    }

    let in_order =
        |actors: &mut [Arc<Actor>]| actors.sort_by_cached_key(|actor| world.scene().drawing_key(actor.root()));
    let mut new: Vec<Arc<Actor>> = roots
        .iter()
        .filter_map(|root| Actor::new(world, *root))
        .map(Arc::new)
        .collect();
    in_order(&mut new);
    let actors = Arc::make_mut(&mut animators.actors);
    actors.retain(|actor| !outdated.contains(&actor.root()));
    actors.extend(new.iter().cloned());
    if !changed.is_only_spawning() {
        in_order(actors);
    }

    animators
        .playing
        .retain(|root, _| roots.contains(root) || !changed.contains(*root));
    let state_names = std::mem::take(&mut animators.state_names);
    for actor in &new {
        let playing = animators.playing.entry(actor.root()).or_default();
        if let Some(names) = state_names.get(&actor.root()) {
            playing.find_states_again(names, &actor.rig);
        }
        playing.fit(&actor.rig);
    }
    new
}

/// While the world stands still, only those of the screen play.
fn play_clips(sim: &mut Sim) {
    let actors = sim.get::<Animators>().actors.clone();
    let mut all = std::mem::take(&mut sim.get_mut::<Animators>().playing);
    let mut events = Vec::new();
    let mut ended = Vec::new();
    for actor in actors.iter() {
        let root = actor.root();
        let is_on_screen = || {
            sim.world
                .scene()
                .get(root)
                .is_some_and(|entity| entity.has_trait(Traits::ON_SCREEN))
        };
        if let Some(playing) = all.get_mut(&root)
            && !playing.limp
            && (!sim.is_paused || is_on_screen())
        {
            let parameter = |name: &str| parameter(sim, root, actor.holder, name);
            playing.step(&actor.rig, sim.world.tick(), parameter, |event| match event {
                Some(name) => events.push((root, name.to_owned())),
                None => ended.push(root),
            });
        }
    }
    sim.get_mut::<Animators>().playing = all;

    for (root, name) in events {
        sim.tell(root, &Event::named(Trigger::ClipEvent, &name));
        // Each event adds one to the variable of its name.
        let count = sim.state.variables.get(&name).map_or(0, Variable::number);
        sim.state.variables.set(name, Variable::Count(count.saturating_add(1)));
    }
    for root in ended {
        sim.tell(root, &Event::new(Trigger::ClipEnded));
    }
}

/// Poses the rigs that the game depends on. An Animator whose clip has been changed by a key gets a new rig.
fn pose_actors(sim: &mut Sim) {
    let mut given_other_clips = Vec::new();
    for actor in sim.get::<Animators>().actors.clone().iter() {
        given_other_clips.extend(pose_actor(sim, actor, leading::send));
    }
    if given_other_clips.is_empty() {
        return;
    }
    let changed = Changed::of(&sim.world, given_other_clips.iter().map(|(id, _)| *id));
    entities::rest(sim, &changed);
    for (
        id,
        Animator {
            clip, range, states, ..
        },
    ) in given_other_clips
    {
        sim.get_mut::<Animators>().playing.remove(&id);
        let at_rest = sim.world.component::<Animator>(id).cloned().unwrap_or_default();
        sim.world.set(
            id,
            Animator {
                clip,
                range,
                states,
                ..at_rest
            },
        );
    }
    entities::enrol(sim, &changed);
}

/// `lead` takes its bodies to their places. Returns the Animators whose clips its keys have changed.
fn pose_actor(sim: &mut Sim, actor: &Actor, lead: fn(&mut Sim, Id, Stance)) -> Vec<(Id, Animator)> {
    if !actor.acts {
        return Vec::new();
    }
    let animators = sim.systems.get_mut::<Animators>();
    let Some(playing) = animators.unless_limp(actor) else {
        return Vec::new();
    };
    let posed = actor
        .rig
        .entities(&playing.pose(&actor.rig, &sim.world, 0.0), sim.world.scene(), false);

    let mut given_other_clips = Vec::new();
    let mut reshaped = Vec::new();
    for new in &posed {
        if let Some(animator) = new.get::<Animator>()
            && let Some(playing) = animators.playing.get_mut(&new.id)
        {
            playing.speed = animator.speed;
            if animators.actor(new.id).is_some_and(|other| !other.rig.plays(animator)) {
                given_other_clips.push((new.id, animator.clone()));
            }
        }
        let mut shapes = new
            .components()
            .iter()
            .filter(|component| component.traits().contains(Traits::SHAPES_BODY));
        let old = sim.world.scene().get(new.id);
        if shapes.any(|component| old.is_some_and(|old| old.component(component.name()) != Some(component))) {
            reshaped.push(new.id);
        }
    }
    sim.world.replace(posed);
    if !reshaped.is_empty() {
        entities::rebuild(sim, &Changed::of(&sim.world, reshaped));
    }
    for &id in &actor.bodies {
        lead(sim, id, sim.world.stance(id));
    }
    given_other_clips
}

fn drop_ragdolls(sim: &mut Sim) {
    for actor in sim.get::<Animators>().actors.clone().iter() {
        let Some(when) = &actor.limp_when else {
            continue;
        };
        if parameter(sim, actor.root(), actor.holder, when) == 0.0 {
            continue;
        }
        let playing = sim.systems.get_mut::<Animators>().playing.get_mut(&actor.root());
        if let Some(playing) = playing.filter(|playing| !playing.limp) {
            let posed = actor
                .rig
                .entities(&playing.pose(&actor.rig, &sim.world, 0.0), sim.world.scene(), true);
            playing.limp = true;
            sim.world.replace(posed);
            ragdoll::go_limp(sim, actor);
        }
    }
}

/// On the Animator that an entity is under, or else on one of its children. A state machine fades to the state that has it.
pub(crate) fn play_clip(sim: &mut Sim, id: Id, clip: &AssetPath) -> Result<(), ActionError> {
    let scene = sim.world.scene();
    let root = scene
        .animator_of(id)
        .or_else(|| scene.children(Some(id)).find(|child| child.has::<Animator>()));
    let Some((root, animator)) = root.and_then(|root| Some((Entity::clone(root), root.get::<Animator>()?.clone())))
    else {
        return Err(ActionError::NoAnimator(sim.name_of(id)));
    };
    let animators = sim.systems.get_mut::<Animators>();
    let actor = animators.actor(root.id).cloned();
    if let Some(playing) = animators.playing.get_mut(&root.id) {
        if actor.is_some_and(|actor| playing.enter(&actor.rig, clip, sim.world.tick())) {
            return Ok(());
        }
        playing.restart();
    }
    entities::write_entity(
        sim,
        root.with(Animator {
            clip: Some(clip.clone()),
            states: None,
            range: String::new(),
            ..animator
        }),
    );
    Ok(())
}
