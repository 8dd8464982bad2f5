//! What the Assets panel shows after Find uses.

use crate::context::{Cx, Request};
use crate::theme::{self, colors, icons};
use crate::widgets::{self, IconButton};
use backlot_model::edits::assets::organising;
use egui::{Align2, Role, Sense, Ui, vec2};

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let library = &mut cx.shared.library;
    let Some(what) = library.uses_of.as_ref().map(organising::describe) else {
        return;
    };
    let uses = library.uses().cloned();
    let title = match uses.as_deref() {
        None => "Searching…".to_owned(),
        Some([]) => format!("Nothing uses {what}"),
        Some([_]) => format!("1 use of {what}"),
        Some(uses) => format!("{} uses of {what}", uses.len()),
    };
    ui.horizontal(|ui| {
        if ui
            .add(IconButton::new(icons::ICON_ARROW_BACK, "Back to the assets"))
            .clicked()
        {
            library.uses_of = None;
        }
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
        let font = theme::bold(theme::TEXT);
        widgets::paint_text(ui, rect, Align2::LEFT_CENTER, &title, font, colors(ui).text);
        widgets::named(response, Role::Heading, &title).on_hover_text(&title);
    });
    if let Some(found) = widgets::use_list(ui, uses.as_deref().unwrap_or_default(), ui.available_height()) {
        cx.requests.push(Request::GoToUse(found.clone()));
    }
}
