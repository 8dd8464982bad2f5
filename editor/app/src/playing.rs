//! What the app does around a game: replays, the changes to keep, its notes and sounds, the mouse, settling and baking.

use crate::App;
use crate::dialogs::Keep;
use crate::jobs::Kind;
use crate::pages::Page;
use crate::panels::Level;
use crate::pickers::{Question, Wanted};
use backlot_document::write_atomically;
use backlot_model::{Action, Editor};
use backlot_sim::{Replay, Request};
use egui::{Context, CursorGrab, ViewportCommand};
use std::path::{Path, PathBuf};

impl App {
    /// An action that ends a game waits until the designer has said what to keep of it. Returns whether this one does.
    pub(crate) fn asks_to_keep_before(&mut self, action: Action) -> bool {
        use Action::*;
        let ends = matches!(
            action,
            PlayGame
                | PlayScene
                | PlayFromCursor
                | PlayReplay
                | PlayTogether
                | NewProject
                | OpenProject
                | CloseProject
                | Quit
        );
        let Some(project) = self.project.as_mut().filter(|_| ends) else {
            return false;
        };
        project.editor.stop();
        let asks = project
            .editor
            .tweaks()
            .is_some_and(|tweaks| std::mem::take(&mut tweaks.fresh) || action == Quit);
        if asks {
            self.show(Keep { then: Some(action) });
        }
        asks
    }

    /// Is called at the end of each frame.
    pub(crate) fn attend_to_game(&mut self, ctx: &Context) {
        let mut holds_mouse = false;
        if let Some(project) = &mut self.project {
            holds_mouse = project.viewport.game.end_frame();
            project
                .editor
                .take_reports()
                .into_iter()
                .for_each(|report| self.console.say(Level::Note, report));
            let mut notes = if let Some(Page::Together(page)) = &mut project.page {
                page.take_notes()
            } else {
                Vec::new()
            };
            if let Some(play) = project.editor.playing_mut() {
                notes.extend(play.runner.take_notes());
                if play
                    .runner
                    .take_requests()
                    .iter()
                    .any(|request| !matches!(request, Request::Leave { .. }))
                {
                    play.runner.tell_status("Export the game to host or join".into());
                    self.console.say(Level::Note, "The editor opens no network. Project › Play together tries a network game, and an exported one can host and join");
                }
            }
            for note in notes {
                if let Some((text, line)) = note
                    .place
                    .as_ref()
                    .and_then(|(path, line)| Some((project.editor.document().blob(path)?, *line)))
                {
                    project.panels.code.note_failure(text.key(), line, &note.text);
                }
                note.is_error
                    .then(|| self.preferences.layout.reveal(crate::shell::dock::Pane::Console));
                self.console.take(note);
            }
            if project
                .editor
                .tweaks()
                .is_some_and(|tweaks| std::mem::take(&mut tweaks.fresh))
            {
                self.show(Keep { then: None });
            }
        }
        if self.listening.attend(ctx, self.project.as_ref()) {
            self.console
                .say(Level::Note, "No sound device was found, so sounds play in silence");
        }
        if std::mem::replace(&mut self.holds_mouse, holds_mouse) != holds_mouse {
            // Each platform has only one of the two ways to hold it.
            let grab = if cfg!(target_os = "macos") {
                CursorGrab::Locked
            } else {
                CursorGrab::Confined
            };
            ctx.send_viewport_cmd(ViewportCommand::CursorGrab(if holds_mouse {
                grab
            } else {
                CursorGrab::None
            }));
        }
    }

    pub(crate) fn settle_selection(&mut self) {
        let Some((work, label)) = self
            .editor()
            .map(|editor| (editor.settling(), editor.label("Settling")))
        else {
            return;
        };
        self.jobs.spawn(Kind::Reading, label, move || {
            let settled = work();
            move |app: &mut App| {
                app.project
                    .iter_mut()
                    .for_each(|project| project.editor.take_settled(&settled))
            }
        });
    }

    pub(crate) fn bake_navigation(&mut self) {
        let Some(work) = self.project.as_mut().and_then(|project| project.editor.baking()) else {
            return;
        };
        self.jobs.cancel(Kind::Baking);
        self.jobs.spawn(Kind::Baking, "Baking the navmesh", move || {
            let baked = work();
            move |app: &mut App| {
                app.project
                    .as_mut()
                    .map_or((), |project| project.editor.take_baked(baked))
            }
        });
    }

    pub(crate) fn ask_to_save_replay(&mut self) {
        if self.editor().is_some_and(Editor::is_running) {
            self.perform(Action::Pause);
        }
        let Some(editor) = self.editor() else { return };
        let Some(play) = editor.playing() else { return };
        let replay = play.runner.recording();
        let answer = move |app: &mut App, files: Vec<PathBuf>| {
            let Some(mut file) = files.into_iter().next() else {
                return;
            };
            if file.extension().is_none() {
                file.set_extension("json");
            }
            if let Err(error) = write_atomically(&file, replay.to_json().as_bytes()) {
                return app.fail("The replay was not saved", error);
            }
            app.console.say(
                Level::Note,
                format!("Saved {} ticks to {}", replay.ticks(), file.display()),
            );
        };
        self.ask(Question {
            title: "Save the run as a replay",
            verb: "Save",
            wanted: Wanted::NewReplay,
            answer: Box::new(answer),
        });
    }

    pub(crate) fn ask_to_play_replay(&mut self) {
        let answer = |app: &mut App, files: Vec<PathBuf>| files.iter().for_each(|file| app.play_replay(file));
        self.ask(Question {
            title: "Play a replay",
            verb: "Play",
            wanted: Wanted::Replay,
            answer: Box::new(answer),
        });
    }

    fn play_replay(&mut self, file: &Path) {
        let Some(project) = &mut self.project else { return };
        let bytes = backlot_document::limits::read_file(file);
        match bytes.and_then(|bytes| Replay::parse(file.display(), &bytes, project.editor.document())) {
            Ok(replay) => {
                project.page = None;
                project.editor.play_game(replay);
            }
            Err(error) => self.fail("The replay could not be played", error),
        }
    }
}
