//! Help with writing a dialogue: its faults, the map of its knots, and a reading of it without a game.

use backlot_document::components::List;
use backlot_document::{AssetKind, AssetPath, Document, Ink, Problem, Variable};
use backlot_sim::{Move, Progress, Teller, check_dialogue, dialogue_variables};
use backlot_world::text::Wording;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A reading stops after so many, since a dialogue may go round for ever.
const MOST_LINES: usize = 200;

/// The dialogue that is told in its place: itself, or the one that includes it.
fn whole_of<'a>(document: &'a Document, path: &'a AssetPath) -> &'a AssetPath {
    let includes = |outer: &AssetPath, inner: &AssetPath| {
        document.blob(outer).is_some_and(|file| {
            let mut names = file.ink().includes.iter().map(|name| file.ink().text(name));
            names.any(|name| document.named(AssetKind::Dialogue, name) == Some(inner))
        })
    };
    let outer_of = |inner: &&'a AssetPath| document.paths(AssetKind::Dialogue).find(|outer| includes(outer, inner));
    std::iter::successors(Some(path), outer_of)
        .take(16)
        .last()
        .unwrap_or(path)
}

/// The line and the cause of the first.
pub fn dialogue_fault(document: &Document, path: &AssetPath) -> Option<(usize, String)> {
    let whole = whole_of(document, path);
    let error = check_dialogue(document, whole).err()?;
    (error.file.as_ref().unwrap_or(whole) == path).then(|| (error.line.unwrap_or(1), error.cause))
}

/// Whether anything in a game puts the choices of a conversation before the player.
pub fn offers_choices(document: &Document) -> bool {
    let mut entities = document.scenes().flat_map(|(_, scene)| scene.entities());
    let mut scripts = document.paths(AssetKind::Script).filter_map(|path| document.blob(path));
    let is_a_choice = |step: &backlot_document::components::RuleAction| {
        matches!(step.action, backlot_document::components::Action::Choose { .. })
    };
    scripts.any(|script| script.text().contains("choose("))
        || entities.any(|entity| {
            entity.get::<List>().is_some_and(|list| list.variable == "choices")
                || document
                    .rules_of(entity)
                    .flat_map(|rule| rule.actions())
                    .any(is_a_choice)
        })
}

/// The dialogues that a rule begins at the top, where they have nothing.
fn empty_beginnings(document: &Document) -> BTreeSet<&AssetPath> {
    let entities = document.scenes().flat_map(|(_, scene)| scene.entities());
    let steps = entities
        .flat_map(|entity| document.rules_of(entity))
        .flat_map(|rule| rule.actions());
    let begun = steps.filter_map(|step| match &step.action {
        backlot_document::components::Action::Talk { dialogue, knot, .. }
            if knot.is_empty() && step.expressions.is_empty() =>
        {
            dialogue.as_ref()
        }
        _ => None,
    });
    let is_empty_at_top = |ink: &Ink| match &ink.knots[..] {
        [top, next, ..] => {
            let says_nothing = ink.texts.first().is_none_or(|(line, _)| *line > next.line);
            says_nothing && top.diverts.is_empty() && top.choices == 0 && ink.includes.is_empty()
        }
        _ => false,
    };
    begun
        .filter(|path| document.blob(path).is_some_and(|file| is_empty_at_top(file.ink())))
        .collect()
}

/// Conversations that would not begin, or would stop for good at a choice that nothing offers.
pub fn conversation_problems(document: &Document) -> Vec<Problem> {
    if document.paths(AssetKind::Dialogue).next().is_none() {
        return Vec::new();
    }
    let has_choices = |path: &&AssetPath| {
        document
            .blob(path)
            .is_some_and(|file| file.ink().knots.iter().any(|knot| knot.choices > 0))
    };
    let first = document
        .paths(AssetKind::Dialogue)
        .find(has_choices)
        .filter(|_| !offers_choices(document));
    let advice = "it has choices, and nothing shows them; use Add › Screen UI › Add dialogue box";
    let at_top = "a rule begins it at the top, where it says nothing; write -> and a knot's name there, or choose the knot in that rule";
    let found = empty_beginnings(document)
        .into_iter()
        .map(|path| (path, at_top))
        .chain(first.map(|path| (path, advice)));
    found
        .map(|(path, message)| Problem::of_file(path.as_str(), message.into()))
        .collect()
}

/// For each knot its column and its row on a map: one column on from the first knot that leads to it.
pub fn knot_places(ink: &Ink) -> Vec<[usize; 2]> {
    let mut places = vec![None; ink.knots.len()];
    let mut heights: Vec<usize> = Vec::new();
    for start in 0..ink.knots.len() {
        let mut open = VecDeque::from([(start, 0)]);
        while let Some((index, column)) = open.pop_front() {
            if places[index].is_some() {
                continue;
            }
            heights.resize(heights.len().max(column + 1), 0);
            places[index] = Some([column, heights[column]]);
            heights[column] += 1;
            let knot = &ink.knots[index];
            let targets = knot.diverts.iter().filter_map(|divert| ink.target_of(knot, divert));
            open.extend(targets.map(|target| (target, column + 1)));
        }
    }
    places.into_iter().flatten().collect()
}

/// How a writer goes through a dialogue. It is told anew from this whenever its text changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub knot: String,
    /// The index of each choice that has been taken.
    pub picks: Vec<usize>,
    /// What variables begin with, in place of their first values.
    pub values: BTreeMap<String, Variable>,
    pub language: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Passage {
    Said {
        speaker: String,
        words: String,
    },
    Chosen(String),
    /// A variable that is set, a message or a sound.
    Effect(String),
    Fault(String),
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    pub passages: Vec<Passage>,
    /// With none, it has ended.
    pub choices: Vec<String>,
    /// The dialogue's variables as it began.
    pub first_values: BTreeMap<String, Variable>,
    /// How many of the route's picks could be taken.
    pub picks_taken: usize,
}

pub fn read_dialogue(document: &Document, path: &AssetPath, route: &Route) -> Reading {
    let dialogue = whole_of(document, path);
    let mut reading = Reading::default();
    for (name, first) in dialogue_variables(document, dialogue) {
        let declared = document
            .settings()
            .variables
            .iter()
            .find(|declared| declared.name == name);
        let value = route
            .values
            .get(&name)
            .cloned()
            .or(declared.map(|declared| declared.first_value()));
        reading.first_values.insert(name, value.unwrap_or(first));
    }
    let mut variables = reading.first_values.clone();
    let mut progress = Progress::default();
    let mut next = Move::Begin(route.knot.clone());
    let wording = Wording {
        language: &route.language,
        ..Wording::of(document)
    };
    for _ in 0..MOST_LINES {
        let teller = Teller {
            assets: document,
            dialogue,
            language: &route.language,
            seed: 1,
            variable: &|name| variables.get(name).cloned(),
        };
        let beat = match teller.tell(&mut progress, &next) {
            Ok(beat) => beat,
            Err(error) => {
                reading.passages.push(Passage::Fault(error.cause));
                break;
            }
        };
        let sets = beat.changed.iter().map(|(name, value)| format!("{name} = {value}"));
        let sends = beat.messages.iter().map(|message| format!("sends {message}"));
        let plays = beat.sounds.iter().map(|sound| format!("plays {}", sound.stem()));
        reading
            .passages
            .extend(sets.chain(sends).chain(plays).map(Passage::Effect));
        variables.extend(beat.changed);
        if !beat.words.is_empty() {
            let speaker = wording.translated(&beat.speaker).into();
            reading.passages.push(Passage::Said {
                speaker,
                words: beat.words,
            });
        } else if beat.choices.is_empty() {
            break;
        }
        next = Move::Continue;
        if !beat.choices.is_empty() {
            let Some(&pick) = route
                .picks
                .get(reading.picks_taken)
                .filter(|pick| **pick < beat.choices.len())
            else {
                reading.choices = beat.choices;
                break;
            };
            reading.picks_taken += 1;
            reading.passages.push(Passage::Chosen(beat.choices[pick].clone()));
            next = Move::Choose(pick);
        }
    }
    reading
}
