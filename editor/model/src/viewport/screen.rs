//! The view in which the screen UI is laid out.

use crate::editor::command::{Commands, register_commands};
use crate::editor::{Editor, menus};
use backlot_document::Entity;
use backlot_document::components::{Tab, Widget};
use backlot_sim::Game;
use backlot_world::screen::{AsDesigned, UiState, layout};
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

/// Lends what the boxes go by. A box that waits for a variable shows while it, or something in it, is selected.
fn with_state<T>(editor: &Editor, then: impl FnOnce(&dyn UiState) -> T) -> Option<T> {
    let scene = editor.world()?.scene();
    let selected = || editor.selection().iter().take(64);
    let is_wanted = |entity: &Entity| {
        let is_within = |id| scene.lineage(id).any(|above| above.id == entity.id);
        selected().any(|id| is_within(*id)) || is_part_of_selected(editor, entity) || is_page_in_view(editor, entity)
    };
    Some(match editor.playing() {
        Some(play) => then(&play.runner.game().ui_state(&is_wanted)),
        None => then(&AsDesigned {
            language: &editor.view().language,
            is_wanted: Some(&is_wanted),
        }),
    })
}

/// A selected container shows all that it lays out, but not the pages of tabs, which take each other's place.
fn is_part_of_selected(editor: &Editor, entity: &Entity) -> bool {
    let Some((scene, selected)) = editor.scene().zip(editor.sole_selected()) else {
        return false;
    };
    !editor.is_playing()
        && selected.has::<backlot_document::components::Container>()
        && entity
            .get::<Widget>()
            .is_some_and(|widget| widget.condition().is_none())
        && scene.lineage(entity.id).any(|above| above.id == selected.id)
}

/// Whether it is the page of the selected tab, or else of the first, while no page beside it is selected.
fn is_page_in_view(editor: &Editor, page: &Entity) -> bool {
    let condition = page
        .get::<Widget>()
        .and_then(Widget::condition)
        .filter(|_| !editor.is_playing());
    let compared = condition.and_then(|condition| condition.text().split_once("=="));
    let Some(((variable, value), scene)) = compared.zip(editor.scene()) else {
        return false;
    };
    let selected = editor.sole_selected();
    let is_another_page = |above: &&std::sync::Arc<Entity>| {
        above.parent == page.parent && above.get::<Widget>().is_some_and(|widget| widget.condition().is_some())
    };
    let mut around = selected.into_iter().flat_map(|selected| scene.lineage(selected.id));
    let candidates = selected.into_iter().chain(scene.descendants(page.parent));
    let tab = candidates
        .filter_map(|entity| entity.get::<Tab>())
        .find(|tab| tab.variable == variable.trim());
    around.find(is_another_page).is_none() && tab.is_some_and(|tab| tab.value == value.trim().trim_matches('"'))
}

pub fn screen_layout(editor: &Editor, size: UVec2) -> Option<Layout> {
    let world = editor.world()?;
    with_state(editor, |state| layout(world, size, state))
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
    with_state(editor, |state| {
        frame::add_screen_ui(world, &mut frame, &layout(world, size, state), state)
    })?;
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
