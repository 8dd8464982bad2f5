//! The two bars above the viewport: the scenes' tabs, and the tool strip.

use crate::context::Cx;
use crate::theme::icons::{ICON_ADD, ICON_CLOSE, ICON_EXPAND_MORE, ICON_GRID_4X4, ICON_VISIBILITY, ICON_ZOOM_IN};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, dropdown, number, rule, separator, strip_end, tool_strip};
use backlot_model::tools::skeleton::weights;
use backlot_model::viewport::framing;
use backlot_model::{CommandId, Scope, ViewState};
use egui::emath::Numeric;
use egui::{Align, Layout, Rect, Sense, Ui, Vec2, vec2};
use std::fmt::Display;
use std::ops::RangeInclusive;

/// Returns whether it was chosen, and whether it was closed.
fn closable_tab(ui: &mut Ui, salt: &str, title: &str, active: bool) -> (bool, bool) {
    // There is always room for the mark of unsaved work, so that saving moves no tab.
    let width = |text: &str| {
        let font = theme::bold(theme::TEXT);
        ui.painter().layout_no_wrap(text.into(), font, colors(ui).text).size().x
    };
    let room = 14.0 + width(&format!("{} •", title.trim_end_matches(" •"))) - width(title);
    let tab = widgets::tab(ui, ui.scope_id().with(salt), title, active, Sense::click(), room);
    let shown = egui::Id::unique("active tab");
    if active && ui.data(|data| data.get_temp(shown)) != Some(tab.id) {
        ui.data_mut(|data| data.insert_temp(shown, tab.id));
        ui.scroll_to_rect(tab.rect.expand2(vec2(theme::TAB_BAR, 0.0)), None);
    }
    let at = Rect::from_center_size(tab.rect.right_center() - vec2(11.0, 0.0), Vec2::splat(18.0));
    let name = format!("Close {}", title.trim_end_matches(" •"));
    let close = widgets::named(
        ui.interact(at, tab.id.with("close"), Sense::click()),
        egui::Role::Button,
        &name,
    );
    if active || tab.contains_pointer() {
        let color = if close.hovered() {
            colors(ui).text
        } else {
            colors(ui).dim
        };
        widgets::paint_icon(ui.painter(), at.center(), ICON_CLOSE, theme::TEXT, color);
    }
    (
        tab.clicked(),
        close.on_hover_text(name).clicked() || tab.middle_clicked(),
    )
}

pub fn tabs(ui: &mut Ui, cx: &mut Cx) {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;

        for path in cx.editor.tabs().to_vec() {
            let Some(scene) = cx.editor.document().scene(&path) else {
                continue;
            };
            let title = format!(
                "{}{}",
                scene.properties.name,
                if cx.editor.is_scene_saved(&path) { "" } else { " •" }
            );
            match closable_tab(
                ui,
                path.as_str(),
                &title,
                cx.shared.page.is_none() && cx.editor.scene_path() == Some(&path),
            ) {
                (_, true) => {
                    let path = path.clone();
                    cx.edit(move |editor| editor.close_tab(&path));
                }
                (true, _) => {
                    let path = path.clone();
                    cx.edit(move |editor| editor.open_scene(&path));
                    cx.shared.page = None;
                }
                _ => {}
            }
        }
        let title = cx
            .shared
            .page
            .as_ref()
            .and_then(|page| page.title(cx.editor.document()));
        if title.is_none_or(|title| closable_tab(ui, "page", &title, true).1) {
            cx.shared.page = None;
        }
        egui::Popup::menu(&ui.add(IconButton::new(ICON_ADD, "Add a scene")))
            .show(|ui| cx.menu_items(ui, &["NewScene", "NewScene3d"]));
        if cx
            .editor
            .document()
            .scenes()
            .filter(|(_, scene)| !scene.is_spatial() && scene.properties.root.is_none())
            .nth(1)
            .is_some()
        {
            cx.command_button(ui, "WorldView");
        }
    };
    let bar = egui::ScrollArea::horizontal().id_salt("tabs").show(ui, |ui| {
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), theme::TAB_BAR),
            Layout::left_to_right(Align::Center),
            row,
        );
    });
    if bar.content_size.x > bar.inner_rect.width() + 1.0 {
        list_of_tabs(ui, cx, bar.inner_rect);
    }
    rule(ui);
}

/// For a bar with more tabs than fit.
fn list_of_tabs(ui: &mut Ui, cx: &mut Cx, bar: Rect) {
    let end = bar.with_min_x(bar.right() - theme::TAB_BAR);
    ui.painter().rect_filled(end, 0, colors(ui).panel);
    egui::Popup::menu(&ui.place(end, IconButton::new(ICON_EXPAND_MORE, "All open scenes"))).show(|ui| {
        egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for path in cx.editor.tabs().to_vec() {
                let name = cx
                    .editor
                    .document()
                    .scene(&path)
                    .map_or("", |scene| &scene.properties.name);
                if widgets::menu_item(ui, name, "", Some(cx.editor.scene_path() == Some(&path)), true).clicked() {
                    let path = path.clone();
                    cx.edit(move |editor| editor.open_scene(&path));
                    cx.shared.page = None;
                }
            }
        });
    });
}

/// The tools that can be used just now.
pub fn tool_buttons(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let editor = cx.editor;
    let mut usable = editor.commands().all();
    usable.retain(|command| command.tool().is_some() && editor.can(command.id));
    for scope in [Scope::Editing, Scope::Flat, Scope::Tiles, Scope::Spatial] {
        let tools: Vec<_> = usable.iter().filter(|command| command.scope == scope).collect();
        for command in &tools {
            cx.command_button(ui, command.id);
        }
        if !tools.is_empty() {
            separator(ui);
        }
    }
}

/// The length that a kind of scene snaps to.
pub struct SnapStep<N> {
    pub label: &'static str,
    pub unit: &'static str,
    pub range: RangeInclusive<f64>,
    pub drag_speed: f64,
    pub value: N,
    pub set: fn(&mut ViewState, N),
}

/// Without room, it is only an icon.
pub fn snapping_menu<N: Numeric + Display>(
    ui: &mut Ui,
    cx: &mut Cx,
    has_room: bool,
    commands: &[CommandId],
    step: SnapStep<N>,
) {
    let text = match (has_room, cx.editor.view().snap) {
        (false, _) => String::new(),
        (true, false) => "No snap".to_owned(),
        (true, true) => format!("Snap {}{}", step.value, step.unit),
    };
    dropdown(ui, ICON_GRID_4X4, "Grid and snapping", &text, |ui| {
        ui.set_max_width(220.0);
        cx.menu_items(ui, commands);
        widgets::row(ui, &format!("  {}", step.label), "", |ui| {
            let mut value = step.value;
            let field = number(&mut value, step.label, step.range, step.drag_speed).unit(step.unit);
            if field.show(ui, 110.0).changed() {
                cx.edit(move |editor| (step.set)(editor.view_mut(), value));
            }
        });
    });
}

/// `more` are the overlays of one kind of scene.
pub fn overlays_menu(ui: &mut Ui, cx: &mut Cx, has_room: bool, more: &[CommandId]) {
    let text = if has_room { "Overlays" } else { "" };
    dropdown(ui, ICON_VISIBILITY, "Overlays", text, |ui| {
        cx.menu_items(
            ui,
            &["ShowGrid", "ShowCameras", "ShowColliders", "ShowNavmesh", "ShowBones"],
        );
        cx.menu_items(ui, more);
    });
}

pub fn tools(ui: &mut Ui, cx: &mut Cx) {
    tool_strip(ui, |ui| {
        tool_buttons(ui, cx);
        if cx.editor.tool() == weights::WEIGHTS {
            return weight_options(ui, cx);
        }
        let roomy = ui.available_width() > 310.0;
        let step = SnapStep {
            label: "Grid size",
            unit: " px",
            range: 1.0..=1024.0,
            drag_speed: 0.2,
            value: cx.editor.view().grid_size,
            set: |view, size| view.grid_size = size,
        };
        snapping_menu(ui, cx, roomy, &["Snap", "ShowGrid"], step);
        overlays_menu(
            ui,
            cx,
            roomy,
            &["ShowLighting", "ShowMinimap", "DimLayers", "AlwaysAnimate"],
        );
        let (zoom, width) = if ui.available_width() < 110.0 {
            (String::new(), 70.0)
        } else {
            (super::zoom_text(framing::eye(cx.editor).zoom), 110.0)
        };
        strip_end(ui, width, |ui| {
            dropdown(ui, ICON_ZOOM_IN, "Zoom", &zoom, |ui| {
                cx.menu_items(ui, &["ZoomIn", "ZoomOut", "ActualSize", "FrameSelection", "FrameAll"]);
            });
            cx.command_button(ui, "LayOutScreen");
        });
    });
}

fn weight_options(ui: &mut Ui, cx: &mut Cx) {
    let mesh = cx
        .editor
        .sole_selected()
        .and_then(|entity| entity.get::<backlot_document::components::Deform>());
    let name = |id: &Option<_>| {
        id.and_then(|id| cx.editor.scene()?.get(id))
            .map_or("(gone)".to_owned(), |bone| bone.name.clone())
    };
    let names: Vec<_> = mesh.into_iter().flat_map(|mesh| &mesh.bones).map(name).collect();
    let mut brush = *cx.editor.weights();
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.weak("Bone");
    let current = names.get(brush.bone).or(names.last()).cloned().unwrap_or_default();
    let chosen = ui.allocate_ui(vec2(140.0, theme::ROW), |ui| {
        widgets::choice(ui, "Bone to paint for", &current, || {
            names.into_iter().enumerate().collect()
        })
    });
    if let Some(new) = chosen.inner {
        brush.bone = new;
    }
    ui.weak("Size");
    let radius = number(&mut brush.radius, "Brush size", 2.0..=400.0, 0.5).show(ui, 50.0);
    ui.weak("Strength");
    let strength = number(&mut brush.strength, "Brush strength", 0.01..=1.0, 0.01).show(ui, 50.0);
    if chosen.inner.is_some() || radius.changed() || strength.changed() {
        cx.edit(move |editor| *editor.weights_mut() = brush);
    }
}
