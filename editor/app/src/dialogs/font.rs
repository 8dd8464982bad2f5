//! Offers the fonts on this machine that have the letters which a game's fonts lack.

use super::confirm_or_cancel;
use crate::context::{Dialog, DialogCx, Reply, Then};
use crate::theme::icons::ICON_FONT_DOWNLOAD;
use crate::theme::{self, colors};
use crate::widgets::{self, dim};
use backlot_model::translation::SystemFont;
use egui::Ui;

pub struct ChooseFont {
    fonts: Vec<SystemFont>,
    wanted: usize,
    chosen: usize,
    /// With `None`, the designer would rather look for a file.
    reply: Reply<Option<SystemFont>>,
}

impl ChooseFont {
    pub fn new(fonts: Vec<SystemFont>, letters: &str, reply: Reply<Option<SystemFont>>) -> Self {
        Self {
            fonts,
            wanted: letters.chars().count(),
            chosen: 0,
            reply,
        }
    }
}

impl Dialog for ChooseFont {
    fn title(&self) -> String {
        "Add a fallback font".into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        let advice = if self.fonts.is_empty() {
            "No font on this computer has those letters. The Noto fonts are free, and cover every script."
        } else {
            "The font is copied into the project, and goes into every export. Make sure that its licence allows that."
        };
        dim(ui, advice);
        egui::ScrollArea::vertical()
            .max_height(7.5 * theme::ROW)
            .show(ui, |ui| {
                for (index, font) in self.fonts.iter().enumerate() {
                    let size = (font.bytes as f32 / 1e6).max(0.1);
                    let text = format!(
                        "{}: {} of {} letters, {size:.1} MB",
                        font.family, font.letters, self.wanted
                    );
                    if widgets::list_row(ui, ICON_FONT_DOWNLOAD, colors(ui).dim, &text, index == self.chosen).clicked()
                    {
                        self.chosen = index;
                    }
                }
            });
        let font = self.fonts.get(self.chosen);
        match font.map(|font| font.licence.as_str()) {
            Some("") => drop(dim(ui, "The file names no licence.")),
            Some(licence) => drop(dim(ui, licence.chars().take(300).collect::<String>())),
            None => {}
        }
        if ui.button("Choose a file…").clicked() {
            self.reply.send(None);
            return Then::Close;
        }
        confirm_or_cancel(ui, "Add", font.is_some(), || self.reply.send(font.cloned()))
    }
}
