//! Takes a dialogue on by one line, and makes what it says ready for a player. The editor's preview does so too.

use super::story;
use crate::variable::Variable;
use backlot_document::{AssetKind, AssetPath, Document, Ink};
use backlot_world::text::Wording;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    /// At a knot, or with an empty name at the top.
    Begin(String),
    Continue,
    /// One of the choices, by its index.
    Choose(usize),
}

/// What a dialogue remembers, as Ink saves that.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub(super) state: Option<Arc<str>>,
    /// A hash of the text that it was saved from. In another, its place means nothing.
    pub(super) source: u64,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct DialogueError {
    /// If it is one that the dialogue includes.
    pub file: Option<AssetPath>,
    pub line: Option<usize>,
    pub cause: String,
}

impl DialogueError {
    pub(super) fn new(cause: impl ToString) -> Self {
        Self {
            file: None,
            line: None,
            cause: cause.to_string(),
        }
    }
}

/// A line as Ink gives it, with its variables still in braces.
#[derive(Default)]
pub(super) struct Line {
    pub text: String,
    pub tags: Vec<String>,
    pub choices: Vec<String>,
    pub changed: BTreeMap<String, Variable>,
    /// All of the dialogue's, as they now are.
    pub variables: BTreeMap<String, Variable>,
}

/// What comes next. With neither words nor choices, the conversation is over.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Beat {
    /// As it is written. It is translated as it is shown.
    pub speaker: String,
    pub words: String,
    /// The name of an image, perhaps with a frame.
    pub portrait: String,
    pub choices: Vec<String>,
    pub messages: Vec<String>,
    pub sounds: Vec<AssetPath>,
    /// The variables that it has set.
    pub changed: BTreeMap<String, Variable>,
}

pub struct Teller<'a> {
    pub assets: &'a Document,
    pub dialogue: &'a AssetPath,
    pub language: &'a str,
    /// For the chance of a dialogue that has not been begun yet.
    pub seed: i32,
    /// The game's, which take the place of the dialogue's of the same names.
    pub variable: &'a dyn Fn(&str) -> Option<Variable>,
}

impl Teller<'_> {
    pub fn tell(&self, progress: &mut Progress, next: &Move) -> Result<Beat, DialogueError> {
        let line = story::advance(self, progress, next)?;
        let wording = Wording {
            assets: self.assets,
            language: self.language,
            player: None,
            guards_brackets: true,
            variable: &|name| line.variables.get(name).cloned().or_else(|| (self.variable)(name)),
        };
        let (speaker, words) = Ink::speaker_of(line.text.trim());
        let mut beat = Beat {
            speaker: Wording {
                language: "",
                guards_brackets: false,
                ..wording
            }
            .fill_in(speaker),
            words: wording.fill_in(words),
            choices: line
                .choices
                .iter()
                .map(|choice| wording.fill_in(Ink::speaker_of(choice.trim()).1))
                .collect(),
            changed: line.changed.clone(),
            ..Beat::default()
        };
        if self.assets.named(AssetKind::Image, speaker).is_some() {
            beat.portrait = speaker.into();
        }
        for (key, value) in line.tags.iter().filter_map(|tag| tag.split_once(':')) {
            let value = Wording {
                language: "",
                ..wording
            }
            .fill_in(value.trim());
            match key.trim() {
                "portrait" => beat.portrait = value,
                "send" => beat.messages.push(value),
                "sound" => beat.sounds.extend(self.assets.named(AssetKind::Sound, &value).cloned()),
                _ => {}
            }
        }
        Ok(beat)
    }
}
