//! The picture that stands for an asset.

use crate::context::Cx;
use crate::theme::icons::{self, ICON_BROKEN_IMAGE};
use crate::theme::{self, colors};
use crate::widgets::{self, paint_icon};
use backlot_document::components::{Animator, Bone};
use backlot_document::{Asset, AssetKind, AssetPath, PixelRect, Scene};
use egui::{Rect, Ui, Vec2, pos2, vec2};

/// An image with more frames is a sheet of many things, and is shown as that.
pub const MOST_BUTTONS: u32 = 64;

pub fn paint_asset(ui: &Ui, cx: &mut Cx, path: &AssetPath, rect: Rect) {
    let document = cx.editor.document();
    let is_skeleton = |scene: &Scene| {
        scene.properties.root.is_some()
            && scene.entities().any(|entity| entity.has::<Bone>())
            && scene
                .entities()
                .all(|entity| entity.has::<Bone>() || entity.has::<Animator>() || entity.components().len() < 2)
    };
    let part = match document.asset(path) {
        Some(Asset::Scene(scene)) if is_skeleton(scene) => {
            return paint_icon(
                ui.painter(),
                rect.center(),
                icons::ICON_DIRECTIONS_WALK,
                2.0 * theme::ICON,
                colors(ui).dim,
            );
        }
        Some(Asset::Scene(_) | Asset::Model(_) | Asset::Material(_)) => {
            let Some((texture, aspect)) = cx.pictures.thumbnail(cx.editor, path) else {
                return;
            };
            // A wide picture is cut to fit, and a narrow one stands in the middle.
            let rect = Rect::from_center_size(
                rect.center(),
                rect.size().min(vec2(rect.height() * aspect, rect.height())),
            );
            let half = 0.5 * rect.aspect_ratio() / aspect;
            return widgets::paint_texture(
                ui,
                texture,
                rect,
                Rect::from_min_max(pos2(0.5 - half, 0.0), pos2(0.5 + half, 1.0)),
            );
        }
        Some(Asset::TileSet(set)) if set.holds_values() => {
            let squares = set.values().take(4).enumerate().map(|(index, (_, value))| {
                let centre = rect.center() + vec2((index % 2) as f32 - 0.5, (index / 2) as f32 - 0.5) * 22.0;
                egui::Shape::rect_filled(
                    Rect::from_center_size(centre, Vec2::splat(20.0)),
                    3,
                    theme::ink(backlot_model::Ink::Own(value.color)),
                )
            });
            return ui.painter().extend(squares);
        }
        Some(Asset::TileSet(set)) => set
            .images()
            .next()
            .and_then(|path| document.image(path))
            .and_then(|image| Some((image, PixelRect::whole(image.size()?)))),
        Some(Asset::Image(image)) if image.frame_count() > MOST_BUTTONS => {
            image.size().map(|size| (image, PixelRect::whole(size)))
        }
        Some(Asset::Image(image)) => image.frame(0).map(|frame| (image, frame)),
        Some(Asset::Blob(sound)) if sound.kind() == AssetKind::Sound => {
            match cx
                .sounds
                .paint(ui, sound, rect.shrink2(vec2(theme::GAP, rect.height() / 5.0)))
            {
                None => return,
                Some(_) => None,
            }
        }
        Some(asset @ (Asset::Clip(_) | Asset::Machine(_) | Asset::Link(_) | Asset::Blob(_))) => {
            return paint_icon(
                ui.painter(),
                rect.center(),
                icons::of_asset(asset.kind()),
                2.0 * theme::ICON,
                colors(ui).dim,
            );
        }
        None => None,
    };
    if !part.is_some_and(|(image, part)| {
        cx.pictures
            .paint_within(ui.painter(), image, part, rect.shrink(theme::GAP))
    }) {
        paint_icon(
            ui.painter(),
            rect.center(),
            ICON_BROKEN_IMAGE,
            1.5 * theme::ICON,
            colors(ui).error,
        );
    }
}
