//! The start screen: templates, recent projects, and the ways to open or import.

use crate::theme::{self, colors, icons};
use crate::widgets::{self, card, dim, strong};
use crate::workspace::{Workspace, files};
use backlot_model::Template;
use egui::{Rect, RichText, Ui, UiBuilder, vec2};

const COLUMNS: f32 = Template::ALL.len().div_ceil(2) as f32;
const SPACING: f32 = 16.0;

pub fn show(workspace: &mut Workspace, ui: &mut Ui) {
    let room = ui.max_rect();
    ui.painter().rect_filled(room, theme::RADIUS, colors(ui).panel);
    let width = (room.width() - 64.0).min(1000.0);
    let column = Rect::from_center_size(room.center(), vec2(width + 8.0, room.height()));
    let card_width = ((width - (COLUMNS - 1.0) * SPACING) / COLUMNS).floor();
    egui::ScrollArea::vertical().show(&mut ui.new_child(UiBuilder::new().max_rect(column)), |ui| {
        egui::Frame::NONE.inner_margin(3).show(ui, |ui| {
            ui.add_space((room.height() * 0.05).round());
            ui.label(RichText::new("Backlot").font(theme::bold(theme::TITLE)));
            dim(ui, "Paint a level, press Play, and export a game.");
            ui.spacing_mut().item_spacing = vec2(SPACING, theme::PAD);
            ui.add_space(SPACING);
            strong(ui, "Start");
            ui.horizontal_wrapped(|ui| start(workspace, ui, card_width));
            ui.add_space(theme::GAP);
            ui.horizontal(|ui| own_files(workspace, ui));
            ui.add_space(SPACING);
            strong(ui, "Recent");
            ui.horizontal_wrapped(|ui| recent(workspace, ui, card_width));
        });
    });
}

fn start(workspace: &mut Workspace, ui: &mut Ui, width: f32) {
    if let Some(template) = widgets::template_cards(ui, &mut workspace.pictures, width) {
        files::open_copy(workspace, template);
        ui.ctx().request_repaint();
    }
}

fn own_files(workspace: &mut Workspace, ui: &mut Ui) {
    for (action, title) in [
        ("Tutorial", "Tutorial"),
        ("OpenProject", "Open a project"),
        ("Import", "Import a map or a model"),
    ] {
        if ui
            .add(egui::Button::new(title).min_size(vec2(0.0, theme::BUTTON)))
            .clicked()
        {
            workspace.request(action);
        }
    }
    dim(
        ui,
        "Or drop a Tiled, LDtk, glTF, FBX, OBJ, Quake 3 or GoldSrc file here, or a folder of them.",
    );
}

fn recent(workspace: &mut Workspace, ui: &mut Ui, width: f32) {
    if workspace.preferences.recent.is_empty() {
        dim(ui, "Projects that you save will be here.");
    }
    for root in workspace.preferences.recent.clone() {
        let cover = workspace.pictures.project_cover(&root);
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let icon = cover.is_none().then_some(icons::ICON_FOLDER);
        let path = root.to_string_lossy();
        if card(ui, cover, icon, &name, &path, width)
            .on_hover_text(&*path)
            .clicked()
        {
            files::open(workspace, root);
        }
    }
}
