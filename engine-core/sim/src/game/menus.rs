//! The screen UI in a game: buttons, clicks, speech and the typewriter.

use super::rules::Event;
use super::{Game, numbered, numbered_text};
use crate::turn::Inputs;
use crate::variable::filled;
use crate::{Input, Placed, Players, Variable};
use backlot_document::components::{Button, ScreenText, Trigger, Widget};
use backlot_document::{Entity, Id};
use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The input actions that press a button, and turn a page, by their standard names.
const PRESS: [&str; 2] = ["use", "jump"];
const LONGEST_TEXT: usize = 64;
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
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Menus {
    /// By the first of the players that each is for.
    cursors: BTreeMap<u8, Cursor>,
    /// For each typewriter, the hash of its text, the letters that show and how many there are.
    typed: BTreeMap<Id, (u64, f32, usize)>,
    /// The pages that are being said, the present one first.
    pages: Vec<String>,
    /// The ticks that each stays, or 0 to wait for a press, and those that this one has.
    stay: u64,
    stayed: u64,
}

impl Menus {
    /// Only what is known of the keys.
    pub(super) fn held(&self) -> Self {
        let held = |cursor: &Cursor| Cursor {
            pressing: cursor.pressing,
            taken: cursor.taken,
            ..Cursor::default()
        };
        Self {
            cursors: self
                .cursors
                .iter()
                .map(|(player, cursor)| (*player, held(cursor)))
                .collect(),
            ..Self::default()
        }
    }
}

impl Game {
    /// What the project calls one of the standard input actions.
    fn action<'a>(&'a self, standard: &'a str) -> &'a str {
        self.world.assets().settings().present_action(standard)
    }

    fn shows(&self, entity: &Entity) -> bool {
        self.world
            .scene()
            .lineage(entity.id)
            .all(|above| !above.hidden && above.get::<Widget>().is_none_or(|widget| self.is_shown(above, widget)))
    }

    pub(super) fn has_menu(&self) -> bool {
        self.world
            .all::<Widget>()
            .any(|(entity, widget)| widget.pauses && self.shows(entity))
    }

    /// Whether the world stands still, for a menu or as the scene is left.
    pub(super) fn is_still(&self) -> bool {
        self.has_menu()
            || self
                .carried
                .passage
                .as_ref()
                .is_some_and(|passage| passage.deed.is_some())
    }

    /// `None` unless it is pointed at or chosen.
    pub(crate) fn button_is_down(&self, id: Id) -> Option<bool> {
        self.own_cursors()
            .filter(|cursor| cursor.chosen == Some(id))
            .map(|cursor| cursor.down == Some(id))
            .max()
    }

    /// Those of the players at this machine.
    fn own_cursors(&self) -> impl Iterator<Item = &Cursor> {
        self.viewers()
            .iter()
            .filter_map(|player| self.menus.cursors.get(&player))
    }

    /// Whether a field takes what is typed at this machine.
    pub(crate) fn is_typing(&self) -> bool {
        self.own_cursors().any(|cursor| cursor.field.is_some())
    }

    /// A box's text with its variables filled in, and a caret if it is in a field that is typed in.
    pub(crate) fn text_of(&self, entity: &Entity, text: &ScreenText, viewer: Option<u8>) -> String {
        let is_field = |id| self.world.scene().lineage(entity.id).any(|above| above.id == id);
        let caret = if self.own_cursors().any(|cursor| cursor.field.is_some_and(is_field)) {
            "_"
        } else {
            ""
        };
        self.filled_in(entity, text, viewer) + caret
    }

    fn filled_in(&self, entity: &Entity, text: &ScreenText, viewer: Option<u8>) -> String {
        filled(
            &numbered_text(&text.text, || self.owner(entity.id).or(viewer)),
            self.world.assets(),
            &self.variables,
        )
    }

    /// How many letters of a text show.
    pub(crate) fn revealed(&self, id: Id) -> usize {
        let is_typed = self
            .component::<ScreenText>(id)
            .is_some_and(|text| text.typewriter > 0.0);
        self.menus
            .typed
            .get(&id)
            .map_or(if is_typed { 0 } else { usize::MAX }, |(_, shown, _)| *shown as usize)
    }

    pub(super) fn say(&mut self, text: &str, seconds: f32) {
        let text = filled(text, self.world.assets(), &self.variables);
        self.menus.pages = text
            .split('|')
            .map(|page| page.trim().to_owned())
            .filter(|page| !page.is_empty())
            .collect();
        self.menus.stay = if seconds > 0.0 {
            self.ticks_in(seconds).max(1)
        } else {
            0
        };
        self.show_page();
    }

    fn show_page(&mut self) {
        self.menus.stayed = 0;
        self.variables.insert(
            "said".into(),
            Variable::Text(self.menus.pages.first().cloned().unwrap_or_default()),
        );
    }

    /// Is the last of a step, so that a new text never shows whole for a moment.
    pub(super) fn type_on(&mut self) {
        let typed = |(entity, _): (&Entity, _)| {
            let typed_text = entity
                .get::<ScreenText>()
                .filter(|text| text.typewriter > 0.0 && self.shows(entity))?;
            let text = self.filled_in(entity, typed_text, None);
            let (hash, count) = (xxhash_rust::xxh3::xxh3_64(text.as_bytes()), text.chars().count());
            let shown = self
                .menus
                .typed
                .get(&entity.id)
                .filter(|(old, ..)| *old == hash)
                .map_or(0.0, |(_, shown, _)| *shown);
            Some((
                entity.id,
                (
                    hash,
                    (shown + typed_text.typewriter * self.world.tick()).min(count as f32),
                    count,
                ),
            ))
        };
        self.menus.typed = self.world.all::<Widget>().filter_map(typed).collect();
    }

    /// Returns the input that is left for the game.
    pub(super) fn work_menus(&mut self, mut input: Inputs) -> Inputs {
        let with_buttons = self
            .world
            .all::<Button>()
            .filter_map(|(entity, _)| self.owner(entity.id).filter(|_| self.shows(entity)));
        let apart = self.carried.party.online.unwrap_or_else(|| with_buttons.collect());
        let alone = self
            .players()
            .iter()
            .filter(|player| apart.has(*player))
            .map(|player| Players::default().with(player));
        let mut old = std::mem::take(&mut self.menus.cursors);
        for players in alone.chain([self.players().without(apart)]) {
            let Some(first) = players.iter().next() else { continue };
            let both = [&input, &self.last_input]
                .map(|inputs| Input::merged(players.iter().map(|player| inputs.of(Some(player)))));
            let mut cursor = old.remove(&first).unwrap_or_default();
            if self.work_cursor(&mut cursor, players, &both) {
                input.change(players, |player_input| {
                    *player_input = Input::default().with_pointer(player_input.pointer)
                });
            } else if cursor.taken {
                input.change(players, |input| {
                    for action in PRESS {
                        input.release(self.action(action));
                    }
                });
            }
            self.menus.cursors.insert(first, cursor);
        }
        input
    }

    /// Takes the input of this step and of the last. Returns whether a field had the keyboard.
    fn work_cursor(&mut self, cursor: &mut Cursor, players: Players, both @ [input, _]: &[Input; 2]) -> bool {
        let (pressing, player) = (
            PRESS.iter().any(|action| input.holds(self.action(action))),
            players.iter().next(),
        );
        let pressed = !std::mem::replace(&mut cursor.pressing, pressing) && pressing;
        let clicked = both
            .each_ref()
            .map(|input| input.pointer.is_some_and(|pointer| pointer.down))
            == [true, false];
        cursor.field.take_if(|_| clicked);
        if let Some(id) = cursor.field {
            // A gamepad's press types nothing, and is its way out.
            let is_done = self.type_into(id, player, &input.typed).is_none() || (pressed && input.typed.is_empty());
            (cursor.field, cursor.taken) = ((!is_done).then_some(id), pressing);
            return true;
        }
        let waits = !self.menus.pages.is_empty() && self.menus.stay == 0;
        if player == self.players().iter().next() || (waits && (pressed || clicked)) {
            self.turn_page(waits && (pressed || clicked));
        }
        let on_button = !waits && self.work_buttons(cursor, players, both, (pressed, clicked));
        cursor.taken = pressing && (cursor.taken || (pressed && (waits || on_button)));
        if let Some(id) = input
            .pointer
            .filter(|_| clicked && !waits && !on_button)
            .and_then(|pointer| self.under(pointer, player))
        {
            self.tell_lineage(id, Event::by(Trigger::Clicked, None).of(player));
        }
        false
    }

    /// `None` once the field is done with.
    fn type_into(&mut self, field: Id, player: Option<u8>, typed: &str) -> Option<()> {
        let button = self
            .world
            .scene()
            .get(field)
            .filter(|entity| self.shows(entity))?
            .get::<Button>()?;
        let name = numbered(&button.types_into, || player).into_owned();
        let mut text = self.variables.get(&name).map(Variable::to_string).unwrap_or_default();
        for letter in typed.chars().take_while(|letter| *letter != '\n') {
            match letter {
                '\u{8}' => _ = text.pop(),
                _ => text.extend((!letter.is_control() && text.chars().count() < LONGEST_TEXT).then_some(letter)),
            }
        }
        self.variables.insert(name, Variable::Text(text));
        (!typed.contains('\n')).then_some(())
    }

    fn turn_page(&mut self, pressed: bool) {
        let menus = &mut self.menus;
        let typing = menus.typed.values().any(|(_, shown, count)| (*shown as usize) < *count);
        menus.stayed = menus
            .stayed
            .saturating_add(u64::from(!typing && !menus.pages.is_empty()));
        if pressed && typing {
            menus
                .typed
                .values_mut()
                .for_each(|(_, shown, count)| *shown = *count as f32);
        } else if !menus.pages.is_empty() && (pressed || (menus.stay > 0 && menus.stayed > menus.stay)) {
            menus.pages.remove(0);
            self.show_page();
        }
    }

    /// Returns whether a button is held down.
    fn work_buttons(
        &mut self,
        cursor: &mut Cursor,
        players: Players,
        [input, last_input]: &[Input; 2],
        (pressed, clicked): (bool, bool),
    ) -> bool {
        if self.world.all::<Button>().next().is_none() {
            return false;
        }
        let boxes = self.boxes_for(
            players,
            input
                .pointer
                .map_or(self.world.assets().settings().window(), |pointer| pointer.screen),
        );
        let buttons = Vec::from_iter(
            boxes
                .iter()
                .filter_map(|placed| Some((placed, self.component::<Button>(placed.id)?.by_keys))),
        );
        let pointed = input.pointer.and_then(|pointer| {
            buttons
                .iter()
                .rfind(|(placed, _)| placed.bounds.contains(pointer.at.as_vec2()))
        });
        let (pointed, keyed) = (pointed.map(|(placed, _)| placed.id), || {
            buttons
                .iter()
                .filter(|(_, by_keys)| *by_keys)
                .map(|(placed, _)| *placed)
        });
        let moved = input.pointer.map(|pointer| pointer.at) != last_input.pointer.map(|pointer| pointer.at) || clicked;
        let last = keyed().find(|placed| Some(placed.id) == cursor.chosen);
        let (across, up) = (self.action("move_x"), self.action("move_y"));
        let stick = |input: &Input| {
            vec2(input.axis(across), -input.axis(up))
                .round()
                .clamp(Vec2::NEG_ONE, Vec2::ONE)
        };
        let way = Some(stick(input))
            .filter(|way| *way != stick(last_input))
            .unwrap_or_default();
        let next = last.and_then(|last| {
            let cost = |placed: &Placed| (placed.bounds.centre() - last.bounds.centre(), placed.id);
            let ahead = keyed().map(cost).filter(|(to, _)| to.dot(way) > 0.5);
            ahead
                .min_by_key(|(to, _)| (to.dot(way) + 3.0 * to.perp_dot(way).abs()) as u32)
                .map(|(_, id)| id)
        });
        let kept = last
            .map(|placed| placed.id)
            .or(pointed)
            .or(keyed().next().map(|placed| placed.id));
        let chosen = pointed.filter(|_| moved).or(next).or(kept);
        let is_bare = keyed().next().is_none();
        cursor.startled = if is_bare {
            self.ticks_in(STARTLE)
        } else {
            cursor.startled.saturating_sub(1)
        };
        let pressed = pressed && (cursor.startled == 0 || input.holds(self.action(PRESS[0])));
        let (by_keys, held) = (
            keyed().any(|placed| Some(placed.id) == chosen),
            cursor.pressing || input.pointer.is_some_and(|pointer| pointer.down),
        );
        cursor.chosen = chosen;
        if (clicked && pointed.is_some()) || (pressed && by_keys) {
            cursor.down = chosen;
        } else if let Some(id) = cursor.down.take_if(|_| !held) {
            let slid_off = last_input.pointer.is_some_and(|pointer| pointer.down) && pointed != Some(id);
            if let Some(button) = self
                .component::<Button>(id)
                .filter(|_| chosen == Some(id) && !slid_off)
                .cloned()
            {
                self.sound_of(id, &button.sound);
                self.logic
                    .waiting
                    .push(Event::new(Trigger::Clicked, Some(id), "").of(players.iter().next()));
                cursor.field = (!button.types_into.is_empty()).then_some(id);
            }
        }
        cursor.down.is_some()
    }
}
