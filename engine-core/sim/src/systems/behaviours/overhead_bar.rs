//! A bar over an entity's head, which shows how much health it has left.

use super::health::{Health, health_left};
use super::{Behaviour, register_behaviour};
use crate::state::{Sim, System};
use crate::systems::extents::extent;
use backlot_document::components::{DrawnShape, Traits};
use backlot_document::{Aabb, Color, ComponentType, Id, component, traits};
use backlot_world::World;
use backlot_world::drawing::Sketch;
use glam::{Affine3A, Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

component! {
    /// Shows what is left of the entity's Health as a bar over its head.
    OverheadBar {
        /// Its width and height.
        #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 1000)), extend("x-unit" = " m", "x-step" = 0.01))]
        size: Vec2 = vec2(1.0, 0.125),
        /// How far it is above the entity.
        #[schemars(range(min = -1000, max = 1000), extend("x-unit" = " m", "x-step" = 0.01))]
        gap: f32 = 0.125,
        /// The colour of what is left.
        #[schemars(title = "Colour")]
        color: Color = Color([0xe0, 0x40, 0x40, 0xff]),
        /// The colour of what is lost.
        background: Color = Color([0x20, 0x18, 0x20, 0xff]),
        /// It shows even while the entity is unhurt.
        when_full: bool = false,
    }
}

impl ComponentType for OverheadBar {
    const NAME: &str = "OverheadBar";
    const TRAITS: Traits = traits![READ_AFRESH, NEEDS_PLACE];
    const NEEDS: &[&str] = &[Health::NAME];
}

impl OverheadBar {
    /// Where its middle is, over an entity that covers a box.
    pub fn centre_over(&self, bounds: Aabb, world: &World) -> Vec3 {
        let height = bounds.size().y / 2.0 + (self.size.y / 2.0 + self.gap) * world.metre();
        bounds.centre() + world.up() * height
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct OverheadBars;

register_behaviour!(OverheadBars);

impl Behaviour for OverheadBars {
    type Component = OverheadBar;
    const ORDER: u32 = 11;
}

impl System for OverheadBars {
    const NAME: &str = OverheadBar::NAME;
    const IS_HASHED: bool = false;
}

/// The rectangles of all bars that show.
pub(crate) fn overhead_bars(sim: &Sim, picture: &World) -> Vec<Sketch> {
    let bars = sim.world.all::<OverheadBar>();
    bars.filter_map(|(entity, bar)| rectangles(sim, picture, entity.id, bar))
        .flatten()
        .collect()
}

fn rectangles(sim: &Sim, picture: &World, id: Id, bar: &OverheadBar) -> Option<[Sketch; 2]> {
    let share = health_left(sim, id)? as f32 / sim.world.component::<Health>(id)?.full.max(1) as f32;
    if sim.world.scene().is_hidden(id) || share <= 0.0 || (share >= 1.0 && !bar.when_full) {
        return None;
    }
    let size = bar.size * picture.metre();
    let bounds = extent(sim, id);
    let offset = bar.centre_over(bounds, picture) - sim.stance(id).position;
    let place = Affine3A::from_translation(picture.position(id) + offset);
    let rectangle = |share: f32, fill: Color| {
        let shape = DrawnShape {
            size: size * vec2(share, 1.0),
            // Both begin at the same left end.
            anchor: vec2(0.5 / share, 0.5),
            fill,
            face_camera: true,
            ..DrawnShape::default()
        };
        Sketch::Shape(shape, place)
    };
    Some([rectangle(1.0, bar.background), rectangle(share.min(1.0), bar.color)])
}
