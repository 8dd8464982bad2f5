//! What one agent remembers.

use super::body::Body;
use super::senses::Senses;
use backlot_document::Id;
use backlot_document::components::{Stride, Task};
use backlot_world::World;
use backlot_world::animation::Posture;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// The way that an agent has found.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Plan {
    /// Where it was meant to lead, and whether it does.
    pub goal: Vec3,
    pub arrives: bool,
    /// In seconds.
    pub age: f32,
}

/// What its mind wants.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Will {
    pub state: Option<usize>,
    /// Since that began.
    pub seconds: f32,
    pub task: Task,
    pub stride: Stride,
    /// Where a script has sent it.
    pub place: Option<Vec3>,
    /// Once the task has ended, whether it went well.
    pub outcome: Option<bool>,
    pub plan: Option<Plan>,
    /// The next point of its route.
    pub post: usize,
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

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct AgentState {
    /// Where it was placed.
    pub home: Vec3,
    pub body: Body,
    pub senses: Senses,
    pub will: Will,
}

impl AgentState {
    pub(super) fn placed(world: &World, id: Id) -> Self {
        let home = world.to_navmesh(world.position(id));
        let ahead = if world.scene().is_spatial() {
            Vec3::NEG_Z
        } else {
            Vec3::X
        };
        let heading = world.to_navmesh(world.stance(id).turn * ahead).xz();
        Self {
            home,
            body: Body::new(home, heading),
            ..Self::default()
        }
    }

    pub(super) fn parameter(&self, name: &str, metre: f32) -> Option<f32> {
        let Self { body, senses, will, .. } = self;
        Some(match name {
            "posture" => f32::from(body.posture as u8),
            "speed" => body.velocity.xz().length() * metre,
            "rise" => body.velocity.y * metre,
            "grounded" => body.leap.is_none().into(),
            "crouching" => (body.posture == Posture::Crouching).into(),
            "crawling" => (body.posture == Posture::Crawling).into(),
            "tired" => body.tired.into(),
            "stamina" => 1.0 - body.spent,
            "blocked" => body.blocked.into(),
            "notices" => senses.noticed.is_some().into(),
            "sees" => senses.sees.into(),
            "near" => senses.near.into(),
            "distance" => senses.noticed.map_or(1e6, |_| senses.last_seen.distance(body.feet)),
            "arrived" => (will.outcome == Some(true)).into(),
            "failed" => (will.outcome == Some(false)).into(),
            "seconds" => will.seconds,
            _ => return None,
        })
    }

    pub(super) fn forget_way(&mut self) {
        self.will.plan = None;
        self.body.steps.clear();
    }

    /// The order that it is carrying out already changes nothing but its stride, so a script may give it in each step.
    pub(super) fn take_order(&mut self, task: Task, stride: Stride, place: Option<Vec3>) {
        if self.will.task != task || self.will.place.is_some() != place.is_some() || self.will.outcome.is_some() {
            self.will.outcome = None;
            self.body.blocked = false;
            self.forget_way();
        }
        self.will.task = task;
        self.will.stride = stride;
        self.will.place = place;
    }
}
