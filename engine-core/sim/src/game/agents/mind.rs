//! An agent's mind: which state it is in, and the way that the task of that state asks for.

use super::senses::Crowd;
use super::{Being, Event, Game, Member, Troop};
use crate::navigation::Able;
use crate::turn::Inputs;
use backlot_document::components::{Stride, Task, Trigger};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// The seconds after which one that chases, and one that flees, looks for a better way.
const RETHINK: [f32; 2] = [0.3, 1.5];

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Will {
    pub state: Option<usize>,
    /// Since that began.
    pub seconds: f32,
    pub task: Task,
    pub stride: Stride,
    /// Where a script has sent it.
    place: Option<Vec3>,
    /// Once the task has ended, whether it went well.
    pub outcome: Option<bool>,
    /// Once it has a way: where that was meant to lead, whether it does, and how old it is.
    plan: Option<(Vec3, bool, f32)>,
    /// The next point of its route.
    post: usize,
}

impl Default for Will {
    fn default() -> Self {
        Self {
            state: None,
            seconds: 0.0,
            task: Task::Stand,
            stride: Stride::Walk,
            place: None,
            outcome: None,
            plan: None,
            post: 0,
        }
    }
}

impl Being {
    pub(super) fn forget_way(&mut self) {
        self.will.plan = None;
        self.body.steps.clear();
    }

    /// The order that it is carrying out already changes nothing but its stride, so a script may give it in each step.
    pub(super) fn take_order(&mut self, task: Task, stride: Stride, place: Option<Vec3>) {
        let will = &mut self.will;
        if will.task != task || will.place.is_some() != place.is_some() || will.outcome.is_some() {
            (will.outcome, will.plan, self.body.blocked) = (None, None, false);
            self.body.steps.clear();
        }
        (will.task, will.stride, will.place) = (task, stride, place);
    }
}

impl Game {
    pub(super) fn enter_mind_state(&mut self, being: &mut Being, member: &Member, state: usize) {
        let Some(entered) = member.machine.layers.first().and_then(|layer| layer.states.get(state)) else {
            return;
        };
        (being.will.state, being.will.seconds, being.will.outcome) = (Some(state), 0.0, Some(true));
        being.take_order(entered.task, entered.stride, None);
        self.tell_lineage(member.id, Event::new(Trigger::StateEntered, None, &entered.name));
    }

    pub(super) fn think(&mut self, being: &mut Being, member: &Member, input: &Inputs) {
        being.will.seconds += self.world.tick();
        let Some(layer) = member.machine.layers.first() else {
            return;
        };
        let parameter = |name: &str| {
            being
                .parameter(name, self.world.metre())
                .unwrap_or_else(|| self.parameter_of(member.id, None, name, input))
        };
        let next = match being.will.state.filter(|at| *at < layer.states.len()) {
            Some(now) => layer
                .way_on(now, being.will.outcome.is_some(), parameter)
                .map(|(to, _)| to),
            None => Some(0),
        };
        next.into_iter()
            .for_each(|state| self.enter_mind_state(being, member, state));
    }

    /// Gives the body a way, and sees whether the task has ended.
    pub(super) fn pursue(
        &mut self,
        being: &mut Being,
        (troop, member): (&Troop, &Member),
        (crowd, searches): (&Crowd, &mut usize),
    ) {
        let (
            Being {
                home,
                body,
                senses,
                will,
            },
            mesh,
        ) = (being, &troop.mesh);
        will.plan.iter_mut().for_each(|(.., age)| *age += self.world.tick());
        if will.outcome.is_some() || body.leap.is_some() {
            return;
        }
        let caught = senses.noticed.filter(|id| {
            will.task == Task::Chase && crowd.touching(member.id, body.feet).any(|touched| touched == *id)
        });
        let task = if will.task == Task::Patrol && member.route.is_empty() {
            Task::Wander
        } else {
            will.task
        };
        let goal = will.place.unwrap_or_else(|| match task {
            Task::Patrol => member.route[will.post % member.route.len()],
            Task::Chase | Task::Search | Task::Flee => senses.last_seen,
            _ => *home,
        });
        let follows = task == Task::Chase || will.place.is_some();
        let is_stale = will.plan.is_none_or(|(meant, _, age)| match task {
            _ if follows => age >= RETHINK[0] && meant.distance(goal) > 0.3,
            Task::Flee => age >= RETHINK[1] && senses.noticed.is_some(),
            _ => false,
        });
        will.outcome = match (task, body.spot) {
            _ if caught.is_some() => {
                caught
                    .into_iter()
                    .for_each(|id| self.hurt(id, member.mind.bite.into(), Some(member.id)));
                Some(true)
            }
            (Task::Stand, _) if will.place.is_none() => Some(true),
            (_, None) => Some(false),
            _ if body.blocked || (task == Task::Chase && senses.noticed.is_none()) => Some(false),
            (Task::JumpUp | Task::JumpForward, _) if will.plan.is_some() => Some(true),
            (Task::JumpUp | Task::JumpForward, Some(spot)) => {
                let far = troop.navigation.jump_across * f32::from(task == Task::JumpForward);
                let to = mesh.slide(spot, spot.at + body.heading.extend(0.0).xzy() * far, member.able());
                body.jump(to, if far > 0.0 { 0.5 } else { troop.navigation.jump_up });
                will.plan = Some((goal, true, 0.0));
                None
            }
            (_, Some(spot)) if is_stale || body.is_astray() => {
                let Some(left) = searches.checked_sub(1) else { return };
                *searches = left;
                let way = match (task, body.steps.first()) {
                    (_, Some(last)) if !is_stale => Some(mesh.way(spot, last.to, member.able())),
                    // It keeps out of what it could not jump back from.
                    (Task::Wander, _) => {
                        let able = Able {
                            jump: member.able().jump.map(|_| troop.navigation.jump_up),
                            ..member.able()
                        };
                        mesh.stroll(spot, (member.mind.roams.max(0.5), able), || {
                            crate::chance::random(&mut self.carried.random) as f32
                        })
                    }
                    (Task::Flee, _) => mesh
                        .locate(goal)
                        .and_then(|danger| mesh.escape(spot, danger, member.able())),
                    _ => mesh.locate(goal).map(|to| mesh.way(spot, to, member.able())),
                };
                let led = is_stale || will.plan.is_some_and(|(_, led, _)| led);
                will.plan = Some((goal, led && way.as_ref().is_some_and(|way| way.arrives), 0.0));
                body.follow(way.map_or(Vec::new(), |way| way.steps));
                None
            }
            _ if !body.steps.is_empty() => None,
            // Its quarry is where it cannot get at it, unless that has only just moved on.
            (Task::Chase, _) => will.plan.filter(|(.., age)| *age > 3.0 * RETHINK[0]).map(|_| false),
            _ => will.plan.map(|(_, led, _)| led),
        };
        if will.outcome.is_some() {
            will.post = will.post.wrapping_add(usize::from(task == Task::Patrol));
            body.steps.clear();
        }
    }
}
