//! Tweens, each of which takes one field of an entity to a value over time.

use super::easing::eased;
use super::tweened::{TweenedField, numbers_of};
use crate::entities::{self, ActionError};
use crate::state::{Event, Sim, Stage, Step, System};
use backlot_document::components::{Assignment, Curve, Easing, Traits, Traveller, Trigger, TweenMode, TweenRepeat};
use backlot_document::{Entity, FieldKind, Id, Visitor};
use glam::DVec4;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How a tween goes, whatever it changes.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TweenStyle {
    pub curve: Curve,
    pub easing: Easing,
    pub repeat: TweenRepeat,
    /// What Tween ended and Stop tween know it by.
    pub name: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct Tween {
    field: TweenedField,
    style: TweenStyle,
    from: DVec4,
    to: DVec4,
    /// What the field is to come back to, if it is.
    rest: Option<DVec4>,
    /// Of one way.
    ticks: u64,
    passed: u64,
}

impl Tween {
    fn has_ended(&self) -> bool {
        match self.style.repeat {
            TweenRepeat::Once => self.passed >= self.ticks,
            TweenRepeat::ThereAndBack => self.passed / 2 >= self.ticks,
            TweenRepeat::Loop | TweenRepeat::PingPong => false,
        }
    }

    fn value(&self) -> DVec4 {
        let ticks = self.ticks.max(1);
        // Each way has its last tick at its end.
        let last = self.passed.saturating_sub(1);
        let time = (last % ticks + 1) as f64 / ticks as f64;
        let is_coming_back = self.style.repeat != TweenRepeat::Loop && last / ticks % 2 == 1;
        let time = if is_coming_back { 1.0 - time } else { time };
        self.from
            .lerp(self.to, eased(self.style.curve, self.style.easing, time))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tweens {
    running: BTreeMap<Id, Vec<Tween>>,
}

impl System for Tweens {
    const NAME: &str = "tweens";
    const STEPS: &[Step] = &[(Stage::Animate, advance_all)];

    fn forget(&mut self, id: Id) {
        self.running.remove(&id);
    }

    /// A traveller has a new place, which no tween must take it from.
    fn remember(sim: &Sim, id: Id, travels: bool) -> Option<Value> {
        let tweens = sim.get::<Self>().running.get(&id)?.iter();
        let is_carried = |above: &Arc<Entity>| above.get::<Traveller>().is_some_and(|traveller| traveller.travels);
        let is_placed_anew = travels && !sim.world.scene().lineage(id).skip(1).any(is_carried);
        let kept = Vec::from_iter(tweens.filter(|tween| !is_placed_anew || tween.field.field != "position"));
        serde_json::to_value(kept).ok()
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        let tweens = Vec::deserialize(state).map(|tweens| (id, tweens));
        sim.get_mut::<Self>().running.extend(tweens);
    }

    fn visit(&mut self, visitor: &mut Visitor) {
        for TweenedField { component, field } in self.running.values_mut().flatten().map(|tween| &mut tween.field) {
            let mut fields = json!({ field.as_str(): 0 });
            visitor.component(component, &mut fields);
            if let Some(renamed) = fields.as_object().and_then(|fields| fields.keys().next()) {
                field.clone_from(renamed);
            }
        }
    }
}

/// It takes the place of any tween of the same field.
pub(crate) fn start_tween(
    sim: &mut Sim,
    id: Id,
    assignment: &Assignment,
    mode: TweenMode,
    seconds: f32,
    style: TweenStyle,
) -> Result<(), ActionError> {
    let field = TweenedField {
        component: assignment.component.clone(),
        field: assignment.field.clone(),
    };
    let kind = field.kind(sim)?;
    let is_color = *kind == FieldKind::Color;
    let given = numbers_of(kind, &assignment.value).ok_or_else(|| field.refusal())?;
    // One that comes back does so to where the one that it replaces would have, or else the field would drift.
    let comes_back = mode == TweenMode::From || style.repeat != TweenRepeat::Once;
    let mut running = sim.get::<Tweens>().running.get(&id).into_iter().flatten();
    let now = match running.find(|other| other.field == field).and_then(|other| other.rest) {
        Some(rest) if comes_back => rest,
        _ => field.read(sim, id)?,
    };
    let difference = if is_color { given.with_w(0.0) } else { given };
    let (from, to) = match mode {
        TweenMode::To => (now, given),
        TweenMode::By => (now, now + difference),
        TweenMode::ByMinus => (now, now - difference),
        TweenMode::From => {
            field.set(sim, id, given)?;
            (given, now)
        }
    };
    let ticks = sim.ticks_in(seconds).max(1);
    let tweens = sim.get_mut::<Tweens>().running.entry(id).or_default();
    tweens.retain(|other| other.field != field);
    tweens.push(Tween {
        field,
        style,
        from,
        to,
        rest: comes_back.then_some(now),
        ticks,
        passed: 0,
    });
    Ok(())
}

/// Those of an entity with a name, or with none all of them. Their fields stay as they are, and no event is sent.
pub(crate) fn stop_tweens(sim: &mut Sim, id: Id, name: &str) {
    if let Some(tweens) = sim.get_mut::<Tweens>().running.get_mut(&id) {
        tweens.retain(|tween| !name.is_empty() && tween.style.name != name);
    }
}

/// While the world stands still, only those of the screen go on.
fn advance_all(sim: &mut Sim) {
    let mut running = std::mem::take(&mut sim.get_mut::<Tweens>().running);
    running.retain(|id, tweens| {
        let Some(entity) = sim.world.scene().get(*id) else {
            return false;
        };
        if !sim.is_paused || entity.has_trait(Traits::ON_SCREEN) {
            tweens.retain_mut(|tween| advance(sim, *id, tween));
        }
        !tweens.is_empty()
    });
    sim.get_mut::<Tweens>().running = running;
}

/// Returns whether it goes on.
fn advance(sim: &mut Sim, id: Id, tween: &mut Tween) -> bool {
    tween.passed = tween.passed.saturating_add(1);
    if let Err(error) = tween.field.write(sim, id, tween.value()) {
        entities::report(sim, id, &error);
        return false;
    }
    if tween.has_ended() {
        sim.tell(id, &Event::named(Trigger::TweenEnded, &tween.style.name));
    }
    !tween.has_ended()
}
