//! What the editor shows of an agent in a game.

use super::state::AgentState;
use backlot_document::{Id, Layer};
use backlot_world::World;
use glam::Vec3;

/// What an agent is doing, in the scene's space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AgentReport {
    /// The index and the name of its mind's state.
    pub state: Option<(usize, String)>,
    /// In words: "running", "tired" and the like.
    pub doing: String,
    /// From where it is, each corner with whether it is reached by a jump.
    pub path: Vec<(Vec3, bool)>,
    /// The level way that it looks.
    pub facing: Vec3,
    /// Whom it has noticed, and where that last was.
    pub noticed: Option<(Id, Vec3)>,
}

impl AgentReport {
    pub(super) fn new(world: &World, agent: &AgentState, mind: &Layer) -> Self {
        let AgentState { body, senses, will, .. } = agent;
        let mut doing = format!("{:?}", body.posture).to_lowercase();
        for (holds, word) in [
            (body.tired, ", tired"),
            (body.blocked, ", blocked"),
            (senses.sees, ", sees"),
            (senses.near, ", near"),
            (body.spot.is_none(), ", off the navmesh"),
        ] {
            if holds {
                doing += word;
            }
        }
        let mut path = vec![(world.off_navmesh(body.feet), false)];
        path.extend(
            body.steps
                .iter()
                .rev()
                .map(|step| (world.off_navmesh(step.to.at), step.jump)),
        );
        Self {
            state: will
                .state
                .and_then(|index| Some((index, mind.states.get(index)?.name.clone()))),
            doing,
            path,
            facing: world
                .off_navmesh(Vec3::new(body.heading.x, 0.0, body.heading.y))
                .normalize_or_zero(),
            noticed: senses.noticed.map(|other| (other, world.off_navmesh(senses.last_seen))),
        }
    }
}

impl std::fmt::Display for AgentReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some((_, name)) = &self.state {
            write!(f, "{name}: ")?;
        }
        f.write_str(&self.doing)
    }
}
