//! Playing inside the editor. The game runs on a copy of the scene, and the stage shows a picture of that in place of the
//! document's, so the tools and panels work on it as they are.

use super::{debugging, tweaks};
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::{Editor, live, menus, posing};
use crate::state::play::{self, Play};
use crate::state::view::Eye;
use crate::viewport::{framing, space, surfaces};
use backlot_sim::{Game, Replay, Runner, Stride};
use backlot_world::{Frame, World};
use glam::{UVec2, Vec3};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Plays from the replay's scene or the start scene, or from the one in view if the project names none that exists. The
/// replay steers until it ends.
pub fn play_game(editor: &mut Editor, replay: Replay) -> Result<(), Refusal> {
    stop(editor);
    let start = match editor.document().find_scene(replay.scene()) {
        Err(error) if replay.scene().is_some() => {
            return Err(Refusal::UnplayableReplay {
                cause: error.cause().clone(),
            });
        }
        start => start.ok().filter(|start| editor.scene_path() != Some(start)),
    };
    let world = start.and_then(|start| World::new(editor.document(), start));
    let world = world
        .or_else(|| editor.world().cloned())
        .ok_or(Refusal::NothingToEdit)?;
    start_game(editor, world, None, replay);
    Ok(())
}

/// Plays the scene in view, with the character under the pointer if it is `from_cursor`.
fn play_scene(editor: &mut Editor, from_cursor: bool) {
    stop(editor);
    let from = if from_cursor {
        Some(place_under_pointer(editor))
    } else {
        None
    };
    if let Some(world) = editor.world().cloned() {
        start_game(editor, world, from, Replay::default());
    }
}

/// In 3D, a little clear of the surface.
fn place_under_pointer(editor: &Editor) -> Vec3 {
    if !editor.is_spatial() {
        return framing::pointer_or_centre(editor).extend(0.0);
    }
    let at = editor
        .pointer()
        .map_or(editor.viewport().size / 2.0, |pointer| pointer.at);
    let spot = surfaces::spot_at(editor, at, |_| true);
    spot.point + spot.normal * if spot.is_wall() { 0.6 } else { 0.05 }
}

/// For a game's chance. It comes from the source of ids, so an editor that was seeded for a test plays alike each time.
pub(crate) fn fresh_seed(editor: &Editor) -> u32 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(editor.fresh_id()) as u32
}

fn start_game(editor: &mut Editor, mut world: World, from: Option<Vec3>, replay: Replay) {
    posing::unpose(editor);
    world.unpose();
    let traced = play::first_steered(world.scene());
    // A replay brings its own seed and saved games.
    let is_replay = replay.ticks() > 0;
    let saves = if is_replay {
        Default::default()
    } else {
        editor.playtests().saves.clone()
    };
    let seed = if is_replay { 0 } else { fresh_seed(editor) };
    let game = match from {
        Some(position) => Game::starting_at(world, position),
        None => Game::new(world),
    };
    let game = game.in_project(editor.document()).with_saves(saves).seeded(seed.into());
    let mut runner = Runner::new(game, replay);
    if !is_replay
        && editor
            .document()
            .language_choices()
            .iter()
            .any(|(code, _)| *code == editor.view().language)
    {
        runner.choose_language(&editor.view().language);
    }
    live::begin_play(editor, runner, traced);
}

/// Ends the game, if one is playing. What was changed in it waits in `Playtests::tweaks`.
pub fn stop(editor: &mut Editor) {
    editor.cancel();
    if let Some(tweaks) = tweaks::find_tweaks(editor) {
        editor.playtests_mut().tweaks = Some(tweaks);
    }
    live::end_play(editor);
}

pub(super) fn set_paused(editor: &mut Editor, paused: bool) {
    switch_view(editor, |play| (play.paused, play.watching) = (paused, false));
}

fn watch(editor: &mut Editor) {
    switch_view(editor, |play| (play.paused, play.watching) = (false, true));
}

fn switch_camera(editor: &mut Editor) {
    switch_view(editor, |play| play.free_camera ^= true);
}

/// The editor's view starts out as the game's whenever it takes over from that.
fn switch_view(editor: &mut Editor, change: impl FnOnce(&mut Play)) {
    let here = (framing::eye(editor), space::orbit(editor));
    let Some(play) = editor.playing_mut() else { return };
    if !play.shows_tools() {
        play.followed = Some(here);
    }
    change(play);
    if !play.paused {
        play.runner.debugger.leave();
    }
    play.runner.controls.release_all();
    live::restage(editor);
    follow_game(editor);
    if let Some(play) = editor.playing_mut().filter(|play| play.free_camera) {
        play.followed = None;
        live::restage(editor);
    }
}

/// Lets real time pass. It stands still during a gesture, so that what is dragged does not run off.
pub fn advance(editor: &mut Editor, seconds: f32) {
    let busy = editor.is_busy();
    debugging::pass_breakpoints(editor);
    if let Some(play) = editor.playing_mut().filter(|play| !play.paused && !busy) {
        play.reported = play.reported.min(play.runner.game().clock());
        let mut goes_on = true;
        if play.watching {
            goes_on = play.runner.advance_recorded(seconds * play.speed);
        } else {
            play.runner.advance(seconds * play.speed);
        }
        if !goes_on || play.runner.debugger.stop().is_some() {
            play.resumes_watching = play.watching && goes_on;
            return set_paused(editor, true);
        }
        if play.runner.has_quit() {
            return stop(editor);
        }
        live::restage(editor);
    }
}

/// At a breakpoint, it goes on to the next.
fn toggle_pause(editor: &mut Editor) {
    if debugging::stop(editor).is_some() {
        debugging::go(editor, Stride::Continue);
    } else {
        set_paused(editor, editor.is_running());
    }
}

/// Pauses at a tick of the run.
pub fn seek(editor: &mut Editor, tick: u64) {
    if editor.is_running() {
        set_paused(editor, true);
    }
    if let Some(play) = editor.playing_mut().filter(|play| play.runner.game().ticks() != tick) {
        play.runner.seek(tick);
        play.reported = play.runner.game().clock();
        live::restage(editor);
        follow_game(editor);
    }
}

/// One tick on: along the run if that was rewound, and otherwise with the keys that are held. At a breakpoint, one line on.
fn step_game(editor: &mut Editor) {
    if debugging::stop(editor).is_some() {
        return debugging::go(editor, Stride::Over);
    }
    set_paused(editor, true);
    debugging::pass_breakpoints(editor);
    let Some(play) = editor.playing_mut() else { return };
    play.resumes_watching = false;
    if play.runner.game().ticks() < *play.runner.reach().end() {
        play.runner.step_recorded();
    } else {
        play.runner.step();
    }
    live::restage(editor);
    follow_game(editor);
}

/// What the game's own window would show.
pub fn game_frame(editor: &Editor, size: UVec2) -> Option<Frame<'_>> {
    let play = editor.playing()?;
    Some(play.runner.frame(editor.world()?, size, play.blend()))
}

/// What Fire has hit since this was last asked.
pub fn take_reports(editor: &mut Editor) -> Vec<String> {
    let Some(play) = editor.playing_mut() else {
        return Vec::new();
    };
    let game = play.runner.game();
    let since = play.reported;
    play.reported = game.clock();
    let scene = game.world().scene();
    let name = |id| scene.get(id).map_or("something", |entity| &entity.name);
    let unit = if scene.is_spatial() { "m" } else { "px" };
    let report = |shot: &backlot_sim::Shot| match shot.hit {
        Some(hit) => {
            format!(
                "{} hit {} at {:.1} {unit}",
                name(shot.by),
                name(hit.entity),
                shot.from.distance(shot.to)
            )
        }
        None => format!("{} hit nothing", name(shot.by)),
    };
    game.shots().filter(|shot| shot.tick > since).map(report).collect()
}

/// Puts the editor's view where the game's is, unless the designer has moved it since it last was.
fn follow_game(editor: &mut Editor) {
    let here = (framing::eye(editor), space::orbit(editor));
    let Some(play) = editor.playing_mut() else { return };
    play.followed.take_if(|last| *last != here);
    if play.followed.is_none() {
        return live::restage(editor);
    }
    let window = editor.document().settings().window().as_vec2();
    let size = (window * (editor.viewport().size / window).min_element())
        .as_uvec2()
        .max(UVec2::ONE);
    let Some(frame) = game_frame(editor, size) else { return };
    match (frame.spatial.map(|spatial| spatial.viewpoint), frame.view) {
        (Some(view), _) => space::stand_at(editor, &view),
        (None, view) => framing::set_eye(
            editor,
            Eye {
                centre: view.centre,
                zoom: view.zoom,
            },
        ),
    }
    let here = (framing::eye(editor), space::orbit(editor));
    if let Some(play) = editor.playing_mut() {
        play.followed = Some(here);
    }
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("PlayGame", "Play game")
        .menu(menus::PLAYING, 10)
        .keys(&["F5"])
        .scope(Scope::Project)
        .when(|editor| editor.document().scenes().next().is_some())
        .attempt(|editor| play_game(editor, Replay::default()));
    commands
        .add("PlayScene", "Play this scene")
        .menu(menus::PLAYING, 20)
        .keys(&["F6"])
        .scope(Scope::Project)
        .when(Editor::has_scene)
        .run(|editor| play_scene(editor, false));
    commands
        .add("PlayFromCursor", "Play from the cursor")
        .menu(menus::PLAYING, 30)
        .keys(&["Shift+F6"])
        .scope(Scope::Project)
        .when(Editor::has_scene)
        .run(|editor| play_scene(editor, true));
    commands
        .add("Pause", "Pause")
        .menu(menus::PLAYING, 50)
        .keys(&["F7"])
        .keywords("rewind time")
        .scope(Scope::Project)
        .when(Editor::is_playing)
        .checked(|editor| editor.playing().is_some_and(Play::is_paused))
        .run(toggle_pause);
    commands
        .add("Watch", "Play on with the recorded input")
        .menu(menus::PLAYING, 60)
        .keys(&["Shift+F7"])
        .scope(Scope::Project)
        .when(|editor| {
            editor
                .playing()
                .is_some_and(|play| play.runner.game().ticks() < *play.runner.reach().end())
        })
        .run(watch);
    commands
        .add("Step", "Step one tick")
        .menu(menus::PLAYING, 70)
        .keys(&["F10"])
        .scope(Scope::Project)
        .when(Editor::is_playing)
        .run(step_game);
    commands
        .add("Stop", "Stop")
        .menu(menus::PLAYING, 80)
        .keys(&["F8"])
        .scope(Scope::Project)
        .when(Editor::is_playing)
        .run(stop);
    commands
        .add("FreeCamera", "Editor camera while playing")
        .menu(menus::RUNS, 10)
        .keys(&["F9"])
        .scope(Scope::Project)
        .when(Editor::is_playing)
        .checked(|editor| editor.playing().is_some_and(Play::has_free_camera))
        .run(switch_camera);
    commands
        .add("ForgetSaves", "Forget the saved games")
        .menu(menus::RUNS, 50)
        .scope(Scope::Project)
        .unless_playing()
        .when(|editor| editor.playtests().saves != Default::default())
        .run(|editor| editor.playtests_mut().saves = Default::default());
}
