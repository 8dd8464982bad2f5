//! What the game's window shows through a camera: its scaling, its limits, and the glide from one camera to the next.

use super::contents::{Frame, View};
use super::flat::{Audience, frame_for};
use super::spatial::frame_from;
use super::spatial_drawings::drawn_boxes;
use crate::cameras::camera_stance;
use crate::extent::shader_of;
use crate::screen::{bars, fitted, has_bars};
use crate::space::Viewpoint;
use crate::world::World;
use backlot_document::components::{Billboard, Camera, Camera3d, CameraMode, ScreenEffect, Shape, Sprite, Traits};
use backlot_document::{Aabb, Bounds, Component, Entity, Id};
use glam::{UVec2, Vec2, Vec3, vec2};

/// The view that frames the whole scene, for one without a camera.
pub fn overview(world: &World, size: UVec2) -> View {
    View::framing(
        world.bounds().unwrap_or(Bounds::centred(Vec2::ZERO, size.as_vec2())),
        size,
    )
}

/// For a picture that is not the game's window, and that the project's scaling has no say in.
pub(super) fn frame_filling(world: &World, camera: Id, size: UVec2) -> Frame<'_> {
    let mut frame = unshaded_filling(world, camera, size);
    frame.shaders.extend(camera_shader(world, Some(camera)));
    frame
}

fn camera_shader(world: &World, camera: Option<Id>) -> Option<&Component> {
    screen_shader(world.scene().get(camera?)?)
}

/// The shader of a camera or a screen effect, unless the entity shows something of its own for that to draw.
fn screen_shader(entity: &Entity) -> Option<&Component> {
    let shows =
        entity.has::<Sprite>() || entity.has::<Billboard>() || entity.has_trait(Traits::GEOMETRY | Traits::DRAWN);
    if shows { None } else { shader_of(entity) }
}

fn unshaded_filling(world: &World, camera: Id, size: UVec2) -> Frame<'_> {
    if world.scene().is_spatial()
        && let Some(settings) = world.component::<Camera3d>(camera)
    {
        let place = camera_stance(world, camera).matrix();
        return frame_from(world, Viewpoint::through(settings, &place, size.as_vec2()));
    }
    let view = view_fitting(world, camera, size, size.as_vec2()).unwrap_or_else(|| overview(world, size));
    frame_for(world, view, Audience::Game { whole_pixels: false })
}

/// What a 2D camera shows in a window.
pub fn flat_view(world: &World, id: Id, size: UVec2) -> Option<View> {
    view_fitting(world, id, size, fitted(world.assets().settings(), size))
}

fn view_fitting(world: &World, id: Id, size: UVec2, fitted: Vec2) -> Option<View> {
    let camera = world.component::<Camera>(id)?;
    let mut view = view_from(
        world,
        camera,
        camera_stance(world, id).position.truncate(),
        size,
        fitted,
    );
    if camera.pixel_perfect {
        view.centre = view.centre.round();
    }
    Some(view)
}

/// Where Stay within lets a 2D camera be that wants to be at `position`, in a window of the project's size. The game
/// must be the same in any window, so it cannot go by the real one.
pub fn kept_within(world: &World, camera: &Camera, position: Vec3) -> Vec3 {
    let size = world.assets().settings().window();
    flat_view_at(world, camera, position, size).centre.extend(position.z)
}

/// What a 2D camera that wants to be at `position` shows in a window.
pub fn flat_view_at(world: &World, camera: &Camera, position: Vec3, size: UVec2) -> View {
    let fitted = fitted(world.assets().settings(), size);
    view_from(world, camera, position.truncate(), size, fitted)
}

fn view_from(world: &World, camera: &Camera, mut centre: Vec2, size: UVec2, fitted: Vec2) -> View {
    let mut zoom = fitted.y / camera.height.max(1.0);
    if camera.pixel_perfect && zoom >= 1.0 {
        zoom = zoom.floor();
    }
    if let Some(limits) = camera.stay_within
        && let Some(Bounds { min, max }) = world.bounds_of(limits)
    {
        let seen = if has_bars(world.assets().settings()) {
            fitted
        } else {
            size.as_vec2()
        };
        let slack = ((max - min - seen / zoom) / 2.0).max(Vec2::ZERO);
        let within = centre.max(min.midpoint(max) - slack).min(min.midpoint(max) + slack);
        centre = if world.component::<Shape>(limits).is_some() {
            within
        } else {
            // Above a level there is sky to look at.
            vec2(within.x, centre.y.min(max.y - seen.y / zoom / 2.0))
        };
    }
    View { centre, zoom, size }
}

/// What a 3D camera sees, or before the game what it will begin with.
pub fn viewpoint_of(world: &World, id: Id, size: Vec2) -> Option<Viewpoint> {
    let mut view = Viewpoint::through(
        world.component::<Camera3d>(id)?,
        &camera_stance(world, id).matrix(),
        size,
    );
    // Before the game, nothing hides the character that it looks out of.
    if !world.live && view.camera.mode == CameraMode::FirstPerson {
        view.see_past_body();
    }
    let taller = size.y / fitted(world.assets().settings(), size.as_uvec2()).y;
    if taller > 1.001 {
        let way = Vec2::from_angle(view.camera.field_of_view.to_radians() / 2.0);
        view.camera.field_of_view = 2.0 * vec2(way.x, way.y * taller).to_angle().to_degrees();
        view.camera.height *= taller;
    }
    Some(view)
}

/// What the shapes, lines and texts of a 3D scene cover.
pub fn drawn_bounds(world: &World, size: Vec2) -> Option<Aabb> {
    let any_view = Viewpoint::framing(Aabb::spanning(-Vec3::ONE, Vec3::ONE), size);
    let boxes = drawn_boxes(world, &any_view).into_iter();
    boxes.map(|(_, bounds)| bounds).reduce(Aabb::union)
}

fn spatial_frame(world: &World, camera: Option<Id>, fading: Option<(Id, f32)>, size: Vec2) -> Frame<'_> {
    let mut view = camera.and_then(|id| viewpoint_of(world, id, size)).unwrap_or_else(|| {
        let whole = world
            .space()
            .bounds()
            .or_else(|| drawn_bounds(world, size))
            .unwrap_or(Aabb::spanning(-Vec3::ONE, Vec3::ONE));
        Viewpoint::framing(whole, size)
    });
    if let Some((id, share)) = fading
        && let Some(last) = viewpoint_of(world, id, size)
    {
        view.position = view.position.lerp(last.position, share);
        view.turn = view.turn.slerp(last.turn, share);
        view.camera.field_of_view += (last.camera.field_of_view - view.camera.field_of_view) * share;
        view.camera.height += (last.camera.height - view.camera.height) * share;
    }
    frame_from(world, view)
}

fn flat_frame(world: &World, camera: Option<Id>, fading: Option<(Id, f32)>, size: UVec2) -> Frame<'_> {
    let Some(mut view) = camera.and_then(|id| flat_view(world, id, size)) else {
        return frame_for(world, overview(world, size), Audience::Still);
    };
    if let Some((id, share)) = fading
        && let Some(last) = flat_view(world, id, size)
    {
        view.centre = view.centre.lerp(last.centre, share);
        view.zoom = 1.0 / ((1.0 - share) / view.zoom + share / last.zoom);
    }
    let settings = camera.and_then(|id| world.component::<Camera>(id));
    let whole_pixels = settings.is_some_and(|settings| settings.pixel_perfect);
    frame_for(world, view, Audience::Game { whole_pixels })
}

/// Through a camera, with a share of the view of another that is `fading`; without one, of the whole scene.
pub fn frame_through(world: &World, camera: Option<Id>, fading: Option<(Id, f32)>, size: UVec2) -> Frame<'_> {
    let mut frame = if world.scene().is_spatial() {
        spatial_frame(world, camera, fading, size.as_vec2())
    } else {
        flat_frame(world, camera, fading, size)
    };
    frame.bars = bars(world.assets().settings(), size);
    frame.shaders.extend(camera_shader(world, camera));
    frame
}

/// What a camera shows, without screen UI, and without the cost of starting a game.
pub fn frame_of(world: &World, camera: Id, size: UVec2) -> Frame<'_> {
    frame_through(world, Some(camera), None, size)
}

/// What the camera that the game begins with shows, without screen UI.
pub fn first_frame(world: &World, size: UVec2) -> Frame<'_> {
    frame_through(world, world.camera(), None, size)
}

/// Adds what the scene's visible screen effects do.
pub fn apply_effects<'a>(world: &'a World, frame: &mut Frame<'a>) {
    let scene = world.scene();
    let shown = world.with::<ScreenEffect>().filter(|id| !scene.is_hidden(*id));
    // A camera's shader is its own, whatever else it has.
    let entities = shown
        .filter_map(|id| scene.get(id))
        .filter(|entity| !entity.has_trait(Traits::CAMERA));
    frame
        .shaders
        .extend(entities.filter_map(|entity| screen_shader(entity)));
    for (entity, effect) in world.all::<ScreenEffect>() {
        if !scene.is_hidden(entity.id) {
            frame.take_effect(effect);
        }
    }
}
