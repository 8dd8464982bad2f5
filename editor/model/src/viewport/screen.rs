//! The view in which the screen UI is laid out.

use crate::editor::command::{Commands, register_commands};
use crate::editor::{Editor, menus};
use backlot_document::Id;
use backlot_document::components::Widget;
use backlot_sim::Game;
use backlot_world::{Frame, Layout, frame};
use glam::{UVec2, Vec2, Vec2Swizzles};

/// How far a box usually keeps from an edge.
pub(crate) const MARGIN: f32 = 6.0;

/// A box that has just been given another anchor keeps as far from the edges there as it did from the last ones.
pub(crate) fn reanchored(old: &Widget, new: &Widget) -> Widget {
    let margin = Vec2::select(
        old.anchor.share().cmpeq(Vec2::splat(0.5)),
        Vec2::splat(MARGIN),
        old.offset.abs(),
    );
    let kept = new.stretch.axes() | old.anchor.share().cmpeq(new.anchor.share());
    Widget {
        offset: Vec2::select(kept, new.offset, margin * (1.0 - 2.0 * new.anchor.share())),
        ..new.clone()
    }
}

/// A box that waits for a variable shows while it, or something in it, is selected.
pub fn screen_layout(editor: &Editor, size: UVec2) -> Option<Layout> {
    let world = editor.world()?;
    let is_wanted = |id: Id| {
        editor
            .selection()
            .iter()
            .take(64)
            .any(|selected| world.scene().lineage(*selected).any(|above| above.id == id))
    };
    let game = editor.playing().map(|play| play.runner.game());
    Some(frame::layout(world, size, |entity, widget| {
        widget.is_always_shown() || game.is_some_and(|game| game.is_box_on(entity, widget)) || is_wanted(entity.id)
    }))
}

/// What the game's camera sees, under the screen UI.
pub fn screen_frame(editor: &Editor, size: UVec2, seconds: f32) -> Option<Frame<'_>> {
    let world = editor.world()?;
    let game = editor.playing().map(|play| play.runner.game());
    let mut frame = match game.and_then(Game::camera) {
        Some(camera) => frame::frame_of(world, camera, size),
        None => frame::first_frame(world, size),
    };
    let timeline = editor.timeline();
    let time = if timeline.is_posing() { timeline.time() } else { seconds };
    add_time_and_particles(editor, &mut frame, time);
    frame::apply_effects(world, &mut frame);
    let layout = screen_layout(editor, size)?;
    match game {
        Some(game) => game.add_screen_ui(world, &mut frame, &layout),
        None => frame::add_screen_ui(world, &mut frame, &layout, &frame::AsDesigned),
    }
    Some(frame)
}

/// Gives a frame of the scene its time and its particles: the game's, or else a preview.
pub fn add_time_and_particles<'a>(editor: &'a Editor, frame: &mut Frame<'a>, seconds: f32) {
    let Some(world) = editor.world() else { return };
    (frame.seconds, frame.particles) = match editor.playing().map(|play| play.runner.game()) {
        Some(game) => (
            game.clock() as f32 * world.assets().settings().tick(),
            game.particles(world, 1.0),
        ),
        None => (seconds, frame::preview_particles(world, seconds)),
    };
}

/// The device that the game and its screen are shown as on: the one that is chosen, or else the one that the game is made for.
pub fn device(editor: &Editor) -> Option<backlot_document::Profile> {
    let of = |name| editor.document().settings().profile(name).ok().flatten();
    let mut device = of(editor.view().profile.as_deref()).or_else(|| of(None))?;
    if editor.view().turned && device.touch {
        device.screen = device.screen.yx();
        device.edges = device.edges.yx();
    }
    Some(device)
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("LayOutScreen", "Lay out the screen UI")
        .menu(menus::FRAMING, 70)
        .keys(&["U"])
        .keywords("hud score coins menu gui")
        .when(Editor::has_scene)
        .checked(|editor| editor.viewport().laying_out)
        .run(|editor| editor.viewport_mut().laying_out ^= true);
}
