//! Tells whether a picture still shows what the project holds.

use backlot_document::{Asset, AssetPath, Document, Scene};
use backlot_model::Editor;
use egui::Context;
use std::sync::{Arc, Weak};

/// Seconds without an edit before a picture is drawn anew.
const PAUSE: f64 = 0.4;

/// The assets that a picture shows, as they were when it was drawn.
#[derive(Default)]
pub struct Shown {
    /// Weak, so that edits need not copy them.
    scenes: Vec<(AssetPath, Weak<Scene>)>,
    others: Vec<(AssetPath, Option<Asset>)>,
    /// The editor's revision when all was last found the same.
    checked: u64,
}

impl Shown {
    pub fn new(document: &Document, revision: u64, paths: impl IntoIterator<Item = AssetPath>) -> Self {
        let mut shown = Self {
            checked: revision,
            ..Self::default()
        };
        for path in paths {
            match document.asset(&path) {
                Some(Asset::Scene(scene)) => shown.scenes.push((path, Arc::downgrade(scene))),
                other => shown.others.push((path, other.cloned())),
            }
        }
        shown
    }

    pub fn is_current(&mut self, editor: &Editor) -> bool {
        let document = editor.document();
        let is_same_scene =
            |(path, drawn): &(AssetPath, Weak<Scene>)| document.scene(path).map(Arc::as_ptr) == Some(drawn.as_ptr());
        let is_same = |(path, drawn): &(AssetPath, Option<Asset>)| document.asset(path) == drawn.as_ref();
        if self.checked != editor.revision() && self.scenes.iter().all(is_same_scene) && self.others.iter().all(is_same)
        {
            self.checked = editor.revision();
        }
        self.checked == editor.revision()
    }
}

/// Keeps pictures from being drawn anew after every stroke.
#[derive(Default)]
pub struct EditClock {
    revision: u64,
    /// When that was first seen, by egui's clock.
    since: f64,
}

impl EditClock {
    pub fn follow(&mut self, ctx: &Context, editor: &Editor) {
        if self.revision != editor.revision() || editor.is_busy() {
            self.revision = editor.revision();
            self.since = ctx.input(|input| input.time);
        }
    }

    /// If it has not, a frame is asked for when it will have.
    pub fn has_paused(&self, ctx: &Context) -> bool {
        let wait = self.since + PAUSE - ctx.input(|input| input.time);
        if wait > 0.0 {
            ctx.request_repaint_after_secs(wait as f32);
        }
        wait <= 0.0
    }
}
