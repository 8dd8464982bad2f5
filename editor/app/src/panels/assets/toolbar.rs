//! The rows at the top of the Assets panel: search, filters, and how the assets are shown.

use crate::context::Cx;
use crate::theme::{self, colors, icons};
use crate::widgets::{self, IconButton, menu_item};
use backlot_model::{Category, CommandId, Filter};
use egui::{Align2, Popup, PopupCloseBehavior, Role, Sense, Ui, vec2};
use std::ops::RangeInclusive;

const SIDES: RangeInclusive<f32> = 40.0..=160.0;

const NEW: &[CommandId] = &[
    "Import",
    "NewFolder",
    "NewScene",
    "NewScene3d",
    "NewMaterial",
    "NewTileSet",
    "NewScript",
    "NewShader",
    "NewTable",
];

/// The side that thumbnails have at least.
pub fn thumbnail_side(cx: &Cx) -> f32 {
    let side = cx.editor.view().thumbnail_side.unwrap_or(theme::THUMBNAIL);
    side.clamp(*SIDES.start(), *SIDES.end())
}

/// `shows_tree` is given where the panel is too narrow to show the folders always.
pub fn show(ui: &mut Ui, cx: &mut Cx, filter: &mut Filter, count: usize, shows_tree: Option<&mut bool>) {
    widgets::from_right(ui, theme::ROW, |ui| {
        let add = ui.add(IconButton::new(icons::ICON_ADD, "Add an asset"));
        Popup::menu(&add).show(|ui| cx.menu_items(ui, NEW));
        widgets::search(ui, &mut filter.search, "Search assets");
    });
    widgets::from_right(ui, theme::ROW, |ui| {
        let is_filtered = !filter.categories.is_empty() || cx.shared.library.only_unused;
        let button = ui.add(IconButton::new(icons::ICON_FILTER_LIST, "Filter by kind").on(is_filtered));
        Popup::menu(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| kinds(ui, cx, filter));
        let Some(shows_tree) = shows_tree else {
            looks(ui, cx);
            return summary(ui, cx, count);
        };
        let button = ui.add(IconButton::new(icons::ICON_TUNE, "Grid, list and size"));
        Popup::menu(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                ui.set_width(170.0);
                widgets::from_right(ui, theme::ROW, |ui| looks(ui, cx));
            });
        folder_button(ui, cx, shows_tree);
    });
}

fn plural(category: Category) -> String {
    let noun = category.noun();
    format!("{}{}s", noun[..1].to_uppercase(), &noun[1..])
}

fn kinds(ui: &mut Ui, cx: &mut Cx, filter: &mut Filter) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let chosen = &mut filter.categories;
    if menu_item(ui, "All kinds", "", Some(chosen.is_empty()), true).clicked() {
        chosen.clear();
    }
    for (category, count) in cx.editor.catalog().counts() {
        let is_on = Some(chosen.contains(category));
        if menu_item(ui, &plural(*category), &count.to_string(), is_on, true).clicked() && !chosen.remove(category) {
            chosen.insert(*category);
        }
    }
    ui.separator();
    let is_on = Some(cx.shared.library.only_unused);
    if menu_item(ui, cx.label("UnusedAssets"), "", is_on, true).clicked() {
        cx.request("UnusedAssets");
    }
}

/// From the right.
fn looks(ui: &mut Ui, cx: &mut Cx) {
    let is_list = cx.editor.view().lists_assets;
    for (icon, name, as_list) in [
        (icons::ICON_VIEW_LIST, "Show as a list", true),
        (icons::ICON_GRID_VIEW, "Show as a grid", false),
    ] {
        if ui.add(IconButton::new(icon, name).on(is_list == as_list)).clicked() {
            cx.edit(move |editor| editor.view_mut().lists_assets = as_list);
        }
    }
    let mut side = thumbnail_side(cx);
    ui.spacing_mut().slider_width = 100.0;
    let slider = ui.add(egui::Slider::new(&mut side, SIDES).show_value(false));
    widgets::relabel(&slider, "Thumbnail size");
    if slider.on_hover_text("Thumbnail size").changed() {
        cx.edit(move |editor| editor.view_mut().thumbnail_side = Some(side));
    }
}

fn summary(ui: &mut Ui, cx: &Cx, count: usize) {
    let library = &cx.shared.library;
    let unused = if library.only_unused { "unused " } else { "" };
    let mut text = format!("{count} {unused}asset{}", if count == 1 { "" } else { "s" });
    if let Some(folder) = &library.folder {
        text += &format!(" in {folder}");
    }
    if library.selection.len() > 1 {
        text += &format!(", {} selected", library.selection.len());
    }
    let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), theme::ROW));
    let font = theme::font(theme::TEXT);
    widgets::paint_text(ui, rect, Align2::LEFT_CENTER, &text, font, colors(ui).dim);
}

fn folder_button(ui: &mut Ui, cx: &Cx, shows_tree: &mut bool) {
    let size = vec2(ui.available_width().max(0.0), theme::ROW);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let colors = colors(ui);
    widgets::row_background(ui, rect, false, response.hovered());
    let folder = cx.shared.library.folder.as_ref();
    let ink = if folder.is_some() {
        colors.accent_text
    } else {
        colors.dim
    };
    let arrow = if *shows_tree {
        icons::ICON_EXPAND_LESS
    } else {
        icons::ICON_EXPAND_MORE
    };
    let left = rect.left_center() + vec2(14.0, 0.0);
    widgets::paint_icon(ui.painter(), left, icons::ICON_FOLDER, theme::ICON, ink);
    let right = rect.right_center() - vec2(10.0, 0.0);
    widgets::paint_icon(ui.painter(), right, arrow, theme::ICON, colors.dim);
    let name = folder.map_or("All assets", |folder| folder.file_name());
    let room = rect.with_min_x(rect.left() + 28.0).with_max_x(rect.right() - 20.0);
    widgets::paint_text(
        ui,
        room,
        Align2::LEFT_CENTER,
        name,
        theme::font(theme::TEXT),
        colors.text,
    );
    let response = widgets::named(response, Role::Button, "Folders").on_hover_text("Show or hide the folders");
    *shows_tree ^= response.clicked();
}
