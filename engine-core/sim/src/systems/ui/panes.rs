//! The split screen: the part of the window that each player has, and the screen UI that shows there.

use super::live::{LiveUi, is_turned_on};
use crate::input::{Players, Pointer};
use crate::session::players::{self, Party, owner};
use crate::state::Sim;
use crate::systems::cameras::is_split;
use backlot_document::components::{Bar, Button, ScreenText, Slider, Widget};
use backlot_document::{Bounds, Entity, Id, Split};
use backlot_world::screen::{self, Item, Scroller, Spot};
use backlot_world::{Layout, Placed, World};
use glam::{UVec2, Vec2, uvec2};
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub(crate) struct Pane {
    pub player: u8,
    pub corner: UVec2,
    pub size: UVec2,
}

impl Pane {
    /// The lines that part it from the panes to its left and above. They lie over those, so that each pane keeps a whole share.
    pub(crate) fn edges(self) -> impl Iterator<Item = Bounds> {
        let Bounds { min, max } = self.area();
        let left = (min.x > 0.0).then(|| max.with_x(min.x));
        let top = (min.y > 0.0).then(|| max.with_y(min.y));
        left.into_iter()
            .chain(top)
            .map(move |max| Bounds { min, max }.grown(1.0))
    }

    pub(crate) fn area(self) -> Bounds {
        Bounds {
            min: self.corner.as_vec2(),
            max: (self.corner + self.size).as_vec2(),
        }
    }

    /// The screen UI of its player.
    pub(crate) fn layout<'a>(self, live: LiveUi<'a>, picture: &World) -> (Layout, LiveUi<'a>) {
        layout_for(live, picture, self.size, Players::default().with(self.player), false)
    }
}

/// Of a window of this size. There are none unless it is split.
pub(crate) fn panes(sim: &Sim, window: UVec2) -> Vec<Pane> {
    if !is_split(sim) {
        return Vec::new();
    }
    let players = players::present(sim);
    let grid = match (players.iter().count() as u32, sim.world.assets().settings().split) {
        (..=2, Split::Stacked) => uvec2(1, 2),
        (..=2, _) => uvec2(2, 1),
        (count, _) => uvec2(count.div_ceil(2), 2),
    };
    let size = (window / grid).max(UVec2::ONE);
    let pane = |(player, index): (u8, u32)| Pane {
        player,
        corner: uvec2(index % grid.x, index / grid.x) * size,
        size,
    };
    players.iter().zip(0..).map(pane).collect()
}

/// The pointer within the view that it is over, and the player of that.
pub(super) fn in_pane(sim: &Sim, pointer: Pointer, player: Option<u8>) -> (Pointer, Option<u8>) {
    match panes(sim, pointer.screen)
        .into_iter()
        .find(|pane| pane.area().contains(pointer.at.as_vec2()))
    {
        Some(pane) => (
            Pointer {
                at: pointer.at - pane.corner.as_ivec2(),
                screen: pane.size,
                ..pointer
            },
            Some(pane.player),
        ),
        None => (pointer, player),
    }
}

/// Whether a box, and those that it lies in, are turned on. That is much quicker to find than where they are.
pub(super) fn may_be_laid_out(sim: &Sim, id: Id) -> bool {
    let mut boxes = sim
        .world
        .scene()
        .lineage(id)
        .map_while(|entity| Some((entity, entity.get::<Widget>()?)));
    // A box in a List's row may go by that row's item.
    let is_by_item = |widget: &Widget| widget.shown_when.starts_with(backlot_document::components::List::ITEM);
    boxes.all(|(entity, widget)| !entity.hidden && (is_by_item(widget) || is_turned_on(sim, entity, widget)))
}

/// Whether a box shows, with all that it lies in.
pub(super) fn is_shown(sim: &Sim, id: Id) -> bool {
    let shows = |entity: &Entity| !entity.hidden && entity.get().is_none_or(|widget| is_turned_on(sim, entity, widget));
    sim.world.scene().lineage(id).all(|above| shows(above))
}

/// Whether a box is part of a panel that tells of a `#` variable, and has nothing to press.
fn is_for_each_player(picture: &World, id: Id) -> bool {
    let Some(top) = picture
        .scene()
        .lineage(id)
        .take_while(|entity| entity.has::<Widget>())
        .last()
    else {
        return false;
    };
    let is_numbered = |entity: &Entity| {
        entity.get::<ScreenText>().is_some_and(|text| text.text.contains("#}"))
            || entity.get::<Bar>().is_some_and(|bar| bar.variable.ends_with('#'))
    };
    let panel = || picture.scene().branch(top.id);
    panel().any(|entity| is_numbered(entity)) && !panel().any(|entity| entity.has::<Button>())
}

/// The screen UI over the whole window: that of nobody, and unless the window is split that of some players.
pub(crate) fn window_layout<'a>(
    live: LiveUi<'a>,
    picture: &World,
    size: UVec2,
    players: Players,
) -> (Layout, LiveUi<'a>) {
    let players = if is_split(live.sim) {
        Players::default()
    } else {
        players
    };
    layout_for(live, picture, size, players, true)
}

/// The screen UI of some players, and with `common` that of nobody too. It comes with what its boxes go by.
fn layout_for<'a>(
    live: LiveUi<'a>,
    picture: &World,
    size: UVec2,
    players: Players,
    common: bool,
) -> (Layout, LiveUi<'a>) {
    let sim = live.sim;
    let live = LiveUi {
        player: players.iter().next(),
        ..live
    };
    let mut layout = screen::layout(picture, size, &live);
    let is_split = is_split(sim);
    if !is_split && sim.get::<Party>().online().is_none() && players::present(sim).iter().count() > 1 {
        stack(sim, &mut layout);
    }
    layout.boxes.retain(|placed| match owner(sim, placed.id) {
        Some(owner) => players.has(owner),
        None => common == (!is_split || !is_for_each_player(picture, placed.id)),
    });
    (layout, live)
}

/// On a screen that players share, one's box that would lie just on another's goes under or over that.
fn stack(sim: &Sim, layout: &mut Layout) {
    let mut taken: Vec<(u8, Bounds)> = Vec::new();
    // The last outermost box, and how far it was moved.
    let mut moved: Option<(Id, Vec2)> = None;
    for placed in &mut layout.boxes {
        let Some(player) = owner(sim, placed.id) else {
            continue;
        };
        let by = match moved {
            Some((top, by)) if sim.world.is_within(placed.id, top) => by,
            _ => {
                let others = taken
                    .iter()
                    .filter(|(other, bounds)| *other != player && *bounds == placed.bounds)
                    .count();
                let way = if placed.bounds.centre().y > layout.screen.centre().y {
                    -1.25
                } else {
                    1.25
                };
                let by = Vec2::Y * placed.bounds.size().y * way * others as f32;
                taken.push((player, placed.bounds));
                moved = Some((placed.id, by));
                by
            }
        };
        *placed = placed.mapped(|bounds| Bounds::spanning(bounds.min + by, bounds.max + by));
    }
}

/// What some players see, in the pixels of their window.
#[derive(Default)]
pub(super) struct Seen {
    /// Back to front.
    pub boxes: Vec<Placed>,
    /// Each with the window's pixels for each of its own.
    pub scrollers: Vec<(Scroller, f32)>,
    /// Those of the sliders.
    pub tracks: Vec<(Spot, Bounds)>,
    pub items: BTreeMap<(Id, u32), Item>,
    pub is_mirrored: bool,
}

impl Seen {
    pub(super) fn has_buttons_in(&self, sim: &Sim, container: Id) -> bool {
        let is_one = |id: Id| sim.world.component::<Button>(id).is_some() && sim.world.is_within(id, container);
        self.boxes.iter().any(|placed| is_one(placed.id))
    }
}

pub(super) fn seen_by(sim: &Sim, players: Players, window: UVec2) -> Seen {
    let live = LiveUi::new(sim, None);
    let theirs = panes(sim, window).into_iter().filter(|pane| players.has(pane.player));
    let in_panes = theirs.map(|pane| (pane.corner.as_vec2(), pane.layout(live, &sim.world)));
    let mut seen = Seen::default();
    for (corner, (layout, _)) in in_panes.chain([(Vec2::ZERO, window_layout(live, &sim.world, window, players))]) {
        let in_window = |bounds: Bounds| {
            let Bounds { min, max } = layout.in_pixels(bounds);
            Bounds::spanning(min + corner, max + corner)
        };
        for placed in &layout.boxes {
            seen.boxes.push(placed.mapped(in_window));
            let slider = sim.world.scene().get(placed.id).filter(|entity| entity.has::<Slider>());
            if let Some([_, track]) =
                slider.and_then(|entity| screen::value_area(entity, placed.bounds, layout.is_mirrored))
            {
                seen.tracks.push((placed.spot, in_window(track)));
            }
        }
        seen.scrollers
            .extend(layout.scrollers.iter().map(|scroller| (*scroller, layout.scale)));
        seen.is_mirrored = layout.is_mirrored;
        seen.items.extend(layout.items);
    }
    seen
}
