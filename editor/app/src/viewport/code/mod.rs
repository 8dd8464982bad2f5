//! The code panel, beside the viewport: the text of a script, a shader, a table or a dialogue, with its first fault at its line.
//! What is typed is an edit like any other, so a running game takes it up.

mod dialogue;
mod find;
mod halt;
mod highlight;
mod suggestions;
mod text;

use crate::context::Cx;
use crate::theme::icons::{ICON_CLOSE, ICON_HELP, ICON_SEARCH};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton};
use backlot_document::{AssetKind, AssetPath, Blob};
use backlot_model::Editor;
use backlot_model::edits::components::code;
use backlot_model::language::{self, Help};
use backlot_model::play::debugging;
use egui::{RichText, Ui};
use find::{Find, Found};
use halt::HaltView;
use text::{Marks, TextView};

/// The seconds without a key after which what has been typed becomes one undo step.
const PAUSE: f64 = 0.7;

type Fault = Option<(usize, String)>;

#[derive(Clone, Copy)]
pub enum CodeCommand {
    Find,
    Replace,
    /// Sets or removes one on the cursor's line.
    Breakpoint,
}

#[derive(Default)]
pub struct CodePanel {
    pub open: Option<AssetPath>,
    /// What it is to do as it is next shown.
    pub command: Option<CodeCommand>,
    /// The line to put the cursor on, and whether the text then takes the keyboard.
    jump: Option<(usize, bool)>,
    /// The text as it was last shown.
    shown: Option<(AssetPath, Blob)>,
    /// The editor's revision as that was checked, and what was found. A change of another script may mend an import.
    checked: Option<(u64, Fault)>,
    /// What the game last said of a text.
    failed: Option<(u64, Fault)>,
    /// The byte that help was looked up for, and that.
    help: Option<(usize, Option<Help>)>,
    typed_at: Option<f64>,
    /// While the reference shows, what that is searched for.
    looking_up: Option<String>,
    /// The debugger's count of moves as its line was last gone to.
    halted: Option<u64>,
    dialogue: dialogue::DialogueView,
    find: Find,
    halt: HaltView,
    view: TextView,
}

impl CodePanel {
    pub fn go_to(&mut self, path: AssetPath, line: Option<usize>) {
        self.open = Some(path);
        self.jump = line.map(|line| (line, true));
    }

    pub fn note_failure(&mut self, key: u64, line: usize, cause: &str) {
        self.failed = Some((key, Some((line, cause.into()))));
    }

    /// Whether Escape closes a part of it, and so is not to take back what has been typed.
    pub fn takes_escape(&self) -> bool {
        self.find.has_focus || self.view.is_suggesting()
    }

    /// Goes to each line that the debugger comes to. Returns whether it has.
    pub fn follow_halt(&mut self, editor: &Editor) -> bool {
        let site = debugging::stop(editor).and_then(|stop| stop.calls.last());
        let moves = site.and(editor.playing()).map(|play| play.runner.debugger.moves());
        let has_moved = std::mem::replace(&mut self.halted, moves) != moves;
        if let Some(site) = site
            && has_moved
        {
            self.open = Some(site.file.clone());
            // The keys that were held for the game must not type.
            self.jump = Some((site.line, false));
        }
        has_moved
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(path) = self.open.clone() else { return };
        let Some(blob) = cx.editor.document().blob(&path).cloned() else {
            self.open = None;
            return;
        };
        self.follow_text(cx, &path, &blob);
        let fault = self.fault(cx, &path, &blob);
        ui.spacing_mut().item_spacing.y = 0.0;
        self.title(ui, cx, &path, blob.kind());
        self.obey(cx, &path, &blob);
        let mut found = self.find.show(ui, blob.text());
        let stop = debugging::stop(cx.editor);
        if let Some(stop) = stop {
            egui::Panel::bottom("halt")
                .frame(egui::Frame::NONE.fill(colors(ui).panel))
                .default_size(ui.available_height() * 0.45)
                .resizable(true)
                .show(ui, |ui| self.halt.show(ui, cx, stop));
        } else if let Some(wanted) = self.looking_up.as_mut()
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
        if blob.kind() == AssetKind::Dialogue {
            self.under_dialogue(ui, cx, &path, &blob);
        }
        if (stop.is_none() && blob.kind() != AssetKind::Dialogue) || fault.is_some() {
            egui::Panel::bottom("fault")
                .frame(egui::Frame::NONE.inner_margin(theme::GAP + 2.0))
                .resizable(false)
                .show(ui, |ui| self.notes(ui, cx, &blob, &fault));
        }
        if let Some(text) = found.new_text.take() {
            let edited = path.clone();
            cx.finish_editing();
            cx.edit(move |editor| code::preview_text(editor, &edited, &text));
            cx.editing(ui, format!("Replace in {}", path.file_name()));
            cx.finish_editing();
        }
        self.move_cursor(blob.text(), &found);
        let site = stop.and_then(|stop| stop.calls.iter().rfind(|site| site.file == path));
        let marks = Marks {
            path: &path,
            kind: blob.kind(),
            faulty: fault.map(|(line, _)| line),
            halted: site.map(|site| site.line),
            found: &found,
        };
        self.edit(ui, cx, blob.text().to_owned(), &marks);
    }

    fn under_dialogue(&mut self, ui: &mut Ui, cx: &Cx, path: &AssetPath, blob: &Blob) {
        let cursor_line = self.view.line(blob.text());
        let clicked = egui::Panel::bottom("dialogue")
            .frame(egui::Frame::NONE.fill(colors(ui).panel))
            .default_size(ui.available_height() * 0.45)
            .resizable(true)
            .show(ui, |ui| self.dialogue.show(ui, cx, path, blob, cursor_line));
        if let Some(line) = clicked.inner {
            self.jump = Some((line, true));
        }
    }

    /// Whatever has changed the text, its breakpoints stay on their lines.
    fn follow_text(&mut self, cx: &mut Cx, path: &AssetPath, blob: &Blob) {
        let last = self.shown.replace((path.clone(), blob.clone()));
        if last == self.shown {
            return;
        }
        self.checked = None;
        self.help = None;
        match last {
            Some((script, old)) if script == *path => {
                let new = blob.clone();
                cx.edit(move |editor| debugging::follow_text(editor, &script, old.text(), new.text()));
            }
            _ => (self.view, self.dialogue) = Default::default(),
        }
    }

    fn fault(&mut self, cx: &Cx, path: &AssetPath, blob: &Blob) -> Fault {
        let revision = cx.editor.revision();
        self.checked.take_if(|(checked, _)| {
            *checked != revision && matches!(blob.kind(), AssetKind::Script | AssetKind::Dialogue)
        });
        let check = || (revision, crate::checks::problems::fault(cx.editor.document(), path));
        let (_, found) = self.checked.get_or_insert_with(check);
        let failed = self.failed.as_ref().filter(|(key, _)| *key == blob.key());
        found.clone().or(failed.and_then(|(_, fault)| fault.clone()))
    }

    fn title(&mut self, ui: &mut Ui, cx: &Cx, path: &AssetPath, kind: AssetKind) {
        widgets::strip(ui, |ui| {
            ui.add_space(theme::GAP);
            widgets::strong(ui, path.file_name());
            widgets::from_right(ui, theme::ROW, |ui| {
                if ui.add(IconButton::new(ICON_CLOSE, "Close the code")).clicked() {
                    self.open = None;
                }
                let reference = IconButton::new(ICON_HELP, "Show the reference").on(self.looking_up.is_some());
                if kind == AssetKind::Script && ui.add(reference).clicked() {
                    self.looking_up = self.looking_up.is_none().then(String::new);
                }
                let find = IconButton::new(ICON_SEARCH, "Find and replace").tip(cx.keys.tip("FindInCode"));
                if ui.add(find.on(self.find.is_open)).clicked() && !std::mem::take(&mut self.find.is_open) {
                    self.command = Some(CodeCommand::Find);
                }
            });
        });
        widgets::rule(ui);
    }

    fn obey(&mut self, cx: &mut Cx, path: &AssetPath, blob: &Blob) {
        let text = blob.text();
        match self.command.take() {
            Some(CodeCommand::Find) => self.find.open(false, text, self.view.selection(text)),
            Some(CodeCommand::Replace) => self.find.open(true, text, self.view.selection(text)),
            Some(CodeCommand::Breakpoint) if blob.kind() == AssetKind::Script => {
                let script = path.clone();
                let line = self.view.line(text);
                cx.edit(move |editor| debugging::toggle_breakpoint(editor, &script, line));
            }
            Some(CodeCommand::Breakpoint) | None => {}
        }
    }

    /// The fault, and help for what the cursor is on.
    fn notes(&mut self, ui: &mut Ui, cx: &Cx, blob: &Blob, fault: &Fault) {
        ui.spacing_mut().item_spacing.y = 2.0;
        let cursor = self.view.selection(blob.text()).start;
        if blob.kind() == AssetKind::Script && self.help.as_ref().is_none_or(|(at, _)| *at != cursor) {
            self.help = Some((cursor, language::help_at(blob.text(), cursor, cx.editor.document())));
            // The strip takes its new height in the next frame.
            ui.ctx().request_repaint();
        }
        let help = self.help.as_ref().and_then(|(_, help)| help.as_ref());
        if let Some(help) = help {
            let ink = theme::syntax(ui, theme::Syntax::Call);
            ui.label(RichText::new(&help.usage).font(theme::code_font()).color(ink));
            if !help.doc.is_empty() {
                widgets::dim(ui, &help.doc);
            }
        }
        match fault {
            Some((line, cause)) => {
                let text = RichText::new(format!("Line {line}: {cause}")).color(colors(ui).error);
                if ui
                    .add(egui::Label::new(text).wrap().sense(egui::Sense::click()))
                    .clicked()
                {
                    self.jump = Some((*line, true));
                }
            }
            None if blob.kind() == AssetKind::Shader => {
                widgets::dim(
                    ui,
                    "A Pixel has color, uv, position, normal and time; picture(uv) reads the image.",
                );
            }
            None if help.is_none() => {
                widgets::dim(ui, "No faults. A running game takes up changes as you type.");
            }
            None => {}
        }
    }

    fn move_cursor(&mut self, text: &str, found: &Found) {
        if let Some((line, takes_keyboard)) = self.jump.take() {
            let above = text.split_inclusive('\n').take(line.saturating_sub(1));
            let start = above.map(str::len).sum();
            self.view.go_to(start..start, takes_keyboard);
        } else if found.has_closed {
            self.view
                .go_to(found.current.clone().unwrap_or(self.view.selection(text)), true);
        } else if let Some(current) = &found.current
            && found.has_moved
        {
            self.view.go_to(current.clone(), false);
        }
    }

    fn edit(&mut self, ui: &mut Ui, cx: &mut Cx, mut text: String, marks: &Marks) {
        let now = ui.input(|input| input.time);
        let room = ui.available_size();
        ui.painter()
            .rect_filled(ui.available_rect_before_wrap(), 0, colors(ui).window);
        let area = egui::ScrollArea::both().id_salt(marks.path).auto_shrink(false);
        if area.show(ui, |ui| self.view.show(ui, cx, &mut text, marks, room)).inner {
            let edited = marks.path.clone();
            cx.edit(move |editor| code::preview_text(editor, &edited, &text));
            cx.editing(ui, format!("Edit {}", marks.path.file_name()));
            self.typed_at = Some(now);
        }
        if self.typed_at.take_if(|last| now - *last > PAUSE).is_some() {
            cx.finish_editing();
        }
        if self.typed_at.is_some() {
            ui.ctx().request_repaint_after_secs(0.1);
        }
    }
}
