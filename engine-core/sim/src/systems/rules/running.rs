//! Runs one rule that has been set off, and takes up those whose waits are over.

use super::conditions::{all_hold, number};
use super::listeners::{PolledRule, RuleId, RuleList, key_of, tests_first};
use super::memory::{Kept, RuleRunner, Waiting};
use super::scope::Scope;
use super::steps::{Break, MOST_TURNS, Run, Until, stands_still};
use crate::state::Sim;
use crate::systems::hearing::concerned_player;
use backlot_document::components::{IfWaiting, Rule, Trigger};
use backlot_document::{AssetPath, Expression, Id};
use std::sync::Arc;

/// A rule that is set off in every tick, and waits for what never comes, would otherwise fill any memory.
const MOST_WAITS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Then,
    Else,
    Neither,
}

/// A rule that is set off.
pub(super) struct Call {
    pub rule: RuleId,
    other: Option<Id>,
    player: Option<u8>,
    /// Whether it has conditions to test before any rule of its event acts.
    tests_first: bool,
    verdict: Option<Verdict>,
}

impl Call {
    pub(super) fn new(id: RuleId, rule: &Rule, other: Option<Id>, player: Option<u8>) -> Self {
        Self {
            rule: id,
            other,
            player,
            tests_first: tests_first(rule),
            verdict: None,
        }
    }

    pub(super) fn of_timer(timer: &PolledRule) -> Self {
        Self {
            rule: timer.id.clone(),
            other: None,
            player: None,
            tests_first: timer.tests_first,
            verdict: None,
        }
    }

    /// Nothing is done if the rule is gone.
    fn with_scope<T>(&self, sim: &mut Sim, work: impl FnOnce(&mut Sim, &mut Scope) -> T) -> Option<T> {
        let id = &self.rule;
        sim.pending.player = concerned_player(sim, id.entity, self.other, self.player);
        let list = RuleList::of(&sim.world, id.entity, id.group.as_ref())?;
        let rule = list.rules().get(id.index)?;
        let arguments = match list {
            RuleList::Own(_) => None,
            RuleList::Group(..) => sim.get::<RuleRunner>().listeners.arguments(id.entity, &list),
        };
        Some(work(sim, &mut Scope::new(id, rule, arguments.as_deref(), self.other)))
    }

    /// Tests its conditions now, for it to act on later.
    pub(super) fn test(&mut self, sim: &mut Sim) {
        if self.tests_first {
            let tested = |sim: &mut Sim, scope: &mut Scope| may_run(sim, scope).then(|| verdict(sim, scope));
            self.verdict = self.with_scope(sim, tested).flatten();
        }
    }

    pub(super) fn act(&self, sim: &mut Sim) {
        self.with_scope(sim, |sim, scope| {
            if !may_run(sim, scope) {
                return;
            }
            match self.verdict.unwrap_or_else(|| verdict(sim, scope)) {
                Verdict::Then => start(sim, scope, false),
                Verdict::Else if !scope.rule.otherwise.is_empty() => start(sim, scope, true),
                Verdict::Else | Verdict::Neither => {}
            }
        });
    }

    /// Whether a timer whose time is an expression is due. That is worked out anew for each turn.
    pub(super) fn is_due(&self, sim: &mut Sim, seconds: &Expression) -> bool {
        let is_due = self.with_scope(sim, |sim, scope| {
            let RuleId { entity, group, index } = scope.id;
            let key = key_of(scope.rule.id, *index);
            let age = sim.age_of(*entity);
            let memory = sim.get::<RuleRunner>().memory(group.as_ref());
            let known = memory.and_then(|memory| memory.due.get(*entity, key));
            // Its first turn counts from the tick before the first in which it is asked.
            let mut due = known.unwrap_or(age.saturating_sub(1));
            let after = |sim: &mut Sim, from: u64| {
                let seconds = number(sim, scope, seconds)?;
                Some(from + sim.ticks_in(seconds as f32).max(1))
            };
            if known.is_none() {
                due = after(sim, due)?;
            }
            let is_due = due <= age;
            if is_due {
                due = after(sim, age)?;
            }
            let memory = sim.get_mut::<RuleRunner>().memory_mut(group.as_ref());
            memory.due.set(*entity, key, due);
            Some(is_due)
        });
        is_due == Some(Some(true))
    }
}

fn may_run(sim: &Sim, scope: &Scope) -> bool {
    let Scope { id, rule, .. } = *scope;
    let runner = sim.get::<RuleRunner>();
    let key = || key_of(rule.id, id.index);
    // A rule keeps its id as it is moved into a group, perhaps after the game was saved.
    let was_spent_before = rule.once && rule.id.is_some() && runner.own.fired.get(id.entity, key()).is_some();
    let is_held_back = was_spent_before
        || runner.memory(id.group.as_ref()).is_some_and(|memory| {
            (rule.once && memory.fired.get(id.entity, key()).is_some())
                || (rule.if_waiting == IfWaiting::Ignore && memory.waits(id.entity, key()).next().is_some())
        });
    !rule.off && !is_held_back && !runner.stopped.contains(rule)
}

fn verdict(sim: &mut Sim, scope: &Scope) -> Verdict {
    match all_hold(sim, scope, &scope.rule.only_if) {
        Some(true) => Verdict::Then,
        Some(false) => Verdict::Else,
        None => Verdict::Neither,
    }
}

fn start(sim: &mut Sim, scope: &mut Scope, is_in_else: bool) {
    let Scope { id, rule, .. } = *scope;
    let key = key_of(rule.id, id.index);
    let clock = sim.state.clock;
    let memory = sim.get_mut::<RuleRunner>().memory_mut(id.group.as_ref());
    let fired = if is_in_else {
        &mut memory.fired_else
    } else {
        &mut memory.fired
    };
    fired.set(id.entity, key, clock);
    if rule.if_waiting == IfWaiting::Restart {
        memory.end_waits(id.entity, |waiting| waiting.rule == key);
    }

    let mut run = Run::new(scope, Vec::new());
    if let Some(until) = carry_out(sim, &mut run, is_in_else) {
        let runner = sim.systems.get_mut::<RuleRunner>();
        runner.waits_begun = runner.waits_begun.wrapping_add(1);
        let waiting = Waiting {
            rule: key,
            number: runner.waits_begun,
            until,
            is_in_else,
            frames: Vec::new(),
            other: run.scope.other,
            player: sim.pending.player,
            event: sim.pending.event.clone(),
            kept: None,
        };
        suspend(sim, run, waiting);
    }
}

/// Returns what the rule waits for, if it does.
fn carry_out(sim: &mut Sim, run: &mut Run, is_in_else: bool) -> Option<Until> {
    let rule = run.scope.rule;
    match run.list(sim, if is_in_else { &rule.otherwise } else { &rule.then }) {
        Ok(()) | Err(Break::End) => None,
        Err(Break::Wait(until)) => Some(until),
        Err(Break::Endless) => {
            Arc::make_mut(&mut sim.get_mut::<RuleRunner>().stopped).push(rule.clone());
            let fault = format!(
                "was stopped: its loops took more than the limit of {MOST_TURNS} turns at once; let them end, or put a Wait in them"
            );
            run.scope.complain(sim, &fault);
            None
        }
    }
}

/// A waiting rule ends with its entity, unless it knew that this was going: it answers its death, or has destroyed it.
fn suspend(sim: &mut Sim, run: Run, mut waiting: Waiting) {
    let Scope {
        id, rule, arguments, ..
    } = *run.scope;
    let is_going = rule.when == Trigger::Died
        || sim.world.scene().get(id.entity).is_none()
        || sim
            .pending
            .doomed
            .iter()
            .any(|doomed| sim.world.is_within(id.entity, *doomed));
    if is_going && waiting.kept.is_none() {
        waiting.kept = Some(Arc::new(Kept {
            rule: rule.clone(),
            arguments: arguments.cloned().map(Arc::new),
        }));
    }
    let memory = sim.get_mut::<RuleRunner>().memory_mut(id.group.as_ref());
    let list = memory.waiting.entry(id.entity).or_default();
    if list.len() < MOST_WAITS {
        waiting.frames = run.frames;
        list.push(waiting);
    } else {
        let fault = format!(
            "was cut short: the limit of {MOST_WAITS} rules are waiting on this entity; set its If waiting to Ignore or Restart"
        );
        run.scope.complain(sim, &fault);
    }
}

pub(super) fn resume_due(sim: &mut Sim) {
    let age = sim.state.age;
    let clock = sim.state.clock;
    let is_due = |waiting: &mut Waiting| match waiting.until {
        Until::Age(due) => due <= age,
        Until::Clock(due) => due <= clock,
        Until::Holds => true,
    };
    let mut due = Vec::new();
    for (group, memory) in sim.get_mut::<RuleRunner>().memories_mut() {
        memory.waiting.retain(|entity, list| {
            due.extend(
                list.extract_if(.., is_due)
                    .map(|waiting| (*entity, group.cloned(), waiting)),
            );
            !list.is_empty()
        });
    }
    due.sort_by_key(|(_, _, waiting)| waiting.number);
    for (entity, group, waiting) in due {
        resume(sim, entity, group, waiting);
    }
}

/// It is dropped if its rule has been removed or turned off.
fn resume(sim: &mut Sim, entity: Id, group: Option<AssetPath>, mut waiting: Waiting) {
    let list = RuleList::of(&sim.world, entity, group.as_ref());
    let kept = waiting.kept.clone();
    let runner = sim.get::<RuleRunner>();
    let (index, rule, arguments) = match (&list, &kept) {
        (Some(list), _) => {
            let mut rules = list.rules().iter().enumerate();
            let Some((index, rule)) = rules.find(|(index, rule)| key_of(rule.id, *index) == waiting.rule) else {
                return;
            };
            (index, rule, runner.listeners.arguments(entity, list))
        }
        (None, Some(kept)) => (0, &kept.rule, kept.arguments.clone()),
        (None, None) => return,
    };
    if rule.off || runner.stopped.contains(rule) {
        return;
    }
    sim.pending.player = waiting.player;
    sim.pending.event = waiting.event.take();
    let id = RuleId { entity, group, index };
    let mut scope = Scope::new(&id, rule, arguments.as_deref(), waiting.other);
    let mut run = Run::new(&mut scope, std::mem::take(&mut waiting.frames));
    run.may_use_clock = matches!(waiting.until, Until::Clock(_)) || !stands_still(sim);
    if let Some(until) = carry_out(sim, &mut run, waiting.is_in_else) {
        waiting.until = until;
        waiting.event = sim.pending.event.take();
        suspend(sim, run, waiting);
    }
}
