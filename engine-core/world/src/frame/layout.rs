//! Where the boxes of the screen UI are in a picture of some size.

use super::camera::{bars, fitted};
use crate::world::World;
use backlot_document::components::Widget;
use backlot_document::{Bounds, Entity, Id, Settings};
use glam::{UVec2, Vec2};

/// A screen box. Its lengths are those of the UI.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placed {
    pub id: Id,
    pub bounds: Bounds,
    /// The box that it lies in, or the screen.
    pub parent: Bounds,
    pub(super) opacity: f32,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// Back to front.
    pub boxes: Vec<Placed>,
    /// The picture's pixels for each one of the UI, and the pixel at which that begins.
    pub scale: f32,
    pub origin: Vec2,
    pub screen: Bounds,
    /// The player that a `#` stands for in what belongs to nobody.
    pub player: Option<u8>,
}

impl Layout {
    pub fn in_pixels(&self, bounds: Bounds) -> Bounds {
        let [min, max] = [bounds.min, bounds.max].map(|corner| (self.origin + corner * self.scale).round());
        Bounds { min, max }
    }
}

/// The pixel at which the UI begins in a picture, and the picture's pixels for each one of the UI.
pub fn ui_origin_and_scale(settings: &Settings, size: UVec2) -> (Vec2, f32) {
    let scale = fitted(settings, size).y / settings.ui_height.clamp(32.0, 8192.0);
    (bars(settings, size).as_vec2(), scale)
}

/// The boxes that are not hidden, and that `shows`, with all that they lie in.
pub fn layout(world: &World, size: UVec2, shows: impl Fn(&Entity, &Widget) -> bool) -> Layout {
    let scene = world.scene();
    let (origin, scale) = ui_origin_and_scale(world.assets().settings(), size);
    let screen = Bounds {
        min: Vec2::ZERO,
        max: (size.as_vec2() - 2.0 * origin) / scale,
    };

    let is_root = |entity: &&Entity| {
        let parent = entity.parent.and_then(|id| scene.get(id));
        parent.is_none_or(|parent| !parent.has::<Widget>() && !scene.is_hidden(parent.id))
    };
    let roots = world.all::<Widget>().map(|(entity, _)| entity).filter(is_root);
    let mut stack: Vec<_> = roots.map(|entity| (entity, screen, 1.0)).collect();
    stack.sort_by_cached_key(|(entity, ..)| std::cmp::Reverse(scene.drawing_key(entity.id)));

    let mut boxes = Vec::new();
    while let Some((entity, parent, opacity_above)) = stack.pop() {
        let Some(widget) = entity.get::<Widget>() else {
            continue;
        };
        if entity.hidden || !shows(entity, widget) {
            continue;
        }
        let bounds = widget.within(parent);
        let opacity = opacity_above * widget.opacity.clamp(0.0, 1.0);
        boxes.push(Placed {
            id: entity.id,
            bounds,
            parent,
            opacity,
        });
        stack.extend(
            scene
                .children(Some(entity.id))
                .rev()
                .map(|child| (&**child, bounds, opacity)),
        );
    }
    Layout {
        boxes,
        scale,
        origin,
        screen,
        player: None,
    }
}
