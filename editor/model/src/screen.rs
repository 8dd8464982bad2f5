//! The view in which the screen UI is laid out, and its boxes are dragged.

use crate::Editor;
use backlot_document::components::{ScreenEffect, Widget};
use backlot_document::{Bounds, Entity, Id};
use backlot_sim::{Frame, Layout};
use glam::{UVec2, Vec2};

/// How far a box usually keeps from an edge.
pub(crate) const MARGIN: f32 = 6.0;

/// A box that has just been given another anchor keeps as far from the edges there as it did from the last ones.
pub(crate) fn reanchored(old: &Widget, new: &Widget) -> Widget {
    let margin = Vec2::select(
        old.anchor.share().cmpeq(Vec2::splat(0.5)),
        Vec2::splat(MARGIN),
        old.offset.abs(),
    );
    let kept = new.stretch.axes() | old.anchor.share().cmpeq(new.anchor.share());
    Widget {
        offset: Vec2::select(kept, new.offset, margin * (1.0 - 2.0 * new.anchor.share())),
        ..new.clone()
    }
}

impl Editor {
    /// Selecting a part of the screen brings its view, and selecting anything else the scene.
    pub(crate) fn fit_screen_view(&mut self) {
        let is_part = self
            .selected()
            .next()
            .map(|entity| entity.has::<Widget>() || entity.has::<ScreenEffect>());
        self.laying_out = is_part.unwrap_or(self.laying_out);
    }

    /// A box that waits for a variable shows while it, or something in it, is selected.
    pub fn screen_layout(&self, size: UVec2) -> Option<Layout> {
        let world = self.world()?;
        let is_wanted = |id: Id| {
            self.selection
                .iter()
                .take(64)
                .any(|selected| world.scene().lineage(*selected).any(|above| above.id == id))
        };
        let is_on = |name: &str| self.play.as_ref().is_some_and(|play| play.runner.game().is_on(name));
        Some(world.layout(size, |entity, widget| {
            widget.shown_when.is_empty() || is_on(&widget.shown_when) || is_wanted(entity.id)
        }))
    }

    /// What the game's camera sees, under the screen UI.
    pub fn screen_frame(&self, size: UVec2, seconds: f32) -> Option<Frame<'_>> {
        let (world, game) = (self.world()?, self.play.as_ref().map(|play| play.runner.game()));
        let mut frame = game
            .and_then(backlot_sim::Game::camera)
            .map_or_else(|| world.first_frame(size), |camera| world.frame_of(camera, size));
        self.enliven(
            &mut frame,
            if self.timeline.is_posing() {
                self.timeline.time()
            } else {
                seconds
            },
        );
        world.apply_effects(&mut frame);
        world.dress(&mut frame, &self.screen_layout(size)?, game);
        Some(frame)
    }

    /// Gives a frame of the scene its time and its particles: the game's, or else a preview.
    pub fn enliven<'a>(&'a self, frame: &mut Frame<'a>, seconds: f32) {
        let Some(world) = self.world() else { return };
        (frame.seconds, frame.particles) = match self.play.as_ref().map(|play| play.runner.game()) {
            Some(game) => (
                game.clock() as f32 * world.assets().settings().tick(),
                game.particles(world, 1.0),
            ),
            None => (seconds, world.preview_particles(seconds)),
        };
    }

    /// Shows boxes where they are being dragged to, each with the box that it lies in. A gesture is then open.
    pub fn preview_boxes(&mut self, boxes: &[(Id, Bounds, Bounds)]) {
        let placed = |(id, wanted, parent): &(Id, Bounds, Bounds)| {
            let entity = self
                .scene()?
                .get(*id)
                .filter(|_| self.scene().is_some_and(|scene| !scene.is_locked(*id)))?;
            Some(Entity::clone(entity).with(entity.get::<Widget>()?.covering(*wanted, *parent)))
        };
        self.preview(self.put(Vec::from_iter(boxes.iter().filter_map(placed))));
    }

    pub(crate) fn nudge_boxes(&mut self, by: Vec2) {
        let patches = self.changed(&self.selection, |entity| {
            entity.get::<Widget>().cloned().into_iter().for_each(|widget| {
                entity.set(Widget {
                    offset: widget.offset + by,
                    ..widget
                })
            })
        });
        self.apply(self.label("Nudge"), patches);
    }
}
