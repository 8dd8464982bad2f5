//! Exits, which lead to another scene.

use super::{Behaviour, OnTouch, Touch, register_behaviour};
use crate::session::scenes::{self, Destination, Transition};
use crate::state::{Sim, System};
use backlot_document::components::{Collider, Effect, Traits};
use backlot_document::{AssetPath, ComponentType, Expressions, Id, component, traits};
use serde::{Deserialize, Serialize};

component! {
    /// Leads to another scene when a character touches it.
    SceneExit {
        /// With none, the present scene starts again.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene"))]
        scene: Option<AssetPath> = None,
        /// The name of the entity there whose place the character takes. With none, it is where it was placed.
        #[schemars(extend("x-kind" = "entity-name"))]
        arrive_at: String = String::new(),
        /// It works only while this variable is on. Leave it empty to work always.
        #[schemars(extend("x-kind" = "variable", "x-condition" = true))]
        only_when: String = String::new(),
        /// An expression that takes the place of Only when, under that field's name.
        #[schemars(extend("x-fields" = ["only_when"]))]
        expressions: Expressions = Expressions::default(),
        /// The effect that covers the change.
        transition: Effect = Effect::Fade,
        /// How long that takes, in and out.
        #[schemars(title = "Takes", range(min = 0, max = 30), extend("x-unit" = " s", "x-step" = 0.02))]
        seconds: f32 = 0.5,
    }
}

impl ComponentType for SceneExit {
    const NAME: &str = "SceneExit";
    const TRAITS: Traits = traits![WANTS_SENSOR];
    const NEEDS: &[&str] = &[Collider::NAME];
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Exits;

register_behaviour!(Exits);

impl Behaviour for Exits {
    type Component = SceneExit;
    const ORDER: u32 = 100;
    const ON_TOUCH: Option<OnTouch<SceneExit>> = Some(touched);
}

fn touched(sim: &mut Sim, id: Id, exit: &SceneExit, touch: Touch) {
    // One that is arrived on waits until it has been left.
    let is_entered = touch.by_character && touch.begins && sim.state.age > 1;
    if is_entered && sim.allows(id, &exit.only_when, &exit.expressions) {
        let destination = Destination::Scene {
            scene: exit.scene.clone(),
            arrive_at: exit.arrive_at.clone(),
        };
        let transition = Transition {
            effect: exit.transition,
            seconds: exit.seconds,
            ..Transition::default()
        };
        scenes::leave(sim, destination, transition);
    }
}

impl System for Exits {
    const NAME: &str = SceneExit::NAME;
}
