//! What reaches the window as a whole: shortcuts, Escape, dropped files and the request to close.

use super::App;
use crate::context::Page;
use crate::input::keys;
use crate::shell::CommandStatus;
use crate::workspace::importing;
use crate::workspace::jobs::JobKind;
use backlot_model::{CommandId, Editor, Scope};
use egui::{Context, Event, Key, ViewportCommand};

/// What is remembered of the keyboard between frames, to tell which keys are shortcuts.
#[derive(Default)]
pub struct Keyboard {
    /// Space is down over a 2D view, and no button has been since.
    space_taps: bool,
    /// Shortcuts that came in the same frame as a click. They wait until the panels have taken that in.
    waiting: Vec<String>,
    /// These two are as the last frame ended, since egui lets go of both on Escape before the app sees that key.
    was_typing: bool,
    had_popup: bool,
}

impl Keyboard {
    pub fn end_frame(&mut self, ctx: &Context) {
        self.was_typing = ctx.text_edit_focused();
        self.had_popup = egui::Popup::is_any_open(ctx);
    }

    /// The chords to act on in this frame.
    fn take_chords(&mut self, ctx: &Context, is_over_2d_view: bool) -> Vec<String> {
        // Held over a 2D view, Space pans. There it plays the clip only as it is let go without that.
        let pans = is_over_2d_view || self.space_taps;
        if ctx.input(|input| input.pointer.any_down()) {
            self.space_taps = false;
        }
        let mut chords = std::mem::take(&mut self.waiting);
        let mut has_clicked = false;
        for mut event in ctx.input(|input| input.events.clone()) {
            match &mut event {
                Event::PointerButton { .. } => has_clicked = true,
                Event::Key {
                    key: Key::Space,
                    repeat: true,
                    ..
                } => continue,
                Event::Key {
                    key: Key::Space,
                    pressed,
                    ..
                } if pans => {
                    let ends_a_tap = self.space_taps && !*pressed;
                    self.space_taps = *pressed;
                    *pressed = ends_a_tap;
                }
                _ => {}
            }
            let queue = if has_clicked { &mut self.waiting } else { &mut chords };
            queue.extend(keys::chord(&event));
        }
        if !self.waiting.is_empty() {
            ctx.request_repaint();
        }
        chords
    }
}

impl App {
    pub(super) fn read_input(&mut self, ctx: &Context) {
        let workspace = &mut self.workspace;
        if ctx.input(|input| input.viewport().close_requested()) && !workspace.may_quit {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            workspace.dialogs.clear();
            workspace.request("Quit");
        }
        let dropped: Vec<_> = ctx.input(|input| {
            input
                .raw
                .dropped_files
                .iter()
                .map(|file| file.path().to_owned())
                .collect()
        });
        if !dropped.is_empty() {
            importing::take_dropped(workspace, dropped);
        }
        if let Some(project) = &mut workspace.project {
            let is_for_code = project.shared.shows_code && self.shell.dock.viewport.code.takes_escape();
            let escape = ctx.input(|input| input.key_pressed(Key::Escape)) && !is_for_code;
            if escape && (project.editor.can_cancel() || ctx.dragged_id().is_some()) {
                project.open_edit = None;
                project.editor.cancel();
                ctx.stop_dragging();
                return egui::DragAndDrop::clear_payload(ctx);
            }
            if ctx.input(|input| !input.events.is_empty()) {
                project.shared.last_input = ctx.input(|input| input.time);
            }
            if ctx.input(|input| input.pointer.any_pressed()) {
                project.finish_editing();
            }
        }
        if self.is_keyboard_taken(ctx) {
            return;
        }
        let is_over_2d_view = self
            .editor()
            .is_some_and(|editor| editor.pointer().is_some() && !editor.is_spatial());
        for chord in self.keyboard.take_chords(ctx, is_over_2d_view) {
            if let Some(id) = self.command_for(&chord) {
                self.perform(id);
            }
        }
    }

    /// Whether no key at all is a shortcut just now.
    fn is_keyboard_taken(&self, ctx: &Context) -> bool {
        let workspace = &self.workspace;
        let page = workspace
            .project
            .as_ref()
            .and_then(|project| project.shared.page.as_deref());
        // A key that comes in the same frame as the right button is already for flying.
        let is_flying =
            self.editor().is_some_and(Editor::is_spatial) && ctx.input(|input| input.pointer.secondary_down());
        page.is_some_and(Page::takes_keys)
            || is_flying
            || self.keyboard.had_popup
            || !workspace.dialogs.is_empty()
            || workspace.jobs.has(JobKind::Reading)
            || workspace.jobs.has(JobKind::Asking)
    }

    fn command_for(&self, chord: &str) -> Option<CommandId> {
        let project = self.workspace.project.as_ref();
        let typing = self.keyboard.was_typing;
        let bare = chord.trim_start_matches("Shift+");
        let is_text = bare.len() == 1 || !(bare.starts_with("Ctrl") || bare.starts_with('F'));
        // The other keys are the game's while it runs.
        let running = project.is_some_and(|project| project.editor.is_running() || project.together().is_some());
        let is_heard = |id: CommandId| {
            let general = matches!(self.workspace.commands[id].scope, Scope::Always | Scope::Project)
                || (!typing && matches!(id, "Undo" | "Redo"));
            !(typing || running) || (!is_text && general)
        };
        let candidates = self.workspace.preferences.keys.commands_for(chord);
        candidates
            .into_iter()
            .find(|id| is_heard(*id) && self.commands.can(project, id))
    }
}
