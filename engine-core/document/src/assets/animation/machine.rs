//! A state machine: which clips an Animator plays or what an agent does, and when that goes from one to another.

use crate::base::{AssetPath, Id};
use crate::components::{Condition, Stride, Task, component};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Machine {
    pub name: String,
    /// Whether it is a Mind's, which has one layer and no clips.
    pub mind: bool,
    /// Each is played over those before it.
    pub layers: Vec<Layer>,
}

component! {
    /// A graph of states. It begins in the first.
    Layer {
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        #[schemars(extend("x-row" = false))]
        name: String = String::new(),
        /// How much of this layer is mixed over those before it.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        weight: f32 = 1.0,
        /// The names of the entities that it moves, with all under them. With none, it moves all.
        #[schemars(extend("x-row" = false))]
        mask: Vec<String> = Vec::new(),
        #[schemars(extend("x-row" = false))]
        states: Vec<State> = Vec::new(),
        /// The first that holds is taken.
        #[schemars(extend("x-row" = false))]
        transitions: Vec<Transition> = Vec::new(),
    }
}

component! {
    /// One clip, or one task of a mind, in a graph.
    State {
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        #[schemars(extend("x-row" = false))]
        name: String = String::new(),
        /// With none, the layers before this one show.
        #[schemars(with = "Option<String>", extend("x-kind" = "animation"))]
        clip: Option<AssetPath> = None,
        /// One of the clip's named ranges, or all of it.
        #[schemars(extend("x-kind" = "range"))]
        range: String = String::new(),
        /// Multiplies the clip's speed.
        #[schemars(range(min = 0, max = 100), extend("x-step" = 0.01))]
        speed: f32 = 1.0,
        /// The character's speed at which the clip plays as it is; it then keeps pace, so that feet do not slide. With 0, it
        /// plays steadily.
        #[schemars(range(min = 0, max = 5000), extend("x-step" = 0.2))]
        pace: f32 = 0.0,
        /// What the agent does. Search goes to where it last noticed someone, and Go home to where it was placed.
        task: Task = Task::Stand,
        /// How it goes. It walks while it is tired, and stoops where it must.
        stride: Stride = Stride::Walk,
        /// Where the graph shows it.
        #[schemars(with = "[f32; 2]", extend("x-row" = false))]
        place: Vec2 = Vec2::ZERO,
    }
}

component! {
    /// A way from one state to another.
    Transition {
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// With none, from any other.
        #[schemars(extend("x-row" = false))]
        from: Option<String> = None,
        #[schemars(extend("x-row" = false))]
        to: String = String::new(),
        /// All must hold.
        #[schemars(extend("x-row" = false))]
        when: Vec<Condition> = Vec::new(),
        /// How long the cross-fade takes.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.005))]
        fade: f32 = 0.15,
        /// Waits until the clip has played through, or the task has ended.
        at_end: bool = false,
    }
}

impl Machine {
    /// What the character or the target that an Animator is on, or under, tells it.
    pub const PARAMETERS: [&str; 9] = [
        "touched",
        "speed",
        "grounded",
        "rise",
        "crouching",
        "climbing",
        "hit",
        "attacking",
        "flinching",
    ];

    pub(crate) fn clips(&self) -> impl Iterator<Item = &AssetPath> {
        self.layers
            .iter()
            .flat_map(|layer| &layer.states)
            .filter_map(|state| state.clip.as_ref())
    }
}

impl Layer {
    /// The first transition from a state that holds, and the state that it leads to.
    pub fn way_on(&self, state: usize, ended: bool, parameter: impl Fn(&str) -> f32) -> Option<(usize, &Transition)> {
        let name = &self.states[state].name;
        let holds = |way: &&Transition| {
            let leaves = way.from.as_ref().is_none_or(|from| from == name);
            leaves && (ended || !way.at_end) && way.when.iter().all(|test| test.holds(parameter(&test.parameter)))
        };
        // One from any state that leads here holds the layer here, so that two of those do not take turns.
        let way = self
            .transitions
            .iter()
            .find(holds)
            .filter(|way| way.from.is_some() || way.to != *name)?;
        Some((self.state(&way.to)?, way))
    }

    pub fn state(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|state| state.name == name)
    }
}
