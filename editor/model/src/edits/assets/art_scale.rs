//! Making 2D things suit the size of the project's art. Defaults and starter pictures are made for tiles of 16 pixels.

use crate::editor::Editor;
use backlot_document::components::{Camera, Light2d, Platformer, TopDown};
use backlot_document::{Entity, Settings};
use glam::Vec3;

/// Multiplies the lengths and speeds of one component, or of all.
pub(crate) fn scale_fields(entity: &mut Entity, by: f32, only: Option<&str>) {
    let has = |name: &str| only.is_none_or(|only| only == name);
    if has("Platformer")
        && let Some(platformer) = entity.get::<Platformer>().cloned()
    {
        let [speed, jump_height, climb_speed] =
            [platformer.speed, platformer.jump_height, platformer.climb_speed].map(|value| (value * by).min(5000.0));
        entity.set(Platformer {
            speed,
            jump_height,
            climb_speed,
            ..platformer
        });
    }
    if has("TopDown")
        && let Some(top_down) = entity.get::<TopDown>().cloned()
    {
        entity.set(TopDown {
            speed: (top_down.speed * by).min(5000.0),
            ..top_down
        });
    }
    if has("Light2d")
        && let Some(light) = entity.get::<Light2d>().cloned()
    {
        entity.set(Light2d {
            range: (light.range * by).clamp(1.0, 5000.0),
            wall_depth: (light.wall_depth * by).min(5000.0),
            ..light
        });
    }
    if has("Camera")
        && let Some(camera) = entity.get::<Camera>().cloned()
    {
        entity.set(Camera {
            height: (camera.height * by).max(8.0),
            dead_zone: camera.dead_zone * by,
            offset: camera.offset * by,
            ..camera
        });
    }
}

/// How many times as large as the defaults things are in this project's 2D scenes.
pub(crate) fn art_scale(editor: &Editor) -> f32 {
    editor.document().settings().metre(false) / Settings::default().metre
}

/// A metre to the right and a metre up, in the scene's units.
pub(crate) fn metre_axes(editor: &Editor) -> (Vec3, Vec3) {
    let metre = metre(editor);
    let up = if editor.is_spatial() { metre } else { -metre };
    (Vec3::X * metre, Vec3::Y * up)
}

/// In the units of the scene in view.
pub(crate) fn metre(editor: &Editor) -> f32 {
    editor.document().settings().metre(editor.is_spatial())
}
