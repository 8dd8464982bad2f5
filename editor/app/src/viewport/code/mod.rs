//! The code panel, beside the viewport: the text of a script, a shader or a table, with its first fault at its line.
//! What is typed is an edit like any other, so a running game takes it up.

mod highlight;

use crate::context::Cx;
use crate::theme::icons::{ICON_CLOSE, ICON_HELP};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton};
use backlot_document::{AssetKind, AssetPath};
use backlot_model::edits::components::code;
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Rect, TextEdit, Ui, pos2, vec2};

/// The seconds without a key after which what has been typed becomes one undo step.
const PAUSE: f64 = 0.7;
const GUTTER: f32 = 40.0;

type Fault = Option<(usize, String)>;

#[derive(Default)]
pub struct CodePanel {
    pub open: Option<AssetPath>,
    /// The line to put the cursor on.
    jump: Option<usize>,
    /// The key of the text that was last checked, and what was found.
    checked: (u64, Fault),
    /// What the game last said of a text.
    failed: Option<(u64, Fault)>,
    typed_at: Option<f64>,
    /// While the reference shows, what that is searched for.
    looking_up: Option<String>,
}

impl CodePanel {
    pub fn go_to(&mut self, path: AssetPath, line: Option<usize>) {
        self.open = Some(path);
        self.jump = line;
    }

    pub fn note_failure(&mut self, key: u64, line: usize, cause: &str) {
        self.failed = Some((key, Some((line, cause.into()))));
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some((path, blob)) = self
            .open
            .take()
            .and_then(|path| Some((path.clone(), cx.editor.document().blob(&path)?.clone())))
        else {
            return;
        };
        if self.checked.0 != blob.key() {
            self.checked = (blob.key(), crate::checks::problems::fault(&blob));
        }
        let failed = self
            .failed
            .clone()
            .filter(|(key, _)| *key == blob.key())
            .and_then(|(_, fault)| fault);
        let fault = self.checked.1.clone().or(failed);
        let mut stays = true;
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::strip(ui, |ui| {
            ui.add_space(theme::GAP);
            widgets::strong(ui, path.file_name());
            widgets::from_right(ui, theme::ROW, |ui| {
                stays = !ui.add(IconButton::new(ICON_CLOSE, "Close the code")).clicked();
                if blob.kind() == AssetKind::Script
                    && ui
                        .add(IconButton::new(ICON_HELP, "Show the reference").on(self.looking_up.is_some()))
                        .clicked()
                {
                    self.looking_up = self.looking_up.is_none().then(String::new);
                }
            });
        });
        widgets::rule(ui);
        if let Some(wanted) = self.looking_up.as_mut()
            && blob.kind() == AssetKind::Script
        {
            egui::Panel::bottom("reference")
                .exact_size(ui.available_height() * 0.45)
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.add_space(theme::GAP);
                    widgets::script_reference(ui, wanted);
                });
        }
        egui::Panel::bottom("fault")
            .frame(egui::Frame::NONE.inner_margin(theme::GAP + 2.0))
            .resizable(false)
            .show(ui, |ui| match &fault {
                Some((line, cause)) => {
                    let text = egui::RichText::new(format!("Line {line}: {cause}")).color(colors(ui).error);
                    if ui
                        .add(egui::Label::new(text).wrap().sense(egui::Sense::click()))
                        .clicked()
                    {
                        self.jump = Some(*line);
                    }
                }
                None if blob.kind() == AssetKind::Shader => {
                    widgets::dim(
                        ui,
                        "A Pixel has color, uv, position, normal and time; picture(uv) reads the image.",
                    );
                }
                None => {
                    widgets::dim(ui, "No faults. A running game takes up changes as you type.");
                }
            });
        let mut text = blob.text().to_owned();
        let now = ui.input(|input| input.time);
        let room = ui.available_size();
        ui.painter()
            .rect_filled(ui.available_rect_before_wrap(), 0, colors(ui).window);
        let area = egui::ScrollArea::both().id_salt(&path).auto_shrink(false);
        if area
            .show(ui, |ui| {
                self.text(ui, &mut text, blob.kind().is_code(), fault.map(|(line, _)| line), room)
            })
            .inner
        {
            let edited = path.clone();

            cx.edit(move |editor| code::preview_text(editor, &edited, &text));
            cx.editing(ui, format!("Edit {}", path.file_name()));
            self.typed_at = Some(now);
        }
        if self.typed_at.take_if(|last| now - *last > PAUSE).is_some() {
            cx.finish_editing();
        }
        if self.typed_at.is_some() {
            ui.ctx().request_repaint_after_secs(0.1);
        }
        if stays {
            self.open = Some(path);
        }
    }

    /// Returns whether the text was changed.
    fn text(&mut self, ui: &mut Ui, text: &mut String, is_code: bool, faulty: Option<usize>, room: egui::Vec2) -> bool {
        let id = ui.scope_id().with("code");
        let behind = ui.painter().add(egui::Shape::Noop);
        if ui.memory(|memory| memory.has_focus(id)) && is_code {
            indent(ui, id, text);
        }
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _| {
            ui.painter().layout_job(highlight::job(ui, text.as_str(), is_code))
        };
        let margin = egui::Margin {
            left: GUTTER as i8,
            top: 6,
            right: 12,
            bottom: 6,
        };
        let edit = TextEdit::multiline(text)
            .id(id)
            .code_editor()
            .frame(egui::Frame::NONE.inner_margin(margin))
            .layouter(&mut layouter);
        let mut output = edit.desired_width(f32::INFINITY).min_size(room).show(ui);
        widgets::relabel(&output.response, "Code");
        let rows = output
            .galley
            .rows
            .iter()
            .map(|row| row.rect().translate(output.galley_pos.to_vec2()));
        for (line, row) in (1..).zip(rows) {
            let whole = Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.y_range());
            if Some(line) == faulty {
                ui.painter().set(
                    behind,
                    egui::Shape::rect_filled(whole, 0, colors(ui).error.gamma_multiply(0.22)),
                );
            }
            if ui.is_rect_visible(whole) {
                let color = if Some(line) == faulty {
                    colors(ui).error
                } else {
                    colors(ui).dim.gamma_multiply(0.6)
                };
                ui.painter().text(
                    pos2(output.galley_pos.x - 10.0, row.top()),
                    Align2::RIGHT_TOP,
                    line.to_string(),
                    theme::code_font(),
                    color,
                );
            }
            if self.jump.take_if(|wanted| *wanted == line).is_some() {
                let start: usize = text
                    .split('\n')
                    .take(line - 1)
                    .map(|earlier_line| earlier_line.chars().count() + 1)
                    .sum();
                output
                    .state
                    .cursor
                    .set_char_range(Some(CCursorRange::one(CCursor::new(start))));
                output.state.clone().store(ui.ctx(), id);
                output.response.request_focus();
                ui.scroll_to_rect(
                    Rect::from_min_size(row.min - vec2(GUTTER, 0.0), vec2(1.0, row.height())),
                    Some(egui::Align::Center),
                );
            }
        }
        output.response.changed()
    }
}

/// Makes Tab four spaces, and Enter keep the indent of its line, with more after an opening brace.
fn indent(ui: &Ui, id: egui::Id, text: &str) {
    let cursor = TextEdit::load_state(ui.ctx(), id).and_then(|state| state.cursor.char_range());
    let before: String = text
        .chars()
        .take(cursor.map_or(0, |range| range.primary.index.into()))
        .collect();
    let line = before.rsplit('\n').next().unwrap_or_default();
    let depth = line.len() - line.trim_start_matches(' ').len() + if line.trim_end().ends_with('{') { 4 } else { 0 };
    ui.input_mut(|input| {
        for event in std::mem::take(&mut input.events) {
            match event {
                egui::Event::Key {
                    key: egui::Key::Tab,
                    pressed: true,
                    modifiers,
                    ..
                } if modifiers.is_none() => input.events.push(egui::Event::Text("    ".into())),
                egui::Event::Key {
                    key: egui::Key::Enter,
                    pressed: true,
                    ..
                } if depth > 0 => input.events.extend([event, egui::Event::Text(" ".repeat(depth))]),
                event => input.events.push(event),
            }
        }
    });
}
