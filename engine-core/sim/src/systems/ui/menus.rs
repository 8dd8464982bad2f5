//! The screen UI takes the input that is meant for it, before the game gets what is left.

use super::buttons::work_buttons;
use super::cursors::{Cursor, Gesture, Menus, is_down};
use super::panes::is_shown;
use super::pointing::click;
use super::speech::{Speech, turn_page};
use crate::input::{Input, Players};
use crate::session::players::{self, Party, owner};
use crate::state::{Sim, Stage, Step, System};
use crate::systems::feel;
use crate::variable::{Variable, numbered};
use backlot_document::components::{Button, ScreenText, Widget};
use backlot_document::{Entity, Id};
use glam::{Vec2, vec2};
use std::borrow::Cow;
use std::sync::Arc;

/// The input actions that press a button, and turn a page, by their standard names.
const USE: &str = "use";
const JUMP: &str = "jump";
const LONGEST_TEXT: usize = 64;
const BACKSPACE: char = '\u{8}';
/// In seconds: after how long a stick that is held repeats, and then how often.
const REPEAT: [f32; 2] = [0.4, 0.08];

impl System for Menus {
    const NAME: &str = "menus";
    const STEPS: &[Step] = &[(Stage::Input, work_menus)];

    fn declare(entity: &Entity, declare: &mut dyn FnMut(&str, Variable)) {
        super::controls::declare(entity, declare);
    }

    fn leave_scene(&mut self) {
        self.views.clear();
        for cursor in self.cursors.values_mut() {
            *cursor = cursor.for_next_scene();
        }
    }

    fn holds_still(sim: &Sim) -> bool {
        has_menu(sim)
    }
}

/// Whether a box that pauses the game shows.
pub(crate) fn has_menu(sim: &Sim) -> bool {
    sim.world
        .all::<Widget>()
        .any(|(entity, widget)| widget.pauses && is_shown(sim, entity.id))
}

/// What the project calls one of the standard input actions.
fn action<'a>(sim: &'a Sim, standard: &'a str) -> &'a str {
    sim.world.assets().settings().present_action(standard)
}

/// A player has a cursor alone in a network game, or with buttons of their own. The others share one.
fn groups(sim: &Sim) -> impl Iterator<Item = Players> + use<> {
    let shown = sim.world.all::<Button>().filter(|(entity, _)| is_shown(sim, entity.id));
    let apart = sim
        .get::<Party>()
        .online()
        .unwrap_or_else(|| shown.filter_map(|(entity, _)| owner(sim, entity.id)).collect());
    let present = players::present(sim);
    let alone = present
        .iter()
        .filter(move |player| apart.has(*player))
        .map(|player| Players::default().with(player));
    alone.chain([present.without(apart)])
}

fn work_menus(sim: &mut Sim) {
    let mut old = std::mem::take(&mut sim.get_mut::<Menus>().cursors);
    let inputs = sim.run.input.clone();
    for players in groups(sim) {
        let Some(first) = players.iter().next() else {
            continue;
        };
        let input = if players.iter().count() == 1 {
            Cow::Borrowed(inputs.of(Some(first)))
        } else {
            Cow::Owned(Input::merged(players.iter().map(|player| inputs.of(Some(player)))))
        };
        let last_pointer = players
            .iter()
            .find_map(|player| sim.last_input.of(Some(player)).pointer);
        let mut cursor = old.remove(&first).unwrap_or_default();
        let pressing = [USE, JUMP].iter().any(|name| input.holds(action(sim, name)));
        let pressed = pressing && !cursor.pressing;
        let clicked = is_down(input.pointer) && !is_down(last_pointer);
        let stick = vec2(input.axis(action(sim, "move_x")), -input.axis(action(sim, "move_y")));
        let stick = stick.round().clamp(Vec2::NEG_ONE, Vec2::ONE);
        let is_new = std::mem::replace(&mut cursor.stick, stick) != stick;
        cursor.stick_ticks = if is_new || stick == Vec2::ZERO {
            0
        } else {
            cursor.stick_ticks.saturating_add(1)
        };
        let repeats = |ticks: u64| {
            let [delay, period] = REPEAT.map(|seconds| sim.ticks_in(seconds).max(1));
            ticks >= delay && (ticks - delay).is_multiple_of(period)
        };
        let gesture = Gesture {
            pushed: is_new.then_some(stick),
            repeated: (stick != Vec2::ZERO && (is_new || repeats(cursor.stick_ticks))).then_some(stick),
            players,
            input,
            last_pointer,
            pressed,
            clicked,
        };
        cursor.pressing = pressing;
        if clicked {
            cursor.field = None;
        }

        if let Some(field) = cursor.field {
            work_field(sim, &mut cursor, field, &gesture);
            Arc::make_mut(&mut sim.run.input)
                .change(players, |input| *input = Input::default().with_pointer(input.pointer));
        } else {
            work_cursor(sim, &mut cursor, &gesture);
            if cursor.taken {
                let settings = sim.world.assets().settings();
                Arc::make_mut(&mut sim.run.input).change(players, |input| {
                    input.release(settings.present_action(USE));
                    input.release(settings.present_action(JUMP));
                });
            }
        }
        sim.get_mut::<Menus>().cursors.insert(first, cursor);
    }
}

fn work_field(sim: &mut Sim, cursor: &mut Cursor, field: Id, gesture: &Gesture) {
    let typed = &gesture.input.typed;
    cursor.taken = cursor.pressing;
    let button = if is_shown(sim, field) {
        sim.world.component::<Button>(field)
    } else {
        None
    };
    // A gamepad's press types nothing, and is its way out.
    if button.is_none() || typed.contains('\n') || (gesture.pressed && typed.is_empty()) {
        cursor.field = None;
    }
    let Some(button) = button else {
        return;
    };
    let name = numbered(&button.types_into, || gesture.players.iter().next());
    let mut text = sim
        .state
        .variables
        .get(&name)
        .map(Variable::to_string)
        .unwrap_or_default();
    for letter in typed.chars().take_while(|letter| *letter != '\n') {
        if letter == BACKSPACE {
            text.pop();
        } else if !letter.is_control() && text.chars().count() < LONGEST_TEXT {
            text.push(letter);
        }
    }
    sim.state.variables.set(name, Variable::Text(text));
}

/// Whether a modal box shows that has no text for what is said, as a pause menu does over a conversation.
fn is_speech_covered(sim: &Sim) -> bool {
    let shows_speech = |entity: &Arc<Entity>| {
        entity
            .get::<ScreenText>()
            .is_some_and(|text| text.text.contains("{said}"))
    };
    sim.world.all::<Widget>().any(|(entity, widget)| {
        widget.modal && is_shown(sim, entity.id) && !sim.world.scene().branch(entity.id).any(shows_speech)
    })
}

/// A press goes to the page that waits for one, or else to a button; a click on neither goes to the scene.
fn work_cursor(sim: &mut Sim, cursor: &mut Cursor, gesture: &Gesture) {
    let player = gesture.players.iter().next();
    let is_for_page = sim.get::<Speech>().waits_for_a_press() && !is_speech_covered(sim);
    let turns_page = is_for_page && (gesture.pressed || gesture.clicked);
    if turns_page || player == players::present(sim).iter().next() {
        turn_page(sim, turns_page);
    }
    let is_on_button = !is_for_page && work_buttons(sim, cursor, gesture, gesture.input.holds(action(sim, USE)));
    let is_used = is_for_page || is_on_button;
    cursor.taken = cursor.pressing && (cursor.taken || (gesture.pressed && is_used));
    if gesture.clicked
        && !is_used
        && feel::has_control(sim, player)
        && let Some(pointer) = gesture.input.pointer
    {
        click(sim, pointer, player);
    }
}
