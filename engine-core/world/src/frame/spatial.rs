//! Builds the frame of a 3D scene: its objects, with the lights and the environment that apply.

use super::contents::{Frame, Spatial, View};
use super::spatial_drawings::drawings;
use crate::space::Viewpoint;
use crate::world::World;
use backlot_document::Color;
use backlot_document::components::{Environment, Light, LightKind};
use glam::Vec2;

/// A scene with neither a sun nor an environment, such as a prefab or an imported model, is given daylight.
pub fn frame_from(world: &World, viewpoint: Viewpoint) -> Frame<'_> {
    let scene = world.scene();
    let first = world
        .markers::<Environment>()
        .min_by_key(|(id, ..)| scene.drawing_key(*id));
    let environment = first.map(|(_, environment, _)| environment.clone());
    let (mut suns, lamps): (Vec<_>, Vec<_>) = world
        .markers::<Light>()
        .partition(|(_, light, _)| light.kind == LightKind::Directional);
    suns.sort_by_cached_key(|(id, ..)| scene.drawing_key(*id));

    let mut lights = Vec::new();
    if environment.is_none() && suns.is_empty() {
        let (sun, place) = Light::sun();
        lights.push((sun, place.matrix()));
    }
    lights.extend(
        suns.into_iter()
            .chain(lamps)
            .map(|(_, light, matrix)| (light.clone(), *matrix)),
    );

    let view = View {
        centre: Vec2::ZERO,
        zoom: 1.0,
        size: viewpoint.size.as_uvec2(),
    };
    let spatial = Spatial {
        drawings: drawings(world, &viewpoint),
        ..Spatial::new(world.space(), viewpoint, environment.unwrap_or_default(), lights)
    };
    Frame {
        spatial: Some(spatial),
        ..Frame::new(world.assets(), Color::BLACK, view)
    }
}
