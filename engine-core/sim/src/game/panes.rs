//! The split screen: the part of the window that each player has, and the screen UI that shows there.

use super::{Game, numbered};
use crate::{Layout, Placed, Players, Pointer, World};
use backlot_document::components::{Bar, Button, ScreenText, Widget};
use backlot_document::{Bounds, Entity, Id, Split};
use glam::{UVec2, Vec2, uvec2};

#[derive(Clone, Copy)]
pub(super) struct Pane {
    pub player: u8,
    pub corner: UVec2,
    pub size: UVec2,
}

impl Pane {
    /// The lines that part it from the panes to its left and above. They lie over those, so that each pane keeps a whole share.
    pub(super) fn edges(self) -> impl Iterator<Item = Bounds> {
        let Bounds { min, max } = self.area();
        let edges = [(min.x, max.with_x(min.x)), (min.y, max.with_y(min.y))];
        edges
            .into_iter()
            .filter(|(from, _)| *from > 0.0)
            .map(move |(_, max)| Bounds { min, max }.grown(1.0))
    }

    pub(super) fn area(self) -> Bounds {
        Bounds {
            min: self.corner.as_vec2(),
            max: (self.corner + self.size).as_vec2(),
        }
    }
}

/// Whether a box is part of a panel that tells of a `#` variable, and has nothing to press.
fn is_for_each(picture: &World, id: Id) -> bool {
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
    let all = || picture.scene().branch(top.id);
    all().any(|entity| is_numbered(entity)) && !all().any(|entity| entity.has::<Button>())
}

impl Game {
    /// Whether the players at this machine look through different cameras.
    pub fn is_split(&self) -> bool {
        let mut cameras = self
            .players()
            .iter()
            .map(|player| self.cameras.of(&self.world, Some(player)));
        self.carried.party.online.is_none()
            && cameras
                .next()
                .is_some_and(|first| cameras.any(|camera| camera != first))
    }

    /// Of a window of this size. There are none unless it is split.
    pub(super) fn panes(&self, window: UVec2) -> impl Iterator<Item = Pane> + use<> {
        let players = if self.is_split() {
            self.players()
        } else {
            Players::default()
        };
        let grid = match (players.iter().count() as u32, self.world.assets().settings().split) {
            (..=2, Split::Stacked) => uvec2(1, 2),
            (..=2, _) => uvec2(2, 1),
            (count, _) => uvec2(count.div_ceil(2), 2),
        };
        let size = (window / grid).max(UVec2::ONE);
        let corner = move |at: u32| uvec2(at % grid.x, at / grid.x) * size;
        players.iter().zip(0..).map(move |(player, at)| Pane {
            player,
            corner: corner(at),
            size,
        })
    }

    /// The player whose view the pointer is over, and where in that it is.
    pub(super) fn in_pane(&self, pointer: Pointer, player: Option<u8>) -> (Pointer, Option<u8>) {
        let pane = self
            .panes(pointer.screen)
            .find(|pane| pane.area().contains(pointer.at.as_vec2()));
        pane.map_or((pointer, player), |Pane { player, corner, size }| {
            (
                Pointer {
                    at: pointer.at - corner.as_ivec2(),
                    screen: size,
                    ..pointer
                },
                Some(player),
            )
        })
    }

    pub(super) fn is_shown(&self, entity: &Entity, widget: &Widget) -> bool {
        self.allows(&numbered(&widget.shown_when, || self.owner(entity.id)))
    }

    /// The screen UI of some players, and with `common` that of nobody too.
    pub(super) fn layout_for(&self, picture: &World, size: UVec2, players: Players, common: bool) -> Layout {
        let mut layout = picture.layout(size, |entity, widget| {
            self.is_shown(entity, widget) && !crate::touch::is_for_touch(entity)
        });
        let is_split = self.is_split();
        if !is_split && self.carried.party.online.is_none() && self.players().iter().nth(1).is_some() {
            self.stack(&mut layout);
        }
        let is_common = |id| !is_split || !is_for_each(picture, id);
        layout.boxes.retain(|placed| {
            self.owner(placed.id)
                .map_or_else(|| common == is_common(placed.id), |owner| players.has(owner))
        });
        layout.player = players.iter().next();
        layout
    }

    /// On a screen that players share, one's box that would lie just on another's goes under or over that.
    fn stack(&self, layout: &mut Layout) {
        let (mut taken, mut moved) = (Vec::<(u8, Bounds)>::new(), None);
        for placed in &mut layout.boxes {
            let Some(player) = self.owner(placed.id) else { continue };
            let is_under = |(top, _): &(Id, Vec2)| self.world.scene().lineage(placed.id).any(|above| above.id == *top);
            let by = moved.filter(is_under).map(|(_, by)| by).unwrap_or_else(|| {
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
            });
            placed.bounds = Bounds {
                min: placed.bounds.min + by,
                max: placed.bounds.max + by,
            };
        }
    }

    /// The boxes that some players see, back to front, in the pixels of their window.
    pub(super) fn boxes_for(&self, players: Players, window: UVec2) -> Vec<Placed> {
        let panes = self.panes(window).filter(|pane| players.has(pane.player));
        let in_panes = panes.map(|pane| {
            (
                pane.corner,
                self.layout_for(&self.world, pane.size, Players::default().with(pane.player), false),
            )
        });
        let whole = self.layout_for(
            &self.world,
            window,
            if self.is_split() { Players::default() } else { players },
            true,
        );
        let mut boxes = Vec::new();
        for (corner, layout) in in_panes.chain([(UVec2::ZERO, whole)]) {
            for mut placed in layout.boxes.iter().copied() {
                let Bounds { min, max } = layout.in_pixels(placed.bounds);
                placed.bounds = Bounds {
                    min: min + corner.as_vec2(),
                    max: max + corner.as_vec2(),
                };
                boxes.push(placed);
            }
        }
        boxes
    }
}
