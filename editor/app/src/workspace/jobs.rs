//! Work that leaves the UI thread. Each job hands back what is then to be done on it, to a `T`.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

/// A job that ends sooner than this never shows.
const PATIENCE: Duration = Duration::from_millis(100);

type Finish<T> = Box<dyn FnOnce(&mut T) + Send>;

pub enum Ended<T> {
    Finished(Finish<T>),
    Panicked { label: String, kind: JobKind },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JobKind {
    /// The designer waits for it, and may cancel it: it changes nothing until it has finished.
    Reading,
    /// Editing goes on meanwhile, but the project is not closed before it ends.
    Writing,
    /// A system file dialog is open.
    Asking,
    /// Editing goes on meanwhile, and the status bar tells of it.
    Baking,
    /// Sources are looked at, one look at a time. Editing goes on meanwhile.
    Linking,
    /// Nobody waits for it.
    Quiet,
    /// The same, and it goes on after its project has been closed.
    Backing,
    /// Editing goes on meanwhile, and the Assets panel waits for it.
    Searching,
}

struct Job<T> {
    kind: JobKind,
    label: String,
    started: Instant,
    result: Receiver<Finish<T>>,
}

pub struct Jobs<T> {
    ctx: egui::Context,
    running: Vec<Job<T>>,
}

impl<T: 'static> Jobs<T> {
    pub fn new(ctx: &egui::Context) -> Self {
        Self {
            ctx: ctx.clone(),
            running: Vec::new(),
        }
    }

    pub fn spawn<F: FnOnce(&mut T) + Send + 'static>(
        &mut self,
        kind: JobKind,
        label: impl Into<String>,
        work: impl FnOnce() -> F + Send + 'static,
    ) {
        let (sender, result) = channel::<Finish<T>>();
        let ctx = self.ctx.clone();
        std::thread::spawn(move || {
            if let Ok(finish) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
                // Nobody listens once the job is cancelled.
                sender.send(Box::new(finish)).ok();
            }
            // A job that has panicked is known by its closed channel.
            drop(sender);
            ctx.request_repaint();
        });
        self.ctx.request_repaint_after(PATIENCE);
        self.running.push(Job {
            kind,
            label: label.into(),
            started: Instant::now(),
            result,
        });
    }

    pub fn take_ended(&mut self) -> Vec<Ended<T>> {
        let mut ended = Vec::new();
        self.running.retain(|job| {
            match job.result.try_recv() {
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => ended.push(Ended::Panicked {
                    label: job.label.clone(),
                    kind: job.kind,
                }),
                Ok(finish) => ended.push(Ended::Finished(finish)),
            }
            false
        });
        ended
    }

    pub fn has(&self, kind: JobKind) -> bool {
        self.running.iter().any(|job| job.kind == kind)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// The label of a job of this kind that has gone on long enough to be shown.
    pub fn slow(&self, kind: JobKind) -> Option<&str> {
        self.running
            .iter()
            .find(|job| job.kind == kind && job.started.elapsed() >= PATIENCE)
            .map(|job| job.label.as_str())
    }

    pub fn cancel(&mut self, kind: JobKind) {
        self.running.retain(|job| job.kind != kind);
    }
}
