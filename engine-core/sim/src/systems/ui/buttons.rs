//! Choosing among the buttons and pressing them, by pointer and by keys.

use super::controls;
use super::cursors::{Cursor, Gesture, Menus, is_down};
use super::panes::{Seen, may_be_laid_out, seen_by};
use super::scrolling;
use crate::state::Sim;
use backlot_document::components::{Button, Container, Slider, Widget};
use backlot_document::{ComponentType, Entity};
use backlot_world::Placed;
use backlot_world::screen::Spot;
use glam::Vec2;

/// In seconds.
const STARTLE: f32 = 0.8;

/// Whether the input may be for any box. That is much quicker to find than where they are.
fn is_in_reach(sim: &Sim, gesture: &Gesture) -> bool {
    let has_pointer = gesture.input.pointer.is_some();
    let is_button =
        |(entity, button): (&Entity, &Button)| (button.by_keys || has_pointer) && may_be_laid_out(sim, entity.id);
    let scrolls = |(entity, container): (&Entity, &Container)| container.scrolls && may_be_laid_out(sim, entity.id);
    sim.world.all::<Button>().any(is_button) || sim.world.all::<Container>().any(scrolls)
}

/// Leaves out what lies behind a modal box, or behind the options of a drop-down.
fn drop_blocked(sim: &Sim, seen: &mut Seen) {
    let is_modal = |placed: &Placed| {
        sim.world
            .component::<Widget>(placed.id)
            .is_some_and(|widget| widget.modal)
    };
    let options = seen.boxes.iter().position(|placed| placed.spot.option.is_some());
    seen.boxes
        .drain(..options.or_else(|| seen.boxes.iter().rposition(is_modal)).unwrap_or(0));
}

/// The button that the stick has been pushed towards.
fn neighbour(from: &Placed, buttons: &[Placed], way: Vec2) -> Option<Spot> {
    let offsets = buttons
        .iter()
        .map(|button| (button.spot, button.bounds.centre() - from.bounds.centre()));
    let ahead = offsets.filter(|(_, offset)| offset.dot(way) > 0.5);
    let (nearest, _) = ahead.min_by_key(|(_, offset)| (offset.dot(way) + 3.0 * offset.perp_dot(way).abs()) as u32)?;
    Some(nearest)
}

/// Where the stick takes the choice from a button. On a slider, left and right move that instead.
fn moved_by_stick(sim: &mut Sim, seen: &Seen, from: &Placed, buttons: &[Placed], gesture: &Gesture) -> Option<Spot> {
    if sim.world.component::<Slider>(from.id).is_some()
        && let Some(way) = gesture.repeated.filter(|way| way.x != 0.0)
    {
        let steps = if (way.x > 0.0) == seen.is_mirrored { -1 } else { 1 };
        controls::step_slider(sim, seen, from.spot, steps, gesture.player());
        return None;
    }
    let is_one_of_many = from.spot.row.is_some() || from.spot.option.is_some();
    let way = if is_one_of_many {
        gesture.repeated
    } else {
        gesture.pushed
    }?;
    // What has been scrolled out of view is reached only from within.
    let is_open = |button: &Placed| button.clip == from.clip || button.covers(button.bounds.centre());
    let open: Vec<Placed> = buttons.iter().copied().filter(is_open).collect();
    let alongside: Vec<Placed> = open.iter().copied().filter(|button| button.clip == from.clip).collect();
    neighbour(from, &alongside, way)
        .filter(|_| from.clip.is_some())
        .or_else(|| neighbour(from, &open, way))
}

/// Returns whether a button is held down, or the pointer is busy with the boxes in another way.
pub(super) fn work_buttons(sim: &mut Sim, cursor: &mut Cursor, gesture: &Gesture, is_meant: bool) -> bool {
    if !sim.world.has_any(Button::KEY) && !sim.world.has_any(Container::KEY) {
        return false;
    }
    let pointer = gesture.input.pointer;
    let window = pointer.map_or(sim.world.assets().settings().window(), |pointer| pointer.screen);
    let mut seen = if is_in_reach(sim, gesture) {
        seen_by(sim, gesture.players, window)
    } else {
        Seen::default()
    };
    drop_blocked(sim, &mut seen);
    let button_of = |placed: &Placed| sim.world.component::<Button>(placed.id);
    let under = |point: Vec2| {
        seen.boxes
            .iter()
            .rfind(|placed| button_of(placed).is_some() && placed.covers(point))
    };
    let pointed = gesture.point().and_then(under).map(|placed| placed.spot);
    let by_keys = |placed: &Placed| button_of(placed).is_some_and(|button| button.by_keys);
    let buttons: Vec<Placed> = seen.boxes.iter().copied().filter(by_keys).collect();

    let open = sim.get::<Menus>().view(gesture.player()).and_then(|view| view.open);
    let shows_options = seen.boxes.iter().any(|placed| placed.spot.option.is_some());
    if open.is_some() && (!shows_options || (gesture.clicked && pointed.is_none())) {
        sim.get_mut::<Menus>().view_mut(gesture.player()).open = None;
        cursor.choose(open);
        return true;
    }

    let is_sliding = cursor.is_down()
        && is_down(gesture.last_pointer)
        && cursor
            .chosen()
            .is_some_and(|spot| sim.world.component::<Slider>(spot.id).is_some());
    let has_moved = gesture.clicked || gesture.point() != gesture.last_pointer.map(|pointer| pointer.at.as_vec2());
    let last = buttons.iter().find(|placed| Some(placed.spot) == cursor.chosen());
    let mut by_stick = None;
    let chosen = match (pointed, last) {
        _ if is_sliding => cursor.chosen(),
        (Some(pointed), _) if has_moved => Some(pointed),
        (_, Some(last)) => {
            by_stick = moved_by_stick(sim, &seen, last, &buttons, gesture);
            by_stick.or(Some(last.spot))
        }
        (_, None) => {
            let in_view = buttons.iter().find(|placed| placed.covers(placed.bounds.centre()));
            pointed.or(in_view.or(buttons.first()).map(|placed| placed.spot))
        }
    };
    cursor.choose(chosen);
    cursor.startled = if buttons.is_empty() {
        sim.ticks_in(STARTLE)
    } else {
        cursor.startled.saturating_sub(1)
    };
    let is_scrolling = !is_sliding && scrolling::work(sim, cursor, &seen, gesture, by_stick);

    let is_meant = gesture.pressed && (cursor.startled == 0 || is_meant);
    let takes_keys = buttons.iter().any(|placed| Some(placed.spot) == chosen);
    let is_held = cursor.pressing || is_down(pointer);
    if (gesture.clicked && pointed.is_some()) || (is_meant && takes_keys) {
        cursor.set_down(true);
    } else if !is_held && cursor.is_down() {
        cursor.set_down(false);
        let slid_off = is_down(gesture.last_pointer) && pointed != chosen;
        if let Some(spot) = chosen.filter(|_| !slid_off) {
            controls::press(sim, cursor, &seen, spot, gesture.player());
        }
    }
    if let Some((spot, point)) = chosen
        .zip(gesture.point())
        .filter(|_| cursor.is_down() && is_down(pointer))
    {
        let is_on_track = controls::drag_slider(sim, &seen, spot, point, gesture);
        if gesture.clicked && !is_on_track && sim.world.component::<Slider>(spot.id).is_some() {
            cursor.set_down(false);
            return true;
        }
    }
    cursor.is_down() || is_scrolling
}
