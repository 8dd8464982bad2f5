//! What a game has to tell the designer, and sometimes the player.

use backlot_document::AssetPath;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

/// Of each kind, in one step.
const MOST_NOTES: usize = 100;
const MOST_COMPLAINTS: usize = 1000;

/// What a script has printed, or what has gone wrong in a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    pub text: String,
    pub is_error: bool,
    /// The script and the line at fault.
    pub place: Option<(AssetPath, usize)>,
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
        if let Some((file, line)) = &self.place {
            write!(f, "{file}, line {line}: ")?;
        }
        f.write_str(&self.text)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Notes {
    /// Those of the last step, and of the edits after that.
    latest: Vec<Note>,
    /// The faults that have been told of in this scene, and are not told of again.
    complaints: Arc<BTreeSet<String>>,
    /// The assets that have been asked for by name. All copies of a game share the list, and no step reads it.
    named_assets: Arc<Mutex<BTreeSet<AssetPath>>>,
}

impl Notes {
    pub(crate) fn latest(&self) -> &[Note] {
        &self.latest
    }

    pub(crate) fn clear(&mut self) {
        self.latest.clear();
    }

    pub(crate) fn note_asset(&self, path: &AssetPath) {
        if let Ok(mut paths) = self.named_assets.lock() {
            paths.insert(path.clone());
        }
    }

    pub(crate) fn take_named_assets(&self) -> BTreeSet<AssetPath> {
        let paths = self.named_assets.lock();
        paths.map(|mut paths| std::mem::take(&mut *paths)).unwrap_or_default()
    }

    pub(crate) fn leave_scene(&mut self) {
        self.complaints = Arc::default();
    }

    /// Errors have room of their own, so that printing never hides one.
    pub(crate) fn add(&mut self, note: Note) {
        if note.is_error && self.latest.contains(&note) {
            return;
        }
        match self
            .latest
            .iter()
            .filter(|known| known.is_error == note.is_error)
            .count()
        {
            ..MOST_NOTES => self.latest.push(note),
            MOST_NOTES => {
                let kind = if note.is_error { "errors" } else { "printed lines" };
                let text = format!("more than {MOST_NOTES} {kind} in one tick; the rest are left out");
                self.latest.push(Note { text, ..note });
            }
            _ => {}
        }
    }

    pub(crate) fn complain(&mut self, text: String) {
        self.add(Note::error(text));
    }

    /// For a fault that may come back in every tick.
    pub(crate) fn complain_once(&mut self, text: String) {
        self.complain_once_of(text.clone(), || text);
    }

    /// The same for one that is known by a key, and may be told in other words each time.
    pub(crate) fn complain_once_of(&mut self, key: String, text: impl FnOnce() -> String) {
        if self.complaints.len() < MOST_COMPLAINTS && !self.complaints.contains(&key) {
            Arc::make_mut(&mut self.complaints).insert(key);
            self.complain(text());
        }
    }
}
