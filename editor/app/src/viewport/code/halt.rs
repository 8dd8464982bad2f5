//! What the code panel shows while a breakpoint has halted the game: the steps, the variables and the calls.

use crate::context::{Cx, Request};
use crate::theme::icons::{
    ICON_CHEVRON_RIGHT, ICON_EXPAND_MORE, ICON_FUNCTION, ICON_PLAY_ARROW, ICON_STEP_INTO, ICON_STEP_OUT, ICON_STEP_OVER,
};
use crate::theme::{self, Syntax, colors};
use crate::widgets::{self, IconButton};
use backlot_sim::{Inspected, Stop};
use egui::{Align2, Role, Sense, Ui, vec2};
use std::collections::BTreeSet;

/// The variables that have been opened or closed, each by the names that lead to it. `this` begins open.
#[derive(Default)]
pub struct HaltView(BTreeSet<String>);

impl HaltView {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, stop: &Stop) {
        widgets::strip(ui, |ui| {
            // The keys that pause a game and step it do these at a breakpoint.
            for (id, icon, keys_of) in [
                ("Continue", ICON_PLAY_ARROW, "Pause"),
                ("StepOver", ICON_STEP_OVER, "Step"),
                ("StepInto", ICON_STEP_INTO, "StepInto"),
                ("StepOut", ICON_STEP_OUT, "StepOut"),
            ] {
                let label = cx.label(id);
                let tip = format!("{label}  ({})", cx.keys.text(keys_of));
                if ui.add(IconButton::new(icon, label).tip(tip).large()).clicked() {
                    cx.request(id);
                }
            }
            if let Some(site) = stop.calls.last() {
                let text = format!("Halted before line {} of {}", site.line, site.file.file_name());
                ui.add(egui::Label::new(egui::RichText::new(text).color(colors(ui).accent_text)).truncate());
            }
        });
        widgets::rule(ui);
        egui::ScrollArea::vertical()
            .id_salt("halt")
            .auto_shrink(false)
            .show(ui, |ui| widgets::padded(ui, |ui| self.lists(ui, cx, stop)));
    }

    fn lists(&mut self, ui: &mut Ui, cx: &mut Cx, stop: &Stop) {
        // The function's own come first, since `this` may fill the room.
        let (this, locals): (Vec<_>, Vec<_>) = stop.variables.iter().partition(|variable| variable.name == "this");
        for variable in locals.into_iter().chain(this) {
            self.row(ui, variable, &variable.name, 0);
        }
        ui.add_space(theme::GAP);
        widgets::strong(ui, "Call stack");
        for site in stop.calls.iter().rev() {
            let text = format!("{}, line {} of {}", site.function, site.line, site.file.file_name());
            if widgets::list_row(ui, ICON_FUNCTION, colors(ui).dim, &text, false).clicked() {
                cx.requests.push(Request::Code(site.file.clone(), Some(site.line)));
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, variable: &Inspected, key: &str, depth: usize) {
        let Inspected { name, value, parts, .. } = variable;
        let is_open = self.0.contains(key) != (key == "this");
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW - 4.0), Sense::click());
        widgets::row_background(ui, rect, false, response.hovered());
        let left = rect.left() + depth as f32 * theme::INDENT;
        if !parts.is_empty() {
            let icon = if is_open { ICON_EXPAND_MORE } else { ICON_CHEVRON_RIGHT };
            let at = egui::pos2(left + theme::ICON / 2.0, rect.center().y);
            widgets::paint_icon(ui.painter(), at, icon, theme::ICON, colors(ui).dim);
        }
        let (names, values) = rect.split_left_right_at_fraction(0.42);
        for (room, text, syntax) in [
            (names.with_min_x(left + theme::ICON + 2.0), name, Syntax::Call),
            (values, value, Syntax::Plain),
        ] {
            let color = theme::syntax(ui, syntax);
            widgets::paint_text(ui, room, Align2::LEFT_CENTER, text, theme::code_font(), color);
        }
        let label = format!("{name} = {value}");
        if widgets::named(response, Role::ListItem, &label)
            .on_hover_text(label)
            .clicked()
            && !self.0.remove(key)
        {
            self.0.insert(key.into());
        }
        if is_open {
            for part in parts {
                self.row(ui, part, &format!("{key}/{}", part.name), depth + 1);
            }
        }
    }
}
