//! The top bar: menus, the play buttons, command search and Export.

use super::CommandStatus;
use crate::context::{Request, offered};
use crate::theme::{self, colors, icons};
use crate::widgets::{self, IconButton, menu_item, paint_icon, paint_text};
use crate::workspace::Workspace;
use backlot_model::CommandId;
use egui::{Align, Align2, Layout, Rect, RichText, Role, Sense, Ui, UiBuilder, vec2};

pub struct TopBar<'a> {
    pub workspace: &'a mut Workspace,
    pub commands: &'a dyn CommandStatus,
}

impl TopBar<'_> {
    fn can(&self, id: CommandId) -> bool {
        self.commands.can(self.workspace.project.as_ref(), id)
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let bar = ui.max_rect();
        let strip = |ui: &mut Ui, rect: Rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
        let line = Rect::from_center_size(bar.center(), vec2(bar.width(), theme::ROW));
        let mut left = strip(ui, line, Layout::left_to_right(Align::Center));
        let menus_end = egui::MenuBar::new().ui(&mut left, |ui| self.menus(ui)).inner;
        let mut right = strip(ui, bar, Layout::right_to_left(Align::Center));
        if self.workspace.project.is_some() {
            let x = (bar.center().x - 58.0).max(menus_end + theme::PAD);
            self.transport(
                ui,
                Rect::from_min_size(
                    egui::pos2(x, bar.center().y - theme::BUTTON / 2.0),
                    vec2(116.0, theme::BUTTON),
                ),
            );
            if right
                .add(egui::Button::new("Export…").min_size(vec2(78.0, theme::BUTTON)))
                .on_hover_text(self.workspace.preferences.keys.tip("Export"))
                .clicked()
            {
                self.workspace.request("Export");
            }
        }
        self.search(&mut right);
    }

    /// Returns where the menus end.
    fn menus(&mut self, ui: &mut Ui) -> f32 {
        ui.label(
            RichText::new("Backlot")
                .font(theme::bold(theme::TEXT + 1.5))
                .color(colors(ui).accent_text),
        );
        ui.add_space(theme::PAD);
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        let title = |path: &'static str| path.split('/').next().unwrap_or(path);
        let all = self.workspace.commands.sections();
        for sections in all.chunk_by(|a, b| title(a.0.menu) == title(b.0.menu)) {
            let menu = title(sections[0].0.menu);
            ui.menu_button(menu, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let sections = sections.iter().map(|(section, ids)| {
                    (
                        section.menu,
                        offered(&self.workspace.commands, self.workspace.editor(), ids),
                    )
                });
                let sections: Vec<_> = sections.filter(|(_, ids)| !ids.is_empty()).collect();
                for (index, (path, ids)) in sections.iter().enumerate() {
                    let submenu = path.split_once('/').map(|(_, name)| name);
                    if index > 0 && !(submenu.is_some() && sections[index - 1].0.contains('/')) {
                        ui.separator();
                    }
                    match submenu {
                        Some(name) => {
                            ui.menu_button(name, |ui| self.items(ui, ids));
                        }
                        None => self.items(ui, ids),
                    }
                }
                if menu == "View" && self.workspace.project.is_some() {
                    ui.menu_button("Panels", |ui| self.panel_items(ui));
                }
            });
        }
        ui.cursor().left()
    }

    /// One for each registered panel, to bring it to the front.
    fn panel_items(&mut self, ui: &mut Ui) {
        ui.set_width(220.0);
        for panel in self.workspace.startup.panels.infos() {
            if widgets::list_row(ui, panel.icon, colors(ui).dim, &panel.title, false).clicked() {
                self.workspace.requests.push(Request::Reveal(panel.id.clone()));
            }
        }
    }

    fn items(&mut self, ui: &mut Ui, ids: &[CommandId]) {
        for id in ids.iter().copied() {
            let step = self.workspace.editor().and_then(|editor| match id {
                "Undo" => editor.step_label(editor.steps().0.checked_sub(1)?),
                "Redo" => editor.step_label(editor.steps().0),
                _ => None,
            });
            let label = step.map_or(self.workspace.commands[id].label.to_owned(), |step| {
                format!(
                    "{} {}",
                    self.workspace.commands[id].label,
                    step.chars().take(40).collect::<String>()
                )
            });
            if menu_item(
                ui,
                &label,
                &self.workspace.preferences.keys.text(id),
                self.commands.is_on(self.workspace, id),
                self.can(id),
            )
            .clicked()
            {
                self.workspace.request(id);
            }
        }
    }

    fn transport(&mut self, ui: &mut Ui, rect: Rect) {
        let colors = colors(ui);
        ui.painter().rect_filled(rect, theme::RADIUS, colors.field);
        let main = if self.can("Stop") { "Stop" } else { "PlayGame" };
        let button = rect.with_max_x(rect.left() + 44.0);
        let response = widgets::named(
            ui.interact(button, ui.scope_id().with("play"), Sense::click()),
            Role::Button,
            self.workspace.commands[main].label,
        );
        ui.painter().rect_filled(
            button,
            theme::RADIUS,
            if response.hovered() {
                colors.accent.gamma_multiply(0.85)
            } else {
                colors.accent
            },
        );
        let centre = button.center();
        let ink = colors.on_accent;
        ui.painter().add(match main {
            "Stop" => egui::Shape::rect_filled(Rect::from_center_size(centre, vec2(11.0, 11.0)), 1, ink),
            _ => egui::Shape::convex_polygon(
                [(-4.0, -6.5), (7.0, 0.0), (-4.0, 6.5)]
                    .map(|at| centre + egui::Vec2::from(at))
                    .into(),
                ink,
                egui::Stroke::NONE,
            ),
        });
        if response
            .on_hover_text(self.workspace.preferences.keys.tip(main))
            .clicked()
        {
            self.workspace.request(main);
        }
        let mut rest = ui.new_child(
            UiBuilder::new()
                .max_rect(rect.with_min_x(button.right() + 5.0))
                .layout(Layout::left_to_right(Align::Center)),
        );
        for id in ["Pause", "Step"] {
            let button = IconButton::new(icons::of_command(id), self.workspace.commands[id].label)
                .tip(self.workspace.preferences.keys.tip(id));
            if rest
                .add_enabled(
                    self.can(id),
                    button.on(self.commands.is_on(self.workspace, id) == Some(true)).large(),
                )
                .clicked()
            {
                self.workspace.request(id);
            }
        }
    }

    fn search(&mut self, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size(vec2(232.0, theme::BUTTON), Sense::click());
        let colors = colors(ui);
        let text = rect.shrink2(vec2(theme::PAD, 0.0));
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            if response.hovered() { colors.hover } else { colors.field },
        );
        paint_icon(
            ui.painter(),
            text.left_center() + vec2(6.0, 0.0),
            icons::ICON_SEARCH,
            theme::ICON,
            colors.dim,
        );
        paint_text(
            ui,
            text.with_min_x(text.left() + 20.0),
            Align2::LEFT_CENTER,
            "Search commands",
            theme::font(theme::TEXT),
            colors.dim,
        );
        paint_text(
            ui,
            text,
            Align2::RIGHT_CENTER,
            &self.workspace.preferences.keys.text("Palette"),
            theme::font(theme::SMALL),
            colors.dim,
        );
        if widgets::named(response, Role::Button, "Search commands").clicked() {
            self.workspace.request("Palette");
        }
    }
}
