//! What a game has to tell the designer, and sometimes the player.

use super::Game;
use std::sync::Arc;

/// What a script has printed, or what has gone wrong in a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    pub text: String,
    pub is_error: bool,
    /// The script and the line at fault.
    pub place: Option<(backlot_document::AssetPath, usize)>,
    /// What the one who plays is to be told of it.
    pub for_player: Option<&'static str>,
}

impl Note {
    pub(crate) fn printed(text: String) -> Self {
        Self {
            text,
            is_error: false,
            place: None,
            for_player: None,
        }
    }

    pub(crate) fn error(text: String) -> Self {
        Self {
            is_error: true,
            ..Self::printed(text)
        }
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.place
            .iter()
            .try_for_each(|(file, line)| write!(f, "{file}, line {line}: "))?;
        f.write_str(&self.text)
    }
}

impl Game {
    /// Those of the last step, and of the edits after that.
    pub fn notes(&self) -> &[Note] {
        &self.carried.notes
    }

    /// Errors have room of their own, so that printing never hides one.
    pub(super) fn note(&mut self, note: Note) {
        const MOST: usize = 100;
        let notes = &mut self.carried.notes;
        if note.is_error && notes.contains(&note) {
            return;
        }
        match notes.iter().filter(|known| known.is_error == note.is_error).count() {
            ..MOST => notes.push(note),
            MOST => {
                let kind = if note.is_error { "errors" } else { "printed lines" };
                notes.push(Note {
                    text: format!("more than {MOST} {kind} in one tick; the rest are left out"),
                    ..note
                });
            }
            _ => {}
        }
    }

    pub(super) fn complain(&mut self, text: String) {
        self.note(Note::error(text));
    }

    /// For a fault that may come back in every tick.
    pub(super) fn complain_once(&mut self, text: String) {
        const MOST: usize = 1000;
        if self.complaints.len() < MOST && !self.complaints.contains(&text) {
            Arc::make_mut(&mut self.complaints).insert(text.clone());
            self.complain(text);
        }
    }
}
