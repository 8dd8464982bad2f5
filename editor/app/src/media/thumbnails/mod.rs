//! The small pictures of assets. They are made on another thread, only once they are in view, and those that have been out
//! of view the longest are dropped.

mod worker;

use super::render_target::PIXEL_ART;
use super::shown::{EditClock, Shown};
use backlot_document::{AssetPath, Document};
use backlot_model::Editor;
use egui::{Context, TextureHandle, TextureOptions};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
pub use worker::COVER;
use worker::{Made, Order, Product, Worker};

/// So few are ordered at a time that what is scrolled past is hardly worked on.
const MOST_ORDERED: usize = 8;
/// With 100 KB for a thing and 230 KB for a scene. More are kept only while all are in view.
const MOST_KEPT: usize = 512;
/// Seconds for which the worker's copy of the project is kept after an order.
const SNAPSHOT_LASTS: f64 = 1.0;

#[derive(Clone)]
pub enum Thumbnail {
    /// A part of an image, to be shown whole.
    Image(TextureHandle),
    /// What the engine has drawn, which may be cut to fit.
    Drawn(TextureHandle),
    /// A sound's peaks.
    Wave(Arc<[f32]>),
    Unreadable,
    /// It has no picture.
    None,
}

/// The work that has gone into thumbnails, for tests.
#[derive(Clone, Copy, Debug)]
pub struct ThumbnailCosts {
    pub made: usize,
    pub kept: usize,
}

struct Kept {
    thumbnail: Thumbnail,
    shown: Shown,
    /// The frame in which it was last asked for.
    seen: u64,
}

struct Snapshot {
    document: Arc<Document>,
    revision: u64,
    /// When it was last needed, by egui's clock.
    used: f64,
}

pub struct Thumbnails {
    ctx: Context,
    worker: Worker,
    kept: HashMap<AssetPath, Kept>,
    ordered: HashSet<AssetPath>,
    snapshot: Option<Snapshot>,
    clock: EditClock,
    /// Rises with each project, so that a late picture of the last one is known.
    project: u64,
    frame: u64,
    made: usize,
    has_news: bool,
}

impl Thumbnails {
    pub fn new(ctx: &Context, adapter: &wgpu::Adapter) -> Self {
        Self {
            ctx: ctx.clone(),
            worker: Worker::start(ctx, adapter),
            kept: HashMap::new(),
            ordered: HashSet::new(),
            snapshot: None,
            clock: EditClock::default(),
            project: 0,
            frame: 0,
            made: 0,
            has_news: false,
        }
    }

    pub fn next_frame(&mut self) {
        self.frame += 1;
        self.has_news = false;
        while let Some(made) = self.worker.take() {
            if made.project == self.project {
                self.keep(made);
            }
        }
        let now = self.ctx.input(|input| input.time);
        // While it is held, an edit must copy the scene that it changes.
        self.snapshot.take_if(|snapshot| now - snapshot.used > SNAPSHOT_LASTS);

        let excess = self.kept.len().saturating_sub(MOST_KEPT);
        if excess > 0 {
            let mut by_age: Vec<_> = self.kept.iter().map(|(path, kept)| (kept.seen, path.clone())).collect();
            by_age.sort_unstable_by_key(|(seen, _)| *seen);
            for (_, path) in by_age[..excess].iter().filter(|(seen, _)| seen + 1 < self.frame) {
                self.kept.remove(path);
            }
        }
    }

    fn keep(&mut self, made: Made) {
        let upload = |pixels, options| self.ctx.load_texture("thumbnail", pixels, options);
        let thumbnail = match made.product {
            Product::Image(pixels) => Thumbnail::Image(upload(pixels, PIXEL_ART)),
            Product::Drawn(pixels) => Thumbnail::Drawn(upload(pixels, TextureOptions::LINEAR)),
            Product::Wave(peaks) => Thumbnail::Wave(peaks.into()),
            Product::Unreadable => Thumbnail::Unreadable,
            Product::None => Thumbnail::None,
        };
        self.made += 1;
        self.has_news = true;
        self.ordered.remove(&made.path);
        let kept = Kept {
            thumbnail,
            shown: made.shown,
            seen: self.frame,
        };
        self.kept.insert(made.path, kept);
    }

    /// For when another project opens.
    pub fn clear(&mut self) {
        self.project += 1;
        self.kept.clear();
        self.ordered.clear();
        self.snapshot = None;
    }

    pub fn is_behind(&self) -> bool {
        self.has_news || !self.ordered.is_empty()
    }

    pub fn costs(&self) -> ThumbnailCosts {
        ThumbnailCosts {
            made: self.made,
            kept: self.kept.len(),
        }
    }

    /// `None` until it has been made. One that is out of date stays until the editing has paused, and a new one is ready.
    pub fn get(&mut self, editor: &Editor, path: &AssetPath) -> Option<Thumbnail> {
        self.clock.follow(&self.ctx, editor);
        let Some(kept) = self.kept.get_mut(path) else {
            self.order(editor, path);
            return None;
        };
        kept.seen = self.frame;
        let thumbnail = kept.thumbnail.clone();
        if !editor.is_busy() && !kept.shown.is_current(editor) && self.clock.has_paused(&self.ctx) {
            self.order(editor, path);
        }
        Some(thumbnail)
    }

    fn order(&mut self, editor: &Editor, path: &AssetPath) {
        if self.ordered.len() >= MOST_ORDERED || !self.ordered.insert(path.clone()) {
            return;
        }
        let revision = editor.revision();
        self.snapshot.take_if(|snapshot| snapshot.revision != revision);
        let snapshot = self.snapshot.get_or_insert_with(|| Snapshot {
            document: Arc::new(editor.document().clone()),
            revision,
            used: 0.0,
        });
        snapshot.used = self.ctx.input(|input| input.time);
        self.worker.order(Order {
            project: self.project,
            document: snapshot.document.clone(),
            revision,
            path: path.clone(),
        });
    }
}
