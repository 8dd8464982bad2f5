//! Between the points of the scene and those of a player's screen.

use super::panes::panes;
use crate::state::Sim;
use crate::systems::cameras::camera_of;
use backlot_document::Ray;
use backlot_world::{View, Viewpoint, frame};
use glam::{UVec2, Vec2, Vec3};

/// How a player's camera shows the scene, in the pixels of a picture.
pub(super) enum Projection {
    Flat(View),
    Spatial(Viewpoint),
}

impl Projection {
    /// `None` in a 3D scene without a camera.
    pub(super) fn of(sim: &Sim, player: Option<u8>, size: UVec2) -> Option<Self> {
        let camera = camera_of(sim, player);
        let mut world = sim.world.clone();
        world.live = true;
        if let Some(id) = camera {
            world.set_stance(id, sim.stance(id));
        }
        if world.scene().is_spatial() {
            return frame::viewpoint_of(&world, camera?, size.as_vec2()).map(Self::Spatial);
        }
        let view = camera.and_then(|id| frame::flat_view(&world, id, size));
        Some(Self::Flat(view.unwrap_or_else(|| frame::overview(&world, size))))
    }

    /// In 2D it starts at the point of the scene that shows there, and has no length.
    pub(super) fn ray(&self, pixel: Vec2) -> Ray {
        match self {
            Self::Flat(view) => Ray {
                origin: view.matrix().inverse().transform_point2(pixel).extend(0.0),
                direction: Vec3::ZERO,
            },
            Self::Spatial(viewpoint) => viewpoint.ray(pixel),
        }
    }

    fn project(&self, position: Vec3) -> Option<Vec2> {
        match self {
            Self::Flat(view) => Some(view.matrix().transform_point2(position.truncate())),
            Self::Spatial(viewpoint) => viewpoint.project(position),
        }
    }
}

/// A player's part of the window, in the lengths of the screen UI.
///
/// All that a game knows of the window comes with the pointer. While there is none, it goes by the size in the project's settings.
pub(crate) struct Screen {
    player: Option<u8>,
    pixels: UVec2,
    pointer: Option<Vec2>,
    /// The pixel at which the UI begins, and the pixels for each of its units.
    origin: Vec2,
    scale: f32,
}

impl Screen {
    /// In a split screen, what belongs to nobody has the first player's.
    pub(crate) fn of(sim: &Sim, player: Option<u8>) -> Self {
        let settings = sim.world.assets().settings();
        let pointer = sim.input(player).pointer;
        let window = pointer.map_or(settings.window(), |pointer| pointer.screen.max(UVec2::ONE));
        let panes = panes(sim, window);
        let pane = panes.iter().find(|pane| Some(pane.player) == player).or(panes.first());
        let corner = pane.map_or(UVec2::ZERO, |pane| pane.corner);
        let pixels = pane.map_or(window, |pane| pane.size);
        let (origin, scale) = backlot_world::screen::ui_origin_and_scale(settings, pixels);
        Self {
            player: pane.map(|pane| pane.player).or(player),
            pixels,
            pointer: pointer.map(|pointer| pointer.at.as_vec2() - corner.as_vec2()),
            origin,
            scale,
        }
    }

    pub(crate) fn size(&self) -> Vec2 {
        (self.pixels.as_vec2() - 2.0 * self.origin) / self.scale
    }

    pub(crate) fn pointer(&self) -> Option<Vec2> {
        Some((self.pointer? - self.origin) / self.scale)
    }

    pub(crate) fn project(&self, sim: &Sim, position: Vec3) -> Option<Vec2> {
        let pixel = Projection::of(sim, self.player, self.pixels)?.project(position)?;
        Some((pixel - self.origin) / self.scale)
    }

    pub(crate) fn ray(&self, sim: &Sim, point: Vec2) -> Option<Ray> {
        Some(Projection::of(sim, self.player, self.pixels)?.ray(self.origin + point * self.scale))
    }
}
