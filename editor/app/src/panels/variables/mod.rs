//! The Variables panel: those of the game, of the scene and of its entities, with their values while a game plays.

mod listing;
mod rows;

use super::register_panel;
use crate::context::{Cx, Page, Panel, PanelInfo};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::{self, icons};
use crate::widgets;
use backlot_model::Editor;
use backlot_model::edits::project::variables::{self, Declarer};
use egui::{Ui, vec2};

pub const ID: PanelId = PanelId::new("Variables");

#[derive(Default)]
pub struct VariablesPanel {
    wanted: String,
    /// Where a variable has just been added, whose name is to be typed.
    naming: Option<Declarer>,
}

register_panel!(VariablesPanel, 55);

impl Panel for VariablesPanel {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "Variables".into(),
            icon: icons::ICON_DATA_OBJECT,
            place: Place::UnderViewport,
        }
    }

    fn help(&self, _: &Editor, _: Option<&dyn Page>) -> &'static str {
        "variables.md"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let rows = listing::rows(cx.editor, &widgets::variable_names(ui.ctx()), &self.wanted);
        let added = self.naming.take().and_then(|declarer| {
            rows.iter()
                .rposition(|row| matches!(row, listing::Row::Declared(of, _) if *of == declarer))
        });
        widgets::padded(ui, |ui| {
            ui.horizontal(|ui| self.toolbar(ui, cx));
            if rows.is_empty() {
                let text = if self.wanted.is_empty() {
                    "A variable keeps a score, a key or a name, for rules to read and set. Add one with the buttons above."
                } else {
                    "No variable has that in its name."
                };
                widgets::empty(ui, text, &[]);
                return;
            }
            let columns = rows::Columns::within(ui.available_width(), cx.editor.playing().is_some());
            columns.titles(ui);
            ui.spacing_mut().item_spacing.y = 2.0;
            let mut area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
            if let Some(index) = added {
                area = area.vertical_scroll_offset(index.saturating_sub(1) as f32 * (theme::ROW + 2.0));
            }
            area.show_rows(ui, theme::ROW, rows.len(), |ui, shown| {
                for index in shown {
                    ui.push_id(rows[index].key(), |ui| {
                        ui.horizontal(|ui| rows::show(ui, cx, columns, &rows[index], added == Some(index)));
                    });
                }
            });
        });
    }
}

impl VariablesPanel {
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let selected = cx.editor.sole_selected();
        let buttons = [
            (
                "Add to the game",
                Some(Declarer::Game),
                "It keeps its value from scene to scene",
            ),
            (
                "Add to the scene",
                cx.editor.scene().map(|_| Declarer::Scene),
                "It begins afresh whenever the scene does",
            ),
            (
                "Add to the entity",
                selected.map(|entity| Declarer::Entity(entity.id)),
                "Each copy of the selected entity has its own",
            ),
        ];
        for (label, declarer, tip) in buttons {
            let can_add = declarer.is_some() && cx.editor.playing().is_none();
            let button = ui.add_enabled(can_add, egui::Button::new(label));
            let why_not = if declarer.is_some() {
                "Stop the game first"
            } else {
                "Select one entity first"
            };
            if let Some(declarer) = declarer
                && button.on_hover_text(tip).on_disabled_hover_text(why_not).clicked()
            {
                cx.edit(move |editor| editor.submit(variables::add(editor, declarer)));
                self.naming = Some(declarer);
                self.wanted.clear();
            }
        }
        ui.allocate_ui(vec2(ui.available_width().min(220.0), theme::ROW), |ui| {
            widgets::search(ui, &mut self.wanted, "Search the variables");
        });
    }
}
