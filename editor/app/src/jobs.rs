//! Work that leaves the UI thread. Each job hands back what is then to be done to the app.

use crate::App;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

/// A job that ends sooner than this never shows.
const PATIENCE: Duration = Duration::from_millis(100);

pub type Finish = Box<dyn FnOnce(&mut App) + Send>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The designer waits for it, and may cancel it: it changes nothing until it has finished.
    Reading,
    /// Editing goes on meanwhile, but the project is not closed before it ends.
    Writing,
    /// A system file dialog is open.
    Asking,
    /// Editing goes on meanwhile, and the status bar tells of it.
    Baking,
    /// Nobody waits for it.
    Quiet,
    /// The same, and it goes on after its project has been closed.
    Backing,
}

struct Job {
    kind: Kind,
    label: String,
    started: Instant,
    result: Receiver<Finish>,
}

pub struct Jobs {
    ctx: egui::Context,
    running: Vec<Job>,
}

impl Jobs {
    pub fn new(ctx: &egui::Context) -> Self {
        Self {
            ctx: ctx.clone(),
            running: Vec::new(),
        }
    }

    pub fn spawn<F: FnOnce(&mut App) + Send + 'static>(
        &mut self,
        kind: Kind,
        label: impl Into<String>,
        work: impl FnOnce() -> F + Send + 'static,
    ) {
        let ((sender, result), ctx) = (channel::<Finish>(), self.ctx.clone());
        std::thread::spawn(move || {
            // Nobody listens once the job is cancelled.
            let done = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
            done.into_iter().for_each(|finish| _ = sender.send(Box::new(finish)));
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

    pub fn finished(&mut self) -> Vec<Finish> {
        let mut finished: Vec<Finish> = Vec::new();
        self.running.retain(|job| {
            finished.push(match job.result.try_recv() {
                Ok(finish) => finish,
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => {
                    let (label, kind) = (job.label.clone(), job.kind);
                    Box::new(move |app| app.job_died(&label, kind))
                }
            });
            false
        });
        finished
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.running.iter().any(|job| job.kind == kind)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// The label of a job of this kind that has gone on long enough to be shown.
    pub fn slow(&self, kind: Kind) -> Option<&str> {
        self.running
            .iter()
            .find(|job| job.kind == kind && job.started.elapsed() >= PATIENCE)
            .map(|job| job.label.as_str())
    }

    pub fn cancel(&mut self, kind: Kind) {
        self.running.retain(|job| job.kind != kind);
    }
}
