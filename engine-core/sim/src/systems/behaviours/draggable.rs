//! Drag and drop, with the mouse or a finger.

use super::{Behaviour, register_behaviour};
use crate::entities::{self, ActionError};
use crate::input::Pointer;
use crate::session::players::{self, owner};
use crate::state::{Contact, Event, Sim, Stage, Step, System};
use crate::systems::extents::{Screen, axis_facing, extent};
use crate::systems::motion::{self, Goal, Journey};
use crate::systems::{feel, tags, ui};
use backlot_document::components::{Traits, Trigger};
use backlot_document::{ComponentType, Expressions, Id, choice, component, traits};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

component! {
    /// Lets the player drag the entity with the mouse or a finger. In 3D it needs a collider, and moves level unless the camera looks level.
    Draggable {
        /// Along which of the scene's axes it moves.
        moves: DragAxes = DragAxes::Freely,
        /// It moves in steps of this size from where it was picked up. With 0 it moves smoothly.
        #[schemars(range(min = 0, max = 1000), extend("x-unit" = " m", "x-step" = 0.02))]
        snap: f32 = 0.0,
        /// The entities with this tag are its drop targets.
        #[schemars(extend("x-kind" = "tag"))]
        targets: String = String::new(),
        /// Dropped on a target, it goes to the middle of that.
        centres: bool = true,
        /// A target on which another draggable lies does not take it.
        one_at_a_time: bool = true,
        /// Dropped on no target, it goes back to where it was picked up.
        returns: bool = false,
        /// It can be picked up only while this variable is on. Leave it empty to allow that always.
        #[schemars(extend("x-kind" = "variable", "x-condition" = true))]
        only_when: String = String::new(),
        /// An expression that takes the place of Only when, under that field's name.
        #[schemars(extend("x-fields" = ["only_when"]))]
        expressions: Expressions = Expressions::default(),
    }
}

choice!(DragAxes {
    Freely,
    AlongX,
    AlongY,
    AlongZ
});

impl ComponentType for Draggable {
    const NAME: &str = "Draggable";
    const TRAITS: Traits = traits![READ_AFRESH, ACTS, NEEDS_PLACE];
}

/// The seconds that it takes to go back.
const RETURN: f32 = 0.15;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Drag {
    id: Id,
    /// Where the entity was, and the point of it that was gripped.
    from: Vec3,
    grip: Vec3,
    /// It moves square to this.
    normal: Vec3,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Drags {
    by_player: BTreeMap<u8, Drag>,
    /// Where those belong that are on their way back.
    homes: BTreeMap<Id, Vec3>,
}

register_behaviour!(Drags);

impl Behaviour for Drags {
    type Component = Draggable;
    const ORDER: u32 = 93;
}

impl System for Drags {
    const NAME: &str = Draggable::NAME;
    /// It follows the pointer in slowed time too.
    const STEPS: &[Step] = &[(Stage::Animate, drag_all)];

    fn forget(&mut self, id: Id) {
        self.by_player.retain(|_, drag| drag.id != id);
        self.homes.remove(&id);
    }
}

fn drag_all(sim: &mut Sim) {
    if !sim.world.has_any(Draggable::KEY) || sim.is_still() {
        return;
    }
    let mut homes = std::mem::take(&mut sim.get_mut::<Drags>().homes);
    homes.retain(|id, _| motion::is_on_its_way(sim, *id));
    sim.get_mut::<Drags>().homes = homes;

    for player in players::present(sim).iter() {
        let pointer = sim.input(Some(player)).pointer;
        let was_down = sim.last_input.of(Some(player)).pointer.is_some_and(|last| last.down);
        let is_down = pointer.is_some_and(|pointer| pointer.down) && feel::has_control(sim, Some(player));
        match (sim.get::<Drags>().by_player.get(&player).copied(), pointer) {
            (Some(drag), _) => {
                if let Err(error) = go_on(sim, player, drag, pointer, is_down) {
                    entities::report(sim, drag.id, &error);
                }
            }
            (None, Some(pointer)) if is_down && !was_down => pick_up(sim, player, pointer),
            (None, _) => {}
        }
    }
}

fn pick_up(sim: &mut Sim, player: u8, pointer: Pointer) {
    let is_free = |id: &Id| {
        let draggable = sim.world.component::<Draggable>(*id);
        draggable.is_some_and(|draggable| sim.allows(*id, &draggable.only_when, &draggable.expressions))
            && owner(sim, *id).is_none_or(|owner| owner == player)
            && sim.get::<Drags>().by_player.values().all(|drag| drag.id != *id)
    };
    let free: Vec<Id> = sim.world.with::<Draggable>().filter(is_free).collect();
    let Some((part, grip)) = ui::entity_under(sim, pointer, Some(player), &free) else {
        return;
    };
    let above = sim.world.scene().lineage(part).find(|above| free.contains(&above.id));
    let Some(id) = above.map(|above| above.id) else {
        return;
    };
    let normal = match Screen::of(sim, Some(player)) {
        Some(Screen::Spatial(view)) => axis_facing(&view),
        _ => Vec3::Z,
    };
    motion::stop(sim, id);
    let now = sim.stance(id).position;
    let drags = sim.get_mut::<Drags>();
    let from = drags.homes.remove(&id).unwrap_or(now);
    let grip = grip + from - now;
    drags.by_player.insert(player, Drag { id, from, grip, normal });
    sim.tell(id, &Event::new(Trigger::Dragged).of_player(Some(player)));
}

fn go_on(sim: &mut Sim, player: u8, drag: Drag, pointer: Option<Pointer>, is_down: bool) -> Result<(), ActionError> {
    let draggable = sim.world.component::<Draggable>(drag.id).cloned();
    if !is_down || draggable.is_none() {
        sim.get_mut::<Drags>().by_player.remove(&player);
    }
    let Some(draggable) = draggable else {
        return Ok(());
    };
    let point = pointer.and_then(|pointer| ui::pointed_on_plane(sim, pointer, Some(player), drag.grip, drag.normal));
    if let Some(point) = point {
        let mut by = match draggable.moves {
            DragAxes::Freely => point - drag.grip,
            DragAxes::AlongX => (point - drag.grip) * Vec3::X,
            DragAxes::AlongY => (point - drag.grip) * Vec3::Y,
            DragAxes::AlongZ => (point - drag.grip) * Vec3::Z,
        };
        let step = draggable.snap * sim.world.metre();
        if step > 0.0 {
            by = (by / step).round() * step;
        }
        put(sim, drag.id, drag.from + by)?;
    }
    if !is_down {
        let_go(sim, player, drag, &draggable)?;
    }
    Ok(())
}

fn put(sim: &mut Sim, id: Id, to: Vec3) -> Result<(), ActionError> {
    let by = to - sim.stance(id).position;
    // A body that is held still must not fall.
    if by.is_finite() && (by != Vec3::ZERO || sim.body_of(id) == Some(id)) {
        entities::shift(sim, id, by)?;
    }
    Ok(())
}

fn let_go(sim: &mut Sim, player: u8, drag: Drag, draggable: &Draggable) -> Result<(), ActionError> {
    let Drag { id, from, normal, .. } = drag;
    let target = target_under(sim, drag, draggable);
    let point = sim.stance(id).position;
    let event = |trigger: Trigger, other: Option<Id>| Event {
        contact: Some(Contact {
            point,
            normal,
            cell: None,
        }),
        ..Event::new(trigger).by(other).of_player(Some(player))
    };
    sim.tell(id, &event(Trigger::Dropped, target));
    if let Some(target) = target {
        sim.tell(target, &event(Trigger::Received, Some(id)));
        if draggable.centres {
            let by = extent(sim, target).centre() - extent(sim, id).centre();
            put(sim, id, point + by.reject_from_normalized(normal))?;
        }
    } else if draggable.returns && point != from {
        let speed = point.distance(from) / RETURN;
        motion::set_out(sim, id, Journey::straight(Goal::Place(from), speed))?;
        sim.get_mut::<Drags>().homes.insert(id, from);
    }
    Ok(())
}

/// Of those that its middle is over, the one whose own is nearest.
fn target_under(sim: &Sim, drag: Drag, draggable: &Draggable) -> Option<Id> {
    let Drag { id, normal, .. } = drag;
    let offset_over = |piece: Id, target: Id| {
        let area = extent(sim, target);
        let offset = (extent(sim, piece).centre() - area.centre()).reject_from_normalized(normal);
        let is_over = offset.abs().cmple(area.size() / 2.0 + 1e-3).all();
        is_over.then_some(offset.length())
    };
    let is_taken = |target: Id| {
        let mut pieces = sim.world.with::<Draggable>();
        pieces.any(|piece| piece != id && piece != target && offset_over(piece, target).is_some())
    };
    let others = tags::any_tagged(sim, &draggable.targets).filter(|target| !sim.world.is_within(*target, id));
    let under = others.filter_map(|target| Some((target, offset_over(id, target)?)));
    let free = under.filter(|(target, _)| !(draggable.one_at_a_time && is_taken(*target)));
    free.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(target, _)| target)
}
