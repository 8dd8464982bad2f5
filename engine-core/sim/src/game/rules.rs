//! Finds the rules that each step sets off. `deeds.rs` carries them out.

use super::deeds::Pending;
use super::{Game, numbered};
use crate::physics::Phase;
use crate::turn::Inputs;
use crate::{Variable, World};
use backlot_document::components::{DeedKind, Reaction, Rules, Subject, Toucher, Trigger};
use backlot_document::{Entity, Id, Machine};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Rules that set each other off get so many rounds in one step; what is left waits for the next.
const ROUNDS: usize = 8;
/// Rules that each send two messages to each other would otherwise fill any memory.
const MOST_WAITING: usize = 100_000;

/// A rule, by its entity and its place among that one's rules.
pub(super) type RuleId = (Id, usize);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Event {
    pub trigger: Trigger,
    /// The entity that it happened to, or `None` if it is for all.
    pub to: Option<Id>,
    pub other: Option<Id>,
    /// The event's, variable's, message's, action's or timer's name.
    pub name: String,
    sensor: bool,
    /// The player who has done it.
    #[serde(default)]
    pub player: Option<u8>,
}

impl Event {
    pub(super) fn new(trigger: Trigger, to: Option<Id>, name: &str) -> Self {
        Self {
            trigger,
            to,
            other: None,
            name: name.into(),
            sensor: false,
            player: None,
        }
    }

    pub(super) fn of(self, player: Option<u8>) -> Self {
        Self { player, ..self }
    }

    pub(super) fn by(trigger: Trigger, other: Option<Id>) -> Self {
        Self {
            other,
            ..Self::new(trigger, None, "")
        }
    }
}

/// The rules that hear of what happens to no entity in particular.
#[derive(Default)]
pub(super) struct Listeners {
    /// Those of timers and input actions, which are asked in each step.
    polled: Vec<RuleId>,
    named: BTreeMap<(u8, String), Vec<RuleId>>,
    any: bool,
    /// Whether any is about players or the network.
    pub is_lobby: bool,
}

fn name_of(rule: &Reaction) -> &str {
    match rule.when {
        Trigger::ClipEvent => &rule.event,
        Trigger::VariableChanged => &rule.variable,
        Trigger::Message => &rule.message,
        Trigger::StateEntered => &rule.state,
        _ => "",
    }
}

impl Listeners {
    /// Returns the variables that its rules set.
    pub(super) fn enrol<'a>(&mut self, entity: &'a Entity) -> impl Iterator<Item = &'a String> + use<'a> {
        let rules = entity.get::<Rules>().map_or(&[][..], |component| &component.rules);
        for (index, rule) in rules.iter().enumerate() {
            self.any = true;
            match rule.when {
                Trigger::Timer | Trigger::Pressed | Trigger::Released => self.polled.push((entity.id, index)),
                _ => self
                    .named
                    .entry((rule.when as u8, name_of(rule).into()))
                    .or_default()
                    .push((entity.id, index)),
            }
        }
        let deeds = rules.iter().flat_map(|rule| &rule.then);
        self.is_lobby |= deeds
            .clone()
            .any(|deed| matches!(deed.kind, DeedKind::SetPlayers | DeedKind::Host | DeedKind::Join));
        deeds
            .filter(|deed| {
                matches!(
                    deed.kind,
                    DeedKind::SetVariable | DeedKind::AddToVariable | DeedKind::KeepHighest
                )
            })
            .map(|deed| &deed.variable)
    }
}

/// What the rules of a scene remember.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Logic {
    pub waiting: Vec<Event>,
    /// For each entity, the tick at which each of its rules last did its actions, by the rule's id.
    #[serde(rename = "fired_rules")]
    fired: BTreeMap<Id, BTreeMap<Id, u64>>,
    /// The same as a saved game of format 1 has it: by the rule's index.
    #[serde(rename = "fired", skip_serializing)]
    fired_by_index: BTreeMap<Id, Vec<Option<u64>>>,
    /// The ticks for which the scene has run, and how many that was as each later entity came.
    pub age: u64,
    pub born: BTreeMap<Id, u64>,
    /// How many of those there have been, from which each takes its id.
    pub spawned: u64,
    /// The variables and the camera as they were last told of.
    told: BTreeMap<String, Variable>,
    camera: Option<Id>,
}

/// A rule that a script has added has no id, and the same index for as long as it lasts.
fn rule_key(rule: &Reaction, index: usize) -> Id {
    rule.id.unwrap_or_else(|| Id::of(&index.to_string()))
}

impl Logic {
    /// Finds the rules that a saved game of format 1 knows by index. An upgraded Once rule remembers the one that it had.
    pub(super) fn identify_fired_rules(&mut self, world: &World) {
        for (entity, ticks) in std::mem::take(&mut self.fired_by_index) {
            let Some(rules) = world.scene().get(entity).and_then(|entity| entity.get::<Rules>()) else {
                continue;
            };
            for (index, rule) in rules.rules.iter().enumerate() {
                if let Some(tick) = rule.first_index.and_then(|first| *ticks.get(first as usize)?) {
                    self.fired
                        .entry(entity)
                        .or_default()
                        .insert(rule_key(rule, index), tick);
                }
            }
        }
    }

    pub(super) fn forget(&mut self, id: Id) {
        self.born.remove(&id);
        self.fired.remove(&id);
    }

    pub(super) fn bytes(&self) -> usize {
        self.fired.values().map(|rules| 200 + 20 * rules.len()).sum::<usize>()
            + self.born.len() * 80
            + (self.waiting.len() + self.told.len()) * 100
    }
}

fn rule(world: &World, (id, index): RuleId) -> Option<&Reaction> {
    world.scene().get(id)?.get::<Rules>()?.rules.get(index)
}

impl Game {
    /// The tick at which one of an entity's rules last did its actions.
    pub fn fired(&self, entity: Id, rule: usize) -> Option<u64> {
        let key = rule_key(self::rule(&self.world, (entity, rule))?, rule);
        self.logic.fired.get(&entity)?.get(&key).copied()
    }

    /// Makes the scene's first step its start, from the variables as they are.
    pub(super) fn begin_rules(&mut self) {
        let told = self.variables.clone();
        self.logic = Logic {
            waiting: vec![Event::new(Trigger::Start, None, "")],
            told,
            camera: self.cameras.active,
            ..Logic::default()
        };
    }

    /// Notes the step's touches, for the rules of both sides.
    pub(super) fn note_touches(&mut self) {
        let contacts = self
            .contacts
            .events()
            .take_while(|_| self.is_heard())
            .filter(|contact| contact.phase != Phase::Stay);
        for contact in Vec::from_iter(contacts) {
            let ([a, b], trigger) = (
                contact.entities,
                if contact.phase == Phase::Begin {
                    Trigger::Touched
                } else {
                    Trigger::Untouched
                },
            );
            [(a, b), (b, a)].into_iter().for_each(|(to, other)| {
                self.tell_lineage(
                    to,
                    Event {
                        other: Some(other),
                        sensor: contact.sensor,
                        ..Event::new(trigger, None, "")
                    },
                )
            });
        }
    }

    pub(super) fn note_shot(&mut self, hit: Id, by: Id) {
        self.tell_lineage(hit, Event::by(Trigger::Shot, Some(by)));
    }

    pub(super) fn tell_lineage(&mut self, id: Id, event: Event) {
        let ruled = self
            .world
            .scene()
            .lineage(id)
            .filter(|above| above.has::<Rules>() || self.roster.scripted.has(above.id));
        self.logic.waiting.extend(ruled.map(|above| Event {
            to: Some(above.id),
            ..event.clone()
        }));
    }

    fn is_heard(&self) -> bool {
        self.roster.listeners.any || self.roster.scripted.any()
    }

    /// While the world stands `still`, no timer runs.
    pub(super) fn run_rules(&mut self, input: &Inputs, still: bool, pending: &mut Pending) {
        let roster = self.roster.clone();
        if !self.is_heard() {
            return self.logic.waiting.clear();
        }
        let (mut due, present) = (Vec::new(), self.players());
        for (id, rule) in roster
            .listeners
            .polled
            .iter()
            .filter_map(|id| Some((*id, rule(&self.world, *id)?)))
        {
            if rule.when == Trigger::Timer {
                let age = self
                    .logic
                    .age
                    .saturating_sub(self.logic.born.get(&id.0).copied().unwrap_or(0));
                due.extend(
                    (!still && age.is_multiple_of(self.ticks_in(rule.seconds).max(1))).then_some((id, None, None)),
                );
                continue;
            }
            let does = |player: &u8| {
                [input, &self.last_input].map(|input| input.of(Some(*player)).holds(&rule.action))
                    == [rule.when == Trigger::Pressed, rule.when == Trigger::Released]
                    && self.owner(id.0).is_none_or(|owner| owner == *player)
            };
            due.extend(
                present
                    .iter()
                    .filter(does)
                    .map(|player| (id, self.character_of(player), Some(player))),
            );
        }
        self.poll_scripts(input);
        for round in 0..ROUNDS {
            self.note_changes();
            let events = std::mem::take(&mut self.logic.waiting);
            if events.is_empty() && round > 0 {
                break;
            }
            // A rule may destroy what touched another, so those who hear of that are found first. A message names no entity,
            // and any number may hear each.
            let known = Vec::from_iter(
                events
                    .iter()
                    .map(|event| (event.trigger != Trigger::Message).then(|| self.hearers(event))),
            );
            for (event, hearers) in events.iter().zip(known) {
                if self.is_flooded() {
                    break;
                }
                let hearers = hearers.unwrap_or_else(|| self.hearers(event));
                self.set_off(hearers, input, pending);
            }
            self.set_off(std::mem::take(&mut due), input, pending);
            self.run_scripts(&events, round == 0 && !still, input, pending);
            if self.is_flooded() {
                self.logic.waiting.clear();
                self.complain_once(format!(
                    "more than the limit of {MOST_WAITING} events were waiting, and they were dropped; look for rules or scripts that set each other off without end"
                ));
            }
        }
    }

    fn set_off(&mut self, rules: Vec<(RuleId, Option<Id>, Option<u8>)>, input: &Inputs, pending: &mut Pending) {
        for (id, other, player) in rules {
            pending.player = self.concerned(id.0, other, player);
            self.react(id, other, input, pending);
        }
    }

    /// Whether more events wait than can be delivered. Each entity has room for one besides, such as its start.
    pub(super) fn is_flooded(&self) -> bool {
        self.logic.waiting.len() > MOST_WAITING + self.world.scene().entities().len()
    }

    /// The Other of an event: a camera is itself, and a part of a character or a body stands for the whole.
    pub(super) fn other_of(&self, event: &Event) -> Option<Id> {
        let other = event.other?;
        Some(if event.trigger == Trigger::CameraChanged {
            other
        } else {
            self.mover_of(other)
        })
    }

    /// The player that an event is about, for an entity that hears of it: who has done it, or else whose the entity is, or else
    /// whose the other one.
    pub(super) fn concerned(&self, id: Id, other: Option<Id>, player: Option<u8>) -> Option<u8> {
        player.or_else(|| self.owner(id)).or_else(|| self.owner(other?))
    }

    fn note_changes(&mut self) {
        for (name, value) in &self.variables {
            if self
                .logic
                .told
                .get(name)
                .map_or(value.amount() != 0.0, |old| old != value)
            {
                self.logic.told.insert(name.clone(), value.clone());
                self.logic
                    .waiting
                    .push(Event::new(Trigger::VariableChanged, None, name));
                if let Some((stem, player)) = name.split_at_checked(name.len().saturating_sub(1))
                    && let Ok(player) = player.parse()
                    && self
                        .roster
                        .listeners
                        .named
                        .contains_key(&(Trigger::VariableChanged as u8, format!("{stem}#")))
                {
                    let event = Event::new(Trigger::VariableChanged, None, &format!("{stem}#"));
                    self.logic.waiting.push(event.of(Some(player)));
                }
            }
        }
        if std::mem::replace(&mut self.logic.camera, self.cameras.active) != self.cameras.active {
            self.logic.waiting.push(Event {
                other: self.cameras.active,
                ..Event::new(Trigger::CameraChanged, None, "")
            });
        }
    }

    /// The rules that wait for an event, each with the other entity and the player of that.
    fn hearers(&self, event: &Event) -> Vec<(RuleId, Option<Id>, Option<u8>)> {
        let scene = self.world.scene();
        let other = self.other_of(event);
        let ids = match event.to {
            Some(id) => (0..self.component::<Rules>(id).map_or(0, |rules| rules.rules.len()))
                .map(|index| (id, index))
                .collect(),
            None => self
                .roster
                .listeners
                .named
                .get(&(event.trigger as u8, event.name.clone()))
                .cloned()
                .unwrap_or_default(),
        };
        let is_toucher = |rule: &Reaction| match rule.by {
            Toucher::Character => other.is_some_and(|other| self.characters.contains_key(&other)),
            Toucher::Anything => true,
            Toucher::Entity => event
                .other
                .is_some_and(|other| scene.lineage(other).any(|above| Some(above.id) == rule.entity)),
        };
        let hears = |rule: &Reaction| {
            let is_touch = matches!(rule.when, Trigger::Touched | Trigger::Untouched);
            // Rules ask for timers and input themselves; those events are for scripts.
            rule.when == event.trigger
                && !matches!(rule.when, Trigger::Timer | Trigger::Pressed | Trigger::Released)
                && name_of(rule) == event.name
                && (!is_touch || (is_toucher(rule) && (event.sensor || !rule.sensors)))
        };
        let hearing = ids
            .into_iter()
            .filter(|id| rule(&self.world, *id).is_some_and(hears) && self.is_for(id.0, event));
        hearing.map(|id| (id, other, event.player)).collect()
    }

    /// What belongs to a player does not hear of the keys and variables of another.
    pub(super) fn is_for(&self, id: Id, event: &Event) -> bool {
        let is_private = matches!(
            event.trigger,
            Trigger::Pressed | Trigger::Released | Trigger::VariableChanged
        );
        !is_private || event.player.is_none() || self.owner(id).is_none_or(|owner| Some(owner) == event.player)
    }

    /// The character or the body that an entity is a part of, or else itself.
    pub(super) fn mover_of(&self, id: Id) -> Id {
        self.holder(id)
            .or_else(|| {
                self.world
                    .scene()
                    .lineage(id)
                    .map(|above| above.id)
                    .find(|id| self.physics.stance(*id).is_some())
            })
            .unwrap_or(id)
    }

    fn react(&mut self, id: RuleId, other: Option<Id>, input: &Inputs, pending: &mut Pending) {
        // An action may remove the entity, and the rest of its rule still follow. Holding the entity would make each change copy it.
        let components = self
            .world
            .scene()
            .get(id.0)
            .map_or(&[][..], |entity| entity.components());
        let Some(rules) = components
            .iter()
            .find(|component| component.get::<Rules>().is_some())
            .cloned()
        else {
            return;
        };
        let Some(rule) = rules.get::<Rules>().and_then(|rules| rules.rules.get(id.1)) else {
            return;
        };
        let holder = |name: &str| Machine::PARAMETERS.contains(&name).then(|| self.holder(id.0))?;
        let holds = || {
            rule.only_if.iter().all(|test| {
                let name = &numbered(&test.parameter, || pending.player);
                test.holds(self.parameter_of(id.0, holder(name), name, input))
            })
        };
        if !(rule.once && self.fired(id.0, id.1).is_some()) && holds() {
            self.logic
                .fired
                .entry(id.0)
                .or_default()
                .insert(rule_key(rule, id.1), self.ticks);
            for deed in &rule.then {
                // Anything may be the Other, and a rule passes over what its action does not suit.
                match self.perform(deed, id.0, other, pending) {
                    Err(error) if deed.who != Subject::Other || deed.kind == DeedKind::Spawn => {
                        self.report(id.0, &error)
                    }
                    _ => {}
                }
            }
        }
    }

    /// A variable that is on or off stays one.
    pub(super) fn set_number(&mut self, name: &str, new: impl FnOnce(i64) -> i64) {
        if let Some(variable) = self.variables.get_mut(name) {
            *variable = match (&*variable, new(variable.number())) {
                (Variable::Flag(_), number @ 0..=1) => Variable::Flag(number == 1),
                (Variable::Number(old), number) => Variable::Number(number as f64 + old.fract()),
                (_, number) => Variable::Count(number),
            };
        }
    }
}
