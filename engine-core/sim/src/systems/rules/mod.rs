//! Finds the rules that each step sets off and carries them out, in turns with the scripts.

mod listeners;

use super::actions::perform;
use super::cameras::Cameras;
use super::expressions::{self, Context};
use super::hearing::{MOST_WAITING, concerned_player, is_flooded, is_for, other_of};
use super::parameters::parameter;
use super::scripts::{self, Scripts};
use crate::entities;
use crate::session::players::{self, owner};
use crate::state::{Changed, Event, Sim, Stage, Step, System};
use crate::variable::{Variable, numbered};
use backlot_document::components::{ActionKind, Rule, Rules, Subject, Toucher, Trigger};
use backlot_document::{ComponentType, Id, Machine};
use listeners::{Listeners, RuleId, awaited_name, is_polled};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Rules that set each other off get so many rounds in one step; what is left waits for the next.
const ROUNDS: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RuleRunner {
    /// For each entity, the tick at which each of its rules last did its actions, by the rule's id.
    fired: BTreeMap<Id, BTreeMap<Id, u64>>,
    /// The same as a saved game of format 1 has it: by the rule's index.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fired_by_index: BTreeMap<Id, Vec<Option<u64>>>,
    /// The variables and the camera as they were last told of.
    told: BTreeMap<String, Variable>,
    camera: Option<Id>,
    #[serde(skip)]
    listeners: Arc<Listeners>,
}

impl System for RuleRunner {
    const NAME: &str = "rules";
    const STEPS: &[Step] = &[(Stage::Rules, run_rules)];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let world = &sim.world;
        let listeners = &mut sim.systems.get_mut::<Self>().listeners;
        let has_rules = |id: Id| world.component::<Rules>(id).is_some();
        if !changed.is_everything() && !changed.listed().any(|id| has_rules(id) || listeners.has(id)) {
            return;
        }
        let ids = changed.to_append(world, &[Rules::NAME]).unwrap_or_else(|| {
            *listeners = Arc::default();
            world.with::<Rules>().collect()
        });
        for id in ids {
            Arc::make_mut(listeners).push(world, id);
        }
    }

    fn forget(&mut self, id: Id) {
        self.fired.remove(&id);
        if self.listeners.has(id) {
            Arc::make_mut(&mut self.listeners).remove(id);
        }
    }

    /// Makes the scene's first step its start, from the variables as they are.
    fn begin_scene(sim: &mut Sim) {
        sim.state.events = vec![Event::new(Trigger::Start)];
        let camera = sim.get::<Cameras>().active();
        let runner = sim.systems.get_mut::<Self>();
        runner.told = sim.state.variables.all().clone();
        runner.camera = camera;
    }

    /// Finds the rules that a saved game of format 1 knows by index. An upgraded Once rule remembers the one that it had.
    fn after_load(sim: &mut Sim) {
        let runner = sim.systems.get_mut::<Self>();
        for (entity, ticks) in std::mem::take(&mut runner.fired_by_index) {
            let rules = sim
                .world
                .component::<Rules>(entity)
                .into_iter()
                .flat_map(|rules| &rules.rules);
            for (index, rule) in rules.enumerate() {
                if let Some(tick) = rule.first_index.and_then(|first| *ticks.get(first as usize)?) {
                    runner
                        .fired
                        .entry(entity)
                        .or_default()
                        .insert(key_of(rule, index), tick);
                }
            }
        }
    }
}

/// A rule that a script has added has no id, and the same index for as long as it lasts.
fn key_of(rule: &Rule, index: usize) -> Id {
    rule.id.unwrap_or_else(|| Id::of(&index.to_string()))
}

/// The tick at which one of an entity's rules last did its actions.
pub(crate) fn last_fired(sim: &Sim, entity: Id, index: usize) -> Option<u64> {
    let key = key_of(RuleId { entity, index }.get(&sim.world)?, index);
    sim.get::<RuleRunner>().fired.get(&entity)?.get(&key).copied()
}

/// A rule that is set off.
struct Call {
    rule: RuleId,
    other: Option<Id>,
    player: Option<u8>,
}

fn run_rules(sim: &mut Sim) {
    if sim.get::<RuleRunner>().listeners.is_empty() && sim.get::<Scripts>().is_empty() {
        // What is spawned later must not hear of these changes.
        note_changes(sim);
        sim.state.events.clear();
        return;
    }
    let mut due = poll(sim);
    scripts::poll(sim);
    for round in 0..ROUNDS {
        note_changes(sim);
        let events = std::mem::take(&mut sim.state.events);
        if events.is_empty() && round > 0 {
            break;
        }
        deliver(sim, &events);
        for call in std::mem::take(&mut due) {
            react(sim, &call);
        }
        scripts::run(sim, &events, round == 0);
        if is_flooded(sim) {
            sim.state.events.clear();
            sim.notes.complain_once(format!(
                "more than the limit of {MOST_WAITING} events were waiting, and they were dropped; look for rules or scripts that set each other off without end"
            ));
        }
    }
}

/// The rules of timers and input actions that are due. While the world stands still, no timer runs.
fn poll(sim: &Sim) -> Vec<Call> {
    let present = players::present(sim);
    let mut due = Vec::new();
    for &id in sim.get::<RuleRunner>().listeners.polled() {
        let Some(rule) = id.get(&sim.world) else {
            continue;
        };
        if rule.when == Trigger::Timer {
            if !sim.is_paused && sim.age_of(id.entity).is_multiple_of(sim.ticks_in(rule.seconds).max(1)) {
                due.push(Call {
                    rule: id,
                    other: None,
                    player: None,
                });
            }
            continue;
        }
        for player in present.iter() {
            let is_held = sim.input(Some(player)).holds(&rule.action);
            let was_held = sim.last_input.of(Some(player)).holds(&rule.action);
            if is_held != was_held
                && is_held == (rule.when == Trigger::Pressed)
                && owner(sim, id.entity).is_none_or(|owner| owner == player)
            {
                due.push(Call {
                    rule: id,
                    other: players::character_of(sim, player),
                    player: Some(player),
                });
            }
        }
    }
    due
}

/// Makes events of the variables that have changed, and of a change of camera.
fn note_changes(sim: &mut Sim) {
    entities::tell_of_variables(sim);
    let camera = sim.get::<Cameras>().active();
    let runner = sim.systems.get_mut::<RuleRunner>();
    let events = &mut sim.state.events;
    for (name, value) in sim.state.variables.all() {
        if runner.told.get(name).map_or(value.amount() == 0.0, |old| old == value) {
            continue;
        }
        runner.told.insert(name.clone(), value.clone());
        events.push(Event::named(Trigger::VariableChanged, name));
        // A rule for score# hears of score2, as a change for the second player.
        if let Some((stem, digit)) = name.split_at_checked(name.len().saturating_sub(1))
            && let Ok(player) = digit.parse()
        {
            let for_any = format!("{stem}#");
            if !runner
                .listeners
                .waiting_for(Trigger::VariableChanged, &for_any)
                .is_empty()
            {
                events.push(Event::named(Trigger::VariableChanged, &for_any).of_player(Some(player)));
            }
        }
    }
    if runner.camera != camera {
        runner.camera = camera;
        events.push(Event::new(Trigger::CameraChanged).by(camera));
    }
}

fn deliver(sim: &mut Sim, events: &[Event]) {
    // A rule may destroy what touched another, so those who hear of that are found first. A message names no entity, and any
    // number may hear each.
    let found_first: Vec<Option<Vec<Call>>> = events
        .iter()
        .map(|event| (event.trigger != Trigger::Message).then(|| hearers(sim, event)))
        .collect();
    for (event, calls) in events.iter().zip(found_first) {
        if is_flooded(sim) {
            return;
        }
        for call in calls.unwrap_or_else(|| hearers(sim, event)) {
            react(sim, &call);
        }
    }
}

/// The rules that wait for an event.
fn hearers(sim: &Sim, event: &Event) -> Vec<Call> {
    if is_polled(event.trigger) {
        return Vec::new();
    }
    let candidates: Vec<RuleId> = match event.to {
        Some(entity) => RuleId::all_of(&sim.world, entity).collect(),
        None => sim
            .get::<RuleRunner>()
            .listeners
            .waiting_for(event.trigger, &event.name)
            .to_vec(),
    };
    let other = other_of(sim, event);
    let is_toucher = |rule: &Rule| match rule.by {
        Toucher::Character => other.is_some_and(|other| sim.is_character(other)),
        Toucher::Anything => true,
        Toucher::Entity => event
            .other
            .zip(rule.entity)
            .is_some_and(|(part, entity)| sim.world.is_within(part, entity)),
    };
    let is_touch = matches!(event.trigger, Trigger::Touched | Trigger::Untouched);
    let hears = |rule: &Rule| {
        rule.when == event.trigger
            && awaited_name(rule) == event.name
            && (!is_touch || (is_toucher(rule) && (event.sensor || !rule.sensors)))
    };
    candidates
        .into_iter()
        .filter(|id| id.get(&sim.world).is_some_and(hears) && is_for(sim, id.entity, event))
        .map(|rule| Call {
            rule,
            other,
            player: event.player,
        })
        .collect()
}

fn conditions_hold(sim: &Sim, entity: Id, rule: &Rule) -> bool {
    rule.only_if.iter().all(|condition| {
        let name = numbered(&condition.parameter, || sim.pending.player);
        let holder = if Machine::PARAMETERS.contains(&&*name) {
            sim.holder(entity)
        } else {
            None
        };
        condition.holds(parameter(sim, entity, holder, &name))
    })
}

fn react(sim: &mut Sim, call: &Call) {
    let RuleId { entity, index } = call.rule;
    sim.pending.player = concerned_player(sim, entity, call.other, call.player);
    // An action may remove the entity, and the rest of its rule still follow. Holding the entity would make each change copy it.
    let Some(component) = sim
        .world
        .scene()
        .get(entity)
        .and_then(|entity| entity.component(Rules::NAME))
        .cloned()
    else {
        return;
    };
    let Some(rule) = component.get::<Rules>().and_then(|rules| rules.rules.get(index)) else {
        return;
    };
    if (rule.once && last_fired(sim, entity, index).is_some()) || !conditions_hold(sim, entity, rule) {
        return;
    }
    let fired = sim.systems.get_mut::<RuleRunner>().fired.entry(entity).or_default();
    fired.insert(key_of(rule, index), sim.state.clock);

    let context = Context {
        other: call.other,
        ..Context::of(entity)
    };
    for listed in &rule.then {
        let listed = match expressions::work_out(sim, listed, &context) {
            Ok(Some(listed)) => listed,
            Ok(None) => continue,
            Err(error) => {
                expressions::report(sim, entity, &format!("rule {}", index + 1), &error);
                continue;
            }
        };
        let subject = match listed.who {
            Subject::This => Some(entity),
            Subject::Other => call.other,
            Subject::Entity => listed.entity,
        };
        // Anything may be the Other, and a rule passes over what its action does not suit.
        if let Err(error) = perform(sim, &listed.action, subject)
            && (listed.who != Subject::Other || listed.action.kind() == ActionKind::Spawn)
        {
            entities::report(sim, entity, &error);
        }
    }
}
