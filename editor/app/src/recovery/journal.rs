//! Keeps the journal of unsaved work on a thread of its own, so that no edit waits for the disk.

use backlot_document::{Document, Error, Recorder, Store};
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// During a drag, the document is handed over only so often.
const PATIENCE: Duration = Duration::from_millis(300);

enum Order {
    Record(Document),
    /// The sender is dropped once that is on the disk, or used if it could not be put there.
    Seal(Document, Sender<()>),
    StartFrom(Box<Store>),
    Discard,
}

/// Dropping it, as a panic does, finishes what was handed over and leaves the journal behind.
pub struct Journal {
    orders: Option<Sender<Order>>,
    thread: Option<JoinHandle<()>>,
    pub failures: Receiver<Error>,
    /// The revision that was last handed over, and when.
    noted: Option<(u64, Instant)>,
}

/// A record on its way to the disk.
pub struct Sealing(Receiver<()>);

impl Sealing {
    /// Returns whether it got there.
    pub fn wait(self) -> bool {
        self.0.recv().is_err()
    }
}

impl Journal {
    pub fn new(data: &Path, store: Option<&Store>, ctx: egui::Context) -> Self {
        let (orders, inbox) = channel();
        let (failed, failures) = channel();
        let mut recorder = Recorder::new(data, store);
        let thread = std::thread::spawn(move || {
            let mut next = None;
            let mut is_failing = false;
            while let Some(order) = next.take().or_else(|| inbox.recv().ok()) {
                next = inbox.try_recv().ok();
                let outcome = match order {
                    Order::Record(_) if matches!(next, Some(Order::Record(_) | Order::Discard)) => continue,
                    Order::Record(document) => recorder.record(&document, false),
                    Order::Seal(document, done) => recorder.record(&document, true).inspect_err(|_| _ = done.send(())),
                    Order::StartFrom(store) => {
                        recorder.start_from(&store);
                        continue;
                    }
                    Order::Discard => return recorder.discard(),
                };
                let was_failing = std::mem::replace(&mut is_failing, outcome.is_err());
                if let Some(error) = outcome.err()
                    && !was_failing
                {
                    failed.send(error).ok();
                    ctx.request_repaint();
                }
            }
        });
        Self {
            orders: Some(orders),
            thread: Some(thread),
            failures,
            noted: None,
        }
    }

    fn send(&self, order: Order) {
        if let Some(orders) = &self.orders {
            orders.send(order).ok();
        }
    }

    /// Is called in every frame.
    pub fn follow(&mut self, editor: &backlot_model::Editor, ctx: &egui::Context) {
        match self.noted {
            None if editor.is_saved() && !editor.is_busy() => {}
            Some((revision, _)) if revision == editor.revision() => {}
            Some((_, then)) if editor.is_busy() && then.elapsed() < PATIENCE => ctx.request_repaint_after(PATIENCE),
            _ => {
                self.noted = Some((editor.revision(), Instant::now()));
                self.send(Order::Record(editor.document().clone()));
            }
        }
    }

    /// For a document that is about to be saved.
    pub fn seal(&self, document: &Document) -> Sealing {
        let (done, waiting) = channel();
        self.send(Order::Seal(document.clone(), done));
        Sealing(waiting)
    }

    /// The project has been saved or read again.
    pub fn start_from(&self, store: &Store, document: &Document) {
        self.send(Order::StartFrom(Box::new(store.clone())));
        self.send(Order::Record(document.clone()));
    }

    pub fn discard(self) {
        self.send(Order::Discard);
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.orders = None;
        self.thread.take().map(JoinHandle::join);
    }
}
