//! The player's settings screen, over the game that plays in the editor.

use crate::input::controls;
use backlot_model::Editor;
use backlot_player::SettingsScreen;
use egui::Event;
use glam::{UVec2, Vec2};

/// What the game's view has of a frame's input.
pub(super) struct Heard<'a> {
    pub events: &'a [Event],
    /// The gamepad's control that has just gone down.
    pub pad: Option<String>,
    pub has_keys: bool,
    /// Where the pointer is in the game's picture, and the size of that.
    pub pointer: Option<(Vec2, UVec2)>,
}

/// Returns whether the screen is open, so that the game stands still.
pub(super) fn work(screen: &mut SettingsScreen, editor: &mut Editor, heard: Heard) -> bool {
    let Some(play) = editor.playing_mut() else { return false };
    if play.runner.game().ticks() == 0 && !screen.is_open() {
        *screen = SettingsScreen::default();
    }
    screen.follow(&mut play.runner);
    let is_asked_for = play.runner.take_wish_for_settings();
    let size = heard.pointer.map_or(UVec2::ONE, |(_, size)| size);
    screen.point(heard.pointer.map(|(at, _)| at), size);
    let keys = heard
        .events
        .iter()
        .filter(|_| heard.has_keys)
        .filter_map(controls::physical);
    let buttons = heard
        .events
        .iter()
        .filter(|_| heard.pointer.is_some())
        .filter_map(controls::button);
    // The editor's own F10 takes a step.
    let pressed = keys
        .chain(buttons)
        .filter(|(control, is_down)| *is_down && control != "F10");
    let pressed: Vec<String> = pressed.map(|(control, _)| control).chain(heard.pad).collect();
    let document = (is_asked_for || !pressed.is_empty()).then(|| editor.document().clone());
    let Some(play) = editor.playing_mut() else { return false };
    if let Some(document) = document {
        for control in pressed {
            screen.press(&control, &mut play.runner, &document, size);
        }
        if is_asked_for {
            screen.open(&mut play.runner, &document);
        }
    }
    if screen.is_open() {
        play.runner.release_all();
    }
    screen.is_open()
}
