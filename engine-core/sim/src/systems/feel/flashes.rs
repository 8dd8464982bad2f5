//! Flashes, which colour or hide an entity in the picture for a moment. They go by real time, so they show in a hit stop.

use crate::state::{Showing, Sim, Stage, Step, System};
use backlot_document::components::{Billboard, Block, DrawnShape, Mesh, ScreenImage, ScreenText, Tint, WorldText};
use backlot_document::{Color, Entity, Id};
use backlot_world::World;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Flash {
    /// With none, the entity is hidden.
    color: Option<Color>,
    ticks: u64,
    passed: u64,
    count: u32,
}

impl Flash {
    /// It begins and ends lit, with equal gaps between.
    fn is_lit(self) -> bool {
        let phases = (2 * u64::from(self.count)).max(2) - 1;
        (self.passed.saturating_mul(phases) / self.ticks.max(1)).is_multiple_of(2)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Flashes {
    running: BTreeMap<Id, Flash>,
}

impl System for Flashes {
    const NAME: &str = "flashes";
    const STEPS: &[Step] = &[(Stage::Begin, count_down)];

    fn forget(&mut self, id: Id) {
        self.running.remove(&id);
    }

    fn show(sim: &Sim, showing: &mut Showing) {
        for (id, flash) in sim.get::<Self>().running.iter().filter(|(_, flash)| flash.is_lit()) {
            match flash.color {
                Some(color) => color_branch(showing.picture, *id, color),
                None => showing.picture.set_hidden(*id, true),
            }
        }
    }
}

/// With no colour, it blinks out. All the flashes together take the seconds.
pub(crate) fn flash(sim: &mut Sim, id: Id, color: Option<Color>, seconds: f32, count: u32) {
    let flash = Flash {
        color,
        ticks: sim.ticks_in(seconds).max(1),
        passed: 0,
        count,
    };
    sim.get_mut::<Flashes>().running.insert(id, flash);
}

fn count_down(sim: &mut Sim) {
    sim.get_mut::<Flashes>().running.retain(|_, flash| {
        flash.passed = flash.passed.saturating_add(1);
        flash.passed < flash.ticks
    });
}

fn color_branch(picture: &mut World, root: Id, color: Color) {
    let ids: Vec<Id> = picture.scene().branch(root).map(|part| part.id).collect();
    for id in ids {
        picture.change(id, |part| color_part(part, color));
    }
    // It colours all the sprites and tiles under it.
    if !picture.scene().is_spatial() {
        let tint = picture.component::<Tint>(root).cloned().unwrap_or_default();
        picture.set(
            root,
            Tint {
                color,
                silhouette: true,
                ..tint
            },
        );
    }
}

fn color_part(part: &mut Entity, color: Color) {
    if let Some(mesh) = part.get::<Mesh>().cloned() {
        part.set(Mesh { tint: color, ..mesh });
    }
    if let Some(block) = part.get::<Block>().cloned() {
        part.set(Block { tint: color, ..block });
    }
    if let Some(card) = part.get::<Billboard>().cloned() {
        part.set(Billboard { tint: color, ..card });
    }
    if let Some(shape) = part.get::<DrawnShape>().cloned() {
        part.set(DrawnShape { fill: color, ..shape });
    }
    if let Some(text) = part.get::<WorldText>().cloned() {
        part.set(WorldText { color, ..text });
    }
    if let Some(image) = part.get::<ScreenImage>().cloned() {
        part.set(ScreenImage { color, ..image });
    }
    if let Some(text) = part.get::<ScreenText>().cloned() {
        part.set(ScreenText { color, ..text });
    }
}
