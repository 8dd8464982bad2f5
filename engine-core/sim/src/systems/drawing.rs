//! Gives a game's picture what its entities do not hold: the words of texts in the world, trails, and what scripts draw.

use super::{behaviours, effects, trails};
use crate::session::players::owner;
use crate::state::{Showing, Sim, Stage, Step, System};

use backlot_document::components::WorldText;
use backlot_world::drawing::{LiveDrawing, Sketch};

use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What scripts may draw in one tick.
pub(crate) const MOST_SKETCHES: usize = 20_000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Drawing {
    #[serde(skip)]
    sketches: Arc<Vec<Sketch>>,
    /// How many the last tick that was not paused has drawn. Those stay while the world stands still.
    #[serde(skip)]
    kept: usize,
}

impl System for Drawing {
    const NAME: &str = "drawing";
    const STEPS: &[Step] = &[(Stage::Animate, wipe), (Stage::Present, keep)];
    const IS_HASHED: bool = false;

    fn bytes(&self) -> usize {
        self.sketches.len() * size_of::<Sketch>()
    }

    fn show(sim: &Sim, showing: &mut Showing) {
        let picture = &*showing.picture;
        let mut drawing = LiveDrawing {
            sketches: sim.get::<Self>().sketches.clone(),
            ..LiveDrawing::default()
        };
        let is_translated = sim.world.assets().language(sim.language()).is_some();
        if is_translated {
            drawing.language = sim.language().into();
        }
        for (entity, text) in picture.all::<WorldText>() {
            if text.text.contains('{') || is_translated {
                drawing.words.insert(
                    entity.id,
                    sim.worded(Some(entity.id), owner(sim, entity.id), &text.text),
                );
            }
        }
        for slash in behaviours::slashes(sim, picture) {
            Arc::make_mut(&mut drawing.sketches).push(Sketch::Line(slash));
        }
        for rectangle in behaviours::overhead_bars(sim, picture) {
            Arc::make_mut(&mut drawing.sketches).push(rectangle);
        }
        trails::show(sim, effects::shown_time(sim, showing.blend), picture, &mut drawing);
        effects::add_departed(sim, picture, &mut drawing);
        showing.picture.drawing = Arc::new(drawing);
    }
}

fn wipe(sim: &mut Sim) {
    let is_paused = sim.is_paused;
    let Drawing { sketches, kept } = sim.get_mut();
    let left = if is_paused { *kept } else { 0 };
    if sketches.len() > left {
        *sketches = Arc::new(sketches[..left].to_vec());
    }
}

fn keep(sim: &mut Sim) {
    if !sim.is_paused {
        let drawing = sim.get_mut::<Drawing>();
        drawing.kept = drawing.sketches.len();
    }
}

/// Draws something until the next tick. Returns whether there was room for it.
pub(crate) fn add_sketch(sim: &mut Sim, sketch: Sketch) -> bool {
    let sketches = &mut sim.get_mut::<Drawing>().sketches;
    let has_room = sketches.len() < MOST_SKETCHES;
    if has_room {
        Arc::make_mut(sketches).push(sketch);
    }
    has_room
}
