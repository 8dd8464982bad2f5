//! The functions that go between the screen and the scene.

use super::builder::{Builder, functions};
use crate::systems::scripts::error::RhaiResult;
use crate::systems::scripts::host::{Host, in_game};
use crate::systems::scripts::values::float;
use crate::systems::ui::{self, Screen};
use glam::{Vec2, Vec3};
use rhai::Dynamic;

pub(super) fn register(api: &mut Builder) {
    functions! { api, "The screen":
        "screen_size()" "The width and height of the screen, in the lengths of screen boxes" =>
            || in_game(|host| Ok(screen(host).size().extend(0.0)));
        "screen_pointer()" "Where the mouse is on the screen, from its top left, or `()`" =>
            || in_game(|host| Ok(point_or_unit(screen(host).pointer())));
        "to_screen(position)" "Where a point of the scene shows on the screen, or `()` if it is behind the camera" =>
            to_screen;
        "to_world(point, distance)"
            "The point of the scene that shows at a point of the screen. In 3D it is so far from the camera, or \
             without a distance on a collider, or else `()`" => to_world, to_world_at;
    }
}

fn screen(host: &Host) -> Screen {
    Screen::of(&host.sim, host.owner)
}

fn point_or_unit(point: Option<Vec2>) -> Dynamic {
    point.map_or(Dynamic::UNIT, |point| Dynamic::from(point.extend(0.0)))
}

fn to_screen(position: Vec3) -> RhaiResult<Dynamic> {
    in_game(|host| Ok(point_or_unit(screen(host).project(&host.sim, host.vector(position)?))))
}

fn to_world(point: Vec3) -> RhaiResult<Dynamic> {
    in_game(|host| {
        let ray = screen(host).ray(&host.sim, host.vector(point)?.truncate());
        let met = ray.and_then(|ray| ui::met_by(&mut host.sim, ray));
        Ok(met.map_or(Dynamic::UNIT, |(point, _)| Dynamic::from(point)))
    })
}

fn to_world_at(point: Vec3, distance: Dynamic) -> RhaiResult<Dynamic> {
    in_game(|host| {
        let distance = float(&distance)?;
        let ray = screen(host).ray(&host.sim, host.vector(point)?.truncate());
        Ok(ray.map_or(Dynamic::UNIT, |ray| {
            Dynamic::from(ray.origin + ray.direction * distance)
        }))
    })
}
