//! Going from one scene to another: the effect comes in, the scene changes, and the effect goes out.

use super::players::{go_to_spawn_points, travellers};
use super::storage::{Saves, keep_lasting};
use crate::entities::{begin_scene, fresh_world};
use crate::state::{Changed, Scope, Sim, Stage, Step, System};
use crate::variable::Variables;
use backlot_document::components::{Effect, ScreenEffect};
use backlot_document::{AssetPath, Color};
use backlot_world::World;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Destination {
    /// Without a scene, the present one starts again. `arrive_at` names the entity whose place the characters take.
    Scene {
        scene: Option<AssetPath>,
        arrive_at: String,
    },
    /// The start scene, with only the lasting variables.
    NewGame,
}

/// What covers a change of scene.
#[derive(Clone, Copy)]
pub(crate) struct Transition {
    pub effect: Effect,
    pub color: Color,
    /// In and out together.
    pub seconds: f32,
}

impl Default for Transition {
    fn default() -> Self {
        Self {
            effect: Effect::Fade,
            color: Color::BLACK,
            seconds: 1.0,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Passage {
    /// Until it has been reached.
    destination: Option<Destination>,
    effect: Effect,
    color: Color,
    /// The ticks that each half takes, and how many of those the effect is in by.
    half: u64,
    depth: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Scenes {
    passage: Option<Passage>,
}

impl System for Scenes {
    const NAME: &str = "scenes";
    const SCOPE: Scope = Scope::Run;
    const STEPS: &[Step] = &[(Stage::Settle, pass_on)];

    fn after_load(sim: &mut Sim) {
        sim.get_mut::<Self>().passage = None;
    }

    fn holds_still(sim: &Sim) -> bool {
        sim.get::<Self>().is_leaving()
    }
}

impl Scenes {
    fn is_leaving(&self) -> bool {
        self.passage
            .as_ref()
            .is_some_and(|passage| passage.destination.is_some())
    }

    /// That of a change which is under way.
    pub(crate) fn effect(&self) -> Option<ScreenEffect> {
        let passage = self.passage.as_ref()?;
        let mut effect = ScreenEffect {
            color: passage.color,
            ..ScreenEffect::default()
        };
        if let Some(level) = effect.level_mut(passage.effect) {
            *level = passage.depth as f32 / passage.half.max(1) as f32;
        }
        Some(effect)
    }
}

/// Begins a change of scene, unless one is about to happen.
pub(crate) fn leave(sim: &mut Sim, destination: Destination, transition: Transition) {
    let Transition { effect, color, seconds } = transition;
    let half = if effect == Effect::None {
        0
    } else {
        sim.ticks_in(seconds / 2.0)
    };
    let scenes = sim.get_mut::<Scenes>();
    if !scenes.is_leaving() {
        let depth = scenes.passage.as_ref().map_or(0, |last| last.depth.min(half));
        scenes.passage = Some(Passage {
            destination: Some(destination),
            effect,
            color,
            half,
            depth,
        });
    }
}

fn pass_on(sim: &mut Sim) {
    let scenes = sim.get_mut::<Scenes>();
    let Some(passage) = &mut scenes.passage else {
        return;
    };
    if passage.destination.is_some() && passage.depth < passage.half {
        passage.depth += 1;
    } else if let Some(destination) = passage.destination.take() {
        enter(sim, &destination);
    } else if passage.depth > 1 {
        passage.depth -= 1;
    } else {
        scenes.passage = None;
    }
}

fn enter(sim: &mut Sim, destination: &Destination) {
    let path = match destination {
        Destination::Scene { scene, .. } => scene.as_ref(),
        Destination::NewGame => sim
            .setup
            .project
            .as_ref()
            .and_then(|project| project.find_scene(None).ok()),
    };
    let path = path.unwrap_or(sim.world.path()).clone();
    let Some(mut world) = fresh_world(sim, &path) else {
        sim.notes.complain(format!("there is no scene {path} to go to"));
        return;
    };
    sim.state.variables.remove("said");
    go_to_spawn_points(&mut world);
    match destination {
        Destination::NewGame => {
            keep_lasting(sim);
            sim.state.variables = Variables::default();
            sim.state.scene_variables.clear();
            sim.state.variables.extend(sim.systems.get::<Saves>().variables());
            sim.state.spent.clear();
            for system in sim.systems.registrations() {
                (system.before_new_game)(sim);
            }
        }
        Destination::Scene { arrive_at, .. } => {
            for system in sim.systems.registrations() {
                (system.before_leave)(sim, &mut world, arrive_at);
            }
            if !arrive_at.is_empty() && !place_travellers(&mut world, arrive_at) {
                sim.notes
                    .complain(format!("{path} has no \"{arrive_at}\" to arrive at, or no character"));
            }
        }
    }
    begin_scene(sim, world);
    for system in sim.systems.registrations() {
        (system.arrive)(sim, &Changed::everything());
    }
}

/// Returns whether the scene has both that place and a character.
fn place_travellers(world: &mut World, arrive_at: &str) -> bool {
    let Some(place) = world.scene().find(arrive_at).map(|entity| world.position(entity.id)) else {
        return false;
    };
    let travellers = travellers(world);
    for id in &travellers {
        world.set_position(*id, place);
    }
    !travellers.is_empty()
}
