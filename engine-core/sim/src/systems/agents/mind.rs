//! An agent's mind: which state it is in, and the way that the task of that state asks for.

use super::member::{AgentIndex, Member};
use super::senses::Crowd;
use super::state::{AgentState, Plan};
use crate::navigation::{Able, Spot};
use crate::state::{Event, Sim};
use crate::systems::behaviours::health::hurt;
use crate::systems::parameters::parameter;
use backlot_document::components::{Task, Trigger};
use backlot_world::chance::random;
use glam::{Vec3, Vec3Swizzles};

/// The seconds after which one that chases, and one that flees, looks for a better way.
const RETHINK_CHASE: f32 = 0.3;
const RETHINK_FLIGHT: f32 = 1.5;

pub(super) fn enter_state(sim: &mut Sim, agent: &mut AgentState, member: &Member, index: usize) {
    let Some(state) = member.layer().and_then(|layer| layer.states.get(index)) else {
        return;
    };
    agent.will.state = Some(index);
    agent.will.seconds = 0.0;
    // The task begins afresh, even if the last state had the same.
    agent.will.outcome = Some(true);
    agent.take_order(state.task, state.stride, None);
    sim.tell(member.id, &Event::named(Trigger::StateEntered, &state.name));
}

/// Takes a transition, if one holds.
pub(super) fn think(sim: &mut Sim, agent: &mut AgentState, member: &Member) {
    agent.will.seconds += sim.world.tick();
    let Some(layer) = member.layer() else {
        return;
    };
    let value_of = |name: &str| {
        agent
            .parameter(name, sim.world.metre())
            .unwrap_or_else(|| parameter(sim, member.id, None, name))
    };
    let next = match agent.will.state {
        Some(now) if now < layer.states.len() => layer
            .way_on(now, agent.will.outcome.is_some(), value_of)
            .map(|(to, _)| to),
        _ => Some(0),
    };
    if let Some(next) = next {
        enter_state(sim, agent, member, next);
    }
}

/// One agent's turn at its task.
pub(super) struct Pursuit<'a> {
    pub agent: &'a mut AgentState,
    pub member: &'a Member,
    pub index: &'a AgentIndex,
    pub crowd: &'a Crowd,
    /// How many more ways may be searched for in this step, by any agent.
    pub searches_left: &'a mut usize,
}

impl Pursuit<'_> {
    /// Gives the body a way, and sees whether the task has ended.
    pub(super) fn advance(mut self, sim: &mut Sim) {
        if let Some(plan) = &mut self.agent.will.plan {
            plan.age += sim.world.tick();
        }
        if self.agent.will.outcome.is_some() || self.agent.body.leap.is_some() {
            return;
        }
        let task = match self.agent.will.task {
            Task::Patrol if self.member.route.is_empty() => Task::Wander,
            task => task,
        };
        let outcome = self.work_at(sim, task);
        let AgentState { will, body, .. } = self.agent;
        will.outcome = outcome;
        if outcome.is_some() {
            will.post = will.post.wrapping_add(usize::from(task == Task::Patrol));
            body.steps.clear();
        }
    }

    /// Once the task has ended, returns whether it went well.
    fn work_at(&mut self, sim: &mut Sim, task: Task) -> Option<bool> {
        let AgentState { body, senses, will, .. } = &*self.agent;
        if task == Task::Chase
            && let Some(quarry) = senses.noticed
            && self
                .crowd
                .touching(self.member.id, body.feet)
                .any(|touched| touched == quarry)
        {
            hurt(sim, quarry, self.member.mind.bite.into(), Some(self.member.id));
            return Some(true);
        }
        if task == Task::Stand && will.place.is_none() {
            return Some(true);
        }
        let Some(spot) = body.spot else {
            return Some(false);
        };
        if body.blocked || (task == Task::Chase && senses.noticed.is_none()) {
            return Some(false);
        }

        let goal = self.goal(task);
        if matches!(task, Task::JumpUp | Task::JumpForward) {
            if will.plan.is_some() {
                return Some(true);
            }
            self.jump(task, spot, goal);
            return None;
        }
        let is_stale = self.is_plan_stale(task, goal);
        if is_stale || body.is_astray() {
            self.find_way(sim, task, spot, goal, is_stale);
            return None;
        }
        if !body.steps.is_empty() {
            return None;
        }
        let plan = will.plan?;
        if task == Task::Chase {
            // Its quarry is where it cannot get at it, unless that has only just moved on.
            return (plan.age > 3.0 * RETHINK_CHASE).then_some(false);
        }
        Some(plan.arrives)
    }

    fn goal(&self, task: Task) -> Vec3 {
        let route = &self.member.route;
        self.agent.will.place.unwrap_or_else(|| match task {
            Task::Patrol => route[self.agent.will.post % route.len()],
            Task::Chase | Task::Search | Task::Flee => self.agent.senses.last_seen,
            _ => self.agent.home,
        })
    }

    fn is_plan_stale(&self, task: Task, goal: Vec3) -> bool {
        let Some(plan) = self.agent.will.plan else {
            return true;
        };
        if task == Task::Chase || self.agent.will.place.is_some() {
            return plan.age >= RETHINK_CHASE && plan.goal.distance(goal) > 0.3;
        }
        task == Task::Flee && plan.age >= RETHINK_FLIGHT && self.agent.senses.noticed.is_some()
    }

    fn jump(&mut self, task: Task, from: Spot, goal: Vec3) {
        let AgentIndex { navigation, mesh, .. } = self.index;
        let body = &mut self.agent.body;
        let distance = if task == Task::JumpForward {
            navigation.jump_across
        } else {
            0.0
        };
        let to = mesh.slide(
            from,
            from.at + body.heading.extend(0.0).xzy() * distance,
            self.member.able(),
        );
        body.jump(to, if distance > 0.0 { 0.5 } else { navigation.jump_up });
        self.agent.will.plan = Some(Plan {
            goal,
            arrives: true,
            age: 0.0,
        });
    }

    /// Unless the plan `is_stale`, it only looks for another way to the same end.
    fn find_way(&mut self, sim: &mut Sim, task: Task, from: Spot, goal: Vec3, is_stale: bool) {
        if *self.searches_left == 0 {
            return;
        }
        *self.searches_left -= 1;
        let AgentIndex { navigation, mesh, .. } = self.index;
        let AgentState { body, will, .. } = &mut *self.agent;
        let able = self.member.able();
        let way = match (task, body.steps.first()) {
            (_, Some(end)) if !is_stale => Some(mesh.way(from, end.to, able)),
            (Task::Wander, _) => {
                // It keeps out of what it could not jump back from.
                let able = Able {
                    jump: able.jump.map(|_| navigation.jump_up),
                    ..able
                };
                mesh.stroll(from, (self.member.mind.roams.max(0.5), able), || {
                    random(&mut sim.state.random) as f32
                })
            }
            (Task::Flee, _) => mesh.locate(goal).and_then(|danger| mesh.escape(from, danger, able)),
            _ => mesh.locate(goal).map(|to| mesh.way(from, to, able)),
        };
        let aims_at_goal = is_stale || will.plan.is_some_and(|plan| plan.arrives);
        will.plan = Some(Plan {
            goal,
            arrives: aims_at_goal && way.as_ref().is_some_and(|way| way.arrives),
            age: 0.0,
        });
        body.follow(way.map(|way| way.steps).unwrap_or_default());
    }
}
