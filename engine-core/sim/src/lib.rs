//! A game: a world, and the systems that move it on one fixed step at a time. It has no GPU, clock or file access, and the
//! same input always gives the same game.

mod entities;
mod game;
mod hashing;
mod input;
mod navigation;
mod physics;
mod replay;
mod runner;
mod saves;
mod session;
mod state;
mod systems;
mod variable;

/// The components of the ready behaviours.
pub mod components {
    pub use crate::systems::behaviours::health::{Fate, Health, LEFT as HEALTH_LEFT};
    pub use crate::systems::behaviours::{
        Checkpoint, Damage, Door, Draggable, Melee, OverheadBar, Patrol, Pickup, Projectile, SceneExit, ScreenWrap,
        Spawner, Switch, SwitchKind,
    };
}

pub use game::{Costs, Game, settled};
pub use input::{Controls, Input, Options, Players, Pointer, Turn, Unsaved};
pub use navigation::{Able, Jump, Navmesh, Polygon, Polygons, Spot, Step, Way, navigation_of};
pub use physics::{Contact, Hit, Line, Outline, Phase, collider_lines, obstacles};
pub use replay::Replay;
#[cfg(feature = "debugger")]
pub use runner::debugger::{Debugger, Stride};
pub use runner::{Rumble, Runner};
pub use saves::SaveError;
pub use session::players::{Request, owner_of};
pub use session::storage::Saves;
pub use state::{Edit, Note};
pub use systems::agents::AgentReport;
pub use systems::audio::Heard;
pub use systems::behaviours::{Shot, melee_reach};
pub use systems::characters::jump_arc;
pub use systems::dialogue::{Beat, DialogueError, Move, Progress, Teller, check_dialogue, dialogue_variables};
pub use systems::expressions::{ExpressionError, calculate, check_expression};
pub use systems::rules::RuleActivity;
#[cfg(feature = "debugger")]
pub use systems::scripts::{Breakpoints, CallSite, Inspected, Stop};
pub use systems::scripts::{ScriptEntry, check_script, script_reference};
pub use variable::Variable;
