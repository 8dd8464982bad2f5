//! Buttons and text fields, by pointer and by keys. They take their input before the game gets what is left.

use super::panes::{boxes_for, is_shown, may_be_laid_out};
use super::pointing::click;
use super::speech::{Speech, turn_page};
use crate::input::{Input, Players, Pointer};
use crate::session::players::{self, Party, owner};
use crate::state::{Event, Sim, Stage, Step, System};
use crate::systems::{audio, feel};
use crate::variable::{Variable, numbered};
use backlot_document::components::{Button, Trigger, Widget};
use backlot_document::{ComponentType, Entity, Id};
use backlot_world::Placed;
use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The input actions that press a button, and turn a page, by their standard names.
const USE: &str = "use";
const JUMP: &str = "jump";
const LONGEST_TEXT: usize = 64;
const BACKSPACE: char = '\u{8}';
/// In seconds.
const STARTLE: f32 = 0.8;

/// Where one player is among the buttons, or several who share them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Cursor {
    /// The button that is pointed at or chosen, the one that is held down, and the field that is typed in.
    chosen: Option<Id>,
    down: Option<Id>,
    field: Option<Id>,
    /// Whether a pressing action was held in the last step, and whether the UI took that press from the game.
    pressing: bool,
    taken: bool,
    /// The ticks for which jump does not yet press the buttons that have just appeared, since the player may be in mid-leap.
    startled: u64,
    /// The way that the stick was pushed in the last step. The game may not have been given that.
    stick: Vec2,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Menus {
    /// By the first of the players that each is for.
    cursors: BTreeMap<u8, Cursor>,
}

impl System for Menus {
    const NAME: &str = "menus";
    const STEPS: &[Step] = &[(Stage::Input, work_menus)];

    fn declare(entity: &Entity, declare: &mut dyn FnMut(&str, Variable)) {
        if let Some(button) = entity.get::<Button>() {
            declare(&button.types_into, Variable::Text(String::new()));
        }
    }

    /// The keys that are held do not count as pressed anew in the next scene.
    fn leave_scene(&mut self) {
        for cursor in self.cursors.values_mut() {
            *cursor = Cursor {
                pressing: cursor.pressing,
                taken: cursor.taken,
                stick: cursor.stick,
                ..Cursor::default()
            };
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

/// Those of the players at this machine.
fn local_cursors(sim: &Sim) -> impl Iterator<Item = &Cursor> {
    players::viewers(sim)
        .iter()
        .filter_map(|player| sim.get::<Menus>().cursors.get(&player))
}

/// `None` unless it is pointed at or chosen.
pub(super) fn button_is_down(sim: &Sim, id: Id) -> Option<bool> {
    local_cursors(sim)
        .filter(|cursor| cursor.chosen == Some(id))
        .map(|cursor| cursor.down == Some(id))
        .max()
}

/// The fields that take what is typed at this machine.
pub(crate) fn fields_typed_in(sim: &Sim) -> impl Iterator<Item = Id> {
    local_cursors(sim).filter_map(|cursor| cursor.field)
}

/// What the project calls one of the standard input actions.
fn action<'a>(sim: &'a Sim, standard: &'a str) -> &'a str {
    sim.world.assets().settings().present_action(standard)
}

/// What the players of one cursor do in a step.
struct Gesture<'a> {
    players: Players,
    input: Cow<'a, Input>,
    last_pointer: Option<Pointer>,
    /// Whether a pressing action, and the pointer, have just gone down.
    pressed: bool,
    clicked: bool,
    /// The way that the stick has just been pushed.
    pushed: Option<Vec2>,
}

fn is_down(pointer: Option<Pointer>) -> bool {
    pointer.is_some_and(|pointer| pointer.down)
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
        let gesture = Gesture {
            pushed: (std::mem::replace(&mut cursor.stick, stick) != stick).then_some(stick),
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

/// A press goes to the page that waits for one, or else to a button; a click on neither goes to the scene.
fn work_cursor(sim: &mut Sim, cursor: &mut Cursor, gesture: &Gesture) {
    let player = gesture.players.iter().next();
    let is_for_page = sim.get::<Speech>().waits_for_a_press();
    let turns_page = is_for_page && (gesture.pressed || gesture.clicked);
    if turns_page || player == players::present(sim).iter().next() {
        turn_page(sim, turns_page);
    }
    let is_on_button = !is_for_page && work_buttons(sim, cursor, gesture);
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

/// The button that the stick has just been pushed towards.
fn neighbour(from: &Placed, buttons: &[Placed], gesture: &Gesture) -> Option<Id> {
    let way = gesture.pushed?;
    let offsets = buttons
        .iter()
        .map(|button| (button.id, button.bounds.centre() - from.bounds.centre()));
    let ahead = offsets.filter(|(_, offset)| offset.dot(way) > 0.5);
    let (nearest, _) = ahead.min_by_key(|(_, offset)| (offset.dot(way) + 3.0 * offset.perp_dot(way).abs()) as u32)?;
    Some(nearest)
}

/// Returns whether a button is held down.
fn work_buttons(sim: &mut Sim, cursor: &mut Cursor, gesture: &Gesture) -> bool {
    if !sim.world.has_any(Button::KEY) {
        return false;
    }
    let Gesture {
        players,
        input,
        last_pointer,
        ..
    } = gesture;
    let window = input
        .pointer
        .map_or(sim.world.assets().settings().window(), |pointer| pointer.screen);
    let is_in_reach = |(entity, button): (&Entity, &Button)| {
        (button.by_keys || input.pointer.is_some()) && may_be_laid_out(sim, entity.id)
    };
    let mut buttons = if sim.world.all::<Button>().any(is_in_reach) {
        boxes_for(sim, *players, window)
    } else {
        Vec::new()
    };
    buttons.retain(|placed| sim.world.component::<Button>(placed.id).is_some());
    let under_pointer = input.pointer.and_then(|pointer| {
        buttons
            .iter()
            .rfind(|placed| placed.bounds.contains(pointer.at.as_vec2()))
    });
    let pointed = under_pointer.map(|placed| placed.id);
    buttons.retain(|placed| {
        sim.world
            .component::<Button>(placed.id)
            .is_some_and(|button| button.by_keys)
    });

    let has_moved =
        gesture.clicked || input.pointer.map(|pointer| pointer.at) != last_pointer.map(|pointer| pointer.at);
    let last = buttons.iter().find(|placed| Some(placed.id) == cursor.chosen);
    cursor.chosen = match (pointed, last) {
        (Some(pointed), _) if has_moved => Some(pointed),
        (_, Some(last)) => neighbour(last, &buttons, gesture).or(Some(last.id)),
        (_, None) => pointed.or(buttons.first().map(|placed| placed.id)),
    };
    cursor.startled = if buttons.is_empty() {
        sim.ticks_in(STARTLE)
    } else {
        cursor.startled.saturating_sub(1)
    };

    let is_meant = gesture.pressed && (cursor.startled == 0 || input.holds(action(sim, USE)));
    let takes_keys = buttons.iter().any(|placed| Some(placed.id) == cursor.chosen);
    let is_held = cursor.pressing || is_down(input.pointer);
    if (gesture.clicked && pointed.is_some()) || (is_meant && takes_keys) {
        cursor.down = cursor.chosen;
    } else if !is_held && let Some(id) = cursor.down.take() {
        let slid_off = is_down(*last_pointer) && pointed != Some(id);
        if cursor.chosen == Some(id) && !slid_off {
            press(sim, cursor, id, players.iter().next());
        }
    }
    cursor.down.is_some()
}

fn press(sim: &mut Sim, cursor: &mut Cursor, id: Id, player: Option<u8>) {
    let Some(button) = sim.world.component::<Button>(id).cloned() else {
        return;
    };
    audio::play_from(sim, id, button.sound.as_ref());
    sim.state
        .events
        .push(Event::new(Trigger::Clicked).to(id).of_player(player));
    cursor.field = (!button.types_into.is_empty()).then_some(id);
}
