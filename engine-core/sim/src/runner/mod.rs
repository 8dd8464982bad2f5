//! Drives a game from the controls or a replay, and records it so that it can be rewound and edited. The editor's viewport
//! and the player both play through it.

#[cfg(feature = "debugger")]
pub(crate) mod debugger;
mod sharing;
mod signals;
mod tape;
mod touch;
mod trail;

pub use signals::Rumble;

use crate::game::Game;
use crate::input::{Controls, Input, Turn, Unsaved};
use crate::replay::Replay;
use crate::session::players::Request;
use crate::state::{Edit, Note};
use crate::variable::Variable;
use backlot_document::components::Device;
use backlot_document::{Id, InputAction};
use backlot_world::{Frame, World};
use glam::{UVec2, Vec2, Vec3};
use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use tape::Tape;
use touch::Fingers;
use trail::Trail;

/// A longer pause between frames slows the game rather than making it leap.
const LONGEST_FRAME: f32 = 0.25;

pub struct Runner {
    pub controls: Controls,
    /// A player's own bindings, in place of the project's.
    pub bindings: Option<Vec<InputAction>>,
    /// Whether the touch controls are shown. A touch turns it on.
    pub by_touch: bool,
    /// Whether texts name a gamepad's buttons, and not keys.
    pub by_pad: bool,
    /// The game's sliders and toggles show and change these.
    pub options: crate::input::Options,
    /// Where several sides of a network game hear the same controls: which share of those is its own, and of how many.
    pub share: (usize, usize),
    #[cfg(feature = "debugger")]
    pub debugger: debugger::Debugger,
    fingers: Fingers,
    game: Game,
    replay: Box<dyn Iterator<Item = Turn> + Send>,
    tape: Tape,
    trail: Trail,
    /// Time that has passed and not yet been stepped, in ticks.
    owed: f32,
    last_tick: u64,
    /// The ticks that are left of the replay.
    replay_ticks: u64,
    /// The replay's edits that are still to come, each with its tick.
    replay_edits: VecDeque<(u64, Vec<Edit>)>,
    /// The game from before the edits that are being previewed, and those.
    open: Option<(Game, Vec<Edit>)>,
    notes: Vec<Note>,
    requests: Vec<Request>,
    rumbles: Vec<Rumble>,
    has_quit: bool,
    wants_settings: bool,
    presses_own_menu: bool,
    status: Option<String>,
    /// What storage has to tell the game in its next step.
    unsaved: Vec<Unsaved>,
    lasting: BTreeMap<String, Variable>,
    shared: Option<sharing::Shared>,
}

impl Runner {
    /// The replay plays first; the controls take over when it ends. The game must not have been stepped, and is to be of the
    /// replay's [scene](Replay::scene).
    pub fn new(mut game: Game, replay: Replay) -> Self {
        let mut notes = Vec::new();
        let replay_edits = replay.begin(&mut game).unwrap_or_else(|error| {
            notes.push(Note::error(error.to_string()));
            VecDeque::new()
        });
        let mut runner = Self {
            controls: Controls::default(),
            bindings: None,
            by_touch: false,
            by_pad: false,
            options: Default::default(),
            share: (0, 1),
            #[cfg(feature = "debugger")]
            debugger: debugger::Debugger::default(),
            fingers: Fingers::default(),
            tape: Tape::beginning(&game, replay.start.clone()),
            game,
            replay_ticks: replay.ticks(),
            replay: Box::new(replay.into_turns()),
            replay_edits,
            trail: Trail::default(),
            owed: 0.0,
            last_tick: u64::MAX,
            open: None,
            notes,
            requests: Vec::new(),
            rumbles: Vec::new(),
            has_quit: false,
            wants_settings: false,
            presses_own_menu: false,
            status: None,
            unsaved: Vec::new(),
            lasting: BTreeMap::new(),
            shared: None,
        };
        runner.make_replay_edits();
        runner
    }

    /// Makes those that the recorded run had at this tick.
    fn make_replay_edits(&mut self) {
        while let Some((_, edits)) = self.replay_edits.pop_front_if(|(tick, _)| *tick <= self.game.ticks()) {
            self.game.take_edits(&edits);
            self.tape.add_edits(&self.game, edits);
            self.tape.keep(&self.game);
        }
    }

    /// Makes [`Runner::advance`] go no further than this tick.
    pub fn stop_at(&mut self, tick: u64) {
        self.last_tick = tick;
    }

    pub fn has_stopped(&self) -> bool {
        self.confirmed().ticks() >= self.last_tick
    }

    /// Whether the replay that it began with still steers.
    pub fn is_replaying(&self) -> bool {
        self.replay_ticks > 0
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How far the time is from the last step to the next.
    pub fn blend(&self) -> f32 {
        self.owed.min(1.0)
    }

    /// A finger is at a pixel of a picture of this size, or with `None` has lifted.
    pub fn touch(&mut self, finger: u64, place: Option<(Vec2, UVec2)>) {
        self.by_touch |= place.is_some();
        match place.filter(|(at, _)| at.is_finite()) {
            Some(place) => self.fingers.put(finger, place, &self.game, &mut self.controls),
            None => self.fingers.lift(finger, &mut self.controls),
        }
    }

    /// For when no more will be heard of the keys and fingers that are down.
    pub fn release_all(&mut self) {
        self.controls.release_all();
        self.fingers = Fingers::default();
    }

    /// The game's [frame](Game::frame), under the touch controls if those are shown.
    pub fn frame<'a>(&self, picture: &'a World, size: UVec2, blend: f32) -> Frame<'a> {
        let viewer = crate::systems::ui::Viewer {
            options: self.options,
            bindings: self.bindings.as_deref(),
            is_on_pad: self.by_pad,
            pulls: &self.fingers.pulls(),
        };
        let mut frame = self.game.frame_for(picture, size, blend, viewer);
        if self.by_touch {
            self.game.add_touch_controls(&mut frame, picture, size, viewer);
        }
        frame
    }

    /// The run up to the present: how it began, and the input and the edits of every tick.
    pub fn recording(&self) -> Replay {
        self.tape.replay(self.confirmed().ticks())
    }

    /// Takes a step with new input. After a rewind, that replaces all that came later.
    pub fn step(&mut self) {
        self.commit();
        if self.game.ticks() < self.tape.end {
            self.bring_edits_back();
            self.tape.cut(self.game.ticks());
        }
        let devices = Vec::from_iter(self.game.players().iter().map(|player| self.game.device_of(player)));
        let inputs = self.game.players().iter().zip(self.take_inputs(&devices));
        let played = inputs.fold(Turn::default(), |turn, (player, input)| turn.with(player, input));
        let mut turn = self.replayed().unwrap_or(played);
        turn.status = self.status.take().or(turn.status);
        turn.unsaved.append(&mut self.unsaved);
        turn.lasting.append(&mut self.lasting);
        // What the recording of a network game asked of that is not to be done again.
        let may_ask = turn.online.is_none();
        #[cfg(feature = "debugger")]
        self.debugger.watch(&self.game, &turn);
        self.tape.push(turn);
        self.tape.play(&mut self.game);
        self.listen(may_ask);
        self.make_replay_edits();
        self.trail.run_on(&self.game);
    }

    fn take_inputs(&mut self, devices: &[Device]) -> Vec<Input> {
        if !self.game.is_typing() {
            self.controls.forget_typed();
        }
        let settings = self.game.world().assets().settings();
        let actions = self.bindings.as_ref().unwrap_or(&settings.actions);
        let mut inputs = self.controls.take_inputs(devices, actions, settings.tick());
        if let Some(first) = inputs.first_mut() {
            *first = self
                .fingers
                .add_to(std::mem::take(first), &self.game, &settings.actions);
            if std::mem::take(&mut self.presses_own_menu) {
                *first = std::mem::take(first).with(&settings.own_menu);
            }
        }
        inputs
    }

    fn replayed(&mut self) -> Option<Turn> {
        self.replay_ticks = self.replay_ticks.saturating_sub(1);
        self.replay.next()
    }

    /// Keeps what the last step has to tell.
    fn listen(&mut self, may_ask: bool) {
        const MOST: usize = 1000;
        let game = self.confirmed();
        let notes = Vec::from_iter(game.notes().iter().take(MOST.saturating_sub(self.notes.len())).cloned());
        let asked = game.requests().iter().take(if may_ask {
            MOST.saturating_sub(self.requests.len())
        } else {
            0
        });
        self.requests.extend(Vec::from_iter(asked.cloned()));
        self.notes.extend(notes);
        self.hear_signals();
    }

    /// What rules and scripts have wanted of the network since this was last asked.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// Gives the variable `network` a text, with the next step or as the game is shared.
    pub fn tell_status(&mut self, text: String) {
        self.status = Some(text);
    }

    /// Tells the game, with its next step, that a slot which it saved could not be written.
    pub fn tell_unsaved(&mut self, unsaved: Unsaved) {
        self.unsaved.retain(|earlier| earlier.slot != unsaved.slot);
        self.unsaved.push(unsaved);
    }

    /// Gives the game, with its next step, the lasting variables that another run of it has changed.
    pub fn tell_lasting(&mut self, lasting: BTreeMap<String, Variable>) {
        self.lasting.extend(lasting);
    }

    /// What scripts have printed, and what has gone wrong, since this was last asked. Rewinding tells nothing again.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }

    /// Runs a line of script in the game, as an edit that rewinding keeps.
    pub fn prompt(&mut self, code: &str, this: Option<Id>) {
        self.commit();
        self.preview(vec![Edit::Run(code.into(), this)]);
        self.commit();
        self.notes.extend_from_slice(self.game.notes());
    }

    /// Takes as many steps as fit in the time that has passed.
    pub fn advance(&mut self, seconds: f32) {
        self.owed += seconds.clamp(0.0, LONGEST_FRAME) / self.game.world().tick();
        while self.owed >= 1.0 && !self.has_stopped() && !self.has_quit {
            self.owed -= 1.0;
            self.step();
            self.halt_at_breakpoint();
        }
    }

    /// The same along the recorded input, after a rewind. Returns whether there is more of that.
    pub fn advance_recorded(&mut self, seconds: f32) -> bool {
        self.owed += seconds.clamp(0.0, LONGEST_FRAME) / self.game.world().tick();
        while self.owed >= 1.0 {
            self.owed -= 1.0;
            self.step_recorded();
            self.halt_at_breakpoint();
        }
        self.game.ticks() < self.tape.end
    }

    /// Takes one step along the recorded input, if there is more of that.
    pub fn step_recorded(&mut self) {
        self.commit();
        #[cfg(feature = "debugger")]
        if let Some(turn) = self.tape.input(self.game.ticks()) {
            self.debugger.watch(&self.game, turn);
        }
        self.go_to_tick(self.game.ticks() + 1);
    }

    /// No more steps are owed once one has come to a breakpoint.
    fn halt_at_breakpoint(&mut self) {
        #[cfg(feature = "debugger")]
        if self.debugger.stop().is_some() {
            self.owed = 0.0;
        }
    }

    // Rewinding

    /// Keeps snapshots from now on, in about so many bytes. The last minute can always be reached; a small budget only
    /// makes that slower.
    pub fn allow_rewind(&mut self, bytes: usize) {
        self.tape.budget = bytes;
        self.tape.keep(&self.game);
    }

    /// About the memory that rewinding takes now.
    pub fn rewind_bytes(&self) -> usize {
        self.tape.bytes()
    }

    /// The ticks that [`Runner::seek`] can go to.
    pub fn reach(&self) -> RangeInclusive<u64> {
        self.tape.start().unwrap_or(self.game.ticks())..=self.tape.end
    }

    /// Goes to a tick of the run, or as near to it as can be.
    pub fn seek(&mut self, tick: u64) {
        #[cfg(feature = "debugger")]
        self.debugger.leave();
        self.go_to_tick(tick);
    }

    fn go_to_tick(&mut self, tick: u64) {
        self.commit();
        let tick = tick.clamp(*self.reach().start(), self.tape.end);
        let now = self.game.ticks();
        self.has_quit &= tick >= now;
        if let Some(kept) = self.tape.snapshot(tick).filter(|kept| tick < now || kept.ticks() > now) {
            self.game = kept.clone();
        }
        while self.game.ticks() < tick && self.tape.play(&mut self.game) {}
    }

    /// Chooses the entity that leaves a trail.
    pub fn trace(&mut self, id: Option<Id>) {
        self.trail.follow(id);
    }

    pub fn traced(&self) -> Option<Id> {
        self.trail.of
    }

    /// Works out up to so many more ticks of the trail, and of what follows an edit. Returns whether there may be more.
    pub fn look_ahead(&mut self, ticks: usize) -> bool {
        self.trail.scout(&self.game, &mut self.tape, ticks)
    }

    /// The paths of the traced entity in the last seconds, and in the next ones with the same input.
    pub fn trail(&self) -> [Vec<Vec<Vec3>>; 2] {
        self.trail.paths(&self.game)
    }

    // Editing

    /// Every edit so far, with its tick.
    pub fn edits(&self) -> impl Iterator<Item = (u64, &Edit)> {
        self.tape
            .edits
            .iter()
            .flat_map(|(tick, edits)| edits.iter().flatten().map(|edit| (*tick, edit)))
    }

    pub fn is_editing(&self) -> bool {
        self.open.is_some()
    }

    /// Makes edits at the present tick, as a part of a gesture that [`Runner::commit`] or [`Runner::cancel`] ends.
    pub fn preview(&mut self, edits: Vec<Edit>) {
        let (before, mut all) = self.open.take().unwrap_or_else(|| {
            self.bring_edits_back();
            (self.game.clone(), Vec::new())
        });
        let mut places = std::collections::HashMap::new();
        let key = |edit: &Edit| {
            if let Edit::Entity { id, .. } = edit {
                Some(*id)
            } else {
                None
            }
        };
        places.extend(all.iter().map(key).zip(0..));
        for edit in edits {
            let at = *places.entry(key(&edit)).or_insert(all.len());
            match (all.get_mut(at), edit) {
                (Some(Edit::Entity { new: last, .. }), Edit::Entity { new, .. }) => *last = new,
                (Some(last), edit) => *last = edit,
                (None, edit) => all.push(edit),
            }
        }
        self.redo_tick(&before, &all);
        self.open = Some((before, all));
    }

    /// Returns the gesture's edits.
    pub fn commit(&mut self) -> Vec<Edit> {
        let Some((_, edits)) = self.open.take() else {
            return Vec::new();
        };
        self.tape.add_edits(&self.game, edits.clone());
        edits
    }

    pub fn cancel(&mut self) {
        if let Some((before, _)) = self.open.take() {
            self.redo_tick(&before, &[]);
        }
    }

    /// Rewinding must not lose a designer's changes, so those made later are made now instead.
    fn bring_edits_back(&mut self) {
        let later = self.tape.edits.split_off(&(self.game.ticks() + 1));
        for mut edits in later.into_values().flatten() {
            edits.retain(|edit| !edit.is_a_toss(self.game.world()) && !matches!(edit, Edit::Run(..)));
            self.redo_tick(&self.game.clone(), &edits);
            self.tape.add_edits(&self.game, edits);
        }
    }

    /// Makes the present a game with some edits, and forgets what followed from the old one.
    fn redo_tick(&mut self, before: &Game, edits: &[Edit]) {
        self.game = before.clone();
        self.game.take_edits(edits);
        self.tape.forget_after(self.game.ticks());
        self.tape.keep(&self.game);
        self.trail.spoil(&self.game);
    }
}
