//! Finds the rules that each step sets off and carries them out, in turns with the scripts.

mod arguments;
mod conditions;
mod listeners;
mod memory;
mod remembering;
mod running;
mod scope;
mod steps;
mod ticks;

pub(crate) use listeners::waits_for;
pub use memory::RuleActivity;
pub(crate) use memory::{RuleRunner, activity};

use super::cameras::Cameras;
use super::grid::is_with_tile;
use super::hearing::{MOST_WAITING, is_flooded, is_for, other_of};
use super::scripts::{self, Scripts};
use super::tags::has_tag;
use crate::entities;
use crate::session::players::{self, owner};
use crate::state::{Changed, Event, Sim, Stage, Step, System};
use backlot_document::components::{Rule, Rules, Toucher, Trigger};
use backlot_document::{ComponentType, Id, Visitor};
use listeners::{RuleId, RuleList, awaited_name, is_polled, key_of};
use running::Call;
use std::sync::Arc;

/// Rules that set each other off get so many rounds in one step; what is left waits for the next.
const ROUNDS: usize = 8;
/// Fewer entities with rules fit in the cache as they are.
const CROWD: usize = 100;

impl System for RuleRunner {
    const NAME: &str = "rules";
    const STEPS: &[Step] = &[(Stage::Rules, run_rules)];

    /// A tick goes through the rules and variables of a whole crowd, and takes half as long if those fit in the cache.
    fn prepare(sim: &mut Sim, changed: &Changed) {
        if !changed.is_everything() {
            return;
        }
        let ids: Vec<Id> = sim.world.with_rules().collect();
        if ids.len() >= CROWD {
            sim.world.share_components(ids);
        }
    }

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let world = &sim.world;
        let listeners = &mut sim.systems.get_mut::<Self>().listeners;
        let has_rules = |id: Id| world.scene().get(id).is_some_and(|entity| entity.has_rules());
        if !changed.is_everything() && !changed.listed().any(|id| has_rules(id) || listeners.has(id)) {
            return;
        }
        let ids = changed.to_append(world, &[Rules::NAME]).unwrap_or_else(|| {
            *listeners = Arc::default();
            world.with_rules().collect()
        });
        for id in ids {
            Arc::make_mut(listeners).push(world, id);
        }
    }

    fn forget(&mut self, id: Id) {
        for (_, memory) in self.memories_mut() {
            memory.forget(id);
        }
        if self.listeners.has(id) {
            Arc::make_mut(&mut self.listeners).remove(id);
        }
    }

    fn remember(sim: &Sim, id: Id, _travels: bool) -> Option<serde_json::Value> {
        remembering::remember(sim, id)
    }

    fn recall(sim: &mut Sim, id: Id, state: &serde_json::Value) {
        remembering::recall(sim, id, state);
    }

    fn visit(&mut self, visitor: &mut Visitor) {
        self.follow(visitor);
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
                    runner.own.fired.set(entity, key_of(rule.id, index), tick);
                }
            }
        }
    }
}

fn run_rules(sim: &mut Sim) {
    running::resume_due(sim);
    sim.pending.event = None;
    if sim.get::<RuleRunner>().listeners.is_empty() && sim.get::<Scripts>().is_empty() {
        // What is spawned later must not hear of these changes.
        note_changes(sim);
        sim.state.events.clear();
        return;
    }
    let mut due = poll(sim);
    scripts::poll(sim);
    let mut held_back = Vec::new();
    for round in 0..ROUNDS {
        note_changes(sim);
        let mut events = std::mem::take(&mut sim.state.events);
        held_back.extend(events.extract_if(.., |event| is_for_a_newcomer(sim, event)));
        if events.is_empty() && round > 0 {
            break;
        }
        let flooder = deliver(sim, &events);
        answer_polled(sim, std::mem::take(&mut due));
        sim.pending.event = None;
        scripts::run(sim, &events, round == 0);
        if is_flooded(sim) {
            sim.state.events.clear();
            let example = flooder.and_then(|id| {
                let title = id.title(id.get(&sim.world)?);
                Some(format!(", such as {}, {title}", sim.name_of(id.entity)))
            });
            sim.notes.complain_once(format!(
                "more than the limit of {MOST_WAITING} events were waiting, and they were dropped; look for rules or scripts that set each other off without end{}",
                example.unwrap_or_default()
            ));
        }
    }
    sim.state.events.splice(..0, held_back);
}

/// A message to what has just been spawned waits until that has started, since its scripts do not listen before.
fn is_for_a_newcomer(sim: &Sim, event: &Event) -> bool {
    event.trigger == Trigger::Message && event.to.is_some_and(|id| sim.pending.spawned.contains(&id))
}

/// The rules of timers and input actions that are due.
#[derive(Default)]
struct Polled {
    /// Each with the index of its event.
    calls: Vec<(Call, usize)>,
    /// The first stands for all timers, though those of each entity are an event of their own.
    events: Vec<Event>,
}

/// While the world stands still, no timer runs.
fn poll(sim: &mut Sim) -> Polled {
    let present = players::present(sim);
    let mut due = Polled {
        calls: Vec::new(),
        events: vec![Event::new(Trigger::Timer)],
    };
    for polled in sim.get::<RuleRunner>().listeners.clone().polled() {
        let id = &polled.id;
        if let Some(period) = polled.period {
            if !sim.is_paused && (period == 1 || sim.age_of(id.entity).is_multiple_of(period)) {
                due.calls.push((Call::of_timer(polled), 0));
            }
            continue;
        }
        let Some(rule) = id.get(&sim.world) else {
            continue;
        };
        if rule.when == Trigger::Timer {
            let call = Call::of_timer(polled);
            if let Some(seconds) = rule.expressions.get("seconds").cloned()
                && !sim.is_paused
                && call.is_due(sim, &seconds)
            {
                due.calls.push((call, 0));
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
                let other = players::character_of(sim, player);
                let is_it = |event: &Event| event.player == Some(player) && event.name == rule.action;
                let event = due.events.iter().position(is_it).unwrap_or_else(|| {
                    due.events
                        .push(Event::named(rule.when, &rule.action).by(other).of_player(Some(player)));
                    due.events.len() - 1
                });
                due.calls
                    .push((Call::new(id.clone(), rule, other, Some(player)), event));
            }
        }
    }
    due
}

/// They act in the Outliner's order. As the first of an event comes up, all of that event test their conditions.
fn answer_polled(sim: &mut Sim, Polled { mut calls, events }: Polled) {
    let mut is_tested = vec![false; events.len()];
    let mut timed_entity = None;
    let mut last_event = None;
    for index in 0..calls.len() {
        let (call, event) = &calls[index];
        let (entity, event) = (call.rule.entity, *event);
        if last_event.replace(event) != Some(event) {
            sim.pending.event = Some(events[event].clone());
        }
        let rest = &mut calls[index..];
        let reach = if event == 0 && timed_entity.replace(entity) != Some(entity) {
            rest.iter().take_while(|(call, _)| call.rule.entity == entity).count()
        } else if event != 0 && !std::mem::replace(&mut is_tested[event], true) {
            rest.len()
        } else {
            0
        };
        // One that is alone tests as it acts.
        if reach > 1 {
            for (call, _) in rest[..reach].iter_mut().filter(|(_, other)| *other == event) {
                call.test(sim);
            }
        }
        rest[0].0.act(sim);
    }
}

/// Makes events of the variables that have changed, and of a change of camera.
fn note_changes(sim: &mut Sim) {
    entities::tell_of_variables(sim);
    let camera = sim.get::<Cameras>().active();
    let runner = sim.systems.get_mut::<RuleRunner>();
    let events = &mut sim.state.events;
    let mut changed = Vec::new();
    // Both are sorted, and mostly have the same names.
    let mut told = runner.told.iter().peekable();
    for (name, value) in sim.state.variables.all() {
        let old = told.next_if(|(known, _)| *known == name).map(|(_, old)| old);
        let old = old.or_else(|| {
            while told.next_if(|(known, _)| *known <= name).is_some() {}
            runner.told.get(name)
        });
        if old.map_or(value.amount() != 0.0, |old| old != value) {
            changed.push((name, value));
        }
    }
    for (name, value) in changed {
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

/// Whether an event is the one before it, as that is told to an entity further up.
fn is_passed_up(sim: &Sim, before: &Event, event: &Event) -> bool {
    (before.trigger, before.other, &before.name) == (event.trigger, event.other, &event.name)
        && before
            .to
            .zip(event.to)
            .is_some_and(|(below, above)| below != above && sim.world.is_within(below, above))
}

/// Returns the last rule to have acted, if too many events then wait.
fn deliver(sim: &mut Sim, events: &[Event]) -> Option<RuleId> {
    // A rule may destroy what touched another, so those who hear of that are found first. A message names no entity,
    // and any number may hear each.
    let mut found_first = events
        .iter()
        .map(|event| (event.trigger != Trigger::Message).then(|| hearers(sim, event)))
        .collect::<Vec<_>>()
        .into_iter();
    let happenings: Vec<&[Event]> = events
        .chunk_by(|before, event| is_passed_up(sim, before, event))
        .collect();
    let mut answers = Vec::new();
    for happening in happenings {
        if is_flooded(sim) {
            return None;
        }
        answers.clear();
        for (event, calls) in happening.iter().zip(&mut found_first) {
            let calls = calls.unwrap_or_else(|| hearers(sim, event));
            if !calls.is_empty() {
                answers.push((event, calls));
            }
        }
        if answers.iter().map(|(_, calls)| calls.len()).sum::<usize>() > 1 {
            for (event, calls) in &mut answers {
                sim.pending.event = Some(Event::clone(event));
                for call in calls {
                    call.test(sim);
                }
            }
        }
        for (event, calls) in &answers {
            sim.pending.event = Some(Event::clone(event));
            for call in calls {
                call.act(sim);
            }
        }
        if is_flooded(sim) {
            return Some(answers.last()?.1.last()?.rule.clone());
        }
    }
    None
}

/// The entity that a rule waits to be touched by. In a group, that is a parameter.
fn awaited_entity(sim: &Sim, id: &RuleId, rule: &Rule) -> Option<Id> {
    let list = RuleList::of(&sim.world, id.entity, id.group.as_ref())?;
    let arguments = sim.get::<RuleRunner>().listeners.arguments(id.entity, &list);
    arguments.map_or(rule.entity, |arguments| arguments.entity(rule.entity))
}

/// The rules that wait for an event.
fn hearers(sim: &Sim, event: &Event) -> Vec<Call> {
    if is_polled(event.trigger) {
        return Vec::new();
    }
    let other = other_of(sim, event);
    let is_toucher = |id: &RuleId, rule: &Rule| match (rule.by, event.other) {
        (Toucher::Anything, _) => true,
        (Toucher::Character, _) => other.is_some_and(|other| sim.is_character(other)),
        (Toucher::Entity, Some(part)) => {
            awaited_entity(sim, id, rule).is_some_and(|entity| sim.world.is_within(part, entity))
        }
        (Toucher::Tagged, Some(part)) => {
            let mut lineage = sim.world.scene().lineage(part);
            lineage.any(|above| has_tag(&sim.world, above.id, &rule.tag))
        }
        (Toucher::Entity | Toucher::Tagged, None) => false,
    };
    let is_touch = matches!(
        event.trigger,
        Trigger::Touched | Trigger::WhileTouching | Trigger::Untouched
    );
    // Only a rule that is on the layer asks what has touched it.
    let is_on_layer = event.trigger == Trigger::TouchedTile && event.other != event.layer();
    let is_its_tile = |id: &RuleId, rule: &Rule| {
        (!is_on_layer || is_toucher(id, rule)) && rule.awaited_tile().is_none_or(|tile| is_with_tile(sim, event, tile))
    };
    let hears = |(id, rule): &(RuleId, &Rule)| {
        rule.when == event.trigger
            && awaited_name(rule) == event.name
            && (!is_touch || (is_toucher(id, rule) && (event.sensor || !rule.sensors)))
            && is_its_tile(id, rule)
            && is_for(sim, id.entity, event)
    };
    let call = |(id, rule): (RuleId, &Rule)| Call::new(id, rule, other, event.player);
    match event.to {
        Some(entity) => RuleId::all_of(&sim.world, entity).filter(hears).map(call).collect(),
        None => {
            let waiting = sim
                .get::<RuleRunner>()
                .listeners
                .waiting_for(event.trigger, &event.name);
            let found = waiting.iter().filter_map(|id| Some((id.clone(), id.get(&sim.world)?)));
            found.filter(hears).map(call).collect()
        }
    }
}
