//! Playing inside the editor. The game runs on a copy of the scene, and the stage shows a picture of that in place of the
//! document's, so the tools and panels work on it as they are.

mod live;
mod tweaks;

pub use tweaks::{Tweak, Tweaks};

use crate::editor::Stage;
use crate::{Editor, Eye, Orbit};
use backlot_document::components::{Body, BodyKind, Platformer, TopDown, Walker};
use backlot_document::{AssetPath, Entity, Id, Scene};
use backlot_sim::{Frame, Game, Replay, Runner, World};
use glam::{UVec2, Vec2Swizzles, Vec3};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub struct Play {
    pub runner: Runner,
    /// The share of real time at which it runs.
    pub speed: f32,
    paused: bool,
    /// It runs on its recorded input, and pauses where that ends.
    watching: bool,
    /// The editor's own camera and tools show while it runs too.
    free_camera: bool,
    /// The stage of the document's scene, which goes on following the document.
    pub(crate) parked: Option<Stage>,
    views: (BTreeMap<AssetPath, Eye>, BTreeMap<AssetPath, [Orbit; 4]>),
    /// Where the editor's view was last put to match the game's; `None` once the designer has moved it.
    followed: Option<(Eye, Orbit)>,
    steps: Vec<live::Step>,
    done: usize,
    /// The tick up to which shots have been reported.
    reported: u64,
}

impl Play {
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether the viewport shows the editor's view of the game, and not the game's own.
    pub fn shows_tools(&self) -> bool {
        self.paused || self.free_camera
    }

    pub(crate) fn has_free_camera(&self) -> bool {
        self.free_camera
    }

    fn blend(&self) -> f32 {
        if self.paused || self.runner.is_editing() {
            1.0
        } else {
            self.runner.blend()
        }
    }
}

pub(crate) fn is_steered(entity: &Entity) -> bool {
    entity.has::<Platformer>() || entity.has::<TopDown>() || entity.has::<Walker>()
}

fn first_steered(scene: &Scene) -> Option<Id> {
    scene
        .descendants(None)
        .find(|entity| is_steered(entity))
        .map(|entity| entity.id)
}

/// Whether what it does depends on the game, so that a trail tells something.
fn roams(entity: &Entity) -> bool {
    is_steered(entity) || entity.get::<Body>().is_some_and(|body| body.kind == BodyKind::Dynamic)
}

impl Editor {
    pub fn playing(&self) -> Option<&Play> {
        self.play.as_ref()
    }

    pub fn playing_mut(&mut self) -> Option<&mut Play> {
        self.play.as_mut()
    }

    /// Whether a game is playing and not paused.
    pub fn is_running(&self) -> bool {
        self.play.as_ref().is_some_and(|play| !play.paused)
    }

    /// Plays from the replay's scene or the start scene, or from the one in view if the project names none that exists. The
    /// replay steers until it ends.
    pub fn play_game(&mut self, replay: Replay) {
        self.stop();
        if let Some(Err(error)) = replay.scene().map(|scene| self.document().find_scene(Some(scene))) {
            self.notice = Some(format!("The replay cannot be played: {}", error.cause));
            return;
        }
        let start = self
            .document()
            .find_scene(replay.scene())
            .ok()
            .filter(|start| self.scene_path() != Some(start));
        let world = start
            .and_then(|start| World::new(self.document(), start))
            .or_else(|| self.world().cloned());
        world
            .into_iter()
            .zip([replay])
            .for_each(|(world, replay)| self.start(world, None, replay));
    }

    /// Plays the scene in view, with the character under the pointer if it is `from_cursor`.
    pub(crate) fn play_scene(&mut self, from_cursor: bool) {
        self.stop();
        let from = from_cursor.then(|| match self.is_spatial() {
            true => {
                let spot = self.spot(self.pointer().map_or(self.viewport / 2.0, |pointer| pointer.at), |_| {
                    true
                });
                spot.point + spot.normal * if spot.is_wall() { 0.6 } else { 0.05 }
            }
            false => self.pointer_or_centre().extend(0.0),
        });
        self.world()
            .cloned()
            .into_iter()
            .for_each(|world| self.start(world, from, Replay::default()));
    }

    /// For a game's chance. It comes from the source of ids, so an editor that was seeded for a test plays alike each time.
    pub(crate) fn fresh_seed(&mut self) -> u32 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self.ids.fresh()) as u32
    }

    fn start(&mut self, mut world: World, from: Option<Vec3>, replay: Replay) {
        self.rest();
        world.unpose();
        let traced = first_steered(world.scene());
        // A replay brings its own seed and saved games.
        let is_replay = replay.ticks() > 0;
        let saves = if is_replay {
            Default::default()
        } else {
            self.saves.clone()
        };
        let seed = if is_replay { 0 } else { self.fresh_seed() };
        let game = match from {
            Some(position) => Game::starting_at(world, position),
            None => Game::new(world),
        }
        .in_project(self.document())
        .with_saves(saves)
        .seeded(seed.into());
        let mut runner = Runner::new(game, replay);
        let parked = self.stage.replace(Stage::unindexed(runner.game().picture()));
        runner.allow_rewind(self.rewind_budget);
        runner.trace(traced);
        self.play = Some(Play {
            runner,
            speed: 1.0,
            paused: false,
            watching: false,
            free_camera: false,
            parked,
            views: (self.view.eyes.clone(), self.view.orbits.clone()),
            followed: None,
            steps: Vec::new(),
            done: 0,
            reported: 0,
        });
        self.looking_through = false;
        self.restage();
        self.select(self.selection.clone());
    }

    /// Ends the game, if one is playing. What was changed in it waits in [`Editor::tweaks`].
    pub fn stop(&mut self) {
        self.cancel();
        let tweaks = self.find_tweaks();
        let Some(play) = self.play.take() else { return };
        self.tweaks = tweaks.or(self.tweaks.take());
        let saves = play.runner.game().saves().clone();
        self.saves.slots.extend(saves.slots);
        self.saves.lasting.extend(saves.lasting);
        (self.stage, (self.view.eyes, self.view.orbits)) = (play.parked, play.views);
        self.redrawn += 1;
        self.select(self.selection.clone());
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        self.switch_view(|play| (play.paused, play.watching) = (paused, false));
    }

    pub(crate) fn watch(&mut self) {
        self.switch_view(|play| (play.paused, play.watching) = (false, true));
    }

    pub(crate) fn switch_camera(&mut self) {
        self.switch_view(|play| play.free_camera ^= true);
    }

    /// The editor's view starts out as the game's whenever it takes over from that.
    fn switch_view(&mut self, change: impl FnOnce(&mut Play)) {
        let here = (self.eye(), self.orbit());
        let Some(play) = &mut self.play else { return };
        if !play.shows_tools() {
            play.followed = Some(here);
        }
        change(play);
        play.runner.controls.release_all();
        self.restage();
        self.follow_game();
        if let Some(play) = self.play.as_mut().filter(|play| play.free_camera) {
            play.followed = None;
            self.restage();
        }
    }

    /// Lets real time pass. It stands still during a gesture, so that what is dragged does not run off.
    pub fn advance(&mut self, seconds: f32) {
        let busy = self.is_busy();
        if let Some(play) = self.play.as_mut().filter(|play| !play.paused && !busy) {
            play.reported = play.reported.min(play.runner.game().clock());
            if !play.watching {
                play.runner.advance(seconds * play.speed);
            } else if !play.runner.advance_recorded(seconds * play.speed) {
                return self.set_paused(true);
            }
            self.restage();
        }
    }

    /// Pauses at a tick of the run.
    pub fn seek(&mut self, tick: u64) {
        if self.is_running() {
            self.set_paused(true);
        }
        if let Some(play) = self.play.as_mut().filter(|play| play.runner.game().ticks() != tick) {
            play.runner.seek(tick);
            play.reported = play.runner.game().clock();
            self.restage();
            self.follow_game();
        }
    }

    /// One tick on: along the run if that was rewound, and otherwise with the keys that are held.
    pub(crate) fn step_game(&mut self) {
        self.set_paused(true);
        let Some(play) = &mut self.play else { return };
        match play.runner.game().ticks() {
            now if now < *play.runner.reach().end() => play.runner.seek(now + 1),
            _ => play.runner.step(),
        }
        self.restage();
        self.follow_game();
    }

    /// What the game's own window would show.
    pub fn game_frame(&self, size: UVec2) -> Option<Frame<'_>> {
        let play = self.play.as_ref()?;
        Some(play.runner.frame(self.world()?, size, play.blend()))
    }

    /// The device that the game and its screen are shown as on: the one that is chosen, or else the one that the game is made for.
    pub fn device(&self) -> Option<backlot_document::Profile> {
        let of = |name| self.document().settings().profile(name).ok().flatten();
        let mut device = of(self.view.profile.as_deref()).or_else(|| of(None))?;
        if self.view.turned && device.touch {
            (device.screen, device.edges) = (device.screen.yx(), device.edges.yx());
        }
        Some(device)
    }

    /// What Fire has hit since this was last asked.
    pub fn take_reports(&mut self) -> Vec<String> {
        let Some(play) = &mut self.play else { return Vec::new() };
        let (game, since) = (play.runner.game(), play.reported);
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

    /// The trail stays with the last selected entity that roams, so that it shows what moving a platform does to a jump.
    pub(crate) fn trace_selection(&mut self) {
        let roaming = self
            .sole_selected()
            .filter(|entity| roams(entity))
            .map(|entity| entity.id);
        self.play
            .iter_mut()
            .zip(roaming)
            .for_each(|(play, id)| play.runner.trace(Some(id)));
    }

    /// Brings the stage's picture up to date with the game.
    pub(crate) fn restage(&mut self) {
        let (Some(play), Some(stage)) = (&mut self.play, &mut self.stage) else {
            return;
        };
        if stage.world.path() != play.runner.game().world().path() {
            let traced = first_steered(play.runner.game().world().scene());
            play.runner.trace(traced);
        }
        let through = !play.shows_tools() || play.followed.is_some();
        stage.world.all_bones = play.shows_tools();
        let changed = play.runner.game().show(&mut stage.world, play.blend(), through);
        stage.note(Some(changed));
        if !play.runner.is_editing() {
            if play.shows_tools() {
                stage.reindex();
            }
            self.selection.retain(|id| stage.world.scene().get(*id).is_some());
        }
        self.redrawn += 1;
    }

    /// Puts the editor's view where the game's is, unless the designer has moved it since it last was.
    fn follow_game(&mut self) {
        let here = (self.eye(), self.orbit());
        if self.play.as_mut().is_none_or(|play| {
            play.followed.take_if(|last| *last != here);
            play.followed.is_none()
        }) {
            return self.restage();
        }
        let window = self.document().settings().window().as_vec2();
        let size = (window * (self.viewport / window).min_element())
            .as_uvec2()
            .max(UVec2::ONE);
        let Some(frame) = self.game_frame(size) else { return };
        match (frame.spatial.map(|spatial| spatial.viewpoint), frame.view) {
            (Some(view), _) => self.stand_at(&view),
            (None, view) => self.set_eye(Eye {
                centre: view.centre,
                zoom: view.zoom,
            }),
        }
        let here = (self.eye(), self.orbit());
        self.play.iter_mut().for_each(|play| play.followed = Some(here));
    }
}
