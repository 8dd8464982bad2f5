//! Goes through the actions of a rule, with its loops and branches, until they end or one waits.

use super::conditions::all_hold;
use super::listeners::key_of;
use super::scope::Scope;
use crate::entities;
use crate::state::Sim;
use crate::systems::actions::perform;
use crate::systems::expressions::{needs_working_out, work_out};
use crate::systems::tags;
use crate::variable::Variable;
use backlot_document::Id;
use backlot_document::components::{Action, ActionKind, Among, RuleAction, Subject};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The turns that a rule's loops may take between two waits. Each entity of the scene has room for one besides.
pub(super) const MOST_TURNS: u64 = 100_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Until {
    /// The scene is so old.
    Age(u64),
    /// The game's clock says so. A wait that begins in a menu must end while the world stands still.
    Clock(u64),
    /// Its conditions hold, which is tested in each tick.
    Holds,
}

/// For a menu, or since time is frozen. In slow motion a wait is slow too.
pub(super) fn stands_still(sim: &Sim) -> bool {
    sim.is_still() || sim.state.pace.scale() <= 0.0
}

/// Why a list of actions was not done to its end.
pub(super) enum Break {
    Wait(Until),
    End,
    Endless,
}

type Flow = Result<(), Break>;

/// Where a waiting rule is in one list of actions.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Frame {
    pub action: Id,
    #[serde(default)]
    progress: Progress,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Progress {
    is_in_else: bool,
    turn: u64,
    /// How many turns a Repeat has, and what a For each goes through, are settled as it begins.
    turns: u64,
    items: Option<Arc<Vec<Id>>>,
}

pub(super) struct Run<'a, 'rule> {
    pub scope: &'a mut Scope<'rule>,
    /// The innermost first. They are taken off on the way back in to a wait, and put on on the way out of one.
    pub frames: Vec<Frame>,
    /// Whether it may go on while the world stands still. One that a pause has come upon waits that out.
    pub may_use_clock: bool,
    /// It is counted out as the first loop begins.
    turns_left: Option<u64>,
}

impl<'a, 'rule> Run<'a, 'rule> {
    pub(super) fn new(scope: &'a mut Scope<'rule>, frames: Vec<Frame>) -> Self {
        Self {
            scope,
            frames,
            may_use_clock: true,
            turns_left: None,
        }
    }

    pub(super) fn list(&mut self, sim: &mut Sim, actions: &[RuleAction]) -> Flow {
        let mut first = 0;
        let mut resumed = None;
        if let Some(frame) = self.frames.pop() {
            // An edit may have taken away the action at which it was.
            let is_it = |(index, listed): (usize, &RuleAction)| key_of(listed.id, index) == frame.action;
            first = actions.iter().enumerate().position(is_it).ok_or(Break::End)?;
            resumed = Some(frame.progress);
        }
        for (index, listed) in actions.iter().enumerate().skip(first) {
            let is_resumed = resumed.is_some();
            let mut progress = resumed.take().unwrap_or_default();
            let outcome = if is_resumed {
                self.resume(sim, listed, &mut progress)
            } else {
                self.begin(sim, listed, &mut progress)
            };
            if let Err(Break::Wait(_)) = outcome {
                let action = key_of(listed.id, index);
                self.frames.push(Frame { action, progress });
            }
            outcome?;
        }
        Ok(())
    }

    fn begin(&mut self, sim: &mut Sim, listed: &RuleAction, progress: &mut Progress) -> Flow {
        sim.pending.this = Some(self.scope.id.entity);
        sim.pending.other = self.scope.other;
        sim.pending.item = self.scope.item;
        if !needs_working_out(listed) && !self.scope.may_name_parameters(&listed.action) {
            return self.carry_out(sim, listed, &listed.action, listed.entity, progress);
        }
        let mut action = listed.action.clone();
        let mut entity = listed.entity;
        if let Err(error) = work_out(sim, listed, &self.scope.context(), &mut action, &mut entity) {
            self.scope.report(sim, &error);
            // A loop must not go on at full speed for want of its wait.
            return if action.kind() == ActionKind::Wait {
                Err(Break::End)
            } else {
                Ok(())
            };
        }
        self.scope.put_in_entities(&mut action);
        self.carry_out(sim, listed, &action, entity, progress)
    }

    /// `action` and `entity` are those of `listed`, with their values as they are now.
    fn carry_out(
        &mut self,
        sim: &mut Sim,
        listed: &RuleAction,
        action: &Action,
        entity: Option<Id>,
        progress: &mut Progress,
    ) -> Flow {
        match action {
            Action::Wait { seconds } => {
                let ticks = sim.ticks_in(*seconds).max(1);
                Err(Break::Wait(if self.may_use_clock && stands_still(sim) {
                    Until::Clock(sim.state.clock + ticks)
                } else {
                    Until::Age(sim.state.age + ticks)
                }))
            }
            Action::WaitUntil {} => self.wait_until(sim, listed),
            Action::If {} => {
                let Some(holds) = all_hold(sim, self.scope, &listed.only_if) else {
                    return Ok(());
                };
                progress.is_in_else = !holds;
                self.branch(sim, listed, progress)
            }
            Action::Repeat { times } => {
                progress.turns = (*times).max(0) as u64;
                self.turns(sim, listed, progress)
            }
            Action::While {} => self.turns(sim, listed, progress),
            Action::ForEach {
                among,
                with_tag,
                with_component,
            } => {
                progress.items = Some(Arc::new(match among {
                    Among::Tag => tags::tagged(sim, with_tag),
                    Among::Component => sim.world.with_component(with_component).collect(),
                }));
                self.turns(sim, listed, progress)
            }
            Action::EndRule {} => Err(Break::End),
            Action::Talk { waits: true, .. } => {
                self.act(sim, action, listed.who, entity);
                self.wait_for_conversation(sim)
            }
            Action::Say { text, seconds } => {
                let say = Action::Say {
                    text: self.scope.fill_in_locals(text),
                    seconds: *seconds,
                };
                self.act(sim, &say, listed.who, entity);
                Ok(())
            }
            _ => {
                self.act(sim, action, listed.who, entity);
                Ok(())
            }
        }
    }

    /// Goes back into an action that waits, or that holds one which does.
    fn resume(&mut self, sim: &mut Sim, listed: &RuleAction, progress: &mut Progress) -> Flow {
        match (listed.action.kind(), self.frames.is_empty()) {
            (ActionKind::Wait, true) => Ok(()),
            (ActionKind::WaitUntil, true) => self.wait_until(sim, listed),
            (ActionKind::Talk, true) => self.wait_for_conversation(sim),
            (ActionKind::If, false) => self.branch(sim, listed, progress),
            (ActionKind::Repeat | ActionKind::While | ActionKind::ForEach, false) => self.turns(sim, listed, progress),
            // An edit has made it another kind.
            _ => Err(Break::End),
        }
    }

    fn wait_for_conversation(&self, sim: &Sim) -> Flow {
        if crate::systems::dialogue::is_talking(sim, self.scope.id.entity) {
            Err(Break::Wait(Until::Holds))
        } else {
            Ok(())
        }
    }

    fn wait_until(&mut self, sim: &mut Sim, listed: &RuleAction) -> Flow {
        match all_hold(sim, self.scope, &listed.only_if) {
            Some(true) => Ok(()),
            Some(false) => Err(Break::Wait(Until::Holds)),
            None => Err(Break::End),
        }
    }

    fn branch(&mut self, sim: &mut Sim, listed: &RuleAction, progress: &Progress) -> Flow {
        self.list(
            sim,
            if progress.is_in_else {
                &listed.otherwise
            } else {
                &listed.then
            },
        )
    }

    /// A loop, after which the item and the index are again those of the loop around it.
    fn turns(&mut self, sim: &mut Sim, listed: &RuleAction, progress: &mut Progress) -> Flow {
        let outer_item = self.scope.item;
        let outer_index = self.scope.set_index(None);
        let outcome = self.each_turn(sim, listed, progress);
        self.scope.item = outer_item;
        self.scope.set_index(outer_index);
        outcome
    }

    fn each_turn(&mut self, sim: &mut Sim, listed: &RuleAction, progress: &mut Progress) -> Flow {
        let kind = listed.action.kind();
        loop {
            let is_under_way = !self.frames.is_empty();
            self.scope.set_index(Some(Variable::Count(progress.turn as i64)));
            let mut is_taken = true;
            match kind {
                ActionKind::ForEach => {
                    let item = progress
                        .items
                        .as_ref()
                        .and_then(|items| items.get(progress.turn as usize));
                    let Some(&item) = item else { break };
                    self.scope.item = Some(item);
                    is_taken = is_under_way
                        || (sim.world.scene().get(item).is_some()
                            && all_hold(sim, self.scope, &listed.only_if) == Some(true));
                }
                ActionKind::While if !is_under_way && all_hold(sim, self.scope, &listed.only_if) != Some(true) => {
                    break;
                }
                ActionKind::Repeat if progress.turn >= progress.turns => break,
                _ => {}
            }
            let all_turns = || MOST_TURNS + sim.world.scene().entities().len() as u64;
            let turns_left = self.turns_left.get_or_insert_with(all_turns);
            *turns_left = turns_left.checked_sub(1).ok_or(Break::Endless)?;
            if is_taken {
                self.list(sim, &listed.then)?;
            }
            progress.turn = progress.turn.saturating_add(1);
        }
        // Only a damaged saved game has a wait within a loop that has ended.
        if self.frames.is_empty() {
            Ok(())
        } else {
            Err(Break::End)
        }
    }

    fn act(&self, sim: &mut Sim, action: &Action, who: Subject, entity: Option<Id>) {
        let subject = self.scope.subject(who, entity);
        // Anything may be the Other or the item, and a rule passes over what its action does not suit.
        let may_be_anything = matches!(who, Subject::Other | Subject::Item);
        if may_be_anything && lacks_its_variable(sim, action, subject) {
            return;
        }
        if let Err(error) = perform(sim, action, subject)
            && (!may_be_anything || action.kind() == ActionKind::Spawn)
        {
            entities::report(sim, self.scope.id.entity, &error);
        }
    }
}

/// Touching a wall must not change the game's variable in place of the Other's.
fn lacks_its_variable(sim: &Sim, action: &Action, subject: Option<Id>) -> bool {
    let (Action::SetVariable { variable, .. }
    | Action::AddToVariable { variable, .. }
    | Action::KeepHighest { variable, .. }
    | Action::RemoveFromList { variable, .. }
    | Action::Toggle { variable }) = action
    else {
        return false;
    };
    subject.is_none_or(|id| sim.declarer(id, variable).is_none() && sim.entity_variable(id, variable).is_none())
}
