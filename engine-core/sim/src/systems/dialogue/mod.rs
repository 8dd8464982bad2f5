//! Conversations: each line of a dialogue is said in its turn, and its choices are offered in the variable `choices`.

#[cfg(feature = "dialogue")]
mod limits;
#[cfg_attr(not(feature = "dialogue"), path = "no_story.rs")]
mod story;
mod telling;

pub use story::{check_dialogue, dialogue_variables};
pub use telling::{Beat, DialogueError, Move, Progress, Teller};

use super::audio;
use super::ui::{self, Menus, Speech};
use crate::entities::{self, ActionError};
use crate::state::{Event, Note, Scope, Sim, Stage, Step, System};
use crate::variable::Variable;
use backlot_document::components::Trigger;
use backlot_document::{AssetKind, AssetPath, Id, Visitor};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The variables that a dialogue box shows, besides `said`.
const SPEAKER: &str = "speaker";
const PORTRAIT: &str = "portrait";
const CHOICES: &str = "choices";
const TALKING: &str = "talking";

#[derive(Clone, Serialize, Deserialize)]
struct Conversation {
    dialogue: AssetPath,
    /// The entity whose rule or script began it.
    by: Option<Id>,
    /// Those that follow the present line, and whether that has been said so that they are offered.
    choices: Vec<String>,
    is_asking: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Conversations {
    /// What each dialogue remembers: where it is, and what has been visited and chosen.
    progress: BTreeMap<AssetPath, Progress>,
    present: Option<Conversation>,
}

impl System for Conversations {
    const NAME: &str = "conversations";
    const SCOPE: Scope = Scope::Game;
    /// After the menus, which turn the page.
    const STEPS: &[Step] = &[(Stage::Input, go_on)];

    /// A dialogue's variables are the game's.
    fn begin_scene(sim: &mut Sim) {
        let assets = sim.world.shared_assets().clone();
        for path in assets.paths(AssetKind::Dialogue) {
            for (name, first) in dialogue_variables(&assets, path) {
                if sim.shared_variable(&name).is_none() {
                    sim.state.variables.set(name, first);
                }
            }
        }
    }

    fn before_leave(sim: &mut Sim, _: &mut backlot_world::World, _: &str) {
        end(sim);
    }

    fn before_new_game(sim: &mut Sim) {
        *sim.get_mut() = Self::default();
    }

    fn visit(&mut self, visitor: &mut Visitor) {
        for (mut path, progress) in std::mem::take(&mut self.progress) {
            visitor.path(AssetKind::Dialogue, &mut path);
            self.progress.insert(path, progress);
        }
        if let Some(present) = &mut self.present {
            visitor.path(AssetKind::Dialogue, &mut present.dialogue);
        }
    }

    /// Copies share their texts.
    fn bytes(&self) -> usize {
        100 * self.progress.len()
    }
}

/// Whether a conversation that an entity has begun is under way.
pub(crate) fn is_talking(sim: &Sim, by: Id) -> bool {
    let present = sim.get::<Conversations>().present.as_ref();
    present.is_some_and(|present| present.by == Some(by))
}

/// It ends any that is under way.
pub(crate) fn begin(sim: &mut Sim, dialogue: &AssetPath, knot: &str) {
    end(sim);
    sim.get_mut::<Conversations>().present = Some(Conversation {
        dialogue: dialogue.clone(),
        by: sim.pending.this,
        choices: Vec::new(),
        is_asking: false,
    });
    sim.state.variables.set(TALKING, Variable::Flag(true));
    tell(sim, &Move::Begin(knot.into()));
}

/// `number` counts from 1. With 0, it is the List's row that was last pressed.
pub(crate) fn choose(sim: &mut Sim, number: i32) -> Result<(), ActionError> {
    let Some(present) = sim
        .get::<Conversations>()
        .present
        .as_ref()
        .filter(|present| present.is_asking)
    else {
        return Ok(());
    };
    let index = match number {
        0 => sim.get::<Menus>().pressed_row().map(|row| row as usize),
        _ => usize::try_from(number - 1).ok(),
    };
    let count = present.choices.len();
    let index = index
        .filter(|index| *index < count)
        .ok_or(ActionError::NoChoice(count))?;
    tell(sim, &Move::Choose(index));
    Ok(())
}

pub(crate) fn end(sim: &mut Sim) {
    let Some(ended) = sim.get_mut::<Conversations>().present.take() else {
        return;
    };
    ui::say_line(sim, None, false);
    let variables = &mut sim.state.variables;
    variables.set(TALKING, Variable::Flag(false));
    variables.set(CHOICES, Variable::List(Vec::new()));
    for name in [SPEAKER, PORTRAIT] {
        variables.set(name, Variable::Text(String::new()));
    }
    sim.state.events.push(Event {
        to: ended.by,
        ..Event::new(Trigger::ConversationEnded)
    });
}

fn go_on(sim: &mut Sim) {
    let Some(present) = &sim.get::<Conversations>().present else {
        return;
    };
    let speech = sim.get::<Speech>();
    if present.choices.is_empty() {
        if speech.is_silent() {
            tell(sim, &Move::Continue);
        }
    } else if !present.is_asking && !speech.is_typing() {
        let choices = present.choices.iter().cloned().map(Variable::Text).collect();
        sim.state.variables.set(CHOICES, Variable::List(choices));
        sim.get_mut::<Speech>().leave_standing();
        if let Some(present) = &mut sim.get_mut::<Conversations>().present {
            present.is_asking = true;
        }
    }
}

fn tell(sim: &mut Sim, next: &Move) {
    let conversations = sim.get::<Conversations>();
    let Some(Conversation { dialogue, by, .. }) = conversations.present.clone() else {
        return;
    };
    let mut progress = conversations.progress.get(&dialogue).cloned().unwrap_or_default();
    let seed = (backlot_world::chance::random(&mut sim.state.random) * 1e6) as i32;
    let teller = Teller {
        assets: sim.world.assets(),
        dialogue: &dialogue,
        language: sim.language(),
        seed,
        variable: &|name| sim.variable(by, name),
    };
    let beat = teller.tell(&mut progress, next);
    sim.get_mut::<Conversations>()
        .progress
        .insert(dialogue.clone(), progress);
    match beat {
        Ok(beat) => show(sim, by, beat),
        Err(error) => {
            sim.notes.add(Note {
                place: Some((error.file.unwrap_or(dialogue), error.line.unwrap_or(1))),
                ..Note::error(error.cause)
            });
            end(sim);
        }
    }
}

fn show(sim: &mut Sim, by: Option<Id>, beat: Beat) {
    for (name, value) in beat.changed {
        if let (Err(error), Some(by)) = (sim.change_variable(by, &name, |_| Ok(value)), by) {
            entities::report(sim, by, &error);
        }
    }
    for message in &beat.messages {
        sim.state.events.push(Event::message(message, &Variable::Nothing));
    }
    for sound in &beat.sounds {
        audio::play_sound(sim, Some(sound), None, 1.0, 1.0);
    }
    if beat.words.is_empty() && beat.choices.is_empty() {
        return end(sim);
    }
    // Choices that come by themselves are offered under the last line, as after a purchase.
    if !beat.words.is_empty() {
        sim.state.variables.set(SPEAKER, Variable::Text(beat.speaker));
        sim.state.variables.set(PORTRAIT, Variable::Text(beat.portrait));
        ui::say_line(sim, Some(beat.words), !beat.choices.is_empty());
    } else if !sim.state.variables.get("said").is_some_and(Variable::is_on) {
        // A dialogue box shows only while something is said.
        ui::say_line(sim, Some(" ".into()), true);
    }
    sim.state.variables.set(CHOICES, Variable::List(Vec::new()));
    if let Some(present) = &mut sim.get_mut::<Conversations>().present {
        present.choices = beat.choices;
        present.is_asking = false;
    }
}
