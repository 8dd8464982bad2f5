//! Scrolling a container: by the wheel, by dragging, and so that what the keys have chosen is in view.

use super::cursors::{Cursor, Drag, Gesture, Menus, is_down};
use super::panes::Seen;
use crate::state::Sim;
use backlot_document::Id;
use backlot_world::Placed;
use backlot_world::screen::{Scroller, Spot};
use glam::Vec2;

/// Both as shares of the UI's height: how far a notch of the wheel scrolls, and how far a press must go to be a drag.
const NOTCH: f32 = 0.1;
const DRAG_START: f32 = 0.03;

/// A container that can be scrolled, with its box and the picture's pixels for each of its own.
struct Found<'a> {
    scroller: &'a Scroller,
    placed: &'a Placed,
    scale: f32,
}

/// The innermost or frontmost that suits.
fn find<'a>(seen: &'a Seen, suits: impl Fn(&Placed) -> bool) -> Option<Found<'a>> {
    seen.scrollers.iter().rev().find_map(|(scroller, scale)| {
        let placed = seen
            .boxes
            .iter()
            .find(|placed| placed.id == scroller.id && suits(placed))?;
        Some(Found {
            scroller,
            placed,
            scale: *scale,
        })
    })
}

fn scroll_to(sim: &mut Sim, player: Option<u8>, scroller: &Scroller, offset: f32) {
    let view = sim.get_mut::<Menus>().view_mut(player);
    view.scrolls.insert(scroller.id, offset.max(0.0).min(scroller.most));
}

fn holder_of<'a>(sim: &Sim, seen: &'a Seen, id: Id) -> Option<Found<'a>> {
    find(seen, |placed| placed.id != id && sim.world.is_within(id, placed.id))
}

fn bring_into_view(sim: &mut Sim, seen: &Seen, spot: Spot, player: Option<u8>) -> Option<()> {
    let Found {
        scroller,
        placed,
        scale,
    } = holder_of(sim, seen, spot.id)?;
    let wanted = seen.boxes.iter().find(|placed| placed.spot == spot)?.bounds;
    // A little of the next shows too, so that the player sees that there is more.
    let wanted = wanted.grown(wanted.size()[scroller.axis] / 3.0);
    let before = (wanted.min - placed.bounds.min)[scroller.axis].min(0.0);
    let after = (wanted.max - placed.bounds.max)[scroller.axis].max(0.0);
    let by = if before < 0.0 { before } else { after };
    scroll_to(sim, player, scroller, scroller.offset + by * scroller.way / scale);
    Some(())
}

/// `by_stick` is the button that the stick has just gone to. Returns whether the pointer is down on what scrolls.
pub(super) fn work(sim: &mut Sim, cursor: &mut Cursor, seen: &Seen, gesture: &Gesture, by_stick: Option<Spot>) -> bool {
    let player = gesture.player();
    let height = sim.world.assets().settings().ui_height;
    if let Some(spot) = by_stick {
        bring_into_view(sim, seen, spot, player);
    } else if let Some(way) = gesture.repeated {
        // A long text has no buttons to go by.
        let has_no_choice = |placed: &Placed| {
            cursor
                .chosen()
                .is_none_or(|spot| !sim.world.is_within(spot.id, placed.id))
        };
        if let Some(Found { scroller, .. }) =
            find(seen, has_no_choice).filter(|found| !seen.has_buttons_in(sim, found.placed.id))
        {
            scroll_to(
                sim,
                player,
                scroller,
                scroller.offset + way[scroller.axis] * scroller.way * NOTCH * height,
            );
        }
    }

    let pointer = gesture.input.pointer;
    let point = gesture.point().unwrap_or(Vec2::NAN);
    if let Some((found, pointer)) = find(seen, |placed| placed.covers(point)).zip(pointer) {
        let Scroller { id, axis, offset, .. } = *found.scroller;
        if pointer.wheel != 0 {
            scroll_to(
                sim,
                player,
                found.scroller,
                offset - f32::from(pointer.wheel) * NOTCH * height,
            );
        }
        if gesture.clicked {
            cursor.drag = Some(Drag {
                container: id,
                from: point[axis],
                offset,
                has_moved: false,
            });
        }
    }
    let drag = cursor.drag.take().filter(|_| is_down(pointer));
    let Some((mut drag, found)) = drag.and_then(|drag| Some((drag, find(seen, |placed| placed.id == drag.container)?)))
    else {
        return false;
    };
    let by = (point[found.scroller.axis] - drag.from) / found.scale;
    drag.has_moved |= by.abs() > DRAG_START * height;
    if drag.has_moved {
        cursor.set_down(false);
        scroll_to(sim, player, found.scroller, drag.offset - by * found.scroller.way);
    }
    cursor.drag = Some(drag);
    true
}
