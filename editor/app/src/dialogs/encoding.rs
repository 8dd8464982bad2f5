//! Asks for the encoding of a text that is not UTF-8, and shows how each choice reads.

use super::confirm_or_cancel;
use crate::context::{Dialog, DialogCx, Reply, Then};
use crate::theme::{self, colors};
use crate::widgets;
use backlot_document::{Encoding, Error, decode_text_as};
use backlot_import::ENCODINGS;
use egui::{RichText, Ui};
use std::sync::Arc;

const PREVIEW_LINES: usize = 6;
const PREVIEW_LETTERS: usize = 200;

pub struct ChooseEncoding {
    file: String,
    bytes: Arc<[u8]>,
    chosen: Option<usize>,
    /// The first lines that are more than ASCII, or why the file cannot be in that encoding.
    preview: Result<Vec<String>, Error>,
    reply: Reply<&'static Encoding>,
}

fn title(index: usize) -> String {
    let (languages, encoding) = ENCODINGS[index];
    format!("{languages} ({})", encoding.name())
}

impl ChooseEncoding {
    pub fn new(file: String, bytes: Arc<[u8]>, reply: Reply<&'static Encoding>) -> Self {
        Self {
            file,
            bytes,
            chosen: None,
            preview: Ok(Vec::new()),
            reply,
        }
    }

    fn choose(&mut self, index: usize) {
        self.chosen = Some(index);
        let text = decode_text_as(&self.file, &self.bytes, ENCODINGS[index].1);
        self.preview = text.map(|text| {
            let is_all_ascii = text.is_ascii();
            let telling = text.lines().filter(|line| is_all_ascii || !line.is_ascii());
            telling
                .take(PREVIEW_LINES)
                .map(|line| line.chars().take(PREVIEW_LETTERS).collect())
                .collect()
        });
    }

    fn show_preview(&self, ui: &mut Ui) {
        let frame = egui::Frame::NONE
            .fill(colors(ui).field)
            .corner_radius(theme::RADIUS)
            .inner_margin(theme::PAD);
        frame.show(ui, |ui| {
            ui.set_min_size(egui::vec2(
                ui.available_width(),
                PREVIEW_LINES as f32 * theme::ROW * 0.8,
            ));
            match &self.preview {
                _ if self.chosen.is_none() => {
                    ui.weak("The text shows here once you have chosen.");
                }
                Ok(lines) => {
                    for line in lines {
                        ui.add(egui::Label::new(line).truncate());
                    }
                }
                Err(why) => {
                    ui.label(RichText::new(why.to_string()).color(colors(ui).error));
                }
            }
        });
    }
}

impl Dialog for ChooseEncoding {
    fn title(&self) -> String {
        format!("Which encoding is {} in?", self.file)
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        ui.label("It is not UTF-8. Choose the language that it was written in, and see that the text reads right.");
        ui.add_space(theme::GAP);
        let current = self.chosen.map_or("Choose…".into(), title);
        let options = || (0..ENCODINGS.len()).map(|index| (index, title(index))).collect();
        if let Some(index) = widgets::row(ui, "Encoding", "", |ui| {
            widgets::choice(ui, "Encoding", &current, options)
        }) {
            self.choose(index);
        }
        ui.add_space(theme::GAP);
        self.show_preview(ui);
        widgets::dim(ui, "The project stores it as UTF-8.");
        let is_readable = self.chosen.is_some() && self.preview.is_ok();
        confirm_or_cancel(ui, "Use this encoding", is_readable, || {
            if let Some(index) = self.chosen {
                self.reply.send(ENCODINGS[index].1);
            }
        })
    }
}
