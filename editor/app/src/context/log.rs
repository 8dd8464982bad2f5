//! What the editor has to tell the designer. The Console lists it, and the status bar has the latest.

use backlot_document::AssetPath;
use backlot_sim::Note;
use egui::Context;
use std::time::{Duration, Instant};

/// How long the latest line also stands in the status bar.
const NEWS: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Note,
    Warning,
    Error,
}

const MOST_LINES: usize = 5000;

pub struct Line {
    pub level: Level,
    pub text: String,
    /// The script and the line of it that this is about.
    pub place: Option<(AssetPath, usize)>,
}

#[derive(Default)]
pub struct Log {
    lines: Vec<Line>,
    last_said: Option<Instant>,
    /// The lines of script that have been run from the Console's prompt.
    pub prompts: Vec<String>,
}

impl Log {
    pub fn say(&mut self, level: Level, text: impl Into<String>) {
        self.push(Line {
            level,
            text: text.into(),
            place: None,
        });
    }

    pub fn add_note(&mut self, note: Note) {
        let level = if note.is_error { Level::Error } else { Level::Note };
        self.push(Line {
            level,
            text: note.to_string(),
            place: note.place,
        });
    }

    fn push(&mut self, line: Line) {
        if self.lines.len() >= MOST_LINES {
            self.lines.drain(..MOST_LINES / 5);
        }
        self.lines.push(line);
        self.last_said = Some(Instant::now());
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn clear(&mut self) {
        self.lines.clear();
    }

    /// The latest line, while it is new.
    pub fn news(&self, ctx: &Context) -> Option<&str> {
        ctx.request_repaint_after(NEWS.checked_sub(self.last_said?.elapsed())?);
        self.lines.last().map(|line| line.text.as_str())
    }
}
