//! The picture behind a level.

use super::context::Level;
use super::loose::Loose;
use super::patterns::Pattern;
use backlot_document::components::{Repeat, Sprite, Transform};
use backlot_document::{AssetPath, Entity, ImageSettings, PixelRect};
use glam::{Vec2, uvec2, vec2};

pub(super) fn add(level: &mut Level) {
    let Some(reference) = level.listed["bgRelPath"].as_str() else {
        return;
    };
    let image = level
        .builder
        .image_or_placeholder(level.definitions.file, reference, ImageSettings::default());
    let (sprite, transform) = if level.listed.text("bgPos") == "Repeat" {
        repeated(level, image)
    } else {
        placed(level, image)
    };
    let mut entity = Entity::new(level.id_for("background"), "Background")
        .with(transform)
        .with(sprite);
    entity.locked = true;
    level.scene.push(None, entity);
}

fn sprite_of(image: AssetPath) -> Sprite {
    Sprite {
        image: Some(image),
        anchor: Vec2::ZERO,
        ..Sprite::default()
    }
}

/// Cropped and scaled as LDtk has worked out.
fn placed(level: &mut Level, image: AssetPath) -> (Sprite, Transform) {
    let place = &level.listed["__bgPos"];
    let crop: Vec<u32> = place
        .list("cropRect")
        .iter()
        .map(|side| side.as_f64().unwrap_or_default().round() as u32)
        .collect();
    let frame = match crop[..] {
        [x, y, width, height] if width > 0 && height > 0 => {
            let rect = PixelRect {
                position: uvec2(x, y),
                size: uvec2(width, height),
            };
            level.builder.frame(&image, rect)
        }
        _ => 0,
    };
    let scale = Some(place.point("scale"))
        .filter(|scale| scale.min_element() > 0.0)
        .unwrap_or(Vec2::ONE);
    let sprite = Sprite {
        frame,
        ..sprite_of(image)
    };
    let transform = Transform {
        scale,
        ..Transform::at(place.point("topLeftPx"))
    };
    (sprite, transform)
}

/// One of the copies has its pivot on the level's.
fn repeated(level: &mut Level, image: AssetPath) -> (Sprite, Transform) {
    let listed = level.listed;
    let size = listed.pair("pxWid", "pxHei");
    let tile = level.builder.document().image(&image).and_then(|image| image.size());
    let tile = tile.unwrap_or_default();
    let pivot = vec2(listed.number("bgPivotX", 0.5), listed.number("bgPivotY", 0.5));
    let origin = (pivot * (size - tile.as_vec2())).round();
    let pattern = Pattern {
        origin: origin.as_ivec2(),
        ..Pattern::repeating(&image, PixelRect::whole(tile), size.as_uvec2())
    };
    match level.patterns.image(image.stem(), pattern, level.builder) {
        Some(filled) => (sprite_of(filled), Transform::default()),
        // It looks the same within the level, and goes on beyond it.
        None => {
            let endless = Sprite {
                repeat: Repeat::Both,
                ..sprite_of(image)
            };
            (endless, Transform::at(origin))
        }
    }
}
