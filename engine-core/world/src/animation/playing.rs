//! How far an Animator has got in a game: the state of each layer, and the fades between them.

use super::state_name::StateName;
use super::{Pose, Rig};
use crate::world::World;
use backlot_document::{Layer, Transition};
use serde::{Deserialize, Serialize};

/// More fades than this at once lose the oldest.
const MOST_RUNS: usize = 4;

/// One visit to a state.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Run {
    state: usize,
    /// In the clip's own seconds, and how many of those the last step took.
    played: f64,
    stride: f64,
    /// How much of it covers the runs before it, and how much more with each step.
    share: f32,
    growth: f32,
}

impl Run {
    fn new(state: usize, growth: f32) -> Self {
        Self {
            state,
            played: 0.0,
            stride: 0.0,
            share: if growth < 1.0 { 0.0 } else { 1.0 },
            growth,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Playing {
    /// For each layer, the present state last.
    layers: Vec<Vec<Run>>,
    pub limp: bool,
    /// The Animator's, which keys may change.
    pub speed: f32,
}

/// For a saved game: the name of each layer, and those of the states that it is in.
pub type PlayingStates = Vec<(StateName, Vec<StateName>)>;

impl Playing {
    pub fn named_states(&self, rig: &Rig) -> PlayingStates {
        let named = |(runs, layer): (&Vec<Run>, &Layer)| {
            let states = runs.iter().filter_map(|run| layer.states.get(run.state));
            (
                StateName::new(layer.id, &layer.name),
                states.map(|state| StateName::new(state.id, &state.name)).collect(),
            )
        };
        self.layers.iter().zip(&rig.machine.layers).map(named).collect()
    }

    /// Gives the layers and the states that it was saved in the indices which they have now. One that is gone is left.
    pub fn find_states_again(&mut self, saved: &PlayingStates, rig: &Rig) {
        let layers = &rig.machine.layers;
        let layer_names: Vec<_> = layers
            .iter()
            .map(|layer| StateName::new(layer.id, &layer.name))
            .collect();
        let old = std::mem::replace(&mut self.layers, vec![Vec::new(); layers.len()]);
        for (index, (runs, (layer, states))) in old.into_iter().zip(saved).enumerate() {
            let Some(index) = layer.index_in(index, &layer_names) else {
                continue;
            };
            let present = StateName::all_in(&layers[index]);
            let found = |(run, state): (Run, &StateName)| {
                Some(Run {
                    state: state.index_in(run.state, &present)?,
                    ..run
                })
            };
            self.layers[index] = runs.into_iter().zip(states).filter_map(found).collect();
        }
    }

    /// Carries on with a rig that may have changed.
    pub fn fit(&mut self, rig: &Rig) {
        self.speed = rig.animator.speed;
        self.layers.resize(rig.machine.layers.len(), Vec::new());
        for (runs, layer) in self.layers.iter_mut().zip(&rig.machine.layers) {
            runs.retain(|run| run.state < layer.states.len());
            runs.extend((runs.is_empty() && !layer.states.is_empty()).then(|| Run::new(0, 1.0)));
        }
    }

    /// Fades to the first state that has a clip. Returns whether there is one.
    pub fn enter(&mut self, rig: &Rig, clip: &backlot_document::AssetPath, dt: f32) -> bool {
        let has = |layer: &Layer| layer.states.iter().position(|state| state.clip.as_ref() == Some(clip));
        let Some((runs, state)) = self
            .layers
            .iter_mut()
            .zip(&rig.machine.layers)
            .find_map(|(runs, layer)| Some((runs, has(layer)?)))
        else {
            return false;
        };
        // A clip that already plays starts again at once.
        let growth = if runs.last().is_some_and(|now| now.state == state) {
            1.0
        } else {
            dt / Transition::default().fade
        };
        runs.drain(..runs.len().saturating_sub(MOST_RUNS - 1));
        runs.push(Run::new(state, growth));
        true
    }

    pub fn restart(&mut self) {
        self.layers.clear();
    }

    /// For each layer, its states with how much of each shows.
    pub fn states(&self) -> Vec<Vec<(usize, f32)>> {
        let shares = |runs: &Vec<Run>| {
            let mut left = 1.0;
            let share = |run: &Run| {
                let taken = left * run.share;
                left -= taken;
                (run.state, taken)
            };
            runs.iter().rev().map(share).collect()
        };
        self.layers.iter().map(shares).collect()
    }

    /// `heard` is given each event that is passed, and `None` for the end of a clip.
    pub fn step(&mut self, rig: &Rig, dt: f32, parameter: impl Fn(&str) -> f32, mut heard: impl FnMut(Option<&str>)) {
        for ((runs, layer), (clips, _)) in self.layers.iter_mut().zip(&rig.machine.layers).zip(&rig.layers) {
            let clip = |run: &Run| {
                clips[run.state]
                    .map(|clip| &rig.clips[clip].clip)
                    .map(|clip| (clip, clip.span(&layer.states[run.state].range)))
            };
            let Some(now) = runs.last().copied() else { continue };
            let ended = clip(&now).is_none_or(|(_, [from, to])| now.played >= f64::from(to - from));
            if let Some((to, way)) = layer.way_on(now.state, ended, &parameter) {
                runs.drain(..runs.len().saturating_sub(MOST_RUNS - 1));
                runs.push(Run::new(to, dt / way.fade.max(dt)));
            }
            let last = runs.len() - 1;
            for (index, run) in runs.iter_mut().enumerate() {
                run.share = (run.share + run.growth).min(1.0);
                let Some(((clip, span), state)) = clip(run).zip(layer.states.get(run.state)) else {
                    continue;
                };
                let pace = if state.pace > 0.0 {
                    parameter("speed") / state.pace
                } else {
                    1.0
                };
                run.stride = f64::from(dt) * f64::from((self.speed * clip.speed * state.speed * pace).clamp(0.0, 1e4));
                if index == last {
                    for event in clip.events_between(span, run.played, run.played + run.stride) {
                        heard(event);
                    }
                }
                run.played += run.stride;
            }
            runs.drain(..runs.iter().rposition(|run| run.share >= 1.0).unwrap_or(0));
        }
    }

    /// The pose a share of a step ago, with its constraints.
    pub fn pose(&self, rig: &Rig, world: &World, ago: f32) -> Pose {
        let mut pose = rig.rest(world);
        for ((runs, layer), (clips, mask)) in self.layers.iter().zip(&rig.machine.layers).zip(&rig.layers) {
            let sampled = |run: &Run, mut pose: Pose| {
                if let Some(clip) = clips[run.state].map(|clip| &rig.clips[clip].clip) {
                    let played = (run.played - run.stride * f64::from(ago)).max(0.0);
                    rig.sample(
                        clips[run.state],
                        clip.time_at(clip.span(&layer.states[run.state].range), played),
                        &mut pose,
                    );
                }
                pose
            };
            let Some((first, later)) = runs.split_first() else {
                continue;
            };
            let mut layer_pose = sampled(first, pose.clone());
            for run in later.iter() {
                rig.blend(
                    &mut layer_pose,
                    &sampled(run, pose.clone()),
                    (run.share - run.growth * ago).max(0.0),
                    |_| true,
                )
            }
            if layer.weight >= 1.0 && layer.mask.is_empty() {
                pose = layer_pose
            } else {
                rig.blend(&mut pose, &layer_pose, layer.weight.clamp(0.0, 1.0), |node| mask[node])
            }
        }
        rig.constrain(&mut pose, world);
        pose
    }
}

impl Rig {
    /// A word changes half way.
    pub(super) fn blend(&self, pose: &mut Pose, to: &Pose, share: f32, wanted: impl Fn(usize) -> bool) {
        for (node, (local, to)) in pose.locals.iter_mut().zip(&to.locals).enumerate() {
            if self.nodes[node].moves && wanted(node) {
                local.blend(to, share, self.flat);
            }
        }
        for ((value, to), field) in pose
            .values
            .iter_mut()
            .zip(&to.values)
            .zip(&self.fields)
            .filter(|(_, field)| wanted(field.node))
        {
            value.numbers = value
                .numbers
                .lerp(to.numbers, if field.steps() { share.round() } else { share });
            value.word = if share < 0.5 {
                value.word.take()
            } else {
                to.word.clone()
            };
        }
    }
}
