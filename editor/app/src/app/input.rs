//! What reaches the window as a whole: shortcuts, Escape, dropped files and the request to close.

use super::App;
use crate::jobs::Kind;
use crate::keys;
use crate::pages::Page;
use crate::project::Request;
use backlot_model::{Action, Scope};
use egui::{Context, Key, ViewportCommand};

impl App {
    pub(super) fn read_input(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_quit {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialogs.clear();
            self.requests.push(Request::Do(Action::Quit));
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
            self.take_dropped(dropped);
        }
        let (escape, pressed) = ctx.input(|input| (input.key_pressed(Key::Escape), input.pointer.any_pressed()));
        if let Some(project) = &mut self.project {
            if escape && (project.editor.can_cancel() || ctx.dragged_id().is_some()) {
                project.editing = None;
                project.editor.cancel();
                ctx.stop_dragging();
                return egui::DragAndDrop::clear_payload(ctx);
            }
            if ctx.input(|input| !input.events.is_empty()) {
                project.last_input = ctx.input(|input| input.time);
            }
            if pressed {
                project.finish_editing();
            }
        }
        let listening = self
            .project
            .as_ref()
            .and_then(|project| project.page.as_ref())
            .is_some_and(Page::takes_keys);
        // A key that comes in the same frame as the right button is already for flying.
        let flying = self.project.as_ref().is_some_and(|project| project.editor.is_spatial())
            && ctx.input(|input| input.pointer.secondary_down());
        let (typing, popup) = self.keyboard_taken;
        if listening
            || flying
            || popup
            || !self.dialogs.is_empty()
            || self.jobs.has(Kind::Reading)
            || self.jobs.has(Kind::Asking)
        {
            return;
        }
        let (is_click, waited) = (
            |event: &egui::Event| matches!(event, egui::Event::PointerButton { .. }),
            std::mem::take(&mut self.chords),
        );
        let mut events = ctx.input(|input| input.events.clone());
        // Held over a 2D view, Space pans. There it plays the clip only as it is let go without that.
        let pans = self
            .editor()
            .is_some_and(|editor| editor.pointer().is_some() && !editor.is_spatial())
            || self.space_taps;
        self.space_taps &= !ctx.input(|input| input.pointer.any_down());
        events.retain_mut(|event| match event {
            egui::Event::Key {
                key: Key::Space,
                repeat: true,
                ..
            } => false,
            egui::Event::Key {
                key: Key::Space,
                pressed,
                ..
            } if pans => {
                *pressed = std::mem::replace(&mut self.space_taps, *pressed) && !*pressed;
                *pressed
            }
            _ => true,
        });
        let (before, after) = events.split_at(events.iter().position(is_click).unwrap_or(events.len()));
        self.chords.extend(after.iter().filter_map(keys::chord));
        if !self.chords.is_empty() {
            ctx.request_repaint();
        }
        for chord in waited.into_iter().chain(before.iter().filter_map(keys::chord)) {
            let bare = chord.trim_start_matches("Shift+");
            let is_text = bare.len() == 1 || !(bare.starts_with("Ctrl") || bare.starts_with('F'));
            // The other keys are the game's while it runs.
            let running = self
                .project
                .as_ref()
                .is_some_and(|project| project.editor.is_running() || project.together().is_some());
            let heard = |action: &Action| {
                let general = matches!(action.scope(), Scope::Always | Scope::Project)
                    || (!typing && matches!(action, Action::Undo | Action::Redo));
                !(typing || running) || (!is_text && general)
            };
            let action = self
                .preferences
                .keys
                .actions_for(&chord)
                .into_iter()
                .filter(heard)
                .find(|action| self.can(*action));
            action.into_iter().for_each(|action| self.perform(action));
        }
    }
}
