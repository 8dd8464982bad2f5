//! The picture that stands for an asset.

use crate::context::Cx;
use crate::media::{Thumbnail, fitted};
use crate::theme::icons::{self, Icon};
use crate::theme::{self, colors};
use crate::widgets::{self, paint_icon};
use backlot_document::components::{Animator, Bone};
use backlot_document::{Asset, AssetKind, AssetPath, Scene, TileSet};
use egui::{Color32, Rect, TextureHandle, Ui, Vec2, pos2, vec2};

fn is_skeleton(scene: &Scene) -> bool {
    scene.properties.root.is_some()
        && scene.entities().any(|entity| entity.has::<Bone>())
        && scene
            .entities()
            .all(|entity| entity.has::<Bone>() || entity.has::<Animator>() || entity.components().len() < 2)
}

pub fn paint_asset(ui: &Ui, cx: &mut Cx, path: &AssetPath, rect: Rect) {
    let Some(asset) = cx.editor.document().asset(path) else {
        return;
    };
    let colors = colors(ui);
    let icon = icons::of_asset(asset.kind());
    let thumbnail = match asset {
        Asset::Scene(scene) if is_skeleton(scene) => {
            return paint_symbol(ui, rect, icons::ICON_DIRECTIONS_WALK, colors.dim);
        }
        Asset::TileSet(set) if set.holds_values() => return paint_values(ui, set, rect),
        Asset::Clip(_) | Asset::Machine(_) | Asset::RuleGroup(_) => Some(Thumbnail::None),
        Asset::Blob(blob) if blob.kind() != AssetKind::Sound => Some(Thumbnail::None),
        _ => cx.pictures.thumbnail(cx.editor, path),
    };
    let margin = if rect.height() > 2.0 * theme::ICON {
        theme::GAP
    } else {
        0.0
    };
    match thumbnail {
        Some(Thumbnail::Image(texture)) => {
            let to = fitted(texture.size_vec2(), rect.shrink(margin));
            ui.painter().image(texture.id(), to, widgets::WHOLE, theme::UNTINTED);
        }
        Some(Thumbnail::Drawn(texture)) => paint_cut(ui, &texture, rect),
        Some(Thumbnail::Wave(peaks)) => {
            if let Asset::Blob(sound) = asset {
                let room = rect.shrink2(vec2(margin, rect.height() / 5.0));
                cx.sounds.paint_peaks(ui, sound, &peaks, room);
            }
        }
        Some(Thumbnail::Unreadable) => paint_symbol(ui, rect, icons::ICON_BROKEN_IMAGE, colors.error),
        Some(Thumbnail::None) => paint_symbol(ui, rect, icon, colors.dim),
        None => paint_symbol(ui, rect, icon, colors.line),
    }
}

/// In one of two sizes, since each size of a glyph takes room in the font's texture.
fn paint_symbol(ui: &Ui, rect: Rect, icon: Icon, ink: Color32) {
    let large = 2.0 * theme::ICON;
    let size = if rect.height() > large { large } else { theme::ICON };
    paint_icon(ui.painter(), rect.center(), icon, size, ink);
}

/// A wide picture is cut to fit, and a narrow one stands in the middle.
fn paint_cut(ui: &Ui, texture: &TextureHandle, room: Rect) {
    let aspect = texture.aspect_ratio();
    let size = room.size().min(vec2(room.height() * aspect, room.height()));
    let rect = Rect::from_center_size(room.center(), size);
    let half = 0.5 * rect.aspect_ratio() / aspect;
    let part = Rect::from_min_max(pos2(0.5 - half, 0.0), pos2(0.5 + half, 1.0));
    widgets::paint_texture(ui, texture.id(), rect, part);
}

fn paint_values(ui: &Ui, set: &TileSet, rect: Rect) {
    let step = (rect.height() * 0.4).min(22.0);
    for (index, (_, value)) in set.values().take(4).enumerate() {
        let centre = rect.center() + vec2((index % 2) as f32 - 0.5, (index / 2) as f32 - 0.5) * step;
        let square = Rect::from_center_size(centre, Vec2::splat(step * 0.9));
        ui.painter()
            .rect_filled(square, 3, theme::ink(backlot_model::Ink::Own(value.color)));
    }
}
