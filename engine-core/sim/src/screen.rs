//! What the game's window shows through a camera: its scaling, its limits, and the glide from one camera to the next.

use crate::scenery::Audience;
use crate::touch::is_for_touch;
use crate::{Frame, View, Viewpoint, World};
use backlot_document::components::{Camera, Camera3d, Shape};
use backlot_document::{Aabb, Bounds, Id, Scaling};
use glam::{UVec2, Vec2, Vec3, vec2};

impl World {
    /// The part of a picture that a camera's own view fills.
    pub(crate) fn fitted(&self, size: UVec2) -> Vec2 {
        let (settings, size) = (self.assets().settings(), size.as_vec2());
        let shape = settings.window().as_vec2();
        let most = shape * (size / shape).min_element();
        // Keeping the height of a wide game on an upright phone would show a slit of it.
        let is_turned = size.x < size.y && shape.x > shape.y;
        let fitted = match settings.scaling {
            Scaling::Widen if !is_turned => size,
            Scaling::Whole => match (most.y + 0.5) / settings.ui_height.clamp(32.0, 8192.0) {
                times @ 1.0.. => (most * (most.y + 0.5) / most.y * times.floor() / times).min(size),
                _ => most,
            },
            _ => most,
        };
        fitted.round().max(Vec2::ONE)
    }

    fn has_bars(&self) -> bool {
        matches!(self.assets().settings().scaling, Scaling::Bars | Scaling::Whole)
    }

    /// The width of the black bars at the left and right, and the height of those at the top and bottom.
    pub(crate) fn bars(&self, size: UVec2) -> UVec2 {
        if self.has_bars() {
            size.saturating_sub(self.fitted(size).as_uvec2()) / 2
        } else {
            UVec2::ZERO
        }
    }

    /// For a picture that is not the game's window, and that the project's scaling has no say in.
    pub(crate) fn frame_filling(&self, camera: Id, size: UVec2) -> Frame<'_> {
        match self
            .scene()
            .get(camera)
            .and_then(|entity| entity.get::<Camera3d>())
            .filter(|_| self.scene().is_spatial())
        {
            Some(settings) => self.frame_from(Viewpoint::through(
                settings,
                &self.camera_stance(camera).matrix(),
                size.as_vec2(),
            )),
            None => {
                let view = self
                    .view_fitting(camera, size, size.as_vec2())
                    .unwrap_or_else(|| self.overview(size));
                self.frame_for(view, Audience::Game { whole_pixels: false })
            }
        }
    }

    pub(crate) fn flat_view(&self, id: Id, size: UVec2) -> Option<View> {
        self.view_fitting(id, size, self.fitted(size))
    }

    fn view_fitting(&self, id: Id, size: UVec2, fitted: Vec2) -> Option<View> {
        let camera = self.scene().get(id)?.get::<Camera>()?;
        let view = self.view_from(camera, self.camera_stance(id).position.truncate(), size, fitted);
        Some(View {
            centre: if camera.pixel_perfect {
                view.centre.round()
            } else {
                view.centre
            },
            ..view
        })
    }

    /// Where Stay within lets a 2D camera be that wants to be at `position`, in a window of the project's size. The game
    /// must be the same in any window, so it cannot go by the real one.
    pub(crate) fn kept_within(&self, camera: &Camera, position: Vec3) -> Vec3 {
        let size = self.assets().settings().window();
        self.view_from(camera, position.truncate(), size, self.fitted(size))
            .centre
            .extend(position.z)
    }

    fn view_from(&self, camera: &Camera, mut centre: Vec2, size: UVec2, fitted: Vec2) -> View {
        let mut zoom = fitted.y / camera.height.max(1.0);
        if camera.pixel_perfect && zoom >= 1.0 {
            zoom = zoom.floor();
        }
        if let Some((limits, Some(Bounds { min, max }))) = camera
            .stay_within
            .and_then(|id| Some((self.scene().get(id)?, self.bounds_of(id))))
        {
            let seen = if self.has_bars() { fitted } else { size.as_vec2() };
            let slack = ((max - min - seen / zoom) / 2.0).max(Vec2::ZERO);
            let within = centre.max(min.midpoint(max) - slack).min(min.midpoint(max) + slack);
            // Above a level there is sky to look at.
            centre = if limits.has::<Shape>() {
                within
            } else {
                vec2(within.x, centre.y.min(max.y - seen.y / zoom / 2.0))
            };
        }
        View { centre, zoom, size }
    }

    /// What a 3D camera sees, or before the game what it will begin with.
    pub fn viewpoint_of(&self, id: Id, size: Vec2) -> Option<Viewpoint> {
        let mut view = Viewpoint::through(
            self.scene().get(id)?.get::<Camera3d>()?,
            &self.camera_stance(id).matrix(),
            size,
        );
        // Before the game, nothing hides the character that it looks out of.
        if !self.live && view.camera.mode == backlot_document::components::CameraMode::FirstPerson {
            view.see_past_body();
        }
        let taller = size.y / self.fitted(size.as_uvec2()).y;
        if taller > 1.001 {
            let way = Vec2::from_angle(view.camera.field_of_view.to_radians() / 2.0);
            view.camera.field_of_view = 2.0 * vec2(way.x, way.y * taller).to_angle().to_degrees();
            view.camera.height *= taller;
        }
        Some(view)
    }

    /// Through a camera, with a share of the view of another that is `fading`; without one, of the whole scene.
    pub(crate) fn frame_through(&self, camera: Option<Id>, fading: Option<(Id, f32)>, size: UVec2) -> Frame<'_> {
        let mut frame = if self.scene().is_spatial() {
            let whole = || self.space().bounds().unwrap_or(Aabb::spanning(-Vec3::ONE, Vec3::ONE));
            let of = |id| self.viewpoint_of(id, size.as_vec2());
            let mut view = camera
                .and_then(of)
                .unwrap_or_else(|| Viewpoint::framing(whole(), size.as_vec2()));
            if let Some((last, share)) = fading.and_then(|(id, share)| Some((of(id)?, share))) {
                (view.position, view.turn) = (
                    view.position.lerp(last.position, share),
                    view.turn.slerp(last.turn, share),
                );
                view.camera.field_of_view += (last.camera.field_of_view - view.camera.field_of_view) * share;
                view.camera.height += (last.camera.height - view.camera.height) * share;
            }
            self.frame_from(view)
        } else if let Some(mut view) = camera.and_then(|id| self.flat_view(id, size)) {
            if let Some((last, share)) = fading.and_then(|(id, share)| Some((self.flat_view(id, size)?, share))) {
                view.centre = view.centre.lerp(last.centre, share);
                view.zoom = 1.0 / ((1.0 - share) / view.zoom + share / last.zoom);
            }
            let settings = camera.and_then(|id| self.scene().get(id)?.get::<Camera>());
            self.frame_for(
                view,
                Audience::Game {
                    whole_pixels: settings.is_some_and(|settings| settings.pixel_perfect),
                },
            )
        } else {
            self.frame_for(self.overview(size), Audience::Still)
        };
        frame.bars = self.bars(size);
        frame
    }

    /// What a camera shows, without screen UI, and without the cost of starting a game.
    pub fn frame_of(&self, camera: Id, size: UVec2) -> Frame<'_> {
        self.frame_through(Some(camera), None, size)
    }

    /// Adds what the scene's visible screen effects do.
    pub fn apply_effects(&self, frame: &mut Frame) {
        let visible = self
            .all::<backlot_document::components::ScreenEffect>()
            .filter(|(entity, _)| !self.scene().is_hidden(entity.id));
        visible.for_each(|(_, effect)| frame.take_effect(effect));
    }

    /// What the camera that the game begins with shows, without screen UI.
    pub fn first_frame(&self, size: UVec2) -> Frame<'_> {
        self.frame_through(self.camera(), None, size)
    }

    /// That with the screen UI which is always shown: a picture to know a scene by.
    pub fn cover(&self, size: UVec2) -> Frame<'_> {
        let mut frame = self.first_frame(size);
        self.dress(
            &mut frame,
            &self.layout(size, |entity, widget| {
                widget.shown_when.is_empty() && !is_for_touch(entity)
            }),
            None,
        );
        frame
    }
}

impl Viewpoint {
    /// Cuts away what is as near as the body of the character that it looks out of.
    pub(crate) fn see_past_body(&mut self) {
        self.camera.near = self.camera.near.max(0.5).min(self.camera.far / 2.0);
    }
}
