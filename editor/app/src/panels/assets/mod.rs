//! The Assets panel: thumbnails of the project's scenes, images, models, sounds and all else.

mod commands;
mod picture;

pub use commands::commands;
pub use picture::{MOST_BUTTONS, paint_asset};

use super::register_panel;
use crate::context::{Cx, Panel, PanelInfo};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::icons::{self, ICON_ADD, Icon};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, menu_item, paint_icon, paint_text};
use backlot_document::{Asset, AssetKind, AssetPath};
use backlot_model::tools::spatial::{kit, scatter};
use commands::open;
use egui::{Align2, Color32, Rect, Role, Sense, Ui, Vec2, vec2};

/// The payload while an asset is dragged towards the viewport.
pub struct DraggedAsset {
    pub path: AssetPath,
    pub frame: u32,
}

pub const ID: PanelId = PanelId::new("Assets");

#[derive(Default)]
pub struct Assets {
    search: String,
    /// The selected asset that has been scrolled to.
    seen: Option<AssetPath>,
    /// The count of selected entities and the first of them, to notice a new selection in the scene.
    scene_selection: (usize, Option<backlot_document::Id>),
}

register_panel!(Assets, 20);

impl Panel for Assets {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "Assets".into(),
            icon: icons::ICON_FOLDER,
            place: Place::BottomLeft,
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let document = cx.editor.document();
        let selection = cx.editor.selection();
        let now = (selection.len(), selection.first().copied());
        let moved_on = std::mem::replace(&mut self.scene_selection, now) != now && now.0 > 0;
        cx.shared
            .selected_asset
            .take_if(|path| moved_on || document.asset(path).is_none());
        let wanted = self.search.trim().to_lowercase();
        let matches = |(path, asset): &(&AssetPath, &Asset)| {
            format!("{} {path}", asset.name(path)).to_lowercase().contains(&wanted)
        };
        let mut assets: Vec<_> = document
            .assets()
            .filter(matches)
            .map(|(path, asset)| (asset.kind(), path.clone()))
            .collect();
        assets.sort();
        let has_art = document.assets().any(|(_, asset)| asset.kind() != AssetKind::Scene);

        widgets::padded(ui, |ui| {
            widgets::from_right(ui, theme::ROW, |ui| {
                let add = ui.add(IconButton::new(ICON_ADD, "Add an asset"));
                egui::Popup::menu(&add).show(|ui| {
                    cx.menu_items(
                        ui,
                        &[
                            "Import",
                            "NewScene",
                            "NewScene3d",
                            "NewMaterial",
                            "NewTileSet",
                            "NewScript",
                            "NewShader",
                            "NewTable",
                        ],
                    )
                });
                widgets::search(ui, &mut self.search, "Search assets");
            });
            ui.add_space(theme::GAP);
            if !has_art
                && widgets::empty(ui, "Drop images, maps, models or sounds on the window.", &["Import…"]).is_some()
            {
                cx.request("Import");
            }
            let spacing = ui.spacing().item_spacing.x;
            let columns = ((ui.available_width() + spacing) / (theme::THUMBNAIL + spacing))
                .floor()
                .max(1.0);
            let side = ((ui.available_width() + spacing) / columns - spacing).floor();
            let rows: Vec<_> = assets.chunks(columns as usize).collect();
            let is_new =
                std::mem::replace(&mut self.seen, cx.shared.selected_asset.clone()) != cx.shared.selected_asset;
            let row = rows.iter().position(|row| {
                is_new
                    && row
                        .iter()
                        .any(|(_, path)| Some(path) == cx.shared.selected_asset.as_ref())
            });
            let mut area = egui::ScrollArea::vertical().auto_shrink(false);
            if let Some(row) = row {
                area =
                    area.vertical_scroll_offset(row as f32 * (side + theme::ROW - 4.0 + ui.spacing().item_spacing.y));
            }
            area.show_rows(ui, side + theme::ROW - 4.0, rows.len(), |ui, shown| {
                for row in &rows[shown] {
                    ui.horizontal(|ui| {
                        for (_, path) in row.iter() {
                            self.thumbnail(ui, cx, path, side);
                        }
                    });
                }
            });
        });
    }
}

impl Assets {
    fn thumbnail(&mut self, ui: &mut Ui, cx: &mut Cx, path: &AssetPath, side: f32) {
        let Some(asset) = cx.editor.document().asset(path) else {
            return;
        };
        let is_prefab = cx
            .editor
            .document()
            .scene(path)
            .is_some_and(|scene| scene.properties.root.is_some());
        let kind = asset.kind();
        let name = asset.name(path).to_owned();
        let colors = colors(ui);
        let (_, rect) = ui.allocate_space(vec2(side, side + theme::ROW - 4.0));
        let response = ui.interact(rect, egui::Id::unique(("asset", path)), Sense::click_and_drag());
        let picture = Rect::from_min_size(rect.min, Vec2::splat(side));
        let selected = cx.shared.selected_asset.as_ref() == Some(path);
        ui.painter().rect_filled(
            picture,
            theme::RADIUS,
            if response.hovered() { colors.hover } else { colors.field },
        );
        paint_asset(ui, cx, path, picture);
        if !matches!(kind, AssetKind::Image | AssetKind::Clip | AssetKind::Machine) && !kind.is_blob() {
            let starts = cx.editor.document().settings().start_scene.as_ref() == Some(path);
            if starts {
                badge(ui, picture, icons::ICON_PLAY_ARROW, colors.accent_text);
            } else if is_prefab {
                badge(ui, picture, icons::ICON_DEPLOYED_CODE, colors.prefab);
            } else {
                badge(ui, picture, icons::of_asset(kind), colors.text);
            }
        }
        let brushing = matches!(cx.editor.tool(), kit::KIT | scatter::SCATTER);
        if selected || (brushing && cx.editor.placing().piece() == Some(path)) {
            ui.painter()
                .rect_stroke(picture, theme::RADIUS, (2.0, colors.accent), egui::StrokeKind::Inside);
        }
        paint_text(
            ui,
            rect,
            Align2::CENTER_BOTTOM,
            &caption(&name, side),
            theme::font(theme::SMALL),
            if selected { colors.text } else { colors.dim },
        );

        let advice = advice(kind);
        let response = widgets::named(
            response,
            Role::Button,
            &format!("{name} ({})", if is_prefab { "prefab" } else { kind.noun() }),
        )
        .on_hover_text(format!("{path}\n{advice}"));
        if response.clicked() || response.secondary_clicked() {
            cx.shared.selected_asset = Some(path.clone());
            self.seen = Some(path.clone());
            if cx.editor.is_spatial()
                && (is_prefab || kind == AssetKind::Model || (brushing && kind == AssetKind::Image))
            {
                let path = path.clone();
                cx.edit(move |editor| kit::take_piece(editor, &path));
            }
        }
        if response.double_clicked() {
            open(cx, ui.ctx(), kind, path);
            if matches!(
                kind,
                AssetKind::Scene | AssetKind::TileSet | AssetKind::Clip | AssetKind::Machine
            ) {
                cx.shared.selected_asset = None;
            }
        }
        response.dnd_set_drag_payload(DraggedAsset {
            path: path.clone(),
            frame: 0,
        });
        response.context_menu(|ui| {
            commands(cx, &ui.ctx().clone(), kind, path, |label| {
                menu_item(ui, label, "", None, true).clicked()
            });
        });
    }
}

/// The images of a pack often differ only at the ends of their names, so a long one with parts shows its last.
fn caption(name: &str, width: f32) -> String {
    let is_long = name.chars().count() as f32 * theme::SMALL / 2.0 > width;
    match name.rsplit_once(['_', '-']) {
        Some(("", last)) if is_long => last.to_owned(),
        Some((first, last)) if is_long => format!("{first:.3}…{last}"),
        _ => name.to_owned(),
    }
}

fn badge(ui: &Ui, picture: Rect, icon: Icon, ink: Color32) {
    let badge = Rect::from_min_size(picture.right_bottom() - Vec2::splat(20.0), Vec2::splat(18.0));
    ui.painter().rect_filled(badge, theme::RADIUS, colors(ui).panel);
    paint_icon(ui.painter(), badge.center(), icon, theme::TEXT, ink);
}

fn advice(kind: AssetKind) -> &'static str {
    match kind {
        AssetKind::Scene => "Double-click to open; drag into the viewport to place an instance",
        AssetKind::Model => "Drag into the viewport to place",
        AssetKind::Material => "Drag onto a block or a model; click to edit",
        AssetKind::TileSet => "Double-click to edit",
        AssetKind::Clip | AssetKind::Machine => "Drag onto an entity that is to play it",
        AssetKind::Image => "Drag into the viewport to place; double-click to slice",
        AssetKind::Sound => "Double-click to listen; drag onto a pickup or a character, or anywhere to place",
        AssetKind::Script | AssetKind::Shader => "Double-click to edit; drag onto an entity",
        AssetKind::Table => "Double-click to edit",
        AssetKind::Font => "Choose it as the font of a screen text",
    }
}
