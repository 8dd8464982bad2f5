//! What rules say, page by page, and texts that come letter by letter.

use super::live::LiveUi;
use super::panes::is_shown;
use crate::state::{Event, Sim, Stage, Step, System};
use crate::variable::Variable;
use backlot_document::Id;
use backlot_document::components::{ScreenText, Trigger, Widget};
use backlot_world::screen::BoxWords;
use backlot_world::text::letter_count;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Typewriter {
    /// Of its text, so that another begins afresh.
    hash: u64,
    /// The letters that show, and how many there are.
    shown: f32,
    count: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Speech {
    typed: BTreeMap<Id, Typewriter>,
    /// The pages that are being said, the present one first.
    pages: Vec<String>,
    /// The ticks that each stays, or 0 to wait for a press, and those that this one has.
    stay: u64,
    stayed: u64,
    /// The entity whose rule or script says them.
    speaker: Option<Id>,
    /// Whether the page is a line of a conversation, and whether choices follow it, so that no press turns it.
    is_a_line: bool,
    is_a_question: bool,
}

impl System for Speech {
    const NAME: &str = "speech";
    /// It types after the rules have run, so that a new text never shows whole for a moment.
    const STEPS: &[Step] = &[(Stage::Present, type_on)];
}

impl Speech {
    pub(super) fn waits_for_a_press(&self) -> bool {
        !self.pages.is_empty() && self.stay == 0
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.pages.is_empty()
    }

    pub(crate) fn is_typing(&self) -> bool {
        let mut typewriters = self.typed.values();
        typewriters.any(|typewriter| (typewriter.shown as usize) < typewriter.count)
    }

    /// The page stays in view, and presses go to the buttons again.
    pub(crate) fn leave_standing(&mut self) {
        self.pages.clear();
    }
}

/// How many letters of a text show.
pub(super) fn revealed(sim: &Sim, id: Id) -> usize {
    match sim.get::<Speech>().typed.get(&id) {
        Some(typewriter) => typewriter.shown as usize,
        None if sim
            .world
            .component::<ScreenText>(id)
            .is_some_and(|text| text.typewriter > 0.0) =>
        {
            0
        }
        None => usize::MAX,
    }
}

/// With 0 seconds, each page waits for a press. The text may name the speaker's variables.
pub(crate) fn say(sim: &mut Sim, speaker: Option<Id>, text: &str, seconds: f32) {
    let text = sim.worded(speaker, sim.pending.player, text);
    let stay = if seconds > 0.0 { sim.ticks_in(seconds).max(1) } else { 0 };
    let speech = sim.systems.get_mut::<Speech>();
    // One that is cut short must not wait for the end of its text for ever.
    let last = std::mem::replace(&mut speech.speaker, sim.pending.this);
    if let Some(last) = last.filter(|last| Some(*last) != sim.pending.this) {
        sim.state.events.push(Event::new(Trigger::TextEnded).to(last));
    }
    speech.pages = text
        .split('|')
        .map(str::trim)
        .filter(|page| !page.is_empty())
        .map(str::to_owned)
        .collect();
    speech.stay = stay;
    speech.is_a_line = false;
    speech.is_a_question = false;
    show_page(sim);
}

/// A line of a conversation, which waits for a press; or with `None` no more.
pub(crate) fn say_line(sim: &mut Sim, words: Option<String>, is_a_question: bool) {
    let speech = sim.systems.get_mut::<Speech>();
    if let Some(last) = speech.speaker.take() {
        sim.state.events.push(Event::new(Trigger::TextEnded).to(last));
    }
    speech.pages = Vec::from_iter(words);
    speech.stay = 0;
    speech.is_a_line = true;
    speech.is_a_question = is_a_question;
    show_page(sim);
}

fn show_page(sim: &mut Sim) {
    let speech = sim.get_mut::<Speech>();
    speech.stayed = 0;
    let page = speech.pages.first().cloned().unwrap_or_default();
    sim.state.variables.set("said", Variable::Text(page));
}

/// Counts a tick of the present page. A press shows the rest of it, or else the next.
pub(super) fn turn_page(sim: &mut Sim, is_pressed: bool) {
    let speech = sim.get_mut::<Speech>();
    let is_typing = speech.is_typing();
    if !is_typing && !speech.pages.is_empty() {
        speech.stayed = speech.stayed.saturating_add(1);
    }
    let has_stayed = speech.stay > 0 && speech.stayed > speech.stay;
    if is_pressed && is_typing {
        for typewriter in speech.typed.values_mut() {
            typewriter.shown = typewriter.count as f32;
        }
    } else if !speech.pages.is_empty() && !speech.is_a_question && (is_pressed || has_stayed) {
        speech.pages.remove(0);
        // The conversation has the next line, or ends.
        if speech.is_a_line {
            return;
        }
        if speech.pages.is_empty() {
            let to = speech.speaker.take();
            sim.state.events.push(Event {
                to,
                ..Event::new(Trigger::TextEnded)
            });
        }
        show_page(sim);
    }
}

fn type_on(sim: &mut Sim) {
    let mut typed = BTreeMap::new();
    for (entity, settings) in sim.world.all::<ScreenText>() {
        if settings.typewriter <= 0.0 || !entity.has::<Widget>() || !is_shown(sim, entity.id) {
            continue;
        }
        let words = BoxWords {
            world: &sim.world,
            state: &LiveUi::new(sim, None),
            id: entity.id,
            item: None,
        };
        let text = words.words(&settings.text, settings.rich);
        let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
        let count = letter_count(&text, settings.rich);
        let before = sim
            .get::<Speech>()
            .typed
            .get(&entity.id)
            .filter(|old| old.hash == hash)
            .map_or(0.0, |old| old.shown);
        let shown = (before + settings.typewriter * sim.world.tick()).min(count as f32);
        typed.insert(entity.id, Typewriter { hash, shown, count });
    }
    sim.get_mut::<Speech>().typed = typed;
}
