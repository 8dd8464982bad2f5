//! Switches: levers, pressure plates and goals.

use super::{Behaviour, OnTouch, Touch, register_behaviour};
use crate::session::players::owner;
use crate::state::{Sim, Stage, Step, System};
use crate::systems::audio;
use crate::variable::Variable;
use backlot_document::components::{Collider, Traits};
use backlot_document::{AssetPath, ComponentType, Entity, Id, choice, component, traits};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

component! {
    /// Sets a variable when a character touches it. A goal is a switch that sets "won", and a Door waits for one.
    Switch {
        /// The variable to set. It starts as false.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "flag"))]
        variable: String = "switch".into(),
        /// It stays on once it is on, flips each time, or is on only while a character or a body is on it.
        kind: SwitchKind = SwitchKind::StaysOn,
        /// An input action that must be pressed during the touch. With none, the touch is enough.
        #[schemars(extend("x-kind" = "action"))]
        action: String = String::new(),
        /// It plays as the variable changes.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

choice!(SwitchKind {
    StaysOn,
    Flips,
    WhileTouched
});

impl ComponentType for Switch {
    const NAME: &str = "Switch";
    const TRAITS: Traits = traits![WANTS_SENSOR];
    const NEEDS: &[&str] = &[Collider::NAME];
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Switches {
    /// The variables of those that anything touches in this step, each with the entity that declares it.
    #[serde(skip)]
    touched: BTreeSet<(Option<Id>, String)>,
}

register_behaviour!(Switches);

impl Behaviour for Switches {
    type Component = Switch;
    const ORDER: u32 = 50;
    const ON_TOUCH: Option<OnTouch<Switch>> = Some(touched);
}

fn touched(sim: &mut Sim, id: Id, switch: &Switch, touch: Touch) {
    let variable = (sim.keeper_of(id, &switch.variable), switch.variable.clone());
    sim.get_mut::<Switches>().touched.insert(variable);
    if !touch.by_character || switch.kind == SwitchKind::WhileTouched {
        return;
    }
    let is_worked = if switch.action.is_empty() {
        touch.begins
    } else {
        sim.is_pressed(owner(sim, touch.other), &switch.action)
    };
    if is_worked {
        let on = switch.kind == SwitchKind::StaysOn || !sim.is_on(id, &switch.variable);
        flip(sim, id, switch, on);
    }
}

impl System for Switches {
    const NAME: &str = Switch::NAME;
    const STEPS: &[Step] = &[(Stage::Behave, work_plates)];

    fn declare(entity: &Entity, declare: &mut dyn FnMut(&str, Variable)) {
        if let Some(switch) = entity.get::<Switch>() {
            declare(&switch.variable, Variable::Flag(false));
        }
    }
}

fn flip(sim: &mut Sim, id: Id, switch: &Switch, on: bool) {
    if sim.is_on(id, &switch.variable) != on {
        sim.change_number(id, &switch.variable, |_| on.into());
        audio::play_from(sim, id, switch.sound.as_ref());
    }
}

/// Plates that share a variable hold it on together.
fn work_plates(sim: &mut Sim) {
    let touched = std::mem::take(&mut sim.get_mut::<Switches>().touched);
    for id in sim.each::<Switch>() {
        let plate = sim
            .world
            .component::<Switch>(id)
            .filter(|switch| switch.kind == SwitchKind::WhileTouched);
        if let Some(plate) = plate.cloned() {
            let is_held = plate.action.is_empty() || sim.input(None).holds(&plate.action);
            let variable = (sim.keeper_of(id, &plate.variable), plate.variable.clone());
            flip(sim, id, &plate, is_held && touched.contains(&variable));
        }
    }
}
