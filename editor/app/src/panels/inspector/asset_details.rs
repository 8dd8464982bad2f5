//! What the Inspector shows for a selected asset.

use super::surfaces::{self, Turntable};
use crate::context::Cx;
use crate::media::paint_image_within;
use crate::panels::assets::{commands, paint_asset};
use crate::theme::{self, MOST_BUTTONS, colors};
use crate::widgets::DraggedAsset;
use crate::widgets::{self, dim, strong};
use backlot_document::{Asset, AssetKind, AssetPath, Form, Image, Language, PixelRect, Theme};
use backlot_model::edits::assets::library;
use egui::style::ScrollStyle;
use egui::{Role, Sense, Ui, Vec2, vec2};
use std::sync::{Arc, LazyLock};

const FRAME_SIDE: f32 = 40.0;
const MOST_FRAMES: u32 = 512;

static THEME: LazyLock<Form> = LazyLock::new(Form::of::<Theme>);
static LANGUAGE: LazyLock<Form> = LazyLock::new(Form::of::<Language>);

/// The rows of an asset that is nothing but its fields.
fn fields<T: serde::Serialize + serde::de::DeserializeOwned>(
    ui: &mut Ui,
    cx: &mut Cx,
    path: &AssetPath,
    form: &Form,
    value: &T,
    as_asset: fn(Arc<T>) -> Asset,
) {
    if let Some((field, changed)) = widgets::edit_struct(ui, widgets::FormCx::of(cx.editor.document()), form, value) {
        let (edited, asset) = (path.clone(), as_asset(Arc::new(changed)));
        cx.edit(move |editor| library::preview_asset(editor, &edited, asset));
        cx.editing(ui, format!("Change the {field} of {}", path.stem()));
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx, path: &AssetPath, turntable: &mut Turntable) {
    let Some(asset) = cx.editor.document().asset(path).cloned() else {
        return;
    };
    let selection = &cx.shared.library.selection;
    if selection.len() > 1 && selection.contains(path) {
        strong(ui, format!("{} assets", selection.len()));
        return buttons(ui, cx, asset.kind(), path);
    }
    strong(ui, asset.name(path));
    dim(ui, path.as_str());
    match &asset {
        Asset::Material(material) => {
            turntable.show(ui, cx, path);
            surfaces::material(ui, cx, path, material);
        }
        Asset::Model(model) => {
            turntable.show(ui, cx, path);
            surfaces::model(ui, cx, path, model);
        }
        Asset::Scene(scene) if scene.is_spatial() && scene.properties.root.is_some() => turntable.show(ui, cx, path),
        Asset::Clip(clip) => crate::panels::timeline::clip_details(ui, cx, path, clip),
        Asset::Theme(theme) => fields(ui, cx, path, &THEME, &**theme, Asset::Theme),
        Asset::Language(language) => fields(ui, cx, path, &LANGUAGE, &**language, Asset::Language),
        Asset::Machine(_) | Asset::RuleGroup(_) | Asset::Link(_) => {}
        Asset::Blob(blob) if blob.kind() == AssetKind::Sound => {
            let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 80.0), Sense::hover());
            ui.painter().rect_filled(rect, theme::RADIUS, colors(ui).field);
            match cx.sounds.paint(ui, blob, rect.shrink(theme::PAD)) {
                Some(why) => ui.colored_label(colors(ui).error, why.to_string()),
                None => dim(
                    ui,
                    format!(
                        "{:.2} s. Drag it into the viewport, choose it as the Sound of a pickup or the like, or play it by a rule.",
                        blob.seconds().unwrap_or_default()
                    ),
                ),
            };
        }
        Asset::Blob(blob) if blob.kind() == AssetKind::Table => match blob.table() {
            Ok(table) => {
                let cell = table
                    .rows
                    .first()
                    .zip(table.columns.get(1))
                    .map_or("row.column".into(), |(row, column)| format!("{}.{column}", row[0]));
                dim(
                    ui,
                    format!(
                        "{} rows, with {}. A text shows a cell as {{{}.{cell}}}.",
                        table.rows.len(),
                        table.columns.join(", "),
                        path.stem()
                    ),
                );
            }
            Err(error) => {
                ui.colored_label(colors(ui).error, format!("Line {}: {error}", error.line));
            }
        },
        Asset::Blob(_) => {}
        _ => {
            let size = vec2(ui.available_width(), (ui.available_width() * 9.0 / 16.0).round());
            let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
            ui.painter().rect_filled(rect, theme::RADIUS, colors(ui).field);
            paint_large(ui, cx, path, rect);
        }
    }
    if let Some(image) = cx.editor.document().image(path).cloned() {
        match (image.pixels(), image.frame_count()) {
            (Err(why), _) => ui.colored_label(colors(ui).error, why.to_string()),
            (Ok(pixels), 1) => dim(
                ui,
                format!(
                    "{} × {} px. Drag it from Assets into the viewport.",
                    pixels.width(),
                    pixels.height()
                ),
            ),
            (Ok(_), count) => dim(ui, format!("{count} frames. Drag one into the viewport.")),
        };
        frames(ui, &image, None, |response, frame| {
            response.dnd_set_drag_payload(DraggedAsset {
                path: path.clone(),
                frame,
            })
        });
    }
    super::source_details::show(ui, cx, asset.kind(), path);
    buttons(ui, cx, asset.kind(), path);
}

/// An image is shown with all its pixels, which its thumbnail may lack.
fn paint_large(ui: &Ui, cx: &mut Cx, path: &AssetPath, rect: egui::Rect) {
    let image = cx.editor.document().image(path);
    let part = image.and_then(|image| match image.frame_count() {
        ..=MOST_BUTTONS => image.frame(0),
        _ => image.size().map(PixelRect::whole),
    });
    let room = rect.shrink(theme::GAP);
    if !(image.zip(part)).is_some_and(|(image, part)| paint_image_within(ui.painter(), image, part, room)) {
        paint_asset(ui, cx, path, rect);
    }
}

fn buttons(ui: &mut Ui, cx: &mut Cx, kind: AssetKind, path: &AssetPath) {
    ui.add_space(theme::GAP);
    commands(cx, &ui.ctx().clone(), kind, path, |label| {
        ui.add_sized(vec2(ui.available_width(), theme::ROW), egui::Button::new(label))
            .clicked()
    });
}

/// The frames of a sliced image as small buttons; `each` is given every one.
pub fn frames(ui: &mut Ui, image: &Image, current: Option<u32>, mut each: impl FnMut(egui::Response, u32)) {
    if image.frame_count() < 2 {
        return;
    }
    // Rows break where the sheet's do, which is often by the way that a figure faces.
    let count = image.frame_count();
    let columns = image.grid_count().x;
    let is_large = count > MOST_BUTTONS && columns > 1;
    let (side, gap) = if is_large {
        (FRAME_SIDE / 2.0, 0.0)
    } else {
        (FRAME_SIDE, theme::GAP)
    };
    let mut button = |ui: &mut Ui, frame: u32| {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click_and_drag());
        if !ui.is_rect_visible(rect) && is_large {
            return;
        }
        let fill = if response.hovered() {
            colors(ui).hover
        } else {
            colors(ui).field
        };
        ui.painter()
            .rect_filled(rect, if is_large { 0 } else { theme::RADIUS }, fill);
        if let Some(part) = image.frame(frame) {
            paint_image_within(ui.painter(), image, part, rect.shrink(gap / 2.0));
        }
        if current == Some(frame) {
            ui.painter()
                .rect_stroke(rect, theme::RADIUS, (2.0, colors(ui).accent), egui::StrokeKind::Inside);
        }
        let name = format!("Frame {frame}");
        each(widgets::named(response, Role::Button, &name).on_hover_text(name), frame);
    };
    ui.scope(|ui| {
        let spacing = ui.spacing_mut();
        spacing.item_spacing = Vec2::splat(gap);
        spacing.interact_size.y = side;
        spacing.scroll = ScrollStyle::thin();
        if is_large {
            let area = egui::ScrollArea::both().id_salt("sheet").max_height(6.0 * FRAME_SIDE);
            area.show_rows(ui, side, count.div_ceil(columns) as usize, |ui, rows| {
                for first in rows.map(|row| row as u32 * columns) {
                    ui.horizontal(|ui| {
                        for frame in first..count.min(first + columns.min(MOST_FRAMES)) {
                            button(ui, frame);
                        }
                    });
                }
            });
            return;
        }
        let wrapped = |ui: &mut Ui| {
            for frame in 0..count.min(MOST_FRAMES) {
                if frame > 0 && columns > 1 && frame % columns == 0 {
                    ui.end_row();
                }
                button(ui, frame);
            }
        };
        egui::ScrollArea::vertical()
            .id_salt("frames")
            .max_height(3.5 * FRAME_SIDE)
            .show(ui, |ui| ui.horizontal_wrapped(wrapped));
    });
}
