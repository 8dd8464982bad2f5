//! What the Inspector shows of rules: a line for each of the first few, and the way to the panel.

use crate::context::Cx;
use crate::theme::{self, colors};
use crate::widgets;
use backlot_document::Entity;
use backlot_document::components::Rules;
use backlot_model::edits::rules;
use backlot_model::sentences::Sentence;
use egui::{Align2, Sense, Ui, vec2};

const MOST_SHOWN: usize = 3;

pub fn show(ui: &mut Ui, cx: &mut Cx, entity: &Entity) {
    let all = entity.get::<Rules>().map_or(&[][..], |list| &list.rules);
    let first = &all[..all.len().min(MOST_SHOWN)];
    let json = rules::as_json(first);
    for (index, rule) in first.iter().enumerate() {
        let sentence = Sentence::of(cx.editor.document(), cx.editor.scene(), &json[index], index).to_string();
        let text = if rule.name.is_empty() { &sentence } else { &rule.name };
        let (rect, line) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ICON), Sense::hover());
        let ink = if rule.off { colors(ui).dim } else { colors(ui).text };
        widgets::paint_text(ui, rect, Align2::LEFT_CENTER, text, theme::font(theme::TEXT), ink);
        line.on_hover_text(&sentence);
    }
    if all.len() > MOST_SHOWN {
        widgets::dim(ui, format!("and {} more", all.len() - MOST_SHOWN));
    }
    button(ui, cx);
}

pub fn button(ui: &mut Ui, cx: &mut Cx) {
    if ui.button("Open the Rules panel").clicked() {
        super::open(cx, None);
    }
}
